package postgres

import (
	"context"
	"fmt"
	"strings"

	"github.com/rowcall/rowcall/checks"
	"github.com/rowcall/rowcall/dialects"
	"github.com/rowcall/rowcall/dialects/postgres"
	"github.com/rowcall/rowcall/runner/warehouse/engine"
)

const listTables = `
SELECT CASE WHEN NOT pg_table_is_visible(c.oid) THEN n.nspname END, c.relname, n.nspname
FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
WHERE c.relkind IN ('r', 'p', 'v', 'm', 'f') AND NOT c.relispartition
  AND n.nspname !~ '^(pg_|information_schema$)'
  AND has_schema_privilege(n.oid, 'USAGE') AND has_any_column_privilege(c.oid, 'SELECT')
  AND NOT EXISTS (SELECT FROM pg_depend d WHERE d.classid = 'pg_class'::regclass AND d.objid = c.oid AND d.deptype = 'e')
ORDER BY 1 NULLS FIRST, 2`

// catalogQuery returns the database (first, with no schema), the search path (no table), and the tables of the schemas in play, with
// the columns of those that are sought. lower() folds only ASCII in a name, so every other name counts as sought.
const catalogQuery = `
WITH RECURSIVE domains AS (
  SELECT oid, typbasetype AS base, typtypmod AS modifier FROM pg_type WHERE typtype = 'd'
  UNION ALL
  SELECT d.oid, t.typbasetype, t.typtypmod FROM domains d JOIN pg_type t ON t.oid = d.base AND t.typtype = 'd'
), bases AS (
  SELECT * FROM domains WHERE base NOT IN (SELECT oid FROM domains)
), relations AS MATERIALIZED (
  SELECT c.oid, n.nspname, c.relname, c.relispartition,
    CASE WHEN c.relkind IN ('r', 'm') AND NOT c.relhassubclass AND m.amname = 'heap' THEN 'heap' END AS kind,
    lower(btrim(c.relname)) IN (%[2]s) OR c.relname !~ '^[ -~]*$' AS sought
  FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace LEFT JOIN pg_am m ON m.oid = c.relam
  WHERE c.relkind IN ('r', 'p', 'v', 'm', 'f')
    AND (n.nspname = ANY (current_schemas(false)) OR lower(btrim(n.nspname)) IN (%[1]s) OR n.nspname !~ '^[ -~]*$')
)
SELECT name::text, NULL, NULL, NULL, NULL, NULL::boolean, NULL::boolean, position
FROM unnest(current_schemas(false)) WITH ORDINALITY AS path (name, position)
UNION ALL
SELECT r.nspname, r.relname::text, r.kind, a.attname::text,
  format_type(coalesce(b.base, a.atttypid), coalesce(b.modifier, a.atttypmod)),
  (SELECT typtype = 'e' FROM pg_type WHERE oid = coalesce(b.base, a.atttypid)),
  a.attnum = ANY (a.keys), a.attnum
FROM relations r
LEFT JOIN LATERAL (
  SELECT attname, attnum, atttypid, atttypmod, ARRAY(
    SELECT i.indkey[0] FROM pg_index i JOIN pg_class x ON x.oid = i.indexrelid JOIN pg_am m ON m.oid = x.relam
    WHERE i.indrelid = r.oid AND i.indisvalid AND i.indpred IS NULL AND m.amname IN ('btree', 'brin')
    UNION ALL
    SELECT partattrs[0] FROM pg_partitioned_table WHERE partrelid = r.oid AND partstrat <> 'h') AS keys
  FROM pg_attribute WHERE r.sought AND attrelid = r.oid AND attnum > 0 AND NOT attisdropped
  OFFSET 0 -- keeps this an index probe for each table, whatever the catalog's statistics say
) a ON true
LEFT JOIN bases b ON b.oid = a.atttypid
WHERE r.sought OR NOT r.relispartition
UNION ALL
SELECT NULL, NULL, current_database()::text, NULL, NULL, NULL, NULL, 0
ORDER BY 8`

func (c *conn) Describe(ctx context.Context, lookups []engine.Lookup) ([]engine.Described, error) {
	rows, err := c.Query(ctx, engine.Narrow(postgres.Dialect, catalogQuery, lookups))
	if err != nil {
		return nil, err
	}
	found := readCatalog(rows)
	return engine.DescribeEach(lookups, func(name engine.Name, _ *checks.Table) (*dialects.Relation, error) {
		if _, err := engine.Pick(found.Dialect, "database", name.Database, found.Database); name.Database != "" && err != nil {
			return nil, engine.ConfigErrorf("%s is not in the database %q, to which the source connects", name.Written, found.Database)
		}
		table, err := found.Find(name)
		table.From, table.MaySkip = found.Dialect.Qualify(table.Schema, table.Name), table.Kind != "heap"
		return &table.Relation, err
	}), nil
}

// Columns makes one row of NULLs, and asks it for its names and then for their types. COALESCE gives a domain's base type.
func (c *conn) Columns(ctx context.Context, from string) ([]dialects.Column, error) {
	nulls := "(SELECT empty.* FROM (SELECT) AS one LEFT JOIN (SELECT * FROM " + from + " LIMIT 0) AS empty ON true) AS rowcall_nulls"
	names, err := c.Query(ctx, "SELECT json_object_keys(row_to_json(rowcall_nulls)) FROM "+nulls)
	if err != nil || len(names) == 0 {
		return nil, err
	}
	var aliases, types []string // by position, since two may have one name
	for i, name := range engine.Texts(names) {
		aliases = append(aliases, fmt.Sprint("c", i))
		types = append(types, fmt.Sprintf("(%d, %s, pg_typeof(COALESCE(c%[1]d, NULL)))", i, postgres.Dialect.QuoteText(name[0])))
	}
	rows, err := c.Query(ctx, fmt.Sprintf("SELECT name, kind::text, (SELECT typtype = 'e' FROM pg_type WHERE oid = kind) "+
		"FROM %s (%s), LATERAL (VALUES %s) AS types (place, name, kind) ORDER BY place", nulls, strings.Join(aliases, ", "), strings.Join(types, ", ")))
	columns := engine.ColumnsOf(postgres.Dialect, engine.Texts(rows))
	for i, row := range rows {
		if row[2] == "true" {
			columns[i].Type = dialects.Enum
		}
	}
	return columns, err
}

func readCatalog(rows [][]any) *engine.Catalog {
	found := engine.NewCatalog(postgres.Dialect, "")
	for _, row := range engine.Texts(rows) {
		schema, table, kind, name, native, isEnum, indexed := row[0], row[1], row[2], row[3], row[4], row[5], row[6]
		switch {
		case schema == "":
			found.Database = kind
		case table == "":
			found.Path = append(found.Path, schema)
		default:
			entry := found.Table(schema, table)
			entry.Kind = kind
			if name == "" {
				continue
			}
			column := entry.AddColumn(name, native)
			column.Indexed = indexed == "true"
			if isEnum == "true" {
				column.Type = dialects.Enum
			}
		}
	}
	return found
}
