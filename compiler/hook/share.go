package hook

import (
	"slices"

	"github.com/rowcall/rowcall/checks/rules"
	"github.com/rowcall/rowcall/compiler"
	"github.com/rowcall/rowcall/compiler/layout"
	d "github.com/rowcall/rowcall/dialects"
)

func (j judge) share() verdict {
	var (
		from   []string
		counts []layout.Column // of all rows, and of those that meet the condition
	)
	var end layout.Column
	if j.Field == "" {
		from = make([]string, 1)
		step, byProbe := compiler.NewScan(j.w, j.probes).Totals(j.probes[0].Stem() + "_total")
		from[0], counts = step, slices.Concat(byProbe...)
	} else {
		end = j.daysBack("days_back", rules.Case.Day)
		for k, name := range []string{"all_rows", "meeting_rows"} {
			counts = append(counts, layout.As(j.rowsWithin(k, j.periodsBefore(today), end.Ref(), d.Add.Of(end.Ref(), d.Int(j.Window-1))), name))
		}
		days := j.daysStep(end)
		from = []string{j.step("window", layout.Select(counts, j.periods.Step, days)), days}
	}
	all, meeting := wide(d.Coalesce.Of(counts[0].Ref(), d.Int(0))), wide(d.Coalesce.Of(counts[1].Ref(), d.Int(0)))
	return verdict{
		from:   from,
		failed: d.All(d.Greater.Of(all, d.Int(0)), compiler.Outside(d.Multiply.Of(meeting, d.Int(100)), all, j.Range())),
		text: slots{
			rules.Day: d.DateText.Of(daysBefore(today, end.Ref())), rules.Percent: percentText(meeting, all),
			rules.Count: d.IntegerText.Of(meeting), rules.Baseline: d.IntegerText.Of(all),
		}.fill(j.ShareWording(j.PercentRange(true))),
	}
}
