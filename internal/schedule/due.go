package schedule

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/rowcall/rowcall/checks"
	"github.com/rowcall/rowcall/checks/calendar"
	"github.com/rowcall/rowcall/checks/rules"
	"github.com/rowcall/rowcall/runner/store"
)

// This file says when a check that has no schedule is due, and when one that has changed is. It goes by the store, so a restart changes nothing.

const (
	// tickOffset is when in the hour recurring work is done, so that a table's checks fall due together.
	tickOffset = 30 * time.Minute
	// nightlyLoad is how long after midnight a load is taken to be done, where a check has no delay or late_by to say so.
	nightlyLoad = 6 * time.Hour

	retryErrors   = time.Hour
	retryFailures = 3 * time.Hour
)

// watch finds the due checks of one source. Only one job uses it at a time.
type watch struct {
	pausedUntil time.Time
	leftUntil   map[store.CheckKey]time.Time // to a pipeline; it only spares asking the store each minute
	tried       map[store.CheckKey]string    // the stamp of a changed check, so that it is run once even if its status stays
}

// due returns the checks to run now, as copies that leave out what may still be loading.
func (w *watch) due(ctx context.Context, view *store.Store, tables []*checks.Table, now time.Time) (due []*checks.Check, err error) {
	// A pipeline may name an environment, as dbt's does, where serve has none.
	anyones, err := view.LastEvaluations(ctx, now)
	own, ownErr := view.Own().LastEvaluations(ctx, now)
	latest, latestErr := view.LatestStatuses(ctx)
	if err = cmp.Or(err, ownErr, latestErr); err != nil {
		return nil, err
	}
	for _, table := range tables {
		for _, check := range table.Clone().Active() {
			if check.Paused() != "" {
				continue
			}
			key, stamp := store.CheckKey{Table: table.Key, Check: check.ID}, latest[table.Key][check.ID].Stamp
			var isDue bool
			last, isChanged := own[key], stamp != "" && anyones[key].Status != "" && stamp != check.Stamp() && w.tried[key] != check.Stamp()
			switch {
			case table.Schedule != "": // Only then can the table be judged as it stands.
				isDue = isChanged && check.Field != "" && check.Rule.About != rules.State
				*check = asLoadedAt(*check, loadedAt(check, anyones[key]), now)
			case check.Rule.About == rules.State:
				isDue = isChanged || hasTicked(statePace(check), last.RecordedAt, now)
			case check.Rule.IsSwept: // Held against the sweep's counts, a later one would pass for a repair.
				isDue = check.Case(checks.Moment{Clock: now}).Needs().StoredDays == 0 && (isChanged || last.Status.Anomalous() && needsAnotherLook(last, now))
			default:
				judged := loadedAt(check, anyones[key])
				switch news := reach(check, now.Add(-wait(check))).Compare(reach(check, judged)); {
				case news > 0:
					if !now.Before(w.leftUntil[key]) {
						if w.leftUntil[key], err = pipelineDeadline(ctx, view, check, now); err != nil {
							return nil, err
						}
					}
					isDue, *check = !now.Before(w.leftUntil[key]), patient(*check)
				case news == 0:
					isDue, *check = isChanged || needsAnotherLook(last, now), patient(*check)
				default:
					isDue, *check = isChanged, asLoadedAt(*check, judged, now)
				}
			}
			if isDue {
				due, w.tried[key] = append(due, check), check.Stamp()
			}
		}
	}
	return due, nil
}

// hasTicked reports whether work that recurs at a pace is due again. What was done just before a tick will do for it.
func hasTicked(pace time.Duration, last, now time.Time) bool {
	return now.Add(-tickOffset).Truncate(pace).Add(tickOffset).After(last) && now.Sub(last) >= pace/2
}

// statePace is an hour, or less where that would be long beside the age allowed.
func statePace(check *checks.Check) time.Duration {
	return min(time.Hour, max(cmp.Or(check.MaxAge/2, time.Hour), 5*time.Minute))
}

// needsAnotherLook is false after a hook, whose load may have been rolled back.
func needsAnotherLook(last store.Evaluation, now time.Time) bool {
	if last.Status == checks.Error {
		return hasTicked(retryErrors, last.RecordedAt, now)
	}
	return last.Status.Anomalous() && last.Origin != store.Hook && hasTicked(retryFailures, last.RecordedAt, now)
}

// wait is how long after its end an hour or a day is judged.
func wait(check *checks.Check) time.Duration {
	if check.Interval == calendar.Hourly {
		return cmp.Or(check.Wait(), tickOffset)
	}
	return cmp.Or(check.Wait(), nightlyLoad)
}

// patient makes a check wait. Unlike delay, late_by also keeps one without lookback from a segment that has just begun.
func patient(check checks.Check) checks.Check {
	if check.Field != "" {
		check.LateBy = wait(&check)
	}
	return check
}

// asLoadedAt makes a check judge the table only as far as it was loaded at an earlier time.
func asLoadedAt(check checks.Check, loaded, now time.Time) checks.Check {
	if check.Field != "" {
		check.LateBy = max(check.LateBy, now.Sub(loaded))
	}
	return check
}

// loadedAt returns the time up to which an evaluation took the table as loaded.
func loadedAt(check *checks.Check, e store.Evaluation) time.Time {
	switch {
	case e.Origin == store.Sweep:
		return e.At.Add(-wait(check))
	case e.At.Before(e.RecordedAt): // with --at
		return e.At.Add(-check.LateBy)
	}
	return e.RecordedAt.Add(-check.Wait())
}

// reach moves on whenever a table that is loaded up to a later time gives the check something new to judge.
func reach(check *checks.Check, loaded time.Time) (end time.Time) {
	if loaded.Year() <= 1 { // It was never judged.
		return end
	}
	waiting := patient(*check)
	c := waiting.Case(checks.Moment{Clock: loaded.Add(waiting.LateBy)})
	if c.Rule.About == rules.Segments {
		for _, query := range c.Needs().Queries {
			if query.Span.To.After(end) {
				end = query.Span.To
			}
		}
	}
	if end.IsZero() {
		return c.Day().Start(c.Zone)
	}
	return end
}

// pipelineDeadline returns until when a check is left to whatever has been running it, since that knows when the load
// is done: a quarter longer than its usual pause. The longest pause is not usual, as it may have been an outage.
func pipelineDeadline(ctx context.Context, view *store.Store, check *checks.Check, now time.Time) (time.Time, error) {
	longest := 8 * 24 * time.Hour // Runs that are further apart were made by hand.
	if check.Interval == calendar.Monthly || check.Interval == calendar.Yearly {
		longest *= 4
	}
	runs, err := view.RunTimes(ctx, store.CheckKey{Table: check.Table.Key, Check: check.ID}, now.Add(-4*longest), now)
	var pauses []time.Duration
	for i := 1; i < len(runs); i++ {
		if pause := runs[i].Sub(runs[i-1]); pause <= longest {
			pauses = append(pauses, pause)
		}
	}
	if len(pauses) < 2 {
		return time.Time{}, err
	}
	slices.Sort(pauses)
	return runs[len(runs)-1].Add(pauses[len(pauses)-2] * 5 / 4), err
}
