package infer

import (
	"math"
	"runtime"
	"slices"
	"sync"

	"github.com/rowcall/rowcall/checks/calendar"
)

const (
	// PeerDays is how far back the groups of a table are compared.
	PeerDays = 10 * week
	// PeerHourDays is how far for hours.
	PeerHourDays = 5 * week

	peerDeviations     = 3.4       // for one group; more groups widen it
	peerDrop, peerRise = 0.32, 0.5 // margins, as for a table
	peerMove           = 0.6       // groups differ by this share of a move that they make together
	farShare           = 0.4
	voterRows          = 10 // a group with fewer says little of how the others moved
	trifleRows         = 6  // by which no group fails
	silentDays         = 3  // that may add up to show that a small group has stopped
)

// widerFor returns the deviations at which any of some tests fails by chance as seldom as one does at the given number.
func widerFor(tests int, deviations float64) float64 {
	return math.Sqrt(deviations*deviations + 2*math.Log(float64(max(tests, 1))))
}

// Peers returns the range for each group's rows on the last days of their series, given how the other groups moved.
// All series have the same days, ascending. A group that is too small or too young to judge is Lacking.
// tests is how many ranges the caller judges in a day.
func Peers(series [][]Point, judged, tests int, options Options) []Expectation {
	all := make([]Expectation, len(series))
	if len(series) == 0 {
		return all
	}
	known := len(series[0]) - judged
	tides := tidesOf(series, known)
	peers, counts, sizes := make([]peer, len(series)), make([]float64, len(series)), make([]float64, len(series))
	var noises []float64 // as variances, beyond that of random arrivals
	var workers sync.WaitGroup
	cores := runtime.GOMAXPROCS(0)
	for first := range min(cores, len(series)) {
		workers.Go(func() {
			for g := first; g < len(series); g += cores {
				peers[g] = peerOf(series[g], tides)
			}
		})
	}
	workers.Wait()
	for g := range series {
		if counts[g], sizes[g] = peers[g].count, peers[g].size; sizes[g] >= voterRows {
			noises = append(noises, max(0, peers[g].noise*peers[g].noise-1/sizes[g]))
		}
	}
	usual := 1.0
	if known > 0 {
		usual = Median(slices.Clone(tides[max(0, known-week):]))
	}
	tide, pooled := tideOf(counts, sizes, usual), Median(noises)
	for g, p := range peers {
		all[g] = p.expect(usual, tide, pooled, widerFor(tests, peerDeviations), options.Sensitivity.Width())
	}
	return all
}

// tidesOf returns, for each of the first days, how the groups stood together against what is usual for its weekday.
func tidesOf(series [][]Point, known int) []float64 {
	usual := make([][week]float64, len(series))
	var alike [week][]float64
	for g, points := range series {
		for _, p := range points[:known] {
			alike[weekday(p.Day)] = append(alike[weekday(p.Day)], float64(p.Count))
		}
		for w := range alike {
			usual[g][w], alike[w] = Median(slices.DeleteFunc(alike[w], func(n float64) bool { return n <= 0 })), alike[w][:0]
		}
	}
	tides, counts, sizes := make([]float64, known), make([]float64, len(series)), make([]float64, len(series))
	for t := range tides {
		var came float64
		for g, points := range series {
			counts[g], sizes[g] = float64(points[t].Count), usual[g][weekday(points[t].Day)]
			if came += counts[g]; counts[g] <= 0 { // It may not have begun, or have ended.
				sizes[g] = 0
			}
		}
		if came > 0 {
			tides[t] = tideOf(counts, sizes, 1)
		}
	}
	return tides
}

// tideOf returns how groups moved together. It takes both the middle group and the total to move it from what is usual,
// so neither one large group nor many small ones can.
func tideOf(counts, sizes []float64, usual float64) float64 {
	var ratios []float64
	var came, expected float64
	for g, size := range sizes {
		if size > 0 {
			came, expected = came+counts[g], expected+size
		}
		if size >= voterRows {
			ratios = append(ratios, counts[g]/size)
		}
	}
	switch {
	case expected == 0:
		return usual
	case ratios == nil:
		return came / expected
	case len(ratios)%2 == 0:
		ratios = append(ratios, usual)
	}
	return Median([]float64{usual, Median(ratios), came / expected})
}

// peer is what one group's own history says of the judged days, at a tide of 1.
type peer struct {
	count       float64 // that came
	size, noise float64 // size is 0 if nothing can be said
	peak        float64 // how many times its size it had on such days of the last two months
	least, most float64 // how many times its size it has twice had on that weekday, where that was far from it
	empty       float64 // the chance that it has no rows
	missed      float64 // the rows that the empty days just before should have had
	days        int
}

func peerOf(points []Point, tides []float64) peer {
	judged := points[len(tides):]
	p := peer{peak: 1, least: 1, most: 1, empty: 1, days: len(judged)}
	for _, point := range judged {
		p.count += float64(point.Count)
	}
	history := make([]Point, 0, len(tides))
	for t, tide := range tides {
		if tide > 0.1 && (len(history) > 0 || points[t].Count > 0) { // A day that the whole table missed shows nothing.
			history = append(history, Point{points[t].Day, rows(float64(points[t].Count) / tide)})
		}
	}
	lived := before(history, lastLoad(history)+1) // A silence that goes on never becomes ordinary.
	if len(lived) == 0 || lacking(lived, lived[len(lived)-1].Day+1) > 0 {
		return p
	}
	var seen, empty [week]float64
	for _, point := range lived {
		if seen[weekday(point.Day)]++; point.Count <= 0 {
			empty[weekday(point.Day)]++
		}
	}
	m := fit(lived)
	sizeOn := func(day calendar.Day) (size, chanceEmpty float64) {
		if w := weekday(day); empty[w] > 0.25*seen[w] || seen[w] == 0 {
			return m.size(day), max(empty[w], 1) / max(seen[w], 1)
		}
		return m.size(day), 0
	}
	var variance float64
	for _, point := range judged {
		size, chance := sizeOn(point.Day)
		noise := m.noiseOn(point.Day, size)
		if len(judged) > 1 {
			variance, size = variance+size*size*chance*(1-chance), size*(1-chance)
		}
		p.size, p.empty, variance = p.size+size, p.empty*chance, variance+size*size*noise*noise
		p.peak = max(p.peak, 1+(monthlyPeak(m, point.Day)-1)/float64(len(judged)))
	}
	if p.noise = math.Sqrt(variance) / p.size; len(judged) > 1 {
		p.noise = math.Hypot(p.noise, m.drift(len(judged)))
	} else if p.empty > 0.5 { // It has seldom had rows on this weekday, so their number is anyone's guess.
		p.size = 0
	}
	if len(judged) == 1 && p.size > 0 {
		p.least, p.most = twiceBefore(lived, judged[0].Day, p.size)
	}
	for _, point := range history[len(lived):min(len(history), len(lived)+silentDays-1)] {
		size, chance := sizeOn(point.Day)
		p.missed += size * (1 - math.Ceil(chance))
	}
	return p
}

// twiceBefore returns the shares of a size that a weekday has twice been down to and up to, if those are far from it.
// A shop that shuts on some weekends is news only the first two times.
func twiceBefore(history []Point, day calendar.Day, size float64) (least, most float64) {
	var shares []float64
	for _, p := range history {
		if p.Count > 0 && weekday(p.Day) == weekday(day) {
			shares = append(shares, float64(p.Count)/size)
		}
	}
	least, most = 1, 1
	if slices.Sort(shares); len(shares) > 2 && shares[1] < farShare {
		least = shares[0]
	}
	if n := len(shares); n > 2 && shares[n-2] > 1/farShare {
		most = shares[n-1]
	}
	return least, most
}

// monthlyPeak returns the factor by which both of the last two months rose around the same date.
func monthlyPeak(m *model, day calendar.Day) float64 {
	least := math.Inf(1)
	for months := 1; months <= 2; months++ {
		var most float64
		for _, l := range m.loads {
			if math.Abs(float64(day-l.day)-30.4*float64(months)) < 3.5 {
				most = max(most, l.miss)
			}
		}
		least = min(least, most)
	}
	return math.Exp(least)
}

// expect lets a group move with the others, or stay as it was.
func (p peer) expect(usual, tide, pooled, deviations, width float64) Expectation {
	if !(p.size > 0) {
		return Expectation{Lacking: 1}
	}
	e := Expectation{Typical: p.size * tide}
	noise := max(p.noise, min(math.Sqrt(pooled+1/p.size), 1.4*p.noise)) // Among many groups, some have been calm by luck.
	around := func(size, move float64) (low, high float64) {
		random := min(1/size, 2.25*noise*noise*p.size/size)
		variance := max(noise*noise+random*(1-size/p.size), random)
		// Counts that vary by chance are near normal in this power, and those that vary in proportion in a lower one.
		power, share := (1+random/max(variance, 1e-9))/3, windowShare(p.days)
		reach := func(margin float64) float64 {
			return power * width * math.Sqrt(deviations*deviations*variance+margin*margin*share*share+move*move)
		}
		return min(size*math.Pow(max(0, 1-reach(peerDrop)), 1/power), size-trifleRows), max(size*math.Pow(1+reach(peerRise), 1/power), size+trifleRows)
	}
	low, high := around(p.size*usual, 0)
	// A count of 0 by chance must be as rare as any other false alarm.
	needed := width * deviations * deviations / 2
	if low < 0.5 && p.size*usual*silentDays < needed {
		e.Lacking = 1
		return e
	}
	moved, mayStop := tide/usual, p.empty > 0 || (p.size+p.missed)*tide < needed
	if moved < 0.05 {
		low = 0
	} else {
		with, withHigh := around(p.size*tide, 3*peerMove*math.Log(moved))
		low, high = min(low, with), max(high, withHigh)
	}
	e.Min, e.Max = rows(math.Ceil(low*p.least*math.Sqrt(p.least))), rows(high*max(p.peak, p.most))
	if !mayStop {
		e.Min = max(e.Min, 1)
	} else if p.empty > 0 {
		e.Min = 0
	}
	return e
}
