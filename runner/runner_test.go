package runner_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rowcall/rowcall/checks"
	"github.com/rowcall/rowcall/internal/catalog"
	"github.com/rowcall/rowcall/internal/testenv"
	"github.com/rowcall/rowcall/runner"
	"github.com/rowcall/rowcall/runner/store"
)

var newYear = checks.Moment{Clock: time.Date(2026, 1, 1, 6, 0, 0, 0, time.UTC)}

const (
	lastWeek   = "{id: week, rule: time_distribution_size, field: ts, interval: daily, min: 1, lookback: 7, include_empty: false}"
	everyMonth = "{id: months, rule: time_distribution_size, field: ts, interval: monthly, min: 1}"
	isFresh    = "{id: fresh, rule: freshness, field: ts, max_age: 2d}"
	hasRows    = "{id: rows, rule: volumetric, comparison: absolute_value, min: 1}"

	// yearOfRows has a row for each minute of 2025.
	yearOfRows = "SELECT generate_series(TIMESTAMPTZ '2025-01-01Z', '2025-12-31 23:59Z', '1 minute') AS ts"
)

func newRunner(t *testing.T, url, tables string) *runner.Runner {
	t.Helper()
	dir := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(dir, checks.FileName), fmt.Appendf(nil, "sources: {main: %q}\ntables: {%s}", url, tables), 0o644))
	config, err := checks.Load(dir)
	require.NoError(t, err)
	history, err := store.Open(t.Context(), filepath.Join(dir, "history.db"))
	require.NoError(t, err)
	t.Cleanup(func() { _ = history.Close() })
	return &runner.Runner{Config: config, Store: history}
}

func TestOtherEnvironmentsAreLeftOut(t *testing.T) {
	url := "duckdb:" + filepath.Join(t.TempDir(), "shop.duckdb")
	testenv.Exec(t, url, "CREATE TABLE orders AS SELECT 1 AS id")
	r := newRunner(t, url, table("orders", hasRows, "{id: many, rule: volumetric, comparison: absolute_value, min: 9, environments: prod}"))
	r.Environment, r.Store = "dev", nil
	all, err := r.Run(t.Context(), checks.Selector{}, newYear)
	require.NoError(t, err)
	each, err := r.RunEach(t.Context(), r.Config.Tables[0].Checks, newYear)
	require.NoError(t, err)
	for _, report := range []*runner.Report{all, each} {
		require.Len(t, report.Results, 1)
		assert.Equal(t, "rows in dev", report.Results[0].Check+" in "+report.Results[0].Environment)
	}

	resolved, err := r.Resolve(t.Context())
	require.NoError(t, err)
	assert.Equal(t, checks.Active, resolved.Config.Check("many").State)
	assert.False(t, resolved.Config.Check("many").Runs())
	assert.True(t, r.Config.Check("many").Runs(), "the caller's config is as it was")
}

func table(name string, entries ...string) string {
	return name + ": {timezone: Europe/Paris, checks: [" + strings.Join(entries, ", ") + "]}, "
}

func run(t *testing.T, r *runner.Runner) (report *runner.Report, statuses string) {
	t.Helper()
	report, err := r.Run(t.Context(), checks.Selector{}, newYear)
	require.NoError(t, err)
	require.NoError(t, report.Err)
	for _, result := range report.Results {
		statuses += " " + string(result.Status)
	}
	return report, strings.TrimSpace(statuses)
}

// postgresPlans returns EXPLAIN's text for each statement, by the checks that it serves.
func postgresPlans(t *testing.T, url, tables string) map[string]string {
	t.Helper()
	r := newRunner(t, url, tables)
	review := catalog.Bind(t.Context(), r.Sources(), r.Config.Active(checks.Selector{}), newYear, catalog.Options{})
	require.NoError(t, review.Err)
	plans := map[string]string{}
	for _, statement := range review.Tables[0].Statements() {
		var plan string
		require.NoError(t, testenv.DB(t, url).QueryRow("EXPLAIN (FORMAT YAML, VERBOSE) "+statement.SQL).Scan(&plan))
		var ids []string
		for _, probe := range statement.Probes {
			ids = append(ids, probe.By.ID)
		}
		plans[strings.Join(ids, ", ")] = plan
	}
	return plans
}

func TestPostgresReadsNoMoreThanItMust(t *testing.T) {
	url := testenv.Postgres(t)
	testenv.Exec(t, url,
		"CREATE TABLE plain AS "+yearOfRows,
		"CREATE TABLE indexed AS TABLE plain", "CREATE INDEX ON indexed (ts)",
		"CREATE TABLE parted (ts timestamptz) PARTITION BY RANGE (ts)",
		"CREATE TABLE old_part PARTITION OF parted FOR VALUES FROM (MINVALUE) TO ('2025-12-01Z')",
		"CREATE TABLE new_part PARTITION OF parted DEFAULT",
		"INSERT INTO parted TABLE plain", "ANALYZE")

	plans := postgresPlans(t, url, table("plain", lastWeek, everyMonth, isFresh, hasRows))
	require.Len(t, plans, 1)
	for _, plan := range plans {
		assert.Equal(t, 1, strings.Count(plan, `Relation Name: "plain"`))
		assert.NotRegexp(t, `date_bin.*Paris`, plan, "no zone arithmetic on rows")
	}

	plans = postgresPlans(t, url, table("indexed", lastWeek, everyMonth, isFresh, hasRows))
	require.Len(t, plans, 3)
	assert.Contains(t, plans, "months, rows")
	assert.Regexp(t, `Index Cond: .*ts >= `, plans["week"])
	assert.Contains(t, plans["fresh"], `Scan Direction: "Backward"`)

	plan := postgresPlans(t, url, table("parted", lastWeek, everyMonth))["week"]
	assert.Contains(t, plan, "new_part")
	assert.NotContains(t, plan, "old_part")
}

func TestPostgresConvertsTextOnce(t *testing.T) {
	url := testenv.Postgres(t)
	testenv.Exec(t, url, `CREATE TABLE texts AS SELECT to_char(ts AT TIME ZONE 'UTC', 'YYYY-MM-DD"T"HH24:MI:SSZ') AS ts FROM (`+yearOfRows+") AS year",
		"CREATE INDEX ON texts (ts)", "ANALYZE")
	plans := postgresPlans(t, url, strings.Replace(table("texts", lastWeek, everyMonth), "{", "{time_format: iso, ", 1))
	require.Len(t, plans, 2)
	for checks, plan := range plans {
		assert.Equal(t, 1, strings.Count(plan, "is not a time in the format iso"), checks)
	}
	assert.Regexp(t, `Index Cond: .*ts >= `, plans["week"])
}

func TestClickHouseReadsNoMoreThanItMust(t *testing.T) {
	url := testenv.ClickHouse(t)
	testenv.Exec(t, url, "CREATE TABLE sorted ENGINE = MergeTree ORDER BY ts AS SELECT toDateTime('2025-01-01', 'UTC') + 60 * number AS ts FROM numbers(525600)")
	r := newRunner(t, url, table("sorted", lastWeek, everyMonth, hasRows))
	review := catalog.Bind(t.Context(), r.Sources(), r.Config.Active(checks.Selector{}), newYear, catalog.Options{})
	require.NoError(t, review.Err)
	statements := review.Tables[0].Statements()
	require.Len(t, statements, 3)

	// The server refuses a statement that would read more rows than this.
	within := func(sql string, rows int) error {
		_, err := testenv.DB(t, url).Exec(sql + "\nSETTINGS max_rows_to_read = " + strconv.Itoa(rows))
		return err
	}
	assert.NoError(t, within(statements[0].SQL, 30_000), "a week")
	assert.Error(t, within(statements[1].SQL, 30_000), "every month")
	assert.NoError(t, within(statements[2].SQL, 1), "the count")

	review = catalog.Bind(t.Context(), r.Sources(), []*checks.Check{r.Config.Check("months"), r.Config.Check("months")}, newYear, catalog.Options{})
	assert.NoError(t, within(review.Tables[0].Statements()[0].SQL, 530_000), "two checks read the table once")
}

func TestOneBadCheckLeavesTheOthers(t *testing.T) {
	url := testenv.Postgres(t)
	testenv.Exec(t, url, "CREATE TABLE base AS SELECT TIMESTAMPTZ '2025-12-31 12:00Z' AS ts, 0 AS n",
		"CREATE VIEW orders AS SELECT ts, 1 / n AS broken FROM base")
	report, statuses := run(t, newRunner(t, url,
		table("orders", lastWeek, "{id: bad, rule: freshness, field: ts, max_age: 1d, filter: broken > 0}", everyMonth)+table("missing", isFresh)))
	assert.Equal(t, "pass error pass error", statuses)
	assert.Contains(t, report.Results[1].Message, "division by zero")
	assert.Empty(t, report.Results[3].Mistakes)
}

func TestATableChangesBetweenRuns(t *testing.T) {
	url := testenv.Postgres(t)
	testenv.Exec(t, url, "CREATE TABLE orders AS SELECT TIMESTAMPTZ '2025-06-01Z' AS ts")
	r := newRunner(t, url, table("orders", isFresh, hasRows))
	_, statuses := run(t, r)
	assert.Equal(t, "fail pass", statuses)

	testenv.Exec(t, url, "ALTER TABLE orders ALTER ts TYPE text")
	report, statuses := run(t, r)
	assert.Equal(t, "error pass", statuses)
	assert.Contains(t, report.Results[0].Mistakes.Error(), "rowcall.yaml:2:")

	testenv.Exec(t, url, "DROP TABLE orders")
	report, statuses = run(t, r)
	assert.Equal(t, "error error", statuses)
	assert.Nil(t, report.Results[1].Count)
	open, err := r.Store.Anomalies(t.Context(), store.AnomalyQuery{Statuses: []checks.AnomalyStatus{checks.AnomalyActive}})
	require.NoError(t, err)
	assert.Len(t, open, 1, "an error resolves nothing")
}

func TestInfinitiesAreNoTimes(t *testing.T) {
	url := testenv.Postgres(t)
	hourly := "{id: hours, rule: time_distribution_size, field: ts, interval: hourly, min: 1}"
	testenv.Exec(t, url, "CREATE TABLE orders AS SELECT unnest('{infinity,-infinity}'::timestamptz[]) AS ts")
	_, statuses := run(t, newRunner(t, url, table("orders", everyMonth, hourly, isFresh, hasRows)))
	assert.Equal(t, "fail fail fail pass", statuses)

	duck := "duckdb:" + filepath.Join(t.TempDir(), "test.duckdb")
	for _, kind := range []string{"timestamptz", "date"} {
		testenv.Exec(t, duck, "CREATE OR REPLACE TABLE orders AS SELECT unnest(['infinity', '-infinity'])::"+kind+" AS ts")
		report, statuses := run(t, newRunner(t, duck, table("orders", everyMonth, isFresh, hasRows)))
		assert.Equal(t, "fail fail pass", statuses, "%v", report.Results)
		assert.Nil(t, report.Results[1].Value)
	}
}

func TestAFileFromTheFutureIsNotFresh(t *testing.T) {
	r := newRunner(t, "duckdb:unused", "drop: {file: '*.csv', checks: [{rule: freshness, max_age: 1d}]}")
	add := func(name string, age time.Duration) string {
		path := r.Config.Resolve(name)
		require.NoError(t, os.WriteFile(path, []byte("id\n1\n"), 0o644))
		require.NoError(t, os.Chtimes(path, time.Time{}, newYear.Clock.Add(-age)))
		_, status := run(t, r)
		return status
	}
	assert.Equal(t, "fail", add("future.csv", -time.Hour))
	assert.Equal(t, "fail", add("old.csv", 25*time.Hour))
	assert.Equal(t, "pass", add("new.csv", 24*time.Hour))
}

func slowAndQuick(t *testing.T) *runner.Runner {
	url := testenv.Postgres(t)
	testenv.Exec(t, url, "CREATE VIEW slow AS SELECT now() AS ts FROM pg_sleep(600)", "CREATE VIEW quick AS SELECT 1 AS n")
	return newRunner(t, url, table("slow", lastWeek, everyMonth)+table("quick", hasRows))
}

func TestATimeOutIsItsOwnTablesError(t *testing.T) {
	r := slowAndQuick(t)
	r.Timeout = 3 * time.Second
	report, statuses := run(t, r)
	assert.Equal(t, "error error pass", statuses)
	assert.Equal(t, 2, report.Queries, "a statement that timed out is not tried again check by check")
}

func TestAnInterruptedRunKeepsWhatItFinished(t *testing.T) {
	r := slowAndQuick(t)
	ctx, interrupt := context.WithCancel(t.Context())
	r.Progress = func(done, _ int) {
		if done == 1 {
			interrupt()
		}
	}
	report, err := r.Run(ctx, checks.Selector{}, newYear)
	require.NoError(t, err)
	require.EqualError(t, report.Err, "interrupted")
	stored, err := r.Store.Results(t.Context(), store.ResultQuery{})
	require.NoError(t, err)
	require.Len(t, stored, 1)
	assert.Equal(t, "rows", stored[0].Check)
}

func TestAnInterruptDuringTheWriteKeepsTheRun(t *testing.T) {
	r := newRunner(t, "duckdb:unused", "orders: {file: orders.csv, checks: ["+hasRows+"]}")
	require.NoError(t, os.WriteFile(r.Config.Resolve("orders.csv"), []byte("id\n1\n"), 0o644))
	run(t, r) // Only the first run writes before it counts.
	writer, err := testenv.DB(t, "sqlite:"+r.Config.Resolve("history.db")).Begin()
	require.NoError(t, err)
	_, err = writer.Exec("UPDATE rowcall_writer SET last_count = last_count")
	require.NoError(t, err)

	ctx, interrupt := context.WithCancel(t.Context())
	r.Progress = func(done, _ int) {
		if done == 1 { // The run now waits for the other writer.
			time.AfterFunc(300*time.Millisecond, interrupt)
			time.AfterFunc(600*time.Millisecond, func() { _ = writer.Rollback() })
		}
	}
	report, err := r.Run(ctx, checks.Selector{}, newYear)
	require.NoError(t, err)
	require.EqualError(t, report.Err, "interrupted")
	stored, err := r.Store.Results(t.Context(), store.ResultQuery{})
	require.NoError(t, err)
	assert.Len(t, stored, 2)
}
