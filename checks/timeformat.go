package checks

import (
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"
)

// The values of time_format that work on every engine. A file also takes any strptime format.
const (
	Unix       = "unix" // also %s
	UnixMillis = "unix_ms"
	UnixMicros = "unix_us"
	UnixNanos  = "unix_ns"
	DateDigits = "%Y%m%d"
	DateDashes = "%Y-%m-%d"
	ISO        = "iso"
)

// TimeFormats lists them, the narrower of two that overlap first.
var TimeFormats = []string{Unix, UnixMillis, UnixMicros, UnixNanos, DateDigits, DateDashes, ISO}

// ColumnFormat is an entry of a time_format that is given by column.
type ColumnFormat struct{ Column, Format string }

// FormatAdvice says how to make a time of a number or text, given its likely format or "".
func FormatAdvice(likely string) string {
	if likely == "" {
		return "if it holds times, set the table's time_format to " + oneOf(TimeFormats)
	}
	if strings.HasPrefix(likely, "%") { // with which no plain YAML value may begin
		likely = `"` + likely + `"`
	}
	return "its values look like times, so give the table time_format: " + likely
}

// timeFormats reads one format as an entry with no column.
func timeFormats() form[[]ColumnFormat] {
	format := word()
	return form[[]ColumnFormat]{
		schema: func() schema {
			one := schema{"type": "string", "examples": TimeFormats}
			return schema{"anyOf": []schema{one, mappingOf(one)}}
		},
		read: func(r *reader, name string, n *yaml.Node) (formats []ColumnFormat) {
			if n.Kind != yaml.MappingNode {
				return []ColumnFormat{{Format: format.read(r, name, n)}}
			}
			for _, p := range r.pairs(name, n) {
				formats = append(formats, ColumnFormat{p.key.Value, format.read(r, "the column's format", p.value)})
			}
			return formats
		},
	}
}

func (r *reader) setTimeFormats(t *Table) {
	slices.SortFunc(t.ColumnFormats, func(a, b ColumnFormat) int { return strings.Compare(a.Column, b.Column) })
	for _, own := range t.ColumnFormats {
		isOfFile := t.File != "" && strings.Contains(own.Format, "%")
		if own.Format != "" && own.Format != "%s" && !isOfFile && !slices.Contains(TimeFormats, own.Format) {
			r.failAt(t.Origin, "time_format", "time_format must be %s, or for a file a strptime format%s", oneOf(TimeFormats), DidYouMean(own.Format, TimeFormats))
		}
		if own.Column == "" {
			t.TimeFormat, t.ColumnFormats = own.Format, nil
		}
	}
}

// Reading describes the table's time_format and null_values, for whatever must start anew when they change.
// A file's one strptime format is left out, because stored series have never named it.
func (t *Table) Reading() string {
	format := t.TimeFormat
	if t.File != "" && strings.Contains(format, "%") {
		format = ""
	}
	if format == "" && len(t.ColumnFormats)+len(t.NullValues) == 0 {
		return ""
	}
	return fmt.Sprintf(" read as %q %q without %q", format, t.ColumnFormats, t.NullValues)
}
