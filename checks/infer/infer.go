// Package infer turns a table's history into the range of row counts to expect next.
// It keeps no state: the same history gives the same answer. docs/inferred-bounds.md explains the method.
package infer

import (
	"math"
	"slices"
	"sort"

	"github.com/rowcall/rowcall/checks/calendar"
)

const (
	// HistoryDays is how far before the judged days level, trend, noise and the rhythm of the week are learned from.
	HistoryDays = 16 * week
	// ReachDays is how far before them monthly peaks, holidays and earlier windows are looked for: 13 months.
	ReachDays = 397
	// MinHistory is the number of days needed for a first expectation with a window of one day.
	MinHistory = 3 * week

	week    = 7
	fewRows = 4 // under this, whole numbers hide how much a count varies
)

// Point is a count of rows on a day.
type Point struct {
	Day   calendar.Day
	Count int64
}

// Options is what a config adds to a history. The zero value is the default.
type Options struct {
	Sensitivity Sensitivity
	Holidays    calendar.Holidays // if zero, they are learned
}

// Expectation is an inclusive range of row counts.
type Expectation struct {
	Min, Max int64
	Typical  float64
	// Reason names what sets the judged days apart, such as "a month end". It is empty for ordinary ones.
	Reason string
	// Base is the rows that a growing table had before the days judged.
	Base int64
	// Lacking is how many more days of history are needed. Above 0, the other fields mean nothing.
	Lacking int
}

// before returns the points that are earlier than day.
func before(points []Point, day calendar.Day) []Point {
	return points[:sort.Search(len(points), func(i int) bool { return points[i].Day >= day })]
}

// since returns the points from day on.
func since(points []Point, day calendar.Day) []Point { return points[len(before(points, day)):] }

// weekday numbers the days of the week from 0 to 6, much faster than Day.Weekday does.
func weekday(day calendar.Day) int { return (int(day)%week + week) % week }

// Median sorts values. Of no values it is 0.
func Median(values []float64) float64 {
	if len(values) == 0 {
		return 0
	}
	slices.Sort(values)
	return (values[(len(values)-1)/2] + values[len(values)/2]) / 2
}

// spread estimates the standard deviation of errors that centre on 0, unmoved by a minority of wild ones.
func spread(errors []float64) float64 {
	sizes := make([]float64, len(errors))
	for i, e := range errors {
		sizes[i] = math.Abs(e)
	}
	wild := 3 * 1.4826 * Median(sizes)
	var sum, n float64
	for _, size := range sizes {
		if size <= wild {
			sum, n = sum+size*size, n+1
		}
	}
	return math.Sqrt(sum / max(n, 1))
}

// rows rounds a count to whole rows, within what int64 holds even when two are added.
func rows(count float64) int64 { return int64(math.Round(min(max(count, 0), 1<<61))) }
