package rules

import (
	"cmp"
	"slices"
	"strings"

	"github.com/rowcall/rowcall/checks/calendar"
	"github.com/rowcall/rowcall/checks/measure"
)

// Duplicates holds the rows beyond the first of each key against max.
var Duplicates = &Rule{
	Name: "duplicates",
	Keys: slices.Concat([]Key{
		{Name: "key", Label: "Key", Hint: "one or more columns", About: "The columns that together tell one row from another.", At: func(s *Settings) any { return &s.Key }},
		maxKey,
	}, contentKeys),
	Required: [][]string{{"key"}},
	fit: func(s *Settings, entry Entry) {
		s.Max = cmp.Or(s.Max, "0")
		s.fitCounts(entry)
		if fitContent(s, entry); entry.Has("key") && len(s.Key) == 0 {
			entry.Fail("key", "key needs at least one column")
		}
	},
	describe: func(s *Settings) string {
		return "Repeats of " + strings.Join(s.Key, ", ") + " among " + s.rowsText() + ", " + s.boundsText("")
	},
	day: contentDay,
	needs: func(c Case) Needs {
		query := c.Query()
		if query.Measure, query.Columns = measure.Duplicates, c.Key; c.Field != "" {
			query.Span = c.span(Finding{Day: c.Day()})
		}
		if c.Field != "" && c.Window == 1 { // One statement can then judge several days.
			query.Grain = calendar.Daily
		}
		return needing(query)
	},
	judge: func(c Case, facts Facts) Finding {
		tally := facts.Answers[0].Plus(facts.Answers[0].Segments.At(c.Day().Start(c.Zone)))
		finding, isEmpty := c.unjudgeable(tally.Rows)
		if isEmpty {
			return finding
		}
		isOutside := c.Range().Outside(whole(tally.Hit(0)))
		finding.Count, finding.Value, finding.Allowed = new(tally.Hit(0)), new(float64(tally.Hit(0))), RangeOf(c.Range())
		return finding.saying(failIf(isOutside), c.DuplicatesWording(isOutside), values{Baseline: tally.Rows})
	},
}

// DuplicatesWording is the message where there are rows.
func (c Case) DuplicatesWording(isOutside bool) Wording {
	return Wording{c.tableText() + "has ", Count, " of ", Baseline, " rows"}.then(c.inWindow()...).
		then(" that repeat another's " + strings.Join(c.Key, ", ") + ", " + c.rangeText(isOutside, "0", ""))
}
