package files

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/rowcall/rowcall/checks"
	"github.com/rowcall/rowcall/dialects"
	"github.com/rowcall/rowcall/runner/warehouse/engine"
)

// sampleRows is how many rows narrow the choices before every row is read.
const sampleRows = 100

// source is how to read a table's files with their text still text.
type source struct {
	reader        string // DuckDB's function
	untyped       bool   // numbers and booleans are text too
	columnar      bool   // it has no empty rows or malformed lines to look for
	spaced        bool   // spaces around a value are layout
	decimalCommas bool   // its separator is that of the countries which write 1.234,5
	// locate says where a column has a value, as "file: line 7".
	locate func(ctx context.Context, column, value string) string
	// findRepeatedHeader, where files have headers, returns the error for a row that is one.
	findRepeatedHeader func() error

	sql string // set by typeColumns
}

// typeColumns finds the columns' types, and the SQL that gives them.
func (s *fileSet) typeColumns(ctx context.Context, src source) (*dialects.Relation, error) {
	for _, own := range append([]checks.ColumnFormat{{Format: s.table.TimeFormat}}, s.table.ColumnFormats...) {
		if err := s.checkTimeFormat(ctx, own.Format); err != nil {
			return nil, err
		}
	}
	src.sql = s.union(src.reader, s.files, false)
	described, err := s.rows(ctx, "DESCRIBE SELECT * FROM %s", src.sql)
	if err != nil {
		return nil, err
	}
	relation := &dialects.Relation{IsGuessed: !src.columnar, Columns: make([]dialects.Column, len(described))}
	var columns []*textColumn
	for i, row := range engine.Texts(described) {
		column := &relation.Columns[i]
		*column = dialects.Column{Name: row[0], Type: typeOf(row[1]), Native: row[1]}
		c := &textColumn{Column: column, use: s.useOf(column.Name), table: s.table, source: &src, refuted: map[string]string{}}
		c.untyped = src.untyped || slices.ContainsFunc(s.files, func(f *file) bool { return hasName(f.folderColumns(), c.Name) })
		if s.holdsText(c) {
			columns = append(columns, c)
		}
	}
	if err := s.sample(ctx, src, columns); err != nil {
		return nil, err
	}
	if s.use.Presume && src.untyped {
		if relation.From = s.presume(src, columns, relation.Columns); relation.From != "" {
			relation.Presumed = true
			return relation, nil
		}
	}
	hasEmptyRows, err := s.verify(ctx, src, columns, relation.Columns)
	if err != nil {
		return nil, err
	}
	for _, c := range columns {
		if c.fault != nil && c.use.need == used {
			return nil, c.fault.explain(src.locate(ctx, c.Name, c.fault.value), c.Name)
		}
	}
	relation.From = from(s.union(src.reader, s.files, hasEmptyRows), columns)
	return relation, nil
}

func (s *fileSet) checkTimeFormat(ctx context.Context, format string) error {
	if format == "" || format == "%s" || slices.Contains(checks.TimeFormats, format) {
		return nil
	}
	_, err := s.reader.Query(ctx, "SELECT try_strptime('', "+quoteText(strings.ReplaceAll(format, "%n", "%f"))+")")
	if ctx.Err() == nil && (err != nil || !whole(`.*%(?-i:[YyGcx]).*`).MatchString(format)) {
		return engine.ConfigErrorf(`the time_format %q is not a strftime format with a year, such as "%%d.%%m.%%Y %%H:%%M"`, format)
	}
	return nil
}

// holdsText reports whether a column's type is to be found from its values.
func (s *fileSet) holdsText(c *textColumn) bool {
	if c.Type != dialects.String {
		return c.use.time && (c.Type == dialects.Integer || c.Type == dialects.Float && c.use.format == "%s")
	}
	return c.untyped || c.use.need != unused || len(s.required()) == 0
}

// sample gives the columns their first examples. It settles those that are not in use.
func (s *fileSet) sample(ctx context.Context, src source, columns []*textColumn) error {
	if len(columns) == 0 {
		return nil
	}
	rows, err := s.rows(ctx, "SELECT %s FROM %s LIMIT %d", strings.Join(mapped(columns, (*textColumn).raw), ", "), src.sql, sampleRows)
	if err != nil {
		return err
	}
	for i, c := range columns {
		if c.use.declared != "" && !c.use.required() {
			continue
		}
		for _, row := range rows {
			if text, isText := row[i].(string); isText {
				c.addExample(text)
			}
		}
		if c.narrow(); c.use.need == unused {
			if len(c.rivals) == 1 && (len(c.values) > 0 || len(rows) < sampleRows) {
				c.choose(c.rivals[0])
			}
			c.rivals = nil
		}
	}
	return nil
}

// verify tries the readings on every value, all columns in one pass, until each column is settled.
// The first pass also makes DuckDB parse every line, and looks for rows that are no records.
func (s *fileSet) verify(ctx context.Context, src source, columns []*textColumn, all []dialects.Column) (hasEmptyRows bool, err error) {
	for first := !src.columnar; ; first = false {
		selected, aggregates := []string{"*"}, []string{}
		for _, c := range columns {
			attempts, questions := c.trial()
			selected, aggregates = append(selected, attempts...), append(aggregates, questions...)
		}
		read := s.rowsOf(src, columns)
		if first {
			empty, header := s.suspectRows(src, all)
			read, aggregates = src.sql, append(aggregates, "count(*) FILTER ("+empty+")", "count(*) FILTER ("+header+")")
			for _, c := range columns {
				if c.use.need == used {
					aggregates = append(aggregates, "count("+c.raw()+")") // DuckDB checks the encoding only of what it reads
				}
			}
		}
		if len(aggregates) == 0 {
			return hasEmptyRows, nil
		}
		rows, err := s.rows(ctx, "SELECT %s FROM (SELECT %s FROM %s)", strings.Join(aggregates, ", "), strings.Join(selected, ", "), read)
		if err != nil {
			return false, err
		}
		results := rows[0]
		for _, c := range columns {
			if n := 2 * len(c.rivals); n > 0 {
				c.judge(results[:n])
				results = results[n:]
			}
		}
		if first {
			if hasEmptyRows = results[0] != "0"; src.findRepeatedHeader != nil && results[1] != "0" {
				if err := src.findRepeatedHeader(); err != nil {
					return false, err
				}
			}
		}
	}
}

// anyRow is the condition that suspects every row.
const anyRow = "true"

// suspectRows returns conditions for the rows which may be empty, and for those which may be headers.
// They go by one column, so that DuckDB need not read the others: a field if there is one, which is read anyway.
func (s *fileSet) suspectRows(src source, all []dialects.Column) (empty, header string) {
	shared := slices.DeleteFunc(slices.Clone(all), func(c dialects.Column) bool { return !s.everyFileHas(c.Name) })
	if len(shared) == 0 {
		return anyRow, anyRow
	}
	witness := shared[max(0, slices.IndexFunc(shared, func(c dialects.Column) bool { return s.useOf(c.Name).time }))]
	cell := quoteName(witness.Name)
	if witness.Type != dialects.String {
		return cell + " IS NULL", "false"
	}
	empty = "(" + isFilled(cell) + ") IS NOT TRUE"
	if src.findRepeatedHeader == nil {
		return empty, "false"
	}
	names := mapped(all, func(c dialects.Column) string { return regexp.QuoteMeta(c.Name) })
	pattern := quoteText("[" + aroundNames + "]*(?:" + strings.Join(names, "|") + ")[" + aroundNames + "]*")
	// Most cells begin with a digit, and are spared the pattern.
	return empty, fmt.Sprintf("CASE WHEN %s BETWEEN '0' AND ':' THEN %[1]s = %s ELSE regexp_full_match(%[1]s, %[3]s, 'i') END",
		cell, quoteText(witness.Name), pattern)
}

// from applies the columns' conversions to the rows, and records their types.
func from(rows string, columns []*textColumn) string {
	var replaced []string
	for _, c := range columns {
		if sql := c.retype(); sql != quoteName(c.Name) {
			replaced = append(replaced, sql+" AS "+quoteName(c.Name))
		}
	}
	if len(replaced) == 0 {
		return rows
	}
	return "(SELECT * REPLACE (" + strings.Join(replaced, ", ") + ") FROM " + rows + ") AS file"
}

func (f *fault) explain(place, column string) error {
	err := fmt.Errorf("%s: the value in the column %q %s", place, column, f.problem)
	if f.setting {
		err = engine.Mark(engine.ErrConfig, err)
	}
	return checks.WithPrivate(err, fmt.Sprintf("The value is %.80q", f.value))
}
