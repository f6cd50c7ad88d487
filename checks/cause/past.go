package cause

import (
	"cmp"
	"math"
	"slices"

	"github.com/rowcall/rowcall/checks/infer"
)

const (
	// fade is the weight of a span against that of the next newer one.
	fade = 0.6
	// outlying is how many standard deviations from the median make an earlier count an incident of its own.
	outlying = 4
	// unusual is how many standard deviations from its expectation make a total a change.
	unusual = 3
	// madToDeviation turns the median distance from the median into a standard deviation.
	madToDeviation = 1.4826

	// However steady a count has been, it is taken to vary by these, together.
	drift           = 0.02 // as a share of it
	leastDispersion = 0.1  // as variance over mean: random arrivals have 1, and a timetable less
	jitter          = 1.3  // in rows
	// priorFreedom is how many counts' worth of knowledge they are.
	priorFreedom = 10
)

// past is the earlier spans that can be trusted.
type past struct {
	spans    []int     // their positions in a cell's rows
	scales   []float64 // bring each to the same total, so that a slice varies only by its share
	total    float64   // the expected one
	reach    float64   // how far from it an ordinary total may lie
	hasMoved bool      // the first total lies further
	// isExact is set where there is one span, and any difference from it is a change.
	isExact bool
}

// pastOf leaves out the spans that were empty, or far from the others. It returns nil if none has rows.
func pastOf(totals []float64) *past {
	var p past
	var filled []float64
	for i := 1; i < len(totals); i++ {
		if totals[i] > 0 {
			p.spans, filled = append(p.spans, i), append(filled, totals[i])
		}
	}
	if filled == nil {
		return nil
	}
	isOrdinary := ordinary(filled)
	p.spans = slices.DeleteFunc(p.spans, func(i int) bool { return !isOrdinary(totals[i]) })
	p.scales = slices.Repeat([]float64{1}, len(p.spans))
	mean, variance := p.expect(totals)
	p.total, p.reach = mean, unusual*math.Sqrt(mean*max(p.dispersion(mean, variance), 1))
	p.hasMoved = math.Abs(totals[0]-mean) > p.reach
	for k, i := range p.spans {
		p.scales[k] = mean / totals[i]
	}
	return &p
}

// expect returns what some rows should come to in the first span, and their variance from span to span.
func (p *past) expect(rows []float64) (mean, variance float64) {
	earlier := make([]float64, len(p.spans))
	for k, i := range p.spans {
		earlier[k] = rows[i] * p.scales[k]
	}
	if mean, variance = summarize(earlier); len(earlier) < 3 {
		variance = max(variance, mean+mean*mean/100) // Too few to tell, so it is taken to vary by a tenth.
	}
	return mean, variance
}

// isMinor reports whether a change is too small to make the total unusual. A table has such changes in the course of business.
func (p *past) isMinor(change float64) bool { return !p.isExact && math.Abs(change) < p.reach }

// isSettled reports whether a slice has a new level: its change is minor, it still has rows, and it had come a good part
// of the way in the latest span.
func (p *past) isSettled(rows []float64, mean float64) bool {
	change := math.Abs(rows[0] - mean)
	return p.isMinor(change) && rows[0] > 0 && math.Abs(rows[0]-rows[p.spans[0]]*p.scales[0]) < change*2/3
}

// dispersion is a count's variance over its mean, and no less than can be believed.
func (p *past) dispersion(mean, variance float64) float64 {
	return max(variance/max(mean, 1), leastDispersion) + drift*drift*mean + jitter*jitter/max(mean, 1)
}

// summarize returns the mean of some counts, with more weight on the first, and their variance. Both leave out outliers.
func summarize(counts []float64) (mean, variance float64) {
	isOrdinary := ordinary(counts)
	counts = slices.DeleteFunc(counts, func(n float64) bool { return !isOrdinary(n) })
	var weights, squares, plain float64
	weight := 1.0
	for _, n := range counts {
		weights, squares, mean, plain = weights+weight, squares+weight*weight, mean+weight*n, plain+n/float64(len(counts))
		weight *= fade
	}
	for _, n := range counts {
		variance += (n - plain) * (n - plain) / float64(max(len(counts)-1, 1))
	}
	// A new count differs from the mean by its own noise, and by that of the mean.
	return mean / weights, variance * (1 + squares/(weights*weights))
}

// noise is how a count varies.
type noise struct {
	dispersion float64 // its variance over its mean
	freedom    float64 // the degrees of freedom of that estimate
}

// noise takes a dispersion that is estimated from the counts of so many slices.
func (p *past) noise(dispersion float64, peers int) noise {
	if p.isExact {
		dispersion = 0
	}
	return noise{dispersion, float64(peers*(len(p.spans)-1)) + priorFreedom}
}

// ordinary returns a test that at least half of the counts pass.
func ordinary(counts []float64) func(float64) bool {
	distances := slices.Clone(counts)
	middle := infer.Median(distances)
	for i, n := range distances {
		distances[i] = math.Abs(n - middle)
	}
	reach := outlying * max(madToDeviation*infer.Median(distances), math.Sqrt(middle+1), drift*middle)
	return func(n float64) bool { return math.Abs(n-middle) <= reach }
}

func descending(a, b float64) int { return cmp.Compare(b, a) }
