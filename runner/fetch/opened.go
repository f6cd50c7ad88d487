package fetch

import (
	"cmp"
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

// open does not connect. Its error is a mistake in the source's settings.
func (o *opened) open(name string) (*warehouse.Warehouse, error) {
	o.lock.Lock()
	defer o.lock.Unlock()
	if source := o.Config.Sources[name]; o.byName[name] == nil {
		w, err := warehouse.Open(source, warehouse.Options{Dir: o.Config.Dir, Env: o.Env, Timeout: o.Timeout})
		if err != nil {
			return nil, checks.Diagnostics{cmp.Or(source, &checks.Source{}).Origin.Diagnose("url", err.Error())}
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
