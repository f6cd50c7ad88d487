package chart

import (
	"cmp"
	"math"
	"strconv"

	"github.com/rowcall/rowcall/checks/calendar"
	"github.com/rowcall/rowcall/checks/rules"
)

// Unit is what the bars' values are.
type Unit int

// The units.
const (
	Rows Unit = iota
	Seconds
	Percents
)

// scale returns the multiple in which an axis that ends at top is labelled.
func (u Unit) scale(top float64) (size float64, suffix string) {
	type multiple struct {
		from, size float64
		suffix     string
	}
	multiples := []multiple{{1e12, 1e12, "T"}, {1e9, 1e9, "B"}, {1e6, 1e6, "M"}, {1e4, 1e3, "k"}}
	if u == Percents {
		return 1, "%"
	}
	if u == Seconds {
		multiples = []multiple{{4 * 86400, 86400, "d"}, {4 * 3600, 3600, "h"}, {0, 60, "m"}}
	}
	for _, m := range multiples {
		if top >= m.from {
			return m.size, m.suffix
		}
	}
	return 1, ""
}

// axis is the range of values that a plot shows.
type axis struct{ low, high, step, top float64 }

// axisFor fits the values, and the limits that are near them. It starts at 0, unless
// that would press the limits too close to the bars to be read.
func axisFor(bars []Bar, unit Unit) axis {
	lowest, highest := math.Inf(1), 1.0
	for _, bar := range bars {
		other := *cmp.Or(bar.Other, &bar.Value)
		lowest, highest = min(lowest, bar.Value, other), max(highest, bar.Value, other)
	}
	near, hasLimits, floor, leastStep := 4*highest, false, min(lowest, 0), 1.0
	if unit == Percents {
		floor, leastStep = -100, 0.001
	}
	for _, bar := range bars {
		for _, limit := range []*float64{bar.Allowed.Min, bar.Allowed.Max} {
			if limit != nil && (*limit <= near || limit == bar.Allowed.Min || unit == Seconds) {
				lowest, highest, hasLimits = min(lowest, max(*limit, floor)), max(highest, *limit), true
			}
		}
	}
	if !hasLimits || lowest < 0.7*highest || lowest >= highest || unit == Seconds {
		lowest = min(lowest, 0)
	} else {
		lowest -= (highest - lowest) / 5
	}
	top := max(highest, -lowest)
	size, _ := unit.scale(top)
	step := max(roundStep((highest-lowest)/5/size)*size, leastStep)
	return axis{math.Floor(lowest/step) * step, math.Ceil(highest/step) * step, step, top}
}

// roundStep returns the least of 1, 2 and 5 times a power of ten that is at least rough.
func roundStep(rough float64) float64 {
	power := math.Pow(10, math.Floor(math.Log10(rough)))
	for _, factor := range []float64{1, 2, 5} {
		if factor*power >= rough {
			return factor * power
		}
	}
	return 10 * power
}

func (a axis) y(value float64) Percent {
	return Percent(100 - 100*min(max((value-a.low)/(a.high-a.low), 0), 1))
}

// band returns where a range begins and ends, and false if it has neither end.
func (a axis) band(allowed rules.Range) (top, bottom Percent, hasRange bool) {
	return a.y(*cmp.Or(allowed.Max, &a.high)), a.y(*cmp.Or(allowed.Min, &a.low)), allowed != rules.Range{}
}

func (a axis) ticks(unit Unit) (ticks []Tick) {
	size, suffix := unit.scale(a.top)
	decimals := max(0, int(-math.Floor(math.Log10(a.step/size)+1e-9)))
	for i := range int(math.Round((a.high-a.low)/a.step)) + 1 {
		value := a.low + float64(i)*a.step
		label := strconv.FormatFloat(value/size, 'f', decimals, 64) + suffix
		if value == 0 {
			label = "0"
		}
		ticks = append(ticks, Tick{a.y(value), label})
	}
	return ticks
}

// dateTicks labels every day of a week, the Mondays of a month or a quarter, and the months of a year.
func dateTicks(first, last calendar.Day) (ticks []Tick) {
	days := int(last-first) + 1
	interval, layout := calendar.Monthly, "Jan"
	if days <= 7 {
		interval, layout = calendar.Daily, "Mon 2"
	} else if days <= 100 {
		interval, layout = calendar.Weekly, "2 Jan"
	}
	for day := first; day <= last; day++ {
		if interval.FirstDay(day) == day {
			ticks = append(ticks, Tick{Percent(100 * (float64(day-first) + 0.5) / float64(days)), day.UTC().Format(layout)})
		}
	}
	return ticks
}
