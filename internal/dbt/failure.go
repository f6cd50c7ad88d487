package dbt

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rowcall/rowcall/checks"
	"github.com/rowcall/rowcall/compiler/hook"
	"github.com/rowcall/rowcall/internal/english"
	"github.com/rowcall/rowcall/internal/lazy"
)

// Failure is what failed in dbt's last invocation, whether or not it has checks.
// It leaves out dbt's messages, which may quote rows or secrets.
type Failure struct {
	// BadData is set if hooks and tests explain all of it, so that a retry will not help.
	BadData bool
	lines   []string
}

func (f *Failure) Error() string { return "dbt failed:\n  " + strings.Join(f.lines, "\n  ") }

// failure returns a *Failure, or nil if dbt succeeded.
func (p *Project) failure() error {
	var bad, broken []string
	skipped := 0
	for _, result := range p.invocation.Results {
		kind, _, _ := strings.Cut(result.ID, ".")
		n := &node{ID: result.ID, Kind: kind}
		switch line := fmt.Sprintf("%s (%s)", n, result.Status); {
		case result.succeeded():
		case result.Status == "skipped":
			skipped++
		case p.stoppedByHook(result):
			bad = append(bad, fmt.Sprintf("a hook stopped %s", n))
		case result.Status == "fail":
			bad = append(bad, line)
		default:
			broken = append(broken, line)
		}
	}
	lines := slices.Concat(broken, bad)
	if skipped > 0 {
		lines = append(lines, "dbt skipped "+english.Plural(skipped, "node"))
	}
	if len(lines) == 0 {
		return nil
	}
	return &Failure{BadData: len(bad) > 0 && len(broken) == 0, lines: lines}
}

// stoppedByHook reports whether a hook named any check of the result's node, selected or not.
func (p *Project) stoppedByHook(result nodeResult) bool {
	return slices.ContainsFunc(p.links, func(l link) bool {
		return l.node.ID == result.ID && slices.ContainsFunc(l.table.Checks, func(check *checks.Check) bool {
			_, failed := hook.Read(check, result.Message)
			return failed
		})
	})
}

var (
	loggedTargetPath = lazy.Regexp(`'target_path': '([^']*)'`)
	loggedEnd        = lazy.Regexp("Command `.* (?:build|run|seed|snapshot|retry)` (succeeded|failed) at ")
)

// unrecordedFailure refuses results that are all good although dbt's log says that its last load failed. A dbt that
// is interrupted records only the nodes that it finished, and one that cannot parse leaves the earlier results.
func (p *Project) unrecordedFailure() error {
	if p.failure() != nil {
		return nil
	}
	args := p.invocation.Args
	path := firstExisting(p.path(filepath.Join(args.LogPath, "dbt.log")), p.path("logs/dbt.log"))
	log, _ := os.ReadFile(path) // dbt may have been told to keep none
	ours, failed := true, false // a command with another target path has other results
	for line := range bytes.Lines(log) {
		if match := loggedTargetPath().FindSubmatch(line); match != nil {
			ours = string(match[1]) == cmp.Or(args.TargetPath, "None")
		} else if match := loggedEnd().FindSubmatch(line); match != nil && ours {
			failed = string(match[1]) == "failed"
		}
	}
	if failed {
		return fmt.Errorf("%s is stale or incomplete: %s says that dbt's last build failed, as when it is interrupted or cannot parse the project",
			p.invocation.path, path)
	}
	return nil
}
