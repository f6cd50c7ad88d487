package server

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rowcall/rowcall/checks"
	"github.com/rowcall/rowcall/internal/server/pages"
	"github.com/rowcall/rowcall/internal/testenv"
	"github.com/rowcall/rowcall/runner/store"
)

func TestRunsThatCannotReadATableShow(t *testing.T) {
	f := newFixture(t)
	author, shop := f.as(store.Author), "duckdb:"+filepath.Join(f.dir, "shop.duckdb")
	step := func(line, body string) []string {
		f.at(f.now().Add(time.Minute))
		author.want(200, line, body)
		return author.want(200, "GET /tables/orders").found(`<h1>orders <span[^>]*>([^<]*)`)
	}
	const run, orders = "POST /api/runs", `{"tables": ["orders"]}`
	assert.Equal(t, []string{"Not read yet"}, step("GET /", ""))
	assert.Equal(t, []string{"Available"}, step("POST /api/tables/orders/measurement", ""))
	testenv.Exec(t, shop, "ALTER TABLE orders RENAME TO gone")
	for _, want := range []string{"Last try failed", "Last try failed", "Inaccessible"} {
		assert.Equal(t, []string{want}, step(run, orders))
	}
	overview := author.want(200, "GET /")
	assert.Contains(t, overview.Text, "<dt>Inaccessible</dt><dd>1</dd>")
	assert.Equal(t, []string{"Since Tue 31 Mar 2026, 06:03 UTC (2 minutes ago)"}, overview.found(`class="why"[^>]*><strong>([^<]*)`))
	assert.Equal(t, "inaccessible", author.want(200, "GET /api/tables/orders").JSON["status"])
	assert.Contains(t, author.want(200, "GET /metrics").Text, `rowcall_table_inaccessible{table="orders"} 1`)

	testenv.Exec(t, shop, "ALTER TABLE gone RENAME TO orders")
	assert.Equal(t, []string{"Available"}, step(run, orders))
}

func TestATickIsOnlyForAPassThatStillHolds(t *testing.T) {
	f := newFixture(t)
	author := f.as(store.Author)
	const address = "/api/quality-checks/salaries-many"
	status := func(line, body string) string {
		require.Less(t, author.do(line, body).Status, 300)
		return author.want(200, "GET /tables/salaries").found(`<a class="pill (\S*)" href="[^"]*" title="salaries-many`)[0]
	}
	author.want(200, "PUT "+address, `{"properties": {"min": 1}}`)
	assert.Equal(t, "pass", status("POST /api/runs", ""))
	assert.Equal(t, "pass", status("PUT "+address, `{"tags": ["hr"]}`))
	assert.Equal(t, "changed", status("PUT "+address, `{"properties": {"min": 2}}`))
	assert.Equal(t, "pass", status("POST /api/runs", ""))
	assert.Equal(t, "skipped", status("PUT /api/tables/salaries", `{"track_volume": false}`))
	assert.Equal(t, "pass", status("PUT /api/tables/salaries", `{"track_volume": true}`))

	f.at(now.AddDate(0, 0, 3))
	assert.Equal(t, "stale", status("GET /", ""))
	assert.Contains(t, author.want(200, "GET /metrics").Text, `{check="salaries-many",status="stale",table="salaries"} 1`)
	f.write(strings.Replace(f.file(), "source: ledger", "source: ledger\n    schedule: 0 6 * * 1", 1))
	assert.Equal(t, "pass", status("GET /", ""), "it runs weekly")
	f.at(now.AddDate(0, 0, 49))
	assert.Equal(t, "stale", status("GET /", ""))

	assert.Equal(t, "pass", status("POST /api/runs", `{"tables": ["salaries"]}`))
	f.write(strings.Replace(f.file(), "source: ledger", "source: ledger\n    table: main.salaries", 1))
	assert.Equal(t, "changed", status("GET /", ""))
	assert.Equal(t, "pass", status("POST /api/runs", `{"tables": ["salaries"]}`))

	author.want(204, "DELETE "+address)
	assert.Equal(t, "changed", status("POST /api/quality-checks", `{"id": "salaries-many", "table": "salaries", "rule": "volumetric", "properties": {"bounds": "inferred"}}`))
}

func TestARunOfAPastDayLeavesTodaysStatus(t *testing.T) {
	author := newFixture(t).as(store.Author)
	author.want(200, "PUT /api/quality-checks/per-day", `{"properties": {"lookback": 1}}`)
	after := func(at string) any {
		author.want(200, "POST /api/runs", `{"tables": ["orders"], "at": "`+at+`"}`)
		return author.want(200, "GET /api/tables/orders").JSON["checks"].([]any)[0].(map[string]any)["latest"]
	}
	assert.Equal(t, "fail", after("2026-03-11"), "there is no later one")
	assert.Equal(t, []any{"pass", "pass"}, []any{after(""), after("2026-03-21")})
	author.at(now.AddDate(0, 0, 1))
	assert.Equal(t, []any{"fail", "fail"}, []any{after(""), after("2026-03-31")})
}

func TestTheOverviewSaysWhatIsWrongNowSinceWhenAndWhy(t *testing.T) {
	author := newFixture(t).as(store.Author)
	assert.Contains(t, author.want(200, "GET /").Text, "No incident is ongoing")
	author.want(200, "PUT /api/quality-checks/per-day", `{"properties": {"lookback": 1}}`)
	for _, at := range []string{"2026-03-11", "2026-03-21"} {
		author.want(200, "POST /api/runs", `{"tables": ["orders"], "at": "`+at+`"}`)
	}
	author.want(201, "POST /api/quality-checks", `{"id": "few", "table": "salaries", "rule": "volumetric", "properties": {"comparison": "absolute_value", "min": 9}}`)
	author.want(200, "PUT /api/quality-checks/salaries-many", `{"properties": {"min": 1}}`)
	author.want(200, "POST /api/runs")

	overview := author.want(200, "GET /")
	assert.Equal(t, []string{"salaries", "orders"}, overview.found(`<h2><a [^>]*>([^<]*)`), "a failure comes before two old anomalies")
	assert.Equal(t, []string{"salaries"}, overview.found(`<h3><a href="/anomalies/3">([^<]*)`))
	assert.Len(t, overview.found(`(class="problem")`), 1)
	assert.Contains(t, overview.found(`class="reasons"><p><a [^>]*>(.*?)</p>`)[0], "few</a> Table 'salaries' has 3 rows")
	assert.Equal(t, []string{"Since Tue 31 Mar 2026 (6 hours ago)", "Still wrong since Tue 10 Mar 2026 (21 days ago)"}, overview.found(`class="why"[^>]*><strong>([^<]*)`))
	assert.Equal(t, []string{"Acknowledge", "Accept as normal"}, overview.found(`<button data-act="[^"]*">([^<]*)`))
	assert.NotContains(t, author.as(store.Reporter).want(200, "GET /").Text, "data-act")
	assert.Equal(t, []string{"few"}, author.want(200, "GET /tables/salaries").found(`<figcaption>\s*<h2>([^<]*)`))

	author.want(200, "PUT /api/anomalies/3", `{"status": "acknowledged", "note": "on it"}`)
	incident := author.want(200, "GET /anomalies/3")
	assert.Len(t, incident.bars("anomalous"), 1)
	assert.Equal(t, []string{"acknowledged", "raised"}, incident.found(`Anomaly 3 (\w+)</p>`))
}

func TestAReportSaysWhatItLeavesOutAndHidesNoFailure(t *testing.T) {
	f := newFixture(t)
	author := f.as(store.Author)
	author.want(200, "PUT /api/quality-checks/idea", `{"status": "active", "tags": ["ideas"]}`)
	require.NoError(t, os.Remove(filepath.Join(f.dir, "ledger.duckdb")))
	author.want(200, "POST /api/runs")

	tagged := f.report(pages.ReportOptions{Selector: checks.Selector{Tags: []string{"ideas"}}})
	assert.Contains(t, tagged.Text, "only the checks with the tag ideas")
	assert.Contains(t, tagged.Text, "<dt>Active anomalies</dt><dd>0</dd>")
	assert.NotRegexp(t, `per-day|class="square bad"`, tagged.Text)

	offline := f.report(pages.ReportOptions{Offline: true})
	assert.Len(t, offline.bars("anomalous"), 2)
	assert.ElementsMatch(t, []string{"fail", "pass", "error"}, offline.found(`class="latest">.*?class="pill (\w+)`))
	assert.Len(t, offline.found(`class="reasons">.*(ledger.duckdb|6.667%)`), 4, "on the cover, and on each table's sheet")
}

func TestAResultOfTheSchedulersCopyOfACheckIsCurrent(t *testing.T) {
	f := newFixture(t)
	r := f.config.Current(t.Context())
	patient := r.Config.Table("orders").Clone().Checks[0]
	patient.LateBy = 6 * time.Hour
	_, err := r.RunEach(t.Context(), []*checks.Check{patient}, checks.Moment{Clock: now})
	require.NoError(t, err)
	assert.Contains(t, f.as(store.Reporter).want(200, "GET /api/tables/orders").Text, `{"id":"per-day","latest":"fail"}`)
}
