package rules

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/rowcall/rowcall/checks/calendar"
	"github.com/rowcall/rowcall/checks/infer"
	"github.com/rowcall/rowcall/internal/english"
)

// This file has what all rules with inferred bounds share.

// The directions.
const (
	Drop  = "drop"
	Spike = "spike"
	Both  = "both"
)

var (
	directionKey = Key{
		Name: "direction", Label: "Direction", About: "With inferred bounds: which way a count may fail. Default: both.",
		Choices: []string{Drop, Spike, Both}, IsBound: true, At: func(s *Settings) any { return &s.Direction },
	}
	sensitivityKey = Key{
		Name: "sensitivity", Label: "Sensitivity", About: "With inferred bounds: high narrows the range, and low widens it. Default: medium.",
		Choices: []string{string(infer.Low), string(infer.Medium), string(infer.High)}, IsBound: true,
		At: func(s *Settings) any { return (*string)(&s.Sensitivity) },
	}
)

// fitInferred holds the keys that tune inferred bounds against bounds.
func (s *Settings) fitInferred(entry Entry) {
	for _, name := range []string{directionKey.Name, sensitivityKey.Name} {
		if s.Bounds != Inferred && entry.Has(name) && !entry.Has(boundsKey.Name) {
			entry.Fail(name, "%s tunes inferred bounds, so it needs bounds: inferred", name)
		}
	}
}

// fitCounts reports a min or max that is no count of rows.
func (s *Settings) fitCounts(entry Entry) {
	for name, bound := range map[string]Number{"min": s.Min, "max": s.Max} {
		if bound.isNegative() || strings.Contains(string(bound), ".") {
			entry.Fail(name, "%s is a count of rows, so it must be a whole number, 0 or more", name)
		}
	}
}

// inferredText words inferred bounds in a description.
func (s *Settings) inferredText() string {
	return cmp.Or(map[string]string{Drop: "not below", Spike: "not above"}[s.Direction], "within") + " the range inferred from history" + s.sensitivityText()
}

func (s *Settings) sensitivityText() string {
	if s.Sensitivity == "" || s.Sensitivity == infer.Medium {
		return ""
	}
	return ", at " + string(s.Sensitivity) + " sensitivity"
}

func (c Case) options() infer.Options {
	return infer.Options{Sensitivity: c.Sensitivity, Holidays: c.Holidays}
}

// points returns the history of the days from first up to end, from the first that has rows. Excluded days are left out.
func (c Case) points(rows dailyRows, first, end calendar.Day) (history []infer.Point) {
	for day := first; day < end; day++ {
		if (history != nil || rows[day] != 0) && !c.Exclude.Has(day) {
			history = append(history, infer.Point{Day: day, Count: rows[day]})
		}
	}
	return history
}

// included returns the days from first through last that are not excluded, and their rows.
func (c Case) included(rows dailyRows, first, last calendar.Day) (days []calendar.Day, count int64) {
	for day := first; day <= last; day++ {
		if !c.Exclude.Has(day) {
			days, count = append(days, day), count+rows[day]
		}
	}
	return days, count
}

// allowed returns the counts that pass: those expected, on the sides that direction watches, and within min and max.
// While history is lacking, min and max hold alone.
func (c Case) allowed(expected infer.Expectation) *Range {
	if expected.Lacking > 0 {
		return RangeOf(c.Range())
	}
	return c.limited(c.watching(expected))
}

func (c Case) watching(expected infer.Expectation) *Range {
	return c.sides(float64(expected.Min), float64(expected.Max))
}

// sides returns a range with only the ends that direction watches.
func (c Case) sides(low, high float64) *Range {
	switch c.Direction {
	case Drop:
		return &Range{Min: &low}
	case Spike:
		return &Range{Max: &high}
	}
	return &Range{&low, &high}
}

// limited brings a range within min and max.
func (c Case) limited(r *Range) *Range {
	hard := RangeOf(c.Range())
	r = r.As(func(end float64) float64 {
		return min(max(end, *cmp.Or(hard.Min, &end)), *cmp.Or(hard.Max, new(float64(1<<63))))
	})
	return &Range{cmp.Or(r.Min, hard.Min), cmp.Or(r.Max, hard.Max)}
}

// side says where a count lies beyond the range. It is empty within it.
func (r *Range) side(count int64) Side { return r.sideOf(float64(count)) }

func (r *Range) sideOf(value float64) Side {
	switch {
	case r.Min != nil && value < *r.Min:
		return Short
	case r.Max != nil && value > *r.Max:
		return Oversized
	}
	return ""
}

func (r *Range) text() string {
	if r.Max == nil {
		return fmt.Sprintf("the range of %.0f to infinity", *cmp.Or(r.Min, new(0.0)))
	}
	return fmt.Sprintf("the range of %.0f to %.0f", *cmp.Or(r.Min, new(0.0)), *r.Max)
}

func forReason(reason string) string {
	if reason == "" {
		return ""
	}
	return " for " + reason
}

// againstExpectation holds a count against inferred bounds.
func (c Case) againstExpectation(day calendar.Day, count int64, expected infer.Expectation, opening Wording) Finding {
	finding, allowed := Finding{Day: day, Count: &count}, c.allowed(expected)
	isOutside := allowed.side(count) != ""
	if finding.lacksHistory = expected.Lacking > 0 && !isOutside; finding.lacksHistory {
		return finding.saying(Skipped, opening.then(", and ", lackingText(expected.Lacking)), nil)
	}
	if finding.Value, finding.Allowed = new(float64(count)), allowed; expected.Lacking == 0 {
		finding.Baseline = &expected.Typical
	}
	if c.Range().Outside(whole(count)) {
		return finding.saying(Fail, opening.then(", ", c.rangeText(true, "0", ""), " that its hard limits allow"), nil)
	}
	wording := opening.then(", ", sideText(isOutside), " ", allowed.text(), " inferred from its history", forReason(expected.Reason))
	return finding.saying(failIf(isOutside), wording, nil)
}

func lackingText(days int) string {
	return "lacks " + english.Plural(days, "day") + " of history to infer bounds from"
}
