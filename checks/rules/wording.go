package rules

import (
	"fmt"
	"math/big"
	"slices"
	"strings"
)

// Wording is a message with slots for what only the data can tell. Each part is a string or a Slot.
// A run fills the slots in Go and a hook fills them in SQL, so the two say the same.
type Wording []any

// Slot is a gap in a Wording.
type Slot int

// The slots.
const (
	Percent  Slot = iota // three decimals, with no sign for percent
	Day                  // 2026-03-31
	Count                // a whole number
	Baseline             // a whole number, or one that ends in .5
	Change               // a signed whole number, or a signed Percent, or FromNone
	Newest               // a date, or 2026-03-31 06:00:00 UTC

	Figure       // a count, or a sum without trailing zeros
	ColumnName   // as the table has it
	SegmentStart // as Newest
	SegmentsFailed
	SegmentsTotal
	GroupsFailed
	GroupsTotal
	GroupNames // the labels of the first few, and how many more there are
	WorstGroup // its label and its message
	groupNote  // which groups were not judged, in brackets; a hook leaves it out
)

// FromNone is the Change from no rows to some, which has no percentage.
const FromNone = "+infinity"

type values map[Slot]any

func (w Wording) then(parts ...any) Wording { return append(slices.Clip(w), parts...) }

// fill returns the message. Its Day and Count are the finding's.
func (w Wording) fill(f Finding, others values) string {
	var message strings.Builder
	for _, part := range w {
		switch slot, isSlot := part.(Slot); {
		case part == Day:
			part = f.Day
		case part == Count:
			part = *f.Count
		case isSlot:
			part = others[slot]
		}
		fmt.Fprint(&message, part)
	}
	return message.String()
}

// saying returns the finding with another status and message.
func (f Finding) saying(status Status, wording Wording, others values) Finding {
	f.Status, f.Message = status, wording.fill(f, others)
	return f
}

// Suffix ends every message of a check that has a filter.
func (s *Settings) Suffix() string {
	if s.Filter == "" {
		return ""
	}
	return " [filter: " + s.Filter + "]"
}

func (c Case) tableText() string {
	if c.among > 0 {
		return ""
	}
	return "Table '" + c.Table + "' "
}

// DayOpening begins a message about one day's rows.
func (c Case) DayOpening() Wording { return Wording{c.tableText() + "has ", Count, " rows on ", Day} }

func sideText(isOutside bool) string {
	if isOutside {
		return "outside"
	}
	return "within"
}

// rangeText words min and max in a message. floor stands for a min that is not given.
func (s *Settings) rangeText(isOutside bool, floor, unit string) string {
	bound := func(n Number, open string) string {
		if n == "" {
			return open
		}
		return string(n) + unit
	}
	return sideText(isOutside) + " the range of " + bound(s.Min, floor) + " to " + bound(s.Max, "infinity")
}

// boundsText words min and max in a description.
func (s *Settings) boundsText(unit string) string {
	switch {
	case s.Bounds == Inferred && s.Min == "" && s.Max == "":
		return s.inferredText()
	case s.Bounds == Inferred:
		return s.inferredText() + ", and " + (&Settings{Min: s.Min, Max: s.Max}).boundsText(unit)
	case s.Min == "":
		return "at most " + string(s.Max) + unit
	case s.Max == "":
		return "at least " + string(s.Min) + unit
	}
	return "from " + string(s.Min) + unit + " to " + string(s.Max) + unit
}

// signedText prints a change with its sign. A nil change is one from no rows.
func signedText(change *big.Rat, decimals int) string {
	switch {
	case change == nil:
		return FromNone
	case change.Sign() > 0:
		return "+" + change.FloatString(decimals)
	}
	return change.FloatString(decimals)
}
