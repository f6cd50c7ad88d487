package catalog

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"

	"github.com/google/renameio/v2/maybe"

	"github.com/rowcall/rowcall/checks"
	"github.com/rowcall/rowcall/compiler"
	d "github.com/rowcall/rowcall/dialects"
	"github.com/rowcall/rowcall/runner/fetch"
)

// Path returns where a config's column types are saved: rowcall.columns.json for rowcall.yaml.
func Path(config *checks.Config) string {
	return strings.TrimSuffix(config.Path, filepath.Ext(config.Path)) + ".columns.json"
}

// savedTables is the file's content, by table key.
type savedTables map[string]savedTable

type savedTable struct {
	// Of is what the config said of the table. The entry is ignored once it says something else.
	Of         string        `json:"of"`
	Dialect    string        `json:"dialect"`
	From       string        `json:"from,omitempty"`
	MaySkip    bool          `json:"may_skip,omitempty"`
	KnowsCount bool          `json:"knows_count,omitempty"`
	Columns    []savedColumn `json:"columns"`
}

type savedColumn struct {
	Name    string `json:"name"`
	Type    d.Type `json:"type"`
	Native  string `json:"native"`
	Indexed bool   `json:"indexed,omitempty"`
}

func identity(table *checks.Table) string {
	of := cmp.Or(table.File, table.Source+": "+table.Name)
	if table.Query != "" {
		of += d.QueryName(table.Query)
	}
	if table.Final != nil {
		of += fmt.Sprintf(", final: %t", *table.Final)
	}
	return of
}

func load(config *checks.Config) (savedTables, error) {
	saved := savedTables{}
	text, err := os.ReadFile(Path(config))
	if err == nil {
		err = json.Unmarshal(text, &saved)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, checks.Diagnostics{{File: Path(config), Message: fmt.Sprintf("%v; write it anew with rowcall schema", err)}}
	}
	return saved, nil
}

// relation returns nil unless the table was saved as the config now has it.
func (s savedTables) relation(table *checks.Table) *d.Relation {
	entry := s[table.Key]
	dialect := DialectNamed(entry.Dialect)
	if dialect == nil || entry.Of != identity(table) {
		return nil
	}
	columns := make([]d.Column, len(entry.Columns))
	for i, column := range entry.Columns {
		columns[i] = d.Column{Name: column.Name, Type: column.Type, Native: column.Native, Indexed: column.Indexed}
	}
	relation, err := named(table, dialect, columns)
	if err != nil {
		return nil
	}
	relation.From, relation.MaySkip, relation.KnowsCount = cmp.Or(entry.From, relation.From), entry.MaySkip, entry.KnowsCount
	return relation
}

// Save looks the tables up and writes their column types to Path. It keeps the entries of the config's other
// tables, and of those that it could not look up; the error names these.
func Save(ctx context.Context, sources fetch.Sources, tables []*checks.Table, now checks.Moment) (count int, err error) {
	saved, _ := load(sources.Config)
	if saved == nil {
		saved = savedTables{}
	}
	maps.DeleteFunc(saved, func(key string, _ savedTable) bool { return sources.Config.Table(key) == nil })
	requests := make([]fetch.Request, len(tables))
	for i, table := range tables {
		requests[i] = fetch.Request{Table: table, Questions: compiler.QuestionsAt(now, table.Active()...), Survey: true}
	}
	found, err := fetch.Describe(ctx, sources, requests)
	var failures error
	for _, table := range found {
		if table.Err != nil {
			failures = errors.Join(failures, fmt.Errorf("table %q: %w", table.Key, table.Err))
		} else {
			saved[table.Key], count = entryOf(table.Table, table.Relation), count+1
		}
	}
	if err != nil || count == 0 {
		return 0, cmp.Or(err, failures)
	}
	text, _ := json.MarshalIndent(saved, "", "  ")
	if err := maybe.WriteFile(Path(sources.Config), append(text, '\n'), 0o644); err != nil {
		return 0, err
	}
	return count, failures
}

func entryOf(table *checks.Table, relation *d.Relation) savedTable {
	entry := savedTable{Of: identity(table), Dialect: relation.Dialect.Name, MaySkip: relation.MaySkip, KnowsCount: relation.KnowsCount}
	if table.Name != "" { // A file's reader holds this machine's path.
		entry.From = relation.From
	}
	for _, column := range relation.Columns {
		entry.Columns = append(entry.Columns, savedColumn{column.Name, column.Stored().Type, column.Native, column.Indexed})
	}
	return entry
}
