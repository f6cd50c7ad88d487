// Package hook restates rules' verdicts in SQL, for where no program can run. It takes its scans, its calendar
// and its wording from the code of a run, and the conformance suite holds the two to the same messages.
package hook

import (
	"fmt"
	"slices"

	"github.com/rowcall/rowcall/checks"
	"github.com/rowcall/rowcall/checks/calendar"
	"github.com/rowcall/rowcall/checks/measure"
	"github.com/rowcall/rowcall/checks/rules"
	"github.com/rowcall/rowcall/compiler"
	"github.com/rowcall/rowcall/compiler/layout"
	d "github.com/rowcall/rowcall/dialects"
)

// verdicts has the rules that have a hook.
var verdicts = map[*rules.Rule]func(judge) verdict{
	rules.TimeDistributionSize: judge.distribution,
	rules.VolumeByField:        judge.windows,
	rules.VolumeOfTable:        judge.total,
	rules.WeekdayMedian:        judge.median,
	rules.Freshness:            judge.freshness,
	rules.Share:                judge.share,
	rules.Nulls:                judge.nulls,
	rules.Duplicates:           judge.duplicates,
	rules.Reconcile:            judge.reconcile,
}

// Hook is one statement that succeeds on good data, and on bad data raises an error with the message that a run
// would give for each failed check. Read takes that apart.
type Hook struct {
	SQL     string // empty if it covers no check
	Covered []*checks.Check
	Omitted []Omission
	heading string
}

// Omission is a check that a hook leaves out.
type Omission struct {
	Check  *checks.Check
	Reason string
}

func (o Omission) String() string {
	return fmt.Sprintf("%s: %s is not in the hook, because %s", o.Check.Table.Key, o.Check.ID, o.Reason)
}

// Script returns the hook as a file, with its checks and its omissions named in comments.
func (h Hook) Script() (script string) {
	for _, omission := range h.Omitted {
		script += layout.Comment(omission.String())
	}
	if h.SQL != "" {
		script += h.heading + h.SQL + ";\n"
	}
	return script
}

func omissionReason(check *checks.Check, needs rules.Needs, probes []*compiler.Probe) string {
	switch {
	case check.Paused() != "":
		return "track_volume is false"
	case check.Severity == checks.SeverityWarn:
		return "its severity is warn, which never raises"
	case needs.StoredDays > 0:
		return "it needs stored history: use rowcall run"
	case check.Bounds == rules.Inferred:
		return "its bounds are inferred from history: use rowcall run"
	case verdicts[check.Rule] == nil:
		return "its rule has no hook: use rowcall run"
	case needs.Queries[0].Measure == measure.Modified:
		return "SQL cannot see when a file was modified: use rowcall run"
	case check.Other != nil && check.Other.Source != check.Table.Source:
		return "one statement cannot read both its table and " + check.Against.Table + ": use rowcall run"
	case len(probes) < len(needs.Queries):
		return "the columns of " + check.Against.Table + " are unknown"
	}
	return ""
}

// Host is what a hook takes from the place where it runs.
type Host struct {
	Clock d.Expr // normally dialects.Now
	// IsOn, if set, returns a condition without which a check raises nothing.
	IsOn func(*checks.Check) d.Expr
	// Advice, if set, is the last line of the error.
	Advice string
}

// Compile writes the hook of one table's checks. Of the moment it takes an explicit time to judge,
// and the year from which to list excluded days.
func Compile(some []*checks.Check, relations compiler.Relations, moment checks.Moment, host Host) (hook Hook, mistakes checks.Diagnostics) {
	at, now := host.Clock, host.Clock
	if moment.IsExplicit() {
		at, now = d.InstantAt(moment.At(some[0].Table.Zone)), d.Expr{}
	}
	probes, mistakes := compiler.BindAll(some, relations, moment, now)
	if len(mistakes) > 0 {
		return hook, mistakes
	}
	w := layout.NewWriter(relations(some[0].Table))
	var judges []*judge
	for _, check := range some {
		j := &judge{Case: check.Case(moment), check: check, w: w, clock: host.Clock, at: at, loaded: at}
		j.probes = slices.DeleteFunc(slices.Clone(probes), func(p *compiler.Probe) bool { return p.By != check })
		if reason := omissionReason(check, j.Needs(), j.probes); reason != "" {
			hook.Omitted = append(hook.Omitted, Omission{check, reason})
			probes = slices.DeleteFunc(probes, func(p *compiler.Probe) bool { return p.By == check })
			continue
		}
		j.loaded = d.Shifted(at, j.Loaded.Sub(j.At))
		w.Reading(j.probes[len(j.probes)-1].Relation)
		judges, hook.Covered = append(judges, j), append(hook.Covered, check)
	}
	if judges != nil {
		hook.heading, hook.SQL = compiler.Heading(probes), statement(w, judges, probes, host)
	}
	for _, j := range judges {
		if t := j.term(); t != nil {
			hook.heading += layout.Comment(fmt.Sprintf("%s %s, and fails on any other day", j.check.ID, t))
		}
	}
	return hook, nil
}

// statement has the scans of a run, and then for each check a few steps that end in its verdict.
func statement(w *layout.Writer, judges []*judge, probes []*compiler.Probe, host Host) string {
	for _, group := range scans(w, judges) {
		scan(w, group, slices.DeleteFunc(slices.Clone(judges), func(j *judge) bool { return !slices.Contains(group, j.probes[0]) }))
	}
	var messages d.Expr
	for _, j := range judges {
		found := j.expiring(j.verdict())
		if host.IsOn != nil {
			found.failed = d.All(host.IsOn(j.check), found.failed)
		}
		line := concat(d.Text("\n"+messagePrefix(j.check)), found.text, d.Text(j.Suffix()+"\n"), found.more)
		step := j.step("verdict", layout.Select(columns(layout.As(d.IfElse(found.failed, line, d.Text("")), "message")), found.from...))
		messages = concat(messages, d.Word("(SELECT message FROM "+step+")"))
	}
	text := layout.As(messages, "messages")
	step := w.Step("failures", layout.Select(columns(text)))
	if host.Advice != "" {
		text = layout.As(d.IfElse(d.Equal.Of(text.Ref(), d.Text("")), d.Text(""), concat(text.Ref(), d.Text(host.Advice+"\n"))), "with_advice")
		step = w.Step("advice", layout.Select(columns(text), step))
	}
	sql := w.Finish(layout.Select(columns(layout.As(d.Raise.Of(d.Word("(SELECT "+text.Name+" FROM "+step+")")), "rowcall"))))
	if w.Dialect.ExactLists != "" && slices.ContainsFunc(probes, func(p *compiler.Probe) bool { return p.Condition.Has(d.In, d.NotIn) }) {
		sql += "\n" + w.Dialect.ExactLists
	}
	return sql
}

// sharedColumns is how many columns a check may measure and still share a scan. Engines limit a step's columns.
const sharedColumns = 100

// scans groups the probes that want periods of the hook's own table.
func scans(w *layout.Writer, judges []*judge) [][]*compiler.Probe {
	var shared, byGroup []*compiler.Probe
	var alone [][]*compiler.Probe
	isRanged := !slices.ContainsFunc(judges, func(j *judge) bool { return j.probes[0].Grain != "" && !j.probes[0].IsRanged() })
	for _, j := range judges {
		switch own := slices.DeleteFunc(slices.Clone(j.probes), func(p *compiler.Probe) bool { return p.IsOfOther }); {
		case own[0].Grain == "" || own[0].Measure == measure.Duplicates:
		case w.Dialect.RepeatsSteps || len(own[0].Of) > sharedColumns: // There, sharing would only make each check read the widest range.
			alone = append(alone, own)
		case !isRanged && own[0].IsRanged() && own[0].Keys != nil: // Its groups would split all of the past.
			byGroup = append(byGroup, own...)
		default:
			shared = append(shared, own...)
		}
	}
	return slices.Concat(compiler.Share(shared), compiler.Share(byGroup), alone)
}

// rowsSince keeps the rows from some hours before an instant. Postgres works the bound out for each row, and days would take it zone arithmetic.
func rowsSince(field compiler.TimeField, at d.Expr, hours int) d.Expr {
	return field.Compare(d.GreaterOrEqual, d.AddTime.Of(at, d.Int(-hours), d.Word("hour")))
}

// scan counts a group's rows from a little before the earliest time that any of its judges can need.
func scan(w *layout.Writer, group []*compiler.Probe, judges []*judge) {
	var (
		hours int
		c     compiler.Calendar
	)
	at := judges[0].at
	for _, j := range judges {
		back := j.hoursBack()
		if hours = max(hours, back); j.Rule != rules.TimeDistributionSize || j.Lookback == 0 {
			continue
		}
		if j.Interval == calendar.Hourly {
			c.Hours = max(c.Hours, back)
		} else {
			c.Days = max(c.Days, back/24+1)
		}
	}
	c.FirstDay, c.FirstHour = d.AddDays.Of(judges[0].localDate(at), d.Int(-c.Days)), d.AddTime.Of(d.BinInstant.Of(at, d.Int(1)), d.Int(-c.Hours), d.Word("hour"))
	var inRange d.Expr
	if !slices.ContainsFunc(group, func(p *compiler.Probe) bool { return !p.IsRanged() }) {
		inRange = rowsSince(group[0].Time, at, hours)
	}
	s := compiler.NewScan(w, group)
	s.Span = calendar.Span{}
	periods := s.Periods(inRange, c)
	for _, j := range judges {
		j.periods, j.index = periods, slices.Index(group, j.probes[0])
	}
}
