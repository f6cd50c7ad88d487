package snowflake

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/rowcall/rowcall/checks"
	"github.com/rowcall/rowcall/dialects"
	"github.com/rowcall/rowcall/dialects/snowflake"
	"github.com/rowcall/rowcall/runner/warehouse/engine"
)

// showLimit is the most rows that a SHOW command returns.
const showLimit = 10_000

const listTables = `
SELECT NULLIF(table_schema, CURRENT_SCHEMA()), table_name, table_schema FROM information_schema.tables
WHERE table_catalog = CURRENT_DATABASE() AND UPPER(table_schema) <> 'INFORMATION_SCHEMA'
ORDER BY 1 NULLS FIRST, 2`

// finder finds tables with SHOW commands, which need no running warehouse. It sends each once.
type finder struct {
	conn             conn
	database, schema string // the session's
	shown            map[string]shown
	broken           error // why no further command is tried
}

type shown struct {
	rows    [][]string
	err     error
	columns *engine.Catalog // read from rows on first use
}

func (c conn) Describe(ctx context.Context, lookups []engine.Lookup) ([]engine.Described, error) {
	rows, err := c.Query(ctx, "SELECT CURRENT_DATABASE(), CURRENT_SCHEMA()")
	if err != nil || len(rows) == 0 {
		return nil, cmp.Or(err, errors.New("the server did not name its current database"))
	}
	current := engine.Texts(rows)[0]
	f := finder{conn: c, database: current[0], schema: current[1], shown: map[string]shown{}}
	described := engine.DescribeEach(lookups, func(name engine.Name, _ *checks.Table) (*dialects.Relation, error) { return f.describe(ctx, name) })
	return described, ctx.Err()
}

func (c conn) Columns(ctx context.Context, from string) ([]dialects.Column, error) {
	types, err := c.ColumnTypes(ctx, "SELECT * FROM "+from+" LIMIT 0")
	var rows [][]string
	for _, column := range types {
		precision, scale, _ := column.DecimalSize()
		rows = append(rows, []string{column.Name(), spelled(column.DatabaseTypeName(), precision, scale)})
	}
	return engine.ColumnsOf(snowflake.Dialect, rows), refusalOf(err)
}

func (f *finder) describe(ctx context.Context, name engine.Name) (*dialects.Relation, error) {
	database := cmp.Or(snowflake.Dialect.Exact(name.Database), f.database)
	if database == "" {
		return nil, engine.ConfigErrorf("the session has no database in which to find %s; name one that the role may use, in the URL or in the table's name", name.Written)
	}
	schemas := []string{name.Schema}
	if name.Schema == "" {
		schemas = []string{dialects.DoubleQuote(cmp.Or(f.schema, "PUBLIC")), `"PUBLIC"`} // Snowflake's search path
	}
	var missing error
	for _, name.Schema = range schemas {
		found, err := f.catalogFor(ctx, database, name)
		if err != nil {
			return nil, cmp.Or(missing, err)
		}
		table, err := found.Find(name)
		if err == nil {
			table.MaySkip, table.KnowsCount = true, true
			return &table.Relation, nil
		}
		if missing = cmp.Or(missing, err); errors.Is(err, engine.ErrConfig) {
			break
		}
	}
	return nil, missing
}

// catalogFor returns a catalog that has the named table, if there is one. A whole schema's columns serve all of its
// tables, but cannot be had where there are too many of them, or where its name differs in case.
func (f *finder) catalogFor(ctx context.Context, database string, name engine.Name) (*engine.Catalog, error) {
	schema := snowflake.Dialect.Exact(name.Schema)
	if found, err := f.columns(ctx, "SCHEMA", database, schema); err == nil {
		return found, nil
	}
	if found, err := f.columns(ctx, "TABLE", database, schema, snowflake.Dialect.Exact(name.Table)); err == nil {
		return found, nil
	}
	listed, err := f.alike(ctx, database, name)
	if table, missing := listed.Find(name); err == nil && missing == nil {
		return f.columns(ctx, table.Kind, database, table.Schema, table.Name)
	}
	return listed, err
}

// alike lists, without their columns, the database's schemas and the tables that a name could mean.
func (f *finder) alike(ctx context.Context, database string, name engine.Name) (*engine.Catalog, error) {
	d, listed := snowflake.Dialect, engine.NewCatalog(snowflake.Dialect, database)
	schemas := f.show(ctx, "SHOW TERSE SCHEMAS IN DATABASE "+d.QuoteName(database))
	for _, row := range schemas.rows {
		listed.Schemas[row[1]] = nil
	}
	schema, missing := engine.Pick(d, "schema", name.Schema, slices.Sorted(maps.Keys(listed.Schemas))...)
	if missing != nil {
		return listed, schemas.err
	}
	sought, _ := dialects.Unquote(name.Table)
	pattern := d.QuoteText("%" + strings.ReplaceAll(sought, `\`, "_") + "%")
	objects := f.show(ctx, "SHOW TERSE OBJECTS LIKE "+pattern+" IN SCHEMA "+d.Qualify(database, schema))
	for _, row := range objects.rows {
		table := listed.Table(schema, row[1])
		if table.Kind = "TABLE"; strings.HasSuffix(row[2], "VIEW") {
			table.Kind = "VIEW"
		}
	}
	return listed, objects.err
}

func (f *finder) show(ctx context.Context, command string) shown {
	if answer, done := f.shown[command]; done {
		return answer
	}
	if f.broken != nil {
		return shown{err: f.broken}
	}
	rows, err := f.conn.Query(ctx, command)
	if errors.Is(err, engine.ErrUnreachable) || errors.Is(err, engine.ErrTimeout) {
		f.broken = err
	}
	f.shown[command] = shown{rows: engine.Texts(rows), err: err}
	return f.shown[command]
}

// columns returns all the columns of a SCHEMA, a TABLE or a VIEW, whose path begins with its database.
func (f *finder) columns(ctx context.Context, kind string, path ...string) (*engine.Catalog, error) {
	command := "SHOW COLUMNS IN " + kind + " " + snowflake.Dialect.Qualify(path...)
	answer := f.show(ctx, command)
	if answer.err != nil || answer.columns != nil {
		return answer.columns, answer.err
	}
	if len(answer.rows) == 0 || len(answer.rows) >= showLimit {
		return nil, fmt.Errorf("%s gave %d columns", command, len(answer.rows))
	}
	answer.columns = engine.NewCatalog(snowflake.Dialect, path[0])
	for _, row := range answer.rows {
		native, err := sqlType(row[3])
		if err != nil {
			return nil, fmt.Errorf("reading the type of %s.%s: %w", row[0], row[2], err)
		}
		answer.columns.Table(row[1], row[0]).AddColumn(row[2], native)
	}
	f.shown[command] = answer
	return answer.columns, nil
}

// sqlType spells as SQL does a type that SHOW gives in JSON.
func sqlType(shown string) (string, error) {
	var native struct {
		Type             string
		Precision, Scale json.Number
	}
	err := json.Unmarshal([]byte(shown), &native)
	return spelled(native.Type, native.Precision, native.Scale), err
}

func spelled(name string, precision, scale any) string {
	switch name {
	case "FIXED":
		return fmt.Sprintf("NUMBER(%v,%v)", precision, scale)
	case "REAL":
		return "FLOAT"
	}
	return name
}
