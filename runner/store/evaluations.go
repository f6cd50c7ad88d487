package store

import (
	"context"
	"time"

	sq "github.com/Masterminds/squirrel"

	"github.com/rowcall/rowcall/checks"
)

// Evaluation is when a check was judged and how that ended, without what it found.
type Evaluation struct {
	At, RecordedAt time.Time
	Origin         Origin
	Status         checks.Status
}

// LastEvaluations returns the one last recorded for each check, unless it is dated after the clock.
func (s *Store) LastEvaluations(ctx context.Context, clock time.Time) (map[CheckKey]Evaluation, error) {
	last := map[CheckKey]Evaluation{}
	var key CheckKey
	var e Evaluation
	var status string
	query := sq.Select("c.table_key, c.check_id, r.judged_at, r.recorded_at, r.origin, c.status").From("rowcall_checks c CROSS JOIN rowcall_results r").
		Where("r.id = c.result_id AND r.recorded_at <= ?", clock.Add(clockSkew)).OrderBy("c.result_id")
	err := s.each(ctx, s.ofTables(query, "c.table_key", nil), []any{&key.Table, &key.Check, instant{&e.At}, instant{&e.RecordedAt}, &e.Origin, &status}, func() {
		e.Status = checks.Status(status)
		last[CheckKey{plainKey(key.Table), key.Check}] = e
	})
	return last, err
}

// RunTimes returns when runs and hooks judged a check, from since up to the clock, oldest first.
func (s *Store) RunTimes(ctx context.Context, key CheckKey, since, clock time.Time) (times []time.Time, err error) {
	var at time.Time
	query := sq.Select("recorded_at").From("rowcall_results").OrderBy("recorded_at").
		Where("check_id = ? AND origin <> ? AND judged_at >= ? AND recorded_at <= ?", key.Check, Sweep, since, clock.Add(clockSkew))
	err = s.each(ctx, s.ofTables(query, "table_key", []string{key.Table}), []any{instant{&at}}, func() { times = append(times, at) })
	return times, err
}
