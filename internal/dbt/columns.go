package dbt

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/rowcall/rowcall/checks"
	"github.com/rowcall/rowcall/dialects"
	"github.com/rowcall/rowcall/internal/catalog"
	"github.com/rowcall/rowcall/runner/fetch"
)

// described is a table's columns, as well as they are known.
type described struct {
	relation *dialects.Relation
	// fromEngine is set where the warehouse told, and so has also said whether FINAL applies.
	fromEngine bool
	// err says why the warehouse did not tell. The relation then has what the manifest documents, or is nil.
	err error
}

// describe finds columns in a table's columns key, an enforced contract, the saved file or the warehouse, in that
// order. A data_type that no contract enforces may be untrue, so it serves only where the warehouse cannot tell.
func (p *Project) describe(ctx context.Context, links []link) (map[string]described, error) {
	found := map[string]described{}
	var asWritten, live, documented []fetch.Request
	for _, l := range links {
		table := l.written
		if len(table.Columns) == 0 && l.node.Config.Contract.Enforced {
			table.Columns = p.documentedColumns(l.node)
		}
		asWritten = append(asWritten, fetch.Request{Table: &table})
	}
	if err := p.lookUpOffline(ctx, asWritten, found); err != nil {
		return nil, err
	}
	for _, l := range links {
		if _, known := found[l.table.Key]; !known && l.node.exists() {
			live = append(live, fetch.Request{Table: l.table})
		}
	}
	p.lookUpLive(ctx, live, found)
	for _, l := range links {
		table := l.written
		if table.Columns = p.documentedColumns(l.node); found[table.Key].relation == nil && len(table.Columns) > 0 {
			documented = append(documented, fetch.Request{Table: &table})
		}
	}
	return found, p.lookUpOffline(ctx, documented, found)
}

func (p *Project) lookUpOffline(ctx context.Context, requests []fetch.Request, found map[string]described) error {
	sources := fetch.Sources{Config: p.Config, Env: p.Env}
	declared, err := catalog.Lookup(ctx, sources, requests, catalog.Options{Dialect: p.dialect, Offline: true})
	if declared == nil {
		return err
	}
	// Types that were saved from another engine say too little of this one.
	saved, _ := catalog.Lookup(ctx, sources, requests, catalog.Options{Offline: true})
	var mistakes checks.Diagnostics
	for _, request := range requests {
		if table := request.Table; len(table.Columns) > 0 {
			mistakes = append(mistakes, checks.MistakesIn(declared[table].Err)...)
			found[table.Key] = described{relation: declared[table].Relation, err: found[table.Key].err}
		} else if relation := saved[table].Relation; relation != nil && relation.Dialect == p.dialect {
			found[table.Key] = described{relation: relation, fromEngine: true}
		}
	}
	if len(mistakes) > 0 {
		return mistakes
	}
	return nil
}

func (p *Project) lookUpLive(ctx context.Context, requests []fetch.Request, found map[string]described) {
	var live []*fetch.Table
	err := p.connection.err
	if err == nil {
		live, err = fetch.Describe(ctx, fetch.Sources{Config: p.Config, Env: p.Env}, requests)
	}
	for i, request := range requests {
		if err != nil {
			found[request.Table.Key] = described{err: errors.New(checks.Reason(err))}
		} else {
			found[request.Table.Key] = described{live[i].Relation, live[i].Err == nil, live[i].Err}
		}
	}
}

func (p *Project) documentedColumns(n *node) (columns []checks.DeclaredColumn) {
	for _, name := range slices.Sorted(maps.Keys(n.Columns)) {
		column := n.Columns[name]
		if column.Type == "" {
			continue
		}
		if !slices.ContainsFunc(catalog.Dialects, func(d *dialects.Dialect) bool { _, ok := d.TypeOf(column.Type); return ok }) {
			column.Type = string(dialects.Other)
		}
		name, exact := dialects.Unquote(name)
		if !exact && !column.Quote {
			name = p.dialect.Fold(name)
		}
		columns = append(columns, checks.DeclaredColumn{Name: dialects.DoubleQuote(name), Type: column.Type})
	}
	return columns
}

// isFinal reports whether a table must be read through its dialect's Final.
func (d described) isFinal(l link) bool {
	if d.fromEngine || l.table.Final != nil {
		return strings.Contains(d.relation.From, `" FINAL`)
	}
	merges := d.relation.Dialect.MergesRows
	return merges != nil && l.node.Config.Materialized != "view" && merges(fmt.Sprint(l.node.Config.Engine))
}
