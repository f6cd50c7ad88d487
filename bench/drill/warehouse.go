package main

import (
	"cmp"
	"context"
	"database/sql"
	"fmt"
	"log"
	"math"
	"math/rand/v2"
	"net/url"
	"strings"
	"time"

	"github.com/lib/pq"

	"github.com/rowcall/rowcall/internal/testenv"
)

// warehouse is a Postgres database that shows each table as it is at one time.
// The rows that are yet to land wait in temporary tables, which rowcall cannot see.
type warehouse struct {
	url    string
	tables []table

	name      string
	admin, db *sql.DB
	now       time.Time
}

func newWarehouse(ctx context.Context, seed uint64) (*warehouse, error) {
	server, err := testenv.PostgresServer()
	if err != nil {
		return nil, err
	}
	address, err := url.Parse(server.URL)
	if err != nil {
		return nil, err
	}
	random := rand.New(rand.NewPCG(seed, 0))
	w := &warehouse{name: testenv.Name(), tables: tables(random)}
	address.Path = "/" + w.name
	w.url = address.String()
	if w.admin, err = sql.Open("postgres", server.URL); err != nil {
		return nil, err
	}
	if w.db, err = sql.Open("postgres", w.url); err != nil {
		return nil, err
	}
	w.db.SetMaxOpenConns(1) // the session that holds the temporary tables
	if _, err := w.admin.ExecContext(ctx, "CREATE DATABASE "+w.name); err != nil {
		return nil, err
	}
	script := []string{"SET TIME ZONE 'UTC'", fmt.Sprintf("SELECT setseed(%f)", random.Float64())}
	for _, t := range w.tables {
		script = append(script, t.plan(random)...)
	}
	if _, err := w.db.ExecContext(ctx, strings.Join(script, ";\n")); err != nil {
		w.drop()
		return nil, err
	}
	return w, nil
}

func (w *warehouse) drop() {
	w.db.Close()
	defer w.admin.Close()
	if _, err := w.admin.Exec("DROP DATABASE " + w.name + " WITH (FORCE)"); err != nil {
		log.Print(err)
	}
}

// advance does the loads and the damage that are due by now.
func (w *warehouse) advance(ctx context.Context, now time.Time) error {
	var script []string
	for _, t := range w.tables {
		script = append(script, t.load(w.now, now)...)
	}
	w.now = now
	_, err := w.db.ExecContext(ctx, strings.Join(script, ";\n"))
	return err
}

func (t table) planned() string { return pq.QuoteIdentifier("planned_" + t.name) }

// plan returns the statements that make every row that the table will ever have.
func (t table) plan(random *rand.Rand) []string {
	var values []string
	for date := founding; date.Before(closing); date = date.Add(day) {
		ordinary := t.rows(date) * math.Exp(t.swing*random.NormFloat64())
		for _, b := range t.loads(date, random) {
			rows := ordinary * b.share
			if !t.isRoster {
				rows += math.Sqrt(rows) * random.NormFloat64()
			}
			values = append(values, fmt.Sprintf("(%s, %s, %s, %.0f)", literal(b.from), literal(b.to), literal(b.lands), max(0, rows)))
		}
	}
	script := []string{fmt.Sprintf(`CREATE TEMPORARY TABLE %s AS
		SELECT row_number() OVER () n, date_trunc('second', first + random() * (last - first - interval '1 second')) happened, landed, random() a, random() b
		FROM (VALUES %s) batches (first, last, landed, size), generate_series(1, size)`, t.planned(), strings.Join(values, ", "))}
	if t.incident != nil {
		script = append(script, strings.ReplaceAll(t.incident.toPlan, "$rows", t.planned()))
	}
	return append(script, "CREATE INDEX ON "+t.planned()+" (landed)")
}

// load returns the statements that take the table from one time to the next.
func (t table) load(before, now time.Time) (script []string) {
	name, columns := pq.QuoteIdentifier(t.name), t.columns
	if t.incident.hasBegun(now) {
		columns = cmp.Or(t.incident.columns, columns)
		if !t.incident.hasBegun(before) {
			script = append(script, t.incident.toTable)
		}
	}
	rows := strings.ReplaceAll(fmt.Sprintf("SELECT %s FROM %s WHERE landed <= $now", columns, t.planned()), "$now", literal(now))
	switch {
	case before.IsZero():
		script = append(script, "CREATE UNLOGGED TABLE "+name+" AS "+rows, "ANALYZE "+name)
	case strings.Contains(columns, "$now"):
		script = append(script, "TRUNCATE "+name, "INSERT INTO "+name+" "+rows)
	default:
		script = append(script, "INSERT INTO "+name+" "+rows+" AND landed > "+literal(before))
	}
	return append(script, strings.ReplaceAll(t.upkeep, "$now", literal(now)))
}

func literal(t time.Time) string { return "timestamptz '" + t.Format(time.RFC3339) + "'" }
