package conformance

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/rowcall/rowcall/checks"
	d "github.com/rowcall/rowcall/dialects"
	"github.com/rowcall/rowcall/dialects/clickhouse"
	"github.com/rowcall/rowcall/dialects/duckdb"
	"github.com/rowcall/rowcall/dialects/postgres"
	"github.com/rowcall/rowcall/dialects/snowflake"
	"github.com/rowcall/rowcall/internal/testenv"
	"github.com/rowcall/rowcall/runner"
)

type engine struct {
	name    string
	dialect *d.Dialect
	// database returns the URL of an empty database. It is nil for a CSV file.
	database func(testing.TB) string
	types    map[d.Type]string
	storage  storage
	url      string
}

// storage is what an engine's plain tables offer a plan.
type storage struct{ indexes, maySkip, knowsCount bool }

var (
	standardTypes = map[d.Type]string{
		d.Instant: "timestamptz", d.Wall: "timestamp", d.Date: "date", d.String: "text", d.Integer: "bigint", d.Decimal: "numeric(20, 2)", d.Bool: "boolean",
	}
	clickHouseTypes = map[d.Type]string{
		d.Instant: "Nullable(DateTime64(6, 'America/Denver'))", d.Date: "Nullable(Date32)",
		d.String: "LowCardinality(Nullable(String))", d.Integer: "Nullable(Int64)", d.Decimal: "Nullable(Decimal(20, 2))", d.Bool: "Nullable(Bool)",
	}
	snowflakeTypes = map[d.Type]string{
		d.Instant: "TIMESTAMP_TZ", d.Wall: "TIMESTAMP_NTZ", d.Date: "DATE", d.String: "VARCHAR", d.Integer: "BIGINT", d.Decimal: "NUMBER(20, 2)", d.Bool: "BOOLEAN",
	}

	blocks    = storage{maySkip: true, knowsCount: true}
	mergeTree = storage{indexes: true, maySkip: true, knowsCount: true}

	engines = []engine{
		{name: "csv", dialect: duckdb.Dialect, types: standardTypes},
		{name: "duckdb", dialect: duckdb.Dialect, types: standardTypes, storage: blocks, database: duckDBFile},
		{name: "postgres", dialect: postgres.Dialect, types: standardTypes, storage: storage{indexes: true}, database: testenv.Postgres},
		{name: "clickhouse", dialect: clickhouse.Dialect, types: clickHouseTypes, storage: mergeTree, database: testenv.ClickHouse},
		{name: "clickhouse-http", dialect: clickhouse.Dialect, types: clickHouseTypes, storage: mergeTree, database: testenv.ClickHouseHTTP},
		{name: "clickhouse-24.8", dialect: clickhouse.Dialect, types: clickHouseTypes, storage: mergeTree, database: testenv.OldClickHouse},
		{name: "snowflake", dialect: snowflake.Dialect, types: snowflakeTypes, storage: blocks, database: testenv.Snowflake},
	}
)

func duckDBFile(t testing.TB) string { return "duckdb:" + filepath.Join(t.TempDir(), "test.duckdb") }

func forEachEngine(t *testing.T, test func(*testing.T, engine)) {
	for _, e := range engines {
		t.Run(e.name, func(t *testing.T) {
			t.Parallel()
			if e.database != nil {
				e.url = e.database(t)
			}
			test(t, e)
		})
	}
}

func (e engine) skipOnEmulator(t *testing.T, reason string) {
	if reason != "" && testenv.IsEmulator(e.url) {
		t.Skip(reason)
	}
}

// holds reports whether the engine has a type for each column.
func (e engine) holds(c testCase) bool {
	for _, table := range c.tables {
		if slices.ContainsFunc(table.columns, func(c column) bool { return e.types[c.kind] == "" }) {
			return false
		}
	}
	return true
}

// load makes the case's tables, and returns a runner for its checks.
func (e engine) load(t *testing.T, c testCase) *runner.Runner {
	t.Helper()
	dir, places := t.TempDir(), map[string]string{}
	for _, table := range c.tables {
		if e.database == nil {
			places[table.key] = "file: " + table.key + ".csv"
			writeCSV(t, filepath.Join(dir, table.key+".csv"), table)
			continue
		}
		name := testenv.Name()
		places[table.key] = "table: " + name
		testenv.Exec(t, e.url, e.create(name, table)...)
	}
	return configure(t, dir, e.url, c.config, places)
}

func writeCSV(t *testing.T, path string, table table) {
	var header []string
	for _, column := range table.columns {
		header = append(header, column.name)
	}
	var text bytes.Buffer
	require.NoError(t, csv.NewWriter(&text).WriteAll(append([][]string{header}, table.rows...)))
	require.NoError(t, os.WriteFile(path, text.Bytes(), 0o644))
}

// create returns the statements that make a table, index it and fill it.
func (e engine) create(name string, table table) []string {
	var columns, rows []string
	var key string
	for _, column := range table.columns {
		quoted := e.dialect.QuoteName(e.dialect.Fold(column.name))
		columns = append(columns, quoted+" "+e.types[column.kind])
		if column.indexed {
			key = quoted
		}
	}
	statements := []string{fmt.Sprintf("CREATE TABLE %s (%s)", name, strings.Join(columns, ", "))}
	switch {
	case e.dialect == clickhouse.Dialect:
		statements[0] += " ENGINE = MergeTree ORDER BY " + cmp.Or(key, "tuple()") + " SETTINGS allow_nullable_key = 1"
	case e.storage.indexes && key != "":
		statements = append(statements, "CREATE INDEX ON "+name+" ("+key+")")
	}
	for _, row := range table.rows {
		values := make([]string, len(row))
		for i, value := range row {
			values[i] = e.literal(table.columns[i].kind, value)
		}
		rows = append(rows, "("+strings.Join(values, ", ")+")")
	}
	if len(rows) == 0 {
		return statements
	}
	return append(statements, "INSERT INTO "+name+" VALUES "+strings.Join(rows, ", "))
}

func (e engine) literal(kind d.Type, value string) string {
	switch {
	case value == null:
		return "NULL"
	case value == emptyText:
		return "''"
	case kind == d.Integer || kind == d.Bool:
		return value
	case kind == d.Instant && e.dialect == clickhouse.Dialect:
		return "toDateTime64(" + e.dialect.QuoteText(strings.TrimSuffix(value, "Z")) + ", 6, 'UTC')"
	}
	return e.dialect.QuoteText(value)
}

// configure loads a config, to which it adds the source and, by key, the place of each table.
func configure(t *testing.T, dir, url, text string, places map[string]string) *runner.Runner {
	t.Helper()
	for key, place := range places {
		heading := "\n  " + key + ":\n"
		require.Contains(t, text, heading)
		text = strings.Replace(text, heading, heading+"    "+place+"\n", 1)
	}
	if url != "" {
		text += fmt.Sprintf("sources: {main: %q}\n", url)
	}
	require.NoError(t, os.WriteFile(filepath.Join(dir, checks.FileName), []byte(text), 0o644))
	config, err := checks.Load(dir)
	require.NoError(t, err)
	return &runner.Runner{Config: config, Env: func(string) (string, bool) { return "", false }}
}
