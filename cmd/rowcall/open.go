package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"github.com/rowcall/rowcall/checks"
	"github.com/rowcall/rowcall/compiler"
	"github.com/rowcall/rowcall/internal/dbt"
	"github.com/rowcall/rowcall/runner"
	"github.com/rowcall/rowcall/runner/store"
)

// need is what a command asks of the dbt project in which its config lies.
type need int

const (
	// ownChecks takes the project only if the config cannot do without it, since run --dbt runs those of meta.rowcall.
	ownChecks need = iota
	allChecks
	// onlyHistory takes all checks too, but can do without them and without a connection.
	onlyHistory
)

// reading is a config as a command has it.
type reading struct {
	config *checks.Config
	env    checks.Env // with the secrets of dbt's profile
	target string     // of dbt, if the config's own tables are read through it
	// unread is why the config lacks what dbt would add, and stale why that may be out of date.
	unread, stale error
}

// read is the one way to a config: with the project of --dbt, or else with the one in the config's folder.
// Without --dbt, a config that stands on its own keeps its sources, and only gains the tables of meta.rowcall.
func (a *app) read(wanted need) (reading, error) {
	options, alone := a.dbt, reading{env: a.dbt.Env}
	if options.AllowStale = true; options.Dir == "" {
		var err error
		alone.config, err = withFilters(checks.Load(a.configPath))
		path := checks.Locate(a.configPath)
		if !dbt.IsProjectConfig(path) || err == nil && wanted == ownChecks {
			return alone, cmp.Or(err, a.withoutProject())
		}
		if options.Dir, options.Config, options.OnlyMeta = filepath.Dir(path), path, err == nil; err != nil {
			if alone.config, err = loadSourceless(path); err != nil {
				return alone, err
			}
		}
	}
	project, err := dbt.Open(options)
	if err == nil && options.OnlyMeta && len(project.Config.Tables) == len(alone.config.Tables) {
		alone.stale = project.Stale
		return alone, nil
	}
	if err == nil && wanted == allChecks {
		err = project.Unusable()
	}
	if err != nil {
		canDoWithout := wanted == onlyHistory || options.OnlyMeta && checks.MistakesIn(err) == nil && a.withoutProject() == nil
		if alone.unread = err; alone.config == nil || !canDoWithout {
			return alone, err
		}
		return alone, nil
	}
	found := reading{config: project.Config, env: project.Env, stale: project.Stale}
	if !options.OnlyMeta {
		found.target = project.Target
	}
	if wanted != onlyHistory {
		found.config.Tables = slices.DeleteFunc(found.config.Tables, func(t *checks.Table) bool { return slices.Contains(project.Absent, t) })
	}
	return found, nil
}

// loadSourceless reads a config, which need not exist, whose tables may leave their source to dbt.
func loadSourceless(path string) (*checks.Config, error) {
	loader, err := checks.LoadWithSource(path, &checks.Source{Name: "dbt"})
	return withFilters(loader.Config, err)
}

// withFilters reports, with a config's mistakes, those in its filters' syntax.
func withFilters(config *checks.Config, err error) (*checks.Config, error) {
	if mistakes := checks.MistakesIn(err); mistakes != nil {
		return config, append(mistakes, compiler.FilterSyntax(config.Active(checks.Selector{}))...).Sorted()
	}
	return config, err
}

// load reads the config, and takes on dbt's secrets and, unless only history is wanted, its target as the environment.
func (a *app) load(wanted need) (*checks.Config, error) {
	found, err := a.read(wanted)
	if err != nil {
		return nil, err
	}
	if a.loaded, a.env = found, found.env; found.unread != nil {
		a.log("rowcall: going on without meta.rowcall and dbt's connection: %s", found.unread)
	}
	if wanted != onlyHistory {
		if a.environment = cmp.Or(a.environment, found.target); found.stale != nil {
			a.log("rowcall: going on although %s", found.stale)
		}
	}
	return found.config, nil
}

// reload reads the config of serve again. It refuses one that would watch less, or another warehouse, because of dbt.
func (a *app) reload() (*checks.Config, checks.Env, error) {
	found, err := a.read(allChecks)
	switch {
	case err != nil:
	case found.unread != nil && a.loaded.unread == nil:
		err = found.unread
	case found.target != a.loaded.target:
		err = errors.New("dbt's target has changed, which takes a restart")
	default:
		a.loaded = found
	}
	return cmp.Or(found.config, a.loaded.config), found.env, err
}

// loadToCheck is load for the commands that leave out what is limited to other environments.
func (a *app) loadToCheck(wanted need) (*checks.Config, error) {
	config, err := a.load(wanted)
	if err != nil || a.environment != "" {
		return config, err
	}
	isLimited := func(route *checks.Route) bool { return len(route.Environments) > 0 }
	if len(checks.Environments(config.Tables...)) > 0 || slices.ContainsFunc(config.Notify, isLimited) {
		a.log("rowcall: no environment is named, so the checks, tables and routes that have environments are left out; pass --env or set ROWCALL_ENV")
	}
	return config, nil
}

// storeOpener is store.Open or store.OpenExisting.
type storeOpener func(ctx context.Context, location string) (*store.Store, error)

// newRunner returns a runner with the config's store open and its inferred checks added. If the store
// fails, it returns that error and a runner without a store. Close it with closeRunner.
func (a *app) newRunner(ctx context.Context, config *checks.Config, open storeOpener) (*runner.Runner, error) {
	location, err := config.StoreLocation(a.env)
	if err != nil {
		return nil, err
	}
	r := &runner.Runner{Config: config, Env: a.env, Environment: a.environment, Now: a.now}
	if r.Store, err = open(ctx, location); err != nil {
		return r, couldNotRun(fmt.Errorf("cannot open the store: %w", err))
	}
	resolved, err := r.Resolve(ctx)
	if resolved.Store == nil {
		closeRunner(r)
	}
	return resolved, couldNotRun(err)
}

func closeRunner(r *runner.Runner) {
	if r != nil && r.Store != nil {
		_ = r.Store.Close()
	}
}

// withStore loads the config and calls use with a runner whose store is open.
func (a *app) withStore(ctx context.Context, open storeOpener, use func(*runner.Runner) error) error {
	config, err := a.loadToCheck(allChecks)
	if err != nil {
		return err
	}
	return a.withRunner(ctx, config, open, use)
}

// withHistory is withStore for the commands that need only the store, and so also work in a dbt project
// that dbt has not parsed.
func (a *app) withHistory(ctx context.Context, open storeOpener, use func(*runner.Runner) error) error {
	config, err := a.load(onlyHistory)
	if err != nil {
		return err
	}
	return a.withRunner(ctx, config, open, use)
}

func (a *app) withRunner(ctx context.Context, config *checks.Config, open storeOpener, use func(*runner.Runner) error) error {
	r, err := a.newRunner(ctx, config, open)
	defer closeRunner(r)
	if err != nil {
		return err
	}
	return use(r)
}

// withDiscovered returns the runner with the tables that a run would now find, or else with those that it knows. It stores none.
func (a *app) withDiscovered(ctx context.Context, r *runner.Runner, now time.Time) *runner.Runner {
	dry := *r
	dry.DryRun = true
	found, err := dry.Discover(ctx, now)
	if err != nil {
		a.log("rowcall: going on without new tables: %s", err)
	}
	return found
}
