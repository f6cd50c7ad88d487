package main

import (
	"cmp"
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/rowcall/rowcall/checks"
	"github.com/rowcall/rowcall/internal/edit"
	"github.com/rowcall/rowcall/internal/english"
	"github.com/rowcall/rowcall/internal/onboarding"
	"github.com/rowcall/rowcall/runner"
)

func (a *app) suggestCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "suggest",
		Short: "Propose fixed bounds from a table's real counts",
		Long: `Print as YAML, for each table, a volume check and a freshness check with fixed bounds, and the evidence.
Each is backtested, and is a draft if it would have been noisy. A job that a check already does is left to it.`,
		Example: `  rowcall suggest
  rowcall suggest --table orders --field paid_at --write`,
		Args: cobra.NoArgs,
	}
	selector, timeout := selectorFlags(cmd), timeoutFlag(cmd)
	field := cmd.Flags().String("field", "", "the time `column` (default: that of the table's checks, or the likeliest)")
	write := cmd.Flags().Bool("write", false, "add the checks to the config, keeping all else in it")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		config, err := a.load(allChecks)
		if err != nil {
			return err
		}
		tables, err := config.SelectTables(*selector)
		if len(tables) == 0 {
			return cmp.Or(err, checks.ErrNoTable)
		}
		r := &runner.Runner{Config: config, Env: a.env, Timeout: *timeout}
		stop := a.showProgress(r)
		all, err := onboarding.Advise(cmd.Context(), r, tables, *field, a.now())
		stop()
		if err != nil {
			return err
		}
		_, err = fmt.Fprint(a.stdout, onboarding.YAML(all))
		code := a.explain(couldNotRun(err))
		for _, advice := range all {
			code = worst(code, a.explain(a.follow(cmd.Context(), config, advice, *write)))
		}
		return code
	}
	return cmd
}

// follow writes a table's advice to the config if asked to, and returns whatever went wrong with that table.
func (a *app) follow(ctx context.Context, config *checks.Config, advice onboarding.Advice, write bool) error {
	if checks.MistakesIn(advice.Err) != nil {
		return advice.Err
	}
	if advice.Err != nil {
		return couldNotRun(fmt.Errorf("table %q: %w", advice.Table.Key, advice.Err))
	}
	if !write || len(advice.Proposals) == 0 {
		return nil
	}
	if err := edit.Refusal(config, advice.Table); err != nil {
		return err
	}
	entries := make([]edit.Keys, len(advice.Proposals))
	for i, proposal := range advice.Proposals {
		entries[i] = proposal.Keys()
	}
	if _, err := (edit.Editor{Path: config.Path}).AddChecks(ctx, advice.Table.Key, entries...); err != nil {
		return couldNotRun(err)
	}
	a.log("Added %s to %s in %s.", english.Plural(len(entries), "check"), advice.Table.Key, advice.Table.Origin.File)
	return nil
}
