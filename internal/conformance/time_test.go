package conformance

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rowcall/rowcall/checks"
	"github.com/rowcall/rowcall/checks/calendar"
	d "github.com/rowcall/rowcall/dialects"
	"github.com/rowcall/rowcall/internal/backtest"
)

// TestAHookInLaterYears writes a hook in 2026, and sends it on later clocks.
func TestAHookInLaterYears(t *testing.T) {
	forEachEngine(t, func(t *testing.T, e engine) {
		e.skipOnEmulator(t, "it keeps only an error's first line")
		c := readCase(t, "../../testdata/cases/excluded_days")
		r := e.load(t, c)
		sendOn := func(clock time.Time) string {
			_, raised := e.send(t, compileHook(t, r, "orders", c.moment(t), d.InstantAt(clock)))
			require.Error(t, raised)
			return raised.Error()
		}

		// March 30 to April 2 are Easter.
		assert.Contains(t, sendOn(time.Date(2029, 4, 3, 6, 0, 0, 0, time.UTC)), "inherited segments: 4 of 4 fail: 2029-03-29 has 0 (short),")
		assert.Contains(t, sendOn(time.Date(2031, 1, 1, 6, 0, 0, 0, time.UTC)),
			"rowcall check change failed: This hook cannot judge, because it only knows its excluded days from 2026-01-01 through 2030-12-31: generate it again\n")
	})
}

func TestABacktestWaitsForLateRows(t *testing.T) {
	forEachEngine(t, func(t *testing.T, e engine) {
		c := readCase(t, "../../testdata/cases/late_rows")
		r := e.load(t, c)
		days := backtest.Days{From: calendar.Date(2026, 3, 28), To: calendar.Date(2026, 3, 30)}
		replayed, err := r.Backtest(t.Context(), []*checks.Check{r.Config.Check("last-day")}, days.From, days.To, checks.Moment{Clock: c.Now})
		require.NoError(t, err)
		var found []string
		for _, result := range replayed.Results {
			found = append(found, brief(result))
		}
		assert.Equal(t, []string{"pass 0/1", "fail 1/1 2026-03-29=3", "skipped"}, found)
	})
}

func TestABacktestOfInferredFreshness(t *testing.T) {
	forEachEngine(t, func(t *testing.T, e engine) {
		e.skipOnEmulator(t, nullAs1970)
		c := readCase(t, "../../testdata/cases/inferred_freshness")
		r := e.load(t, c)
		days := backtest.Days{From: calendar.Date(2026, 3, 2), To: calendar.Date(2026, 3, 31)}
		replayed, err := r.Backtest(t.Context(), r.Config.Tables[0].Checks, days.From, days.To, checks.Moment{Clock: c.Now})
		require.NoError(t, err)
		found := map[string]string{} // the first letter of each day's status
		for _, result := range replayed.Results {
			found[result.Check] += string(result.Status[:1])
		}
		assert.Equal(t, map[string]string{
			"mondays":    "ssssssssssssssssssssspppppppff",
			"monthly":    "ppppffffffffffffffffffffffffff",
			"wednesdays": "sssssssssssssssssssssssppppppp",
		}, found)
	})
}
