package lifecycle

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/rowcall/rowcall/checks"
)

// ErrTransition reports a status that an anomaly cannot be given.
var ErrTransition = errors.New("not a possible change of status")

// The longest name and the longest note or reason, in bytes.
const (
	maxName = 200
	maxNote = 2000
)

// oneLine returns an error that names what, unless text is one line of at most limit bytes.
func oneLine(what, text string, limit int) error {
	if len(text) > limit || strings.ContainsFunc(text, unicode.IsControl) {
		return fmt.Errorf("%s must be one line of at most %d bytes", what, limit)
	}
	return nil
}

// Change is what a person does to anomalies.
type Change struct {
	Now      time.Time
	By, Note string
	Status   checks.AnomalyStatus // empty keeps the status; active reopens, and undoes accepted
	Assignee *string              // nil keeps the assignee; "" is nobody
	// If, when set, is given the Version of the incident as it stands, and may refuse the change.
	If func(version string) error
}

// Settable lists the statuses that a person can give.
var Settable = slices.Concat(checks.OpenStatuses, checks.ClosingStatuses)

// Validate returns what is wrong with the change's texts.
func (c Change) Validate() error {
	return cmp.Or(oneLine("assignee", *cmp.Or(c.Assignee, new("")), maxName), oneLine("note", c.Note, maxNote))
}

// Change makes a change to an anomaly, and returns all that it changed: accepting, and undoing that,
// holds for the whole incident. Its error is ErrTransition.
func (l *Ledger) Change(c Change, a *Tracked) ([]*Tracked, error) {
	affected := slices.DeleteFunc(l.Incident(a), func(other *Tracked) bool {
		isUndone := c.Status == checks.AnomalyActive && a.Status == checks.AnomalyAccepted && other.Status == a.Status
		return other != a && !isUndone && (c.Status != checks.AnomalyAccepted || !other.Open())
	})
	for _, one := range affected {
		if err := c.apply(one); err != nil {
			return nil, err
		}
		l.Changed[one.ID] = one
	}
	return affected, nil
}

func (c Change) apply(a *Tracked) error {
	now, logged := c.Now.UTC(), len(a.Changes)
	if c.Assignee != nil && *c.Assignee != a.Assignee {
		a.Assignee, a.AssignedAt = *c.Assignee, now
		a.log(now, c.By, "assigned to "+cmp.Or(a.Assignee, "nobody"), "")
	}
	if c.Status != "" && c.Status != a.Status {
		if err := a.setStatus(c.Status, now); err != nil {
			return err
		}
		a.log(now, c.By, strings.Replace(string(c.Status), string(checks.AnomalyActive), "reopened", 1), "")
	}
	if c.Note != "" {
		if len(a.Changes) == logged {
			a.log(now, c.By, "noted", "")
		}
		a.Changes[len(a.Changes)-1].Note = c.Note
	}
	return nil
}

func (a *Tracked) setStatus(status checks.AnomalyStatus, now time.Time) error {
	switch status {
	case checks.AnomalyAcknowledged:
		if !a.Open() {
			return fmt.Errorf("%w: anomaly %d is %s; reopen it first", ErrTransition, a.ID, a.Status)
		}
		a.AcknowledgedAt = now
	case checks.AnomalyAccepted:
		if !a.isLive() {
			return fmt.Errorf("%w: anomaly %d is over, so there is no new normal to accept", ErrTransition, a.ID)
		}
		a.ResolvedAt, a.DiscardedAt = time.Time{}, time.Time{}
	case checks.AnomalyResolved:
		a.ResolvedAt, a.DiscardedAt = now, time.Time{}
	case checks.AnomalyDiscarded:
		a.DiscardedAt, a.ResolvedAt = now, time.Time{}
	case checks.AnomalyActive:
		a.reopen(now)
	default:
		return fmt.Errorf("%w: %q is none of active, acknowledged, resolved, discarded and accepted", ErrTransition, status)
	}
	a.Status, a.IsLevel = status, status == checks.AnomalyAccepted && a.Ongoing
	return nil
}

// reopen makes the anomaly wait for a pass again.
func (a *Tracked) reopen(now time.Time) {
	if !a.PassedAt.IsZero() {
		for i := range a.Segments {
			a.Segments[i].Repaired = false
		}
	}
	var never time.Time
	a.Ongoing = a.Ongoing || a.IsLevel
	a.ReopenedAt, a.AcknowledgedAt, a.ResolvedAt, a.DiscardedAt, a.PassedAt = now, never, never, never, never
}
