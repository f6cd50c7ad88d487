package runner_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rowcall/rowcall/checks"
	"github.com/rowcall/rowcall/internal/explain"
	"github.com/rowcall/rowcall/internal/testenv"
)

// shopRows has a row each minute from 2025 to newYear, in three countries by turns.
const shopRows = "SELECT ts, (ARRAY['US', 'DE', 'JP'])[CAST(extract(minute FROM ts) AS int) % 3 + 1] AS country " +
	"FROM generate_series(TIMESTAMPTZ '2025-01-01 00:00:00Z', TIMESTAMPTZ '2026-01-01 05:59:00Z', INTERVAL '1 minute') AS minutes (ts)"

func TestEachKindOfAnomalyIsExplained(t *testing.T) {
	const jp = `country = "JP": nothing, against `
	for name, c := range map[string]struct{ lost, check, want string }{
		"a day":           {"country = 'JP' AND ts >= '2025-12-31 00:00:00Z'", "rule: weekday_median, field: ts, limit: 10", jp + "480"},
		"days in a row":   {"country = 'JP' AND ts >= '2025-11-01 00:00:00Z'", "rule: time_distribution_size, field: ts, interval: daily, min: 1000", jp + "480"},
		"a window":        {"country = 'JP' AND ts >= '2025-12-29 00:00:00Z'", "rule: volumetric, field: ts, window: 3, comparison: absolute_value, min: 4000", jp + "1,440"},
		"hours":           {"country = 'JP' AND ts >= '2026-01-01 03:00:00Z'", "rule: time_distribution_size, field: ts, interval: hourly, lookback: 9, min: 50", jp + "60"},
		"a month":         {"country = 'JP' AND extract(month FROM ts) = 6", "rule: time_distribution_size, field: ts, interval: monthly, lookback: 12, min: 40000", jp + "14,400"},
		"a month so far":  {"country = 'JP' AND ts >= '2026-01-01 00:00:00Z'", "rule: time_distribution_size, field: ts, interval: monthly, min: 40000", jp + "120"},
		"a silence":       {"ts >= '2025-12-31 14:00:00Z'", "rule: freshness, field: ts, max_age: 3h", "after 14:00: nothing, against 600"},
		"a silent day":    {"ts >= '2025-12-31 00:00:00Z'", "rule: freshness, field: ts, max_age: 3h", ""},
		"the whole table": {"country = 'JP' AND ts >= '2025-12-31 00:00:00Z'", "rule: volumetric, comparison: absolute_value, min: 525600}, {rule: freshness, field: ts, max_age: 1d", jp + "480"},
	} {
		t.Run(name, func(t *testing.T) {
			url := "duckdb:" + filepath.Join(t.TempDir(), "shop.duckdb")
			testenv.Exec(t, url, "SET TimeZone = 'UTC'", "CREATE TABLE orders AS FROM ("+shopRows+") WHERE NOT ("+c.lost+")")
			r := newRunner(t, url, "orders: {explain_by: [country], checks: [{"+c.check+"}]}")
			report, _ := run(t, r)
			r, err := r.Resolve(t.Context())
			require.NoError(t, err)
			anomaly, err := r.Store.Anomaly(t.Context(), 1)
			require.NoError(t, err)
			question, err := explain.OfAnomaly(r.Config, anomaly)
			require.NoError(t, err)
			question.By = []string{"country"}
			reply := explain.Ask(t.Context(), r.Sources(), newYear.Clock, question)[0]
			require.NoError(t, reply.Err)

			assert.True(t, reply.Changed)
			if c.want == "" {
				assert.Equal(t, "2025-12-31", reply.Day.String())
				assert.Empty(t, reply.Lines())
			} else {
				assert.Equal(t, []string{c.want + " expected (100% of the change)"}, reply.Lines())
			}
			assert.Equal(t, reply.Found, anomaly.Found)
			assert.Equal(t, reply.Found, report.Results[0].Found)
		})
	}
}

func TestExplainByAsksOnce(t *testing.T) {
	url := "duckdb:" + filepath.Join(t.TempDir(), "shop.duckdb")
	testenv.Exec(t, url, "CREATE TABLE orders AS FROM ("+shopRows+") WHERE country <> 'JP' OR ts < '2025-12-31 12:00:00Z'")
	const failing = `checks: [{rule: time_distribution_size, field: ts, interval: hourly, lookback: 24, min: 50},
		{rule: time_distribution_size, field: ts, interval: daily, lookback: 7, min: 1400}]`
	plain, _ := run(t, newRunner(t, url, "orders: {"+failing+"}"))
	r := newRunner(t, url, "orders: {explain_by: [country], "+failing+"}")
	first, _ := run(t, r)
	assert.Equal(t, plain.Queries+1, first.Queries)
	for _, result := range first.Results {
		assert.Len(t, result.Lines(), 2, "the country and the hours")
	}
	again, _ := run(t, r)
	assert.Equal(t, plain.Queries, again.Queries)
}

func TestASlowExplanationChangesNoRun(t *testing.T) {
	url := testenv.Postgres(t)
	testenv.Exec(t, url,
		"CREATE FUNCTION slowly() RETURNS text STABLE LANGUAGE sql AS 'SELECT pg_sleep(60)::text'",
		"CREATE VIEW orders AS SELECT TIMESTAMPTZ '2025-12-31 00:00:00Z' AS ts, slowly() AS country")
	r := newRunner(t, url, "orders: {explain_by: [country], checks: [{rule: volumetric, field: ts, comparison: absolute_value, min: 2}]}")
	r.Timeout = 2 * time.Second
	report, _ := run(t, r)
	assert.Equal(t, checks.Fail, report.Results[0].Status)
	assert.NotNil(t, report.Results[0].Anomaly)
	assert.Nil(t, report.Results[0].Causes)
	assert.Equal(t, []string{`explain_by found no causes for the table "orders": it took more than 2s`}, report.Notes)
}

// The incident is named after its first check, which cannot be explained.
func TestAlertsCarryTheCauses(t *testing.T) {
	var bodies sync.Map
	receiver := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		bodies.Store(r.URL.Path, string(body))
	}))
	defer receiver.Close()
	url := "duckdb:" + filepath.Join(t.TempDir(), "shop.duckdb")
	testenv.Exec(t, url, "CREATE TABLE orders AS FROM ("+shopRows+") WHERE country <> 'JP' OR ts < '2025-12-31 00:00:00Z'")
	r := newRunner(t, url, `orders: {explain_by: [country], checks: [
		{id: some, rule: share, field: ts, condition: "country = 'JP'", min: 9}, {rule: weekday_median, field: ts, limit: 10}]}`)
	r.Config.Notify = []*checks.Route{{Name: "slack", Slack: checks.Setting(receiver.URL + "/slack")}, {Name: "hook", Webhook: checks.Setting(receiver.URL + "/hook")}}
	report, _ := run(t, r)
	require.NoError(t, report.Undelivered)
	slack, _ := bodies.Load("/slack")
	assert.Contains(t, slack, "Incident 1 on orders: some")
	assert.Contains(t, slack, `Where: country = \"JP\": nothing, against 480 expected`)
	hook, _ := bodies.Load("/hook")
	assert.Contains(t, hook, `"causes":[{"slice":{"country":"JP"},"count":0,"expected":480,"share":100,"filter":"country == \"JP\""}]`)
}
