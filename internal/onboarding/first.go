package onboarding

import (
	"context"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rowcall/rowcall/checks"
	"github.com/rowcall/rowcall/internal/edit"
	"github.com/rowcall/rowcall/internal/survey"
	"github.com/rowcall/rowcall/runner/fetch"
)

// This file finds the tables that a config lacks, and writes their plans down.

// Wanted is where init looks for tables.
type Wanted struct {
	Sources []string
	Schemas []string    // empty for all
	Files   []string    // as the config will have them
	Reading survey.Keys // of every file
}

// Subjects returns the wanted tables that the config does not have yet.
func Subjects(ctx context.Context, sources fetch.Sources, wanted Wanted) (subjects []survey.Subject, err error) {
	config := sources.Config
	names := survey.NamesOf(config)
	for _, file := range wanted.Files {
		if slices.ContainsFunc(config.Tables, func(t *checks.Table) bool { return t.File != "" && config.Resolve(t.File) == config.Resolve(file) }) {
			continue
		}
		stem, _, _ := strings.Cut(filepath.Base(file), ".")
		if stem = strings.Trim(stem, "*?-_ "); stem == "" {
			stem = filepath.Base(filepath.Dir(config.Resolve(file)))
		}
		keys := survey.Keys{"file": file}
		maps.Copy(keys, wanted.Reading)
		subjects = append(subjects, survey.Subject{Key: names.Take(stem), Keys: keys})
	}
	var schemas []string
	for _, source := range wanted.Sources {
		tables, err := survey.List(ctx, sources, source)
		if err != nil {
			return nil, err
		}
		for _, table := range tables {
			isIn := func(schema string) bool { return strings.EqualFold(schema, table.Schema) }
			if schemas = append(schemas, table.Schema); (wanted.Schemas == nil || slices.ContainsFunc(wanted.Schemas, isIn)) && !names.Has(source, table) {
				subjects = append(subjects, names.Subject(source, table))
			}
		}
	}
	for _, schema := range wanted.Schemas {
		if !slices.ContainsFunc(schemas, func(known string) bool { return strings.EqualFold(known, schema) }) {
			return nil, checks.Mistake("no table that can be read is in the schema %q%s", schema, checks.DidYouMean(schema, slices.Compact(schemas)))
		}
	}
	return subjects, nil
}

// tableKeys are those that a plan can have, in the order in which to write them.
var tableKeys = []string{"source", "table", "file", "encoding", "time_format", "null_values", "columns", "late_by", "explain_by"}

// Tables returns the entries of tables for some plans. A source is named only if there are several.
func Tables(plans []survey.Plan, sources int) (tables edit.Block) {
	for _, plan := range plans {
		if plan.Err != nil {
			tables.Comment(plan.Key + " is left out: " + plan.Err.Error())
			continue
		}
		var entry, list edit.Block
		entry.Comment(strings.Join(append([]string{plan.About}, plan.Notes...), " "))
		for _, key := range tableKeys {
			value := plan.Keys[key]
			if value != nil && (key != "source" || sources > 1) && (key != "table" || value != plan.Key) {
				entry.Add(key, inline(value))
			}
		}
		for _, check := range plan.Checks {
			if check.Note != "" {
				list.Comment(check.Note)
			}
			keys := maps.Clone(check.Keys)
			for key, value := range keys {
				keys[key] = inline(value)
			}
			list.Add("", edit.Line(edit.Ordered(keys)))
		}
		entry.Add("checks", list)
		tables.Add(plan.Key, entry)
	}
	return tables
}

func inline(value any) any {
	mapping, isMapping := value.(survey.Keys)
	if !isMapping {
		return value
	}
	var line edit.Block
	for _, name := range slices.Sorted(maps.Keys(mapping)) {
		line.Add(name, mapping[name])
	}
	return edit.Line(line)
}
