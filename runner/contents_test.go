package runner_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rowcall/rowcall/checks"
	"github.com/rowcall/rowcall/checks/calendar"
)

// withNulls gives a feed a column that has the given value, or in some share of a day's rows none.
func (f *feed) withNulls(value func(calendar.Day) string, share func(calendar.Day) float64) {
	f.header, f.lines = ",extra", func(day calendar.Day, rows int) string {
		nulls := int(float64(rows) * share(day))
		return strings.ReplaceAll(fmt.Sprintf("%s,%d,\n%[1]s,%[3]d,%s\n", day, nulls, rows-nulls, value(day)), fmt.Sprintf("%s,0,%s\n", day, value(day)), "")
	}
}

func someText(calendar.Day) string { return "x" }

func TestAColumnThatGoesNullFailsUntilItIsRepairedOrAccepted(t *testing.T) {
	eachSet(t, func(t *testing.T, f *feed, _ []string) {
		var broken calendar.Day
		f.withNulls(someText, func(day calendar.Day) float64 {
			if broken != 0 && day >= broken {
				return 1
			}
			return 0.03
		})
		f.expect(2, 1, "pass")
		broken = f.today
		f.expect(30, 1, "fail")
		require.Len(t, f.slack, 1)

		broken = 0
		f.expect(1, 1, "pass")
		assert.Equal(t, "resolved in 1", f.anomalies())
		broken = f.today
		f.expect(2, 1, "fail")
		f.set(checks.AnomalyAccepted, 2)
		f.expect(10, 1, "pass")
	}, []string{"{id: nulls, rule: nulls, field: day}"}, []string{`{id: share, rule: share, field: day, condition: extra == "x", bounds: inferred}`})
}

func TestNullsOfAWholeTableAreLearnedFromEarlierRuns(t *testing.T) {
	f, share := newFeed(t, false, "{id: nulls, rule: nulls}"), 0.1
	f.withNulls(someText, func(calendar.Day) float64 { return share })
	f.expect(3, 1, "skipped")
	f.expect(5, 1, "pass")
	share = 0.3
	f.expect(12, 1, "fail")
	assert.Contains(t, f.slack[0], "'extra' is NULL")
	share = 0.1
	f.expect(1, 1, "pass")
	assert.Equal(t, "resolved in 1", f.anomalies())
}

func TestAColumnThatFillsInLateIsNoAlarmEachMorning(t *testing.T) {
	delivery := func(day calendar.Day) string { return (day + 2).String() }
	for name, c := range map[string]struct {
		value  func(calendar.Day) string
		nulls  []float64 // by a day's age
		alarms int
	}{
		"a date":            {delivery, []float64{1, 1}, 0},
		"text, by degrees":  {someText, []float64{0.95, 0.7, 0.4, 0.15}, 0},
		"text, all at once": {someText, []float64{1, 1, 1}, 1}, // At first sight that is just how a fault looks.
	} {
		t.Run(name, func(t *testing.T) {
			f := newFeed(t, false, "{id: nulls, rule: nulls, field: day}")
			var stopped calendar.Day
			f.withNulls(c.value, func(day calendar.Day) float64 {
				if age := int(f.today - 1 - day); stopped != 0 && day >= stopped {
					return 1
				} else if age < len(c.nulls) {
					return c.nulls[age]
				}
				return 0.02
			})
			f.expect(c.alarms, 1, "fail")
			f.expect(30, 1, "pass")
			assert.NotContains(t, f.anomalies(), "active")

			stopped = f.today
			for range 8 {
				f.load(1)
			}
			f.expect(20, 1, "fail")
		})
	}
}

func TestATimeColumnThatHasStoppedIsNotTakenForALateOne(t *testing.T) {
	f := newFeed(t, false, "{id: nulls, rule: nulls, field: day}")
	broken := f.today - 1
	f.withNulls(calendar.Day.String, func(day calendar.Day) float64 { return float64(min(1, max(0, day-broken+1))) })
	f.expect(3, 1, "fail")
}

func TestSchemaFailsWhileAColumnIsGone(t *testing.T) {
	f := newFeed(t, false, "{id: schema, rule: schema}")
	columns := func(header, values string) string {
		f.header, f.lines = header, func(day calendar.Day, rows int) string { return fmt.Sprintf("%s,%d%s\n", day, rows, values) }
		return f.load(1)
	}
	assert.Equal(t, "pass", columns(",priority,size,code", ",low,1,a"))
	assert.Equal(t, "pass", columns(",priority,size,code", ",,1.5,7"), "a file's values may be absent, fractions or digits")
	assert.Equal(t, "pass", columns(",priority,size,code,open", ",low,1,a,true"))
	assert.Contains(t, f.results[0].Message, "'open' is new")
	for range 2 {
		assert.Equal(t, "fail", columns(",urgency,size,code,open", ",low,1,a,true"))
		assert.Equal(t, "Table 'orders' has 6 columns: 'priority' is gone, likely renamed to 'urgency'", f.results[0].Message)
	}
	assert.Equal(t, "pass", columns(",priority,size,code,open", ",low,1,a,true"), "the rename is undone")
	assert.Equal(t, "resolved in 1", f.anomalies())

	assert.Equal(t, "fail", columns(",priority,size,code", ",low,big,a"))
	assert.Contains(t, f.results[0].Message, "'size' is string, and was number; 'open' is gone")
	f.set(checks.AnomalyDiscarded, 2)
	for range 3 {
		assert.Equal(t, "warn", columns(",priority,size,code", ",low,big,a"))
	}
	assert.Equal(t, "fail", columns(",priority,size", ",low,big"), "one more is news")
	f.set(checks.AnomalyAccepted, 3)
	assert.Equal(t, "pass", columns(",priority,size", ",low,big"))
	f.set(checks.AnomalyActive, 3)
	assert.Equal(t, "fail", columns(",priority,size", ",low,big"))
	f.set(checks.AnomalyAccepted, 3)
	assert.Equal(t, "fail", columns(",priority", ",low"))
	assert.Equal(t, "Table 'orders' has 3 columns: 'size' is gone", f.results[0].Message)
}

func TestDuplicatesAreResolvedOnceTheyAreDeleted(t *testing.T) {
	eachSet(t, func(t *testing.T, f *feed, _ []string) {
		twice := f.today
		f.header, f.lines = ",id", func(day calendar.Day, rows int) string {
			line := fmt.Sprintf("%s,%d,%d\n", day, rows, int(day))
			if day == twice {
				return line + line
			}
			return line
		}
		f.expect(1, 1, "fail")
		f.load(1)
		f.expect(3, 1, "pass")
		assert.Equal(t, "active in 1", f.anomalies())
		twice = 0
		f.expect(1, 1, "pass")
		assert.Equal(t, "resolved in 1", f.anomalies())
	}, []string{"{id: day, rule: duplicates, field: day, key: id}"}, []string{"{id: days, rule: duplicates, field: day, key: id, window: 2}"})
}

func TestReconcileNeverTakesAnUnreadSideForADifference(t *testing.T) {
	f := newFeed(t, false, "{id: whole, rule: schema}")
	f.configure("{id: same, rule: reconcile, field: day, lookback: 1, against: raw}]}, raw: {file: raw.csv, count_field: n, checks: [")
	assert.Equal(t, "error", f.run())
	assert.Contains(t, f.results[0].Message, `the table "raw"`)

	text := "day,n\n"
	for day := f.today - 5; day < f.today+9; day++ {
		text += fmt.Sprintf("%s,%d\n", day, usual(day))
	}
	require.NoError(t, os.WriteFile(filepath.Join(f.dir, "raw.csv"), []byte(text), 0o644))
	f.expect(1, 1, "pass")
	f.expect(1, 0.93, "fail")
	f.expect(3, 1, "pass")
	assert.Equal(t, "active in 1", f.anomalies())
	f.repair()
	f.expect(1, 1, "pass")
	assert.Equal(t, "resolved in 1", f.anomalies())
}
