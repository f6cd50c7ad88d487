package store

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	sq "github.com/Masterminds/squirrel"

	"github.com/rowcall/rowcall/checks"
	"github.com/rowcall/rowcall/checks/calendar"
)

// Measurement is a UTC day's first count of a whole table.
type Measurement struct {
	Table string       `json:"table"`
	Day   calendar.Day `json:"day"`
	At    time.Time    `json:"at"`
	Rows  int64        `json:"count"`
}

// MeasurementQuery selects measurements.
type MeasurementQuery struct {
	Tables        []string     // empty for all
	From, Through calendar.Day // both included; 0 is open
	Page
}

// Measurements returns a page of measurements, by table and then oldest first. A table's are those
// of the relation that was last counted under its key.
func (s *Store) Measurements(ctx context.Context, q MeasurementQuery) ([]Measurement, error) {
	volumes := map[string]int64{}
	var m Measurement
	var series int64
	if err := s.each(ctx, s.ofTables(sq.Select("table_key, series").From("rowcall_tables").Where("series <> 0"), "table_key", q.Tables).OrderBy("attempted_at"),
		[]any{&m.Table, &series}, func() { volumes[plainKey(m.Table)] = series }); err != nil {
		return nil, err
	}
	// A table at a time, since Postgres would sort them all to find one page.
	measurements := []Measurement{}
	for _, m.Table = range slices.Sorted(maps.Keys(volumes)) {
		days := sq.Select("day").From("rowcall_counts").Where("series = ? AND day >= ?", volumes[m.Table], q.From).GroupBy("day")
		if q.Through != 0 {
			days = days.Where("day <= ?", q.Through)
		}
		before := len(measurements)
		if err := s.each(ctx, sq.Expr(`SELECT c.day, c.taken_at, c.row_count FROM (?) AS d CROSS JOIN rowcall_counts c
			WHERE c.series = ? AND c.day = d.day ORDER BY c.day, c.taken_at, c.id`, q.of(days.OrderBy("day")), volumes[m.Table]),
			[]any{&m.Day, instant{&m.At}, &m.Rows}, func() {
				if len(measurements) == before || measurements[len(measurements)-1].Day != m.Day {
					measurements = append(measurements, m)
				}
			}); err != nil {
			return nil, err
		}
		found := len(measurements) - before
		if q.Limit > 0 && found == q.Limit {
			break
		}
		q.Limit -= found
		if found > 0 {
			q.Offset = 0
		} else if q.Offset > 0 {
			skipped, err := s.number(ctx, sq.Select("COUNT(*)").FromSelect(days, "d"))
			if err != nil {
				return nil, err
			}
			q.Offset -= int(skipped)
		}
	}
	return measurements, nil
}

// TableDay is what is known of a table on one day: a square of the heatmap.
type TableDay struct {
	Day      calendar.Day `json:"day"`
	Rows     *int64       `json:"count"`             // the day's last count; nil if it was not measured
	Modified time.Time    `json:"modified,omitzero"` // the newest value that a freshness check found that day
}

// maxDays is the longest range that Days returns.
const maxDays = 20 * 366

// Days returns, for each of the tables, one entry for every day from from to through.
func (s *Store) Days(ctx context.Context, tables []string, from, through calendar.Day) (map[string][]TableDay, error) {
	if through < from || through-from >= maxDays {
		return nil, fmt.Errorf("%s to %s is not a range of 1 to %d days", from, through, maxDays)
	}
	var span []calendar.Day
	var blank []TableDay
	for day := from; day <= through; day++ {
		span, blank = append(span, day), append(blank, TableDay{Day: day})
	}
	days := make(map[string][]TableDay, len(tables))
	for _, table := range tables {
		days[table] = slices.Clone(blank)
	}
	var table string
	var day int64
	square := func(day int64) *TableDay { return &days[plainKey(table)][day-int64(from)] }

	keys, measured := s.visibleKeys(tables...), map[string]string{}
	// Of several hosts or environments, the counts are those of the one last attempted.
	volumes := sq.Select("table_key").From("rowcall_tables").Where("series <> 0").OrderBy("attempted_at")
	if err := s.eachOf(ctx, volumes, "table_key", keys, []any{&table}, func() { measured[plainKey(table)] = table }); err != nil {
		return nil, err
	}
	var rows int64
	// SQLite takes a CROSS JOIN as the order in which to read.
	counts := sq.Select("t.table_key, c.day, c.row_count").From("rowcall_tables t CROSS JOIN rowcall_counts c").
		Where("c.series = t.series AND c.day BETWEEN ? AND ?", from, through).OrderBy("t.table_key, c.day, c.taken_at, c.id")
	if err := s.eachOf(ctx, counts, "t.table_key", slices.Collect(maps.Values(measured)), []any{&table, &day, &rows}, func() { square(day).Rows = new(rows) }); err != nil {
		return nil, err
	}
	var newest time.Time
	modified := sq.Select("table_key, day, newest").From("rowcall_modified").Where(sq.Eq{"day": span})
	err := s.eachOf(ctx, modified, "table_key", keys, []any{&table, &day, instant{&newest}}, func() { square(day).Modified = newest })
	return days, err
}

func (s session) saveModified(ctx context.Context, results []checks.Result) error {
	type tableDay struct {
		table string
		day   calendar.Day
	}
	newest := map[tableDay]time.Time{}
	for _, r := range results {
		if key := (tableDay{r.Table, r.Day}); r.Newest != nil && r.Newest.After(newest[key]) {
			newest[key] = *r.Newest
		}
	}
	rows := make([][]any, 0, len(newest))
	for key, at := range newest {
		rows = append(rows, []any{s.storedKey(key.table), key.day, at})
	}
	return s.insert(ctx, "rowcall_modified", rows, replacing("day, table_key", "newest")+" WHERE excluded.newest > rowcall_modified.newest")
}
