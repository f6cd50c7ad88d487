package conformance

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rowcall/rowcall/checks"
	d "github.com/rowcall/rowcall/dialects"
	"github.com/rowcall/rowcall/dialects/clickhouse"
	"github.com/rowcall/rowcall/internal/testenv"
)

// The query's own table is named like a step of the statement around it.
func TestAQueryIsATable(t *testing.T) {
	forEachEngine(t, func(t *testing.T, e engine) {
		if e.database == nil {
			t.Skip("a query needs a source")
		}
		testenv.Exec(t, e.url, e.create("days", table{
			columns: []column{{name: "sent", kind: d.Instant}, {name: "note", kind: d.String}, {name: "amount", kind: d.Decimal}},
			rows:    [][]string{{"2026-03-30T12:00:00Z", "a;?", "1.50"}, {"2026-03-31T12:00:00Z", "b", "1.50"}, {"2026-03-31T13:00:00Z", "b", "0.25"}},
		})...)
		results := func(query string) []checks.Result {
			config := ordersConfig(nil, lastTwoDays, "rule: freshness, field: ts, max_age: 1h", "rule: volumetric, comparison: absolute_value, max: 0, filter: amount * 2 == 3")
			r := configure(t, t.TempDir(), e.url, config, map[string]string{"orders": fmt.Sprintf("query: %q", query)})
			results := run(t, r)
			if results[0].Status != checks.Error {
				e.assertHookAgrees(t, r, april, results)
			}
			return results
		}
		some := results("WITH kept AS (SELECT * FROM days WHERE note <> 'a;?')\nSELECT sent AS ts, amount FROM kept -- it's all")
		assert.Equal(t, "fail 1/2 2026-03-31=2", brief(some[0]), some[0].Message)
		assert.Equal(t, "fail value=61200", brief(some[1]), some[1].Message)
		assert.Equal(t, "fail count=1 value=1", brief(some[2]), some[2].Message)

		all := results("SELECT sent AS ts, amount FROM days;")
		assert.Equal(t, "fail 2/2 2026-03-30=1 2026-03-31=2", brief(all[0]), all[0].Message)
		assert.NotEqual(t, some[0].Relation, all[0].Relation, "what is stored of one query is not the other's")

		assert.Regexp(t, "(?i)its query.*nowhere", results("SELECT * FROM nowhere")[0].Message)
	})
}

func TestAHookKeepsNoNullInNotInWhateverTheSession(t *testing.T) {
	forEachEngine(t, func(t *testing.T, e engine) {
		if e.dialect != clickhouse.Dialect || e.name == "clickhouse-24.8" {
			t.Skip("the setting is ClickHouse's")
		}
		r := e.oneColumn(t, d.String, []string{"a", "c", null}, nil, `rule: volumetric, comparison: absolute_value, max: 0, filter: '!(ts in ["a", "b"])'`)
		results := run(t, r)
		require.Equal(t, "fail count=1 value=1", brief(results[0]))
		e.url += "?transform_null_in=1"
		e.assertHookAgrees(t, r, april, results)
	})
}
