package rules

import (
	"github.com/rowcall/rowcall/checks/calendar"
	"github.com/rowcall/rowcall/checks/infer"
)

// VolumeByField judges the rows that are dated in a window of days, or their change from the window before.
var VolumeByField = &Rule{
	Name: "volumetric", Keys: volumeKeys, Required: volumeRequired, IsVolume: true, countsRows: true, hasPeers: true,
	applies:  func(s *Settings) bool { return s.Field != "" },
	fit:      fitVolume,
	describe: func(s *Settings) string { return s.describeVolume("Rows by " + s.Field) },
	day:      lastDayNotExcluded,
	needs: func(c Case) Needs {
		oldest := c.Windows()[c.Tolerance]
		end := oldest.Current
		if c.Bounds == Inferred {
			end -= infer.ReachDays
		} else if c.isChange() {
			end = oldest.Previous
		}
		first, judged := end-calendar.Day(c.Window)+1, c.Day()-calendar.Day(c.Window)+1
		if c.GroupBy == nil {
			return needing(c.baselineQuery(first, judged))
		}
		query := c.baselineQuery(first-rollDays, judged)
		query.Since = first.Start(c.Zone)
		return needing(query)
	},
	judge: judgeWindows,
}

// Windows holds the last days of two windows that are compared.
type Windows struct{ Current, Previous calendar.Day }

// Windows returns the windows that are judged, and after them those of the earlier days that tolerance looks at.
func (c Case) Windows() []Windows {
	all, last := make([]Windows, c.Tolerance+1), c.lastDay()
	for i := range all {
		end := c.Exclude.StepBack(last)
		all[i], last = Windows{end, c.Exclude.StepBack(end - calendar.Day(c.Window))}, end-1
	}
	return all
}

func judgeWindows(c Case, facts Facts) Finding {
	rows, remaining := c.adjusted(c.rowsByDay(facts.Answers[0])), c.Windows()
	next := func() Finding {
		w := remaining[0]
		if remaining = remaining[1:]; c.Bounds == Inferred {
			return c.judgeArrivals(rows, facts, w.Current)
		}
		return c.compare(w.Current, rows.total(w.Current, c.Window), rows.total(w.Previous, c.Window), c.WindowOpening(), c.WindowWording)
	}
	return c.tolerate(next(), next)
}

// judgeArrivals infers bounds for the window that ends on end. Excluded days count neither in it nor in its history.
func (c Case) judgeArrivals(rows dailyRows, facts Facts, end calendar.Day) Finding {
	start := end - calendar.Day(c.Window) + 1
	judged, count := c.included(rows, start, end)
	expected := infer.Arrivals(c.points(rows, start-infer.ReachDays, end), judged, c.options())
	finding := c.againstExpectation(end, count, expected, c.WindowOpening())
	switch {
	case finding.Status != Skipped:
		return finding
	case count == 0 && c.points(rows, start-infer.HistoryDays, start) == nil:
		return c.judgeSilence(finding, facts, c.WindowOpening(), infer.HistoryDays)
	}
	return c.judgeBurst(finding, facts, c.WindowOpening(), rows.total(start-1-BurstDays, infer.HistoryDays-BurstDays), start-infer.MinHistory)
}

// WindowOpening begins a message about a window's rows.
func (c Case) WindowOpening() Wording {
	return Wording{c.tableText() + "has ", Count, " rows in the " + c.windowText() + " ending ", Day}
}

// WindowWording is the message about fixed bounds.
func (c Case) WindowWording(isOutside bool) Wording {
	if !c.isChange() {
		return c.WindowOpening().then(c.VolumeRange(isOutside))
	}
	return c.WindowOpening().then(", against ", Baseline, " in the one before: a change of ", Change, c.unit()+c.VolumeRange(isOutside))
}
