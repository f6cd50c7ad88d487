//go:build cgo

package files_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rowcall/rowcall/checks"
	"github.com/rowcall/rowcall/runner"
	"github.com/rowcall/rowcall/runner/fetch"
	"github.com/rowcall/rowcall/runner/warehouse/engine"
)

var aprilFourteenth = checks.Moment{Clock: time.Date(2026, 4, 14, 6, 0, 0, 0, time.UTC)}

// run judges one check on a.csv.
func (f folder) run(check string) (*runner.Runner, *runner.Report) {
	f.t.Helper()
	f.write("rowcall.yaml", "tables:\n  a:\n    file: a.csv\n    checks:\n      - {id: c, "+check+"}\n")
	config, err := checks.Load(f.dir)
	require.NoError(f.t, err)
	r := &runner.Runner{Config: config}
	report, err := r.Run(f.t.Context(), checks.Selector{}, aprilFourteenth)
	require.NoError(f.t, err)
	require.Len(f.t, report.Results, 1)
	return r, report
}

const (
	countDay = "rule: volumetric, field: ts, comparison: absolute_value, min: 1"
	countAll = "rule: volumetric, comparison: absolute_value, min: 1"
	usualRow = "2026-04-13 10:00:00,web,1\n"
	// manyRows is more than DuckDB reads at once, and so more than a sample sees.
	manyRows = 5000
)

func TestALateFaultIsFoundWhereverTheCheckLooks(t *testing.T) {
	f := newFolder(t)
	for name, last := range map[string]string{
		"no time":        "soon,app,2",
		"no such day":    "2020-02-30 10:00:00,app,2",
		"a short year":   "20-01-01 10:00:00,app,2",
		"another format": "01.01.2020 10:00,app,2",
		"no number":      "2020-01-01 10:00:00,app,n/a",
		"a ragged row":   "2020-01-01 10:00:00,app,2,2",
		"a header":       "ts,channel,n",
		"no UTF-8":       "2020-01-01 10:00:00,caf\xe9,2",
		"an open quote":  `2020-01-01 10:00:00,"app,2`,
	} {
		for _, check := range []string{
			countDay + `, filter: 'channel == "web" && n < 2'`,
			countDay + `, filter: 'channel == "web" && n < 2 && n > 2'`,
			`rule: time_distribution_size, field: ts, interval: daily, min: 1, max: 9999, lookback: 1, filter: 'n == 1 && channel != "app"'`,
			`rule: time_distribution_size, field: ts, interval: daily, min: 0, max: 9999, lookback: 2, include_empty: true, filter: 'n == 1 && n == 3 && channel != ""'`,
			`rule: freshness, field: ts, max_age: 2d, filter: 'channel == "web" && n in [1]'`,
		} {
			t.Run(name, func(t *testing.T) {
				f := f.in(t)
				f.write("a.csv", "ts,channel,n\n"+strings.Repeat(usualRow, manyRows)+last+"\n")
				r, report := f.run(check)
				verified, err := fetch.Describe(t.Context(), r.Sources(), fetch.Requests(r.Config.Active(checks.Selector{}), aprilFourteenth))
				require.NoError(t, err)
				require.Error(t, verified[0].Err)
				assert.Equal(t, checks.Error, report.Results[0].Status, check)
				assert.Equal(t, r.Config.Check("c").Unjudged(aprilFourteenth, verified[0].Err).Message, report.Results[0].Message, check)
			})
		}
	}
}

func TestALateValueStillTypesItsColumn(t *testing.T) {
	f := newFolder(t)
	for _, c := range []struct {
		name, usual, last, check string
		want                     int64
	}{
		{"a fraction", usualRow, "2026-04-13 10:00:00,web,1.5", countDay + ", filter: n == 1.5", 1},
		{"a fraction among the kept", usualRow, "2026-04-13 10:00:00,web,1.4", countDay + ", filter: n <= 1", manyRows},
		{"an offset", usualRow, "2026-04-14 01:00:00+02,web,1", countDay, manyRows + 1},
		{"spaces", usualRow, " 2026-04-13 10:00:00 ,web,1", countDay, manyRows + 1},
		{"no time", usualRow, ",web,1", countDay, manyRows},
		{"a time of day", "2026-04-13,web,1\n", "2026-04-13 23:00,web,1", countDay, manyRows + 1},
		{"the order of day and month", "04/04/2026,web,1\n", "13/04/2026,web,1", countDay, 1},
		{"an empty row", usualRow, ",,", countAll, manyRows},
		{"a line of spaces", usualRow, "  \n" + usualRow, countAll, manyRows + 1},
		{"an escaped quote", usualRow, `2026-04-13 10:00:00,"a \"b\" c",1`, countDay, manyRows + 1},
	} {
		t.Run(c.name, func(t *testing.T) {
			f := f.in(t)
			f.write("a.csv", "ts,channel,n\n"+strings.Repeat(c.usual, manyRows)+c.last+"\n")
			_, report := f.run(c.check)
			require.NotNil(t, report.Results[0].Count, report.Results[0].Message)
			assert.EqualValues(t, c.want, *report.Results[0].Count)
		})
	}
}

func TestASoundFileIsVerifiedAsItIsCounted(t *testing.T) {
	f := newFolder(t)
	text := "ts,channel,n\n" + strings.Repeat(usualRow, manyRows)
	sound := table(f.write("a.csv", text), "ts", `channel == "web" && n > 0`)
	sound.Presume = true
	relation, err := f.describe(sound)
	require.NoError(t, err)
	assert.True(t, relation.Presumed)
	count := fmt.Sprintf("SELECT count(*) FROM %s WHERE channel = 'web'", relation.From)
	var rows [][]any
	cost, err := f.Scan(t.Context(), count, engine.Into(&rows))
	require.NoError(t, err)
	assert.Equal(t, [][]any{{fmt.Sprint(manyRows)}}, rows)
	require.NotNil(t, cost.BytesRead)
	assert.GreaterOrEqual(t, *cost.BytesRead, int64(len(text)))
	assert.Nil(t, cost.RowsRead)

	f.write("a.csv", text+"2026-04-13 10:00:00,app,1.5\n")
	_, err = f.Query(t.Context(), count)
	assert.Error(t, err, "in a row and a column that the statement has no use for")
}
