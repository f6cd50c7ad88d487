package files

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/rowcall/rowcall/dialects"
)

func (s *fileSet) describeCSV(ctx context.Context) (*dialects.Relation, error) {
	for _, f := range s.files {
		if err := s.prepare(ctx, f, copyRows); err != nil {
			return nil, err
		}
	}
	relation, _, err := s.readCSV(ctx)
	if !errors.Is(err, errUnreadable) {
		return relation, err
	}
	// DuckDB's strict reader also refuses mixed line ends and lines of spaces, which a copy does not have.
	// Its lenient reader is no way out: that drops extra cells, and lets a stray quote swallow rows.
	for _, f := range s.files {
		if err := s.copyFile(ctx, f, copyRows); err != nil {
			return nil, err
		}
	}
	relation, layouts, err := s.readCSV(ctx)
	if errors.Is(err, errUnreadable) {
		for _, f := range layouts {
			if fault := s.findFault(f, err); fault != nil {
				return nil, fault
			}
		}
	}
	return relation, err
}

func (s *fileSet) readCSV(ctx context.Context) (*dialects.Relation, []csvFile, error) {
	var layouts []csvFile
	for _, f := range s.files {
		layout, err := s.layOut(ctx, f, layouts)
		if err != nil {
			return nil, nil, err
		}
		f.options, f.columns = layout.readerOptions(), layout.header.names()
		layouts = append(layouts, layout)
	}
	if err := s.checkHeaders(layouts); err != nil {
		return nil, nil, err
	}
	src := source{
		reader:             "read_csv",
		untyped:            true,
		spaced:             layouts[0].spaced(),
		decimalCommas:      layouts[0].separator == ';',
		locate:             func(_ context.Context, column, value string) string { return s.locateCell(layouts, column, value) },
		findRepeatedHeader: func() error { return s.findRepeatedHeader(layouts) },
	}
	relation, err := s.typeColumns(ctx, src)
	if errors.Is(err, errUnreadable) {
		// Spark and MySQL write a quote as \". A sample cannot tell that from a value which ends in a backslash.
		for _, f := range s.files {
			f.options = append(f.options, `escape = '\'`)
		}
		if escaped, failure := s.typeColumns(ctx, src); !errors.Is(failure, errUnreadable) {
			relation, err = escaped, failure
		}
	}
	for _, f := range layouts {
		err = cmp.Or(err, s.checkUnits(f), s.checkLastRow(f))
	}
	if err != nil && relation != nil && relation.Presumed { // a fault in the values would come first
		s.use.Presume = false
		return s.readCSV(ctx)
	}
	if err == nil {
		markNameless(relation.Columns, layouts)
	}
	return relation, layouts, err
}

func markNameless(columns []dialects.Column, layouts []csvFile) {
	isNameless := map[string]bool{}
	for _, f := range layouts {
		for i, name := range columnNames(f.header.cells) {
			isNameless[name] = trim(f.header.cells[i]) == ""
		}
	}
	for i, column := range columns {
		columns[i].IsNameless = isNameless[column.Name]
	}
}

// checkHeaders refuses a field that a header has twice, and a file that has nothing to do with the first.
func (s *fileSet) checkHeaders(layouts []csvFile) error {
	for _, f := range layouts {
		for _, name := range s.required() {
			if indexOf(f.columns[indexOf(f.columns, name)+1:], name) >= 0 {
				return fmt.Errorf("%s: line %d names two columns %q", f.name, f.header.line, name)
			}
		}
	}
	if err := s.checkColumns(); err != nil {
		return err
	}
	for _, f := range layouts[1:] {
		if first := layouts[0]; !slices.ContainsFunc(f.columns, func(name string) bool { return hasName(first.columns, name) }) {
			return fmt.Errorf("%s has no column in common with %s", f.name, first.name)
		}
	}
	return nil
}

// readerOptions make DuckDB read every column as text.
func (f csvFile) readerOptions() []string {
	options := []string{"auto_detect = false", "header = true"}
	if f.separator != ',' {
		options = append(options, "delim = "+quoteText(strings.ReplaceAll(string(f.separator), "\t", `\t`)))
	}
	if f.header.skip > 0 {
		options = append(options, fmt.Sprintf("skip = %d", f.header.skip))
	}
	columns := mapped(columnNames(f.header.cells), func(name string) dialects.Column { return dialects.Column{Name: name, Native: "VARCHAR"} })
	return append(options, columnsOption(columns))
}

// findRow returns the line of the first record below the header that matches, or 0.
func (s *fileSet) findRow(f csvFile, matches func(record) bool) (line int, err error) {
	err = s.withText(f.file, func(text io.Reader) error {
		return eachRecord(text, f.separator, func(r record) bool {
			if r.line > f.header.line && matches(r) {
				line = r.line
			}
			return line == 0
		})
	})
	return line, err
}

// findFault looks for the line that made DuckDB give up, whose own count leaves out quoted line breaks.
func (s *fileSet) findFault(f csvFile, refusal error) (fault error) {
	width, last := len(f.header.cells), record{}
	_, err := s.findRow(f, func(r record) bool {
		fault = checkEncoding(strings.Join(r.cells, " "), r.line)
		if len(r.cells) < width || strings.Join(r.cells[width:], "") != "" {
			fault = fmt.Errorf("line %d is ragged: its cell count is %d, and the header's is %d", r.line, len(r.cells), width)
		}
		last = r
		return fault != nil
	})
	// An open quote takes the rest of the file, and so the last line end, into its cell.
	if strings.Contains(refusal.Error(), "unterminated quote") && last.line > 0 && strings.HasSuffix(last.cells[len(last.cells)-1], "\n") {
		fault = fmt.Errorf("line %d has a quote that is not closed", last.line)
	}
	if fault != nil {
		return fmt.Errorf("%s: %w", f.name, fault)
	}
	return err
}
