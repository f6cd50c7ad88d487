package main

import (
	"database/sql"
	"fmt"
	"hash/crc32"
	"log"
	"net/url"
	"path/filepath"
	"strings"
	"time"

	"github.com/rowcall/rowcall/internal/testenv"
)

// The data is 52 whole weeks in a zone with summer time, and the clock stands an hour after their end.
const (
	summerZone = "America/New_York"
	day        = 24 * time.Hour
	week       = 7 * day
	year       = 52 * week
)

var (
	firstRow = time.Date(2025, 12, 29, 5, 0, 0, 0, time.UTC) // a Monday's local midnight
	lastRow  = firstRow.Add(year)
	clock    = lastRow.Add(time.Hour)
)

// table is data in an engine, and how to ask about it by hand. Its time column is ts.
type table struct {
	name  string // as SQL names it
	rows  int
	url   string   // the source; empty for a file
	keys  []string // its lines in the config, apart from the checks
	zone  string
	trunc string // a segment's start, where UNIT stands for hour, day or week
	epoch string // the format that turns such a start into Unix seconds
	// client runs statements in one process of the engine's own client.
	client func(statements ...string) process
	// rowsRead, where rowcall cannot tell, asks the server how many rows all its clients have read so far.
	rowsRead func() int64
}

// instant is a literal to compare ts with.
func (t table) instant(at time.Time) string {
	if strings.HasPrefix(t.url, "clickhouse:") {
		return fmt.Sprintf("toDateTime(%d)", at.Unix())
	}
	return literal(at)
}

const benchDatabase = "rowcall_bench"

func inDatabase(address, database string) string {
	u := must(url.Parse(address))
	u.Path = database
	return u.String()
}

// connect opens a server's URL. The drivers are named as their schemes are.
func connect(address string) *sql.DB { return must(sql.Open(must(url.Parse(address)).Scheme, address)) }

func (b *bench) exec(address string, statements ...string) {
	db := connect(address)
	defer db.Close()
	for _, statement := range statements {
		must(db.ExecContext(b.ctx, statement))
	}
}

func (b *bench) value(address, query string) (value string) {
	db := connect(address)
	defer db.Close()
	check(db.QueryRowContext(b.ctx, query).Scan(&value))
	return value
}

func (b *bench) script(statements []string) string {
	return b.write("by-hand.sql", strings.Join(statements, ";\n")+";\n")
}

// clickHouse returns events in a table with no sorting key.
func (b *bench) clickHouse(rows int) table {
	return b.clickHouseOf("ORDER BY tuple()", events(b.scaled(rows)))
}

// clickHouseOf returns a MergeTree table with these keys, merged to the end so that no merge runs beside the queries.
func (b *bench) clickHouseOf(keys string, data dataset) table {
	server := must(testenv.ClickHouseServer())
	b.versions["ClickHouse"] = b.value(server.URL, "SELECT version()")
	b.exec(server.URL, "CREATE DATABASE IF NOT EXISTS "+benchDatabase)
	address, name := inDatabase(server.URL, benchDatabase), fmt.Sprintf("events_%s_%x", data.name, crc32.ChecksumIEEE([]byte(keys)))
	if b.value(address, "EXISTS TABLE "+name) == "0" {
		log.Print("building ", name, " on ClickHouse")
		columns := "id Int64, ts DateTime64(6, 'UTC'), channel LowCardinality(String), is_test Bool, amount Int32"
		for _, c := range data.more {
			columns += ", " + c.name + " " + c.clickHouseType
		}
		b.exec(address, "DROP TABLE IF EXISTS unfinished SYNC", "CREATE TABLE unfinished ("+columns+") ENGINE = MergeTree "+keys,
			"INSERT INTO unfinished "+data.query("(SELECT toInt64(number) AS i FROM numbers(%d))", "fromUnixTimestamp64Micro(%s, 'UTC')"),
			"OPTIMIZE TABLE unfinished FINAL", "RENAME TABLE unfinished TO "+name)
	}
	return table{
		name: name, rows: data.rows, url: address, keys: []string{"table: " + name}, zone: summerZone,
		trunc: "date_trunc('UNIT', ts, '" + summerZone + "')", epoch: "toUnixTimestamp(toDateTime(%s, '" + summerZone + "'))",
		client: func(statements ...string) process {
			b.script(statements)
			args := []string{"curl", "--disable", "--fail-early"}
			for _, statement := range statements {
				args = append(args, "--silent", "--show-error", "--fail-with-body", "--noproxy", "*", "--data-raw", statement,
					inDatabase(server.HTTPURL, "/")+"?database="+benchDatabase, "--next")
			}
			return process{args: args[:len(args)-1]}
		},
	}
}

// file returns events in a file of the given format: duckdb, parquet or csv.
func (b *bench) file(format string, rows int) table { return b.fileOf(format, events(b.scaled(rows))) }

func (b *bench) fileOf(format string, data dataset) table {
	duckDB := func(database string, statements ...string) process {
		return process{args: []string{b.program(duckDBPackage), database, b.script(statements)}}
	}
	b.versions["DuckDB"] = strings.Trim(b.execute(duckDB("", "SELECT version()")).stdout, "v\n")
	folder := filepath.Join(b.dir, "data", format+"-"+data.name)
	path := filepath.Join(folder, "bench."+format)
	query := data.query("range(%d) AS r(i)", "make_timestamptz(%s)")

	t := table{rows: data.rows, zone: summerZone, trunc: "date_trunc('UNIT', ts)", epoch: "epoch(%s)::bigint"}
	var database string
	if format == "duckdb" {
		ensure(folder, func(string) { b.execute(duckDB(path, "CREATE TABLE events AS "+query)) })
		t.name, t.url, database = "events", "duckdb:"+path, path+"?access_mode=read_only"
	} else {
		t.name, t.keys = "'"+strings.ReplaceAll(path, "'", "''")+"'", []string{fmt.Sprintf("file: %q", path)}
		ensure(folder, func(string) { b.execute(duckDB("", "SET TimeZone = 'UTC'", "COPY ("+query+") TO "+t.name)) })
	}
	t.client = func(statements ...string) process {
		return duckDB(database, append([]string{"SET TimeZone = '" + summerZone + "'"}, statements...)...)
	}
	return t
}
