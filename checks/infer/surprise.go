package infer

import (
	"math"

	"github.com/rowcall/rowcall/checks/calendar"
)

// This file finds the days that stand out from their weekday, from which months and holidays are learned.

const (
	neighbourWeeks = 3    // on each side of a day, that say what is usual for it
	leastNoise     = 0.04 // so that a trifle does not stand out in a very steady table
)

// mark is a past day beside what was usual for its weekday at the time.
type mark struct {
	day          calendar.Day
	count, usual float64
	surprise     float64 // in standard deviations; infinite where only one of count and usual is 0
}

// survey is the days of a history for which something was usual.
type survey struct {
	marks []mark
	noise float64
}

func surveyOf(history []Point) survey {
	if len(history) == 0 {
		return survey{}
	}
	first := history[0].Day
	counts := make([]float64, history[len(history)-1].Day-first+1)
	for i := range counts {
		counts[i] = -1
	}
	for _, p := range history {
		counts[p.Day-first] = float64(max(p.Count, 0))
	}
	s, misses := survey{marks: make([]mark, 0, len(history))}, make([]float64, 0, len(history))
	around := make([]float64, 0, 2*neighbourWeeks)
	for _, p := range history {
		at := int(p.Day - first)
		around = around[:0]
		for i := at - neighbourWeeks*week; i <= at+neighbourWeeks*week && i < len(counts); i += week {
			if i >= 0 && i != at && counts[i] >= 0 {
				around = append(around, counts[i])
			}
		}
		if len(around) < 2 {
			continue
		}
		k := mark{day: p.Day, count: counts[at], usual: Median(around)}
		if k.count != k.usual {
			k.surprise = math.Log(k.count / k.usual)
		}
		if s.marks = append(s.marks, k); k.count > 0 && k.usual > 0 {
			misses = append(misses, k.surprise)
		}
	}
	s.noise = max(spread(misses), leastNoise)
	for i, k := range s.marks {
		s.marks[i].surprise /= max(s.noise, min(1/math.Sqrt(k.usual), 4*s.noise))
	}
	return s
}

// luck returns the chance of at least some hits in some tries.
func luck(hits, tries int, chance float64) (sum float64) {
	term := math.Pow(chance, float64(tries))
	for n := tries; n >= hits; n-- {
		sum += term
		term *= float64(n) / float64(tries-n+1) * (1 - chance) / chance
	}
	return sum
}
