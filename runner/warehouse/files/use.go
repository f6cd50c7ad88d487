package files

import (
	"slices"
	"strings"

	"github.com/rowcall/rowcall/checks"
	"github.com/rowcall/rowcall/compiler/filter"
	"github.com/rowcall/rowcall/dialects"
)

// required lists the columns for which text will not do.
func (s *fileSet) required() []string {
	if s.table.CountField == "" {
		return slices.Clone(s.use.Times)
	}
	return slices.Concat(s.use.Times, []string{s.table.CountField})
}

// need is how sure a column's type must be.
type need int

const (
	unused   need = iota // a sample will do
	surveyed             // typed from all values, and left as text where they do not agree
	used                 // typed from all values, and an error where those are faulty or ambiguous
)

// use is what is asked of one column.
type use struct {
	need     need
	read     bool // a query reads it; one that is only declared is not read
	time     bool // it must hold times
	number   bool // it must hold numbers
	declared dialects.Type
	format   string // the time_format that applies to it
	// How filters treat it. In code == "12", the column is text even on a day when it holds only digits.
	testedAsText, testedAsNumber bool
	// datesAll is set where no query can do without its times.
	datesAll bool
}

// useOf knows of filters only once checkColumns has run.
func (s *fileSet) useOf(column string) use {
	names := func(written string) bool { return isNamed(column, written) }
	u := use{time: slices.ContainsFunc(s.use.Times, names), number: s.table.CountField != "" && names(s.table.CountField)}
	u.read = u.time || u.number || slices.ContainsFunc(s.use.Columns, names)
	u.datesAll = !s.use.CountsUndated && !slices.ContainsFunc(s.use.Times, func(written string) bool { return !names(written) })
	survey := s.use.Survey
	for _, c := range s.filtered {
		if names(c.Name) {
			survey, u.read = true, u.read || !c.Doubtful
			u.testedAsText = u.testedAsText || c.Type == dialects.String
			u.testedAsNumber = u.testedAsNumber || c.Type == dialects.Float
		}
	}
	if slices.ContainsFunc(s.named(), func(written string) bool { return holds(column, written) }) {
		u.read, u.testedAsText = true, true
	}
	if u.read {
		u.need = used
	} else if survey {
		u.need = surveyed
	}
	for _, declared := range s.table.Columns {
		if names(declared.Name) {
			u.declare(declared.Type)
		}
	}
	u.format = s.table.TimeFormat
	for _, own := range s.table.ColumnFormats {
		if names(own.Column) {
			u.format, u.time, u.number = own.Format, true, false
		}
	}
	// These stay numbers or text here, and become times as they do in a warehouse.
	switch {
	case u.time && strings.HasPrefix(u.format, checks.Unix):
		u.time, u.number, u.declared = false, true, ""
	case u.time && u.format == checks.ISO:
		u.time, u.declared = false, dialects.String
	default:
		return u
	}
	u.need = used
	return u
}

// named lists all that queries read, as the config names it.
func (s *fileSet) named() []string {
	return slices.Concat(s.required(), s.use.Columns, mapped(s.filtered, func(c filter.Column) string { return c.Name }))
}

// holds reports whether a name in the config is a path into a column.
func holds(column, written string) bool {
	outer, _, isPath := strings.Cut(written, ".")
	return isPath && isNamed(column, outer)
}

func (u *use) declare(name string) {
	u.declared = dialects.Type(strings.ToLower(strings.TrimSpace(name)))
	if !slices.Contains(dialects.AllTypes, u.declared) {
		u.declared = typeOf(name)
	}
	u.need, u.time, u.number = used, u.declared.IsTime(), u.declared.IsNumber()
}

// required reports whether text will not do.
func (u use) required() bool { return u.time || u.number || u.declared == dialects.Bool }

// namedColumns lists the columns that the config names outside a filter, and that no folder gives the file.
func (s *fileSet) namedColumns(f *file) []string {
	names := s.required()
	for _, declared := range s.table.Columns {
		names = append(names, declared.Name)
	}
	return slices.DeleteFunc(names, func(name string) bool { return indexOf(f.folderKeys(), name) >= 0 })
}
