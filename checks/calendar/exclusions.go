package calendar

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
)

// maxDates limits the dates of one list, with those in its ranges.
const maxDates = 10_000

// The entries that are words, apart from the weekdays.
const (
	monthStart = "month_start"
	monthEnd   = "month_end"
	holidays   = "holidays"
)

// Exclusions are the local days that a check ignores. The zero value excludes nothing.
type Exclusions struct {
	Weekdays             []time.Weekday // sorted
	Dates                []Day          // sorted, with those of ranges
	Yearly               []int          // sorted, each 100 times the month plus the day
	MonthStart, MonthEnd bool

	holidays Holidays // see In
	entries  []string // all but the weekdays, sorted
}

// ExclusionWords lists the entries that are words.
func ExclusionWords() (words []string) {
	for weekday := time.Sunday; weekday <= time.Saturday; weekday++ {
		words = append(words, strings.ToLower(weekday.String()))
	}
	return append(words, monthStart, monthEnd, holidays)
}

// Add takes an entry: one of ExclusionWords in any letter case, 2026-12-25, 12-25, or a range of either kind of date.
func (e *Exclusions) Add(entry string) error {
	word := strings.ToLower(entry)
	switch i := slices.Index(ExclusionWords(), word); {
	case i < 0:
		if err := e.addDates(entry); err != nil {
			return err
		}
	case i < 7:
		weekdays := withSorted(slices.Clone(e.Weekdays), time.Weekday(i))
		if len(weekdays) == 7 {
			return fmt.Errorf("with %s, every day of the week is excluded", entry)
		}
		e.Weekdays = weekdays
		return nil
	}
	e.MonthStart, e.MonthEnd, e.entries = e.MonthStart || word == monthStart, e.MonthEnd || word == monthEnd, withSorted(e.entries, word)
	return nil
}

func (e *Exclusions) addDates(entry string) error {
	from, to, isRange := strings.Cut(entry, "..")
	if !isRange {
		to = from
	}
	var year string
	if len(from) == len("12-25") {
		year = "2000-" // it has a 29 February
	}
	first, firstErr := ParseDay(year + from)
	last, lastErr := ParseDay(year + to)
	switch {
	case firstErr != nil || lastErr != nil:
		return fmt.Errorf("%q is not a weekday, a date such as 2026-12-25 or 12-25, a range such as 2026-12-24..2027-01-02, %s, %s or %s",
			entry, monthStart, monthEnd, holidays)
	case year != "":
		for day := Date(2000, time.January, 1); day <= Date(2000, time.December, 31); day++ {
			if first <= day && day <= last || last < first && (first <= day || day <= last) {
				e.Yearly = withSorted(e.Yearly, monthAndDay(day))
			}
		}
	case last < first:
		return fmt.Errorf("the range %s ends before it begins", entry)
	case len(e.Dates)+int(last-first) >= maxDates:
		return fmt.Errorf("with %s, more than the limit of %d dates are excluded", entry, maxDates)
	default:
		for day := first; day <= last; day++ {
			e.Dates = withSorted(e.Dates, day)
		}
	}
	return nil
}

func monthAndDay(day Day) int {
	_, month, date := day.UTC().Date()
	return 100*int(month) + date
}

func withSorted[T cmp.Ordered](sorted []T, value T) []T {
	at, found := slices.BinarySearch(sorted, value)
	if found {
		return sorted
	}
	return slices.Insert(sorted, at, value)
}

func union[T cmp.Ordered](a, b []T) []T {
	if len(b) == 0 {
		return a
	}
	all := slices.Concat(a, b)
	slices.Sort(all)
	return slices.Compact(all)
}

// And returns the entries of both. Follow it with In.
func (e Exclusions) And(other Exclusions) Exclusions {
	return Exclusions{
		Weekdays: union(e.Weekdays, other.Weekdays), Dates: union(e.Dates, other.Dates), Yearly: union(e.Yearly, other.Yearly),
		MonthStart: e.MonthStart || other.MonthStart, MonthEnd: e.MonthEnd || other.MonthEnd, entries: union(e.entries, other.entries),
	}
}

// NamesHolidays reports whether holidays is among the entries.
func (e Exclusions) NamesHolidays() bool {
	_, found := slices.BinarySearch(e.entries, holidays)
	return found
}

// In says what the entry holidays stands for. It refuses exclusions that leave no day in some year, from which
// StepBack might never return.
func (e Exclusions) In(h Holidays) (Exclusions, error) {
	if e.NamesHolidays() {
		e.holidays = h
	}
	recurring := e
	recurring.Dates = nil
	for year := 2001; year <= 2028 && (e.Recurs() || len(e.Weekdays) == 7); year++ { // these have every calendar that a year can have
		day, end := Date(year, time.January, 1), Date(year+1, time.January, 1)
		for recurring.Has(day) {
			if day++; day == end {
				return Exclusions{}, errors.New("leaves no day of the year to judge")
			}
		}
	}
	return e, nil
}

// Entries returns the exclusions as a config spells them.
func (e Exclusions) Entries() []string {
	var entries []string
	for _, weekday := range e.Weekdays {
		entries = append(entries, strings.ToLower(weekday.String()))
	}
	return append(entries, e.entries...)
}

// IsZero reports whether nothing is excluded.
func (e Exclusions) IsZero() bool { return len(e.Weekdays)+len(e.Dates) == 0 && !e.Recurs() }

// Recurs reports whether any days are excluded in every month or year.
func (e Exclusions) Recurs() bool {
	return len(e.Yearly) > 0 || e.MonthStart || e.MonthEnd || e.HasHolidays()
}

// HasHolidays reports whether any holidays are excluded.
func (e Exclusions) HasHolidays() bool { return !e.holidays.IsZero() }

// Has reports whether day is excluded.
func (e Exclusions) Has(day Day) bool {
	if _, listed := slices.BinarySearch(e.Dates, day); listed || e.holidays.Has(day) {
		return true
	}
	return len(e.Weekdays) > 0 && slices.Contains(e.Weekdays, day.Weekday()) ||
		len(e.Yearly) > 0 && slices.Contains(e.Yearly, monthAndDay(day)) ||
		e.MonthStart && day.UTC().Day() == 1 || e.MonthEnd && (day+1).UTC().Day() == 1
}

// Listed returns the excluded days that no formula gives, in order: the Dates, and the holidays in or next to a span.
func (e Exclusions) Listed(span Span) []Day {
	if e.holidays.IsZero() {
		return e.Dates
	}
	first, end := max(0, DayOf(span.From, time.UTC)-1), holidaysEnd
	if !span.To.IsZero() {
		end = min(end, DayOf(span.To, time.UTC)+2)
	}
	var days []Day
	for day := first; day < end; day++ {
		if e.holidays.Has(day) {
			days = append(days, day)
		}
	}
	return union(e.Dates, days)
}

// StepBack returns the latest day, no later than day, that is not excluded.
func (e Exclusions) StepBack(day Day) Day {
	for e.Has(day) {
		day--
	}
	return day
}

// Reach returns a number of days in a row that is sure to hold n which are not excluded.
func (e Exclusions) Reach(n int) (days int) {
	n, e.Dates = n+len(e.Dates), nil
	start := Date(2000, time.January, 1)
	end := start + 7
	if e.Recurs() {
		end = holidaysEnd
	}
	for first, next, open := start, start, 0; first < end; first++ {
		for ; open < n; next++ {
			if !e.Has(next) {
				open++
			}
		}
		if days = max(days, int(next-first)); !e.Has(first) {
			open--
		}
	}
	return days
}

// Elapsed returns the time from since to until that is not on an excluded day. It is never negative.
// The result is in seconds because a stale placeholder date can lie beyond the reach of time.Duration.
func (e Exclusions) Elapsed(since, until time.Time, zone *time.Location) float64 {
	if !since.Before(until) {
		return 0
	}
	seconds, micros := until.Unix()-since.Unix(), int64(until.Nanosecond()-since.Nanosecond())/1e3
	micros += seconds * 1e6
	for day, last := DayOf(since, zone), DayOf(until, zone); day <= last; day++ {
		if e.Has(day) {
			micros -= min((day+1).Start(zone).UnixMicro(), until.UnixMicro()) - max(day.Start(zone).UnixMicro(), since.UnixMicro())
		}
	}
	return float64(max(micros, 0)) / 1e6
}
