package pages

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/rowcall/rowcall/checks"
	"github.com/rowcall/rowcall/checks/rules"
	"github.com/rowcall/rowcall/internal/english"
	"github.com/rowcall/rowcall/internal/lifecycle"
	"github.com/rowcall/rowcall/internal/server/chart"
	"github.com/rowcall/rowcall/runner/store"
)

const (
	anomaliesPerPage  = 25
	anomaliesPerTable = 8
	segmentsInList    = 6
	segmentsOnPage    = 1000
	partsInOverview   = 3
)

type anomaly struct {
	lifecycle.Anomaly
	Link, CheckLink string   // empty where there is nothing to lead to
	Actions         []action // nil unless the token may work it
	Version         string
	Brief           bool     // without its segments and controls, which its own page has
	Failing         []string // its groups, columns or changes
	ExplainBy       *string  // if it can be explained here: the columns that the config names
	Rows            []segmentRow
	Earlier         int // segments that are not among Rows
}

// segmentRow draws a failing segment's count against the allowed range.
type segmentRow struct {
	lifecycle.Segment
	Figure, Other string // its count or sum, and the other side's
	Names         string // of what failed in it
	Length        chart.Percent
	BandStart     chart.Percent
	BandWidth     chart.Percent
}

// Label heads the figures of its rows.
func (a anomaly) Label() string {
	if a.Rows[0].Sum != "" {
		return "Sum"
	}
	return rowsLabel(a.Rule)
}

func (s Site) mayWork() bool { return !s.static && s.MayWork() }

// anomalyLink is empty in a report.
func (s Site) anomalyLink(a lifecycle.Anomaly) string {
	if s.static {
		return ""
	}
	return "/anomalies/" + strconv.FormatInt(a.ID, 10)
}

// anomalyQuery selects the anomalies that are shown of some tables.
func (s Site) anomalyQuery(tables ...*checks.Table) (query store.AnomalyQuery) {
	for _, table := range tables {
		query.Tables = append(query.Tables, table.Key)
		for _, check := range table.Checks {
			if s.narrowed {
				query.Checks = append(query.Checks, check.ID)
			}
		}
	}
	return query
}

func (s Site) newAnomaly(a lifecycle.Anomaly, incident []lifecycle.Anomaly, mostSegments int) anomaly {
	shown := anomaly{Anomaly: a, Link: s.anomalyLink(a), Earlier: max(0, len(a.Segments)-mostSegments), Failing: failingParts(a, mostSegments)}
	if s.mayWork() {
		shown.Actions, shown.Version = anomalyActions(incident, a), lifecycle.Version(incident)
	}
	if check, err := s.Check(a.Check); err == nil {
		shown.CheckLink = s.link(check.Table.Key, check.ID)
	}
	if n := len(a.Segments); n > 1 && rules.Named(a.Rule).About == rules.Days { // Its range is only that of its last day.
		a.Segments = slices.Clone(a.Segments)
		a.Segments[n-1].Allowed, a.Allowed, shown.Allowed = a.Allowed, nil, nil
	}
	if a.Grouping != nil && rules.Named(a.Rule).About == rules.Days { // A day stands for its worst group.
		a.Segments = slices.Clone(a.Segments)
		for i, day := range a.Segments {
			if own := &a.Segments[i]; day.Groups != nil {
				own.Count, own.Kind, own.Allowed = *cmp.Or(day.Groups[0].Count, new(int64)), day.Groups[0].Kind, day.Groups[0].Allowed
				a.Allowed, shown.Allowed = nil, nil
			}
		}
	}
	band := func(segment lifecycle.Segment) (low float64, high *float64) {
		if a.Rule == rules.Reconcile.Name {
			return 0, segment.Baseline
		}
		allowed := cmp.Or(segment.Allowed, a.Allowed, &rules.Range{})
		return *cmp.Or(allowed.Min, new(0.0)), allowed.Max
	}
	top := 1.0
	for _, segment := range a.Segments[shown.Earlier:] {
		low, high := band(segment)
		top = max(top, float64(segment.Count), low*1.5, *cmp.Or(high, &low))
	}
	share := func(value float64) chart.Percent { return chart.Percent(100 * max(value, 0) / top) }
	for _, segment := range a.Segments[shown.Earlier:] {
		low, high := band(segment)
		row := segmentRow{Segment: segment, Length: max(share(float64(segment.Count)), 0.5)}
		if row.word(a); cmp.Or(segment.Allowed, a.Allowed) != nil || row.Other != "" {
			row.BandStart, row.BandWidth = share(low), share(*cmp.Or(high, &top)-low)
		}
		shown.Rows = append(shown.Rows, row)
	}
	return shown
}

func (row *segmentRow) word(a lifecycle.Anomaly) {
	row.Figure = cmp.Or(string(row.Sum), english.Count(row.Count))
	if a.Rule == rules.Reconcile.Name && row.Baseline != nil {
		row.Other = cmp.Or(string(row.OtherSum), wholeText(*row.Baseline))
	}
	others := 0
	switch {
	case row.Groups != nil:
		row.Names, others = row.Groups[0].Group.Label(), len(row.Groups)-1
	case row.Columns != nil:
		row.Names, others = "'"+row.Columns[0].Column+"'", len(row.Columns)-1
	default:
		row.Names = row.Group.Label()
	}
	if others > 0 {
		row.Names += ", and others"
	}
}

// failingParts words at most so many of an anomaly's groups or columns, and its breaking changes.
func failingParts(a lifecycle.Anomaly, limit int) []string {
	lines := rules.Finding{Grouping: a.Grouping, Columns: a.Columns}.Parts(a.Rule, limit)
	// A group's own wording takes a sum for rows.
	for i, g := range a.FailingGroups()[:min(len(a.FailingGroups()), limit)] {
		if len(a.Segments) > 0 && a.Segments[0].Sum != "" && g.Count != nil && g.Baseline != nil {
			lines[i] = g.Group.String() + ": a sum of about " + english.Count(*g.Count) + ", against " + wholeText(*g.Baseline)
		}
	}
	for _, change := range a.ColumnChanges[:min(len(a.ColumnChanges), limit)] {
		if change.IsBreaking() {
			lines = append(lines, change.String())
		}
	}
	return lines
}

// anomalyList is some anomalies, and a link to them all.
type anomalyList struct {
	Items []anomaly
	Total int
	Link  string
}

var (
	openStatuses   = checks.OpenStatuses
	closedStatuses = checks.AnomalyStatuses[len(checks.OpenStatuses):]
)

func (s Site) findAnomalies(ctx context.Context, query store.AnomalyQuery) (shown []anomaly, err error) {
	found, err := s.Store.Anomalies(ctx, query)
	if err != nil {
		return nil, err
	}
	incidents, err := s.Incidents(ctx, found...)
	for _, a := range found {
		item := s.newAnomaly(a, incidents[a.Incident], segmentsInList)
		if !a.Open() && !s.static {
			item.Brief, item.Actions, item.Rows = true, nil, nil
		}
		shown = append(shown, item)
	}
	return shown, err
}

// anomaliesOf returns a table's newest open anomalies, and as many closed ones as there is then room for.
func (s Site) anomaliesOf(ctx context.Context, table *checks.Table) (list anomalyList, err error) {
	query := s.anomalyQuery(table)
	if list.Total, err = s.Store.CountAnomalies(ctx, query); err != nil {
		return list, err
	}
	for _, query.Statuses = range [][]checks.AnomalyStatus{openStatuses, closedStatuses} {
		if query.Limit = min(anomaliesPerTable, list.Total) - len(list.Items); query.Limit > 0 && err == nil {
			var found []anomaly
			found, err = s.findAnomalies(ctx, query)
			list.Items = append(list.Items, found...)
		}
	}
	if !s.static {
		list.Link = "/anomalies" + with(nil, "table", table.Key, "status", "all")
	}
	return list, err
}

// Anomalies lists anomalies, newest first. Its query has status, table, incident and page.
func (s Site) Anomalies(ctx context.Context, query url.Values) (Page, error) {
	views := slices.Concat([]string{"open"}, options(openStatuses...), options(closedStatuses...), []string{"all"})
	view := cmp.Or(query.Get("status"), "open")
	wanted := store.AnomalyQuery{Tables: s.Keys(query["table"]...), Statuses: []checks.AnomalyStatus{checks.AnomalyStatus(view)}}
	switch {
	case !slices.Contains(views, view):
		return Page{}, fmt.Errorf("%w: status is one of %v", ErrAddress, views)
	case view == "open":
		wanted.Statuses = openStatuses
	case view == "all":
		wanted.Statuses = nil
	}
	for _, text := range strings.Fields(query.Get("incident")) {
		id, err := strconv.ParseInt(text, 10, 64)
		if wanted.Incidents = append(wanted.Incidents, id); err != nil {
			return Page{}, fmt.Errorf("%w: incident is a number", ErrAddress)
		}
	}
	page := struct {
		chrome
		anomalyList
		Table string
		Views []choice
		Pager pager
	}{chrome: s.chrome("Anomalies", "anomalies"), Table: query.Get("table"), Views: choices(query, "status", view, views)}
	var err error
	if page.Total, err = s.Store.CountAnomalies(ctx, wanted); err != nil {
		return Page{}, err
	}
	page.Pager = newPager(query, page.Total, anomaliesPerPage)
	wanted.Page = store.Page{Limit: anomaliesPerPage, Offset: page.Pager.from}
	page.Items, err = s.findAnomalies(ctx, wanted)
	return Page{"anomalies", page}, err
}
