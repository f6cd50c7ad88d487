package onboarding_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rowcall/rowcall/checks"
	"github.com/rowcall/rowcall/checks/calendar"
	"github.com/rowcall/rowcall/checks/rules"
	"github.com/rowcall/rowcall/internal/onboarding"
	"github.com/rowcall/rowcall/runner"
)

var now = time.Date(2026, time.April, 1, 0, 20, 0, 0, time.UTC)

// advise proposes checks for a table that gets rows(hour) rows, give or take 5%, in each of the given days' hours.
func advise(t *testing.T, days int, rows func(time.Time) float64, keys ...string) (byRule map[*rules.Rule]onboarding.Proposal, remarks string) {
	t.Helper()
	random, text := rand.New(rand.NewPCG(1, 2)), []byte("birth_date,created_at,n\n")
	for at := now.AddDate(0, 0, -days).Add(15 * time.Hour).Truncate(time.Hour); at.Before(now); at = at.Add(time.Hour) {
		if n := int(rows(at) * (0.95 + random.Float64()/10)); n > 0 {
			text = fmt.Appendf(text, "1980-01-01,%s,%d\n", at.Format(time.RFC3339), n)
		}
	}
	dir := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(dir, "rows.csv"), text, 0o644))
	require.NoError(t, os.WriteFile(filepath.Join(dir, checks.FileName), []byte("tables: {t: {file: rows.csv, count_field: n, "+strings.Join(keys, ", ")+"}}"), 0o644))
	config, err := checks.Load(dir)
	require.NoError(t, err)
	all, err := onboarding.Advise(t.Context(), &runner.Runner{Config: config}, config.Tables, "", now)
	require.NoError(t, err)
	require.NoError(t, all[0].Err)
	byRule = map[*rules.Rule]onboarding.Proposal{}
	for _, proposal := range all[0].Proposals {
		assert.Equal(t, "created_at", proposal.Field)
		byRule[proposal.Rule] = proposal
	}
	return byRule, strings.Join(all[0].Remarks, "\n")
}

func assertBoundsHug(t *testing.T, proposal onboarding.Proposal, interval calendar.Interval, typical float64) {
	t.Helper()
	require.NotNil(t, proposal.Check)
	assert.Equal(t, interval, proposal.Interval)
	assert.Empty(t, proposal.State, proposal.Evidence)
	low, _ := proposal.Min.Rat().Float64()
	high, _ := proposal.Max.Rat().Float64()
	assert.InDelta(t, 0.85*typical, low, 0.1*typical)
	assert.InDelta(t, 1.15*typical, high, 0.1*typical)
}

func nightly(at time.Time) float64 {
	if at.Hour() == 2 {
		return 1000
	}
	return 0
}

func assertDraft(t *testing.T, proposal onboarding.Proposal, reason string) {
	t.Helper()
	require.NotNil(t, proposal.Check)
	assert.Equal(t, checks.Draft, proposal.State)
	assert.Contains(t, strings.Join(proposal.Evidence, " "), reason)
}

// scaled is nightly, times a factor on the days that a format spells as one of the texts.
func scaled(factor float64, format string, texts ...string) func(time.Time) float64 {
	return func(at time.Time) float64 {
		if slices.Contains(texts, at.Format(format)) {
			return factor * nightly(at)
		}
		return nightly(at)
	}
}

func TestQuietSundaysAreNoIncidents(t *testing.T) {
	found, _ := advise(t, 120, scaled(0.75, "Mon", "Sun"))
	sizes := found[rules.TimeDistributionSize]
	assert.Empty(t, sizes.State)
	assert.Regexp(t, `^91 daily segments [^.]+\. In a backtest it would have raised 0 alarms in 90 days.$`, strings.Join(sizes.Evidence, " "))
	low, _ := sizes.Min.Rat().Float64()
	assert.InDelta(t, 650, low, 50, "half a load fails")
	assert.Len(t, found, 2)
}

func TestWhatWouldBeNoisyIsLoosenedOrADraft(t *testing.T) {
	found, _ := advise(t, 120, scaled(6, "2", "1"))
	assertBoundsHug(t, found[rules.TimeDistributionSize], calendar.Daily, 1000)
	assert.Equal(t, []string{"month_start"}, found[rules.TimeDistributionSize].Exclude.Entries(), found[rules.TimeDistributionSize].Evidence)
	for reason, rows := range map[string]func(time.Time) float64{
		"raised 3 alarms in 90 days": scaled(3, "2", "15"),
		"it fails now":               scaled(0.5, "Jan 2", "Mar 28"),
		"set delay or late_by":       scaled(0.7, "Jan 2", "Mar 31"),
		"falling":                    func(at time.Time) float64 { return nightly(at) * (1 + now.Sub(at).Hours()/(90*24)) },
	} {
		found, _ := advise(t, 120, rows)
		assertDraft(t, found[rules.TimeDistributionSize], reason)
	}
	found, _ = advise(t, 120, scaled(0, "Jan 2", "Mar 31"))
	assertDraft(t, found[rules.Freshness], "older than usual")
	found, remarks := advise(t, 120, scaled(0, "Jan", "Mar"))
	assert.Empty(t, found)
	assert.Contains(t, remarks, "no row is later than 2026-02-28")
}

func TestWhatTheTableSaysOfItsDaysHolds(t *testing.T) {
	found, _ := advise(t, 120, scaled(3, "Jan 2", "Jan 15", "Feb 16", "Mar 17", "Mar 31"), "exclude: [01-15, 02-16, 03-17]", "late_by: 20h")
	sizes := found[rules.TimeDistributionSize]
	assertBoundsHug(t, sizes, calendar.Daily, 1000)
	assert.NotContains(t, strings.Join(sizes.Evidence, " "), "incidents")
	assert.NotContains(t, sizes.Keys(), "exclude")
	assert.NotContains(t, sizes.Keys(), "late_by")
}

func TestNoJobIsDoneTwice(t *testing.T) {
	found, remarks := advise(t, 120, nightly, `checks: [{id: own, rule: volumetric, field: created_at, bounds: inferred, delay: 5h},
		{id: recent, rule: freshness, field: created_at, bounds: inferred}]`)
	assert.Len(t, found, 1)
	assertDraft(t, found[rules.TimeDistributionSize], "own is there")
	assert.Equal(t, "5h", found[rules.TimeDistributionSize].Keys()["delay"])
	assert.Contains(t, remarks, "recent stays as it is")
	found, _ = advise(t, 120, nightly, "checks: [{rule: weekday_median, field: created_at}]")
	assert.NotContains(t, found, rules.TimeDistributionSize)
}

func TestIncidentsAndPartialDaysStretchNothing(t *testing.T) {
	faults := map[string]float64{"2026-02-10": 0.5, "2026-03-10": 0, "2026-03-11": 0}
	found, _ := advise(t, 100, func(at time.Time) float64 {
		factor, isFaulty := faults[at.Format(time.DateOnly)]
		if !isFaulty {
			factor = 1
		}
		return factor * (10 + 10*float64(at.Hour()))
	})
	sizes := found[rules.TimeDistributionSize]
	assertBoundsHug(t, sizes, calendar.Daily, 3000)
	assert.Nil(t, sizes.IncludeEmpty)
	assert.Contains(t, sizes.Evidence[1], "left out: 3")
	assert.Equal(t, 36*time.Hour, found[rules.Freshness].MaxAge)
}

func TestWeekendsThatDifferAreExcluded(t *testing.T) {
	for weekend, freshnessSkipsThem := range map[float64]bool{0: true, 0.01: false} {
		found, _ := advise(t, 70, func(at time.Time) float64 {
			if at.Weekday() == time.Saturday || at.Weekday() == time.Sunday {
				return weekend * nightly(at)
			}
			return nightly(at)
		})
		assertBoundsHug(t, found[rules.TimeDistributionSize], calendar.Daily, 1000)
		assert.Equal(t, []string{"sunday", "saturday"}, found[rules.TimeDistributionSize].Exclude.Entries())
		assert.Equal(t, freshnessSkipsThem, !found[rules.Freshness].Exclude.IsZero())
		assert.Equal(t, 36*time.Hour, found[rules.Freshness].MaxAge)
	}
}

func TestBusyWeekendsAreHeldToTheirOwnMedian(t *testing.T) {
	found, _ := advise(t, 70, scaled(0.4, "Mon", "Sat", "Sun"))
	assert.NotContains(t, found, rules.TimeDistributionSize)
	assert.Equal(t, rules.Number("15"), found[rules.WeekdayMedian].Limit)
	assert.Empty(t, found[rules.WeekdayMedian].State)
}

func TestBatchesAreJudgedByTheirOwnInterval(t *testing.T) {
	for interval, isLoadDay := range map[calendar.Interval]func(time.Time) bool{
		calendar.Weekly:  func(at time.Time) bool { return at.Weekday() == time.Thursday },
		calendar.Monthly: func(at time.Time) bool { return at.Day() == 15 },
	} {
		found, _ := advise(t, 400, func(at time.Time) float64 {
			if isLoadDay(at) {
				return nightly(at)
			}
			return 0
		})
		assertBoundsHug(t, found[rules.TimeDistributionSize], interval, 1000)
		assert.Greater(t, found[rules.Freshness].MaxAge, 7*24*time.Hour)
	}
}

func TestAGrowingTableGetsNoMax(t *testing.T) {
	found, _ := advise(t, 90, func(at time.Time) float64 { return nightly(at) * (2 - now.Sub(at).Hours()/(90*24)) })
	sizes := found[rules.TimeDistributionSize]
	assert.Empty(t, sizes.Max)
	low, _ := sizes.Min.Rat().Float64()
	assert.InDelta(t, 1550, low, 100)
	assert.Empty(t, sizes.State, sizes.Evidence)
}

func TestTheLookbackStaysWithinAYoungTable(t *testing.T) {
	found, _ := advise(t, 7, nightly)
	assert.Equal(t, 5, found[rules.TimeDistributionSize].Lookback)
	assertDraft(t, found[rules.TimeDistributionSize], "each weekday twice")
}

func TestASparseTableGetsNoBounds(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	found, remarks := advise(t, 230, func(at time.Time) float64 { return nightly(at) / 1000 * 1.5 * float64(random.IntN(2)) })
	assert.Empty(t, found)
	assert.Contains(t, remarks, "too few rows")
}

func TestTooLittleHistoryGetsNoGuess(t *testing.T) {
	found, remarks := advise(t, 3, nightly)
	assert.Empty(t, found)
	assert.Contains(t, remarks, "too little history")
}

func TestARestlessTableIsToldOfALongerWindow(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	_, remarks := advise(t, 200, func(at time.Time) float64 { return nightly(at) * math.Exp(0.22*random.NormFloat64()) })
	assert.Regexp(t, `cannot be told from a slow day, so inferred bounds need a longer window: window: \d+ would`, remarks)
	_, remarks = advise(t, 200, nightly)
	assert.NotContains(t, remarks, "longer window")
}
