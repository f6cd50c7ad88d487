package cause

import (
	"cmp"
	"math"
	"slices"

	"github.com/rowcall/rowcall/checks/measure"
)

const (
	maxCauses = 3
	// breadth is how many ways to go on the search keeps, of each kind, at each step.
	breadth = 4
	// minShare is the least percent of the change that a cause must hold, beyond what the rest would give it.
	minShare = 7
	// columnCost is the share of the explained deviance that each column of a cause costs.
	columnCost = 0.035
	// counterweight is the least size, against the largest cause's, of a minor one in the other direction. Rows that moved have both.
	counterweight = 0.7
)

// slice is a candidate: the rows with one value in a column, or in each of two.
type slice struct {
	tally
	noise
	columns []int
	cells   []int32
	// correction turns the sum of its cells' expectations into its own. Small cells do not show an earlier incident.
	correction         float64
	pastDispersion     float64
	isMinor, isSettled bool
}

type search struct {
	cells      []measure.Cell
	tallies    []tally // by cell
	whole      tally
	slices     []*slice
	past       *past
	peerGroups [][]*slice // with the settled slices too
}

func newSearch(cells []measure.Cell, past *past) *search {
	s := &search{cells: cells, past: past, tallies: make([]tally, len(cells))}
	if len(cells) == 0 {
		return s
	}
	codes := make([][]int, len(cells[0].Pairs)) // by column and cell
	for column := range codes {
		known := map[any]int{}
		for _, cell := range cells {
			value := cell.Pairs[column].Value
			if known[value] == 0 {
				known[value] = len(known) + 1
			}
			codes[column] = append(codes[column], known[value])
		}
	}
	for i, cell := range cells {
		s.tallies[i].count = cell.Rows[0]
		s.tallies[i].expected, _ = past.expect(cell.Rows)
		s.whole = s.whole.plus(s.tallies[i])
	}
	for a := range codes {
		for b := a; b < len(codes); b++ {
			s.addSlices(slices.Compact([]int{a, b}), codes[a], codes[b])
		}
	}
	return s
}

// addSlices adds a slice for each pair of codes that occurs.
func (s *search) addSlices(columns, first, second []int) {
	past := s.past
	var some []*slice
	byCodes := map[[2]int]*slice{}
	for i := range s.cells {
		codes := [2]int{first[i], second[i]}
		if byCodes[codes] == nil {
			byCodes[codes] = &slice{columns: columns}
			some = append(some, byCodes[codes])
		}
		byCodes[codes].cells = append(byCodes[codes].cells, int32(i))
	}
	for _, one := range some {
		rows, summed := make([]float64, len(s.cells[0].Rows)), 0.0
		for _, i := range one.cells {
			add(rows, s.cells[i].Rows)
			summed += s.tallies[i].expected
		}
		mean, variance := past.expect(rows)
		one.tally, one.correction = tally{rows[0], mean}, (mean+halfRow)/(summed+halfRow)
		// The spans were scaled to one total, which hides some of the variance of a large slice.
		one.pastDispersion = past.dispersion(mean, variance/max(1-mean/max(past.total, 1), 0.1))
		one.isMinor, one.isSettled = past.isMinor(one.change()), past.isSettled(rows, mean)
	}
	slices.SortStableFunc(some, func(a, b *slice) int { return descending(a.expected, b.expected) })
	s.peerGroups = slices.AppendSeq(s.peerGroups, slices.Chunk(slices.Clone(some), peers))
	s.slices = append(s.slices, slices.DeleteFunc(some, func(one *slice) bool { return one.isSettled })...)
}

// cellsOf marks the cells that lie in any of some slices.
func (s *search) cellsOf(some []*slice) (isTaken []bool) {
	isTaken = make([]bool, len(s.cells))
	for _, one := range some {
		for _, i := range one.cells {
			isTaken[i] = true
		}
	}
	return isTaken
}

// left adds up a slice's cells that are not taken.
func (s *search) left(one *slice, isTaken []bool) (part tally) {
	for _, i := range one.cells {
		if !isTaken[i] {
			part = part.plus(s.tallies[i])
		}
	}
	return part
}

func (s *search) name(one *slice) measure.Group {
	var pairs []measure.Pair
	for _, column := range one.columns {
		pairs = append(pairs, s.cells[one.cells[0]].Pairs[column])
	}
	return measure.GroupOf(pairs...)
}

// account says that each of some slices has changed by a factor of its own, and the rest by one more.
type account struct {
	slices []*slice
	parts  []tally // each slice, less its rows that are in those before it
	rest   tally
	// moved is the deviance that the slices explain if the rest stood still. gain lets the rest move, and is what
	// they explain beyond an even change. Both are less the slices' costs.
	moved, gain float64
}

func (a account) share(i int) int {
	return shareOf(a.parts[i], append(slices.Clip(a.parts), a.rest)...)
}

// best returns the account with the most gain in which every slice is a cause. It may have no slices.
// A large cause moves all the slices that cross it, which looks like noise. So it searches again without that noise.
func (s *search) best() account {
	s.weigh(nil)
	first := s.beam()
	if first.slices == nil {
		return first
	}
	s.weigh(first.slices)
	return s.beam()
}

// beam keeps several accounts at each step, since the best single slice need not be one of the best two.
func (s *search) beam() account {
	best := account{rest: s.whole}
	beam := []account{best}
	for range maxCauses {
		var byMoved, byGain []account
		for _, before := range beam {
			isTaken := s.cellsOf(before.slices)
			for _, one := range s.slices {
				next, isWorthIt := s.extend(before, one, isTaken)
				if !isWorthIt {
					continue
				}
				byMoved = keepBest(byMoved, next, func(a account) float64 { return a.moved })
				if s.holds(next) {
					byGain = keepBest(byGain, next, func(a account) float64 { return a.gain })
				}
			}
		}
		if len(byGain) > 0 && byGain[0].gain > best.gain {
			best = byGain[0]
		}
		beam = slices.Concat(byMoved, byGain)
	}
	return best
}

func keepBest(kept []account, next account, score func(account) float64) []account {
	i := len(kept)
	for i > 0 && score(next) > score(kept[i-1]) {
		i--
	}
	kept = slices.Insert(kept, i, next)
	return kept[:min(len(kept), breadth)]
}

// extend adds a slice to an account. It reports false, early, for one that is too small to be a cause,
// or whose own count would tell another story than what is left of it.
func (s *search) extend(a account, one *slice, isTaken []bool) (account, bool) {
	part := s.left(one, isTaken)
	a.rest = a.rest.minus(part)
	part.expected *= one.correction
	if part.change()*one.change() <= 0 || 100*math.Abs(part.change()) <= minShare*math.Abs(s.whole.change()) {
		return a, false
	}
	a.slices, a.parts = append(slices.Clip(a.slices), one), append(slices.Clip(a.parts), part)
	var explained, columns, cost float64
	for i, one := range a.slices {
		explained, columns = explained+a.parts[i].deviance(1), columns+float64(len(one.columns))
		cost += min(one.dispersion, 1) * math.Log(float64(len(s.slices)))
	}
	kept := 1 - columnCost*columns
	a.moved, a.gain = explained*kept-cost, (explained+a.rest.deviance(1)-s.whole.deviance(1))*kept-cost
	return a, true
}

// holds reports whether each of an account's slices stands out from the rest, and matters.
func (s *search) holds(a account) bool {
	largest := slices.MaxFunc(a.parts, func(x, y tally) int { return cmp.Compare(math.Abs(x.change()), math.Abs(y.change())) })
	for i, part := range a.parts {
		if opposed := -part.change() / largest.change(); a.slices[i].isMinor && opposed > 0 && opposed < counterweight {
			return false
		}
		beyondRest := tally{part.count, part.expected * a.rest.ratio()}
		if shareOf(beyondRest, append(slices.Clip(a.parts), a.rest)...) < minShare || !part.standsOut(a.rest, a.slices[i].noise, len(s.slices)) {
			return false
		}
	}
	return true
}
