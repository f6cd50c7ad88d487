//go:build cgo

package main

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rowcall/rowcall/internal/testenv"
)

const stoppedOrders = "model.shop.orders: error"

// dbtFolder is a project whose models orders and refunds each have a check that passes.
type dbtFolder struct {
	servedFolder
	ended time.Time // dbt's last invocation
}

func afterDBT(t *testing.T) *dbtFolder {
	f := &dbtFolder{servedFolder{t, t.TempDir()}, time.Date(2026, 4, 1, 5, 0, 0, 0, time.UTC)}
	testenv.Exec(t, "duckdb:"+filepath.Join(f.dir, "shop.duckdb"), "CREATE TABLE orders AS SELECT 1 AS id", "CREATE TABLE refunds AS FROM orders")
	f.write("dbt_project.yml", "profile: shop")
	f.write("profiles.yml", "shop: {target: dev, outputs: {dev: {type: duckdb, path: shop.duckdb}}}")
	f.write("rowcall.yaml", `tables:
  orders: {checks: [{id: total, rule: volumetric, comparison: absolute_value, min: 1}]}
  refunds: {checks: [{id: other, rule: volumetric, comparison: absolute_value, min: 1}]}`)
	f.write("target/manifest.json", `{"metadata": {"adapter_type": "duckdb"}, "nodes": {
		"model.shop.orders": {"unique_id": "model.shop.orders", "resource_type": "model", "relation_name": "shop.main.orders"},
		"model.shop.refunds": {"unique_id": "model.shop.refunds", "resource_type": "model", "relation_name": "shop.main.refunds"}}}`)
	return f
}

func (f *dbtFolder) write(name, text string) {
	require.NoError(f, os.MkdirAll(filepath.Dir(filepath.Join(f.dir, name)), 0o755))
	require.NoError(f, os.WriteFile(filepath.Join(f.dir, name), []byte(text), 0o644))
}

// runAfter runs rowcall after a build with outcomes of the form "id: status", and returns all that it prints.
func (f *dbtFolder) runAfter(code exitCode, flags string, outcomes ...string) string {
	f.Helper()
	var results []map[string]string
	for _, outcome := range outcomes {
		id, status, _ := strings.Cut(outcome, ": ")
		message := "Database Error\n  a row holds hunter2"
		if outcome == stoppedOrders {
			message += "\n  rowcall check total failed: Too few"
		}
		results = append(results, map[string]string{"unique_id": id, "status": status, "message": message})
	}
	encoded, err := json.Marshal(results)
	require.NoError(f, err)
	f.ended = f.ended.Add(time.Second)
	f.write("target/run_results.json", fmt.Sprintf(`{"metadata": {"generated_at": %q}, "args": {"which": "build"}, "results": %s}`,
		f.ended.Format(time.RFC3339), encoded))
	var stdout, stderr strings.Builder
	assert.Equal(f, code, f.execute(f.Context(), &stdout, &stderr, "run --dbt "+f.dir+" "+flags), "%s after %q:\n%s%s", flags, outcomes, &stdout, &stderr)
	assert.NotContains(f, stdout.String()+stderr.String(), "hunter2")
	return stdout.String() + stderr.String()
}

func TestARunIsNeverGreenerThanDBT(t *testing.T) {
	for outcome, want := range map[string]struct {
		code exitCode
		said string
	}{
		"model.shop.bare: error":               {exitError, "model bare (error)"},
		"model.shop.bare: partial success":     {exitError, "model bare (partial success)"},
		"model.shop.bare: not yet invented":    {exitError, "model bare (not yet invented)"},
		"model.shop.bare: skipped":             {exitError, "dbt skipped 1 node"},
		"seed.shop.countries: error":           {exitError, "seed countries (error)"},
		"snapshot.shop.history: error":         {exitError, "snapshot history (error)"},
		"operation.shop.on-run-end-0: error":   {exitError, "operation on-run-end-0 (error)"},
		"test.shop.unique_id.9c: error":        {exitError, "test unique_id.9c (error)"},
		"test.shop.unique_id.9c: fail":         {exitFailed, "test unique_id.9c (fail)"},
		"unit_test.shop.orders.one_day: fail":  {exitFailed, "unit_test orders.one_day (fail)"},
		stoppedOrders:                          {exitFailed, "a hook stopped model orders"},
		"test.shop.unique_id.9c: warn":         {exitOK, ""},
		"test.shop.unique_id.9c: pass":         {exitOK, ""},
		"exposure.shop.dashboard: no-op":       {exitOK, ""},
		"model.shop.bare: reused":              {exitOK, ""},
		"operation.shop.on-run-end-0: success": {exitOK, ""},
	} {
		f := afterDBT(t)
		for _, flags := range []string{"", "--table refunds", "--check other --dry-run"} {
			assert.Contains(t, f.runAfter(want.code, flags, outcome, "model.shop.refunds: success"), want.said)
		}
		for _, flags := range []string{"--allow-no-checks", "--allow-no-checks --check other"} {
			assert.Contains(t, f.runAfter(want.code, flags, outcome), want.said)
		}
		if want.code == exitOK {
			want.code, want.said = exitMistake, "pass --allow-no-checks"
		}
		assert.Contains(t, f.runAfter(want.code, "", outcome), want.said)
	}
}

func TestOnlyBadDataIsNotWorthARetry(t *testing.T) {
	f := afterDBT(t)
	f.runAfter(exitFailed, "", stoppedOrders, "model.shop.refunds: skipped")
	f.runAfter(exitFailed, "", "test.shop.unique_id.9c: fail", "model.shop.refunds: skipped")
	f.runAfter(exitError, "", stoppedOrders, "model.shop.bare: error")
}

func TestADiscardedAnomalyDoesNotHideABlockedLoad(t *testing.T) {
	f := afterDBT(t)
	f.runAfter(exitFailed, "", stoppedOrders)
	f.exits(exitOK, "anomalies discard 1")
	said := f.runAfter(exitFailed, "--format json", stoppedOrders)
	assert.Contains(t, said, `"status": "warn"`)
	assert.Contains(t, said, "a hook stopped model orders")
}

func TestAModelThatNeededNoBuildIsChecked(t *testing.T) {
	for _, status := range []string{"reused", "no-op"} {
		assert.Contains(t, afterDBT(t).runAfter(exitOK, "--format json", "model.shop.orders: "+status), `"status": "pass"`)
	}
}

// withMeta gives the model orders a check under meta.rowcall that fails, and adds a model that has no table.
func (f *dbtFolder) withMeta() {
	testenv.Exec(f.T, "duckdb:"+filepath.Join(f.dir, "shop.duckdb"), "ALTER TABLE orders ADD created_at DATE DEFAULT '2026-03-30'")
	f.write("target/manifest.json", `{"metadata": {"adapter_type": "duckdb"}, "nodes": {
		"model.shop.orders": {"unique_id": "model.shop.orders", "resource_type": "model", "relation_name": "shop.main.orders", "original_file_path": "models/schema.yml",
			"meta": {"rowcall": {"checks": [{"id": "in-meta", "rule": "volumetric", "field": "created_at", "comparison": "absolute_value", "min": 5}]}}},
		"model.shop.refunds": {"unique_id": "model.shop.refunds", "resource_type": "model", "relation_name": "shop.main.refunds", "meta": {"rowcall": {"infer_checks": true}}},
		"model.shop.inline": {"unique_id": "model.shop.inline", "resource_type": "model", "config": {"materialized": "ephemeral"}, "meta": {"rowcall": {"infer_checks": true}}}}}`)
}

func TestEveryCommandSeesMeta(t *testing.T) {
	for _, config := range []string{"", "sources: {own: 'duckdb:shop.duckdb'}\ntables: {own: {table: refunds}}", "tables: {own: {table: refunds}}"} {
		f := afterDBT(t)
		f.withMeta()
		if f.write("rowcall.yaml", config); config == "" {
			require.NoError(t, os.Remove(filepath.Join(f.dir, "rowcall.yaml")))
		}
		assert.Contains(t, f.exits(exitFailed, "backtest"), "1 check: 1 fired", config)
		assert.Regexp(t, `measured orders.*\nmeasured refunds`, f.exits(exitOK, "sweep"))
		assert.Contains(t, f.exits(exitOK, "suggest --table orders"), "orders:")
		assert.Contains(t, f.exits(exitOK, "compile --dbt "+f.dir), "in-meta")
		f.runAfter(exitFailed, "", "model.shop.orders: success")
		assert.Contains(t, f.runAfter(exitOK, "--table refunds", "model.shop.refunds: success"), "still being learned")
		assert.Contains(t, f.exits(exitOK, "anomalies accept 1"), "min: ")
		f.exits(exitMistake, "backtest --target absent")
	}
}

func TestAConfigThatStandsAloneKeepsItsWarehouse(t *testing.T) {
	f := afterDBT(t)
	f.withMeta()
	testenv.Exec(t, "duckdb:"+filepath.Join(f.dir, "prod.duckdb"), "CREATE TABLE refunds AS FROM range(7)")
	f.write("rowcall.yaml", "sources: {prod: 'duckdb:prod.duckdb'}\ntables: {refunds: {checks: [{rule: volumetric, comparison: absolute_value, min: 7}]}}")
	assert.Regexp(t, `measured refunds · 7 rows\nmeasured orders · 1 row`, f.exits(exitOK, "sweep"))
	assert.Contains(t, f.exits(exitOK, "run"), "1 check: 1 passed", "meta.rowcall is left to run --dbt")
	f.exits(exitMistake, "run --target dev")
}

func TestSelectingNothingIsAMistake(t *testing.T) {
	f := afterDBT(t)
	require.NoError(t, os.Remove(filepath.Join(f.dir, "rowcall.yaml")))
	for _, command := range []string{"run", "backtest", "sweep", "suggest", "compile", "schema"} {
		assert.Empty(t, f.exits(exitMistake, command))
	}
}

func TestServeRunsMetaAndDoesNotEditIt(t *testing.T) {
	f := afterDBT(t)
	f.withMeta()
	require.NoError(t, os.Remove(filepath.Join(f.dir, "rowcall.yaml")))
	token := strings.TrimSpace(f.exits(exitOK, "token create --name me --role author"))
	ctx, interrupt := context.WithCancel(t.Context())
	log, stderr := io.Pipe()
	var serving sync.WaitGroup
	defer serving.Wait()
	defer interrupt()
	serving.Go(func() {
		assert.Equal(t, exitOK, f.execute(ctx, io.Discard, stderr, "serve --listen 127.0.0.1:0"))
		_ = stderr.Close()
	})
	var said string
	for lines := bufio.NewScanner(log); !strings.Contains(said, "check=in-meta status=fail") && lines.Scan(); {
		said += lines.Text() + "\n"
	}
	go func() { _, _ = io.Copy(io.Discard, log) }()
	address := regexp.MustCompile(`http://127\S+`).FindString(said)
	require.NotEmpty(t, address, said)
	for line, want := range map[string]int{
		`PUT /api/quality-checks/in-meta {"severity":"warn"}`: http.StatusConflict,
		`DELETE /api/quality-checks/in-meta `:                 http.StatusConflict,
		`POST /api/quality-checks {"table":"orders"}`:         http.StatusConflict,
		`PUT /api/tables/orders {"track_volume":false}`:       http.StatusConflict,
		`GET /tables/orders?check=in-meta `:                   http.StatusOK,
	} {
		parts := strings.Split(line, " ")
		request, err := http.NewRequest(parts[0], address+parts[1], strings.NewReader(parts[2]))
		require.NoError(t, err)
		request.Header = http.Header{"Authorization": {"Bearer " + token}, "Content-Type": {"application/json"}}
		response, err := http.DefaultTransport.RoundTrip(request)
		require.NoError(t, err)
		body, err := io.ReadAll(response.Body)
		require.NoError(t, errors.Join(err, response.Body.Close()))
		assert.Equal(t, want, response.StatusCode, line)
		assert.Regexp(t, `meta.rowcall in \S+schema.yml`, string(body), line)
	}
}
