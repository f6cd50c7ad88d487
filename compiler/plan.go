package compiler

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/rowcall/rowcall/checks/calendar"
	"github.com/rowcall/rowcall/checks/measure"
	"github.com/rowcall/rowcall/compiler/layout"
	d "github.com/rowcall/rowcall/dialects"
)

// The most probes and the most figures of one statement. They keep it within every engine's size limits.
const maxShared, maxFigures = 100, 1200

// Plan returns the statements that answer probes with the least reading.
// A single probe gives its own short statement, and one that reads no rows gives none.
func Plan(probes ...*Probe) (statements []Statement) {
	for _, group := range Share(probes) {
		for len(group) > 0 {
			n, figures := 1, len(group[0].Of)
			for ; n < min(len(group), maxShared) && figures+len(group[n].Of) <= maxFigures; n++ {
				figures += len(group[n].Of)
			}
			if w := layout.NewWriter(group[0].Relation); group[0].Measure == measure.Duplicates {
				statements = append(statements, duplicatesStatement(w, group[0]))
			} else {
				statements = append(statements, sharedStatement(w, group[:n]))
			}
			group = group[n:]
		}
	}
	return statements
}

// sharedStatement is one scan. Where only the search for a newest time would widen it from a range to the whole table,
// and so make it count every figure of every old row, that search begins with the recent rows.
func sharedStatement(w *layout.Writer, probes []*Probe) Statement {
	var from time.Time
	for _, p := range probes {
		switch {
		case p.Grain != "" && p.IsRanged():
			from = calendar.Earliest(cmp.Or(from, p.Span.From), p.Span.From)
		case p.Measure != measure.Newest || !p.Time.isBounded || p.Keys != nil:
			return NewScan(w, probes).statement()
		}
	}
	asked := slices.Clone(probes)
	for i, p := range probes {
		if p.Grain == "" && !from.IsZero() {
			asked[i] = new(*p)
			asked[i].Span.From = calendar.Earliest(from, p.Clock.Add(-recent))
		}
	}
	statement := NewScan(w, asked).statement()
	statement.Probes, statement.isRecent = probes, !from.IsZero()
	return statement
}

// Share groups the probes that gain from one scan.
func Share(probes []*Probe) (groups [][]*Probe) {
	position := map[scanKey]int{}
	for _, probe := range probes {
		if !probe.Measure.ReadsRows() {
			continue
		}
		key := scanFor(probe, probes)
		if key.relation = probe.Relation; probe.Relation.Dialect.OnePartition && probe.isPartitioned() {
			if first := probes[slices.IndexFunc(probes, (*Probe).isPartitioned)]; !slices.Equal(first.Query.By, probe.Query.By) {
				key.lone = fmt.Sprintf("by %q", probe.Query.By)
			}
		}
		if _, known := position[key]; !known {
			position[key], groups = len(groups), append(groups, nil)
		}
		groups[position[key]] = append(groups[position[key]], probe)
	}
	return groups
}

// scanKey tells scans apart.
type scanKey struct {
	relation *d.Relation
	column   string // that segments are made from
	ranged   bool   // it reads a range of that column, where that is cheaper than reading everything
	lone     string // for an answer that needs a statement of its own
}

func scanFor(p *Probe, all []*Probe) scanKey {
	relation, isNewest := p.Relation, p.Measure == measure.Newest
	switch {
	case p.Measure == measure.Duplicates:
		return scanKey{lone: fmt.Sprintf("keys %p", p)}
	case p.Grain != "":
		return scanKey{column: p.Time.Name, ranged: p.IsRanged() && p.Time.Indexed}
	case isNewest && p.Time.Indexed && p.Keys == nil:
		return scanKey{lone: "newest " + p.Time.Name + " " + p.meaning}
	case p.Field == "" && relation.KnowsCount && p.meaning == "" && p.Of == nil:
		return scanKey{lone: "count"}
	}
	// What is left needs every row, so it rides on a scan that reads every row anyway.
	for _, host := range all {
		readsAll := !host.IsRanged() || !host.CanSkip()
		if host.Grain != "" && host.Measure != measure.Duplicates && host.Relation == relation && readsAll && (!isNewest || host.Time.Name == p.Time.Name) {
			return scanKey{column: host.Time.Name}
		}
	}
	return scanKey{}
}

// isPartitioned reports whether the probe's groups are judged in the warehouse, each in a window.
func (p *Probe) isPartitioned() bool { return p.Keys != nil && p.Outside != nil }

// CanSkip reports whether a range of the probe's field may read less than the whole table.
func (p *Probe) CanSkip() bool { return p.Time.Indexed || p.Relation.MaySkip }

// IsRanged reports whether the probe leaves out the table's past.
func (p *Probe) IsRanged() bool { return !p.Span.From.IsZero() }
