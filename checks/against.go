package checks

import (
	"maps"
	"slices"
	"sync"

	"go.yaml.in/yaml/v4"

	"github.com/rowcall/rowcall/checks/rules"
)

// This file reads the table that a check is held against, and finds it.

func columnKey() form[rules.ColumnKey] {
	return converted(word(), func(name string) rules.ColumnKey { return rules.ColumnKey(name) }, func(k rules.ColumnKey) string { return string(k) })
}

var againstKeys = sync.OnceValue(func() []key[rules.Against] {
	type a = rules.Against
	return []key[a]{
		field("table", word(), func(a *a) *string { return &a.Table }, "The other table's key."),
		field("field", word(), func(a *a) *string { return &a.Field }, "Its date or timestamp column. Default: the check's."),
		field("filter", filterText(), func(a *a) *string { return &a.Filter }, "Its rows that count. Default: all."),
		field("sum", columnKey(), func(a *a) *rules.ColumnKey { return &a.Sum }, "Its column to sum. Default: the check's."),
	}
})

// AgainstKeys returns the keys of against's long form, in the order in which to write them.
func AgainstKeys() []string { return keyNames(againstKeys()) }

func against() form[rules.Against] {
	return form[rules.Against]{
		schema: func() schema {
			long := entrySchema(againstKeys())
			long["required"] = []string{"table"}
			return schema{"anyOf": []schema{word().schema(), long}}
		},
		read: func(r *reader, name string, n *yaml.Node) (other rules.Against) {
			if n.Kind != yaml.MappingNode {
				return rules.Against{Table: word().read(r, name, n)}
			}
			r.require(decode(r, n, r.pairs(name, n), againstKeys(), &other), name, "table")
			return other
		},
		show: func(other rules.Against) any {
			if other == (rules.Against{Table: other.Table}) {
				return word().show(other.Table)
			}
			long := map[string]any{}
			for _, k := range againstKeys() {
				if value := k.show(&other); value != nil {
					long[k.name] = value
				}
			}
			return long
		},
	}
}

// Link gives each check the table that it is held against. Load has done so; after AddTable, the caller must.
// find returns a table by another name than its key, and may be nil. A check whose table is missing is dropped.
func (l *Loader) Link(find func(name string) *Table) error {
	l.link(find)
	return l.finish()
}

func (l *Loader) link(find func(name string) *Table) {
	byKey, r := map[string]*Table{}, &reader{Loader: l}
	for _, table := range l.Tables {
		byKey[table.Key] = table
	}
	for _, table := range l.Tables {
		table.Checks = slices.DeleteFunc(table.Checks, func(c *Check) bool {
			name := c.Against.Table
			other := byKey[name]
			if other == nil && name != "" && find != nil {
				other = find(name)
			}
			_, isUnsound := l.tableOrigins[name]
			switch {
			case name == "":
				return false
			case other == nil && !isUnsound:
				r.failAt(c.Origin, "against", "there is no table %q under tables%s", name, r.suggest(name, slices.Sorted(maps.Keys(byKey))))
			case other == table && c.Against == rules.Against{Table: name} && c.Filter == "":
				r.failAt(c.Origin, "against", "the check compares the table with itself, so it could never fail")
			case other != nil:
				c.HoldAgainst(other)
				return false
			}
			return true
		})
	}
}

// HoldAgainst sets Other.
func (c *Check) HoldAgainst(other *Table) {
	c.Other = new(*other)
	c.Other.Zone, c.Other.Checks = c.Table.Zone, nil
}
