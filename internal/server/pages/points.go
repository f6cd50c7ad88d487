package pages

import (
	"cmp"
	"fmt"
	"math"
	"time"

	"github.com/rowcall/rowcall/checks"
	"github.com/rowcall/rowcall/checks/calendar"
	"github.com/rowcall/rowcall/checks/rules"
	"github.com/rowcall/rowcall/internal/backtest"
	"github.com/rowcall/rowcall/internal/english"
	"github.com/rowcall/rowcall/internal/server/chart"
)

// This file makes a bar of each verdict, and words its tip.

// pointBars takes the labels of the days or segments that have an anomaly.
func pointBars(check *checks.Check, points []backtest.Point, raised map[string]bool) []chart.Bar {
	bars, zone := make([]chart.Bar, len(points)), zoneOf(check)
	for i, p := range points {
		bar, label := chart.Bar{Span: calendar.Days(p.Day, p.Day, zone), Tip: dayText(p.Day)}, p.Day.String()
		if hasSegments(check) {
			bar.Span = calendar.Span{From: p.At, To: check.Interval.End(p.At, zone)}
			bar.Tip, label = segmentText(check.Interval, p.At.In(zone)), check.Interval.Label(p.At, zone)
		}
		if p.Reason != "" {
			bar.Tip += ", " + p.Reason
		}
		bar.Value, bar.Other, bar.Allowed, bar.Mark = *cmp.Or(p.Value, new(0.0)), p.Other, *cmp.Or(p.Allowed, &rules.Range{}), markOf(p, raised[label])
		bar.Tip += figuresText(check, p, bar)
		if p.Failing > 0 {
			bar.Tip += "\nFailing groups: " + english.Count(p.Failing)
		}
		bar.Tip += verdictText(bar.Mark)
		bars[i] = bar
	}
	return bars
}

func markOf(p backtest.Point, isRaised bool) chart.Mark {
	switch {
	case p.Status == checks.Skipped:
		return chart.Unjudged
	case !p.IsOutside():
		return chart.Within
	case isRaised && p.Status.Anomalous():
		return chart.Anomalous
	}
	return chart.Outside
}

func figuresText(check *checks.Check, p backtest.Point, bar chart.Bar) string {
	label, value, allowed := labelOf(check), wholeText(bar.Value), rangeText(p.Allowed)
	switch unit := unitOf(check); {
	case p.Other != nil:
		return fmt.Sprintf("\n%s: %s\nOther side: %s\nDifference: %s", label, cmp.Or(string(p.Sums[0]), value),
			cmp.Or(string(p.Sums[1]), wholeText(*p.Other)), rules.PercentText(difference(bar.Value, *p.Other)))
	case unit == chart.Percents:
		value, allowed = rules.PercentText(bar.Value)+" ("+english.Plural(int(p.Count), "row")+")", spanText(p.Allowed, rules.PercentText, rules.PercentText)
	case unit == chart.Seconds:
		if value, allowed = ageText(bar.Value), spanText(p.Allowed, nil, exactAgeText); p.Value == nil {
			value = unknown
		}
	}
	if allowed != "" {
		allowed = "\nAllowed: " + allowed
	}
	return "\n" + label + ": " + value + allowed
}

func wholeText(value float64) string { return english.Count(int64(math.Round(value))) }

// rowsLabel says which rows a rule counts.
func rowsLabel(rule string) string {
	return cmp.Or(map[string]string{rules.Nulls.Name: "NULLs", rules.Share.Name: "Rows that meet it", rules.Duplicates.Name: "Repeats"}[rule], "Rows")
}

// labelOf says what a bar's value is.
func labelOf(check *checks.Check) string {
	label := rowsLabel(check.Rule.Name)
	switch {
	case check.Rule.About == rules.State && check.GroupBy != nil:
		return "Age"
	case check.Rule.About == rules.State:
		return "Greatest age"
	case check.Sum != "" && check.Field == "":
		return "Sum, rounded"
	case check.Sum != "":
		return "Sum"
	case check.Window > 1 && check.Field != "":
		return fmt.Sprintf("%s in the %d days to then", label, check.Window)
	case check.Window > 1 && check.Comparison == rules.AbsoluteValue:
		return fmt.Sprintf("Sum of %d daily counts", check.Window)
	case check.Rule.IsSwept:
		return "Count that was judged"
	}
	return label
}

func verdictText(mark chart.Mark) string {
	return map[chart.Mark]string{
		chart.Unjudged: "\nNot judged", chart.Outside: "\nOut of range, no anomaly", chart.Anomalous: "\nOut of range, anomaly raised",
	}[mark]
}

func segmentText(interval calendar.Interval, start time.Time) string {
	return start.Format(map[calendar.Interval]string{
		calendar.Hourly: "Mon 2 Jan 2006, 15:04 MST", calendar.Daily: "Mon 2 Jan 2006", calendar.Weekly: "Week of 2 Jan 2006",
		calendar.Monthly: "January 2006", calendar.Yearly: "2006",
	}[interval])
}
