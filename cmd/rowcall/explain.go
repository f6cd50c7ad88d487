package main

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/rowcall/rowcall/checks"
	"github.com/rowcall/rowcall/cmd/rowcall/output"
	"github.com/rowcall/rowcall/internal/explain"
	"github.com/rowcall/rowcall/runner"
	"github.com/rowcall/rowcall/runner/store"
)

func (a *app) explainCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "explain [ID]",
		Short: "Say which rows are missing or extra",
		Long: `Say which rows of an anomaly, or of a table's day, are missing or extra against the same weekday of earlier weeks:
up to three slices of one or two columns, and the hours of the day. Nothing is stored or sent.`,
		Example: `  rowcall explain 7
  rowcall explain --table orders --day 2026-03-11 --by country --by channel`,
		Args: cobra.MaximumNArgs(1),
	}
	key := cmd.Flags().String("table", "", "the table's `key`, in place of an anomaly")
	day := dayFlag(cmd, "day", "the `day` to explain (default: where the anomaly began)")
	field := cmd.Flags().String("field", "", "the `column` that dates the rows (default: the one that the checks name)")
	by := cmd.Flags().StringArray("by", nil, "slice by this `column` (repeatable; default: explain_by, and others that have few values)")
	timeout, format := timeoutFlag(cmd), formatFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		ids, err := anomalyIDs(args)
		if err != nil {
			return err
		}
		if (len(ids) == 0) == (*key == "") || *key != "" && day.day == nil {
			return errors.New("name an anomaly by its number, or else a table and a day with --table and --day")
		}
		ctx := cmd.Context()
		return a.withStore(ctx, store.OpenExisting, func(r *runner.Runner) error {
			q := explain.Question{Table: r.Config.Table(*key)}
			if len(ids) > 0 {
				anomaly, err := r.Store.Anomaly(ctx, ids[0])
				if err != nil {
					return anomalyError(err)
				}
				if q, err = explain.OfAnomaly(r.Config, anomaly); err != nil && (q.Table == nil || day.day == nil) {
					return err
				}
			} else if q.Table == nil {
				return r.Config.UnknownNames(checks.Selector{Tables: []string{*key}})
			}
			if day.day != nil {
				q = q.On(*day.day)
			}
			if q.Field, q.By = *field, *by; len(q.By) == 0 {
				q.By, q.Pick = q.Named(), true
			}
			r.Timeout = *timeout
			reply := explain.Ask(ctx, r.Sources(), a.now(), q)[0]
			if reply.Err != nil {
				return couldNotRun(reply.Err)
			}
			return a.print(*format, reply.Explanation, func(p *output.Printer) { p.Explanation(reply.Explanation) })
		})
	}
	return cmd
}
