package dbt

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/rowcall/rowcall/checks"
	"github.com/rowcall/rowcall/checks/calendar"
	"github.com/rowcall/rowcall/dialects"
)

// This file lets a check be held against any node, by dbt's name for it.

// otherNamed returns the table of the one node that a name fits, or nil. If the config has none for it, it makes one
// that stays out of the config, so that nothing watches it.
func (p *Project) otherNamed(found []*node, source string) *checks.Table {
	if len(found) != 1 || found[0].isEphemeral() {
		return nil
	}
	n := found[0]
	for _, l := range slices.Concat(p.links, p.others) {
		if l.node == n {
			return l.table
		}
	}
	table := &checks.Table{Key: n.key(), Source: source, Zone: p.Config.Zone}
	if p.Config.Table(table.Key) != nil {
		table.Key = n.ID
	}
	if calendar.IsUTC(table.Zone) {
		table.StoredZone = time.UTC
	}
	name, _ := n.names(p.dialect) // A disabled node may have none.
	table.Name = cmp.Or(name, dialects.DoubleQuote(n.Schema)+"."+dialects.DoubleQuote(cmp.Or(n.Alias, n.Identifier, n.Name)))
	p.others = append(p.others, link{table, *table, n})
	return table
}

// otherOf returns the link of the table that a check is held against, if that is one of dbt's.
func (p *Project) otherOf(check *checks.Check) (link, bool) {
	for _, l := range slices.Concat(p.links, p.others) {
		if check.Other != nil && l.table.Key == check.Other.Key {
			return l, true
		}
	}
	return link{}, false
}

// unready says why a node's hook cannot count on a check's other table being as new as its own, if it cannot.
func (p *Project) unready(n *node, check *checks.Check) string {
	switch other, isKnown := p.otherOf(check); {
	case check.Other == nil || other.node == n:
	case !isKnown:
		return check.Against.Table + " is not one of dbt's tables: use rowcall run --dbt"
	case other.node.isEphemeral():
		return fmt.Sprintf("%s is ephemeral, and has no table to compare with", other.node)
	case !other.node.isSource() && !p.dependsOn(n, other.node, map[*node]bool{}):
		return fmt.Sprintf("%s does not depend on %s, which dbt may build later: use rowcall run --dbt", n, other.node)
	}
	return ""
}

func (p *Project) dependsOn(n, input *node, visited map[*node]bool) bool {
	if n == nil || visited[n] {
		return false
	}
	visited[n] = true
	return n == input || slices.ContainsFunc(n.DependsOn.Nodes, func(id string) bool { return p.dependsOn(p.manifest.byID[id], input, visited) })
}

// inputs returns the links of the other tables that a node's hook reads for some checks.
func (p *Project) inputs(n *node, some []*checks.Check) (links []link) {
	for _, check := range some {
		other, isKnown := p.otherOf(check)
		if isKnown && other.table.Key != check.Table.Key && p.unready(n, check) == "" &&
			!slices.ContainsFunc(links, func(l link) bool { return l.table == other.table }) {
			links = append(links, other)
		}
	}
	return links
}
