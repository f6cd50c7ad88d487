package main

import (
	"cmp"

	"github.com/spf13/cobra"

	"github.com/rowcall/rowcall/checks"
	"github.com/rowcall/rowcall/internal/catalog"
	"github.com/rowcall/rowcall/internal/english"
	"github.com/rowcall/rowcall/runner/fetch"
)

func (a *app) schemaCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "schema",
		Short: "Save the column types, so that compile and validate work offline",
		Long: `Save the tables' column types beside the config, in rowcall.columns.json. Commit that file,
and compile and validate need no connection and no secret. run always uses the live types.`,
		Example: `  rowcall schema
  rowcall schema --json-schema > rowcall.schema.json`,
		Args: cobra.NoArgs,
	}
	selector := selectorFlags(cmd)
	forEditors := cmd.Flags().Bool("json-schema", false, "print the JSON Schema of rowcall.yaml instead, for editors")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if *forEditors {
			_, err := a.stdout.Write(checks.JSONSchema())
			return couldNotRun(err)
		}
		config, err := a.load(ownChecks)
		if err != nil {
			return err
		}
		tables, err := config.SelectTables(*selector)
		if len(tables) == 0 {
			return cmp.Or(err, checks.ErrNoTable)
		}
		count, err := catalog.Save(cmd.Context(), fetch.Sources{Config: config, Env: a.env}, tables, checks.Moment{Clock: a.now()})
		if count > 0 {
			a.log("Saved the columns of %s in %s.", english.Plural(count, "table"), catalog.Path(config))
		}
		return couldNotRun(err)
	}
	return cmd
}
