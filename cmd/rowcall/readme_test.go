package main

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const root = "../.."

func readmeBlock(t *testing.T, language string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(root, "README.md"))
	require.NoError(t, err)
	var blocks string
	for _, match := range regexp.MustCompile("(?s)```"+language+"\n(.*?)```").FindAllSubmatch(text, -1) {
		blocks += string(match[1])
	}
	require.NotEmpty(t, blocks)
	return blocks
}

// assertShows holds that text has the excerpt, apart from white space, dates and what an ellipsis leaves out.
func assertShows(t *testing.T, text, excerpt string) {
	t.Helper()
	plain := func(text string) string {
		return regexp.MustCompile(`\s+|\d{4}-\d\d-\d\d`).ReplaceAllString(text, "")
	}
	assert.Regexp(t, strings.ReplaceAll(regexp.QuoteMeta(plain(excerpt)), "…", ".*"), plain(text))
}

// TestReadme runs the README's commands in a copy of the repository, and holds its excerpts to what they print.
func TestReadme(t *testing.T) {
	if testing.Short() {
		t.Skip("builds the binary")
	}
	clone, bin := t.TempDir(), t.TempDir()
	shell := func(dir, command string) (string, error) {
		cmd := exec.CommandContext(t.Context(), "sh", "-c", command)
		cmd.Dir, cmd.Env = dir, append(os.Environ(), "GOBIN="+bin, "PATH="+bin+string(os.PathListSeparator)+os.Getenv("PATH"), "CLONE="+clone)
		if settled := time.Now().UTC().Truncate(24 * time.Hour).Add(time.Hour); time.Now().Before(settled) { // init gives yesterday's load a delay.
			cmd.Env = append(cmd.Env, "ROWCALL_NOW="+settled.Format(time.RFC3339))
		}
		printed, err := cmd.CombinedOutput()
		return string(printed), err
	}
	printed, err := shell(root, `tar -c --exclude=.git --exclude=.rowcall --exclude=./bin --exclude=./dist --exclude=./rowcall.yaml . | tar -xC "$CLONE"`)
	require.NoError(t, err, printed)

	for line := range strings.Lines(readmeBlock(t, "sh")) {
		command, _, _ := strings.Cut(strings.TrimSpace(line), "  ")
		if command == "make test" || command == "make demo-pages" { // One is running; the other never ends, and has its own test.
			command = strings.Replace(command, "make", "make --dry-run", 1)
		}
		printed, err := shell(clone, command)
		if command == "rowcall backtest" || command == "rowcall run" {
			require.EqualError(t, err, "exit status 1", "the orders have an incident\n%s", printed)
			continue
		}
		require.NoError(t, err, "%s\n%s", command, printed)
	}

	slack := make(chan string, 1)
	receiver := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		var message struct {
			Blocks []struct{ Text struct{ Text string } }
		}
		assert.NoError(t, json.NewDecoder(r.Body).Decode(&message))
		slack <- fmt.Sprint(message)
	}))
	defer receiver.Close()
	printed, _ = shell(filepath.Join(clone, "examples", "quickstart"), "rm -r .rowcall; echo 'notify: [{slack: \""+receiver.URL+"\"}]' >> rowcall.yaml; rowcall run --check orders-volume")
	require.Len(t, slack, 1, printed)
	figures := regexp.MustCompile(`[\d{}]`) // What is expected moves a little with the calendar.
	assertShows(t, figures.ReplaceAllString(<-slack, ""), figures.ReplaceAllString(readmeBlock(t, "text"), ""))

	printed, _ = shell(clone, "cat examples/quickstart/rowcall.yaml; rowcall compile -c examples/quickstart --dialect postgres --check web-orders-per-day")
	assertShows(t, printed, readmeBlock(t, "yaml"))
	assertShows(t, printed, readmeBlock(t, "sql"))
}

func TestLinksLeadSomewhere(t *testing.T) {
	pages, err := filepath.Glob(filepath.Join(root, "docs", "*.md"))
	require.NoError(t, err)
	for _, page := range append(pages, filepath.Join(root, "README.md")) {
		text, err := os.ReadFile(page)
		require.NoError(t, err)
		for _, link := range regexp.MustCompile(`\]\(([\w./-]+)(?:#([\w-]+))?\)`).FindAllStringSubmatch(string(text), -1) {
			path := filepath.Join(filepath.Dir(page), link[1])
			_, err := os.Stat(path)
			if assert.NoError(t, err, page) && link[2] != "" {
				target, _ := os.ReadFile(path)
				heading := regexp.MustCompile(`(?im)^#+ ` + strings.ReplaceAll(link[2], "-", "[ -]") + `$`)
				assert.True(t, heading.Match(target), "%s: %s", page, link[0])
			}
		}
	}
}
