package checks

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"github.com/rowcall/rowcall/internal/yamltext"
)

// Diagnostic is a mistake, or a remark, at a place in a config file.
type Diagnostic struct {
	File    string `json:"file,omitempty"`
	Line    int    `json:"line,omitempty"`
	Column  int    `json:"column,omitempty"`
	Message string `json:"message"`
	Excerpt string `json:"-"` // the line, with any secret masked

	caret int // the terminal cells of Excerpt before the place
}

// Error prints file:line:column, the message, the line and a caret.
func (d Diagnostic) Error() string {
	text := d.Message
	switch {
	case d.Line > 0:
		text = fmt.Sprintf("%s:%d:%d: %s", d.File, d.Line, d.Column, text)
	case d.File != "":
		text = d.File + ": " + text
	}
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		lines[i] = yamltext.Printable(line)
	}
	text = strings.Join(lines, "\n")
	if d.Excerpt == "" {
		return text
	}
	return fmt.Sprintf("%s\n  %s\n  %s^", text, d.Excerpt, strings.Repeat(" ", d.caret))
}

// Diagnostics is every mistake that one pass found.
type Diagnostics []Diagnostic

func (ds Diagnostics) Error() string {
	lines := make([]string, len(ds))
	for i, d := range ds {
		lines[i] = d.Error()
	}
	return strings.Join(lines, "\n")
}

// Sorted returns the diagnostics in the order of their places, each once.
func (ds Diagnostics) Sorted() Diagnostics {
	sorted := slices.Clone(ds)
	slices.SortFunc(sorted, func(a, b Diagnostic) int {
		return cmp.Or(cmp.Compare(a.File, b.File), a.Line-b.Line, a.Column-b.Column, cmp.Compare(a.Message, b.Message))
	})
	return slices.Compact(sorted)
}

// Mistake returns an error that is one diagnostic, with no place in the config.
func Mistake(format string, args ...any) error {
	return Diagnostics{{Message: fmt.Sprintf(format, args...)}}
}

// MistakesIn returns the diagnostics in an error. It has none if the fault does not lie in the config.
func MistakesIn(err error) Diagnostics {
	mistakes, _ := errors.AsType[Diagnostics](err)
	return mistakes
}

// Reason words an error for a result, without the places in the config.
func Reason(err error) string {
	if errors.Is(err, context.Canceled) {
		return "interrupted"
	}
	var reasons []string
	for _, mistake := range MistakesIn(err) {
		reasons = append(reasons, mistake.Message)
	}
	return cmp.Or(strings.Join(reasons, "; "), err.Error())
}

// DidYouMean returns `; did you mean "x"?` for the candidate nearest to word, or "" if none is near.
func DidYouMean(word string, candidates []string) string {
	if best := nearest(word, candidates); best != "" {
		return fmt.Sprintf("; did you mean %q?", best)
	}
	return ""
}

func nearest(word string, candidates []string) string {
	best, least := "", len(word)/3+2
	for _, candidate := range candidates {
		if max(len(word)-len(candidate), len(candidate)-len(word)) >= least {
			continue
		}
		if distance := levenshtein.ComputeDistance(strings.ToLower(word), strings.ToLower(candidate)); distance < least {
			best, least = candidate, distance
		}
	}
	return best
}
