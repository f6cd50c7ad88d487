// Package engine says what an engine must provide, and holds what the engines share.
package engine

import (
	"context"
	"regexp"

	"github.com/rowcall/rowcall/checks"
	"github.com/rowcall/rowcall/dialects"
)

// Engine is one kind of warehouse.
type Engine struct {
	// Dialect's name is also that of the engine's dbt adapter.
	Dialect *dialects.Dialect
	Schemes []string // of its URLs, the usual one first
	// InFile is set where a URL is scheme:FILE, and names no server.
	InFile      bool
	Concurrency int // statements at once, unless a source says otherwise; default 4
	// ListTables is SQL for the user's tables and views: the schema unless it goes without saying, the name, and the schema in any case.
	ListTables string
	// Identify is SQL for one row: text that only this server and database have, and in Unix microseconds when it
	// started and the time now. It is empty where there is no such text.
	Identify string
	// Address returns host:port/database, unless the engine is InFile. It must not connect.
	Address func(*Settings) (string, error)
	// Refusal matches the errors that refuse a sign-in or a permission. It may be nil.
	Refusal *regexp.Regexp
	// Open must not connect.
	Open func(*Settings) (Conn, error)
	// FromProfile reads a dbt target. The source's settings are plain values, and are not to be expanded.
	FromProfile func(*Profile) checks.Source
}

// Conn is an open source. Its methods are called concurrently, under a context that carries the
// time-out, and stop their work in the warehouse when it ends. They Mark their errors.
type Conn interface {
	// Describe answers for each table, in order. Its error is that of all of them.
	Describe(ctx context.Context, lookups []Lookup) ([]Described, error)
	// Columns describes SQL that stands in a FROM, and reads none of its rows.
	Columns(ctx context.Context, from string) ([]dialects.Column, error)
	// Query returns values as Pool.Query does.
	Query(ctx context.Context, sql string) ([][]any, error)
	// Scan hands over each row as it arrives. Its Cost has what the engine tells with no further round trip.
	Scan(ctx context.Context, sql string, take Take) (Cost, error)
	Close() error
}

// Estimator is a Conn whose planner tells how many rows a statement will return, without running it.
type Estimator interface {
	Estimate(ctx context.Context, sql string) (rows int64, err error)
}

// Lookup is a table to describe.
type Lookup struct {
	Table *checks.Table
	Use   Use
}

// Use is what will be asked of a table. Only files need it. Columns are named as a config names them.
// One in use is typed from all its values: a faulty or ambiguous value, or a file that lacks it, is an error.
type Use struct {
	Times   []string // the columns that must hold times
	Filters []string // the texts of filters, which name more columns
	Columns []string // the others whose values are read
	// CountsUndated is set where a row counts even if it has no time, as in a count of the whole table.
	CountsUndated bool
	// Survey types the other columns from all their values too, and leaves them text where those do not agree.
	// Without it, a sample types them.
	Survey bool
	// Presume lets a sample type the columns in use too, if the Relation then says that it is Presumed.
	Presume bool
}

// Described is a table's Relation, or the reason why it has none.
type Described struct {
	Relation *dialects.Relation
	Err      error
}
