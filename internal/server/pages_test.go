package server

import (
	"html"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rowcall/rowcall/internal/testenv"
	"github.com/rowcall/rowcall/runner/store"
)

// found returns the first group of each match in a page, as text.
func (a answer) found(pattern string) (texts []string) {
	for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(a.Text, -1) {
		texts = append(texts, html.UnescapeString(match[1]))
	}
	return texts
}

func (a answer) bars(mark string) []string {
	return a.found(`<g class="` + mark + `" role="img" aria-label="([^"]*)"`)
}

func TestTheOverviewPutsTheWorstFirst(t *testing.T) {
	author := newFixture(t).as(store.Author)
	const titles = `<h2><a [^>]*>([^<]*)`
	assert.Equal(t, []string{"orders", "salaries"}, author.want(200, "GET /").found(titles))
	author.want(200, "POST /api/runs", `{"tables": ["salaries"]}`)
	assert.Equal(t, []string{"salaries", "orders"}, author.want(200, "GET /").found(titles))
	assert.Equal(t, []string{"orders"}, author.want(200, "GET /?q=PER-").found(titles))
	assert.Equal(t, []string{"salaries"}, author.want(200, "GET /?tag=payroll").found(titles))
}

func TestAChartTellsAnomaliesFromBarsThatRaisedNone(t *testing.T) {
	author := newFixture(t).as(store.Author)
	chart := author.want(200, "GET /tables/orders/chart")
	assert.Len(t, chart.bars("within"), 27)
	assert.Equal(t, []string{
		"Tue 10 Mar 2026\nRows: 2\nAllowed: 5 to 15\nOut of range, no anomaly",
		"Fri 20 Mar 2026\nRows: 20\nAllowed: 5 to 15\nOut of range, no anomaly",
	}, chart.bars("outside"))

	author.want(200, "POST /api/runs", `{"at": "2026-03-15"}`)
	chart = author.want(200, "GET /tables/orders/chart?group=week")
	assert.Equal(t, []string{"Tue 10 Mar 2026\nRows: 2\nAllowed: 5 to 15\nOut of range, anomaly raised\nWorst of: 1 out of range, among 7"}, chart.bars("anomalous"))
	assert.Len(t, chart.bars("outside"), 1)
	assert.Len(t, chart.bars("within"), 3)

	median := author.want(200, "GET /tables/orders/chart?check=idea&timeframe=week&date=2026-03-20")
	assert.Equal(t, []string{
		"Tue 17 Mar 2026\nRows: 10\nAllowed: 4 to 8\nOut of range, no anomaly",
		"Fri 20 Mar 2026\nRows: 20\nAllowed: 6 to 14\nOut of range, no anomaly",
	}, median.bars("outside"))
}

func TestAChartShowsEmptySegmentsOnlyWhereTheyAreJudged(t *testing.T) {
	author := newFixture(t).as(store.Author)
	assert.Empty(t, author.want(200, "GET /tables/orders/chart?timeframe=week&date=2026-03-05").bars("outside"), "the table had not begun")
	author.at(now.AddDate(0, 0, 20))
	const outage = "GET /tables/orders/chart?timeframe=week&date=2026-04-09"
	assert.Len(t, author.want(200, outage).bars("outside"), 7, "it began before the chart does")
	author.want(200, "PUT /api/quality-checks/per-day", `{"properties": {"include_empty": false}}`)
	assert.Empty(t, author.want(200, outage).bars("outside"))
	author.want(200, "PUT /api/quality-checks/per-day", `{"properties": {"include_empty": true, "exclude": ["saturday"]}}`)
	assert.Len(t, author.want(200, outage).bars("outside"), 6)
}

func TestAChartDoesNotJudgeADayThatIsStillLoading(t *testing.T) {
	author := newFixture(t).as(store.Author)
	author.want(200, "PUT /api/quality-checks/per-day", `{"properties": {"delay": "7h"}}`)
	assert.Equal(t, []string{"Mon 30 Mar 2026\nRows: 10\nAllowed: 5 to 15\nNot judged"}, author.want(200, "GET /tables/orders/chart").bars("unjudged"))

	const median = "GET /tables/orders/chart?check=idea&timeframe=week"
	assert.Len(t, author.want(200, median).found(`(<rect class="slot")`), 6)
	author.want(200, "PUT /api/quality-checks/idea", `{"properties": {"delay": "7h"}}`)
	assert.Len(t, author.want(200, median).found(`(<rect class="slot")`), 5)
}

func TestPagesNeedNoWarehouse(t *testing.T) {
	author := newFixture(t).as(store.Author)
	author.want(200, "POST /api/runs")
	author.want(200, "GET /tables/orders/chart")
	require.NoError(t, os.Remove(filepath.Join(author.dir, "shop.duckdb")))
	require.NoError(t, os.Remove(filepath.Join(author.dir, "ledger.duckdb")))

	assert.Len(t, author.want(200, "GET /tables/salaries").bars("anomalous"), 1)
	assert.Equal(t, []string{"▼ short", "▲ oversized"}, author.want(200, "GET /tables/orders").found(`<td>([▼▲][^<]*)`))
	assert.Len(t, author.want(200, "GET /tables/orders/chart").bars("within"), 27, "is remembered")
	assert.Contains(t, author.want(200, "GET /tables/orders/chart?timeframe=year").Text, "could not be had")
}

func TestPagesOnEachEngine(t *testing.T) {
	for engine, prepare := range map[string]func(*testing.T, string) (settings, table string){
		"postgres": func(t *testing.T, _ string) (string, string) {
			url := testenv.Postgres(t)
			testenv.Exec(t, url, "CREATE TABLE orders AS SELECT TIMESTAMPTZ '2026-03-29 20:00Z' AS at")
			return `store: "` + url + `", sources: {shop: "` + url + `"},`, ""
		},
		"clickhouse": func(t *testing.T, _ string) (string, string) {
			url := testenv.ClickHouse(t)
			testenv.Exec(t, url, "CREATE TABLE orders ENGINE = MergeTree ORDER BY at AS SELECT toDateTime('2026-03-29 20:00:00', 'UTC') AS at")
			return `sources: {shop: "` + url + `"},`, ""
		},
		"files": func(t *testing.T, dir string) (string, string) {
			require.NoError(t, os.WriteFile(filepath.Join(dir, "orders.csv"), []byte("id,at\n1,2026-03-29T20:00:00Z\n"), 0o644))
			return "", "file: orders.csv,"
		},
	} {
		t.Run(engine, func(t *testing.T) {
			dir := t.TempDir()
			settings, table := prepare(t, dir)
			require.NoError(t, os.WriteFile(filepath.Join(dir, "rowcall.yaml"), []byte(`{`+settings+` timezone: Asia/Tokyo, tables: {orders: {`+table+` checks: [
				{id: daily, rule: time_distribution_size, field: at, interval: daily, min: 2, lookback: 1}]}}}`), 0o644))
			f := serve(t, dir)
			author := f.as(store.Author)
			if table == "" {
				author = f.as(store.Author, "shop")
			}
			author.want(200, "POST /api/runs")
			author.want(200, "POST /api/tables/orders/measurement")
			author.want(422, "PUT /api/quality-checks/daily", `{"filter": "absent == 1"}`)
			chart := author.want(200, "GET /tables/orders/chart")
			assert.Equal(t, []string{"Mon 30 Mar 2026\nRows: 1\nAllowed: at least 2\nOut of range, anomaly raised"}, chart.bars("anomalous"))
			assert.Empty(t, chart.bars("outside"))
			for _, path := range []string{"/", "/tables/orders", "/anomalies", "/anomalies/1", "/api/results", "/api/tables", "/metrics"} {
				assert.Contains(t, author.want(200, "GET "+path).Text, "daily")
			}
		})
	}
}

func TestWrongAddresses(t *testing.T) {
	reporter := newFixture(t).as(store.Reporter)
	for _, path := range []string{"/tables/orders?timeframe=decade", "/tables/orders?date=31.3.2026", "/anomalies?status=new"} {
		reporter.want(400, "GET "+path)
	}
	for _, path := range []string{"/tables/absent", "/anomalies/7", "/anomalies/x", "/nowhere"} {
		reporter.want(404, "GET "+path)
	}
	reporter.want(200, "GET /?page=99999999999999999999")
}

func TestUsersTextStaysText(t *testing.T) {
	f := newFixture(t)
	const markup = `<u a="b">x</u>`
	f.write(strings.NewReplacer(
		"  orders:\n", "  '"+markup+"':\n    table: orders\n", "id: per-day", "id: '"+markup+"'", "[sales]", "['"+markup+"']\n        assignee: '"+markup+"'",
		`== "web"`, "!= '"+markup+"'\n        description: '</textarea>"+markup+"'",
	).Replace(shopConfig))
	author := f.as(store.Author)
	author.want(200, "POST /api/runs", `{"checks": ["<u a=\"b\">x</u>"]}`)
	table := author.want(200, "GET /").found(`<h2><a href="([^"]*)`)[0]
	for _, path := range []string{"/", "/?q=%22%3E%3Cu%20a", table, table + "/chart", "/anomalies", "/anomalies/1"} {
		page := author.want(200, "GET "+path).Text
		assert.NotContains(t, page, "<u ", path)
		assert.Contains(t, page, "&lt;u a", path)
	}
}

func TestAChartGivesEachInferredSegmentItsRange(t *testing.T) {
	author := newFixture(t).as(store.Author)
	author.want(200, "PUT /api/quality-checks/per-day", `{"properties": {"bounds": "inferred", "direction": "drop", "min": null, "max": null}}`)
	chart := author.want(200, "GET /tables/orders/chart")
	assert.Contains(t, chart.bars("within"), "Mon 30 Mar 2026\nRows: 10\nAllowed: at least 9")
	assert.Contains(t, chart.bars("unjudged"), "Tue 10 Mar 2026\nRows: 2\nNot judged")
}

func TestChartsOfAFilterThatUsesNow(t *testing.T) {
	author := newFixture(t).as(store.Author)
	author.want(200, "PUT /api/quality-checks/per-day", `{"filter": "created_at <= now"}`)
	assert.Len(t, author.want(200, "GET /tables/orders/chart").bars("within"), 27)
	assert.Len(t, author.want(200, "GET /tables/orders/chart?timeframe=week&date=2026-03-19").bars("within"), 7)
	author.want(200, "PUT /api/quality-checks/per-day", `{"filter": "created_at >= now - duration('72h')"}`)
	chart := author.want(200, "GET /tables/orders/chart")
	assert.Len(t, chart.bars("within"), 3)
	assert.Empty(t, chart.bars("outside"), "the days that it no longer keeps were not empty")
}

func TestAChartReachesTheTablesOwnToday(t *testing.T) {
	f := newFixture(t)
	f.write("timezone: Australia/Sydney\n" + strings.NewReplacer("interval: daily", "interval: hourly", "lookback: 30", "lookback: 3", "source: shop", "source: shop\n    stored_timezone: UTC").Replace(shopConfig))
	f.at(time.Date(2026, 3, 30, 22, 20, 0, 0, time.UTC))
	author := f.as(store.Author)
	author.want(200, "POST /api/runs", `{"tables": ["orders"]}`)
	assert.Contains(t, author.want(200, "GET /tables/orders/chart?date=2026-03-31").bars("anomalous"),
		"Tue 31 Mar 2026, 08:00 AEDT\nRows: 0\nAllowed: 5 to 15\nOut of range, anomaly raised")
	assert.Equal(t, []string{"Tue 31 Mar 2026"}, author.want(200, "GET /").found(orangeSquares))
}

const orangeSquares = `class="square bad" href="[^"]*" tabindex="-1" aria-label="(.*)`

func TestSquaresLieOnTheWrongDaysAndLeadToTheirIncident(t *testing.T) {
	author := newFixture(t).as(store.Author)
	author.want(200, "PUT /api/tables/orders", `{"track_volume": false}`)
	author.want(200, "POST /api/runs", `{"tables": ["orders"]}`)
	page := author.want(200, "GET /tables/orders")
	assert.Equal(t, []string{"Tue 10 Mar 2026", "Fri 20 Mar 2026"}, page.found(orangeSquares))
	assert.Equal(t, []string{"/anomalies/1", "/anomalies/1"}, page.found(`class="square bad" href="([^"]*)`))
}

func TestEachFigureSaysWhatItCounts(t *testing.T) {
	f := newFixture(t)
	author := f.as(store.Author)
	author.want(200, "POST /api/tables/orders/measurement")
	testenv.Exec(t, "duckdb:"+filepath.Join(f.dir, "shop.duckdb"), "INSERT INTO orders VALUES ('2026-03-31 05:00', 'web')")
	f.at(now.Add(time.Hour))
	author.want(200, "POST /api/tables/orders/measurement")
	assert.Equal(t, []string{"303", "303", "303"}, author.want(200, "GET /tables/orders?check=").found(`Total rows(?:: |</dt><dd>)(\d+)`))

	author.want(201, "POST /api/quality-checks",
		`{"id": "week", "table": "orders", "rule": "volumetric", "field": "created_at", "properties": {"comparison": "absolute_value", "window": 7, "min": 1}}`)
	assert.Contains(t, author.want(200, "GET /tables/orders/chart?check=week").bars("within"), "Mon 30 Mar 2026\nRows in the 7 days to then: 70\nAllowed: at least 1")
}

func TestHourlyInferredRangesAreACurveInARibbon(t *testing.T) {
	author := newFixture(t).as(store.Author)
	author.want(200, "PUT /api/quality-checks/per-day", `{"properties": {"interval": "hourly", "bounds": "inferred", "min": null, "max": null}}`)
	chart := author.want(200, "GET /tables/orders/chart")
	assert.Len(t, chart.found(`class="(ribbon|curve)" d="M\d`), 2)
	assert.Len(t, chart.found(`(<rect class="slot")`), 6*24+6)
	assert.Empty(t, author.want(200, "GET /tables/orders/chart?group=day").found(`class="(curve)"`))
}

func TestAnEarlierDayIsNotHeldAgainstALaterDaysRange(t *testing.T) {
	author := newFixture(t).as(store.Author)
	author.want(201, "POST /api/quality-checks", `{"id": "change", "table": "orders", "rule": "volumetric", "field": "created_at",
		"properties": {"comparison": "percentage_change", "min": -50, "max": 50}}`)
	for _, at := range []string{"2026-03-11", "2026-03-12"} {
		author.want(200, "POST /api/runs", `{"checks": ["change"], "at": "`+at+`"}`)
	}
	assert.Equal(t, []string{"▼ short", "▲ oversized; allowed 1 to 3"}, author.want(200, "GET /anomalies/1").found(`<td>([▼▲][^<]*)`))
}
