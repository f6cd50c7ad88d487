package main

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/spf13/cobra"

	"github.com/rowcall/rowcall/checks"
	"github.com/rowcall/rowcall/cmd/rowcall/output"
	"github.com/rowcall/rowcall/runner"
	"github.com/rowcall/rowcall/runner/store"
)

func (a *app) tokenCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "token",
		Short:   "Create, list and revoke the tokens for the pages and the API",
		Example: "  rowcall token create --name wall --role reporter",
		Args:    cobra.NoArgs,
		RunE:    func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(a.tokenCreateCommand(), a.tokenListCommand(), a.tokenRevokeCommand())
	return cmd
}

func (a *app) tokenCreateCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "create",
		Short: "Print a new token, which cannot be shown again",
		Long: `Print a new token. Only its hash is stored, so it cannot be shown again.
A reporter views. A drafter also creates and edits drafts. An author also changes what is
evaluated, changes tables' settings, starts runs and works anomalies.`,
		Example: `  rowcall token create --name wall --role reporter
  rowcall token create --name finance --role author --source ledger`,
		Args: cobra.NoArgs,
	}
	name := cmd.Flags().String("name", "", "whose token it is")
	role := choiceFlag(cmd, "role", "", "what it may do", string(store.Reporter), string(store.Drafter), string(store.Author))
	sources := cmd.Flags().StringArray("source", nil, "limit it to the tables of this source, by its `name` (repeatable)")
	_, _ = cmd.MarkFlagRequired("name"), cmd.MarkFlagRequired("role")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		return a.withHistory(cmd.Context(), store.Open, func(r *runner.Runner) error {
			for _, source := range *sources {
				if r.Config.Sources[source] == nil {
					return fmt.Errorf("the config has no source %q%s", source, checks.DidYouMean(source, slices.Sorted(maps.Keys(r.Config.Sources))))
				}
			}
			_, secret, err := r.Store.CreateToken(cmd.Context(), *name, store.Role(*role), *sources, a.now())
			if err == nil {
				_, err = fmt.Fprintln(a.stdout, secret)
			}
			return tokenError(err)
		})
	}
	return cmd
}

// tokenError leaves a wrong name or role as a mistake in the command line.
func tokenError(err error) error {
	if errors.Is(err, store.ErrBadToken) || errors.Is(err, store.ErrNotFound) {
		return err
	}
	return couldNotRun(err)
}

func (a *app) tokenListCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "list", Short: "List the tokens, without their secrets", Example: "  rowcall token list --format json", Args: cobra.NoArgs}
	format := formatFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		return a.withHistory(cmd.Context(), store.OpenExisting, func(r *runner.Runner) error {
			tokens, err := r.Store.Tokens(cmd.Context())
			if err != nil {
				return couldNotRun(err)
			}
			return a.print(*format, map[string]any{"tokens": tokens}, func(p *output.Printer) { p.Tokens(tokens) })
		})
	}
	return cmd
}

func (a *app) tokenRevokeCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "revoke NAME", Short: "End a token and its sessions at once", Example: "  rowcall token revoke wall", Args: cobra.MaximumNArgs(1),
	}
	name := cmd.Flags().String("name", "", "the token's name, in place of the argument")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if *name != "" {
			args = append(args, *name)
		}
		if len(args) != 1 {
			return errors.New("name one token; rowcall token list shows them")
		}
		return a.withHistory(cmd.Context(), store.OpenExisting, func(r *runner.Runner) error {
			return tokenError(r.Store.RevokeToken(cmd.Context(), args[0], a.now()))
		})
	}
	return cmd
}
