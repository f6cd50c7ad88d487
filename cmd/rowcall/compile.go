package main

import (
	"net/url"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/rowcall/rowcall/dialects"
	"github.com/rowcall/rowcall/internal/catalog"
	"github.com/rowcall/rowcall/runner/fetch"
	"github.com/rowcall/rowcall/runner/store"
)

func (a *app) compileCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "compile",
		Short: "Print the SQL that run executes",
		Long: `Print the SQL that run executes, each statement under a comment that names its checks.
Column types come from a table's columns key, from the file that rowcall schema saves,
or else from the source. With --at the output is the same every time.`,
		Example: `  rowcall compile --check web-orders-per-day
  rowcall compile --dialect snowflake --at 2026-03-31 --out sql/
  rowcall compile --hook --table orders --env prod | psql -v ON_ERROR_STOP=1`,
		Args: cobra.NoArgs,
	}
	selector, at := selectorFlags(cmd), atFlag(cmd)
	dialect := choiceFlag(cmd, "dialect", "", "spell the SQL for this engine (default: each table's own)", catalog.DialectNames()...)
	asHook := cmd.Flags().Bool("hook", false, "print SQL that raises an error on bad data, by the warehouse's own clock")
	out := cmd.Flags().String("out", "", "write a file for each table into this `folder`")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		moment, err := a.moment(*at)
		if err != nil {
			return err
		}
		config, err := a.loadToCheck(ownChecks)
		if err != nil {
			return err
		}
		if config.Discover != nil && !*asHook {
			r, err := a.newRunner(cmd.Context(), config, store.OpenExisting)
			defer closeRunner(r)
			if err != nil {
				a.log("rowcall: going on without the tables of discover: %s", err)
			} else {
				config = a.withDiscovered(cmd.Context(), r, moment.Clock).Config
			}
		}
		selected, err := config.In(a.environment).Select(*selector)
		if err != nil {
			return err
		}
		review := catalog.Bind(cmd.Context(), fetch.Sources{Config: config, Env: a.env}, selected, moment, catalog.Options{Dialect: catalog.DialectNamed(*dialect)})
		if len(review.Mistakes) > 0 {
			return a.concludeReview(review)
		}
		printer := a.printer()
		for _, table := range review.Tables {
			script := table.Script()
			if *asHook {
				hook, mistakes := table.Hook(dialects.Now.Of())
				for _, omission := range hook.Omitted {
					a.log("rowcall: %s", omission)
				}
				if len(mistakes) > 0 {
					return mistakes
				}
				script = hook.Script()
			}
			if *out == "" {
				printer.Raw(script + "\n")
			} else if err := writeScript(*out, table.Checks[0].Table.Key, script); err != nil {
				return couldNotRun(err)
			}
		}
		return worst(a.explain(couldNotRun(printer.Flush())), a.concludeReview(review))
	}
	return cmd
}

func writeScript(folder, table, script string) error {
	if err := os.MkdirAll(folder, 0o755); err != nil {
		return err
	}
	return replaceFile(filepath.Join(folder, url.PathEscape(table)+".sql"), []byte(script))
}

func (a *app) concludeReview(review catalog.Review) exitCode {
	code := a.explain(couldNotRun(review.Err))
	if len(review.Mistakes) > 0 {
		return a.explain(review.Mistakes)
	}
	return code
}
