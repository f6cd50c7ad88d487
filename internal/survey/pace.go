package survey

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"time"

	"github.com/rowcall/rowcall/checks/calendar"
	"github.com/rowcall/rowcall/checks/measure"
	"github.com/rowcall/rowcall/compiler"
	"github.com/rowcall/rowcall/internal/english"
)

// This file finds how often a table is loaded, and how long after their own time its rows arrive.

const day = 24 * time.Hour

// pace is how a table is loaded.
type pace int

const (
	undated  pace = iota
	dead          // no longer
	reloaded      // whole, each time
	changing      // by updates to its rows
	daily
	weekly
	fortnightly
	monthly
	seldom // a row now and then
)

func (s *study) paceOf(c *candidate) pace {
	if c == nil {
		return undated
	} else if c.rows == 0 {
		return dead
	}
	gaps := []float64{1}
	for i := 1; i < len(c.days); i++ {
		gaps = append(gaps, math.Round(c.days[i].Start.Sub(c.days[i-1].Start).Hours()/24))
	}
	silence, usual := s.now.Sub(c.newest()).Hours()/24, quantile(gaps[min(1, len(gaps)-1):], 0.5)
	switch {
	case silence > max(14, 3*slices.Max(gaps)) && (len(gaps) > 1 || silence > 45):
		return dead
	case c.role == moving:
		return changing
	case len(c.days) <= 2 && (c.role == loading || c.isBatched() && !c.isDate) && c.newest().Sub(c.hours[0].Start) < day/2 && s.rows() == c.rows:
		return reloaded
	case c.rows < 3*int64(len(c.days)) && slices.Max(gaps) > 3:
		return seldom
	case usual > 20:
		return monthly
	case usual > 10:
		return fortnightly
	case usual > 4:
		return weekly
	}
	return daily
}

// rows counts the whole table. It is -1 if that fails.
func (s *study) rows() int64 {
	reply := s.table.Ask(s.ctx, compiler.Question{})[0]
	if reply.Err != nil {
		return -1
	}
	return reply.Rows
}

func quantile[T float64 | time.Duration](values []T, share float64) T {
	return slices.Sorted(slices.Values(values))[int(share*float64(len(values)-1)+0.5)]
}

// lag is how long after a day's end its rows are in.
type lag struct {
	wait       time.Duration
	why        string
	mayBeFault bool
	// isStream is set if rows are known to be loaded all day, and tail is then how long the last take.
	isStream bool
	tail     time.Duration
	// varies is set if loads are known to land at hours that differ from day to day.
	varies bool
}

// lagOf trusts a load time, unless the newest days show that it moves when rows are updated.
func (s *study) lagOf(field, loaded *candidate, pace pace) lag {
	seen, isKnown := s.lagOfNewest(field)
	arrivals := s.arrivals(field, loaded, pace)
	if len(arrivals) < 2 {
		return seen
	}
	waits := func(share float64) (all []time.Duration) {
		for day, some := range arrivals {
			all = append(all, arrivedBy(some, share).Sub((day + 1).Start(s.table.Zone)))
		}
		return all
	}
	all := waits(0.95)
	later := s.now.Sub(s.today.Start(s.table.Zone)) + day/2
	// Where the load time says that a quarter is still to come, a busy day with that missing must not pass for a whole one.
	if isKnown && seen.wait == 0 && quantile(all, 0.5) > later && (quantile(waits(0.75), 0.5) <= later || s.isAbove(field, s.today-1, wholeShare)) {
		all = waits(0.5)
	}
	spread := min(quantile(all, 0.9)-quantile(all, 0.5), 3*time.Hour)
	usual, varies := quantile(all, 0.75), spread > time.Hour
	if varies { // A few weeks do not show the slowest load.
		usual = quantile(all, 0.9)
	}
	wait := (max(usual, 0) + spread + 15*time.Minute).Truncate(15 * time.Minute)
	if wait > 8*day {
		return seen
	}
	var loads []float64
	for _, some := range arrivals {
		loads = append(loads, float64(len(some)))
	}
	measured := lag{wait: wait, varies: varies, tail: max(quantile(waits(0.995), 0.9), 0), isStream: !field.isDate && quantile(loads, 0.5) >= 8 && quantile(waits(0.5), 0.5) < 0}
	measured.why = fmt.Sprintf("By %s, a day's rows are in within %s of its end.", loaded.name, english.Duration(wait))
	return measured
}

// arrivals returns those of the days that are old enough to be whole, each in order.
func (s *study) arrivals(field, loaded *candidate, pace pace) map[calendar.Day][]compiler.Arrival {
	if loaded == nil || loaded.isDate || len(loaded.days) <= 2 {
		return nil
	}
	s.keepFormatOf(field, loaded)
	defer s.keepFormatOf(field)
	first := s.today - StudiedDays
	if pace == daily {
		first = s.today - 35
	}
	last := max(s.today-8, min(calendar.DayOf(field.days[0].Start, s.table.Zone)+2, s.today-2))
	own, err := s.table.Bind(compiler.Question{Query: measure.Query{Field: field.name, Span: calendar.Days(first, last, s.table.Zone)}})
	other, otherErr := s.table.Bind(compiler.Question{Query: measure.Query{Field: loaded.name}})
	if err != nil || otherErr != nil {
		return nil
	}
	query := compiler.Lag{Probe: own, Loaded: other.Time}
	rows, _ := s.table.Scan(s.ctx, query.SQL(), own) // Without it, the newest rows tell.
	all, _ := query.Read(rows)
	slices.SortFunc(all, func(a, b compiler.Arrival) int { return a.At.Compare(b.At) })
	byDay := map[calendar.Day][]compiler.Arrival{}
	for _, a := range all {
		byDay[a.Day] = append(byDay[a.Day], a)
	}
	// The days before a table's first load all came with that.
	maps.DeleteFunc(byDay, func(day calendar.Day, _ []compiler.Arrival) bool {
		return day < calendar.DayOf(loaded.days[0].Start, s.table.Zone)-1
	})
	return byDay
}

func arrivedBy(arrivals []compiler.Arrival, share float64) time.Time {
	var all, came int64
	for _, a := range arrivals {
		all += a.Rows
	}
	return arrivals[slices.IndexFunc(arrivals, func(a compiler.Arrival) bool {
		came += a.Rows
		return float64(came) >= share*float64(all)
	})].At
}

const (
	// lateDays is how many short days are taken for late rows. More are an outage.
	lateDays = 4
	// wholeShare of its usual rows shows that a day does not lack a quarter or more.
	wholeShare = 0.85
	// morning is when a nightly load is taken to be done.
	morning = 9 * time.Hour
)

// lagOfNewest takes the last days to be unfinished if they are short. It reports false if they are too small to tell.
func (s *study) lagOfNewest(c *candidate) (_ lag, isKnown bool) {
	oldest, share := s.today, 0.75
	for day := s.today - 1; day >= s.today-lateDays-1; day-- {
		usual := s.usualOn(c, day)
		if usual < 20 {
			continue
		}
		if isKnown = true; s.rowsOn(c, day) >= share*usual-2*math.Sqrt(usual) {
			break
		}
		oldest, share = day, 0.92
	}
	age := s.now.Sub((oldest + 1).Start(s.table.Zone))
	switch {
	case oldest == s.today || oldest < s.today-lateDays || s.isTodayWhole(c):
		return lag{}, isKnown
	case age < morning && s.rowsOn(c, oldest) == 0:
		return lag{wait: morning, why: "Yesterday's rows had not come yet, so a nightly load is given until the morning."}, true
	}
	why := fmt.Sprintf("The days from %s on were still short, which is taken for late rows. If it was a fault, remove late_by.", oldest)
	return lag{wait: (age + day).Truncate(time.Hour), why: why, mayBeFault: true}, true
}

// isAbove reports whether a day has at least a share of that weekday's usual rows.
func (s *study) isAbove(c *candidate, day calendar.Day, share float64) bool {
	return s.rowsOn(c, day) >= share*s.usualOn(c, day)
}

func (s *study) rowsOn(c *candidate, day calendar.Day) float64 {
	return float64(c.days.At(day.Start(s.table.Zone)).Rows)
}

func (s *study) usualOn(c *candidate, day calendar.Day) float64 {
	return quantile([]float64{s.rowsOn(c, day-7), s.rowsOn(c, day-14), s.rowsOn(c, day-21)}, 0.5)
}

// isTodayWhole reports whether today's finished hours have their usual rows. If rows came late, these would lack the most.
func (s *study) isTodayWhole(c *candidate) bool {
	rowsBefore := func(weeks int) float64 {
		today := calendar.Span{From: s.today.Start(s.table.Zone), To: calendar.Hourly.Floor(s.now, s.table.Zone)}
		return float64(c.hours.Within(calendar.Span{From: today.From.AddDate(0, 0, -7*weeks), To: today.To.In(s.table.Zone).AddDate(0, 0, -7*weeks)}).Total().Rows)
	}
	usual := quantile([]float64{rowsBefore(1), rowsBefore(2), rowsBefore(3)}, 0.5)
	return !c.isDate && usual >= 20 && rowsBefore(0) >= wholeShare*usual
}
