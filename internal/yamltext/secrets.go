package yamltext

import (
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"github.com/rowcall/rowcall/internal/lazy"
)

const mask = "***"

var (
	keyPattern = lazy.Regexp(`^(?:"([\w. -]+)" *:|'([\w. -]+)' *:|([\w.<-]+) *:(?:[\s\[{]|$))`)
	secretKey  = lazy.Regexp(`(?i)pas+[wp]|pass$|pwd|token|tokn|secret|priv|_key|slack|hook|smtp|^url$|^dsn$`)
	buriedKey  = lazy.Regexp(`(password|passphrase|token|private_key)"?:`)
	quoted     = lazy.Regexp(`^\s*(?:"(?:[^"\\]|\\[\s\S])*"|'(?:[^']|'')*')`)
	urlBody    = lazy.Regexp(`(?i)(?::\\?/\\?/|\b(?:password|pwd|token)=)([^\s"]*[^\s"'])`)
	reference  = lazy.Regexp(`"\$\{\w+\}"|'\$\{\w+\}'|\$\{\w+\}`)
)

// harmless lists the keys whose values are shown outside tables and templates.
var harmless = []string{"timezone", "include", "concurrency", "timeout", "name", "tags", "assignees", "severity", "from", "to"}

// Redact masks what follows the scheme of any URL in text.
func Redact(text string) string {
	for _, match := range slices.Backward(urlBody().FindAllStringSubmatchIndex(text, -1)) {
		text = text[:match[2]] + mask + text[match[3]:]
	}
	return text
}

// IsSecret reports whether the text at a position may be part of a secret, which no message may repeat.
func (d *Document) IsSecret(p Position) bool {
	offset := d.Offset(p)
	return offset < len(d.Text) && d.hidden()[offset]
}

// findSecrets marks the bytes that an excerpt must not show. It works on the text, because a broken
// file has no tree, and errs toward hiding. Among tables and templates it hides URLs and the values
// of keys that sound secret. Elsewhere it hides all but keys and harmless values.
func findSecrets(text string) []bool {
	s := secretScan{text: text, hidden: make([]bool, len(text)), hiding: true}
	for offset, opener := 0, byte('\n'); offset < len(text); {
		switch c := text[offset]; {
		case c == '\n' || c == '\r':
			s.hiding = s.hiding || !s.amongTables
			offset, opener = offset+1, '\n'
		case c == '{' || c == '[' || c == ',':
			offset, opener = offset+1, c
		case c == ' ' || c == '\t' || c == '}' || c == ']' || opener != 0 && strings.HasPrefix(text[offset:], "- "):
			offset++
		default:
			offset, opener = s.next(offset, opener), 0
		}
	}
	for _, match := range urlBody().FindAllStringSubmatchIndex(text, -1) {
		s.mark(match[2], match[3], true)
	}
	for _, match := range reference().FindAllStringIndex(text, -1) {
		s.mark(match[0], match[1], false)
	}
	return s.hidden
}

type secretScan struct {
	text        string
	hidden      []bool
	amongTables bool
	hiding      bool
	inBlock     bool // the last key began its line
}

// next reads the key or the piece of a value at offset, and returns its end.
// opener is the character after which a key may start there, or 0.
func (s *secretScan) next(offset int, opener byte) int {
	rest := s.text[offset:]
	if opener != 0 {
		if match := keyPattern().FindStringSubmatch(rest); match != nil {
			s.enter(match[1] + match[2] + match[3])
			s.inBlock = opener == '\n' && match[3] != ""
			return offset + strings.LastIndexByte(match[0], ':') + 1
		}
	}
	size, stops := len(quoted().FindString(rest)), "\r\n,{}[]"
	if s.hiding && s.inBlock {
		stops = "\r\n"
	}
	if !s.hiding && strings.ContainsAny(rest[:size], "\r\n") {
		size = 0 // A stray quote must not carry the scan past the keys of later lines.
	}
	if more := strings.IndexAny(rest[size:], stops); more >= 0 {
		size += more
	} else {
		size = len(rest)
	}
	// A lost quote or line end can bury a key, and the secret after it, in a value that would be shown.
	if piece := rest[:size]; s.amongTables {
		s.hiding = s.hiding || strings.Contains(piece, ":") && buriedKey().MatchString(piece)
	} else {
		s.hiding = s.hiding || strings.Contains(piece, ":") || secretKey().MatchString(piece)
	}
	s.mark(offset, offset+size, s.hiding)
	return offset + size
}

func (s *secretScan) enter(key string) {
	switch key {
	case "tables", "templates", "checks", "rule", "filter":
		s.amongTables = true
	case "sources", "store", "notify":
		s.amongTables = false
	}
	if strings.HasPrefix(key, "x-") {
		s.amongTables = false
	}
	s.hiding = secretKey().MatchString(key) || !s.amongTables && !isHarmless(key)
}

// isHarmless allows one slip in a long key. In a short one, a slip could as well be another word.
func isHarmless(key string) bool {
	return slices.ContainsFunc(harmless, func(known string) bool {
		return key == known || len(known) > 6 && len(key) <= len(known)+1 && levenshtein.ComputeDistance(key, known) == 1
	})
}

func (s *secretScan) mark(start, end int, hidden bool) {
	for i := start; i < end; i++ {
		s.hidden[i] = hidden
	}
}
