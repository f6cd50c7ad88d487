package server

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/rowcall/rowcall/internal/testenv"
	"github.com/rowcall/rowcall/runner/store"
)

func TestExplainingShowsOnlyTheNamedColumns(t *testing.T) {
	f := newFixture(t)
	testenv.Exec(t, "duckdb:"+filepath.Join(f.dir, "shop.duckdb"), "ALTER TABLE orders ADD country text", "ALTER TABLE orders ADD buyer text",
		"INSERT INTO orders SELECT TIMESTAMP '2026-03-30 12:00', 'web', 'JP', 'Kim' FROM range(90)")
	f.write(strings.Replace(shopConfig, "source: shop\n", "source: shop\n    explain_by: [country]\n", 1))
	f = serve(t, f.dir)
	author, reporter := f.as(store.Author), f.as(store.Reporter)
	assert.Contains(t, author.want(200, "POST /api/runs", `{"tables": ["orders"]}`).Text, `"slice":{"country":"JP"}`)
	assert.Contains(t, reporter.want(200, "GET /api/anomalies/1").Text, `"slice":{"country":"JP"}`)
	for _, page := range []string{"/", "/anomalies/1"} {
		assert.Regexp(t, `aria-label="Cause"><li>[^<]*JP`, reporter.want(200, "GET "+page).Text)
	}

	const path = "GET /api/anomalies/1/explanation"
	assert.Contains(t, reporter.want(200, path).Text, `"causes":[{"slice":{"country":"JP"},"count":90,"expected":0`)
	reporter.want(403, path+"?by=buyer")
	assert.Contains(t, author.want(200, path+"?by=buyer").Text, "Kim")
	author.want(422, path+"?by=nothing")
	f.as(store.Author, "ledger").want(404, path)
	reporter.want(404, "GET /api/anomalies/9/explanation")
}
