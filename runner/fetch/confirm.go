package fetch

import (
	"context"
	"errors"
	"math/big"
	"slices"

	"github.com/rowcall/rowcall/checks/measure"
	"github.com/rowcall/rowcall/runner/warehouse"
)

// presumption is how a relation that is typed from its first rows has fared in its statements.
type presumption struct {
	// confirmed is set once a statement has seen a row, and so all of them. An engine skips a scan that can find none.
	confirmed bool
	refuted   bool
}

var errRefuted = errors.New("the file is unlike its first rows")

// Confirm does some work on a table whose Request has Presume. Unless its statements bear the presumed types out, it
// looks the table up in full and does the work again, which must then forget the first time.
func (t *Table) Confirm(ctx context.Context, work func()) {
	work()
	if !t.isPresumed() || t.confirmed && !t.refuted {
		return
	}
	t.lookup.Use.Presume = false
	described := t.warehouse.Describe(ctx, []warehouse.Lookup{t.lookup})[0]
	t.Relation, t.Err, t.Cost, t.presumption = described.Relation, placed(t.Table, described.Err), warehouse.Cost{}, presumption{}
	t.guessFormats(ctx)
	work()
}

func (t *Table) isPresumed() bool { return t.Relation != nil && t.Relation.Presumed }

// doubt takes in an error, which the presumed types may be to blame for.
func (t *Table) doubt(err error) { t.refuted = t.refuted || err != nil && t.isPresumed() }

// showsRows reports whether an answer could not have come from an empty table.
func showsRows(q measure.Query, a measure.Answer) bool {
	filled := func(t measure.Tally) bool { return t.Rows > 0 || t.Newest != nil }
	someLeftOut := a.Total > len(a.Segments)
	return filled(a.Tally) || slices.ContainsFunc(a.Segments, filled) || someLeftOut && (!q.WithEmpty || q.Outside.Outside(new(big.Rat)))
}
