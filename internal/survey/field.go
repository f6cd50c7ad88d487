package survey

import (
	"cmp"
	"slices"
	"time"

	"github.com/rowcall/rowcall/checks"
	"github.com/rowcall/rowcall/checks/calendar"
	"github.com/rowcall/rowcall/checks/measure"
	"github.com/rowcall/rowcall/compiler"
	d "github.com/rowcall/rowcall/dialects"
	"github.com/rowcall/rowcall/internal/english"
	"github.com/rowcall/rowcall/runner/warehouse/engine"
)

// This file finds the column that dates a table's rows.

const (
	// StudiedDays is how far back each time column is counted, and aheadDays how far ahead.
	StudiedDays, aheadDays = 120, 60
	// MaxCandidates is how many time columns are counted. Each takes a scan of that range.
	MaxCandidates = 4

	sampledRows = 100
	maxMarks    = 3
)

// candidate is a column that may date the rows.
type candidate struct {
	d.Column
	name   string // as written
	role   role
	format string   // if it is a number or text
	marks  []string // that stand for no time in it

	isDate bool
	hours  measure.Tallies // that have rows, up to now; for a date, days
	days   measure.Tallies
	rows   int64
}

func (c *candidate) newest() time.Time { return c.hours[len(c.hours)-1].Start }

// isBatched reports whether a day's rows have only one or two hours.
func (c *candidate) isBatched() bool {
	return len(c.hours) <= 2*len(c.days) && c.rows > 10*int64(len(c.hours))
}

// isSteady reports whether its last days have nearly the same rows, as the snapshots of one table do.
func (c *candidate) isSteady() bool {
	if len(c.days) < 8 {
		return false
	}
	last := c.days[len(c.days)-8 : len(c.days)-1]
	byRows := func(a, b measure.Tally) int { return cmp.Compare(a.Rows, b.Rows) }
	return c.isBatched() && float64(slices.MaxFunc(last, byRows).Rows) < 1.1*float64(slices.MinFunc(last, byRows).Rows)
}

// timeColumns returns the likeliest few, each with its recent rows. Those whose rows lie in the future are left out.
func (s *study) timeColumns() ([]*candidate, error) {
	all, err := s.candidates()
	if err != nil {
		return nil, err
	}
	slices.SortStableFunc(all, func(a, b *candidate) int { return int(b.role - a.role) })
	if i := slices.IndexFunc(all, func(c *candidate) bool { return c.role == loading }); i >= MaxCandidates {
		all[MaxCandidates-1] = all[i]
	}
	var counted []*candidate
	for _, c := range all[:min(len(all), MaxCandidates)] {
		isCounted, err := s.count(c)
		if err != nil && (c.format == "" || s.ctx.Err() != nil) && checks.MistakesIn(err) == nil {
			return nil, err
		} else if err != nil {
			s.note("%s cannot date the rows: %s", c.name, checks.Reason(err))
		} else if isCounted {
			counted = append(counted, c)
		}
	}
	return counted, nil
}

// candidates returns the times, and the numbers and texts whose first values look like times.
func (s *study) candidates() (all []*candidate, err error) {
	relation := s.table.Relation
	loadedAt, _ := relation.Column(s.LoadedAt)
	var others []*candidate
	var sampled []d.Column
	for _, column := range relation.Columns {
		c, words := &candidate{Column: column, name: written(relation, column), role: roleOf(column.Name)}, english.Snake(column.Name)
		if column.Name == loadedAt.Name {
			c.role = loading
		}
		switch {
		case c.role == unrelated:
		case column.Type.IsTime():
			all = append(all, c)
		case (column.Type == d.String || column.Type.IsNumber()) && (timeName().MatchString(words) || !idName().MatchString(words)):
			others, sampled = append(others, c), append(sampled, column)
		}
	}
	if others == nil {
		return all, nil
	}
	rows, err := s.table.Scan(s.ctx, compiler.Values(relation, sampledRows, sampled...))
	for i, c := range others {
		var values []string
		for _, row := range rows {
			if text, isText := row[i].(string); isText {
				values = append(values, text)
			}
		}
		if c.format, c.marks = d.GuessTimeFormat(values); c.format != "" && len(c.marks) <= maxMarks {
			all = append(all, c)
		}
	}
	return all, err
}

// keepFormatOf has the table read with one column's format, in place of that of any other that was tried.
func (s *study) keepFormatOf(c *candidate, others ...*candidate) {
	if s.table.TimeFormat != "" && s.table.File != "" { // It was given.
		return
	}
	formats, marks := Keys{}, []string(nil)
	for _, c := range append(others, c) {
		if c != nil && c.format != "" {
			formats[c.name], marks = c.format, append(marks, c.marks...)
		}
	}
	for key, value := range map[string]any{"time_format": formats, "null_values": marks} {
		if len(formats) == 0 || key == "null_values" && marks == nil {
			value = nil
		}
		if value != nil || s.Keys[key] != nil {
			s.set(key, value)
		}
	}
}

// count reports false for a column that looks ahead, and for a number that only looked like a time.
func (s *study) count(c *candidate) (bool, error) {
	span := calendar.Days(s.today-StudiedDays, s.today+aheadDays, s.table.Zone)
	question := compiler.Question{Query: measure.Query{Field: c.name, Grain: calendar.Hourly, DaysOfDates: true, Span: span}}
	s.keepFormatOf(c)
	reply := s.table.Ask(s.ctx, question)[0]
	for reply.Err != nil && c.format != "" && s.findMarks(c) {
		s.keepFormatOf(c)
		reply = s.table.Ask(s.ctx, question)[0]
	}
	c.isDate, c.hours = reply.Field.IsDate, reply.Segments.Within(calendar.Span{To: s.now})
	c.days, c.rows = c.hours.RollUp(calendar.Daily, s.table.Zone), c.hours.Total().Rows
	ahead := reply.Segments.Within(calendar.Span{From: (s.today + 2).Start(s.table.Zone)}).Total().Rows
	strays := min(c.rows/50, max(10, c.rows/int64(2*len(c.days)+1))) // A forecast has only a few days' rows ahead.
	return ahead <= strays && (c.rows > 0 || c.format == "" || timeName().MatchString(english.Snake(c.Name))), reply.Err
}

// findMarks adds to a column's marks what sorts before or after all its times, and reports whether there was any.
func (s *study) findMarks(c *candidate) (isFound bool) {
	column, _ := s.table.Relation.Column(c.name)
	rows, _ := s.table.Scan(s.ctx, compiler.Ends(s.table.Relation, column))
	for _, value := range slices.Concat(engine.Texts(rows)...) {
		if format, _ := d.GuessTimeFormat([]string{value}); format != c.format && !slices.Contains(c.marks, value) && len(c.marks) < maxMarks {
			c.marks, isFound = append(c.marks, value), true
		}
	}
	return isFound
}

// choose returns the column that dates the rows, and if another has the time of their load, that one. Either may be nil.
func choose(all []*candidate, now time.Time) (field, loaded *candidate) {
	recent := slices.DeleteFunc(slices.Clone(all), func(c *candidate) bool { return c.rows == 0 })
	if len(recent) == 0 {
		return first(all), nil
	}
	// A column that has only a small part of the recent rows, or has stopped before the others, is about something else.
	var most int64
	var newest time.Time
	for _, c := range recent {
		if c.role > loading || c.role == loading && c.isSteady() {
			most, newest = max(most, c.rows), calendar.Latest(newest, c.newest())
		}
	}
	events := slices.DeleteFunc(slices.Clone(recent), func(c *candidate) bool {
		return c.role <= loading || 2*c.rows < most || newest.Sub(c.newest()) > 35*day
	})
	// Whatever its name, a timestamp that many rows share is that of their load.
	isLoad := func(c *candidate) bool { return !c.isDate && c.isBatched() && !isMidnights(c) }
	slices.SortStableFunc(events, func(a, b *candidate) int {
		return cmp.Or(rank(isLoad(a))-rank(isLoad(b)), int(b.role-a.role), rank(b.Indexed)-rank(a.Indexed), a.newest().Compare(b.newest()))
	})
	field = first(events)
	loaded = first(slices.DeleteFunc(slices.Clone(recent), func(c *candidate) bool {
		return c == field || c.role != loading && (c.role == moving || !isLoad(c))
	}))
	// A table that was reloaded whole is dated by its load, unless its rows' own times keep up.
	if field == nil || loaded != nil && len(loaded.days) <= 2 && now.Sub(field.newest()) > 4*day && len(field.days) > 2 {
		return cmp.Or(loaded, recent[0]), nil
	}
	return field, loaded
}

// isMidnights reports whether a timestamp holds dates.
func isMidnights(c *candidate) bool {
	return slices.EqualFunc(c.hours, c.days, func(hour, day measure.Tally) bool { return hour.Start.Equal(day.Start) })
}

func first(some []*candidate) *candidate {
	if len(some) == 0 {
		return nil
	}
	return some[0]
}

func rank(is bool) int {
	if is {
		return 1
	}
	return 0
}
