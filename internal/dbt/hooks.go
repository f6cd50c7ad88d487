package dbt

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/rowcall/rowcall/checks"
	"github.com/rowcall/rowcall/compiler"
	"github.com/rowcall/rowcall/compiler/hook"
	"github.com/rowcall/rowcall/dialects"
)

// Hooks is the guards of a project's models, for the target's adapter.
type Hooks struct {
	// Guarded has the checks that stop a build, and Omitted every other active check.
	Guarded []*checks.Check
	Omitted []hook.Omission
	// Err names the models whose columns are unknown. The adapter's macro cannot be written without them.
	Err error

	project *Project
	guards  []*guard
}

// guard is one node's hook.
type guard struct {
	node  *node
	links []link
	// inputs are the other tables that its checks read.
	inputs []link
	// statements are Jinja, one for each table that has checks to guard, by environment.
	statements map[string][]string
	// unknown is set where this adapter's SQL could not be compiled.
	unknown bool
}

// Hooks compiles the hooks. Of the moment they take only the year. An error is checks.Diagnostics.
func (p *Project) Hooks(ctx context.Context, moment checks.Moment) (*Hooks, error) {
	h := &Hooks{project: p}
	for _, table := range p.Foreign {
		h.omit(table.Active(), "its table is not one of dbt's: use rowcall run")
	}
	found, err := p.describe(ctx, h.gather())
	if err != nil {
		return nil, err
	}
	var mistakes checks.Diagnostics
	for _, g := range h.guards {
		for _, l := range g.links {
			mistakes = append(mistakes, h.compile(g, l, found, moment)...)
		}
	}
	if len(mistakes) > 0 {
		return nil, mistakes.Sorted()
	}
	return h, nil
}

// gather makes a guard for each node that can have a hook, and returns the links whose columns those need.
func (h *Hooks) gather() (links []link) {
	for _, l := range slices.SortedStableFunc(slices.Values(h.project.links), func(a, b link) int { return strings.Compare(a.node.ID, b.node.ID) }) {
		active := l.table.Active()
		switch {
		case l.node.isSource():
			h.omit(active, "dbt runs no hook on a source: use rowcall run --dbt")
			continue
		case l.node.isEphemeral():
			h.omit(active, "its model is ephemeral, and has no table to check")
			continue
		case len(h.guards) == 0 || h.guards[len(h.guards)-1].node != l.node:
			h.guards = append(h.guards, &guard{node: l.node, statements: map[string][]string{}})
		}
		if g := h.guards[len(h.guards)-1]; len(active) > 0 {
			inputs := h.project.inputs(l.node, active)
			g.links, g.inputs, links = append(g.links, l), append(g.inputs, inputs...), append(append(links, l), inputs...)
		}
	}
	return links
}

func (h *Hooks) omit(omitted []*checks.Check, reason string) {
	for _, check := range omitted {
		h.Omitted = append(h.Omitted, hook.Omission{Check: check, Reason: reason})
	}
}

var callsMacro = regexp.MustCompile(`\browcall\s*\(`)

func (h *Hooks) compile(g *guard, l link, found map[string]described, moment checks.Moment) checks.Diagnostics {
	compiled, mistakes := h.project.jinjaHook(l, l.table.Active(), found, moment)
	columns, lacking := found[l.table.Key], l.node
	for _, other := range h.project.inputs(l.node, l.table.Active()) {
		if theirs := found[other.table.Key]; columns.relation != nil && theirs.err != nil && (theirs.relation == nil || mistakes != nil) {
			columns, lacking = theirs, other.node
		}
	}
	switch g.unknown = g.unknown || columns.relation == nil || mistakes != nil; {
	case g.unknown && l.node.disabled:
		h.omit(l.table.Active(), "its model is disabled in this target")
		return nil
	case g.unknown && checks.MistakesIn(columns.err) != nil:
		return checks.MistakesIn(columns.err)
	case g.unknown && columns.err != nil:
		h.Err = errors.Join(h.Err, fmt.Errorf("the column types of %s are unknown: %w\n"+
			"  If it is new, give a data_type to each column that its checks use, or build it once without its hook:\n"+
			"  dbt build --select +%s --vars 'rowcall_first_build: true'",
			lacking, columns.err, l.node.key()))
		return compiler.FilterSyntax(l.table.Active())
	}
	for _, environment := range append(g.environments(), "") {
		if sql := h.project.statement(l, l.table.In(environment).Active(), found, moment); sql != "" {
			g.statements[environment] = append(g.statements[environment], sql)
		}
	}
	h.Omitted = append(h.Omitted, compiled.Omitted...)
	if slices.ContainsFunc(l.node.Config.PostHooks, func(hook struct{ SQL string }) bool { return callsMacro.MatchString(hook.SQL) }) {
		h.Guarded = append(h.Guarded, compiled.Covered...)
	} else {
		h.omit(compiled.Covered, fmt.Sprintf(`%s does not call it: add +post-hook: "{{ rowcall(this) }}" under %ss in %s`, l.node, l.node.Kind, projectFileName))
	}
	return mistakes
}

// statement returns the Jinja that guards some of a table's checks. Where the target lacks a table that any
// is held against, it guards only those that read no other.
func (p *Project) statement(l link, some []*checks.Check, found map[string]described, moment checks.Moment) string {
	all, _ := p.jinjaHook(l, some, found, moment)
	var needed []string
	for _, other := range p.inputs(l.node, all.Covered) {
		needed = append(needed, l.node.jinjaFor(other.node))
	}
	if needed == nil {
		return all.SQL
	}
	rest, _ := p.jinjaHook(l, slices.DeleteFunc(some, func(c *checks.Check) bool { return p.inputs(l.node, []*checks.Check{c}) != nil }), found, moment)
	return fmt.Sprintf("{%% if %s %%}\n%s\n{%% else %%}\n%s\n{%% endif %%}", strings.Join(needed, " and "), all.SQL, cmp.Or(rest.SQL, "SELECT 0 AS rowcall"))
}

// jinjaFor returns the expression by which the node's hook names a relation.
func (n *node) jinjaFor(other *node) string {
	if other == n {
		return "relation"
	}
	return fmt.Sprintf("rowcall_other(%+q)", other.ID)
}

// markedRelation returns a table as a hook reads it, with a marker for its name.
// What an engine says of indexes and storage is left out, so that all of its targets give the same SQL.
func markedRelation(l link, columns described, marker string) *dialects.Relation {
	relation := &dialects.Relation{Dialect: withInertText(columns.relation.Dialect), From: marker, MaySkip: true}
	for _, column := range columns.relation.Columns {
		column.Indexed = false
		relation.Columns = append(relation.Columns, column)
	}
	relation = relation.Configured(l.table)
	if final := relation.Dialect.Final; final != nil && columns.isFinal(l) {
		relation.From = final(marker, fmt.Sprint(l.node.Config.Engine))
	}
	return relation
}

// jinjaHook compiles the hook of some of a table's checks, with its SQL as Jinja that names the relations.
func (p *Project) jinjaHook(l link, some []*checks.Check, found map[string]described, moment checks.Moment) (hook.Hook, checks.Diagnostics) {
	var omitted []hook.Omission
	some = slices.DeleteFunc(slices.Clone(some), func(check *checks.Check) bool {
		reason := p.unready(l.node, check)
		if reason != "" {
			omitted = append(omitted, hook.Omission{Check: check, Reason: reason})
		}
		return reason != ""
	})
	if found[l.table.Key].relation == nil || len(some) == 0 {
		return hook.Hook{Omitted: omitted}, nil
	}
	var tags []string // each marker, and then the Jinja that takes its place
	byKey := map[string]*dialects.Relation{}
	for _, read := range append(p.inputs(l.node, some), l) {
		if columns, marker := found[read.table.Key], rand.Text(); columns.relation != nil {
			byKey[read.table.Key], tags = markedRelation(read, columns, marker), append(tags, marker, "{{ "+l.node.jinjaFor(read.node)+" }}")
		}
	}
	relations := func(table *checks.Table) *dialects.Relation { return byKey[table.Key] }
	compiled, mistakes := hook.Compile(some, relations, moment, hook.Host{
		Clock: dialects.Now.Of(),
		IsOn: func(check *checks.Check) dialects.Expr {
			isOn := dialects.Word(rand.Text())
			tags = append(tags, isOn.Text, fmt.Sprintf("{{ rowcall_guards(%+q) }}", check.ID))
			return isOn
		},
		Advice: fmt.Sprintf(`To let this one load through, run dbt again with --vars 'rowcall_let_through: [%s]'`,
			strings.ReplaceAll(strconv.Quote(l.node.Name), "'", `'\''`)),
	})
	compiled.SQL = strings.NewReplacer(tags...).Replace(jinjaData.Replace(compiled.SQL))
	compiled.Omitted = append(compiled.Omitted, omitted...)
	return compiled, mistakes
}

var beforeTag = regexp.MustCompile(`[^{]*\{|[^{]+`)

// withInertText returns a dialect that cuts a literal with a Jinja tag after each brace.
// The SQL then means the same however often it is rendered.
func withInertText(original *dialects.Dialect) *dialects.Dialect {
	dialect := *original
	dialect.QuoteText = func(text string) string {
		if !openingTag().MatchString(text) {
			return original.QuoteText(text)
		}
		pieces := beforeTag.FindAllString(text, -1)
		for i, piece := range pieces {
			pieces[i] = original.QuoteText(piece)
		}
		return "(" + strings.Join(pieces, " || ") + ")"
	}
	return &dialect
}

// jinjaData escapes what Jinja would change: the tags in names, which SQL cannot cut, and a carriage return.
var jinjaData = strings.NewReplacer("{", "{{ '{' }}", "\r", `{{ '\r' }}`)

// version names the node and all that its hook depends on, apart from the engine.
func (g *guard) version() string {
	if len(g.links) == 0 {
		return ""
	}
	digest := sha256.New()
	for _, l := range g.links {
		t := l.table
		_, _ = fmt.Fprintln(digest, t.Key, t.Zone, t.StoredZone == nil, t.StoredZone, t.CountField, t.TrackVolume, t.Final == nil, t.Final != nil && *t.Final, t.Columns, t.Environments)
		if !t.Exclude.IsZero() || !t.Holidays.IsZero() || t.LateBy > 0 {
			_, _ = fmt.Fprintln(digest, t.Exclude.Entries(), t.Holidays.Codes(), t.LateBy)
		}
		_, _ = fmt.Fprint(digest, t.Reading())
		for _, check := range t.Active() {
			entry := checks.Entry(check)
			for _, key := range []string{"description", "tags", "assignee", "template"} {
				delete(entry, key)
			}
			_, _ = fmt.Fprintln(digest, entry)
		}
	}
	for _, l := range g.inputs {
		t := l.table
		_, _ = fmt.Fprintln(digest, l.node.ID, t.StoredZone == nil, t.StoredZone, t.CountField, t.Final == nil, t.Final != nil && *t.Final, t.Columns, t.Reading())
	}
	return fmt.Sprintf("%s %.6x", g.node.ID, digest.Sum(nil))
}

// environments returns those that the guard's tables and checks name. Any other is like "".
func (g *guard) environments() []string {
	var tables []*checks.Table
	for _, l := range g.links {
		tables = append(tables, l.table)
	}
	return checks.Environments(tables...)
}

// sql returns the guard of an environment as one statement, which is all that some adapters take.
func (g *guard) sql(environment string) string {
	statements := g.statements[environment]
	if len(statements) < 2 {
		return strings.Join(statements, "")
	}
	// No row may be sent before all have run: over HTTP, ClickHouse would then break the connection and lose the message.
	return "SELECT max(rowcall) AS rowcall FROM (SELECT rowcall FROM (\n" +
		strings.Join(statements, "\n) AS hook UNION ALL SELECT rowcall FROM (\n") + "\n) AS hook) AS hooks"
}
