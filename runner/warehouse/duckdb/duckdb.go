// Package duckdb reads database files, and other files through package files, with an embedded DuckDB. It needs cgo.
package duckdb

import (
	"strings"

	"github.com/rowcall/rowcall/checks"
	"github.com/rowcall/rowcall/dialects/duckdb"
	"github.com/rowcall/rowcall/runner/warehouse/engine"
)

// Engine is DuckDB.
var Engine = &engine.Engine{
	Dialect:     duckdb.Dialect,
	Schemes:     []string{"duckdb"},
	InFile:      true,
	ListTables:  listTables,
	Open:        open,
	FromProfile: fromProfile,
}

const listTables = `
SELECT nullif(table_schema, 'main'), table_name, table_schema FROM information_schema.tables
WHERE table_catalog = current_database() ORDER BY ALL`

func fromProfile(p *engine.Profile) checks.Source {
	path := p.Text("path")
	if path == "" || strings.HasPrefix(path, ":memory:") || strings.Contains(path, "://") ||
		strings.HasPrefix(path, "md:") || strings.HasPrefix(path, "motherduck:") {
		p.Fail("path must be a local file for rowcall to read what dbt built")
	}
	return checks.Source{URL: checks.Setting("duckdb:" + p.File(path))}
}
