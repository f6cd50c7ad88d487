package pages

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/rowcall/rowcall/checks"
	"github.com/rowcall/rowcall/checks/calendar"
	"github.com/rowcall/rowcall/checks/rules"
	"github.com/rowcall/rowcall/internal/english"
	"github.com/rowcall/rowcall/internal/lifecycle"
	"github.com/rowcall/rowcall/internal/server/chart"
	"github.com/rowcall/rowcall/internal/server/live"
	"github.com/rowcall/rowcall/runner/store"
)

// figure is a chart with what is said around it.
type figure struct {
	chart.Plot
	Check   *checks.Check // nil for the table's row count
	Pill    pill
	Latest  *store.Result  // nil if the check has none
	Results []store.Result // take the place of the plot, for a check that has none
	Caption string
	Source  string // where the bars come from
	Problem string // why the warehouse's counts are not shown
	Counted string // the address of the chart with the warehouse's counts, while this one lacks them
}

// totalRows labels a whole table's last count of a day, which is not the rows that are dated on that day.
const totalRows = "Total rows"

// resultsListed is how many results stand in for a chart.
const resultsListed = 14

// charted lists the rules whose verdicts can be drawn as bars.
var charted = []*rules.Rule{rules.TimeDistributionSize, rules.VolumeByField, rules.VolumeOfTable, rules.WeekdayMedian, rules.Freshness, rules.Share}

func hasChart(check *checks.Check) bool {
	return slices.Contains(charted, check.Rule) && checks.Entry(check)["group_by"] == nil
}

// draw returns the figure with other bars.
func (f figure) draw(in frame, bars []chart.Bar, source string) figure {
	unit, zone := chart.Rows, zoneOf(f.Check)
	if f.Check != nil && f.Check.Rule.About == rules.State {
		unit = chart.Seconds
	}
	f.Source, f.Plot = source, chart.Draw(chart.Group(bars, groupIntervals[in.Group], zone), in.First, in.Last, zone, unit)
	if in.Group == "hour" && f.Check.Bounds == rules.Inferred && len(bars) > 0 {
		f.Smooth()
	}
	return f
}

// HasUnjudged reports whether the legend must explain a bar that was not judged.
func (f figure) HasUnjudged() bool {
	return slices.ContainsFunc(f.Columns, func(c chart.Column) bool { return c.Mark == chart.Unjudged })
}

// zoneOf returns the zone of a check's days.
func zoneOf(check *checks.Check) *time.Location {
	if check == nil || check.Rule.IsSwept {
		return time.UTC
	}
	return check.Table.Zone
}

// storedFigure draws what the store has of a check, or with no check the table's counts.
func (s Site) storedFigure(ctx context.Context, f frame, table live.Standing, check *checks.Check, latest map[store.CheckKey]store.Result) (drawn figure, err error) {
	if check == nil {
		bars, err := s.totalBars(ctx, f, table.Key)
		return figure{Caption: "The last row count of each UTC day"}.draw(f, bars, "Stored counts"), err
	}
	drawn = figure{Check: check, Pill: s.newPill(table, check), Caption: check.Describe(), Source: "Stored results"}
	if result, hasRun := latest[store.CheckKey{Table: table.Key, Check: check.ID}]; hasRun {
		drawn.Latest = &result
	}
	switch {
	case !hasChart(check):
		drawn.Results, err = s.Store.Results(ctx, store.ResultQuery{
			Tables: []string{table.Key}, Checks: []string{check.ID}, At: calendar.Span{From: f.First.Start(table.Zone), To: (f.Last + 1).Start(table.Zone)},
			Page: store.Page{Limit: resultsListed},
		})
		return drawn, err
	case check.Rule.About == rules.Segments:
		anomalies, err := s.raised(ctx, f, check)
		return drawn.draw(f, failedBars(check, anomalies), "Stored anomalies, which keep only what failed"), err
	}
	bars, err := s.resultBars(ctx, f, check)
	return drawn.draw(f, bars, drawn.Source), err
}

// needsCounting reports whether a replay would show more than the stored figure does.
func (f figure) needsCounting() bool {
	return f.Check != nil && hasChart(f.Check) && !f.Check.IsElsewhere() && f.Check.Rule.About != rules.State && (f.Check.Field != "" || len(f.Columns) == 0)
}

// totalBars has the counts of the heatmap.
func (s Site) totalBars(ctx context.Context, f frame, table string) (bars []chart.Bar, err error) {
	days, err := s.Store.Days(ctx, []string{table}, f.First-trendDays, f.Last)
	counted := slices.DeleteFunc(days[table], func(day store.TableDay) bool { return day.Rows == nil })
	for i, day := range counted {
		tip := dayText(day.Day) + "\n" + totalRows + ": " + english.Count(*day.Rows)
		if i > 0 {
			tip += "  " + trend(*counted[i-1].Rows, *day.Rows)
		}
		if day.Day >= f.First {
			bars = append(bars, chart.Bar{Span: calendar.Days(day.Day, day.Day, time.UTC), Value: float64(*day.Rows), Mark: chart.Within, Tip: tip})
		}
	}
	return bars, err
}

// raised returns those of a check's anomalies that were not discarded, and that may be about a frame's days.
func (s Site) raised(ctx context.Context, f frame, check *checks.Check) ([]lifecycle.Anomaly, error) {
	anomalies, err := s.Store.Anomalies(ctx, store.AnomalyQuery{Checks: []string{check.ID}, Tables: []string{check.Table.Key}, From: f.First - 1})
	return slices.DeleteFunc(anomalies, func(a lifecycle.Anomaly) bool {
		return a.Status == checks.AnomalyDiscarded || a.Rule != check.Rule.Name
	}), err
}

// failedBars draws the segments of anomalies that are not known to be repaired.
func failedBars(check *checks.Check, anomalies []lifecycle.Anomaly) (bars []chart.Bar) {
	for _, a := range anomalies {
		for _, segment := range a.Segments {
			bar := segmentBar(check, segment.At)
			if bar.Mark = chart.Anomalous; !segment.Repaired && bar.To.Equal(segment.To) {
				bars = append(bars, withCount(bar, "Rows", segment.Count, cmp.Or(segment.Allowed, a.Allowed)))
			}
		}
	}
	slices.SortStableFunc(bars, func(a, b chart.Bar) int { return a.From.Compare(b.From) })
	return slices.CompactFunc(bars, func(a, b chart.Bar) bool { return a.From.Equal(b.From) })
}

// resultBars gives each day its last result, or for freshness its worst.
func (s Site) resultBars(ctx context.Context, f frame, check *checks.Check) ([]chart.Bar, error) {
	const slack = 7 // days from a day to the run that judges it
	results, err := s.Store.Results(ctx, store.ResultQuery{
		Tables: []string{check.Table.Key}, Checks: []string{check.ID}, At: calendar.Span{From: (f.First - 1).UTC(), To: (f.Last + slack).UTC()},
	})
	byDay := map[calendar.Day]chart.Bar{}
	for _, result := range results {
		raised := result.Anomaly != nil && result.Anomaly.Status != checks.AnomalyDiscarded
		bar, isDrawn := resultBar(check, result.Result, raised)
		kept, isTaken := byDay[result.Day]
		isWorse := check.Rule.About == rules.State && (bar.Mark > kept.Mark || bar.Mark == kept.Mark && bar.Value > kept.Value)
		if isDrawn && result.Day >= f.First && result.Day <= f.Last && (!isTaken || isWorse) {
			byDay[result.Day] = bar
		}
	}
	return slices.SortedFunc(maps.Values(byDay), func(a, b chart.Bar) int { return a.From.Compare(b.From) }), err
}

// resultBar reports false for a result that has nothing to draw.
func resultBar(check *checks.Check, result checks.Result, raised bool) (chart.Bar, bool) {
	bar := chart.Bar{Span: calendar.Days(result.Day, result.Day, zoneOf(check)), Mark: chart.Within, Tip: dayText(result.Day)}
	switch {
	case result.Status == checks.Skipped:
		bar.Mark = chart.Unjudged
	case result.Status == checks.Tolerated || result.Status == checks.Muted || result.Status.Anomalous():
		bar.Mark = outside(raised && result.Status.Anomalous())
	}
	switch {
	case check.Rule.About == rules.State && (result.Value != nil || result.Status.Anomalous()):
		age := unknown
		if result.Value != nil {
			bar.Value, age = *result.Value, ageText(*result.Value)
		}
		bar.Tip, bar.Allowed.Max = bar.Tip+"\nGreatest age: "+age, result.MaxAge
		if check.MaxAge > 0 {
			bar.Allowed.Max = new(check.MaxAge.Seconds())
		}
		if most := bar.Allowed.Max; most != nil {
			bar.Tip += "\nAllowed: at most " + english.Duration(time.Duration(*most*float64(time.Second))) + verdictText(bar.Mark)
		}
	case result.Count != nil:
		bar = withCount(bar, countLabel(check), *result.Count, result.Allowed)
	default:
		return bar, false
	}
	return bar, true
}

// countLabel says what the count of a day's result is a count of.
func countLabel(check *checks.Check) string {
	label := "Rows"
	if check.Condition != "" {
		label = "Rows that meet it"
	}
	switch {
	case check.Window > 1 && check.Field != "":
		return fmt.Sprintf("%s in the %d days to then", label, check.Window)
	case check.Window > 1 && check.Comparison == rules.AbsoluteValue:
		return fmt.Sprintf("Sum of %d daily counts", check.Window)
	case check.Rule.IsSwept:
		return "Count that was judged"
	}
	return label
}

func outside(raised bool) chart.Mark {
	if raised {
		return chart.Anomalous
	}
	return chart.Outside
}

func withCount(bar chart.Bar, label string, rows int64, allowed *rules.Range) chart.Bar {
	bar.Value, bar.Tip = float64(rows), bar.Tip+"\n"+label+": "+english.Count(rows)
	if text := rangeText(allowed); text != "" {
		bar.Allowed, bar.Tip = *allowed, bar.Tip+"\nAllowed: "+text
	}
	bar.Tip += verdictText(bar.Mark)
	return bar
}

func verdictText(mark chart.Mark) string {
	return map[chart.Mark]string{
		chart.Unjudged: "\nNot judged", chart.Outside: "\nOut of range, no anomaly", chart.Anomalous: "\nOut of range, anomaly raised",
	}[mark]
}
