package yamltext

import (
	"errors"
	"regexp"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/rowcall/rowcall/internal/lazy"
)

// QuoteIt ends every message about a value that YAML took for its own syntax.
const QuoteIt = "quote it with ' at both ends"

// causes are the usual reasons for a syntax error, as seen in the line that has it.
// They replace the parser's messages, some of which repeat the text of a password.
var causes = []struct {
	line    func() *regexp.Regexp
	message string
}{
	{lazy.Regexp(`^ *\t`), "this line is indented with a tab; YAML needs spaces"},
	{lazy.Regexp("^```"), "this is a Markdown code fence; remove it"},
	{lazy.Regexp(`^[ -]*filter: +([!&*\[{%@` + "`" + `]|[|>].*\w|["'].*["'] *[^\s#,'"]|[^"'].*: )`), "YAML reads part of this filter as its own syntax; " + QuoteIt},
	{lazy.Regexp(`[\[{,] *filter: +[^"' ]`), "YAML reads part of this filter as its own syntax; " + QuoteIt},
	{lazy.Regexp(`^[^"']*[\[{]([^"']*[ ,])?\$\{`), "inside [ ] or { }, YAML reads the braces of ${NAME} as its own; " + QuoteIt},
	{lazy.Regexp(`^[ -]*[\w-]+: +[!*%@` + "`]"), "YAML gives the first character of this value a meaning; " + QuoteIt},
}

// explain turns the parser's error into one that says what to do.
func (d *Document) explain(err error) *SyntaxError {
	var cause *yaml.LoadError
	if !errors.As(err, &cause) {
		return &SyntaxError{Message: "this is not valid YAML"}
	}
	if marker := strings.Index("\n"+d.Text, "\n<<<<<<< "); marker >= 0 {
		return &SyntaxError{d.Position(marker), "a merge conflict starts here"}
	}
	at := d.parsedAt(cause.Mark.Line, cause.Mark.Column)
	opened := d.parsedAt(cause.ContextMark.Line, cause.ContextMark.Column)
	switch message := cause.Message; {
	case strings.Contains(message, "max depth"):
		return &SyntaxError{at, tooDeep}
	case strings.Contains(message, "unknown anchor"):
		return &SyntaxError{at, "YAML reads a value that starts with * as an alias, and no anchor above has this name; if it is text, " + QuoteIt}
	case strings.Contains(cause.ContextMsg, "quoted scalar") && strings.Contains(message, "unexpected"):
		return &SyntaxError{opened, "this quote is never closed"}
	case strings.Contains(message, "escape") || strings.Contains(message, "hex"):
		return &SyntaxError{at, `in double quotes, YAML reads \ as an escape; double it, or use single quotes`}
	case strings.Contains(cause.ContextMsg, "simple key"):
		return &SyntaxError{opened, `expected "key: value" here, with a space after the colon`}
	}
	start, end := d.Line(d.Offset(at))
	for _, known := range causes {
		if known.line().MatchString(d.Text[start:end]) {
			return &SyntaxError{at, known.message}
		}
	}
	switch message := cause.Message; {
	case strings.Contains(message, "mapping values are not allowed"):
		return &SyntaxError{at, `a key cannot start here; check the indentation, or if the value holds ": ", ` + QuoteIt}
	case strings.Contains(message, "expected key") || strings.Contains(message, "expected '-'"):
		return &SyntaxError{at, "this does not line up with the keys or items above it; check the indentation and the quotes"}
	case strings.Contains(cause.ContextMsg, "tag") || strings.Contains(message, "tag"):
		return &SyntaxError{at, "YAML reads a value that starts with ! as a tag; " + QuoteIt}
	case strings.Contains(cause.ContextMsg, "flow") && opened.Line > 0 && d.Offset(at) == len(d.Text):
		return &SyntaxError{opened, "the file ends before this is closed"}
	}
	return &SyntaxError{at, "this is not valid YAML: " + cause.Message}
}
