package server

import (
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rowcall/rowcall/checks"
	"github.com/rowcall/rowcall/runner/store"
)

func TestAnUpdateKeepsWhatItLeavesOut(t *testing.T) {
	author := newFixture(t).as(store.Author)
	before := author.want(200, "GET /api/quality-checks/per-day")
	assert.JSONEq(t, `{"id": "per-day", "table": "orders", "rule": "time_distribution_size", "field": "created_at",
		"filter": "channel == \"web\"", "status": "active", "tags": ["sales"], "assignee": null, "template": "daily", "description": null,
		"severity": "error", "environments": [], "inferred": false, "properties": {"interval": "daily", "min": 5, "max": 15, "lookback": 30}}`, before.Text)

	assert.Equal(t, before.Text, author.want(200, "PUT /api/quality-checks/per-day", before.Text).Text)
	assert.Equal(t, shopConfig, author.file())

	after := author.want(200, "PUT /api/quality-checks/per-day", `{"properties": {"min": 1, "max": null}}`)
	assert.Equal(t, map[string]any{"interval": "daily", "min": 1.0, "lookback": 30.0}, after.JSON["properties"])
	assert.Equal(t, after.Text, author.want(200, "GET /api/quality-checks/per-day").Text)
	assert.Equal(t, strings.NewReplacer("min: 5", "min: 1", "        max: 15\n", "").Replace(shopConfig), author.file())
}

func TestACheckOfAnotherEnvironmentIsListedAndDoesNotRun(t *testing.T) {
	author := newFixture(t).as(store.Author)
	author.want(200, "PUT /api/quality-checks/per-day", `{"environments": ["prod"]}`)
	limited := author.want(200, "GET /api/quality-checks/per-day").JSON
	assert.Equal(t, []any{"active", []any{"prod"}}, []any{limited["status"], limited["environments"]})
	assert.Contains(t, author.want(422, "POST /api/runs", `{"checks": ["per-day"]}`).Text, "limited to other environments")
	assert.NotContains(t, author.want(200, "POST /api/runs", `{}`).Text, "per-day")
	assert.NotContains(t, author.want(200, "GET /metrics").Text, "per-day")

	author.want(200, "PUT /api/quality-checks/per-day", `{"environments": []}`)
	assert.Contains(t, author.want(200, "POST /api/runs", `{}`).Text, "per-day")
}

func TestRefusedEditsChangeNothing(t *testing.T) {
	author := newFixture(t).as(store.Author)
	for body, reason := range map[string]string{
		`{"rule": "freshness"}`:                  "rule cannot change",
		`{"table": "salaries"}`:                  "table cannot change",
		`{"template": null}`:                     "template cannot change",
		`{"id": "other"}`:                        "id cannot change",
		`{"filter": "chanel == 'web'"}`:          "chanel",
		`{"filter": "channel =="}`:               "",
		`{"field": "channel"}`:                   "needs a date or a timestamp",
		`{"properties": {"min": 99}}`:            "above max",
		`{"properties": {"weeks": 3}}`:           "not a key of",
		`{"properties": {"status": "archived"}}`: "unknown property",
		`{"properties": 3}`:                      "must be an object",
		`{"min": 1}`:                             "belongs in properties",
		`{"file": "other.csv"}`:                  "unknown key",
		`{"source": "${HOME}"}`:                  "unknown key",
	} {
		assert.Contains(t, author.want(422, "PUT /api/quality-checks/per-day", body).JSON["error"], reason, body)
	}
	for _, body := range []string{`{"status"`, `[]`, `null`, `{} {}`} {
		author.want(400, "PUT /api/quality-checks/per-day", body)
	}
	author.want(413, "PUT /api/quality-checks/per-day", `{"description": "`, strings.Repeat("x", maxBody), `"}`)
	author.want(404, "PUT /api/quality-checks/absent", `{}`)
	author.want(400, "PUT /api/quality-checks/per-day?dry_run=1", `{"status": "archived"}`)
	author.want(400, "DELETE /api/quality-checks/per-day?dryrun=true")
	author.want(422, "PUT /api/tables/orders", `{"source": "ledger"}`)
	author.want(422, "PUT /api/tables/orders", `{"file": "other.csv"}`)
	author.want(200, "PUT /api/quality-checks/per-day?dry_run=true", `{"status": "archived"}`)
	author.want(200, "POST /api/quality-checks?dry_run=true", `{"table": "orders", "template": "daily", "properties": {"min": 1}}`)
	assert.Equal(t, shopConfig, author.file())

	require.NoError(t, os.Chmod(filepath.Join(author.dir, checks.FileName), 0o444))
	author.want(409, "PUT /api/quality-checks/per-day", `{"status": "archived"}`)
}

func TestCreateAndDelete(t *testing.T) {
	author := newFixture(t).as(store.Author)
	const body = `{"id": "fresh/eu", "table": "orders", "rule": "freshness", "field": "created_at", "properties": {"max_age": "1d"}}`
	address := author.want(201, "POST /api/quality-checks", body).Header.Get("Location")
	assert.Equal(t, "fresh/eu", author.want(200, "GET "+address).JSON["id"])
	assert.Contains(t, author.want(200, "GET "+address+"/sql").JSON["sql"], `max("created_at")`)
	author.want(422, "POST /api/quality-checks", body)
	author.want(422, "POST /api/quality-checks", `{"table": "absent", "rule": "freshness"}`)
	author.want(204, "DELETE "+address)
	author.want(404, "GET "+address)
	assert.Equal(t, shopConfig, author.file())
}

func TestEditsAtOnceLoseNothing(t *testing.T) {
	author := newFixture(t).as(store.Author)
	var edits sync.WaitGroup
	for _, body := range []string{`{"assignee": "kim"}`, `{"tags": ["a"]}`, `{"properties": {"min": 2}}`, `{"properties": {"max": 99}}`} {
		edits.Go(func() { assert.Equal(t, 200, author.do("PUT /api/quality-checks/per-day", body).Status) })
	}
	edits.Wait()
	check := author.want(200, "GET /api/quality-checks/per-day").JSON
	assert.Equal(t, "kim [a] map[interval:daily lookback:30 max:99 min:2]", fmt.Sprintf("%v %v %v", check["assignee"], check["tags"], check["properties"]))
}

func TestOnlyEditsThatNeedColumnsNeedTheWarehouse(t *testing.T) {
	author := newFixture(t).as(store.Author)
	require.NoError(t, os.Remove(filepath.Join(author.dir, "shop.duckdb")))
	author.want(503, "PUT /api/quality-checks/per-day", `{"filter": "chanel == 'app'"}`)
	author.want(200, "PUT /api/quality-checks/per-day", `{"status": "archived", "properties": {"min": 1, "lookback": 7, "exclude": ["sunday"]}}`)
	author.want(503, "PUT /api/quality-checks/per-day", `{"status": "active"}`)
}

func TestEditingAnInferredCheckAuthorsIt(t *testing.T) {
	f := newFixture(t)
	author, drafter := f.as(store.Author), f.as(store.Drafter)
	f.measure("orders", 25)
	assert.Equal(t, true, author.want(200, "PUT /api/tables/orders", `{"infer_checks": true}`).JSON["infer_checks"])
	const address = "/api/quality-checks/orders-inferred-1d"
	assert.Equal(t, true, author.want(200, "GET "+address).JSON["inferred"])
	assert.Contains(t, author.want(200, "GET /").Text, "<small>inferred</small>")

	author.want(409, "DELETE "+address)
	drafter.want(403, "PUT "+address, `{"status": "draft"}`)
	drafter.want(422, "POST /api/quality-checks",
		`{"id": "orders-inferred-1d", "table": "salaries", "rule": "volumetric", "status": "draft", "properties": {"bounds": "inferred"}}`)

	edited := author.want(200, "PUT "+address, `{"properties": {"comparison": "absolute_change", "min": 1}}`).JSON
	assert.Equal(t, false, edited["inferred"])
	assert.Equal(t, map[string]any{"comparison": "absolute_change", "min": 1.0, "window": 1.0}, edited["properties"])
	assert.Equal(t, []any{"per-day", "idea", "orders-inferred-1d"}, author.want(200, "GET /api/quality-checks?table=orders").pluck("id"))
}

func TestHandEdits(t *testing.T) {
	f := newFixture(t)
	author, limited := f.as(store.Author), f.as(store.Author, "shop")
	f.write(strings.Replace(shopConfig, "id: idea", "id: renamed", 1))
	author.want(200, "GET /api/quality-checks/renamed")

	for text, reason := range map[string]string{
		strings.Replace(shopConfig, "min: 100", "salaries_minimum: 100", 1): "salaries_minimum",
		strings.Replace(shopConfig, `== "web"`, "==", 1):                    "rowcall.yaml:16",
		shopConfig + "store: other.db\n":                                    "restart",
	} {
		f.write(text)
		author.want(200, "GET /api/quality-checks/renamed")
		assert.Contains(t, author.want(200, "GET /api/status").JSON["config_error"], reason)
		assert.Contains(t, author.want(200, "GET /").Text, reason)
		assert.Contains(t, author.want(200, "GET /metrics").Text, "rowcall_config_broken 1")
		assert.NotContains(t, limited.want(200, "GET /").Text, reason)
	}
	f.write(shopConfig + "salaries: [")
	assert.NotContains(t, limited.want(409, "PUT /api/quality-checks/per-day", `{"tags": []}`).Text, "salaries")

	f.write(shopConfig)
	assert.Nil(t, author.want(200, "GET /api/status").JSON["config_error"])
	author.want(200, "GET /api/quality-checks/idea")
}

func TestAChangedConditionIsHeldAgainstTheColumns(t *testing.T) {
	author := newFixture(t).as(store.Author)
	author.want(201, "POST /api/quality-checks", `{"id": "web", "table": "orders", "rule": "share", "properties": {"condition": "channel == 'web'", "min": 9}}`)
	author.want(422, "PUT /api/quality-checks/web", `{"properties": {"condition": "chanel == 'web'"}}`)
}

func TestAHangingWarehouseHoldsUpNoOtherEdit(t *testing.T) {
	silent, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	f := newFixture(t)
	f.write(strings.Replace(shopConfig, "duckdb:ledger.duckdb", "postgres://me@"+silent.Addr().String()+"/ledger?sslmode=disable", 1))
	author, answered := f.as(store.Author), make(chan int)
	go func() {
		answered <- author.do("PUT /api/quality-checks/salaries-many", `{"filter": "range > 0"}`).Status
	}()
	waiting, err := silent.Accept()
	require.NoError(t, err)

	start := time.Now()
	author.want(200, "PUT /api/quality-checks/per-day", `{"filter": "channel == 'app'"}`)
	assert.Less(t, time.Since(start), lookupTimeout/4)
	require.NoError(t, errors.Join(silent.Close(), waiting.Close()))
	assert.Equal(t, 503, <-answered)
}

func TestAChangeCanDependOnWhatItsSenderSaw(t *testing.T) {
	f := newFixture(t)
	f.measure("orders", 25)
	author := f.as(store.Author)
	author.want(200, "POST /api/runs")
	for _, c := range [][3]string{
		{"/api/tables/orders", `{"infer_checks": true}`, `{"track_volume": false}`},
		{"/api/quality-checks/orders-inferred-1d", `{"tags": ["a"]}`, `{"tags": ["b"]}`},
		{"/api/quality-checks/per-day", `{"tags": ["sales", "eu"]}`, `{"tags": ["sales", "us"]}`},
		{"/api/anomalies/1", `{"status": "discarded"}`, `{"status": "resolved"}`},
	} {
		stale := author.having(author.want(200, "GET "+c[0]))
		changed := stale.want(200, "PUT "+c[0], c[1])
		stale.want(412, "PUT "+c[0], c[2])
		assert.Equal(t, changed.Text, author.want(200, "GET "+c[0]).Text)
		author.having(changed).want(200, "PUT "+c[0], c[1])
	}
	stale := author.having(author.want(200, "GET /api/quality-checks/idea"))
	f.write(strings.Replace(f.file(), "status: draft", "status: active", 1))
	stale.want(412, "DELETE /api/quality-checks/idea")

	seen := author.having(author.want(200, "GET /api/anomalies/2"))
	author.want(200, "POST /api/runs", `{"tables": ["salaries"]}`)
	seen = author.having(seen.want(200, "PUT /api/anomalies/2", `{"assignee": "kim"}`))
	f.at(now.AddDate(0, 0, 1))
	author.want(200, "POST /api/runs", `{"tables": ["salaries"]}`)
	seen.want(412, "PUT /api/anomalies/2", `{"status": "discarded"}`) // It has gained a day.
}

func TestNamesOfDotsHaveAddresses(t *testing.T) {
	author := newFixture(t).as(store.Author)
	for id, part := range map[string]string{"..": "~..", ".": "~.", "~..": "~~.."} {
		address := author.want(201, "POST /api/quality-checks", `{"id": "`+id+`", "table": "orders", "template": "daily", "properties": {"min": 1}}`).Header.Get("Location")
		assert.Equal(t, "/api/quality-checks/"+part, address)
		assert.Contains(t, author.want(200, "GET /tables/orders?check="+id).found(`action="([^"]*)`), address)
		author.want(204, "DELETE "+address)
	}
	assert.Equal(t, shopConfig, author.file())
}

func TestADryRunCanBacktest(t *testing.T) {
	drafter := newFixture(t).as(store.Drafter)
	failed := func(got answer) (days []any) {
		require.Len(t, got.JSON["backtest"], 30)
		for _, result := range got.JSON["backtest"].([]any) {
			if result := result.(map[string]any); result["status"] == "fail" {
				days = append(days, result["day"])
			}
		}
		return days
	}
	const query = "?dry_run=true&backtest=true"
	assert.Equal(t, []any{"2026-03-17", "2026-03-20"}, failed(drafter.want(200, "PUT /api/quality-checks/idea"+query, `{}`)))
	assert.Equal(t, []any{"2026-03-20"}, failed(drafter.want(200, "PUT /api/quality-checks/idea"+query, `{"properties": {"limit": 90}}`)))
	assert.Equal(t, []any{"2026-03-10"}, failed(drafter.want(200, "POST /api/quality-checks"+query,
		`{"table": "orders", "template": "daily", "status": "draft", "properties": {"min": 5, "lookback": 1}}`)))
	drafter.want(400, "PUT /api/quality-checks/idea?backtest=true", `{"tags": ["a"]}`)
	assert.Equal(t, shopConfig, drafter.file())
}
