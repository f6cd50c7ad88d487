package main

import (
	"bufio"
	"context"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// servedFolder is a config with one table, for commands that run in this process.
type servedFolder struct {
	*testing.T
	dir string
}

func newServedFolder(t *testing.T) servedFolder {
	f := servedFolder{t, t.TempDir()}
	require.NoError(t, os.WriteFile(filepath.Join(f.dir, "orders.csv"), []byte("at\n2026-03-30T12:00:00Z\n"), 0o644))
	require.NoError(t, os.WriteFile(filepath.Join(f.dir, "rowcall.yaml"), []byte(`tables:
  orders: {file: orders.csv, checks: [{id: daily, rule: time_distribution_size, field: at, interval: daily, min: 2}]}`), 0o644))
	return f
}

func (f servedFolder) execute(ctx context.Context, stdout, stderr io.Writer, line string) exitCode {
	env := func(name string) (string, bool) {
		value, isSet := map[string]string{"ROWCALL_NOW": "2026-04-01T06:00:00Z"}[name]
		return value, isSet
	}
	return (&app{env: env, stdout: stdout, stderr: stderr}).execute(ctx, append(strings.Fields(line), "-c", f.dir))
}

// exits runs a command, which must end with the code, and returns its standard output.
func (f servedFolder) exits(code exitCode, line string) string {
	f.Helper()
	var stdout, stderr strings.Builder
	require.Equal(f, code, f.execute(f.Context(), &stdout, &stderr, line), "%s: %s", line, &stderr)
	return stdout.String()
}

func TestServeAndTokens(t *testing.T) {
	f := newServedFolder(t)
	ctx, interrupt := context.WithCancel(t.Context())
	log, stderr := io.Pipe()
	ended := make(chan exitCode, 1)
	go func() {
		ended <- f.execute(ctx, io.Discard, stderr, "serve --listen 127.0.0.1:0")
		_ = stderr.Close()
	}()
	var said string
	for lines := bufio.NewScanner(log); !strings.Contains(said, "code=") && lines.Scan(); {
		said += lines.Text() + "\n"
	}
	go func() { _, _ = io.Copy(io.Discard, log) }()
	link := regexp.MustCompile(`http://(\S+)(/sign-in\S+)`).FindStringSubmatch(said)
	require.NotNil(t, link, said)

	status := func(path, token string) int {
		request, err := http.NewRequest(http.MethodGet, "http://"+link[1]+path, nil)
		require.NoError(t, err)
		request.Header.Set("Authorization", "Bearer "+token)
		response, err := http.DefaultTransport.RoundTrip(request)
		require.NoError(t, err)
		defer response.Body.Close()
		return response.StatusCode
	}
	assert.Equal(t, http.StatusSeeOther, status(link[2], ""))

	token := f.exits(exitOK, "token create --name wall --role reporter")
	require.Regexp(t, `^rct_\w+\n$`, token)
	token = strings.TrimSpace(token)
	assert.Equal(t, http.StatusOK, status("/api/tables", token))
	assert.Regexp(t, `wall +reporter +all +2026-04-01 +-`, f.exits(exitOK, "token list"))
	assert.NotContains(t, f.exits(exitOK, "token list --format json"), token)
	for _, line := range []string{
		"token create --name wall --role author", "token create --name a --role admin", "token create --role author",
		"token create --name a --role author --source absent", "token revoke absent", "token revoke", "token rotate", "serve --listen 8080",
	} {
		assert.Empty(t, f.exits(exitMistake, line))
	}
	f.exits(exitError, "serve --listen "+link[1])
	f.exits(exitOK, "token revoke wall")
	assert.Equal(t, http.StatusUnauthorized, status("/api/tables", token))

	interrupt()
	assert.Equal(t, exitOK, <-ended)
}

func TestReport(t *testing.T) {
	f := newServedFolder(t)
	const bar = "Mon 30 Mar 2026\nRows: 1\nAllowed: at least 2\nOut of range, "
	assert.Contains(t, f.exits(exitOK, "report"), bar+"no anomaly")
	assert.NoDirExists(t, filepath.Join(f.dir, ".rowcall"))

	f.exits(exitFailed, "run")
	out := filepath.Join(t.TempDir(), "report.html")
	assert.Empty(t, f.exits(exitOK, "report --out "+out))
	html, err := os.ReadFile(out)
	require.NoError(t, err)
	assert.Contains(t, string(html), bar+"anomaly raised")
	assert.NotRegexp(t, `src=|href="[^#]|url\(|<button`, string(html))

	offline := f.exits(exitOK, "report --offline")
	assert.Contains(t, offline, bar+"anomaly raised")
	assert.NotContains(t, offline, "Counted in the warehouse")
	assert.Contains(t, offline, "100.000% of the Daily time segments")
	f.exits(exitMistake, "report --table absent")
	f.exits(exitError, "report --out "+filepath.Join(out, "below"))
}
