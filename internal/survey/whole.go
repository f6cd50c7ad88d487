package survey

import (
	"fmt"
	"time"

	"github.com/rowcall/rowcall/checks/calendar"
	"github.com/rowcall/rowcall/checks/infer"
	"github.com/rowcall/rowcall/compiler"
	"github.com/rowcall/rowcall/internal/english"
)

// planWhole guards a table whose rows cannot be judged day by day. Its checks learn from their own runs.
func (s *study) planWhole(field *candidate, pace pace) error {
	reply := s.table.Ask(s.ctx, compiler.Question{})[0]
	if reply.Err != nil {
		return reply.Err
	}
	size := english.Plural(int(reply.Rows), "row")
	switch {
	case reply.Rows == 0:
		s.About, s.IsProvisional = "Empty.", true
		s.gap("volume and freshness: it has no rows to learn from")
		return nil
	case pace == undated:
		s.About = size + ", and no column that says when they came."
		s.gap("freshness: no column says when a row came")
		if s.table.File != "" {
			s.note("If a column holds times such as 03/04/2026, run init with --time-format.")
		}
	case pace == dead && field.rows == 0:
		s.About = fmt.Sprintf("%s, none with a %s in the last %d days.", size, field.name, StudiedDays)
		s.gap("freshness: it no longer gets rows")
	case pace == dead:
		s.About = fmt.Sprintf("%s, none with a %s after %s.", size, field.name, calendar.DayOf(field.newest(), s.table.Zone))
		s.gap("freshness: it no longer gets rows")
	case pace == changing:
		s.About = fmt.Sprintf("%s, which are updated in place.", size)
		if err := s.planFreshness(field, lag{}); err != nil {
			return err
		}
	default:
		s.About, s.IsProvisional = fmt.Sprintf("%s, all of one load, so it is taken to be reloaded whole.", size), true
		s.planReload(field)
	}
	floor := max(1, 2*reply.Rows/3/roundness(reply.Rows)*roundness(reply.Rows))
	s.add("volume", Keys{"rule": "volumetric", "bounds": "inferred", "min": floor},
		fmt.Sprintf("Until it has been counted on %d days, only min holds.", infer.MinHistory+1))
	s.Guards = append(s.Guards, "row count")
	if pace != dead {
		s.add("nulls", Keys{"rule": "nulls"}, "")
		s.Guards = append(s.Guards, "NULLs")
	}
	return nil
}

// roundness is the largest power of ten that is at most a tenth of n.
func roundness(n int64) (step int64) {
	for step = 1; 100*step <= n; {
		step *= 10
	}
	return step
}

// planReload has only the age of one load to go by.
func (s *study) planReload(field *candidate) {
	age := s.now.Sub(field.newest())
	if field.isDate {
		age -= day
	}
	for _, limit := range []struct {
		every, slack time.Duration
		name         string
	}{{day, 2 * time.Hour, "day"}, {7 * day, day, "week"}, {31 * day, 2 * day, "month"}} {
		if age <= limit.every+limit.slack && s.MaxAge == nil {
			s.add("fresh", Keys{"rule": "freshness", "field": field.name, "max_age": english.Duration(limit.every + limit.slack)},
				"One load shows no schedule. This allows for one each "+limit.name+".")
			s.Guards = append(s.Guards, "freshness")
			return
		}
	}
}

// addKnownAge holds the load time to the age that the subject came with.
func (s *study) addKnownAge() {
	column, err := s.table.Relation.Column(s.LoadedAt)
	if err != nil || !column.Type.IsTime() {
		s.gap("the age of %s: it is no date or timestamp column", s.LoadedAt)
		return
	}
	s.add("loaded", with(Keys{"rule": "freshness", "field": written(s.table.Relation, column)}, s.MaxAge), "The source's own freshness.")
	s.Guards = append(s.Guards, "load age")
}
