package catalog

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/rowcall/rowcall/checks"
	d "github.com/rowcall/rowcall/dialects"
	"github.com/rowcall/rowcall/dialects/duckdb"
	"github.com/rowcall/rowcall/runner/warehouse"
)

// Dialects lists the dialects of warehouse.Engines, in the same order.
var Dialects = func() (all []*d.Dialect) {
	for _, engine := range warehouse.Engines {
		all = append(all, engine.Dialect)
	}
	return all
}()

// DialectNames lists their names.
func DialectNames() (names []string) {
	for _, dialect := range Dialects {
		names = append(names, dialect.Name)
	}
	return names
}

// DialectNamed returns the dialect that has the name, or nil.
func DialectNamed(name string) *d.Dialect {
	if i := slices.Index(DialectNames(), name); i >= 0 {
		return Dialects[i]
	}
	return nil
}

// declared builds a relation from a table's columns key. own is its source's dialect, or nil if that is unknown.
func declared(table *checks.Table, own *d.Dialect, options Options) (*d.Relation, error) {
	dialect := cmp.Or(options.Dialect, own)
	if dialect == nil && !options.AnyDialect {
		return nil, checks.Diagnostics{table.Origin.Diagnose("columns",
			fmt.Sprintf("the URL of the source %q does not show its engine; name one with --dialect", table.Source))}
	}
	dialect = cmp.Or(dialect, duckdb.Dialect)
	var (
		columns  []d.Column
		mistakes checks.Diagnostics
	)
	for _, column := range table.Columns {
		kind, err := typeNamed(column.Type, append([]*d.Dialect{cmp.Or(own, dialect), dialect}, Dialects...))
		if err != nil {
			mistakes = append(mistakes, table.Origin.Diagnose("columns", fmt.Sprintf("the column %q: %v", column.Name, err)))
		}
		name, exact := d.Unquote(column.Name)
		if !exact {
			name = respelled(name, dialect)
		}
		native := column.Type
		if strings.EqualFold(native, string(d.Float)) { // The neutral name, though DuckDB means 32 bits by it.
			native = "double"
		}
		columns = append(columns, d.Column{Name: name, Type: kind, Native: native})
	}
	if len(mistakes) > 0 {
		return nil, mistakes
	}
	return named(table, dialect, columns)
}

// typeNamed reads a type as the first dialect that knows it would, or as a neutral name.
func typeNamed(name string, candidates []*d.Dialect) (d.Type, error) {
	var known []string
	for _, dialect := range candidates {
		if kind, ok := dialect.TypeOf(name); ok {
			return kind, nil
		}
		if neutral := d.Type(strings.ToLower(name)); slices.Contains(d.AllTypes, neutral) {
			return neutral, nil
		}
		known = slices.AppendSeq(known, maps.Keys(dialect.Types))
	}
	if strings.HasSuffix(name, "]") {
		return d.Other, nil
	}
	slices.Sort(known)
	return "", fmt.Errorf("%q is not a type that rowcall knows; write other for one that filters only test for null%s",
		name, checks.DidYouMean(name, known))
}

var plainName = regexp.MustCompile(`^([a-z_][a-z0-9_]*|[A-Z_][A-Z0-9_]*)$`)

// respelled returns what a column is called in an engine if it was created there without quotes.
// A name that mixes cases or needs quotes is taken as exact.
func respelled(name string, dialect *d.Dialect) string {
	if plainName.MatchString(name) {
		return dialect.Fold(name)
	}
	return name
}

// transposed returns the relation that the same table would be in another engine.
func transposed(table *checks.Table, from *d.Relation, to *d.Dialect) (*d.Relation, error) {
	columns := make([]d.Column, len(from.Columns))
	for i, column := range from.Columns {
		name := column.Name
		if lower := strings.ToLower(name); from.Dialect.Fold(lower) == name {
			name = respelled(lower, to)
		}
		columns[i] = d.Column{Name: name, Type: column.Stored().Type, Native: column.Native}
	}
	return named(table, to, columns)
}

// named returns a relation that is read by the name in the config. Outside DuckDB, a file goes by its table's key.
func named(table *checks.Table, dialect *d.Dialect, columns []d.Column) (*d.Relation, error) {
	relation := &d.Relation{Dialect: dialect, FullName: cmp.Or(table.Name, table.File), Columns: columns}
	for i, column := range columns {
		if column.Type == d.Wall && !dialect.Spells(d.WallLiteral) {
			columns[i].Type = d.Instant
		}
	}
	switch {
	case table.Query != "":
		relation = dialect.OfQuery(table.Query)
		relation.Columns = columns
	case table.File != "" && dialect == duckdb.Dialect:
		relation.From = dialect.QuoteText(table.File)
	case table.File != "":
		relation.From = dialect.QuoteName(respelled(table.Key, dialect))
	default:
		parts, err := d.SplitName(table.Name)
		if err != nil {
			return nil, checks.Diagnostics{table.Origin.Diagnose("table", err.Error())}
		}
		for i, part := range parts {
			parts[i] = dialect.Exact(part)
		}
		relation.From = dialect.Qualify(parts...)
	}
	if dialect.Final != nil && table.Final != nil && *table.Final {
		relation.From = dialect.Final(relation.From, "")
	}
	return relation.Configured(table), nil
}
