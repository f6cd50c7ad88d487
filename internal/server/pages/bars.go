package pages

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math"
	"slices"
	"time"

	"github.com/rowcall/rowcall/checks"
	"github.com/rowcall/rowcall/checks/calendar"
	"github.com/rowcall/rowcall/checks/rules"
	"github.com/rowcall/rowcall/internal/backtest"
	"github.com/rowcall/rowcall/internal/english"
	"github.com/rowcall/rowcall/internal/lifecycle"
	"github.com/rowcall/rowcall/internal/server/chart"
	"github.com/rowcall/rowcall/internal/server/live"
	"github.com/rowcall/rowcall/runner/store"
)

// figure is a chart with what is said around it.
type figure struct {
	plot
	Parts   []plot        // smaller ones, of groups or columns
	Note    string        // says which parts those are
	Check   *checks.Check // nil for the table's row count
	Pill    pill
	Latest  *store.Result  // nil if the check has none
	Results []store.Result // take the place of the plot, for a check that has none
	Changes []columnChange // likewise, for a schema check
	Caption string
	Source  string // where the bars come from
	Problem string // why the warehouse's counts are not shown
	Counted string // the address of the chart with the warehouse's counts, while this one lacks them
}

type plot struct {
	chart.Plot
	Title string // empty where there is only one thing to draw
}

// totalRows labels a whole table's last count of a day, which is not the rows that are dated on that day.
const totalRows = "Total rows"

// resultsListed is how many results stand in for a chart.
const resultsListed = 14

// charted lists the rules whose verdicts can be drawn as bars.
var charted = []*rules.Rule{
	rules.TimeDistributionSize, rules.VolumeByField, rules.VolumeOfTable, rules.WeekdayMedian, rules.Freshness,
	rules.Reconcile, rules.Nulls, rules.Share, rules.Duplicates,
}

func hasChart(check *checks.Check) bool { return slices.Contains(charted, check.Rule) }

// hasSegments is false for a reconcile of two totals.
func hasSegments(check *checks.Check) bool {
	return check.Rule.About == rules.Segments && check.Field != ""
}

func unitOf(check *checks.Check) chart.Unit {
	switch {
	case check.Rule.About == rules.State:
		return chart.Seconds
	case backtest.IsPercent(check):
		return chart.Percents
	}
	return chart.Rows
}

func (in frame) plot(title string, bars []chart.Bar, zone *time.Location, unit chart.Unit) plot {
	return plot{chart.Draw(chart.Group(bars, groupIntervals[in.Group], zone), in.First, in.Last, zone, unit), title}
}

// draw returns the figure with other bars: those of all rows, and those that barsOf makes of a drawing's parts.
// With none of all rows, the worst part takes their place.
func (f figure) draw(in frame, whole []chart.Bar, drawing backtest.Drawing, barsOf func([]backtest.Point) []chart.Bar) figure {
	check, zone := f.Check, zoneOf(f.Check)
	var plots []plot
	add := func(title string, bars []chart.Bar, unit chart.Unit) {
		if drawn := in.plot(title, bars, zone, unit); drawn.Columns != nil {
			if in.Group == "hour" && check.Bounds == rules.Inferred {
				drawn.Smooth()
			}
			plots = append(plots, drawn)
		}
	}
	noun, title := "column", ""
	if check.GroupBy != nil {
		noun, title = "group", "All groups"
	} else if check.Rule == rules.Nulls {
		title = "The worst column of each day"
	}
	add(title, whole, unitOf(check))
	if check.Other != nil && check.GroupBy == nil {
		add("Difference from "+check.Against.Table, differences(check, whole), chart.Percents)
	}
	for _, line := range drawing.Lines {
		add(line.String(), barsOf(line.Points), unitOf(check))
	}
	if f.plot, f.Parts, f.Note = (plot{}), nil, ""; plots != nil {
		f.plot, f.Parts = plots[0], plots[1:]
	}
	if drawing.PartsTotal > len(drawing.Lines) {
		f.Note = fmt.Sprintf("These are %d of %s: those that failed last, and then the largest.", len(drawing.Lines), english.Plural(drawing.PartsTotal, noun))
	}
	return f
}

// differences returns how far each bar is from the other side, in percent of that. Rows that the other side lacks count 100.
func differences(check *checks.Check, bars []chart.Bar) []chart.Bar {
	most, _ := check.MaxDifference.Rat().Float64()
	bars = slices.Clone(bars)
	for i, bar := range bars {
		bars[i].Value, bars[i].Other, bars[i].Allowed = difference(bar.Value, *cmp.Or(bar.Other, &bar.Value)), nil, rules.Range{}
		if most > 0 {
			bars[i].Allowed = rules.Range{Min: new(-most), Max: &most}
		}
	}
	return bars
}

func difference(own, other float64) float64 {
	if other == 0 {
		return 100 * float64(cmp.Compare(own, 0))
	}
	return 100 * (own - other) / math.Abs(other)
}

// HasUnjudged reports whether the legend must explain a bar that was not judged.
func (f figure) HasUnjudged() bool {
	return slices.ContainsFunc(append([]plot{f.plot}, f.Parts...), func(p plot) bool {
		return slices.ContainsFunc(p.Columns, func(c chart.Column) bool { return c.Mark == chart.Unjudged })
	})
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
		return figure{plot: f.plot("", bars, time.UTC, chart.Rows), Caption: "The last row count of each UTC day", Source: "Stored counts"}, err
	}
	drawn = figure{Check: check, Pill: s.newPill(table, check), Caption: check.Describe(), Source: "Stored results"}
	if result, hasRun := latest[store.CheckKey{Table: table.Key, Check: check.ID}]; hasRun {
		drawn.Latest = &result
	}
	stored := store.ResultQuery{Tables: []string{table.Key}, Checks: []string{check.ID}, At: calendar.Days(f.First, f.Last, table.Zone)}
	var drawing backtest.Drawing
	raised := map[string]bool{}
	switch {
	case check.Rule == rules.Schema:
		drawn.Changes, err = s.columnChanges(ctx, stored)
		return drawn, err
	case !hasChart(check):
		stored.Limit = resultsListed
		drawn.Results, err = s.Store.Results(ctx, stored)
		return drawn, err
	case hasSegments(check):
		var anomalies []lifecycle.Anomaly
		anomalies, err = s.raised(ctx, f, check)
		drawing, raised, drawn.Source = failedSegments(f, check, anomalies), raisedIn(f, check, anomalies), "Stored anomalies, which keep only what failed"
	default:
		drawing, err = s.storedDays(ctx, f, check, stored, raised)
	}
	drawing.KeepWorst()
	barsOf := func(points []backtest.Point) []chart.Bar { return pointBars(check, points, raised) }
	return drawn.draw(f, barsOf(drawing.Whole), drawing, barsOf), err
}

// needsCounting reports whether a replay would show more than the stored figure does.
func (f figure) needsCounting() bool {
	switch check := f.Check; {
	case check == nil || !hasChart(check) || check.IsElsewhere():
		return false
	case check.Rule.IsSwept:
		return len(f.Columns) == 0
	default: // A stored result has the age only of a group that failed.
		return check.Field != "" && (check.Rule.About != rules.State || check.GroupBy != nil)
	}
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

// raisedIn returns the labels of the days or segments that have an anomaly.
func raisedIn(f frame, check *checks.Check, anomalies []lifecycle.Anomaly) map[string]bool {
	raised := map[string]bool{}
	for _, a := range anomalies {
		if hasSegments(check) {
			for _, segment := range a.Segments {
				raised[segment.Start] = true
			}
			continue
		}
		for _, day := range a.WrongDays(f.First, f.Last) {
			raised[day.String()] = true
		}
	}
	return raised
}

// failedSegments draws a frame's segments of anomalies that are not known to be repaired.
func failedSegments(f frame, check *checks.Check, anomalies []lifecycle.Anomaly) (drawing backtest.Drawing) {
	var segments []rules.Segment
	shown, isTaken := calendar.Days(f.First, f.Last, check.Table.Zone), map[rules.SegmentKey]bool{}
	for _, a := range anomalies {
		for _, stored := range a.Segments {
			s := stored.Failing()
			if !stored.Repaired && !isTaken[s.Key()] && s.To.After(shown.From) && s.At.Before(shown.To) && check.Interval.End(s.At, check.Table.Zone).Equal(s.To) {
				s.Allowed, isTaken[s.Key()] = cmp.Or(s.Allowed, a.Allowed), true
				segments = append(segments, s)
			}
		}
	}
	slices.SortStableFunc(segments, func(a, b rules.Segment) int { return a.At.Compare(b.At) })
	for _, s := range segments {
		drawing.AddSegment(check, s)
	}
	return drawing
}

// storedDays draws each day's last result, or for freshness its worst. It notes the days on which that raised an anomaly.
func (s Site) storedDays(ctx context.Context, f frame, check *checks.Check, query store.ResultQuery, raised map[string]bool) (drawing backtest.Drawing, err error) {
	const slack = 7 // days from a day to the run that judges it
	query.At = calendar.Span{From: (f.First - 1).UTC(), To: (f.Last + slack).UTC()}
	results, err := s.Store.Results(ctx, query)
	bars, findings := map[calendar.Day]chart.Bar{}, map[calendar.Day]rules.Finding{}
	for _, result := range results {
		isRaised := result.Status.Anomalous() && result.Anomaly != nil && result.Anomaly.Status != checks.AnomalyDiscarded
		point, isDrawn := backtest.DayPoint(check, result.Finding)
		bar := chart.Bar{Value: *cmp.Or(point.Value, new(0.0)), Mark: markOf(point, isRaised)}
		kept, isTaken := bars[result.Day]
		isWorse := check.Rule.About == rules.State && (bar.Mark > kept.Mark || bar.Mark == kept.Mark && bar.Value > kept.Value)
		if (isDrawn || point.Failing > 0) && result.Day >= f.First && result.Day <= f.Last && (!isTaken || isWorse) {
			bars[result.Day], findings[result.Day], raised[result.Day.String()] = bar, result.Finding, isRaised
		}
	}
	for _, day := range slices.Sorted(maps.Keys(findings)) {
		drawing.Add(check, findings[day])
	}
	return drawing, err
}

// columnChange is a change, and when it was first and last found.
type columnChange struct {
	rules.ColumnChange
	First, Last time.Time
	IsOver      bool // a later run no longer found it
}

// columnChanges returns what a schema check's results have found, newest first.
func (s Site) columnChanges(ctx context.Context, query store.ResultQuery) (changes []columnChange, err error) {
	query.Statuses = []checks.Status{checks.Pass, checks.Fail, checks.Warn, checks.Muted}
	results, err := s.Store.Results(ctx, query)
	for _, result := range slices.Backward(results) {
		for i, known := range changes {
			changes[i].IsOver = known.IsOver || !slices.Contains(result.Changes, known.ColumnChange)
		}
		for _, change := range slices.Backward(result.Changes) {
			i := slices.IndexFunc(changes, func(known columnChange) bool { return known.ColumnChange == change && !known.IsOver })
			if i < 0 {
				i, changes = len(changes), append(changes, columnChange{ColumnChange: change, First: result.At})
			}
			changes[i].Last = result.At
		}
	}
	slices.Reverse(changes)
	return changes, err
}
