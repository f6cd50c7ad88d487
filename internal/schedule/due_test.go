package schedule

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rowcall/rowcall/checks"
	"github.com/rowcall/rowcall/runner/store"
)

const dailyRows = "rule: volumetric, field: at, comparison: absolute_value, min: 1"

// load gives the feed a row at noon on each day up to one of January.
func (r *rig) load(through int) {
	text := "at\n"
	for day := -9; day <= through; day++ {
		text += time.Date(2000, 1, day, 12, 0, 0, 0, time.UTC).Format(time.RFC3339) + "\n"
	}
	r.write("feed.csv", text)
}

// watching returns a rig that is stopped, whose feed has the checks and is loaded through a day.
func watching(t *testing.T, through int, keys string) *rig {
	r := newRig(t, "tables: {feed: {file: feed.csv}}")
	r.stop()
	r.load(through)
	r.configure("tables: {feed: {file: feed.csv, " + keys + "}}")
	return r
}

func (r *rig) pipeline(environment string) {
	own := *r.runner.Load()
	own.Environment = environment
	report, err := own.Run(r.Context(), checks.Selector{}, checks.Moment{Clock: time.Now()})
	require.NoError(r, err)
	require.NoError(r, report.Err)
}

func (r *rig) anomalies() (statuses []checks.AnomalyStatus) {
	found, err := r.store.Anomalies(r.Context(), store.AnomalyQuery{})
	require.NoError(r, err)
	for _, anomaly := range found {
		statuses = append(statuses, anomaly.Status)
	}
	return statuses
}

func TestEachCheckRunsWhenItHasSomethingNewToJudge(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := watching(t, 9, `timezone: Europe/Berlin, checks: [
			{id: daily, `+dailyRows+`},
			{id: delayed, delay: 3h, `+dailyRows+`},
			{id: late, late_by: 26h, `+dailyRows+`},
			{id: workdays, exclude: [saturday, sunday], `+dailyRows+`},
			{id: weekly, rule: time_distribution_size, field: at, interval: weekly, lookback: 1, min: 1},
			{id: all-days, rule: time_distribution_size, field: at, interval: daily, min: 1},
			{id: hourly, rule: time_distribution_size, field: at, interval: hourly, lookback: 1, max: 5},
			{id: whole, rule: share, condition: at != null, min: 50},
			{id: brisk, rule: freshness, field: at, max_age: 30m}]`)
		r.until(1, 12, 0) // a Saturday
		r.start()
		r.until(1, 13, 40)
		assert.Equal(t, []string{"1 12:00", "1 12:30", "1 13:30"}, r.judged("hourly"))
		assert.Equal(t, []string{"1 12:00", "1 12:15", "1 12:30", "1 12:45", "1 13:00", "1 13:15", "1 13:30"}, r.judged("brisk"))
		r.stop()
		r.until(2, 0, 10)
		r.start()
		r.until(2, 5, 10)
		r.stop()
		r.until(3, 9, 0)
		r.start()
		r.until(3, 9, 10)
		for check, want := range map[string][]string{
			"daily":    {"1 12:00", "2 05:00", "3 09:00"},
			"all-days": {"1 12:00", "2 05:00", "3 09:00"},
			"whole":    {"1 12:00", "2 05:00", "3 09:00"},
			"delayed":  {"1 12:00", "2 02:00", "3 09:00"},
			"late":     {"1 12:00", "2 01:00", "3 09:00"},
			"workdays": {"1 12:00"},
			"weekly":   {"1 12:00", "3 09:00"},
		} {
			assert.Equal(t, want, r.judged(check), check)
		}
	})
}

func TestErrorsAreRetriedAndRepairsNoticed(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := watching(t, 0, "checks: [{id: daily, "+dailyRows+"}]")
		require.NoError(t, os.Remove(filepath.Join(r.dir, "feed.csv")))
		r.until(2, 6, 0)
		r.start()
		r.until(2, 7, 0)
		r.load(0)
		r.until(2, 10, 0)
		assert.Equal(t, []checks.AnomalyStatus{checks.AnomalyActive}, r.anomalies())
		r.load(1)
		r.until(2, 16, 0)
		assert.Equal(t, []string{"2 06:00", "2 06:30", "2 07:30", "2 09:30", "2 12:30"}, r.judged("daily"))
		assert.Equal(t, []checks.AnomalyStatus{checks.AnomalyResolved}, r.anomalies())
	})
}

func TestACheckIsLeftToItsPipelineUntilThatStops(t *testing.T) {
	for _, environment := range []string{"", "prod"} {
		synctest.Test(t, func(t *testing.T) {
			r := watching(t, 0, "checks: [{id: daily, "+dailyRows+"}]")
			for day := 1; day <= 4; day++ {
				r.until(day, 9, 0)
				r.load(day - 1)
				if r.pipeline(environment); day == 3 {
					r.start()
				}
			}
			r.until(5, 14, 0)
			assert.Empty(t, r.anomalies())
			r.until(5, 15, 10)
			assert.Equal(t, []string{"1 09:00", "2 09:00", "3 09:00", "4 09:00", "5 15:00"}, r.judged("daily"))
			assert.Equal(t, []checks.AnomalyStatus{checks.AnomalyActive}, r.anomalies())
		})
	}
}

func TestOneRunIsNoPipelineAndIsNotRepeated(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := watching(t, 0, "checks: [{id: daily, "+dailyRows+"}]")
		r.until(1, 3, 0)
		r.pipeline("")
		r.start()
		r.until(2, 3, 0) // The nightly load comes, and nothing calls run.
		r.load(1)
		r.until(2, 7, 0)
		assert.Equal(t, []string{"1 03:00", "2 06:00"}, r.judged("daily"))
		assert.Empty(t, r.anomalies())
	})
}

func TestAChangedCheckSoonJudgesAgainWhatItLastJudged(t *testing.T) {
	for schedule, want := range map[string][]string{"": {"2 06:00", "3 02:01"}, "schedule: 0 9 * * *,": {"2 09:00", "3 02:01"}} {
		synctest.Test(t, func(t *testing.T) {
			keys := schedule + "checks: [{id: daily, " + dailyRows + ", max: %d}]"
			r := watching(t, 1, fmt.Sprintf(keys, 5))
			r.until(2, 6, 0)
			r.start()
			r.until(3, 2, 0) // The rows of the 2nd have yet to come.
			r.configure("tables: {feed: {file: feed.csv, " + fmt.Sprintf(keys, 9) + "}}")
			r.until(3, 3, 0)
			assert.Equal(t, want, r.judged("daily"))
			assert.Empty(t, r.anomalies())
		})
	}
}
