// Package catalog finds tables' columns for commands that only compile: from a table's columns key,
// from the file that Save writes, or else from the source. A run always asks the source.
package catalog

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/rowcall/rowcall/checks"
	"github.com/rowcall/rowcall/checks/calendar"
	"github.com/rowcall/rowcall/compiler"
	"github.com/rowcall/rowcall/compiler/hook"
	"github.com/rowcall/rowcall/compiler/layout"
	"github.com/rowcall/rowcall/dialects"
	"github.com/rowcall/rowcall/runner/fetch"
	"github.com/rowcall/rowcall/runner/warehouse"
)

// Options says how the columns will be used.
type Options struct {
	// Dialect, if set, is the dialect that every relation is spelled in, whatever its source.
	Dialect *dialects.Dialect
	// AnyDialect lets declared columns stand in whichever dialect knows their types, where the source's is unknown.
	AnyDialect bool
	// Offline asks no source and reads no table's file. A table that is neither declared nor saved is left out.
	Offline bool
}

// Lookup describes the tables. An error is a mistake in a source's settings or in the saved file;
// the tables that needed neither are described all the same.
func Lookup(ctx context.Context, sources fetch.Sources, requests []fetch.Request, options Options) (map[*checks.Table]warehouse.Described, error) {
	saved, err := load(sources.Config)
	if err != nil {
		return nil, err
	}
	found := make(map[*checks.Table]warehouse.Described, len(requests))
	var live []fetch.Request
	for _, request := range requests {
		table := request.Table
		if len(table.Columns) > 0 {
			own, _ := warehouse.DialectOf(sources.Config.Sources[table.Source], sources.Env)
			relation, err := declared(table, own, options)
			found[table] = warehouse.Described{Relation: relation, Err: err}
		} else if relation := saved.relation(table); relation != nil {
			found[table] = warehouse.Described{Relation: relation}
		}
		// A file needs no secret, and only reading it shows how it must be read.
		if _, isKnown := found[table]; !options.Offline && (!isKnown || table.File != "") {
			live = append(live, request)
		}
	}
	tables, err := fetch.Describe(ctx, sources, live)
	for _, table := range tables {
		if _, isKnown := found[table.Table]; !isKnown || table.Err == nil {
			found[table.Table] = warehouse.Described{Relation: table.Relation, Err: table.Err}
		}
	}
	for _, request := range requests {
		if relation := found[request.Table].Relation; relation != nil && options.Dialect != nil && relation.Dialect != options.Dialect {
			relation, err := transposed(request.Table, relation, options.Dialect)
			found[request.Table] = warehouse.Described{Relation: relation, Err: err}
		}
	}
	return found, err
}

// Review is checks held against their tables' columns, with no table data read.
type Review struct {
	Tables []Bound // those that were found, in config order
	// Mistakes are in the config. Err names the tables that could not be looked up.
	Mistakes checks.Diagnostics
	Err      error
}

// Bound is one table's checks and its columns.
type Bound struct {
	Checks    []*checks.Check
	relations compiler.Relations
	moment    checks.Moment
	probes    []*compiler.Probe
}

// Bind looks up the checks' tables and binds the checks to them. An explicit time to judge also
// stands for the clock, so that the SQL is the same whenever it is compiled.
func Bind(ctx context.Context, sources fetch.Sources, selected []*checks.Check, moment checks.Moment, options Options) Review {
	found, err := Lookup(ctx, sources, fetch.WithOthers(fetch.Requests(selected, checks.Moment{Clock: moment.Clock})), options)
	review := Review{Mistakes: checks.MistakesIn(err)}
	relations := func(table *checks.Table) *dialects.Relation { return found[table].Relation }
	isFound := func(table *checks.Table) bool {
		err := found[table].Err
		if mistakes := checks.MistakesIn(err); mistakes != nil {
			review.Mistakes = append(review.Mistakes, mistakes...)
		} else if err != nil {
			review.Err = errors.Join(review.Err, fmt.Errorf("table %q: %w", table.Key, err))
		}
		return relations(table) != nil
	}
	for _, some := range checks.ByTable(selected) {
		table, bound := some[0].Table, Bound{Checks: some, relations: relations, moment: moment}
		var mistakes checks.Diagnostics
		if bound.moment.Clock = moment.At(table.Zone); isFound(table) {
			bound.probes, mistakes = compiler.BindAll(some, relations, bound.moment, dialects.Expr{})
			review.Tables = append(review.Tables, bound)
		}
		for _, check := range some {
			if check.Other != nil {
				isFound(check.Other)
			}
		}
		review.Mistakes = slices.Concat(review.Mistakes, mistakes, compiler.FilterSyntax(some))
	}
	review.Mistakes = review.Mistakes.Sorted()
	return review
}

// Statements returns what a run sends.
func (b Bound) Statements() []compiler.Statement {
	return compiler.Plan(slices.DeleteFunc(slices.Clone(b.probes), func(p *compiler.Probe) bool { return p.By.Paused() != "" })...)
}

// Script returns the statements as a file. A check that has none is named in a comment.
func (b Bound) Script() string {
	var parts []string
	for _, probe := range b.probes {
		if probe.By.Paused() != "" || !probe.Measure.ReadsRows() {
			parts = append(parts, layout.Comment(fmt.Sprintf("%s: %s reads no rows in this run", probe.Table.Key, probe.By.ID)))
		}
	}
	for _, statement := range b.Statements() {
		parts = append(parts, laterRuns(statement)+statement.SQL+";\n")
	}
	return strings.Join(parts, "\n")
}

// laterRuns says, as comments, how a statement differs once the store remembers its counts.
func laterRuns(statement compiler.Statement) (comments string) {
	for _, p := range statement.Probes {
		if p.Judged == nil || p.UsesNow {
			continue
		}
		zone, unit := p.Time.Zone, map[calendar.Interval]string{calendar.Daily: "day", calendar.Hourly: "hour"}[p.Grain]
		from := calendar.Earliest(p.Judged[0].From, p.Grain.Last(2, p.Span.To, zone)[0])
		what := p.By.ID
		if p.Keys != nil {
			what += ", by " + strings.Join(p.Query.By, " and ")
		}
		comments += layout.Comment(fmt.Sprintf("%s: a first run reads from %s, as below. Where a range can skip rows, a later one reads from %s, and one older %s",
			what, p.Grain.Label(p.Span.From, zone), p.Grain.Label(from, zone), unit))
	}
	return comments
}

// Hook returns the table's hook, against a clock in SQL.
func (b Bound) Hook(clock dialects.Expr) (hook.Hook, checks.Diagnostics) {
	return hook.Compile(b.Checks, b.relations, b.moment, hook.Host{Clock: clock})
}
