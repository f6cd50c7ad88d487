package hook

import (
	"slices"

	sq "github.com/Masterminds/squirrel"

	"github.com/rowcall/rowcall/checks/measure"
	"github.com/rowcall/rowcall/checks/rules"
	"github.com/rowcall/rowcall/compiler/layout"
	d "github.com/rowcall/rowcall/dialects"
)

// This file makes one verdict of a rule's verdicts on each group.

// ofGroup is what a verdict says besides, where its steps have a row for each group.
type ofGroup struct {
	values   []d.Expr // the keys as text, unless the judge's own keys are still there
	isJudged d.Expr   // zero for always
	count    d.Expr   // its part of the rows judged, if a run counts those
	distance d.Expr   // how far outside its bounds it lies, as a run ranks groups
	// failing and judged count segments, if the message is about their share and not about the worst group.
	failing, judged d.Expr
}

// verdict returns the check's. With groups it has the rule's steps for each, and where none can be judged, for all rows.
func (j judge) verdict() verdict {
	of := verdicts[j.Rule]
	if j.GroupBy == nil {
		return of(j)
	}
	member := j
	member.Case, member.keys = j.OfGroup("", 1), j.groupKeys()
	member.Settings = j.Settings // They say how far back groups are looked for.
	found, hasNone := member.combined(of(member))
	switch {
	case !j.Rule.CountsRows():
		return found
	case j.Rule.About == rules.State:
		return found.or(hasNone, slots{}.fill(j.NoTimeWording()))
	}
	probe := *j.probes[0]
	probe.Keys = nil
	j.probes = append(j.probes[:0:0], &probe)
	whole := of(j)
	if found.from = append(found.from, whole.from...); !whole.more.IsZero() {
		found.more = d.IfElse(hasNone, whole.more, d.Text(""))
	}
	return found.or(d.All(hasNone, whole.failed), whole.text)
}

// groupKeys returns the columns of the judge's periods, or else of its table, that tell its groups apart.
func (j judge) groupKeys() (keys []layout.Column) {
	if j.periods.Step == "" {
		return j.probes[0].KeyColumns(j.w)
	}
	for _, key := range j.periods.Keys[j.index] {
		keys = append(keys, layout.Column{Value: key})
	}
	return keys
}

// withKeys puts the keys, if there are any, before some columns.
func (j judge) withKeys(others ...layout.Column) []layout.Column {
	return append(layout.Carried(j.keys), others...)
}

// perGroup selects aggregates in a row for each group, or in one for all rows.
func (j judge) perGroup(aggregates []layout.Column, from ...string) sq.SelectBuilder {
	return layout.Select(j.withKeys(aggregates...), from...).GroupBy(layout.Names(j.keys)...)
}

// onlyGroupsWith is the HAVING that keeps the groups for which a condition holds in some row.
func (j judge) onlyGroupsWith(condition d.Expr) d.Expr {
	if j.keys == nil {
		return d.Expr{}
	}
	return d.Greater.Of(d.CountWhere.Of(condition), d.Int(0))
}

// isNotNew is the condition that a group has some periods before those judged, or that none has.
func isNotNew(earlier d.Expr) d.Expr {
	isOld := d.Greater.Of(earlier, d.Int(0))
	return d.Any(isOld, d.Equal.Of(d.OverAll.Of(d.CountValues.Of(d.If(isOld, d.Int(1)))), d.Int(0)))
}

// combined counts, ranks and names the groups. hasNone is the condition that none of them was judged.
func (j judge) combined(each verdict) (found verdict, hasNone d.Expr) {
	fails := d.All(each.isJudged, each.failed)
	millionths := nearest(d.Multiply.Of(d.ToDouble.Of(each.distance), d.Int(1_000_000)))
	label, distance := layout.As(j.label(each.values), "group_label"), layout.As(d.If(fails, millionths), "distance")
	judged := layout.As(d.If(each.isJudged, d.Int(1)), "is_judged")
	members, sums := columns(label, judged, distance), []layout.Column{}
	sum := func(name string, value d.Expr) d.Expr {
		members = append(members, layout.As(value, name+"_of_group"))
		sums = append(sums, layout.As(total(d.Expr{}, d.Word(name+"_of_group")), name+"_of_groups"))
		return d.Word(name + "_of_groups")
	}
	place := layout.As(d.PlaceBy.Of(distance.Ref(), d.ByteOrder.Of(label.Ref())), "group_place")
	all, failing := layout.As(d.CountRows.Of(), "all_groups"), layout.As(d.CountValues.Of(distance.Ref()), "failing_groups")
	known := layout.As(d.CountValues.Of(judged.Ref()), "judged_groups")
	names := layout.As(listOf(place.Ref(), d.If(d.IsNotNull.Of(distance.Ref()), label.Ref()), 1, rules.NamedGroups), "worst_groups")

	text := slots{
		rules.GroupsFailed: d.IntegerText.Of(failing.Ref()), rules.GroupsTotal: d.IntegerText.Of(all.Ref()),
		rules.GroupNames: concat(names.Ref(), andMore(" and ", failing.Ref(), rules.NamedGroups)),
	}
	if each.failing.IsZero() {
		message := layout.As(d.If(fails, each.text), "group_message")
		worst := layout.As(listOf(place.Ref(), concat(label.Ref(), d.Text(" "), message.Ref()), 1, 1), "worst_message")
		members, sums, text[rules.WorstGroup] = append(members, message), append(sums, worst), worst.Ref()
	} else {
		text[rules.Percent] = percentText(sum("failing", each.failing), sum("judged", each.judged))
	}
	if !each.count.IsZero() {
		found.more = j.countLine(sum("rows", each.count))
	}
	step := j.step("groups", layout.Select(members, each.from...))
	step = j.step("ranked", layout.Select(append(layout.Carried(members), place), step))
	step = j.step("all_groups", layout.Select(append(columns(all, known, failing, names), sums...), step))

	found.from, found.failed, found.text = []string{step}, d.Greater.Of(all.Ref(), d.Int(measure.MaxGroups)), d.Text(measure.TooManyGroups(j.GroupBy))
	return found.or(d.Greater.Of(failing.Ref(), d.Int(0)), text.fill(j.FailingGroupsWording())), d.Equal.Of(known.Ref(), d.Int(0))
}

// label is measure.Group.Label of the keys, or of their values as text. It is never NULL.
func (j judge) label(values []d.Expr) (label d.Expr) {
	if values == nil {
		values = keyTexts(j.probes[0].Keys, layout.Refs(j.keys))
	}
	for i, key := range j.probes[0].Keys {
		shown := values[i]
		if !slices.Contains([]d.Type{d.Bool, d.Integer, d.Decimal}, key.Type) {
			most := d.Int(measure.ShownLength)
			cut := d.IfElse(d.Greater.Of(d.Length.Of(shown), most), d.Text("…"), d.Text(""))
			shown = concat(d.Text(`"`), d.OneLine.Of(d.Left.Of(shown, most)), cut, d.Text(`"`))
		}
		if i > 0 {
			label = concat(label, d.Text("/"))
		}
		label = concat(label, d.Coalesce.Of(shown, d.Text("NULL")))
	}
	return label
}

// beyond is how far a count lies outside the counts that the bounds stand for.
func beyond(count d.Expr, bounds measure.Bounds, countAt func(bound d.Expr) d.Expr) d.Expr {
	below, above := d.Int(0), d.Int(0)
	if bounds.Min != nil {
		below = d.Subtract.Of(countAt(double(bounds.Min)), d.ToDouble.Of(count))
	}
	if bounds.Max != nil {
		above = d.Subtract.Of(d.ToDouble.Of(count), countAt(double(bounds.Max)))
	}
	return d.Greatest.Of(below, above)
}

func itself(bound d.Expr) d.Expr { return bound }

// percentOf returns the count that is some percent of another.
func percentOf(whole d.Expr) func(percent d.Expr) d.Expr {
	return func(percent d.Expr) d.Expr {
		return d.Divide.Of(d.Multiply.Of(d.ToDouble.Of(whole), percent), d.Int(100))
	}
}
