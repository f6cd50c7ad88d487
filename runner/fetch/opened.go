package fetch

import (
	"context"
	"sync"

	"github.com/rowcall/rowcall/checks"
	"github.com/rowcall/rowcall/runner/warehouse"
)

// opened is the warehouses of one call. It is safe for concurrent use.
type opened struct {
	Sources
	lock   sync.Mutex
	byName map[string]*warehouse.Warehouse
}

// open is Open, once for each source.
func (o *opened) open(name string) (*warehouse.Warehouse, error) {
	o.lock.Lock()
	defer o.lock.Unlock()
	if o.byName[name] == nil {
		w, err := o.Open(name)
		if err != nil {
			return nil, err
		}
		o.byName[name] = w
	}
	return o.byName[name], nil
}

func (o *opened) close() {
	for _, w := range o.byName {
		w.Close()
	}
}

// describe looks one more table up.
func (o *opened) describe(ctx context.Context, request Request) *Table {
	w, err := o.open(request.Table.Source)
	if err != nil {
		return &Table{Table: request.Table, Err: err}
	}
	lookup := request.lookup()
	return o.table(ctx, w, lookup, w.Describe(ctx, []warehouse.Lookup{lookup})[0])
}

func (o *opened) table(ctx context.Context, w *warehouse.Warehouse, lookup warehouse.Lookup, described warehouse.Described) *Table {
	t := &Table{
		Table: lookup.Table, Relation: described.Relation, Err: placed(lookup.Table, described.Err),
		sources: o, others: map[*checks.Table]*Table{}, warehouse: w, lookup: lookup,
	}
	t.guessFormats(ctx)
	return t
}
