package engine

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/rowcall/rowcall/checks"
	"github.com/rowcall/rowcall/dialects"
)

// Catalog is what has been read of one database's tables. It resolves names as the engine would.
type Catalog struct {
	Dialect  *dialects.Dialect
	Database string   // empty where the engine has only two levels
	Path     []string // the schemas in which a bare name is sought, in order
	Schemas  map[string]map[string]*Table
}

// Table is an entry of a Catalog. One that no config names may lack its columns: it only serves as a suggestion.
type Table struct {
	dialects.Relation
	Schema, Name     string
	Kind, Definition string // in the engine's own words
}

// NewCatalog returns one with no tables.
func NewCatalog(d *dialects.Dialect, database string) *Catalog {
	return &Catalog{Dialect: d, Database: database, Schemas: map[string]map[string]*Table{}}
}

// Table returns a table, which it adds if it is new.
func (c *Catalog) Table(schema, name string) *Table {
	if c.Schemas[schema] == nil {
		c.Schemas[schema] = map[string]*Table{}
	}
	if c.Schemas[schema][name] == nil {
		parts := slices.DeleteFunc([]string{c.Database, schema, name}, func(part string) bool { return part == "" })
		relation := dialects.Relation{Dialect: c.Dialect, FullName: strings.Join(parts, "."), From: c.Dialect.Qualify(parts...)}
		c.Schemas[schema][name] = &Table{Relation: relation, Schema: schema, Name: name}
	}
	return c.Schemas[schema][name]
}

// AddColumn adds a column, with the type that the dialect makes of native, and returns it.
func (t *Table) AddColumn(name, native string) *dialects.Column {
	kind, _ := t.Dialect.TypeOf(native)
	t.Columns = append(t.Columns, dialects.Column{Name: name, Type: kind, Native: native})
	return &t.Columns[len(t.Columns)-1]
}

// Find returns a copy of the table that a name's last two parts mean.
func (c *Catalog) Find(name Name) (Table, error) {
	path := c.Path
	if name.Schema != "" {
		schema, err := Pick(c.Dialect, "schema", name.Schema, slices.Sorted(maps.Keys(c.Schemas))...)
		if err != nil {
			return Table{}, fmt.Errorf("cannot find %s: %w", name.Written, err)
		}
		path = []string{schema}
	}
	for _, schema := range path {
		if table := c.Schemas[schema][c.Dialect.Exact(name.Table)]; table != nil {
			return *table, nil
		}
	}
	visible := map[string]*Table{}
	for _, schema := range slices.Backward(path) {
		maps.Copy(visible, c.Schemas[schema])
	}
	table, err := Pick(c.Dialect, "table", name.Table, slices.Sorted(maps.Keys(visible))...)
	if err == nil {
		return *visible[table], nil
	}
	if len(path) > 0 {
		err = fmt.Errorf("in %s, %w", strings.Join(path, " and "), err)
	}
	return Table{}, err
}

// Pick is Dialect.Resolve, with a name that could mean several things marked as a mistake in the config.
func Pick(d *dialects.Dialect, noun, written string, names ...string) (string, error) {
	i, err := d.Resolve(noun, written, names)
	if err == nil {
		return names[i], nil
	}
	if slices.ContainsFunc(names, func(name string) bool { return strings.EqualFold(strings.TrimSpace(name), written) }) {
		err = Mark(ErrConfig, err)
	}
	return "", err
}

// Name is a table's name as written, in parts that keep their quotes. Those left out are empty.
type Name struct{ Written, Database, Schema, Table string }

func parseName(written string) (Name, error) {
	parts, err := dialects.SplitName(written)
	parts = append(make([]string, 3-len(parts)), parts...)
	return Name{written, parts[0], parts[1], parts[2]}, err
}

// Narrow fills in a catalog query with two SQL lists: the schemas and the tables that the lookups
// could mean, trimmed and in lower case.
func Narrow(d *dialects.Dialect, query string, lookups []Lookup) string {
	list := func(part func(Name) string) string {
		literals := map[string]bool{"''": true}
		for _, lookup := range lookups {
			name, _ := parseName(lookup.Table.Name)
			bare, _ := dialects.Unquote(part(name))
			literals[d.QuoteText(strings.ToLower(strings.Trim(bare, " ")))] = true
		}
		return strings.Join(slices.Sorted(maps.Keys(literals)), ", ")
	}
	return fmt.Sprintf(query, list(func(n Name) string { return n.Schema }), list(func(n Name) string { return n.Table }))
}

// DescribeEach answers for each table whose name is well formed.
func DescribeEach(lookups []Lookup, describe func(Name, *checks.Table) (*dialects.Relation, error)) []Described {
	described := make([]Described, len(lookups))
	for i, lookup := range lookups {
		if name, err := parseName(lookup.Table.Name); err != nil {
			described[i].Err = Mark(ErrConfig, err)
		} else {
			described[i].Relation, described[i].Err = describe(name, lookup.Table)
		}
	}
	return described
}

// ColumnsOf reads rows that begin with a column's name and its type.
func ColumnsOf(d *dialects.Dialect, rows [][]string) []dialects.Column {
	table := Table{Relation: dialects.Relation{Dialect: d}}
	for _, row := range rows {
		table.AddColumn(row[0], row[1])
	}
	return table.Columns
}
