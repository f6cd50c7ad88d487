package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/spf13/cobra"

	"github.com/rowcall/rowcall/checks"
	"github.com/rowcall/rowcall/cmd/rowcall/output"
	"github.com/rowcall/rowcall/dialects"
	"github.com/rowcall/rowcall/internal/edit"
	"github.com/rowcall/rowcall/internal/english"
	"github.com/rowcall/rowcall/internal/onboarding"
	"github.com/rowcall/rowcall/internal/survey"
	"github.com/rowcall/rowcall/runner/fetch"
)

const urlVariable = "WAREHOUSE_URL"

func (a *app) initCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "init [URL|FILE]...",
		Short: "Study tables, and write the checks that they need",
		Long: `Find how each table is loaded, backtest checks for it and write those that are quiet.
A config that exists keeps all that it has, and gains the tables that it lacks.
A URL that may hold a secret is written as a reference to the environment.`,
		Example: `  rowcall init "$DATABASE_URL" --schema raw
  rowcall init orders.csv 'events/*.parquet'
  rowcall init export.csv --encoding windows-1252 --time-format %d/%m/%Y
  rowcall init --dbt .`,
	}
	schemas := cmd.Flags().StringArray("schema", nil, "only the tables of this `schema` (repeatable)")
	encoding := cmd.Flags().String("encoding", "", "the files' encoding, by a `name` such as windows-1252")
	timeFormat := cmd.Flags().String("time-format", "", "the files' time_format, a `format` such as %d/%m/%Y")
	columns := cmd.Flags().StringArray("column", nil, "an entry of the files' columns, as `name=type` (repeatable)")
	timeout := timeoutFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		declared := survey.Keys{}
		for _, column := range *columns {
			at := strings.LastIndex(column, "=")
			if at < 1 || !slices.Contains(dialects.AllTypes, dialects.Type(column[at+1:])) {
				return fmt.Errorf("--column takes a name and a type, such as id=string or quantity=int, not %q", column)
			}
			declared[column[:at]] = column[at+1:]
		}
		s := &start{app: a, wanted: onboarding.Wanted{Schemas: *schemas, Reading: survey.Keys{"encoding": *encoding, "time_format": *timeFormat}}}
		if maps.DeleteFunc(s.wanted.Reading, func(_ string, value any) bool { return value == "" }); len(declared) > 0 {
			s.wanted.Reading["columns"] = declared
		}
		s.sources = fetch.Sources{Env: a.env, Timeout: *timeout}
		return s.run(cmd.Context(), args)
	}
	return cmd
}

// start is one run of init.
type start struct {
	*app
	wanted  onboarding.Wanted
	sources fetch.Sources
	path    string
	exists  bool
	// added is the source that the config lacked, if any, and mustExport is set if the user has yet to set its variable.
	added      edit.Block
	mustExport bool
}

func (s *start) run(ctx context.Context, args []string) error {
	if s.path = checks.Locate(cmp.Or(s.configPath, s.dbt.Dir)); filepath.Ext(s.path) == "" {
		s.path = filepath.Join(s.path, checks.FileName)
	}
	_, err := os.Lstat(s.path)
	s.exists = err == nil
	study := s.studySources
	if s.dbt.Dir != "" {
		study = s.studyProject
	}
	plans, err := study(ctx, args)
	if err = cmp.Or(err, ctx.Err()); err != nil {
		return couldNotRun(err)
	}
	if len(plans) == 0 && s.exists {
		s.log("%s has every table already.", s.path)
		return nil
	}
	var written, drafts int
	var unread []error
	for _, plan := range plans {
		if plan.Err != nil {
			unread = append(unread, fmt.Errorf("table %q: %w", plan.Key, plan.Err))
			continue
		}
		written += len(plan.Checks)
		drafts += len(slices.DeleteFunc(slices.Clone(plan.Checks), func(c survey.Check) bool { return !c.IsDraft() }))
	}
	if written == 0 {
		return couldNotRun(errors.Join(append(unread, errors.New("there is no table to check"))...))
	}
	if err := s.write(ctx, onboarding.Tables(plans, len(s.sources.Config.Sources))); err != nil {
		return couldNotRun(err)
	}
	printer := s.printer()
	printer.Plans(plans)
	printer.Line("Wrote %s on %s to %s%s.", english.Plural(written, "check"), english.Plural(len(plans)-len(unread), "table"), s.path,
		map[bool]string{true: ", " + english.Count(drafts) + " as drafts"}[drafts > 0])
	if s.mustExport {
		printer.Line("The URL may hold a secret, so the config reads it from the environment: export %s first.", urlVariable)
	}
	printer.Line("Next: rowcall %s after each load, or leave rowcall serve running.", map[bool]string{false: "run", true: "run --dbt ."}[s.dbt.Dir != ""])
	return couldNotRun(printer.Flush())
}

func (s *start) study(ctx context.Context, subjects []survey.Subject) ([]survey.Plan, error) {
	var lock sync.Mutex
	done := 0
	plans, err := survey.Study(ctx, s.sources, subjects, s.now(), func(plan survey.Plan) {
		lock.Lock()
		defer lock.Unlock()
		done++
		s.log("%d/%d %s", done, len(subjects), output.Clean(output.Studied(plan)))
	})
	for i, plan := range plans {
		if plan.Err != nil && plan.Keys["file"] != nil {
			advice := " (init takes a file's settings as --encoding, --time-format and --column name=type)"
			plans[i].Err = checks.WithPrivate(errors.New(plan.Err.Error()+advice), checks.Private(plan.Err))
		}
	}
	return plans, err
}

func (s *start) write(ctx context.Context, tables edit.Block) error {
	var config edit.Block
	if s.added != nil {
		config.Add("sources", s.added)
	}
	if !s.exists {
		config.Add("timezone", "UTC")
		config.Note("where days begin")
	}
	if config.Add("tables", tables); !s.exists {
		return createFile(s.path, config.YAML())
	}
	return edit.Editor{Path: s.path}.Extend(ctx, config, func(data []byte) (err error) {
		if s.dbt.Dir == "" {
			_, err = checks.LoadEdited(s.path, map[string][]byte{s.path: data})
		}
		return err
	})
}

// createFile fails if the file exists, and leaves none that is half written.
func createFile(path, text string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	if err != nil {
		return err
	}
	_, err = file.WriteString(text)
	if err = errors.Join(err, file.Close()); err != nil {
		_ = os.Remove(path)
	}
	return err
}
