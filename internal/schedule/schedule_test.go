package schedule

import (
	"context"
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rowcall/rowcall/checks"
	"github.com/rowcall/rowcall/checks/calendar"
	"github.com/rowcall/rowcall/internal/testenv"
	"github.com/rowcall/rowcall/runner"
	"github.com/rowcall/rowcall/runner/store"
)

// rig is a scheduler on CSV files, under synctest's clock, which starts at midnight UTC on 1 January 2000.
type rig struct {
	*testing.T
	dir    string
	store  *store.Store
	runner atomic.Pointer[runner.Runner]
	stop   func()
}

func newRig(t *testing.T, config string) *rig {
	r := &rig{T: t, dir: t.TempDir()}
	var err error
	r.store, err = store.Open(t.Context(), filepath.Join(r.dir, "history.db"))
	require.NoError(t, err)
	r.write("feed.csv", "at\n2000-01-01 00:00:00\n")
	r.configure(config)
	r.start()
	t.Cleanup(func() {
		r.stop()
		require.NoError(t, r.store.Close())
	})
	return r
}

func (r *rig) write(name, text string) {
	require.NoError(r, os.WriteFile(filepath.Join(r.dir, name), []byte(text), 0o644))
}

func (r *rig) configure(text string) {
	r.write(checks.FileName, text)
	config, err := checks.Load(r.dir)
	require.NoError(r, err)
	r.runner.Store(&runner.Runner{Config: config, Env: func(string) (string, bool) { return "", false }, Store: r.store})
}

func (r *rig) resolved(ctx context.Context) *runner.Runner {
	resolved, err := r.runner.Load().Resolve(context.WithoutCancel(ctx))
	assert.NoError(r, err)
	return resolved
}

func (r *rig) start() {
	ctx, cancel := context.WithCancel(r.Context())
	stopped := make(chan struct{})
	r.stop = func() { cancel(); <-stopped }
	go func() {
		defer close(stopped)
		(&Scheduler{Runner: r.resolved, Now: time.Now, Log: slog.New(slog.DiscardHandler)}).Run(ctx)
	}()
}

const layout = "2 15:04"

// until lets the clock run to a day of January and a time, and the jobs finish.
func (r *rig) until(day, hour, minute int) {
	time.Sleep(time.Until(time.Date(2000, 1, day, hour, minute, 0, 0, time.UTC)))
	synctest.Wait()
}

func (r *rig) measured() (times []string) {
	measurements, err := r.store.Measurements(r.Context(), store.MeasurementQuery{Tables: []string{"feed"}})
	require.NoError(r, err)
	for _, m := range measurements {
		times = append(times, m.At.Format(layout))
	}
	return times
}

func (r *rig) judged(check string) (times []string) {
	results, err := r.resolved(r.Context()).Store.Results(r.Context(), store.ResultQuery{Checks: []string{check}})
	require.NoError(r, err)
	for _, result := range slices.Backward(results) {
		times = append(times, result.At.Format(layout))
	}
	return times
}

func (r *rig) health() string {
	health, err := r.store.Health(r.Context(), time.Now())
	require.NoError(r, err)
	return fmt.Sprintf("%d failures, tried %s", health["feed"].Failures, health["feed"].LastAttempt.Format(layout))
}

func TestAnOutageARestartAndARecovery(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRig(t, `tables: {feed: {file: feed.csv, checks: [{id: some, rule: volumetric, comparison: absolute_value, min: 1}]}}`)
		r.until(2, 12, 0)
		assert.Equal(t, []string{"1 00:30", "2 00:30"}, r.measured())

		require.NoError(t, os.Remove(filepath.Join(r.dir, "feed.csv")))
		r.until(3, 23, 0)
		assert.Equal(t, "3 failures, tried 3 02:30", r.health())
		r.until(4, 5, 0)
		assert.Equal(t, "4 failures, tried 4 00:30", r.health())

		r.stop()
		r.write("feed.csv", "at\n2000-01-04 00:00:00\n")
		r.start()
		r.until(4, 23, 0)
		assert.Equal(t, "4 failures, tried 4 00:30", r.health(), "a restart is no reason for another try")
		r.until(5, 12, 0)
		assert.Equal(t, "0 failures, tried 5 00:30", r.health())

		r.stop()
		r.until(7, 9, 45)
		r.start()
		r.until(7, 12, 0)
		assert.Equal(t, []string{"1 00:30", "2 00:30", "5 00:30", "7 10:30"}, r.measured())
		assert.Subset(t, r.judged("some"), r.measured())
	})
}

func TestSchedulesFreshnessAndConfigChanges(t *testing.T) {
	const config = `
sources: {broken: "${UNSET}"}
tables:
  elsewhere: {source: broken}
  feed:
    file: feed.csv
    checks:
      - {id: hourly, rule: freshness, field: at, max_age: 9d}
  planned:
    file: feed.csv
    timezone: Asia/Kolkata
    schedule: %s
    checks: [{id: planned, rule: freshness, max_age: 9d}]`
	synctest.Test(t, func(t *testing.T) {
		r := newRig(t, fmt.Sprintf(config, "15 6 * * *"))
		r.until(1, 2, 0)
		r.configure(fmt.Sprintf(config, "0 8,9 * * *"))
		r.until(1, 4, 0)
		assert.Equal(t, []string{"1 00:45", "1 02:30", "1 03:30"}, r.judged("planned"))
		assert.Equal(t, []string{"1 00:00", "1 00:30", "1 01:30", "1 02:30", "1 03:30"}, r.judged("hourly"))
		assert.Equal(t, []string{"1 00:30"}, r.measured(), "a source that is set up wrongly stops no other")
	})
}

func TestATableThatAppearsIsWatched(t *testing.T) {
	url := "duckdb:" + filepath.Join(t.TempDir(), "test.duckdb")
	testenv.Exec(t, url, "CREATE TABLE shops AS SELECT 1 AS n")
	synctest.Test(t, func(t *testing.T) {
		r := newRig(t, `{sources: {main: "`+url+`"}, discover: [{tables: ["*"]}]}`)
		r.until(1, 0, 10)
		assert.Equal(t, []string{"1 00:01"}, r.judged("shops-schema"))
		testenv.Exec(t, url, "CREATE TABLE sales AS SELECT 1 AS n")
		r.until(1, 0, 40)
		assert.Equal(t, []string{"1 00:31"}, r.judged("sales-schema"))
	})
}

func TestWaitingAlertsAreRetried(t *testing.T) {
	var isUp atomic.Bool
	var received atomic.Int32
	receiver := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Connection", "close") // an idle connection would keep the clock from moving
		if isUp.Load() {
			received.Add(1)
		} else {
			w.WriteHeader(http.StatusBadGateway)
		}
	}))
	defer receiver.Close()
	synctest.Test(t, func(t *testing.T) {
		r := newRig(t, `{notify: {webhook: "`+receiver.URL+`"},
			tables: {feed: {file: feed.csv, checks: [{rule: volumetric, comparison: absolute_value, min: 5}]}}}`)
		r.until(1, 0, 35)
		isUp.Store(true)
		r.until(1, 1, 20)
		assert.EqualValues(t, 1, received.Load())
	})
}

func TestASlowJobNeitherPilesUpNorHoldsUpOthers(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var s Scheduler
		var slow, quick atomic.Int32
		for range 6 {
			s.start("run slow", func() { slow.Add(1); time.Sleep(150 * time.Second) })
			s.start("run quick", func() { quick.Add(1) })
			time.Sleep(time.Minute)
		}
		s.jobs.Wait()
		assert.Equal(t, []int32{2, 6}, []int32{slow.Load(), quick.Load()})
	})
}

func TestATimeThatTheClocksSkipIsNotLost(t *testing.T) {
	zone, err := calendar.LoadZone("America/New_York")
	require.NoError(t, err)
	var times []string
	for at := time.Date(2026, 3, 7, 0, 0, 0, 0, zone); len(times) < 3; {
		at = timetable{"30 2 * * *", zone}.next(at)
		times = append(times, at.In(zone).Format(layout))
	}
	assert.Equal(t, []string{"7 02:30", "8 03:30", "9 02:30"}, times)
}
