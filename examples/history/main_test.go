package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rowcall/rowcall/checks"
	"github.com/rowcall/rowcall/internal/server/pages"
	"github.com/rowcall/rowcall/runner"
	"github.com/rowcall/rowcall/runner/store"
)

func TestTheDemoShowsEveryColour(t *testing.T) {
	folder, now := filepath.Join(t.TempDir(), "demo"), time.Date(2026, 3, 31, 9, 0, 0, 0, time.UTC)
	require.NoError(t, generate(t.Context(), folder, 8, now))

	config, err := checks.Load(folder)
	require.NoError(t, err)
	history, err := store.Open(t.Context(), filepath.Join(folder, ".rowcall", "history.db"))
	require.NoError(t, err)
	defer history.Close()
	report, err := pages.Report(t.Context(), &runner.Runner{Config: config, Env: os.LookupEnv, Store: history}, now, pages.ReportOptions{})
	require.NoError(t, err)
	var html strings.Builder
	require.NoError(t, report.Write(&html))
	for _, class := range []string{"square ok", "square none", "within", "outside", "anomalous"} {
		assert.True(t, strings.Contains(html.String(), `class="`+class+`" role="img"`), class)
	}
	for _, class := range []string{"square bad", "badge inaccessible", "badge ongoing", "badge active", "badge acknowledged", "days untracked", "pill pass", "pill fail", "pill error"} {
		assert.True(t, strings.Contains(html.String(), `class="`+class+`"`), class)
	}
	for _, text := range []string{`<li>country = &#34;NL&#34;: 0 rows`, `<li>country = &#34;NL&#34;: nothing`, `<li>&#39;email&#39; is NULL`, "Difference from raw_checkouts"} {
		assert.True(t, strings.Contains(html.String(), text), text)
	}
}

func TestAnotherFolderIsNotReplaced(t *testing.T) {
	assert.ErrorContains(t, generate(t.Context(), t.TempDir(), 1, time.Now()), "holds no demo")
}
