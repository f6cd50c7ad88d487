package syntax

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/google/cel-go/common/operators"
)

// Tree is a filter that has been read. Its Root may hold Invalid nodes.
type Tree struct {
	Root  *Node
	IsSQL bool
}

// Parse reads text as CEL, or else as SQL. If it is neither, the error is of the spelling that it most resembles.
func Parse(text string) (Tree, Errors) {
	if errs := checkText(text); errs != nil {
		return Tree{}, errs
	}
	tokens := tokenize(text)
	celMarks, sqlMarks := countMarks(tokens)
	// cel-go's parser is slow to fail, so SQL goes first where the text cannot be CEL.
	if sqlMarks > 0 && celMarks == 0 && !strings.Contains(text, `\`) && !strings.Contains(text, "//") {
		if root, errs := parseSQL(tokens); errs == nil {
			return Tree{root, true}, nil
		}
	}
	cel, celErrs := parseCEL(text)
	if celErrs == nil && celMarks > 0 {
		return Tree{Root: cel}, nil
	}
	sql, sqlErrs := parseSQL(tokens)
	switch {
	case sqlErrs == nil && (celErrs != nil || cel.Find(betraysSQL) != nil || endsInComment(text, tokens)):
		return Tree{sql, true}, nil
	case celErrs == nil && sqlErrs == nil:
		return Tree{Root: cel}, ambiguousBackslash(tokens)
	case celErrs == nil:
		return Tree{Root: cel}, nil
	case celMarks >= sqlMarks && celMarks > 0:
		return Tree{}, celErrs
	}
	return Tree{}, sqlErrs
}

// ParseSQL reads, as SQL, text that Parse took for CEL. It reports whether the text is SQL too.
func ParseSQL(text string) (Tree, bool) {
	root, errs := parseSQL(tokenize(text))
	return Tree{root, true}, errs == nil
}

func checkText(text string) Errors {
	switch {
	case utf8.RuneCountInString(text) > maxLength:
		return Errors{{0, fmt.Sprintf("the filter is too long: the limit is %d characters", maxLength)}}
	case !utf8.ValidString(text):
		return Errors{{0, "the filter is not valid UTF-8"}}
	case strings.Contains(text, "\x00"):
		return Errors{{slices.Index([]rune(text), 0), "a filter cannot hold a NUL character"}}
	case strings.TrimSpace(text) == "":
		return Errors{{0, "the filter is empty"}}
	}
	return nil
}

// countMarks counts the tokens that belong to one spelling alone.
func countMarks(tokens []token) (cel, sql int) {
	hasBars := false
	for i, t := range tokens {
		switch t.key {
		case "==", "&&", "!", "[", "?":
			cel++
		case "||":
			hasBars = true
		case ".":
			if i+2 < len(tokens) && tokens[i+2].key == "(" {
				cel++
			}
		case "HAS":
			if tokens[i+1].key == "(" {
				cel++
			}
		case "=", "<>", "::", ";":
			sql++
		case "AND", "OR", "NOT", "IS", "LIKE", "ILIKE", "BETWEEN", "SELECT":
			if i > 0 || tokens[1].kind == wordToken {
				sql++
			}
		}
	}
	if hasBars && sql == 0 { // among SQL, || may be meant to join strings
		cel++
	}
	return cel, sql
}

// betraysSQL reports whether a node of CEL's tree only makes sense as SQL.
func betraysSQL(n *Node) bool {
	switch n.Kind {
	case Invalid:
		return true
	case Name:
		return slices.Contains(sqlConstants, strings.ToUpper(n.Text))
	case Call:
		if n.Text == operators.In { // x in (y) is a list of one
			return n.Args[1].Kind != List
		}
		// "Unit Price" > 5 and coalesce("Unit Price", x) are about a column.
		return len(n.Args) == 2 && (n.Args[0].Kind == String && (n.Text == "coalesce" || n.Args[1].Number != nil) ||
			n.Args[1].Kind == String && n.Args[0].Number != nil)
	default:
		return false
	}
}

// endsInComment reports whether a line ends in "-- note", which CEL would read as two minus signs.
func endsInComment(text string, tokens []token) bool {
	dashes := strings.Count(text, "-- ")
	for _, t := range tokens {
		dashes -= strings.Count(t.text, "-- ")
	}
	return dashes > 0
}

// ambiguousBackslash refuses the likes of path != 'C:\temp', which is both CEL, with a tab, and SQL, without.
func ambiguousBackslash(tokens []token) Errors {
	for _, t := range tokens {
		if t.kind != stringToken {
			continue
		}
		for _, after := range strings.Split(strings.ReplaceAll(t.text, `\\`, ""), `\`)[1:] {
			if len(after) > 1 && strings.Contains("abfnrtv", after[:1]) && unicode.IsLetter(rune(after[1])) {
				return Errors{{t.offset, fmt.Sprintf(
					`\%s is a control character in CEL but a backslash and a letter in SQL; `+
						`put the string in double quotes for CEL, or begin the filter with WHERE for SQL`, after[:1])}}
			}
		}
	}
	return nil
}
