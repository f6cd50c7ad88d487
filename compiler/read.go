package compiler

import (
	"fmt"
	"slices"
	"strings"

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

// Read turns the statement's rows into an answer for each of its probes.
// A value is nil, a number as decimal text, or a time.Time. Rows of any other shape are an error, never a count of 0.
func (s Statement) Read(rows [][]any) ([]measure.Answer, error) {
	answers, totals, hasParts := make([]measure.Answer, len(s.Probes)), 0, len(s.keys()) > 0 || len(s.outputs[0].keys) > 0 || s.total != ""
	r := newRow(s.columns)
	for i, probe := range s.Probes {
		if answers[i] = probe.Answer(); probe.Keys != nil {
			answers[i].Groups = map[measure.Group]measure.Part{}
		}
	}
	for n := range rows {
		if r.values, rows[n] = rows[n], nil; len(r.values) != len(s.columns) {
			return nil, fmt.Errorf("the warehouse returned %d columns where %d were due", len(r.values), len(s.columns))
		}
		isTotal := !hasParts || s.total != "" && r.number(s.total) == 1
		if isTotal {
			totals++
		}
		for i := range s.Probes {
			s.take(&answers[i], r, i, isTotal)
		}
		if r.err != nil {
			return nil, r.err
		}
	}
	for i, probe := range s.Probes {
		if err := probe.conclude(&answers[i], len(rows)); err != nil {
			return nil, err
		}
	}
	// Over no rows, some engines leave out the empty grouping set.
	if totals != 1 && (!hasParts || s.total != "" && len(rows) > 0) {
		return nil, fmt.Errorf("the warehouse returned %d rows of totals where one was due", totals)
	}
	return answers, nil
}

// take adds a row to the ith probe's answer.
func (s Statement) take(answer *measure.Answer, r *row, i int, isTotal bool) {
	probe, out := s.Probes[i], s.outputs[i]
	if isTotal && out.segments != "" {
		answer.Total = int(r.number(out.segments))
	}
	if isTotal && out.groups != "" {
		answer.GroupsTotal = int(r.number(out.groups))
	}
	isWhole := probe.Grain == "" && probe.Keys == nil
	if isTotal != isWhole || r.value(out.figures[0]) == nil {
		return
	}
	tally := r.tally(probe, out.figures)
	if probe.Grain == calendar.Hourly {
		tally.Start = calendar.HourStart(r.time(s.hour), probe.Time.Zone)
	} else if probe.Grain != "" {
		tally.Start = probe.Time.readDay(r.time(s.day))
	}
	switch {
	case isWhole:
		answer.Tally = tally
	case probe.Keys == nil:
		answer.Segments = append(answer.Segments, tally)
	default:
		group := r.group(probe, out.keys)
		part := answer.Groups[group]
		if probe.Grain == "" {
			part.Tally = part.Plus(tally)
		} else {
			part.Segments = append(part.Segments, tally)
		}
		answer.Groups[group] = part
	}
}

// conclude puts an answer in order, and holds it against the limits.
func (p *Probe) conclude(answer *measure.Answer, rows int) error {
	byStart := func(a, b measure.Tally) int { return a.Start.Compare(b.Start) }
	if p.Keys == nil {
		answer.Total = max(answer.Total, len(answer.Segments))
		slices.SortFunc(answer.Segments, byStart)
		return nil
	}
	by := strings.Join(p.Query.By, ", ")
	if answer.GroupsTotal = max(answer.GroupsTotal, len(answer.Groups)); answer.GroupsTotal > measure.MaxGroups {
		return checks.Lasting(fmt.Errorf("group_by %s makes more than the limit of %s groups: choose columns with fewer values, or add a filter",
			by, english.Count(measure.MaxGroups)))
	} else if rows > measure.MaxGroupSegments {
		return checks.Lasting(fmt.Errorf("the groups by %s have more than the limit of %s segments in all: choose fewer groups, or longer or fewer segments",
			by, english.Count(measure.MaxGroupSegments)))
	}
	segments := 0
	for group, part := range answer.Groups {
		slices.SortFunc(part.Segments, byStart)
		segments += len(part.Segments.Within(calendar.Span{From: p.Since}))
		// Bytes that are not UTF-8 can make two values one group.
		if len(slices.CompactFunc(slices.Clone(part.Segments), func(a, b measure.Tally) bool { return a.Start.Equal(b.Start) })) < len(part.Segments) {
			answer.Groups[group] = measure.Part{Segments: part.Segments.RollUp(p.Grain, p.Time.Zone)}
		}
	}
	answer.Total = max(answer.Total, segments)
	answer.AddUpGroups()
	return nil
}
