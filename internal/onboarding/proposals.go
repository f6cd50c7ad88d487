package onboarding

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/rowcall/rowcall/checks"
	"github.com/rowcall/rowcall/checks/calendar"
	"github.com/rowcall/rowcall/checks/measure"
	"github.com/rowcall/rowcall/checks/rules"
	"github.com/rowcall/rowcall/internal/english"
)

const (
	incidentsNamed = 5
	fewestForTrend = 7
)

// isGrowing reports whether the typical count has risen by a tenth, and past all that it was before.
func isGrowing(earlier, later []float64) bool {
	return median(later) > max(1.1*median(earlier), slices.Max(earlier))
}

func number(n int64) rules.Number { return rules.Number(strconv.FormatInt(n, 10)) }

func (h history) distribution(r rhythm) Proposal {
	p := h.proposal(string(r.interval), rules.Settings{
		Rule: rules.TimeDistributionSize, Interval: r.interval, Exclude: r.exclude, Min: number(r.below(r.low)), Max: number(r.above(r.high)),
		Lookback: min(pace[r.interval].lookback, len(r.usual)),
	}, h.day(r.usual[0]))
	label := func(segment measure.Tally) string { return r.interval.Label(segment.Start, h.table.Zone) }

	evidence := []string{fmt.Sprintf("%d %s segments from %s to %s held %d to %d rows.",
		len(r.usual), r.interval, label(r.usual[0]), label(r.usual[len(r.usual)-1]), r.low, r.high)}
	if len(r.incidents) > 0 {
		var named []string
		for _, incident := range r.incidents[max(0, len(r.incidents)-incidentsNamed):] {
			named = append(named, fmt.Sprintf("%s (%d)", label(incident), incident.Rows))
		}
		evidence = append(evidence, fmt.Sprintf("Taken for incidents and left out: %d, most recently %s.", len(r.incidents), strings.Join(named, ", ")))
	}
	earlier, later := r.usual[:len(r.usual)/3], r.usual[len(r.usual)*2/3:]
	hasTrend := len(earlier) >= fewestForTrend
	if hasTrend && isGrowing(rowsOf(earlier), rowsOf(later)) {
		p.Min, p.Max, p.since = number(r.below(int64(slices.Min(rowsOf(later))))), "", h.day(later[0])
		evidence = append(evidence, "The counts are growing, so min follows the last third of them, and a max would soon be outgrown.")
	}
	if !r.exclude.IsZero() {
		evidence = append(evidence, "Far from the other days, so excluded: "+strings.Join(r.exclude.Entries(), ", ")+".")
	}
	if r.spread() > sharpSpread {
		evidence = append(evidence, "The range is wide, so these bounds can miss half a load.")
	}
	if p.Evidence = evidence; hasTrend && isGrowing(rowsOf(later), rowsOf(earlier)) {
		p.draft("the counts are falling, and may soon be under min")
	}
	return p
}

const (
	medianWeeks      = 4
	fewestMedianDays = 14
	// fewestRows is the count below which chance alone moves a segment by tens of percent.
	fewestRows = 30
)

// weekdayMedian replays the rule over the table's history, and sets the limit half again above the usual differences.
func (h history) weekdayMedian(r rhythm) (p Proposal, whyNot string) {
	exclude := r.exclude
	exclude.Weekdays = h.weekdaysWhere(func(own, _ float64) bool { return own < fewestRows }).Weekdays
	if slices.Equal(exclude.Weekdays, r.exclude.Weekdays) {
		return p, "they have too few rows"
	}
	days := h.complete(calendar.Daily)
	p = h.proposal("weekday", rules.Settings{Rule: rules.WeekdayMedian, Weeks: medianWeeks, Limit: "0", Exclude: exclude}, h.day(days[0])+3*7)
	var differences []float64
	for i, day := range days {
		date := h.day(day)
		then := p.Case(checks.Moment{Clock: (date + 1).Start(h.table.Zone).Add(p.Wait())})
		// A median of two days is thrown by one incident.
		if result := then.Judge(rules.Facts{Answers: []measure.Answer{{Segments: days[:i+1]}}}); date >= p.since && result.Value != nil && result.Day == date {
			differences = append(differences, math.Abs(*result.Value))
		}
	}
	if len(differences) < fewestMedianDays {
		return p, fmt.Sprintf("it needs %d days that have three weeks of daily rows before them, and there are %d", fewestMedianDays, len(differences))
	}
	incident := incidentLimit(differences, 20)
	usual := slices.DeleteFunc(slices.Clone(differences), func(difference float64) bool { return difference > incident })
	widest := slices.Max(usual)
	limit := max(15, 5*int64(math.Ceil(widest*1.5/5)))
	if limit >= 50 {
		return p, fmt.Sprintf("ordinary days differ from their weekday's median by up to %.0f%%, which would hide half a load", widest)
	}
	p.Limit, p.Evidence = number(limit), []string{fmt.Sprintf("%d of %d days were within %.1f%% of their weekday's median; any others were taken for incidents.",
		len(usual), len(differences), widest)}
	return p, ""
}

// freshness allows half as long again as the longest silence that was not part of an incident.
func (h history) freshness(r rhythm) Proposal {
	idle := h.weekdaysWhere(func(own, typical float64) bool { return own == 0 && typical > 0 })
	zone, p := h.table.Zone, h.proposal("fresh", rules.Settings{Rule: rules.Freshness, MaxAge: 24 * time.Hour, Exclude: idle}, h.day(r.usual[0]))
	isCalm := func(from, to time.Time) bool {
		for t := r.interval.Floor(to, zone); !t.Before(r.interval.Floor(from, zone)); t = r.interval.Floor(t.Add(-time.Second), zone) {
			if slices.ContainsFunc(r.incidents, func(incident measure.Tally) bool { return incident.Start.Equal(t) }) {
				return false
			}
		}
		return !from.Before(r.usual[0].Start)
	}
	longest := time.Hour.Seconds()
	for i := 1; i < len(h.segments); i++ {
		from, to := h.segments[i-1].Start, h.segments[i].Start
		if silence := p.Exclude.Elapsed(from, to, zone); silence > longest && isCalm(from, to) {
			longest = silence
		}
	}
	p.Evidence = []string{"Outside incidents, the longest wait for new rows was about " + english.Duration(time.Duration(longest)*time.Second) + "."}
	if longest < 24*3600 {
		longest = 24 * 3600
		p.Evidence = append(p.Evidence, "Rows may arrive in a daily batch, so lower this if they stream in.")
	}
	p.MaxAge = time.Duration(math.Ceil((longest*1.5+h.wait().Seconds())/3600)) * time.Hour
	since := h.newest()
	if h.isDate {
		since = calendar.Daily.End(since, zone)
	}
	if p.Exclude.Elapsed(since, h.now, zone) > longest*1.25+h.wait().Seconds() {
		p.draft("the newest row is already older than usual; if rows take that long to be loaded, set late_by")
	}
	return p
}
