package conformance

// The oracle restates docs/rules.md row by row. It must use none of the code that it judges.

import (
	"fmt"
	"maps"
	"math/big"
	"slices"
	"strings"
	"time"
)

// verdict is what a check should find. A number that does not apply is nil.
type verdict struct {
	status                 string
	segments               int
	failing                []string
	count, baseline, value *big.Rat
	mayLackValue           bool
	groups                 int
	failingGroups          []string
}

func (v verdict) String() string {
	parts := []string{v.status}
	if v.segments > 0 {
		parts = append(parts, fmt.Sprintf("%d/%d", len(v.failing), v.segments))
	}
	for i, number := range []*big.Rat{v.count, v.baseline, v.value} {
		if number != nil {
			parts = append(parts, []string{"count=", "baseline=", "value="}[i]+number.FloatString(6))
		}
	}
	if v.groups > 0 {
		parts = append(parts, fmt.Sprintf("%d/%d groups", len(v.failingGroups), v.groups))
	}
	return strings.Join(slices.Concat(parts, v.failing, slices.Sorted(slices.Values(v.failingGroups))), " ")
}

// oracle judges one check at one time.
type oracle struct {
	spec
	wallClock
	isDate    bool
	now       time.Time
	all, kept []event
	other     []event // of the table that it is held against

	isGroup bool
	after   time.Time // the first segment of a new group
}

func (w world) judge(s spec, now time.Time) verdict {
	o := oracle{spec: s, wallClock: w.wallClock, isDate: w.isDate(), now: now, all: w.events}
	o.kept = keep(w.events, func(e event) bool { return s.filter.keeps(e.kind) && (s.field == "" || !e.at.IsZero()) })
	o.other = keep(w.other, func(e event) bool { return s.against != "" && (s.field == "" || !e.at.IsZero()) })
	if s.groupBy != nil {
		return o.grouped()
	}
	return o.byRule()
}

func (o oracle) byRule() verdict {
	switch o.rule {
	case "nulls":
		return o.nulls()
	case "share":
		return o.worstShare(func(e event) bool { amount, _ := e.amount.(int); return amount > 5 })
	case "duplicates":
		return o.duplicates()
	case "reconcile":
		return o.reconcile()
	case "time_distribution_size":
		return o.distribution()
	case "volumetric":
		if o.field == "" {
			return o.wholeTable()
		}
		return o.volumetric()
	case "weekday_median":
		return o.median()
	}
	return o.freshness()
}

func (o oracle) distribution() (v verdict) {
	counts := map[time.Time]int{}
	for _, e := range o.kept {
		if !o.excludes(e.day) {
			counts[o.segmentOf(e.at, o.interval)]++
		}
	}
	starts := slices.SortedFunc(maps.Keys(counts), time.Time.Compare)
	if o.lookback > 0 {
		if starts = slices.DeleteFunc(o.completeSegments(), func(start time.Time) bool { return !start.After(o.after) }); len(starts) == 0 {
			return verdict{status: "skipped"}
		}
		if o.includeEmpty == "false" {
			starts = slices.DeleteFunc(starts, func(start time.Time) bool { return counts[start] == 0 })
		}
	}
	if len(starts) == 0 {
		return verdict{status: failIf(o.side(whole(0)) == "short")}
	}
	for _, start := range starts {
		count := whole(counts[start])
		if o.interval == "hourly" && o.looksLikeNextHour(start.Add(-time.Hour)) {
			count = big.NewRat(int64(counts[start]), 2)
		}
		if side := o.side(count); side != "" {
			v.failing = append(v.failing, fmt.Sprintf("%s=%d(%s)", o.nameOf(start), counts[start], side))
		}
	}
	v.status, v.segments, v.value = failIf(len(v.failing) > 0), len(starts), percent(whole(len(v.failing)), whole(len(starts)))
	return v
}

func (o oracle) nameOf(start time.Time) string {
	if o.interval == "hourly" {
		return start.In(o.zone).Format("2006-01-02T15:04:05-07:00")
	}
	return o.dayOf(start).String()
}

// completeSegments returns the starts of the lookback's segments, oldest first. Those that do not exist use it up too.
func (o oracle) completeSegments() (starts []time.Time) {
	start := o.segmentOf(o.now.Add(-o.delay), o.interval)
	for range o.lookback {
		start = o.segmentOf(start.Add(-step), o.interval)
		isExcluded := (o.interval == "hourly" || o.interval == "daily") && o.excludes(o.dayOf(start))
		isMerged := o.interval == "hourly" && o.looksLikeNextHour(start)
		if !isExcluded && !isMerged {
			starts = append(starts, start)
		}
	}
	slices.Reverse(starts)
	return starts
}

func (o oracle) wholeTable() verdict {
	count := whole(len(o.kept))
	if o.excludes(o.dayOf(o.now)) {
		return verdict{status: "skipped", count: count}
	}
	return verdict{status: failIf(o.side(count) != ""), count: count, value: count}
}

func (o oracle) volumetric() verdict {
	end := o.lastDay()
	v := o.windowEnding(end)
	for range o.tolerance {
		if end = o.stepBack(end - 1); v.status == "fail" && o.windowEnding(end).status == "pass" {
			v.status = "tolerated"
		}
	}
	return v
}

func (o oracle) windowEnding(end day) verdict {
	size := day(o.window)
	earlier := o.stepBack(end - size)
	current, previous := o.rows(end-size+1, end), o.rows(earlier-size+1, earlier)
	v := verdict{count: whole(current), baseline: whole(previous)}
	switch {
	case o.comparison == "absolute_value":
		v.baseline, v.value = nil, v.count
	case o.comparison == "absolute_change":
		v.value = whole(current - previous)
	case previous > 0:
		v.value = percent(whole(current-previous), v.baseline)
	case current > 0:
		v.status = failIf(o.max != "")
	default:
		v.status = failIf(o.side(whole(-100)) == "short")
	}
	if v.value != nil {
		v.status = failIf(o.side(v.value) != "")
	}
	return v
}

func (o oracle) median() verdict {
	judged := o.lastDay()
	count := o.rows(judged, judged)
	var counts []int
	for d := judged - day(7*o.weeks); d < judged; d += 7 {
		if rows := o.rows(d, d); !o.excludes(d) && (rows > 0 || len(counts) > 0) {
			counts = append(counts, rows)
		}
	}
	slices.Sort(counts)

	v := verdict{status: "skipped", count: whole(count)}
	if n := len(counts); n >= 2 {
		v.baseline = big.NewRat(int64(counts[(n-1)/2]+counts[n/2]), 2)
		if v.baseline.Sign() > 0 {
			v.value = percent(new(big.Rat).Sub(v.count, v.baseline), v.baseline)
			v.status = failIf(new(big.Rat).Abs(v.value).Cmp(whole(o.limit)) > 0)
		} else if count > 0 {
			v.status = "fail"
		}
	}
	if o.isGroup && v.value == nil {
		return verdict{status: "skipped"}
	} else if o.isGroup {
		return v
	}

	isFiltered := o.filter.text != ""
	neverKept := isFiltered && o.rows(0, judged) == 0 && o.hadRowsBy(judged)
	isSilent := o.rows(o.weekEnding(judged), judged) == 0 && !neverKept
	beganToKeep := isFiltered && v.baseline == nil && count > 5 && o.rows(judged-day(7*o.weeks), judged-9) <= 5 && o.hadRowsBy(judged-14)
	if isSilent || beganToKeep {
		v.status, v.mayLackValue = "fail", v.status == "pass" // The percentage is not why it fails.
	}
	return v
}

// weekEnding returns the first of the seven days up to last, not counting excluded dates.
func (o oracle) weekEnding(last day) day {
	first := last + 1
	for days := 0; days < 7; {
		if first--; !slices.Contains(o.dates, first) {
			days++
		}
	}
	return first
}

// hadRowsBy reports whether the table has a row of that day or before, whatever the filter.
func (o oracle) hadRowsBy(last day) bool {
	return slices.ContainsFunc(o.all, func(e event) bool { return !e.at.IsZero() && e.day <= last })
}

func (o oracle) freshness() verdict {
	var newest time.Time
	for _, e := range o.kept {
		since := e.at
		if o.isDate {
			since = o.startOf(e.day + 1)
		}
		if o.isUsable(e) && since.After(newest) {
			newest = since
		}
	}
	if newest.IsZero() {
		return verdict{status: "fail"}
	}
	var age time.Duration
	for from := newest; from.Before(o.now); {
		to := slices.MinFunc([]time.Time{o.startOf(o.dayOf(from) + 1), o.now}, time.Time.Compare)
		if !o.excludes(o.dayOf(from)) {
			age += to.Sub(from)
		}
		from = to
	}
	return verdict{status: failIf(age > o.maxAge), value: whole(int(age.Seconds()))}
}

func (o oracle) isUsable(e event) bool {
	return !e.at.After(o.now) || !o.isDate && !e.at.After(o.now.Add(5*time.Minute))
}

// lastDay is the last complete day that is not excluded.
func (o oracle) lastDay() day { return o.stepBack(o.dayOf(o.now.Add(-o.delay)) - 1) }

func (o oracle) stepBack(d day) day {
	for o.excludes(d) {
		d--
	}
	return d
}

// rows counts what the filter keeps from one day to another, both included.
func (o oracle) rows(first, last day) (count int) {
	for _, e := range o.kept {
		if first <= e.day && e.day <= last {
			count++
		}
	}
	return count
}

// side says where a value lies outside the bounds. It is empty within them.
func (o oracle) side(value *big.Rat) string {
	if low, ok := new(big.Rat).SetString(o.min); ok && value.Cmp(low) < 0 {
		return "short"
	}
	if high, ok := new(big.Rat).SetString(o.max); ok && value.Cmp(high) > 0 {
		return "oversized"
	}
	return ""
}

func failIf(isBad bool) string {
	if isBad {
		return "fail"
	}
	return "pass"
}

func whole(n int) *big.Rat { return big.NewRat(int64(n), 1) }

func percent(part, of *big.Rat) *big.Rat {
	return new(big.Rat).Quo(new(big.Rat).Mul(part, whole(100)), of)
}
