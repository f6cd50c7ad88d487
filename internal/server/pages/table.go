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
	"github.com/rowcall/rowcall/internal/backtest"
	"github.com/rowcall/rowcall/runner/store"
)

type tablePage struct {
	chrome
	Card       card
	RowCount   choice
	Check      *checks.Check // nil for the row count
	Latest     *store.Result
	Frame      frame
	Today      calendar.Day
	Timeframes []choice
	Groups     []choice
	Figure     figure
	Form, New  *form
	Anomalies  anomalyList
}

// subject returns a table, the check that the query selects, and the frame. With no check parameter that is
// the first active check, and with an empty one it is none.
func (s Site) subject(key string, query url.Values) (table *checks.Table, check *checks.Check, f frame, err error) {
	if table, err = s.Table(key); err != nil {
		return nil, nil, f, err
	}
	id := query.Get("check")
	i := slices.IndexFunc(table.Checks, func(c *checks.Check) bool { return c.ID == id || !query.Has("check") && c.Runs() })
	if i >= 0 {
		check = table.Checks[i]
	} else if id != "" {
		return nil, nil, f, fmt.Errorf("check %q: %w", id, store.ErrNotFound)
	}
	f, err = s.newFrame(query, check)
	return table, check, f, err
}

// TablePage shows a table's chart, heatmap, checks and anomalies. It reads only the store, and leaves what the
// warehouse must count to CountedChart. Its query has check, timeframe, group and date.
func (s Site) TablePage(ctx context.Context, key string, query url.Values) (Page, error) {
	table, check, f, err := s.subject(key, query)
	if err != nil {
		return Page{}, err
	}
	standings, err := s.Standings(ctx, table)
	if err != nil {
		return Page{}, err
	}
	cards, err := s.cards(ctx, f, standings...)
	if err != nil {
		return Page{}, err
	}
	page := tablePage{
		chrome: s.chrome(key, "tables"), Card: cards[0], Check: check, Frame: f, Today: s.today(),
		RowCount:   choice{"Row count", with(query, "check", "") + "&check=", check == nil},
		Timeframes: choices(query, "timeframe", f.Timeframe, Timeframes), Groups: choices(query, "group", f.Group, f.groups),
		Form: s.editForm(check), New: s.createForm(table),
	}
	for i, pill := range page.Card.Pills {
		page.Card.Pills[i].Link, page.Card.Pills[i].Current = with(query, "check", pill.ID), pill.Check == check
	}
	if page.Figure, err = s.storedFigure(ctx, f, table, check); err != nil {
		return Page{}, err
	}
	if page.Figure.needsCounting() {
		page.Figure.Counted = s.link(key, "") + "/chart" + with(query, "check", check.ID)
	}
	if page.Latest, err = s.latest(ctx, check); err != nil {
		return Page{}, err
	}
	page.Anomalies, err = s.anomaliesOf(ctx, table)
	return Page{"table", page}, err
}

// latest returns nil if there is no check, or no result of it.
func (s Site) latest(ctx context.Context, check *checks.Check) (*store.Result, error) {
	if check == nil {
		return nil, nil
	}
	results, err := s.Store.LatestResults(ctx, check.Table.Key)
	if i := slices.IndexFunc(results, func(r store.Result) bool { return r.Check == check.ID }); i >= 0 {
		return &results[i], err
	}
	return nil, err
}

// CountedChart is just the chart of a TablePage, with the warehouse's counts.
func (s Site) CountedChart(ctx context.Context, key string, query url.Values) (Page, error) {
	table, check, f, err := s.subject(key, query)
	if err != nil {
		return Page{}, err
	}
	drawn, err := s.storedFigure(ctx, f, table, check)
	if err != nil || !drawn.needsCounting() {
		return Page{"figure", drawn}, err
	}
	latest, err := s.latest(ctx, check)
	if err != nil {
		return Page{}, err
	}
	// A new result suggests new rows, so it makes another question too.
	question := fmt.Sprintln(checks.Entry(check), f.First, f.Last, cmp.Or(latest, &store.Result{}).ID,
		table.Source, table.Name, table.Query, table.File, table.Zone, table.CountField, table.TrackVolume, table.Reading())
	replay := s.Counts.get(ctx, question, s.Now, func(ctx context.Context) backtest.History { return s.replay(ctx, f, check)[check] })
	drawn, err = s.countedFigure(ctx, f, drawn, replay)
	return Page{"figure", drawn}, err
}

// Timeframes names the lengths that a chart can have, shortest first.
var Timeframes = []string{"week", "month", "quarter", "year"}

var (
	timeframeDays   = map[string]calendar.Day{"week": 7, "month": 30, "quarter": 91, "year": 365}
	timeframeGroups = map[string][]string{
		"week": {"hour", "day"}, "month": {"hour", "day", "week"}, "quarter": {"day", "week", "month"}, "year": {"day", "week", "month"},
	}
	groupIntervals = map[string]calendar.Interval{"hour": calendar.Hourly, "day": calendar.Daily, "week": calendar.Weekly, "month": calendar.Monthly}
)

// frame is the stretch of days that a table's page shows, and how its bars are grouped.
type frame struct {
	Timeframe, Group string
	First, Last      calendar.Day
	groups           []string
}

// newFrame reads timeframe, group and date. A group that the timeframe or the check lacks gives way to the default.
func (s Site) newFrame(query url.Values, check *checks.Check) (frame, error) {
	var interval calendar.Interval
	if check != nil {
		interval = check.Interval
	}
	suited := map[calendar.Interval]string{calendar.Hourly: "week", calendar.Weekly: "quarter", calendar.Monthly: "year", calendar.Yearly: "year"}
	f := frame{Timeframe: cmp.Or(query.Get("timeframe"), suited[interval], "month"), Last: s.today()}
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
		f.Last = min(f.Last, s.today())
	}
	f.First = f.Last - timeframeDays[f.Timeframe] + 1
	return f, nil
}
