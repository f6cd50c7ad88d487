//go:build cgo

package files_test

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rowcall/rowcall/checks"
	"github.com/rowcall/rowcall/dialects"
	"github.com/rowcall/rowcall/runner"
	"github.com/rowcall/rowcall/runner/warehouse"
)

// folder is a config's folder and a warehouse that reads it.
type folder struct {
	t   *testing.T
	dir string
	*warehouse.Warehouse
}

// newFolder has glob and SQL characters in its name, which must stay literal.
func newFolder(t *testing.T) folder {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "it's [2026] ts=1")
	w, err := warehouse.Open(nil, warehouse.Options{Dir: dir})
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, w.Close()) })
	require.NoError(t, os.Mkdir(dir, 0o700))
	return folder{t, dir, w}
}

func (f folder) in(t *testing.T) folder { return folder{t, f.dir, f.Warehouse} }

func (f folder) write(name, content string) string {
	f.t.Helper()
	path := filepath.Join(f.dir, name)
	require.NoError(f.t, os.MkdirAll(filepath.Dir(path), 0o700))
	require.NoError(f.t, os.WriteFile(path, []byte(content), 0o600))
	return name
}

func (f folder) writeParquet(name, query string) string {
	f.t.Helper()
	path := dialects.Enclose("'", filepath.Join(f.dir, f.write(name, "")))
	_, err := f.Query(f.t.Context(), "COPY ("+query+") TO "+path+" (FORMAT parquet)")
	require.NoError(f.t, err)
	return name
}

func (f folder) describe(table lookup) (*dialects.Relation, error) {
	described := f.Describe(f.t.Context(), []warehouse.Lookup{{Table: table.Table, Use: table.Use}})[0]
	return described.Relation, described.Err
}

// read returns a column's type, and its values as text.
func (f folder) read(table lookup, name string) (dialects.Type, []string) {
	f.t.Helper()
	relation, err := f.describe(table)
	require.NoError(f.t, err)
	column, err := relation.Column(name)
	require.NoError(f.t, err)
	rows, err := f.Query(f.t.Context(), fmt.Sprintf("SELECT coalesce(CAST(%s AS VARCHAR), 'NULL') FROM %s",
		dialects.DoubleQuote(column.Name), relation.From))
	require.NoError(f.t, err)
	values := []string{}
	for _, row := range rows {
		values = append(values, row[0].(string))
	}
	return column.Type, values
}

func (f folder) values(table lookup, name string) []string {
	f.t.Helper()
	_, values := f.read(table, name)
	return values
}

// refuses asserts an error with these words, which is ErrConfig just where a setting settles it.
// A word made by cell must be in its private text alone.
func (f folder) refuses(table lookup, setting bool, words ...string) {
	f.t.Helper()
	_, err := f.describe(table)
	require.Error(f.t, err)
	for _, word := range words {
		if value, isCell := strings.CutPrefix(word, cell("")); isCell {
			assert.Contains(f.t, checks.Private(err), value)
			assert.NotContains(f.t, err.Error(), value)
		} else {
			assert.Contains(f.t, err.Error(), word)
		}
	}
	assert.Equal(f.t, setting, errors.Is(err, warehouse.ErrConfig), err.Error())
}

func cell(value string) string { return "cell: " + value }

type lookup struct {
	*checks.Table
	warehouse.Use
}

// table is looked up to be counted by the field, or as a whole where that is empty.
func table(file, field, filter string) lookup {
	use := warehouse.Use{CountsUndated: field == ""}
	if field != "" {
		use.Times = []string{field}
	}
	if filter != "" {
		use.Filters = []string{filter}
	}
	return lookup{&checks.Table{File: file, StoredZone: time.UTC}, use}
}

func declare(table lookup, name, as string) lookup {
	table.Table.Columns = append(table.Table.Columns, checks.DeclaredColumn{Name: name, Type: as})
	return table
}

func zipped(text string) string {
	var out bytes.Buffer
	writer := gzip.NewWriter(&out)
	_, _ = writer.Write([]byte(text))
	_ = writer.Close()
	return out.String()
}

// column is a one-column file.
func column(name string, values ...string) string {
	return name + "\n\"" + strings.Join(values, "\"\n\"") + "\"\n"
}

func TestPaths(t *testing.T) {
	f := newFolder(t)
	f.write("in [x]/a.csv", "ts,n\n2026-04-13,1\n")
	f.write("in [x]/b.csv", "Export\nN; TS \n2;2026-04-14\n")
	f.write("in [x]/c.csv", "ts,n,extra\n2026-04-15,3,x\n")
	f.write("in [x]/failed.csv", "")
	f.write("in x/a.csv", "ts,n\n2026-04-13,9\n")
	newest := time.Date(2031, 1, 2, 3, 4, 5, 0, time.UTC)
	require.NoError(t, os.Chtimes(filepath.Join(f.dir, "in [x]/b.csv"), newest, newest))

	glob := table("./in [x]/*.csv", "ts", "")
	assert.ElementsMatch(t, []string{"1", "2", "3"}, f.values(glob, "n"))
	assert.ElementsMatch(t, []string{"2026-04-13", "2026-04-14", "2026-04-15"}, f.values(glob, "ts"))
	relation, err := f.describe(glob)
	require.NoError(t, err)
	assert.Equal(t, "in [x]/*.csv", relation.FullName)
	assert.True(t, slices.ContainsFunc(relation.Modified, newest.Equal))
	assert.False(t, relation.KnowsCount)

	assert.Equal(t, []string{"1"}, f.values(table("in [x]/a.csv", "ts", ""), "n"))
	assert.Equal(t, []string{"2026-04-13"}, f.values(table("in x/*.csv", "ts", ""), "ts"), "a folder named ts=1 above the glob")
	assert.ElementsMatch(t, []string{"1", "9"}, f.values(table("**/a.csv", "ts", ""), "n"))

	f.refuses(table("none/*.csv", "", ""), false, "no file matches")
	f.refuses(table("none.csv", "", ""), false, "there is no file", "none.csv")
	f.refuses(table("in [x]/failed.csv", "", ""), false, "is empty")
	f.refuses(table("in x", "", ""), true, "in x/*.csv")
	f.refuses(table("s3://bucket/a.csv", "", ""), true, "local path")
	f.refuses(table(f.write("book.xlsx", "PK"), "", ""), true, "CSV, JSON and Parquet")

	f.write("in [x]/d.csv", "when,n\n2026-04-16,4\n")
	f.refuses(glob, false, "d.csv", `no column "ts"`)
}

func TestParquet(t *testing.T) {
	f := newFolder(t)
	f.writeParquet("p/a.parquet", "SELECT TIMESTAMPTZ '2026-04-13 10:00+02' AS ts, '007' AS id, '13.04.2026' AS day, 20260413 AS key, [1] AS list")
	relation, err := f.describe(table("p/a.parquet", "ts", ""))
	require.NoError(t, err)
	assert.True(t, relation.KnowsCount && relation.MaySkip)
	assert.True(t, strings.HasPrefix(relation.From, "read_parquet("), relation.From)
	var types []dialects.Type
	for _, c := range relation.Columns {
		types = append(types, c.Type)
	}
	assert.Equal(t, []dialects.Type{dialects.Instant, dialects.String, dialects.String, dialects.Integer, dialects.Other}, types)
	assert.Equal(t, []string{"2026-04-13"}, f.values(table("p/a.parquet", "day", ""), "day"))
	assert.Equal(t, []string{"2026-04-13"}, f.values(table("p/a.parquet", "key", ""), "key"))

	f.writeParquet("p/b.parquet", "SELECT 'soon' AS day, '8' AS id, TIMESTAMPTZ '2026-04-14 10:00Z' AS ts")
	assert.Equal(t, []string{"007", "8"}, f.values(table("p/*.parquet", "ts", "id != null"), "id"))
	f.refuses(table("p/*.parquet", "day", ""), false, "b.parquet: record 1", cell("soon"))
	f.refuses(table("p/*.parquet", "key", ""), false, "b.parquet", `no column "key"`)
	f.writeParquet("p/c.parquet", "SELECT TIMESTAMP '2026-04-14 10:00' AS ts")
	f.refuses(table("p/*.parquet", "ts", ""), false, "c.parquet", "TIMESTAMP WITH TIME ZONE")
	f.refuses(table(f.write("cut.parquet", "PAR1 and no more"), "", ""), false, "cut.parquet")

	f.writeParquet("hive/day=2026-04-13/a.parquet", "SELECT 1 AS n")
	assert.Equal(t, []string{"2026-04-13"}, f.values(table("hive/*/*.parquet", "day", ""), "day"))
}

func TestNanosecondsStayInTheirDay(t *testing.T) {
	f := newFolder(t)
	for _, native := range []string{"TIMESTAMP_NS", "TIMESTAMPTZ_NS"} {
		f.writeParquet("a.parquet", "SELECT CAST(unnest(['2026-04-13 00:00:00', '2026-04-13 23:59:59.999999999']) AS "+native+") AS ts")
		f.write("rowcall.yaml", `tables:
  a:
    file: a.parquet
    checks:
      - {id: days, rule: time_distribution_size, field: ts, interval: daily, min: 2, max: 2, lookback: 1}
      - {id: hours, rule: time_distribution_size, field: ts, interval: hourly, min: 1, max: 1, lookback: 1, include_empty: true}
      - {id: late, rule: time_distribution_size, field: ts, interval: daily, min: 1, max: 1, filter: 'ts.getHours() == 23'}
      - {id: fresh, rule: freshness, field: ts, max_age: 1h}
`)
		config, err := checks.Load(f.dir)
		require.NoError(t, err)
		report, err := (&runner.Runner{Config: config}).Run(t.Context(), checks.Selector{}, checks.Moment{Clock: time.Date(2026, 4, 14, 0, 30, 0, 0, time.UTC)})
		require.NoError(t, err)
		require.Len(t, report.Results, 4)
		for _, result := range report.Results {
			assert.Equal(t, checks.Pass, result.Status, "%s, %s: %s", native, result.Check, result.Message)
		}
	}
}

func TestJSON(t *testing.T) {
	const one, two = `{"ts": "4/13/2026 1:05 PM", "n": 1, "id": "12"}`, `{"n": 2.5, "ts": "4/14/2026 9:00 AM", "late": true}`
	f := newFolder(t)
	for name, content := range map[string]string{
		"a.jsonl":      one + "\n\n{}\n" + two,
		"crlf.ndjson":  one + "\r\n" + two + "\r\n",
		"array.json":   "[\n" + one + ",\n" + two + "\n]",
		"a.jsonl.gz":   zipped(one + "\n" + two),
		"marked.jsonl": "\ufeff" + one + "\n" + two,
		"wide.jsonl":   utf16(false, "\ufeff"+one+"\r\n"+two),
	} {
		t.Run(name, func(t *testing.T) {
			f := f.in(t)
			json := table(f.write(name, content), "ts", "n > 1 && late && id != null")
			assert.Equal(t, []string{"2026-04-13 13:05:00", "2026-04-14 09:00:00"}, f.values(json, "ts"))
			assert.Equal(t, []string{"1.0", "2.5"}, f.values(json, "n"))
			assert.Equal(t, []string{"NULL", "true"}, f.values(json, "late"))
			kind, _ := f.read(json, "id")
			assert.Equal(t, dialects.String, kind)
			kind, _ = f.read(table(name, "ts", "id > 1"), "id")
			assert.Equal(t, dialects.Integer, kind)
		})
	}

	long := strings.Repeat(`{"ts": "2026-04-13", "n": 1}`+"\n", 30_000)
	values := f.values(table(f.write("long.jsonl", long+`{"n": 1.5, "late": 1}`), "ts", "n > 1"), "n")
	assert.Equal(t, "1.5", values[30_000])
	f.refuses(table(f.write("bad.jsonl", "\n"+long+`{"ts": "soon"}`), "ts", ""), false, "line 30002", cell("soon"))
	f.refuses(table(f.write("bad.json", `[{"ts": "2026-04-13"}, {"ts": 5}]`), "ts", ""), false, "record 2", cell(`"5"`))
	f.refuses(table(f.write("cut.jsonl", one+"\n"+two[:20]), "", ""), false, "cut.jsonl: line 2 is not valid JSON")
	f.refuses(table(f.write("case.jsonl", `{"ts": "2026-04-13"}`+"\n"+`{"TS": "2026-04-13"}`), "ts", ""), false, `"TS"`, `"ts"`)
	f.refuses(table(f.write("latin.jsonl", "{\"a\": \"caf\xe9\"}"), "", ""), true, "line 1", "encoding")
}

func TestCopiesAreRemoved(t *testing.T) {
	f, scratch := newFolder(t), t.TempDir()
	t.Setenv("TMPDIR", scratch)
	assert.Equal(t, []string{"é"}, f.values(table(f.write("a.csv", utf16(false, "\ufeffa\né\n")), "", ""), "a"))
	left, _ := os.ReadDir(scratch)
	require.Len(t, left, 1)
	require.NoError(t, f.Close())
	left, _ = os.ReadDir(scratch)
	assert.Empty(t, left)
}
