package rules

import (
	"cmp"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/rowcall/rowcall/checks/calendar"
	"github.com/rowcall/rowcall/internal/english"
)

// This file has what the two rules named volumetric share.

// The comparisons.
const (
	AbsoluteValue    = "absolute_value"
	AbsoluteChange   = "absolute_change"
	PercentageChange = "percentage_change"
)

var (
	volumeKeys = []Key{
		{
			Name: "comparison", Label: "Comparison", About: "What is held against min and max.",
			Choices: []string{AbsoluteValue, AbsoluteChange, PercentageChange}, At: func(s *Settings) any { return &s.Comparison },
		},
		windowKey, minKey, maxKey, boundsKey, directionKey, sensitivityKey,
		{
			Name: "tolerance", Label: "Tolerance, in days", Hint: "0", Most: 366, At: func(s *Settings) any { return &s.Tolerance },
			About: "How many days in a row may lie outside the bounds before an anomaly is raised.",
		},
		groupByKey, delayKey, lateByKey, excludeKey,
	}
	volumeRequired = [][]string{{"comparison", "bounds"}, {"min", "max", "bounds"}}
)

func fitVolume(s *Settings, entry Entry) {
	s.Window = cmp.Or(s.Window, 1)
	if s.fitInferred(entry); s.Bounds == Inferred {
		s.fitCounts(entry)
	}
}

func (s *Settings) isChange() bool {
	return s.Comparison == AbsoluteChange || s.Comparison == PercentageChange
}

func (s *Settings) unit() string {
	if s.Comparison == PercentageChange {
		return "%"
	}
	return ""
}

func (s *Settings) describeVolume(subject string) string {
	bounds := s.boundsText(s.unit())
	if s.isChange() {
		bounds = "with a change of " + strings.TrimPrefix(bounds, "from ")
	}
	return fmt.Sprintf("%s over %s, %s", subject, english.Plural(s.Window, "day"), bounds)
}

// compare holds two counts against fixed bounds. wording gives the message, unless a percentage is from none to none.
func (c Case) compare(day calendar.Day, current, previous int64, opening Wording, wording func(isOutside bool) Wording) Finding {
	bounds, value := c.Range(), whole(current)
	finding, slots := Finding{Day: day, Count: &current, Allowed: RangeOf(bounds)}, values{Baseline: previous}
	switch base := float64(previous); c.Comparison {
	case AbsoluteChange:
		value = whole(current - previous)
		slots[Change], finding.Baseline = signedText(value, 0), &base
		finding.Allowed = finding.Allowed.As(func(change float64) float64 { return base + change })
	case PercentageChange:
		value = percentFrom(whole(previous), value)
		slots[Change], finding.Baseline = signedText(value, 3), &base
		finding.Allowed = finding.Allowed.As(func(percent float64) float64 { return base + math.Abs(base)*percent/100 })
	}
	isOutside := bounds.Max != nil // From no rows to some is above any max.
	if finding.Value = approximate(value); value != nil {
		isOutside = bounds.Outside(value)
	} else if current == 0 {
		isOutside = bounds.Below(whole(-100))
		return finding.saying(failIf(isOutside), c.StillNoneWording(opening, isOutside), nil)
	}
	return finding.saying(failIf(isOutside), wording(isOutside), slots)
}

// VolumeRange ends the message about fixed bounds.
func (c Case) VolumeRange(isOutside bool) string {
	if c.isChange() {
		return ", " + c.rangeText(isOutside, "-infinity", c.unit())
	}
	return ", " + c.rangeText(isOutside, "0", "")
}

// StillNoneWording is the message of a percentage from no rows to none.
func (c Case) StillNoneWording(opening Wording, isOutside bool) Wording {
	if isOutside {
		return opening.then(", and had none before it, where its min of " + string(c.Min) + "% asks for rows")
	}
	return opening.then(", and had none before it, which its bounds allow")
}

func (c Case) windowText() string { return strconv.Itoa(c.Window) + "-day window" }

// tolerate softens a failure unless the tolerance's worth of days before it failed too.
// Each call of earlier judges the day before the one that it judged last.
func (c Case) tolerate(finding Finding, earlier func() Finding) Finding {
	for streak := 1; streak <= c.Tolerance && finding.Status == Fail; streak++ {
		if earlier().Status != Fail {
			finding.Status, finding.Message = Tolerated, fmt.Sprintf("Tolerated, day %d of %d: %s", streak, c.Tolerance, finding.Message)
		}
	}
	return finding
}
