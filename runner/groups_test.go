package runner_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rowcall/rowcall/checks"
	"github.com/rowcall/rowcall/checks/calendar"
)

const (
	eachInferred = "{id: inferred, rule: volumetric, field: day, bounds: inferred, group_by: country}"
	eachMedian   = "{id: median, rule: weekday_median, field: day, group_by: country}"
	eachBounded  = "{id: bounded, rule: volumetric, field: day, comparison: absolute_value, min: 10, group_by: country}"
	eachDay      = "{id: daily, rule: time_distribution_size, field: day, interval: daily, min: 10, lookback: 1, group_by: country}"
	eachSegment  = "{id: segments, rule: time_distribution_size, field: day, interval: daily, bounds: inferred, lookback: 1, group_by: country}"
	eachRecent   = "{id: fresh, rule: freshness, field: day, max_age: 20h, group_by: country}"
	eachSilence  = "{id: silence, rule: freshness, field: day, bounds: inferred, group_by: country}"
)

// countries splits a feed's rows. The function that it returns scales one country from today on.
func (f *feed) countries() (scale func(country string, by float64)) {
	type change struct {
		country string
		from    calendar.Day
		by      float64
	}
	var changes []change
	f.header, f.lines = ",country", func(day calendar.Day, rows int) (text string) {
		for country, share := range map[string]float64{"US": 0.5, "DE": 0.25, "FR": 0.1, "GB": 0.1, "JP": 0.05} {
			by := 1.0
			for _, c := range changes {
				if c.country == country && day >= c.from {
					by = c.by
				}
			}
			if n := int(float64(rows) * share * by); n > 0 {
				text += fmt.Sprintf("%s,%d,%s\n", day, n, country)
			}
		}
		return text
	}
	return func(country string, by float64) {
		if changes = append(changes, change{country, f.today, by}); country == "" {
			changes = nil
		}
	}
}

func eachAlone(t *testing.T, test func(t *testing.T, f *feed, scale func(string, float64)), entries ...string) {
	for _, entry := range entries {
		eachSet(t, func(t *testing.T, f *feed, _ []string) { test(t, f, f.countries()) }, []string{entry})
	}
}

func TestAGroupThatVanishedFailsUntilItReturns(t *testing.T) {
	eachAlone(t, func(t *testing.T, f *feed, scale func(string, float64)) {
		f.expect(2, 1, "pass")
		scale("JP", 0)
		f.load(1)
		f.expect(80, 1, "fail") // longer than any of them reads
		require.Len(t, f.results[0].Groups, 1)
		assert.Equal(t, `country = "JP"`, f.results[0].Groups[0].Group.String())
		assert.Equal(t, "active in 1 ongoing", f.anomalies())
		require.Len(t, f.slack, 1)
		assert.Contains(t, f.slack[0], `"JP"`)

		scale("JP", 1)
		f.expect(2, 1, "pass")
		assert.NotContains(t, f.anomalies(), "ongoing")
	}, eachInferred, eachMedian, eachBounded, eachDay, eachSegment, eachRecent, eachSilence)
}

func TestAGroupThatWasAcceptedAsGoneIsForgotten(t *testing.T) {
	eachAlone(t, func(t *testing.T, f *feed, scale func(string, float64)) {
		f.expect(1, 1, "pass")
		scale("JP", 0)
		f.load(1)
		f.expect(1, 1, "fail")
		f.set(checks.AnomalyAccepted, 1)
		f.expect(1, 1, "pass")
		f.set(checks.AnomalyActive, 1)
		f.expect(1, 1, "fail")
		f.set(checks.AnomalyAccepted, 1)
		f.expect(10, 1, "pass")

		scale("FR", 0)
		f.load(1)
		f.expect(1, 1, "fail")
		assert.Equal(t, 1, f.results[0].GroupsFailed)
		assert.Contains(t, f.results[0].Message, `"FR"`)
	}, eachInferred, eachMedian, eachBounded, eachDay, eachSegment, eachRecent, eachSilence)
}

func TestARepairedGroupResolvesItsAnomaly(t *testing.T) {
	eachAlone(t, func(t *testing.T, f *feed, scale func(string, float64)) {
		scale("JP", 0)
		f.expect(9, 1, "fail")
		scale("JP", 1)
		f.expect(3, 1, "pass")
		assert.Equal(t, "active in 1", f.anomalies(), "its days are still wrong")
		scale("", 0)
		f.expect(1, 1, "pass")
		assert.Equal(t, "resolved in 1", f.anomalies())
		assert.Len(t, f.slack, 2)
	}, eachInferred, eachMedian, eachBounded, eachDay, eachSegment)
}

func TestDiscardingOneGroupDoesNotCoverAnother(t *testing.T) {
	eachAlone(t, func(t *testing.T, f *feed, scale func(string, float64)) {
		scale("JP", 0)
		f.expect(1, 1, "fail")
		f.set(checks.AnomalyDiscarded, 1)
		assert.Equal(t, "warn", f.run())
		f.today--
		scale("GB", 0)
		f.today++
		assert.Equal(t, "fail", f.run())
	}, eachInferred, eachBounded, eachDay, eachRecent)
}

func TestGroupsThatMoveTogetherAreOneFinding(t *testing.T) {
	eachAlone(t, func(t *testing.T, f *feed, _ func(string, float64)) {
		for _, share := range []float64{0.4, 0, 3} {
			f.expect(1, share, "fail")
			assert.Empty(t, f.results[0].Groups, f.results[0].Message)
			assert.Contains(t, f.results[0].Message, "moved together")
			f.repair()
		}
	}, eachInferred, eachSegment)
}

func TestManySmallGroupsCannotOutvoteTheTotal(t *testing.T) {
	eachAlone(t, func(t *testing.T, f *feed, scale func(string, float64)) {
		for _, country := range []string{"JP", "GB", "FR"} {
			scale(country, 0)
		}
		f.expect(1, 1, "fail")
		assert.Equal(t, 3, f.results[0].GroupsFailed)
	}, eachInferred)
}

func TestAGroupsNewLevelIsAcceptedAndGuarded(t *testing.T) {
	eachAlone(t, func(t *testing.T, f *feed, scale func(string, float64)) {
		scale("JP", 3)
		f.expect(2, 1, "fail")
		f.set(checks.AnomalyAccepted, 1)
		f.expect(4, 1, "pass")
		scale("JP", 1)
		f.expect(1, 1, "fail")
		assert.True(t, strings.Contains(f.results[0].Message, `1 of 5 groups by country fail: "JP"`), f.results[0].Message)
	}, eachInferred, eachMedian, eachSegment)
}
