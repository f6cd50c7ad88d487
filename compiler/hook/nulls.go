package hook

import (
	"slices"

	"github.com/rowcall/rowcall/checks/rules"
	"github.com/rowcall/rowcall/compiler"
	"github.com/rowcall/rowcall/compiler/layout"
	d "github.com/rowcall/rowcall/dialects"
)

// nulls gives each column a row, so that a wide table adds little to the SQL.
func (j judge) nulls() verdict {
	judged := j.probes[0].Answer().Columns
	if len(judged) == 0 {
		return verdict{failed: d.False, text: d.Text(""), ofGroup: ofGroup{values: slices.Repeat([]d.Expr{d.Text("")}, len(j.keys)), distance: d.Int(0)}}
	}
	c := j.contents()
	n, names := d.Word("n"), make([]d.Expr, len(judged))
	for i, column := range judged {
		names[i] = d.Text(column.Name)
	}
	all := layout.As(total(c.isJudged, c.rows[0]), "all_rows")
	hits := layout.As(d.Subtract.Of(all.Value, total(c.isJudged, nth(n, c.more))), "null_rows")
	from := append(c.from, j.step("numbers", d.Numbers.Of(d.Int(len(judged)))))
	step := j.step("columns", j.perGroup(columns(layout.Column{Value: n}, all, hits), from...).GroupBy(n.Text).Having(c.having))

	isOutside := d.All(d.Greater.Of(all.Ref(), d.Int(0)), compiler.Outside(d.Multiply.Of(hits.Ref(), d.Int(100)), all.Ref(), j.Range()))
	name := layout.As(d.If(isOutside, nth(n, names)), "failing_name")
	place := layout.As(j.placeInGroup(d.Subtract.Of(d.Multiply.Of(hits.Ref(), d.Int(len(judged))), n)), "place")
	step = j.step("ranked_columns", layout.Select(j.withKeys(all.Carried(), hits.Carried(), name, place), step))

	rows, most := layout.As(d.Max.Of(all.Ref()), "judged_rows"), layout.As(d.Max.Of(hits.Ref()), "most_nulls")
	failing, worst := layout.As(d.CountValues.Of(name.Ref()), "failing_columns"), layout.As(listOf(place.Ref(), name.Ref(), 1, 1), "worst_column")
	others := layout.As(listOf(place.Ref(), concat(d.Text("'"), name.Ref(), d.Text("'")), 2, 1+rules.NamedGroups), "other_columns")
	text := c.slots(most.Ref(), rows.Ref())
	text[rules.ColumnName] = worst.Ref()
	also := concat(d.Text(rules.AlsoFailing), others.Ref(), andMore(" and ", failing.Ref(), 1+rules.NamedGroups))
	return verdict{
		from:    append([]string{j.step("worst", j.perGroup(columns(rows, most, failing, worst, others), step))}, c.days...),
		failed:  d.Greater.Of(failing.Ref(), d.Int(0)),
		text:    concat(text.fill(j.NullsWording(j.PercentRange(true))), d.IfElse(d.Greater.Of(failing.Ref(), d.Int(1)), also, d.Text(""))),
		ofGroup: ofGroup{distance: beyond(most.Ref(), j.Range(), percentOf(rows.Ref()))},
	}
}

// nth picks among values by a number from 0.
func nth(n d.Expr, values []d.Expr) d.Expr {
	arms := make([]d.Expr, len(values))
	for i, value := range values {
		arms[i] = d.When.Of(d.Equal.Of(n, d.Int(i)), value)
	}
	return d.Case.Of(arms...)
}

// placeInGroup numbers each group's rows from 1, the highest key first.
func (j judge) placeInGroup(key d.Expr) d.Expr {
	if j.keys == nil {
		return d.Place.Of(key)
	}
	return d.PlaceAmong.Of(append([]d.Expr{key}, layout.Refs(j.keys)...)...)
}
