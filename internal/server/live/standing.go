package live

import (
	"context"
	"time"

	"github.com/robfig/cron/v3"

	"github.com/rowcall/rowcall/checks"
	"github.com/rowcall/rowcall/checks/rules"
	"github.com/rowcall/rowcall/runner/store"
)

// The statuses of a check whose last result no longer speaks for it.
const (
	Changed checks.Status = "changed" // it has not run in its present form
	Stale   checks.Status = "stale"   // it found nothing wrong, but that was too long ago
)

// shelfLife is how long a result stays current at least, not counting the days that its check excludes.
const shelfLife = 48 * time.Hour

// Reach is how the last tries to read a table went, those of runs too.
type Reach string

// The reaches.
const (
	Untried      Reach = "untried"
	Available    Reach = "available"
	Failing      Reach = "failing"
	Inaccessible Reach = "inaccessible" // it failed three times in a row
)

// Standing is how a table is doing.
type Standing struct {
	*checks.Table
	Health    store.TableHealth
	Anomalies store.OpenCount
	Reach     Reach
	ReachedAt time.Time // zero if no try is known to have worked

	Results  map[string]store.Latest // by check id
	statuses map[string]checks.Status
}

// Latest returns the status of a check's last result, or Changed or Stale. It is empty if there is none, or if the check does not run.
func (s Standing) Latest(check *checks.Check) checks.Status { return s.statuses[check.ID] }

// Standings returns the standing of each of the tables.
func (s Scope) Standings(ctx context.Context, tables ...*checks.Table) ([]Standing, error) {
	var keys []string // none reads all, which is quicker than to name many
	if len(tables) == 1 {
		keys = []string{tables[0].Key}
	}
	keys = s.Keys(keys...)
	health, err := s.Store.Health(ctx, s.Now, keys...)
	if err != nil {
		return nil, err
	}
	open, err := s.Store.OpenAnomalies(ctx, keys...)
	if err != nil {
		return nil, err
	}
	latest, err := s.Store.LatestStatuses(ctx, keys...)
	standings := make([]Standing, len(tables))
	for i, table := range tables {
		t := Standing{Table: table, Health: health[table.Key], Anomalies: open[table.Key], Results: latest[table.Key], statuses: map[string]checks.Status{}}
		for _, check := range table.Active() {
			t.statuses[check.ID] = statusOf(check, t.Results[check.ID], s.Now)
		}
		t.findReach()
		standings[i] = t
	}
	return standings, err
}

func statusOf(check *checks.Check, last store.Latest, now time.Time) checks.Status {
	switch {
	case check.Paused() != "":
		return checks.Skipped
	case last.Stamp != "" && last.Stamp != check.Stamp():
		return Changed
	case (last.Status == checks.Pass || last.Status == checks.Skipped) && isOverdue(check, last, now):
		return Stale
	}
	return last.Status
}

// isOverdue reports whether a result is past its shelf life, and two of the check's segments or scheduled runs have gone by since.
func isOverdue(check *checks.Check, last store.Latest, now time.Time) bool {
	at, zone := last.At, check.Table.Zone
	if check.Rule.About == rules.State { // It judges the present, whatever time the run was given.
		at = last.RecordedAt
	}
	if check.Exclude.Elapsed(at, now, zone) <= shelfLife.Seconds() {
		return false
	}
	if line, err := cron.ParseStandard(check.Table.Schedule); err == nil {
		return now.After(line.Next(line.Next(at.In(zone))))
	}
	interval := check.Interval
	return interval == "" || now.After(interval.End(interval.End(interval.Floor(at, zone), zone), zone))
}

// findReach takes the attempts to measure the table, and the errors that its checks have had since it was last read.
func (s *Standing) findReach() {
	failures, hasErred := s.Health.Failures, false
	if failures == 0 {
		s.ReachedAt = s.Health.LastAttempt
	} else if measured := s.Health.LastMeasured; measured != nil {
		s.ReachedAt = measured.At
	}
	for _, last := range s.Results {
		if last.Status != checks.Error && last.FoundTable && last.RecordedAt.After(s.ReachedAt) {
			s.ReachedAt = last.RecordedAt
		}
	}
	for _, last := range s.Results {
		switch {
		case last.Status != checks.Error || last.RecordedAt.Before(s.ReachedAt):
		case last.FoundTable:
			hasErred = hasErred || last.RecordedAt.After(s.ReachedAt)
		default:
			failures = max(failures, last.Errors)
		}
	}
	switch {
	case failures >= store.FailuresToInaccessible:
		s.Reach = Inaccessible
	case failures > 0 || hasErred:
		s.Reach = Failing
	case s.ReachedAt.IsZero():
		s.Reach = Untried
	default:
		s.Reach = Available
	}
}
