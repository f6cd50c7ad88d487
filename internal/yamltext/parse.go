package yamltext

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v4"

	"github.com/rowcall/rowcall/internal/lazy"
)

// Limits on one file, which bound the time and memory that reading it can take.
const (
	maxItems    = 1_000_000 // lines and list items
	maxExpanded = 3_000_000 // keys and values once aliases are followed; long texts count as several
	maxDepth    = 50
)

// SyntaxError is a reason why a document has no tree. Its message holds no secret.
type SyntaxError struct {
	Position
	Message string
}

// YAML 1.2 and JSON take these three as text, but the parser ends a line at them.
// It gets noncharacters in their place, which keeps every position.
var (
	hideBreaks    = strings.NewReplacer("\u0085", "\ufdd0", "\u2028", "\ufdd1", "\u2029", "\ufdd2")
	restoreBreaks = strings.NewReplacer("\ufdd0", "\u0085", "\ufdd1", "\u2028", "\ufdd2", "\u2029")
)

// documentStart goes before a text that opens with {. Otherwise the parser holds every token
// in memory, in case the whole mapping turns out to be a key.
const documentStart = "--- "

// parsedAt returns the position in the text of one that the parser gave.
func (d *Document) parsedAt(line, column int) Position {
	if line == 1 && strings.HasPrefix(d.Text, "{") {
		column -= len(documentStart)
	}
	return Position{line, column}
}

// Parse returns the root of the document's tree, or nil if it holds nothing.
func (d *Document) Parse() (*yaml.Node, *SyntaxError) {
	if err := d.checkText(); err != nil {
		return nil, err
	}
	text := hideBreaks.Replace(d.Text)
	measure := measurer{document: d, sizes: map[*yaml.Node]int{}, restore: text != d.Text}
	text = joinSurrogates(text)
	if strings.HasPrefix(text, "{") {
		text = documentStart + text
	}
	var root *yaml.Node
	for decoder := yaml.NewDecoder(strings.NewReader(text)); ; {
		var document yaml.Node
		switch err := decoder.Decode(&document); {
		case errors.Is(err, io.EOF):
			return root, nil
		case err != nil:
			return nil, d.explain(err)
		case len(document.Content) == 0 || IsBlank(document.Content[0]):
			continue
		case root != nil:
			return nil, &SyntaxError{PositionOf(&document), "a second YAML document starts here; remove the --- or move what follows to an included file"}
		}
		root = document.Content[0]
		if err := measure.walk(root, 1); err != nil {
			return nil, err
		}
	}
}

// IsBlank reports whether nothing at all was written for a value.
func IsBlank(n *yaml.Node) bool { return n.Kind == yaml.ScalarNode && n.Value == "" && n.Style == 0 }

// IsMerge reports whether a key is <<.
func IsMerge(n *yaml.Node) bool { return n.Tag == "!!merge" }

// Resolve returns the node that an alias stands for, and any other node as it is.
func Resolve(n *yaml.Node) *yaml.Node {
	if n.Kind == yaml.AliasNode {
		return n.Alias
	}
	return n
}

const noBreakSpace = "\u00a0"

// misplacedSpace finds one in the indentation or after a key, where YAML would take it for text.
var misplacedSpace = lazy.Regexp(`(?m)^[ -]*([\w-]+: *)?` + noBreakSpace)

func (d *Document) checkText() *SyntaxError {
	items := strings.Count(d.Text, "- ") + strings.Count(d.Text, "? ")
	for offset, r := range d.Text {
		switch {
		case r == '\n' || r == '\r' && !strings.HasPrefix(d.Text[offset:], "\r\n") || r == ',' || r == '[' || r == '{':
			items++
		case r == 0 || r == utf8.RuneError && !strings.HasPrefix(d.Text[offset:], "\ufffd"):
			return &SyntaxError{d.Position(offset), "this is not UTF-8 text; save the file as UTF-8"}
		case r < ' ' && r != '\t' && r != '\r':
			return &SyntaxError{d.Position(offset), fmt.Sprintf("the control character %U is not allowed in YAML", r)}
		}
	}
	if strings.Contains(d.Text, noBreakSpace) {
		if match := misplacedSpace().FindStringIndex(d.Text); match != nil {
			return &SyntaxError{d.Position(match[1] - len(noBreakSpace)), "this is a no-break space, as pasted from a web page; YAML needs a plain one"}
		}
	}
	if items > maxItems {
		return &SyntaxError{Message: fmt.Sprintf("the file has more than the limit of %d lines and list items; split it with include", maxItems)}
	}
	return nil
}

const surrogatePair = `\\u[dD][89abAB][[:xdigit:]]{2}\\u[dD][c-fC-F][[:xdigit:]]{2}`

var (
	jsonString = lazy.Regexp(`"(?:[^"\\]|\\.)*"`)
	jsonEscape = lazy.Regexp(surrogatePair + `|\\.`)
)

// joinSurrogates rewrites JSON's \ud83d\ude00, which YAML lacks, as \U0001f600.
// Spaces after the string keep every later position.
func joinSurrogates(text string) string {
	if !strings.Contains(text, `\ud`) && !strings.Contains(text, `\uD`) || !json.Valid([]byte(text)) {
		return text
	}
	return jsonString().ReplaceAllStringFunc(text, func(quoted string) string {
		joined := jsonEscape().ReplaceAllStringFunc(quoted, func(escape string) string {
			if r, size := unescape(escape); size == len(`\ud83d\ude00`) {
				return fmt.Sprintf(`\U%08x`, r)
			}
			return escape
		})
		return joined + strings.Repeat(" ", len(quoted)-len(joined))
	})
}

// measurer holds a tree to the limits without expanding its aliases, and undoes what Parse did to the text.
type measurer struct {
	document *Document
	total    int
	sizes    map[*yaml.Node]int // of each anchor that has ended
	restore  bool
}

func (m *measurer) walk(n *yaml.Node, depth int) *SyntaxError {
	n.Column = m.document.parsedAt(n.Line, n.Column).Column
	before := m.total
	m.total += 1 + len(n.Value)/64
	if m.restore {
		n.Value = restoreBreaks.Replace(n.Value)
	}
	if n.Kind == yaml.AliasNode {
		size, ended := m.sizes[n.Alias]
		if !ended {
			return &SyntaxError{PositionOf(n), "this alias stands inside its own anchor"}
		}
		m.total += size
	}
	if m.total > maxExpanded {
		return &SyntaxError{PositionOf(n), fmt.Sprintf("aliases expand the file past the limit of %d values", maxExpanded)}
	}
	if depth > maxDepth {
		return &SyntaxError{PositionOf(n), tooDeep}
	}
	for _, child := range n.Content {
		if err := m.walk(child, depth+1); err != nil {
			return err
		}
	}
	if n.Anchor != "" {
		m.sizes[n] = m.total - before
	}
	return nil
}

var tooDeep = fmt.Sprintf("the nesting is deeper than the limit of %d levels", maxDepth)
