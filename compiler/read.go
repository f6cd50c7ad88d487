package compiler

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/rowcall/rowcall/checks"
	"github.com/rowcall/rowcall/checks/calendar"
	"github.com/rowcall/rowcall/checks/measure"
	"github.com/rowcall/rowcall/internal/english"
)

// Statement is one query and the probes that it answers. Its text has no bind arguments.
type Statement struct {
	SQL    string
	Probes []*Probe

	// The names of its output. Those that it lacks are empty.
	columns   []string
	day, hour string // a segment's start
	total     string // 1 in the row that is about no one segment or group
	outputs   []output

	isRecent bool // it seeks the newest times only among recent rows
}

// output names a probe's columns.
type output struct {
	figures          []string // as Probe.aggregates has them
	keys             []string // of its groups
	segments, groups string   // how many it has in all
}

func (s Statement) keys() []string {
	return slices.DeleteFunc([]string{s.hour, s.day}, func(name string) bool { return name == "" })
}

// HasGroups reports whether any of its probes asks for groups.
func (s Statement) HasGroups() bool {
	return slices.ContainsFunc(s.Probes, func(p *Probe) bool { return p.Keys != nil })
}

// Reader turns a statement's rows into an answer for each of its probes, and keeps none of the rows.
type Reader struct {
	Statement
	row          *row
	answers      []measure.Answer
	hasParts     bool // it has rows for segments or groups
	rows, totals int
}

// Reader returns a reader for one execution.
func (s Statement) Reader() *Reader {
	r := &Reader{Statement: s, row: newRow(s.columns), hasParts: len(s.keys()) > 0 || len(s.outputs[0].keys) > 0 || s.total != ""}
	for i, probe := range s.Probes {
		if r.answers = append(r.answers, probe.Answer()); probe.Keys != nil {
			r.answers[i].Groups = map[measure.Group]measure.Part{}
		}
	}
	return r
}

// Take reads a row. A value is nil, a number as decimal text, or a time.Time.
func (r *Reader) Take(values []any) {
	if r.row.values, r.rows = values, r.rows+1; len(values) != len(r.columns) {
		r.row.err = fmt.Errorf("the warehouse returned %d columns where %d were due", len(values), len(r.columns))
	}
	if r.row.err != nil {
		return
	}
	isTotal := !r.hasParts || r.total != "" && r.row.number(r.total) == 1
	if isTotal {
		r.totals++
	}
	for i := range r.Probes {
		r.take(i, isTotal)
	}
}

// Answers follows the last row. Rows of the wrong shape are an error, never a count of 0.
func (r *Reader) Answers() ([]measure.Answer, error) {
	if r.row.err != nil {
		return nil, r.row.err
	}
	for i, probe := range r.Probes {
		if err := probe.conclude(&r.answers[i], r.rows); err != nil {
			return nil, err
		}
	}
	// Over no rows, some engines leave out the empty grouping set.
	if r.totals != 1 && (!r.hasParts || r.total != "" && r.rows > 0) {
		return nil, fmt.Errorf("the warehouse returned %d rows of totals where one was due", r.totals)
	}
	return r.answers, nil
}

// take adds a row to the ith probe's answer.
func (r *Reader) take(i int, isTotal bool) {
	probe, out, answer, row := r.Probes[i], &r.outputs[i], &r.answers[i], r.row
	if isTotal && out.segments != "" {
		answer.Total = int(row.number(out.segments))
	}
	if isTotal && out.groups != "" {
		answer.GroupsTotal = int(row.number(out.groups))
	}
	isWhole := probe.Grain == "" && probe.Keys == nil
	if isTotal != isWhole || row.value(out.figures[0]) == nil {
		return
	}
	tally := row.tally(probe, out.figures)
	if probe.Grain == calendar.Hourly {
		tally.Start = calendar.HourStart(row.time(r.hour), probe.Time.Zone)
	} else if probe.Grain != "" {
		tally.Start = probe.Time.readDay(row.time(r.day))
	}
	switch {
	case isWhole:
		answer.Tally = tally
	case probe.Keys == nil:
		answer.Segments = append(probe.withRoom(answer.Segments), tally)
	default:
		group := row.group(probe, out.keys)
		part := answer.Groups[group]
		if probe.Grain == "" {
			part.Tally = part.Plus(tally)
		} else {
			part.Segments = append(probe.withRoom(part.Segments), tally)
		}
		answer.Groups[group] = part
	}
}

// withRoom grows a list of days in few steps, and not past those of the span: thousands of groups' may grow side by side.
func (p *Probe) withRoom(days measure.Tallies) measure.Tallies {
	if len(days) < cap(days) || p.Grain != calendar.Daily || !p.IsRanged() || p.Span.To.IsZero() {
		return days
	}
	most := int(p.Span.To.Sub(p.Span.From)/(24*time.Hour)) + 1
	return append(make(measure.Tallies, 0, max(len(days), min(4*len(days)+5, most))), days...)
}

// conclude puts an answer in order, and holds it against the limits.
func (p *Probe) conclude(answer *measure.Answer, rows int) error {
	byStart := func(a, b measure.Tally) int { return a.Start.Compare(b.Start) }
	if p.Keys == nil {
		answer.Total = max(answer.Total, len(answer.Segments))
		slices.SortFunc(answer.Segments, byStart)
		return nil
	}
	if answer.GroupsTotal = max(answer.GroupsTotal, len(answer.Groups)); answer.GroupsTotal > measure.MaxGroups {
		return p.TooManyGroups()
	} else if rows > measure.MaxGroupSegments {
		return checks.Lasting(fmt.Errorf("the groups by %s have more than the limit of %s segments in all: choose fewer groups, or longer or fewer segments",
			strings.Join(p.Query.By, ", "), english.Count(measure.MaxGroupSegments)))
	}
	segments := 0
	for group, part := range answer.Groups {
		slices.SortFunc(part.Segments, byStart)
		segments += len(part.Segments.Within(calendar.Span{From: p.Since}))
		for i := 1; i < len(part.Segments); i++ {
			if part.Segments[i].Start.Equal(part.Segments[i-1].Start) { // Bytes that are not UTF-8 can make two values one group.
				answer.Groups[group] = measure.Part{Segments: part.Segments.RollUp(p.Grain, p.Time.Zone)}
				break
			}
		}
	}
	answer.Total = max(answer.Total, segments)
	answer.AddUpGroups()
	return nil
}
