package infer

import (
	"math"
	"slices"
	"time"

	"github.com/rowcall/rowcall/checks/calendar"
)

const (
	// HoursInDay is how many hours a clock shows.
	HoursInDay = 24

	// A day has 24 chances of a false alarm, so the range for an hour is wider than that for a day.
	hourDeviations     = 2.9
	hourDrop, hourRise = 0.47, 0.53
	randomWidth        = 1.2  // rows that come at random have longer tails than their noise says
	dayOffWidth        = 1.3  // days off differ from each other more than other days do
	unlikelyHours      = 1e-5 // a run of empty hours with less chance than this fails
	trifleShare        = 0.15 // of an average hour's rows, by which no hour fails

	paceHours   = 6
	pacePull    = 0.85 // how far an hour that passed pulls the pace toward itself
	slowestPace = 0.5
	pacedRows   = 50 // an hour with so many rows sets half the pace that it shows
)

// Hour is an hour of a local day, as a clock shows it.
type Hour struct {
	Day  calendar.Day
	Hour int
}

// HourOf returns the hour that holds t.
func HourOf(t time.Time, zone *time.Location) Hour {
	return Hour{calendar.DayOf(t, zone), t.In(zone).Hour()}
}

func (h Hour) previous() Hour {
	if h.Hour == 0 {
		return Hour{h.Day - 1, HoursInDay - 1}
	}
	return Hour{h.Day, h.Hour - 1}
}

// Hours infers ranges for hours. Each hour of the clock is a series of days, with its own outlook.
type Hours struct {
	options   Options
	series    [HoursInDay][]Point
	totals    []Point
	days      map[calendar.Day]*wholeDay
	prospects map[Hour]prospect
}

// wholeDay is what a day's hours share.
type wholeDay struct {
	off      daysOff
	trifle   float64
	lastLoad calendar.Day
	lacking  int
}

// NewHours takes the history of each hour of the clock, in the form that Arrivals does. All begin on the same day.
// It may go on past the hours that are judged, since each is judged only by what lies before it.
func NewHours(series [HoursInDay][]Point, options Options) *Hours {
	h := &Hours{options: options, series: series, days: map[calendar.Day]*wholeDay{}, prospects: map[Hour]prospect{}}
	totals := map[calendar.Day]int64{}
	for _, points := range series {
		for _, p := range points {
			totals[p.Day] += p.Count
		}
	}
	for day, count := range totals {
		h.totals = append(h.totals, Point{day, count})
	}
	slices.SortFunc(h.totals, func(a, b Point) int { return int(a.Day - b.Day) })
	return h
}

func (h *Hours) day(day calendar.Day) *wholeDay {
	if h.days[day] == nil {
		history := since(before(h.totals, day), day-HistoryDays)
		d := &wholeDay{off: daysOffOf(surveyOf(history), h.options.Holidays), lastLoad: lastLoad(history), lacking: lacking(history, day)}
		var loads []float64
		for _, p := range history {
			if p.Count > 0 {
				loads = append(loads, float64(p.Count))
			}
		}
		d.trifle, h.days[day] = trifleShare*Median(loads)/HoursInDay, d
	}
	return h.days[day]
}

func (h *Hours) count(at Hour) (count int64, isKnown bool) {
	if points := since(h.series[at.Hour], at.Day); len(points) > 0 && points[0].Day == at.Day {
		return points[0].Count, true
	}
	return 0, false
}

func (h *Hours) on(at Hour) prospect {
	p, isKnown := h.prospects[at]
	if isKnown {
		return p
	}
	p = prospect{empty: 1, caution: plain}
	off := h.day(at.Day).off
	if o := study(since(h.series[at.Hour], at.Day-HistoryDays), at.Day, at.Day, h.options); o.lacking <= 0 {
		if o.off = off; o.ordinary != nil && off.calendars != nil {
			o.settle(off.without(o.recent)) // A rush hour all but vanishes over Christmas, and that is no new level.
		}
		p = o.on(at.Day)
		if p.caution = o.caution(); p.size > 0 {
			p = p.withChance(o.monthly.survey, at.Day)
		}
	}
	h.prospects[at] = p
	return p
}

// withChance allows for rows that come at random, unless the hour has been steadier.
// A few of them vary more, and are more often none, than some weeks of one weekday show.
func (p prospect) withChance(s survey, day calendar.Day) prospect {
	random, days := min(1/math.Sqrt(p.size), 1), float64(len(s.marks))
	var varied, empty, like, likeEmpty float64
	for _, k := range s.marks {
		if k.count != k.usual {
			varied++
		}
		if k.count == 0 {
			empty++
		}
		if weekday(k.day) == weekday(day) {
			like, likeEmpty = like+1, likeEmpty+1-min(k.count, 1)
		}
	}
	if likeEmpty > (1-seldom)*like && p.reason == "" { // A backfill at night does not make the other nights outages.
		p.empty = max(p.empty, likeEmpty/(like+0.5))
	}
	switch {
	case p.size < fewRows && varied > days/10:
		p.caution = p.caution.times(randomWidth)
		p.noise, p.empty = max(p.noise, random), max(p.empty, empty/days)
	case p.noise > 1.5*random:
	case p.noise > 0.7*random: // Chance explains the noise, which fitting a level and a rhythm to it has blurred.
		p.noise, p.caution = min(random, 1.3*p.noise), plain.times(randomWidth)
	case p.noise > random/2:
	default:
		return p
	}
	p.empty = max(p.empty, math.Exp(-1/(1/p.least+p.noise*p.noise/8)))
	return p
}

// Expect returns the range for an hour. length is in hours: it is not 1 where clocks change.
func (h *Hours) Expect(at Hour, length float64) Expectation {
	day := h.day(at.Day)
	if day.lacking > 0 {
		return Expectation{Lacking: day.lacking}
	}
	p := h.on(at)
	low, high := p.hourRange(h.pace(at), h.options.Sensitivity.Width())
	e := Expectation{Typical: length * p.size * (1 - p.empty), Reason: p.reason}
	e.Min, e.Max = max(rows(min(length*low, e.Typical-day.trifle)), 1), rows(max(length*high, e.Typical+day.trifle))
	if p.empty > unlikely {
		e.Max = max(e.Max, rows(max(p.stray, strayRows)))
	}
	if at.Day-day.lastLoad <= longestSilence && (p.mayBeEmpty || p.size <= day.trifle || h.allowsSilence(at)) {
		e.Min = 0
	}
	e.Max = max(e.Max, e.Min)
	return e
}

// pace returns the ratio of rows to expectations in the hours just before one, without those that failed.
// A range reaches to that pace, so a day that turns slow or busy by degrees passes, while a sudden change does not.
func (h *Hours) pace(at Hour) float64 {
	earlier := make([]Hour, paceHours)
	for i := range slices.Backward(earlier) {
		at = at.previous()
		earlier[i] = at
	}
	pace := 1.0
	for _, at := range earlier {
		count, _ := h.count(at)
		p := h.on(at)
		if low, high := p.hourRange(pace, 1); p.size > h.day(at.Day).trifle && count > 0 && low <= float64(count) && float64(count) <= high {
			news := 1 / (1 + pacedRows/p.size) // Among few rows, chance says nothing of the next hour.
			pace = min(max(pace*math.Pow(math.Pow(float64(count)/p.size, news)/pace, pacePull), slowestPace), 1/slowestPace)
		}
	}
	return pace
}

// allowsSilence reports whether an hour may be empty, given the empty hours before it. One that is idle always may.
func (h *Hours) allowsSilence(at Hour) bool {
	chance := h.on(at).empty
	if chance == 1 {
		return true
	}
	for earlier := at.previous(); chance >= unlikelyHours && at.Day-earlier.Day <= longestSilence; earlier = earlier.previous() {
		if count, isKnown := h.count(earlier); count > 0 {
			break
		} else if p := h.on(earlier); isKnown && !p.mayBeEmpty {
			chance *= p.empty
		}
	}
	return chance >= unlikelyHours
}

func (p prospect) hourRange(pace, width float64) (low, high float64) {
	if p.least < p.size {
		width *= dayOffWidth
	}
	low, high = cubeRange(width*math.Hypot(hourDeviations*p.noise*p.caution.below, hourDrop), width*math.Hypot(hourDeviations*p.noise*p.caution.above, hourRise))
	return max(low*min(p.least, p.size*pace), p.floor), high * max(p.most, p.size*pace)
}
