package main

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestReferenceIsCurrent(t *testing.T) {
	const path = "../../docs/cli.md"
	rootCommand := (&app{stdout: io.Discard, stderr: io.Discard}).rootCommand()
	var text strings.Builder
	text.WriteString(`# Commands

This page is generated from ` + "`--help`" + `. Every command takes ` + "`-c PATH`" + `: the config file or its folder, by default
` + "`./rowcall.yaml`" + `, and ` + "`--env NAME`" + `: the [environment](config.md#environments). In a [dbt project](dbt.md#the-connection),
each also takes ` + "`--dbt DIR`, `--target`, `--profiles-dir` and `--target-path`" + `.
Results go to standard output, and progress and logs to standard error. [Rules](rules.md#results) has
the exit codes and the JSON. ` + "`rowcall completion bash`" + ` (or zsh, fish or powershell) prints a completion script.
`)
	var describe func(*cobra.Command)
	describe = func(parent *cobra.Command) {
		for _, cmd := range parent.Commands() {
			assert.NotEmpty(t, cmd.Example, "%s needs an example", cmd.CommandPath())
			fmt.Fprintf(&text, "\n## %s %s\n\n%s\n", parent.CommandPath(), cmd.Use, cmp.Or(cmd.Long, cmd.Short+"."))
			fmt.Fprintf(&text, "\n```\n%s\n```\n", strings.TrimRight(cmd.Example+"\n\n"+cmd.LocalFlags().FlagUsagesWrapped(120), "\n"))
			describe(cmd)
		}
	}
	describe(rootCommand)
	if *update {
		require.NoError(t, os.WriteFile(path, []byte(text.String()), 0o644))
	}
	saved, err := os.ReadFile(path)
	require.NoError(t, err)
	assert.Equal(t, string(saved), text.String(), "go test ./cmd/rowcall -run Reference -update rewrites it")
}
