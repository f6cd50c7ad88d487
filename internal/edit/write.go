package edit

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/rowcall/rowcall/internal/lazy"
)

// Block is a mapping whose keys keep their order, or a list of mappings.
// A value in it is nil, a string, a number, a bool, a slice of those, or a Block.
type Block []member

// Line is a Block that is spelled on one line.
type Line Block

// member is an entry of a mapping or, without a key, of a list. With only a comment, it is a line of its own.
type member struct {
	key     string
	value   any
	comment string
}

// Add appends an entry. Those of a list have the key "".
func (b *Block) Add(key string, value any) { *b = append(*b, member{key: key, value: value}) }

// Note puts a comment at the end of the last entry, which must fit on a line.
func (b Block) Note(text string) { b[len(b)-1].comment = "# " + oneLine(text) }

// Comment appends a comment line for each text.
func (b *Block) Comment(texts ...string) {
	for _, text := range texts {
		*b = append(*b, member{comment: "# " + oneLine(text)})
	}
}

func oneLine(text string) string {
	return strings.Join(strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsPrint(r) }), " ")
}

// YAML spells the block as a whole file.
func (b Block) YAML() string { return speller{}.lines(b, "\n") + "\n" }

// Inline spells the entries on one line, with commas between them.
func (b Block) Inline() string { return join(b, speller{}.member, ", ") }

// speller writes values for one file.
type speller struct{ json bool }

// inline spells a value on one line.
func (s speller) inline(value any) string {
	switch value := value.(type) {
	case nil:
		return "null"
	case string:
		if s.json {
			return doubleQuote(value)
		}
		return Quote(value)
	case []any:
		return "[" + join(value, s.inline, ", ") + "]"
	case []string:
		return "[" + join(value, func(item string) string { return s.inline(item) }, ", ") + "]"
	case Line:
		return s.inline(Block(value))
	case Block:
		return "{" + join(value, s.member, ", ") + "}"
	}
	return fmt.Sprint(value)
}

func (s speller) member(m member) string {
	if m.key == "" {
		return s.inline(m.value)
	}
	return s.inline(m.key) + ": " + s.inline(m.value)
}

// block spells a member of a block collection. margin is a line end and the collection's indentation.
func (s speller) block(m member, margin string) string {
	inner, isBlock := m.value.(Block)
	switch {
	case m.comment != "" && m.key == "":
		return m.comment
	case m.comment != "":
		return s.member(m) + " " + m.comment
	case m.key == "" && len(inner) > 0:
		return "- " + s.lines(inner, margin+"  ")
	case m.key == "":
		return "- " + s.inline(m.value)
	case len(inner) > 0:
		return s.inline(m.key) + ":" + margin + "  " + s.lines(inner, margin+"  ")
	case isBlock:
		return s.inline(m.key) + ":"
	}
	return s.member(m)
}

func (s speller) lines(b Block, margin string) string {
	return join(b, func(m member) string { return s.block(m, margin) }, margin)
}

func join[T any](items []T, spell func(T) string, separator string) string {
	parts := make([]string, len(items))
	for i, item := range items {
		parts[i] = spell(item)
	}
	return strings.Join(parts, separator)
}

var (
	bareText  = lazy.Regexp(`^([A-Za-z_][\w.-]*( [\w.-]+)*|(\d+[smhdw])+|\d{4}-\d\d-\d\d)$`)
	yamlWords = []string{"null", "true", "false", "yes", "no", "on", "off", "y", "n"}
)

// Quote spells text as a YAML scalar that means that text wherever it stands.
func Quote(text string) string {
	switch {
	case bareText().MatchString(text) && !slices.Contains(yamlWords, strings.ToLower(text)):
		return text
	case strings.ContainsFunc(text, needsEscape), strings.Contains(text, "'") && !strings.ContainsAny(text, `"\`):
		return doubleQuote(text)
	}
	return "'" + strings.ReplaceAll(text, "'", "''") + "'"
}

// needsEscape leaves out characters past U+FFFF, whose escapes differ between JSON and YAML.
func needsEscape(r rune) bool { return r <= 0xffff && !unicode.IsGraphic(r) }

// doubleQuote spells text in a way that JSON and YAML read alike.
func doubleQuote(text string) string {
	var out strings.Builder
	for _, r := range text {
		switch {
		case r == '"' || r == '\\':
			out.WriteString(`\` + string(r))
		case r == '\n':
			out.WriteString(`\n`)
		case needsEscape(r):
			fmt.Fprintf(&out, `\u%04x`, r)
		default:
			out.WriteRune(r)
		}
	}
	return `"` + out.String() + `"`
}
