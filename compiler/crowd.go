package compiler

import (
	"errors"

	"github.com/rowcall/rowcall/checks"
	"github.com/rowcall/rowcall/checks/measure"
	"github.com/rowcall/rowcall/compiler/layout"
	d "github.com/rowcall/rowcall/dialects"
)

// This file finds out that a probe has too many groups without counting them all.

// crowdRows is how many rows are looked at for that.
const crowdRows = 20 * measure.MaxGroups

// GroupsSQL returns two statements. all has a row for each of the probe's groups, and is only for a planner to estimate.
// surplus has one row if the first rows that it finds already make too many, and otherwise none.
func (p *Probe) GroupsSQL() (all, surplus string) {
	w, where := layout.NewWriter(p.Relation), p.Time.within(p.Span)
	if len(p.Only) > 0 {
		where = p.within(p.Only)
	}
	if where = d.All(where, p.Condition); p.Grain != "" {
		where = d.All(where, NotExcluded(p.Time.Day(p.Time.Value), p.Exclude, p.Span))
	}
	if p.Measure == measure.Duplicates {
		where = d.All(where, p.hasKey())
	}
	keys := p.KeyColumns(w)
	rows := layout.Select(keys, layout.Table).Where(where)
	all = w.Finish(rows.GroupBy(layout.Names(keys)...))
	groups := layout.Select([]layout.Column{{Value: d.Int(1)}}, w.Step("some_rows", rows.Limit(crowdRows))).GroupBy(layout.Names(keys)...)
	return all, Heading([]*Probe{p}) + w.Finish(groups.Limit(1).Offset(measure.MaxGroups))
}

// TooManyGroups is the error of a probe that has more groups than the limit.
func (p *Probe) TooManyGroups() error {
	return checks.Lasting(errors.New(measure.TooManyGroups(p.Query.By)))
}
