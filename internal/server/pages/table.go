package pages

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/rowcall/rowcall/checks"
	"github.com/rowcall/rowcall/checks/calendar"
	"github.com/rowcall/rowcall/internal/server/live"
	"github.com/rowcall/rowcall/runner/store"
)

type tablePage struct {
	chrome
	Card       card
	RowCount   choice
	Check      *checks.Check // nil for the row count
	Query      url.Values    // what the Report Date's form must keep
	Frame      frame
	Today      calendar.Day
	Timeframes []choice
	Groups     []choice
	Figure     figure
	Form, New  *form
	Anomalies  anomalyList
}

// view is a table, the check that a query selects, and what the store has to draw of it.
type view struct {
	live.Standing
	frame  frame
	figure figure
}

// view reads check, timeframe, group and date. With no check parameter it selects the worst check, and with an empty one none.
func (s Site) view(ctx context.Context, key string, query url.Values) (v view, err error) {
	table, err := s.Table(key)
	if err != nil {
		return v, err
	}
	standings, err := s.Standings(ctx, table)
	if err != nil {
		return v, err
	}
	v.Standing = standings[0]
	var check *checks.Check
	if id := query.Get("check"); !query.Has("check") {
		check = worstCheck(v.Standing)
	} else if i := slices.IndexFunc(table.Checks, func(c *checks.Check) bool { return c.ID == id }); i >= 0 {
		check = table.Checks[i]
	} else if id != "" {
		return v, fmt.Errorf("check %q: %w", id, store.ErrNotFound)
	}
	if v.frame, err = s.newFrame(query, table, check); err != nil {
		return v, err
	}
	results, err := s.latestResults(ctx, key)
	if err != nil {
		return v, err
	}
	if v.figure, err = s.storedFigure(ctx, v.frame, v.Standing, check, results); v.figure.needsCounting() {
		v.figure.Counted = s.link(key, "") + "/chart" + with(query, "check", check.ID)
	}
	return v, err
}

// TablePage shows a table's chart, heatmap, checks and anomalies. It reads only the store, and leaves what the
// warehouse must count to CountedChart. Its query is that of a view.
func (s Site) TablePage(ctx context.Context, key string, query url.Values) (Page, error) {
	v, err := s.view(ctx, key, query)
	if err != nil {
		return Page{}, err
	}
	cards, err := s.cards(ctx, func(*checks.Table) frame { return v.frame }, v.Standing)
	if err != nil {
		return Page{}, err
	}
	check, f := v.figure.Check, v.frame
	query.Set("check", cmp.Or(check, &checks.Check{}).ID) // Links stay with this check, even if another gets worse.
	page := tablePage{
		chrome: s.chrome(key, "tables"), Card: cards[0], Check: check, Query: query, Frame: f, Today: s.today(v.Table), Figure: v.figure,
		RowCount:   choice{"Row count", with(query, "check", "") + "&check=", check == nil},
		Timeframes: choices(query, "timeframe", f.Timeframe, Timeframes), Groups: choices(query, "group", f.Group, f.groups),
		Form: s.editForm(check), New: s.createForm(v.Table),
	}
	for i, pill := range page.Card.Pills {
		page.Card.Pills[i].Link, page.Card.Pills[i].Current = with(query, "check", pill.ID), pill.Check == check
	}
	page.Anomalies, err = s.anomaliesOf(ctx, v.Table)
	return Page{"table", page}, err
}

// CountedChart is just the chart of a TablePage, with the warehouse's counts.
func (s Site) CountedChart(ctx context.Context, key string, query url.Values) (Page, error) {
	v, err := s.view(ctx, key, query)
	if err != nil || !v.figure.needsCounting() {
		return Page{"figure", v.figure}, err
	}
	check, f := v.figure.Check, v.frame
	// A new result suggests new rows, so it makes another question too.
	replayed := s.Counts.get(ctx, question(check, f.First, f.Last, cmp.Or(v.figure.Latest, &store.Result{}).ID), s.Now, func(ctx context.Context) replay {
		return s.replay(ctx, f, check)[check]
	})
	drawn, err := s.countedFigure(ctx, f, v.figure, replayed)
	return Page{"figure", drawn}, err
}

// Timeframes names the lengths that a chart can have, shortest first.
var Timeframes = []string{"week", "month", "quarter", "year"}

var (
	timeframeDays   = map[string]calendar.Day{"week": 7, "month": 30, "quarter": 91, "year": 365}
	timeframeGroups = map[string][]string{
		"week": {"hour", "day"}, "month": {"hour", "day", "week"}, "quarter": {"day", "week", "month"}, "year": {"day", "week", "month"},
	}
	suitedTimeframes = map[calendar.Interval]string{calendar.Hourly: "week", calendar.Weekly: "quarter", calendar.Monthly: "year", calendar.Yearly: "year"}
	groupIntervals   = map[string]calendar.Interval{"hour": calendar.Hourly, "day": calendar.Daily, "week": calendar.Weekly, "month": calendar.Monthly}
)

// frame is the stretch of days that a table's page shows, and how its bars are grouped.
type frame struct {
	Timeframe, Group string
	First, Last      calendar.Day
	groups           []string
}

// newFrame reads timeframe, group and date. A group that the timeframe or the check lacks gives way to the default.
func (s Site) newFrame(query url.Values, table *checks.Table, check *checks.Check) (frame, error) {
	var interval calendar.Interval
	if check != nil {
		interval = check.Interval
	}
	f := frame{Timeframe: cmp.Or(query.Get("timeframe"), suitedTimeframes[interval], "month"), Last: s.today(table)}
	if f.groups = timeframeGroups[f.Timeframe]; f.groups == nil {
		return f, fmt.Errorf("%w: timeframe is one of %s", ErrAddress, strings.Join(Timeframes, ", "))
	}
	if f.groups[0] == "hour" && interval != calendar.Hourly {
		f.groups = f.groups[1:]
	}
	if f.Group = query.Get("group"); !slices.Contains(f.groups, f.Group) {
		if f.Group = f.groups[0]; f.Timeframe == "year" {
			f.Group = "week"
		}
	}
	if date := query.Get("date"); date != "" {
		var err error
		if f.Last, err = calendar.ParseDay(date); err != nil || f.Last.UTC().Year() < 1900 {
			return f, fmt.Errorf("%w: date is a day such as 2026-03-31", ErrAddress)
		}
		f.Last = min(f.Last, s.today(table))
	}
	f.First = f.Last - timeframeDays[f.Timeframe] + 1
	return f, nil
}
