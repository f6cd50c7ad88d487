package conformance

import (
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	d "github.com/rowcall/rowcall/dialects"
	"github.com/rowcall/rowcall/runner"
)

var update = flag.Bool("update", false, "rewrite the cases' SQL files")

// TestGoldenSQL holds the compiler to each case's SQL files. It needs no server.
func TestGoldenSQL(t *testing.T) {
	forEachCase(t, func(t *testing.T, c testCase) {
		files := sqlFiles(t, c)
		for path, text := range files {
			if *update {
				require.NoError(t, os.WriteFile(path, []byte(text), 0o644))
			}
			assert.Equal(t, string(readFile(t, path)), text, "%s: go test -run Golden -update rewrites it", path)
			for line := range strings.Lines(text) {
				assert.LessOrEqual(t, len(line), 200, "%s: %s", path, line)
			}
		}
		present, err := filepath.Glob(filepath.Join(c.dir, "*.sql"))
		require.NoError(t, err)
		assert.Len(t, present, len(files), "an SQL file is left over")
	})
}

// sqlFiles compiles a case in every dialect, by path.
func sqlFiles(t *testing.T, c testCase) map[string]string {
	files := map[string]string{}
	for _, e := range engines {
		if e.name != e.dialect.Name {
			continue
		}
		path := filepath.Join(c.dir, e.name)
		files[path+".sql"] = strings.Join(e.plan(t, c), ";\n\n") + ";\n"
		if c.ShowHook {
			r := e.offline(t, c)
			for _, table := range r.Config.Tables {
				files[path+".hook.sql"] += compileHook(t, r, table.Key, c.moment(t), d.Now.Of())
			}
		}
	}
	return files
}

// plan compiles a case's statements with no connection.
func (e engine) plan(t *testing.T, c testCase) (statements []string) {
	r := e.offline(t, c)
	for _, table := range r.Config.Tables {
		if table.Checks != nil {
			statements = append(statements, compileRun(t, r, table.Key, c.moment(t))...)
		}
	}
	return statements
}

// offline returns a runner with no connection, and with the file that rowcall schema would save on the engine.
func (e engine) offline(t *testing.T, c testCase) *runner.Runner {
	type object = map[string]any
	dir, places, saved := t.TempDir(), map[string]string{}, object{}
	for _, table := range c.tables {
		var columns []object
		for _, column := range table.columns {
			columns = append(columns, object{
				"name": e.dialect.Fold(column.name), "type": column.kind, "native": e.types[column.kind], "indexed": column.indexed && e.storage.indexes,
			})
		}
		places[table.key] = "table: " + table.key
		saved[table.key] = object{
			"of": "main: " + table.key, "dialect": e.dialect.Name, "may_skip": e.storage.maySkip, "knows_count": e.storage.knowsCount, "columns": columns,
		}
	}
	require.NoError(t, os.WriteFile(filepath.Join(dir, "rowcall.columns.json"), toJSON(t, saved), 0o644))
	return configure(t, dir, "${UNSET}", c.config, places)
}
