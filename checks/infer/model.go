package infer

import (
	"math"

	"github.com/rowcall/rowcall/checks/calendar"
)

const (
	smoothing   = 0.3 // how far an ordinary day pulls the level toward itself
	trendDays   = 8 * week
	recentLoads = 4 * week
)

// load is a day that has rows. Its numbers are natural logarithms.
type load struct {
	day      calendar.Day
	size     float64
	level    float64 // the model's level when the day began
	miss     float64 // size less what was expected
	incident bool
}

// model gives the size of a day that has rows as level × trend × weekday rhythm, in logarithms.
// Empty days never enter it.
type model struct {
	loads   []load
	level   float64 // on the day of the last load
	trend   float64 // per day
	rhythm  [week]float64
	noise   float64
	own     [week]float64 // each weekday's noise, taken alone
	shifted calendar.Day  // when a new level was last accepted
}

// fit needs a history with at least one day that has rows.
func fit(history []Point) *model {
	m := &model{loads: make([]load, 0, len(history))}
	for _, p := range history {
		if p.Count > 0 {
			m.loads = append(m.loads, load{day: p.Day, size: math.Log(float64(p.Count))})
		}
	}
	m.trend = m.weeklyTrend()
	m.guess()
	m.walk()
	m.refine()
	m.trend = m.weeklyTrend() // now without the incidents
	m.walk()
	m.refine()
	m.walk()
	m.acceptRhythm()
	m.favourRecentNoise()
	return m
}

// weeklyTrend estimates the trend from how each recent ordinary load differs from the last one on its weekday.
// A median keeps changes of level out of it.
func (m *model) weeklyTrend() float64 {
	var slopes []float64
	var previous [week]*load
	for i := range m.loads {
		l := &m.loads[i]
		if l.incident {
			continue
		}
		if p := previous[weekday(l.day)]; p != nil && m.last().day-l.day < trendDays {
			slopes = append(slopes, (l.size-p.size)/float64(l.day-p.day))
		}
		previous[weekday(l.day)] = l
	}
	return clearMedian(slopes)
}

// guess makes a first rhythm and noise by median polish, which needs no knowledge of the incidents:
// it takes out each weekday's median, then each week's, and refines by what is left.
func (m *model) guess() {
	var sizes [week][]float64
	for _, l := range m.loads {
		sizes[weekday(l.day)] = append(sizes[weekday(l.day)], m.plain(l, m.last().day))
	}
	overall := m.levelOf(m.loads, m.last().day)
	for w, own := range sizes {
		if len(own) > 0 {
			m.rhythm[w] = Median(own) - overall
		}
	}
	for rest := m.loads; len(rest) > 0; {
		n := min(len(rest), week)
		if len(rest) < n+week/2 {
			n = len(rest)
		}
		level := m.levelOf(rest[:n], rest[0].day)
		for i, l := range rest[:n] {
			rest[i].miss = m.plain(l, rest[0].day) - level
		}
		rest = rest[n:]
	}
	m.refine()
}

// clearMedian returns the median of values, faded out as far as their scatter could explain it.
func clearMedian(values []float64) float64 {
	middle := Median(values)
	if middle == 0 || len(values) < 3 {
		return 0
	}
	for i := range values {
		values[i] -= middle
	}
	chance := 1.5 * spread(values) / middle
	return middle * max(0, 1-chance*chance/float64(len(values)))
}

// walk replays the loads in order. An ordinary one moves the level and an incident does not,
// until incidents have gone on for more than a week: those are the new level.
func (m *model) walk() {
	day := m.loads[0].day
	m.level, m.shifted = m.levelOf(m.loads[:min(len(m.loads), 2*week+1)], day), day
	var first, incidents int // of the current run, which one ordinary load does not end
	for i := range m.loads {
		l := &m.loads[i]
		m.level += m.trend * float64(l.day-day)
		day, l.level = l.day, m.level
		expected := m.level + m.rhythm[weekday(day)]
		l.miss = l.size - expected
		l.incident = !within(math.Exp(l.miss), m.noiseOn(day, math.Exp(expected)))
		if !l.incident {
			m.level += smoothing * l.miss
			if i-first > incidents || incidents < 2 {
				incidents = 0
			}
			continue
		}
		if incidents == 0 {
			first = i
		}
		incidents++
		if run := m.loads[first : i+1]; len(run) > 2 && int(day-run[0].day) >= week+len(run)-incidents {
			m.level, m.shifted, incidents = m.levelOf(run, day), day, 0
		}
	}
}

// refine corrects the rhythm and the noise by what they missed.
func (m *model) refine() {
	var misses [week][]float64
	all := make([]float64, 0, len(m.loads))
	for _, l := range m.loads {
		misses[weekday(l.day)] = append(misses[weekday(l.day)], l.miss)
	}
	fitted := 0.0
	for w, own := range misses {
		if len(own) == 0 {
			continue
		}
		centre := Median(own)
		var sum, n float64
		for _, miss := range own {
			if math.Abs(miss-centre) <= 2.5*m.noise {
				sum, n = sum+miss-centre, n+1
			}
		}
		centre += sum / max(n, 1)
		for i := range own {
			own[i] -= centre
		}
		m.rhythm[w] += centre
		m.own[w] = spread(own)
		all = append(all, own...)
		fitted++
	}
	// A rhythm fitted to few days flatters the past and foretells less.
	n := float64(len(all))
	m.noise = spread(all) * math.Sqrt((n+fitted)/max(n-fitted, 1))
}

// acceptRhythm takes a weekday's new size as lasting once it has been an incident three times running,
// or twice if most of the week has changed with it.
func (m *model) acceptRhythm() {
	var runs [week][]float64
	for _, l := range m.loads {
		run := &runs[weekday(l.day)]
		if len(*run) > 0 && (*run)[0]*l.miss < 0 || !l.incident {
			*run = nil
		}
		if l.incident && l.day > m.shifted {
			*run = append(*run, l.miss)
		}
	}
	var twice int
	for _, run := range runs {
		if len(run) >= 2 {
			twice++
		}
	}
	for w, run := range runs {
		if len(run) >= 3 || len(run) == 2 && 2*twice > week {
			m.rhythm[w] += Median(run)
		}
	}
}

// favourRecentNoise gives the latest ordinary days half the say, since calm and restless times alternate.
func (m *model) favourRecentNoise() {
	misses := make([]float64, 0, len(m.loads))
	for _, l := range m.loads {
		if !l.incident {
			misses = append(misses, l.miss)
		}
	}
	if len(misses) > 2*recentLoads {
		m.noise = math.Hypot(m.noise, spread(misses[len(misses)-recentLoads:])) / math.Sqrt2
	}
}

func (m *model) last() load { return m.loads[len(m.loads)-1] }

// plain returns a load's size without its weekday's rhythm, carried along the trend to day.
func (m *model) plain(l load, day calendar.Day) float64 {
	return l.size - m.rhythm[weekday(l.day)] + m.trend*float64(day-l.day)
}

func (m *model) levelOf(loads []load, day calendar.Day) float64 {
	sizes := make([]float64, len(loads))
	for i, l := range loads {
		sizes[i] = m.plain(l, day)
	}
	return Median(sizes)
}

// size returns the rows to expect on day if it has any.
func (m *model) size(day calendar.Day) float64 {
	return math.Exp(m.level + m.trend*float64(day-m.last().day) + m.rhythm[weekday(day)])
}

// noiseOn returns the relative noise of a day of the given size. A small count is allowed
// the noise of random arrivals, unless its weekday has shown itself to be steadier.
func (m *model) noiseOn(day calendar.Day, size float64) float64 {
	return max(m.noise, min(1/math.Sqrt(size), 2*m.own[weekday(day)]))
}

// drift returns how far, relatively, the mean of the next days strays from the level that they start at.
func (m *model) drift(days int) float64 {
	var strays []float64
	for i := 0; i+days <= len(m.loads); i += 2 {
		first := m.loads[i]
		var sum, n float64
		for _, l := range m.loads[i : i+days] {
			if !l.incident {
				sum, n = sum+m.plain(l, first.day)-first.level, n+1
			}
		}
		if n > 0 {
			strays = append(strays, sum/n)
		}
	}
	return spread(strays)
}
