package conformance

import (
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"
)

// spec is a generated check. The config and the oracle both read it. A zero field is a key that is left out.
type spec struct {
	id, rule, field, interval, comparison     string
	min, max, includeEmpty                    string
	lookback, window, tolerance, weeks, limit int
	delay, maxAge                             time.Duration
	filter                                    filter
	weekdays                                  []time.Weekday // excluded
	dates                                     []day          // excluded

	groupBy, columns             []string
	condition, key, against, sum string
	maxDifference                int
}

// filter is a condition on the column kind, as a config has it and as Go has it.
type filter struct {
	text  string
	keeps func(kind int) bool
}

var unfiltered = filter{"", func(int) bool { return true }}

func only(kind int) filter {
	return filter{"kind == " + strconv.Itoa(kind), func(k int) bool { return k == kind }}
}

func allBut(kind int) filter {
	return filter{"kind != " + strconv.Itoa(kind), func(k int) bool { return k != kind }}
}

func (s spec) excludes(d day) bool {
	return slices.Contains(s.weekdays, d.inUTC().Weekday()) || slices.Contains(s.dates, d)
}

// String returns the check as flow YAML, without the braces.
func (s spec) String() string {
	var excluded, entries []string
	for _, weekday := range s.weekdays {
		excluded = append(excluded, strings.ToLower(weekday.String()))
	}
	for _, date := range s.dates {
		excluded = append(excluded, date.String())
	}
	for _, entry := range [][2]any{
		{"id", s.id}, {"rule", s.rule}, {"field", s.field}, {"interval", s.interval}, {"comparison", s.comparison},
		{"min", s.min}, {"max", s.max}, {"lookback", s.lookback}, {"include_empty", s.includeEmpty},
		{"window", s.window}, {"tolerance", s.tolerance}, {"weeks", s.weeks}, {"limit", s.limit},
		{"group_by", "[" + strings.Join(s.groupBy, ", ") + "]"}, {"columns", "[" + strings.Join(s.columns, ", ") + "]"},
		{"condition", s.condition}, {"key", s.key}, {"against", s.against}, {"sum", s.sum}, {"max_difference", s.maxDifference},
		{"delay", s.delay}, {"max_age", s.maxAge}, {"filter", s.filter.text}, {"exclude", "[" + strings.Join(excluded, ", ") + "]"},
	} {
		if value := fmt.Sprint(entry[1]); !reflect.ValueOf(entry[1]).IsZero() && value != "[]" {
			entries = append(entries, fmt.Sprintf("%s: %s", entry[0], value))
		}
	}
	return strings.Join(entries, ", ")
}
