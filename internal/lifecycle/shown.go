package lifecycle

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"

	"github.com/rowcall/rowcall/checks/calendar"
	"github.com/rowcall/rowcall/checks/rules"
)

// This file has what people are shown of anomalies, so that their changes can depend on it.

// Version changes when somebody works an incident, or when it grows or ends, but not when a run only sees it again.
func Version(incident []Anomaly) string {
	var text []byte
	for _, a := range slices.SortedFunc(slices.Values(incident), func(a, b Anomaly) int { return cmp.Compare(a.ID, b.ID) }) {
		text = fmt.Appendln(text, a.ID, a.Status, a.Ongoing, len(a.Changes), len(a.Segments), a.ColumnChanges)
		for _, g := range a.FailingGroups() {
			text = append(text, g.Group...)
		}
		for _, c := range a.Columns {
			text = append(text, c.Column...)
		}
	}
	return fmt.Sprintf("%.8x", sha256.Sum256(text))
}

// Allows returns the error of the change's If.
func (c Change) Allows(incident []*Tracked) error {
	if c.If == nil {
		return nil
	}
	var anomalies []Anomaly
	for _, a := range incident {
		anomalies = append(anomalies, a.Anomaly)
	}
	return c.If(Version(anomalies))
}

// WrongDays returns the days from first through last that the anomaly is about, and not those of the runs that found it.
func (a *Anomaly) WrongDays(first, last calendar.Day) (days []calendar.Day) {
	add := func(from, through calendar.Day) {
		for day := max(from, first); day <= min(through, last); day++ {
			days = append(days, day)
		}
	}
	if about(a.Rule) != rules.Segments || len(a.Segments) == 0 {
		add(a.Day, a.LastDay)
	}
	for _, s := range a.Segments {
		if segment := s.Failing(); about(a.Rule) == rules.Segments {
			add(segment.Day(), segment.LastDay())
		} else {
			add(segment.Day(), segment.Day())
		}
	}
	slices.Sort(days)
	return slices.Compact(days)
}
