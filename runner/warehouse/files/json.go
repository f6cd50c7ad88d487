package files

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rowcall/rowcall/dialects"
	"github.com/rowcall/rowcall/runner/warehouse/engine"
)

// jsonKinds gives, for each file and key, the kinds of its values and their number. The key NULL, read as "", stands for the records.
const jsonKinds = `SELECT filename, key, string_agg(DISTINCT kind, ' '), sum(n) FROM (
	SELECT filename, n, unnest(keys) AS key, unnest(kinds) AS kind, generate_subscripts(keys, 1) AS position FROM (
		SELECT filename, list_prepend(NULL, json_keys(json)) AS keys, count(*) AS n,
			list_prepend(if(starts_with(json, '{'), 'OBJECT', coalesce(json_type(json), 'NULL')), json_type(json, '$.*')) AS kinds
		FROM %s GROUP BY ALL))
	WHERE key IS DISTINCT FROM '' GROUP BY ALL ORDER BY min(position), key`

// replyKey matches the keys with which APIs wrap records, or report an error.
const replyKey = `data|results?|records|rows|items|value|errors?|message|detail|status|code|ok|success|count|total|page|next|previous`

// jsonFile is what DuckDB found in a file.
type jsonFile struct {
	records   string // their number
	hasOthers bool   // a record is not an object
	hasPlain  bool   // a key has a string, a number or a boolean
	hasList   bool   // a key has an array
}

func (s *fileSet) describeJSON(ctx context.Context) (*dialects.Relation, error) {
	for _, f := range s.files {
		if err := s.prepare(ctx, f, copyAll); err != nil {
			return nil, err
		}
	}
	rows, err := s.rows(ctx, jsonKinds, s.call("read_json_objects", s.files))
	if errors.Is(err, errUnreadable) {
		for _, f := range s.files {
			if fault := s.withText(f, checkLines); fault != nil {
				return nil, fault
			}
		}
	}
	if err != nil {
		return nil, err
	}
	var keys []string
	byPath, found, kinds := s.byPath(), map[*file]jsonFile{}, map[string][]string{}
	for _, row := range engine.Texts(rows) {
		f, some := byPath[filepath.Clean(row[0])], slices.DeleteFunc(strings.Fields(row[2]), func(kind string) bool { return kind == "NULL" })
		is := found[f]
		if row[1] == "" {
			is.records, is.hasOthers = row[3], !allAmong(some, "OBJECT")
		} else {
			key := row[1]
			if _, known := kinds[key]; !known {
				keys = append(keys, key)
			}
			f.columns, kinds[key] = append(f.columns, key), append(kinds[key], some...)
			is.hasPlain = is.hasPlain || !allAmong(some, "OBJECT", "ARRAY")
			is.hasList = is.hasList || slices.Contains(some, "ARRAY")
		}
		found[f] = is
	}
	for _, f := range s.files {
		if err := s.withText(f, func(text io.Reader) error { return s.checkRecords(f, found[f], text) }); err != nil {
			return nil, err
		}
	}
	if s.files = slices.DeleteFunc(s.files, func(f *file) bool { return f.columns == nil }); len(s.files) == 0 {
		return nil, emptyError(s.table.File)
	}
	if err := s.checkColumns(); err != nil {
		return nil, err
	}
	if err := s.setKeys(keys, kinds); err != nil {
		return nil, err
	}
	return s.typeColumns(ctx, source{reader: "read_json", locate: s.locateRecord("read_json")})
}

func allAmong(kinds []string, allowed ...string) bool {
	return !slices.ContainsFunc(kinds, func(kind string) bool { return !slices.Contains(allowed, kind) })
}

// checkRecords refuses what DuckDB would count, though it is not a whole list of records.
func (s *fileSet) checkRecords(f *file, found jsonFile, text io.Reader) error {
	head, err := io.ReadAll(io.LimitReader(text, tailBytes))
	if err != nil {
		return err
	}
	isArray := bytes.HasPrefix(bytes.TrimSpace(head), []byte("["))
	switch {
	case isArray && !bytes.HasSuffix(bytes.TrimSpace(f.end), []byte("]")):
		return errors.New("the array has no end, so the file is cut off")
	case found.hasOthers:
		return errors.New("a record is not an object; a JSON file holds one object on each line, or one array of objects")
	case isArray || f.columns == nil ||
		slices.ContainsFunc(s.namedColumns(f), func(name string) bool {
			return slices.ContainsFunc(f.columns, func(key string) bool { return isNamed(key, name) || holds(key, name) })
		}):
		return nil
	}
	hasOwnKey := slices.ContainsFunc(f.columns, func(key string) bool { return !whole(replyKey).MatchString(key) })
	wrapsRecords := f.extension() == ".json" && whole(`(?s).*":\s*\[\s*[\[\]{].*`).Match(head)
	if (found.hasList && !hasOwnKey) || (found.records == "1" && (!found.hasPlain || !hasOwnKey || wrapsRecords)) {
		return engine.ConfigErrorf("the file holds what looks like an API's reply or a wrapper, which would count as a record; " +
			"save the records themselves, or if it is one, list one of its keys under the table's columns")
	}
	return nil
}

// setKeys has every file read with all the keys, each as a type that holds all its values.
// Strings stay text, where DuckDB would guess at times from a sample.
func (s *fileSet) setKeys(keys []string, kinds map[string][]string) error {
	var columns []dialects.Column
	for _, key := range keys {
		column := dialects.Column{Name: key, Native: "JSON"}
		switch kinds := kinds[key]; {
		case len(kinds) == 0 || slices.Contains(kinds, "VARCHAR"):
			column.Native = "VARCHAR"
		case allAmong(kinds, "BOOLEAN"):
			column.Native = "BOOLEAN"
		case allAmong(kinds, "BIGINT", "UBIGINT"):
			column.Native = "HUGEINT"
		case allAmong(kinds, "BIGINT", "UBIGINT", "DOUBLE"):
			column.Native = "DOUBLE"
		}
		// DuckDB cannot have two columns whose names differ only in case.
		twin := slices.IndexFunc(columns, func(c dialects.Column) bool { return strings.EqualFold(c.Name, key) })
		if twin < 0 {
			columns = append(columns, column)
		} else if s.useOf(key).need == used {
			return fmt.Errorf("%s spells a key both %q and %q", s.table.File, columns[twin].Name, key)
		}
	}
	for _, f := range s.files {
		added := f.folderColumns()
		own := slices.DeleteFunc(slices.Clone(columns), func(c dialects.Column) bool { return hasName(added, c.Name) })
		f.options = []string{"records = true", columnsOption(own)}
	}
	return nil
}

// checkLines looks for the line that made DuckDB give up, whose own count is off.
func checkLines(text io.Reader) error {
	isLines := false
	return eachLine(text, maxJSONLineMB, func(line []byte, number int) (bool, error) {
		if err := checkEncoding(string(line), number); err != nil {
			return false, err
		}
		if number == 1 {
			isLines = json.Valid(line)
		} else if isLines && len(bytes.TrimSpace(line)) > 0 && !json.Valid(line) {
			return false, fmt.Errorf("line %d is not valid JSON", number)
		}
		return true, nil
	})
}
