package runner_test

import (
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/rowcall/rowcall/checks"
	"github.com/rowcall/rowcall/checks/calendar"
	"github.com/rowcall/rowcall/internal/lifecycle"
	"github.com/rowcall/rowcall/internal/notify"
	"github.com/rowcall/rowcall/runner"
	"github.com/rowcall/rowcall/runner/store"
)

// feed is a table that is loaded and checked each morning, with a Slack route and a webhook.
type feed struct {
	t      *testing.T
	runner *runner.Runner
	dir    string
	today  calendar.Day
	rows   map[calendar.Day]int
	url    string
	// header and lines, if set, give the file more columns. lines is told a day and its rows.
	header string
	lines  func(day calendar.Day, rows int) string

	results []checks.Result // of the last run

	lock   sync.Mutex
	slack  []string // the text of each message
	events []string // that the webhook got
}

// usual has a weekly rhythm and a little noise.
func usual(day calendar.Day) int {
	return []int{700, 1000, 1050, 1100, 1050, 1000, 750}[day.Weekday()] + int(day*37%41) - 20
}

// newFeed has ten weeks of rows. With isSwept, the last five were checked, so the store has their counts.
func newFeed(t *testing.T, isSwept bool, entries ...string) *feed {
	t.Parallel()
	f := &feed{t: t, dir: t.TempDir(), today: calendar.Date(2026, time.February, 3), rows: map[calendar.Day]int{}}
	server := httptest.NewServer(http.HandlerFunc(f.receive))
	t.Cleanup(server.Close)
	history, err := store.Open(t.Context(), filepath.Join(f.dir, "history.db"))
	require.NoError(t, err)
	t.Cleanup(func() { _ = history.Close() })
	f.url, f.runner = server.URL, &runner.Runner{Store: history}
	f.configure(entries...)
	for day := f.today - 35; day < f.today; day++ {
		f.rows[day] = usual(day)
	}
	for range 35 {
		if f.rows[f.today], f.today = usual(f.today), f.today+1; isSwept {
			f.run()
		}
	}
	require.Empty(t, f.slack)
	return f
}

func (f *feed) configure(entries ...string) {
	text := fmt.Sprintf(`public_url: https://rowcall.example/
notify: [{name: chat, slack: %s/slack}, {name: hook, webhook: %[1]s/hook}, {name: pager, slack: %[1]s/pager, severity: error, tags: paged}]
tables: {orders: {file: orders.csv, count_field: n, columns: {day: date, n: bigint}, checks: [%s]}}`, f.url, strings.Join(entries, ", "))
	require.NoError(f.t, os.WriteFile(filepath.Join(f.dir, checks.FileName), []byte(text), 0o644))
	config, err := checks.Load(f.dir)
	require.NoError(f.t, err)
	f.runner, err = f.runner.WithConfig(config).Resolve(f.t.Context())
	require.NoError(f.t, err)
}

func (f *feed) receive(_ http.ResponseWriter, r *http.Request) {
	f.lock.Lock()
	defer f.lock.Unlock()
	var body struct {
		Alerts []store.Alert
		Blocks []struct{ Text struct{ Text string } }
	}
	data, _ := io.ReadAll(r.Body)
	_ = json.Unmarshal(data, &body)
	for _, alert := range body.Alerts {
		f.events = append(f.events, fmt.Sprintf("%s %s of %d", alert.Event, alert.Check, alert.Anomaly.Incident))
	}
	if text := r.URL.Path; body.Blocks != nil {
		for _, block := range body.Blocks {
			text += "\n" + block.Text.Text
		}
		f.slack = append(f.slack, text)
	}
}

func (f *feed) now() time.Time { return f.today.UTC().Add(6 * time.Hour) }

// run checks the table as it stands, and returns the statuses.
func (f *feed) run() string {
	f.t.Helper()
	text := "day,n" + f.header + "\n"
	for _, day := range slices.Sorted(maps.Keys(f.rows)) {
		if f.lines != nil {
			text += f.lines(day, f.rows[day])
		} else if f.rows[day] != 0 {
			text += fmt.Sprintf("%s,%d\n", day, f.rows[day])
		}
	}
	require.NoError(f.t, os.WriteFile(filepath.Join(f.dir, "orders.csv"), []byte(text), 0o644))
	report, err := f.runner.Run(f.t.Context(), checks.Selector{}, checks.Moment{Clock: f.now()})
	require.NoError(f.t, err)
	require.NoError(f.t, report.Err)
	require.NoError(f.t, report.Undelivered)
	var statuses []string
	f.results = report.Results
	for _, result := range report.Results {
		if statuses = append(statuses, string(result.Status)); result.Status != checks.Pass {
			f.t.Log(result.Check, result.Status, result.Message)
		}
	}
	return strings.Join(statuses, " ")
}

// load moves on a day, with a share of the usual rows, and runs the checks.
func (f *feed) load(share float64) string {
	f.t.Helper()
	f.rows[f.today] = int(share * float64(usual(f.today)))
	f.today++
	return f.run()
}

// expect loads so many days, each of which must give the statuses.
func (f *feed) expect(days int, share float64, statuses string) {
	f.t.Helper()
	for i := range days {
		require.Equal(f.t, statuses, f.load(share), "day %d of %d", i+1, days)
	}
}

func (f *feed) repair() {
	for day := range f.rows {
		f.rows[day] = usual(day)
	}
}

func (f *feed) set(status checks.AnomalyStatus, id int64) []lifecycle.Anomaly {
	f.t.Helper()
	changed, err := f.runner.ChangeAnomalies(f.t.Context(), lifecycle.Change{Now: f.now(), By: "ops", Status: status}, id)
	require.NoError(f.t, err)
	require.NoError(f.t, notify.Deliver(f.t.Context(), f.runner.Store, f.runner.Config.Notify, nil, f.now))
	return changed
}

func (f *feed) mute(days int) {
	_, err := f.runner.Store.AddMute(f.t.Context(), lifecycle.Mute{
		Tables: []string{"orders"}, From: f.now(), Until: f.now().AddDate(0, 0, days).Add(time.Hour), Reason: "planned",
	})
	require.NoError(f.t, err)
}

// anomalies returns each one's status and incident, oldest first.
func (f *feed) anomalies() string {
	found, err := f.runner.Store.Anomalies(f.t.Context(), store.AnomalyQuery{})
	require.NoError(f.t, err)
	var all []string
	for _, a := range slices.Backward(found) {
		text := fmt.Sprintf("%s in %d", a.Status, a.Incident)
		if a.Open() && a.Ongoing {
			text += " ongoing"
		}
		all = append(all, text)
	}
	return strings.Join(all, ", ")
}
