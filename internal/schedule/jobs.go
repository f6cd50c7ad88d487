package schedule

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/rowcall/rowcall/checks"
	"github.com/rowcall/rowcall/checks/calendar"
	"github.com/rowcall/rowcall/internal/notify"
	"github.com/rowcall/rowcall/runner"
	"github.com/rowcall/rowcall/runner/store"
)

// start does the work in the background. It reports false, and does nothing, if the job is still running.
// A job is named by its kind of work and the source or table that it is done on.
func (s *Scheduler) start(job string, work func()) bool {
	if _, isRunning := s.running.LoadOrStore(job, true); isRunning {
		return false
	}
	s.jobs.Go(func() {
		defer s.running.Delete(job)
		work()
	})
	return true
}

// evaluate starts a job that ends in a report, and logs how it went.
func (s *Scheduler) evaluate(ctx context.Context, job string, work func() (*runner.Report, error)) {
	if !s.start(job, func() { s.logged(ctx, job, work) }) {
		s.Log.Warn(job, "skipped", "the last one is still running")
	}
}

// logged does the work, and reports whether all that it found was stored.
func (s *Scheduler) logged(ctx context.Context, job string, work func() (*runner.Report, error)) (isStored bool) {
	report, err := work()
	if ctx.Err() != nil {
		return false
	}
	if err == nil {
		isStored, err = report.Err == nil, errors.Join(report.Err, report.Undelivered)
		s.logResults(job, report.Results)
	}
	if err != nil {
		s.Log.Error(job, "error", err.Error())
	}
	return isStored
}

func (s *Scheduler) logResults(job string, results []checks.Result) {
	for _, result := range results {
		if result.Status.Anomalous() || result.Status == checks.Error {
			s.Log.Warn(job, "check", result.Check, "status", result.Status, "message", result.Message)
		}
	}
	if len(results) > 0 {
		s.Log.Info(job, "checks", len(results))
	}
}

// bySource groups the tables. Each source has its own jobs, so that one which is slow or set up wrongly stops no other.
func bySource(config *checks.Config) map[string][]*checks.Table {
	tables := map[string][]*checks.Table{}
	for _, table := range config.Tables {
		name := cmp.Or(table.Source, "files")
		tables[name] = append(tables[name], table)
	}
	return tables
}

// discover stores what it finds, so the next minute's runner has it.
func (s *Scheduler) discover(ctx context.Context, r *runner.Runner) {
	if r.Config.Discover == nil {
		return
	}
	s.evaluate(ctx, "discover", func() (*runner.Report, error) {
		found, err := r.Discover(ctx, s.Now())
		for _, table := range found.Config.Tables {
			if r.Config.Table(table.Key) == nil {
				s.Log.Info("discover", "table", table.Key)
			}
		}
		return &runner.Report{}, err
	})
}

// tick starts the hourly jobs.
func (s *Scheduler) tick(ctx context.Context, r *runner.Runner) {
	s.discover(ctx, r)
	for source, tables := range bySource(r.Config) {
		s.evaluate(ctx, "sweep "+source, func() (*runner.Report, error) {
			return s.measure(ctx, r, tables, false)
		})
		s.evaluate(ctx, "retry "+source, func() (*runner.Report, error) {
			return s.retryInaccessible(ctx, r, tables)
		})
	}
}

func (s *Scheduler) measure(ctx context.Context, r *runner.Runner, tables []*checks.Table, forced bool) (*runner.Report, error) {
	var selector checks.Selector
	for _, table := range tables {
		selector.Tables = append(selector.Tables, table.Key)
	}
	report, err := r.Sweep(ctx, selector, s.Now(), forced)
	if err != nil {
		return nil, err
	}
	for _, table := range report.Tables {
		if table.Message != "" {
			report.Err = errors.Join(report.Err, fmt.Errorf("table %q: %s", table.Table, table.Message))
		}
	}
	return report, nil
}

// retryInaccessible measures the Inaccessible tables that nothing has tried on this UTC day.
func (s *Scheduler) retryInaccessible(ctx context.Context, r *runner.Runner, tables []*checks.Table) (*runner.Report, error) {
	health, err := r.Store.Own().Health(ctx, s.Now())
	today := calendar.DayOf(s.Now(), time.UTC)
	due := slices.DeleteFunc(slices.Clone(tables), func(table *checks.Table) bool {
		return !health[table.Key].Inaccessible || calendar.DayOf(health[table.Key].LastAttempt, time.UTC) == today
	})
	if len(due) == 0 {
		return &runner.Report{}, err
	}
	return s.measure(ctx, r, due, true)
}

// pauseAfterFault is the wait after a run that stored nothing, whose checks would otherwise be due again each minute.
const pauseAfterFault = 15 * time.Minute

// runDue runs the checks that are due apart from a schedule, a table's together.
func (s *Scheduler) runDue(ctx context.Context, r *runner.Runner, now time.Time) {
	for source, tables := range bySource(r.Config) {
		if s.watches[source] == nil {
			s.watches[source] = &watch{leftUntil: map[store.CheckKey]time.Time{}, tried: map[store.CheckKey]string{}}
		}
		w, job := s.watches[source], "check "+source
		work := func() (*runner.Report, error) {
			due, err := w.due(ctx, r.Store, tables, now)
			if len(due) == 0 {
				return &runner.Report{}, err
			}
			return r.RunEach(ctx, due, checks.Moment{Clock: now})
		}
		s.start(job, func() {
			if !now.Before(w.pausedUntil) && !s.logged(ctx, job, work) {
				w.pausedUntil = now.Add(pauseAfterFault)
			}
		})
	}
}

// sourceLimit is how many scheduled runs may use a source at once.
type sourceLimit struct {
	source string
	runs   int
}

const defaultRuns = 4

// runTable runs all of a table's checks, once its source has room.
func (s *Scheduler) runTable(ctx context.Context, r *runner.Runner, table *checks.Table) {
	if len(table.Active()) == 0 {
		return
	}
	limit := sourceLimit{table.Source, defaultRuns}
	if source := r.Config.Sources[table.Source]; source != nil {
		limit.runs = cmp.Or(source.Concurrency, defaultRuns)
	}
	if s.slots[limit] == nil {
		s.slots[limit] = make(chan struct{}, limit.runs)
	}
	slots := s.slots[limit]
	s.evaluate(ctx, "run "+table.Key, func() (*runner.Report, error) {
		select {
		case slots <- struct{}{}:
			defer func() { <-slots }()
		case <-ctx.Done():
			return nil, ctx.Err()
		}
		return r.Run(ctx, checks.Selector{Tables: []string{table.Key}}, checks.Moment{Clock: s.Now()})
	})
}

// deliver sends the alerts whose wait is over.
func (s *Scheduler) deliver(ctx context.Context, r *runner.Runner) {
	s.start("alerts", func() {
		if err := notify.Retry(ctx, r.Store, r.Config.Notify, r.Env, s.Now); err != nil && ctx.Err() == nil {
			s.Log.Warn("alerts are waiting", "error", err.Error())
		}
	})
}
