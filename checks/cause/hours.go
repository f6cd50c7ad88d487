package cause

import "slices"

const hoursInDay = 24

// findHours returns the one stretch of hours that holds most of the change, if there is one, and the deviance that it explains.
func findHours(byHour [][]float64, past *past) (best *Hours, gain float64) {
	sum := func(from, to int) (tally, noise) {
		rows := make([]float64, len(byHour[0]))
		for _, hour := range byHour[from:to] {
			add(rows, hour)
		}
		mean, variance := past.expect(rows)
		return tally{rows[0], mean}, past.noise(max(past.dispersion(mean, variance), 1), 1)
	}
	if byHour == nil {
		return nil, 0
	}
	whole, _ := sum(0, hoursInDay)
	for from := range hoursInDay {
		for to := from + 1; to <= hoursInDay; to++ {
			part, usual := sum(from, to)
			rest := whole.minus(part)
			explained, share := part.deviance(1)+rest.deviance(1)-whole.deviance(1), shareOf(part, part, rest)
			if explained > gain && share >= most && part.standsOut(rest, usual, hoursInDay*hoursInDay/2) {
				best, gain = &Hours{from, to, part.part(share)}, explained
			}
		}
	}
	if best != nil { // Hours that never have rows belong to it only where they take it to the day's edge.
		hasRows := func(hour []float64) bool { return slices.Max(hour) > 0 }
		if slices.ContainsFunc(byHour[:best.From], hasRows) {
			best.From += slices.IndexFunc(byHour[best.From:], hasRows)
		}
		if !slices.ContainsFunc(byHour[best.To:], hasRows) {
			best.To = hoursInDay
		}
	}
	return best, gain
}

func add(sums, rows []float64) {
	for i, n := range rows {
		sums[i] += n
	}
}
