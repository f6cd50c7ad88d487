// Package runner runs a config's checks: it resolves which they are, fetches their counts, judges them,
// records the results and sends the alerts.
package runner

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/rowcall/rowcall/checks"
	"github.com/rowcall/rowcall/compiler"
	"github.com/rowcall/rowcall/runner/fetch"
	"github.com/rowcall/rowcall/runner/store"
	"github.com/rowcall/rowcall/runner/warehouse"
)

// Runner runs one config's checks. It holds no connection between calls, and is safe for concurrent use.
type Runner struct {
	Config *checks.Config
	Env    checks.Env
	// Environment names where this run happens, such as prod. It may be empty.
	Environment string
	// Store may be nil. Nothing is then kept, and checks that need earlier counts end in an error.
	Store *store.Store
	// DryRun reads the store but stores and sends nothing.
	DryRun bool
	// Refresh counts again all that the store remembers of days and hours.
	Refresh bool
	// IsPartial says that Config has only some of its file's checks, so that the others are not taken as deleted.
	IsPartial bool
	// Timeout limits each statement. It overrides the sources' own.
	Timeout time.Duration
	// Progress, if set, is told how many tables are done, one call at a time.
	Progress func(done, total int)

	// Now, if set, reads the clock, so that a receiver's Retry-After counts from its answer and not from the run's start.
	Now func() time.Time

	isResolved   bool
	reached      func(source string, identify func() (checks.Server, bool))
	news         []string
	undiscovered error
}

// Report is what a run or a sweep found.
type Report struct {
	At             time.Time       `json:"at"`
	Environment    string          `json:"environment,omitempty"`
	warehouse.Cost                 // of the statements that read table data
	Results        []checks.Result `json:"results"`         // in config order
	Tables         []SweptTable    `json:"tables,omitzero"` // of a sweep, in config order

	// Err is what could not be done apart from the checks, such as storing the results.
	Err error `json:"-"`
	// Undelivered says why alerts are still waiting. They stay in the store, so it changes no result.
	Undelivered error `json:"-"`
	// Notes are remarks for whoever reads the log.
	Notes []string `json:"-"`

	hasClosedOrphans bool
}

// NewReport starts an empty report.
func (r *Runner) NewReport(moment checks.Moment) *Report {
	return &Report{At: moment.At(r.Config.Zone).UTC(), Environment: r.Environment, Results: []checks.Result{}, Notes: r.news}
}

// Sources returns the way to the config's tables.
func (r *Runner) Sources() fetch.Sources {
	return fetch.Sources{Config: r.Config, Env: r.Env, Timeout: r.Timeout, Progress: r.Progress, Reached: r.reached}
}

// clock returns Now, or else a clock that stands at the start.
func (r *Runner) clock(start time.Time) func() time.Time {
	if r.Now != nil {
		return r.Now
	}
	return func() time.Time { return start }
}

// Run evaluates the selected checks, stores what it found in one transaction and sends the alerts.
// It also measures each selected table that is Inaccessible or that infer_checks is learning. An error means that no check ran.
func (r *Runner) Run(ctx context.Context, selector checks.Selector, moment checks.Moment) (*Report, error) {
	r, err := r.settle(ctx, selector, moment.Clock)
	report := r.NewReport(moment)
	if mistakes := compiler.FilterSyntax(r.Config.Active(selector)); len(mistakes) > 0 {
		return nil, mistakes
	}
	var health map[string]store.TableHealth
	if report.Err = err; r.Store != nil && err == nil {
		health, report.Err = r.Store.Health(ctx, moment.Clock)
	}
	tasks, err := r.tasks(selector, health)
	if err != nil && r.undiscovered != nil {
		report.Err = errors.Join(report.Err, r.undiscovered)
		return report, nil
	} else if err != nil {
		return nil, err
	}
	outcomes, err := r.evaluate(ctx, tasks, moment, func(*outcome) {})
	if err != nil {
		return nil, err
	}
	for _, o := range outcomes {
		if next := Learning(o.table, selector); next != nil && o.results == nil {
			o.results = append(o.results, r.stillLearning(next, o.attempt, moment))
		}
		switch {
		case o.attempt == nil || o.attempt.Err == "":
		case health[o.table.Key].Inaccessible:
			report.Err = errors.Join(report.Err, fmt.Errorf("table %q is still Inaccessible: %s", o.table.Key, o.attempt.Err))
		case !slices.ContainsFunc(o.results, func(result checks.Result) bool { return result.Status == checks.Error }):
			report.Err = errors.Join(report.Err, fmt.Errorf("table %q could not be measured: %s", o.table.Key, o.attempt.Err))
		}
	}
	slices.SortFunc(outcomes, func(a, b *outcome) int { return strings.Compare(a.table.Key, b.table.Key) })
	r.record(ctx, report, store.Run, moment, outcomes)
	r.finish(ctx, report, moment)
	return report, nil
}

// tasks returns the work on each selected table. One that is Inaccessible may be named although it has no checks.
func (r *Runner) tasks(selector checks.Selector, health map[string]store.TableHealth) (tasks []task, err error) {
	tables, err := r.Config.SelectTables(selector)
	if err != nil {
		return nil, err
	}
	hasChecks := false
	for _, table := range tables {
		isLearning := Learning(table, selector) != nil
		t := task{table, selector.Of(table), isLearning || table.TrackVolume && !table.IsElsewhere() && health[table.Key].Inaccessible}
		if hasChecks = hasChecks || t.checks != nil || isLearning; t.checks != nil || t.measures {
			tasks = append(tasks, t)
		} else if len(selector.Tables) > 0 && !r.Config.Elsewhere(checks.Selector{Tables: []string{table.Key}}) {
			return nil, checks.Mistake("the table %q has no active check", table.Key)
		}
	}
	switch {
	case hasChecks || len(selector.Tables) > 0 && tasks != nil:
		return tasks, nil
	case r.Config.Elsewhere(selector):
		return nil, checks.ErrElsewhere
	}
	return nil, checks.ErrNoCheck
}

// RunEach evaluates those of the given checks that run in its Environment, and stores each table as soon as it is done.
func (r *Runner) RunEach(ctx context.Context, selected []*checks.Check, moment checks.Moment) (*Report, error) {
	var tasks []task
	for _, some := range checks.ByTable(selected) {
		var selector checks.Selector
		for _, check := range some {
			selector.Checks = append(selector.Checks, check.ID)
		}
		table := some[0].Table.In(r.Environment)
		tasks = append(tasks, task{table: table, checks: selector.Of(table)})
	}
	r, err := r.settleTables(ctx, moment.Clock, func(t *checks.Table) bool {
		return slices.ContainsFunc(tasks, func(task task) bool { return task.table.Key == t.Key })
	})
	report := r.NewReport(moment)
	report.Err = err
	err = r.recordEach(ctx, report, tasks, moment, func(*outcome) {})
	r.finish(ctx, report, moment)
	return report, err
}
