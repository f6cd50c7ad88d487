package conformance

// The oracle's groups, and its rules about what is in the rows.

import (
	"fmt"
	"maps"
	"math/big"
	"slices"
	"strconv"
	"time"
)

// groupName tells groups apart by their values, of which nil is NULL.
func groupName(values ...any) (name string) {
	for _, value := range values {
		if value == nil {
			name += " NULL"
		} else {
			name += " " + strconv.Quote(fmt.Sprint(value))
		}
	}
	return name
}

func (o oracle) groupOf(e event) (name string) {
	for _, column := range o.groupBy {
		name += groupName(e.value(column))
	}
	return name
}

func keep(events []event, wanted func(event) bool) []event {
	return slices.DeleteFunc(slices.Clone(events), func(e event) bool { return !wanted(e) })
}

// grouped judges each group's rows as a table of their own.
func (o oracle) grouped() verdict {
	isRead, isEarlier := o.reads()
	read, known := keep(slices.Concat(o.kept, o.other), isRead), map[string]bool{}
	for _, e := range read {
		known[o.groupOf(e)] = true
	}
	v, statuses := verdict{status: "skipped", groups: len(known)}, map[string]bool{}
	for _, name := range slices.Sorted(maps.Keys(known)) {
		member, isIn := o, func(e event) bool { return o.groupOf(e) == name }
		member.kept, member.other, member.isGroup = keep(o.kept, isIn), keep(o.other, isIn), true
		if own := keep(read, isIn); slices.ContainsFunc(read, isEarlier) && !slices.ContainsFunc(own, isEarlier) { // It is new.
			if o.rule != "time_distribution_size" {
				continue
			}
			member.after = o.segmentOf(slices.MinFunc(own, func(a, b event) int { return a.at.Compare(b.at) }).at, o.interval)
		}
		found := member.byRule()
		statuses[found.status], v.segments = true, v.segments+found.segments
		for _, segment := range found.failing {
			v.failing = append(v.failing, segment+name)
		}
		if found.status == "fail" && o.interval != "" {
			v.failingGroups = append(v.failingGroups, name)
		} else if found.status == "fail" {
			v.failingGroups = append(v.failingGroups, verdict{status: name, count: found.count, baseline: found.baseline, value: found.value}.String())
		}
	}
	for _, status := range []string{"pass", "tolerated", "fail"} {
		if statuses[status] {
			v.status = status
		}
	}
	if whole := o.byRule(); v.status == "skipped" && (whole.status == "fail" || len(known) == 0) {
		v.status, v.segments, v.failing = whole.status, whole.segments, whole.failing
	}
	slices.Sort(v.failing)
	return v
}

// reads says which rows make a group known, and which of those show that it is not new.
func (o oracle) reads() (isRead, isEarlier func(event) bool) {
	none, yesterday := func(event) bool { return false }, o.dayOf(o.now.Add(-o.delay))-1
	from := func(first day) func(event) bool {
		return func(e event) bool { return first <= e.day && e.day <= yesterday }
	}
	switch o.rule {
	case "freshness":
		return o.isUsable, none
	case "weekday_median":
		return from(min(o.lastDay()-day(7*o.weeks), o.weekEnding(o.lastDay()))), none
	case "volumetric":
		end := o.lastDay()
		for range o.tolerance {
			end = o.stepBack(end - 1)
		}
		if o.comparison != "absolute_value" {
			end = o.stepBack(end - day(o.window))
		}
		first := end - day(o.window) + 1
		return from(first - 7), func(e event) bool { return e.day < first }
	case "nulls", "share":
		return from(o.lastDay() - day(o.window) + 1), none
	case "duplicates":
		return func(e event) bool { return o.isInWindow(e) && e.id != nil }, none
	}
	if o.lookback == 0 {
		return func(e event) bool { return !o.excludes(e.day) }, none
	}
	end := o.segmentOf(o.now.Add(-o.delay), o.interval)
	start := end
	for range o.lookback {
		start = o.segmentOf(start.Add(-step), o.interval)
	}
	first := start
	if o.rule == "time_distribution_size" && o.includeEmpty != "false" {
		if first = o.startOf(o.stepBack(o.dayOf(start) - 1)); o.interval != "hourly" {
			first = o.segmentOf(first, o.interval)
		}
	}
	return func(e event) bool { return !o.excludes(e.day) && !e.at.Before(first) && e.at.Before(end) }, func(e event) bool { return e.at.Before(start) }
}

func (o oracle) isInWindow(e event) bool {
	return o.field == "" || o.lastDay()-day(o.window) < e.day && e.day <= o.lastDay()
}

// worstShare judges the highest share of the window's rows for which one of some conditions holds.
func (o oracle) worstShare(conditions ...func(event) bool) verdict {
	rows, most := keep(o.kept, o.isInWindow), 0
	if len(rows) == 0 {
		return verdict{status: "skipped"}
	}
	for _, holds := range conditions {
		most = max(most, len(keep(rows, holds)))
	}
	value := percent(whole(most), whole(len(rows)))
	return verdict{status: failIf(o.side(value) != ""), count: whole(most), value: value}
}

func (o oracle) nulls() verdict {
	var conditions []func(event) bool
	for _, column := range o.columns {
		conditions = append(conditions, func(e event) bool { return e.value(column) == nil })
	}
	return o.worstShare(conditions...)
}

func (o oracle) duplicates() verdict {
	rows, ids := keep(o.kept, func(e event) bool { return o.isInWindow(e) && e.id != nil }), map[any]bool{}
	if len(rows) == 0 {
		return verdict{status: "skipped"}
	}
	for _, e := range rows {
		ids[e.id] = true
	}
	count := whole(len(rows) - len(ids))
	return verdict{status: failIf(o.side(count) != ""), count: count, value: count}
}

func (o oracle) reconcile() (v verdict) {
	starts := []time.Time{{}}
	if o.field != "" {
		starts = o.completeSegments()
	}
	type figures struct{ rows, total int }
	add := func(events []event) map[time.Time]figures {
		all := map[time.Time]figures{}
		for _, e := range events {
			var start time.Time
			if o.field != "" && o.excludes(e.day) {
				continue
			} else if o.field != "" {
				start = o.segmentOf(e.at, o.interval)
			}
			amount := 1
			if o.sum != "" {
				amount, _ = e.value(o.sum).(int)
			}
			all[start] = figures{all[start].rows + 1, all[start].total + amount}
		}
		return all
	}
	ours, theirs := add(o.kept), add(o.other)
	for _, start := range starts {
		own, other := ours[start], theirs[start]
		if own.rows+other.rows == 0 {
			continue
		}
		v.segments++
		if gap := own.total - other.total; 100*max(gap, -gap) > o.maxDifference*max(other.total, -other.total) {
			v.failing = append(v.failing, fmt.Sprintf("%s=%d(%s)", o.nameOf(start), own.total, map[bool]string{true: "short", false: "oversized"}[gap < 0]))
		}
		if o.field == "" {
			return verdict{status: failIf(v.failing != nil), count: whole(own.total), baseline: whole(other.total)}
		}
	}
	if v.segments == 0 {
		return verdict{status: "skipped"}
	}
	v.status, v.value = failIf(v.failing != nil), big.NewRat(100*int64(len(v.failing)), int64(v.segments))
	return v
}
