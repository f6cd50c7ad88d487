package compiler_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rowcall/rowcall/checks"
	"github.com/rowcall/rowcall/checks/calendar"
	"github.com/rowcall/rowcall/checks/measure"
	"github.com/rowcall/rowcall/compiler"
	"github.com/rowcall/rowcall/dialects"
	"github.com/rowcall/rowcall/dialects/postgres"
)

func march(first, last int) calendar.Span {
	return calendar.Days(calendar.Date(2026, time.March, first), calendar.Date(2026, time.March, last), time.UTC)
}

// plan binds queries to a table whose column day is indexed.
func plan(t *testing.T, queries ...measure.Query) []compiler.Statement {
	relation := &dialects.Relation{Dialect: postgres.Dialect, From: "orders", Columns: []dialects.Column{{Name: "day", Type: dialects.Date, Indexed: true}}}
	var probes []*compiler.Probe
	for _, query := range queries {
		probe, err := compiler.Bind(&checks.Table{Key: "orders", Zone: time.UTC}, relation, compiler.Question{Query: query}, dialects.Expr{})
		require.NoError(t, err)
		probes = append(probes, probe)
	}
	return compiler.Plan(probes...)
}

func daily(span calendar.Span, only ...calendar.Span) measure.Query {
	return measure.Query{Field: "day", Grain: calendar.Daily, Span: span, Only: only}
}

func TestRangesShareAScanThatLeavesOutWhatLiesBetween(t *testing.T) {
	statements := plan(t, daily(march(2, 30), march(2, 2), march(29, 30)), daily(march(27, 29)))
	require.Len(t, statements, 1)
	assert.Regexp(t, `(?s)2026-03-02.*2026-03-03.* OR .*2026-03-27.*2026-03-31`, statements[0].SQL)
}

func TestARangeOnAnIndexIsNotWidenedToTheWholeTable(t *testing.T) {
	assert.Len(t, plan(t, daily(march(1, 7)), daily(calendar.Span{}), measure.Query{}), 2)
}

func read(statement compiler.Statement, rows [][]any) ([]measure.Answer, error) {
	reader := statement.Reader()
	for _, row := range rows {
		reader.Take(row)
	}
	return reader.Answers()
}

func TestReadPutsSegmentsInOrder(t *testing.T) {
	first, second := march(1, 1).From, march(2, 2).From
	answers, err := read(plan(t, daily(march(1, 7)))[0], [][]any{{second, "7"}, {first, "5.00"}})
	require.NoError(t, err)
	assert.Equal(t, measure.Tallies{{Start: first, Rows: 5}, {Start: second, Rows: 7}}, answers[0].Segments)
}

func TestRowsOfAnotherShapeAreNeverACount(t *testing.T) {
	count := plan(t, measure.Query{})[0]
	for reason, rows := range map[string][][]any{
		"0 rows of totals": nil,
		"2 rows of totals": {{"1"}, {"2"}},
		"2 columns":        {{"1", "2"}},
		"came to 1.5":      {{"1.5"}},
		"fit in 64 bits":   {{"9223372036854775808"}},
	} {
		_, err := read(count, rows)
		assert.ErrorContains(t, err, reason)
	}
	_, err := read(plan(t, daily(march(1, 7)))[0], [][]any{{"Monday", "5"}})
	assert.ErrorContains(t, err, "where a time was due")
}
