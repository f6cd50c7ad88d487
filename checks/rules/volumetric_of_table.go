package rules

import (
	"fmt"
	"slices"
	"sort"
	"time"

	"github.com/rowcall/rowcall/checks/calendar"
	"github.com/rowcall/rowcall/checks/infer"
	"github.com/rowcall/rowcall/internal/english"
)

// VolumeOfTable judges a count of the whole table, or its change from a stored one.
var VolumeOfTable = &Rule{
	Name: "volumetric", Keys: volumeKeys, Required: volumeRequired, IsVolume: true, IsSwept: true, countsRows: true,
	fit: func(s *Settings, entry Entry) {
		fitVolume(s, entry)
		entry.Note("delay", "changes nothing without field: the whole table is counted as it stands")
	},
	describe: func(s *Settings) string { return s.describeVolume("Row count") },
	day:      countedDay,
	needs:    totalNeeds,
	judge:    judgeTotal,
}

// countedDay is the UTC day whose count is judged. Any time on the clock's own local day is the present.
func countedDay(c Case) calendar.Day {
	today, day, local := calendar.DayOf(c.Clock, time.UTC), calendar.DayOf(c.At, time.UTC), calendar.DayOf(c.At, c.Zone)
	switch {
	case c.Replayed != nil:
		return *c.Replayed
	case local >= calendar.DayOf(c.Clock, c.Zone):
		return today
	case c.At.Equal(local.Start(c.Zone)): // East of Greenwich, a day begins on the UTC day before.
		day = local
	}
	return min(day, today)
}

func (c Case) isPast() bool {
	return c.Replayed != nil || countedDay(c) < calendar.DayOf(c.Clock, time.UTC)
}

func totalNeeds(c Case) (needs Needs) {
	if !c.isPast() {
		if needs = needing(c.Query()); c.Comparison == AbsoluteValue && c.Window == 1 && c.Tolerance == 0 {
			return needs
		}
	}
	if needs.StoredDays = c.Window + 1; c.Tolerance > 0 {
		needs.StoredDays += c.Exclude.Reach(c.Tolerance)
	}
	if c.Bounds == Inferred {
		needs.StoredDays += infer.ReachDays
	} else if c.Past.adjusts() || len(c.Past.Wrong) > 0 {
		needs.StoredDays += RepairDays + usualDays
	}
	return needs
}

func judgeTotal(c Case, facts Facts) Finding {
	day := c.Day()
	counts := facts.History.on(day)
	if !c.isPast() {
		counts = History{{At: c.Clock, Rows: facts.Answers[0].Rows}}
	} else if len(counts) == 0 {
		return c.skipCount(Finding{Day: day}, "was not measured on %s, and the past cannot be counted", day)
	}
	finding := c.judgeOrRepair(counts[0], &facts)
	finding = c.tolerate(finding, func() Finding {
		// A day that was excluded or not measured neither adds to a streak nor ends it.
		for {
			earlier, found := facts.History.baseline(day-1, counts[0].At)
			if !found {
				return Finding{}
			}
			if day = earlier.day(); !c.Exclude.Has(calendar.DayOf(earlier.At, c.Zone)) {
				return c.judgeCount(earlier, facts)
			}
		}
	})
	finding.FromStore = c.isPast()
	return finding
}

// judgeOrRepair judges a count, and notices if it makes up for the days that were wrong. It leaves the adjusted history in facts.
func (c Case) judgeOrRepair(current StoredCount, facts *Facts) Finding {
	wrong := c.wrong()
	var whole []Segment
	var owing []Stretch
	for _, s := range wrong {
		whole = append(whole, Segment{Start: s.Start})
		if n, first := len(owing), s.Day()-calendar.Day(c.Window)+1; n > 0 && first <= owing[n-1].Last+1 {
			owing[n-1].Last = s.Day()
		} else {
			owing = append(owing, Stretch{first, s.Day()})
		}
	}
	if c.Comparison == AbsoluteValue || !c.Past.adjusts() && wrong == nil {
		finding := c.judgeCount(current, *facts)
		if finding.Status == Pass {
			finding.Again = whole
		}
		return finding
	}
	if n := len(owing); n > 0 && c.Past.Stuck != nil {
		owing[n-1].Last = current.day() - 1
	}
	adjusted, plain := c.adjustedTotals(facts.History, current), newTotals(facts.History, current)
	facts.History = adjusted.counts(0)
	history, isMadeUp := adjusted.makesUp(owing, current)
	if muted := c.Past.muted(current.day()); !isMadeUp && len(muted) > 0 && muted[len(muted)-1].Last >= current.day()-BurstDays {
		history, isMadeUp = plain.makesUp(muted[len(muted)-1:], current)
		whole = []Segment{}
	}
	if isMadeUp {
		if finding := c.judgeCount(current, Facts{History: history, Ask: facts.Ask}); finding.Status == Pass {
			finding.Again, finding.Message = whole, finding.Message+", had the days that it makes up for been whole"
			return finding
		}
	}
	return c.judgeCount(current, *facts)
}

func (c Case) judgeCount(current StoredCount, facts Facts) Finding {
	day, local := current.day(), calendar.DayOf(current.At, c.Zone)
	unjudged := Finding{Day: day, Count: &current.Rows}
	switch {
	case c.Exclude.Has(local):
		return c.skipCount(unjudged, "is not judged on %s, which is excluded", local)
	case c.Bounds == Inferred:
		return c.judgeInferredCount(current, facts)
	case c.isChange():
		previous, found := facts.History.baseline(day-calendar.Day(c.Window), current.At)
		if !found {
			return c.skipCount(unjudged, "has no count from %s or earlier to compare with", day-calendar.Day(c.Window))
		}
		finding := c.compare(day, current.Rows, previous.Rows, c.TotalOpening(), func(isOutside bool) Wording {
			return c.DayOpening().then(", against ", Baseline, " on "+previous.day().String()+": a change of ", Change,
				c.unit()+" over a "+c.windowText()+c.VolumeRange(isOutside))
		})
		finding.Before = &previous.Rows
		return finding
	}
	total := current.Rows
	var missing []calendar.Day
	for other := day - calendar.Day(c.Window) + 1; other < day; other++ {
		if counts := facts.History.on(other); len(counts) > 0 {
			total += counts[0].Rows
		} else {
			missing = append(missing, other)
		}
	}
	if len(missing) > 0 {
		return c.skipCount(unjudged, "lacks measurements for %s of its %s, the latest being %s",
			english.Plural(len(missing), "day"), c.windowText(), missing[len(missing)-1])
	}
	return c.compare(day, total, 0, nil, func(isOutside bool) Wording { return c.TotalOpening().then(c.VolumeRange(isOutside)) })
}

func (c Case) judgeInferredCount(current StoredCount, facts Facts) Finding {
	var (
		points []infer.Point
		most   int64
	)
	day := current.day()
	count, found := facts.History.baseline(day-1, current.At)
	for ; found && count.day() >= day-calendar.Day(c.Window)-infer.ReachDays; count, found = facts.History.baseline(count.day()-1, current.At) {
		if points = append(points, infer.Point{Day: count.day(), Count: count.Rows}); len(points) <= infer.HistoryDays {
			most = max(most, count.Rows)
		}
	}
	slices.Reverse(points)
	expected := infer.Totals(points, day, c.Window, c.options())
	finding := c.againstExpectation(day, current.Rows, expected, c.TotalOpening())
	switch {
	case expected.Base > 0:
		finding.Before = &expected.Base
	case finding.Status != Skipped:
	case current.Rows == 0:
		return c.judgeSilence(finding, facts, c.TotalOpening(), 0)
	case len(points) >= infer.MinHistory:
		return c.judgeBurst(finding, facts, c.TotalOpening(), most, day)
	}
	return finding
}

func (c Case) skipCount(finding Finding, format string, args ...any) Finding {
	return finding.saying(Skipped, Wording{c.tableText() + fmt.Sprintf(format, args...)}, nil)
}

// TotalOpening begins a message about the whole table's rows.
func (c Case) TotalOpening() Wording {
	if c.Comparison == AbsoluteValue && c.Window > 1 {
		return Wording{c.tableText() + "has ", Count, " rows, adding up the counts of the " + c.windowText() + " ending ", Day}
	}
	return c.DayOpening().then(" (" + c.windowText() + ")")
}

// History is the stored counts of what a check counts, in the order taken.
type History []StoredCount

// StoredCount is one count of the whole table, and what a run of the check made of it, if one did.
type StoredCount struct {
	At      time.Time
	Rows    int64
	Verdict Status
}

func (c StoredCount) day() calendar.Day { return calendar.DayOf(c.At, time.UTC) }

func (h History) through(day calendar.Day) History {
	return h[:sort.Search(len(h), func(i int) bool { return h[i].day() > day })]
}

func (h History) on(day calendar.Day) History { return h.through(day)[len(h.through(day-1)):] }

// baseline picks a count from the latest measured day up to day. It takes the one nearest to like in time of day,
// and passes over a run that failed the check before a later run passed it: that load was repaired.
func (h History) baseline(day calendar.Day, like time.Time) (best StoredCount, found bool) {
	if h = h.through(day); len(h) == 0 {
		return best, false
	}
	timeOfDay := func(t time.Time) time.Duration { return t.Sub(t.Truncate(24 * time.Hour)) }
	distance := func(count StoredCount) time.Duration { return (timeOfDay(count.At) - timeOfDay(like)).Abs() }
	repaired := false
	for _, count := range slices.Backward(h.on(h[len(h)-1].day())) {
		if repaired && (count.Verdict.Anomalous() || count.Verdict == Tolerated) {
			continue
		}
		repaired = repaired || count.Verdict == Pass
		if !found || distance(count) < distance(best) {
			best, found = count, true
		}
	}
	return best, found
}
