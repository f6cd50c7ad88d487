package runner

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
	"github.com/rowcall/rowcall/runner/store"
)

// storeGrace is how long an interrupted run may spend on storing the tables that it had finished.
const storeGrace = 5 * time.Second

// record stores outcomes in one transaction, and adds them to the report.
// It reports whether they are stored; if not, the report has the error.
func (r *Runner) record(interruptible context.Context, report *Report, origin store.Origin, moment checks.Moment, outcomes []*outcome) bool {
	batch := &store.Batch{Now: moment.Clock, At: report.At, Origin: origin, Environment: r.Environment, Routes: r.Config.Notify}
	if batch.PublicURL = r.Audience().PublicURL; r.isResolved && !r.IsPartial && !report.hasClosedOrphans {
		batch.Config, report.hasClosedOrphans = r.Config, true
	}
	var err error
	for _, o := range outcomes {
		err = cmp.Or(err, o.unread)
		if report.Add(o.cost); o.aborted {
			report.Results = append(report.Results, o.results...)
			continue
		}
		zone := cmp.Or(o.table, &checks.Table{Zone: r.Config.Zone}).Zone
		for i, result := range o.results {
			o.results[i].IsPast = max(result.Day, calendar.DayOf(moment.At(zone), zone)) < calendar.DayOf(moment.Clock, zone)
		}
		batch.Results, batch.Counts = append(batch.Results, o.results...), append(batch.Counts, o.counts...)
		if batch.Series = append(batch.Series, o.series...); o.attempt != nil {
			batch.Attempts = append(batch.Attempts, *o.attempt)
		}
	}
	if r.Store != nil && err == nil && origin != store.Hook { // A failed hook may have rolled its rows back.
		r.explainNews(interruptible, report, batch)
	}
	ctx, cancel := context.WithCancel(context.WithoutCancel(interruptible))
	defer cancel()
	defer context.AfterFunc(interruptible, func() { time.AfterFunc(storeGrace, cancel) })()
	switch {
	case r.Store == nil || err != nil:
	case r.DryRun:
		err = r.Store.Preview(ctx, batch)
	default:
		err = r.Store.Record(ctx, batch)
	}
	if err != nil {
		report.Err = errors.Join(report.Err, fmt.Errorf("the results were not stored: %w", err))
	}
	report.Results = append(report.Results, batch.Results...)
	return err == nil
}

// recordEach does the tasks and stores each as soon as it is done, with whatever others have finished in the meantime,
// so that a slow table holds up nothing and a process that is killed keeps what it had.
func (r *Runner) recordEach(ctx context.Context, report *Report, tasks []task, moment checks.Moment, stored func(*outcome)) (err error) {
	finished := make(chan *outcome, len(tasks))
	go func() {
		defer close(finished)
		_, err = r.evaluate(ctx, tasks, moment, func(o *outcome) { finished <- o })
	}()
	for first := range finished {
		outcomes := []*outcome{first}
		for range len(finished) {
			outcomes = append(outcomes, <-finished)
		}
		for _, o := range outcomes {
			for _, count := range o.counts {
				clear(count.Verdicts) // It was not taken after a load, so it shows no load to be repaired.
			}
		}
		isStored := r.record(ctx, report, store.Sweep, moment, outcomes)
		for _, o := range outcomes {
			if isStored && !o.aborted {
				stored(o)
			}
		}
	}
	return err
}

// RecordHookFailures stores what hooks raised at a time, unless an earlier call has, and sends the alerts.
func (r *Runner) RecordHookFailures(ctx context.Context, failures []checks.Result, at time.Time, moment checks.Moment) *Report {
	r, err := r.settleTables(ctx, moment.Clock, func(t *checks.Table) bool {
		return slices.ContainsFunc(failures, func(failure checks.Result) bool { return failure.Table == t.Key })
	})
	moment = moment.Judging(at.Truncate(time.Microsecond))
	report := r.NewReport(moment)
	var stored []store.Result
	if report.Err = err; r.Store != nil {
		stored, report.Err = r.Store.Results(ctx, store.ResultQuery{At: calendar.Span{From: report.At, To: report.At.Add(time.Microsecond)}})
	}
	fresh := &outcome{}
	for _, failure := range failures {
		if i := slices.IndexFunc(stored, func(s store.Result) bool {
			return s.Origin == store.Hook && s.Check == failure.Check && s.Relation == failure.Relation
		}); i >= 0 {
			report.Results = append(report.Results, stored[i].Result)
		} else {
			fresh.results = append(fresh.results, failure)
		}
	}
	r.record(ctx, report, store.Hook, moment, []*outcome{fresh})
	r.finish(ctx, report, moment)
	return report
}

// finish puts the report in config order and sends the alerts that are due.
func (r *Runner) finish(ctx context.Context, report *Report, moment checks.Moment) {
	r.Config.Sort(report.Results)
	report.Err = errors.Join(report.Err, r.undiscovered)
	if ctx.Err() != nil {
		report.Err = errors.Join(report.Err, errors.New("interrupted"))
	} else if r.Store != nil && !r.DryRun {
		report.Undelivered = notify.Deliver(ctx, r.Store, r.Config.Notify, r.Env, r.clock(moment.Clock))
		report.Err = errors.Join(report.Err, r.Store.Prune(ctx, r.Config.Retention, moment.Clock))
	}
}
