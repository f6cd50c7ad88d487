package pages

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/rowcall/rowcall/checks"
	"github.com/rowcall/rowcall/checks/calendar"
	"github.com/rowcall/rowcall/internal/explain"
	"github.com/rowcall/rowcall/internal/lifecycle"
	"github.com/rowcall/rowcall/runner/store"
)

// incident is a table's anomalies whose spells overlap, and what can be done about them all.
type incident struct {
	ID                     int64
	Table, Link, TableLink string
	State                  string // ongoing, open or over
	IsAcknowledged         bool
	Since                  string
	Assignees              []string
	Mute                   *lifecycle.Mute // one that holds for all its open anomalies
	Actions                []action
	ToMute                 []string // the ids of the checks that the token may mute
}

func (s Site) newIncident(anomalies []lifecycle.Anomaly, mutes []lifecycle.Mute) incident {
	first, open := anomalies[0], having(anomalies, checks.OpenStatuses...)
	shown, zone := incident{ID: first.Incident, Table: first.Table, Link: s.anomalyLink(first), State: "over"}, time.UTC
	if table, err := s.Table(first.Table); err == nil {
		shown.TableLink, zone = s.link(table.Key, ""), table.Zone
	}
	shown.Since = s.sinceText(slices.MinFunc(anomalies, func(a, b lifecycle.Anomaly) int { return a.Since.Compare(b.Since) }).Since, zone)
	if len(open) == 0 {
		return shown
	}
	shown.State, shown.Link, shown.IsAcknowledged = "open", s.anomalyLink(open[0]), len(having(open, checks.AnomalyActive)) == 0
	if lifecycle.IsOngoing(open) {
		shown.State = "ongoing"
	}
	var ids []string
	for _, a := range open {
		mutes = slices.DeleteFunc(slices.Clone(mutes), func(m lifecycle.Mute) bool {
			return !m.Holds(&checks.Result{Table: a.Table, Check: a.Check, Tags: a.Tags, Environment: a.Environment}, s.Now)
		})
		if ids = append(ids, a.Check); a.Assignee != "" && !slices.Contains(shown.Assignees, a.Assignee) {
			shown.Assignees = append(shown.Assignees, a.Assignee)
		}
	}
	if len(mutes) > 0 {
		shown.Mute = &mutes[0]
	}
	if s.mayWork() {
		if shown.Actions = incidentActions(anomalies); shown.Mute != nil {
			shown.Actions = append(shown.Actions, unmute(*shown.Mute))
		} else {
			shown.ToMute = slices.Compact(slices.Sorted(slices.Values(ids)))
		}
	}
	return shown
}

// event is a line of an incident's history.
type event struct {
	lifecycle.Entry
	Anomaly int64 // 0 for one that is about the whole incident
}

// historyOf returns who did what, newest first.
func historyOf(anomalies []lifecycle.Anomaly, mute *lifecycle.Mute) (events []event) {
	for _, a := range anomalies {
		events = append(events, event{lifecycle.Entry{At: a.RaisedAt, By: a.Check, Action: "raised"}, a.ID})
		for _, entry := range a.Changes {
			events = append(events, event{entry, a.ID})
		}
	}
	if mute != nil {
		events = append(events, event{Entry: lifecycle.Entry{At: mute.From, By: mute.By, Action: "muted until " + timeText(mute.Until), Note: mute.Reason}})
	}
	slices.SortStableFunc(events, func(a, b event) int { return a.At.Compare(b.At) })
	slices.Reverse(events)
	return events
}

// IncidentPage shows the incident of an anomaly, with that anomaly's chart and all its segments.
func (s Site) IncidentPage(ctx context.Context, selected lifecycle.Anomaly) (Page, error) {
	incidents, err := s.Incidents(ctx, selected)
	if err != nil {
		return Page{}, err
	}
	mutes, err := s.Mutes(ctx)
	if err != nil {
		return Page{}, err
	}
	anomalies := incidents[selected.Incident]
	if anomalies == nil { // It was pruned just now.
		return Page{}, fmt.Errorf("anomaly %d: %w", selected.ID, store.ErrNotFound)
	}
	page := struct {
		chrome
		Incident  incident
		Figure    *figure // nil if the check has left the config
		Anomalies []anomaly
		History   []event
	}{chrome: s.chrome(fmt.Sprint("Incident ", selected.Incident), "anomalies"), Incident: s.newIncident(anomalies, mutes)}
	for _, a := range anomalies {
		if a.ID == selected.ID {
			page.Anomalies = slices.Insert(page.Anomalies, 0, s.newAnomaly(a, anomalies, segmentsOnPage))
		} else {
			page.Anomalies = append(page.Anomalies, s.newAnomaly(a, anomalies, segmentsInList))
		}
	}
	for i, a := range page.Anomalies {
		if q, err := explain.OfAnomaly(s.Config, a.Anomaly); err == nil {
			page.Anomalies[i].ExplainBy = new(strings.Join(slices.Compact(q.Named()), ", "))
		}
	}
	page.History = historyOf(anomalies, page.Incident.Mute)
	if check, absent := s.Check(selected.Check); absent == nil && check.Table.Key == selected.Table {
		var shown view
		shown, err = s.view(ctx, selected.Table, s.around(selected, check))
		page.Figure = &shown.figure
	}
	return Page{"incident", page}, err
}

// Explanation is the part of an incident's page that says which rows are missing or extra, or else why it cannot.
func Explanation(e explain.Explanation, problem string) Page {
	var days []string
	for _, day := range e.Against {
		days = append(days, day.UTC().Format("2 Jan"))
	}
	return Page{"explanation", struct {
		explain.Explanation
		Problem, Columns, Basis string
	}{e, problem, strings.Join(e.By, ", "), cmp.Or(e.Other, strings.Join(days, ", "))}}
}

// around returns the query for a chart of an anomaly's days, and a few after them.
func (s Site) around(a lifecycle.Anomaly, check *checks.Check) url.Values {
	today := s.today(check.Table)
	last := today
	if days := a.WrongDays(today-10*366, today); len(days) > 0 {
		last = min(days[len(days)-1]+2, today)
	}
	timeframe := cmp.Or(suitedTimeframes[check.Interval], "month")
	if timeframe == "month" && calendar.DayOf(a.Since, zoneOf(check)) <= last-timeframeDays[timeframe] {
		timeframe = "quarter"
	}
	return url.Values{"check": {check.ID}, "date": {last.String()}, "timeframe": {timeframe}}
}
