package conformance

import (
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rowcall/rowcall/checks"
	"github.com/rowcall/rowcall/checks/measure"
	"github.com/rowcall/rowcall/compiler/hook"
	d "github.com/rowcall/rowcall/dialects"
	"github.com/rowcall/rowcall/internal/explain"
	"github.com/rowcall/rowcall/internal/testenv"
	"github.com/rowcall/rowcall/runner"
)

// These tests have tables that are too large or too odd for a folder.

var (
	morningAfter = checks.Moment{Clock: time.Date(2026, 4, 1, 6, 0, 0, 0, time.UTC)}
	dated        = column{name: "ts", kind: d.Instant}
)

const noonBefore = "2026-03-31T12:00:00Z"

func resultsOf(t *testing.T, r *runner.Runner) []checks.Result {
	report, err := r.Run(t.Context(), checks.Selector{}, morningAfter)
	require.NoError(t, err)
	return report.Results
}

func TestNullsOfAThousandColumns(t *testing.T) {
	forEachEngine(t, func(t *testing.T, e engine) {
		orders, row := table{key: "orders", columns: []column{dated}}, []string{noonBefore}
		for i := range 1000 {
			orders.columns, row = append(orders.columns, column{name: fmt.Sprint("customer_attribute_", i), kind: d.Integer}), append(row, "1")
		}
		orders.rows = [][]string{row, slices.Clone(row)}
		row[1000], row[500] = null, null
		r := e.load(t, testCase{config: ordersConfig(nil, "id: wide, rule: nulls, field: ts, max: 10"), tables: []table{orders}})
		results := resultsOf(t, r)
		assert.Regexp(t, `(?i)'customer_attribute_499' is NULL: 50.000%.*also failing: 'customer_attribute_999'$`, results[0].Message)
		e.assertHookAgrees(t, r, morningAfter, results)
	})
}

func TestTooManyGroups(t *testing.T) {
	forEachEngine(t, func(t *testing.T, e engine) {
		e.skipOnEmulator(t, "it parses each row in Python, which is slow")
		orders := table{key: "orders", columns: []column{{name: "ts", kind: d.Date}, {name: "id", kind: d.Integer}}}
		for id := range measure.MaxGroups + 1 {
			orders.rows = append(orders.rows, []string{"2026-03-31", strconv.Itoa(id)})
		}
		const each = "rule: time_distribution_size, field: ts, interval: daily, lookback: 1, min: 1, group_by: id"
		r := e.load(t, testCase{config: ordersConfig(nil, "id: over, "+each, "id: at, filter: id > 0, "+each), tables: []table{orders}})
		results := resultsOf(t, r)
		assert.Equal(t, []checks.Status{checks.Error, checks.Pass}, []checks.Status{results[0].Status, results[1].Status})
		assert.Contains(t, results[0].Message, "more than the limit of 10,000 groups")

		_, raised := e.send(t, compileHook(t, r, "orders", morningAfter, d.InstantAt(morningAfter.Clock)))
		require.Error(t, raised)
		read, _ := hook.Read(r.Config.Check("over"), strings.Replace(raised.Error(), "message: ", "\n", 1))
		assert.Equal(t, checks.Error, read.Status)
		assert.Equal(t, results[0].Message, read.Message)
		assert.NotContains(t, raised.Error(), "\nrowcall check at ")
	})
}

func TestGroupsOfOddColumns(t *testing.T) {
	forEachEngine(t, func(t *testing.T, e engine) {
		orders := table{key: "orders", columns: []column{
			{name: "ts", kind: d.Integer}, {name: "meta", kind: d.String}, {name: "due", kind: d.Integer}, {name: "rate", kind: d.Integer},
		}}
		for _, shop := range []string{`"us"`, `"us"`, `"US"`, "null"} {
			orders.rows = append(orders.rows, []string{"1774958400", `{"shop": ` + shop + `}`, "20260402", "-10"})
		}
		const each = "rule: volumetric, field: ts, comparison: absolute_value, "
		config := ordersConfig([]string{`time_format: {ts: unix, due: "%Y%m%d"}`}, each+"min: 2, group_by: meta.shop", each+"min: 5, group_by: [due, rate]")
		r := e.load(t, testCase{config: config, tables: []table{orders}})
		results := resultsOf(t, r)
		assert.Contains(t, results[0].Message, `2 of 3 groups by meta.shop fail: "US", NULL. `)
		assert.Contains(t, results[1].Message, `1 of 1 groups by due, rate fail: "2026-04-02"/-10. `)
		e.assertHookAgrees(t, r, morningAfter, results)
	})
}

func TestGroupsTellCaseApartWhateverTheColumn(t *testing.T) {
	e := engineNamed(t, "postgres")
	testenv.Exec(t, e.url, "CREATE EXTENSION citext",
		"CREATE COLLATION blind (provider = icu, locale = 'und-u-ks-level2', deterministic = false)",
		"CREATE TABLE orders (ts date, a citext, b text COLLATE blind, rate numeric(5, 2))",
		"INSERT INTO orders SELECT '2026-03-31', v, v, 10.5 FROM unnest(ARRAY['us', 'us', 'US']) AS v")
	const each = "rule: volumetric, field: ts, comparison: absolute_value, min: 2, group_by: "
	config := ordersConfig(nil, each+"[a, rate]", each+"[b, rate]", "rule: duplicates, key: [a, b], max: 1")
	r := configure(t, t.TempDir(), e.url, config, nil)
	results := resultsOf(t, r)
	for _, result := range results[:2] {
		assert.Regexp(t, `1 of 2 groups by ., rate fail: "US"/10.5\. `, result.Message)
	}
	assert.Equal(t, "pass count=1 value=1", brief(results[2]))
	e.assertHookAgrees(t, r, morningAfter, results)
}

func engineNamed(t *testing.T, name string) engine {
	e := engines[slices.IndexFunc(engines, func(e engine) bool { return e.name == name })]
	if e.database != nil {
		e.url = e.database(t)
	}
	return e
}

// The other side has 12 more rows of one slice, and its shops are text.
func TestReconcileAcrossEnginesIsExplained(t *testing.T) {
	sideOf := func(shops d.Type, isWhole bool) table {
		side := table{columns: []column{dated, {name: "country", kind: d.String}, {name: "shop", kind: shops}, {name: "amount", kind: d.Decimal}}}
		for i := range 72 {
			if country, shop := []string{"US", "DE", "JP"}[i%3], strconv.Itoa(1+i/3%2); isWhole || country != "JP" || shop != "2" {
				side.rows = append(side.rows, []string{noonBefore, country, shop, "2.50"})
			}
		}
		return side
	}
	forEachEngine(t, func(t *testing.T, e engine) {
		dir, config := t.TempDir(), ordersConfig(nil,
			"id: days, rule: reconcile, against: raw, field: ts", "id: day-sums, rule: reconcile, against: raw, field: ts, sum: amount",
			"id: totals, rule: reconcile, against: raw", "id: sums, rule: reconcile, against: raw, sum: amount",
			"id: shops, rule: reconcile, against: raw, field: ts, group_by: shop")+"  raw:\n"
		other := "csv"
		if e.name == "csv" || e.name == "clickhouse" {
			other = "postgres"
		}
		places, sources := map[string]string{}, ""
		for key, on := range map[string]engine{"orders": e, "raw": engineNamed(t, other)} {
			side := sideOf(map[string]d.Type{"orders": d.Integer, "raw": d.String}[key], key == "raw")
			if places[key] = "file: " + key + ".csv"; on.database == nil {
				writeCSV(t, filepath.Join(dir, key+".csv"), side)
				continue
			}
			testenv.Exec(t, on.url, on.create(key, side)...)
			places[key], sources = "source: "+key, sources+fmt.Sprintf("  %s: %q\n", key, on.url)
		}
		r := configure(t, dir, "", config+"sources:\n"+sources, places)
		results := resultsOf(t, r)
		for i, want := range []string{"fail 1/1 2026-03-31=60", "fail 1/1 2026-03-31=150", "fail count=60 baseline=72", "fail count=150 baseline=180", "fail 1/2 2026-03-31=24"} {
			require.Equal(t, want, brief(results[i]), results[i].Message)
			question, err := explain.OfResult(r.Config.Check(results[i].Check), results[i])
			require.NoError(t, err)
			if question.Pick = i%2 == 1; !question.Pick {
				question.By = []string{"country", "shop"}
			}
			reply := explain.Ask(t.Context(), r.Sources(), morningAfter.Clock, question)[0]
			require.NoError(t, reply.Err, results[i].Check)
			require.Len(t, reply.Causes, 1, results[i].Check)
			assert.JSONEq(t, `{"country": "JP", "shop": 2}`, string(reply.Causes[0].Slice), results[i].Check)
			assert.EqualValues(t, map[bool]int{false: 12, true: 30}[strings.HasSuffix(results[i].Check, "sums")], reply.Causes[0].Expected, results[i].Check)
		}
		assert.Contains(t, compileHook(t, r, "orders", morningAfter, d.Now.Of()), "days is not in the hook, because one statement cannot read both")
	})
}
