// Package backtest replays checks over past days. It reads each table once, and judges each day
// with the rules of a run, on only the rows up to that day's end.
package backtest

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/rowcall/rowcall/checks"
	"github.com/rowcall/rowcall/checks/calendar"
	"github.com/rowcall/rowcall/checks/measure"
	"github.com/rowcall/rowcall/checks/rules"
	"github.com/rowcall/rowcall/compiler"
	"github.com/rowcall/rowcall/runner/fetch"
	"github.com/rowcall/rowcall/runner/memory"
	"github.com/rowcall/rowcall/runner/store"
	"github.com/rowcall/rowcall/runner/warehouse"
)

// MaxDays is the longest stretch that one backtest replays.
const MaxDays = 3660

// Days is a stretch of days with both ends included.
type Days struct{ From, To calendar.Day }

// Replay says what the checks would have said of each day. An error is a mistake in the days or in a source's settings.
func Replay(ctx context.Context, sources fetch.Sources, stored *store.Store, selected []*checks.Check, days Days, now checks.Moment) (Histories, warehouse.Cost, error) {
	switch {
	case days.From > days.To:
		return nil, warehouse.Cost{}, fmt.Errorf("the first day, %s, is after the last, %s", days.From, days.To)
	case days.To-days.From >= MaxDays:
		return nil, warehouse.Cost{}, fmt.Errorf("a backtest takes at most %d days", MaxDays)
	}
	return replay{store: stored, days: days, now: now}.tables(ctx, sources, selected)
}

// Histories has one for each check.
type Histories map[*checks.Check]History

// History is a check over some days.
type History struct {
	Results []checks.Result // one for each day
	// Drawing takes their place in a chart.
	Drawing
	// Segments takes the place of both, if all rows' segments have the same bounds: it has today's too.
	Segments measure.Answer
	Err      error
}

// Chart is Replay for drawing. It asks the warehouse only for the counts that the store does not remember.
func Chart(ctx context.Context, sources fetch.Sources, stored *store.Store, selected []*checks.Check, days Days, now checks.Moment) (Histories, error) {
	histories, _, err := replay{store: stored, days: days, now: now, isChart: true}.tables(ctx, sources, selected)
	return histories, err
}

// OnTable is Replay for checks of a table that is being visited, with no store.
func OnTable(ctx context.Context, table *fetch.Table, some []*checks.Check, days Days, now checks.Moment) Histories {
	return replay{days: days, now: now}.onTable(ctx, table, some)
}

// replay is what to go through. Each table has a copy, with its own reader.
type replay struct {
	reader
	store   *store.Store
	days    Days
	now     checks.Moment
	isChart bool
}

func (p replay) tables(ctx context.Context, sources fetch.Sources, selected []*checks.Check) (Histories, warehouse.Cost, error) {
	type outcome struct {
		histories Histories
		cost      warehouse.Cost
	}
	byTable := checks.ByTable(selected)
	outcomes, err := fetch.Each(ctx, sources, fetch.Requests(selected, p.now), func(i int, table *fetch.Table) outcome {
		histories := p.onTable(ctx, table, byTable[i])
		return outcome{histories, table.Cost}
	})
	all, cost := Histories{}, warehouse.Cost{}
	for _, o := range outcomes {
		maps.Copy(all, o.histories)
		cost.Add(o.cost)
	}
	return all, cost, err
}

func (p replay) onTable(ctx context.Context, table *fetch.Table, some []*checks.Check) Histories {
	if p.reader = (reader{ctx, table, table.Ask, map[string]*series{}}); p.isChart {
		p.ask = memory.Table{Table: table, Store: p.store}.Draw
	}
	var questions []compiler.Question
	for _, check := range some {
		if p.isChart && check.Rule.About == rules.Segments {
			questions = append(questions, p.allSegments(check)...)
			continue
		}
		for day := p.days.From; day <= p.days.To; day++ {
			if c, reason := p.caseOn(check, day); reason == "" {
				questions = append(questions, until(p.end(day), compiler.Questions(check, c.Needs().Queries...))...)
			}
		}
	}
	p.read(questions)
	histories := Histories{}
	for _, check := range some {
		if p.isChart && check.Rule.About == rules.Segments {
			histories[check] = p.drawSegments(check)
		} else {
			histories[check] = p.judge(check)
		}
	}
	return histories
}

func (p replay) end(day calendar.Day) time.Time { return (day + 1).Start(p.table.Zone) }

// isPlain reports whether one range holds for all of a check's segments.
func isPlain(check *checks.Check) bool {
	return check.Bounds != rules.Inferred && check.GroupBy == nil && check.Other == nil
}

// allSegments asks for a check's segments on the days, whatever its lookback and its bounds.
func (p replay) allSegments(check *checks.Check) []compiler.Question {
	if !isPlain(check) {
		return compiler.Questions(check, p.wholeStretch(check).Needs().Queries...)
	}
	query := check.Case(p.now).Needs().Queries[0]
	query.Span = calendar.Span{From: query.Grain.FirstDay(p.days.From).Start(p.table.Zone), To: p.end(p.days.To)}
	return compiler.Questions(check, query)
}

func (p replay) drawSegments(check *checks.Check) (history History) {
	end := p.end(p.days.To)
	replies := p.answer(end, p.allSegments(check)...)
	if isPlain(check) {
		return History{Segments: replies[0].Answer, Err: replies[0].Err}
	}
	c := p.wholeStretch(check)
	c.IsDrawn, c.Past = true, p.goneGroups(check)
	finding, err := fetch.Judge(c, replies, nil, p.asker(check, end))
	history.Add(check, finding)
	history.KeepWorst()
	history.Err = err
	return history
}

// asker answers a check as if no row lay at or after end.
func (p replay) asker(check *checks.Check, end time.Time) func(...measure.Query) []fetch.Reply {
	return func(queries ...measure.Query) []fetch.Reply {
		return p.answer(end, compiler.Questions(check, queries...)...)
	}
}

// goneGroups is the only past that a chart has. A group that has long been gone has no rows by which to know of it.
func (p replay) goneGroups(check *checks.Check) rules.Past {
	if !p.isChart || check.GroupBy == nil {
		return rules.Past{}
	}
	probe, err := p.table.Bind(compiler.Question{Query: check.Case(p.now).Query(), By: check})
	if err != nil {
		return rules.Past{}
	}
	pasts, _ := p.store.Pasts(p.ctx, []string{check.Table.Key}, p.now.Clock) // With an error it knows of none.
	past := pasts(check, probe.Series().Relation)
	return rules.Past{Kept: rules.Kept{Of: past.Kept.Of, Gone: past.Kept.Gone}, AcceptedAt: past.AcceptedAt}
}

// wholeStretch returns the case whose lookback is all the complete segments on the days.
func (p replay) wholeStretch(check *checks.Check) rules.Case {
	c, settings := check.Case(p.now), check.Settings
	if end := p.end(p.days.To); end.Before(c.Loaded) {
		c.Loaded = end
	}
	span := calendar.Span{From: p.days.From.Start(c.Zone), To: c.Interval.Floor(c.Loaded, c.Zone)}
	if settings.Lookback == 0 {
		settings.IncludeEmpty = new(false)
	}
	settings.Lookback = max(1, len(measure.Field{Zone: c.Zone}.Starts(measure.Query{Grain: c.Interval, Span: span})))
	c.Settings = &settings
	return c
}

// caseOn returns the case of a run just after a day's load, and why it is not judged, if it is not.
func (p replay) caseOn(check *checks.Check, day calendar.Day) (c rules.Case, reason string) {
	c = check.Case(checks.Moment{Clock: p.end(day).Add(check.Wait())})
	switch c.Replayed, reason = &day, check.Paused(); {
	case reason != "" || check.Field == "":
	case p.isChart && check.Rule.About == rules.State && day == calendar.DayOf(p.now.Clock, p.table.Zone):
		c.Clock, c.At, c.Loaded = p.now.Clock, p.now.Clock, p.now.Clock
	case p.end(day).After(p.now.Clock):
		reason = day.String() + " has not ended"
	case p.end(day).Add(check.LateBy).After(p.now.Clock):
		reason = day.String() + " may still get late rows"
	case check.Exclude.Has(day):
		reason = day.String() + " is excluded"
	}
	return c, reason
}

func (p replay) judge(check *checks.Check) (history History) {
	last, _ := p.caseOn(check, p.days.To)
	probe, err := p.table.Bind(compiler.Question{Query: last.Query(), By: check})
	var counts []checks.Count
	if stored := last.Needs().StoredDays; err == nil && stored > 0 {
		counts, err = p.store.Counts(p.ctx, probe.Series(), p.days.To, int(p.days.To-p.days.From)+stored)
	}
	stored, past, mayLead := check.History(counts), p.goneGroups(check), true
	for day := p.days.From; day <= p.days.To && err == nil; day++ {
		c, reason := p.caseOn(check, day)
		finding := rules.Finding{Status: checks.Skipped, Message: reason}
		if reason == "" {
			ask := p.asker(check, p.end(day))
			c.IsDrawn, c.Past = p.isChart, past
			finding, err = fetch.Judge(c, ask(c.Needs().Queries...), stored, ask)
			if mayLead = mayLead && finding.Status == checks.Fail && p.isBeforeFirstRow(check, finding, day); mayLead {
				finding = rules.Finding{Status: checks.Skipped, Message: "The table had no rows yet on " + day.String()}
			}
		}
		if finding.Day = day; p.isChart {
			history.Add(check, finding)
		} else {
			history.Results = append(history.Results, check.Result(finding))
		}
	}
	history.KeepWorst()
	history.Err = err
	return history
}

// isBeforeFirstRow reports whether a failure on no rows lies before all that the table has.
func (p replay) isBeforeFirstRow(check *checks.Check, failure rules.Finding, day calendar.Day) bool {
	hasRows := failure.Newest != nil || failure.Count != nil && *failure.Count != 0 ||
		failure.Distribution != nil && slices.ContainsFunc(failure.Segments, func(s rules.Segment) bool { return s.Count != 0 })
	if hasRows || check.Field == "" || !check.Rule.CountsRows() {
		return false
	}
	all := compiler.Question{Query: measure.Query{Measure: measure.Records, Field: check.Field}}
	before := p.answer(p.end(day), all)[0]
	return before.Err == nil && before.Rows == 0 && p.answer(p.now.Clock, all)[0].Rows > 0
}
