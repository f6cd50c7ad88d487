package server

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/rowcall/rowcall/checks"
	"github.com/rowcall/rowcall/internal/testenv"
	"github.com/rowcall/rowcall/runner/store"
	"github.com/rowcall/rowcall/runner/store/storetest"
)

// BenchmarkServer times requests over loopback, with 1,000 tables, 3,000 checks and three years of daily results in SQLite.
func BenchmarkServer(b *testing.B) {
	const tables = 1000
	config := "sources: {big: 'duckdb:big.duckdb', small: 'duckdb:small.duckdb'}\ntables:\n"
	for n := range tables {
		source := "big"
		if n%100 == 0 {
			source = "small"
		}
		config += strings.ReplaceAll(fmt.Sprintf(`  KEY:
    source: %s
    checks:
      - {id: KEY-volume, rule: volumetric, comparison: absolute_value, min: 1000, tags: [team%d]}
      - {id: KEY-fresh, rule: freshness, field: at, max_age: 1d}
      - {id: KEY-daily, rule: time_distribution_size, field: at, interval: daily, min: 1}
`, source, n%7), "KEY", storetest.Table(n))
	}
	dir := b.TempDir()
	require.NoError(b, os.WriteFile(filepath.Join(dir, checks.FileName), []byte(config), 0o644))
	loaded, err := checks.Load(dir)
	require.NoError(b, err)
	batch := storetest.Batch(tables, now)
	for i, result := range batch.Results {
		batch.Results[i].Stamp = loaded.Check(result.Check).Stamp()
	}
	storetest.Fill(b, filepath.Join(dir, "history.db"), batch, 3*365)
	f := serve(b, dir)

	measure := func(name string, c client, paths ...string) {
		for _, path := range paths {
			b.Run(name+path, func(b *testing.B) {
				size := len(c.want(200, "GET "+path).Text)
				for b.Loop() {
					c.want(200, "GET "+path)
				}
				b.ReportMetric(float64(size)/1000, "kB")
			})
		}
	}
	lists := []string{"/", "/anomalies?status=all", "/api/measurements", "/api/results", "/api/results?status=fail", "/api/anomalies"}
	measure("all", f.as(store.Author), append(lists,
		"/?q=t09&tag=team3", "/tables/t0100", "/tables/t0100?timeframe=year", "/anomalies", "/anomalies/1",
		"/api/quality-checks", "/api/tables", "/api/results?check=t0100-fresh", "/metrics")...)
	measure("990 tables", f.as(store.Author, "big"), lists...)
	measure("10 tables", f.as(store.Author, "small"), lists...)
}

// BenchmarkGroups times the charts of 1,000 groups, counted anew each time in a DuckDB table of 2.4M rows.
func BenchmarkGroups(b *testing.B) {
	f := newFixture(b)
	testenv.Exec(b, "duckdb:"+filepath.Join(f.dir, "shop.duckdb"), `CREATE OR REPLACE TABLE orders AS
		SELECT TIMESTAMP '2026-03-30 23:00' - to_hours(hour) AS created_at, shop FROM range(2400) hours (hour), range(1000) shops (shop) WHERE shop > 0 OR hour > 47`)
	f.write(`{sources: {shop: "duckdb:shop.duckdb"}, tables: {orders: {checks: [
		{id: fixed, rule: time_distribution_size, field: created_at, interval: daily, lookback: 7, min: 1, group_by: shop},
		{id: inferred, rule: volumetric, field: created_at, bounds: inferred, group_by: shop},
		{id: hourly, rule: time_distribution_size, field: created_at, interval: hourly, lookback: 3, bounds: inferred, group_by: shop}]}}}`)
	author := f.as(store.Author)
	author.want(200, "POST /api/runs")
	for _, path := range []string{"?check=fixed", "/chart?check=fixed", "/chart?check=inferred", "/chart?check=inferred&timeframe=year", "/chart?check=hourly"} {
		b.Run(path, func(b *testing.B) {
			for b.Loop() {
				f.at(f.now().Add(3 * time.Minute))
				require.NotEmpty(b, author.want(200, "GET /tables/orders"+path).bars("anomalous"))
			}
		})
	}
}
