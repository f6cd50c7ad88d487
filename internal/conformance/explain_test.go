package conformance

import (
	"fmt"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rowcall/rowcall/checks/calendar"
	"github.com/rowcall/rowcall/checks/measure"
	"github.com/rowcall/rowcall/compiler"
	d "github.com/rowcall/rowcall/dialects"
	"github.com/rowcall/rowcall/internal/explain"
	"github.com/rowcall/rowcall/internal/testenv"
	"github.com/rowcall/rowcall/runner"
	"github.com/rowcall/rowcall/runner/fetch"
)

var (
	// Lord Howe's clocks moved by half an hour on the Sunday before.
	explainedDay  = calendar.Date(2026, time.April, 7)
	explainedZone = must(calendar.LoadZone("Australia/Lord_Howe"))
	afterwards    = time.Date(2026, 5, 1, 0, 0, 0, 0, time.UTC)
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func explained(t *testing.T, r *runner.Runner, day calendar.Day, by ...string) explain.Reply {
	orders := r.Config.Table("orders")
	return explain.Ask(t.Context(), r.Sources(), afterwards, explain.Question{Table: orders, Check: orders.Checks[0], By: by, Pick: by == nil}.On(day))[0]
}

// selected counts the rows of a day that a filter keeps.
func selected(t *testing.T, r *runner.Runner, day calendar.Day, filter string) int64 {
	orders := r.Config.Table("orders")
	questions := compiler.Questions(nil, measure.Query{Field: "ts", Span: calendar.Days(day, day, orders.Zone), Filters: []measure.Filter{{Text: filter}}})
	replies, err := fetch.Each(t.Context(), r.Sources(), []fetch.Request{{Table: orders, Questions: questions}}, func(_ int, table *fetch.Table) fetch.Reply {
		return table.Ask(t.Context(), questions...)[0]
	})
	require.NoError(t, err)
	require.NoError(t, replies[0].Err, filter)
	return replies[0].Rows
}

func TestExplainNamesSlicesAndHours(t *testing.T) {
	forEachEngine(t, func(t *testing.T, e engine) {
		for _, kind := range []d.Type{d.Instant, d.Wall} {
			if e.types[kind] == "" {
				continue
			}
			orders := table{key: "orders", columns: []column{
				{name: "ts", kind: kind, indexed: true}, {name: "country", kind: d.String}, {name: "channel", kind: d.String},
				{name: "last_name", kind: d.String}, {name: "is_test", kind: d.Bool}, {name: "n", kind: d.Integer},
			}}
			for day := explainedDay - 28; day <= explainedDay+2; day++ {
				for i := 0; i < 24 && (day-explainedDay+28)%7 < 3; i++ {
					country, channel, hour := []string{"US", "DE", "JP"}[i%3], []string{"web", "app"}[i/3%2], []int{0, 13, 14, 23}[i/6]
					at, n := time.Date(2026, time.April, 7+int(day-explainedDay), hour, 10, 0, 0, explainedZone), 100
					if day == explainedDay && country == "US" && channel == "app" || day == explainedDay+1 && hour >= 14 {
						continue
					} else if day == explainedDay-14 { // It is excluded.
						n = 101
					}
					text := map[d.Type]string{d.Instant: at.UTC().Format(time.RFC3339), d.Wall: at.UTC().Format(time.DateTime)}[kind]
					orders.rows = append(orders.rows, []string{text, country, channel, country, "false", strconv.Itoa(n)}, []string{text, country, channel, "x", "true", "7"})
				}
			}
			r := e.load(t, testCase{tables: []table{orders}, config: ordersConfig(
				[]string{"timezone: " + explainedZone.String(), "stored_timezone: UTC", "count_field: n"},
				`rule: weekday_median, field: ts, filter: "!is_test", exclude: [2026-03-24]`)})

			crossing := explained(t, r, explainedDay, "country", "channel")
			require.NoError(t, crossing.Err)
			assert.Equal(t, []string{`country = "US" and channel = "app": nothing, against 400 expected (100% of the change)`}, crossing.Lines())
			assert.Equal(t, "2000 2400 [2026-03-31 2026-03-17 2026-03-10] 1", fmt.Sprint(crossing.Count, crossing.Expected, crossing.Against, crossing.Queries))

			hours := explained(t, r, explainedDay+1)
			require.NoError(t, hours.Err)
			assert.Equal(t, []string{"country", "channel", "is_test"}, hours.By)
			require.Equal(t, []string{"after 14:00: nothing, against 1,200 expected (100% of the change)"}, hours.Lines())
			assert.EqualValues(t, 12*107, selected(t, r, explainedDay+2, hours.Hours.Filter))

			assert.False(t, explained(t, r, explainedDay+2, "country").Changed)
			assert.ErrorContains(t, explained(t, r, explainedDay-28, "country").Err, "no earlier rows")
			assert.ErrorContains(t, explained(t, r, explainedDay-200, "country").Err, "no earlier rows")
		}
	})
}

// On each of some days, the rows with one awkward value come three times.
func TestAnExplanationsFilterSelectsItsSlice(t *testing.T) {
	cases := []struct {
		column
		value, usual, slice string
	}{
		{column{name: "kind", kind: d.String}, null, "a", `{"kind":null}`},
		{column{name: "now", kind: d.String}, "O'Brien \"x\" \\ ?\n\u202eé", "a", `{"now":"O'Brien \"x\" \\ ?\n` + "\u202e" + `é"}`},
		{column{name: "Unit 'No.'", kind: d.Integer}, "-3", "1", `{"Unit 'No.'":-3}`},
		{column{name: "in", kind: d.Bool}, "true", "false", `{"in":true}`},
		{column{name: "span", kind: d.Date}, "2026-01-31", "2026-02-01", `{"span":"2026-01-31"}`},
		{column{name: "size", kind: d.String}, "A", "a", `{"size":"A"}`},
		{column{name: "split", kind: d.String}, "blank", null, `{"split":""}`},
	}
	orders := table{key: "orders", columns: []column{{name: "ts", kind: d.Date}}}
	for i, c := range cases {
		orders.columns = append(orders.columns, c.column)
		for week := range 4 {
			for k := range map[bool]int{true: 70, false: 50}[week == 0] * 2 {
				row := []string{(explainedDay + calendar.Day(i-7*week)).String()}
				for _, other := range cases {
					row = append(row, map[bool]string{true: other.value, false: other.usual}[other == c && k >= 80])
				}
				orders.rows = append(orders.rows, row)
			}
		}
	}
	forEachEngine(t, func(t *testing.T, e engine) {
		r := e.load(t, testCase{tables: []table{orders}, config: ordersConfig(nil, "rule: weekday_median, field: ts")})
		for i, c := range cases {
			if c.value == "blank" {
				if e.database == nil {
					continue // In a CSV file that is NULL.
				}
				update := "UPDATE %s SET split = '' WHERE split = 'blank'"
				if e.storage == mergeTree {
					update = "ALTER TABLE %s UPDATE split = '' WHERE split = 'blank' SETTINGS mutations_sync = 1"
				}
				testenv.Exec(t, e.url, fmt.Sprintf(update, r.Config.Table("orders").Name))
			}
			day := explainedDay + calendar.Day(i)
			reply := explained(t, r, day, c.name, cases[(i+1)%len(cases)].name)
			require.NoError(t, reply.Err, c.name)
			require.Len(t, reply.Causes, 1, c.name)
			assert.JSONEq(t, c.slice, string(reply.Causes[0].Slice))
			assert.EqualValues(t, 60, selected(t, r, day, reply.Causes[0].Filter), reply.Causes[0].Filter)
		}
	})
}

func TestExplainLeavesManyValuesInTheWarehouse(t *testing.T) {
	forEachEngine(t, func(t *testing.T, e engine) {
		if e.database == nil {
			t.Skip("DuckDB reads files")
		}
		var columns []column
		for _, name := range []string{"id", "a", "b", "c"} {
			columns = append(columns, column{name: name, kind: d.Integer})
		}
		digits := table{key: "orders", columns: append(columns, column{name: "ts", kind: d.Date})}
		for i := range 50 {
			digits.rows = append(digits.rows, []string{"0", strconv.Itoa(i), "0", "0", "2020-01-01"})
		}
		r := e.load(t, testCase{tables: []table{digits}, config: ordersConfig(nil, "rule: weekday_median, field: ts")})
		// 125,000 cells, of which the day lacks those where b is 7.
		for day, condition := range map[calendar.Day]string{explainedDay - 7: "", explainedDay: " AND y.a <> 7"} {
			testenv.Exec(t, e.url, fmt.Sprintf("INSERT INTO %[1]s SELECT x.a * 2500 + y.a * 50 + z.a + 1, x.a, y.a, z.a, %s FROM "+
				"(SELECT a FROM %[1]s WHERE id = 0) x CROSS JOIN (SELECT a FROM %[1]s WHERE id = 0) y CROSS JOIN (SELECT a FROM %[1]s WHERE id = 0) z WHERE 1 = 1%[3]s",
				r.Config.Table("orders").Name, e.dialect.Render(d.DateOf(day)), condition))
		}
		assert.ErrorContains(t, explained(t, r, explainedDay, "a", "id").Err, "too many to explain by")
		reply := explained(t, r, explainedDay, "a", "c", "b")
		require.NoError(t, reply.Err)
		assert.Equal(t, []string{"b = 7: nothing, against 2,500 expected (100% of the change)"}, reply.Lines())
		assert.Len(t, reply.By, 2)
	})
}
