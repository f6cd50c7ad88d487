package checks

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/rowcall/rowcall/checks/rules"
)

// Entry returns a check as a config spells it, with its template's keys and its defaults, and without
// what is unset or inherited from its table. Values are strings, json.Numbers, ints, booleans and lists of strings.
func Entry(c *Check) map[string]any { return spell(c, func(string) bool { return true }) }

// Properties returns the part of Entry that belongs to the check's rule, such as interval, min and max.
func Properties(c *Check) map[string]any {
	return spell(c, func(name string) bool {
		return slices.ContainsFunc(c.Rule.Keys, func(k rules.Key) bool { return k.Name == name })
	})
}

func spell(c *Check, wanted func(name string) bool) map[string]any {
	entry := map[string]any{}
	if c = c.asWritten(); wanted("late_by") && c.Origin.Has("late_by") {
		entry["late_by"] = "0s" // unlike no key, it undoes the table's
	}
	for _, k := range checkKeys() {
		if !wanted(k.name) {
			continue
		}
		if value := k.show(c); value != nil {
			entry[k.name] = value
		}
	}
	return entry
}

// CheckKeys returns every key of a check, in the order in which to write them.
func CheckKeys() []string { return keyNames(checkKeys()) }

// DeriveID returns the id of a check that is given none. It depends on what the check measures, and
// not on its bounds or descriptive keys. Stored history hangs on it, so it must never change.
func DeriveID(c *Check) string {
	c = c.asWritten()
	measured := spell(c, func(name string) bool { // exclude can be long, and is hashed without being spelled
		return name != "exclude" && slices.ContainsFunc(c.Rule.Keys, func(k rules.Key) bool { return k.Name == name && !k.IsBound })
	})
	text := fmt.Appendf(nil, "%q %q %q %q", c.Table.Key, c.Rule, c.Field, strings.TrimSpace(c.Filter))
	for _, name := range slices.Sorted(maps.Keys(measured)) {
		if measured[name] != false {
			text = fmt.Appendf(text, " %s=%v", name, measured[name])
		}
	}
	for _, weekday := range c.Exclude.Weekdays {
		text = append(text, 'w', byte(weekday))
	}
	for _, day := range c.Exclude.Dates {
		text = binary.AppendVarint(append(text, 'd'), int64(day))
	}
	if e := c.Exclude; e.Recurs() || e.NamesHolidays() {
		text = fmt.Append(text, e.Yearly, e.MonthStart, e.MonthEnd, e.NamesHolidays())
	}
	kind := cmp.Or(string(c.Interval), c.Rule.Name)
	words := strings.FieldsFunc(strings.ToLower(fmt.Sprintf("%.40s %s", c.Table.Key, kind)), func(r rune) bool {
		return (r < 'a' || r > 'z') && (r < '0' || r > '9')
	})
	return fmt.Sprintf("%s-%.4x", strings.Join(words, "-"), sha256.Sum256(text))
}

// Stamp changes with every key that bears on the check's verdict, so that a result can be told from one of an earlier version.
// It leaves out a late_by that the check does not have itself, since the scheduler lends it one.
func (c *Check) Stamp() string {
	read := []string{c.Field}
	for _, key := range []string{"source", "table", "query", "file"} { // as written, since a dbt run points them at its target
		if _, written := c.Table.Origin.find(key); written != nil {
			read = append(read, key, written.value)
		}
	}
	return fmt.Sprintf("%.8x", sha256.Sum256(fmt.Appendf(nil, "%s %q %v", c.Definition(), read, Properties(c))))
}
