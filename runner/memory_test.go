package runner_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rowcall/rowcall/checks"
	"github.com/rowcall/rowcall/checks/calendar"
	"github.com/rowcall/rowcall/internal/backtest"
	"github.com/rowcall/rowcall/internal/lifecycle"
	"github.com/rowcall/rowcall/internal/testenv"
	"github.com/rowcall/rowcall/runner"
)

// ledger is a table on a real engine, with 200 rows for each day from October to June, of which half are of kind 1.
// Its checks see only the days before the clock.
type ledger struct {
	*runner.Runner
	t     *testing.T
	url   string
	today calendar.Day
}

const learners = `{id: inferred, rule: volumetric, field: ts, bounds: inferred}, {id: median, rule: weekday_median, field: ts},
	{id: filtered, rule: volumetric, field: ts, bounds: inferred, filter: kind == 1}`

func onLedgers(t *testing.T, test func(t *testing.T, l *ledger)) {
	const series = "SELECT TIMESTAMPTZ '2025-10-01 08:00Z' + (i / 200) * INTERVAL '24 hours' AS ts, i % 2 AS kind, i % 200 AS n FROM generate_series(0, 49999) AS g(i)"
	for engine, statements := range map[string][]string{
		"duckdb":    {"CREATE TABLE orders AS " + strings.Replace(series, "i / 200", "i // 200", 1)},
		"indexed":   {"CREATE TABLE orders AS " + series, "CREATE INDEX ON orders (ts)"},
		"unindexed": {"CREATE TABLE orders AS " + series},
		"clickhouse": {`CREATE TABLE orders ENGINE = MergeTree ORDER BY ts AS
			SELECT toDateTime('2025-10-01 08:00:00', 'UTC') + intDiv(number, 200) * 86400 AS ts, number % 2 AS kind, toInt32(number % 200) AS n FROM numbers(50000)`},
	} {
		t.Run(engine, func(t *testing.T) {
			t.Parallel()
			l := &ledger{t: t, url: "duckdb:" + filepath.Join(t.TempDir(), "shop.duckdb"), today: calendar.Date(2026, time.March, 20)}
			if engine == "clickhouse" {
				l.url = testenv.ClickHouse(t)
			} else if engine != "duckdb" {
				l.url = testenv.Postgres(t)
			}
			testenv.Exec(t, l.url, statements...)
			l.Runner = newRunner(t, l.url, table("orders", learners))
			test(t, l)
		})
	}
}

// days is the condition for the rows from one day before today through another.
func (l *ledger) days(from, through calendar.Day) string {
	return fmt.Sprintf("ts >= '%s 00:00:00' AND ts < '%s 00:00:00'", l.today-from, l.today-through+1)
}

func (l *ledger) delete(where string) { testenv.Exec(l.t, l.url, "DELETE FROM orders WHERE "+where) }

func (l *ledger) double(where string) {
	testenv.Exec(l.t, l.url, "INSERT INTO orders SELECT ts, kind, n + 1000 FROM orders WHERE "+where)
}

func (l *ledger) moment() checks.Moment {
	return checks.Moment{Clock: l.today.UTC().Add(6 * time.Hour)}
}

func (l *ledger) report(r runner.Runner) *runner.Report {
	l.t.Helper()
	report, err := r.Run(l.t.Context(), checks.Selector{}, l.moment())
	require.NoError(l.t, err)
	require.NoError(l.t, report.Err)
	return report
}

// run gives each check's status and baseline.
func (l *ledger) run() string {
	l.t.Helper()
	var verdicts []string
	for _, result := range l.report(*l.Runner).Results {
		if verdicts = append(verdicts, string(result.Status)); result.Baseline != nil {
			verdicts = append(verdicts, fmt.Sprintf("%.0f", *result.Baseline))
		}
	}
	return strings.Join(verdicts, " ")
}

func (l *ledger) next() string {
	l.t.Helper()
	l.today++
	return l.run()
}

const healthy = "pass 200 pass 200 pass 100"

func TestMemoryGivesTheVerdictOfAWholeCount(t *testing.T) {
	onLedgers(t, func(t *testing.T, l *ledger) {
		l.delete("n % 7 = 0 AND " + l.days(60, 30))
		l.delete("n > 40 AND " + l.days(-6, -6))
		forgetful := *l.Runner
		forgetful.Store = nil
		for _, days := range []calendar.Day{0, 0, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 8, 1, -4, 4} { // through a change of clocks, a missed week and the past
			l.today += days
			remembered, counted := l.report(*l.Runner), l.report(forgetful)
			assert.Equal(t, 1, remembered.Queries)
			for i, result := range remembered.Results {
				assert.Equal(t, counted.Results[i].Message, result.Message)
			}
		}
	})
}

func TestHalfOfEveryDayIsNoNewNormal(t *testing.T) {
	onLedgers(t, func(t *testing.T, l *ledger) {
		require.Equal(t, healthy, l.run())
		l.delete("n >= 100")
		for range 3 {
			assert.Equal(t, "fail 200 fail 200 fail 100", l.next())
		}
		assert.Contains(t, l.report(*l.Runner).Results[0].Message, "Older counts have changed too")

		l.DryRun, l.Refresh = true, true
		assert.Equal(t, "pass 100 pass 100 pass 50", l.run())
		l.DryRun, l.Refresh = false, false
		assert.Equal(t, "fail 200 fail 200 fail 100", l.run(), "a dry run writes nothing")

		resolved, err := l.Resolve(t.Context())
		require.NoError(t, err)
		_, err = resolved.ChangeAnomalies(t.Context(), lifecycle.Change{Now: l.moment().Clock, Status: checks.AnomalyAccepted}, 1)
		require.NoError(t, err)
		for range 3 {
			assert.Equal(t, "pass 100 pass 100 pass 50", l.next())
		}
	})
}

func TestABackfillIsNoticed(t *testing.T) {
	onLedgers(t, func(t *testing.T, l *ledger) {
		require.Equal(t, healthy, l.run())
		l.double("n >= 40")
		assert.Equal(t, "pass 360 pass 360 pass 180", l.next())
	})
}

func TestATableThatIsLoadedAgainIsNoBackfill(t *testing.T) {
	onLedgers(t, func(t *testing.T, l *ledger) {
		require.Equal(t, healthy, l.run())
		l.double("n >= 0")
		for range 3 {
			assert.Equal(t, "fail 200 fail 200 fail 100", l.next())
		}
		report := l.report(*l.Runner)
		assert.Contains(t, report.Results[0].Message, "Older counts have changed too")
		assert.Equal(t, 1, report.Queries)

		l.delete("n >= 1000")
		assert.Equal(t, healthy, l.next())
	})
}

func TestAHalfLoadThatIsMadeWholeIsNoDamage(t *testing.T) {
	onLedgers(t, func(t *testing.T, l *ledger) {
		l.Runner = newRunner(t, l.url, table("orders", "{id: median, rule: weekday_median, field: ts, weeks: 2}"))
		l.delete("n >= 80 AND " + l.days(1, 1))
		require.Equal(t, "fail 200", l.run())
		for range 4 {
			require.Equal(t, "pass 200", l.next())
		}
		l.double(l.days(5, 5))
		for range 2 {
			l.next()
		}
		assert.Equal(t, "pass 180", l.next())
	})
}

func TestARepairedDayLeavesTheBaseline(t *testing.T) {
	onLedgers(t, func(t *testing.T, l *ledger) {
		l.Runner = newRunner(t, l.url, table("orders", "{id: median, rule: weekday_median, field: ts, weeks: 2}"))
		l.double(l.days(1, 1))
		require.Equal(t, "fail 200", l.run())
		for range 4 {
			require.Equal(t, "pass 200", l.next())
		}
		l.delete("n >= 1000")
		for range 4 {
			assert.Equal(t, "pass 200", l.next())
		}
	})
}

func TestMemoryHidesNoLostHistory(t *testing.T) {
	onLedgers(t, func(t *testing.T, l *ledger) {
		require.Equal(t, healthy, l.run())
		l.delete(l.days(400, 1))
		for range 2 {
			assert.Equal(t, "fail fail fail", l.next())
		}
	})
}

func TestRowsThatExpireStayHistory(t *testing.T) {
	onLedgers(t, func(t *testing.T, l *ledger) {
		require.Equal(t, healthy, l.run())
		queries := 0
		for range 12 {
			l.today++
			l.delete(l.days(400, 24))
			report := l.report(*l.Runner)
			queries += report.Queries
			assert.Equal(t, 200.0, *report.Results[1].Baseline)
		}
		assert.LessOrEqual(t, queries, 13, "it is counted whole only once")
	})
}

func TestAChangedFilterStartsANewSeries(t *testing.T) {
	onLedgers(t, func(t *testing.T, l *ledger) {
		require.Equal(t, healthy, l.run())
		l.Config.Check("filtered").Filter = "n < 30"
		assert.Equal(t, "pass 200 pass 200 pass 30", l.next())
	})
}

func TestAFilesChangedFormatStartsANewSeries(t *testing.T) {
	rows := "ts\n"
	for first := 1; first <= 12; first++ {
		for second := 1; second <= 12; second++ {
			rows += strings.Repeat(fmt.Sprintf("%02d/%02d/2026\n", first, second), 10*first)
		}
	}
	path := filepath.Join(t.TempDir(), "orders.csv")
	require.NoError(t, os.WriteFile(path, []byte(rows), 0o600))
	l := &ledger{t: t, today: calendar.Date(2026, time.October, 9)}
	l.Runner = newRunner(t, "duckdb:unused", fmt.Sprintf(
		`orders: {file: %q, time_format: "%%m/%%d/%%Y", checks: [{id: median, rule: weekday_median, field: ts}]}`, path))
	require.Equal(t, "fail 45", l.run(), "the median of 90, 0, 0 and 100")
	l.Config.Table("orders").TimeFormat = "%d/%m/%Y"
	assert.Equal(t, "fail 5", l.run(), "the median of 100, 0, 0 and 10")
}

func TestAChartAsksOnlyForWhatIsNotRemembered(t *testing.T) {
	onLedgers(t, func(t *testing.T, l *ledger) {
		require.Equal(t, healthy, l.run())
		l.delete("n >= 150")
		l.today += 2
		resolved, err := l.Resolve(t.Context())
		require.NoError(t, err)
		check := resolved.Config.Check("median")
		drawn, err := backtest.Chart(t.Context(), resolved.Sources(), resolved.Store, []*checks.Check{check}, backtest.Days{From: l.today - 4, To: l.today - 1}, l.moment())
		require.NoError(t, err)
		var counts []int64
		for _, point := range drawn[check].Whole {
			counts = append(counts, int64(*point.Value))
		}
		assert.Equal(t, []int64{200, 200, 150, 150}, counts)
	})
}

func TestAChartCountsTheHoursThatWereStillToCome(t *testing.T) {
	onLedgers(t, func(t *testing.T, l *ledger) {
		l.Runner = newRunner(t, l.url, table("orders", "{id: fresh, rule: freshness, field: ts, bounds: inferred}",
			"{id: hours, rule: time_distribution_size, field: ts, interval: hourly, min: 1}"))
		l.run()
		l.double(l.days(0, 0))
		resolved, err := l.Resolve(t.Context())
		require.NoError(t, err)
		check := resolved.Config.Check("hours")
		drawn, err := backtest.Chart(t.Context(), resolved.Sources(), resolved.Store, []*checks.Check{check}, backtest.Days{From: l.today, To: l.today}, l.moment())
		require.NoError(t, err)
		assert.Equal(t, int64(400), drawn[check].Segments.Segments[0].Rows)
	})
}
