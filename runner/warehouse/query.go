package warehouse

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/rowcall/rowcall/checks"
	"github.com/rowcall/rowcall/dialects"
	"github.com/rowcall/rowcall/runner/warehouse/engine"
)

// describeQuery has the engine plan a table's query, which reads no rows.
func (w *Warehouse) describeQuery(ctx context.Context, table *checks.Table) Described {
	relation := w.Dialect().OfQuery(table.Query)
	columns, err := guard(ctx, w, func(ctx context.Context) ([]dialects.Column, error) { return w.conn.Columns(ctx, relation.From) })
	if err != nil {
		if !errors.Is(err, ErrUnreachable) {
			err = fmt.Errorf("its query: %w", err)
		}
		return Described{Err: err}
	}
	for i, column := range columns {
		if slices.ContainsFunc(columns[:i], func(other dialects.Column) bool { return other.Name == column.Name }) {
			return Described{Err: engine.ConfigErrorf("the query has two columns named %q", column.Name)}
		}
	}
	relation.Columns = columns
	return Described{Relation: relation.Configured(table)}
}
