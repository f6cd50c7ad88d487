package rules

import (
	"slices"

	"github.com/rowcall/rowcall/checks/measure"
	"github.com/rowcall/rowcall/internal/english"
)

// Share holds the percent of rows that meet a condition against min and max, or against its history.
var Share = &Rule{
	Name: "share",
	Keys: slices.Concat([]Key{
		{
			Name: "condition", Label: "Condition", Hint: "such as amount > 0", About: "A filter. The percent of rows for which it is true is judged.",
			At: func(s *Settings) any { return &s.Condition },
		},
		minKey, maxKey, boundsKey, directionKey, sensitivityKey,
	}, contentKeys),
	Required: [][]string{{"condition"}, {"min", "max", "bounds"}},
	fit:      fitPercent,
	describe: func(s *Settings) string {
		return "Share of " + s.rowsText() + " that meet a condition, " + s.boundsText("%")
	},
	day: contentDay,
	needs: func(c Case) Needs {
		all := c.percentQuery()
		meeting := all
		meeting.Filters = c.Filters()
		return needing(all, meeting)
	},
	judge: judgeShare,
}

func judgeShare(c Case, facts Facts) Finding {
	meeting := facts.Answers[1]
	g := c.gaugeOf(measure.Column{}, facts.Answers[0], func(t measure.Tally) int64 { return meeting.Segments.At(t.Start).Rows })
	if c.Field == "" {
		g.days[len(g.days)-1].Hits = meeting.Rows
	}
	finding, readings, isJudged := c.judgePercents([]gauge{g}, facts)
	if !isJudged {
		return finding
	}
	if finding = c.say(finding, readings[0], c.ShareWording, values{}); readings[0].end < c.Day() {
		finding.Message += "; it takes time to settle, so it is judged " + english.Plural(int(c.Day()-readings[0].end), "day") + " late"
	}
	return finding
}

// ShareWording is the message where there are rows. It ends with the range.
func (c Case) ShareWording(against string) Wording {
	return Wording{c.tableText() + "has ", Count, " of ", Baseline, " rows"}.then(c.inWindow()...).
		then(" that meet the condition: ", Percent, "%, "+against, " [condition: "+c.Condition+"]")
}
