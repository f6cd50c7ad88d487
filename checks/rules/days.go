package rules

import (
	"github.com/rowcall/rowcall/checks/calendar"
	"github.com/rowcall/rowcall/checks/measure"
	"github.com/rowcall/rowcall/internal/english"
)

// This file serves the rules that judge a day by its rows.

const (
	// FewRows is how many rows a filter may keep, after keeping none, without being news.
	FewRows = 5
	// BurstDays is how long its first rows stay news.
	BurstDays = 7
)

// lastDay is the last complete day.
func (c Case) lastDay() calendar.Day { return calendar.DayOf(c.Loaded, c.Zone) - 1 }

func lastDayNotExcluded(c Case) calendar.Day { return c.Exclude.StepBack(c.lastDay()) }

// dailyQuery asks for the rows of each day from first to the last complete one.
func (c Case) dailyQuery(first calendar.Day) measure.Query {
	query := c.Query()
	query.Grain, query.Span = calendar.Daily, calendar.Days(first, c.lastDay(), c.Zone)
	return query
}

// baselineQuery is a dailyQuery whose days before the judged one may be remembered.
func (c Case) baselineQuery(first, judged calendar.Day) measure.Query {
	query := c.dailyQuery(first)
	if first < judged {
		query.Judged = []calendar.Span{{From: judged.Start(c.Zone), To: query.Span.To}}
	}
	return query
}

// dailyRows holds the rows of each local day. A day with none is absent, and so counts 0.
type dailyRows map[calendar.Day]int64

func (c Case) rowsByDay(answer measure.Answer) dailyRows {
	rows := make(dailyRows, len(answer.Segments))
	for _, segment := range answer.Segments {
		rows[calendar.DayOf(segment.Start, c.Zone)] = segment.Rows
	}
	return rows
}

func (rows dailyRows) total(end calendar.Day, days int) (sum int64) {
	for back := range calendar.Day(days) {
		sum += rows[end-back]
	}
	return sum
}

// recordsThrough asks for all the table's records up to a day's end, with the filter and without it.
func (c Case) recordsThrough(day calendar.Day) (kept, all measure.Query) {
	if kept = c.Query(); c.Field != "" {
		kept.Span.To = (day + 1).Start(c.Zone)
	}
	kept.Measure, kept.By = measure.Records, nil
	all = kept
	all.Filters = nil
	return kept, all
}

// judgeSilence fails a day with no rows in it or in the days before it,
// unless the filter has never kept a row of a table that has some.
func (c Case) judgeSilence(finding Finding, facts Facts, opening Wording, days int) Finding {
	if finding.Value = nil; c.Filter != "" {
		if found := facts.Ask(c.recordsThrough(finding.Day)); found[0].Rows == 0 && found[1].Rows > 0 {
			return finding.saying(Skipped, opening.then(", and the filter has never kept any"), nil)
		}
	}
	return finding.saying(Fail, SilenceWording(opening, days), nil)
}

// judgeBurst fails a finding that lacks history only because the filter kept next to nothing: earlier rows in all,
// from a table that already had rows by the day since.
func (c Case) judgeBurst(finding Finding, facts Facts, opening Wording, earlier int64, since calendar.Day) Finding {
	if _, all := c.recordsThrough(since); c.Filter != "" && *finding.Count > FewRows && earlier <= FewRows && facts.Ask(all)[0].Rows > 0 {
		finding.lacksHistory = false
		return finding.saying(Fail, BurstWording(opening), nil)
	}
	return finding
}

// SilenceWording is the message where there are no rows on a day or in the days before it.
func SilenceWording(opening Wording, days int) Wording {
	if days == 0 {
		return opening.then(", so it is empty")
	}
	return opening.then(", and none in the " + english.Plural(days, "day") + " before it")
}

// BurstWording is the message where a filter has begun to keep rows.
func BurstWording(opening Wording) Wording {
	return opening.then(", where the filter used to keep next to none")
}
