// Package rules has a file for each rule, with its keys, what it needs measured, its verdict and its wording.
// It is pure: it has no SQL, no clock and no store, so runs, sweeps and backtests all judge with the same code.
package rules

import (
	"slices"
	"time"

	"github.com/rowcall/rowcall/checks/calendar"
	"github.com/rowcall/rowcall/checks/measure"
)

// All lists the rules. Of those that share a name, a check has the first that applies to it.
var All = []*Rule{TimeDistributionSize, VolumeByField, VolumeOfTable, WeekdayMedian, Freshness, Reconcile, Nulls, Share, Duplicates, Schema}

// Rule is one way to judge a table.
type Rule struct {
	Name  string
	About Subject
	// Keys are those beyond the keys of every check. A check needs one key from each list of Required.
	Keys     []Key
	Required [][]string
	// IsVolume is set if track_volume: false pauses the rule.
	IsVolume bool
	// IsSwept is set if the rule judges one count of the whole table for each UTC day, which the store keeps.
	IsSwept bool

	// countsRows is set if having no rows can fail, and hasPeers if inferred bounds hold a group against the others.
	countsRows, hasPeers bool

	applies  func(*Settings) bool   // nil for always
	fit      func(*Settings, Entry) // fills in defaults, and holds the keys against each other
	describe func(*Settings) string
	day      func(Case) calendar.Day
	needs    func(Case) Needs
	align    func([]measure.Answer) []measure.Answer // if set, matches the groups of several answers
	judge    func(Case, Facts) Finding
}

func (r *Rule) String() string {
	if r == nil {
		return ""
	}
	return r.Name
}

// CountsRows reports whether the rule judges how many rows came, or when, and not what is in them.
func (r *Rule) CountsRows() bool { return r.countsRows }

// Subject is what a rule's failures are about, and so what makes two of them the same.
type Subject int

// The subjects.
const (
	Days     Subject = iota // the day judged
	Segments                // each failing segment
	State                   // the table as it is now, until that changes
)

// Named returns the first rule of a name, or nil.
func Named(name string) *Rule {
	if i := slices.IndexFunc(All, func(r *Rule) bool { return r.Name == name }); i >= 0 {
		return All[i]
	}
	return nil
}

// Names lists what a config may write as rule.
func Names() (names []string) {
	for _, rule := range All {
		names = append(names, rule.Name)
	}
	return slices.Compact(names)
}

// Case is one check at one moment.
type Case struct {
	*Settings
	Table string
	Zone  *time.Location
	// Holidays is zero if the config names none.
	Holidays calendar.Holidays
	Clock    time.Time
	At       time.Time // the time judged
	// Loaded is the time up to which the table should be whole.
	Loaded time.Time
	// Replayed is the day that a backtest stands at the end of; nil in a run.
	Replayed *calendar.Day
	Past     Past
	// IsDrawn asks for the finding's All.
	IsDrawn bool

	among int // how many groups there are, if the case is that of one
}

// Needs is what must be known in order to judge a case.
type Needs struct {
	Queries []measure.Query
	// StoredDays asks for the stored counts of that many measured days, up to the case's Day.
	StoredDays int
}

// Facts meets a case's Needs.
type Facts struct {
	Answers []measure.Answer // one for each query
	History History
	// Ask answers what is too costly to need every time.
	Ask func(...measure.Query) []measure.Answer
}

// Day returns the day that the case judges.
func (c Case) Day() calendar.Day { return c.Rule.day(c) }

// Needs returns what Judge must be given.
func (c Case) Needs() Needs {
	if c.judgesDatedDays() {
		return c.widen(c.needs())
	}
	return c.needs()
}

func (c Case) needs() Needs {
	if c.GroupBy == nil || c.Bounds != Inferred || !c.Rule.hasPeers {
		return c.Rule.needs(c)
	}
	whole := c.Rule.needs(c.Whole()).Queries[0]
	return needing(whole, c.peersQuery(whole))
}

// Judge gives the verdict. It is Fail, and never Warn, for what lies outside the bounds.
func (c Case) Judge(facts Facts) Finding {
	finding := c.judge(facts)
	if plain := c; c.Rule.About == Days {
		if plain.Past = (Past{Kept: c.Past.Kept, AcceptedAt: c.Past.AcceptedAt}); c.Rule.countsRows && c.Past.adjusts() && finding.Again == nil && finding.Message != plain.judge(facts).Message {
			finding.Message += adjustedNote
		}
		if finding = c.remember(finding); !c.Rule.IsSwept {
			finding.Again = c.judgeAgain(finding, facts)
		}
	}
	if finding.Status == Fail && len(facts.Answers) > 0 && facts.Answers[0].IsDamaged {
		finding.Message += ". Older counts have changed too, so the baseline is as it was counted before; if that is meant, run with --refresh"
	}
	finding.Message, finding.Span = finding.Message+c.Suffix(), c.span(finding)
	return finding
}

func (c Case) span(f Finding) calendar.Span {
	switch {
	case f.Newest != nil:
		return calendar.Span{From: *f.Newest, To: c.Clock}
	case c.Rule.IsSwept && c.Comparison == AbsoluteValue:
		return calendar.Days(f.Day-calendar.Day(c.Window)+1, f.Day, time.UTC)
	case c.Rule.IsSwept: // A change lies between an earlier day's count and this one's.
		return calendar.Days(f.Day-calendar.Day(c.Window), f.Day, time.UTC)
	}
	return calendar.Days(f.Day-calendar.Day(max(c.Window, 1))+1, f.Day, c.Zone)
}

// Query starts a query for the rows that pass the check's filter.
func (c Case) Query() measure.Query {
	query := measure.Query{Field: c.Field, Now: c.At, LateBy: c.LateBy, By: c.GroupBy}
	if c.Filter != "" {
		query.Filters = c.Filters()[:1]
	}
	return query
}

func needing(queries ...measure.Query) Needs { return Needs{Queries: queries} }
