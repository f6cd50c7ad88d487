package hook

import (
	"github.com/rowcall/rowcall/checks/rules"
	"github.com/rowcall/rowcall/compiler"
	"github.com/rowcall/rowcall/compiler/layout"
	d "github.com/rowcall/rowcall/dialects"
)

func (j judge) duplicates() verdict {
	var (
		inRange, day d.Expr
		days         []string
	)
	if field := j.probes[0].Time; j.Field != "" {
		last := layout.As(daysBefore(today, j.daysBack("", rules.Case.Day).Value), "last_day")
		days, day = []string{j.step("window", layout.Select(columns(last), j.todayStep()))}, last.Ref()
		end := d.Word("(SELECT last_day FROM " + days[0] + ")")
		inRange = d.All(rowsSince(field, j.at, j.hoursBack()), within(field.Day(field.Value), d.AddDays.Of(end, d.Int(1-j.Window)), end))
	}
	step, records, repeats := compiler.Copies(j.w, j.probes[0], inRange, j.keys)
	all, again := layout.As(wide(d.Coalesce.Of(records, d.Int(0))), "all_rows"), layout.As(wide(d.Coalesce.Of(repeats, d.Int(0))), "repeats")
	return verdict{
		from:   append([]string{j.step("repeats", j.perGroup(columns(all, again), step))}, days...),
		failed: compiler.Outside(again.Ref(), d.Expr{}, j.Range()),
		text: slots{rules.Day: d.DateText.Of(day), rules.Count: d.IntegerText.Of(again.Ref()), rules.Baseline: d.IntegerText.Of(all.Ref())}.
			fill(j.DuplicatesWording(true)),
		ofGroup: ofGroup{distance: again.Ref()},
	}
}
