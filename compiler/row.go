package compiler

import (
	"cmp"
	"fmt"
	"math/big"
	"strconv"
	"time"

	"github.com/rowcall/rowcall/checks"
	"github.com/rowcall/rowcall/checks/measure"
)

// row reads values by column name, and remembers a failure.
type row struct {
	places map[string]int
	values []any
	groups map[sighting]measure.Group
	err    error
}

// sighting is a key's value as it came, in a group of the keys before it.
type sighting struct {
	before measure.Group
	key    *Key
	value  any
}

func newRow(columns []string) *row {
	r := &row{places: map[string]int{}, groups: map[sighting]measure.Group{}}
	for i, name := range columns {
		r.places[name] = i
	}
	return r
}

func (r *row) value(column string) any { return r.values[r.places[column]] }

func (r *row) group(probe *Probe, columns []string) measure.Group {
	var group measure.Group
	for i, column := range columns {
		seen := sighting{group, &probe.Keys[i], r.value(column)}
		if group = r.groups[seen]; group == "" {
			group = measure.GroupOf(append(seen.before.Pairs(), seen.key.Pair(seen.value))...)
			r.groups[seen] = group
		}
	}
	return group
}

func (r *row) tally(probe *Probe, figures []string) measure.Tally {
	if column := figures[0]; probe.Measure == measure.Newest {
		// Drivers return -infinity as text, or as a time long before the year 1.
		if r.value(column) == "-infinity" || r.time(column).Year() < 1 {
			return measure.Tally{}
		}
		return measure.Tally{Newest: new(probe.Time.read(r.time(column)))}
	}
	tally := measure.Tally{Rows: r.number(figures[0])}
	switch probe.Measure {
	case measure.Nulls:
		tally.Hits = make([]int64, len(figures)-1)
		for i, filled := range figures[1:] {
			tally.Hits[i] = tally.Rows - r.number(filled)
		}
	case measure.Duplicates:
		tally.Hits = []int64{r.number(figures[1])}
	case measure.Sum:
		tally.Sum = &measure.Amount{}
		if tally.Sum.Value.Set(r.exact(probe, figures[1])); len(figures) > 2 {
			tally.Sum.Noise.Mul(r.exact(probe, figures[2]), probe.Rounding(tally.Rows))
		}
	default:
	}
	return tally
}

// exact reads a sum, which is NULL over no values.
func (r *row) exact(probe *Probe, column string) *big.Rat {
	text, _ := r.value(column).(string)
	sum, isNumber := new(big.Rat).SetString(cmp.Or(text, "0"))
	if !isNumber {
		r.err = checks.Lasting(fmt.Errorf("the sum of the column %q is %s", probe.Of[0].Name, text))
		return new(big.Rat)
	}
	return sum
}

// number reads NULL, which is the sum of no rows, as 0.
func (r *row) number(column string) int64 {
	value := r.value(column)
	if value == nil {
		return 0
	}
	text, _ := value.(string)
	if n, err := strconv.ParseInt(text, 10, 64); err == nil {
		return n
	}
	if exact, ok := new(big.Rat).SetString(text); ok && exact.IsInt() && exact.Num().IsInt64() {
		return exact.Num().Int64()
	}
	r.err = fmt.Errorf("a count came to %v, but count_field must add up to whole numbers that fit in 64 bits", value)
	return 0
}

func (r *row) time(column string) time.Time {
	t, ok := r.value(column).(time.Time)
	if !ok {
		r.err = fmt.Errorf("the warehouse returned %v where a time was due", r.value(column))
	}
	return t
}
