package runner_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rowcall/rowcall/checks"
	"github.com/rowcall/rowcall/internal/testenv"
	"github.com/rowcall/rowcall/runner"
	"github.com/rowcall/rowcall/runner/store"
)

// site is a folder with a config. Each use of it starts anew from the disk, as a restarted process would.
type site struct {
	*testing.T
	dir string
}

func newSite(t *testing.T, config string) site {
	s := site{t, t.TempDir()}
	require.NoError(t, os.WriteFile(filepath.Join(s.dir, checks.FileName), []byte(config), 0o644))
	return s
}

func (s site) fill(file string, rows int) {
	require.NoError(s, os.WriteFile(filepath.Join(s.dir, file), []byte("id\n"+strings.Repeat("7\n", rows)), 0o644))
}

func (s site) start() *runner.Runner {
	config, err := checks.Load(s.dir)
	require.NoError(s, err)
	location, err := config.StoreLocation(nil)
	require.NoError(s, err)
	history, err := store.Open(s.Context(), location)
	require.NoError(s, err)
	s.Cleanup(func() { _ = history.Close() })
	return &runner.Runner{Config: config, Store: history}
}

func at(day, hour int) time.Time { return time.Date(2026, time.March, day, hour, 30, 0, 0, time.UTC) }

// tick returns the tables' states and counts, and then the results' statuses.
func (s site) tick(ctx context.Context, clock time.Time) string {
	report, err := s.start().Sweep(ctx, checks.Selector{}, clock, false)
	require.NoError(s, err)
	var words []string
	for _, table := range report.Tables {
		if words = append(words, string(table.State)); table.Count != nil {
			words[len(words)-1] += fmt.Sprintf("=%d", *table.Count)
		}
	}
	for _, result := range report.Results {
		words = append(words, string(result.Status))
	}
	return strings.Join(words, " ")
}

func TestDaysAnOutageAndARecovery(t *testing.T) {
	s, ctx := newSite(t, `
tables:
  orders:
    file: orders.csv
    checks:
      - {rule: volumetric, comparison: absolute_change, min: 5}
      - {rule: freshness, max_age: 1s}
  bare: {file: bare.csv}
  off: {file: none.csv, track_volume: false}
`), t.Context()
	s.fill("orders.csv", 10)
	assert.Equal(t, "measured=10 failed untracked skipped", s.tick(ctx, at(1, 0)))
	s.fill("orders.csv", 20)
	s.fill("bare.csv", 0)
	assert.Equal(t, "already_measured=10 measured=0 untracked", s.tick(ctx, at(1, 1)), "the first success sticks, and a missed table is picked up")
	assert.Equal(t, "measured=20 measured=0 untracked pass", s.tick(ctx, at(2, 0)))

	require.NoError(t, os.Remove(filepath.Join(s.dir, "orders.csv")))
	assert.Equal(t, "failed measured=0 untracked error", s.tick(ctx, at(3, 0)))
	assert.Equal(t, "failed already_measured=0 untracked error", s.tick(ctx, at(3, 1)))
	r := s.start()
	aborted, abort := context.WithCancel(ctx)
	r.Progress = func(int, int) { abort() }
	_, err := r.Sweep(aborted, checks.Selector{}, at(3, 2), false)
	require.NoError(t, err)
	assert.Equal(t, "failed already_measured=0 untracked error", s.tick(ctx, at(3, 3)), "the aborted attempt did not count")

	s.fill("orders.csv", 22)
	assert.Equal(t, "inaccessible measured=0 untracked", s.tick(ctx, at(4, 0)), "nor did it clear")
	report, err := s.start().Run(ctx, checks.Selector{Tables: []string{"orders"}}, checks.Moment{Clock: at(4, 9)})
	require.NoError(t, err)
	assert.Equal(t, checks.Fail, report.Results[0].Status)
	assert.Equal(t, 20.0, *report.Results[0].Baseline, "the day of the outage is not a count of 0")
	assert.Equal(t, "already_measured=22 already_measured=0 untracked", s.tick(ctx, at(4, 10)))

	measured, err := r.Store.Measurements(ctx, store.MeasurementQuery{Tables: []string{"orders"}})
	require.NoError(t, err)
	assert.Len(t, measured, 3)
}

func TestAMorningsCountResolvesNoLaterFailure(t *testing.T) {
	s := newSite(t, "tables: {orders: {file: orders.csv, checks: [{rule: volumetric, comparison: absolute_value, min: 15}]}}")
	s.fill("orders.csv", 20)
	require.Equal(t, "measured=20 pass", s.tick(t.Context(), at(1, 0)))
	s.fill("orders.csv", 2)
	r := s.start()
	failed, err := r.Run(t.Context(), checks.Selector{}, checks.Moment{Clock: at(1, 9)})
	require.NoError(t, err)
	replayed, err := r.Run(t.Context(), checks.Selector{}, checks.Moment{Clock: at(2, 9)}.Judging(at(1, 10)))
	require.NoError(t, err)
	assert.Equal(t, checks.Pass, replayed.Results[0].Status)
	anomaly, err := r.Store.Anomaly(t.Context(), failed.Results[0].Anomaly.ID)
	require.NoError(t, err)
	assert.True(t, anomaly.Open())
}

func TestRunRestoresATableThatHasNoChecks(t *testing.T) {
	s, only := newSite(t, "tables: {bare: {file: bare.csv}}"), checks.Selector{Tables: []string{"bare"}}
	for hour := range 3 {
		s.tick(t.Context(), at(1, hour))
	}
	report, err := s.start().Run(t.Context(), only, checks.Moment{Clock: at(1, 4)})
	require.NoError(t, err)
	require.ErrorContains(t, report.Err, "still Inaccessible")

	s.fill("bare.csv", 3)
	report, err = s.start().Run(t.Context(), only, checks.Moment{Clock: at(1, 5)})
	require.NoError(t, err)
	require.NoError(t, report.Err)
	assert.Equal(t, "measured=3", s.tick(t.Context(), at(2, 0)))
}

func TestChecksAreInferredOnceThereIsHistory(t *testing.T) {
	s := newSite(t, "tables: {orders: {file: orders.csv, infer_checks: true}}")
	var last string
	for day := 1; day <= 51; day++ {
		s.fill("orders.csv", 100*day)
		last = s.tick(t.Context(), at(day, 0))
		assert.NotRegexp(t, "skipped|fail", last, "day %d", day)
	}
	assert.Equal(t, "measured=5100 pass pass pass", last)
	assert.Contains(t, s.tick(t.Context(), at(52, 0)), "measured=5100 fail", "no rows came")

	config := "tables: {orders: {file: orders.csv, infer_checks: true, track_volume: false}}"
	require.NoError(t, os.WriteFile(filepath.Join(s.dir, checks.FileName), []byte(config), 0o644))
	report, err := s.start().Run(t.Context(), checks.Selector{}, checks.Moment{Clock: at(53, 0)})
	require.NoError(t, err)
	require.Len(t, report.Results, 3, "turning tracking off keeps them")
	assert.True(t, report.Results[0].Inferred)
	assert.Equal(t, checks.Skipped, report.Results[0].Status)
}

func TestRunsAloneLetChecksBeInferred(t *testing.T) {
	s := newSite(t, "tables: {orders: {file: orders.csv, infer_checks: true}, busy: {file: orders.csv, infer_checks: true, checks: ["+
		"{id: new, rule: freshness, max_age: 9999d, severity: warn}]}}")
	run := func(day int, tables ...string) (said []string) {
		report, err := s.start().Run(t.Context(), checks.Selector{Tables: tables}, checks.Moment{Clock: at(day, 6)})
		require.NoError(t, err)
		require.NoError(t, report.Err)
		for _, result := range report.Results {
			if result.Inferred {
				said = append(said, result.Check+" "+string(result.Status))
			}
		}
		return said
	}
	assert.Equal(t, []string{"orders-inferred-1d error"}, run(0, "orders"), "there is no file")
	for day := 1; day <= 22; day++ {
		s.fill("orders.csv", 100*day)
		assert.Equal(t, []string{"orders-inferred-1d skipped"}, run(day))
	}
	assert.Equal(t, []string{"orders-inferred-1d fail", "busy-inferred-1d fail"}, run(23), "no rows came")
}

func TestTwoSweepersMeasureEachTableOnce(t *testing.T) {
	url := testenv.Postgres(t)
	testenv.Exec(t, url, "CREATE VIEW a AS SELECT 1 FROM pg_sleep(0.3)", "CREATE VIEW b AS SELECT 1 AS n")
	for _, location := range []string{"history.db", testenv.Postgres(t)} {
		s := newSite(t, fmt.Sprintf("sources: {main: %q}\nstore: %q\ntables: {a: {}, b: {}}", url, location))
		var (
			ticks    [2]string
			sweepers sync.WaitGroup
		)
		for i := range ticks {
			sweepers.Go(func() { ticks[i] = s.tick(t.Context(), at(1, 0)) })
		}
		sweepers.Wait()
		assert.ElementsMatch(t, []string{"measured=1", "measured=1", "already_measured=1", "already_measured=1"}, strings.Fields(ticks[0]+" "+ticks[1]))
	}
}

func TestASlowTableHoldsUpNoOther(t *testing.T) {
	url := testenv.Postgres(t)
	testenv.Exec(t, url, "CREATE VIEW slow AS SELECT 1 FROM pg_sleep(600)", "CREATE VIEW quick AS SELECT 1 AS n")
	s := newSite(t, fmt.Sprintf("sources: {main: %q}\ntables: {slow: {}, quick: {}}", url))
	ctx, abort := context.WithCancel(t.Context())
	var sweeper sync.WaitGroup
	sweeper.Go(func() { s.tick(ctx, at(1, 0)) })
	history := s.start().Store
	assert.Eventually(t, func() bool {
		measured, _ := history.Measurements(t.Context(), store.MeasurementQuery{})
		return len(measured) == 1
	}, time.Minute, 20*time.Millisecond)
	abort()
	sweeper.Wait()
}
