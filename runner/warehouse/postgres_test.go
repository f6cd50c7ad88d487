package warehouse

import (
	"fmt"
	"net/url"
	"os"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"github.com/rowcall/rowcall/checks"
	d "github.com/rowcall/rowcall/dialects"
	"github.com/rowcall/rowcall/internal/testenv"
)

func TestPostgresColumns(t *testing.T) {
	address := testenv.Postgres(t)
	testenv.Exec(t, address, `
		CREATE TYPE mood AS ENUM ('ok'); CREATE DOMAIN temper AS mood;
		CREATE DOMAIN moment AS timestamptz(3); CREATE DOMAIN late_moment AS moment;
		CREATE TABLE t (gone int, id bigint, at late_moment, wall timestamp(0), day date, m mood, tm temper, tags text[], price numeric(9, 2));
		ALTER TABLE t DROP COLUMN gone;
		CREATE INDEX ON t (at, id); CREATE INDEX ON t USING brin (day); CREATE INDEX ON t (wall) WHERE id > 0; CREATE INDEX ON t USING hash (id)`)
	relation := relationOf(t, openURL(t, address), "T")
	assert.Equal(t, databaseOf(t, address)+".public.t", relation.FullName)
	assert.Equal(t, []d.Type{d.Integer, d.Instant, d.Wall, d.Date, d.Enum, d.Enum, d.Other, d.Decimal}, typesOf(relation))
	assert.Equal(t, "timestamp(3) with time zone", relation.Columns[1].Native)
	assert.Equal(t, []string{"at", "day"}, indexedOf(relation))
	assert.False(t, relation.MaySkip || relation.KnowsCount)
}

func TestPostgresKindsOfTable(t *testing.T) {
	address := testenv.Postgres(t)
	testenv.Exec(t, address, `
		CREATE TABLE parted (n int, day date) PARTITION BY RANGE (day); CREATE TABLE part PARTITION OF parted DEFAULT;
		CREATE VIEW plain AS TABLE parted; CREATE MATERIALIZED VIEW kept AS TABLE parted;
		CREATE FOREIGN DATA WRAPPER wrapper; CREATE SERVER far FOREIGN DATA WRAPPER wrapper;
		CREATE FOREIGN TABLE remote (n int, day date) SERVER far`)
	w := openURL(t, address)
	for name, maySkip := range map[string]bool{"parted": true, "part": false, "plain": true, "kept": false, "remote": true} {
		relation := relationOf(t, w, name)
		assert.Equal(t, []d.Type{d.Integer, d.Date}, typesOf(relation), name)
		assert.Equal(t, maySkip, relation.MaySkip, name)
	}
	assert.Equal(t, []string{"day"}, indexedOf(relationOf(t, w, "parted")))
	listed, err := tableNames(t, w)
	require.NoError(t, err)
	assert.Equal(t, []string{"kept", "parted", "plain", "remote"}, listed)
}

func TestPostgresSearchPath(t *testing.T) {
	address := testenv.Postgres(t)
	database := databaseOf(t, address)
	testenv.Exec(t, address, `CREATE SCHEMA first; CREATE SCHEMA "Shop";
		CREATE TABLE first.a (); CREATE TABLE a (); CREATE TABLE first."B" (); CREATE TABLE b (); CREATE TABLE "Shop".c ();
		ALTER DATABASE `+database+` SET search_path = first, public`)
	w := openURL(t, address)
	for written, want := range map[string]string{"a": "first.a", "b": "public.b", "public.a": "public.a", "shop.c": "Shop.c", database + ".first.b": "first.B"} {
		assert.Equal(t, database+"."+want, relationOf(t, w, written).FullName)
	}
	assert.ErrorContains(t, lookUp(t, w, "c")[0].Err, `in first and public, there is no table "c"`)
}

func TestPostgresDescribesManyTablesInOneRoundTrip(t *testing.T) {
	address := testenv.Postgres(t)
	testenv.Exec(t, address, `DO $$ BEGIN FOR i IN 0..999 LOOP EXECUTE format('CREATE TABLE t%s (n int)', i); END LOOP; END $$`)
	relay, relayed := testenv.RelayTo(t, address)
	w := openURL(t, relayed)
	rowsOf(t, w, "SELECT 1")
	names := make([]string, 1000)
	for i := range names {
		names[i] = fmt.Sprint("t", i)
	}
	before := relay.Turns.Load()
	for i, described := range lookUp(t, w, names...) {
		require.NoError(t, described.Err)
		require.Equal(t, `"public"."`+names[i]+`"`, described.Relation.From)
	}
	assert.EqualValues(t, 1, relay.Turns.Load()-before)
}

func TestPostgresSettingsEndWithTheStatement(t *testing.T) {
	address := testenv.PgBouncer(t, testenv.Postgres(t))
	const show = "SELECT concat_ws(' ', current_setting('transaction_read_only'), current_setting('statement_timeout'), current_setting('jit'))"
	w := openSource(t, checks.Source{URL: checks.Setting(address), Timeout: time.Hour}, Options{Timeout: time.Minute})
	assert.Equal(t, [][]any{{"on 60001ms off"}}, rowsOf(t, w, show))

	var next string
	require.NoError(t, testenv.DB(t, address).QueryRow(show).Scan(&next))
	assert.Equal(t, "off 0 on", next, "the next client of the same server connection")
}

func TestPostgresPrefersTLSButDoesWithout(t *testing.T) {
	address := editURL(t, testenv.Postgres(t), func(u *url.URL) { u.RawQuery = "" })
	assert.Equal(t, [][]any{{"rowcall"}}, rowsOf(t, openURL(t, address), "SHOW application_name"))
	_, err := openURL(t, address+"?sslmode=require").Query(t.Context(), "SELECT 1")
	assert.ErrorIs(t, err, ErrUnreachable)
}

func TestPostgresRestrictedUser(t *testing.T) {
	address, role := testenv.Postgres(t), testenv.Name()
	testenv.Exec(t, address, fmt.Sprintf(`CREATE ROLE %[1]s LOGIN PASSWORD 'p@ss/w#rd' CONNECTION LIMIT 1;
		CREATE TABLE open AS SELECT generate_series(1, 10) AS n; CREATE TABLE closed (n int); GRANT SELECT ON open TO %[1]s;
		ALTER TABLE open ENABLE ROW LEVEL SECURITY; CREATE POLICY few ON open USING (n <= 3)`, role))
	t.Cleanup(func() { testenv.Exec(t, address, "DROP OWNED BY "+role, "DROP ROLE "+role) })
	w := openSource(t, checks.Source{URL: checks.Setting(asUser(t, address, role, "overridden")), Password: "p@ss/w#rd"}, Options{})

	listed, err := tableNames(t, w)
	require.NoError(t, err)
	assert.Equal(t, []string{"open"}, listed)
	assert.Equal(t, [][]any{{"3"}}, rowsOf(t, w, "SELECT count(*) FROM "+relationOf(t, w, "open").From))
	_, err = w.Query(t.Context(), "SELECT count(*) FROM closed")
	require.ErrorContains(t, err, "permission denied")

	var statements errgroup.Group
	for range 12 {
		statements.Go(func() error {
			_, err := w.Query(t.Context(), "SELECT pg_sleep(0.02)")
			return err
		})
	}
	assert.NoError(t, statements.Wait(), "statements share the one connection that the role may have")
}

func TestPostgresTakesWhatPsqlTakes(t *testing.T) {
	address := testenv.Postgres(t)
	w := func(t *testing.T, parameters string) {
		t.Helper()
		row := rowsOf(t, openURL(t, address+parameters), "SELECT 'é😀', DATE '2026-03-04'")[0]
		assert.Equal(t, "é😀", row[0])
		assert.Equal(t, "2026-03-04", row[1].(time.Time).Format(time.DateOnly))
	}
	w(t, "&channel_binding=prefer&gssencmode=disable&sslcompression=0&client_encoding=LATIN1&datestyle=German"+
		"&keepalives=1&keepalives_idle=30&keepalives_interval=10&keepalives_count=5&tcp_user_timeout=9000")
	for variable, value := range map[string]string{
		"PGCLIENTENCODING": "LATIN1", "PGDATESTYLE": "SQL, DMY", "PGGSSENCMODE": "disable", "PGCHANNELBINDING": "prefer", "PGKRBSRVNAME": "postgres",
	} {
		t.Run(variable, func(t *testing.T) {
			t.Setenv(variable, value)
			w(t, "")
			assert.Equal(t, value, os.Getenv(variable))
		})
	}
}

func TestPostgresDropsNoProtection(t *testing.T) {
	open := func(parameters string) error {
		_, err := Open(&checks.Source{URL: checks.Setting("postgres://u@127.0.0.1:1/d?" + parameters)}, Options{})
		return err
	}
	for _, parameter := range []string{"channel_binding=require", "gssencmode=require", "require_auth=scram-sha-256", "requiressl=1", "sslcrl=revoked.pem"} {
		name, _, _ := strings.Cut(parameter, "=")
		require.ErrorIs(t, open(parameter), ErrConfig)
		require.ErrorContains(t, open(parameter), "cannot do what "+name+" demands; ")
	}
	t.Setenv("PGCHANNELBINDING", "require")
	for range 2 {
		require.ErrorContains(t, open(""), "PGCHANNELBINDING demands; remove it and set sslmode=verify-full")
	}
	require.NoError(t, open("channel_binding=disable"), "the URL overrides the variable")
	t.Setenv("PGSSLMINPROTOCOLVERSION", "TLSv9")
	assert.ErrorContains(t, open("channel_binding=disable"), "ssl_min_protocol_version")
}

// Postgres 13 is played by a current one, with the two things in which it differs changed on the wire.
func TestPostgres13IsToldToUpgrade(t *testing.T) {
	address := testenv.Postgres(t)
	relay, relayed := testenv.RelayTo(t, address)
	const watchClient = "client_connection_check_interval"
	unknown := strings.NewReplacer(watchClient+" = 1000", watchClient+"x= 1000", "< 140000", "< 990000")
	relay.Edit.Store(unknown)
	assert.Regexp(t, `^source w: cannot connect: the server runs Postgres \d+.*, and rowcall needs 14 or later$`, lookUp(t, openURL(t, relayed), "t")[0].Err)

	relay.Edit.Store(strings.NewReplacer(watchClient+" = 1000", watchClient+"x= 1000"))
	assert.Equal(t, [][]any{{"1"}}, rowsOf(t, openURL(t, relayed), "SELECT 1"), "a later one may refuse the setting too")
}

func TestPostgresDocumentedGrantsOutliveARebuild(t *testing.T) {
	page, err := os.ReadFile("../../docs/engines.md")
	require.NoError(t, err)
	grants := regexp.MustCompile("(?s)CREATE ROLE rowcall[^`]*").FindString(string(page))
	address, reader, builder := testenv.Postgres(t), testenv.Name(), testenv.Name()
	testenv.Exec(t, address, "CREATE ROLE "+builder, "CREATE SCHEMA shop AUTHORIZATION "+builder, "SET ROLE "+builder+"; CREATE TABLE shop.orders AS SELECT 1 AS n; RESET ROLE",
		strings.NewReplacer("rowcall", reader, "dbt", builder, "…", "pass-1234").Replace(grants))
	t.Cleanup(func() {
		testenv.Exec(t, address, "DROP OWNED BY "+reader+", "+builder, "DROP ROLE "+reader+", "+builder)
	})
	w := openURL(t, asUser(t, address, reader, "pass-1234"))
	assert.Equal(t, [][]any{{"1"}}, rowsOf(t, w, "SELECT n FROM shop.orders"))

	testenv.Exec(t, address, "SET ROLE "+builder+`; CREATE TABLE shop.next AS SELECT 2 AS n; DROP TABLE shop.orders;
		ALTER TABLE shop.next RENAME TO orders; CREATE VIEW shop.seen AS TABLE shop.orders`)
	assert.Equal(t, [][]any{{"2"}, {"2"}}, rowsOf(t, w, "TABLE shop.orders UNION ALL TABLE shop.seen"))
}
