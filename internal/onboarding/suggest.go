// Package onboarding proposes checks from the counts that a table really had, and writes a first config.
package onboarding

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/rowcall/rowcall/checks"
	"github.com/rowcall/rowcall/checks/calendar"
	"github.com/rowcall/rowcall/checks/measure"
	"github.com/rowcall/rowcall/checks/rules"
	"github.com/rowcall/rowcall/compiler"
	"github.com/rowcall/rowcall/internal/survey"
	"github.com/rowcall/rowcall/runner"
	"github.com/rowcall/rowcall/runner/fetch"
)

// Proposal is a check, and the counts that speak for it.
type Proposal struct {
	*checks.Check
	Evidence []string

	since calendar.Day // the first day that its bounds are meant for
}

// Advice is what is proposed for one table.
type Advice struct {
	Table     *checks.Table
	Proposals []Proposal
	Remarks   []string // why something is not proposed
	Err       error    // the table could not be read
}

// Advise proposes for each table at most a check on its volume and one on its freshness, and backtests them. field names the time column;
// if it is empty, the table's own checks or its columns' names decide. An error is a mistake in a source's settings.
func Advise(ctx context.Context, r *runner.Runner, tables []*checks.Table, field string, now time.Time) ([]Advice, error) {
	requests := make([]fetch.Request, len(tables))
	for i, table := range tables {
		question := compiler.Question{Query: measure.Query{Field: field}}
		dated := slices.DeleteFunc(slices.Clone(table.Checks), func(c *checks.Check) bool { return c.Field == "" })
		if len(dated) > 0 && field == "" {
			question.By = dated[max(0, slices.IndexFunc(dated, judgesVolume))]
			question.Field = question.By.Field
		}
		requests[i] = fetch.Request{Table: table, Questions: []compiler.Question{question}, Survey: question.Field == ""}
	}
	all, err := fetch.Each(ctx, r.Sources(), requests, func(i int, table *fetch.Table) Advice {
		advice := Advice{Table: table.Table, Err: table.Err}
		if advice.Err == nil {
			advice.Err = advice.read(ctx, table, requests[i].Questions[0], now)
		}
		advice.yieldTo(r.Config)
		return advice
	})
	if err != nil {
		return nil, err
	}
	return all, backtestAll(ctx, r, all, now)
}

// read asks for all the segments up to the end of today.
func (a *Advice) read(ctx context.Context, table *fetch.Table, question compiler.Question, now time.Time) error {
	if likely := survey.TimeColumns(table.Relation); question.Field == "" && len(likely) == 0 {
		a.remark("no column looks like the time at which a row arrived; name one with --field, or set infer_checks: true")
		return nil
	} else if question.Field == "" {
		question.Field = likely[0]
	}
	question.Grain, question.DaysOfDates, question.Span.To = calendar.Hourly, true, (calendar.DayOf(now, table.Zone) + 1).Start(table.Zone)
	reply := table.Ask(ctx, question)[0]
	if reply.Err == nil {
		a.propose(newHistory(a.Table, question.Field, reply.Answer, now))
	}
	return reply.Err
}

func (a *Advice) remark(format string, args ...any) {
	a.Remarks = append(a.Remarks, fmt.Sprintf(format, args...))
}

// history is all the segments of a table that have rows, by the hour or, for a date, by the day.
type history struct {
	table    *checks.Table
	field    string
	isDate   bool
	segments []measure.Tally
	now      time.Time

	exclude       calendar.Exclusions // that every check of the table inherits
	delay, lateBy time.Duration       // the longest that the table or its checks on the field have
}

func newHistory(table *checks.Table, field string, answer measure.Answer, now time.Time) history {
	h := history{table: table, field: field, isDate: answer.Field.IsDate, now: now, lateBy: table.LateBy}
	for _, check := range table.Checks {
		if strings.EqualFold(check.Field, field) {
			h.delay, h.lateBy = max(h.delay, check.Delay), max(h.lateBy, check.LateBy)
		}
	}
	h.exclude, _ = table.Exclude.In(table.Holidays) // The loader has refused one that cannot be followed.
	h.segments = slices.DeleteFunc(slices.Clone(answer.Segments), func(s measure.Tally) bool { return h.exclude.Has(h.day(s)) })
	return h
}

func (h history) day(segment measure.Tally) calendar.Day {
	return calendar.DayOf(segment.Start, h.table.Zone)
}

func (h history) wait() time.Duration { return max(h.delay, h.lateBy) }

// proposal completes settings as the loader would, once they are written.
func (h history) proposal(suffix string, settings rules.Settings, since calendar.Day) Proposal {
	check := &checks.Check{ID: h.table.Key + "-" + suffix, Table: h.table, Settings: settings}
	check.Field = h.field
	waits := check.WaitsForLateRows()
	if waits && h.delay > h.lateBy {
		check.Delay = h.delay
	}
	if waits && h.lateBy > h.table.LateBy {
		check.LateBy = h.lateBy
	}
	if _ = check.Inherit(); waits { // It excludes only a minority of the days that the table leaves.
		check.LateBy = h.lateBy
	}
	return Proposal{Check: check, since: since}
}

func (a *Advice) propose(h history) {
	if len(h.segments) == 0 {
		a.remark("no row has a %s up to today", h.field)
		return
	}
	if h.hasStopped() {
		a.remark("no row is later than %s, so any check on new rows would fail", calendar.DayOf(h.newest(), h.table.Zone))
		return
	}
	if remark := h.longerWindow(); remark != "" {
		a.remark("%s", remark)
	}
	rhythm, found := h.rhythm()
	if !found {
		a.remark("the counts have no steady rhythm at any interval, too few rows or too little history; try a volumetric check with bounds: inferred")
		return
	}
	volume := h.distribution(rhythm)
	if rhythm.leavesOutRows {
		if median, whyNot := h.weekdayMedian(rhythm); whyNot == "" {
			volume = median
		} else {
			a.remark("no weekday_median for the excluded weekdays: %s", whyNot)
		}
	}
	a.Proposals = []Proposal{volume, h.freshness(rhythm)}
	if n := len(rhythm.incidents); n > 0 && rhythm.incidents[n-1].Start.After(rhythm.usual[len(rhythm.usual)-1].Start) {
		a.Proposals[0].draft("the latest segment is unlike the others; if its rows are still arriving, set delay or late_by")
	}
	if rhythm.interval == calendar.Daily && len(h.complete(calendar.Daily)) < 2*7 {
		for i := range a.Proposals {
			a.Proposals[i].draft("the table has not yet shown each weekday twice")
		}
	}
}

// judgesVolume reports whether a check would catch a short load of the table.
func judgesVolume(c *checks.Check) bool {
	return c.Rule == rules.TimeDistributionSize || c.Rule == rules.WeekdayMedian || c.Rule.IsVolume && (c.Field != "" || c.Bounds == rules.Inferred)
}

// yieldTo leaves to the config's checks the jobs that they do, so that one fault fails one check and writing twice
// adds nothing. Beside inferred bounds on volume, fixed ones are offered as a draft.
func (a *Advice) yieldTo(config *checks.Config) {
	var kept []Proposal
	for _, p := range a.Proposals {
		rival := config.Check(p.ID)
		for _, known := range a.Table.Checks {
			doesItsJob := known.Rule == p.Rule || judgesVolume(known) && judgesVolume(p.Check)
			switch {
			case !doesItsJob || known.Filter != "" || known.State == checks.Archived:
			case judgesVolume(known) && known.Bounds == rules.Inferred:
				p.draft(known.ID + " is there for the table's volume")
			default:
				rival = known
			}
		}
		if rival == nil {
			kept = append(kept, p)
		} else {
			a.remark("%s stays as it is; the counts give %s", rival.ID, p.bounds())
		}
	}
	a.Proposals = kept
}
