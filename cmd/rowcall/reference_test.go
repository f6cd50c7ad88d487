package main

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const referenceOpening = `# Commands

This page is generated from '--help', which also has examples. Every command takes '-c PATH': the config file or its folder, by default
'./rowcall.yaml', and '--env NAME': the [environment](config.md#environments). In a [dbt project](dbt.md#the-connection),
each also takes '--dbt DIR', '--target', '--profiles-dir' and '--target-path'.
Results go to standard output, and progress and logs to standard error. [Rules](rules.md#results) has
the exit codes and the JSON. 'rowcall completion bash' (or zsh, fish or powershell) prints a completion script.

A flag is described where it first appears.
`

func TestReferenceIsCurrent(t *testing.T) {
	const path = "../../docs/cli.md"
	var text strings.Builder
	text.WriteString(strings.ReplaceAll(referenceOpening, "'", "`"))
	described := map[string]bool{}
	var describe func(*cobra.Command)
	describe = func(parent *cobra.Command) {
		for _, cmd := range parent.Commands() {
			assert.NotEmpty(t, cmd.Example, "%s needs an example", cmd.CommandPath())
			fmt.Fprintf(&text, "\n## %s %s\n\n%s\n", parent.CommandPath(), cmd.Use, cmp.Or(cmd.Long, cmd.Short+"."))
			fresh, known := pflag.NewFlagSet("", pflag.ContinueOnError), []string{}
			cmd.LocalFlags().VisitAll(func(flag *pflag.Flag) {
				if meaning := flag.Name + flag.Usage + flag.Value.Type(); described[meaning] {
					known = append(known, "`--"+flag.Name+"`")
				} else {
					described[meaning] = true
					fresh.AddFlag(flag)
				}
			})
			if len(known) > 0 {
				fmt.Fprintf(&text, "Takes %s.\n", strings.Join(known, ", "))
			}
			if fresh.HasFlags() {
				fmt.Fprintf(&text, "\n```\n%s```\n", fresh.FlagUsagesWrapped(120))
			}
			describe(cmd)
		}
	}
	describe((&app{stdout: io.Discard, stderr: io.Discard}).rootCommand())
	if *update {
		require.NoError(t, os.WriteFile(path, []byte(text.String()), 0o644))
	}
	saved, err := os.ReadFile(path)
	require.NoError(t, err)
	assert.Equal(t, string(saved), text.String(), "go test ./cmd/rowcall -run Reference -update rewrites it")
}
