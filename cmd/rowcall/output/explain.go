package output

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/rowcall/rowcall/checks/calendar"
	"github.com/rowcall/rowcall/checks/cause"
	"github.com/rowcall/rowcall/internal/english"
	"github.com/rowcall/rowcall/internal/explain"
)

// Explanation prints a count against its expectation, and where the change lies.
func (p *Printer) Explanation(e explain.Explanation) {
	const minute = "2006-01-02 15:04"
	zone := e.From.Location()
	when, end := fmt.Sprintf("from %s to %s", e.From.Format(minute), e.To.Format(minute)), calendar.DayOf(e.To, zone)
	if e.From.Equal(e.Day.Start(zone)) && e.To.Equal(end.Start(zone)) {
		if when = fmt.Sprintf("from %s to %s", e.Day, end-1); end == e.Day+1 {
			when = "on " + e.From.Format("Monday "+time.DateOnly)
		}
	}
	if e.From.IsZero() {
		when = "in all"
	}
	count := english.Plural(int(e.Count), "row")
	if e.Sum != "" {
		count = "a sum of " + english.Count(e.Count)
	}
	if e.Filter != "" {
		when += " [filter: " + e.Filter + "]"
	}
	p.Line("%s %s: %s, against %s expected", p.paint(bold, e.Table), when, count, english.Count(e.Expected))
	switch {
	case !e.Changed:
		p.Line("  Nothing has changed beyond the ordinary.")
	case len(e.Lines()) > 0:
		p.found(e.Found)
	case len(e.By) == 0:
		p.Line("  No column suits as a slice; name one with --by.")
	default:
		p.Line("  No slice stands out: the change is spread evenly.")
	}
	var days []string
	for _, day := range e.Against {
		days = append(days, day.String())
	}
	facts := "Against " + cmp.Or(e.Other, strings.Join(days, ", "))
	if len(e.By) > 0 {
		facts += " · by " + strings.Join(e.By, ", ")
	}
	p.Line("%s", p.paint(dim, facts+" · "+cost(e.Cost)))
}

// found prints each cause, and the hours, with a filter to paste.
func (p *Printer) found(found cause.Found) {
	show := func(what fmt.Stringer, filter string) {
		p.Line("  %s", p.paint(yellow, what.String()))
		p.Line("    filter: %s", filter)
	}
	for _, one := range found.Causes {
		show(one, one.Filter)
	}
	if found.Hours != nil {
		show(found.Hours, found.Hours.Filter)
	}
}
