package conformance

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rowcall/rowcall/checks"
	"github.com/rowcall/rowcall/compiler/hook"
	d "github.com/rowcall/rowcall/dialects"
	"github.com/rowcall/rowcall/internal/testenv"
	"github.com/rowcall/rowcall/runner"
)

// assertHookAgrees requires each table's hook to raise exactly the messages of its failed results, and their figures.
func (e engine) assertHookAgrees(t *testing.T, r *runner.Runner, moment checks.Moment, results []checks.Result, leftOut ...string) {
	t.Helper()
	for _, table := range r.Config.Tables {
		if table.Checks == nil {
			continue
		}
		script := compileHook(t, r, table.Key, moment, d.InstantAt(moment.Clock))
		if !strings.HasSuffix(script, ";\n") { // It has only comments.
			for _, check := range table.Checks {
				assert.Contains(t, leftOut, check.ID)
			}
			continue
		}
		_, raised := e.send(t, script)
		messages, failures := strings.Replace(fmt.Sprint(raised), "message: ", "\n", 1), 0 // ClickHouse's Go driver trims the error's start.
		if testenv.IsEmulator(e.url) {                                                     // It keeps only an error's first line.
			var err error
			messages, err = e.send(t, withoutRaising(script))
			require.NoError(t, err)
		}
		for _, result := range results {
			prefix := "rowcall check " + result.Check + " failed: "
			if result.Table == table.Key && result.Status == checks.Fail && !slices.Contains(leftOut, result.Check) {
				failures++
				result.Message = groupNotes.ReplaceAllString(result.Message, "$1")
				require.Contains(t, messages, "\n"+prefix+result.Message+"\n")
				assertReadsBack(t, r.Config.Check(result.Check), messages, result)
			} else {
				assert.NotContains(t, messages, "\n"+prefix, result.Message)
			}
		}
		assert.Equal(t, failures > 0, raised != nil, "%.1000s", messages)
	}
}

// groupNotes matches what only a run says of groups that it did not judge.
var groupNotes = regexp.MustCompile(` \((?:new: |too small or too young to judge: ).*?\)(\. | \[filter: |$)`)

// assertReadsBack requires a hook's error to give the count of a run's result, or its newest failing segments.
func assertReadsBack(t *testing.T, check *checks.Check, messages string, result checks.Result) {
	t.Helper()
	read, _ := hook.Read(check, messages)
	assert.Equal(t, result.Message, read.Message)
	assert.Equal(t, result.Count, read.Count, result.Message)
	if result.Distribution == nil || result.SegmentsFailed == 0 || result.Segments[0].Group != "" {
		assert.Nil(t, read.Distribution, result.Message)
		return
	}
	require.NotNil(t, read.Distribution, messages)
	want := *result.Distribution
	if more := want.SegmentsFailed - hook.NamedSegments; more > 0 {
		want.Segments = want.Segments[len(want.Segments)-hook.NamedSegments:]
		assert.Regexp(t, fmt.Sprintf(`%s segments: .*\), and %d more\n`, regexp.QuoteMeta(check.ID), more), messages)
	}
	require.JSONEq(t, string(toJSON(t, want)), string(toJSON(t, read.Distribution)), messages)
	for i, segment := range read.Segments {
		assert.WithinDuration(t, want.Segments[i].At, segment.At, 0)
		assert.False(t, read.Judged.Contains(segment.At), "the hook vouches for no segment")
	}
}

// send runs a statement through the engine's own driver, as a pipeline would, and returns its one value.
func (e engine) send(t *testing.T, statement string) (string, error) {
	db := testenv.DB(t, cmp.Or(e.url, "duckdb:"))
	defer db.Close()
	var value any
	err := db.QueryRowContext(t.Context(), strings.TrimSuffix(statement, ";\n")).Scan(&value)
	return fmt.Sprint(value), err
}
