package pages

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/rowcall/rowcall/checks"
	"github.com/rowcall/rowcall/checks/calendar"
	"github.com/rowcall/rowcall/checks/measure"
	"github.com/rowcall/rowcall/checks/rules"
	"github.com/rowcall/rowcall/compiler"
	"github.com/rowcall/rowcall/internal/backtest"
	"github.com/rowcall/rowcall/internal/server/chart"
	"github.com/rowcall/rowcall/runner/fetch"
)

// backtestDays is how far back the form's backtest goes.
const backtestDays = 30

// replay is what the warehouse said of a check's days.
type replay struct {
	backtest.History
	isFirst bool // it begins with no rows, and there were none before it either
}

// replay reads the checks' days of the frame, with one scan for each table.
func (s Site) replay(ctx context.Context, f frame, selected ...*checks.Check) map[*checks.Check]replay {
	found, err := backtest.Chart(ctx, s.Runner, selected, backtest.Days{From: f.First, To: f.Last}, checks.Moment{Clock: s.Now})
	replays := map[*checks.Check]replay{}
	for _, check := range selected {
		r := replay{History: found[check]}
		r.Err = cmp.Or(err, r.Err)
		if bars := s.replayedBars(f, check, r, nil); check.Field != "" && len(bars) > 0 && bars[0].Value == 0 {
			r.isFirst = s.hadNoRows(ctx, check, bars[0].From)
		}
		replays[check] = r
	}
	return replays
}

// hadNoRows reports whether a check is known to keep no rows from before a time.
func (s Site) hadNoRows(ctx context.Context, check *checks.Check, before time.Time) bool {
	query := check.Case(checks.Moment{Clock: s.Now}).Query()
	query.Measure, query.Span = measure.Records, calendar.Span{To: before}
	questions := compiler.Questions(check, query)
	found, err := fetch.Each(ctx, s.Sources(), []fetch.Request{{Table: check.Table, Questions: questions}}, func(_ int, table *fetch.Table) bool {
		reply := table.Ask(ctx, questions...)[0]
		return reply.Err == nil && reply.Rows == 0
	})
	return err == nil && found[0]
}

// Backtest says what a check of another config, such as the outcome of an edit, would have said of the last days.
func (s Site) Backtest(ctx context.Context, config *checks.Config, id string) ([]checks.Result, error) {
	r, err := s.WithConfig(config).Resolve(ctx)
	if err != nil {
		return nil, err
	}
	check := r.Config.Check(id)
	last := calendar.DayOf(s.Now, zoneOf(check)) - 1
	replayed := s.Counts.get(ctx, question(check, "backtest", last), s.Now, func(ctx context.Context) replay {
		report, err := backtest.Replay(ctx, r, []*checks.Check{check}, backtest.Days{From: last - backtestDays + 1, To: last}, checks.Moment{Clock: s.Now})
		if err == nil && report.Results[0].Status == checks.Error {
			err = errors.New(report.Results[0].Message)
		}
		if err != nil {
			return replay{History: backtest.History{Err: err}}
		}
		return replay{History: backtest.History{Results: report.Results}}
	})
	return replayed.Results, replayed.Err
}

// countedFigure draws a replay in place of the stored figure, which stays if the replay failed.
func (s Site) countedFigure(ctx context.Context, f frame, stored figure, replayed replay) (figure, error) {
	if stored.Counted = ""; replayed.Err != nil {
		stored.Problem = checks.Reason(replayed.Err)
		return stored, nil
	}
	check, source := stored.Check, "Counted in the warehouse"
	if check.Rule.IsSwept {
		source = "Replayed on stored measurements"
	}
	anomalies, err := s.raised(ctx, f, check)
	raised := map[string]bool{} // by the label of a day or a segment
	for _, a := range anomalies {
		if check.Rule.About == rules.Segments {
			for _, segment := range a.Segments {
				raised[segment.Start] = true
			}
			continue
		}
		for _, day := range a.WrongDays(f.First, f.Last) {
			raised[day.String()] = true
		}
	}
	return stored.draw(f, s.replayedBars(f, check, replayed, raised), source), err
}

// replayedBars leaves out the days before the check's first row, unless they raised an anomaly.
func (s Site) replayedBars(f frame, check *checks.Check, replayed replay, raised map[string]bool) []chart.Bar {
	bars := append(s.segmentBars(f, check, replayed.Segments, raised), inferredBars(check, replayed.Inferred, raised)...)
	for _, result := range replayed.Results {
		bar, isDrawn := resultBar(check, result, raised[result.Day.String()])
		isComplete := check.Rule.IsSwept || !bar.To.Add(check.Wait()).After(s.Now)
		if isDrawn && isComplete && !check.Exclude.Has(result.Day) {
			bars = append(bars, bar)
		}
	}
	isEarly := replayed.isFirst
	return slices.DeleteFunc(bars, func(bar chart.Bar) bool {
		isEarly = isEarly && bar.Value == 0
		return isEarly && bar.Mark != chart.Anomalous
	})
}

func segmentBar(check *checks.Check, start time.Time) chart.Bar {
	zone := check.Table.Zone
	return chart.Bar{Span: calendar.Span{From: start, To: check.Interval.End(start, zone)}, Mark: chart.Within, Tip: segmentText(check.Interval, start.In(zone))}
}

// segmentBars holds each complete segment against the check's bounds, whatever its lookback.
func (s Site) segmentBars(f frame, check *checks.Check, answer measure.Answer, raised map[string]bool) (bars []chart.Bar) {
	zone, interval, bounds := check.Table.Zone, check.Interval, check.Range()
	loaded := slices.MinFunc([]time.Time{(f.Last + 1).Start(zone), s.Now.Add(-check.Wait())}, time.Time.Compare)
	for _, segment := range answer.Segments {
		bar := segmentBar(check, segment.Start)
		if bounds.Outside(answer.Field.Size(interval, segment)) {
			bar.Mark = outside(raised[interval.Label(segment.Start, zone)])
		}
		// Without a lookback, a run judges the segment that is under way as well.
		if bar.To.After(loaded) && (bar.Mark != chart.Anomalous || f.Last < calendar.DayOf(s.Now, zone)) {
			bar.Mark = chart.Unjudged
		}
		if bar.Mark != chart.Unjudged || segment.Rows != 0 {
			bars = append(bars, withCount(bar, "Rows", segment.Rows, rules.RangeOf(bounds)))
		}
	}
	return bars
}

// inferredBars draws each segment against its own range.
func inferredBars(check *checks.Check, segments []rules.Segment, raised map[string]bool) (bars []chart.Bar) {
	for _, segment := range segments {
		bar := segmentBar(check, segment.At)
		if segment.Reason != "" {
			bar.Tip += ", " + segment.Reason
		}
		if segment.Allowed == nil {
			bar.Mark = chart.Unjudged
		} else if segment.Kind != "" {
			bar.Mark = outside(raised[segment.Start])
		}
		bars = append(bars, withCount(bar, "Rows", segment.Count, segment.Allowed))
	}
	return bars
}

func segmentText(interval calendar.Interval, start time.Time) string {
	return start.Format(map[calendar.Interval]string{
		calendar.Hourly: "Mon 2 Jan 2006, 15:04 MST", calendar.Daily: "Mon 2 Jan 2006", calendar.Weekly: "Week of 2 Jan 2006",
		calendar.Monthly: "January 2006", calendar.Yearly: "2006",
	}[interval])
}
