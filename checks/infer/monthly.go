package infer

import (
	"math"
	"slices"

	"github.com/rowcall/rowcall/checks/calendar"
)

const (
	peakSurprise = 2.5  // from which a day is a peak
	provenPeaks  = 3    // after so many, a peak is expected; after one fewer, it is allowed
	recentPeaks  = 8    // that give its size
	closeMisfit  = 0.25 // ways to work out its size that have missed by this much more than the best, in all, may be right too
	commonLuck   = 2e-3 // peaks on a common occasion must have less chance than this
	otherLuck    = 1e-5 // and on any other, than this
)

// peak is extra rows that come once a month.
type peak struct {
	// occasions are all that fit equally well, as month end and last working day do until a month ends on a weekend.
	occasions []occasion
	hits      []mark // the days on which it came
	isProven  bool
}

// monthly is a table's monthly rhythm.
type monthly struct {
	survey
	months []month
	peaks  []peak
}

// monthlyOf finds the peaks of a survey, the clearest first, for days up to last.
func monthlyOf(s survey, last calendar.Day, holidays calendar.Holidays) monthly {
	r := monthly{survey: s}
	var high int
	for _, k := range s.marks {
		if k.surprise >= peakSurprise {
			high++
		}
	}
	if high < provenPeaks-1 {
		return r
	}
	first := s.marks[0].day
	r.months = monthsOver(first, last, holidays)
	open := make([]*mark, s.marks[len(s.marks)-1].day-first+1) // by day: those that no peak has claimed
	for i, k := range s.marks {
		open[k.day-first] = &s.marks[i]
	}
	var seen []mark
	for {
		var best peak
		var bestMisses int
		for _, o := range occasions {
			seen = seen[:0]
			for _, m := range r.months {
				if day, ok := m.dayOf(o); ok && day >= first && int(day-first) < len(open) && open[day-first] != nil {
					seen = append(seen, *open[day-first])
				}
			}
			p, misses := peakOn(o, seen, high, len(s.marks))
			switch gain := 2*(len(p.hits)-len(best.hits)) - (misses - bestMisses); {
			case p.hits == nil:
			case best.hits == nil || gain > 0:
				best, bestMisses = p, misses
			case gain == 0 && o.isCommon() && !best.occasions[0].isCommon():
				best, bestMisses = p, misses
			case gain == 0 && slices.Equal(p.hits, best.hits) && o.isCommon() == best.occasions[0].isCommon():
				best.occasions = append(best.occasions, o)
			}
		}
		if best.hits == nil {
			return r
		}
		for _, k := range best.hits {
			open[k.day-first] = nil
		}
		r.peaks, high = append(r.peaks, best), high-len(best.hits)
	}
}

// peakOn returns the peak that the days of an occasion show, if they show one, and on how many it did not come.
// Of all days, high were peaks.
func peakOn(o occasion, seen []mark, high, days int) (p peak, misses int) {
	var extras []float64
	for _, k := range seen {
		if k.surprise >= peakSurprise {
			extras = append(extras, k.count-k.usual)
		}
	}
	least := Median(extras) / 6 // A day that was only a little high is not the peak.
	isMiss := func(k mark) bool { return k.surprise < peakSurprise || k.count-k.usual < least }
	var hits, since, streak, absent int
	for _, k := range seen {
		if !isMiss(k) {
			hits, streak, absent = hits+1, streak+1, 0
		} else if streak = 0; k.count > 0 { // An outage ends no rhythm.
			absent++
		}
		if hits > 0 && k.count > 0 {
			since++
		}
	}
	if hits < provenPeaks-1 || absent >= provenPeaks || 5*hits < 3*since && streak < provenPeaks {
		return p, 0
	}
	most := otherLuck
	if o.isCommon() {
		most = commonLuck
	}
	chance := (float64(high-hits) + 0.5) / float64(days)
	if luck(hits, len(seen), chance) > most && (streak < provenPeaks || luck(streak, streak, chance) > most/10) {
		return p, 0
	}
	came := slices.DeleteFunc(slices.Clone(seen), isMiss)
	return peak{[]occasion{o}, came, hits >= provenPeaks}, len(seen) - hits
}

// on returns the peak that may come on a day, its occasion, and whether it must come.
func (r monthly) on(day calendar.Day) (found *peak, why occasion, isDue bool) {
	for _, m := range r.months {
		for i := 0; i < len(r.peaks) && day >= m.first-week && day < m.end+week; i++ {
			var fits int
			for _, o := range slices.Backward(r.peaks[i].occasions) {
				if its, ok := m.dayOf(o); ok && its == day {
					why, fits = o, fits+1
				}
			}
			if p := &r.peaks[i]; fits > 0 {
				return p, why, p.isProven && fits == len(p.occasions)
			}
		}
	}
	return nil, why, false
}

// without returns the days of history on which no peak was due or came.
func (r monthly) without(history []Point) []Point {
	if r.peaks == nil {
		return history
	}
	return slices.DeleteFunc(slices.Clone(history), func(p Point) bool {
		found, _, _ := r.on(p.Day)
		return found != nil
	})
}

// isAll reports whether the table gets next to no rows but those of its peaks.
func (r monthly) isAll() bool {
	var peaks, loads int
	for _, p := range r.peaks {
		peaks += len(p.hits)
	}
	for _, k := range r.marks {
		if k.count > 0 {
			loads++
		}
	}
	return 2*(loads-peaks) < peaks
}

// usualAround returns the mean of what was usual in the week around a day.
func (s survey) usualAround(day calendar.Day) float64 {
	var sum, n float64
	at, _ := slices.BinarySearchFunc(s.marks, day, func(k mark, day calendar.Day) int { return int(k.day - day) })
	from := max(0, min(at-week/2, len(s.marks)-week))
	for _, k := range s.marks[from:min(from+week, len(s.marks))] {
		sum, n = sum+k.usual, n+1
	}
	return sum / n
}

// raised returns what to expect of a day with a peak, from what it would have without. The extra rows are a fixed number,
// or a multiple of the table's level, or of the weekday's own rows: whichever has fitted best. The range holds all that fit.
func (r monthly) raised(p *peak, day calendar.Day, usual float64) prospect {
	hits := p.hits[max(0, len(p.hits)-recentPeaks):]
	var sizes, noises, misfits []float64
	for _, unit := range []func(mark) float64{
		func(mark) float64 { return 1 },
		func(k mark) float64 { return r.usualAround(k.day) },
		func(k mark) float64 { return k.usual },
	} {
		if slices.ContainsFunc(hits, func(k mark) bool { return unit(k) == 0 }) {
			continue
		}
		values := make([]float64, len(hits))
		for i, k := range hits {
			values[i] = (k.count - k.usual) / unit(k)
		}
		extra := Median(values)
		var misfit float64
		for i, k := range hits {
			values[i] = math.Log(k.count / (k.usual + extra*unit(k)))
			misfit += min(math.Abs(values[i]), 2*closeMisfit)
		}
		n := float64(len(hits))
		sizes = append(sizes, usual+extra*unit(mark{day: day, usual: usual}))
		noises, misfits = append(noises, spread(values)*math.Sqrt((n+1)/(n-1))), append(misfits, misfit)
	}
	best := slices.Index(misfits, slices.Min(misfits))
	raised := sure(sizes[best], max(noises[best], r.noise*usual/max(sizes[best], 1), leastNoise))
	for i, size := range sizes {
		if misfits[i] <= misfits[best]+closeMisfit {
			raised.least, raised.most = min(raised.least, size), max(raised.most, size)
		}
	}
	return raised
}
