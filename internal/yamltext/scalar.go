package yamltext

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/rowcall/rowcall/internal/lazy"
)

var (
	anchorPrefix = lazy.Regexp(`^&[^\s,\]}]+(\s+#[^\r\n]*)*\s*`)
	longEscape   = lazy.Regexp(`^(` + surrogatePair + `|\\x[[:xdigit:]]{2}|\\u[[:xdigit:]]{4}|\\U[[:xdigit:]]{8})`)
)

// SkipAnchor returns the offset at which the node at offset starts, after any anchor.
func (d *Document) SkipAnchor(offset int) int {
	return offset + len(anchorPrefix().FindString(d.Text[offset:]))
}

// Within returns the byte offset of the character at index within the scalar that starts at offset and
// means value. Past the last character it returns the offset that follows it.
// Folding and indentation change only white space, so the other characters are counted.
func (d *Document) Within(offset int, value string, index int) int {
	characters := []rune(value)
	index = min(max(index, 0), len(characters))
	before, rest := countVisible(characters[:index]), countVisible(characters[index:])

	offset = d.SkipAnchor(offset)
	if offset == len(d.Text) || before+rest == 0 {
		return offset
	}
	style := d.Text[offset]
	switch style {
	case '"', '\'':
		offset++
	case '|', '>':
		_, offset = d.Line(offset)
	}
	for offset < len(d.Text) && (before > 0 || rest > 0) {
		r, size := nextCharacter(d.Text[offset:], style)
		if !unicode.IsSpace(r) {
			if before == 0 {
				break
			}
			before--
		}
		offset += size
	}
	return offset
}

func countVisible(characters []rune) (count int) {
	for _, r := range characters {
		if !unicode.IsSpace(r) {
			count++
		}
	}
	return count
}

// nextCharacter reads one character of a scalar whose first byte is style.
func nextCharacter(text string, style byte) (rune, int) {
	switch {
	case style == '\'' && strings.HasPrefix(text, "''"):
		return '\'', 2
	case style == '"' && len(text) > 1 && text[0] == '\\':
		return unescape(text)
	}
	return utf8.DecodeRuneInString(text)
}

// unescape reads the escape that text starts with. A short one for white space gives a space.
func unescape(text string) (rune, int) {
	escape := longEscape().FindString(text)
	hex := func(digits string) rune {
		code, _ := strconv.ParseInt(digits, 16, 32)
		return rune(code)
	}
	switch {
	case len(escape) == len(`\ud83d\ude00`):
		return utf16.DecodeRune(hex(escape[2:6]), hex(escape[8:])), len(escape)
	case escape != "":
		return hex(escape[2:]), len(escape)
	case strings.IndexByte("tnvfrN_LP", text[1]) >= 0:
		return ' ', 2
	}
	return rune(text[1]), 2
}
