package main

import (
	"context"
	"fmt"
	"log/slog"
	"net"
	"strconv"
	"sync"

	"github.com/spf13/cobra"

	"github.com/rowcall/rowcall/checks"
	"github.com/rowcall/rowcall/compiler"
	"github.com/rowcall/rowcall/internal/english"
	"github.com/rowcall/rowcall/internal/schedule"
	"github.com/rowcall/rowcall/internal/server"
	"github.com/rowcall/rowcall/internal/server/live"
	"github.com/rowcall/rowcall/runner"
	"github.com/rowcall/rowcall/runner/store"
)

func (a *app) serveCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Serve the pages and the API, and run the sweep and the schedules",
		Long: `Serve the pages and the API. Sweep every hour at minute 30 UTC, and run each table's checks on its
schedule. With none, run each check when it has something new to judge, unless a pipeline does.
Edits to the config need no restart.
Until a token is created, each start prints a link that signs a browser in once.`,
		Example: `  rowcall serve
  rowcall serve -c /etc/rowcall --listen :8080`,
		Args: cobra.NoArgs,
	}
	address := cmd.Flags().String("listen", "127.0.0.1:8080", "the `address` to listen on; port 0 picks a free one")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if _, _, err := net.SplitHostPort(*address); err != nil {
			return fmt.Errorf("--listen must be a host and a port, such as 127.0.0.1:8080 or :8080: %w", err)
		}
		return a.withStore(cmd.Context(), store.Open, func(r *runner.Runner) error {
			if mistakes := compiler.FilterSyntax(r.Config.Active(checks.Selector{})); len(mistakes) > 0 {
				return mistakes
			}
			return couldNotRun(a.serve(cmd.Context(), r, *address))
		})
	}
	return cmd
}

func (a *app) serve(ctx context.Context, r *runner.Runner, address string) error {
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return err
	}
	defer listener.Close()
	log := slog.New(slog.NewTextHandler(a.stderr, nil))
	config := live.Follow(r, log)
	config.Read = a.reload
	web := server.New(config, r.Store, a.now, log)
	signIn, err := web.SignInPath(ctx)
	if err != nil {
		return err
	}
	a.log("rowcall: serving %s on %s", english.Plural(len(r.Config.Tables), "table"), browsable(listener))
	if signIn != "" {
		a.log("Sign in with this link, which works once, within %s:\n  %s%s", english.Duration(server.LinkLife), browsable(listener), signIn)
	}

	ctx, cancel := context.WithCancel(ctx)
	var scheduling sync.WaitGroup
	defer scheduling.Wait()
	defer cancel()
	scheduler := &schedule.Scheduler{Runner: func(ctx context.Context) *runner.Runner { return config.Reload(ctx).Runner }, Now: a.now, Log: log}
	scheduling.Go(func() { scheduler.Run(ctx) })
	return web.Serve(ctx, listener)
}

// browsable returns the URL of a listener, as this machine sees it.
func browsable(listener net.Listener) string {
	address := listener.Addr().(*net.TCPAddr)
	if address.IP.IsUnspecified() {
		return "http://localhost:" + strconv.Itoa(address.Port)
	}
	return "http://" + address.String()
}
