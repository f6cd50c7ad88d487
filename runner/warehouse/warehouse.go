// Package warehouse connects to sources. It looks up tables and runs read-only statements,
// within a limit on how many run at once and a time-out on each.
package warehouse

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/rowcall/rowcall/checks"
	"github.com/rowcall/rowcall/dialects"
	"github.com/rowcall/rowcall/runner/warehouse/engine"
)

type (
	// Options is as the engines have it.
	Options = engine.Options
	// Lookup is a table to describe.
	Lookup = engine.Lookup
	// Use is what will be asked of it.
	Use = engine.Use
	// Described is what was found.
	Described = engine.Described
	// Cost is what statements read.
	Cost = engine.Cost
)

// The kinds of error, for errors.Is. A cancelled call returns its context's error.
var (
	ErrTimeout     = engine.ErrTimeout
	ErrUnreachable = engine.ErrUnreachable
	ErrConfig      = engine.ErrConfig
)

// Warehouse is an open source. It is safe for concurrent use, and none of its errors holds a secret.
type Warehouse struct {
	engine   *engine.Engine
	conn     engine.Conn
	settings *engine.Settings
	schema   string // of a dbt target
	slots    *semaphore.Weighted
	refusal  atomic.Pointer[error] // why a connection could not be made
}

// Open prepares a source without connecting to it. A nil source reads files through embedded DuckDB.
// Its errors are mistakes in the config, and match ErrConfig.
func Open(source *checks.Source, opts Options) (*Warehouse, error) {
	source = cmp.Or(source, filesSource)
	e, err := engineOf(source, opts.Env)
	if err != nil {
		return nil, err
	}
	w := &Warehouse{engine: e, schema: source.Schema}
	if w.settings, err = e.Settings(source, opts); err == nil {
		w.conn, err = e.Open(w.settings)
	}
	if err != nil {
		return nil, w.settings.Publish(engine.Mark(ErrConfig, err))
	}
	w.slots = semaphore.NewWeighted(int64(w.settings.Concurrency))
	return w, nil
}

// Dialect returns the source's SQL dialect.
func (w *Warehouse) Dialect() *dialects.Dialect { return w.engine.Dialect }

// Concurrency returns how many statements run at once.
func (w *Warehouse) Concurrency() int { return w.settings.Concurrency }

// Close ends the connections. It does not wait long for a dead network.
func (w *Warehouse) Close() error {
	closed := make(chan error, 1)
	go func() { closed <- w.conn.Close() }()
	select {
	case err := <-closed:
		return w.settings.Publish(err)
	case <-time.After(engine.CancelGrace):
		return nil
	}
}

// Describe looks up all the tables at once, and answers in the same order.
// A missing table is that table's error, and a dead server is every table's.
func (w *Warehouse) Describe(ctx context.Context, lookups []Lookup) []Described {
	named := w.describeNamed(ctx, slices.DeleteFunc(slices.Clone(lookups), func(l Lookup) bool { return l.Table.Query != "" }))
	described := make([]Described, len(lookups))
	var queries sync.WaitGroup
	for i, lookup := range lookups {
		if lookup.Table.Query == "" {
			described[i], named = named[0], named[1:]
		} else {
			queries.Go(func() { described[i] = w.describeQuery(ctx, lookup.Table) })
		}
	}
	queries.Wait()
	return described
}

func (w *Warehouse) describeNamed(ctx context.Context, lookups []Lookup) []Described {
	if len(lookups) == 0 {
		return nil
	}
	described, err := guard(ctx, w, func(ctx context.Context) ([]Described, error) { return w.conn.Describe(ctx, lookups) })
	if err != nil {
		return slices.Repeat([]Described{{Err: err}}, len(lookups))
	}
	for i, found := range described {
		if found.Err != nil {
			described[i] = Described{Err: w.settings.Publish(found.Err)}
		} else {
			described[i].Relation = found.Relation.Configured(lookups[i].Table)
		}
	}
	return described
}

// Listed is one of the user's tables and views.
type Listed struct {
	Schema, Name string // exactly as the engine has them
	Written      string // as a config would name it
	IsVisible    bool   // without its schema
}

// List returns them all.
func (w *Warehouse) List(ctx context.Context) (tables []Listed, err error) {
	rows, err := w.Query(ctx, w.engine.ListTables)
	for _, parts := range engine.Texts(rows) {
		tables = append(tables, Listed{parts[2], parts[1], w.Dialect().JoinName(parts[:2]), parts[0] == ""})
	}
	return tables, err
}

// Query runs one statement. Each value is nil, a string (a number is plain decimal text) or a time.Time;
// a date or a timestamp without a zone has the right wall fields in its own Location.
// Query waits for its turn within the source's limit, and the time-out starts after that.
func (w *Warehouse) Query(ctx context.Context, sql string) ([][]any, error) {
	return guard(ctx, w, func(ctx context.Context) ([][]any, error) { return w.conn.Query(ctx, sql) })
}

// Scan is Query for a statement that reads a table's rows. It hands them over as they arrive, and returns its cost.
// After an error, take may still be called.
func (w *Warehouse) Scan(ctx context.Context, sql string, take engine.Take) (Cost, error) {
	cost, err := guard(ctx, w, func(ctx context.Context) (Cost, error) { return w.conn.Scan(ctx, sql, take) })
	cost.Queries = 1
	return cost, err
}

// Estimate returns how many rows the planner expects of a statement, or 0 if it does not tell.
func (w *Warehouse) Estimate(ctx context.Context, sql string) (rows int64) {
	if planner, tells := w.conn.(engine.Estimator); tells {
		rows, _ = guard(ctx, w, func(ctx context.Context) (int64, error) { return planner.Estimate(ctx, sql) })
	}
	return rows
}

// guard runs work in a slot and under the time-out. Once a connection has failed, it tries no other.
func guard[T any](ctx context.Context, w *Warehouse, work func(context.Context) (T, error)) (T, error) {
	var none T
	if err := w.slots.Acquire(ctx, 1); err != nil {
		return none, err
	}
	defer w.slots.Release(1)
	if refusal := w.refusal.Load(); refusal != nil {
		return none, *refusal
	}

	limited, cancel := context.WithTimeout(ctx, w.settings.Timeout)
	defer cancel()
	deadline, _ := limited.Deadline()
	value, err := abandonable(limited, work)
	switch {
	case err == nil:
		return value, nil
	case ctx.Err() != nil:
		return none, ctx.Err()
	case errors.Is(err, engine.ErrConnect):
		err = w.settings.Publish(err)
		w.refusal.Store(&err)
		return none, err
	case time.Until(deadline) <= 0: // the server's own time-out may win the race with the context's timer
		err = fmt.Errorf("%w after %s", ErrTimeout, w.settings.Timeout)
	}
	return none, w.settings.Publish(err)
}

// abandonable returns soon after ctx ends, even if work is stuck in a driver.
func abandonable[T any](ctx context.Context, work func(context.Context) (T, error)) (T, error) {
	type outcome struct {
		value T
		err   error
	}
	done := make(chan outcome, 1)
	go func() {
		value, err := work(ctx)
		done <- outcome{value, err}
	}()
	var last outcome
	select {
	case last = <-done:
	case <-ctx.Done():
		select {
		case last = <-done:
		case <-time.After(engine.CancelGrace):
			last.err = ctx.Err()
		}
	}
	return last.value, last.err
}
