// Package schedule does rowcall's recurring work: the hourly sweep, the tables' own schedules, the other checks
// when they have something new to judge, a daily try at Inaccessible tables, and alerts that are still waiting.
package schedule

import (
	"context"
	"log/slog"
	"sync"
	"time"

	"github.com/robfig/cron/v3"

	"github.com/rowcall/rowcall/checks"
	"github.com/rowcall/rowcall/checks/calendar"
	"github.com/rowcall/rowcall/runner"
)

// Scheduler starts jobs when they are due. A job that is still running when it is due again is not started twice.
type Scheduler struct {
	// Runner returns a runner, with a store, for the config as it now stands. It is called at least once a minute.
	Runner func(context.Context) *runner.Runner
	Now    func() time.Time
	Log    *slog.Logger

	jobs    sync.WaitGroup
	running sync.Map // of jobs' names
	slots   map[sourceLimit]chan struct{}
	watches map[string]*watch // by source
	plans   map[timetable]time.Time
}

// timetable is a cron line and the zone in which it is read.
type timetable struct {
	line string
	zone *time.Location
}

var hourly = timetable{"30 * * * *", time.UTC}

// Run works until the context ends, which cancels the jobs, and returns when they have all stopped.
// A time of a table's schedule that passed before it was called is not made up for.
func (s *Scheduler) Run(ctx context.Context) {
	defer s.jobs.Wait()
	s.slots, s.watches = map[sourceLimit]chan struct{}{}, map[string]*watch{}
	s.discover(ctx, s.Runner(ctx))
	for last := s.Now(); ; {
		now := s.Now()
		wake := s.startDue(ctx, last, now)
		last = now
		select {
		case <-time.After(wake.Sub(s.Now())):
		case <-ctx.Done():
			return
		}
	}
}

// startDue starts the jobs that fell due after last, and returns when to look again.
func (s *Scheduler) startDue(ctx context.Context, last, now time.Time) (wake time.Time) {
	r := s.Runner(ctx)
	scheduled := map[timetable][]*checks.Table{hourly: nil}
	for _, table := range r.Config.Tables {
		if table.Schedule != "" {
			when := timetable{table.Schedule, table.Zone}
			scheduled[when] = append(scheduled[when], table)
		}
	}
	wake = now.Truncate(time.Minute).Add(time.Minute)
	plans := make(map[timetable]time.Time, len(scheduled))
	for when, tables := range scheduled {
		next, isPlanned := s.plans[when]
		if !isPlanned {
			next = when.next(last)
		}
		if !next.After(now) {
			next = when.next(now)
			if when == hourly {
				s.tick(ctx, r)
			}
			for _, table := range tables {
				s.runTable(ctx, r, table)
			}
		}
		if plans[when] = next; next.Before(wake) {
			wake = next
		}
	}
	s.plans = plans
	s.runDue(ctx, r, now)
	s.deliver(ctx, r)
	return wake
}

// next returns the first time after t. A time that the clocks skip in spring is moved forward, not lost.
func (w timetable) next(t time.Time) time.Time {
	line, _ := cron.ParseStandard(w.line) // the config's loader has refused any that does not parse
	next := line.Next(t.In(w.zone))
	wall := line.Next(t.UTC().Add(calendar.Offset(t, w.zone)))
	if moved := calendar.InstantOf(wall, w.zone); moved.After(t) && moved.Before(next) {
		return moved
	}
	return next
}
