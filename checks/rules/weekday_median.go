package rules

import (
	"cmp"
	"fmt"
	"math/big"
	"slices"
	"strings"

	"github.com/rowcall/rowcall/checks/calendar"
	"github.com/rowcall/rowcall/checks/measure"
	"github.com/rowcall/rowcall/internal/english"
)

// MinBaselineDays is how many earlier weekdays a median needs.
const MinBaselineDays = 2

// WeekdayMedian holds a day's rows against the median of that weekday in the weeks before it.
var WeekdayMedian = &Rule{
	Name: "weekday_median", countsRows: true,
	Keys: []Key{
		{
			Name: "limit", Label: "Limit, in percent", Hint: "40", About: "The percent by which a day may differ from the median. Default: 40.",
			IsBound: true, At: func(s *Settings) any { return &s.Limit },
		},
		{
			Name: "weeks", Label: "Weeks", Hint: "4", About: "How many earlier weeks make the median. Default: 4.",
			Least: 1, Most: 520, At: func(s *Settings) any { return &s.Weeks },
		},
		groupByKey, delayKey, lateByKey, excludeKey,
	},
	Required: [][]string{{"field"}},
	fit: func(s *Settings, entry Entry) {
		if s.Limit, s.Weeks = cmp.Or(s.Limit, "40"), cmp.Or(s.Weeks, 4); s.Limit.isNegative() {
			entry.Fail("limit", "limit cannot be negative; it applies both ways")
		}
		if s.Weeks < MinBaselineDays {
			entry.Note("weeks", "must be 2 or more for a median, so this check fails only on a week with no rows")
		}
	},
	describe: func(s *Settings) string {
		return fmt.Sprintf("A day's rows by %s, within %s%% of that weekday's median over %s", s.Field, s.Limit, english.Plural(s.Weeks, "week"))
	},
	day: lastDayNotExcluded,
	needs: func(c Case) Needs {
		query := c.baselineQuery(min(c.Day()-calendar.Day(7*c.Weeks), c.WeekStart()), c.Day())
		query.Since = c.Day().Start(c.Zone)
		return needing(query)
	},
	judge: judgeMedian,
}

// WeekStart returns the first of the seven days up to the one judged. Excluded dates are not among the seven.
func (c Case) WeekStart() calendar.Day {
	day, dates := c.Day(), c.Exclude
	dates.Weekdays = nil
	for range 6 {
		day = dates.StepBack(day - 1)
	}
	return day
}

func judgeMedian(c Case, facts Facts) Finding {
	day, rows := c.Day(), c.adjusted(c.rowsByDay(facts.Answers[0]))
	finding := c.againstMedian(rows, day)
	switch {
	case c.among > 0 && (finding.Baseline == nil || *finding.Baseline == 0): // A group may be too rare to have a median.
		finding.Status = Skipped
	case finding.Status == Fail || c.among > 0:
	case rows.total(day, int(day-c.WeekStart())+1) == 0:
		return c.judgeSilence(finding, facts, c.DayOpening(), 6)
	case finding.Baseline == nil:
		// A weekday with no baseline may just be idle. The table lacks history if a whole week or more has none.
		oldest := day - calendar.Day(7*c.Weeks)
		through := max(day-7*MinBaselineDays, oldest+6)
		finding.lacksHistory = rows.total(through, int(through-oldest)+1) == 0
		return c.judgeBurst(finding, facts, c.DayOpening(), rows.total(day-1-BurstDays, 7*c.Weeks-BurstDays), day-7*MinBaselineDays)
	}
	return finding
}

func (c Case) againstMedian(rows dailyRows, day calendar.Day) Finding {
	var baseline []int64 // from the first of its days that has rows
	for earlier := day - calendar.Day(7*c.Weeks); earlier < day; earlier += 7 {
		if !c.Exclude.Has(earlier) && (len(baseline) > 0 || rows[earlier] != 0) {
			baseline = append(baseline, rows[earlier])
		}
	}
	finding := Finding{Day: day, Count: new(rows[day])}
	if len(baseline) < MinBaselineDays {
		lack := fmt.Sprintf(", but a median needs %d earlier %ss and it has %d", MinBaselineDays, day.Weekday(), len(baseline))
		return finding.saying(Skipped, c.DayOpening().then(lack), nil)
	}

	slices.Sort(baseline)
	median := big.NewRat(baseline[(len(baseline)-1)/2]+baseline[len(baseline)/2], 2)
	if finding.Baseline = approximate(median); median.Sign() == 0 && rows[day] == 0 {
		return finding.saying(Skipped, c.DayOpening().then(", as is usual for that weekday, so there is nothing to judge"), nil)
	}
	difference := percentFrom(median, whole(rows[day]))
	isOutside := difference == nil || c.LimitRange().Outside(difference)
	finding.Value = approximate(difference)
	finding.Allowed = RangeOf(c.LimitRange()).As(func(percent float64) float64 { return max(0, *finding.Baseline*(100+percent)/100) })
	return finding.saying(failIf(isOutside), c.MedianWording(isOutside),
		values{Baseline: strings.TrimSuffix(median.FloatString(1), ".0"), Change: signedText(difference, 3)})
}

// LimitRange returns the differences, in percent, that pass.
func (c Case) LimitRange() measure.Bounds {
	return measure.Bounds{Min: new(big.Rat).Neg(c.Limit.Rat()), Max: c.Limit.Rat()}
}

// MedianWording is the message where there is a median.
func (c Case) MedianWording(isOutside bool) Wording {
	return c.DayOpening().then(", against a median of ", Baseline,
		" for that weekday: a difference of ", Change, "%, "+sideText(isOutside)+" the limit of "+string(c.Limit)+"%")
}
