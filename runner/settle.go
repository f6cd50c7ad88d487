package runner

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"github.com/rowcall/rowcall/checks"
	"github.com/rowcall/rowcall/runner/store"
	"github.com/rowcall/rowcall/runner/warehouse"
)

// viewer says who the runner is to the store.
func (r *Runner) viewer() store.Viewer {
	files := checks.Address{Name: "anywhere", IsWritten: true} // while every path is absolute
	if slices.ContainsFunc(r.Config.Tables, func(t *checks.Table) bool { return t.File != "" && !filepath.IsAbs(t.File) }) {
		files.Name, files.IsPath = r.Config.Dir, true
	}
	addresses := map[string]checks.Address{"": files}
	for name, source := range r.Config.Sources {
		if address, isKnown := warehouse.AddressOf(source, r.Sources().Options()); isKnown {
			addresses[name] = address
		}
	}
	return store.Viewer{Config: r.Config, Environment: r.Environment, Addresses: addresses}
}

// settle is settleTables for the selected tables. A mistake in the selector is left to the caller.
func (r *Runner) settle(ctx context.Context, selector checks.Selector, now time.Time) (*Runner, error) {
	r, err := r.Resolve(ctx)
	if err != nil {
		return r.withoutStore(err)
	}
	tables, unknown := r.Config.SelectTables(selector)
	if r.Config.Discover != nil && (unknown != nil || len(selector.Tables)+len(selector.Checks)+len(selector.Tags) == 0) {
		r, err = r.Discover(ctx, now)
		r = new(*r)
		r.undiscovered = err
		tables, _ = r.Config.SelectTables(selector)
	}
	return r.settleTables(ctx, now, func(t *checks.Table) bool { return slices.Contains(tables, t) })
}

// settleTables returns a runner for one run on some tables. Its store has only what belongs to this config, on these
// hosts and in this environment. With an error it has no store, since what it stored might pass for another's.
func (r *Runner) settleTables(ctx context.Context, now time.Time, isRun func(*checks.Table) bool) (*Runner, error) {
	if r.Store == nil {
		return r, nil
	}
	viewer, tables := r.viewer(), slices.DeleteFunc(slices.Clone(r.Config.Tables), func(t *checks.Table) bool { return !isRun(t) || t.IsElsewhere() })
	view, err := r.Store.For(ctx, viewer)
	if err != nil {
		return r.withoutStore(err)
	}
	isNew := false
	for source, address := range viewer.Addresses {
		if view.MayHaveMoved(source) && slices.ContainsFunc(tables, func(t *checks.Table) bool { return t.Source == source }) {
			address.Server = r.identify(ctx, source)
			viewer.Addresses[source], isNew = address, true
		}
	}
	if !r.DryRun {
		view, isNew, err = r.Store.Settle(ctx, viewer, tables, now)
	} else if isNew {
		view, err = r.Store.For(ctx, viewer)
	}
	if err != nil {
		return r.withoutStore(err)
	}
	settled := *r
	if settled.Store, settled.news = view.Own(), slices.Concat(r.news, view.News()); !r.DryRun {
		settled.reached = func(source string, identify func() (checks.Server, bool)) { view.Reached(source, now, identify) }
	}
	if isNew { // It may have found a history that Resolve could not.
		placed := settled.placed()
		return placed, placed.addInferred(ctx)
	}
	return &settled, nil
}

// identify returns nil if the source's server does not answer. The run will say why.
func (r *Runner) identify(ctx context.Context, source string) *checks.Server {
	opened, err := r.Sources().Open(source)
	if err != nil {
		return nil
	}
	defer opened.Close()
	if server, answered := opened.Identify(ctx); answered {
		return &server
	}
	return nil
}

func (r *Runner) withoutStore(err error) (*Runner, error) {
	other := *r
	other.Store = nil
	return &other, fmt.Errorf("the results were not stored: %w", err)
}
