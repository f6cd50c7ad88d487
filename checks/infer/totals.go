package infer

import (
	"math"
	"slices"

	"github.com/rowcall/rowcall/checks/calendar"
)

const (
	totalDeviations = 4    // half the width of the range for a table that does not just grow
	leastChange     = 0.01 // such a table may always change by this share in a day
	leastRows       = 2    // and by this many rows
)

// Totals returns the range for a table's whole row count on day, judged by its change over window days.
// history is the whole row count per day, ascending and before day, with gaps where it was not measured.
func Totals(history []Point, day calendar.Day, window int, options Options) Expectation {
	start := day - calendar.Day(window) + 1
	whole := before(history, day)
	history = since(whole, start-1-HistoryDays)
	baseline := before(history, start)
	if len(history) == 0 {
		return Expectation{Lacking: MinHistory + window - 1}
	}
	if days := max(MinHistory-int(start-history[0].Day), lacking(history, day), 4-len(baseline)); days > 0 {
		return Expectation{Lacking: days}
	}
	base := baseline[len(baseline)-1]
	added := additions(whole)
	gains := since(before(added, base.Day+1), history[0].Day+1)
	if !slices.ContainsFunc(gains, func(p Point) bool { return p.Count > 0 }) {
		return steady(history, day, start, options)
	}
	o := learn(added, base.Day+1, day, options)
	if o.monthly.isAll() || grows(gains) {
		if o.lacking > 0 { // The counts have been long enough, though their gains begin a day later or have gaps.
			o.settle(gains)
		}
		return grown(o, base, added, day)
	}
	return steady(history, day, start, options)
}

// additions returns the change on each day. The change across a gap is left out, unless the gap
// holds a weekday that is hardly ever seen alone: then its days share the change evenly.
func additions(history []Point) []Point {
	var seen [week]int
	for i, p := range history[1:] {
		if p.Day-history[i].Day == 1 {
			seen[weekday(p.Day)]++
		}
	}
	added := make([]Point, 0, len(history))
	for i, p := range history[1:] {
		from := history[i]
		days, change := int64(p.Day-from.Day), p.Count-from.Count
		wanted := days == 1
		for day := from.Day + 1; day <= p.Day; day++ {
			wanted = wanted || seen[weekday(day)] < 2
		}
		for n := int64(0); wanted && n < days; n++ {
			added = append(added, Point{from.Day + 1 + calendar.Day(n), change*(n+1)/days - change*n/days})
		}
	}
	return added
}

// grows reports whether a table gained rows about weekly or more for as long as it gained any,
// and lost rows only by exception.
func grows(added []Point) bool {
	var rises, falls, active int
	var fallsOn [week]int
	for i, p := range added {
		if p.Count > 0 {
			rises, active = rises+1, i+1
		} else if p.Count < 0 {
			falls++
			fallsOn[weekday(p.Day)]++
		}
	}
	for _, n := range fallsOn {
		if n >= 2 && 2*week*n > len(added) { // a weekly purge
			return false
		}
	}
	return rises >= 3 && (rises >= 2*week || rises*(week+1) >= active) && falls <= (rises+6)/12
}

// grown judges what a growing table has gained since base as arrivals, and leaves room for a repair.
func grown(o *outlook, base Point, added []Point, day calendar.Day) Expectation {
	var judged []calendar.Day
	for d := base.Day + 1; d <= day; d++ {
		judged = append(judged, d)
	}
	e := o.window(added, judged).plus(base.Count)
	e.Min, e.Max = max(e.Min, 1), max(e.Max, 1) // an emptied table fails on idle days too
	e.Base = base.Count
	return e.stretched(o.owed(before(added, judged[0])))
}

// stretched moves one end of the range outward, by count.
func (e Expectation) stretched(count float64) Expectation {
	e.Min, e.Max = max(min(e.Min, 1), e.Min-rows(-count)), e.Max+rows(count)
	return e
}

// owed returns the rows that a repair of the incident at the end of added would bring, or (below 0) remove.
func (o *outlook) owed(added []Point) float64 {
	m := o.ordinary
	if m == nil {
		return 0
	}
	var debt, leeway float64
	for i := len(added) - 1; i >= 0 && added[i].Day > m.shifted; i-- {
		p, size := added[i], o.usual(added[i].Day)
		if p.Count == 0 && o.on(p.Day).empty > 0 {
			continue
		}
		noise := m.noiseOn(p.Day, size)
		if within(float64(p.Count)/size, noise) {
			break
		}
		low, _ := limits(noise, 1, plain)
		debt, leeway = debt+size-float64(p.Count), max(leeway, size*(1-low))
	}
	if math.Abs(debt) <= leeway { // already repaired
		return 0
	}
	return debt
}

// steady judges a table that does not just grow by its past changes over the same number of days.
// Gross incidents are left out first, so they are no base for the change.
func steady(history []Point, day, start calendar.Day, options Options) Expectation {
	o := &outlook{Options: options}
	o.settle(history)
	m, mayBeEmpty := o.ordinary, o.allowsSilence(o.habits.empty[weekday(day)])
	var sound []load
	var base load
	for i, l := range m.loads {
		if l.incident && l.day != m.shifted {
			continue
		}
		if sound = append(sound, l); len(sound) == 1 || l.day < start || l.day == m.shifted {
			base = m.loads[i]
		}
	}
	change, noise, ok := changeOver(sound, base.day, day)
	if !ok || mayBeEmpty {
		return o.expect([]calendar.Day{day})
	}
	typical := math.Exp(base.size + change)
	width := options.Sensitivity.Width() * max(totalDeviations*noise, leastChange*math.Sqrt(float64(day-base.day)))
	e := Expectation{
		Min:     max(1, rows(min(typical*math.Exp(-width), typical-leastRows))),
		Max:     rows(max(typical*math.Exp(width), typical+leastRows)),
		Typical: typical,
	}
	if start < day {
		e = e.reaching(lastingRatio(history, day, func(d calendar.Day) float64 {
			return typical * m.size(d) / m.size(day)
		}), leastChange)
	}
	if math.Abs(base.miss) > max(totalDeviations*m.noise, leastChange) && base.day != m.shifted {
		return e.stretched(typical * math.Expm1(-base.miss))
	}
	return e
}

// changeOver returns the usual change in size over as many days as lie between from and to, and its noise.
// It is not ok if too few such changes are known.
func changeOver(loads []load, from, to calendar.Day) (change, noise float64, ok bool) {
	var changes [week][]float64
	group := func(day calendar.Day) int {
		if (to-from)%week == 0 {
			return 0
		}
		return weekday(day)
	}
	earlier := 0
	for _, l := range loads {
		for loads[earlier].day < l.day-(to-from) {
			earlier++
		}
		if l.day <= from && loads[earlier].day == l.day-(to-from) {
			changes[group(l.day)] = append(changes[group(l.day)], l.size-loads[earlier].size)
		}
	}
	var errors []float64
	for _, same := range changes {
		usual := Median(same)
		for _, c := range same {
			errors = append(errors, c-usual)
		}
	}
	n := float64(len(changes[group(to)]))
	if n < 3 || len(errors) < 2*week {
		return 0, 0, false
	}
	return Median(changes[group(to)]), spread(errors) * (n + 1) / (n - 1), true
}
