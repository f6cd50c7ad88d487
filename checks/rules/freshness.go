package rules

import (
	"time"

	"github.com/rowcall/rowcall/checks/calendar"
	"github.com/rowcall/rowcall/checks/measure"
	"github.com/rowcall/rowcall/internal/english"
)

// Freshness holds the age of the newest value, or of a file, against max_age or the silence that is ordinary.
var Freshness = &Rule{
	Name: "freshness", About: State, countsRows: true,
	Keys: []Key{
		{
			Name: "max_age", Label: "Max age", Hint: "such as 26h", About: "How old the newest value may be, such as 26h.",
			Least: 1, Excludes: []string{"bounds"}, IsBound: true, At: func(s *Settings) any { return &s.MaxAge },
		},
		boundsKey, sensitivityKey, groupByKey, lateByKey, excludeKey,
	},
	Required: [][]string{{"max_age", "bounds"}},
	fit: func(s *Settings, entry Entry) {
		if s.fitInferred(entry); !entry.Has("field") && !entry.IsOnFile() {
			entry.Fail("", "a freshness check needs field; only a file has a modification time to use instead")
		} else if !entry.Has("field") && s.Bounds == Inferred {
			entry.Fail("bounds", "inferred bounds on freshness need field; a file does not tell when it was modified before")
		} else if !entry.Has("field") && s.Filter != "" {
			entry.Fail("filter", "a freshness check with filter needs field; a file's modification time is the same for all its rows")
		}
	},
	describe: func(s *Settings) string {
		if s.Field == "" {
			return "Time since the file was modified, at most " + english.Duration(s.MaxAge)
		}
		if s.Bounds == Inferred {
			return "Age of the newest " + s.Field + ", within the silence that is ordinary at that time" + s.sensitivityText()
		}
		return "Age of the newest " + s.Field + ", at most " + english.Duration(s.MaxAge)
	},
	day: func(c Case) calendar.Day { return calendar.DayOf(c.Clock, c.Zone) },
	needs: func(c Case) Needs {
		query := c.Query()
		if query.Measure, query.Clock = measure.Newest, c.Clock; c.Field == "" {
			query.Measure = measure.Modified
		}
		if c.Bounds == Inferred {
			return needing(query, c.feedQuery())
		}
		return needing(query)
	},
	judge: judgeFreshness,
}

func judgeFreshness(c Case, facts Facts) Finding {
	finding, newest := Finding{Day: c.Day()}, facts.Answers[0].Newest
	switch {
	case c.Field == "" && c.Replayed != nil:
		return finding.saying(Skipped, Wording{"A file does not tell when it was modified before the last time"}, nil)
	case newest == nil:
		return finding.saying(Fail, c.NoTimeWording(), nil)
	}
	since, text := *newest, instantText(*newest)
	if facts.Answers[0].Field.IsDate {
		day := calendar.DayOf(*newest, c.Zone)
		since, text = (day + 1).Start(c.Zone), day.String()
	}
	age := c.Exclude.Elapsed(since, c.Clock, c.Zone)
	if finding.Value, finding.Newest = &age, new(newest.UTC()); c.Bounds == Inferred {
		return c.judgeInferredAge(finding, facts, since, text)
	}
	isStale := age > c.MaxAge.Seconds()
	return finding.saying(failIf(isStale), c.FreshnessWording(isStale), values{Newest: text})
}

func instantText(t time.Time) string { return t.UTC().Format(time.DateTime) + " UTC" }

func (c Case) freshnessOpening(isStale bool) Wording {
	state, subject := "fresh", "it was last modified at "
	if isStale {
		state = "stale"
	}
	if c.Field != "" {
		subject = "its newest '" + c.Field + "' is "
	}
	return Wording{c.tableText() + "is " + state + ": " + subject, Newest}
}

// FreshnessWording is the message where a value was found.
func (c Case) FreshnessWording(isStale bool) Wording {
	age := "at most"
	if isStale {
		age = "more than"
	}
	ending := ", " + age + " " + english.Duration(c.MaxAge) + " ago"
	if !c.Exclude.IsZero() {
		ending += " without the excluded days"
	}
	return c.freshnessOpening(isStale).then(ending)
}

// NoTimeWording is the message where none was.
func (c Case) NoTimeWording() Wording {
	if c.Field == "" {
		return Wording{c.tableText() + "is stale: its modification time lies in the future"}
	}
	return Wording{c.tableText() + "is stale: no row has a usable '" + c.Field + "'"}
}
