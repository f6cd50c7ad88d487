package survey_test

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rowcall/rowcall/checks"
	"github.com/rowcall/rowcall/internal/survey"
	"github.com/rowcall/rowcall/internal/testenv"
	"github.com/rowcall/rowcall/runner/fetch"
)

var now = time.Date(2026, time.April, 1, 6, 0, 0, 0, time.UTC) // a Wednesday

func study(t *testing.T, url string, names ...string) []survey.Plan {
	t.Helper()
	config := &checks.Config{Zone: time.UTC, Sources: map[string]*checks.Source{"main": {Name: "main", URL: checks.Setting(url)}}}
	var subjects []survey.Subject
	for _, name := range names {
		subjects = append(subjects, survey.Subject{Key: name, Keys: survey.Keys{"table": name}})
	}
	plans, err := survey.Study(t.Context(), fetch.Sources{Config: config, Env: func(string) (string, bool) { return "", false }}, subjects, now, func(survey.Plan) {})
	require.NoError(t, err)
	for _, plan := range plans {
		require.NoError(t, plan.Err, plan.Key)
		_, err := config.ReadTable(plan.Key, plan.Entry())
		require.NoError(t, err, plan.Key)
	}
	return plans
}

// rows is SQL for 200 rows on each of 150 days: t is a row's time, d its date, age that date's age in days, and n its number in the day.
const rows = `SELECT DATE '2026-04-01' - age::INT AS d, age, n, age * 1000 + n AS i,
	(DATE '2026-04-01' - age::INT)::TIMESTAMP + INTERVAL (n * 431) SECOND AS t FROM range(1, 151) a(age), range(200) b(n)`

func TestWhatATableIsFoundToBe(t *testing.T) {
	cases := map[string]struct {
		columns, where string
		has, lacks     []string
		failing        string
	}{
		"synced": {
			columns: "d + INTERVAL 29 HOUR AS _fivetran_synced, t AS posted_at",
			has:     []string{"field:posted_at", "delay:5h15m", "Loaded nightly"}, lacks: []string{"field:_fivetran"},
		},
		"nameless": {columns: "d + INTERVAL 27 HOUR AS a, t AS b", has: []string{"field:b", "delay:3h15m"}, lacks: []string{"field:a"}},
		"snapshots": {
			columns: "TIMESTAMP '2024-01-01' + INTERVAL (n * 4) DAY AS created_at, d AS stichtag",
			has:     []string{"field:stichtag", "A snapshot"}, lacks: []string{"field:created_at"},
		},
		"loaded_snapshots": {columns: "TIMESTAMP '2024-01-01' + INTERVAL (n * 4) DAY AS created_at, d + INTERVAL 2 HOUR AS loaded_at", has: []string{"field:loaded_at"}},
		"ahead":            {columns: "d + 30 AS a, d AS b, DATE '1990-01-01' AS birth_date", has: []string{"field:b"}, lacks: []string{"field:a", "field:birth"}},
		"late": {
			columns: "t AS event_time, d + INTERVAL (27 + 24 * (n % 3)) HOUR AS received_at", where: "n % 3 < age",
			has: []string{"late_by:2d3h15m"},
		},
		"late_on_a_busy_day": {
			columns: "t AS event_time, d + INTERVAL (CASE WHEN n % 5 < 3 OR age = 1 THEN 27 ELSE 51 END) HOUR AS received_at", where: "age > 1 OR n % 5 < 4",
			has: []string{"late_by:1d3h15m"},
		},
		"late_unmarked": {columns: "t AS ts", where: "age > 1 OR n % 2 = 0", has: []string{"late_by:1d6h", "taken for late rows"}},
		"half_yesterday": {
			columns: "t + INTERVAL 1 DAY AS ts", where: "age <> 2 AND t < '2026-03-31 06:00' OR age = 2 AND n % 2 = 0",
			lacks: []string{"late_by"}, failing: "has 100 rows",
		},
		"stream": {
			columns: "t AS ts, date_trunc('hour', t) + INTERVAL 65 MINUTE AS ingested_at, unnest(range(12)) AS copy",
			has:     []string{"A stream", "interval:hourly", "delay:15m"},
		},
		"millis": {columns: "epoch_ms(t) AS at, 1774000000 + n AS id", has: []string{"time_format:map[at:unix_ms]"}},
		"marked": {
			columns: "CASE WHEN i = 30199 THEN '00000000' ELSE strftime(d, '%Y%m%d') END AS erdat",
			has:     []string{"time_format:map[erdat:%Y%m%d]", "null_values:[00000000]"},
		},
		"weekly":   {columns: "d AS file_date", where: "dayofweek(d) = 1", has: []string{"Loaded weekly", "daily volume"}},
		"any_day":  {columns: "d AS file_date", where: "age % 7 = (age // 7 * 5) % 4", has: []string{"Loaded weekly", "freshness"}, lacks: []string{"status:draft"}},
		"monthly":  {columns: "d AS file_date", where: "day(d) = 15", has: []string{"Loaded monthly"}},
		"reloaded": {columns: "TIMESTAMP '2026-04-01 03:00' AS _loaded_at", where: "age = 1", has: []string{"reloaded whole", "max_age:1d2h", "min:130"}},
		"updated":  {columns: "t AS updated_at", has: []string{"updated in place", "rule:freshness"}, lacks: []string{"field:updated_at id:updated-volume"}},
		"dead":     {columns: "t AS created_at", where: "age > 60", has: []string{"no longer gets rows", "min:12000"}, lacks: []string{"rule:freshness"}},
		"static":   {columns: "n", where: "age = 1", has: []string{"no column says when", "rule:schema"}},
		"empty":    {columns: "t", where: "false", has: []string{"Empty", "rule:schema"}, lacks: []string{"rule:volumetric"}},
		"young":    {columns: "t AS ts", where: "age < 6", has: []string{"until it has 21 days"}},
		"people": {
			columns: "t AS ts, i AS id, ['DE', 'FR', 'US'][n % 3 + 1] AS country, ['Ann', 'Bo'][n % 2 + 1] AS first_name, ['a@x', 'b@x'][n % 2 + 1] AS c, " +
				"['new', 'paid'][n % 2 + 1] AS status",
			has: []string{"explain_by:[country]", "group_by:country", "key:id"}, lacks: []string{"first_name", "group_by:c ", "status"},
		},
		"group_stops": {
			columns: "t AS ts, ['DE', 'FR', 'US', 'JP', 'BR'][n % 5 + 1] AS country", where: "age > 1 OR n % 5 > 0",
			has: []string{"group_by:country"}, failing: "DE",
		},
		"group_ended": {
			columns: "t AS ts, ['DE', 'FR', 'US', 'JP', 'BR'][n % 5 + 1] AS country", where: "age > 20 OR n % 5 > 0",
			lacks: []string{"group_by:country"},
		},
		"tenants":      {columns: "t AS ts, n % 5 AS tenant_id, n % 4 AS customer_id", has: []string{"group_by:tenant_id"}, lacks: []string{"customer_id"}},
		"fact_sales":   {columns: `i AS "lineId", t AS ts`, has: []string{"rule:duplicates", "key:lineId"}},
		"few_visits":   {columns: "i AS user_id, t AS ts", where: "n >= 195", lacks: []string{"duplicates"}},
		"fortnightly":  {columns: "d AS file_date", where: "age % 14 = 3", has: []string{"Loaded fortnightly"}},
		"forecasts":    {columns: "t + INTERVAL (n % 7) DAY AS valid_time, d + INTERVAL 2 HOUR AS made", has: []string{"field:made"}, lacks: []string{"field:valid_time"}},
		"any_hour":     {columns: "t AS ts, d + INTERVAL (25 + age % 5) HOUR AS loaded_at", has: []string{"id:any_hour-fresh late_by:"}},
		"fills_slowly": {columns: "t AS ts, CASE WHEN age > 4 + n % 8 THEN 'x' END AS signed_by, 1 AS other", has: []string{"except:[signed_by]"}},
		"repeated_ids": {columns: "t AS ts, n % 150 AS id", lacks: []string{"duplicates"}},
		"erratic":      {columns: "t AS ts", where: "hash(age) % 5 > 0 OR n < 2", has: []string{"daily volume: its check is a draft", "status:draft"}},
		"fills_later":  {columns: "t AS ts, CASE WHEN age > 2 THEN 'x' END AS carrier_ref, 1 AS other", has: []string{"except:[carrier_ref]"}},
	}
	url, names := "duckdb:"+filepath.Join(t.TempDir(), "test.duckdb"), []string{}
	var statements []string
	for name, c := range cases {
		names, statements = append(names, name), append(statements, fmt.Sprintf("CREATE TABLE %s AS SELECT %s FROM (%s) WHERE %s", name, c.columns, rows, cmp.Or(c.where, "true")))
	}
	testenv.Exec(t, url, statements...)
	for _, plan := range study(t, url, names...) {
		text := fmt.Sprint(plan.About, plan.Notes, plan.Guards, plan.Gaps, plan.Entry())
		assert.Equal(t, cases[plan.Key].failing == "", plan.Failing == nil, plan.Key)
		assert.Contains(t, fmt.Sprint(plan.Failing), cases[plan.Key].failing)
		for _, want := range cases[plan.Key].has {
			assert.Contains(t, text, want, plan.Key)
		}
		for _, unwanted := range cases[plan.Key].lacks {
			assert.NotContains(t, text, unwanted, plan.Key)
		}
	}
}

func TestEachEngineIsStudiedAlike(t *testing.T) {
	for name, engine := range map[string]struct {
		database      func(testing.TB) string
		instant, tail string
	}{
		"postgres":   {testenv.Postgres, "timestamptz", ""},
		"clickhouse": {testenv.ClickHouse, "DateTime('UTC')", " ENGINE = MergeTree ORDER BY made"},
		"snowflake":  {testenv.Snowflake, "TIMESTAMP_NTZ", ""},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			var values []string
			for age := 1; age <= 45; age++ {
				day := now.Truncate(24*time.Hour).AddDate(0, 0, -age)
				for n := range 60 {
					loaded := day.Add(27 * time.Hour).Format(time.DateTime)
					if name == "postgres" {
						loaded += "+00"
					}
					values = append(values, fmt.Sprintf("(%d, '%s', '%c')", day.Unix()+int64(n)*1400, loaded, 'a'+n%2))
				}
			}
			url := engine.database(t)
			testenv.Exec(t, url, "CREATE TABLE orders (made bigint, loaded_at "+engine.instant+", kind varchar(9))"+engine.tail, "INSERT INTO orders VALUES "+strings.Join(values, ", "))
			plan := study(t, url, "orders")[0]
			assert.Equal(t, []string{"daily volume by kind", "freshness", "NULLs", "schema"}, plan.Guards)
			assert.Equal(t, survey.Keys{"id": "orders-nulls", "rule": "nulls", "field": "made", "delay": "3h15m"}, plan.Checks[2].Keys)
		})
	}
}
