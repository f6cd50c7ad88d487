package main

import (
	"math"
	"math/rand/v2"
	"slices"
	"time"
)

const (
	hour = time.Hour
	day  = 24 * hour
	week = 7 * day

	// The two runs of each day.
	morning   = 7 * hour
	afternoon = 16 * hour
)

// The first rows, the time of init, and the end. All are on Mondays.
var (
	founding = on("2025-09-15")
	opening  = on("2026-04-13").Add(morning)
	closing  = on("2026-06-01")
)

// German public holidays. The last three come after init.
var holidays = []string{"2025-10-03", "2025-12-25", "2025-12-26", "2026-01-01", "2026-04-03", "2026-04-06", "2026-05-01", "2026-05-14", "2026-05-25"}

func on(date string) time.Time {
	t, err := time.Parse(time.DateOnly, date)
	if err != nil {
		panic(err)
	}
	return t
}

func runTimes() (times []time.Time) {
	for date := opening.Truncate(day); date.Before(closing); date = date.Add(day) {
		times = append(times, date.Add(morning), date.Add(afternoon))
	}
	return times
}

// volume gives a day's ordinary number of rows.
type volume func(date time.Time) float64

// weekly has one number of rows for Monday to Friday, and one for the weekend.
func weekly(weekday, weekend float64) volume {
	return func(date time.Time) float64 {
		if date.Weekday() == time.Saturday || date.Weekday() == time.Sunday {
			return weekend
		}
		return weekday
	}
}

func daily(rows float64) volume { return weekly(rows, rows) }

func (v volume) growing(percentADay float64) volume {
	return func(date time.Time) float64 {
		return v(date) * math.Pow(1+percentADay/100, float64(date.Sub(opening)/day))
	}
}

func (v volume) only(keeps func(date time.Time) bool) volume {
	return func(date time.Time) float64 {
		if keeps(date) {
			return v(date)
		}
		return 0
	}
}

func isNoHoliday(date time.Time) bool { return !slices.Contains(holidays, date.Format(time.DateOnly)) }

// batch is a share of a day's rows, which happened in one span and land together.
type batch struct {
	from, to, lands time.Time
	share           float64
}

// schedule gives the batches of a day's rows.
type schedule func(date time.Time, random *rand.Rand) []batch

// once lands a whole day between two times after its start.
func once(earliest, latest time.Duration) schedule {
	return func(date time.Time, random *rand.Rand) []batch {
		after := earliest + time.Duration(random.Float64()*float64(latest-earliest))
		return []batch{{date, date.Add(day), date.Add(after), 1}}
	}
}

// every lands each span ten minutes after its end. At a tide of 1 there are no rows in the dead of night, and at 0 it is as busy as noon.
func every(span time.Duration, tide float64) schedule {
	return func(date time.Time, _ *rand.Rand) (batches []batch) {
		for from := time.Duration(0); from < day; from += span {
			share := (1 - tide*math.Cos(2*math.Pi*(from.Hours()-2)/24)) * span.Hours() / 24
			batches = append(batches, batch{date.Add(from), date.Add(from + span), date.Add(from + span + 10*time.Minute), share})
		}
		return batches
	}
}

// trickling lands a day's rows in shares, on the nights that follow.
func trickling(shares ...float64) schedule {
	return func(date time.Time, _ *rand.Rand) (batches []batch) {
		for i, share := range shares {
			batches = append(batches, batch{date, date.Add(day), date.AddDate(0, 0, 1+i).Add(4 * hour), share})
		}
		return batches
	}
}
