package compiler

import (
	"slices"

	"github.com/rowcall/rowcall/checks/measure"
	"github.com/rowcall/rowcall/compiler/layout"
	d "github.com/rowcall/rowcall/dialects"
)

// Copies adds a step with a row for each whole key among a probe's rows within inRange, apart for each value of some columns.
// It returns the aggregates over that step for the records, and for those beyond the first of their key.
func Copies(w *layout.Writer, p *Probe, inRange d.Expr, apart []layout.Column) (step string, records, repeats d.Expr) {
	where, by := d.All(inRange, p.Condition, p.hasKey()), slices.Clone(apart)
	for _, key := range p.Of {
		by = append(by, layout.As(key.Value, w.Name("key_"+layout.Stem(key.Name))))
	}
	copies := layout.As(d.CountRows.Of(), w.Name("copies"))
	step = w.Step(p.Stem()+"_keys", p.Time.selectRows(w, append(by, copies), layout.Table, where).GroupBy(layout.Names(by)...))
	return step, d.SumCounts.Of(copies.Ref()), d.SumCounts.Of(d.Subtract.Of(copies.Ref(), d.Int(1)))
}

// hasKey is the condition that a row has a value in each column of the key whose duplicates are sought.
func (p *Probe) hasKey() (condition d.Expr) {
	for _, key := range p.Of {
		condition = d.All(condition, d.IsNotNull.Of(key.Value))
	}
	return condition
}

// duplicatesStatement shares no scan, since keys cannot be counted in bins. Its probe's Grain is daily, or none.
func duplicatesStatement(w *layout.Writer, p *Probe) Statement {
	statement := Statement{Probes: []*Probe{p}}
	apart := p.KeyColumns(w)
	out := output{keys: layout.Names(apart)}
	if p.Grain != "" {
		statement.day = w.Name("local_day")
		apart = append(apart, layout.As(p.Time.Day(p.Time.Value), statement.day))
	}
	step, records, repeats := Copies(w, p, p.Time.within(p.Span), apart)
	figures := []layout.Column{layout.As(records, w.Name(p.outputName())), layout.As(repeats, w.Name(p.Stem()+"_repeats"))}
	columns := append(layout.Carried(apart), figures...)
	final := layout.Select(columns, step).GroupBy(layout.Names(apart)...)
	if p.Keys != nil { // Enough to show that there are too many groups.
		final = final.Limit(min(uint64(p.Span.To.Sub(p.Span.From).Hours()/23+1)*measure.MaxGroups, measure.MaxGroupSegments) + 1)
	}
	out.figures = layout.Names(figures)
	statement.columns, statement.outputs, statement.SQL = layout.Names(columns), []output{out}, Heading(statement.Probes)+w.Finish(final)
	return statement
}
