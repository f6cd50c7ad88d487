package cause

import "math"

// tally is a count and its expectation.
type tally struct{ count, expected float64 }

func (t tally) plus(other tally) tally {
	return tally{t.count + other.count, t.expected + other.expected}
}
func (t tally) minus(other tally) tally {
	return tally{t.count - other.count, t.expected - other.expected}
}
func (t tally) change() float64 { return t.count - t.expected }

// halfRow keeps ratios finite where a count or its expectation is 0.
const halfRow = 0.5

func (t tally) ratio() float64 { return (max(t.count, 0) + halfRow) / (max(t.expected, 0) + halfRow) }

// deviance is twice the log of how much likelier a Poisson count is at its own mean than at a multiple of the expected one.
func (t tally) deviance(multiple float64) float64 {
	count, mean := max(t.count, 0)+halfRow, max(t.expected, 0)*multiple+halfRow
	return 2 * (count*math.Log(count/mean) - count + mean)
}

// caution is the deviance, beyond what chance gives the most extreme candidate, that makes a cause.
const caution = 3

// standsOut reports whether one of so many candidates has moved further than the rest, and by more than chance.
func (t tally) standsOut(rest tally, usual noise, candidates int) bool {
	if rest.expected < halfRow || math.Abs(math.Log(t.ratio())) <= math.Abs(math.Log(rest.ratio())) {
		return false
	}
	// An even change scales the usual noise, and adds that of which rows it happens to hit.
	even := t.plus(rest).ratio()
	dispersion := usual.dispersion*even + math.Abs(1-rest.ratio())*min(1, 1/even)
	// The bar is the square of a normal deviate, raised to Student's since the dispersion is an estimate.
	bar := usual.freedom * math.Expm1((2*math.Log(float64(candidates))+caution)/usual.freedom)
	return t.deviance(even)+rest.deviance(even) > dispersion*bar
}

func (t tally) part(share int) Part {
	return Part{Count: int64(math.Round(t.count)), Expected: int64(math.Round(t.expected)), Share: share}
}

// shareOf returns the percent of all the changes that the first is. Those of opposite signs do not cancel.
func shareOf(part tally, all ...tally) int {
	var sum float64
	for _, t := range all {
		sum += math.Abs(t.change())
	}
	return int(math.Round(100 * math.Abs(part.change()) / max(sum, halfRow)))
}
