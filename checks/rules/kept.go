package rules

import (
	"fmt"
	"time"

	"github.com/rowcall/rowcall/checks/calendar"
)

// Kept is what one run of a check leaves for the next, since the table will no longer show it.
type Kept struct {
	Of  string       `json:"of"` // what the check looked at
	Day calendar.Day `json:"day"`

	Gone      []Gone             `json:"gone,omitempty"`
	Schema    []KnownColumn      `json:"schema,omitempty"`
	Filling   map[string]Filling `json:"filling,omitempty"`
	Snapshots *Snapshots         `json:"snapshots,omitempty"`
}

func (c Case) subject() string {
	if c.among > 0 {
		return c.Past.Kept.Of
	}
	return fmt.Sprintf("%q %q %q", c.Field, c.Filter, c.Condition)
}

// kept returns what the last run left, unless that looked at other rows.
func (c Case) kept() Kept {
	if c.Past.Kept.Of != c.subject() {
		return Kept{}
	}
	return c.Past.Kept
}

func (c Case) keep(kept Kept) *Kept {
	kept.Of, kept.Day = c.subject(), c.Day()
	return &kept
}

// hasAccepted reports whether a person has accepted what a run found at a time.
func (p Past) hasAccepted(foundAt time.Time) bool { return !p.AcceptedAt.Before(foundAt) }
