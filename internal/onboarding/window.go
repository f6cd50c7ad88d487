package onboarding

import (
	"fmt"

	"github.com/rowcall/rowcall/checks/calendar"
	"github.com/rowcall/rowcall/checks/infer"
	"github.com/rowcall/rowcall/checks/measure"
)

// windowsTried is how many of the latest days a window is tried on.
const windowsTried = 7

// longerWindow says that the table needs one, if inferred bounds mostly cannot tell half a day's load from a slow day.
func (h history) longerWindow() (remark string) {
	zone := h.table.Zone
	last, days := min(calendar.DayOf(h.now, zone)-1, calendar.DayOf(h.newest(), zone)), measure.Tallies(h.segments).RollUp(calendar.Daily, zone)
	rows := map[calendar.Day]int64{}
	for _, day := range days {
		rows[calendar.DayOf(day.Start, zone)] = day.Rows
	}
	var points []infer.Point
	for day := max(calendar.DayOf(days[0].Start, zone), last-infer.ReachDays); day <= last; day++ {
		points = append(points, infer.Point{Day: day, Count: rows[day]})
	}
	hidesHalf := func(window calendar.Day) (hides, isKnown bool) {
		var hidden, tried int
		for end := last; end > last-windowsTried; end-- {
			var judged []calendar.Day
			for day := end - window + 1; day <= end; day++ {
				judged = append(judged, day)
			}
			if e := infer.Arrivals(points, judged, infer.Options{Holidays: h.table.Holidays}); e.Typical > 0 {
				if tried++; e.HidesHalf() {
					hidden++
				}
			}
		}
		return 2*hidden > tried, tried > 0
	}
	if hides, _ := hidesHalf(1); !hides {
		return ""
	}
	remark = "half a day's load cannot be told from a slow day, so inferred bounds need a longer window"
	for _, window := range []calendar.Day{7, 14, 28} {
		if hides, isKnown := hidesHalf(window); isKnown && !hides {
			return fmt.Sprintf("%s: window: %d would catch %[2]d days at half", remark, int(window))
		}
	}
	return remark
}
