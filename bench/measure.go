package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/rowcall/rowcall/runner/warehouse"
)

// scenario is one row of the report.
type scenario struct {
	name    string
	target  target
	prepare func() trial // builds whatever is missing
}

// trial is the sides of a row, ready to run. The first is the subject, and the others are its rivals.
type trial struct {
	size       string
	sides      []side
	rowsPerDay float64 // for a target in days
	// common reduces an answer to what all sides can tell. Without it, answers are compared whole.
	common func(answer) answer
}

// side is one way to do a row's work.
type side struct {
	name   string
	before func() // not timed; may be nil
	// run does the work. If weigh is set, it also finds the peak memory, at a small cost in time.
	run func(weigh bool) output
	// read turns the output into an answer. It is not timed.
	read func(output) answer
	// meter adds to a run's output what it read from its tables. Only the warm-up is metered. It may be nil.
	meter func(run func() output) output
	// isApart is set for a last side that does other work. Its answer is not compared, and only a cost is held against it.
	isApart bool
}

func (s side) apart(name string) side {
	s.name, s.isApart = name, true
	return s
}

type output struct {
	stdout, stderr string
	peakMB         float64
	cost           warehouse.Cost
}

// answer is what a side found: lines of tab-separated values, in any order, that begin with a check's id.
type answer []string

func lines(o output) answer {
	return strings.FieldsFunc(o.stdout, func(r rune) bool { return r == '\n' })
}

// row is a scenario's outcome.
type row struct {
	scenario
	trial
	best   []time.Duration  // by side
	costs  []warehouse.Cost // by side
	peakMB float64          // of the subject
	err    error
}

// slow is the time past which a rival runs only once. The subject has by then brought the data into the cache.
const slow = 5 * time.Second

// measure runs the sides in turn: once to warm up, and then for the best of b.runs. Every run's answer is checked.
func (b *bench) measure(s scenario) (r row) {
	defer func() {
		if failure := recover(); failure != nil {
			r.err = fmt.Errorf("%v", failure)
		}
	}()
	r.scenario, b.work = s, filepath.Join(b.dir, "rows", s.name)
	r.trial = s.prepare()
	r.best, r.costs = make([]time.Duration, len(r.sides)), make([]warehouse.Cost, len(r.sides))
	var want answer
	for round := range 1 + b.runs {
		for i, side := range r.sides {
			if i > 0 && round > 0 && r.best[i] > slow {
				continue
			}
			isFirst := round == 0 && i == 0
			if side.before != nil {
				side.before()
			}
			var out output
			var took time.Duration
			run := func() output {
				defer func(began time.Time) { took = time.Since(began) }(time.Now())
				return side.run(isFirst)
			}
			if round == 0 && side.meter != nil {
				out = side.meter(run)
				r.costs[i] = out.cost
			} else {
				out = run()
			}
			got := r.comparable(side.read(out))
			if isFirst {
				want, r.peakMB = got, out.peakMB
			}
			if err := agree(want, got); err != nil && !side.isApart {
				panic(fmt.Errorf("%s and %s: %w", r.sides[0].name, side.name, err))
			}
			if round <= 1 || took < r.best[i] {
				r.best[i] = took
			}
		}
	}
	return r
}

func (t trial) comparable(a answer) answer {
	if t.common != nil {
		a = t.common(a)
	}
	return slices.Sorted(slices.Values(a))
}

// agree compares sorted answers. Empty ones prove nothing.
func agree(a, b answer) error {
	if len(a) == 0 && len(b) == 0 {
		return errors.New("nothing was found, so nothing can be compared")
	}
	i := 0
	for i < len(a) && i < len(b) && a[i] == b[i] {
		i++
	}
	if i == len(a) && i == len(b) {
		return nil
	}
	return fmt.Errorf("the answers, of %d and %d lines, first differ at %q and %q", len(a), len(b), a[i:min(i+1, len(a))], b[i:min(i+1, len(b))])
}

func idOf(line string) string {
	id, _, _ := strings.Cut(line, "\t")
	return id
}

// ids keeps one id for each failing segment, and so compares how many fail in each check.
func ids(a answer) (kept answer) {
	for _, line := range a {
		kept = append(kept, idOf(line))
	}
	return kept
}

// verdicts keeps the id of each check that fails.
func verdicts(a answer) answer { return slices.Compact(slices.Sorted(slices.Values(ids(a)))) }

// withoutBaselines drops what only a store with history can tell.
func withoutBaselines(a answer) answer { return slices.DeleteFunc(a, isBaseline) }

func isBaseline(line string) bool { return strings.Contains(line, "\tbaseline\t") }

const (
	rowcallPackage = "./cmd/rowcall"
	duckDBPackage  = "./bench/duckdb"
)

// process is a program to run.
type process struct {
	args    []string
	env     []string
	badData int // the exit code, beside 0, with which it reports failed checks
}

// side returns a side that runs the process.
func (b *bench) side(name string, p process, read func(output) answer) side {
	return side{name: name, read: read, run: func(weigh bool) output {
		if weigh {
			return b.weigh(p)
		}
		return b.execute(p)
	}}
}

func (b *bench) execute(p process) output {
	var stdout, stderr strings.Builder
	cmd := exec.CommandContext(b.ctx, p.args[0], p.args[1:]...)
	cmd.Env, cmd.Stdout, cmd.Stderr = append(os.Environ(), p.env...), &stdout, &stderr
	if err := cmd.Run(); err != nil && cmd.ProcessState.ExitCode() != p.badData {
		panic(fmt.Errorf("%s: %w\n%.3000s\n%.1000s", filepath.Base(p.args[0]), err, &stderr, &stdout))
	}
	return output{stdout: stdout.String(), stderr: stderr.String()}
}

// weigh runs a process under GNU time, since a child of this one would inherit our own peak memory as its floor.
func (b *bench) weigh(p process) output {
	record := b.write("peak-memory", "")
	p.args = slices.Concat([]string{"time", "--quiet", "--format=%M", "--output=" + record}, p.args)
	out := b.execute(p)
	out.peakMB = must(strconv.ParseFloat(strings.TrimSpace(string(must(os.ReadFile(record)))), 64)) * 1024 / 1e6
	return out
}

// command runs a program that must succeed, and returns what it printed.
func (b *bench) command(args ...string) string {
	return strings.TrimSpace(b.execute(process{args: args}).stdout)
}

// program builds one of the repository's commands, once.
func (b *bench) program(pkg string) string {
	if b.programs[pkg] == "" {
		path := filepath.Join(b.dir, "bin", filepath.Base(pkg))
		b.command("go", "build", "-o", path, pkg)
		b.programs[pkg] = path
	}
	return b.programs[pkg]
}
