package checks

import (
	"errors"
	"strings"

	"github.com/rowcall/rowcall/internal/lazy"
)

var (
	// inert matches the strings, quoted names and comments that every engine reads alike.
	inert = lazy.Regexp(`'[^']*'|"[^"]*"|--[^\n]*|(?s)/\*.*?\*/`)
	// disputed matches what would make engines disagree about where one of those ends.
	disputed   = lazy.Regexp("[\\\\$`#\r]|//|(?s)/\\*.*/\\*")
	queryStart = lazy.Regexp(`(?i)^[\s(]*(select|with|from|values|table)\b`)
)

// query is one SELECT, without its closing semicolon. It only ever stands in brackets in a FROM, so with no other
// semicolon it cannot become a statement of its own.
func query() form[string] {
	return scalar(typed("string"), func(text string) (string, error) {
		text = strings.TrimRight(strings.TrimSpace(text), "; \t\n")
		code, isDisputed := inert().ReplaceAllString(text, " "), disputed().MatchString(text)
		switch {
		case !queryStart().MatchString(code):
			return "", errors.New("must be a SELECT")
		case strings.Contains(text, "\x00"):
			return "", errors.New("cannot hold a NUL character")
		case strings.Contains(code, ";"):
			return "", errors.New("must be one statement")
		case isDisputed && strings.Contains(text, ";"):
			return "", errors.New("can have no semicolon even in a string or a comment, since it also has \\, $, `, #, // or a second /*, which engines read differently")
		case !isDisputed && !isBalanced(code):
			return "", errors.New("has a bracket that is not matched")
		}
		return text, nil
	})
}

func isBalanced(code string) bool {
	depth := 0
	for _, r := range code {
		if depth += map[rune]int{'(': 1, ')': -1}[r]; depth < 0 {
			return false
		}
	}
	return depth == 0
}
