package main

import (
	"fmt"
	"log"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/rowcall/rowcall/internal/testenv"
)

// layout is how a Postgres table holds the events.
type layout string

const (
	ordered        layout = "ordered"
	shuffled       layout = "shuffled"
	indexed        layout = "indexed"
	dayPartitioned layout = "days"
	dated          layout = "date"     // ts is a DATE
	zoneless       layout = "zoneless" // ts is local time without a zone
	isoText        layout = "iso"      // ts is ISO 8601 text
)

// build returns the statements that make the table "unfinished". Its partitions and index are named after name.
func (l layout) build(name string, data dataset) []string {
	source := "(" + data.query("generate_series(0::bigint, %d - 1) AS i", "to_timestamp(%s / 1e6::float8)") + ") AS events"
	create := func(columns string) string {
		return "CREATE TABLE unfinished AS SELECT " + columns + " FROM " + source
	}
	const local = "ts AT TIME ZONE '" + summerZone + "'"
	switch l {
	case shuffled:
		return []string{create("*") + " ORDER BY hashint8(id)"}
	case indexed:
		return []string{create("*"), "CREATE INDEX " + name + "_ts ON unfinished (ts)"}
	case dated:
		return []string{create("id, (" + local + ")::date AS ts, channel, is_test, amount")}
	case zoneless:
		return []string{create("id, " + local + " AS ts, channel, is_test, amount")}
	case isoText:
		return []string{create(`id, to_char(ts AT TIME ZONE 'UTC', 'YYYY-MM-DD"T"HH24:MI:SS.MS"Z"') AS ts, channel, is_test, amount`)}
	case dayPartitioned:
		statements := []string{"CREATE TABLE unfinished (id bigint, ts timestamptz, channel text, is_test boolean, amount integer) PARTITION BY RANGE (ts)"}
		start := lastRow.In(must(time.LoadLocation(summerZone))).AddDate(0, 0, -1-int(data.span/day))
		for ; start.Before(lastRow); start = start.AddDate(0, 0, 1) {
			statements = append(statements, fmt.Sprintf("CREATE TABLE %s_%s PARTITION OF unfinished FOR VALUES FROM (%s) TO (%s)",
				name, start.Format("20060102"), literal(start), literal(start.AddDate(0, 0, 1))))
		}
		return append(statements, "INSERT INTO unfinished SELECT * FROM "+source)
	}
	return []string{create("*")}
}

// postgresDatabase returns the URL of a database, which it creates if need be.
func (b *bench) postgresDatabase(name string) string {
	admin := must(testenv.PostgresServer()).URL
	b.versions["Postgres"] = strings.Fields(b.value(admin, "SHOW server_version"))[0]
	if b.value(admin, "SELECT count(*) FROM pg_database WHERE datname = '"+name+"'") == "0" {
		b.exec(admin, "CREATE DATABASE "+name)
	}
	return inDatabase(admin, name)
}

func (b *bench) hasTable(address, name string) bool {
	return b.value(address, "SELECT to_regclass('"+name+"') IS NOT NULL") == "true"
}

// postgres returns exactly so many events.
func (b *bench) postgres(l layout, rows int) table { return b.postgresOf(l, events(rows)) }

// postgresOf returns a vacuumed and analysed table.
func (b *bench) postgresOf(l layout, data dataset) table {
	address, name := b.postgresDatabase(benchDatabase), string(l)+"_"+data.name
	if !b.hasTable(address, name) {
		log.Print("building ", name, " on Postgres")
		b.exec(address, "DROP TABLE IF EXISTS unfinished")
		b.exec(address, l.build(name, data)...)
		b.exec(address, "VACUUM ANALYZE unfinished", "ALTER TABLE unfinished RENAME TO "+name, "CHECKPOINT")
	}
	t := b.postgresTable(address, name, data.rows)
	const localEpoch = "extract(epoch FROM %s::timestamp AT TIME ZONE '" + summerZone + "')::bigint"
	switch l {
	case dated:
		t.trunc, t.epoch = "ts", localEpoch
	case zoneless:
		t.trunc, t.epoch, t.keys = "date_trunc('UNIT', ts)", localEpoch, append(t.keys, "stored_timezone: "+summerZone)
	case isoText:
		t.trunc, t.keys = strings.Replace(t.trunc, "ts", "ts::timestamptz", 1), append(t.keys, "time_format: iso")
	}
	return t
}

func (b *bench) postgresTable(address, name string, rows int) table {
	return table{
		name: name, rows: rows, url: address, keys: []string{"table: " + name}, zone: summerZone,
		trunc: "date_trunc('UNIT', ts, '" + summerZone + "')", epoch: "extract(epoch FROM %s)::bigint",
		client:   func(statements ...string) process { return psql(address, b.script(statements)) },
		rowsRead: func() int64 { return b.postgresRowsRead(address) },
	}
}

// postgresRowsRead waits for rowcall's sessions and their workers to end, which is when their statistics are complete.
func (b *bench) postgresRowsRead(address string) int64 {
	for b.value(address, "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND application_name = 'rowcall'") != "0" {
		time.Sleep(10 * time.Millisecond)
	}
	return must(strconv.ParseInt(b.value(address, "SELECT (SELECT sum(seq_tup_read) FROM pg_stat_user_tables) + "+
		"(SELECT coalesce(sum(idx_tup_read), 0) FROM pg_stat_user_indexes)"), 10, 64))
}

// inSession returns a Postgres table whose days begin in a zone that hand-written SQL sets for its session.
func (t table) inSession(zone string) table {
	client := t.client
	t.zone, t.trunc = zone, "date_trunc('UNIT', ts)"
	t.client = func(statements ...string) process {
		return client(append([]string{"SET TIME ZONE '" + zone + "'"}, statements...)...)
	}
	return t
}

func psql(address, script string) process {
	program := "psql"
	// On Debian that is a Perl wrapper, whose start would count against hand-written SQL.
	if found := must(filepath.Glob("/usr/lib/postgresql/*/bin/psql")); len(found) > 0 {
		program = found[len(found)-1]
	}
	return process{args: []string{program, "-XqAt", "-F", "\t", "-v", "ON_ERROR_STOP=1", "-f", script, address}}
}
