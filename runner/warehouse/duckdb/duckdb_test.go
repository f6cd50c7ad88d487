//go:build cgo

package duckdb_test

import (
	"bufio"
	"context"
	"database/sql"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rowcall/rowcall/checks"
	"github.com/rowcall/rowcall/dialects"
	"github.com/rowcall/rowcall/runner/warehouse"
)

const endlessDuckQuery = "SELECT sum(hash(i)) FROM range(1000000000000000) AS t(i)"

// duckFolder makes a folder, with a name that no URL could have, that holds dev.duckdb.
func duckFolder(t *testing.T) string {
	t.Helper()
	plain := filepath.Join(t.TempDir(), "plain")
	require.NoError(t, os.Mkdir(plain, 0o700))
	db, err := sql.Open("duckdb", filepath.Join(plain, "dev.duckdb"))
	require.NoError(t, err)
	_, err = db.ExecContext(t.Context(), `CREATE SCHEMA shop;
		CREATE TABLE shop."Order Lines" (at_ TIMESTAMPTZ, price DECIMAL(9, 2), prices DECIMAL(9, 2)[], kind ENUM ('a', 'b'));
		INSERT INTO shop."Order Lines" VALUES ('2026-04-13 23:30-02', 1.5, [], 'a');
		CREATE VIEW recent AS SELECT CAST(at_ AS DATE) AS day FROM dev.shop."Order Lines"`)
	require.NoError(t, err)
	require.NoError(t, db.Close())
	dir := plain + " 100%? it's"
	require.NoError(t, os.Rename(plain, dir))
	return dir
}

func openDuck(t *testing.T, file string, opts warehouse.Options) *warehouse.Warehouse {
	t.Helper()
	w, err := warehouse.Open(&checks.Source{Name: "local", URL: checks.Setting("duckdb:" + file)}, opts)
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, w.Close()) })
	return w
}

func TestDuckDBDescribesTablesAndViews(t *testing.T) {
	w := openDuck(t, "dev.duckdb", warehouse.Options{Dir: duckFolder(t)})
	var tables []warehouse.Lookup
	for _, name := range []string{`SHOP."Order Lines"`, "Recent", "dev.recent", "dev.main.recent", "recnt", "prod.main.recent", "shp.recent"} {
		tables = append(tables, warehouse.Lookup{Table: &checks.Table{Name: name}})
	}
	found := w.Describe(t.Context(), tables)
	require.NoError(t, found[0].Err)
	assert.Equal(t, "dev.shop.Order Lines", found[0].Relation.FullName)
	assert.True(t, found[0].Relation.KnowsCount)
	var types []dialects.Type
	for _, column := range found[0].Relation.Columns {
		types = append(types, column.Type)
	}
	assert.Equal(t, []dialects.Type{dialects.Instant, dialects.Decimal, dialects.Other, dialects.Enum}, types)

	for _, view := range found[1:4] {
		require.NoError(t, view.Err)
		assert.False(t, view.Relation.KnowsCount)
		rows, err := w.Query(t.Context(), "SELECT CAST(day AS VARCHAR) FROM "+view.Relation.From)
		require.NoError(t, err)
		assert.Equal(t, [][]any{{"2026-04-14"}}, rows, "the session's zone is UTC")
	}
	assert.ErrorContains(t, found[4].Err, `did you mean "recent"`)
	assert.ErrorContains(t, found[5].Err, `no database "prod"`)
	assert.ErrorContains(t, found[6].Err, `no schema "shp"`)

	listed, err := w.List(t.Context())
	require.NoError(t, err)
	require.ElementsMatch(t, []warehouse.Listed{
		{Schema: "main", Name: "recent", Written: "recent", IsVisible: true}, {Schema: "shop", Name: "Order Lines", Written: `shop."Order Lines"`},
	}, listed)
	for _, table := range listed {
		assert.NoError(t, w.Describe(t.Context(), []warehouse.Lookup{{Table: &checks.Table{Name: table.Written}}})[0].Err)
	}
}

func TestDuckDBReturnsNumbersAsPlainText(t *testing.T) {
	w := openDuck(t, "dev.duckdb", warehouse.Options{Dir: duckFolder(t)})
	rows, err := w.Query(t.Context(), `SELECT sum(price), sum(1), count(*), 1e21, -0.05, NULL FROM shop."Order Lines"`)
	require.NoError(t, err)
	assert.Equal(t, [][]any{{"1.5", "1", "1", "1000000000000000000000", "-0.05", nil}}, rows)
}

func TestDuckDBChangesNothing(t *testing.T) {
	dir := duckFolder(t)
	w := openDuck(t, "dev.duckdb", warehouse.Options{Dir: dir})
	_, err := w.Query(t.Context(), `DELETE FROM shop."Order Lines"`)
	require.ErrorContains(t, err, "read-only")
	rows, err := w.Query(t.Context(), "SELECT current_setting('autoinstall_known_extensions') OR current_setting('autoload_known_extensions')")
	require.NoError(t, err)
	assert.Equal(t, [][]any{{"false"}}, rows)

	_, err = openDuck(t, "none.duckdb", warehouse.Options{Dir: dir}).List(t.Context())
	require.ErrorIs(t, err, warehouse.ErrUnreachable)
	require.ErrorContains(t, err, "there is no database file")
	entries, err := os.ReadDir(dir)
	require.NoError(t, err)
	assert.Len(t, entries, 1)
}

func TestDuckDBStopsAStatement(t *testing.T) {
	dir := duckFolder(t)
	_, err := openDuck(t, "dev.duckdb", warehouse.Options{Dir: dir, Timeout: 50 * time.Millisecond}).Query(t.Context(), endlessDuckQuery)
	require.ErrorIs(t, err, warehouse.ErrTimeout)

	w := openDuck(t, "dev.duckdb", warehouse.Options{Dir: dir})
	ctx, cancel := context.WithCancel(t.Context())
	time.AfterFunc(100*time.Millisecond, cancel)
	_, err = w.Query(ctx, endlessDuckQuery)
	require.ErrorIs(t, err, context.Canceled)
	_, err = w.List(t.Context())
	assert.NoError(t, err)
}

// DuckDB's lock holds only between processes, so the test runs itself as the writer.
func TestDuckDBNamesAWriter(t *testing.T) {
	if path := os.Getenv("ROWCALL_TEST_WRITER"); path != "" {
		db, err := sql.Open("duckdb", path)
		require.NoError(t, err)
		fmt.Println("open")
		_, _ = io.Copy(io.Discard, os.Stdin)
		require.NoError(t, db.Close())
		return
	}
	path := filepath.Join(t.TempDir(), "dev.duckdb")
	writer := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^TestDuckDBNamesAWriter$")
	writer.Env = append(os.Environ(), "ROWCALL_TEST_WRITER="+path)
	input, err := writer.StdinPipe()
	require.NoError(t, err)
	output, err := writer.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, writer.Start())
	_, err = bufio.NewReader(output).ReadString('\n')
	require.NoError(t, err)

	_, err = openDuck(t, path, warehouse.Options{}).List(t.Context())
	assert.ErrorIs(t, err, warehouse.ErrUnreachable)
	assert.ErrorContains(t, err, "such as dbt")
	require.NoError(t, input.Close())
	require.NoError(t, writer.Wait())
}

func TestDuckDBKeepsValuesOutOfItsMessages(t *testing.T) {
	w := openDuck(t, "dev.duckdb", warehouse.Options{Dir: duckFolder(t)})
	for statement, value := range map[string]string{
		"SELECT CAST(x AS int) FROM (VALUES ('ann@example.com')) AS t(x)":       "ann@example.com",
		"SELECT strptime(x, '%Y') FROM (VALUES ('ann@example.com')) AS t(x)":    "ann@example.com",
		"SELECT x * x FROM (VALUES (CAST(4111111111111111 AS bigint))) AS t(x)": "4111111111111111",
	} {
		_, err := w.Query(t.Context(), statement)
		require.Error(t, err)
		assert.NotContains(t, err.Error(), value)
		assert.Contains(t, checks.Private(err), value)
	}
	_, err := w.Query(t.Context(), "SELECT nope FROM recent")
	assert.ErrorContains(t, err, `column "nope" not found`)
}
