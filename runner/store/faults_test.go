//go:build unix

package store_test

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"os/exec"
	"os/signal"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rowcall/rowcall/checks"
	"github.com/rowcall/rowcall/runner/store"
	"github.com/rowcall/rowcall/runner/store/storetest"
)

const faultTables, faultFailures = 41, 3

// TestMain lets the test binary serve as another process on the same store.
func TestMain(m *testing.M) {
	job := os.Getenv("STORE_TEST_JOB")
	if job == "" {
		os.Exit(m.Run())
	}
	if err := work(context.Background(), job, os.Getenv("STORE_TEST_LOCATION")); err != nil {
		fmt.Println(err)
		os.Exit(1)
	}
}

// work waits for its standard input to close, and prints a line for each thing that it has done.
func work(ctx context.Context, job, location string) error {
	fmt.Println("ready")
	_, _ = io.Copy(io.Discard, os.Stdin)
	job, limit, limited := strings.Cut(job, " ")
	if limited {
		size := must(strconv.ParseUint(limit, 10, 64))
		signal.Ignore(syscall.SIGXFSZ)
		if err := syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: size, Max: size}); err != nil {
			return err
		}
	}
	s, err := store.Open(ctx, location)
	if err != nil {
		return err
	}
	defer func() { _ = s.Close() }()
	switch job {
	case "once":
		return recordDay(ctx, s, 0)
	case "claim":
		claim := must(s.ClaimTables(ctx, []string{"orders"}))
		defer claim.Release()
		fmt.Println(claim.Won)
		time.Sleep(time.Hour)
	}
	// A server may still be committing for a killed process. An empty batch waits for that.
	err = s.Record(ctx, &store.Batch{})
	for day := recordedDays(ctx, s); err == nil; day++ {
		err = recordDay(ctx, s, day)
	}
	return err
}

func recordDay(ctx context.Context, s *store.Store, day int) error {
	b := storetest.Batch(faultTables, at(day, 6))
	b.Routes = []*checks.Route{{Name: "all", Webhook: "http://localhost"}}
	for i := range b.Results { // Each day then raises its own anomalies.
		b.Results[i].Relation += strconv.Itoa(day)
	}
	b.Attempts = append(b.Attempts, store.Attempt{Table: "gone", Err: "missing"})
	err := s.Record(ctx, b)
	if err == nil {
		fmt.Println("recorded")
	}
	return err
}

func recordedDays(ctx context.Context, s *store.Store) int {
	return len(must(s.Measurements(ctx, store.MeasurementQuery{Tables: []string{storetest.Batch(1, at(1, 0)).Counts[0].Table}})))
}

// assertWhole holds every kind of row against the number of batches and of the days that they were on.
func assertWhole(t *testing.T, f *fixture, batches, days int) {
	ctx := t.Context()
	assert.Equal(t, batches*faultTables*3, len(must(f.Results(ctx, store.ResultQuery{}))))
	assert.Equal(t, days*faultTables, len(must(f.Measurements(ctx, store.MeasurementQuery{}))))
	assert.Equal(t, batches, len(must(f.Counts(ctx, storetest.Batch(faultTables, f.now).Counts[faultTables-1].Series, march(9999), 9999))))
	assert.Equal(t, batches, must(f.Health(ctx, time.Now()))["gone"].Failures)
	anomalies := must(f.Anomalies(ctx, store.AnomalyQuery{}))
	require.Equal(t, days*faultFailures, len(anomalies))
	for _, a := range anomalies {
		assert.Equal(t, batches/days, a.Seen)
	}
	assert.Equal(t, len(anomalies)+min(batches/3, 1), must(f.Backlogs(ctx))["all"].Alerts)
}

type child struct {
	*exec.Cmd
	gate  io.Closer
	lines *bufio.Scanner
}

func spawn(t *testing.T, job, location string) child {
	cmd := exec.CommandContext(t.Context(), os.Args[0])
	cmd.Env = append(os.Environ(), "STORE_TEST_JOB="+job, "STORE_TEST_LOCATION="+location)
	c := child{cmd, must(cmd.StdinPipe()), bufio.NewScanner(must(cmd.StdoutPipe()))}
	require.NoError(t, cmd.Start())
	require.Equal(t, "ready", c.next())
	return c
}

func (c child) begin() child {
	_ = c.gate.Close()
	return c
}

func (c child) next() string {
	c.lines.Scan()
	return c.lines.Text()
}

// finish returns the rest of the output, once the process has ended.
func (c child) finish() (output string) {
	for c.lines.Scan() {
		output += c.lines.Text() + "\n"
	}
	_ = c.Wait()
	return output
}

func TestThirtyTwoProcessesOnANewStore(t *testing.T) {
	onLocations(t, func(t *testing.T, location string) {
		var children []child
		for range 32 {
			children = append(children, spawn(t, "once", location))
		}
		for _, c := range children {
			c.begin()
		}
		for _, c := range children {
			assert.Equal(t, "recorded\n", c.finish())
		}
		assertWhole(t, open(t, location), 32, 1)
	})
}

func TestKillAtRandomMoments(t *testing.T) {
	onLocations(t, func(t *testing.T, location string) {
		const kills = 40
		random := rand.New(rand.NewPCG(1, 2))
		confirmed := 0
		for i := range kills {
			c := spawn(t, "forever", location).begin()
			if i < kills/2 { // while it starts and migrates
				time.Sleep(time.Duration(i) * time.Millisecond)
			} else {
				require.Equal(t, "recorded", c.next())
				confirmed++
				time.Sleep(time.Duration(random.Int64N(int64(20 * time.Millisecond))))
			}
			require.NoError(t, c.Process.Kill())
			output := c.finish()
			require.Empty(t, strings.ReplaceAll(output, "recorded\n", ""))
			confirmed += strings.Count(output, "recorded")
		}
		f := open(t, location)
		f.run()
		days := recordedDays(t.Context(), f.Store)
		assert.GreaterOrEqual(t, days, confirmed)
		assertWhole(t, f, days, days)
	})
}

func TestAKilledClaimBlocksNothing(t *testing.T) {
	onStores(t, func(t *testing.T, f *fixture) {
		c := spawn(t, "claim", f.location).begin()
		require.Equal(t, "[orders]", c.next())
		assert.Empty(t, won(t, f, "orders"))
		require.NoError(t, c.Process.Kill())
		c.finish()
		require.Eventually(t, func() bool { return len(won(t, f, "orders")) == 1 }, time.Minute, time.Millisecond)
	})
}

func TestFullDisk(t *testing.T) {
	for _, limit := range []int{0, 1000, 50_000, 800_000, 1_500_000} {
		location := sqlitePath(t)
		output := spawn(t, fmt.Sprint("forever ", limit), location).begin().finish()
		require.Regexp(t, `store.*(disk I/O error|disk is full)`, output)
		days := strings.Count(output, "recorded")
		assert.Equal(t, limit >= 800_000, days > 0)
		f := open(t, location)
		assertWhole(t, f, days, days)
		f.run(volume(1, checks.Fail))
	}
}

// The last thing that Record writes fails, as it would on a Postgres whose disk has filled.
func TestFailureAtTheLastWrite(t *testing.T) {
	onStores(t, func(t *testing.T, f *fixture) {
		require.Equal(t, "recorded\n", spawn(t, "once", f.location).begin().finish())
		execSQL(t, f.location, "ALTER TABLE rowcall_outbox RENAME TO away")
		require.Contains(t, spawn(t, "forever", f.location).begin().finish(), "rowcall_outbox")
		execSQL(t, f.location, "ALTER TABLE away RENAME TO rowcall_outbox")
		assertWhole(t, f, 1, 1)
	})
}

func TestClaimRemovesLockFilesOfKilledProcesses(t *testing.T) {
	f := open(t, sqlitePath(t))
	live := must(f.ClaimTables(t.Context(), []string{"a"}))
	defer live.Release()
	left := f.location + "-locks/1234"
	require.NoError(t, os.WriteFile(left, nil, 0o666))

	next := must(f.ClaimTables(t.Context(), []string{"a", "b"}))
	defer next.Release()
	assert.Equal(t, []string{"b"}, next.Won)
	assert.NoFileExists(t, left)
}
