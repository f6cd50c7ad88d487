package pages

import (
	"fmt"
	"math"
	"time"

	"github.com/rowcall/rowcall/checks/calendar"
	"github.com/rowcall/rowcall/checks/rules"
	"github.com/rowcall/rowcall/internal/english"
)

// unknown stands for a figure that was not measured, which is not 0.
const unknown = "—"

func dayText(day calendar.Day) string { return day.UTC().Format("Mon 2 Jan 2006") }

func timeText(t time.Time) string { return t.UTC().Format("2 Jan 2006, 15:04 UTC") }

// sinceText names a time in a zone, or only its day if that is when the day begins, and says how long ago it was.
func (s Site) sinceText(t time.Time, zone *time.Location) string {
	text, age := t.In(zone).Format("Mon 2 Jan 2006, 15:04 MST"), max(s.Now.Sub(t), 0)
	for _, zone := range []*time.Location{time.UTC, zone} {
		if day := calendar.DayOf(t, zone); day.Start(zone).Equal(t) {
			text = dayText(day)
		}
	}
	switch hours := int(age.Hours()); {
	case hours >= 48:
		return text + " (" + english.Plural(hours/24, "day") + " ago)"
	case hours >= 2:
		return text + " (" + english.Plural(hours, "hour") + " ago)"
	}
	return text + " (" + english.Plural(int(age.Minutes()), "minute") + " ago)"
}

// startText shortens the label of a segment that is an hour to its local time.
func startText(label string) string {
	if start, err := time.Parse(time.RFC3339, label); err == nil {
		return start.Format("2006-01-02 15:04")
	}
	return label
}

func ageText(seconds float64) string {
	return english.Duration(time.Duration(min(seconds, math.MaxInt32) * float64(time.Second)).Round(time.Minute))
}

func exactAgeText(seconds float64) string {
	return english.Duration(time.Duration(seconds * float64(time.Second)))
}

// rangeText words a range as the whole counts that lie in it.
func rangeText(allowed *rules.Range) string {
	return spanText(allowed, func(low float64) string { return wholeText(math.Ceil(low)) }, func(high float64) string { return wholeText(math.Floor(high)) })
}

func spanText(allowed *rules.Range, low, high func(float64) string) string {
	switch {
	case allowed == nil || allowed.Min == nil && allowed.Max == nil:
		return ""
	case allowed.Max == nil:
		return "at least " + low(*allowed.Min)
	case allowed.Min == nil:
		return "at most " + high(*allowed.Max)
	}
	return low(*allowed.Min) + " to " + high(*allowed.Max)
}

// trend is an arrow and the change from one count to the next.
func trend(previous, current int64) string {
	arrow := "▲"
	switch {
	case current == previous:
		return "▶ no change"
	case current < previous:
		arrow = "▼"
	}
	change := max(current-previous, previous-current)
	if percent := 100 * float64(change) / float64(previous); previous > 0 && percent >= 0.1 {
		return fmt.Sprintf("%s %.1f%%", arrow, percent)
	}
	return arrow + " " + english.Count(change)
}
