package warehouse

import (
	"context"
	"errors"
	"net/url"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rowcall/rowcall/checks"
	"github.com/rowcall/rowcall/dialects"
	"github.com/rowcall/rowcall/internal/testenv"
)

// liveEngines gives a scratch database on each real server, by each way of reaching it.
func liveEngines() map[string]func(testing.TB) string {
	return map[string]func(testing.TB) string{
		"postgres":        testenv.Postgres,
		"pgbouncer":       func(t testing.TB) string { return testenv.PgBouncer(t, testenv.Postgres(t)) },
		"clickhouse":      testenv.ClickHouse,
		"clickhouse-http": testenv.ClickHouseHTTP,
	}
}

func onLiveEngines(t *testing.T, test func(t *testing.T, address string)) {
	onEngines(t, liveEngines(), test)
}

func onEngines(t *testing.T, engines map[string]func(testing.TB) string, test func(t *testing.T, address string)) {
	for name, fresh := range engines {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, fresh(t))
		})
	}
}

func openSource(t *testing.T, source checks.Source, opts Options) *Warehouse {
	t.Helper()
	source.Name = "w"
	w, err := Open(&source, opts)
	require.NoError(t, err)
	t.Cleanup(func() { _ = w.Close() })
	return w
}

func openURL(t *testing.T, address string) *Warehouse {
	t.Helper()
	return openSource(t, checks.Source{URL: checks.Setting(address)}, Options{})
}

func editURL(t *testing.T, address string, edit func(*url.URL)) string {
	t.Helper()
	u, err := url.Parse(address)
	require.NoError(t, err)
	edit(u)
	return u.String()
}

func asUser(t *testing.T, address, user, password string) string {
	t.Helper()
	return editURL(t, address, func(u *url.URL) { u.User = url.UserPassword(user, password) })
}

func databaseOf(t *testing.T, address string) (name string) {
	t.Helper()
	editURL(t, address, func(u *url.URL) { name = u.Path[1:] })
	return name
}

func lookUp(t *testing.T, w *Warehouse, names ...string) []Described {
	t.Helper()
	tables := make([]Lookup, len(names))
	for i, name := range names {
		tables[i].Table = &checks.Table{Key: name, Name: name}
	}
	described := w.Describe(t.Context(), tables)
	require.Len(t, described, len(names))
	return described
}

func relationOf(t *testing.T, w *Warehouse, name string) *dialects.Relation {
	t.Helper()
	described := lookUp(t, w, name)[0]
	require.NoError(t, described.Err)
	return described.Relation
}

func rowsOf(t *testing.T, w *Warehouse, sql string) [][]any {
	t.Helper()
	rows, err := w.Query(t.Context(), sql)
	require.NoError(t, err)
	return rows
}

func typesOf(relation *dialects.Relation) (types []dialects.Type) {
	for _, column := range relation.Columns {
		types = append(types, column.Type)
	}
	return types
}

func indexedOf(relation *dialects.Relation) (names []string) {
	for _, column := range relation.Columns {
		if column.Indexed {
			names = append(names, column.Name)
		}
	}
	return names
}

func TestServerValuesArePlain(t *testing.T) {
	onLiveEngines(t, func(t *testing.T, address string) {
		w := openURL(t, address)
		rows := rowsOf(t, w, `SELECT count(*), CAST('12345678901234567890.25' AS decimal(30, 2)), CAST(1e21 AS double precision),
			NULLIF(1, 1), NULLIF(2, 1), 'it''s ? $1 {a:b}', DATE '2026-03-08' -- a comment`)
		require.Len(t, rows, 1)
		assert.Equal(t, []any{"1", "12345678901234567890.25", "1000000000000000000000", nil, "2", "it's ? $1 {a:b}"}, rows[0][:6])
		require.IsType(t, time.Time{}, rows[0][6])
		assert.Equal(t, "2026-03-08 00:00:00", rows[0][6].(time.Time).Format(time.DateTime))
		assert.Empty(t, rowsOf(t, w, "SELECT 1 WHERE 1 = 0"))
	})
}

func TestServerSessionsAreReadOnly(t *testing.T) {
	onLiveEngines(t, func(t *testing.T, address string) {
		testenv.Exec(t, address, "CREATE VIEW kept AS SELECT 1 AS n")
		w := openSource(t, checks.Source{URL: checks.Setting(address), Concurrency: 1}, Options{})
		_, err := w.Query(t.Context(), "DROP VIEW kept")
		require.Error(t, err)
		assert.Regexp(t, "read-?only", err.Error())
		assert.Equal(t, [][]any{{"1"}}, rowsOf(t, w, "SELECT n FROM kept"), "the connection serves on after an error")
	})
}

func TestServerNamesResolve(t *testing.T) {
	onLiveEngines(t, func(t *testing.T, address string) {
		for _, name := range []string{`orders`, `"Orders"`, `"Order Lines"`, `"aB"`, `"Ab"`, `"it's ""a"".b?"`, `"Étés"`} {
			testenv.Exec(t, address, "CREATE VIEW "+name+" AS SELECT 1 AS n")
		}
		w := openURL(t, address)
		for written, from := range map[string]string{
			`orders`: `"orders"`, `"Orders"`: `"Orders"`, `order lines`: `"Order Lines"`, `"it's ""a"".b?"`: `"it's ""a"".b?"`, `étés`: `"Étés"`,
		} {
			relation := relationOf(t, w, written)
			assert.Contains(t, relation.From, "."+from)
			assert.Equal(t, []dialects.Type{dialects.Integer}, typesOf(relation))
			assert.Equal(t, [][]any{{"1"}}, rowsOf(t, w, "SELECT count(*) FROM "+relation.From))
		}

		described := lookUp(t, w, "ordrs", "ab", "a..b", `"order lines"`, "nowhere.orders", "x.y.orders", "orders")
		require.ErrorContains(t, described[0].Err, `there is no table "ordrs"; did you mean`)
		require.ErrorContains(t, described[1].Err, "double quotes")
		for i, isMistake := range []bool{false, true, true, false, false, true} {
			require.Error(t, described[i].Err)
			assert.Equal(t, isMistake, errors.Is(described[i].Err, ErrConfig), described[i].Err)
		}
		require.NoError(t, described[6].Err)

		listed, err := tableNames(t, w)
		require.NoError(t, err)
		assert.Len(t, listed, 7)
		assert.Contains(t, listed, "orders")
		for _, described := range lookUp(t, w, listed...) {
			assert.NoError(t, described.Err)
		}
	})
}

func TestCancelledContextRunsNothing(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := openURL(t, "postgres://u@"+testenv.NewRelay(t, "").Address+"/d").Query(ctx, "SELECT 1")
	assert.ErrorIs(t, err, context.Canceled)
}

func tableNames(t *testing.T, w *Warehouse) (names []string, err error) {
	tables, err := w.List(t.Context())
	for _, table := range tables {
		assert.NotEmpty(t, table.Schema)
		names = append(names, table.Written)
	}
	return names, err
}
