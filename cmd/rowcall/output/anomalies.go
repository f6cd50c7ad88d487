package output

import (
	"slices"
	"strings"
	"time"

	"github.com/rowcall/rowcall/checks"
	"github.com/rowcall/rowcall/checks/rules"
	"github.com/rowcall/rowcall/internal/english"
	"github.com/rowcall/rowcall/internal/lifecycle"
)

// Incidents prints each incident's anomalies, with their messages.
func (p *Printer) Incidents(incidents [][]lifecycle.Anomaly) {
	if len(incidents) == 0 {
		p.Line("No anomalies match.")
	}
	for i, anomalies := range incidents {
		if i > 0 {
			p.Line("")
		}
		first, state := slices.MinFunc(anomalies, func(a, b lifecycle.Anomaly) int { return int(a.Day - b.Day) }), ""
		if lifecycle.IsOngoing(anomalies) {
			state = " · ongoing"
		}
		p.Line("Incident %d on %s%s", first.Incident, p.paint(bold, first.Table+inEnvironment(first.Environment)), p.paint(red, state))
		for _, anomaly := range anomalies {
			p.anomaly(anomaly)
		}
	}
}

func (p *Printer) anomaly(anomaly lifecycle.Anomaly) {
	colour := dim
	if anomaly.Status == checks.AnomalyActive {
		colour = red
	} else if anomaly.Open() {
		colour = yellow
	}
	facts := []string{anomaly.Table, anomaly.Day.String()}
	if anomaly.LastDay > anomaly.Day {
		facts[1] += " to " + anomaly.LastDay.String()
	}
	if anomaly.Assignee != "" {
		facts = append(facts, "for "+anomaly.Assignee)
	}
	if len(anomaly.Tags) > 0 {
		facts = append(facts, "tags "+strings.Join(anomaly.Tags, ", "))
	}
	p.Line("%d %s %s %s", anomaly.ID, p.paint(colour, string(anomaly.Status)), p.paint(bold, anomaly.Check), p.paint(dim, "· "+strings.Join(facts, " · ")))
	p.Line("  %s", anomaly.Message)
	if anomaly.Advice != "" {
		p.Line("  %s", p.paint(yellow, anomaly.Advice))
	}
}

// Anomaly prints one anomaly with all its days or segments, what was done to it, and what can be.
func (p *Printer) Anomaly(anomaly lifecycle.Anomaly) {
	p.Incidents([][]lifecycle.Anomaly{{anomaly}})
	segments := make([]rules.Segment, len(anomaly.Segments))
	for i, segment := range anomaly.Segments {
		segments[i] = segment.Failing()
		if segment.Repaired {
			segments[i].Kind += ", repaired since"
		}
	}
	if rules.Named(anomaly.Rule).About != rules.Segments && len(segments) > 1 {
		anomaly.Allowed = nil // It is that of the last day alone.
	}
	p.Segments(segments, len(segments), anomaly.Allowed, len(segments))
	p.parts(anomaly.Rule, anomaly.Parts(), rules.ListedGroups)
	if anomaly.Lines() != nil {
		p.Line("\nWhen it was raised:")
		p.found(anomaly.Found)
	}
	p.Line("")
	events := append([]lifecycle.Entry{{At: anomaly.RaisedAt, Action: "raised"}}, anomaly.Changes...)
	events = append(events, lifecycle.Entry{At: anomaly.LastSeenAt, Action: "last seen, " + english.Plural(anomaly.Seen, "time") + " in all"})
	slices.SortStableFunc(events, func(a, b lifecycle.Entry) int { return a.At.Compare(b.At) })
	for _, event := range events {
		if event.By != "" {
			event.Action += strings.TrimSuffix(", by "+event.By+": "+event.Note, ": ")
		}
		p.Line("  %s  %s", event.At.UTC().Format(time.RFC3339), event.Action)
	}
	if anomaly.Open() {
		p.Line("\nOnce the data is repaired, the next run resolves it. Otherwise:")
		p.Line("  rowcall anomalies accept %d    if this is the new normal", anomaly.ID)
		p.Line("  rowcall anomalies discard %d   if it is a false alarm", anomaly.ID)
	}
}

// Mutes prints each mute with its reason.
func (p *Printer) Mutes(mutes []lifecycle.Mute) {
	if len(mutes) == 0 {
		p.Line("Nothing is muted.")
	}
	for _, mute := range mutes {
		var what []string
		for i, names := range [][]string{mute.Tables, mute.Checks, mute.Tags} {
			if len(names) > 0 {
				what = append(what, []string{"table ", "check ", "tag "}[i]+strings.Join(names, " or "))
			}
		}
		end := "until " + mute.Until.Format(time.RFC3339)
		if !mute.RemovedAt.IsZero() {
			end = "removed"
		}
		p.Line("%d %s %s", mute.ID, p.paint(bold, strings.Join(what, ", ")+inEnvironment(mute.Environment)), p.paint(dim, "· "+end+" · by "+mute.By))
		p.Line("  %s", mute.Reason)
	}
}
