package explain

import (
	"context"
	"fmt"
	"slices"

	"github.com/rowcall/rowcall/checks"
	"github.com/rowcall/rowcall/checks/cause"
	"github.com/rowcall/rowcall/checks/measure"
	"github.com/rowcall/rowcall/compiler"
	"github.com/rowcall/rowcall/runner/fetch"
)

// This file explains a reconcile, whose expectation is the other table.

// compareSides splits both tables by those of the own side's keys that the other has too.
func (q Question) compareSides(ctx context.Context, table *fetch.Table, own *compiler.Split, query measure.Query) (change cause.Change, err error) {
	question := compiler.Question{Query: query, By: q.Check}
	for _, key := range own.Keys { // A file types only the columns that it is told of.
		question.Query.By = append(question.Query.By, key.Written)
	}
	other, theirs := table.For(ctx, question), compiler.Split{Spans: own.Spans}
	if theirs.Probe, err = other.Bind(compiler.Question{Query: query, By: q.Check}); err != nil {
		return change, err
	}
	theirs.Exclude = own.Exclude
	own.Keys = slices.DeleteFunc(own.Keys, func(key compiler.Key) bool {
		_, missing := compiler.BindKey(other.Relation, key.Written)
		err = missing
		return missing != nil
	})
	if len(own.Keys) == 0 && !q.Pick && err != nil {
		return change, checks.Mistake("in the table %q, %v", other.Key, err)
	}
	actual, err := count(ctx, table, own)
	if err != nil {
		return change, err
	}
	for _, key := range own.Keys {
		key, _ = compiler.BindKey(other.Relation, key.Written)
		theirs.Keys = append(theirs.Keys, key)
	}
	expected, err := count(ctx, other, &theirs)
	if other != table {
		table.Cost.Add(other.Cost)
	}
	if err == nil && len(theirs.Keys) < len(own.Keys) {
		err = checks.Mistake("in the table %q these columns have too many values together; name fewer with --by", other.Key)
	}
	if err != nil {
		return change, err
	}
	ours, others := cellsOf(actual), cellsOf(expected)
	readAlike(ours, others)
	change = cause.Against(ours, others)
	for i := range change.Causes {
		change.Causes[i].IsSum = query.Measure == measure.Sum
	}
	return change, nil
}

// cellsOf returns the finest cells. With no keys, that is one for all rows.
func cellsOf(cells measure.Cells) []measure.Cell {
	if cells.ByAll == nil && cells.Total != nil {
		return []measure.Cell{{Rows: cells.Total}}
	}
	return cells.ByAll
}

// readAlike gives the other side's values the types of this side's, as where digits are text in only one.
func readAlike(own, other []measure.Cell) {
	values, reading := map[string]any{}, func(pair measure.Pair) string { return fmt.Sprintf("%q %s", pair.Column, pair.Reading()) }
	for _, cell := range own {
		for _, pair := range cell.Pairs {
			values[reading(pair)] = pair.Value
		}
	}
	for _, cell := range other {
		for i, pair := range cell.Pairs {
			if value, isKnown := values[reading(pair)]; isKnown {
				cell.Pairs[i].Value = value
			}
		}
	}
}

func (q Question) isReconcile() bool { return q.Check != nil && q.Check.Other != nil }

// summed returns the column that a reconcile sums, if any.
func (q Question) summed() []string {
	if q.Check == nil || q.Check.Sum == "" {
		return nil
	}
	return []string{string(q.Check.Sum)}
}
