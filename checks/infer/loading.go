package infer

import (
	"slices"
	"time"

	"github.com/rowcall/rowcall/checks/calendar"
)

const (
	waitsKept = 4 * week
	// trustedWaits is how many days must show a wait of over a day before it is believed.
	trustedWaits = 3
	// nightlyLoadEnd is the time of day by which a nightly load is taken to be done, until runs have seen one.
	nightlyLoadEnd = 9 * time.Hour
)

// Loading is what runs saw of how long rows take to reach a table, which the rows' own times cannot tell.
type Loading struct {
	// Newest is the newest value that the run at Seen found, and Due is when a newer one was due.
	Newest time.Time `json:"newest"`
	Due    time.Time `json:"due"`
	Seen   time.Time `json:"seen"`
	// Streamed is when a run last found fresh rows that no nightly load could have brought.
	Streamed time.Time `json:"streamed,omitzero"`
	// Waits has only silences that ended, oldest first.
	Waits []Wait `json:"waits,omitempty"`
}

// Wait is the longest that a row was overdue, of the silences that began on a day.
type Wait struct {
	Day calendar.Day `json:"day"`
	// Least is by the last run that did not find the row, and Most by the first that did.
	Least time.Duration `json:"least"`
	Most  time.Duration `json:"most"`
}

// After returns the record with one more run in it. A run with an earlier clock changes nothing.
func (l Loading) After(clock, newest, due time.Time, zone *time.Location) Loading {
	if !clock.After(l.Seen) {
		return l
	}
	waits := slices.Clone(l.Waits)
	if !l.Seen.IsZero() && newest.After(l.Newest) {
		wait := Wait{calendar.DayOf(l.Newest, zone), max(0, l.Seen.Sub(l.Due)), max(0, clock.Sub(l.Due))}
		if n := len(waits) - 1; n >= 0 && waits[n].Day == wait.Day {
			wait.Least, wait.Most, waits = max(wait.Least, waits[n].Least), max(wait.Most, waits[n].Most), waits[:n]
		}
		waits = append(waits, wait)
	}
	return Loading{Newest: newest, Due: due, Seen: clock, Streamed: l.Streamed, Waits: waits[max(0, len(waits)-waitsKept):]}
}

// Lag returns how long a row is ordinarily overdue after a silence that began on a day.
func (l Loading) Lag(day calendar.Day) time.Duration {
	if len(l.Waits) >= trustedWaits {
		return l.usual(day, func(w Wait) time.Duration { return w.Least })
	}
	var longest time.Duration // So few cannot tell a habit from an outage, and a habit would alarm each day.
	for _, wait := range l.Waits {
		longest = max(longest, wait.Least)
	}
	return min(longest, oneDay)
}

// Nightly returns the time by which a nightly load would have brought the row that is due: the next morning, or
// sooner if runs have found such rows sooner.
func (l Loading) Nightly(day calendar.Day, due time.Time, zone *time.Location) time.Time {
	morning := (calendar.DayOf(due.Add(-time.Second), zone) + 1).Start(zone).Add(nightlyLoadEnd)
	if len(l.Waits) < trustedWaits {
		return morning
	}
	// An hour less, so that the run which usually finds the rows fails without them.
	found := due.Add(l.usual(day, func(w Wait) time.Duration { return w.Most }) - time.Hour)
	return calendar.Earliest(morning, found)
}

// usual returns what covers three days in four, or more if most days of that weekday had more, as where nothing is
// loaded at weekends.
func (l Loading) usual(day calendar.Day, of func(Wait) time.Duration) (usual time.Duration) {
	var all, alike []time.Duration
	for _, wait := range l.Waits {
		if all = append(all, of(wait)); weekday(wait.Day) == weekday(day) {
			alike = append(alike, of(wait))
		}
	}
	if slices.Sort(all); len(all) > 0 {
		usual = all[3*(len(all)-1)/4]
	}
	if slices.Sort(alike); len(alike) > 1 {
		usual = max(usual, alike[(len(alike)-1)/2])
	}
	return usual
}
