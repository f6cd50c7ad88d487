package cause

import "github.com/rowcall/rowcall/checks/infer"

// This file says how far a slice may move by chance.

// peers is how many slices of like size pool their dispersions, since a few weeks tell little of one alone.
const peers = 15

// weigh gives each slice its noise, from its own past, its peers', and what the peers did outside some causes.
func (s *search) weigh(causes []*slice) {
	isTaken := s.cellsOf(causes)
	for _, like := range s.peerGroups {
		pooled := medianOf(like, func(one *slice) float64 { return one.pastDispersion })
		if len(like) <= peers/2 {
			pooled = max(pooled, 1) // So few cannot show that they are steadier than random arrivals.
		} else {
			pooled = max(pooled, s.scatter(like, isTaken))
		}
		for _, one := range like {
			if one.noise = s.past.noise(max(one.pastDispersion, pooled), len(like)); one.isMinor {
				one.dispersion = max(one.dispersion, s.discord(one))
			}
		}
	}
}

// scatter is the dispersion of some slices around their common move. On a holiday all move apart, and so one must
// move further to stand out.
func (s *search) scatter(like []*slice, isTaken []bool) float64 {
	var parts []tally
	for _, one := range like {
		part := s.left(one, isTaken)
		if part.expected *= one.correction; part.expected >= one.expected/2 {
			parts = append(parts, part)
		}
	}
	usual := medianOf(parts, tally.ratio)
	return medianOf(parts, func(part tally) float64 { return part.deviance(usual) }) * madToDeviation * madToDeviation
}

// discord is the dispersion of a slice's cells around its own factor. A fault hits them alike; business as usual does not.
// Losing rows at random accounts for some of it, so only half counts.
func (s *search) discord(one *slice) float64 {
	deviance, cells := 0.0, 1.0
	for _, i := range one.cells {
		deviance, cells = deviance+s.tallies[i].deviance(one.ratio()), cells+min(s.tallies[i].expected, 1)
	}
	return deviance / max(cells, 2) / 2
}

func medianOf[T any](some []T, value func(T) float64) float64 {
	values := make([]float64, len(some))
	for i, one := range some {
		values[i] = value(one)
	}
	return infer.Median(values)
}
