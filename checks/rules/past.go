package rules

import (
	"slices"
	"time"

	"github.com/rowcall/rowcall/checks/calendar"
	"github.com/rowcall/rowcall/checks/infer"
	"github.com/rowcall/rowcall/checks/measure"
)

// RepairDays is how far back a run looks for repairs.
const RepairDays = 35

// Past is what a store knows of a check. Hooks and backtests have none.
type Past struct {
	// Wrong is the days or segments that failed and have not been whole since, oldest first.
	Wrong []Segment
	// Stuck is the latest of them, if it has too few rows and its anomaly is open and ongoing.
	Stuck *Segment
	// JudgedSince is the first day on which the check, as it is now, had the history that it needs; 0 if there is none.
	JudgedSince calendar.Day
	Muted       []calendar.Day // on which it failed while muted, ascending
	Settled     []Stretch      // incidents that were repaired, or accepted once they were over
	Levels      []Level        // oldest first
	AcceptedAt  time.Time      // when a person last accepted an anomaly
	Loading     infer.Loading  // what runs of inferred freshness saw
	Kept        Kept
}

// Stretch is the days from First through Last.
type Stretch struct{ First, Last calendar.Day }

// Level is days whose rows were accepted as the new normal.
type Level struct {
	Stretch
	IsEmpty bool
	Span    calendar.Span // from its first segment through its last; zero for whole days
	// IsShared is set if only another check of the table failed on it. This one takes it where its own rows clearly show it.
	IsShared bool
	Groups   []measure.Group // that failed on it, if any did
}

func (l Level) span(zone *time.Location) calendar.Span {
	if l.Span.To.IsZero() {
		return calendar.Days(l.First, l.Last, zone)
	}
	return l.Span
}

// adjusts reports whether the past changes any baseline.
func (p Past) adjusts() bool { return len(p.Muted)+len(p.Settled)+len(p.Levels) > 0 }

// wrong returns what to judge again: that of Past.Wrong which is recent, and was over by the time judged.
func (c Case) wrong() []Segment {
	oldest := c.At.Add(-RepairDays * 24 * time.Hour)
	return slices.DeleteFunc(slices.Clone(c.Past.Wrong), func(s Segment) bool {
		if c.Rule.About == Segments {
			return s.To.Before(oldest) || s.To.After(c.At.Add(-c.LateBy))
		}
		return s.To.Before(oldest) || s.Day() >= c.Day()
	})
}

// on returns the case that judges an earlier day by its field.
func (c Case) on(day calendar.Day) Case {
	strict := *c.Settings
	strict.Tolerance = 0
	c.Settings, c.Loaded = &strict, (day + 1).Start(c.Zone)
	return c
}

// learns reports whether the check's bounds come from history.
func (c Case) learns() bool { return c.Bounds == Inferred || c.Limit != "" }

func (c Case) judgesDatedDays() bool { return c.Rule.About == Days && c.Field != "" }

// widen makes the queries of a rule that judges dated days serve the earlier days too.
func (c Case) widen(needs Needs) Needs {
	wrong := c.wrong()
	for i := range needs.Queries {
		query := &needs.Queries[i]
		if query.Grain == "" {
			continue
		}
		if len(wrong) > 0 {
			query.Span = query.Span.Union(c.on(wrong[0].Day()).needs().Queries[i].Span)
		}
		if query.Judged != nil {
			query.Span.From = c.reachingPast(calendar.DayOf(query.Span.From, c.Zone)).Start(c.Zone)
			query.Judged = append(spansOf(wrong), query.Judged...)
		}
	}
	return needs
}

// reachingPast moves the first day of a history back, as far as it takes to know what was usual before its muted and accepted days.
func (c Case) reachingPast(first calendar.Day) calendar.Day {
	earliest := first
	for _, s := range c.Past.stretches() {
		if s.Last >= first {
			earliest = min(earliest, s.First-calendar.Day(c.Window)-usualDays)
		}
	}
	return earliest
}

func spansOf(segments []Segment) (spans []calendar.Span) {
	for _, s := range segments {
		spans = append(spans, calendar.Span{From: s.At, To: s.To})
	}
	return spans
}

// judgeAgain returns the verdicts on the earlier days that were wrong.
func (c Case) judgeAgain(present Finding, facts Facts) (again []Segment) {
	ask, hasDays := facts.Ask, c.Field != "" && c.needs().Queries[0].Grain != ""
	facts.Ask = askNothing
	for _, was := range c.wrong() {
		finding, earlier := present, c.on(was.Day()) // Without a field, only the present can be judged.
		if c.Field != "" && !hasDays {
			// Each window costs a statement, so the later ones wait for the earliest to be repaired.
			if len(again) > 0 && again[len(again)-1].Kind != "" {
				break
			}
			facts.Answers = ask(earlier.needs().Queries...)
		}
		if c.Field != "" {
			finding = earlier.judge(facts)
		}
		switch {
		case finding.Status == Pass || c.Exclude.Has(was.Day()):
			again = append(again, Segment{Start: was.Start})
		case finding.Status == Fail && c.Field != "":
			finding.Span = c.span(finding)
			again = append(again, finding.asSegment())
		}
	}
	return again
}

// remember corrects a verdict by what went before: no rows is a pass only where that was accepted, and
// neither an outage that goes on nor a lost history ever becomes one by itself.
func (c Case) remember(f Finding) Finding {
	if f.Count == nil && !f.lacksHistory || f.FromStore || c.Rule.IsSwept && c.Exclude.Has(calendar.DayOf(c.Clock, c.Zone)) {
		return f
	}
	var level Level
	for _, own := range c.Past.Levels {
		if !own.IsShared {
			level = own
		}
	}
	isRelearning := f.Day >= level.First && f.Day <= level.Last+calendar.Day(infer.MinHistory+c.Window+BurstDays)
	stuck := c.Past.Stuck
	switch {
	case len(f.FailingGroups()) > 0:
	case f.Status == Fail && c.Rule.countsRows && c.learns() && f.Baseline == nil && (isRelearning || level.IsEmpty && *f.Count == 0) && level.IsEmpty == (*f.Count == 0):
		f.Status, f.Message = Skipped, f.Message+", which was accepted"
	case f.Status == Fail || f.Status == Tolerated:
	case f.lacksHistory && c.Past.JudgedSince != 0 && f.Day >= c.Past.JudgedSince && !isRelearning:
		f.Status, f.Message = Fail, f.Message+c.lostHistoryText()
	case !c.Rule.countsRows || stuck == nil || f.Day < stuck.Day():
	case c.Rule.IsSwept && *f.Count <= stuck.Count:
		f.Status, f.isCarried, f.Message = Fail, true, f.Message+"; but it has gained no rows since it failed on "+stuck.Start
	case !c.Rule.IsSwept && *f.Count == 0 && stuck.Count == 0:
		f.Status, f.isCarried, f.Message = Fail, true, f.Message+"; but it has had no rows since it failed on "+stuck.Start
	}
	f.HasHistory = c.learns() && f.Baseline != nil
	return f
}

func (c Case) lostHistoryText() string {
	return ", though it had enough on " + c.Past.JudgedSince.String() + ": its history was lost"
}
