package rules

import (
	"cmp"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/rowcall/rowcall/internal/english"
)

// This file words the parts of a failure, a line for each, for the terminal, alerts and pages.

// Label names the segment, and its group if it has one.
func (s Segment) Label() string { return strings.TrimSuffix(s.Start+" "+s.Group.Label(), " ") }

// Against words the range of a segment that has its own, or the other side of a reconcile. It is empty for any other.
func (s Segment) Against() string {
	switch {
	case s.Allowed != nil:
		return "against " + s.Allowed.text() + forReason(s.Reason)
	case s.Sum != "":
		return fmt.Sprintf("a sum of %s against %s on the other side", s.Sum, s.OtherSum)
	case s.Baseline != nil:
		return "against " + english.Count(int64(*s.Baseline)) + " on the other side"
	}
	return ""
}

// text needs the rule's name, since that says what Count counts.
func (g GroupFinding) text(rule string) string {
	switch opening := g.Group.String() + ": "; {
	case len(g.Columns) > 0:
		return opening + g.Columns[0].String()
	case g.Newest != nil:
		return opening + "nothing since " + instantText(*g.Newest)
	case rule == Share.Name && g.Value != nil:
		return opening + PercentText(*g.Value) + " of rows"
	case g.Count == nil:
		return opening + "no rows"
	case rule == Duplicates.Name:
		return opening + english.Plural(int(*g.Count), "repeat")
	case g.Baseline != nil:
		return opening + english.Plural(int(*g.Count), "row") + ", against " + english.Count(int64(math.Round(*g.Baseline)))
	default:
		return opening + english.Plural(int(*g.Count), "row") + " (" + string(g.Kind) + ")"
	}
}

func (c ColumnFinding) String() string {
	text := fmt.Sprintf("'%s' is NULL in %s of rows", c.Column, PercentText(c.Value))
	if c.Baseline != nil {
		return text + ", against about " + PercentText(*c.Baseline)
	}
	return text + ", against at most " + PercentText(*cmp.Or(c.Allowed.Max, new(100.0)))
}

// PercentText rounds to three places, and leaves out trailing zeros.
func PercentText(percent float64) string {
	return strconv.FormatFloat(roundTo(percent, 3), 'f', -1, 64) + "%"
}

// Parts words at most so many of a finding's failing groups, or else columns, and then how many more there are.
// It is empty where segments name the groups.
func (f Finding) Parts(rule string, limit int) (lines []string) {
	all := len(f.Columns)
	if groups := f.FailingGroups(); len(groups) > 0 && f.Distribution == nil {
		for _, g := range groups[:min(len(groups), limit)] {
			lines = append(lines, g.text(rule))
		}
		all = f.GroupsFailed
	} else {
		for _, c := range f.Columns[:min(all, limit)] {
			lines = append(lines, c.String())
		}
	}
	if all > len(lines) {
		lines = append(lines, fmt.Sprintf("and %d more", all-len(lines)))
	}
	return lines
}
