package server

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"time"

	"github.com/rowcall/rowcall/checks"
	"github.com/rowcall/rowcall/checks/calendar"
	"github.com/rowcall/rowcall/checks/rules"
	"github.com/rowcall/rowcall/internal/catalog"
	"github.com/rowcall/rowcall/internal/edit"
	"github.com/rowcall/rowcall/internal/server/live"
	"github.com/rowcall/rowcall/runner/fetch"
	"github.com/rowcall/rowcall/runner/store"
)

// lookupTimeout is how long a warehouse has to name a table's columns.
const lookupTimeout = 20 * time.Second

var (
	errDryRun  = errors.New("only a dry run")
	errUnbound = errors.New("the check must first be held against its table's columns")
)

func (r *request) isSet(flag string) bool { return r.URL.Query().Get(flag) == "true" }

func (r *request) isDryRun() bool { return r.isSet("dry_run") }

// edit changes the config, or with dry_run only tries to. The token must be allowed to hold a check both as
// the file has it and as the edit leaves it. Afterwards the request has the new config.
func (s *Server) edit(r *request, do func(edit.Editor) (edit.Result, error)) (edit.Result, error) {
	flags := []string{"dry_run", "backtest"}
	for _, flag := range flags {
		if !slices.Contains([]string{"", "true", "false"}, r.URL.Query().Get(flag)) {
			return edit.Result{}, refuse(http.StatusBadRequest, "%s must be true or false", flag)
		}
	}
	if err := r.allowParameters(flags...); err != nil {
		return edit.Result{}, err
	}
	if r.isSet("backtest") && !r.isDryRun() {
		return edit.Result{}, refuse(http.StatusBadRequest, "backtest needs dry_run=true")
	}
	// The warehouse is asked between two tries, while no lock is held, so that one that hangs holds up no other edit.
	for bound := ""; ; {
		result, err := s.tryEdit(r, do, bound)
		if !errors.Is(err, errUnbound) {
			return result, err
		}
		if _, err := s.bind(r, result.Config, result.Checks[0]); err != nil {
			return result, err
		}
		bound = columnUse(result.Checks[0])
	}
}

// tryEdit fails with errUnbound if the check needs its table's columns, and its columnUse is not the one that was bound.
func (s *Server) tryEdit(r *request, do func(edit.Editor) (edit.Result, error), bound string) (outcome edit.Result, err error) {
	s.editing.Lock()
	defer s.editing.Unlock()
	r.Scope = s.config.Current(r.Context()).For(r.Token, r.Now)

	var before *checks.Check
	_, err = do(edit.Editor{
		Path: r.Config.Path,
		Authorize: func(table *checks.Table, check *checks.Check) error {
			switch before = check; {
			case !r.May(store.Reporter, table):
				return fmt.Errorf("table %q: %w", table.Key, store.ErrNotFound)
			case check != nil && !r.Sees(check):
				return fmt.Errorf("check %q: %w", check.ID, store.ErrNotFound)
			case check != nil:
				return cmp.Or(r.mayHold(check), r.saw("check", live.CheckVersion(check)))
			case r.PathValue("key") != "":
				return r.saw("table", live.TableVersion(table))
			}
			return nil
		},
		Validate: func(result edit.Result) error {
			outcome = result
			return r.validate(before, result, bound)
		},
	})
	if errors.Is(err, errDryRun) {
		return outcome, nil
	}
	if err == nil {
		s.log.Info("config edited", "token", r.Token.Name, "request", r.Method+" "+r.URL.Path)
		r.Scope = s.config.Reload(r.Context()).For(r.Token, r.Now)
	}
	return outcome, err
}

// mayHold refuses a token that may neither edit a check in this state nor put one into it.
func (r *request) mayHold(check *checks.Check) error {
	if check.State == checks.Draft {
		return r.need(store.Drafter, check.Table, "editing a draft")
	}
	return r.need(store.Author, check.Table, fmt.Sprintf("a check that is or becomes %s", check.State))
}

// mayGroup keeps a drafter to the columns whose values the config already shows, since a draft's chart and backtest name its groups.
func (r *request) mayGroup(check *checks.Check) error {
	for _, table := range []*checks.Table{check.Table, cmp.Or(check.Other, check.Table)} {
		named := slices.Clone(table.ExplainBy)
		for _, owner := range r.Tables() {
			for _, known := range owner.Checks {
				if owner.Key == table.Key || known.Other != nil && known.Other.Key == table.Key {
					named = append(named, known.GroupBy...)
				}
			}
		}
		if err := r.mayShow(table, check.GroupBy, named, "grouping"); err != nil {
			return err
		}
	}
	return nil
}

// mayShow refuses all but an author the values of columns that are not among the named ones.
func (r *request) mayShow(table *checks.Table, columns, named []string, action string) error {
	if !slices.ContainsFunc(columns, func(column string) bool { return !slices.Contains(named, column) }) {
		return nil
	}
	return r.need(store.Author, table, action+" by a column that is not under explain_by or group_by")
}

func (r *request) validate(before *checks.Check, result edit.Result, bound string) error {
	for _, check := range result.Checks {
		if !r.Sees(check) { // through its template
			return errOtherSide
		}
		if err := cmp.Or(r.mayHold(check), r.mayGroup(check)); err != nil {
			return err
		}
		if needsColumns(before, check) && columnUse(check) != bound {
			return errUnbound
		}
	}
	if r.isDryRun() {
		return errDryRun
	}
	return nil
}

// needsColumns is false for an edit that leaves a check's use of its columns as it is, so that bounds can be
// changed, and a check archived, while its warehouse is down.
func needsColumns(before, after *checks.Check) bool {
	return before == nil || columnUse(before) != columnUse(after) || before.State != checks.Active && after.State == checks.Active
}

// columnUse spells the keys of a check that may name columns, or that depend on their types.
func columnUse(c *checks.Check) string {
	use, properties := []any{c.Field, c.Filter, c.Interval}, checks.Properties(c)
	for _, key := range c.Rule.Keys {
		switch key.At(&c.Settings).(type) {
		case *rules.Number, *int, **bool, *time.Duration, *calendar.Exclusions:
		default:
			if key.Choices == nil {
				use = append(use, properties[key.Name])
			}
		}
	}
	return fmt.Sprintf("%#v", use)
}

// bind holds a check against its table's columns.
func (s *Server) bind(r *request, config *checks.Config, check *checks.Check) (catalog.Review, error) {
	ctx, cancel := context.WithTimeout(r.Context(), lookupTimeout)
	defer cancel()
	review := catalog.Bind(ctx, fetch.Sources{Config: config, Env: r.Env}, []*checks.Check{check}, checks.Moment{Clock: s.now()}, catalog.Options{})
	switch {
	case len(review.Mistakes) > 0:
		return review, review.Mistakes
	case review.Err != nil:
		return review, refuse(http.StatusServiceUnavailable, "cannot look up the columns of %v", review.Err)
	}
	return review, nil
}
