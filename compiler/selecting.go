package compiler

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/rowcall/rowcall/checks/measure"
	"github.com/rowcall/rowcall/compiler/filter"
	d "github.com/rowcall/rowcall/dialects"
)

// SliceFilter writes a filter that keeps the rows of a group whose columns are among the split's keys.
// It is in CEL, whose escapes put any text on one printable line.
func (s Split) SliceFilter(group measure.Group) string {
	var terms []string
	for _, pair := range group.Pairs() {
		key := s.Keys[slices.IndexFunc(s.Keys, func(key Key) bool { return key.Pair(nil).Column == pair.Column })]
		literal := fmt.Sprint(pair.Value)
		if text, isText := pair.Value.(string); isText {
			literal = strconv.Quote(text)
		} else if pair.Value == nil {
			literal = "null"
		}
		terms = append(terms, s.inFilter(key.Written, key.Column)+" == "+literal)
	}
	return strings.Join(terms, " && ")
}

// HoursFilter writes a filter that keeps the rows of some hours of the local day.
func (s Split) HoursFilter(from, to int) string {
	return fmt.Sprintf("%[1]s.getHours() >= %[2]d && %[1]s.getHours() < %[3]d", s.inFilter(s.Field, s.Time.Column), from, to)
}

// inFilter names a column as it was written, where a filter takes that for the same column.
func (p *Probe) inFilter(written string, column d.Column) string {
	isNull := func(name string) d.Expr {
		compiled, _ := filter.Compile(name+" == null", filter.Scope{Relation: p.Relation, Zone: p.Table.Zone, StoredZone: p.Table.StoredZone})
		return compiled.Condition
	}
	exact := "row[" + strconv.Quote(column.Name) + "]"
	if isNull(written).Equal(isNull(exact)) {
		return written
	}
	return exact
}
