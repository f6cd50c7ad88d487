package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/rowcall/rowcall/checks"
	"github.com/rowcall/rowcall/checks/measure"
	"github.com/rowcall/rowcall/checks/rules"
	"github.com/rowcall/rowcall/internal/survey"
	"github.com/rowcall/rowcall/runner/store"
	"github.com/rowcall/rowcall/runner/warehouse"
)

// This file watches the tables that match discover. Each is studied once, and its checks are kept in the store.

const (
	// A table that was too young to show what it needs is studied again after youngPause, and one that had no rows or
	// could not be read after emptyPause.
	youngPause, emptyPause = 7 * 24 * time.Hour, 20 * time.Hour
	// goneFor is how long a table that has vanished stays known, once no anomaly is open on it.
	goneFor = rules.RepairDays * 24 * time.Hour
)

// discoveries is the known tables, by source.
type discoveries map[string][]store.Discovered

func (r *Runner) discoverSources() (sources []string) {
	for _, d := range r.Config.Discover {
		sources = append(sources, d.Source)
	}
	slices.Sort(sources)
	return slices.Compact(sources)
}

func (r *Runner) matches(source, schema, name string) bool {
	return slices.ContainsFunc(r.Config.Discover, func(d checks.Discovery) bool { return d.Source == source && d.Matches(schema, name) })
}

// recall returns the tables that a view of the store knows, which may be nil.
func (r *Runner) recall(ctx context.Context, view *store.Store) (known discoveries, err error) {
	known = discoveries{}
	for _, source := range r.discoverSources() {
		if view != nil && err == nil {
			known[source], err = view.Discovered(ctx, source)
		}
	}
	return known, err
}

// withDiscovered returns a runner whose config has the known tables, unless it lists them or no longer asks for them.
func (r *Runner) withDiscovered(known discoveries) (*Runner, error) {
	config := *r.Config
	config.Tables = slices.DeleteFunc(slices.Clone(config.Tables), func(t *checks.Table) bool { return t.Discovered != nil })
	names := survey.NamesOf(&config)
	for _, source := range r.discoverSources() {
		for _, d := range known[source] {
			listed := warehouse.Listed{Schema: d.Schema, Name: d.Name, IsVisible: d.IsVisible}
			if !r.matches(source, d.Schema, d.Name) || names.Has(source, listed) || names.Take(d.Key) != d.Key {
				continue
			}
			table, err := config.ReadTable(d.Key, d.Entry)
			if err != nil {
				return r, fmt.Errorf("discover: %w", err)
			}
			table.Discovered = &checks.Discovered{Relation: d.Relation, IsGone: !d.GoneAt.IsZero()}
			config.Tables = append(config.Tables, table)
		}
	}
	return r.WithConfig(&config), nil
}

// Discover looks for tables that have appeared or vanished, and returns a resolved runner that has them.
// Run and Sweep call it themselves, unless their selector names only what is known. With an error, the runner has what was known.
func (r *Runner) Discover(ctx context.Context, now time.Time) (*Runner, error) {
	r, err := r.Resolve(ctx)
	if err != nil || r.Config.Discover == nil {
		return r, err
	}
	own, err := r.settleTables(ctx, now, func(*checks.Table) bool { return false })
	if err != nil {
		return r, err
	}
	known, err := r.recall(ctx, own.Store)
	if err != nil {
		return r, err
	}
	names, news := survey.NamesOf(r.Config), slices.Clone(own.news)
	for _, source := range r.discoverSources() {
		found := finding{Runner: r, source: source, now: now, known: known[source]}
		failed := found.look(ctx, names)
		if failed == nil && own.Store != nil && !r.DryRun && len(found.changed)+len(found.forgotten) > 0 {
			failed = own.Store.SaveDiscovered(ctx, source, found.changed, found.forgotten)
		}
		if failed != nil {
			err = errors.Join(err, fmt.Errorf("discover in the source %s: %s", source, checks.Reason(failed)))
			continue
		}
		known[source], news = found.known, append(news, found.notes...)
	}
	next, readErr := r.withDiscovered(known)
	next.news = news
	next, resolveErr := next.resolveKnown(ctx)
	return next, cmp.Or(err, readErr, resolveErr)
}

// finding is one look at a source.
type finding struct {
	*Runner
	source string
	now    time.Time

	known, changed, forgotten []store.Discovered
	notes                     []string
}

func (f *finding) look(ctx context.Context, names survey.Names) error {
	tables, err := survey.List(ctx, f.Sources(), f.source)
	if err != nil {
		return err
	}
	isOpen, accepted, err := f.anomalies(ctx)
	if err != nil {
		return err
	}
	unseen := map[string]store.Discovered{}
	for _, d := range f.known {
		unseen[d.ID()] = d
	}
	f.known = nil
	var studied []store.Discovered
	var subjects []survey.Subject
	for _, table := range tables {
		d := store.Discovered{Schema: table.Schema, Name: table.Name, IsVisible: table.IsVisible}
		was, isKnown := unseen[d.ID()]
		delete(unseen, d.ID())
		switch watched := f.Config.Table(was.Key); {
		case !f.matches(f.source, table.Schema, table.Name) || names.Has(f.source, table):
		case !isKnown || watched == nil || watched.Discovered == nil: // The config may have taken its key.
			studied, subjects = append(studied, d), append(subjects, names.Subject(f.source, table))
		case !isOpen[was.Key] && (accepted[was.Key] > was.Accepted || !was.StudyAt.IsZero() && !was.StudyAt.After(f.now)):
			d.Accepted = accepted[was.Key] // Its checks may name columns that are gone.
			studied, subjects = append(studied, d), append(subjects, survey.Subject{Key: was.Key, Keys: survey.Keys{"source": f.source, "table": table.Written}})
		default:
			f.keep(was, time.Time{})
		}
	}
	for _, d := range unseen {
		if !d.GoneAt.IsZero() && f.now.Sub(d.GoneAt) > goneFor && !isOpen[d.Key] {
			f.forgotten = append(f.forgotten, d)
		} else {
			f.keep(d, cmp.Or(d.GoneAt, f.now))
		}
	}
	plans, err := survey.Study(ctx, f.Sources(), subjects, f.now, func(survey.Plan) {})
	for i, plan := range plans {
		f.take(studied[i], plan)
	}
	slices.SortFunc(f.known, func(a, b store.Discovered) int { return cmp.Compare(a.ID(), b.ID()) })
	return cmp.Or(err, ctx.Err())
}

// anomalies returns, by table key, whether one is open, and the last about its schema that was accepted.
func (f *finding) anomalies(ctx context.Context) (isOpen map[string]bool, accepted map[string]int64, err error) {
	isOpen, accepted = map[string]bool{}, map[string]int64{}
	if f.Store == nil {
		return isOpen, accepted, nil
	}
	all, err := f.Store.Anomalies(ctx, store.AnomalyQuery{Statuses: append(slices.Clip(checks.OpenStatuses), checks.AnomalyAccepted)})
	for _, a := range all {
		if a.Open() {
			isOpen[a.Table] = true
		} else if a.Rule == rules.Schema.Name {
			accepted[a.Table] = max(accepted[a.Table], a.ID)
		}
	}
	return isOpen, accepted, err
}

func (f *finding) keep(d store.Discovered, goneAt time.Time) {
	if !d.GoneAt.Equal(goneAt) {
		d.GoneAt = goneAt
		f.changed = append(f.changed, d)
	}
	f.known = append(f.known, d)
}

// take gives a table that could not be studied checks that will say why, at each run.
func (f *finding) take(d store.Discovered, plan survey.Plan) {
	about := plan.About
	if plan.Err != nil {
		about, plan.Checks = "It could not be studied: "+plan.Err.Error(), []survey.Check{
			{Keys: survey.Keys{"id": plan.Key + "-volume", "rule": "volumetric", "bounds": "inferred"}},
			{Keys: survey.Keys{"id": plan.Key + "-schema", "rule": "schema"}},
		}
	}
	if plan.Err != nil || plan.IsProvisional && plan.Field == "" {
		d.StudyAt = f.now.Add(emptyPause)
	} else if plan.IsProvisional {
		d.StudyAt = f.now.Add(youngPause)
	}
	if f.Config.Table(plan.Key) == nil {
		f.notes = append(f.notes, fmt.Sprintf("discover now watches %s. %s", plan.Key, about))
	}
	d.Key, d.Entry, d.Relation = plan.Key, plan.Entry(), plan.Relation
	f.known, f.changed = append(f.known, d), append(f.changed, d)
}

// judgeGone fails the schema check of a table that has vanished. Its other checks have nothing to judge.
func judgeGone(o *outcome, pasts store.Pasts, moment checks.Moment) {
	relation := o.table.Discovered.Relation
	for _, check := range o.checks {
		result := check.Skip(moment, fmt.Sprintf("Table '%s' is gone", o.table.Key))
		if c := check.Case(moment); check.Rule == rules.Schema {
			c.Past = pasts(check, relation)
			result = check.Result(c.Judge(rules.Facts{Answers: []measure.Answer{{}}}))
		}
		result.Relation = relation
		o.results = append(o.results, result)
	}
}
