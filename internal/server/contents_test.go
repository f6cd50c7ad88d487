package server

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rowcall/rowcall/checks"
	"github.com/rowcall/rowcall/internal/server/pages"
	"github.com/rowcall/rowcall/internal/testenv"
	"github.com/rowcall/rowcall/runner/store"
)

const twoSources = `sources: {shop: "duckdb:shop.duckdb", ledger: "duckdb:ledger.duckdb"}
templates:
  books: {rule: reconcile, against: postings}
tables:
  orders:
    source: shop
    explain_by: [channel]
    checks:
      - {id: per-day, rule: time_distribution_size, field: created_at, interval: daily, min: 11, lookback: 2}
      - {id: balanced, rule: reconcile, field: created_at, against: postings, lookback: 2}
  copy: {source: shop, table: orders}
  postings: {source: ledger}
`

// newLedger is a shop whose orders are held against 7,654 postings on the 30th, in another source.
func newLedger(t *testing.T) *fixture {
	f := newFixture(t)
	testenv.Exec(t, "duckdb:"+filepath.Join(f.dir, "ledger.duckdb"),
		"CREATE TABLE postings AS SELECT TIMESTAMP '2026-03-30 12:00' AS created_at, 'web' AS channel FROM range(7654)")
	f.write(twoSources)
	return f
}

func TestATokenMustCoverBothSidesOfAReconcile(t *testing.T) {
	f := newLedger(t)
	both, shop := f.as(store.Author, "shop", "ledger"), f.as(store.Author, "shop")
	both.want(200, "POST /api/runs")
	id := both.want(200, "GET /api/anomalies?check=balanced").pluck("id")[0]
	assert.Equal(t, "postings", both.want(200, fmt.Sprint("GET /api/anomalies/", id, "/explanation")).JSON["other"])
	const secret = `postings|balanced|7,?654`
	readsNothing := func(reader client) {
		for _, line := range []string{
			"GET /", "GET /anomalies?status=all", "GET /anomalies/1", "GET /tables/orders", "GET /metrics", "GET /api/tables", "GET /api/quality-checks",
			"GET /api/results", "GET /api/results?check=balanced", "GET /api/anomalies", "GET /api/anomalies?incident=1", "POST /api/runs",
		} {
			assert.NotRegexp(t, secret, reader.want(200, line).Text, line)
		}
		for _, line := range []string{"GET /anomalies/%v", "GET /api/anomalies/%v", "PUT /api/anomalies/%v", "GET /api/anomalies/%v/explanation", "GET /anomalies/%v/explanation"} {
			reader.want(404, fmt.Sprintf(line, id))
		}
	}
	readsNothing(shop)
	assert.Equal(t, map[string]any{"active": 1.0, "acknowledged": 0.0}, shop.want(200, "GET /api/tables/orders").JSON["anomalies"])
	for _, line := range []string{
		"GET /api/quality-checks/balanced", "GET /api/quality-checks/balanced/sql", "PUT /api/quality-checks/balanced?dry_run=true&backtest=true",
		"PUT /api/quality-checks/balanced", "DELETE /api/quality-checks/balanced", "GET /tables/orders/chart?check=balanced",
	} {
		shop.want(404, line)
	}
	shop.want(422, "POST /api/runs", `{"checks": ["balanced"]}`)

	const mute = `{"tables": ["orders"], "for": "1h", "reason": "backfill", "checks": [%s]}`
	shop.want(422, "POST /api/mutes", fmt.Sprintf(mute, ""))
	shop.want(422, "POST /api/mutes", fmt.Sprintf(mute, `"balanced"`))
	both.want(201, "POST /api/mutes", fmt.Sprintf(mute, `"balanced"`))
	shop.want(404, "DELETE /api/mutes/1")
	shop.want(201, "POST /api/mutes", fmt.Sprintf(mute, `"per-day"`))

	shop.want(200, "POST /api/tables/orders/measurement")
	shop.having(shop.want(200, "GET /api/anomalies/1")).want(200, "PUT /api/anomalies/1", `{"status": "accepted"}`)
	assert.Equal(t, []any{"active", "accepted"}, both.want(200, "GET /api/anomalies?incident=1").pluck("status"), "it neither closes nor accepts what it cannot see")

	const create = `{"table": "orders", "id": "mine", `
	absent := shop.want(422, "POST /api/quality-checks", create+`"rule": "reconcile", "properties": {"against": "posting"}}`).Text
	assert.NotRegexp(t, secret, absent)
	for _, keys := range []string{
		`"rule": "reconcile", "properties": {"against": "postings"}}`, `"rule": "reconcile", "properties": {"against": {"table": "postings"}}}`, `"template": "books"}`,
	} {
		assert.Equal(t, absent, shop.want(422, "POST /api/quality-checks?dry_run=true&backtest=true", create+keys).Text)
	}
	shop.want(201, "POST /api/quality-checks", create+`"rule": "reconcile", "properties": {"against": "copy"}}`)
	assert.Equal(t, absent, shop.want(422, "PUT /api/quality-checks/mine", `{"properties": {"against": "postings"}}`).Text)

	both.want(204, "DELETE /api/quality-checks/balanced")
	readsNothing(shop)
	shop.want(201, "POST /api/quality-checks", `{"table": "orders", "id": "balanced", "rule": "reconcile", "field": "created_at", "properties": {"against": "copy"}}`)
	for _, path := range []string{"/tables/orders?check=balanced", "/api/results", "/api/anomalies"} {
		assert.NotRegexp(t, `postings|7,?654`, shop.want(200, "GET "+path).Text, "what it stored before is still the ledger's")
	}
}

func TestADrafterGroupsOnlyByColumnsThatTheConfigNames(t *testing.T) {
	f := newLedger(t)
	testenv.Exec(t, "duckdb:"+filepath.Join(f.dir, "shop.duckdb"), "ALTER TABLE orders ADD email TEXT DEFAULT 'kim@example.com'")
	drafter, author := f.as(store.Drafter), f.as(store.Author)
	const (
		backtest = "POST /api/quality-checks?dry_run=true&backtest=true"
		draft    = `{"table": "orders", "id": "idea", "status": "draft", "field": "created_at", `
		by       = draft + `"rule": "weekday_median", "properties": {"group_by": [%q]}}`
	)
	drafter.want(403, backtest, fmt.Sprintf(by, "email"))
	drafter.want(403, "POST /api/quality-checks", fmt.Sprintf(by, "email"))
	drafter.want(403, backtest, draft+`"rule": "reconcile", "properties": {"against": "postings", "group_by": ["channel"]}}`)
	assert.Contains(t, author.want(200, backtest, fmt.Sprintf(by, "email")).Text, "kim@example.com")

	drafter.want(201, "POST /api/quality-checks", fmt.Sprintf(by, "channel"))
	drafter.want(403, "PUT /api/quality-checks/idea", `{"properties": {"group_by": ["email"]}}`)
	author.want(200, "PUT /api/quality-checks/idea", `{"properties": {"group_by": ["email"]}}`)
	drafter.want(200, "PUT /api/quality-checks/idea", `{"properties": {"limit": 50}}`)
}

func TestEveryKeyComesBackAsItWasSent(t *testing.T) {
	author := newLedger(t).as(store.Author)
	testenv.Exec(t, "duckdb:"+filepath.Join(author.dir, "shop.duckdb"), "ALTER TABLE orders ADD amount INT DEFAULT 1", "ALTER TABLE orders ADD cents INT DEFAULT 1")
	for i, step := range [][2]string{
		{"reconcile", `{"against": "copy", "sum": "amount", "max_difference": 0.5, "group_by": ["channel"]}`},
		{"reconcile", `{"against": {"table": "copy", "field": "created_at", "filter": "channel == \"web\"", "sum": "cents"}, "sum": "amount"}`},
		{"nulls", `{"columns": ["channel", "amount"], "max": 2}`},
		{"nulls", `{"except": ["channel"]}`},
		{"share", `{"condition": "amount > 0", "min": 99.5}`},
		{"duplicates", `{"key": ["created_at", "channel"], "window": 7}`},
	} {
		var sent map[string]any
		require.NoError(t, json.Unmarshal([]byte(step[1]), &sent))
		path := author.want(201, "POST /api/quality-checks",
			fmt.Sprintf(`{"id": "c%d", "table": "orders", "field": "created_at", "rule": %q, "properties": %s}`, i, step[0], step[1])).Header.Get("Location")
		got, file := author.want(200, "GET "+path), author.file()
		assert.Subset(t, got.JSON["properties"], sent)
		assert.Equal(t, got.Text, author.want(200, "PUT "+path, got.Text).Text)
		assert.Equal(t, file, author.file())
	}
	author.want(422, "PUT /api/quality-checks/c1", `{"properties": {"against": {"table": "copy", "sum": "absent"}}}`)
	assert.Regexp(t, `(?s)amount.*cents`, author.want(200, "GET /api/quality-checks/c1/sql").Text)
	assert.Subset(t, author.want(200, "PUT /api/quality-checks/c1", `{"properties": {"against": {"table": "copy"}}}`).JSON["properties"], map[string]any{"against": "copy"})
}

const contentChecks = `[
	{id: shops, rule: volumetric, field: at, bounds: inferred, group_by: shop},
	{id: shop-days, rule: time_distribution_size, field: at, interval: daily, lookback: 3, min: 5, group_by: shop},
	{id: shop-ranges, rule: time_distribution_size, field: at, interval: daily, lookback: 3, bounds: inferred, group_by: shop},
	{id: shop-ages, rule: freshness, field: at, max_age: 12h, group_by: shop},
	{id: whole, rule: reconcile, field: at, against: raw},
	{id: sums, rule: reconcile, field: at, against: raw, sum: amount, group_by: shop},
	{id: totals, rule: reconcile, against: raw},
	{id: blanks, rule: nulls, field: at, columns: [email, shop], max: 20},
	{id: shop-blanks, rule: nulls, field: at, columns: [email], max: 20, group_by: shop},
	{id: reachable, rule: share, field: at, condition: email != null, min: 90},
	{id: all-reachable, rule: share, condition: email != null, min: 90},
	{id: once, rule: duplicates, field: at, key: [id]},
	{id: layout, rule: schema}]`

// The shops' names are users' text.
var (
	markup = `<u a="b">it's</u>`
	shops  = []any{markup, nil, "", strings.Repeat("long", 500), "DE", "FR", "US"}
)

// shopRows gives each shop 20 rows a day for ten weeks. Unless they are raw, on 30 March the first shop has none,
// half of the others' have no email, and one of DE's has another's id.
func shopRows(isRaw bool) (rows [][]any) {
	for ago := 70; ago > 0; ago-- {
		for i := range 20 * len(shops) {
			row := []any{ago*1000 + i, now.AddDate(0, 0, -ago).Format("2006-01-02"), shops[i/20], 1.25, "kim@example.com"}
			switch {
			case isRaw || ago > 1:
			case i < 20:
				continue
			case i == 81:
				row[0] = ago*1000 + 80
			case i%2 == 0:
				row[4] = nil
			}
			rows = append(rows, row)
		}
	}
	return rows
}

// newShops serves the shops' orders, and the raw ones, from an engine. With Postgres, that is the store too.
func newShops(t *testing.T, engine, more string) *fixture {
	dir, url, tables := t.TempDir(), "", map[string]string{}
	create := "CREATE TABLE %s (id INT, \"at\" DATE, shop TEXT, amount DECIMAL(9, 2), email TEXT)"
	switch engine {
	case "postgres":
		url = testenv.Postgres(t)
		more += fmt.Sprintf("store: %q,", url)
	case "clickhouse":
		url, create = testenv.ClickHouse(t), "CREATE TABLE %s (id Int32, at Date, shop Nullable(String), amount Decimal(9, 2), email Nullable(String)) ENGINE = Memory"
	}
	for _, name := range []string{"orders", "raw"} {
		var lines, values []string
		for _, row := range shopRows(name == "raw") {
			line, _ := json.Marshal(map[string]any{"id": row[0], "at": row[1], "shop": row[2], "amount": row[3], "email": row[4]})
			literals := make([]string, len(row))
			for i, value := range row {
				if literals[i] = "'" + strings.ReplaceAll(fmt.Sprint(value), "'", "''") + "'"; value == nil {
					literals[i] = "NULL"
				}
			}
			lines, values = append(lines, string(line)), append(values, "("+strings.Join(literals, ",")+")")
		}
		if url == "" {
			tables[name] = "file: " + name + ".jsonl,"
			require.NoError(t, os.WriteFile(filepath.Join(dir, name+".jsonl"), []byte(strings.Join(lines, "\n")), 0o644))
		} else {
			testenv.Exec(t, url, fmt.Sprintf(create, name), "INSERT INTO "+name+" VALUES "+strings.Join(values, ","))
		}
	}
	if url != "" {
		more += fmt.Sprintf("sources: {shop: %q},", url)
	}
	config := fmt.Sprintf("{%s tables: {raw: {%s}, orders: {%s explain_by: [shop], checks: %s}}}", more, tables["raw"], tables["orders"], contentChecks)
	require.NoError(t, os.WriteFile(filepath.Join(dir, checks.FileName), []byte(strings.ReplaceAll(config, "\t", " ")), 0o644))
	return serve(t, dir)
}

// loseEmail renames a column of the shops' file.
func (f *fixture) loseEmail() {
	path := filepath.Join(f.dir, "orders.jsonl")
	text, err := os.ReadFile(path)
	require.NoError(f, err)
	require.NoError(f, os.WriteFile(path, []byte(strings.ReplaceAll(string(text), `"email"`, `"mail"`)), 0o644))
}

// The client holds each answer against the file.
func TestOpenAPIDescribesGroupsColumnsAndAlerts(t *testing.T) {
	document, _ := contract()
	var seen sync.Map
	receiver := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		var body struct{ Alerts []map[string]any }
		assert.NoError(t, json.NewDecoder(r.Body).Decode(&body))
		for _, alert := range body.Alerts {
			assert.NoError(t, document.Components.Schemas["Alert"].Value.VisitJSON(alert))
			for key := range alert {
				seen.Store(key, true)
			}
		}
	}))
	defer receiver.Close()
	author := newShops(t, "files", fmt.Sprintf("notify: [{webhook: %q}],", receiver.URL)).as(store.Author)
	author.want(200, "POST /api/runs")
	for _, id := range author.want(200, "GET /api/anomalies?check=sums&check=totals").pluck("id") {
		assert.Contains(t, author.want(200, fmt.Sprint("GET /api/anomalies/", id, "/explanation")).Text, `"other":"raw"`)
	}
	author.loseEmail()
	author.want(200, "POST /api/runs", `{"checks": ["layout"]}`)
	results, anomalies := author.want(200, "GET /api/results").Text, author.want(200, "GET /api/anomalies").Text
	for _, key := range []string{"groups", "columns", "group", "other_sum", "renamed_to"} {
		assert.Contains(t, results, `"`+key+`":`)
		assert.Contains(t, anomalies, `"`+key+`":`)
	}
	for _, key := range []string{"groups", "columns", "column_changes", "segments", "causes"} {
		_, wasSent := seen.Load(key)
		assert.True(t, wasSent, key)
	}
}

// titles returns those of a figure's plots, the large one first.
func (a answer) titles() []string { return a.found(`<h3 class="part" title="([^"]*)"`) }

func TestGroupsAndContentsHaveChartsOnEachEngine(t *testing.T) {
	const day, raised = "Mon 30 Mar 2026\n", "\nOut of range, anomaly raised"
	stopped := `shop = "` + markup + `"`
	for _, engine := range []string{"files", "postgres", "clickhouse"} {
		t.Run(engine, func(t *testing.T) {
			author := newShops(t, engine, "").as(store.Author)
			author.want(200, "POST /api/runs")
			report := author.report(pages.ReportOptions{})
			for check, want := range map[string]struct {
				titles []string // the first few
				bar    string
			}{
				"shops":       {[]string{"All groups", stopped}, day + "Rows: 0\nAllowed: "},
				"shop-days":   {[]string{"All groups", stopped}, day + "Rows: 120\nFailing groups: 1" + raised},
				"shop-ranges": {[]string{"All groups", stopped}, day + "Rows: 0\nAllowed: "},
				"shop-ages":   {[]string{stopped}, "Tue 31 Mar 2026\nAge: "},
				"whole":       {[]string{"Difference from raw"}, day + "Rows: 120\nOther side: 140\nDifference: -14.286%" + raised},
				"sums":        {[]string{"All groups", stopped}, day + "Sum: 0\nOther side: 25\nDifference: -100%" + raised},
				"totals":      {[]string{"Difference from raw"}, "Tue 31 Mar 2026\nRows: 9,780\nOther side: 9,800\nDifference: -0.204%" + raised},
				"blanks":      {[]string{"email", "shop"}, day + "NULLs: 50% (60 rows)\nAllowed: at most 20%" + raised},
				"shop-blanks": {[]string{`shop = ""`}, day + "NULLs: 50% (10 rows)\nAllowed: at most 20%" + raised},
				"reachable":   {nil, day + "Rows that meet it: 50% (60 rows)\nAllowed: at least 90%" + raised},
				"once":        {nil, day + "Repeats: 1\nAllowed: at most 0" + raised},
			} {
				chart := author.want(200, "GET /tables/orders/chart?check="+check)
				require.GreaterOrEqual(t, len(chart.titles()), len(want.titles), "%s: %.2000s", check, chart.Text)
				assert.ElementsMatch(t, want.titles, chart.titles()[:len(want.titles)], check)
				assert.Contains(t, strings.Join(chart.bars("anomalous"), "\n"), want.bar, check)
				assert.Contains(t, strings.Join(report.bars("anomalous"), "\n"), want.bar, check)
				if check != "shop-ages" { // It was too old the night before, when nothing ran.
					assert.Empty(t, chart.bars("outside"), check)
				}

				id := author.want(200, "GET /api/anomalies?check="+check).pluck("id")[0]
				incident := author.want(200, fmt.Sprint("GET /anomalies/", id))
				assert.NotEmpty(t, incident.bars("anomalous"), "%s is drawn from the store until it is counted", check)
				assert.NotContains(t, incident.Text+chart.Text, "<u ")
			}
			assert.Equal(t, []string{"Tue 31 Mar 2026\nRows that meet it: 99.387% (9,720 rows)\nAllowed: at least 90%"},
				author.want(200, "GET /tables/orders?check=all-reachable").bars("within"))
			assert.Contains(t, author.want(200, "GET /tables/orders/chart?check=shops").Text, "These are 6 of 7 groups")
			assert.Subset(t, author.want(200, "GET /tables/orders/chart?check=shop-blanks").titles(), []string{"shop = NULL", `shop = "` + strings.Repeat("long", 15) + `…"`})

			overview := author.want(200, "GET /")
			assert.Subset(t, overview.found(`<li>([^<]*)</li>`), []string{stopped + ": 0 rows, against 20", "'email' is NULL in 50% of rows, against at most 20%"})
			assert.NotContains(t, overview.Text+report.Text, "<u ")
		})
	}
}

func TestAGroupThatHasLongBeenGoneStaysInItsChart(t *testing.T) {
	f := newFixture(t)
	testenv.Exec(t, "duckdb:"+filepath.Join(f.dir, "shop.duckdb"), `CREATE OR REPLACE TABLE orders AS
		SELECT TIMESTAMP '2026-01-01 12:00' + to_days(day::INT) AS created_at, channel FROM range(200) days (day), range(50), (VALUES ('web'), ('app'), ('fax')) c (channel)
		WHERE channel <> 'fax' OR day < 88`)
	f.write(`{sources: {shop: "duckdb:shop.duckdb"}, tables: {orders: {checks: [
		{id: days, rule: volumetric, field: created_at, comparison: absolute_value, min: 1, group_by: channel},
		{id: segments, rule: time_distribution_size, field: created_at, interval: daily, lookback: 1, bounds: inferred, group_by: channel}]}}}`)
	author := f.as(store.Author)
	author.want(200, "POST /api/runs")
	f.at(now.AddDate(0, 0, 100))
	author.want(200, "POST /api/runs")
	for _, check := range []string{"days", "segments"} {
		chart := author.want(200, "GET /tables/orders/chart?timeframe=week&check="+check)
		assert.Equal(t, `channel = "fax"`, chart.titles()[1], check)
		assert.Contains(t, chart.bars("anomalous"), "Wed 8 Jul 2026\nRows: 0\nAllowed: at least 1\nOut of range, anomaly raised", check)
	}
}

func TestASchemaCheckShowsItsChanges(t *testing.T) {
	author := newShops(t, "files", "").as(store.Author)
	const page, run = "GET /tables/orders?check=layout", `{"checks": ["layout"]}`
	author.want(200, "POST /api/runs", run)
	assert.Contains(t, author.want(200, page).Text, "No change was found")
	author.loseEmail()
	for hour := range 2 {
		author.at(now.Add(time.Duration(hour+1) * time.Hour))
		author.want(200, "POST /api/runs", run)
	}
	for _, shown := range []answer{author.want(200, page), author.want(200, "GET /anomalies/1"), author.report(pages.ReportOptions{Offline: true})} {
		assert.Equal(t, []string{"email", "mail"}, shown.found(`<tr><td><code>([^<]*)`))
		assert.Contains(t, shown.Text, "<td>Since 31 Mar 2026, 07:00 UTC")
	}
	assert.Equal(t, []string{"'email' is gone, likely renamed to 'mail'"}, author.want(200, "GET /").found(`class="why" title="([^"]*)`))
}
