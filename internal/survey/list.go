package survey

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/rowcall/rowcall/checks"
	d "github.com/rowcall/rowcall/dialects"
	"github.com/rowcall/rowcall/runner/fetch"
	"github.com/rowcall/rowcall/runner/warehouse"
)

// List returns a source's tables, but for those of a store that shares its database. The error is a mistake if it is Diagnostics.
func List(ctx context.Context, sources fetch.Sources, source string) ([]warehouse.Listed, error) {
	opened, err := sources.Open(source)
	if err != nil {
		return nil, err
	}
	defer opened.Close()
	tables, err := opened.List(ctx)
	return slices.DeleteFunc(tables, func(t warehouse.Listed) bool { return strings.HasPrefix(t.Name, "rowcall_") }), err
}

// Names is the tables that a config has, and the keys that they take.
type Names struct{ tables, keys map[string]bool }

// NamesOf leaves out the tables that were discovered, though not their keys.
func NamesOf(config *checks.Config) Names {
	n := Names{map[string]bool{}, map[string]bool{}}
	for _, table := range config.Tables {
		n.keys[table.Key] = true
		for _, check := range table.Checks { // Its checks' ids begin with its key.
			n.keys[check.ID[:max(0, strings.LastIndex(check.ID, "-"))]] = true
		}
		if parts, err := d.SplitName(table.Name); err == nil && table.Discovered == nil {
			for i, part := range parts {
				parts[i], _ = d.Unquote(part)
			}
			n.tables[identity(table.Source, parts[max(0, len(parts)-2):]...)] = true
		}
	}
	return n
}

func identity(source string, parts ...string) string {
	return fmt.Sprintf("%q %q", source, strings.ToLower(strings.Join(parts, "\x00")))
}

// Has reports whether the config lists a table.
func (n Names) Has(source string, table warehouse.Listed) bool {
	return n.tables[identity(source, table.Schema, table.Name)] || table.IsVisible && n.tables[identity(source, table.Name)]
}

// Take returns the first of some keys that is free, or else the last with a number.
func (n Names) Take(wanted ...string) string {
	key := wanted[0]
	for i := 1; n.keys[key]; i++ {
		if key = wanted[min(i, len(wanted)-1)]; i >= len(wanted) {
			key = fmt.Sprintf("%s_%d", key, i-len(wanted)+2)
		}
	}
	n.keys[key] = true
	return key
}

// Subject gives a table a key: its name, or if that is taken its schema and its name.
func (n Names) Subject(source string, table warehouse.Listed) Subject {
	name := table.Name
	if name == strings.ToUpper(name) && strings.HasSuffix(table.Written, strings.ToLower(name)) { // as Snowflake folds it
		name = strings.ToLower(name)
	}
	return Subject{Key: n.Take(name, strings.ToLower(table.Schema)+"."+name), Keys: Keys{"source": source, "table": table.Written}}
}
