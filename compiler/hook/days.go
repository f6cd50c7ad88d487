package hook

import (
	"maps"
	"slices"
	"time"

	"github.com/rowcall/rowcall/checks/calendar"
	"github.com/rowcall/rowcall/checks/rules"
	"github.com/rowcall/rowcall/compiler/layout"
	d "github.com/rowcall/rowcall/dialects"
)

// dayTable says, for any today, how many days back lies a day that a rule picks. It lets a hook
// follow the rule's own calendar code: the answer goes by the weekday, except after an excluded date.
type dayTable struct {
	byWeekday [7]int
	special   map[int][]calendar.Day // the todays that give each other answer
}

func firstDayRead(c rules.Case) calendar.Day {
	return calendar.DayOf(c.Needs().Queries[0].Span.From, c.Zone)
}

// firstDayCompared is that day without the earlier ones that only tell which groups there are.
func firstDayCompared(c rules.Case) calendar.Day {
	return calendar.DayOf(c.Needs().Queries[0].Since, c.Zone)
}

func (j judge) tabulate(pick func(rules.Case) calendar.Day) dayTable {
	on := func(settings *rules.Settings, today calendar.Day) rules.Case {
		return rules.Case{Settings: settings, Zone: time.UTC, Loaded: today.UTC()}
	}
	table, weekly := dayTable{special: map[int][]calendar.Day{}}, *j.Settings
	weekly.Exclude = calendar.Exclusions{Weekdays: j.Exclude.Weekdays}
	for today := range calendar.Day(7) {
		table.byWeekday[today.Weekday()] = int(today - pick(on(&weekly, today)))
	}
	note := func(today calendar.Day) {
		if days := int(today - pick(on(j.Settings, today))); days != table.byWeekday[today.Weekday()] {
			table.special[days] = append(table.special[days], today)
		}
	}
	if t := j.term(); t != nil {
		for today := t.first; today <= t.last; today++ {
			note(today)
		}
		return table
	}
	var today calendar.Day
	for i, date := range j.Exclude.Dates {
		if i == 0 || today <= date {
			today = date + 1
		}
		for ; firstDayRead(on(j.Settings, today)) <= date; today++ {
			note(today)
		}
	}
	return table
}

func (t dayTable) furthest() int {
	return slices.Max(slices.AppendSeq(t.byWeekday[:], maps.Keys(t.special)))
}

// today is the local date in the step that daysStep adds.
var today = d.Word("local_today")

// daysBack is a column of that step: how many days before today lies the day picked.
func (j judge) daysBack(name string, pick func(rules.Case) calendar.Day) layout.Column {
	t := j.tabulate(pick)
	var arms []d.Expr
	for _, days := range slices.Sorted(maps.Keys(t.special)) {
		arms = append(arms, d.When.Of(d.In.OfDates(today, t.special[days]), d.Int(days)))
	}
	usual := slices.Min(t.byWeekday[:])
	for weekday, days := range t.byWeekday {
		if days != usual {
			arms = append(arms, d.When.Of(d.Equal.Of(d.Weekday.Of(today), d.WeekdayNumber(time.Weekday(weekday))), d.Int(days)))
		}
	}
	if len(arms) == 0 {
		return layout.As(d.Int(usual), name)
	}
	return layout.As(d.Case.Of(append(arms, d.Else.Of(d.Int(usual)))...), name)
}

func (j judge) todayStep() string {
	return j.step("today", layout.Select(columns(layout.As(j.localDate(j.loaded), today.Text))))
}

// daysStep adds a step with one row: today, the given columns, and what isRead needs.
func (j judge) daysStep(back ...layout.Column) string {
	if j.keys != nil {
		back = append(back, j.daysBack("first_read", firstDayRead))
	}
	return j.step("days", layout.Select(append(columns(layout.Column{Value: today}), back...), j.todayStep()))
}

// isRead is the condition that a run would read a period's rows, and so know of their group.
func (j judge) isRead() d.Expr {
	return d.All(j.hasRows(), within(j.periodsBefore(today), d.Int(1), d.Word("first_read")))
}

func daysBefore(day, days d.Expr) d.Expr { return d.AddDays.Of(day, d.Subtract.Of(d.Int(0), days)) }

// periodsBefore is how many days a period lies before a day.
func (j judge) periodsBefore(day d.Expr) d.Expr {
	return d.DaysAfter.Of(day, d.If(d.IsFinite.Of(j.periods.Day), j.periods.Day))
}

func within(value, low, high d.Expr) d.Expr {
	return d.All(d.GreaterOrEqual.Of(value, low), d.LessOrEqual.Of(value, high))
}
