package measure

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strconv"
	"strings"

	"github.com/rowcall/rowcall/internal/english"
)

// The most groups that one query may have, and the most segments that they may have together.
const (
	MaxGroups        = 10_000
	MaxGroupSegments = 2_000_000
)

// TooManyGroups says that some columns make more than MaxGroups.
func TooManyGroups(by []string) string {
	return fmt.Sprintf("group_by %s makes more than the limit of %s groups: choose columns with fewer values, or add a filter",
		strings.Join(by, ", "), english.Count(MaxGroups))
}

// ShownLength is how many characters of a group's value stand in a message.
const ShownLength = 60

// Group is the rows that have certain values in some columns. It holds its own JSON, such as {"country":"JP"},
// so that it can be compared. Empty is all rows.
type Group string

// Pair is a column, as a config names it, and its value: nil, a string, a bool or a json.Number.
type Pair struct {
	Column string
	Value  any
}

// GroupOf keeps the order of the pairs.
func GroupOf(pairs ...Pair) Group {
	texts := make([]string, len(pairs))
	for i, pair := range pairs {
		column, _ := json.Marshal(pair.Column)
		value, _ := json.Marshal(pair.Value)
		texts[i] = string(column) + ":" + string(value)
	}
	return Group("{" + strings.Join(texts, ",") + "}")
}

// Pairs returns the group's columns and values.
func (g Group) Pairs() (pairs []Pair) {
	decoder := json.NewDecoder(strings.NewReader(string(g)))
	decoder.UseNumber()
	for _, err := decoder.Token(); err == nil && decoder.More(); {
		var pair Pair
		name, _ := decoder.Token()
		pair.Column, _ = name.(string)
		err = decoder.Decode(&pair.Value)
		pairs = append(pairs, pair)
	}
	return pairs
}

// MarshalJSON writes an object.
func (g Group) MarshalJSON() ([]byte, error) {
	if g == "" {
		return []byte("null"), nil
	}
	return []byte(g), nil
}

// UnmarshalJSON reads an object, however it is spaced and escaped.
func (g *Group) UnmarshalJSON(text []byte) error {
	if *g = ""; bytes.HasPrefix(text, []byte("{")) {
		*g = GroupOf(Group(text).Pairs()...)
	}
	return nil
}

// Label names the group by its values alone, on one short line: "JP", NULL or "US"/3.
func (g Group) Label() string {
	var values []string
	for _, pair := range g.Pairs() {
		values = append(values, pair.shown())
	}
	return strings.Join(values, "/")
}

// String names the group in full, on one short line: country = "US" and shop = 3.
func (g Group) String() string {
	var terms []string
	for _, pair := range g.Pairs() {
		terms = append(terms, pair.Column+" = "+pair.shown())
	}
	return strings.Join(terms, " and ")
}

var lineEnds = strings.NewReplacer("\n", " ", "\r", " ")

func (p Pair) shown() string {
	switch value := p.Value.(type) {
	case nil:
		return "NULL"
	case string:
		if runes := []rune(value); len(runes) > ShownLength {
			value = string(runes[:ShownLength]) + "…"
		}
		return `"` + lineEnds.Replace(value) + `"`
	}
	return fmt.Sprint(p.Value)
}

// Unquoted strips the double quotes of an exact name.
func Unquoted(written string) string {
	if len(written) < 2 || written[0] != '"' || written[len(written)-1] != '"' || strings.Contains(strings.ReplaceAll(written[1:len(written)-1], `""`, ""), `"`) {
		return written
	}
	return strings.ReplaceAll(written[1:len(written)-1], `""`, `"`)
}

// Reading is the same for a number and for the text of its digits.
func (p Pair) Reading() string {
	if p.Value == nil {
		return "NULL"
	}
	return strconv.Quote(fmt.Sprint(p.Value))
}
