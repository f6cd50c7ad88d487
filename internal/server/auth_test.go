package server

import (
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rowcall/rowcall/runner/store"
)

func TestEveryRouteNeedsAToken(t *testing.T) {
	f := newFixture(t)
	wrong := client{f, http.Header{"Authorization": {"Bearer rct_WRONG"}}}
	for _, pattern := range slices.Concat(slices.Collect(maps.Keys(f.api())), slices.Collect(maps.Keys(f.pages()))) {
		line := strings.NewReplacer("{id}", "1", "{key}", "orders", "{$}", "").Replace(pattern)
		assert.Equal(t, "Bearer", f.stranger().want(401, line).Header.Get("WWW-Authenticate"))
		assert.Contains(t, wrong.want(401, line).Header.Get("Content-Security-Policy"), "default-src 'none'")
	}
	assert.JSONEq(t, `{"status": "ok"}`, f.stranger().want(200, "GET /healthz").Text)
}

func TestRoles(t *testing.T) {
	f := newFixture(t)
	reporter, drafter, author := f.as(store.Reporter), f.as(store.Drafter), f.as(store.Author)
	author.want(200, "POST /api/runs")
	const create = `{"table": "orders", "template": "daily", "properties": {"min": 1}`
	for _, step := range []struct {
		least      client
		status     int
		line, body string
	}{
		{drafter, 201, "POST /api/quality-checks", create + `, "id": "a", "status": "draft"}`},
		{drafter, 200, "PUT /api/quality-checks/a", `{"properties": {"min": 2}}`},
		{author, 200, "PUT /api/quality-checks/a", `{"status": "active"}`},
		{author, 200, "PUT /api/quality-checks/a", `{"status": "draft"}`},
		{author, 200, "PUT /api/quality-checks/a", `{"status": "archived"}`},
		{author, 200, "PUT /api/quality-checks/a", `{"tags": ["x"]}`},
		{author, 204, "DELETE /api/quality-checks/idea", ""},
		{author, 201, "POST /api/quality-checks", create + `}`},
		{author, 200, "POST /api/tables/orders/measurement", ""},
		{author, 200, "PUT /api/tables/orders", `{"track_volume": false}`},
		{author, 200, "PUT /api/anomalies/1", `{"status": "resolved"}`},
		{author, 201, "POST /api/mutes", `{"tables": ["orders"], "until": "2026-04-09T00:00:00Z", "reason": "backfill"}`},
		{author, 204, "DELETE /api/mutes/1", ""},
		{author, 200, "POST /api/runs", "{}"},
	} {
		before := f.file()
		reporter.want(403, step.line, step.body)
		if step.least.header.Get("Authorization") != drafter.header.Get("Authorization") {
			drafter.want(403, step.line, step.body)
		}
		require.Equal(t, before, f.file())
		step.least.want(step.status, step.line, step.body)
	}
	author.want(201, "POST /api/quality-checks", create+`, "id": "b", "status": "draft"}`)
	drafter.want(403, "PUT /api/quality-checks/b", `{"status": null}`)
}

func TestATokenSeesOnlyItsSources(t *testing.T) {
	f := newFixture(t)
	all, shop, nothing := f.as(store.Author), f.as(store.Author, "shop"), f.as(store.Author, "gone")
	run := all.want(200, "POST /api/runs", `{"tables": ["salaries"]}`).JSON["id"].(string)
	all.want(200, "GET /api/runs/"+run)
	const mute = `{"until": "2026-04-09T00:00:00Z", "reason": "backfill", `
	shop.want(200, "POST /api/runs")
	assert.Equal(t, "active", all.want(200, "GET /api/anomalies/1").JSON["status"], "a run of some sources closes nothing of the others")
	all.want(201, "POST /api/mutes", mute+`"tables": ["salaries"]}`)
	all.want(201, "POST /api/mutes", mute+`"tables": ["orders"], "checks": ["per-day", "salaries-many"]}`)
	shop.want(422, "POST /api/mutes", mute+`"tables": ["salaries"]}`)
	shop.want(422, "POST /api/mutes", mute+`"tags": ["payroll"]}`)
	for _, line := range []string{
		"GET /", "GET /anomalies", "GET /metrics", "GET /api/tables", "GET /api/quality-checks", "GET /api/quality-checks?tag=payroll",
		"GET /api/measurements", "GET /api/results", "GET /api/results?check=salaries-many", "GET /api/anomalies",
		"GET /api/anomalies?table=salaries", "GET /api/mutes", "POST /api/runs",
	} {
		assert.Contains(t, all.want(200, line).Text, "salaries", line)
		assert.NotRegexp(t, "salaries|payroll|ledger", shop.want(200, line).Text, line)
		status := 200
		if line == "POST /api/runs" { // It has no check to run.
			status = 422
		}
		assert.NotRegexp(t, "salaries|orders", nothing.want(status, line).Text, line)
	}
	for _, line := range []string{
		"GET /tables/salaries", "GET /tables/salaries/chart", "GET /tables/orders?check=salaries-many", "GET /anomalies/1",
		"GET /api/tables/salaries", "PUT /api/tables/salaries", "POST /api/tables/salaries/measurement", "GET /api/anomalies/1",
		"PUT /api/anomalies/1", "GET /api/quality-checks/salaries-many", "GET /api/quality-checks/salaries-many/sql",
		"PUT /api/quality-checks/salaries-many", "DELETE /api/quality-checks/salaries-many", "GET /api/runs/" + run, "DELETE /api/mutes/1",
	} {
		shop.want(404, line)
	}
	assert.NotContains(t, shop.want(422, "POST /api/runs", `{"tables": ["salarie"]}`).Text, "salaries")
	shop.want(422, "POST /api/quality-checks", `{"table": "salaries", "rule": "volumetric", "properties": {"bounds": "inferred"}}`)
	assert.Equal(t, shopConfig, f.file())
}

// session follows a sign-in's answer, and returns a client with its cookie.
func (f *fixture) session(signedIn answer) client {
	cookie, err := http.ParseSetCookie(signedIn.Header.Get("Set-Cookie"))
	require.NoError(f, err)
	assert.True(f, cookie.HttpOnly)
	return client{f, http.Header{"Cookie": {cookie.Name + "=" + cookie.Value}}}
}

func TestTheFirstStartsLinkWorksOnce(t *testing.T) {
	f := newFixture(t)
	path, err := f.SignInPath(t.Context())
	require.NoError(t, err)
	browser := f.session(f.stranger().want(303, "GET "+path))
	assert.Contains(t, f.stranger().want(401, "GET "+path).Text, "not valid")
	browser.want(200, "PUT /api/quality-checks/idea", `{"tags": ["a"]}`)

	for name, value := range map[string]string{"Sec-Fetch-Site": "same-site", "Origin": "http://elsewhere.example"} {
		browser.header.Set(name, value)
		browser.want(403, "DELETE /api/quality-checks/idea")
		browser.want(403, "POST /sign-out")
		browser.header.Del(name)
	}
	browser.want(303, "POST /sign-out")
	browser.want(401, "GET /")

	f.as(store.Reporter)
	path, err = f.SignInPath(t.Context())
	require.NoError(t, err)
	assert.Empty(t, path)
}

func TestRevokingATokenEndsItsSessions(t *testing.T) {
	f := newFixture(t)
	_, secret, err := f.store.CreateToken(t.Context(), "wall", store.Reporter, nil, now)
	require.NoError(t, err)
	form := client{f, http.Header{"Content-Type": {"application/x-www-form-urlencoded"}}}
	form.want(401, "POST /sign-in", "token=wrong")
	browser := f.session(form.want(303, "POST /sign-in", "token="+secret))
	browser.want(200, "GET /")
	require.NoError(t, f.store.RevokeToken(t.Context(), "wall", now))
	browser.want(401, "GET /")
}

func TestSigningInLeadsBackToThePage(t *testing.T) {
	f := newFixture(t)
	_, secret, err := f.store.CreateToken(t.Context(), "wall", store.Reporter, nil, now)
	require.NoError(t, err)
	const page, next = "/tables/orders?check=idea&timeframe=week", `name="next" value="([^"]*)`
	form := client{f, http.Header{"Content-Type": {"application/x-www-form-urlencoded"}}}
	assert.Equal(t, []string{page}, form.want(401, "GET "+page).found(next))
	assert.Equal(t, []string{page}, form.want(401, "POST /sign-in", "token=wrong&next="+url.QueryEscape(page)).found(next))
	for given, want := range map[string]string{page: page, "": "/", "//elsewhere.example": "/", `/\elsewhere.example`: "/", "https://elsewhere.example/": "/", "/\t/a": "/"} {
		assert.Equal(t, want, form.want(303, "POST /sign-in", "token="+secret+"&next="+url.QueryEscape(given)).Header.Get("Location"))
	}
}

func TestATokenSeesNothingOfWhatAKeyStoodForInAnotherSource(t *testing.T) {
	f := newFixture(t)
	all, shop := f.as(store.Author), f.as(store.Author, "shop")
	all.want(200, "POST /api/runs", `{"tables": ["salaries"]}`)
	refusal := shop.want(422, "POST /api/quality-checks", `{"id": "salaries-many", "table": "orders", "template": "daily", "properties": {"min": 1}}`)
	assert.NotRegexp(t, "salaries|yaml|taken", refusal.Text)

	f.write(strings.NewReplacer("source: ledger", "source: shop\n    table: orders", "id: salaries-many", "id: other").Replace(shopConfig))
	assert.Contains(t, all.want(200, "GET /api/anomalies").Text, "salaries-many")
	for _, path := range []string{"/", "/tables/salaries", "/anomalies", "/api/anomalies", "/api/results", "/api/tables/salaries", "/api/measurements"} {
		assert.NotRegexp(t, `salaries-many|ledger|"count":3|"active":1|has 3 rows`, shop.want(200, "GET "+path).Text, path)
	}
	for _, line := range []string{"GET /anomalies/1", "GET /api/anomalies/1", "PUT /api/anomalies/1"} {
		shop.want(404, line)
	}
}

func TestARunDiscoversNoTableOfAnotherSource(t *testing.T) {
	f := newFixture(t)
	f.write(shopConfig[:strings.Index(shopConfig, "  salaries:")] + `discover: [{source: ledger, tables: ["*"]}]`)
	shop := f.as(store.Author, "shop")
	assert.NotContains(t, shop.want(200, "POST /api/runs", "{}").Text, "salaries")
	assert.Contains(t, f.as(store.Author).want(200, "POST /api/runs", "{}").Text, "salaries-schema")
	f.config.Reload(t.Context())
	assert.NotContains(t, shop.want(200, "POST /api/runs", "{}").Text, "salaries")
	assert.NotContains(t, shop.want(200, "GET /api/tables").Text, "salaries")
	assert.Contains(t, f.as(store.Reporter, "ledger").want(200, "GET /").Text, "salaries")
	f.as(store.Author).want(200, "GET /tables/salaries")
	f.as(store.Author).want(409, "PUT /api/quality-checks/salaries-schema", `{"status": "archived"}`)
}
