// Package fetch answers questions about tables. Runs, the sweep, backtests, suggestions and charts all get
// their counts here.
package fetch

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/rowcall/rowcall/checks"
	"github.com/rowcall/rowcall/checks/measure"
	"github.com/rowcall/rowcall/compiler"
	"github.com/rowcall/rowcall/runner/warehouse"
)

// Sources is the way to a config's warehouses and files. It holds no connection between calls.
type Sources struct {
	Config *checks.Config
	Env    checks.Env
	// Timeout limits each statement. It overrides the sources' own.
	Timeout time.Duration
	// Progress, if set, is told how many tables are done, one call at a time.
	Progress func(done, total int)
	// Reached, if set, is told of each source in which a table was found, and may ask its server who it is.
	Reached func(source string, identify func() (checks.Server, bool))
}

// Options returns what a warehouse needs of the config.
func (s Sources) Options() warehouse.Options {
	return warehouse.Options{Dir: s.Config.Dir, Env: s.Env, Timeout: s.Timeout}
}

// Open prepares a source, or with "" the files, and does not connect. Its error is a mistake in the source's settings.
func (s Sources) Open(name string) (*warehouse.Warehouse, error) {
	source := s.Config.Sources[name]
	w, err := warehouse.Open(source, s.Options())
	if err != nil {
		return nil, checks.Diagnostics{cmp.Or(source, &checks.Source{}).Origin.Diagnose("url", err.Error())}
	}
	return w, nil
}

// Request is a table to look up, and what will be asked of it. That decides which of a file's columns are verified.
type Request struct {
	Table     *checks.Table
	Questions []compiler.Question
	Columns   []string // that statements of its own will read
	// Survey is set where the questions depend on the columns, so that all need sure types.
	Survey bool
	// Presume lets a file be verified by the statements that count it. Its visit must then work within Table.Confirm.
	Presume bool
}

// Requests returns, for each table of some checks, what they ask at a moment.
func Requests(selected []*checks.Check, moment checks.Moment) (requests []Request) {
	for _, some := range checks.ByTable(selected) {
		requests = append(requests, Request{Table: some[0].Table, Questions: compiler.QuestionsAt(moment, some...)})
	}
	return requests
}

// WithOthers adds a request for each table that the questions are held against.
func WithOthers(requests []Request) []Request {
	for _, request := range requests {
		for _, question := range request.Questions {
			if other := question.Target(request.Table); other != request.Table {
				requests = append(requests, Request{Table: other, Questions: []compiler.Question{question}})
			}
		}
	}
	return requests
}

func (r Request) lookup() warehouse.Lookup {
	use := warehouse.Use{Columns: slices.Clone(r.Columns), Survey: r.Survey, Presume: r.Presume}
	for _, question := range r.Questions {
		if question.Target(r.Table) != r.Table {
			continue
		}
		use.Columns = slices.Concat(use.Columns, question.Query.By, question.Columns)
		use.Survey = use.Survey || question.Measure == measure.Catalog
		if question.Field != "" {
			use.Times = append(use.Times, question.Field)
		} else if question.Measure.ReadsRows() {
			use.CountsUndated = true
		}
		for _, filter := range question.Filters {
			use.Filters = append(use.Filters, filter.Text)
		}
	}
	return warehouse.Lookup{Table: r.Table, Use: use}
}

// Each looks the tables up, in one round trip for each source, and returns what visit makes of each. Visits are
// concurrent, within each source's limit. An error means that a source's settings are wrong and nothing was visited.
func Each[T any](ctx context.Context, s Sources, requests []Request, visit func(i int, table *Table) T) ([]T, error) {
	bySource := map[string][]int{}
	warehouses, all := map[string]*warehouse.Warehouse{}, &opened{Sources: s, byName: map[string]*warehouse.Warehouse{}}
	defer all.close()
	var mistakes checks.Diagnostics
	for i, request := range requests {
		name := request.Table.Source
		if bySource[name] = append(bySource[name], i); len(bySource[name]) > 1 {
			continue
		}
		var err error
		warehouses[name], err = all.open(name)
		mistakes = append(mistakes, checks.MistakesIn(err)...)
	}
	if len(mistakes) > 0 {
		return nil, mistakes
	}

	found, progress := make([]T, len(requests)), s.startProgress(len(requests))
	var sources sync.WaitGroup
	for name, opened := range warehouses {
		sources.Go(func() {
			var lookups []warehouse.Lookup
			for _, i := range bySource[name] {
				lookups = append(lookups, requests[i].lookup())
			}
			answers := opened.Describe(ctx, lookups)
			if s.Reached != nil && slices.ContainsFunc(answers, func(d warehouse.Described) bool { return d.Err == nil }) {
				s.Reached(name, func() (checks.Server, bool) { return opened.Identify(ctx) })
			}
			var workers errgroup.Group
			workers.SetLimit(opened.Concurrency())
			for k, described := range answers {
				workers.Go(func() error {
					i := bySource[name][k]
					found[i] = visit(i, all.table(ctx, opened, lookups[k], described))
					progress()
					return nil
				})
			}
			_ = workers.Wait()
		})
	}
	sources.Wait()
	return found, nil
}

// Describe only looks the tables up.
func Describe(ctx context.Context, s Sources, requests []Request) ([]*Table, error) {
	return Each(ctx, s, requests, func(_ int, table *Table) *Table { return table })
}

// placed makes a mistake in a table's settings a diagnostic at that table.
func placed(table *checks.Table, err error) error {
	if !errors.Is(err, warehouse.ErrConfig) {
		return err
	}
	return checks.WithPrivate(checks.Diagnostics{table.Origin.Diagnose("", err.Error())}, checks.Private(err))
}

// startProgress returns the function to call for each finished table.
func (s Sources) startProgress(total int) func() {
	if s.Progress == nil {
		return func() {}
	}
	var lock sync.Mutex
	done := 0
	s.Progress(done, total)
	return func() {
		lock.Lock()
		defer lock.Unlock()
		done++
		s.Progress(done, total)
	}
}
