package warehouse

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	d "github.com/rowcall/rowcall/dialects"
	"github.com/rowcall/rowcall/internal/testenv"
)

func TestSnowflakeCatalog(t *testing.T) {
	address := testenv.Snowflake(t)
	const columns = " (id INT, price NUMBER(9,2), ratio FLOAT, \"Note\" VARCHAR, ok BOOLEAN, day DATE, wall TIMESTAMP_NTZ, at_tz TIMESTAMP_TZ)"
	testenv.Exec(t, address, "CREATE TABLE orders"+columns, "CREATE VIEW seen AS SELECT * FROM orders",
		"CREATE SCHEMA shop", `CREATE TABLE shop."Order Lines"`+columns, `CREATE SCHEMA "lower"`, `CREATE TABLE "lower".t`+columns)
	w := openURL(t, address)
	database := rowsOf(t, w, "SELECT CURRENT_DATABASE()")[0][0].(string)

	for written, want := range map[string]string{
		"orders": "PUBLIC.ORDERS", "public.seen": "PUBLIC.SEEN", database + ".shop.order lines": "SHOP.Order Lines", "lower.t": "lower.T",
	} {
		relation := relationOf(t, w, written)
		assert.Equal(t, database+"."+want, relation.FullName)
		assert.Equal(t, []d.Type{d.Integer, d.Decimal, d.Float, d.String, d.Bool, d.Date, d.Wall, d.Instant}, typesOf(relation), written)
		assert.Equal(t, [][]any{{"0"}}, rowsOf(t, w, "SELECT count(*) FROM "+relation.From))
	}

	described := lookUp(t, w, "ordrs", "nowhere.public.orders", "nowhere.orders", "orders")
	require.ErrorContains(t, described[0].Err, `did you mean "ORDERS"`)
	require.Error(t, described[1].Err)
	require.Error(t, described[2].Err)
	require.NoError(t, described[3].Err)
	assert.Len(t, described[3].Relation.Columns, 8)

	listed, err := tableNames(t, w)
	require.NoError(t, err)
	want := []string{"orders", `shop."Order Lines"`, `"lower".t`}
	if !testenv.IsEmulator(address) { // whose list of tables lacks views
		want = append(want, "seen")
	}
	assert.ElementsMatch(t, want, listed)
}

func TestSnowflakeValuesArePlain(t *testing.T) {
	row := rowsOf(t, openURL(t, testenv.Snowflake(t)), `SELECT 7, CAST('12345678901234567890.25' AS NUMBER(30,2)), CAST(1.5 AS NUMBER(3,1)), NULL, 'a?',
		DATE '1950-03-08', CAST('2026-03-08 02:30:00' AS TIMESTAMP_NTZ), CAST('2026-03-08 02:30:00+05:45' AS TIMESTAMP_TZ)`)[0]
	assert.Equal(t, []any{"7", "12345678901234567890.25", "1.5", nil, "a?"}, row[:5])
	assert.Equal(t, "1950-03-08 00:00:00", row[5].(time.Time).Format(time.DateTime))
	assert.Equal(t, "2026-03-08 02:30:00", row[6].(time.Time).Format(time.DateTime))
	assert.Equal(t, "2026-03-07 20:45:00", row[7].(time.Time).UTC().Format(time.DateTime))
}

func TestSnowflakeFindsTablesInAHugeSchema(t *testing.T) {
	address := testenv.Snowflake(t)
	if !testenv.IsEmulator(address) {
		t.Skip("edits statements on the wire")
	}
	var columns []string
	for i := range 2000 {
		columns = append(columns, fmt.Sprintf("c%d INT", i))
	}
	testenv.Exec(t, address, "CREATE TABLE wide ("+strings.Join(columns, ", ")+")", "CREATE TABLE orders (id INT, day DATE)", `CREATE VIEW "Seen" AS SELECT * FROM orders`)
	const showLimit = 10_000 // the most rows that SHOW returns
	for i := range showLimit/len(columns) - 1 {
		testenv.Exec(t, address, fmt.Sprintf("CREATE TABLE wide%d AS SELECT * FROM wide", i))
	}
	relay, relayed := testenv.RelayTo(t, address)
	relay.Edit.Store(strings.NewReplacer("information_schema.columns", "information_schema.refused"))
	w := openURL(t, relayed)
	described := lookUp(t, w, "orders", "public.seen", "absent")
	for _, found := range described[:2] {
		require.NoError(t, found.Err)
		assert.Equal(t, []d.Type{d.Integer, d.Date}, typesOf(found.Relation))
	}
	assert.ErrorContains(t, described[2].Err, `in PUBLIC, there is no table "absent"`)
}
