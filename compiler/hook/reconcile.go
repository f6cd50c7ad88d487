package hook

import (
	"fmt"
	"math/big"
	"slices"

	sq "github.com/Masterminds/squirrel"

	"github.com/rowcall/rowcall/checks/measure"
	"github.com/rowcall/rowcall/checks/rules"
	"github.com/rowcall/rowcall/compiler"
	"github.com/rowcall/rowcall/compiler/layout"
	d "github.com/rowcall/rowcall/dialects"
)

// side is one table's figures, as its probe has them: its rows, and then any sum, and for floats the sum of their sizes.
type side struct {
	*compiler.Probe
	figures []d.Expr
}

// sides is the check's own table, and the other.
type sides [2]side

func (j judge) reconcile() verdict {
	if j.Field != "" {
		return j.reconcileSegments()
	}
	var (
		both sides
		from []string
	)
	for i, probe := range j.probes {
		step, byProbe := compiler.NewScan(j.w, j.probes[i:i+1]).Totals(probe.Stem() + "_total")
		both[i], from = side{probe, layout.Refs(byProbe[0])}, append(from, step)
	}
	return verdict{
		from: from, failed: both.differ(j.MaxDifference.Rat()),
		text: slots{rules.Figure: both[0].text(), rules.Baseline: both[1].text()}.fill(j.ReconcileWording(true)),
	}
}

func (j judge) reconcileSegments() verdict {
	step, segment, both := j.sideBySide()
	differs := both.differ(j.MaxDifference.Rat())
	place := layout.As(j.placeInGroup(d.If(differs, segment)), "place")
	start, own := layout.As(d.If(differs, j.startText(segment)), "differing_start"), layout.As(d.If(differs, both[0].text()), "own_figure")
	other := layout.As(d.If(differs, both[1].text()), "other_figure")
	gap := layout.As(d.If(differs, d.Absolute.Of(d.Subtract.Of(d.ToDouble.Of(both[0].rounded()), d.ToDouble.Of(both[1].value())))), "gap")
	kind := layout.As(d.IfElse(d.Less.Of(both.difference(), d.Int(0)), d.Text(string(rules.Short)), d.Text(string(rules.Oversized))), "own_side")
	step = j.step("compared", layout.Select(j.withKeys(place, start, own, other, gap, kind), step))

	judged, failing := layout.As(d.CountRows.Of(), "judged"), layout.As(d.CountValues.Of(start.Ref()), "failing")
	tally, text := columns(judged, failing), slots{rules.SegmentsFailed: d.IntegerText.Of(failing.Ref()), rules.SegmentsTotal: d.IntegerText.Of(judged.Ref())}
	add := func(name string, value d.Expr) d.Expr {
		tally = append(tally, layout.As(value, name))
		return d.Word(name)
	}
	newest := func(c layout.Column) d.Expr { return add("newest_"+c.Name, listOf(place.Ref(), c.Ref(), 1, 1)) }
	text[rules.SegmentStart], text[rules.Figure], text[rules.Baseline] = newest(start), newest(own), newest(other)
	found := verdict{failed: d.Greater.Of(failing.Ref(), d.Int(0)), text: text.fill(j.ReconcileWording(true))}
	if j.keys == nil {
		named := segmentText(start.Ref(), concat(own.Ref(), d.Text(" against "), other.Ref()), kind.Ref())
		found.more = j.segmentsLine(failing.Ref(), judged.Ref(), add("newest_failing", listOf(place.Ref(), named, 1, NamedSegments)))
	} else {
		found.values, found.distance = layout.Refs(j.keys), add("all_gaps", d.Sum.Of(gap.Ref()))
	}
	found.from = []string{j.step("tally", j.perGroup(tally, step))}
	return found
}

// sideBySide adds a step with a row for each segment, or group's segment, that has rows in either table.
// Its keys are text, since a column of digits may be numbers in only one of them.
func (j *judge) sideBySide() (step string, segment d.Expr, both sides) {
	tables := []judge{*j, *j}
	tables[1].probes = j.probes[1:]
	scan(j.w, tables[1].probes, []*judge{&tables[1]})
	end := j.segmentAt(j.loaded)
	endStep := j.step("end", layout.Select(columns(end)))

	var figures, sums []layout.Column
	var owners []int
	for i, t := range tables {
		both[i].Probe = t.probes[0]
		for k, figure := range append([]d.Expr{t.periods.Values[t.index]}, t.periods.More[t.index]...) {
			name := []string{"own_", "other_"}[i] + []string{"rows", "sum", "size"}[k]
			figures, owners = append(figures, layout.As(figure, name+"_in_period")), append(owners, i)
			sums, both[i].figures = append(sums, layout.As(d.Sum.Of(d.Word(name+"_in_period")), name)), append(both[i].figures, d.Word(name))
		}
	}
	var parts []sq.Sqlizer
	segment = d.Word("segment")
	for i, t := range tables {
		p, start := t.periods, t.periods.Segment(j.Interval)
		j.keys = nil
		for k, text := range keyTexts(t.probes[0].Keys, p.Keys[t.index]) {
			j.keys = append(j.keys, layout.As(text, fmt.Sprint("group_value_", k+1)))
		}
		own := slices.Clone(figures)
		for k := range own {
			if owners[k] != i {
				own[k].Value = d.Null
			}
		}
		counts := layout.As(d.If(d.All(t.hasRows(), t.inLookback(start, end.Ref())), start), segment.Text)
		parts = append(parts, layout.Select(slices.Concat(j.keys, columns(counts), own), p.Step, endStep))
	}
	step = j.w.Step(j.probes[0].Stem()+"_sides", parts...)
	query := j.perGroup(append(columns(layout.Column{Value: segment}), sums...), step).GroupBy(segment.Text)
	return j.step("segments", query.Having(d.Greater.Of(d.CountValues.Of(segment), d.Int(0)))), segment, both
}

func (s side) kind() d.Type {
	if s.Of == nil {
		return d.Integer
	}
	return s.Of[0].Type
}

// value is the side's sum, or its rows if it has none.
func (s side) value() d.Expr {
	if s.Of == nil {
		return wide(d.Coalesce.Of(s.figures[0], d.Int(0)))
	}
	return d.Coalesce.Of(s.figures[1], d.Int(0))
}

func (s side) rounded() d.Expr {
	if s.kind() == d.Integer {
		return s.value()
	}
	return nearest(d.ToDouble.Of(s.value()))
}

func (s side) text() d.Expr {
	if s.kind() == d.Float {
		return d.NumberText.Of(d.DecimalOfDouble.Of(s.value()))
	}
	return d.NumberText.Of(s.value())
}

// alike returns both values in types that can be subtracted, and exactly so unless one is a float.
func (b sides) alike() (values [2]d.Expr) {
	for i, s := range b {
		switch other := b[1-i].kind(); {
		case other == d.Float && s.kind() != d.Float:
			values[i] = d.ToDouble.Of(s.value())
		case other == d.Decimal && s.kind() == d.Integer:
			values[i] = d.WideDecimal.Of(s.value(), d.Int(0))
		default:
			values[i] = s.value()
		}
	}
	return values
}

func (b sides) difference() d.Expr { return d.Subtract.Of(b.alike()[0], b.alike()[1]) }

// differ is the condition that the sides are further apart than some percent and rounding allow, or that one is no number.
func (b sides) differ(percent *big.Rat) d.Expr {
	gap, isNoNumber := d.Absolute.Of(b.difference()), d.Expr{}
	for _, s := range b {
		if s.kind() == d.Float {
			perRow := new(big.Rat).Sub(s.Rounding(1), s.Rounding(0))
			share := d.Add.Of(d.Multiply.Of(d.ToDouble.Of(s.figures[0]), double(perRow)), double(s.Rounding(0)))
			gap = d.Subtract.Of(gap, d.Coalesce.Of(d.Multiply.Of(s.figures[2], share), d.Int(0)))
		}
		if s.kind() != d.Integer {
			isNoNumber = d.Any(isNoNumber, d.Not.Of(d.Less.Of(d.Absolute.Of(d.ToDouble.Of(s.value())), d.Word("1e308"))))
		}
	}
	return d.Any(compiler.Outside(d.Multiply.Of(gap, d.Int(100)), d.Absolute.Of(b.alike()[1]), measure.Bounds{Max: percent}), isNoNumber)
}
