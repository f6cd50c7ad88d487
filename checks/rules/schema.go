package rules

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/rowcall/rowcall/checks/calendar"
	"github.com/rowcall/rowcall/checks/measure"
	"github.com/rowcall/rowcall/internal/english"
)

// Schema fails while a column that it has seen is gone, or has another type.
var Schema = &Rule{
	Name: "schema", About: State,
	fit: func(_ *Settings, entry Entry) {
		for _, name := range []string{"field", "filter"} {
			if entry.Has(name) {
				entry.Fail(name, "%s is not a key of schema, which reads no rows", name)
			}
		}
	},
	describe: func(*Settings) string { return "Each column that has been seen is still there, with its type" },
	day:      func(c Case) calendar.Day { return calendar.DayOf(c.Clock, c.Zone) },
	needs:    func(Case) Needs { return needing(measure.Query{Measure: measure.Catalog}) },
	judge:    judgeSchema,
}

// KnownColumn is a column that a check has seen.
type KnownColumn struct {
	measure.Column
	AddedAt time.Time `json:"added_at,omitzero"` // zero if it was there at the first run
	// ChangedAt is when it was first found to have the type Now, or with none to be gone.
	ChangedAt time.Time `json:"changed_at,omitzero"`
	Now       string    `json:"now,omitempty"`
}

// ColumnChange is how a column differs from what was seen.
type ColumnChange struct {
	Column string `json:"column"`
	Kind   string `json:"kind"`           // gone, retyped or new
	Type   string `json:"type,omitempty"` // that it has now
	Was    string `json:"was,omitempty"`
	// RenamedTo is the likely new name of one that is gone.
	RenamedTo string `json:"renamed_to,omitempty"`
}

// IsBreaking reports whether the change fails a check.
func (c ColumnChange) IsBreaking() bool { return c.Kind != "new" }

func (c ColumnChange) String() string {
	switch {
	case c.RenamedTo != "":
		return fmt.Sprintf("'%s' is gone, likely renamed to '%s'", c.Column, c.RenamedTo)
	case c.Kind == "retyped":
		return fmt.Sprintf("'%s' is %s, and was %s", c.Column, c.Type, c.Was)
	}
	return fmt.Sprintf("'%s' is %s", c.Column, c.Kind)
}

func judgeSchema(c Case, facts Facts) Finding {
	finding, columns, known := Finding{Day: c.Day()}, facts.Answers[0].Columns, c.kept().Schema
	if c.Replayed != nil {
		return finding.saying(Skipped, Wording{"A table does not tell which columns it had before"}, nil)
	}
	next, changes := c.compareColumns(known, columns)
	finding.Kept, finding.Changes = c.keep(Kept{Schema: next}), changes
	opening := c.tableText() + "has " + english.Plural(len(columns), "column")
	var texts []string
	for _, change := range changes[:min(len(changes), 10)] {
		if !slices.ContainsFunc(changes, func(other ColumnChange) bool { return other.RenamedTo == change.Column }) {
			texts = append(texts, change.String())
		}
	}
	switch {
	case len(columns) == 0:
		return finding.saying(failIf(changes != nil), Wording{c.tableText() + "is gone"}, nil)
	case known == nil:
		return finding.saying(Pass, Wording{opening + ", which later runs will expect"}, nil)
	case changes == nil:
		return finding.saying(Pass, Wording{opening + ", as before"}, nil)
	case len(changes) > 10:
		texts = append(texts, fmt.Sprintf("and %d more", len(changes)-10))
	}
	return finding.saying(failIf(changes[0].IsBreaking()), Wording{opening + ": " + strings.Join(texts, "; ")}, nil)
}

// compareColumns returns what the next run must know, and the changes, the breaking ones first.
// An accepted change stays known as one, so that accepting can be undone.
func (c Case) compareColumns(known []KnownColumn, columns []measure.Column) (next []KnownColumn, changes []ColumnChange) {
	present, isKnown := map[string]measure.Column{}, map[string]bool{}
	for _, column := range columns {
		present[column.Name] = column
	}
	var goneAt []time.Time
	for _, k := range known {
		column, isThere := present[k.Name]
		if !isThere && !k.AddedAt.IsZero() && slices.ContainsFunc(known, func(old KnownColumn) bool {
			_, isBack := present[old.Name]
			return isBack && old.ChangedAt.Equal(k.AddedAt) && !c.Past.hasAccepted(old.ChangedAt)
		}) {
			continue // A rename was undone.
		}
		now := column.TypeAfter(k.Type)
		if isAccepted := !k.ChangedAt.IsZero() && c.Past.hasAccepted(k.ChangedAt); isAccepted && now == k.Now && isThere == (k.Now != "") {
			next, isKnown[k.Name] = append(next, k), true
			continue
		} else if isAccepted && k.Now == "" { // It is back, as a new column.
			continue
		} else if isAccepted {
			k.Type, k.ChangedAt = k.Now, time.Time{}
		}
		switch isKnown[k.Name] = true; {
		case isThere && cmp.Or(k.Type, now) == now:
			k.Type, k.ChangedAt, k.Now = now, time.Time{}, ""
		case k.ChangedAt.IsZero() || now != k.Now:
			k.ChangedAt, k.Now = c.Clock, now
		}
		if next = append(next, k); !isThere {
			changes, goneAt = append(changes, ColumnChange{Column: k.Name, Kind: "gone", Was: k.Type}), append(goneAt, k.ChangedAt)
		} else if !k.ChangedAt.IsZero() {
			changes, goneAt = append(changes, ColumnChange{Column: k.Name, Kind: "retyped", Type: now, Was: k.Type}), append(goneAt, time.Time{})
		}
	}
	for _, column := range columns {
		if known == nil {
			next = append(next, KnownColumn{Column: column})
		} else if !isKnown[column.Name] {
			next, changes = append(next, KnownColumn{Column: column, AddedAt: c.Clock}), append(changes, ColumnChange{Column: column.Name, Kind: "new", Type: column.Type})
		}
	}
	for i, at := range goneAt {
		changes[i].RenamedTo = renamed(next, changes[i], at)
	}
	return next, changes
}

// renamed returns the one column of its type that came when a column went, if no other of that type went then.
func renamed(known []KnownColumn, gone ColumnChange, at time.Time) (name string) {
	var went, came int
	for _, k := range known {
		switch {
		case at.IsZero() || k.Type != gone.Was:
		case k.ChangedAt.Equal(at) && k.Now == "":
			went++
		case k.AddedAt.Equal(at):
			name, came = k.Name, came+1
		}
	}
	if went != 1 || came != 1 {
		return ""
	}
	return name
}
