package files

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/rowcall/rowcall/dialects"
	"github.com/rowcall/rowcall/runner/warehouse/engine"
)

// separators are those that DuckDB knows.
const separators = ",;|\t"

// record is a row of a CSV file that is not empty.
type record struct {
	cells []string
	line  int // where it begins, as an editor counts
	skip  int // the rows above it as DuckDB counts them, for which a quoted line break is none
}

// eachRecord calls visit until it returns false. It is lenient: DuckDB judges what is well formed.
func eachRecord(text io.Reader, separator rune, visit func(record) bool) error {
	rows := csv.NewReader(text)
	rows.Comma, rows.FieldsPerRecord, rows.LazyQuotes = separator, -1, true
	for quotedBreaks := 0; ; {
		cells, err := rows.Read()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		line, _ := rows.FieldPos(0)
		if r := (record{cells, line, line - 1 - quotedBreaks}); r.filled() > 0 && !visit(r) {
			return nil
		}
		for _, cell := range cells {
			quotedBreaks += strings.Count(cell, "\n")
		}
	}
}

// blankEmptyRow empties a line of bare spaces and separators, which DuckDB takes for a row that is too short.
func blankEmptyRow(line []byte) []byte {
	if len(bytes.Trim(line, separators+" \x1a")) == 0 {
		return nil
	}
	return line
}

func (r record) filled() int { return len(r.names()) }

// names returns the cells that are not blank, trimmed.
func (r record) names() (names []string) {
	for _, cell := range r.cells {
		if strings.TrimSpace(cell) != "" {
			names = append(names, trim(cell))
		}
	}
	return names
}

// holdsValues reports whether a cell is a number or a time, as few column names are.
func (r record) holdsValues() bool { return slices.ContainsFunc(r.cells, isValue) }

func (r record) holdsWords() bool {
	return slices.ContainsFunc(r.cells, func(cell string) bool { return trim(cell) != "" && !isValue(cell) })
}

func isValue(cell string) bool {
	return whole(`[+-]?\d[\d.,]*`).MatchString(trim(cell)) || looksLikeTime(trim(cell))
}

func (r record) holdsNames(names []string) bool {
	return len(names) > 0 && !slices.ContainsFunc(names, func(name string) bool { return indexOf(r.cells, name) < 0 })
}

// isNamed reports whether a name in the config means a file's column, apart from case and surrounding spaces.
func isNamed(column, written string) bool {
	sought, _ := dialects.Unquote(written)
	return strings.EqualFold(trim(column), trim(sought))
}

func indexOf(columns []string, written string) int {
	return slices.IndexFunc(columns, func(column string) bool { return isNamed(column, written) })
}

// findHeader picks the header from a file's first records: the one that has the names in the config, or else
// the first that is no title.
func findHeader(records []record, names []string) (record, error) {
	if i := slices.IndexFunc(records, func(r record) bool { return r.holdsNames(names) && !r.holdsValues() }); i >= 0 {
		return records[i], nil
	}
	if i := slices.IndexFunc(records, func(r record) bool { return r.holdsNames(names) }); i >= 0 {
		return records[i], nil
	}
	header := belowTitles(records)
	if header.holdsValues() {
		return header, engine.ConfigErrorf("line %d holds values where the column names should be; add a header row, "+
			"or if this is the header, list one of its names under the table's columns", header.line)
	}
	return header, nil
}

// belowTitles returns the first record that fills most of the table's width. If that holds values, it is data,
// and the header is the first record.
func belowTitles(records []record) record {
	width, fullest := tableShape(records)
	// In a table of nothing but text, a first row that is too short may as well be the header of ragged rows.
	dataShows := records[len(records)-1].holdsValues()
	for _, r := range records {
		short := dataShows && len(r.cells) < width && r.filled() < fullest
		numbersRows := len(r.cells) == width && trim(r.cells[0]) == "" && r.filled() == width-1
		beginsAsData := r.filled() > 1 && record{cells: r.cells[:1]}.holdsValues()
		if beginsAsData || (!short && (r.filled()*2 > fullest || numbersRows)) {
			if !r.holdsValues() {
				return r
			}
			break
		}
	}
	return records[0]
}

// rivalHeader returns the line of a record that could be the header as well as records[at], or 0.
func rivalHeader(records []record, at int, separator rune) int {
	header, below := records[at], records[at+1:]
	adjoins := func(i int) bool { return records[i].skip == records[i-1].skip+1 }
	words := slices.IndexFunc(below, record.holdsValues) // how many records of text come first
	if words < 0 {
		words = len(below)
	}
	// Only a gap, a mark or values below the header tell a title from a header with names missing.
	if at > 0 && adjoins(at) && (words > 0 || len(below) == 0) && !whole(`(?s)#.*|sep=.?`).MatchString(records[at-1].cells[0]) {
		return records[at-1].line
	}
	for i, r := range below[:words] {
		headsValues := i == words-1 && words < len(below)
		fuller := r.filled() > header.filled() && trim(header.cells[0]) != "" && (len(r.cells) == len(header.cells) || len(header.cells) == 1)
		setApart := !adjoins(at+1+i) && (i == 0 || headsValues)
		lastWords := headsValues && !slices.ContainsFunc(below[words:], record.holdsWords)
		if fuller || (r.filled() == header.filled() && (setApart || lastWords)) {
			return r.line
		}
	}
	if words == len(below) {
		if line := headerBelowTitle(header, below); line > 0 {
			return line
		}
	}
	if len(records) <= maxTitleLines && len(below) > 0 && couldHeadNoRows(records[at:], separator) {
		return below[len(below)-1].line
	}
	return 0
}

// headerBelowTitle returns, in a table of nothing but text, the line of a record that is more like a header than
// the one above it, or 0. That is the only one with a usual column name, or the one below a cell that was
// merged across the table or that says who exported it.
func headerBelowTitle(header record, below []record) int {
	if len(below) == 0 || header.hasUsualName() {
		return 0
	}
	names := header.names()
	if len(names) > 1 && (len(slices.Compact(slices.Clone(names))) == 1 || slices.ContainsFunc(names, whole(usualStamp).MatchString)) {
		return below[0].line
	}
	i := slices.IndexFunc(below, record.hasUsualName)
	if i < 0 || i >= maxUnitRows || below[i].filled() < header.filled() || slices.ContainsFunc(below[i+1:], record.hasUsualName) {
		return 0
	}
	return below[i].line
}

const usualStamp = `(?:generated|exported|printed|downloaded)(?::| (?:by|on|at|from|with)) +\S.*`

func (r record) hasUsualName() bool {
	return slices.ContainsFunc(r.names(), whole(`(?:\w+[_ ])?(?:id|name|date|timestamp|amount)|\w+_(?:at|time)|ts|time`).MatchString)
}

// couldHeadNoRows reports whether the last of a file's records is more like a header than the first.
func couldHeadNoRows(records []record, separator rune) bool {
	header, last := records[0], records[len(records)-1]
	if last.holdsValues() || trim(header.cells[0]) == "" {
		return false
	}
	others := strings.ReplaceAll(separators, string(separator), "")
	fullest := !slices.ContainsFunc(records[:len(records)-1], func(r record) bool { return r.filled() >= last.filled() })
	return fullest || (len(header.cells) == 1 && strings.ContainsAny(last.cells[0], others)) ||
		(last.hasUsualName() && !header.hasUsualName())
}

// tableShape returns the table's width, which is the greatest that two records share or else the first
// record's, and the most cells that a record of that width fills.
func tableShape(records []record) (width, fullest int) {
	width = len(records[0].cells)
	seen := map[int]bool{}
	for _, r := range records {
		if seen[len(r.cells)] {
			width = max(width, len(r.cells))
		}
		seen[len(r.cells)] = true
	}
	for _, r := range records {
		if len(r.cells) == width {
			fullest = max(fullest, r.filled())
		}
	}
	return width, fullest
}

// columnNames trims a header's names, and numbers those that are blank or repeated.
func columnNames(header []string) []string {
	names, taken := make([]string, len(header)), map[string]bool{}
	for i, cell := range header {
		base := trim(cell)
		if base == "" {
			base = fmt.Sprint("column", i)
		}
		names[i] = base
		for n := 1; taken[strings.ToLower(names[i])]; n++ {
			names[i] = fmt.Sprint(base, "_", n)
		}
		taken[strings.ToLower(names[i])] = true
	}
	return names
}
