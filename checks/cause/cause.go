// Package cause finds the slices of a table, and the hours of a day, that account for a change in its count.
// It is pure: it has no SQL, no clock and no store.
package cause

import (
	"fmt"
	"math"
	"slices"

	"github.com/rowcall/rowcall/checks/measure"
	"github.com/rowcall/rowcall/internal/english"
)

// Part is some of the rows, against how many were expected.
type Part struct {
	Count    int64 `json:"count"`
	Expected int64 `json:"expected"`
	// Share is the percent of the whole change that lies in these rows.
	Share  int    `json:"share"`
	IsSum  bool   `json:"is_sum,omitempty"` // its figures are a reconcile's sums, rounded
	Filter string `json:"filter"`           // selects them; the caller fills it in
}

// Cause is a slice, of one or two columns, that has changed more than the rest.
type Cause struct {
	Slice measure.Group `json:"slice"`
	Part
}

// Hours is the hours of the local day, from From up to To, that hold the change.
type Hours struct {
	From int `json:"from"`
	To   int `json:"to"`
	Part
}

// Found is where a change lies. Causes is nil if nobody looked, and empty if no slice stands out.
type Found struct {
	Causes []Cause `json:"causes,omitzero"`
	Hours  *Hours  `json:"hours,omitempty"`
}

// Change is a count against its expectation.
type Change struct {
	Count    int64 `json:"count"`
	Expected int64 `json:"expected"`
	// Changed is false if the count is ordinary, and so is that of each slice and hour.
	Changed bool `json:"changed"`
	Found
	// Used has the positions of the spans that the expectation is made from.
	Used []int `json:"-"`
}

// Find explains the rows of the first span by those of the others, which are earlier ones, newest first.
// It reports false if those have no rows.
func Find(cells measure.Cells) (Change, bool) {
	past := pastOf(cells.Total)
	if past == nil {
		return Change{}, false
	}
	return find(cells, past), true
}

// Against explains the differences between two counts of one span that should be equal. Their cells must name
// their columns alike.
func Against(actual, expected []measure.Cell) Change {
	cells, position := measure.Cells{Total: make([]float64, 2)}, map[measure.Group]int{}
	for side, some := range [][]measure.Cell{actual, expected} {
		for _, cell := range some {
			group := measure.GroupOf(cell.Pairs...)
			if _, isKnown := position[group]; !isKnown {
				position[group], cells.ByAll = len(cells.ByAll), append(cells.ByAll, measure.Cell{Pairs: cell.Pairs, Rows: make([]float64, 2)})
			}
			cells.ByAll[position[group]].Rows[side] += cell.Rows[0]
			cells.Total[side] += cell.Rows[0]
		}
	}
	return find(cells, &past{spans: []int{1}, scales: []float64{1}, total: cells.Total[1], hasMoved: cells.Total[0] != cells.Total[1], isExact: true})
}

// Telling returns the positions of the columns, those by which the change is least even first.
func Telling(cells measure.Cells) []int {
	order, gains := make([]int, len(cells.ByColumn)), make([]float64, len(cells.ByColumn))
	past := pastOf(cells.Total)
	for i, byOne := range cells.ByColumn {
		if order[i] = i; past != nil {
			gains[i] = newSearch(byOne, past).best().gain
		}
	}
	slices.SortStableFunc(order, func(a, b int) int { return descending(gains[a], gains[b]) })
	return order
}

// most is the share of a change that leaves no room for another explanation.
const most = 80

func find(cells measure.Cells, past *past) Change {
	whole := tally{cells.Total[0], past.total}
	search := newSearch(cells.ByAll, past)
	best, shares := search.best(), 0
	change := Change{Count: int64(whole.count), Expected: int64(math.Round(whole.expected)), Used: past.spans, Found: Found{Causes: []Cause{}}}
	for i, slice := range best.slices {
		cause := Cause{search.name(slice), slice.part(best.share(i))}
		change.Causes, shares = append(change.Causes, cause), shares+cause.Share
	}
	slices.SortStableFunc(change.Causes, func(a, b Cause) int { return b.Share - a.Share })
	// Slices keep different hours, so hours that are lost take more of some slices than of others.
	hours, gain := findHours(cells.ByHour, past)
	if change.Hours = hours; hours != nil && gain > best.gain && shares < most {
		change.Causes = []Cause{}
	}
	change.Changed = len(change.Causes) > 0 || hours != nil || past.hasMoved
	return change
}

// Lines words each cause, and the hours, on a short line.
func (f Found) Lines() (lines []string) {
	for _, cause := range f.Causes {
		lines = append(lines, cause.String())
	}
	if f.Hours != nil {
		lines = append(lines, f.Hours.String())
	}
	return lines
}

func (c Cause) String() string { return c.Slice.String() + ": " + c.figures() }

func (h Hours) String() string {
	switch {
	case h.To == hoursInDay:
		return fmt.Sprintf("after %02d:00: %s", h.From, h.figures())
	case h.From == 0:
		return fmt.Sprintf("before %02d:00: %s", h.To, h.figures())
	}
	return fmt.Sprintf("from %02d:00 to %02d:00: %s", h.From, h.To, h.figures())
}

func (p Part) figures() string {
	rows := english.Plural(int(p.Count), "row")
	if p.IsSum {
		rows = "a sum of " + english.Count(p.Count)
	} else if p.Count == 0 {
		rows = "nothing"
	}
	return fmt.Sprintf("%s, against %s expected (%d%% of the change)", rows, english.Count(p.Expected), p.Share)
}
