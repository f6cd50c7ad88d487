package dbt

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rowcall/rowcall/checks"
)

const daily = "checks: [{id: daily, rule: time_distribution_size, field: at, interval: daily, min: 1}]"

func (f fixture) hooks(t *testing.T) *Hooks {
	t.Helper()
	hooks, err := f.mustOpen(t).Hooks(t.Context(), checks.Moment{Clock: ended})
	require.NoError(t, err)
	return hooks
}

// The warehouse, a DuckDB file, does not exist.
func TestWhereColumnTypesComeFrom(t *testing.T) {
	saved := func(dialect string) map[string]string {
		return map[string]string{"rowcall.columns.json": `{"orders": {"of": "w: orders", "dialect": "` + dialect + `", "columns": [{"name": "at", "type": "date"}]}}`}
	}
	documented := object{"at": object{"data_type": "timestamptz"}, "shape": object{"data_type": "geography"}}
	const asDate, asInstant = false, true
	for name, c := range map[string]struct {
		keys      string
		node      object
		files     map[string]string
		isInstant bool
	}{
		"columns":              {"columns: {at: date},", object{"columns": documented}, nil, asDate},
		"saved":                {"", object{"columns": documented}, saved("duckdb"), asDate},
		"saved by another":     {"", object{"columns": documented}, saved("postgres"), asInstant},
		"contract":             {"", object{"columns": documented, "config": object{"contract": object{"enforced": true}}}, saved("duckdb"), asInstant},
		"documented, disabled": {"", object{"columns": documented, "disabled": true}, nil, asInstant},
	} {
		hooks := fixture{
			config: "sources: {w: '${UNSET}'}\ntables: {orders: {" + c.keys + daily + "}}", files: c.files,
			nodes: []object{nodeOf("model.shop.orders", "a.b.orders", c.node)},
		}.hooks(t)
		require.NoError(t, hooks.Err, name)
		assert.Equal(t, c.isInstant, strings.Contains(hooks.guards[0].sql(""), "epoch_us"), name)
	}
}

func TestWritingMacros(t *testing.T) {
	f := fixture{
		options: Options{Dir: t.TempDir()}, config: "tables: {orders: {columns: {at: date}, " + daily + "}}",
		nodes: []object{nodeOf("model.shop.orders", "a.b.orders", nil)},
	}
	hooks := f.hooks(t)
	assert.Len(t, hooks.Stale(), 2)
	require.NoError(t, hooks.Write())
	path := filepath.Join(hooks.Folder(), "duckdb.sql")
	good, err := os.ReadFile(path)
	require.NoError(t, err)

	require.NoError(t, os.WriteFile(path, []byte(strings.ReplaceAll(string(good), "\n", "\r\n")), 0o644))
	f.config = strings.Replace(f.config, "id: daily", "id: daily, description: new, tags: [new]", 1)
	assert.Empty(t, f.hooks(t).Stale())

	f.config = "tables: {orders: {" + daily + "}}"
	hooks = f.hooks(t)
	require.ErrorContains(t, hooks.Err, "the column types of model orders are unknown")
	require.NoError(t, hooks.Write())
	kept, err := readMacro(path)
	require.NoError(t, err)
	assert.Equal(t, string(good), kept)

	require.NoError(t, os.WriteFile(filepath.Join(hooks.Folder(), "rowcall.sql"), []byte("mine"), 0o644))
	assert.ErrorContains(t, hooks.Write(), "was not written by rowcall")
}

func TestEveryUnguardedCheckIsNamed(t *testing.T) {
	entry := func(more object) object {
		more["meta"] = object{"rowcall": object{"checks": []object{{"rule": "freshness", "field": "at", "max_age": "1d"}}}}
		return more
	}
	hooks := fixture{
		config: "tables: {file: {file: a.csv, " + daily + "}}",
		nodes: []object{
			nodeOf("model.shop.cte", "a.b.cte", entry(object{"config": object{"materialized": "ephemeral"}})),
			nodeOf("model.shop.off", "a.b.off", entry(object{"disabled": true})),
			nodeOf("seed.shop.bare", "a.b.bare", entry(object{"columns": object{"at": object{"data_type": "date"}}})),
			nodeOf("source.shop.raw.events", "a.raw.events", entry(object{})),
		},
	}.hooks(t)
	require.NoError(t, hooks.Err)
	assert.Empty(t, hooks.Guarded)
	reasons := map[string]string{}
	for _, omission := range hooks.Omitted {
		reasons[omission.Check.Table.Key] = omission.Reason
	}
	for table, want := range map[string]string{"file": "not one of dbt's", "cte": "ephemeral", "off": "disabled", "bare": "under seeds", "raw.events": "source"} {
		assert.Contains(t, reasons[table], want)
	}
}

func TestAHookReconcilesOnlyWithWhatIsBuiltBefore(t *testing.T) {
	typed := func(inputs ...string) object {
		return object{"columns": object{"id": object{"data_type": "bigint"}}, "depends_on": object{"nodes": inputs}}
	}
	hooks := fixture{
		config: "tables: {orders: {checks: [{id: up, rule: reconcile, against: staged}, {id: down, rule: reconcile, against: sales}]}}",
		nodes: []object{
			nodeOf("model.shop.staged", "a.b.staged", typed()), nodeOf("model.shop.between", "a.b.between", typed("model.shop.staged")),
			nodeOf("model.shop.orders", "a.b.orders", typed("model.shop.between")), nodeOf("model.shop.sales", "a.b.sales", typed("model.shop.orders")),
		},
	}.hooks(t)
	require.NoError(t, hooks.Err)
	assert.Len(t, hooks.project.Config.Tables, 1, "nothing watches the other nodes")
	assert.Contains(t, hooks.guards[0].sql(""), `FROM {{ rowcall_other("model.shop.staged") }}`)
	assert.NotContains(t, hooks.guards[0].sql(""), "sales")
	assert.Contains(t, hooks.Omitted[0].String(), "down is not in the hook, because model orders does not depend on model sales")
}
