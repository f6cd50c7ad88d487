package main

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/rowcall/rowcall/checks"
	"github.com/rowcall/rowcall/cmd/rowcall/output"
	"github.com/rowcall/rowcall/compiler"
	"github.com/rowcall/rowcall/internal/catalog"
	"github.com/rowcall/rowcall/internal/dbt"
	"github.com/rowcall/rowcall/internal/english"
	"github.com/rowcall/rowcall/runner"
)

func (a *app) validateCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "validate",
		Short: "Report every mistake in the config and its filters",
		Long: `Report every mistake in the config and its filters at once, drafts and every environment included.
It reads no rows from a warehouse, and needs no connection for tables whose columns are declared or saved.`,
		Example: "  rowcall validate -c checks/",
		Args:    cobra.NoArgs,
	}
	selector, format := selectorFlags(cmd), formatFlag(cmd)
	syntaxOnly := cmd.Flags().Bool("syntax-only", false, "look up no table, and so hold no check against its columns")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		return a.validate(cmd.Context(), *selector, *format, *syntaxOnly)
	}
	return cmd
}

// validation is what validate prints as JSON.
type validation struct {
	Mistakes checks.Diagnostics `json:"mistakes"`
	Notes    checks.Diagnostics `json:"notes"`
	Checks   []validCheck       `json:"checks"`
	// InferChecks has the selected tables whose checks are authored from history in this environment.
	InferChecks []string `json:"infer_checks"`
	// StoreSet is false where history would go to the default file, or the store's variable is not set.
	StoreSet bool `json:"store_set"`
}

type validCheck struct {
	ID           string       `json:"id"`
	Table        string       `json:"table"`
	Rule         string       `json:"rule"`
	Status       checks.State `json:"status"`
	NeedsHistory bool         `json:"needs_history"` // in this environment
}

func (a *app) validate(ctx context.Context, selector checks.Selector, format string, syntaxOnly bool) error {
	r := &runner.Runner{Env: a.env}
	var mistakes checks.Diagnostics
	var absent []*checks.Table // those that dbt's target is not meant to have
	if a.dbt.Dir == "" {
		config, err := checks.Load(a.configPath)
		if r.Config, mistakes = config, checks.MistakesIn(err); err != nil && dbt.IsProjectConfig(config.Path) {
			if _, err := loadSourceless(config.Path); err == nil {
				a.dbt.Dir, a.dbt.Config, mistakes = filepath.Dir(config.Path), config.Path, nil
			}
		}
	}
	if a.dbt.Dir == "" {
		if err := a.withoutProject(); err != nil {
			return err
		}
	} else {
		project, err := a.openProject() // which must be sound as a whole
		if err != nil {
			return err
		}
		r.Config, r.Env, absent = project.Config, project.Env, project.Absent
	}
	var selected []*checks.Check
	for _, table := range r.Config.Tables {
		for _, check := range table.Checks {
			if check.State != checks.Archived && selector.Matches(check) && !slices.Contains(absent, table) {
				selected = append(selected, check)
			}
		}
	}
	if unknown := r.Config.UnknownNames(selector); len(mistakes) == 0 && len(unknown) > 0 {
		return unknown
	}
	if len(mistakes) == 0 { // Otherwise some checks are missing.
		var notes checks.Diagnostics
		mistakes, notes = r.Config.Unreachable(a.dbt.Dir == "" && isNearDBT(r.Config))
		r.Config.Notes = append(r.Config.Notes, notes...)
	}
	var review catalog.Review
	if syntaxOnly {
		review.Mistakes = compiler.FilterSyntax(selected)
	} else {
		review = catalog.Bind(ctx, r.Sources(), selected, checks.Moment{Clock: a.now()}, catalog.Options{AnyDialect: true})
	}
	review.Mistakes = slices.Concat(mistakes, review.Mistakes, review.ExplainByMistakes()).Sorted()

	printer := a.printer()
	if format == "json" {
		r.Environment = a.environment
		printer.JSON(newValidation(r, selector, selected, review.Mistakes, checks.Moment{Clock: a.now()}))
	} else {
		for _, note := range r.Config.Notes {
			printer.Raw("note: " + output.CleanLines(note.Error()) + "\n")
		}
		if len(review.Mistakes) == 0 && review.Err == nil {
			printer.Line("No mistakes in %s on %s.", english.Plural(len(selected), "check"), english.Plural(len(checks.ByTable(selected)), "table"))
		}
	}
	return worst(a.explain(couldNotRun(printer.Flush())), a.concludeReview(review))
}

// isNearDBT reports whether a dbt project is in the config's folder or just below it, and so may add checks.
func isNearDBT(config *checks.Config) bool {
	below, _ := fs.Glob(os.DirFS(config.Dir), "*/dbt_project.yml")
	return len(below) > 0 || dbt.IsProjectConfig(config.Path)
}

func newValidation(r *runner.Runner, selector checks.Selector, selected []*checks.Check, mistakes checks.Diagnostics, now checks.Moment) validation {
	location, _ := r.Config.Store.Expand(r.Env)
	found := validation{
		Mistakes: append(checks.Diagnostics{}, mistakes...), Notes: append(checks.Diagnostics{}, r.Config.Notes...),
		Checks: []validCheck{}, InferChecks: []string{}, StoreSet: location != "",
	}
	for _, check := range selected {
		needsHistory := check.IsFor(r.Environment) && check.Paused() == "" && check.Case(now).Needs().StoredDays > 0
		found.Checks = append(found.Checks, validCheck{check.ID, check.Table.Key, check.Rule.Name, check.State, needsHistory})
	}
	for _, table := range r.Config.Tables {
		inferred := &checks.Check{Table: table}
		if table.InferChecks && table.TrackVolume && selector.Matches(inferred) && inferred.IsFor(r.Environment) {
			found.InferChecks = append(found.InferChecks, table.Key)
		}
	}
	return found
}
