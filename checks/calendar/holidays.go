package calendar

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/rickar/cal/v2"
)

// Holidays are known from 1970 up to this day.
var holidaysEnd = Date(2100, time.January, 1)

// blockDays is how many days' holidays are worked out together, when one of them is first asked for.
const blockDays = 512

type daysOff []func() []bool

// Holidays are the public holidays of some countries, with the weekdays that are given off in their place.
// The zero value has none.
type Holidays struct {
	codes []string // sorted
	off   *daysOff // shared
}

// Countries lists the codes of the countries whose holidays are known, in order.
func Countries() []string { return slices.Sorted(maps.Keys(countries)) }

var knownHolidays sync.Map // by their codes

// HolidaysOf returns the holidays of countries such as DE, or of states such as DE-BY, in any letter case.
func HolidaysOf(codes ...string) (Holidays, error) {
	var h Holidays
	var all []*cal.Holiday
	for _, written := range codes {
		code := strings.ToUpper(written)
		own := slices.Concat(countries[code], regions[code])
		if own == nil {
			return Holidays{}, fmt.Errorf("the holidays of %.20q are not known, only those of %s, and of states such as AU-NSW and DE-BY",
				written, strings.Join(Countries(), ", "))
		}
		h.codes, all = withSorted(h.codes, code), append(all, own...)
	}
	if h.IsZero() {
		return h, nil
	}
	key := strings.Join(h.codes, " ")
	known, found := knownHolidays.Load(key)
	if !found {
		known, _ = knownHolidays.LoadOrStore(key, daysOffOf(all))
	}
	h.off = known.(*daysOff)
	return h, nil
}

func daysOffOf(all []*cal.Holiday) *daysOff {
	var blocks daysOff
	for first := Day(0); first < holidaysEnd; first += blockDays {
		blocks = append(blocks, sync.OnceValue(func() []bool { return blockFrom(first, all) }))
	}
	return &blocks
}

func blockFrom(first Day, all []*cal.Holiday) []bool {
	const shift = 7 // A day off may lie in the year before its holiday, or the year after.
	isOff := make([]bool, blockDays)
	for year := (first - shift).UTC().Year(); year <= (first + blockDays + shift).UTC().Year(); year++ {
		for _, holiday := range all {
			actual, observed := holiday.Calc(year)
			for _, midnight := range []time.Time{actual, observed} {
				// The library works in the host's zone, whose clocks may skip a midnight.
				if i := DayOf(midnight.Add(12*time.Hour), midnight.Location()) - first; i >= 0 && i < blockDays {
					isOff[i] = true
				}
			}
		}
	}
	return isOff
}

// Codes returns the codes of the countries, in order.
func (h Holidays) Codes() []string { return h.codes }

// IsZero reports whether no country is named.
func (h Holidays) IsZero() bool { return len(h.codes) == 0 }

// Has reports whether day is a holiday in any of the countries.
func (h Holidays) Has(day Day) bool {
	return h.off != nil && day >= 0 && day < holidaysEnd && (*h.off)[day/blockDays]()[day%blockDays]
}
