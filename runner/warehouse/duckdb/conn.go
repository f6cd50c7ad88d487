//go:build cgo

package duckdb

import (
	"context"
	"crypto/rand"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	embedded "github.com/duckdb/duckdb-go/v2"
	"golang.org/x/sync/errgroup"

	"github.com/rowcall/rowcall/checks"
	"github.com/rowcall/rowcall/dialects"
	"github.com/rowcall/rowcall/dialects/duckdb"
	"github.com/rowcall/rowcall/runner/warehouse/engine"
	"github.com/rowcall/rowcall/runner/warehouse/files"
)

// conn is one in-memory instance, to which a database file is attached read-only. With no file, it reads the tables' own.
type conn struct {
	engine.Pool
	instance *embedded.Connector
	settings *engine.Settings
	reader   *files.Reader
}

func open(s *engine.Settings) (engine.Conn, error) {
	if s.File == "" && s.Name != "" {
		return nil, errors.New("duckdb: needs a file, as in duckdb:warehouse.duckdb")
	}
	options := url.Values{
		"autoinstall_known_extensions": {"false"},
		"autoload_known_extensions":    {"false"},
		// DuckDB makes this folder only if it spills, and then removes it. Its default is the working directory.
		"temp_directory": {filepath.Join(os.TempDir(), "rowcall-"+rand.Text())},
	}
	instance, err := embedded.NewConnector("?"+options.Encode(), func(session driver.ExecerContext) error {
		if _, err := session.ExecContext(context.Background(), sessionSetup(s), nil); err != nil {
			return explainAttach(s.File, err)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	c := &conn{Pool: engine.NewPool(instance, s.Timeout, s), instance: instance, settings: s}
	c.reader = &files.Reader{Dir: s.Dir, Query: c.Query}
	return c, nil
}

// sessionSetup pins what DuckDB would take from the host, has it count the bytes that it reads and parse a Parquet file's
// footer once, and attaches the database file.
// Attaching takes any path, where the driver would read a ? or a % in it as part of a URL.
func sessionSetup(s *engine.Settings) string {
	setup := "SET TimeZone = 'UTC'; SET Calendar = 'gregorian'; SET parquet_metadata_cache = true; " +
		"SET enable_profiling = 'no_output'; SET tracked_metrics = ['io.total_bytes_read']"
	if s.File == "" {
		return setup
	}
	text, catalog := duckdb.Dialect.QuoteText, duckdb.Dialect.QuoteName(catalogName(s.File))
	return fmt.Sprintf("%s; ATTACH IF NOT EXISTS %s AS %s (TYPE duckdb, READ_ONLY); USE %[3]s; SET file_search_path = %s",
		setup, text(s.File), catalog, text(s.Dir))
}

// catalogName is what DuckDB calls a database file, and so what the views in it call it.
func catalogName(path string) string {
	name, _, _ := strings.Cut(strings.TrimLeft(filepath.Base(path), "."), ".")
	switch strings.ToLower(name) {
	case "main", "temp", "system", "memory":
		return name + "_db"
	}
	return name
}

func (c *conn) Query(ctx context.Context, sql string) ([][]any, error) {
	rows, err := c.Pool.Query(ctx, sql)
	return rows, refusalOf(err)
}

// Scan tells only bytes: of a Parquet file, DuckDB counts as scanned just the rows that a condition keeps.
func (c *conn) Scan(ctx context.Context, statement string, take engine.Take) (cost engine.Cost, err error) {
	err = c.Each(ctx, statement, take, func(session *sql.Conn) {
		profile, _ := embedded.GetProfilingInfo(session) // without one, the figure is unknown
		for _, group := range profile.Children {
			if bytes, err := strconv.ParseInt(group.Metrics["total_bytes_read"], 10, 64); err == nil {
				cost.BytesRead = &bytes
			}
		}
	})
	return cost, refusalOf(err)
}

func (c *conn) Close() error {
	return errors.Join(c.Pool.Close(), c.instance.Close(), c.reader.Close())
}

const catalogQuery = `
SELECT c.schema_name, c.table_name, if(t.table_oid IS NULL, 'view', 'table'), c.column_name, c.data_type
FROM duckdb_columns() AS c LEFT JOIN duckdb_tables() AS t USING (database_name, table_oid)
WHERE c.database_name = current_database()
ORDER BY c.column_index`

func (c *conn) Describe(ctx context.Context, lookups []engine.Lookup) ([]engine.Described, error) {
	if c.settings.File == "" {
		return c.describeFiles(ctx, lookups)
	}
	rows, err := c.Query(ctx, catalogQuery)
	if err != nil {
		return nil, err
	}
	found := engine.NewCatalog(duckdb.Dialect, catalogName(c.settings.File))
	found.Path = []string{"main"}
	for _, row := range engine.Texts(rows) {
		table := found.Table(row[0], row[1])
		table.MaySkip, table.KnowsCount = true, row[2] == "table"
		table.AddColumn(row[3], row[4])
	}
	return engine.DescribeEach(lookups, func(name engine.Name, _ *checks.Table) (*dialects.Relation, error) {
		if _, err := engine.Pick(duckdb.Dialect, "database", name.Database, found.Database); name.Database != "" && err != nil {
			return nil, engine.Mark(engine.ErrConfig, err)
		}
		// DuckDB also takes database.table.
		if _, err := engine.Pick(duckdb.Dialect, "database", name.Schema, found.Database); err == nil && found.Schemas[found.Database] == nil {
			name.Schema = ""
		}
		table, err := found.Find(name)
		return &table.Relation, err
	}), nil
}

func (c *conn) Columns(ctx context.Context, from string) ([]dialects.Column, error) {
	rows, err := c.Query(ctx, "DESCRIBE SELECT * FROM "+from)
	return engine.ColumnsOf(duckdb.Dialect, engine.Texts(rows)), err
}

func (c *conn) describeFiles(ctx context.Context, lookups []engine.Lookup) ([]engine.Described, error) {
	described := make([]engine.Described, len(lookups))
	var group errgroup.Group
	group.SetLimit(c.settings.Concurrency)
	for i, lookup := range lookups {
		group.Go(func() error {
			relation, err := c.reader.Describe(ctx, lookup)
			switch {
			case err == nil || errors.Is(err, engine.ErrConfig):
			case errors.Is(ctx.Err(), context.DeadlineExceeded):
				err = fmt.Errorf("%s: %w after %s", lookup.Table.File, engine.ErrTimeout, c.settings.Timeout)
			case ctx.Err() != nil:
				return ctx.Err()
			}
			described[i] = engine.Described{Relation: relation, Err: err}
			return nil
		})
	}
	return described, group.Wait()
}
