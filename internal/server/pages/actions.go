package pages

import (
	"encoding/json"
	"fmt"
	"slices"

	"github.com/rowcall/rowcall/checks"
	"github.com/rowcall/rowcall/internal/lifecycle"
	"github.com/rowcall/rowcall/internal/server/live"
)

// action is a control, with the calls to the API that the script makes for it and those that undo them.
// The first call is conditional on Version, and each later one on the version that the call before it left.
type action struct {
	Label   string `json:"-"`
	Version string `json:"version"`
	Do      []call `json:"do"`
	Undo    []call `json:"undo"`
	Done    string `json:"done"`
}

type call struct {
	Method string `json:"method"`
	Path   string `json:"path"`
	Body   any    `json:"body,omitempty"`
}

// JSON is what the script reads.
func (a action) JSON() (string, error) {
	text, err := json.Marshal(a)
	return string(text), err
}

// toggle turns one of a table's switches.
func toggle(table *checks.Table, key, label string, isOn bool) action {
	set := func(value bool) []call {
		return []call{{"PUT", "/api/tables/" + Escape(table.Key), map[string]bool{key: value}}}
	}
	done := fmt.Sprintf("Turned %s %s for %s.", map[bool]string{true: "off", false: "on"}[isOn], label, table.Key)
	return action{label, live.TableVersion(table), set(!isOn), set(isOn), done}
}

var verbs = map[checks.AnomalyStatus][2]string{
	checks.AnomalyActive: {"Reopen", "Reopened"}, checks.AnomalyAcknowledged: {"Acknowledge", "Acknowledged"},
	checks.AnomalyResolved: {"Resolve", "Resolved"}, checks.AnomalyDiscarded: {"Discard", "Discarded"},
	checks.AnomalyAccepted: {"Accept as normal", "Accepted"},
}

func setStatus(a lifecycle.Anomaly, status checks.AnomalyStatus, note string) call {
	return call{"PUT", fmt.Sprint("/api/anomalies/", a.ID), map[string]any{"status": status, "note": note}}
}

// decide gives a status to some of an incident's anomalies, which the confirmation calls what.
func decide(incident []lifecycle.Anomaly, status checks.AnomalyStatus, what string, some ...lifecycle.Anomaly) action {
	const undone = "undone"
	decision := action{Label: verbs[status][0], Version: lifecycle.Version(incident), Done: verbs[status][1] + " " + what + "."}
	for _, a := range some {
		decision.Do = append(decision.Do, setStatus(a, status, ""))
		// Only an open anomaly can be acknowledged, and reopening one that was accepted reopens them all.
		if a.Open() {
			decision.Undo = slices.Insert(decision.Undo, 0, setStatus(a, checks.AnomalyActive, undone))
		}
		if a.Status != checks.AnomalyActive && slices.Contains(lifecycle.Settable, a.Status) {
			decision.Undo = append(decision.Undo, setStatus(a, a.Status, undone))
		}
	}
	return decision
}

// anomalyActions returns what can be decided of one anomaly.
func anomalyActions(incident []lifecycle.Anomaly, a lifecycle.Anomaly) (actions []action) {
	statuses := map[checks.AnomalyStatus][]checks.AnomalyStatus{
		checks.AnomalyActive:       {checks.AnomalyAcknowledged, checks.AnomalyResolved, checks.AnomalyDiscarded},
		checks.AnomalyAcknowledged: {checks.AnomalyResolved, checks.AnomalyDiscarded},
	}[a.Status]
	if !a.Open() {
		statuses = append(statuses, checks.AnomalyActive)
	}
	for _, status := range statuses {
		actions = append(actions, decide(incident, status, fmt.Sprintf("anomaly %d of %s", a.ID, a.Check), a))
	}
	return actions
}

// incidentActions returns what can be decided of all an incident's open anomalies at once.
func incidentActions(incident []lifecycle.Anomaly) (actions []action) {
	what := fmt.Sprintf("incident %d of %s", incident[0].Incident, incident[0].Table)
	if active := having(incident, checks.AnomalyActive); len(active) > 0 {
		actions = append(actions, decide(incident, checks.AnomalyAcknowledged, what, active...))
	}
	if open := having(incident, checks.OpenStatuses...); len(open) > 0 {
		accept := decide(incident, checks.AnomalyAccepted, what+" as the new normal", open...)
		accept.Do = accept.Do[:1] // It holds for them all.
		actions = append(actions, accept)
	}
	return actions
}

func having(anomalies []lifecycle.Anomaly, statuses ...checks.AnomalyStatus) []lifecycle.Anomaly {
	return slices.DeleteFunc(slices.Clone(anomalies), func(a lifecycle.Anomaly) bool { return !slices.Contains(statuses, a.Status) })
}

// unmute ends a mute. Undoing that adds one like it.
func unmute(m lifecycle.Mute) action {
	again := map[string]any{"tables": m.Tables, "checks": m.Checks, "tags": m.Tags, "until": m.Until, "reason": m.Reason}
	return action{
		Label: "End the mute", Done: fmt.Sprintf("Ended mute %d.", m.ID),
		Do: []call{{"DELETE", fmt.Sprint("/api/mutes/", m.ID), nil}}, Undo: []call{{"POST", "/api/mutes", again}},
	}
}
