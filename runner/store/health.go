package store

import (
	"context"
	"slices"
	"time"

	sq "github.com/Masterminds/squirrel"

	"github.com/rowcall/rowcall/checks"
	"github.com/rowcall/rowcall/checks/calendar"
)

// FailuresToInaccessible is how many failed attempts in a row make a table Inaccessible.
const FailuresToInaccessible = 3

// clockSkew is how far the clocks of processes that share a store may differ.
const clockSkew = 5 * time.Minute

// TableHealth is how the attempts to measure a table went.
type TableHealth struct {
	Failures     int          `json:"failures"` // in a row
	Inaccessible bool         `json:"inaccessible"`
	LastError    string       `json:"last_error,omitempty"` // empty after a success
	LastAttempt  time.Time    `json:"last_attempt,omitzero"`
	LastMeasured *Measurement `json:"last_measured,omitempty"` // nil if it never was
}

// tableState is a row of rowcall_tables.
type tableState struct {
	TableHealth
	series int64 // of the latest whole count: the table's volume
	told   bool  // that it is Inaccessible
}

const tableColumns = "t.table_key, t.series, t.failures, t.last_error, t.attempted_at, t.told"

func (t *tableState) dest(key *string) []any {
	return []any{key, &t.series, &t.Failures, &t.LastError, instant{&t.LastAttempt}, &t.told}
}

// Health returns, by table key, every table that has been attempted or counted, or the given ones. A count dated after the clock is no measurement.
// Of several hosts or environments, it gives the one last attempted.
func (s *Store) Health(ctx context.Context, clock time.Time, tables ...string) (map[string]TableHealth, error) {
	health := map[string]TableHealth{}
	var t tableState
	var m Measurement
	query := withCount(tableColumns, "taken_at, id", clock)
	err := s.each(ctx, s.ofTables(query, "t.table_key", tables).OrderBy("t.attempted_at"), append(t.dest(&m.Table), instant{&m.At}, &m.Rows), func() {
		m.Table, t.Inaccessible, t.LastMeasured = plainKey(m.Table), t.Failures >= FailuresToInaccessible, nil
		if !m.At.IsZero() {
			m.Day = calendar.DayOf(m.At, time.UTC)
			t.LastMeasured = new(m)
		}
		health[m.Table] = t.TableHealth
	})
	return health, err
}

// LastCounts returns the tables' newest whole counts. Unlike a measurement, such a count need not be its day's first.
func (s *Store) LastCounts(ctx context.Context, tables []string, clock time.Time) (map[string]*Measurement, error) {
	counts := map[string]*Measurement{}
	var m Measurement
	query := withCount("t.table_key", "taken_at DESC, id DESC", clock).OrderBy("t.attempted_at")
	err := s.eachOf(ctx, query, "t.table_key", s.visibleKeys(tables...), []any{&m.Table, instant{&m.At}, &m.Rows}, func() {
		if m.Table, m.Day = plainKey(m.Table), calendar.DayOf(m.At, time.UTC); !m.At.IsZero() {
			counts[m.Table] = new(m)
		}
	})
	return counts, err
}

// withCount selects some columns of each table, and the time and the rows of the count that comes first, in an order,
// on its last measured day.
func withCount(columns, order string, clock time.Time) sq.SelectBuilder {
	count := func(column string) string {
		return `(SELECT ` + column + ` FROM rowcall_counts WHERE series = t.series AND taken_at <= clock.latest
			AND day = (SELECT day FROM rowcall_counts WHERE series = t.series AND day <= clock.today AND taken_at <= clock.latest ORDER BY day DESC LIMIT 1)
			ORDER BY ` + order + ` LIMIT 1)`
	}
	return sq.Select(columns, count("taken_at"), "COALESCE("+count("row_count")+", 0)").From("rowcall_tables t").
		CrossJoin("(SELECT CAST(? AS BIGINT) AS today, CAST(? AS BIGINT) AS latest) AS clock", calendar.DayOf(clock, time.UTC), clock.Add(clockSkew))
}

func (s session) saveHealth(ctx context.Context, b *Batch, out *outbox) error {
	tables, err := s.loadTables(ctx, b)
	if err != nil {
		return err
	}
	for _, count := range b.Counts {
		if count.Whole {
			tables[count.Table].series = s.seriesID(count.Series)
		}
	}
	var lost []string
	for _, attempt := range b.Attempts {
		t := tables[attempt.Table]
		t.LastAttempt, t.LastError = b.Now, attempt.Err
		if attempt.Err == "" {
			t.Failures, t.told = 0, false
		} else if t.Failures++; t.Failures >= FailuresToInaccessible && !t.told && !b.mutes(attempt) {
			lost, t.told = append(lost, attempt.Table), true
		}
	}
	rows := make([][]any, 0, len(tables))
	for key, t := range tables {
		rows = append(rows, []any{s.storedKey(key), t.series, t.Failures, t.LastError, t.LastAttempt, t.told})
	}
	if err := s.insert(ctx, "rowcall_tables", rows, replacing("table_key", "series", "failures", "last_error", "attempted_at", "told")); err != nil {
		return err
	}
	if len(lost) == 0 || len(b.Routes) == 0 {
		return nil
	}
	results, err := s.latestResults(ctx, lost)
	for _, table := range lost {
		out.inaccessible(table, tables[table].LastError, results)
	}
	return err
}

// mutes reports whether an attempt is muted, or its table has results and all of them are.
func (b *Batch) mutes(attempt Attempt) bool {
	has := func(muted bool) bool {
		return slices.ContainsFunc(b.Results, func(r checks.Result) bool { return r.Table == attempt.Table && r.Muted == muted })
	}
	return attempt.Muted || has(true) && !has(false)
}

// loadTables returns the state of each table that the batch attempted or counted whole.
func (s session) loadTables(ctx context.Context, b *Batch) (map[string]*tableState, error) {
	var keys []string
	for _, attempt := range b.Attempts {
		keys = append(keys, attempt.Table)
	}
	for _, count := range b.Counts {
		if count.Whole {
			keys = append(keys, count.Table)
		}
	}
	tables := map[string]*tableState{}
	for i, key := range keys {
		tables[key], keys[i] = &tableState{}, s.storedKey(key)
	}
	var key string
	var t tableState
	err := s.eachOf(ctx, sq.Select(tableColumns).From("rowcall_tables t"), "table_key", keys, t.dest(&key), func() { tables[plainKey(key)] = new(t) })
	return tables, err
}
