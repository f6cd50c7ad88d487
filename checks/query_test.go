package checks_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rowcall/rowcall/checks"
)

func configWithTable(t *testing.T, keys string) string {
	path := filepath.Join(t.TempDir(), checks.FileName)
	require.NoError(t, os.WriteFile(path, []byte("sources: {w: \"${URL}\"}\ntables: {orders: {"+keys+"}}\n"), 0o600))
	return path
}

func TestAQueryIsOneSelect(t *testing.T) {
	for query, mistake := range map[string]string{
		"SELECT 1;\n": "", "-- it's; fine\nWITH a AS (SELECT ';)') SELECT * FROM a": "", `SELECT '\', $1`: "",
		"DELETE FROM orders": "must be a SELECT", "SELECT 1; SELECT 2": "one statement", "SELECT 1) AS a, (SELECT 2": "bracket",
		`SELECT E'\''; SELECT 2 --'`: "no semicolon", "SELECT $$'$$; SELECT 2 --'": "no semicolon", "SELECT /* /* */ ' */ 1; SELECT 2 --'": "no semicolon",
	} {
		if _, err := checks.Load(configWithTable(t, fmt.Sprintf("query: %q", query))); mistake == "" {
			assert.NoError(t, err, query)
		} else {
			assert.ErrorContains(t, err, mistake, query)
		}
	}
	_, err := checks.Load(configWithTable(t, "query: SELECT 1, table: orders"))
	assert.ErrorContains(t, err, "cannot both")

	loader, err := checks.LoadWithSource(configWithTable(t, ""), &checks.Source{Name: "dbt"})
	require.NoError(t, err)
	assert.ErrorContains(t, loader.AddTable("model", map[string]any{"query": "SELECT 1"}, "schema.yml"), "only a config file")
}

func TestEachWayToReadATableHasItsOwnName(t *testing.T) {
	names := map[string]bool{}
	for _, keys := range []string{"", "time_format: unix", "time_format: unix_ms", "time_format: {a: unix}", "null_values: NA", `null_values: [NA, ""]`} {
		config, err := checks.Load(configWithTable(t, keys))
		require.NoError(t, err)
		assert.Equal(t, keys == "", config.Tables[0].Reading() == "", "stored series keep their names")
		names[config.Tables[0].Reading()] = true
	}
	assert.Len(t, names, 6)
	_, err := checks.Load(configWithTable(t, `time_format: {a: "%d/%m/%Y"}`))
	assert.ErrorContains(t, err, "for a file a strptime format")
}
