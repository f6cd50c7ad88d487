package infer

import (
	"math"
	"slices"
	"time"

	"github.com/rowcall/rowcall/checks/calendar"
)

const (
	// FeedDays is how far back a feed's week is learned.
	FeedDays = 8 * week
	// RareFeedDays is how far back a feed that has none is followed.
	RareFeedDays = 400

	oneDay = 24 * time.Hour

	streamHours     = 6  // that have rows, in an average day of a stream
	rareGap         = 40 // hours between rare rows, on average
	unlikelySilence = 2e-4
)

// Feed is when a table has had rows, by their own times.
type Feed struct {
	// Filled has an instant in each hour or day that has rows, oldest first. The last is in that of the newest row.
	Filled   []time.Time
	Zone     *time.Location
	Exclude  calendar.Exclusions
	Holidays calendar.Holidays
	// Width scales the slack. 1 is ordinary.
	Width float64
}

// Silence says when a row that is newer than a feed's newest is expected. It rests only on silences that ended, so one
// that goes on never becomes ordinary.
type Silence struct {
	// Due is the time by which the feed has nearly always had one, and Slack how much longer is no news yet.
	Due   time.Time
	Slack time.Duration
	// MayBeNightly is set if the feed's rows end as if they were loaded each night, long after their own times.
	MayBeNightly bool
	// Rests is set if some day of the week has no rows. Only then can a holiday explain a silence.
	Rests bool
	// Every is the usual time between the rows of a feed that keeps to no week.
	Every time.Duration
}

func (f Feed) last() time.Time { return f.Filled[len(f.Filled)-1] }

// hasWeek reports whether the feed is old enough, and has had rows in most weeks.
func (f Feed) hasWeek() bool {
	if len(f.Filled) == 0 {
		return false
	}
	weeksBack := func(t time.Time) int { return int((f.last().Sub(t) + oneDay/2) / (week * oneDay)) }
	filled := map[int]bool{}
	for _, t := range f.Filled {
		filled[weeksBack(t)] = true
	}
	weeks := weeksBack(f.Filled[0])
	return weeks >= MinHistory/week && 4*len(filled) > 3*(weeks+1)
}

// ByHours learns which hours of the week have rows, and measures a silence in those: a night counts for nothing in an
// office. It is due to end once it is well beyond the feed's ordinary ones. It reports false if the feed has no week.
func (f Feed) ByHours() (Silence, bool) {
	if !f.hasWeek() {
		return Silence{}, false
	}
	w := f.timetable()
	newest := w.filled[len(w.filled)-1]
	// A load that comes once a day may be hours early or late, and one that comes each hour may not.
	early := int(math.Sqrt(float64(newest)/float64(len(w.filled)-1))) - 1
	late := f.Width * (math.Sqrt(w.commonGap()) + min(2*w.longSilence(early, 0), 4))
	// Among few silences, the longest fall well short of what chance will bring.
	gaps := math.Log(float64(max(len(w.filled), 8)))
	enough, end := 0.5+max(2, (gaps+5)/(gaps-1))*f.Width*w.longSilence(early, int(late)), newest+1+early
	var luck float64 // the chance of the silence so far
	if w.isByChance() {
		luck = 1
	}
	for missed := 0.0; (missed < enough || luck > unlikelySilence) && end < newest+24*RareFeedDays; end++ {
		missed, luck = missed+w.chance(end), luck*(1-w.chance(end))
	}
	return Silence{Due: w.start(end), Slack: hoursOf(late), MayBeNightly: w.mayBeNightly(), Rests: slices.Contains(w.share[:], [24]float64{})}, true
}

// ByDays serves any feed whose Filled are the ends of days, by the gaps between those. It reports false if there are too few.
func (f Feed) ByDays() (Silence, bool) {
	gaps := f.gaps()
	if len(gaps) < 3 || f.last().Sub(f.Filled[0]) < MinHistory*oneDay {
		return Silence{}, false
	}
	if len(gaps) >= 6 && gaps[len(gaps)-1] > 1.5*gaps[len(gaps)-2] && f.last().Sub(f.Filled[0]).Hours() > 2*gaps[len(gaps)-1] {
		gaps = gaps[:len(gaps)-1] // an outage
	}
	// The usual gap is the one in which most time is spent, so a load that takes three days does not make it one day.
	var total float64
	for _, gap := range gaps {
		total += gap
	}
	usual, longest := 0.0, gaps[len(gaps)-1]
	for i, passed := 0, 0.0; passed < total/2; i++ {
		usual, passed = gaps[i], passed+gaps[i]
	}
	return Silence{Due: f.after(longest), Slack: hoursOf(f.Width * max(24, 2*(longest-usual))), Every: hoursOf(usual)}, true
}

// GivenUp returns the time at which a feed with too little history has stopped, whatever its rhythm.
func (f Feed) GivenUp() time.Time {
	if gaps := f.gaps(); len(gaps) >= 4 {
		return f.after(max(24*week, 3*gaps[len(gaps)-1]))
	}
	return f.after(24 * 62)
}

// gaps returns the hours between the feed's rows that are not on excluded days, shortest first.
func (f Feed) gaps() (hours []float64) {
	for i := 1; i < len(f.Filled); i++ {
		if gap := f.Exclude.Elapsed(f.Filled[i-1], f.Filled[i], f.Zone); gap > 0 {
			hours = append(hours, gap/3600)
		}
	}
	slices.Sort(hours)
	return hours
}

// after returns the end of the day on which so many hours that are not excluded have passed since the newest row's day.
func (f Feed) after(hours float64) time.Time {
	day := calendar.DayOf(f.last(), f.Zone)
	for left := math.Round(hours / 24); left > 0; day++ {
		if !f.Exclude.Has(day) {
			left--
		}
	}
	return day.Start(f.Zone)
}

func hoursOf(hours float64) time.Duration {
	return time.Duration(hours * float64(time.Hour)).Round(time.Minute)
}

// timetable numbers a feed's hours from its first.
type timetable struct {
	Feed
	origin time.Time      // the start of hour 0
	days   []calendar.Day // that have rows
	filled []int
	share  [week][24]float64 // of each hour of the week that had rows
	before []float64         // the sum of the chances before each hour, up to the newest row's
}

func (f Feed) timetable() *timetable {
	w := &timetable{Feed: f, origin: calendar.HourKey(f.Filled[0], f.Zone), filled: make([]int, len(f.Filled))}
	for i, t := range f.Filled {
		w.filled[i] = int((t.Unix() - w.origin.Unix()) / 3600)
	}
	w.filled = slices.Compact(w.filled)
	newest := w.filled[len(w.filled)-1]
	var seen [week][24]float64
	for hour, next := 0, 0; hour <= newest; hour++ {
		day, clock := w.local(hour)
		var rows float64
		if w.filled[next] == hour {
			if rows, next = 1, next+1; len(w.days) == 0 || w.days[len(w.days)-1] != day {
				w.days = append(w.days, day)
			}
		}
		if !f.Exclude.Has(day) && !f.Holidays.Has(day) {
			seen[weekday(day)][clock]++
			w.share[weekday(day)][clock] += (rows - w.share[weekday(day)][clock]) / seen[weekday(day)][clock]
		}
	}
	w.allowEmptyDays()
	w.before = make([]float64, newest+1)
	for hour := range newest {
		w.before[hour+1] = w.before[hour] + w.chance(hour)
	}
	return w
}

// allowEmptyDays makes a weekday that mostly has no rows count for no more than the chance that it has some.
// The hours of one busy Saturday are one event, and not many.
func (w *timetable) allowEmptyDays() {
	var days, empty [week]float64
	for day := w.days[0]; day <= w.days[len(w.days)-1]; day++ {
		if days[weekday(day)]++; !slices.Contains(w.days, day) {
			empty[weekday(day)]++
		}
	}
	for i := range w.share {
		var all float64
		for _, share := range w.share[i] {
			all += share
		}
		for clock := 0; clock < HoursInDay && all > 1 && 2*empty[i] >= days[i]; clock++ {
			w.share[i][clock] *= min(1, -math.Log(empty[i]/days[i])/all)
		}
	}
}

func (w *timetable) start(hour int) time.Time {
	return w.origin.Add(time.Duration(hour) * time.Hour)
}

func (w *timetable) local(hour int) (day calendar.Day, clock int) {
	start := w.start(hour)
	return calendar.DayOf(start, w.Zone), start.Hour()
}

// chance returns how likely an hour is to have rows. A holiday is like the quietest day of the week.
func (w *timetable) chance(hour int) float64 {
	day, clock := w.local(hour)
	chance := w.share[weekday(day)][clock]
	switch {
	case w.Exclude.Has(day):
		return 0
	case w.Holidays.Has(day):
		for _, other := range w.share {
			chance = min(chance, other[clock])
		}
	}
	return chance
}

// isByChance reports whether each hour is empty by its own chance, so that a long silence may be bad luck: as in a stream,
// or where rare rows come at any hour of any day. The hours at which one daily load may come are not.
func (w *timetable) isByChance() bool {
	hours := w.filled[len(w.filled)-1]
	weekdays, clocks := map[int]bool{}, map[int]bool{}
	for i := 0; i < len(w.filled) && hours > rareGap*len(w.filled); i++ {
		day, clock := w.local(w.filled[i])
		weekdays[weekday(day)], clocks[clock] = true, true
	}
	return len(w.filled) > streamHours*hours/HoursInDay || len(weekdays) >= 5 && len(clocks) >= HoursInDay/3
}

// commonGap returns the hours within which rows follow rows three times in four.
func (w *timetable) commonGap() float64 {
	gaps := make([]int, len(w.filled)-1)
	for i := range gaps {
		gaps[i] = w.filled[i+1] - w.filled[i]
	}
	slices.Sort(gaps)
	return float64(gaps[3*len(gaps)/4])
}

// longSilence returns how many hours with rows were missed in a silence that is long but ordinary, leaving out its
// first and last hours. The longest few are taken for incidents.
func (w *timetable) longSilence(first, last int) float64 {
	missed := make([]float64, len(w.filled)-1)
	for i := range missed {
		if from, to := w.filled[i]+1+first, w.filled[i+1]-last; from < to {
			missed[i] = w.before[to] - w.before[from]
		}
	}
	slices.Sort(missed)
	return missed[max(0, len(missed)-max(3, len(missed)/100))]
}

// mayBeNightly reports whether the rows end where a nightly load would cut them off: in the small hours, or with the
// local day or the UTC day. Rows that fill only an hour or two of their day bear the time of their load.
func (w *timetable) mayBeNightly() bool {
	if len(w.filled) <= 2*len(w.days) {
		return false
	}
	newest := w.filled[len(w.filled)-1]
	endsItsDay := func(zone *time.Location) bool {
		var left float64
		for hour := newest + 1; calendar.DayOf(w.start(hour), zone) == calendar.DayOf(w.start(newest), zone); hour++ {
			left += w.chance(hour)
		}
		// Where rows are few, a day's last may come well before its end.
		return left < 0.5+2*w.longSilence(0, 0)
	}
	_, clock := w.local(newest)
	return clock < 6 || endsItsDay(w.Zone) || endsItsDay(time.UTC)
}
