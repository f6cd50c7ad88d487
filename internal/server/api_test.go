package server

import (
	"context"
	"flag"
	"fmt"
	"maps"
	"net"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rowcall/rowcall/checks/rules"
	"github.com/rowcall/rowcall/runner"
	"github.com/rowcall/rowcall/runner/store"
)

// Every test's client checks the bodies. This one checks that the file has the same operations as the server.
func TestOpenAPIHasEveryOperation(t *testing.T) {
	document, _ := contract()
	var described []string
	for path, item := range document.Paths.Map() {
		for method := range item.Operations() {
			described = append(described, method+" "+path)
		}
	}
	f := newFixture(t)
	assert.ElementsMatch(t, append(slices.Collect(maps.Keys(f.api())), "GET /healthz"), described)
	assert.Equal(t, string(openAPI), f.as(store.Reporter).want(200, "GET /api/openapi.yaml").Text)
}

func TestARunLeavesResultsAndAnomalies(t *testing.T) {
	author := newFixture(t).as(store.Author)
	author.want(200, "POST /api/runs", `{"dry_run": true}`)
	assert.Empty(t, author.want(200, "GET /api/results").pluck("id"))
	author.want(422, "POST /api/runs", `{"at": "soon"}`)
	author.want(422, "POST /api/runs", `{"table": "orders"}`)

	assert.Contains(t, author.want(200, "POST /api/runs", `{"tags": ["sales"]}`).Text, "6.667% of the Daily time segments")
	assert.Equal(t, []any{"per-day"}, author.want(200, "GET /api/results?status=fail&since=2026-03-31T00:00:00Z").pluck("check"))
	assert.Empty(t, author.want(200, "GET /api/results?until=2026-03-31T00:00:00Z").pluck("check"))
	assert.Contains(t, author.want(200, "GET /metrics").Text, `rowcall_check_status{check="per-day",status="fail",table="orders"} 1`)

	assert.Equal(t, "kim", author.want(200, "PUT /api/anomalies/1", `{"assignee": "kim"}`).JSON["assignee"])
	anomaly := author.want(200, "PUT /api/anomalies/1", `{"status": "resolved"}`)
	assert.Equal(t, "kim", anomaly.JSON["assignee"])
	assert.Equal(t, anomaly.Text, author.want(200, "PUT /api/anomalies/1", author.want(200, "GET /api/anomalies/1").Text).Text)
	author.want(400, "PUT /api/anomalies/1?dry_run=true", `{"status": "active"}`)
	author.want(409, "PUT /api/anomalies/1", `{"status": "acknowledged"}`)
	author.want(422, "PUT /api/anomalies/1", `{"status": "done"}`)
	author.want(422, "PUT /api/anomalies/1", `{"assignee": "a\u0000"}`)
	author.want(200, "PUT /api/anomalies/1", `{"assignee": null}`)
	assert.Equal(t, []any{1.0}, author.want(200, "GET /api/anomalies?status=resolved&assignee=").pluck("id"))
}

func TestAcceptAndMute(t *testing.T) {
	author := newFixture(t).as(store.Author)
	const run = `{"tags": ["sales"]}`
	author.want(200, "POST /api/runs", run)
	accepted := author.want(200, "PUT /api/anomalies/1", `{"status": "accepted", "note": "a new shop"}`)
	assert.Contains(t, accepted.JSON["advice"], "would fit")
	assert.Contains(t, author.want(200, "GET /anomalies/1").Text, "a new shop")
	author.want(422, "PUT /api/anomalies/1", `{"status": "closed"}`)
	author.want(200, "PUT /api/anomalies/1", `{"status": "active"}`)
	assert.Equal(t, []any{true}, author.want(200, "GET /api/anomalies?incident=1").pluck("ongoing"))

	author.want(422, "POST /api/mutes", `{"tags": ["sales"], "until": "2027-01-01T00:00:00Z", "reason": "long"}`)
	author.want(201, "POST /api/mutes", `{"tags": ["sales"], "until": "2026-04-09T00:00:00Z", "reason": "backfill"}`)
	assert.Equal(t, []any{"backfill"}, author.want(200, "GET /api/mutes").pluck("reason"))
	author.want(200, "POST /api/runs", run)
	assert.Equal(t, []any{"per-day"}, author.want(200, "GET /api/results?status=muted").pluck("check"))
	author.want(204, "DELETE /api/mutes/1")
	author.want(404, "DELETE /api/mutes/1")
	assert.Equal(t, "2026-03-31T12:00:00Z", author.want(201, "POST /api/mutes", `{"tags": ["sales"], "for": "6h", "reason": "backfill"}`).JSON["until"])
	author.want(422, "POST /api/mutes", `{"tags": ["sales"], "for": "long", "reason": "backfill"}`)
}

func TestMeasureNow(t *testing.T) {
	author := newFixture(t).as(store.Author)
	assert.Nil(t, author.want(200, "GET /api/tables/orders").JSON["last_measurement"])
	assert.Contains(t, author.want(200, "POST /api/tables/orders/measurement").Text, `{"table":"orders","state":"measured","count":302}`)
	table := author.want(200, "GET /api/tables/orders").Text
	assert.Contains(t, table, `"count":302`)
	assert.Equal(t, table, author.want(200, "PUT /api/tables/orders", table).Text)
	assert.Equal(t, shopConfig, author.file())

	author.want(200, "PUT /api/tables/orders", `{"track_volume": false}`)
	author.want(409, "POST /api/tables/orders/measurement")
}

func TestPaging(t *testing.T) {
	f := newFixture(t)
	f.measure("orders", 5)
	reporter := f.as(store.Reporter)
	first := reporter.want(200, "GET /api/measurements?from=2026-03-27&limit=2")
	assert.Equal(t, []any{"2026-03-27", "2026-03-28"}, first.pluck("day"))
	assert.Equal(t, 2.0, first.JSON["next_offset"])
	last := reporter.want(200, "GET /api/measurements?from=2026-03-27&limit=2&offset=2")
	assert.Equal(t, []any{"2026-03-29", "2026-03-30"}, last.pluck("day"))
	assert.Nil(t, last.JSON["next_offset"])
	assert.Equal(t, []any{"idea"}, reporter.want(200, "GET /api/quality-checks?limit=1&offset=1").pluck("id"))
	assert.Empty(t, reporter.want(200, "GET /api/tables?offset=9").pluck("key"))
	for _, query := range []string{"limit=0", "limit=1001", "offset=-1", "status=good", "since=today", "tabel=orders"} {
		reporter.want(400, "GET /api/results?"+query)
	}
}

func TestRunsAreLimitedAndEndWithTheServer(t *testing.T) {
	f := newFixture(t)
	ctx, stop := context.WithCancel(t.Context())
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	served := make(chan error)
	go func() { served <- f.Serve(ctx, listener) }()
	f.url = "http://" + listener.Addr().String()
	author := f.as(store.Author)
	author.want(200, "POST /api/runs")

	var endless []*run
	for range maxRunning {
		started, err := f.runs.start(0, func(ctx context.Context) (*runner.Report, error) {
			<-ctx.Done()
			return &runner.Report{}, nil
		})
		require.NoError(t, err)
		endless = append(endless, started)
	}
	author.want(429, "POST /api/runs")
	stop()
	require.NoError(t, <-served)
	assert.Empty(t, slices.DeleteFunc(endless, (*run).isDone))
}

var update = flag.Bool("update", false, "rewrite the parts of openapi.yaml that follow from the rules")

func TestOpenAPIFollowsTheRules(t *testing.T) {
	var keys strings.Builder
	for _, key := range rules.Keys() {
		items := map[string]string{"array": ", items: {type: string}"}[key.Type()]
		kind := "type: " + key.Type()
		if key.Name == "against" {
			kind = `oneOf: [type: string, $ref: "#/components/schemas/Against"]`
		}
		fmt.Fprintf(&keys, "            %s: {%s, nullable: true%s, description: %q}\n", key.Name, kind, items, key.About)
	}
	text := regexp.MustCompile(`(?m)^    Rule: .*`).
		ReplaceAllLiteralString(string(openAPI), "    Rule: {type: string, enum: ["+strings.Join(rules.Names(), ", ")+"]}")
	text = regexp.MustCompile(`(The rule's own keys.*\n.*\n.*\n)( {12}.*\n)+`).ReplaceAllString(text, "${1}"+strings.ReplaceAll(keys.String(), "$", "$$"))
	if *update {
		require.NoError(t, os.WriteFile("openapi.yaml", []byte(text), 0o644))
		return
	}
	assert.Equal(t, text, string(openAPI), "go test -run OpenAPI -update rewrites it")
}
