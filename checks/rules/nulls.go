package rules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rowcall/rowcall/checks/measure"
	"github.com/rowcall/rowcall/internal/english"
)

// Nulls holds the percent of NULLs in each of some columns against max, or against that column's history.
var Nulls = &Rule{
	Name: "nulls",
	Keys: slices.Concat([]Key{
		{
			Name: "columns", Label: "Columns", Hint: "all", About: "The columns whose NULLs are judged. Default: all, new ones too.",
			Excludes: []string{"except"}, At: func(s *Settings) any { return &s.Columns },
		},
		{Name: "except", Label: "Except", About: "Columns to leave out of all.", IsBound: true, At: func(s *Settings) any { return &s.Except }},
		maxKey, boundsKey, directionKey, sensitivityKey,
	}, contentKeys),
	fit: func(s *Settings, entry Entry) {
		if s.Max == "" {
			s.Bounds = Inferred
		}
		fitPercent(s, entry)
	},
	describe: func(s *Settings) string {
		columns := "each column"
		if s.Columns != nil {
			columns = listed(s.Columns[:min(len(s.Columns), 10)], len(s.Columns))
		}
		return "Share of NULLs in " + columns + " among " + s.rowsText() + ", " + s.boundsText("%")
	},
	day: contentDay,
	needs: func(c Case) Needs {
		query := c.percentQuery()
		query.Measure, query.Columns, query.Except = measure.Nulls, c.Columns, c.Except
		return needing(query)
	},
	judge: judgeNulls,
}

// ColumnFinding is a failing column. Its figures are percents, but for Count.
type ColumnFinding struct {
	Column   string   `json:"column"`
	Value    float64  `json:"value"`
	Count    int64    `json:"count"`
	Kind     Side     `json:"kind"`
	Baseline *float64 `json:"baseline,omitempty"`
	Allowed  *Range   `json:"allowed,omitempty"`
}

func judgeNulls(c Case, facts Facts) Finding {
	answer := facts.Answers[0]
	if len(answer.Columns) == 0 {
		return Finding{Day: c.Day()}.saying(Skipped, Wording{c.tableText() + "has no other column to judge"}, nil)
	}
	gauges := make([]gauge, len(answer.Columns))
	for i, column := range answer.Columns {
		gauges[i] = c.gaugeOf(column, answer, func(t measure.Tally) int64 { return t.Hit(i) })
	}
	finding, readings, isJudged := c.judgePercents(gauges, facts)
	if !isJudged {
		return finding
	}
	var failing, late []string
	var unjudged int
	for _, r := range readings {
		if r.kind != "" {
			failing = append(failing, "'"+r.Name+"'")
			finding.Columns = append(finding.Columns, r.asColumn())
		} else if r.lacking > 0 {
			unjudged++
		} else if r.end < c.Day() {
			late = append(late, "'"+r.Name+"'")
		}
	}
	if failing != nil {
		finding = c.say(finding, readings[0], c.NullsWording, values{ColumnName: readings[0].Name})
		if others := failing[1:]; len(others) > 0 {
			finding.Message += AlsoFailing + listed(others[:min(len(others), NamedGroups)], len(others))
		}
		return finding
	}
	against := "the ranges inferred from its history"
	if c.Bounds != Inferred {
		against = strings.TrimPrefix(c.PercentRange(false), "within ")
	}
	wording := Wording{c.tableText() + "has NULLs within " + against + " in " + english.Plural(len(readings)-unjudged, "column")}.then(c.inWindow()...)
	if late != nil {
		wording = wording.then("; judged some days back, since values fill in late: " + listed(late[:min(len(late), NamedGroups)], len(late)))
	}
	if unjudged > 0 {
		wording = wording.then(fmt.Sprintf("; with no values to learn from yet: %d more", unjudged))
	}
	return finding.saying(Pass, wording, nil)
}

// AlsoFailing stands between the worst column and the others.
const AlsoFailing = "; also failing: "

// NullsWording is the message about the worst column. It ends with the range.
func (c Case) NullsWording(against string) Wording {
	return Wording{c.tableText() + "has ", Count, " of ", Baseline, " rows"}.then(c.inWindow()...).
		then(" in which '", ColumnName, "' is NULL: ", Percent, "%, "+against)
}
