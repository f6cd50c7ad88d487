package conformance

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rowcall/rowcall/checks"
	"github.com/rowcall/rowcall/internal/testenv"
	"github.com/rowcall/rowcall/runner"
)

var documents = []string{
	`{"at": "2026-03-30T00:30:00+01:00", "kind": "x", "n": 19.99, "ok": true, "tags": ["a", "b"], "in/ner": {"Key": "v"}}`,
	`{"at": "2026-03-30T12:00:00Z", "kind": "y", "n": 5, "ok": false, "tags": [1, null]}`,
	`{"at": "2026-03-31T00:00:00Z", "kind": null, "n": "7", "tags": []}`,
	`{"other": 1}`,
}

// keptOfDocuments has the number of them that each filter keeps.
var keptOfDocuments = map[string]int{
	`p.kind == "x"`: 1, `p.kind != "x"`: 1, `p.kind == null`: 2, `p.kind in ["x", "y"]`: 2, `p.kind.startsWith("y")`: 1, `p.kind = 'y'`: 1,
	`p.n > 5`: 2, `p.n == 19.99`: 1, `p.n * 2 in [10, 14]`: 2, `coalesce(p.n, 0) < 6`: 2, `p.ok`: 1, `!p.ok || p.ok == true`: 2,
	`p.at >= timestamp("2026-03-30T00:00:00Z")`: 2, `p.at < "2026-03-30"`: 1, `p["in/ner"].Key == "v"`: 1, `p."in/ner" IS NOT NULL`: 1,
	`"a" in p.tags`: 1, `!("a" in p.tags)`: 2, `1 in p.tags`: 1, `'b' = ANY(p.tags)`: 1,
}

// assertKeeps runs the filters, and a check by the nested field p.at, as a run and as a hook.
func (e engine) assertKeeps(t *testing.T, dir, place string, kept map[string]int) {
	entries := []string{strings.Replace(lastTwoDays, "field: ts", "field: p.at", 1)}
	want := []string{"fail 2/2 2026-03-30=1 2026-03-31=1"}
	for filter, count := range kept {
		if testenv.IsEmulator(e.url) && strings.Contains(filter, "p.tags") { // It has no ARRAY_CONTAINS on a VARIANT.
			continue
		}
		entries = append(entries, fmt.Sprintf("rule: volumetric, comparison: absolute_value, max: 0, filter: %q", filter))
		want = append(want, fmt.Sprintf("fail count=%d value=%[1]d", count))
	}
	r := configure(t, dir, e.url, ordersConfig(nil, entries...), map[string]string{"orders": place})
	results := run(t, r)
	for i, result := range results {
		assert.Equal(t, want[i], brief(result), "%s: %s", entries[i], result.Message)
	}
	e.assertHookAgrees(t, r, april, results)
}

func run(t *testing.T, r *runner.Runner) []checks.Result {
	report, err := r.Run(t.Context(), checks.Selector{}, april)
	require.NoError(t, err)
	return report.Results
}

func TestPathsIntoJSONMeanTheSameEverywhere(t *testing.T) {
	types := map[string][]string{
		"postgres": {"jsonb", "json", "text"}, "duckdb": {"JSON", "VARCHAR"}, "snowflake": {"VARIANT"},
		"clickhouse": {"JSON", "String"}, "clickhouse-http": {"LowCardinality(Nullable(String))"}, "clickhouse-24.8": {"Nullable(String)"},
	}
	forEachEngine(t, func(t *testing.T, e engine) {
		if e.database == nil {
			dir := t.TempDir()
			require.NoError(t, os.WriteFile(filepath.Join(dir, "p.jsonl"), []byte(`{"p": `+strings.Join(documents, "}\n{\"p\": ")+"}\n"), 0o644))
			e.assertKeeps(t, dir, "file: p.jsonl", keptOfDocuments)
		}
		for _, native := range types[e.name] {
			t.Run(native, func(t *testing.T) {
				name := testenv.Name()
				statements := []string{fmt.Sprintf("CREATE TABLE %s (p %s)", name, native)}
				if e.dialect.Name == "clickhouse" {
					statements[0] += " ENGINE = Memory"
				}
				for _, document := range documents {
					value := "VALUES ('" + document + "')"
					if native == "VARIANT" {
						value = "SELECT PARSE_JSON('" + document + "')"
					}
					statements = append(statements, "INSERT INTO "+name+" "+value)
				}
				testenv.Exec(t, e.url, statements...)
				e.assertKeeps(t, t.TempDir(), "table: "+name, keptOfDocuments)
			})
		}
	})
}

func TestPathsIntoStructsMapsAndArrays(t *testing.T) {
	const (
		duckDB = `SELECT {'at': at::timestamptz, 'a b': {'N': n}} AS p, MAP {kind: 'v'} AS m, [kind] AS tags, [n] AS ids, kind AS "m.y" ` +
			`FROM (VALUES ('2026-03-30 12:00Z', 1, 'x'), ('2026-03-31 00:00Z', 2, 'y')) AS t ("at", n, kind)`
		clickHouse = "SELECT CAST((toDateTime(1774872000 + number * 43200), tuple(number + 1)), 'Tuple(at DateTime(\\'Asia/Tokyo\\'), `a b` Tuple(N Int64))') AS p, " +
			`map("m.y", 'v') AS m, ["m.y"] AS tags, [number + 1] AS ids, if(number = 0, 'x', 'y') AS "m.y" FROM numbers(2)`
		postgres = `SELECT (at::timestamptz, ROW(n))::outer_type AS p, jsonb_build_object(kind, 'v') AS m, ARRAY[kind] AS tags, ARRAY[n] AS ids, kind AS "m.y" ` +
			`FROM (VALUES ('2026-03-30 12:00Z', 1, 'x'), ('2026-03-31 00:00Z', 2, 'y')) AS t (at, n, kind)`
	)
	kept := map[string]int{
		`p["a b"].N > 1`: 1, `m.x == "v"`: 1, `m.x == null`: 1, `m.y == "x"`: 1, `"x" in tags`: 1, `m.y in tags`: 2, `2 in ids`: 1, `!(3 in ids)`: 2,
	}
	forEachEngine(t, func(t *testing.T, e engine) {
		dir, query := t.TempDir(), map[string]string{"duckdb": strings.Replace(duckDB, "at::", `"at"::`, 1), "clickhouse": clickHouse, "postgres": postgres}[e.dialect.Name]
		switch e.name {
		case "snowflake":
			t.Skip("its objects and arrays are VARIANTs")
		case "csv":
			testenv.Exec(t, "duckdb:", fmt.Sprintf("COPY (%s) TO '%s'", query, filepath.Join(dir, "p.parquet")))
			e.assertKeeps(t, dir, "file: p.parquet", kept)
			return
		case "postgres":
			testenv.Exec(t, e.url, `CREATE TYPE inner_type AS ("N" int)`, `CREATE TYPE outer_type AS (at timestamptz, "a b" inner_type)`)
		case "duckdb":
			testenv.Exec(t, e.url, "SELECT 1")
		}
		e.assertKeeps(t, dir, fmt.Sprintf("query: %q", query), kept)
	})
}
