package rules

import (
	"math"
	"slices"
	"time"

	"github.com/rowcall/rowcall/checks/calendar"
	"github.com/rowcall/rowcall/checks/infer"
	"github.com/rowcall/rowcall/checks/measure"
	"github.com/rowcall/rowcall/internal/english"
)

// A run that finds daytime rows within streamedWithin of their own time rules out a nightly load for streamedFor.
const streamedWithin, streamedFor = 3 * time.Hour, 7 * 24 * time.Hour

// feedQuery asks which hours of the last weeks have rows.
func (c Case) feedQuery() measure.Query {
	query, today := c.Query(), c.Day()
	first, recent := today-infer.FeedDays, calendar.DayOf(c.Clock.Add(-c.LateBy), c.Zone)-1
	if seen := c.Past.Loading.Newest; !seen.IsZero() { // All that follows may have been loaded since.
		recent = min(recent, calendar.DayOf(seen, c.Zone))
	}
	query.Grain, query.DaysOfDates, query.Span = calendar.Hourly, true, calendar.Days(first, today, c.Zone)
	query.Judged = []calendar.Span{calendar.Days(max(first, recent), today, c.Zone)}
	return query
}

// feed returns the segments that have rows, up to the newest one's, each as the instant that at gives for it.
func (c Case) feed(answer measure.Answer, newest time.Time, at func(time.Time) time.Time) infer.Feed {
	feed := infer.Feed{Zone: c.Zone, Exclude: c.Exclude, Holidays: c.Holidays, Width: c.Sensitivity.Width() * (1 + math.Log(float64(max(c.among, 1)))/4)}
	feed.Filled = make([]time.Time, 0, len(answer.Segments)+1)
	for _, segment := range answer.Segments {
		if segment.Rows != 0 && !segment.Start.After(newest) {
			feed.Filled = append(feed.Filled, at(segment.Start))
		}
	}
	feed.Filled = slices.CompactFunc(append(feed.Filled, at(newest)), time.Time.Equal)
	return feed
}

func (c Case) endOfDay(t time.Time) time.Time { return (calendar.DayOf(t, c.Zone) + 1).Start(c.Zone) }

// silence learns from the last weeks' hours, or else from the days before the newest row, however long ago that was.
// If neither is enough, it reports false, and Due is when to give the feed up.
func (c Case) silence(facts Facts, newest time.Time) (infer.Silence, bool) {
	isDate, hour := facts.Answers[0].Field.IsDate, func(t time.Time) time.Time { return calendar.HourKey(t, c.Zone) }
	if isDate {
		hour = func(t time.Time) time.Time { return c.endOfDay(t).Add(-time.Hour) }
	}
	if silence, found := c.feed(facts.Answers[1], newest, hour).ByHours(); found {
		isMidnight := func(zone *time.Location) bool { return newest.Equal(calendar.Daily.Floor(newest, zone)) }
		silence.MayBeNightly = silence.MayBeNightly || isMidnight(c.Zone) || isMidnight(time.UTC) // a date, of any type
		return silence, true
	}
	if c.among > 0 { // A group that keeps to no week is too rare to judge.
		return infer.Silence{Due: c.Clock}, false
	}
	feed := c.feed(c.daysUpTo(facts, newest), newest, c.endOfDay)
	if silence, found := feed.ByDays(); found {
		return silence, true
	}
	return infer.Silence{Due: feed.GivenUp()}, false
}

// daysUpTo asks for the long history that only a rare feed needs, or one that seems stale and may be on holiday.
func (c Case) daysUpTo(facts Facts, newest time.Time) measure.Answer {
	query, last := c.Query(), calendar.DayOf(newest, c.Zone)
	query.Grain, query.Span = calendar.Daily, calendar.Days(last-infer.RareFeedDays, last, c.Zone)
	return facts.Ask(query)[0]
}

// judgeInferredAge judges a finding that has its age and its newest value, which is named by text and counts from since.
func (c Case) judgeInferredAge(finding Finding, facts Facts, since time.Time, text string) Finding {
	newest := *finding.Newest
	silence, isLearned := c.silence(facts, newest)
	if !isLearned {
		return c.judgeYoungFeed(finding, silence.Due.Add(c.LateBy), text)
	}
	loading := c.Past.Loading.After(c.Clock, newest, silence.Due, c.Zone)
	if !silence.MayBeNightly && c.Clock.Sub(newest) < streamedWithin && loading.Seen.Equal(c.Clock) {
		loading.Streamed = c.Clock
	}
	silence.MayBeNightly = silence.MayBeNightly && c.Clock.Sub(loading.Streamed) > streamedFor
	deadline, loaded := c.deadline(silence, loading, calendar.DayOf(newest, c.Zone))
	if c.Clock.After(deadline) && silence.Rests && c.Holidays.IsZero() && c.among == 0 {
		if c.Holidays = infer.HolidaysWithoutRows(c.daysUpTo(facts, newest).Segments, c.Zone); !c.Holidays.IsZero() {
			return c.judgeInferredAge(finding, facts, since, text)
		}
	}
	why := "it nearly always has one by " + silence.Due.In(c.Zone).Format("Monday 15:04 MST")
	if silence.Every > 0 {
		why = "it has rows about every " + english.Plural(int(silence.Every.Round(24*time.Hour).Hours()/24), "day")
	}
	isStale, tense := c.Clock.After(deadline), "is"
	if isStale {
		tense = "was"
	}
	finding.HasHistory, finding.Loading, finding.MaxAge = true, &loading, new(c.Exclude.Elapsed(since, deadline, c.Zone))
	wording := c.freshnessOpening(isStale).then(", and a newer one " + tense + " due by " + instantText(deadline) + ": " + why + loaded)
	return finding.saying(failIf(isStale), wording, values{Newest: text})
}

// deadline adds the time that a row may take to be loaded, and words that. A backtest has every row loaded.
func (c Case) deadline(silence infer.Silence, loading infer.Loading, began calendar.Day) (deadline time.Time, loaded string) {
	lag := max(c.LateBy, loading.Lag(began).Round(time.Minute))
	if deadline = silence.Due.Add(lag + silence.Slack); lag >= time.Hour {
		loaded = ", and loading takes up to " + english.Duration(lag)
	}
	if nightly := loading.Nightly(began, silence.Due, c.Zone); silence.MayBeNightly && c.LateBy == 0 && c.Replayed == nil && nightly.After(deadline) {
		return nightly, ", which may come with a nightly load"
	}
	return deadline, loaded
}

func (c Case) judgeYoungFeed(finding Finding, givenUp time.Time, text string) Finding {
	lack := Wording{c.tableText() + "has too little history to learn its silences from, which takes rows on four days, the first and last " +
		english.Plural(infer.MinHistory, "day") + " apart: its newest '" + c.Field + "' is " + text}
	switch {
	case c.Clock.After(givenUp):
		return finding.saying(Fail, c.freshnessOpening(true).then(", which is too long ago even for a table with little history"), values{Newest: text})
	case c.Past.JudgedSince != 0 && finding.Day >= c.Past.JudgedSince && c.Past.AcceptedAt.Before(c.Past.Loading.Seen):
		return finding.saying(Fail, lack.then(c.lostHistoryText()), nil)
	}
	return finding.saying(Skipped, lack, nil)
}
