package conformance

import (
	"bytes"
	"encoding/csv"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"go.yaml.in/yaml/v4"

	"github.com/rowcall/rowcall/checks"
	d "github.com/rowcall/rowcall/dialects"
)

// testCase is a folder of testdata/cases. The README beside that explains the keys.
type testCase struct {
	Now            time.Time                   `yaml:"now"`
	At             string                      `yaml:"at"`
	Indexed        string                      `yaml:"indexed"`
	Statements     int                         `yaml:"statements"`
	FollowUps      int                         `yaml:"follow_ups"`
	ShowHook       bool                        `yaml:"show_hook"`
	NotInHook      []string                    `yaml:"not_in_hook"`
	BeyondEmulator struct{ Case, Hook string } `yaml:"beyond_emulator"`
	Results        map[string]any              `yaml:"results"`

	dir    string
	config string // with no sources, and with no table or file keys
	tables []table
}

type table struct {
	key     string
	columns []column
	rows    [][]string // as a CSV file would hold them
}

type column struct {
	name    string
	kind    d.Type
	indexed bool
}

// null is a NULL among a row's values.
const null = ""

// emptyText is text of no characters there.
const emptyText = "\x00"

// forEachCase runs a subtest for each folder.
func forEachCase(t *testing.T, test func(*testing.T, testCase)) {
	dirs, err := filepath.Glob("../../testdata/cases/*")
	require.NoError(t, err)
	require.NotEmpty(t, dirs)
	for _, dir := range dirs {
		t.Run(filepath.Base(dir), func(t *testing.T) { test(t, readCase(t, dir)) })
	}
}

func readCase(t *testing.T, dir string) testCase {
	c := testCase{Statements: 3, dir: dir, config: string(readFile(t, filepath.Join(dir, checks.FileName)))}
	decoder := yaml.NewDecoder(bytes.NewReader(readFile(t, filepath.Join(dir, "case.yaml"))))
	decoder.KnownFields(true)
	require.NoError(t, decoder.Decode(&c))
	require.NotZero(t, c.Now, "case.yaml needs now")

	files, err := filepath.Glob(filepath.Join(dir, "*.csv"))
	require.NoError(t, err)
	names := []string{""}
	for _, file := range files {
		table := readTable(t, file)
		for i, column := range table.columns {
			table.columns[i].indexed, names = column.name == c.Indexed, append(names, column.name)
		}
		c.tables = append(c.tables, table)
	}
	require.Contains(t, names, c.Indexed, "indexed names no column")
	return c
}

func readTable(t *testing.T, path string) table {
	reader := csv.NewReader(bytes.NewReader(readFile(t, path)))
	reader.Comment = '#'
	lines, err := reader.ReadAll()
	require.NoError(t, err)
	require.Equal(t, "repeat", lines[0][0], path)

	found := table{key: strings.TrimSuffix(filepath.Base(path), ".csv")}
	for _, heading := range lines[0][1:] {
		name, kind, _ := strings.Cut(heading, ":")
		require.Contains(t, standardTypes, d.Type(kind), "the type of %s", name)
		found.columns = append(found.columns, column{name: name, kind: d.Type(kind)})
	}
	for _, line := range lines[1:] {
		repeat, err := strconv.Atoi(line[0])
		require.NoError(t, err)
		found.rows = append(found.rows, slices.Repeat([][]string{line[1:]}, repeat)...)
	}
	return found
}

func readFile(t *testing.T, path string) []byte {
	text, err := os.ReadFile(path)
	require.NoError(t, err)
	return text
}

func (c testCase) moment(t *testing.T) checks.Moment {
	moment := checks.Moment{Clock: c.Now}
	if c.At == "" {
		return moment
	}
	moment, err := moment.ParseAt(c.At)
	require.NoError(t, err)
	return moment
}

// ordersConfig is the config of a case that is written in Go. Each entry is flow YAML without the braces.
func ordersConfig(settings []string, entries ...string) string {
	text := "tables:\n  orders:\n"
	for _, setting := range settings {
		text += "    " + setting + "\n"
	}
	return text + "    checks:\n      - {" + strings.Join(entries, "}\n      - {") + "}\n"
}
