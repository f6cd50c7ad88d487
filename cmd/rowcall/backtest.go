package main

import (
	"github.com/spf13/cobra"

	"github.com/rowcall/rowcall/checks"
	"github.com/rowcall/rowcall/checks/calendar"
	"github.com/rowcall/rowcall/cmd/rowcall/output"
	"github.com/rowcall/rowcall/internal/backtest"
	"github.com/rowcall/rowcall/runner"
	"github.com/rowcall/rowcall/runner/store"
)

const defaultBacktestDays = 90

func (a *app) backtestCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "backtest",
		Short: "Show what the checks would have said of past days",
		Long: `Replay the checks over past days, from one scan of each table. Each day is judged as if the clock
stood at its end, plus the check's delay or late_by, and no later row existed. Nothing is stored or sent.
A draft is replayed if --check names it.`,
		Example: `  rowcall backtest
  rowcall backtest --check web-orders-per-day --from 2026-01-01 --to 2026-03-31`,
		Args: cobra.NoArgs,
	}
	selector, timeout, format := selectorFlags(cmd), timeoutFlag(cmd), formatFlag(cmd)
	from := dayFlag(cmd, "from", "the first `day` (default: 90 days up to --to)")
	to := dayFlag(cmd, "to", "the last `day` (default yesterday)")
	all := cmd.Flags().Bool("all", false, "show the calendar of each check, and not only of those that fired")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		return a.withStore(cmd.Context(), store.OpenExisting, func(r *runner.Runner) error {
			activateDrafts(r.Config, selector.Checks)
			r = a.withDiscovered(cmd.Context(), r, a.now())
			selected, err := r.Config.Select(*selector)
			if err != nil {
				return err
			}
			now := checks.Moment{Clock: a.now()}
			days := backtest.Days{To: to.or(calendar.DayOf(now.Clock, r.Config.Zone) - 1)}
			days.From = from.or(days.To - defaultBacktestDays + 1)

			r.Timeout = *timeout
			stop := a.showProgress(r)
			report, err := r.Backtest(cmd.Context(), selected, days.From, days.To, now)
			stop()
			if err != nil {
				return err
			}
			return worst(a.explain(a.print(*format, report, func(p *output.Printer) { p.Backtest(report.Results, days, *all) })), a.conclude(report, false))
		})
	}
	return cmd
}

// activateDrafts lets the drafts that the ids name be selected, so that a check can be tried before it runs.
func activateDrafts(config *checks.Config, ids []string) {
	for _, id := range ids {
		if check := config.Check(id); check != nil && check.State == checks.Draft {
			check.State = checks.Active
		}
	}
}
