package main

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/rowcall/rowcall/checks"
	"github.com/rowcall/rowcall/cmd/rowcall/output"
	"github.com/rowcall/rowcall/internal/dbt"
	"github.com/rowcall/rowcall/runner"
	"github.com/rowcall/rowcall/runner/store"
)

type runFlags struct {
	selector   *checks.Selector
	at, format *string
	timeout    *time.Duration
	dryRun     bool
	refresh    bool
	failOnSkip bool

	maxBuildAge   time.Duration
	allowNoChecks bool
}

func (a *app) runCommand() *cobra.Command {
	var flags runFlags
	cmd := &cobra.Command{
		Use:   "run",
		Short: "Evaluate the checks, store the results and send alerts",
		Example: `  rowcall run
  rowcall run --table orders --at 2026-03-31
  rowcall run --tag finance --dry-run --format json
  dbt build; rowcall run --dbt .`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			for _, name := range []string{"max-build-age", "allow-no-checks"} {
				if a.dbt.Dir == "" && cmd.Flags().Changed(name) {
					return needsProject(name)
				}
			}
			return a.run(cmd.Context(), flags)
		},
	}
	flags.selector, flags.at, flags.timeout = selectorFlags(cmd), atFlag(cmd), timeoutFlag(cmd)
	flags.format = formatFlag(cmd, "junit", "markdown")
	cmd.Flags().BoolVar(&flags.dryRun, "dry-run", false, "store nothing and send nothing")
	cmd.Flags().BoolVar(&flags.refresh, "refresh", false, "count all history again, in place of the remembered counts")
	cmd.Flags().BoolVar(&flags.failOnSkip, "fail-on-skip", false, "exit 1 if a check is skipped")
	cmd.Flags().DurationVar(&flags.maxBuildAge, "max-build-age", 12*time.Hour, "with --dbt, refuse an invocation that ended longer ago than this")
	cmd.Flags().BoolVar(&flags.allowNoChecks, "allow-no-checks", false, "with --dbt, exit 0 if nothing that dbt built has checks")
	return cmd
}

func (a *app) run(ctx context.Context, flags runFlags) error {
	moment, err := a.moment(*flags.at)
	if err != nil {
		return err
	}
	config, perform, err := a.prepareRun(flags, moment)
	if err != nil {
		return err
	}
	open := store.Open
	if flags.dryRun {
		open = store.OpenExisting
	}
	// Without its store, a run still says what it can of the data.
	r, storeErr := a.newRunner(ctx, config, open)
	if r == nil {
		return storeErr
	}
	defer closeRunner(r)
	a.loaded = reading{} // The runner has a copy, and a config of many tables is large.
	r.DryRun, r.Refresh, r.Timeout = flags.dryRun, flags.refresh, *flags.timeout

	stop := a.showProgress(r)
	report, err := perform(r, ctx, *flags.selector, moment)
	stop()
	if report == nil {
		return err
	}
	report.Err = errors.Join(storeErr, report.Err)
	printErr := a.print(*flags.format, report, func(p *output.Printer) { p.Run(report, *flags.format, flags.failOnSkip) })
	return worst(worst(a.explain(printErr), a.conclude(report, flags.failOnSkip)), a.explainDBT(err))
}

// runFunc is Runner.Run, or what stands for it after dbt. An error beside a report is dbt's own failure.
type runFunc func(*runner.Runner, context.Context, checks.Selector, checks.Moment) (*runner.Report, error)

func (a *app) prepareRun(flags runFlags, moment checks.Moment) (*checks.Config, runFunc, error) {
	if a.dbt.Dir == "" {
		config, err := a.loadToCheck(ownChecks)
		return config, (*runner.Runner).Run, err
	}
	project, err := a.openProject()
	if err != nil {
		return nil, nil, err
	}
	if err := project.Verify(moment.Clock, flags.maxBuildAge); err != nil {
		return nil, nil, err
	}
	a.log("Checking what dbt built, with the target %s.", project.Target)
	for _, table := range project.Foreign {
		a.log("rowcall: the table %q is not one of dbt's, and is left to rowcall run without --dbt", table.Key)
	}
	return project.Config, func(r *runner.Runner, ctx context.Context, selector checks.Selector, moment checks.Moment) (*runner.Report, error) {
		r.Env = project.Env
		report, err := project.Run(ctx, r, selector, moment)
		switch {
		case !errors.Is(err, dbt.ErrNothingToCheck):
			return report, err
		case flags.allowNoChecks:
			a.log("rowcall: %v", err)
			return r.NewReport(moment), nil
		}
		return nil, fmt.Errorf("%w; if that is expected, pass --allow-no-checks", err)
	}, nil
}
