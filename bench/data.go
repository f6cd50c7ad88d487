package main

import (
	"fmt"
	"time"
)

// dataset is rows that are the same on every engine, evenly spread over the time before lastRow and nearly in order.
type dataset struct {
	name string
	rows int
	span time.Duration
	// series is the format of a relation with i, given one with i from 0 to rows-1.
	series string
	micros string // a row's time in Unix microseconds, from its hash h and from us, which is i steps
	more   []column
}

// column is one that only some datasets have. Its value is in terms of i, h and us.
type column struct{ name, clickHouseType, value string }

func (d dataset) step() int64 { return d.span.Microseconds() / int64(d.rows) }

func (d dataset) rowsPerDay() float64 { return float64(d.rows) * day.Hours() / d.span.Hours() }

// events is a year in which a late load is planted within the last 30 days: most web and app rows of two weeks are
// dated in the week after. The store's rows are untouched, so that some checks pass.
func events(rows int) dataset {
	d := dataset{name: fmt.Sprint(rows), rows: rows, span: year, series: "%s"}
	late, arrival := (48 * week).Microseconds(), (50 * week).Microseconds()
	d.micros = fmt.Sprintf("(%d + h %% %d + CASE WHEN us >= %d AND us < %d AND h %% 10 > 0 AND h %% 7 > 0 THEN %[4]d + us %% %d ELSE us END)",
		firstRow.UnixMicro(), d.step(), late, arrival, week.Microseconds())
	return d
}

// steady has nothing planted. Its rows are numbered from the newest, so two with as many rows a week end alike.
func steady(rows, weeks int) dataset {
	d := dataset{name: fmt.Sprint(rows, "_in_", weeks), rows: rows, span: time.Duration(weeks) * week}
	d.series = fmt.Sprintf("(SELECT %d - j AS i FROM (SELECT i AS j FROM %%s) AS rising) AS falling", rows-1)
	d.micros = fmt.Sprintf("(%d - h %% %d - us)", lastRow.UnixMicro()-1, d.step())
	return d
}

// query returns a SELECT of the rows. The engine supplies the format of a relation with i from 0 to n-1, and that of
// a time from Unix microseconds.
func (d dataset) query(series, timestamp string) string {
	const seed, prime = 2654435761, 1000003
	var more string
	for _, c := range d.more {
		more += ", " + c.value + " AS " + c.name
	}
	return "SELECT i AS id, " + fmt.Sprintf(timestamp, d.micros) + " AS ts, " +
		"CASE WHEN h % 10 = 0 THEN 'store' WHEN h % 10 <= 5 THEN 'web' ELSE 'app' END AS channel, " +
		"CAST(h % 19 = 0 AS boolean) AS is_test, CAST(h % 499 AS integer) AS amount" + more +
		fmt.Sprintf(" FROM (SELECT i, i * %d %% %d AS h, i * %d AS us FROM %s) AS seeded",
			seed, prime, d.step(), fmt.Sprintf(d.series, fmt.Sprintf(series, d.rows)))
}
