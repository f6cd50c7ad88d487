package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/rowcall/rowcall/checks"
	"github.com/rowcall/rowcall/checks/infer"
	"github.com/rowcall/rowcall/checks/rules"
	"github.com/rowcall/rowcall/runner/store"
)

// inferredWindows are the windows, in days, of the checks that infer_checks authors.
var inferredWindows = []int{1, 7, 28}

// Resolve returns a runner whose store shows only this config's part, and whose config stands in its Environment and
// has the tables that discover knows of and the checks that infer_checks authors. It writes nothing. Run and Sweep call it themselves.
// With an error, the store or inferred checks may be missing.
func (r *Runner) Resolve(ctx context.Context) (*Runner, error) {
	if r.isResolved {
		return r, nil
	}
	if r.Config.Discover != nil && r.Store != nil {
		view, err := r.Store.For(ctx, r.viewer())
		known, recallErr := r.recall(ctx, view)
		next, readErr := r.withDiscovered(known)
		next, resolveErr := next.resolveKnown(ctx)
		return next, cmp.Or(err, recallErr, readErr, resolveErr)
	}
	return r.resolveKnown(ctx)
}

// resolveKnown is Resolve for a config that has all its tables.
func (r *Runner) resolveKnown(ctx context.Context) (*Runner, error) {
	placed := r.placed()
	if r.Store == nil {
		return placed, nil
	}
	var err error
	if placed.Store, err = r.Store.For(ctx, placed.viewer()); err != nil {
		return placed, err
	}
	return placed, placed.addInferred(ctx)
}

// placed returns the runner with a config of its own, as that stands in its Environment.
func (r *Runner) placed() *Runner { return r.WithConfig(r.Config.In(r.Environment)) }

// addInferred adds the checks of each table with enough measurements. One in the config with the same id takes its place.
func (r *Runner) addInferred(ctx context.Context) error {
	position := sync.OnceValue(r.Config.Positions)
	for _, table := range r.Config.Tables {
		if !table.InferChecks {
			continue
		}
		enough := infer.MinHistory + slices.Max(inferredWindows)
		measured, err := r.Store.Measurements(ctx, store.MeasurementQuery{Tables: []string{table.Key}, Page: store.Page{Limit: enough}})
		if err != nil {
			return fmt.Errorf("infer checks: %w", err)
		}
		for _, window := range inferredWindows {
			check, err := inferred(table, window)
			if err != nil {
				return fmt.Errorf("infer checks: exclude %w", err)
			}
			if _, isTaken := position()[check.ID]; !isTaken && len(measured) >= infer.MinHistory+window {
				table.Checks = append(table.Checks, check)
			}
		}
	}
	r.isResolved = true
	return nil
}

func inferred(table *checks.Table, window int) (*checks.Check, error) {
	check := &checks.Check{
		ID: fmt.Sprintf("%s-inferred-%dd", table.Key, window), Table: table, Inferred: true, Severity: checks.SeverityError, State: checks.Active,
		Settings: rules.Settings{Rule: rules.VolumeOfTable, Window: window, Bounds: rules.Inferred},
	}
	return check, check.Inherit()
}

// Learning returns the next check that infer_checks will author for a table of a resolved config, if the selector
// would take it in. A run measures such a table. It is nil if there is none to come.
func Learning(table *checks.Table, selector checks.Selector) *checks.Check {
	if !table.InferChecks || !table.TrackVolume {
		return nil
	}
	for _, window := range inferredWindows {
		next, _ := inferred(table, window) // Resolve has told of the error.
		if next.Runs() && selector.Matches(next) && !slices.ContainsFunc(table.Checks, func(c *checks.Check) bool { return c.ID == next.ID }) {
			return next
		}
	}
	return nil
}

// stillLearning is the result of a table that has no check yet, and was only measured.
func (r *Runner) stillLearning(next *checks.Check, attempt *store.Attempt, moment checks.Moment) checks.Result {
	switch {
	case attempt != nil && attempt.Err != "":
		return next.Unjudged(moment, errors.New(attempt.Err))
	case r.Store == nil:
		return next.Unjudged(moment, errors.New("infer_checks needs a store, to keep the counts that it learns from"))
	}
	return next.Skip(moment, fmt.Sprintf("Table '%s' is still being learned: its first check appears once its rows have been counted on %d days",
		next.Table.Key, infer.MinHistory+next.Window))
}

// WithConfig returns a runner like r for another config.
func (r *Runner) WithConfig(config *checks.Config) *Runner {
	other := *r
	other.Config, other.isResolved = config, false
	return &other
}
