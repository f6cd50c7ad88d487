package hook

import (
	"time"

	sq "github.com/Masterminds/squirrel"

	"github.com/rowcall/rowcall/checks"
	"github.com/rowcall/rowcall/checks/calendar"
	"github.com/rowcall/rowcall/checks/rules"
	"github.com/rowcall/rowcall/compiler"
	"github.com/rowcall/rowcall/compiler/layout"
	d "github.com/rowcall/rowcall/dialects"
)

// judge writes one check's steps.
type judge struct {
	rules.Case
	check  *checks.Check
	probes []*compiler.Probe
	w      *layout.Writer
	// The case's Clock, At and Loaded, in SQL.
	clock, at, loaded d.Expr

	periods compiler.Periods // if its probes want segments
	index   int              // of its first probe in the periods

	keys []layout.Column // if it judges each group
}

// verdict says when a check fails and with what message, from the one row of some steps, or from each group's.
type verdict struct {
	from         []string
	failed, text d.Expr
	more         d.Expr // lines that follow the message, if any
	ofGroup
}

// or adds another way to fail.
func (v verdict) or(failed, text d.Expr) verdict {
	v.failed, v.text = d.Any(v.failed, failed), d.IfElse(v.failed, v.text, text)
	return v
}

func columns(all ...layout.Column) []layout.Column { return all }

func (j judge) step(name string, query sq.Sqlizer) string {
	return j.w.Step(j.probes[0].Stem()+"_"+name, query)
}

func (j judge) localDate(instant d.Expr) d.Expr { return d.LocalDate.Of(instant, d.Zone(j.Zone)) }

// hasRows is the condition that a period has rows which the check's filter keeps.
func (j judge) hasRows() d.Expr {
	return d.All(d.IsNotNull.Of(j.periods.Values[j.index]), j.periods.HasRows[j.index])
}

var hoursInLongest = map[calendar.Interval]int{
	calendar.Hourly: 1, calendar.Daily: 24, calendar.Weekly: 7 * 24, calendar.Monthly: 31 * 24, calendar.Yearly: 366 * 24,
}

// hoursBack returns a number of hours before the time judged that is sure to take in every row that the check reads.
func (j judge) hoursBack() int {
	slack := 4 + int(j.Wait()/time.Hour)
	if j.Rule.About == rules.Segments {
		if j.leadsIn() {
			slack += 24*(j.Exclude.Reach(1)+1) + hoursInLongest[j.Interval]
		}
		return slack + (j.Lookback+1)*hoursInLongest[j.Interval]
	}
	return slack + 24*(j.tabulate(firstDayRead).furthest()+1)
}
