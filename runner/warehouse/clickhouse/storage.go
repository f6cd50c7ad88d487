package clickhouse

import (
	"cmp"
	"context"
	"strings"

	"github.com/rowcall/rowcall/dialects"
	"github.com/rowcall/rowcall/dialects/clickhouse"
	"github.com/rowcall/rowcall/internal/lazy"
	"github.com/rowcall/rowcall/runner/warehouse/engine"
)

// selectDefinition selects from system.tables the text that says where a table's rows are.
const selectDefinition = "if(engine = 'MaterializedView', create_table_query, engine_full)"

const textLiteral = `'(?:[^'\\]|\\.)*'`

var (
	namedTarget = lazy.Regexp(`^(?:Distributed\([^,]*, |Buffer\(|Alias\()(?:(` + textLiteral + `), )?(` + textLiteral + `)`)
	mergeTarget = lazy.Regexp(`^Merge\((?:(REGEXP\()?(` + textLiteral + `)\)?, )?(` + textLiteral + `)`)
	viewTarget  = lazy.Regexp("^CREATE MATERIALIZED VIEW [^(]*? TO `?([^`.]+)`?\\.(?:`([^`]+)`|(\\w+))")
	viewEngine  = lazy.Regexp(`\) ENGINE = (\w+)`)
)

// behind returns the condition on system.tables that finds the tables to which a definition leads, or "".
func behind(database, definition string) string {
	quote := clickhouse.Dialect.QuoteText
	orOwn := func(literal string) string { return cmp.Or(strings.TrimPrefix(literal, "''"), quote(database)) }
	if m := namedTarget().FindStringSubmatch(definition); m != nil {
		return "database = " + orOwn(m[1]) + " AND name = " + m[2]
	}
	if m := mergeTarget().FindStringSubmatch(definition); m != nil && m[1] != "" {
		return "match(database, " + m[2] + ") AND match(name, " + m[3] + ")"
	} else if m != nil {
		return "database = " + orOwn(m[2]) + " AND match(name, " + m[3] + ")"
	}
	if m := viewTarget().FindStringSubmatch(definition); m != nil {
		return "database = " + quote(m[1]) + " AND name = " + quote(m[2]+m[3])
	}
	return ""
}

// storageOf returns the engine that holds a table's rows, as far as this server shows the user what is there.
// Behind a Merge table, it is one that merges rows, if any does.
func (c *conn) storageOf(ctx context.Context, database, kind, definition string, seen map[string]bool) (string, error) {
	condition := behind(database, definition)
	if own := viewEngine().FindStringSubmatch(definition); condition == "" && own != nil {
		return own[1], nil
	}
	if condition == "" || seen[condition] {
		return kind, nil
	}
	seen[condition] = true
	rows, err := c.Query(ctx, "SELECT DISTINCT database, engine, "+selectDefinition+" FROM system.tables WHERE "+condition)
	storage := kind
	for _, row := range engine.Texts(rows) {
		found, err := c.storageOf(ctx, row[0], row[1], row[2], seen)
		if err != nil || clickhouse.MergesByAllColumns(found) { // the way of reading that suits all
			return found, err
		}
		if kind != "Merge" || clickhouse.MergesRows(found) {
			storage = found
		}
	}
	return storage, err
}

var neverMerges = lazy.Regexp(`^((Replicated|Shared)?MergeTree|View|Memory|\w*Log)$`)

func withStorage(relation *dialects.Relation, storage string, finalKey *bool) (*dialects.Relation, error) {
	final := clickhouse.MergesRows(storage)
	if finalKey != nil {
		final = *finalKey
	}
	if final && neverMerges().MatchString(storage) {
		return nil, engine.ConfigErrorf("final: true does not apply to %s, since a %s does not deduplicate rows", relation.FullName, storage)
	}
	if final {
		relation.From = clickhouse.Final(relation.From, storage)
	}
	relation.KnowsCount = !final && (strings.HasSuffix(storage, "MergeTree") || storage == "Memory")
	relation.MaySkip = storage != "Memory" && !strings.HasSuffix(storage, "Log")
	return relation, nil
}
