package files

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rowcall/rowcall/dialects"
	"github.com/rowcall/rowcall/runner/warehouse/engine"
)

// This file refuses what DuckDB would count in a CSV file, though it is no record.

const (
	// aroundNames may surround a name in the header of a file that was joined to another.
	aroundNames = " \"\ufeff"
	maxUnitRows = 3
	// missingValue matches what people write in a column of numbers where they have none.
	missingValue = `--?|[.?x]|#?n/?a|n\.a\.|\\N|null|nil|none|na[nt]|missing|unknown|tbd|[+-]?inf(?:inity)?`
	usualUnit    = `\[.*\]|\(.*\)|-+|%|°[CF]|[kmµ]?[gmslwv]|cm|min|h|kwh|[hk]?pa|k?m/[sh]|usd|eur|gbp|utc|[$€£]`
	usualType    = `text|string|varchar(?:\(\d+\))?`
	usualTotal   = `(?:grand )?(?:totals?|sum):?`
	usualFooter  = `\W*(?:(?:\w+ )?(?:generated|exported|created|printed|downloaded)(?::| (?:by|on|at|from|with)\b)|end of |page \d|` +
		`\d[\d,.]* (?:rows?|records?|lines?)\b|(?:total )?(?:rows|records|row count|record count|source):).*`
)

// otherDocument names what a failed download leaves in place of a CSV file, or returns "".
func otherDocument(head string) string {
	start := strings.TrimSpace(head)
	firstLine, _, _ := strings.Cut(start, "\n")
	beginsWithTag := whole(`<[!?].*|<(?:html|head|body)\b[^,;|\t]*|<\w.*</\w+>.*|<\w[^<]*>`).MatchString(firstLine)
	switch {
	case beginsWithTag && whole(`(?s).*<(?:[/!?]|html).*`).MatchString(start), whole(`[^"]*\n<(?:!doctype )?html\b(?s:.*)`).MatchString(start):
		return "HTML or XML, such as an error page"
	case whole(`(?s)(?:\[\s*)?\{\s*(?:"[^"]*"\s*:|\}).*|\[\s*\]`).MatchString(start[:min(len(start), tailBytes)]):
		return "JSON"
	case strings.HasPrefix(start, "version https://git-lfs"):
		return "a Git LFS pointer"
	}
	return ""
}

// findRepeatedHeader refuses a row that is mostly the header's names. To drop it would be a guess: the rows
// below it may have their columns in another order, and a title may stand above it.
func (s *fileSet) findRepeatedHeader(layouts []csvFile) error {
	for _, f := range layouts {
		if len(f.columns) == 1 && s.useOf(f.columns[0]).declared == dialects.String {
			continue
		}
		line, err := s.findRow(f, func(r record) bool {
			others := slices.DeleteFunc(r.names(), func(cell string) bool { return hasName(f.columns, strings.Trim(cell, aroundNames)) })
			return r.filled() >= len(f.columns) && 2*len(others) < r.filled()
		})
		if err != nil {
			return err
		}
		if line > 0 {
			return fmt.Errorf("%s: line %d repeats the header, as when exports are joined; remove it, or read the exports through a glob", f.name, line)
		}
	}
	return nil
}

// checkUnits refuses a first row of words where the rows below have numbers or times, and one that is nothing but units.
func (s *fileSet) checkUnits(f csvFile) error {
	words := slices.IndexFunc(f.below[:min(len(f.below), maxUnitRows+1)], func(r record) bool { return slices.ContainsFunc(r.cells, isAmount) })
	alone := words < 0 && len(f.below) > 0 && isOnlyUnits(f.below)
	if words < 1 && !alone {
		return nil
	}
	for i, name := range columnNames(f.header.cells) {
		cell := f.below[0].cell(i)
		if cell == "" || whole(missingValue+`|\W*\d.*`).MatchString(cell) || (alone && i == 0) || (!alone && !holdValues(f.below[words:], i)) {
			continue
		}
		if s.useOf(name).declared != "" {
			break
		}
		return engine.ConfigErrorf("%s: line %d looks like a row of units, and would count as a record; remove it, "+
			"or if it is a record, declare the column %q as string under the table's columns", f.name, f.below[0].line, name)
	}
	return nil
}

// isOnlyUnits reports whether each cell of the first record is a unit or a type, and none below it is.
// Above other records, single letters prove nothing: M and L are also sizes.
func isOnlyUnits(records []record) bool {
	isUnit := whole(usualUnit + "|" + usualType).MatchString
	for i := range records[0].cells {
		cell := records[0].cell(i)
		if cell != "" && (!isUnit(cell) || slices.ContainsFunc(records[1:], func(r record) bool { return isUnit(r.cell(i)) && r.cell(i) != "-" })) {
			return false
		}
	}
	return len(records) == 1 || slices.ContainsFunc(records[0].names(), func(cell string) bool { return len(cell) > 1 })
}

// isAmount is isValue, but lets a number have a sign such as $ or %.
func isAmount(cell string) bool { return isValue(strings.Trim(cell, "$€£% ")) }

func (r record) cell(i int) string {
	if i >= len(r.cells) {
		return ""
	}
	return trim(r.cells[i])
}

// holdValues reports whether the records have numbers or times in a column, and no other words than for a missing one.
func holdValues(records []record, column int) (found bool) {
	for _, r := range records {
		if cell := r.cell(column); cell != "" && !whole(missingValue).MatchString(cell) {
			if found = isAmount(cell); !found {
				break
			}
		}
	}
	return found
}

// checkLastRow refuses totals or a footer where they would be counted. They have no time, so a count by time leaves them out.
func (s *fileSet) checkLastRow(f csvFile) error {
	first, end := columnNames(f.header.cells)[0], strings.TrimRight(string(f.end), separators+" \r\n\x1a")
	line := end[strings.LastIndexAny(end, "\r\n")+1:]
	last, _ := firstRecords(line, f.separator)
	isRow := len(last) > 0 && len(f.below) > 0 && strings.Count(line, `"`)%2 == 0 // and not the end of a quoted cell
	if !s.use.CountsUndated || s.useOf(first).declared != "" || len(f.header.cells) == 1 || !isRow {
		return nil
	}
	label := last[0].cell(0)
	wordsBelowValues := label != "" && !isAmount(label) && holdValues(f.below[:len(f.below)-1], 0)
	if whole(usualTotal).MatchString(label) || last[0].filled() == 1 && (whole(usualFooter).MatchString(label) || wordsBelowValues) {
		return engine.ConfigErrorf("%s: the last row looks like totals or a footer, and would count as a record; remove it, "+
			"or if it is a record, declare the column %q under the table's columns", f.name, first)
	}
	return nil
}
