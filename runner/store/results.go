package store

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"maps"
	"slices"
	"strings"
	"time"

	sq "github.com/Masterminds/squirrel"

	"github.com/rowcall/rowcall/checks"
	"github.com/rowcall/rowcall/checks/calendar"
)

// errorsToAlert is how many errors in a row make a check worth an alert, if a retry might mend them.
const errorsToAlert = 3

// Result is a stored result. Its anomaly has the status that it has now; Segment.At and Judged are not kept.
type Result struct {
	ID         int64     `json:"id"`
	At         time.Time `json:"at"` // the time judged
	RecordedAt time.Time `json:"recorded_at"`
	Origin     Origin    `json:"origin"`
	checks.Result
}

// CheckKey names a check on a table.
type CheckKey struct{ Table, Check string }

func (s session) saveResults(ctx context.Context, b *Batch, out *outbox) error {
	if len(b.Results) == 0 {
		return nil
	}
	id, err := s.lastID(ctx, "rowcall_results")
	if err != nil {
		return err
	}
	streaks, err := s.errorStreaks(ctx, b.Results)
	if err != nil {
		return err
	}
	later, err := s.laterThan(ctx, b)
	if err != nil {
		return err
	}
	rows := make([][]any, len(b.Results))
	latest, chunks := map[CheckKey][]any{}, chunkRows{}
	for i := range b.Results {
		r := &b.Results[i]
		id++
		var anomaly any
		if r.Anomaly != nil {
			anomaly = r.Anomaly.ID
		}
		key := CheckKey{s.storedKey(r.Table), r.Check}
		rows[i] = []any{id, b.At, b.Now, b.Origin, r.Check, key.Table, r.Status, r.Relation, anomaly, doc(chunks.pack(r, key, b.At)), r.OtherSource}
		if r.IsPast && later[key] {
			continue
		}
		streaks[key] = streaks[key].after(r, out)
		latest[key] = []any{key.Table, r.Check, id, r.Status, streaks[key].errors, streaks[key].told}
	}
	if err := s.saveChunks(ctx, chunks); err != nil {
		return err
	}
	if err := s.insert(ctx, "rowcall_results", rows, ""); err != nil {
		return err
	}
	if err := s.insert(ctx, "rowcall_checks", slices.Collect(maps.Values(latest)),
		replacing("table_key, check_id", "result_id", "status", "errors", "told")); err != nil {
		return err
	}
	return s.saveModified(ctx, b.Results)
}

// latestRows joins each check to its latest result. SQLite takes a CROSS JOIN as the order in which to read.
func latestRows(columns ...string) sq.SelectBuilder {
	return sq.Select("c.table_key, c.check_id").Columns(columns...).From("rowcall_checks c CROSS JOIN rowcall_results r").Where("r.id = c.result_id")
}

// laterThan reports, by stored key, which checks with a result of the past have already judged a later time.
func (s session) laterThan(ctx context.Context, b *Batch) (map[CheckKey]bool, error) {
	var tables []string
	for _, r := range b.Results {
		if r.IsPast {
			tables = append(tables, s.storedKey(r.Table))
		}
	}
	later := map[CheckKey]bool{}
	var key CheckKey
	var at time.Time
	err := s.eachOf(ctx, latestRows("r.judged_at"), "c.table_key", tables, []any{&key.Table, &key.Check, instant{&at}}, func() { later[key] = at.After(b.At) })
	return later, err
}

// streak is a check's errors in a row.
type streak struct {
	errors int
	told   bool
}

// after returns the streak that a result leaves, and sends the one alert that a streak is worth.
func (s streak) after(r *checks.Result, out *outbox) streak {
	if r.Status != checks.Error {
		return streak{}
	}
	switch s.errors++; {
	case s.told || r.Muted:
	case r.Lasting:
		s.told = true
		out.erroring(r, "A retry will not mend this error: "+r.Message)
	case s.errors >= errorsToAlert:
		s.told = true
		out.erroring(r, fmt.Sprintf("%d runs in a row ended in error: %s", s.errors, r.Message))
	}
	return s
}

// errorStreaks returns, by stored key, the streaks that came before the results that are errors.
func (s session) errorStreaks(ctx context.Context, results []checks.Result) (map[CheckKey]streak, error) {
	var tables []string
	for _, r := range results {
		if r.Status == checks.Error {
			tables = append(tables, s.storedKey(r.Table))
		}
	}
	streaks := map[CheckKey]streak{}
	var key CheckKey
	var row streak
	err := s.eachOf(ctx, sq.Select("table_key, check_id, errors, told").From("rowcall_checks"), "table_key", tables,
		[]any{&key.Table, &key.Check, &row.errors, &row.told}, func() { streaks[key] = row })
	return streaks, err
}

// ResultQuery selects results. A result must match each list that is not empty.
type ResultQuery struct {
	Tables   []string
	Checks   []string
	Statuses []checks.Status
	At       calendar.Span // of the time judged
	Page
}

// Results returns a page of results, the latest time judged first.
func (s *Store) Results(ctx context.Context, q ResultQuery) ([]Result, error) {
	return collect(s.EachResult(ctx, q))
}

// EachResult is Results for a page of any length. It holds few results at a time, and no connection between them.
func (s *Store) EachResult(ctx context.Context, q ResultQuery) iter.Seq2[Result, error] {
	return s.results(ctx, func() ([]int64, error) { return s.resultIDs(ctx, q) })
}

func (s session) resultIDs(ctx context.Context, q ResultQuery) ([]int64, error) {
	if len(q.Checks) > 0 {
		// The way to a check's results leads through its table.
		var table string
		query := s.ofTables(sq.Select("table_key").Distinct().From("rowcall_checks"), "table_key", q.Tables)
		q.Tables = nil
		err := s.eachOf(ctx, query, "check_id", q.Checks, []any{&table}, func() { q.Tables = append(q.Tables, plainKey(table)) })
		if err != nil || q.Tables == nil {
			return nil, err
		}
	}
	ids := sq.Select("id").From("rowcall_results").OrderBy("judged_at DESC, id DESC")
	ids = s.ofTables(s.covered(ids), "table_key", q.Tables)
	ids = among(ids, "check_id", q.Checks)
	ids = among(ids, "status", q.Statuses)
	if len(q.Tables) != 1 && len(q.Statuses) > 0 && !slices.Contains(q.Statuses, checks.Pass) {
		ids = ids.Where("status <> 'pass'") // lets SQLite use the partial index
	}
	if !q.At.From.IsZero() {
		ids = ids.Where("judged_at >= ?", q.At.From)
	}
	if !q.At.To.IsZero() {
		ids = ids.Where("judged_at < ?", q.At.To)
	}
	return s.numbers(ctx, q.of(ids))
}

// LatestResults returns the result last recorded for each check of the tables, or of all tables if none is given.
// One of a past day does not replace that of a later time. Checks that have left the config are among them.
func (s *Store) LatestResults(ctx context.Context, tables ...string) ([]Result, error) {
	return s.latestResults(ctx, tables)
}

func (s session) latestResults(ctx context.Context, tables []string) ([]Result, error) {
	ids := s.ofTables(sq.Select("result_id").From("rowcall_checks"), "table_key", tables).OrderBy("result_id")
	return collect(s.results(ctx, func() ([]int64, error) { return s.numbers(ctx, ids) }))
}

// Latest is the outline of a check's latest result.
type Latest struct {
	Status         checks.Status
	Stamp          string // empty if an earlier release stored it
	At, RecordedAt time.Time
	Errors         int  // in a row
	FoundTable     bool // its source answered, and had the table
}

// LatestStatuses returns the outlines of LatestResults by table and check, at a fraction of the cost.
func (s *Store) LatestStatuses(ctx context.Context, tables ...string) (map[string]map[string]Latest, error) {
	all := map[string]map[string]Latest{}
	var key CheckKey
	var row Latest
	var status, opening string
	query := latestRows("c.status, c.errors, r.judged_at, r.recorded_at, r.relation <> '', SUBSTR(r.doc, 1, 40)").OrderBy("c.result_id")
	dest := []any{&key.Table, &key.Check, &status, &row.Errors, instant{&row.At}, instant{&row.RecordedAt}, &row.FoundTable, &opening}
	err := s.each(ctx, s.ofTables(s.covered(query), "c.table_key", tables), dest, func() {
		table := plainKey(key.Table)
		if row.Status, row.Stamp = checks.Status(status), ""; all[table] == nil {
			all[table] = map[string]Latest{}
		}
		if rest, isStamped := strings.CutPrefix(opening, `{"stamp":"`); isStamped {
			row.Stamp, _, _ = strings.Cut(rest, `"`)
		}
		all[table][key.Check] = row
	})
	return all, err
}

// JudgedOn returns the checks whose latest result is a verdict on the clock's UTC day, and not from after the clock.
func (s *Store) JudgedOn(ctx context.Context, clock time.Time) (map[CheckKey]bool, error) {
	judged := map[CheckKey]bool{}
	var key CheckKey
	dayStart := calendar.DayOf(clock, time.UTC).UTC()
	query := latestRows().Where("c.status <> 'error' AND r.judged_at >= ? AND r.recorded_at BETWEEN ? AND ?", dayStart, dayStart, clock.Add(clockSkew))
	err := s.each(ctx, s.ofTables(query, "c.table_key", nil), []any{&key.Table, &key.Check}, func() { judged[CheckKey{plainKey(key.Table), key.Check}] = true })
	return judged, err
}

// results yields the results that find numbers, in that order. An error is the last thing that it yields.
func (s session) results(ctx context.Context, find func() ([]int64, error)) iter.Seq2[Result, error] {
	return func(yield func(Result, error) bool) {
		ids, err := find()
		var page map[int64]packedResult
		for i := 0; err == nil && i < len(ids); i++ {
			if i%rowsAtOnce == 0 {
				page, err = s.packedResults(ctx, ids[i:min(i+rowsAtOnce, len(ids))])
			}
			if r, isKept := page[ids[i]]; isKept && err == nil {
				if err = s.unpack(ctx, &r); err == nil && !yield(r.Result, nil) {
					return
				}
				delete(page, ids[i])
			}
		}
		if err != nil {
			yield(Result{}, err)
		}
	}
}

// packedResult is a result whose segments may still lie in chunks.
type packedResult struct {
	Result
	chunks []string
}

func (s session) packedResults(ctx context.Context, ids []int64) (map[int64]packedResult, error) {
	page := map[int64]packedResult{}
	var r Result
	var stored resultDoc
	var anomalyStatus checks.AnomalyStatus
	query := sq.Select("doc, relation, id, judged_at, recorded_at, origin, COALESCE((SELECT status FROM rowcall_anomalies WHERE id = r.anomaly_id), '')").
		From("rowcall_results r").Where(sq.Eq{"id": ids})
	err := s.each(ctx, s.covered(query), []any{doc(&stored), &stored.Relation, &r.ID, instant{&r.At}, instant{&r.RecordedAt}, &r.Origin, &anomalyStatus}, func() {
		if r.Result = stored.Result; r.Anomaly != nil {
			r.Anomaly.Status, r.Anomaly.Incident = anomalyStatus, cmp.Or(r.Anomaly.Incident, r.Anomaly.ID) // The first format has no incidents.
		}
		page[r.ID] = packedResult{r, stored.Chunks}
	})
	return page, err
}

func collect(results iter.Seq2[Result, error]) ([]Result, error) {
	all := []Result{}
	for r, err := range results {
		if err != nil {
			return nil, err
		}
		all = append(all, r)
	}
	return all, nil
}
