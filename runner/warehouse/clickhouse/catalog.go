package clickhouse

import (
	"context"
	"strings"

	"github.com/rowcall/rowcall/checks"
	"github.com/rowcall/rowcall/dialects"
	"github.com/rowcall/rowcall/dialects/clickhouse"
	"github.com/rowcall/rowcall/runner/warehouse/engine"
)

// listTables leaves out queues, since reading one would consume its messages.
const listTables = `
SELECT if(database = currentDatabase(), '', database) AS prefix, name, database FROM system.tables
WHERE (database = currentDatabase() OR currentDatabase() = 'default' AND lower(database) NOT IN ('system', 'information_schema'))
  AND NOT is_temporary AND NOT startsWith(name, '.inner')
  AND engine NOT IN ('Null', 'Kafka', 'RabbitMQ', 'NATS', 'S3Queue', 'AzureQueue', 'FileLog')
ORDER BY prefix, name`

// catalogQuery returns the current database (position -1), the tables of the databases in play (0),
// and the columns of those that are sought.
const catalogQuery = `
SELECT * FROM (
  SELECT toInt64(-1) AS place, currentDatabase(), '' AS a, '' AS b, '' AS c, '' AS d
  UNION ALL
  SELECT 0, database, name, engine, ` + selectDefinition + `, primary_key
  FROM system.tables WHERE database = currentDatabase() OR lowerUTF8(trimBoth(database)) IN (%[1]s)
  UNION ALL
  SELECT toInt64(position), database, table, name, type, multiIf(is_in_partition_key, 'partition', is_in_primary_key, 'primary', '')
  FROM system.columns WHERE (database = currentDatabase() OR lowerUTF8(trimBoth(database)) IN (%[1]s)) AND lowerUTF8(trimBoth(table)) IN (%[2]s)
) ORDER BY place`

func (c *conn) Describe(ctx context.Context, lookups []engine.Lookup) ([]engine.Described, error) {
	rows, err := c.Query(ctx, engine.Narrow(clickhouse.Dialect, catalogQuery, lookups))
	if err != nil {
		return nil, err
	}
	found := readCatalog(rows)
	return engine.DescribeEach(lookups, func(name engine.Name, config *checks.Table) (*dialects.Relation, error) {
		if name.Database != "" {
			return nil, engine.ConfigErrorf("%s has three parts, but ClickHouse names a table as database.table", name.Written)
		}
		table, err := found.Find(name)
		if err != nil {
			return nil, err
		}
		storage, err := c.storageOf(ctx, table.Schema, table.Kind, table.Definition, map[string]bool{})
		if err != nil {
			return nil, err
		}
		return withStorage(&table.Relation, storage, config.Final)
	}), nil
}

func (c *conn) Columns(ctx context.Context, from string) ([]dialects.Column, error) {
	rows, err := c.Query(ctx, "DESCRIBE (SELECT * FROM "+from+")")
	return engine.ColumnsOf(clickhouse.Dialect, engine.Texts(rows)), err
}

// readCatalog returns a catalog whose schemas are databases, and whose kinds are table engines.
func readCatalog(rows [][]any) *engine.Catalog {
	found, leadingKeys := engine.NewCatalog(clickhouse.Dialect, ""), map[*engine.Table]string{}
	for _, row := range engine.Texts(rows) {
		switch row[0] {
		case "-1":
			found.Path = []string{row[1]}
		case "0":
			table := found.Table(row[1], row[2])
			table.Kind, table.Definition = row[3], row[4]
			leadingKeys[table], _, _ = strings.Cut(row[5], ",")
		default:
			table, name, native, key := found.Table(row[1], row[2]), row[3], row[4], row[5]
			table.AddColumn(name, native).Indexed = key == "partition" || key == "primary" && strings.Contains(leadingKeys[table], name)
		}
	}
	return found
}
