package runner

import (
	"context"
	"slices"
	"time"

	"github.com/rowcall/rowcall/checks"
	"github.com/rowcall/rowcall/checks/rules"
	"github.com/rowcall/rowcall/compiler"
	"github.com/rowcall/rowcall/runner/fetch"
	"github.com/rowcall/rowcall/runner/memory"
	"github.com/rowcall/rowcall/runner/store"
	"github.com/rowcall/rowcall/runner/warehouse"
)

// task is the work on one table.
type task struct {
	table    *checks.Table
	checks   []*checks.Check
	measures bool // its rows are counted whether or not a check asks
}

// outcome is what a task found. None of it is stored yet.
type outcome struct {
	task
	results []checks.Result
	counts  []checks.Count
	series  []store.Series
	attempt *store.Attempt // nil unless the whole table was counted, or should have been
	cost    warehouse.Cost
	// unread is why the checks were judged without their past. Such an outcome must not be stored.
	unread error
	// aborted is set if the context ended before the table was done. Such an outcome must not be stored.
	aborted bool
}

// evaluate does the tasks, and hands over each outcome as soon as it is known, from several goroutines.
// An error means that a source's settings are wrong and nothing ran.
func (r *Runner) evaluate(ctx context.Context, tasks []task, moment checks.Moment, done func(*outcome)) ([]*outcome, error) {
	var (
		live, paused []*outcome
		requests     []fetch.Request
		keys         []string
	)
	for _, t := range tasks {
		o := &outcome{task: task{table: t.table, measures: t.measures}}
		for _, check := range t.checks {
			if reason := check.Paused(); reason != "" {
				o.results = append(o.results, check.Skip(moment, reason))
				continue
			}
			o.checks = append(o.checks, check)
		}
		if isGone := t.table.Discovered != nil && t.table.Discovered.IsGone; isGone || o.checks == nil && !t.measures {
			paused, keys = append(paused, o), append(keys, t.table.Key)
		} else {
			live, keys = append(live, o), append(keys, t.table.Key)
			requests = append(requests, fetch.Request{Table: t.table, Questions: compiler.QuestionsAt(moment, o.checks...), Presume: true})
		}
	}
	pasts, unread := r.Store.Pasts(ctx, keys, moment.At(r.Config.Zone))
	_, err := fetch.Each(ctx, r.Sources(), requests, func(i int, table *fetch.Table) *outcome {
		unjudged := *live[i]
		table.Confirm(ctx, func() {
			*live[i] = unjudged
			r.judge(ctx, live[i], table, pasts, moment)
		})
		live[i].unread = unread
		done(live[i])
		return live[i]
	})
	if err != nil {
		return nil, err
	}
	for _, o := range paused {
		if o.checks != nil {
			o.unread = unread
			judgeGone(o, pasts, moment)
		}
		done(o)
	}
	return append(live, paused...), nil
}

// judge asks all of an outcome's questions at once, and fills it in.
func (r *Runner) judge(ctx context.Context, o *outcome, table *fetch.Table, pasts store.Pasts, moment checks.Moment) {
	var relation string
	if table.Relation != nil {
		relation = compiler.RelationKey(o.table, table.Relation.FullName)
	}
	cases, needs := make([]rules.Case, len(o.checks)), make([]rules.Needs, len(o.checks))
	remembered := memory.Table{Table: table, Store: r.Store, Now: moment.Clock, Refresh: r.Refresh}
	var questions []compiler.Question
	for i, check := range o.checks {
		cases[i] = check.Case(moment)
		if cases[i].Past = pasts(check, relation); cases[i].Past.AcceptedAt.After(remembered.AcceptedAt) {
			remembered.AcceptedAt = cases[i].Past.AcceptedAt
		}
		needs[i] = cases[i].Needs()
		questions = append(questions, compiler.Questions(check, needs[i].Queries...)...)
	}
	if o.measures {
		questions = append(questions, compiler.Question{})
	}
	var replies []fetch.Reply
	replies, o.series = remembered.Ask(ctx, questions...)
	if o.measures {
		if reply := replies[len(replies)-1]; reply.Err != nil {
			o.attempt, o.aborted = &store.Attempt{Table: table.Key, Err: checks.Reason(reply.Err)}, ctx.Err() != nil
		} else if probe, err := table.Bind(compiler.Question{}); err == nil {
			o.count(probe, reply.Rows, moment.Clock)
		}
	}
	for i, check := range o.checks {
		own := replies[:len(needs[i].Queries)]
		replies = replies[len(own):]
		finding, err := r.judgeCheck(ctx, o, table, check, cases[i], own, needs[i].StoredDays)
		result := check.Result(finding)
		if err != nil {
			result, o.aborted = check.Unjudged(moment, err), o.aborted || ctx.Err() != nil
		}
		result.Relation = relation
		o.results = append(o.results, result)
	}
	o.cost = table.Cost
}

func (r *Runner) judgeCheck(ctx context.Context, o *outcome, table *fetch.Table, check *checks.Check, c rules.Case, replies []fetch.Reply, storedDays int) (rules.Finding, error) {
	if !check.Rule.IsSwept {
		return fetch.Judge(c, replies, nil, table.AskerFor(ctx, check))
	}
	probe, err := table.Bind(compiler.Question{Query: c.Query(), By: check})
	if err != nil {
		return rules.Finding{}, err
	}
	verdicts := map[string]checks.Status{}
	if len(replies) > 0 && replies[0].Err == nil {
		verdicts = o.count(probe, replies[0].Rows, c.Clock).Verdicts
	}
	counts, err := r.Store.Counts(ctx, probe.Series(), c.Day(), storedDays)
	if err != nil {
		return rules.Finding{}, err
	}
	finding, err := fetch.Judge(c, replies, check.History(counts), table.AskerFor(ctx, check))
	if err == nil {
		verdicts[check.ID] = check.Result(finding).Status
	}
	return finding, err
}

// count returns the outcome's count of a probe's series, adding it if it is the first probe of that series.
func (o *outcome) count(probe *compiler.Probe, rows int64, clock time.Time) checks.Count {
	if i := slices.IndexFunc(o.counts, func(c checks.Count) bool { return c.Series == probe.Series() }); i >= 0 {
		return o.counts[i]
	}
	count := checks.Count{
		Series: probe.Series(), Table: o.table.Key, Whole: probe.Filters == nil, At: clock, Rows: rows, Verdicts: map[string]checks.Status{},
	}
	if o.counts = append(o.counts, count); count.Whole {
		o.attempt = &store.Attempt{Table: o.table.Key}
	}
	return count
}
