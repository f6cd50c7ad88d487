// Package english spells numbers and plurals alike for the terminal and the pages.
package english

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"github.com/rowcall/rowcall/internal/lazy"
)

// Count prints a number with commas between thousands.
func Count[T int | int64](n T) string { return message.NewPrinter(language.English).Sprint(n) }

// Plural prints a number and a noun that takes an s, or ends in y and takes ies.
func Plural(n int, noun string) string {
	if stem, isY := strings.CutSuffix(noun, "y"); n != 1 && isY && !strings.HasSuffix(stem, "a") {
		noun = stem + "ies"
	} else if n != 1 {
		noun += "s"
	}
	return Count(n) + " " + noun
}

// Duration spells a duration as a config does, in days and smaller units.
func Duration(d time.Duration) (text string) {
	for i, unit := range []time.Duration{24 * time.Hour, time.Hour, time.Minute} {
		if d >= unit {
			text, d = fmt.Sprintf("%s%d%c", text, d/unit, "dhm"[i]), d%unit
		}
	}
	if d > 0 || text == "" {
		text += strconv.FormatFloat(d.Seconds(), 'f', -1, 64) + "s"
	}
	return text
}

var (
	wordStart = lazy.Regexp(`(\p{Ll}|\d)(\p{Lu})`)
	notInWord = lazy.Regexp(`[^\pL]+`)
)

// Snake returns the words of a name in lower case, with underscores between them: createdAt2 is created_at.
func Snake(name string) string {
	return strings.Trim(notInWord().ReplaceAllString(strings.ToLower(wordStart().ReplaceAllString(name, "${1}_$2")), "_"), "_")
}
