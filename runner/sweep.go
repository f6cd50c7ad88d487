package runner

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/rowcall/rowcall/checks"
	"github.com/rowcall/rowcall/checks/calendar"
	"github.com/rowcall/rowcall/runner/store"
)

// SweepState is what a sweep did with a table.
type SweepState string

// The states.
const (
	Measured        SweepState = "measured"
	AlreadyMeasured SweepState = "already_measured"
	Failed          SweepState = "failed"
	Inaccessible    SweepState = "inaccessible" // left out, after three failures in a row
	Untracked       SweepState = "untracked"
	Elsewhere       SweepState = "elsewhere" // limited to other environments
)

// SweptTable is one table's part in a sweep.
type SweptTable struct {
	Table   string     `json:"table"`
	State   SweepState `json:"state"`
	Count   *int64     `json:"count,omitempty"`   // nil if it was not measured
	Message string     `json:"message,omitempty"` // why not, if it should have been
}

// claimPause is the wait before asking again for tables that another sweeper is working on.
const claimPause = 200 * time.Millisecond

// Sweep measures the selected tables that have no measurement for the clock's UTC day, and judges the checks on
// that count which nothing has judged that day. It leaves out tables that are Inaccessible, unless forced:
// then it does all anew. It needs a store. An error is a mistake in the config or the selector.
func (r *Runner) Sweep(ctx context.Context, selector checks.Selector, clock time.Time, forced bool) (*Report, error) {
	r, err := r.settle(ctx, selector, clock)
	s := sweep{Runner: r, selector: selector, moment: checks.Moment{Clock: clock}, forced: forced, settled: map[string]SweptTable{}}
	s.report = r.NewReport(s.moment)
	s.report.Err = err
	tables, err := r.Config.SelectTables(selector)
	if err != nil {
		return nil, err
	}
	if len(tables) == 0 {
		return nil, checks.ErrNoTable
	}
	for _, table := range tables {
		if table.IsElsewhere() {
			s.settled[table.Key] = SweptTable{State: Elsewhere}
		} else if !table.TrackVolume || table.Discovered != nil && table.Discovered.IsGone {
			s.settled[table.Key] = SweptTable{State: Untracked}
		}
	}
	for waiting := s.unsettled(tables); len(waiting) > 0 && s.report.Err == nil && ctx.Err() == nil; {
		if err := s.measureClaimed(ctx, waiting); err != nil {
			return nil, err
		}
		if waiting = s.unsettled(waiting); len(waiting) > 0 {
			time.Sleep(claimPause)
		}
	}
	r.finish(ctx, s.report, s.moment)

	s.report.Tables = make([]SweptTable, len(tables))
	for i, table := range tables {
		s.report.Tables[i] = cmp.Or(s.settled[table.Key], SweptTable{State: Failed, Message: "the sweep ended before it was measured"})
		s.report.Tables[i].Table = table.Key
	}
	return s.report, nil
}

type sweep struct {
	*Runner
	selector checks.Selector
	moment   checks.Moment
	forced   bool
	report   *Report
	settled  map[string]SweptTable
}

func (s sweep) unsettled(tables []*checks.Table) []*checks.Table {
	return slices.DeleteFunc(slices.Clone(tables), func(table *checks.Table) bool { return s.settled[table.Key].State != "" })
}

// measureClaimed settles those of the tables that no other sweeper holds. The store's errors go in the report.
func (s sweep) measureClaimed(ctx context.Context, tables []*checks.Table) error {
	keys, byKey := make([]string, len(tables)), map[string]*checks.Table{}
	for i, table := range tables {
		keys[i], byKey[table.Key] = table.Key, table
	}
	claim, err := s.Store.ClaimTables(ctx, keys)
	if s.report.Err = err; err != nil {
		return nil
	}
	defer claim.Release()
	health, healthErr := s.Store.Health(ctx, s.moment.Clock)
	judged, judgedErr := s.Store.JudgedOn(ctx, s.moment.Clock)
	if s.report.Err = cmp.Or(healthErr, judgedErr); s.report.Err != nil {
		return nil
	}
	var tasks []task
	for _, key := range claim.Won {
		t := task{byKey[key], slices.DeleteFunc(s.selector.Of(byKey[key]), func(check *checks.Check) bool { return !check.Rule.IsSwept }), true}
		switch last := health[key].LastMeasured; {
		case s.forced:
		case health[key].Inaccessible:
			s.settled[key] = SweptTable{State: Inaccessible, Message: health[key].LastError + howToRestore(key)}
			continue
		case last != nil && last.Day == calendar.DayOf(s.moment.Clock, time.UTC):
			// A run may have measured the table for the sake of only some of its checks.
			s.settled[key], t.measures = SweptTable{State: AlreadyMeasured, Count: &last.Rows}, false
			t.checks = slices.DeleteFunc(t.checks, func(check *checks.Check) bool { return judged[store.CheckKey{Table: key, Check: check.ID}] })
		}
		if t.measures || len(t.checks) > 0 {
			tasks = append(tasks, t)
		}
	}
	return s.recordEach(ctx, s.report, tasks, s.moment, func(o *outcome) {
		if o.measures {
			s.settled[o.table.Key] = o.swept(health[o.table.Key])
		}
	})
}

func (o *outcome) swept(before store.TableHealth) SweptTable {
	switch {
	case o.attempt.Err == "":
		return SweptTable{State: Measured, Count: &o.counts[0].Rows}
	case before.Failures+1 >= store.FailuresToInaccessible:
		return SweptTable{State: Failed, Message: o.attempt.Err + howToRestore(o.table.Key)}
	}
	return SweptTable{State: Failed, Message: o.attempt.Err}
}

func howToRestore(key string) string {
	return fmt.Sprintf(". It is Inaccessible, and the sweep leaves it out: mend the cause, then restore it with rowcall run --table %q", key)
}
