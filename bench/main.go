// Command bench times rowcall beside hand-written SQL and other tools, and prints the results that end docs/performance.md.
// Run it from the repository's root, on Linux, with psql, curl, GNU time and python3 installed:
//
//	go run ./bench
//	go run ./bench -only 'postgres/(daily|suite)$' -scale 0.1 -runs 5 -dir /tmp/bench
//
// To replace the results in the docs:
//
//	sed -i '/^## Results/q' docs/performance.md && make -s bench >> docs/performance.md
//
// It starts its own servers, unless ROWCALL_TEST_*_URL name some, as they do in a shell from
// `go run ./internal/testenv/cmd/withservers bash`. Data on those servers, in databases named rowcall_bench*,
// and files under -dir are kept, and only what is missing is built: remove them when the data's recipe changes.
// Each row leaves its config and SQL in rows/NAME under -dir.
//
// It exits 1 if a row could not run or its sides disagree. A missed target is only reported.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"math"
	"os"
	"os/signal"
	"path/filepath"
	"regexp"
	"slices"
	"syscall"

	"github.com/rowcall/rowcall/internal/testenv"
)

// bench holds the settings, and what the rows share.
type bench struct {
	ctx   context.Context
	scale float64
	runs  int
	dir   string // shared files
	work  string // the current row's files

	programs map[string]string // paths by package
	versions map[string]string // of whatever was used, by name
}

func main() {
	log.SetFlags(log.Ltime)
	if err := run(); err != nil {
		log.Fatal(err)
	}
}

func run() error {
	b := &bench{programs: map[string]string{}, versions: map[string]string{}}
	only := flag.String("only", "", "run the rows whose names match this `regexp`")
	binary := flag.String("rowcall", "", "time this `program` (default: build ./cmd/rowcall)")
	flag.Float64Var(&b.scale, "scale", 1, "multiply the numbers of rows and tables by this; the targets are for 1")
	flag.IntVar(&b.runs, "runs", 3, "timed runs of each side, after one warm-up")
	flag.StringVar(&b.dir, "dir", "", "keep files in this `folder` (default: a temporary one)")
	flag.Parse()
	pattern, err := regexp.Compile(*only)
	if err != nil {
		return err
	}
	if !(b.scale > 0) || b.runs < 1 || flag.NArg() > 0 {
		return errors.New("-scale and -runs must be above 0, and there are no arguments")
	}
	if *binary != "" {
		b.programs[rowcallPackage] = must(filepath.Abs(*binary))
	}
	if b.dir == "" {
		b.dir = must(os.MkdirTemp("", "rowcall-bench-"))
		defer os.RemoveAll(b.dir)
	}
	b.dir = must(filepath.Abs(b.dir))

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	b.ctx = ctx
	defer testenv.StopAll()
	return b.runRows(pattern)
}

func (b *bench) runRows(only *regexp.Regexp) error {
	var rows []row
	var failures error
	for _, s := range slices.Concat(b.targets(), b.groupings(), b.contents(), b.memories(), b.explanations(), b.firstConfigs(), b.commands()) {
		if !only.MatchString(s.name) || b.ctx.Err() != nil {
			continue
		}
		r := b.measure(s)
		log.Print(r.markdown())
		if rows = append(rows, r); r.err != nil {
			failures = errors.Join(failures, fmt.Errorf("%s: %w", s.name, r.err))
		}
	}
	if rows == nil {
		return fmt.Errorf("no row's name matches %q", only)
	}
	fmt.Print(b.header(), markdownTable(rows))
	return errors.Join(failures, b.ctx.Err())
}

// scaled returns a number of rows or tables under -scale.
func (b *bench) scaled(n int) int { return max(1, int(math.Round(float64(n)*b.scale))) }

// check ends the current row if there is an error. measure recovers it, and the other rows go on.
func check(err error) {
	if err != nil {
		panic(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

// write saves a file among the current row's, and returns its path.
func (b *bench) write(name, text string) string {
	path := filepath.Join(b.work, name)
	check(os.MkdirAll(filepath.Dir(path), 0o755))
	check(os.WriteFile(path, []byte(text), 0o644))
	return path
}

// ensure returns a folder that build has filled. One that was left half built is begun again.
func ensure(folder string, build func(folder string)) string {
	marker := filepath.Join(folder, "installed")
	if _, err := os.Stat(marker); err != nil {
		log.Print("building ", folder)
		check(os.RemoveAll(folder))
		check(os.MkdirAll(folder, 0o755))
		build(folder)
		check(os.WriteFile(marker, nil, 0o644))
	}
	return folder
}
