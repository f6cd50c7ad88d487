package files

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/rowcall/rowcall/checks"
	"github.com/rowcall/rowcall/dialects"
)

// textColumn is a column whose type is being found. Its examples narrow the readings down, DuckDB tries those
// on every value, and a value that does not fit becomes one more example.
type textColumn struct {
	*dialects.Column
	use     use
	table   *checks.Table
	source  *source
	untyped bool // its numbers and booleans are text too

	values  []string          // the examples, trimmed
	padded  bool              // an example was blank, or had spaces around it
	refuted map[string]string // the value that each reading failed on, by the SQL that found it

	rivals []reading // the readings on trial
	// The outcome, once there are no rivals. With neither of these, the column is text.
	chosen *reading
	fault  *fault
	// verified, if set, is SQL for the value as the chosen reading has already converted it.
	verified string
}

// fault is what is wrong with a value.
type fault struct {
	value, problem string
	setting        bool // a key of the table settles it
}

func (c *textColumn) addExample(raw string) {
	value := trim(raw)
	c.padded = c.padded || value != raw || value == ""
	if value != "" && !slices.Contains(c.values, value) && !slices.Contains(c.marks(), value) {
		c.values = append(c.values, value)
	}
}

// raw is SQL for the column's text as it stands.
func (c *textColumn) raw() string {
	if c.Type != dialects.String {
		return castTo("VARCHAR")(quoteName(c.Name))
	}
	return quoteName(c.Name)
}

// text is SQL for the column's text, which is NULL where that is blank or a mark for no value.
func (c *textColumn) text() string {
	text := c.raw()
	if c.padded || c.source.spaced {
		text = "nullif(trim(" + text + "), '')"
	}
	if marks := c.marks(); len(marks) > 0 {
		text = fmt.Sprintf("CASE WHEN %s NOT IN (%s) THEN %[1]s END", text, strings.Join(mapped(marks, quoteText), ", "))
	}
	return text
}

// marks returns the table's null_values. Among times, 00000000 may have been written as the number 0.
func (c *textColumn) marks() []string {
	marks := slices.Clip(c.table.NullValues)
	if c.use.time && slices.ContainsFunc(marks, whole(`0+`).MatchString) {
		return append(marks, "0")
	}
	return marks
}

func (c *textColumn) times() [][]reading {
	return times(c.values, c.use, c.table.StoredZone)
}

// scalars lists the readings other than times. Formats that have types keep their strings, unless told otherwise.
func (c *textColumn) scalars() [][]reading {
	switch {
	case c.use.time:
		return nil
	case c.use.number:
		return numbers(c.use, c.source.decimalCommas)
	case c.use.declared == dialects.Bool:
		return [][]reading{{booleans(c.use)}}
	case c.use.testedAsNumber || (c.untyped && !c.use.testedAsText):
		return append(numbers(c.use, c.source.decimalCommas), []reading{booleans(c.use)})
	}
	return nil
}

// narrow puts on trial the first readings that fit all the examples. If none does, it settles the outcome.
func (c *textColumn) narrow() {
	if len(c.values) == 0 {
		c.rivals = []reading{noValues()}
		return
	}
	if c.rivals = c.firstFit(c.scalars()); c.rivals == nil && (c.use.time || !c.use.required()) {
		c.rivals = c.firstFit(c.times())
	}
	if c.rivals == nil && c.use.need == used {
		c.blame()
	}
}

func (c *textColumn) firstFit(groups [][]reading) []reading {
	for _, group := range groups {
		if fit := slices.DeleteFunc(group, func(r reading) bool { return len(c.rejected(r)) > 0 }); len(fit) > 0 {
			return fit
		}
	}
	return nil
}

func (c *textColumn) rejected(r reading) []string {
	rejected := r.rejected(c.values)
	if value, refuted := c.refuted[r.attempt(c.text())]; refuted && len(rejected) == 0 {
		return []string{value}
	}
	return rejected
}

// blame finds the value that spoils the best reading. A column that may be text is at fault only if a
// filter needs its numbers, or if it is mostly times, which a filter would otherwise compare letter by letter.
func (c *textColumn) blame() {
	groups, noun := c.times(), "a time"
	wanted := c.use.required()
	if c.use.number || (c.use.testedAsNumber && !wanted) {
		wanted = true
		groups, noun = c.scalars(), "a number"
	} else if c.use.declared == dialects.Bool {
		groups, noun = c.scalars(), "true or false"
	}
	rejected := c.values
	for _, r := range slices.Concat(groups...) {
		if some := c.rejected(r); len(some) < len(rejected) {
			rejected = some
		}
	}
	switch likely, _ := dialects.GuessTimeFormat(c.values); {
	case len(rejected) < len(c.values) && wanted:
		c.fault = &fault{value: rejected[0], problem: "is not " + noun + " like the column's other values"}
	case len(rejected)*2 < len(c.values):
		c.fault = &fault{value: rejected[0], problem: "is not a time like the column's other values; " +
			"if they are all just text, declare the column as string under the table's columns"}
	case !c.use.required() || (c.use.time && !c.use.datesAll):
		// A field that holds no times at all fails only the queries that name it.
	case c.use.time && c.use.format != "":
		c.fault = &fault{rejected[0], fmt.Sprintf("does not fit the time_format %q", c.use.format), true}
	case c.use.time && likely != "":
		c.fault = &fault{rejected[0], "is not a time in a known format; " + checks.FormatAdvice(likely), true}
	case c.use.time:
		c.fault = &fault{rejected[0], `is not a time in a known format; if it is one, set the table's time_format, such as "%d.%m.%Y %H:%M"`, true}
	default:
		c.fault = &fault{rejected[0], "is not " + noun, true}
	}
}

// trial returns each rival's values to select beside the columns, and two aggregates over those: a value
// that the rival refuses, and one that it reads unlike the first rival.
func (c *textColumn) trial() (attempts, aggregates []string) {
	text := c.text()
	for i, r := range c.rivals {
		unlike := "NULL"
		if i > 0 {
			unlike = fmt.Sprintf("min(%s) FILTER (%s <> %s)", text, c.alias(i), c.alias(0))
		}
		attempts = append(attempts, r.attempt(text)+" AS "+c.alias(i))
		aggregates = append(aggregates, fmt.Sprintf("min(%s) FILTER (%s IS NULL)", text, c.alias(i)), unlike)
	}
	return attempts, aggregates
}

// alias names a rival's value among the columns.
func (c *textColumn) alias(rival int) string {
	return quoteName(fmt.Sprintf("rowcall's reading %d of %s", rival, c.Name))
}

// judge takes the results of trial, and either settles the outcome or finds the next rivals.
func (c *textColumn) judge(results []any) {
	var survivors []int
	text := c.text()
	for i, r := range c.rivals {
		if refused, found := results[2*i].(string); !found {
			survivors = append(survivors, i)
		} else {
			c.refuted[r.attempt(text)] = trim(refused)
			c.addExample(refused)
		}
	}
	if len(survivors) == 0 || (len(survivors) > 1 && survivors[0] > 0) {
		c.narrow()
		return
	}
	first := c.rivals[survivors[0]]
	c.choose(first)
	for _, i := range survivors[1:] {
		if unlike, found := results[2*i+1].(string); found {
			c.chosen, c.fault = nil, ambiguity(unlike, first, c.rivals[i])
		}
	}
	c.rivals = nil
}

func (c *textColumn) choose(r reading) {
	switch {
	case r.mixesZones && c.table.StoredZone == nil:
		zoned := whole(`.*:.*(?:` + namedUTC + `|` + offset + `)|-?infinity`)
		value := c.values[max(0, slices.IndexFunc(c.values, func(v string) bool { return !zoned.MatchString(v) }))]
		c.fault = &fault{value, "has no offset, though other values have one; set the table's stored_timezone to its zone", true}
	case r.result == dialects.Empty && c.padded && !c.use.required() && !c.source.spaced:
		// Blank strings are values to a filter.
	default:
		c.chosen = &r
	}
}

func ambiguity(value string, one, other reading) *fault {
	if one.result.IsTime() {
		return &fault{value, fmt.Sprintf("is ambiguous, and no other value settles it; set the table's time_format to %q or %q",
			one.setting, other.setting), true}
	}
	return &fault{value, "is ambiguous, and no other value settles it; under the table's columns, " +
		"declare the column as int if the mark groups thousands, or as float if it begins the decimals", true}
}

// conversion returns SQL for the column's typed value, and that type. The SQL is empty for the column as it stands.
func (c *textColumn) conversion() (string, dialects.Type) {
	switch {
	case c.chosen == nil && c.source.spaced:
		return c.text(), c.Type
	case c.chosen == nil:
		return "", c.Type
	case c.chosen.result == dialects.Empty:
		return "", dialects.Empty
	}
	sql, found := cmp.Or(c.verified, c.chosen.convert(c.text())), c.chosen.result
	if declared := c.use.declared; (declared == dialects.Date && found == dialects.Wall) || (declared == dialects.Wall && found == dialects.Date) {
		return castTo(nativeNames[declared])(sql), declared
	}
	return sql, found
}

// retype records the column's type, and returns SQL for its value.
func (c *textColumn) retype() string {
	var sql string
	if sql, c.Type = c.conversion(); sql == "" {
		return quoteName(c.Name)
	}
	c.Native = cmp.Or(nativeNames[c.Type], c.Native)
	return sql
}

var nativeNames = map[dialects.Type]string{
	dialects.Bool: "BOOLEAN", dialects.Integer: "BIGINT", dialects.Float: "DOUBLE", dialects.String: "VARCHAR",
	dialects.Date: "DATE", dialects.Wall: "TIMESTAMP", dialects.Instant: "TIMESTAMPTZ",
}
