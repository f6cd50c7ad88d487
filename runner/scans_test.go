package runner_test

import (
	"fmt"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rowcall/rowcall/checks"
	"github.com/rowcall/rowcall/checks/calendar"
	"github.com/rowcall/rowcall/internal/testenv"
)

// With a row every quarter of an hour, a day's count tells its length.
func TestWholeDayBinsFollowEachChangeOfOffset(t *testing.T) {
	const (
		days   = "rule: time_distribution_size, field: %[1]s, interval: daily, min: 96, max: 96"
		ranged = "{id: ranged, lookback: 1400, group_by: shop, " + days + "}"
		open   = "{id: open, group_by: shop, " + days + "}"
		mixed  = "{id: mixed, lookback: 1400, " + days + "}, {id: hours, rule: time_distribution_size, field: %[1]s, interval: hourly, min: 1, lookback: 24}"
	)
	first, end := time.Date(2022, 1, 1, 0, 0, 0, 0, time.UTC), time.Date(2026, 6, 1, 0, 0, 0, 0, time.UTC)
	for _, url := range []string{testenv.Postgres(t), "duckdb:" + filepath.Join(t.TempDir(), "shop.duckdb")} {
		testenv.Exec(t, url, "CREATE TABLE orders AS SELECT wall AT TIME ZONE 'UTC' AS ts, wall, 'a' AS shop FROM "+
			"generate_series(TIMESTAMP '2022-01-01', TIMESTAMP '2026-05-31 23:45', INTERVAL '15 minutes') AS rows (wall)")
		for _, name := range []string{"America/New_York", "America/Santiago", "America/Havana", "Australia/Lord_Howe", "Asia/Kathmandu"} {
			zone, err := time.LoadLocation(name)
			require.NoError(t, err)
			rows := map[calendar.Day]int64{}
			for at := first; at.Before(end); at = at.Add(15 * time.Minute) {
				rows[calendar.DayOf(at, zone)]++
			}
			for i, entry := range []string{ranged, open, mixed, ranged, open, mixed} {
				want, got, today := map[string]int64{}, map[string]int64{}, calendar.DayOf(newYear.Clock, zone)
				for day, n := range rows {
					if n != 96 && (entry == open || day >= today-1400 && day < today) {
						want[day.String()] = n
					}
				}
				entry = fmt.Sprintf(entry, []string{"ts", "wall"}[i/3])
				report, _ := run(t, newRunner(t, url, fmt.Sprintf("orders: {timezone: %s, stored_timezone: UTC, checks: [%s]}", name, entry)))
				require.NotNil(t, report.Results[0].Distribution, report.Results[0].Message)
				for _, segment := range report.Results[0].Segments {
					got[segment.Start] = segment.Count
				}
				assert.Equal(t, want, got, "%.8s in %s: %s", url, name, entry)
			}
		}
	}
}

func TestTooManyGroupsAreRefusedWithoutCountingThem(t *testing.T) {
	url := testenv.Postgres(t)
	// Whatever reads the key of the last rows fails.
	testenv.Exec(t, url, "CREATE TABLE base AS SELECT row_number() OVER () AS n, ts FROM ("+yearOfRows+") AS minutes", "ANALYZE",
		"CREATE VIEW orders AS SELECT ts, n + 1 / (n - 500000) AS id, n % 9000 AS shop FROM base")
	const each = "rule: time_distribution_size, field: ts, interval: yearly, min: 1, group_by: "
	report, statuses := run(t, newRunner(t, url, table("orders", "{id: a, "+each+"id}", "{id: b, "+each+"shop}", lastWeek)))
	assert.Equal(t, "error pass pass", statuses)
	assert.Contains(t, report.Results[0].Message, "more than the limit of 10,000 groups")
	assert.Equal(t, 9000, report.Results[1].GroupsTotal)
}

func TestGroupsThatTimeOutSpareTheOtherChecks(t *testing.T) {
	url := testenv.Postgres(t)
	testenv.Exec(t, url, "CREATE FUNCTION slow(timestamptz) RETURNS text STABLE LANGUAGE plpgsql AS 'BEGIN PERFORM pg_sleep(60); RETURN 1; END'",
		"CREATE VIEW orders AS SELECT ts, slow(ts) AS shop FROM (VALUES (TIMESTAMPTZ '2025-12-30Z')) AS one (ts)")
	r := newRunner(t, url, table("orders", "{id: a, rule: time_distribution_size, field: ts, interval: daily, min: 1, group_by: shop}", lastWeek))
	r.Timeout = 2 * time.Second
	_, statuses := run(t, r)
	assert.Equal(t, "error pass", statuses)
}

func TestFreshnessReadsOldRowsOnlyIfThereAreNoRecentOnes(t *testing.T) {
	url := testenv.Postgres(t)
	testenv.Exec(t, url, "CREATE TABLE live AS SELECT TIMESTAMPTZ '2025-12-31Z' AS ts", "CREATE TABLE stopped AS SELECT TIMESTAMPTZ '2025-06-30Z' AS ts")
	report, statuses := run(t, newRunner(t, url, table("live", isFresh, lastWeek)))
	assert.Equal(t, "pass pass in 1", fmt.Sprint(statuses, " in ", report.Queries))
	assert.Regexp(t, `Filter: .*ts >= '2025-12-2`, postgresPlans(t, url, table("live", isFresh, lastWeek))["fresh, week"])

	report, _ = run(t, newRunner(t, url, table("stopped", isFresh, lastWeek)))
	assert.Contains(t, report.Results[0].Message, "its newest 'ts' is 2025-06-30")
}

func TestALaterRunOfTheMostGroupsIsOneScan(t *testing.T) {
	url := testenv.Postgres(t)
	testenv.Exec(t, url, "CREATE TABLE orders AS SELECT (row_number() OVER ()) % 10000 AS shop, ts FROM ("+yearOfRows+") AS minutes, generate_series(1, 4) "+
		"WHERE ts >= '2025-10-15Z'")
	r := newRunner(t, url, table("orders", "{rule: volumetric, field: ts, bounds: inferred, group_by: shop}"))
	for _, ago := range []int{1, 0} {
		report, err := r.Run(t.Context(), checks.Selector{}, checks.Moment{Clock: newYear.Clock.AddDate(0, 0, -ago)})
		require.NoError(t, err)
		assert.Equal(t, 10_000, report.Results[0].GroupsTotal)
		assert.Equal(t, 1, report.Queries)
	}
}
