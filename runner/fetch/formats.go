package fetch

import (
	"context"
	"strings"

	"github.com/rowcall/rowcall/checks"
	"github.com/rowcall/rowcall/compiler/layout"
	"github.com/rowcall/rowcall/dialects"
	"github.com/rowcall/rowcall/runner/warehouse/engine"
)

const formatSample = 100

// guessFormats samples each field that is a number or text with no time_format, so that its mistake can name one.
func (t *Table) guessFormats(ctx context.Context) {
	if t.Err != nil {
		return
	}
	likely := map[string]string{}
	for _, field := range t.lookup.Use.Times {
		column, err := t.Relation.Field(field)
		if _, isDone := likely[column.Name]; err != nil || isDone || column.Type != dialects.String && !column.Type.IsNumber() {
			continue
		}
		value := t.Relation.Value(column)
		sample := layout.Select([]layout.Column{{Value: value}}, layout.Table).Where(dialects.IsNotNull.Of(value)).Limit(formatSample)
		rows, _ := t.warehouse.Query(ctx, layout.NewWriter(t.Relation).Finish(sample)) // without them, the mistake lists the formats
		var values []string
		for _, row := range engine.Texts(rows) {
			values = append(values, row[0])
		}
		likely[column.Name], _ = dialects.GuessTimeFormat(values)
	}
	t.Relation.LikelyFormats = likely
}

// timeAdvice says what to do about a value that is not a time.
func (t *Table) timeAdvice(fault string) string {
	advice := "times lie between 1900 and 2199. Correct the table's time_format, or list marks for no value under its null_values"
	if strings.HasSuffix(fault, checks.ISO) && t.StoredZone == nil {
		advice += ". A time with no offset needs stored_timezone"
	}
	return advice
}
