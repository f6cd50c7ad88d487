package explain

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/rowcall/rowcall/checks"
	"github.com/rowcall/rowcall/checks/calendar"
	"github.com/rowcall/rowcall/checks/measure"
	"github.com/rowcall/rowcall/checks/rules"
	"github.com/rowcall/rowcall/internal/lifecycle"
)

// Question is some rows of a table, whose count is to be explained.
type Question struct {
	Table *checks.Table
	Check *checks.Check // whose filter and exclusions hold; nil for all rows
	// Field dates the rows. It defaults to the check's, and then to the only one that the table's checks name.
	Field string
	// By names columns to slice by. With Pick, others that suit are added.
	By   []string
	Pick bool

	// spans are explained in turn, until one has changed.
	spans []calendar.Span
	// interval is set where they are months or years, and not compared by weekday.
	interval calendar.Interval
}

// Named returns the columns whose values the config lets be stored and sent: the check's groups, and the table's explain_by.
func (q Question) Named() []string {
	if q.Check == nil {
		return q.Table.ExplainBy
	}
	return slices.Concat(q.Check.GroupBy, q.Table.ExplainBy)
}

// On returns the question about one day.
func (q Question) On(day calendar.Day) Question {
	q.spans, q.interval = []calendar.Span{calendar.Days(day, day, q.Table.Zone)}, ""
	return q
}

// OfAnomaly asks about an anomaly's days or segments: those that are still wrong, or else all.
func OfAnomaly(config *checks.Config, a lifecycle.Anomaly) (Question, error) {
	check := config.Check(a.Check)
	if check == nil || check.Table.Key != a.Table || check.Rule.Name != a.Rule {
		return Question{}, checks.Mistake("the check %q of anomaly %d is no longer in the config; rowcall explain --table KEY --day DAY needs none", a.Check, a.ID)
	}
	var wrong []rules.Segment
	isRepaired := !slices.ContainsFunc(a.Segments, func(s lifecycle.Segment) bool { return !s.Repaired })
	for _, s := range a.Segments {
		if !s.Repaired || isRepaired {
			wrong = append(wrong, rules.Segment{Start: s.Start, At: s.At, To: s.To})
		}
	}
	return ofFailure(check, wrong, a.Since, a.Day)
}

// OfResult asks about a failure.
func OfResult(check *checks.Check, r checks.Result) (Question, error) {
	return ofFailure(check, r.Failing(check.Rule.About), r.Span.From, r.Day)
}

// ofFailure asks about the start of the latest run of wrong days or segments, so that what came before is sound.
func ofFailure(check *checks.Check, wrong []rules.Segment, since time.Time, day calendar.Day) (Question, error) {
	q, zone := Question{Table: check.Table, Check: check}, check.Table.Zone
	for i := len(wrong) - 1; i > 0; i-- {
		if wrong[i-1].To.Before(wrong[i].At) {
			wrong = wrong[i:]
			break
		}
	}
	if len(wrong) > 0 && check.Rule.About == rules.Days {
		day = wrong[0].Day()
	}
	window := func(last calendar.Day) calendar.Span {
		return calendar.Days(last-calendar.Day(max(check.Window, 1))+1, last, zone)
	}
	switch check.Rule {
	case rules.VolumeByField, rules.WeekdayMedian:
		q.spans = []calendar.Span{window(day)}
	case rules.VolumeOfTable: // A day's count has the rows of the day before, or else its own.
		q.spans = []calendar.Span{window(day - 1), window(day)}
	case rules.Freshness: // If the day of the newest row is whole, the silence began on the next that is due.
		day = calendar.DayOf(since, zone)
		next := day + 1
		for check.Exclude.Has(next) && next < day+366 {
			next++
		}
		q.spans = []calendar.Span{window(day), window(next)}
	case rules.TimeDistributionSize, rules.Reconcile:
		if check.Field == "" {
			q.spans = []calendar.Span{{}}
			break
		} else if len(wrong) == 0 {
			return q, checks.Mistake("the check %q named no segment; name the day with --day", check.ID)
		}
		span := calendar.Span{From: wrong[0].At, To: wrong[0].To}
		switch check.Interval {
		case calendar.Hourly:
			span.To = wrong[min(len(wrong), 24)-1].To
		case calendar.Monthly, calendar.Yearly:
			q.interval = check.Interval
		default:
		}
		q.spans = []calendar.Span{span}
	default:
		return q, checks.Mistake("the check %q has the rule %s, and only counts of rows, their freshness and a reconcile can be explained", check.ID, check.Rule)
	}
	return q, nil
}

// query returns what to count, apart from the spans.
func (q Question) query(now time.Time) (measure.Query, error) {
	query := measure.Query{Field: q.Field, Now: now, Exclude: q.Table.Exclude}
	if q.Check != nil {
		query.Filters, query.Exclude = q.Check.Case(checks.Moment{Clock: now}).Query().Filters, q.Check.Exclude
		query.Field = cmp.Or(q.Field, q.Check.Field)
	}
	if query.Field != "" || q.isReconcile() {
		return query, nil
	}
	var fields []string
	for _, check := range q.Table.Checks {
		if check.Field != "" && check.State != checks.Archived && !slices.Contains(fields, check.Field) {
			fields = append(fields, check.Field)
		}
	}
	switch len(fields) {
	case 0:
		return query, checks.Mistake("no check of the table %q says which column dates its rows; name it with --field", q.Table.Key)
	case 1:
		query.Field = fields[0]
		return query, nil
	}
	return query, checks.Mistake("the checks of the table %q date its rows by %s; choose one with --field", q.Table.Key, strings.Join(fields, " and "))
}

// How many earlier spans make the expectation, and how many are tried in order to find those.
const (
	earlierDays  = 6
	earlierSpans = 4
	triedSpans   = 26
)

// earlier returns the spans to compare one with, newest first: the same time of earlier weeks, or the months or years before.
func (q Question) earlier(span calendar.Span, exclude calendar.Exclusions) (spans []calendar.Span) {
	zone := q.Table.Zone
	first, last := daysOf(span, zone)
	if q.interval != "" {
		for _, start := range slices.Backward(q.interval.Last(earlierSpans, span.From, zone)) {
			end, soFar := q.interval.End(start, zone), daysBefore(span.To, first-calendar.DayOf(start, zone), zone)
			if span.To.Before(q.interval.End(span.From, zone)) && soFar.Before(end) {
				end = soFar
			}
			spans = append(spans, calendar.Span{From: start, To: end})
		}
		return spans
	}
	wanted, step := earlierDays, (last-first)/7*7+7
	if last-first > 1 {
		wanted = earlierSpans
	}
	for back := step; len(spans) < wanted && back <= triedSpans*step; back += step {
		isOff := func(day calendar.Day) bool {
			return q.Table.Holidays.Has(day-back) || exclude.Has(day-back) && !exclude.Has(day)
		}
		if last-first > 1 || !isOff(first) && !isOff(last) {
			spans = append(spans, calendar.Span{From: daysBefore(span.From, back, zone), To: daysBefore(span.To, back, zone)})
		}
	}
	return spans
}

func daysOf(span calendar.Span, zone *time.Location) (first, last calendar.Day) {
	return calendar.DayOf(span.From, zone), calendar.DayOf(span.To.Add(-time.Microsecond), zone)
}

// daysBefore keeps the time that local clocks show.
func daysBefore(t time.Time, days calendar.Day, zone *time.Location) time.Time {
	if day := calendar.DayOf(t, zone); t.Equal(day.Start(zone)) {
		return (day - days).Start(zone)
	}
	return t.In(zone).AddDate(0, 0, -int(days))
}
