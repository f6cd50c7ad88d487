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
	found, err := backtest.Chart(ctx, s.Sources(), s.Store, selected, backtest.Days{From: f.First, To: f.Last}, checks.Moment{Clock: s.Now})
	replays := map[*checks.Check]replay{}
	for _, check := range selected {
		r := replay{History: found[check]}
		r.Err = cmp.Or(err, r.Err)
		if bars := s.replayedBars(check, r, s.wholeOf(f, check, r, nil), nil); check.Field != "" && check.Rule.CountsRows() && len(bars) > 0 && bars[0].Value == 0 {
			r.isFirst = s.hadNoRows(ctx, check, bars[0].From)
		}
		replays[check] = r
	}
	return replays
}

// hadNoRows reports whether a check is known to keep no rows from before a time.
func (s Site) hadNoRows(ctx context.Context, check *checks.Check, before time.Time) bool {
	query := check.Case(checks.Moment{Clock: s.Now}).Query()
	query.Measure, query.By, query.Span = measure.Records, nil, calendar.Span{To: before}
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
		report, err := r.Backtest(ctx, []*checks.Check{check}, last-backtestDays+1, last, checks.Moment{Clock: s.Now})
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
	check := stored.Check
	if stored.Source = "Counted in the warehouse"; check.Rule.IsSwept {
		stored.Source = "Replayed on stored measurements"
	}
	anomalies, err := s.raised(ctx, f, check)
	raised := raisedIn(f, check, anomalies)
	barsOf := func(points []backtest.Point) []chart.Bar { return s.replayedBars(check, replayed, points, raised) }
	return stored.draw(f, barsOf(s.wholeOf(f, check, replayed, raised)), replayed.Drawing, barsOf), err
}

// replayedBars leaves out the days that are excluded or still loading, and those before the check's first row unless they raised an anomaly.
func (s Site) replayedBars(check *checks.Check, replayed replay, points []backtest.Point, raised map[string]bool) []chart.Bar {
	points = slices.DeleteFunc(slices.Clone(points), func(p backtest.Point) bool {
		isLoading := !check.Rule.IsSwept && check.Rule.About == rules.Days && (p.Day + 1).Start(check.Table.Zone).Add(check.Wait()).After(s.Now)
		return !hasSegments(check) && (isLoading || check.Exclude.Has(p.Day))
	})
	isEarly := replayed.isFirst
	return slices.DeleteFunc(pointBars(check, points, raised), func(bar chart.Bar) bool {
		isEarly = isEarly && bar.Value == 0
		return isEarly && bar.Mark != chart.Anomalous
	})
}

// wholeOf returns a replay's points of all rows. It holds plain segments against the check's bounds, whatever its lookback.
func (s Site) wholeOf(f frame, check *checks.Check, replayed replay, raised map[string]bool) []backtest.Point {
	points, answer := slices.Clip(replayed.Whole), replayed.Segments
	zone, interval, bounds := check.Table.Zone, check.Interval, check.Range()
	loaded := calendar.Earliest((f.Last + 1).Start(zone), s.Now.Add(-check.Wait()))
	for _, segment := range answer.Segments {
		p := backtest.Point{At: segment.Start, Status: checks.Pass, Value: new(float64(segment.Rows)), Allowed: rules.RangeOf(bounds)}
		if bounds.Outside(answer.Field.Size(interval, segment)) {
			p.Status = checks.Fail
		}
		// Without a lookback, a run judges the segment that is under way as well.
		isAnomalous := p.Status == checks.Fail && raised[interval.Label(segment.Start, zone)]
		if interval.End(p.At, zone).After(loaded) && (!isAnomalous || f.Last < calendar.DayOf(s.Now, zone)) {
			p.Status = checks.Skipped
		}
		if p.Status != checks.Skipped || segment.Rows != 0 {
			points = append(points, p)
		}
	}
	return points
}
