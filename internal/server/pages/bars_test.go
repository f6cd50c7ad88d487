package pages

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rowcall/rowcall/checks"
	"github.com/rowcall/rowcall/runner"
	"github.com/rowcall/rowcall/runner/store"
)

func TestARuleWithNoChartShowsItsResults(t *testing.T) {
	dir, now := t.TempDir(), time.Date(2026, 3, 31, 6, 0, 0, 0, time.UTC)
	for name, text := range map[string]string{
		"a.csv":         "id,amount\n1,5\n2,0\n",
		checks.FileName: "tables: {a: {file: a.csv, checks: [{rule: share, condition: amount > 0, min: 90}]}}",
	} {
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644))
	}
	config, err := checks.Load(dir)
	require.NoError(t, err)
	history, err := store.Open(t.Context(), filepath.Join(dir, "history.db"))
	require.NoError(t, err)
	defer history.Close()
	r := &runner.Runner{Config: config, Env: os.LookupEnv, Store: history}
	_, err = r.Run(t.Context(), checks.Selector{}, checks.Moment{Clock: now})
	require.NoError(t, err)

	check := config.Tables[0].Checks[0]
	check.Rule = new(*check.Rule) // a rule that the pages have never heard of
	report, err := Report(t.Context(), r, now, ReportOptions{})
	require.NoError(t, err)
	var text strings.Builder
	require.NoError(t, report.Write(&text))
	assert.Regexp(t, `<td>31 Mar 2026, 06:00 UTC</td><td>.*fail.*has 1 of 2 rows`, text.String())
	assert.NotContains(t, text.String(), "could not be had")
}
