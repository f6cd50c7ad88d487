package rules

import (
	"cmp"

	"github.com/rowcall/rowcall/checks/calendar"
	"github.com/rowcall/rowcall/internal/english"
)

// This file has what nulls, share and duplicates share.

var contentKeys = []Key{windowKey, groupByKey, delayKey, lateByKey, excludeKey}

func fitContent(s *Settings, entry Entry) {
	s.Window = cmp.Or(s.Window, 1)
	for _, name := range []string{"window", "delay", "exclude"} {
		if s.Field == "" {
			entry.Note(name, "changes nothing without field: the whole table is judged as it stands")
		}
	}
}

func contentDay(c Case) calendar.Day {
	if c.Field == "" {
		return calendar.DayOf(c.Clock, c.Zone)
	}
	return lastDayNotExcluded(c)
}

// rowsText words the rows that a check of contents judges, in a description.
func (s *Settings) rowsText() string {
	if s.Field == "" {
		return "all rows"
	}
	return "rows by " + s.Field + " over " + english.Plural(s.Window, "day")
}

// inWindow words them in a message.
func (c Case) inWindow() Wording {
	if c.Field == "" {
		return nil
	}
	return Wording{" in the " + c.windowText() + " ending ", Day}
}

// unjudgeable returns the finding of a check of contents that has no rows to judge.
func (c Case) unjudgeable(rows int64) (finding Finding, isSo bool) {
	finding.Day = c.Day()
	if c.Field == "" && c.Replayed != nil {
		return finding.saying(Skipped, Wording{"Without field, the rows of a past day cannot be told from later ones"}, nil), true
	}
	return finding.saying(Skipped, Wording{c.tableText() + "has no rows to judge"}.then(c.inWindow()...), nil), rows == 0
}
