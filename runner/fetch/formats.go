package fetch

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/rowcall/rowcall/checks"
	"github.com/rowcall/rowcall/compiler"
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
		likely[column.Name] = t.likelyFormat(ctx, column)
	}
	t.Relation.LikelyFormats = likely
}

// likelyFormat returns the format of a sample of a number or text, or "".
func (t *Table) likelyFormat(ctx context.Context, column dialects.Column) string {
	value := t.Relation.Value(column)
	sample := layout.Select([]layout.Column{{Value: value}}, layout.Table).Where(dialects.IsNotNull.Of(value)).Limit(formatSample)
	rows, _ := t.warehouse.Query(ctx, layout.NewWriter(t.Relation).Finish(sample)) // it only improves a message
	var values []string
	for _, row := range engine.Texts(rows) {
		values = append(values, row[0])
	}
	format, _ := dialects.GuessTimeFormat(values)
	return format
}

// notATime adds what to do to the words that a statement raised.
func (t *Table) notATime(ctx context.Context, fault string, probes []*compiler.Probe) error {
	advice := "times lie between 1900 and 2199, and marks for no value belong under the table's null_values"
	if strings.HasSuffix(fault, checks.ISO) && t.StoredZone == nil {
		advice += "; a time with no offset needs stored_timezone"
	}
	if i := slices.IndexFunc(probes, func(p *compiler.Probe) bool { return p.Time.Fault() == fault }); i >= 0 {
		field := probes[i].Time.Column
		if likely := t.likelyFormat(ctx, field.Stored()); likely != "" && likely != field.Format {
			advice = checks.FormatAdvice(likely)
		}
	}
	return checks.Lasting(errors.New(fault + "; " + advice))
}
