package rules_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"sort"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rowcall/rowcall/checks"
	"github.com/rowcall/rowcall/checks/calendar"
	"github.com/rowcall/rowcall/checks/infer"
	"github.com/rowcall/rowcall/checks/measure"
	"github.com/rowcall/rowcall/checks/rules"
)

const day = 24 * time.Hour

var (
	berlin, _ = calendar.LoadZone("Europe/Berlin")
	german, _ = calendar.HolidaysOf("DE")
	// The weeks after it hold a change of clocks, Easter and May Day.
	watchedFrom = time.Date(2026, 3, 9, 0, 20, 0, 0, berlin)
)

// madeUp is a kind of feed.
type madeUp struct {
	name   string
	rate   func(t time.Time) float64                 // rows in an hour, which come by chance
	once   func(t time.Time, r *rand.Rand) time.Time // or a day's one row, or zero
	loaded func(t time.Time) time.Time               // when a row reaches the table; nil for at once
	isDate bool

	learning         time.Duration // in which runs may raise false alarms while they learn the loading
	caught, unstored time.Duration // the longest that a stop may pass, with a store and without; 0 if it needs one
}

func isWorking(t time.Time) bool {
	return t.Weekday() != time.Saturday && t.Weekday() != time.Sunday && !german.Has(calendar.DayOf(t, berlin))
}

func steady(rate float64) func(time.Time) float64 { return func(time.Time) float64 { return rate } }

func office(t time.Time) float64 {
	switch {
	case !isWorking(t) || t.Hour() < 8 || t.Hour() > 17:
		return 0
	case t.Hour() == 8 || t.Hour() == 17:
		return 0.7
	}
	return 8
}

func nextMorning(t time.Time) time.Time {
	next := calendar.DayOf(t, berlin) + 1
	return next.Start(berlin).Add(3*time.Hour + time.Duration(next*37%120)*time.Minute)
}

func on(isDue func(time.Time) bool) func(time.Time, *rand.Rand) time.Time {
	return func(t time.Time, r *rand.Rand) time.Time {
		if !isDue(t) {
			return time.Time{}
		}
		return t.Add(2*time.Hour + time.Duration(r.IntN(180))*time.Minute)
	}
}

func daily7(time.Time) bool { return true }

var feeds = []madeUp{
	{name: "stream", rate: steady(12), caught: 4 * time.Hour, unstored: 36 * time.Hour},
	{name: "two an hour", rate: steady(2), caught: 14 * time.Hour, unstored: 42 * time.Hour},
	{
		name: "slow weekends", caught: 3 * day, unstored: 4 * day,
		rate: func(t time.Time) float64 {
			if isWorking(t) {
				return 4
			}
			return 0.35
		},
	},
	{name: "seven a day", rate: steady(0.3), caught: 3 * day, unstored: 4 * day},
	{name: "one in two days", rate: steady(0.02), caught: 40 * day, unstored: 40 * day},
	{
		name: "working days, and a month end at the weekend", loaded: nextMorning, caught: 6 * day, unstored: 6 * day,
		rate: func(t time.Time) float64 {
			if isWorking(t) || t.Month() == time.February && t.Day() == 28 {
				return 12
			}
			return 0
		},
	},
	{name: "office", rate: office, caught: 5 * day, unstored: 6 * day},
	{name: "nightly batch", rate: steady(12), loaded: nextMorning, caught: 36 * time.Hour, unstored: 36 * time.Hour},
	{name: "office in a nightly batch", rate: office, loaded: nextMorning, caught: 6 * day, unstored: 6 * day},
	{
		name: "every six hours", rate: steady(12), learning: day, caught: 12 * time.Hour,
		loaded: func(t time.Time) time.Time { return t.Truncate(6 * time.Hour).Add(6*time.Hour + 30*time.Minute) },
	},
	{
		name: "batch on weekdays", rate: steady(12), learning: 15 * day, caught: 4 * day,
		loaded: func(t time.Time) time.Time {
			for t = nextMorning(t); t.Weekday() == time.Saturday || t.Weekday() == time.Sunday; {
				t = nextMorning(t)
			}
			return t
		},
	},
	{name: "daily load", once: on(daily7), caught: 2 * day, unstored: 2 * day},
	{name: "dates", once: on(daily7), loaded: nextMorning, isDate: true, caught: 36 * time.Hour, unstored: 36 * time.Hour},
	{name: "working dates", once: on(isWorking), loaded: nextMorning, isDate: true, caught: 6 * day, unstored: 6 * day},
	{name: "weekly", once: on(func(t time.Time) bool { return t.Weekday() == time.Wednesday }), caught: 8 * day, unstored: 8 * day},
	{name: "monthly", once: on(func(t time.Time) bool { return t.Day() == 1 }), caught: 33 * day, unstored: 33 * day},
	{name: "1st and 15th", once: on(func(t time.Time) bool { return t.Day() == 1 || t.Day() == 15 }), caught: 22 * day, unstored: 22 * day},
}

// rows returns the times of a feed's rows, oldest first.
func (f madeUp) rows(seed uint64, from, to time.Time) (times []time.Time) {
	r := rand.New(rand.NewPCG(seed, 1))
	for t := calendar.Daily.Floor(from, berlin); t.Before(to); t = t.Add(time.Hour) {
		if f.once != nil && t.Hour() == 0 {
			if at := f.once(t, r); !at.IsZero() {
				times = append(times, at)
			}
		} else if f.rate != nil {
			for part := r.ExpFloat64() / f.rate(t); part < 1; part += r.ExpFloat64() / f.rate(t) {
				times = append(times, t.Add(time.Duration(part*float64(time.Hour))))
			}
		}
	}
	return times
}

// watch runs a check on a feed.
type watch struct {
	madeUp
	check    *checks.Check
	times    []time.Time
	segments []measure.Tally // the hours or dates that have rows
	hasStore bool
	past     rules.Past
}

func newWatch(t *testing.T, f madeUp, times []time.Time, keys string) *watch {
	text := "{timezone: Europe/Berlin, holidays: DE, tables: {orders: {file: x.csv, checks: [{id: it, rule: freshness, field: ts, bounds: inferred, " + keys + "}]}}}"
	config, err := checks.LoadEdited("rowcall.yaml", map[string][]byte{"rowcall.yaml": []byte(text)})
	require.NoError(t, err)
	w, grain := &watch{madeUp: f, check: config.Check("it"), times: times}, calendar.Hourly
	if f.isDate {
		grain = calendar.Daily
	}
	for _, at := range times {
		w.segments = append(w.segments, measure.Tally{Start: at, Rows: 1})
	}
	w.segments = measure.Tallies(w.segments).RollUp(grain, berlin)
	return w
}

// run judges the rows that were loaded by the clock, and by the time at which the feed stopped.
func (w *watch) run(clock, stop time.Time) rules.Finding {
	loaded := sort.Search(len(w.times), func(i int) bool {
		at := w.times[i]
		if w.loaded != nil {
			at = w.loaded(at)
		}
		return at.After(clock) || at.After(stop)
	})
	all := measure.Answer{Field: measure.Field{Zone: berlin, IsDate: w.isDate}, Segments: w.segments}
	newest, end := measure.Answer{Field: all.Field}, time.Time{}
	if loaded > 0 {
		if newest.Newest, end = &w.times[loaded-1], w.times[loaded-1].Add(time.Second); w.isDate {
			newest.Newest = new(calendar.Daily.Floor(end, berlin))
		}
	}
	c := w.check.Case(checks.Moment{Clock: clock})
	c.Past = w.past
	finding := c.Judge(rules.Facts{
		Answers: []measure.Answer{newest, all.Narrow(c.Needs().Queries[1], end)},
		Ask: func(queries ...measure.Query) []measure.Answer {
			days := all.Narrow(queries[0], end)
			days.Segments = days.Segments.RollUp(calendar.Daily, berlin)
			return []measure.Answer{days}
		},
	})
	if w.hasStore && finding.Loading != nil {
		w.past.Loading, w.past.JudgedSince = *finding.Loading, calendar.DayOf(watchedFrom, berlin)
	}
	return finding
}

// timeToFail stops a copy of the feed, and runs it each hour until it fails.
func (w watch) timeToFail(stop time.Time) (passed time.Duration) {
	for passed < 100*day && w.run(stop.Add(passed), stop).Status != rules.Fail {
		passed += time.Hour
	}
	return passed
}

var never = watchedFrom.AddDate(10, 0, 0)

// TestMadeUpFeeds runs each feed every hour for eight weeks, and stops it at twelve times. With -v it prints the figures.
func TestMadeUpFeeds(t *testing.T) {
	for i, f := range feeds {
		for hasStore, within := range map[bool]time.Duration{true: f.caught, false: f.unstored} {
			if within == 0 {
				continue
			}
			t.Run(fmt.Sprintf("%s, store %v", f.name, hasStore), func(t *testing.T) {
				t.Parallel()
				w := newWatch(t, f, f.rows(uint64(i), watchedFrom.AddDate(0, -8, 0), watchedFrom.AddDate(0, 3, 0)), "")
				w.hasStore = hasStore
				var alarms, whileLearning int
				var delays []time.Duration
				for hour, last := 0, rules.Pass; hour < 8*7*24; hour++ {
					clock := watchedFrom.Add(time.Duration(hour) * time.Hour)
					finding := w.run(clock, never)
					switch {
					case finding.Status == rules.Pass || finding.Status == last:
					case clock.Sub(watchedFrom) < f.learning:
						whileLearning++
					default:
						alarms++
						t.Log(clock, finding.Message)
					}
					if last = finding.Status; hour >= 3*7*24 && hour%67 == 0 {
						delays = append(delays, w.timeToFail(clock))
					}
				}
				slices.Sort(delays)
				t.Logf("false alarms: %d, and %d while learning; a stop fails after %s, at worst %s", alarms, whileLearning, delays[len(delays)/2], slices.Max(delays))
				assert.Zero(t, alarms)
				assert.LessOrEqual(t, slices.Max(delays), within)
			})
		}
	}
}

func feedNamed(name string) madeUp {
	return feeds[slices.IndexFunc(feeds, func(f madeUp) bool { return f.name == name })]
}

func TestADeadFeedNeverBecomesOrdinary(t *testing.T) {
	for _, f := range feeds {
		for _, age := range []time.Duration{3 * day, 10 * day, 25 * day, 200 * day} {
			w := newWatch(t, f, f.rows(1, watchedFrom.Add(-age), watchedFrom), "")
			hasFailed := false
			for passed := time.Duration(0); passed < 500*day; passed += 13*time.Hour + passed/20 {
				finding := w.run(watchedFrom.Add(passed), watchedFrom)
				require.False(t, hasFailed && finding.Status != rules.Fail, "%s of %s, after %s: %s", f.name, age, passed, finding.Message)
				hasFailed = finding.Status == rules.Fail
			}
			assert.True(t, hasFailed, f.name)
		}
	}
}

func TestAnOfficeThatStopsAtNoonFailsThatDay(t *testing.T) {
	f, noon := feedNamed("office"), time.Date(2026, 3, 10, 12, 0, 0, 0, berlin)
	w := newWatch(t, f, f.rows(1, noon.AddDate(0, -2, 0), noon), "")
	assert.LessOrEqual(t, w.timeToFail(noon), 6*time.Hour)
}

func TestADailyRunCatchesTheLoadThatItFollows(t *testing.T) {
	for _, name := range []string{"nightly batch", "dates"} {
		f := feedNamed(name)
		w := newWatch(t, f, f.rows(1, watchedFrom.AddDate(0, -2, 0), watchedFrom.AddDate(0, 1, 0)), "")
		w.hasStore = true
		morning := watchedFrom.Add(6 * time.Hour)
		for range 5 {
			morning = morning.Add(day)
			require.Equal(t, rules.Pass, w.run(morning, never).Status, name)
		}
		assert.Equal(t, rules.Pass, w.run(morning.Add(12*time.Hour), never).Status, name)
		assert.Equal(t, rules.Fail, w.run(morning.Add(day), morning).Status, name)
	}
}

func TestWhatInferredFreshnessSays(t *testing.T) {
	var times []time.Time
	for at := time.Date(2026, 1, 5, 0, 30, 0, 0, berlin); at.Before(watchedFrom.AddDate(0, 0, 7)); at = at.Add(time.Hour) {
		times = append(times, at)
	}
	tuesday := func(hour int) time.Time { return time.Date(2026, 3, 10, hour, 0, 0, 0, berlin) }
	for _, c := range []struct {
		keys        string
		times       []time.Time
		stop, clock time.Time
		want        string
	}{
		{"", times, tuesday(10), tuesday(13), "fail: Table 'orders' is stale: its newest 'ts' is 2026-03-10 08:30:00 UTC, and a newer one was due by 2026-03-10 11:00:00 UTC: it nearly always has one by Tuesday 11:00 CET"},
		{"", times, tuesday(0), tuesday(15), "pass: Table 'orders' is fresh: its newest 'ts' is 2026-03-09 22:30:00 UTC, and a newer one is due by 2026-03-11 08:00:00 UTC: it nearly always has one by Tuesday 01:00 CET, which may come with a nightly load"},
		{"late_by: 2h", times, tuesday(0), tuesday(5), "fail: Table 'orders' is stale: its newest 'ts' is 2026-03-09 22:30:00 UTC, and a newer one was due by 2026-03-10 03:00:00 UTC: it nearly always has one by Tuesday 01:00 CET, and loading takes up to 2h"},
		{"exclude: 03-10", times, tuesday(10), tuesday(23), "pass: Table 'orders' is fresh: its newest 'ts' is 2026-03-10 08:30:00 UTC, and a newer one is due by 2026-03-12 08:00:00 UTC: it nearly always has one by Wednesday 01:00 CET, which may come with a nightly load"},
		{"", times[len(times)-300:], never, tuesday(1), "skipped: Table 'orders' has too little history to learn its silences from, which takes rows on four days, the first and last 21 days apart: its newest 'ts' is 2026-03-09 23:30:00 UTC"},
		{"", nil, never, tuesday(1), "fail: Table 'orders' is stale: no row has a usable 'ts'"},
	} {
		finding := newWatch(t, madeUp{}, c.times, c.keys).run(c.clock, c.stop)
		assert.Equal(t, c.want, string(finding.Status)+": "+finding.Message)
	}

	w := newWatch(t, madeUp{}, times[len(times)-300:], "")
	w.past = rules.Past{JudgedSince: calendar.Date(2026, 3, 1), Loading: infer.Loading{Seen: tuesday(0)}}
	finding := w.run(tuesday(1), never)
	assert.Equal(t, rules.Fail, finding.Status)
	assert.Contains(t, finding.Message, "its history was lost")
}

func TestInferredFreshnessNeedsAFieldAndNoMaxAge(t *testing.T) {
	for keys, want := range map[string]string{"": "need field", "field: ts, max_age: 1h": "max_age"} {
		text := "tables: {orders: {file: x.csv, checks: [{rule: freshness, bounds: inferred, " + keys + "}]}}"
		_, err := checks.LoadEdited("rowcall.yaml", map[string][]byte{"rowcall.yaml": []byte(text)})
		mistakes := checks.MistakesIn(err)
		require.Len(t, mistakes, 1)
		assert.Contains(t, mistakes[0].Message, want)
	}
}
