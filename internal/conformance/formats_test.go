package conformance

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rowcall/rowcall/checks"
	d "github.com/rowcall/rowcall/dialects"
	"github.com/rowcall/rowcall/runner"
)

var april = checks.Moment{Clock: time.Date(2026, 4, 1, 6, 0, 0, 0, time.UTC)}

const lastTwoDays = "id: days, rule: time_distribution_size, field: ts, interval: daily, lookback: 2, max: 0"

// oneColumn loads a table whose only column is ts.
func (e engine) oneColumn(t *testing.T, kind d.Type, values, settings []string, entries ...string) *runner.Runner {
	orders := table{key: "orders", columns: []column{{name: "ts", kind: kind, indexed: true}}}
	for _, value := range values {
		orders.rows = append(orders.rows, []string{value})
	}
	return e.load(t, testCase{config: ordersConfig(settings, entries...), tables: []table{orders}})
}

// Each column has one value just before 30 March, two on that day, one on the next, and a mark.
func TestEachTimeFormatDatesRowsAlike(t *testing.T) {
	columns := []struct {
		format string
		kind   d.Type
		values []string
	}{
		{"unix", d.Integer, []string{"1774828799", "1774828800", "1774915199", "1774915200", "-1"}},
		{"%s", d.Decimal, []string{"1774828799.99", "1774828800", "1774915199.99", "1774915200", "-1"}},
		{"unix", d.String, []string{"999999999", "1774828800", "1774915199.5", "1774915200", "NA"}},
		{"unix_ms", d.Integer, []string{"1774828799999", "1774828800000", "1774915199999", "1774915200000", "0"}},
		{"unix_us", d.Integer, []string{"-86400000000", "1774828800000000", "1774915199999999", "1774915200000000", "99999999"}},
		{"unix_ns", d.Integer, []string{"1774828799999999999", "1774828800000000000", "1774915199999999999", "1774915200000000000", "-1"}},
		{"%Y%m%d", d.Integer, []string{"20240229", "20260330", "20260330", "20260331", "99999999"}},
		{"%Y%m%d", d.String, []string{"20260329", "20260330", "20260330", "20260331", "00000000"}},
		{"%Y-%m-%d", d.String, []string{"2000-02-29", "2026-03-30", "2026-03-30", "2026-03-31", "NA"}},
		{"iso", d.String, []string{"2026-03-30T00:30:00+01:00", "2026-03-29T20:00:00-04:00", "2026-03-30T23:59:59.9999999Z", "2026-03-31 05:30:00 +0530", "NA"}},
		{"iso", d.String, []string{"2026-03-29 23:59:59.9999999", "2026-03-30", "2026-03-30 23:59:59 UTC", "2026-03-31T00:00", "NA"}},
		{"iso", d.String, []string{"2026-03-30T13:59+14", "2026-03-30T00:00Z", "2026-03-31T13:59+14", "2026-03-30T12:00-12:00", "NA"}},
		{"unix", d.Instant, []string{"2026-03-29T23:59:59Z", "2026-03-30T00:00:00Z", "2026-03-30T23:59:59Z", "2026-03-31T00:00:00Z", "2026-03-31T12:00:00Z"}},
	}
	forEachEngine(t, func(t *testing.T, e engine) {
		for _, c := range columns {
			t.Run(c.format+" in "+string(c.kind), func(t *testing.T) {
				settings := []string{`time_format: "` + c.format + `"`, `null_values: [NA, "00000000", 99999999, -1, "2026-03-31 12:00:00"]`}
				if e.database == nil && c.kind == d.Instant {
					settings[0] = ""
				}
				r := e.oneColumn(t, c.kind, c.values, settings, lastTwoDays,
					"id: fresh, rule: freshness, field: ts, max_age: 1h",
					`id: on-a-day, rule: volumetric, comparison: absolute_value, max: 0, filter: 'date(ts) == "2026-03-30"'`,
					`id: not-since, rule: volumetric, comparison: absolute_value, max: 0, filter: '!(ts >= now - duration("30h"))'`,
					"id: undated, rule: volumetric, comparison: absolute_value, max: 0, filter: ts == null")
				report, err := r.Run(t.Context(), checks.Selector{}, april)
				require.NoError(t, err)
				for i, want := range []string{"fail 2/2 2026-03-30=2 2026-03-31=1", "", "fail count=2 value=2", "fail count=3 value=3", "fail count=1 value=1"} {
					if result := report.Results[i]; want != "" {
						assert.Equal(t, want, brief(result), result.Message)
					}
				}
				assert.Regexp(t, `2026-03-31( 00:00:00 UTC|[^ T]| [^\d])`, report.Results[1].Message)
				e.assertHookAgrees(t, r, april, report.Results)
			})
		}
	})
}

func TestTextWithNoOffsetIsInTheStoredZoneAndADateIsALocalDay(t *testing.T) {
	forEachEngine(t, func(t *testing.T, e engine) {
		values := []string{"2026-03-30 12:59:59", "2026-03-30 13:00:00", "2026-03-30", "2026-03-31T04:00:00Z"}
		settings := []string{"time_format: {ts: iso}", "timezone: America/New_York", "stored_timezone: Asia/Tokyo"}
		report, err := e.oneColumn(t, d.String, values, settings, lastTwoDays).Run(t.Context(), checks.Selector{}, april)
		require.NoError(t, err)
		assert.Equal(t, "fail 2/2 2026-03-30=2 2026-03-31=1", brief(report.Results[0]), report.Results[0].Message)

		report, err = e.oneColumn(t, d.String, values, settings[:2], lastTwoDays).Run(t.Context(), checks.Selector{}, april)
		require.NoError(t, err)
		assert.Contains(t, report.Results[0].Message, "needs stored_timezone")
	})
}

// Most of these lie outside the range that the check reads.
func TestAValueThatIsNoTimeIsAnError(t *testing.T) {
	forEachEngine(t, func(t *testing.T, e engine) {
		for _, c := range []struct {
			format    string
			kind      d.Type
			good, bad string
		}{
			{"unix", d.Integer, "1774828800", "1774828800000"},
			{"unix", d.String, "1774828800", "soon"},
			{"unix_ms", d.Integer, "1774828800000", "1774828800"},
			{"%Y%m%d", d.Integer, "20260330", "30032026"},
			{"%Y%m%d", d.Integer, "20260330", "20260332"},
			{"%Y%m%d", d.String, "20260330", "2026-03-30"},
			{"%Y%m%d", d.String, "20260330", "19000229"},
			{"iso", d.String, "2026-03-30T00:00:00Z", "03/30/2026"},
			{"iso", d.String, "2026-03-30T00:00:00Z", "2026/03/30"},
			{"iso", d.String, "2026-03-30T00:00:00Z", "2026-03-30T25:00:00Z"},
			{"iso", d.String, "2026-03-30T00:00:00Z", "yesterday"},
		} {
			r := e.oneColumn(t, c.kind, []string{c.good, c.bad}, []string{`time_format: "` + c.format + `"`}, lastTwoDays)
			report, err := r.Run(t.Context(), checks.Selector{}, april)
			require.NoError(t, err)
			result := report.Results[0]
			assert.Equal(t, checks.Error, result.Status, c.bad)
			assert.Regexp(t, `(?i)\bts\b.* is not a`, result.Message, c.bad)
			assert.NotContains(t, result.Message, c.bad)
			if e.database != nil {
				_, raised := e.send(t, compileHook(t, r, "orders", april, d.InstantAt(april.Clock)))
				assert.ErrorContains(t, raised, "is not a time in the format", c.bad)
			}
		}
	})
}

func TestTheNewestTextIsFoundHoweverOld(t *testing.T) {
	forEachEngine(t, func(t *testing.T, e engine) {
		values := []string{"2025-01-02T01:00:00+09:00", "2025-01-01T20:00:00Z"}
		result := run(t, e.oneColumn(t, d.String, values, []string{"time_format: iso"}, "rule: freshness, field: ts, max_age: 1h"))[0]
		assert.Contains(t, result.Message, "2025-01-01 20:00:00 UTC")
	})
}

func TestAFieldWithNoFormatNamesTheLikelyOne(t *testing.T) {
	forEachEngine(t, func(t *testing.T, e engine) {
		report, err := e.oneColumn(t, d.Integer, []string{"1774828800000"}, nil, lastTwoDays).Run(t.Context(), checks.Selector{}, april)
		require.NoError(t, err)
		assert.Contains(t, report.Results[0].Message, "time_format: unix_ms")

		mistaken := run(t, e.oneColumn(t, d.Integer, []string{"1774828800"}, []string{"time_format: unix_ms"}, lastTwoDays))[0]
		assert.Regexp(t, "time_format: unix$", mistaken.Message)
	})
}
