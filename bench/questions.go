package main

import (
	"fmt"
	"strings"
	"time"
)

// question is one check, as rowcall and as hand-written SQL ask it. Both give the lines that readReport describes.
type question struct {
	id   string
	keys []string // its lines in the config
	sql  string
}

// asker puts questions to a table.
type asker func(table) []question

type interval struct {
	name, unit string
	length     time.Duration
}

type filter struct {
	name, cel, sql string
	share          float64 // of the rows
}

var (
	intervals = []interval{{"hourly", "hour", time.Hour}, {"daily", "day", day}, {"weekly", "week", week}}
	filters   = []filter{
		{"all", "", "true", 1},
		{"web", `channel == "web"`, "channel = 'web'", 0.5},
		{"large", "amount >= 100", "amount >= 100", 0.8},
		{"store", `channel == "store" && !is_test`, "channel = 'store' AND NOT is_test", 0.095},
	}
)

// literal is read alike by Postgres's three kinds of time column, of which two ignore the offset.
func literal(t time.Time) string {
	return t.In(must(time.LoadLocation(summerZone))).Format("'2006-01-02 15:04:05-07'")
}

// lastDays is the condition for so many complete days before the clock. It holds back to the end of summer time.
func lastDays(n int) string {
	return "ts >= " + literal(lastRow.AddDate(0, 0, -n)) + " AND ts < " + literal(lastRow)
}

// bounded is textbook with bounds so far from the usual count that only the planted segments lie outside.
// The upper one passes two hours' rows, since DuckDB's date_trunc merges the two autumn hours.
func bounded(t table, i interval, f filter, lookback int) question {
	usual := float64(t.rows) * f.share * i.length.Hours() / year.Hours()
	return textbook(t, i, f, lookback, int(usual/2), int(usual*2.2)+4)
}

// textbook is a time_distribution_size check. lookback is in days, and 0 for none.
func textbook(t table, i interval, f filter, lookback, low, high int) question {
	q := question{id: i.name + "_" + f.name, keys: []string{
		"rule: time_distribution_size", "field: ts", "interval: " + i.name, fmt.Sprint("min: ", low), fmt.Sprint("max: ", high),
	}}
	var conditions []string
	if f.cel != "" {
		q.keys, conditions = append(q.keys, "filter: "+f.cel), append(conditions, f.sql)
	}
	if lookback > 0 {
		// The textbook's GROUP BY has no row for an empty segment.
		q.keys, conditions = append(q.keys, fmt.Sprint("lookback: ", lookback), "include_empty: false"), append(conditions, lastDays(lookback))
	}
	from := t.name
	if len(conditions) > 0 {
		from += " WHERE " + strings.Join(conditions, " AND ")
	}
	segment := strings.ReplaceAll(t.trunc, "UNIT", i.unit)
	q.sql = fmt.Sprintf("SELECT '%s' AS check_id, %s AS segment, count(*) AS n FROM %s GROUP BY %s HAVING count(*) NOT BETWEEN %d AND %d",
		q.id, fmt.Sprintf(t.epoch, segment), from, segment, low, high)
	return q
}

// daily is one daily check with no filter.
func daily(lookback int) asker {
	return func(t table) []question { return []question{bounded(t, intervals[1], filters[0], lookback)} }
}

// suite is twelve checks: three intervals by four filters.
func suite(t table) (questions []question) {
	for _, i := range intervals {
		for _, f := range filters {
			questions = append(questions, bounded(t, i, f, 0))
		}
	}
	return questions
}

// rule is one check on Postgres, with its keys between commas. In the SQL, TABLE and DAY stand for the table and a row's local day.
func rule(id, keys, sql string) asker {
	return func(t table) []question {
		names := strings.NewReplacer("TABLE", t.name, "DAY", strings.ReplaceAll(t.trunc, "UNIT", "day"))
		return []question{{id, strings.Split(keys, ", "), names.Replace(sql)}}
	}
}

const countAll = "SELECT 'volume', count(*) FROM TABLE"

var (
	rowCount  = rule("volume", "rule: volumetric, comparison: absolute_value, min: 1", countAll)
	rowChange = rule("volume", "rule: volumetric, comparison: percentage_change, min: -10, max: 10", countAll)

	inferredDay = rule("volume", "rule: volumetric, field: ts, bounds: inferred", "")

	weekdayMedian = rule("median", "rule: weekday_median, field: ts",
		"WITH days AS (SELECT DAY AS d, count(*) AS n FROM TABLE WHERE "+lastDays(29)+
			" AND extract(isodow FROM ts AT TIME ZONE '"+summerZone+"') = 7 GROUP BY 1) "+
			"SELECT 'median', n FROM days WHERE d = (SELECT max(d) FROM days) UNION ALL "+
			"SELECT E'median\\tbaseline', percentile_cont(0.5) WITHIN GROUP (ORDER BY n) FROM days WHERE d < (SELECT max(d) FROM days)")

	freshness = rule("fresh", "rule: freshness, field: ts, max_age: 1d",
		"SELECT 'fresh', floor(extract(epoch FROM "+literal(clock)+" - max(ts))) FROM TABLE")

	// The 90 days that backtest replays by default.
	ninetyDays = rule("volume", "rule: volumetric, field: ts, comparison: absolute_value, min: 1",
		"SELECT 'volume', count(*) FROM TABLE WHERE ts >= '2026-09-29 00:00-04' AND ts < "+literal(lastRow)+" GROUP BY DAY")
)
