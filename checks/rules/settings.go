package rules

import (
	"fmt"
	"math"
	"math/big"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/rowcall/rowcall/checks/calendar"
	"github.com/rowcall/rowcall/checks/infer"
	"github.com/rowcall/rowcall/checks/measure"
)

// Settings is the part of a check that its rule reads. Keys that the rule lacks are zero.
type Settings struct {
	Rule   *Rule
	Field  string
	Filter string // as written

	Min, Max Number
	Bounds   string // Inferred, or empty
	Window   int
	Delay    time.Duration
	LateBy   time.Duration
	Exclude  calendar.Exclusions

	Direction   string // Drop, Spike or Both; empty is Both
	Sensitivity infer.Sensitivity

	Interval     calendar.Interval
	Lookback     int   // 0 judges every segment
	IncludeEmpty *bool // nil for the default
	Comparison   string
	Tolerance    int
	Limit        Number
	Weeks        int
	MaxAge       time.Duration
	Condition    string
	GroupBy      []string

	Columns, Except, Key []string
	Against              Against
	Sum                  ColumnKey
	MaxDifference        Number
}

// Inferred is the value of bounds that has them learned from history.
const Inferred = "inferred"

// Number is an exact decimal in plain notation, such as 100 or -12.5. Empty means unset.
type Number string

// Rat returns the number's value, or nil if it is unset.
func (n Number) Rat() *big.Rat {
	value, _ := new(big.Rat).SetString(string(n))
	return value
}

func (n Number) isNegative() bool { return strings.HasPrefix(string(n), "-") }

// Range returns min and max.
func (s *Settings) Range() measure.Bounds { return measure.Bounds{Min: s.Min.Rat(), Max: s.Max.Rat()} }

// Wait returns how long after its end a segment or day is first judged, unless a run names its time.
func (s *Settings) Wait() time.Duration { return max(s.Delay, s.LateBy) }

// WaitsForLateRows reports whether late_by means anything to the check.
func (s *Settings) WaitsForLateRows() bool { return s.Field != "" && s.MaxAge == 0 }

// Filters returns the check's keys that hold a condition on rows, its filter first.
func (s *Settings) Filters() (filters []measure.Filter) {
	if s.Filter != "" {
		filters = append(filters, measure.Filter{Key: "filter", Text: s.Filter})
	}
	for _, key := range s.Rule.Keys {
		if text, isText := key.At(s).(*string); isText && key.Choices == nil && *text != "" {
			filters = append(filters, measure.Filter{Key: key.Name, Text: *text})
		}
	}
	return filters
}

// Describe says in a line what the check asks.
func (s *Settings) Describe() string {
	if s.GroupBy != nil {
		return s.Rule.describe(s) + ", for each " + s.groupsText()
	}
	return s.Rule.describe(s)
}

// Entry is a check as its config has it, through which a rule tells of mistakes.
type Entry interface {
	Has(key string) bool
	IsOnFile() bool
	// Fail reports a mistake at a key, or at the check if it lacks that key.
	Fail(key, format string, args ...any)
	// Note remarks on a key, if the check has it.
	Note(key, remark string)
}

// Fit settles which rule of its name a check has, fills in its defaults and reports what does not fit together.
func (s *Settings) Fit(entry Entry) {
	s.Rule = All[slices.IndexFunc(All, func(r *Rule) bool { return r.Name == s.Rule.Name && (r.applies == nil || r.applies(s)) })]
	s.Rule.fit(s, entry)
	s.fitGroups(entry)
}

// Key describes a key of a check. The loader, the JSON Schema, the API and the form all follow from it.
type Key struct {
	Name, About string
	Label, Hint string // in a form
	// At returns the address of its value, whose type says how it is read. A string without Choices is a filter.
	At          func(*Settings) any
	Choices     []string
	Least, Most int      // of a whole number. A duration with a Least may not be zero
	Excludes    []string // keys that cannot stand beside it
	// IsBound keeps it out of derived ids, so that a check keeps its history when its bounds move.
	IsBound bool
	Rules   []string // the names of the rules that have it; set by Keys
}

// Type names the key's type as JSON Schema does.
func (k Key) Type() string {
	switch k.At(&Settings{}).(type) {
	case *Number:
		return "number"
	case *int:
		return "integer"
	case **bool:
		return "boolean"
	case *calendar.Exclusions, *[]string:
		return "array"
	}
	return "string"
}

// Keys returns the keys of all rules, each once, in an order that keeps every rule's own.
var Keys = sync.OnceValue(func() (all []Key) {
	for _, rule := range All {
		next := len(all)
		for _, key := range slices.Backward(rule.Keys) {
			if i := slices.IndexFunc(all, func(k Key) bool { return k.Name == key.Name }); i >= 0 {
				next = i
			} else {
				all = slices.Insert(all, next, key)
			}
			all[next].Rules = slices.Compact(append(all[next].Rules, rule.Name))
		}
	}
	return all
})

// The keys that several rules have.
var (
	minKey = Key{Name: "min", Label: "Min", About: "The lowest value that passes.", IsBound: true, At: func(s *Settings) any { return &s.Min }}
	maxKey = Key{Name: "max", Label: "Max", About: "The highest value that passes.", IsBound: true, At: func(s *Settings) any { return &s.Max }}

	boundsKey = Key{
		Name: "bounds", Label: "Bounds", About: "Set to inferred to learn the range from history, in place of comparison. min and max are then hard limits.",
		Choices: []string{Inferred}, Excludes: []string{"comparison"}, IsBound: true, At: func(s *Settings) any { return &s.Bounds },
	}
	windowKey = Key{
		Name: "window", Label: "Window, in days", Hint: "1", About: "How many days are judged together. Default: 1.",
		Least: 1, Most: 3660, At: func(s *Settings) any { return &s.Window },
	}
	delayKey = Key{
		Name: "delay", Label: "Delay", Hint: "such as 3h", About: "The time that a load needs after a period ends, such as 3h.",
		At: func(s *Settings) any { return &s.Delay },
	}
	lateByKey = Key{
		Name: "late_by", Label: "Late by", Hint: "such as 48h", IsBound: true, At: func(s *Settings) any { return &s.LateBy },
		About: "How long after their own time rows keep arriving, such as 48h. Default: the table's.",
	}
	excludeKey = Key{
		Name: "exclude", Label: "Exclude", Hint: "weekdays, dates, holidays",
		About: "Days to leave out, beside the table's: weekdays, 2026-12-25, 12-25, 2026-12-24..2027-01-02, month_start, month_end and holidays.",
		At:    func(s *Settings) any { return &s.Exclude },
	}
)

// Fitting words the fixed bounds that would hold some values with a tenth to spare. It is empty if the check has none.
func (s *Settings) Fitting(values []float64) string {
	if len(values) == 0 {
		return ""
	}
	low, high := slices.Min(values), slices.Max(values)
	var keys []string
	if s.MaxAge > 0 {
		keys = append(keys, fmt.Sprintf("max_age: %.0fh", math.Ceil(high*1.1/3600)))
	}
	if s.Min != "" && low < *approximate(s.Min.Rat()) {
		keys = append(keys, fmt.Sprintf("min: %.0f", math.Floor(low-math.Abs(low)/10)))
	}
	if s.Max != "" && high > *approximate(s.Max.Rat()) {
		if high = math.Ceil(high + math.Abs(high)/10); s.Rule == Share || s.Rule == Nulls {
			high = min(high, 100)
		}
		keys = append(keys, fmt.Sprintf("max: %.0f", high))
	}
	return strings.Join(keys, " and ")
}
