package survey

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/rowcall/rowcall/checks"
	"github.com/rowcall/rowcall/checks/calendar"
	"github.com/rowcall/rowcall/checks/infer"
	"github.com/rowcall/rowcall/checks/measure"
	"github.com/rowcall/rowcall/compiler"
	d "github.com/rowcall/rowcall/dialects"
	"github.com/rowcall/rowcall/internal/english"
	"github.com/rowcall/rowcall/internal/explain"
	"github.com/rowcall/rowcall/runner/fetch"
)

// This file plans the checks of a table whose rows are judged day by day.

const (
	maxSlices = 3
	// Under these rows a day, groups and hours are too small to judge.
	slicedRows, hourlyRows = 40, 2000
	mostlyNull             = 75 // percent
)

func (s *study) planDays(field, loaded *candidate, pace pace) error {
	lag := s.lagOf(field, loaded, pace)
	var sizes []float64
	for _, day := range field.days[max(0, len(field.days)-28):] {
		sizes = append(sizes, float64(day.Rows))
	}
	size := int64(quantile(sizes, 0.5))
	s.Field, s.About = field.name, describe(field, pace, lag, size)
	s.IsProvisional = s.now.Sub(field.days[0].Start) < 5*7*day

	dated := Keys{"field": field.name}
	if lag.wait > 0 {
		s.note("%s", lag.why)
	}
	if lag.mayBeFault {
		s.gap("its newest days: they are short, which is taken for late rows; if it is a fault, remove late_by")
	}
	if lag.wait >= day {
		s.set("late_by", english.Duration(lag.wait))
	} else if lag.wait > 0 {
		dated["delay"] = english.Duration(lag.wait)
	}
	columns, err := s.slices(field, size)
	if err != nil {
		return err
	}
	volume := with(dated, Keys{"rule": "volumetric", "bounds": "inferred"})
	tried := []Keys{volume, with(dated, Keys{"rule": "nulls"}), with(dated, Keys{"rule": "nulls", "max": mostlyNull})}
	key := s.key(size)
	if key != "" {
		tried = append(tried, with(dated, Keys{"rule": "duplicates", "key": key}))
	}
	for _, column := range columns {
		tried = append(tried, with(volume, Keys{"group_by": column}))
	}
	records, err := s.try(trialDays, lag.wait, tried...)
	if err != nil {
		return err
	}
	if err := s.planVolume(records[0], records[len(records)-len(columns):], lag.wait); err != nil {
		return err
	}
	if lag.isStream && lag.tail < 3*time.Hour && size >= hourlyRows {
		if err := s.planHours(field, lag); err != nil {
			return err
		}
	}
	if err := s.planFreshness(field, lag); err != nil {
		return err
	}
	s.planNulls(records[1], records[2])
	if key != "" && records[3].judged > 0 && records[3].alarms == 0 {
		s.add("duplicates", records[3].keys, "")
		s.Guards = append(s.Guards, "duplicates")
	}
	return nil
}

func describe(field *candidate, pace pace, lag lag, size int64) string {
	rows := "about " + english.Plural(int(size/roundness(size)*roundness(size)), "row")
	switch {
	case pace == seldom:
		return "A row now and then."
	case pace == weekly:
		return "Loaded weekly, with " + rows + "."
	case pace == fortnightly:
		return "Loaded fortnightly, with " + rows + "."
	case pace == monthly:
		return "Loaded monthly, with " + rows + "."
	case lag.isStream:
		return "A stream of " + rows + " a day."
	case field.isSteady():
		return "A snapshot, or a steady batch, of " + rows + " a day."
	case lag.wait > 0 && lag.wait < day:
		return "Loaded nightly, with " + rows + "."
	}
	return strings.ToUpper(rows[:1]) + rows[1:] + " a day."
}

// slices returns the columns to group by, and makes them the table's explain_by.
func (s *study) slices(field *candidate, size int64) (names []string, err error) {
	probe, err := s.table.Bind(compiler.Question{Query: measure.Query{Field: field.name}})
	if size < slicedRows || err != nil {
		return nil, err
	}
	spreads, err := explain.Look(s.ctx, s.table, probe, calendar.Days(s.today-35, s.today, s.table.Zone))
	for _, column := range explain.Suitable(spreads) {
		if len(names) < maxSlices && !statusName().MatchString(english.Snake(column.Name)) && column.Values > 1+int64(rank(column.Filled < column.Rows)) {
			names = append(names, written(s.table.Relation, column.Column))
		}
	}
	if names != nil {
		s.set("explain_by", names)
	}
	return names, err
}

// key returns the column that may be the table's own key, or "": one that is named so, or else the first, if it is named as
// some key. In a small table, another table's key may not have repeated yet.
func (s *study) key(size int64) string {
	stem := english.Snake(s.Key[strings.LastIndex(s.Key, ".")+1:])
	stem = strings.TrimSuffix(stem[strings.LastIndex(stem, "_")+1:], "s")
	names := []string{"id", stem + "_id", "event_id", "uuid"}
	if leading := s.table.Relation.Columns[0].Name; size >= slicedRows && keyName().MatchString(english.Snake(leading)) {
		names = append(names, d.DoubleQuote(leading))
	}
	for _, name := range names {
		if column, err := s.table.Relation.Column(name); err == nil && slices.Contains([]d.Type{d.Integer, d.String, d.UUID}, column.Type) {
			return written(s.table.Relation, column)
		}
	}
	return ""
}

// planVolume takes the shortest interval at which a missing load shows, and has the daily check judge the groups that are quiet.
func (s *study) planVolume(byDay record, byGroup []record, wait time.Duration) error {
	best := byDay
	for _, longer := range []Keys{{"window": 7}, {"rule": "time_distribution_size", "interval": "monthly", "lookback": 1}} {
		if best.judged == 0 || best.seesEmpty && best.alarms <= mostAlarms {
			break
		}
		records, err := s.try(trialDays, wait, with(byDay.keys, longer))
		if err != nil {
			return err
		}
		if r := records[0]; r.judged > 0 && r.seesEmpty && r.alarms <= quietAlarms && r.failsNow == "" {
			best = r
		}
	}
	best, err := s.calm(best, wait)
	if err != nil {
		return err
	}
	var grouped []string
	for _, r := range byGroup {
		column := r.keys["group_by"].(string)
		switch {
		case best.isDraft() || best.keys["window"] != nil || best.keys["interval"] != nil || r.judged > 0 && r.judgedGroups < 2:
		case r.groupAlarms > quietAlarms || r.groupFailedFor > newsDays:
			s.gap("volume by %s: its groups come and go, or vary too much", column)
		default:
			name, note := "volume", best.note
			if grouped = append(grouped, column); len(grouped) > 1 {
				name, note = "by-"+strings.Trim(column, `"`), ""
			}
			s.add(name, with(best.keys, Keys{"group_by": column}), note)
			if r.groupFailedFor > 0 {
				best.failsNow = r.failsNow
			}
		}
	}
	if grouped == nil {
		s.add("volume", best.keys, best.note)
	}
	guard := "daily volume"
	if best.keys["window"] != nil {
		guard = "weekly volume"
	} else if best.keys["interval"] != nil {
		guard = "monthly volume"
	}
	if grouped != nil {
		guard += " by " + strings.Join(grouped, " and ")
	}
	switch s.guard(guard, best); {
	case best.isDraft():
	case best.judged == 0:
		s.gap("volume, until it has %d days of rows", infer.MinHistory)
	case !best.seesHalf:
		s.gap("half a load: it could not be told from a slow day")
	}
	return nil
}

// planHours adds a check of each hour only if it has been silent, since a day gives it 24 chances to be wrong.
func (s *study) planHours(field *candidate, lag lag) error {
	wait := (lag.tail + 15*time.Minute).Truncate(15 * time.Minute)
	records, err := s.try(hourlyTrialDays, lag.wait, Keys{
		"rule": "time_distribution_size", "field": field.name, "interval": "hourly", "lookback": 24, "bounds": "inferred", "delay": english.Duration(wait + 30*time.Minute),
	})
	if err == nil && records[0].judged > 0 && records[0].alarms == 0 {
		s.add("hourly", records[0].keys, "")
		s.Guards = append(s.Guards, "hourly volume")
	}
	return err
}

func (s *study) planFreshness(field *candidate, lag lag) error {
	keys := Keys{"rule": "freshness", "field": field.name, "bounds": "inferred"}
	// Without it, the check allows for a nightly load until the morning, and learns the rest from its runs.
	if lag.wait < day && (lag.wait >= morning || lag.varies || lag.isStream && lag.wait > time.Hour) {
		keys["late_by"] = english.Duration(lag.wait)
	}
	records, err := s.try(trialDays, lag.wait, keys)
	if err != nil {
		return err
	}
	r, err := s.calm(records[0], lag.wait)
	if err != nil {
		return err
	}
	// A backtest stands at the ends of days.
	c, ask := r.check.Case(checks.Moment{Clock: s.now}), s.table.AskerFor(s.ctx, r.check)
	found, err := fetch.Judge(c, ask(c.Needs().Queries...), nil, ask)
	if r.failsNow = ""; found.Status == checks.Fail {
		r.failsNow = found.Message
	}
	s.add("fresh", r.keys, r.note)
	s.guard("freshness", r)
	return err
}

// planNulls leaves out the columns that would fail at once, or often, and those that are mostly NULL only in new rows:
// where these fill in by degrees, an inferred range follows them in a backtest, but not in runs.
func (s *study) planNulls(r, mostly record) {
	for name, days := range mostly.columnDays {
		if 2*days < mostly.judged {
			r.columnAlarms[name] = max(r.columnAlarms[name], mostly.columnAlarms[name])
		}
	}
	var restless []string
	for _, name := range slices.Sorted(maps.Keys(r.columnAlarms)) {
		if column, err := s.table.Relation.Column(d.DoubleQuote(name)); err == nil && r.columnAlarms[name] > mostAlarms-1 {
			restless = append(restless, written(s.table.Relation, column))
		}
	}
	if len(s.table.Relation.Columns)-len(restless) < 2 {
		return
	}
	var note string
	if restless != nil {
		r.keys, note = with(r.keys, Keys{"except": restless}), "The NULLs of those left out come and go, or fill in later."
		s.gap("NULLs in %s: they come and go, or fill in later", strings.Join(restless, ", "))
	}
	s.add("nulls", r.keys, note)
	s.Guards = append(s.Guards, "NULLs")
}

// guard notes what a check catches, or why it does not.
func (s *study) guard(what string, r record) {
	if r.isDraft() {
		s.Gaps = append(s.Gaps, fmt.Sprintf("%s: its check is a draft, with %s", what, r.history()))
		return
	}
	if s.Guards = append(s.Guards, what); r.failsNow != "" {
		s.Failing = append(s.Failing, r.failsNow)
	}
}
