package calendar_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rowcall/rowcall/checks/calendar"
)

func TestEachSegmentEndsWhereTheNextBegins(t *testing.T) {
	for _, name := range []string{"America/Santiago", "Australia/Lord_Howe", "Asia/Kathmandu"} {
		zone, err := calendar.LoadZone(name)
		require.NoError(t, err)
		for interval, n := range map[calendar.Interval]int{calendar.Hourly: 8800, calendar.Daily: 366, calendar.Weekly: 53, calendar.Monthly: 12, calendar.Yearly: 2} {
			starts := interval.Last(n, interval.Floor(calendar.Date(2026, 3, 2).UTC(), zone), zone)
			for i, next := range starts[1:] {
				require.WithinDuration(t, next, interval.End(starts[i], zone), 0, "%s %s", name, interval)
			}
		}
	}
}

func TestHoursWhereClocksMoveByHalfOfOne(t *testing.T) {
	zone, err := calendar.LoadZone("Australia/Lord_Howe")
	require.NoError(t, err)
	for _, starts := range [][]string{
		{"2026-04-05T01:00:00+11:00", "2026-04-05T01:30:00+10:30", "2026-04-05T02:00:00+10:30", "2026-04-05T03:00:00+10:30"},
		{"2026-10-04T01:00:00+10:30", "2026-10-04T02:30:00+11:00", "2026-10-04T03:00:00+11:00", "2026-10-04T04:00:00+11:00"},
	} {
		for i, next := range starts[1:] {
			start, err := time.Parse(time.RFC3339, starts[i])
			require.NoError(t, err)
			assert.Equal(t, next, calendar.Hourly.Label(calendar.Hourly.End(start, zone), zone))
		}
	}
}
