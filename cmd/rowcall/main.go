// Command rowcall takes the roll call of a warehouse's rows.
package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"os/signal"
	"os/user"
	"runtime"
	"runtime/debug"
	"syscall"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/rowcall/rowcall/checks"
	"github.com/rowcall/rowcall/cmd/rowcall/output"
	"github.com/rowcall/rowcall/internal/dbt"
)

// app is the process's surroundings and the flags that every command takes.
type app struct {
	env            checks.Env
	stdout, stderr io.Writer
	configPath     string
	environment    string // --env, ROWCALL_ENV, or dbt's target; it may be empty
	dbt            dbt.Options
	loaded         reading
	// now is the clock: the system's, or ROWCALL_NOW, to the microsecond as in SQL and the store.
	now func() time.Time
}

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	// The first signal cancels the queries in their warehouses. A second one ends the process at once.
	context.AfterFunc(ctx, stop)
	os.Exit(int((&app{env: os.LookupEnv, stdout: os.Stdout, stderr: os.Stderr}).execute(ctx, os.Args[1:])))
}

func (a *app) execute(ctx context.Context, args []string) exitCode {
	root := a.rootCommand()
	root.SetArgs(args)
	return a.explain(root.ExecuteContext(ctx))
}

func (a *app) rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "rowcall",
		Short: "Catch short loads, double loads and stopped feeds",
		Long: `rowcall compiles volume checks to SQL, runs them in your warehouse, stores the results
and reports Shape Anomalies.

Exit codes:
  0  nothing failed
  1  a check failed
  2  the config or the command line is wrong
  3  something could not run`,
		Version:       version(),
		SilenceUsage:  true,
		SilenceErrors: true,
		PersistentPreRunE: func(cmd *cobra.Command, _ []string) error {
			flags := cmd.Root().PersistentFlags()
			if flags.Changed("dbt") && a.dbt.Dir == "" {
				return needsProject("dbt")
			}
			if a.dbt.Env = a.env; flags.Changed("config") {
				a.dbt.Config = a.configPath
			}
			fromVariable, _ := a.env("ROWCALL_ENV")
			a.environment = cmp.Or(a.environment, fromVariable)
			return a.setClock()
		},
	}
	root.SetOut(a.stdout)
	root.SetErr(a.stderr)
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w; see %s --help", err, cmd.CommandPath())
	})
	root.PersistentFlags().StringVarP(&a.configPath, "config", "c", checks.FileName, "`path` of the config file, or of its folder")
	root.PersistentFlags().StringVar(&a.environment, "env", "", "the `name` of the environment, such as prod (default: ROWCALL_ENV, or dbt's target)")
	a.dbtFlags(root)
	group := func(title string, commands ...*cobra.Command) {
		root.AddGroup(&cobra.Group{ID: title, Title: title})
		for _, command := range commands {
			command.GroupID = title
			root.AddCommand(command)
		}
	}
	group("Check:", a.runCommand(), a.sweepCommand(), a.serveCommand())
	group("Write and review checks:",
		a.initCommand(), a.suggestCommand(), a.backtestCommand(), a.validateCommand(), a.compileCommand(), a.schemaCommand(), a.dbtCommand())
	group("Read results:", a.historyCommand(), a.anomaliesCommand(), a.explainCommand(), a.muteCommand(), a.reportCommand())
	root.AddCommand(a.tokenCommand(), a.versionCommand())
	return root
}

func (a *app) setClock() error {
	read := time.Now
	if text, _ := a.env("ROWCALL_NOW"); text != "" {
		fixed, err := time.Parse(time.RFC3339, text)
		if err != nil {
			return fmt.Errorf("ROWCALL_NOW is %q, which is not a time such as 2026-03-31T06:00:00Z", text)
		}
		read = func() time.Time { return fixed }
	}
	a.now = func() time.Time { return read().Truncate(time.Microsecond) }
	return nil
}

// moment returns the clock, and the time to judge if at is not empty.
func (a *app) moment(at string) (checks.Moment, error) {
	moment := checks.Moment{Clock: a.now()}
	if at == "" {
		return moment, nil
	}
	moment, err := moment.ParseAt(at)
	if err != nil {
		return moment, fmt.Errorf("--at: %w", err)
	}
	return moment, nil
}

// printer writes to standard output, in colour only on a terminal and never with NO_COLOR.
func (a *app) printer() *output.Printer {
	noColour, _ := a.env("NO_COLOR")
	return output.NewPrinter(a.stdout, noColour == "" && a.isTerminal(a.stdout))
}

// print writes a value to standard output as JSON, or in any other format through text.
func (a *app) print(format string, value any, text func(*output.Printer)) error {
	printer := a.printer()
	if format == "json" {
		printer.JSON(value)
	} else {
		text(printer)
	}
	return couldNotRun(printer.Flush())
}

// user names who makes a change: ROWCALL_USER, or else the system's user.
func (a *app) user() string {
	name, _ := a.env("ROWCALL_USER")
	if account, err := user.Current(); name == "" && err == nil {
		name = account.Username
	}
	return cmp.Or(name, "unknown")
}

func (a *app) isTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	kind, _ := a.env("TERM")
	return ok && kind != "dumb" && term.IsTerminal(int(file.Fd()))
}

// release is set by make dist.
var release string

func version() string {
	var fromModule string
	if info, ok := debug.ReadBuildInfo(); ok {
		fromModule = info.Main.Version
	}
	return cmp.Or(release, fromModule, "(devel)")
}

func (a *app) versionCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "version",
		Short:   "Print the version",
		Example: "  rowcall version",
		Args:    cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			_, err := fmt.Fprintf(a.stdout, "rowcall %s %s/%s\n", version(), runtime.GOOS, runtime.GOARCH)
			return couldNotRun(err)
		},
	}
}
