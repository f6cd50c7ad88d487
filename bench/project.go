package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/rowcall/rowcall/checks"
	"github.com/rowcall/rowcall/runner"
	"github.com/rowcall/rowcall/runner/store"
)

// project is a rowcall config, and the same questions as SQL.
type project struct {
	*bench
	table     table // the first; all share its source and zone
	size      string
	config    string
	store     string
	now       time.Time // of the commands
	questions []question
}

// project writes a config that puts questions to tables. With several tables, ids begin with the table's name.
func (b *bench) project(ask asker, tables ...table) project {
	p := project{bench: b, now: clock, table: tables[0], size: amount(tables[0].rows, "rows"), store: filepath.Join(b.work, "empty", "history.db")}
	var yaml strings.Builder
	fmt.Fprintf(&yaml, "timezone: %s\nstore: ${BENCH_STORE:-scratch.db}\n", p.table.zone)
	if p.table.url != "" {
		yaml.WriteString("sources:\n  warehouse: ${BENCH_URL}\n")
	}
	yaml.WriteString("tables:\n")
	for _, t := range tables {
		key, prefix := "events", ""
		if len(tables) > 1 {
			key, prefix, p.size = t.name, t.name+"_", amount(len(tables), "tables")
		}
		fmt.Fprintf(&yaml, "  %s:\n    %s\n", key, strings.Join(slices.Concat(t.keys, []string{"checks:"}), "\n    "))
		for _, q := range ask(t) {
			q.id, q.sql = prefix+q.id, strings.Replace(q.sql, "'"+q.id, "'"+prefix+q.id, 1)
			fmt.Fprintf(&yaml, "      - id: %s\n        %s\n", q.id, strings.Join(q.keys, "\n        "))
			p.questions = append(p.questions, q)
		}
	}
	p.config = b.write(fmt.Sprintf("rowcall-%x.yaml", crc32.ChecksumIEEE([]byte(yaml.String()))), yaml.String())
	return p
}

func (p project) trial(sides ...side) trial { return trial{size: p.size, sides: sides} }

func (p project) variables() map[string]string {
	return map[string]string{"BENCH_URL": p.table.url, "BENCH_STORE": p.store, "ROWCALL_NOW": p.now.Format(time.RFC3339)}
}

func (p project) rowcall(args ...string) process {
	command := process{args: slices.Concat([]string{p.program(rowcallPackage)}, args, []string{"-c", p.config}), badData: 1}
	for name, value := range p.variables() {
		command.env = append(command.env, name+"="+value)
	}
	return command
}

// judging is run, sweep or backtest, each time on an empty store.
func (p project) judging(command string) side {
	s := p.side("rowcall", p.rowcall(command, "--format=json"), p.readReport)
	s.before, s.meter = p.emptyStore, p.meter
	return s
}

// meter takes what a run read from its report, or else from the server's statistics.
func (p project) meter(run func() output) (o output) {
	if p.table.rowsRead == nil {
		o = run()
		check(json.Unmarshal([]byte(o.stdout), &o.cost))
		return o
	}
	before := p.table.rowsRead()
	o = run()
	o.cost.RowsRead = new(p.table.rowsRead() - before)
	return o
}

// emptyStore leaves a store that has its tables and no rows, so that creating them is not timed.
func (p project) emptyStore() {
	check(os.RemoveAll(filepath.Dir(p.store)))
	check(must(store.Open(p.ctx, p.store)).Close())
}

// byHand is one query for each check, all in one client process.
func (p project) byHand() side {
	var statements []string
	for _, q := range p.questions {
		statements = append(statements, q.sql)
	}
	return p.side("SQL", p.table.client(statements...), lines)
}

// runner loads the config and opens the store, as a user of the library would.
func (p project) runner() *runner.Runner {
	variables := p.variables()
	return &runner.Runner{Config: must(checks.Load(p.config)), Store: must(store.Open(p.ctx, p.store)), Env: func(name string) (string, bool) {
		value, ok := variables[name]
		return value, ok
	}}
}

// hook is psql running what compile --hook printed. Its answer is the checks that the raised error names.
func (p project) hook() side {
	client := psql(p.table.url, p.write("hook.sql", p.execute(p.rowcall("compile", "--hook")).stdout))
	client.badData = 3
	return p.side("hook", client, func(o output) answer { return p.named(o.stderr) })
}

// compile prints the SQL, whose comments must name every check.
func (p project) compile() side {
	return p.side("rowcall", p.rowcall("compile"), func(o output) answer {
		named := p.named(o.stdout)
		if len(named) != len(p.questions) {
			panic(fmt.Errorf("compile named %d of %d checks", len(named), len(p.questions)))
		}
		return named
	})
}

// named returns the ids that a text holds.
func (p project) named(text string) (found answer) {
	words := map[string]bool{}
	for _, word := range regexp.MustCompile(`\w+`).FindAllString(text, -1) {
		words[word] = true
	}
	for _, q := range p.questions {
		if words[q.id] {
			found = append(found, q.id)
		}
	}
	return found
}

// own keeps the lines about this project's checks.
func (p project) own(a answer) answer {
	isOwn := map[string]bool{}
	for _, q := range p.questions {
		isOwn[q.id] = true
	}
	return slices.DeleteFunc(a, func(line string) bool { return !isOwn[idOf(line)] })
}

// readReport turns rowcall's JSON into lines of these kinds:
//
//	id  start     count    a failing segment, with its start in Unix seconds
//	id  count              the rows that were judged
//	id  baseline  count    what they were compared with
//	id  seconds            the age of the newest row
func (p project) readReport(o output) (found answer) {
	var report runner.Report
	check(json.Unmarshal([]byte(o.stdout), &report))
	zone := must(time.LoadLocation(p.table.zone))
	for _, r := range report.Results {
		switch {
		case r.Status == checks.Error:
			panic(errors.New(r.Message))
		case r.Distribution != nil:
			for _, segment := range r.Segments {
				start, err := time.Parse(time.RFC3339, segment.Start)
				if err != nil {
					start = must(time.ParseInLocation(time.DateOnly, segment.Start, zone))
				}
				found = append(found, fmt.Sprintf("%s\t%d\t%d", r.Check, start.Unix(), segment.Count))
			}
		case r.Count != nil:
			found = append(found, fmt.Sprintf("%s\t%d", r.Check, *r.Count))
		case r.Value != nil:
			found = append(found, fmt.Sprintf("%s\t%.0f", r.Check, math.Floor(*r.Value)))
		}
		if r.Baseline != nil {
			found = append(found, r.Check+"\tbaseline\t"+strconv.FormatFloat(*r.Baseline, 'f', -1, 64))
		}
	}
	return found
}
