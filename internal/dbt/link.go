package dbt

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rowcall/rowcall/checks"
	"github.com/rowcall/rowcall/dialects"
)

// readChecks loads the config, adds the tables of meta.rowcall, and links tables to nodes.
func (p *Project) readChecks() error {
	path := cmp.Or(p.options.Config, firstExisting(p.path(checks.FileName), checks.FileName), p.path(checks.FileName))
	if _, err := os.Stat(checks.Locate(path)); err != nil && p.options.Config != "" && filepath.Clean(checks.Locate(path)) != p.path(checks.FileName) {
		return err
	}
	loader, err := checks.LoadWithSource(path, &p.connection.source)
	p.Config = loader.Config
	mistakes := checks.MistakesIn(err)
	nodes := slices.SortedFunc(maps.Values(p.manifest.byID), func(a, b *node) int { return cmp.Compare(a.ID, b.ID) })
	names, own := newIndex(nodes), p.ownWarehouse()
	for _, table := range p.Config.Tables {
		var found []*node
		if table.Source == p.connection.source.Name || own != nil && table.Source == own.Name {
			found = names.find(table.Name)
		}
		switch {
		case p.options.OnlyMeta:
		case len(found) == 1:
			p.links = append(p.links, link{table, *table, found[0]})
		case len(found) > 1:
			mistakes = append(mistakes, table.Origin.Diagnose("table",
				fmt.Sprintf("%s could be %s or %s; write one of these as its table", table.Name, found[0].ID, found[1].ID)))
		case len(table.Active()) == 0:
		case table.Query != "" && table.Source == p.connection.source.Name:
			mistakes = append(mistakes, table.Origin.Diagnose("query", "dbt does not run the checks of a query; give the config a source, or make the query a model"))
		case table.Source == p.connection.source.Name: // nothing else could ever run its checks
			mistakes = append(mistakes, table.Origin.Diagnose("table",
				fmt.Sprintf("dbt has no model, seed, snapshot or source %s%s", table.Name, checks.DidYouMean(table.Name, slices.Sorted(maps.Keys(names.byKey))))))
		default:
			p.Foreign = append(p.Foreign, table)
		}
	}
	for _, n := range nodes {
		if n.entry() != nil {
			mistakes = append(mistakes, p.addEntry(loader, n)...)
		}
	}
	source := p.redirect(own)
	other := func(name string) *checks.Table { return p.otherNamed(names.find(name), source) }
	if mistakes = append(mistakes, checks.MistakesIn(loader.Link(other))...); len(mistakes) > 0 {
		return mistakes.Sorted()
	}
	return nil
}

// ownWarehouse returns the source of the config that stands for dbt's warehouse: its only one, or the one named dbt.
func (p *Project) ownWarehouse() *checks.Source {
	own := maps.Clone(p.Config.Sources)
	if delete(own, p.connection.source.Name); len(own) == 1 {
		return slices.Collect(maps.Values(own))[0]
	}
	return own["dbt"]
}

func (p *Project) addEntry(loader *checks.Loader, n *node) checks.Diagnostics {
	file := p.path(n.definedIn())
	var entry map[string]any
	decoder := json.NewDecoder(bytes.NewReader(n.entry()))
	decoder.UseNumber()
	if decoder.Decode(&entry) != nil {
		return checks.Diagnostics{{File: file, Message: fmt.Sprintf("%s: meta.rowcall must be a mapping, with the checks under the key checks", n)}}
	}
	for _, key := range []string{"source", "table", "file"} {
		if _, ok := entry[key]; ok {
			return checks.Diagnostics{{File: file, Message: fmt.Sprintf("%s: meta.rowcall takes no %s, since dbt knows where the table is", n, key)}}
		}
	}
	key := n.key()
	if p.Config.Table(key) != nil {
		key = n.ID
	}
	mistakes := checks.MistakesIn(loader.AddTable(key, entry, file))
	if table := p.Config.Table(key); table != nil {
		p.links = append(p.links, link{table, *table, n})
	}
	return mistakes
}

// redirect points the linked tables at the target. History is kept by the source's name, so each target is a
// source of its own, unless it is on the same server as the config's and so should share that one's history.
func (p *Project) redirect(own *checks.Source) (name string) {
	source := p.connection.source
	if own != nil {
		source.Concurrency, source.Timeout = own.Concurrency, own.Timeout
		if p.connection.sharesServer(own, p.Config, p.options.Env) {
			source.Name, source.Home = own.Name, own
		}
	}
	if p.options.OnlyMeta && source.Home != nil {
		p.connection.err = nil // The config's own source reads dbt's tables too.
	} else {
		p.Config.Sources[source.Name] = &source
	}
	for _, l := range p.links {
		l.table.Source = source.Name
		if l.node.exists() {
			l.table.Name, _ = l.node.names(p.dialect)
		} else {
			p.Absent = append(p.Absent, l.table)
		}
	}
	return source.Name
}

// index finds nodes by names in lower case.
type index struct {
	byKey, byTable map[string][]*node
	sourceSchemas  map[string]bool
}

func newIndex(nodes []*node) index {
	x := index{map[string][]*node{}, map[string][]*node{}, map[string]bool{}}
	add := func(to map[string][]*node, name string, n *node) {
		to[strings.ToLower(name)] = append(to[strings.ToLower(name)], n)
	}
	for _, n := range nodes {
		add(x.byKey, n.ID, n)
		add(x.byKey, n.key(), n)
		if n.Version != nil && fmt.Sprint(n.Version) == fmt.Sprint(n.LatestVersion) {
			add(x.byKey, n.Name, n)
		}
		add(x.byTable, cmp.Or(n.Alias, n.Identifier), n)
		if n.isSource() {
			x.sourceSchemas[strings.ToLower(n.Schema)] = true
		}
	}
	return x
}

// find returns the nodes that a table's name fits best.
func (x index) find(written string) []*node {
	if found := x.byKey[strings.ToLower(written)]; found != nil {
		return builtFirst(found)
	}
	parts, err := dialects.SplitName(written)
	if err != nil {
		return nil
	}
	slices.Reverse(parts)
	var name [3]string
	for i, part := range parts {
		name[i], _ = dialects.Unquote(strings.ToLower(part))
	}
	table, schema, database := name[0], name[1], name[2]
	var exact, elsewhere []*node
	for _, n := range x.byTable[table] {
		if (schema == "" || strings.EqualFold(schema, n.Schema)) && (database == "" || strings.EqualFold(database, n.Database)) {
			exact = append(exact, n)
		} else if !n.isSource() && !x.sourceSchemas[schema] {
			elsewhere = append(elsewhere, n) // the config names production's schema, and this target builds in another
		}
	}
	if exact == nil {
		return elsewhere
	}
	return builtFirst(exact)
}

// builtFirst leaves out the sources, unless there is nothing else.
func builtFirst(found []*node) []*node {
	if built := slices.DeleteFunc(slices.Clone(found), (*node).isSource); len(built) > 0 {
		return built
	}
	return found
}
