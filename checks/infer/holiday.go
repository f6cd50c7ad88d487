package infer

import (
	"math"
	"slices"
	"sync"
	"time"

	"github.com/rowcall/rowcall/checks/calendar"
	"github.com/rowcall/rowcall/checks/measure"
)

const (
	dipSurprise = -2       // from which a day is a dip
	keptShare   = 0.45     // of its country's holidays, on which a table that keeps them dips
	namedShare  = 1. / 3   // of its usual rows, that a named holiday may leave any table
	leastFit    = 2.4      // the log-likelihood ratio from which a country's holidays explain a table's dips
	closeFit    = 1.0      // countries that fit within this of the best cannot be told from it
	seenToEase  = 8 * week // days of history, before dips are believed
	// headStart is the fit that the United States begin with. Their list has many days on which most people work,
	// so a short history would otherwise point to any country but them.
	headStart = 2.3
)

var countries = sync.OnceValue(func() (all []calendar.Holidays) {
	for _, code := range calendar.Countries() {
		holidays, _ := calendar.HolidaysOf(code)
		all = append(all, holidays)
	}
	return all
})

// daysOff is the holidays that a table keeps. The zero value has none.
type daysOff struct {
	calendars []calendar.Holidays
	isNamed   bool
}

// daysOffOf returns the named holidays, or else those of the countries that best explain the survey's dips.
func daysOffOf(s survey, named calendar.Holidays) daysOff {
	if !named.IsZero() {
		return daysOff{[]calendar.Holidays{named}, true}
	}
	var days, dips float64
	for _, k := range s.marks {
		if k.isWorkday() {
			if days++; k.isDip() {
				dips++
			}
		}
	}
	if len(s.marks) < seenToEase || dips == 0 {
		return daysOff{}
	}
	chance := min((dips+1)/days, keptShare)
	forDip, forOther := math.Log(keptShare/chance), math.Log((1-keptShare)/(1-chance))
	fits := make([]float64, len(countries()))
	fits[slices.IndexFunc(countries(), func(h calendar.Holidays) bool { return h.Codes()[0] == "US" })] = headStart
	for _, k := range s.marks {
		if !k.isWorkday() {
			continue
		}
		weight := forOther
		if k.isDip() {
			weight = forDip
		}
		for i := range fits {
			if countries()[i].Has(k.day) {
				fits[i] += weight
			}
		}
	}
	var off daysOff
	for i, fit := range fits {
		if fit >= max(leastFit, slices.Max(fits)-closeFit) {
			off.calendars = append(off.calendars, countries()[i])
		}
	}
	return off
}

// HolidaysWithoutRows returns the holidays that have left a table's days empty, if there are such.
func HolidaysWithoutRows(days measure.Tallies, zone *time.Location) calendar.Holidays {
	if len(days) == 0 {
		return calendar.Holidays{}
	}
	var history []Point
	for day := calendar.DayOf(days[0].Start, zone); day <= calendar.DayOf(days[len(days)-1].Start, zone); day++ {
		history = append(history, Point{day, days.At(day.Start(zone)).Rows})
	}
	s := surveyOf(history)
	off := daysOffOf(s, calendar.Holidays{})
	if _, mayBeEmpty := off.share(s); !mayBeEmpty {
		return calendar.Holidays{}
	}
	var codes []string
	for _, country := range off.calendars {
		codes = append(codes, country.Codes()...)
	}
	holidays, _ := calendar.HolidaysOf(codes...)
	return holidays
}

func (k mark) isWorkday() bool { return k.usual > 0 && !isWeekend(k.day) }
func (k mark) isDip() bool     { return k.surprise <= dipSurprise }

// isHoliday reports whether a day is one in half or more of the calendars.
func (d daysOff) isHoliday(day calendar.Day) bool {
	var n int
	for i := range d.calendars {
		if d.calendars[i].Has(day) {
			n++
		}
	}
	return n > 0 && 2*n >= len(d.calendars)
}

// reason says why a day may be quiet, or is empty. Many take off the days from Christmas Eve to 2 January,
// and a day between a holiday and a weekend.
func (d daysOff) reason(day calendar.Day) string {
	if d.calendars == nil {
		return ""
	}
	_, month, date := day.UTC().Date()
	switch on := day.Weekday(); {
	case d.isHoliday(day):
		return "a holiday"
	case month == time.December && date >= 24, month == time.January && date <= 2,
		on == time.Friday && d.isHoliday(day-1), on == time.Monday && d.isHoliday(day+1):
		return "a day next to a holiday"
	}
	return ""
}

// without returns a history without its days off, unless only they have rows.
func (d daysOff) without(history []Point) []Point {
	others := slices.DeleteFunc(slices.Clone(history), func(p Point) bool { return d.reason(p.Day) != "" })
	if !slices.ContainsFunc(others, func(p Point) bool { return p.Count > 0 }) {
		return history
	}
	return others
}

// share returns the least share of its usual rows that a holiday may leave, and whether it may leave none.
// One empty holiday may have been an outage.
func (d daysOff) share(s survey) (share float64, mayBeEmpty bool) {
	var dips []float64
	var seen, empty int
	for _, k := range s.marks {
		if !k.isWorkday() || !d.isHoliday(k.day) {
			continue
		}
		if seen++; k.count == 0 {
			empty++
		} else if k.isDip() {
			dips = append(dips, k.count/k.usual)
		}
	}
	if share = 1; d.isNamed {
		share = namedShare
	}
	if slices.Sort(dips); dips != nil {
		share = min(share, dips[len(dips)/4])
	}
	return share, empty >= 2 && 3*empty >= seen || d.isNamed && empty > 0 && empty == seen
}
