package store

import (
	"cmp"
	"crypto/rand"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"al.essio.dev/pkg/shellescape"

	"github.com/rowcall/rowcall/checks"
	"github.com/rowcall/rowcall/checks/rules"
	"github.com/rowcall/rowcall/internal/lifecycle"
)

// worstGroups is how many groups an alert carries.
const worstGroups = 5

// concern is how much some anomalies ask of a route. A route hears only when that rises, or falls to nothing.
type concern int

const (
	none concern = iota
	warning
	alarm
)

func concernOf(route *checks.Route, a lifecycle.Anomaly, told []string) concern {
	switch {
	case !a.Open() || !slices.Contains(told, route.Name) && !route.Admits(a.Environment, a.Severity, a.Tags, a.Assignee):
		return none
	case a.Severity == checks.SeverityWarn:
		return warning
	}
	return alarm
}

// announce tells each route what the ledger's changes mean to it: a webhook of each anomaly, and people of each incident.
func (o *outbox) announce(l *lifecycle.Ledger) {
	incidents := map[int64]*lifecycle.Tracked{}
	for _, a := range l.Changed {
		incidents[a.Incident] = a
	}
	ids := map[string]string{}
	for _, id := range slices.Sorted(maps.Keys(incidents)) {
		members := l.Incident(incidents[id])
		for _, route := range o.routes {
			size := len(members)
			if route.Webhook != "" {
				size = 1
			}
			for group := range slices.Chunk(members, size) {
				if alert := o.news(l, route, group); alert != nil {
					key := fmt.Sprint(alert.Event, alert.Anomaly.ID)
					ids[key] = cmp.Or(ids[key], rand.Text())
					alert.ID, o.letters = ids[key], append(o.letters, letter{route.Name, alert})
				}
			}
		}
	}
}

// news returns what a route must hear of some anomalies together, or nil.
func (o *outbox) news(l *lifecycle.Ledger, route *checks.Route, group []*lifecycle.Tracked) *Alert {
	var before, after concern
	var was, is *lifecycle.Tracked // the gravest, and of those the first that has counts
	var names []string
	for _, a := range group {
		then, now := concernOf(route, l.Were[a.ID], a.Told), concernOf(route, a.Anomaly, a.Told)
		if then > before {
			before, was = then, a
		}
		if now > after || now == after && now != none && len(is.Segments) == 0 && len(a.Segments) > 0 {
			after, is = now, a
		}
		if now != none && !slices.Contains(a.Told, route.Name) {
			a.Told, l.Changed[a.ID] = append(a.Told, route.Name), a
		}
		if then != none || slices.Contains(a.Told, route.Name) {
			names = append(names, a.Check)
		}
	}
	var alert *Alert
	switch {
	case before == none && after != none:
		alert = o.about(AnomalyRaised, is)
	case after > before:
		alert = o.about(AnomalyWorsened, is)
	case before != none && after == none:
		alert = o.about(AnomalyResolved, was)
	}
	if alert != nil && route.Webhook == "" {
		alert.Checks = distinct(names)
	}
	if alert != nil && after != none { // Another check of the incident may have the causes, if it is this route's to hear of.
		for _, a := range append([]*lifecycle.Tracked{is}, group...) {
			if alert.Causes == nil && slices.Contains(a.Told, route.Name) && a.Open() {
				alert.Found = a.Found
			}
		}
	}
	return alert
}

func (o *outbox) about(event Event, a *lifecycle.Tracked) *Alert {
	alert := &Alert{
		Event: event, At: o.now.UTC(), Table: a.Table, Environment: a.Environment, Check: a.Check, Rule: a.Rule, Day: a.LastDay, Message: a.Message,
		Severity: a.Severity, Tags: a.Tags, Assignee: a.Assignee, Anomaly: new(a.AnomalyRef), Since: a.Since.Format(time.RFC3339),
		Count: a.Count, Before: a.Before, Baseline: a.Baseline, Allowed: a.Allowed,
		Next: command(a.Environment, "anomalies", "show", fmt.Sprint(a.ID)),
	}
	if alert.Columns, alert.ColumnChanges = a.Columns, a.ColumnChanges; a.Grouping != nil {
		alert.Grouping = new(*a.Grouping)
		alert.Groups = a.Groups[:min(len(a.Groups), worstGroups)]
	}
	if len(a.Segments) > 0 {
		alert.Since = a.Segments[0].Start
	}
	if rules.Named(a.Rule).About == rules.Segments {
		alert.SegmentsFailed, alert.Segments = len(a.Segments), a.Worst()
	}
	if event == AnomalyResolved && len(a.Changes) > 0 {
		alert.Change = new(a.Changes[len(a.Changes)-1])
	}
	if o.publicURL != "" {
		alert.Link = fmt.Sprintf("%s/anomalies/%d", strings.TrimRight(o.publicURL, "/"), a.ID)
	}
	return alert
}

// command spells a rowcall command for a shell.
func command(environment string, words ...string) string {
	if environment != "" {
		words = append(words, "--env", environment)
	}
	return "rowcall " + shellescape.QuoteCommand(words)
}
