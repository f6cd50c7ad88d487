package infer

import (
	"cmp"
	"math"
	"slices"

	"github.com/rowcall/rowcall/checks/calendar"
)

const (
	// PercentDays is how far back an ordinary percentage is learned.
	PercentDays = 12 * week

	percentDeviations = 4
	leastAngle        = 0.01 // of the noise that does not shrink with more rows
	trifleFraction    = 0.01 // by which no share fails
	sureRows          = 300  // that make up for a history of only three days
)

// Ratio is some of a day's rows.
type Ratio struct {
	Day        calendar.Day
	Hits, Rows int64
}

// angle has the same chance variation, of 1/(4 rows), whatever the share.
func (r Ratio) angle() float64 {
	return math.Asin(math.Sqrt((min(max(float64(r.Hits), 0), float64(r.Rows)) + 0.375) / (float64(r.Rows) + 0.75)))
}

// Shares is what a history says of the share of rows that are hits.
type Shares struct {
	// Lacking is how many more days with rows are needed. Above 0, Range means nothing.
	Lacking int
	// Typical is from 0 to 1.
	Typical float64

	history    []Ratio
	centres    []Ratio // that a day may lie around
	edges      []Ratio // that a tenth of the days reached
	variance   float64 // of the angle, beyond chance
	deviations float64
}

// LearnShares takes days that have rows, ascending, and days whose share is to be ordinary too.
// tests is how many shares the caller judges in a day.
func LearnShares(history, accepted []Ratio, tests int, options Options) Shares {
	s := Shares{history: history, deviations: options.Sensitivity.Width() * widerFor(tests, percentDeviations)}
	needed := week
	if Pool(history).Rows >= sureRows {
		needed = 3
	}
	if s.Lacking = max(0, needed-len(history)); s.Lacking > 0 {
		return s
	}
	ranked := byShare(history)
	centre, tenth := middle(history), len(ranked)/10
	s.Typical = centre.Share()
	s.centres = append([]Ratio{centre, middle(history[max(0, len(history)-week):])}, accepted...)
	if tenth > 1 {
		s.edges = []Ratio{ranked[tenth], ranked[len(ranked)-1-tenth]}
	}
	misses, chances := make([]float64, len(history)), make([]float64, len(history))
	for i, r := range history {
		misses[i], chances[i] = r.angle()-math.Asin(math.Sqrt(s.Typical)), 1/(4*float64(r.Rows)+2)
	}
	noise := spread(misses) * (1 + 3/float64(len(history))) // Few days understate it.
	s.variance = max(noise*noise-Median(chances), leastAngle*leastAngle)
	return s
}

// Share is from 0 to 1.
func (r Ratio) Share() float64 { return min(max(float64(r.Hits)/float64(r.Rows), 0), 1) }

func byShare(ratios []Ratio) []Ratio {
	return slices.SortedFunc(slices.Values(ratios), func(a, b Ratio) int { return cmp.Compare(a.Share(), b.Share()) })
}

// Pool adds days up.
func Pool(ratios []Ratio) (all Ratio) {
	for _, r := range ratios {
		all.Hits, all.Rows = all.Hits+r.Hits, all.Rows+r.Rows
	}
	return all
}

// middle pools the days that chance or a little more sets apart from the median one. On small days that is all of them.
func middle(ratios []Ratio) Ratio {
	centre := byShare(ratios)[(len(ratios)-1)/2]
	return Pool(slices.DeleteFunc(slices.Clone(ratios), func(r Ratio) bool {
		return math.Abs(r.angle()-centre.angle()) > 3*math.Sqrt(1/(4*float64(r.Rows))+1/(4*float64(centre.Rows)))+5*leastAngle
	}))
}

// Range returns the shares, from 0 to 1, that are ordinary among some rows that end on a day.
func (s Shares) Range(day calendar.Day, rows int64) (low, high float64) {
	low = 1
	n := float64(rows)
	reach := func(from Ratio, deviations float64) {
		noise := deviations * math.Sqrt(s.variance+1/(4*n+2)+1/(4*float64(from.Rows)+2))
		angle := math.Asin(math.Sqrt(from.Share()))
		at := func(angle float64) float64 { return math.Pow(math.Sin(min(max(angle, 0), math.Pi/2)), 2) }
		slack := max(trifleFraction, 1/n)
		low, high = min(low, at(angle-noise)-slack), max(high, at(angle+noise)+slack)
	}
	for _, centre := range s.centres {
		reach(centre, s.deviations)
	}
	for _, edge := range s.edges {
		reach(edge, s.deviations/3)
	}
	if alike := slices.DeleteFunc(slices.Clone(s.history), func(r Ratio) bool { return (day-r.Day)%week != 0 }); len(alike) >= 3 {
		reach(middle(alike), s.deviations)
	}
	return max(low, 0), min(high, 1)
}
