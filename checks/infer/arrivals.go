package infer

import (
	"math"
	"slices"

	"github.com/rowcall/rowcall/checks/calendar"
)

const (
	leastShift    = 0.05 // a lasting change smaller than this fits in any window's range
	fewestWindows = 6    // that show how steady the totals of a window are
)

// Arrivals returns the range for the total of the rows that arrive on the judged days, which ascend.
//
// history is rows per day, ascending. Days without rows are present as 0, and excluded days are absent.
// The baseline is the part before judged[0]. history should go on up to the day before the last judged day:
// that part only serves to accept a lasting new level before a long window has moved past its start.
func Arrivals(history []Point, judged []calendar.Day, options Options) Expectation {
	if len(judged) == 0 {
		return Expectation{}
	}
	first, last := judged[0], judged[len(judged)-1]
	history = before(history, last)
	o := learn(history, first, last, options)
	return o.window(history, judged)
}

// Segment is Arrivals for the judged days of one segment of the calendar. Only what lies before it counts.
func Segment(history []Point, interval calendar.Interval, judged []calendar.Day, options Options) Expectation {
	o := learn(history, judged[0], judged[len(judged)-1], options)
	return o.total(history, judged, func(start calendar.Day) calendar.Day { return interval.FirstDay(interval.FirstDay(start) - 1) })
}

// learn is study for a series of whole days, which also shows the holidays that the table keeps.
func learn(history []Point, first, last calendar.Day, options Options) *outlook {
	o := study(history, first, last, options)
	o.off = daysOffOf(o.monthly.survey, options.Holidays)
	return o
}

// window judges a window that moves on each day. It can hold the start of a lasting new level, so its range reaches to that level too.
func (o *outlook) window(history []Point, judged []calendar.Day) Expectation {
	first, last := judged[0], judged[len(judged)-1]
	e := o.total(history, judged, func(start calendar.Day) calendar.Day { return start - (last - first + 1) })
	if len(judged) == 1 || e.Lacking > 0 {
		return e
	}
	return e.reaching(lastingRatio(history, last, o.usual), leastShift)
}

// total judges some days by their own outlook, unless that cannot tell half a load and the totals of earlier windows can,
// as when a load comes every week but on any day.
// previous returns the first day of the window before the one that begins on a day.
func (o *outlook) total(history []Point, judged []calendar.Day, previous func(calendar.Day) calendar.Day) Expectation {
	if o.lacking > 0 {
		return Expectation{Lacking: o.lacking}
	}
	e := o.expect(judged)
	if len(judged) == 1 || o.monthly.peaks != nil || !e.HidesHalf() && float64(e.Max) < 1.9*e.Typical {
		return e
	}
	if whole, ok := byWindows(history, judged[0], previous, o.Options); ok && !whole.HidesHalf() {
		return whole
	}
	return e
}

// byWindows returns the range that the totals of the windows before first give, if nearly all were ordinary.
// The model takes them as one weekday's loads.
func byWindows(history []Point, first calendar.Day, previous func(calendar.Day) calendar.Day, options Options) (e Expectation, ok bool) {
	var totals []Point
	for end := first; len(totals) < HistoryDays/week && previous(end) >= history[0].Day; end = previous(end) {
		sum := Point{Day: calendar.Day(-week * (len(totals) + 1))}
		for _, p := range since(before(history, end), previous(end)) {
			sum.Count += p.Count
		}
		totals = append(totals, sum)
	}
	slices.Reverse(totals)
	loaded := slices.DeleteFunc(slices.Clone(totals), func(p Point) bool { return p.Count <= 0 })
	if len(loaded) < fewestWindows {
		return e, false
	}
	m := fit(loaded)
	odd := len(totals) - len(loaded)
	for _, l := range m.loads {
		if l.incident {
			odd++
		}
	}
	size := m.size(0)
	if fewestWindows*odd > len(totals) || odd > 0 && size < fewRows {
		return e, false
	}
	low, high := limits(m.noiseOn(0, size), 1, m.caution().times(options.Sensitivity.Width()))
	return Expectation{Min: max(rows(size*low), 1), Max: rows(size * high), Typical: size}, true
}

// HidesHalf reports whether the range lets half of the typical rows pass.
func (e Expectation) HidesHalf() bool { return float64(e.Min) <= e.Typical/2 }

// lastingRatio returns the ratio of counts to expectations that has held in both of the two weeks before day.
// It is 1 if they disagree.
func lastingRatio(history []Point, day calendar.Day, expected func(calendar.Day) float64) float64 {
	var weeks [2][]float64
	for _, p := range since(history, day-2*week) {
		if p.Count > 0 && expected(p.Day) > 0 {
			ago := (day - 1 - p.Day) / week
			weeks[ago] = append(weeks[ago], math.Log(float64(p.Count)/expected(p.Day)))
		}
	}
	return math.Exp(Median([]float64{0, Median(weeks[0]), Median(weeks[1])}))
}

// reaching extends the range to hold itself times ratio, unless ratio is within least of 1.
func (e Expectation) reaching(ratio, least float64) Expectation {
	if math.Abs(ratio-1) > least {
		e.Min, e.Max = max(min(e.Min, 1), rows(float64(e.Min)*min(ratio, 1))), rows(float64(e.Max)*max(ratio, 1))
	}
	return e
}

func (e Expectation) plus(count int64) Expectation {
	e.Min, e.Max, e.Typical = max(0, e.Min+count), max(0, e.Max+count), max(0, e.Typical+float64(count))
	return e
}

// lacking returns how many more days history needs before day can be judged.
func lacking(history []Point, day calendar.Day) int {
	for _, p := range history {
		if p.Count > 0 {
			return MinHistory - int(day-history[0].Day)
		}
	}
	return MinHistory
}
