package main

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/rowcall/rowcall/checks"
	"github.com/rowcall/rowcall/internal/dbt"
	"github.com/rowcall/rowcall/internal/english"
)

// dbtFlags lets every command be told where a dbt project's parts are.
func (a *app) dbtFlags(root *cobra.Command) {
	flags := root.PersistentFlags()
	flags.StringVar(&a.dbt.Dir, "dbt", "", "take the connection, and more checks, from the dbt project in this `folder`")
	flags.StringVar(&a.dbt.Target, "target", "", "the `name` of the dbt target to read (default: the last invocation's, DBT_TARGET, or the profile's)")
	flags.StringVar(&a.dbt.ProfilesDir, "profiles-dir", "", "the `folder` of dbt's profiles.yml")
	flags.StringVar(&a.dbt.TargetPath, "target-path", "", "the `folder` of dbt's manifest.json, from the project")
}

func needsProject(flag string) error {
	return fmt.Errorf("--%s needs a dbt project, as in --dbt PROJECT_DIR", flag)
}

// withoutProject refuses the flags that mean nothing where no dbt project is read.
func (a *app) withoutProject() error {
	for flag, value := range map[string]string{"target": a.dbt.Target, "profiles-dir": a.dbt.ProfilesDir, "target-path": a.dbt.TargetPath} {
		if value != "" {
			return needsProject(flag)
		}
	}
	return nil
}

// openProject opens the project of --dbt, which must be up to date. Its target is the environment, unless one is named.
func (a *app) openProject() (*dbt.Project, error) {
	project, err := dbt.Open(a.dbt)
	if err == nil {
		a.environment = cmp.Or(a.environment, project.Target)
	}
	return project, err
}

// explainDBT prints what failed in dbt, if anything, and returns the least exit code that it calls for.
func (a *app) explainDBT(err error) exitCode {
	code := a.explain(couldNotRun(err))
	if failure, ok := errors.AsType[*dbt.Failure](err); ok && failure.BadData {
		return exitFailed
	}
	return code
}

func (a *app) dbtCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "dbt [PROJECT_DIR]",
		Short: "Write the macros that stop a dbt build on a bad load",
		Long: `Write macros into a dbt project, so that one line in dbt_project.yml guards every model that has
checks in rowcall.yaml or in meta.rowcall:

  +post-hook: "{{ rowcall(this) }}"

Commit the macros, and write them again when a check changes. The command reads dbt's manifest.`,
		Example: `  dbt parse && rowcall dbt
  dbt parse && rowcall dbt --check-stale
  dbt parse --target prod && rowcall dbt --target prod`,
		Args: cobra.MaximumNArgs(1),
	}
	checkStale := cmd.Flags().Bool("check-stale", false, "write nothing, and exit 1 if the macros are out of date")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		a.dbt.Dir = append(args, cmp.Or(a.dbt.Dir, "."))[0]
		project, err := a.openProject()
		if err != nil {
			return err
		}
		if len(project.Config.Active(checks.Selector{})) == 0 {
			a.log("rowcall: there is no active check in %s or under any meta.rowcall", project.Config.Path)
		}
		hooks, err := project.Hooks(cmd.Context(), checks.Moment{Clock: a.now()})
		if err != nil {
			return err
		}
		for _, omission := range hooks.Omitted {
			a.log("rowcall: %s", omission)
		}
		// After an error too: dbt needs the entry macro in order to build what is missing.
		if !*checkStale {
			err = hooks.Write()
		}
		if err = errors.Join(err, hooks.Err); err != nil {
			return couldNotRun(err)
		}
		stale := hooks.Stale()
		for _, sentence := range stale {
			a.log("rowcall: %s", sentence)
		}
		if *checkStale && len(stale) > 0 {
			return exitFailed
		}
		printer := a.printer()
		printer.Line("The macros in %s guard %s with the target %s.", hooks.Folder(), english.Plural(len(hooks.Guarded), "check"), project.Target)
		return couldNotRun(printer.Flush())
	}
	return cmd
}
