package rules_test

import (
	"fmt"
	"math"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rowcall/rowcall/checks"
	"github.com/rowcall/rowcall/checks/calendar"
	"github.com/rowcall/rowcall/checks/measure"
	"github.com/rowcall/rowcall/checks/rules"
)

const (
	byDay     = "rule: volumetric, field: ts, bounds: inferred"
	bySegment = "rule: time_distribution_size, field: ts, bounds: inferred, interval: "
	byHour    = bySegment + "hourly, lookback: 24"
)

// table gives the rows of each hour, by its local time.
type table func(at time.Time) int64

func flat(time.Time) int64 { return 100 }

// shop is busy by day, and closed at night.
func shop(at time.Time) int64 {
	if at.Hour() < 8 || at.Hour() >= 20 {
		return 0
	}
	return int64(50 * at.Hour())
}

func utc(text string) time.Time {
	at, err := time.Parse("2006-01-02 15", text)
	if err != nil {
		panic(err)
	}
	return at
}

// scaled multiplies the rows from one UTC hour up to another.
func (rows table) scaled(from, to string, factor float64) table {
	span := calendar.Span{From: utc(from), To: utc(to)}
	return func(at time.Time) int64 {
		if span.Contains(at) {
			return int64(math.Round(float64(rows(at)) * factor))
		}
		return rows(at)
	}
}

func (rows table) since(start string) table { return rows.scaled("2000-01-01 00", start, 0) }

// judge gives the check just what it asks for.
func (rows table) judge(check *checks.Check, clock string, past rules.Past, field measure.Field) rules.Finding {
	if field.Zone != nil {
		check.Table.Zone = field.Zone
	}
	c := check.Case(checks.Moment{Clock: utc(clock)})
	c.Past, field.Zone = past, c.Zone
	query := c.Needs().Queries[0]
	var hours []measure.Tally
	for at := query.Span.From; at.Before(query.Span.To); at = at.Add(time.Hour) {
		hour := measure.Tally{Start: at, Rows: rows(at.In(c.Zone))}
		if field.Wall != nil {
			hour.Start = calendar.InstantOf(at.In(field.Wall), field.Wall)
		}
		if hour.Rows > 0 {
			hours = append(hours, hour)
		}
	}
	return c.Judge(rules.Facts{Answers: []measure.Answer{{Field: field, Segments: measure.Tallies(hours).RollUp(query.Grain, c.Zone)}}})
}

func (rows table) at(t *testing.T, keys, clock string) rules.Finding {
	return rows.judge(load(t, keys), clock, rules.Past{}, measure.Field{})
}

func failing(f rules.Finding) (segments []string) {
	for _, s := range f.Segments {
		segments = append(segments, fmt.Sprint(s.Start, " ", s.Count, " ", s.Kind))
	}
	return segments
}

func TestDirectionSensitivityAndHardLimits(t *testing.T) {
	for _, c := range []struct {
		keys   string
		factor float64
		want   string
	}{
		{"direction: drop", 2, "pass within the range of 2168 to infinity inferred from its history"},
		{"direction: drop", 0.5, "fail outside the range of 2168 to infinity inferred from its history"},
		{"direction: spike", 0.5, "pass within the range of 0 to 2858 inferred from its history"},
		{"direction: spike", 2, "fail outside the range of 0 to 2858 inferred from its history"},
		{"sensitivity: high", 0.92, "fail outside the range of 2247 to 2691 inferred from its history"},
		{"sensitivity: low", 0.88, "pass within the range of 2058 to 3108 inferred from its history"},
		{"min: 2300, max: 9000", 1, "pass within the range of 2300 to 2858 inferred from its history"},
		{"min: 2500", 1, "fail outside the range of 2500 to infinity that its hard limits allow"},
		{"min: 10", 0.5, "fail outside the range of 2168 to 2858 inferred from its history"},
		{"direction: drop, max: 4000", 2, "fail outside the range of 0 to 4000 that its hard limits allow"},
	} {
		rows := table(flat).scaled("2026-03-10 00", "2026-03-11 00", c.factor)
		f := rows.at(t, byDay+", "+c.keys, "2026-03-11 06")
		assert.Equal(t, fmt.Sprintf("Table 'orders' has %d rows in the 1-day window ending 2026-03-10, %s", *f.Count, c.want[5:]), f.Message)
		assert.EqualValues(t, c.want[:4], f.Status, c.keys)
		assert.EqualValues(t, c.want[:4], rows.at(t, bySegment+"daily, lookback: 1, "+c.keys, "2026-03-11 06").Status, c.keys)
		assert.Equal(t, checks.DeriveID(load(t, byDay)), checks.DeriveID(load(t, byDay+", "+c.keys)))
	}
}

func TestHardLimitsNeedNoHistory(t *testing.T) {
	young := table(flat).since("2026-03-05 00")
	for _, keys := range []string{byDay, bySegment + "daily, lookback: 30"} {
		assert.Equal(t, rules.Skipped, young.at(t, keys+", min: 2400", "2026-03-11 06").Status, keys)
		assert.Equal(t, rules.Fail, young.at(t, keys+", min: 2401", "2026-03-11 06").Status, keys)
	}
}

func TestAResultSaysWhy(t *testing.T) {
	closing := table(func(at time.Time) int64 {
		if at.AddDate(0, 0, 1).Day() == 1 {
			return 300
		}
		return 100
	}).scaled("2026-03-31 00", "2026-04-01 00", 1./3)
	assert.Equal(t, "Table 'orders' has 2400 rows in the 1-day window ending 2026-03-31, outside the range of 5402 to 11081 inferred from its history for a month end",
		closing.at(t, byDay, "2026-04-01 06").Message)
	assert.Equal(t, "For the field 'ts', 2.500% of the Daily time segments have record counts outside the ranges inferred from its history; "+
		"2026-03-31 has 2400 rows, against the range of 5402 to 11081 for a month end", closing.at(t, bySegment+"daily, lookback: 40", "2026-04-02 06").Message)
}

func TestEachSegmentHasItsOwnRange(t *testing.T) {
	f := table(shop).scaled("2026-03-10 10", "2026-03-10 12", 0).at(t, byHour, "2026-03-10 23")
	require.Equal(t, []string{"2026-03-10T10:00:00+00:00 0 short", "2026-03-10T11:00:00+00:00 0 short"}, failing(f))
	assert.Equal(t, 24, f.SegmentsTotal)
	assert.Equal(t, &rules.Range{Min: new(300.0), Max: new(815.0)}, f.Segments[0].Allowed)
	assert.InDelta(t, 550, *f.Segments[1].Baseline, 0.01)

	for keys, want := range map[string]string{"weekly, lookback: 5": "2026-02-02 8400 short", "monthly, lookback: 3": "2026-02-01 58800 short"} {
		assert.Equal(t, rules.Pass, table(flat).at(t, bySegment+keys, "2026-03-10 06").Status)
		assert.Equal(t, []string{want}, failing(table(flat).scaled("2026-02-02 00", "2026-02-09 00", 0.5).at(t, bySegment+keys, "2026-03-10 06")))
	}
	halved := table(flat).scaled("2026-02-01 00", "2026-04-01 00", 0.5)
	assert.Equal(t, []string{"2026-02-01 33600 short"}, failing(halved.at(t, bySegment+"monthly, lookback: 2", "2026-04-01 06")))
	assert.Equal(t, rules.Pass, table(flat).at(t, bySegment+"yearly, lookback: 1", "2026-03-10 06").Status)
}

func TestAMonthlyLoadOnAnyDayMustCome(t *testing.T) {
	loads := table(func(at time.Time) int64 {
		if at.Hour() == 0 && at.Day() == 2+int(at.Month())*7%23 {
			return 5000
		}
		return 0
	})
	assert.Equal(t, rules.Pass, loads.at(t, bySegment+"monthly, lookback: 3", "2026-04-01 06").Status)
	assert.Equal(t, []string{"2026-03-01 0 short"}, failing(loads.scaled("2026-03-01 00", "2026-04-01 00", 0).at(t, bySegment+"monthly, lookback: 3", "2026-04-01 06")))
}

func TestHoursFollowTheLocalClock(t *testing.T) {
	berlin, err := calendar.LoadZone("Europe/Berlin")
	require.NoError(t, err)
	howe, err := calendar.LoadZone("Australia/Lord_Howe")
	require.NoError(t, err)
	for _, field := range []measure.Field{{Zone: berlin}, {Zone: berlin, Wall: berlin}} {
		for _, clock := range []string{"2026-04-06 12", "2026-11-02 12"} {
			for _, rows := range []table{shop, flat} {
				f := rows.judge(load(t, bySegment+"hourly, lookback: 240"), clock, rules.Past{}, field)
				assert.Equal(t, rules.Pass, f.Status, f.Message)
			}
		}
	}
	assert.Equal(t, rules.Pass, table(shop).judge(load(t, byHour), "2026-03-10 12", rules.Past{}, measure.Field{Zone: howe}).Status)
}

func TestNoRowsIsNoPassForInferredSegments(t *testing.T) {
	for _, keys := range []string{byHour, byHour + ", include_empty: false", bySegment + "monthly, lookback: 1, direction: spike"} {
		f := table(shop).scaled("2000-01-01 00", "2030-01-01 00", 0).at(t, keys, "2026-03-10 23")
		assert.Equal(t, rules.Fail, f.Status, keys)
		assert.Contains(t, f.Message, "had 0 rows, and none in the 112 days before it")
	}
	for _, stop := range []string{"2026-03-01 00", "2026-01-01 00", "2025-11-20 00"} {
		assert.Equal(t, rules.Fail, table(shop).scaled(stop, "2030-01-01 00", 0).at(t, byHour, "2026-03-10 23").Status, stop)
	}

	young := table(shop).since("2026-03-01 00")
	assert.Equal(t, "For the field 'ts', the last 24 Hourly time segments had 8100 rows, and the check lacks 12 days of history to infer bounds from",
		young.at(t, byHour, "2026-03-10 23").Message)
	lost := young.judge(load(t, byHour), "2026-03-10 23", rules.Past{JudgedSince: firstDay}, measure.Field{})
	assert.Equal(t, rules.Fail, lost.Status)
	assert.Contains(t, lost.Message, "its history was lost")
}

func TestWrongHoursAreJudgedAgain(t *testing.T) {
	check, stopped := load(t, bySegment+"hourly, lookback: 2"), table(shop).scaled("2026-03-10 18", "2026-03-11 00", 0)
	wrong := stopped.judge(check, "2026-03-10 20", rules.Past{}, measure.Field{}).Segments
	require.Len(t, wrong, 2)
	past := rules.Past{Wrong: wrong, Stuck: &wrong[1]}

	night := stopped.judge(check, "2026-03-11 03", past, measure.Field{})
	assert.Equal(t, rules.Fail, night.Status)
	assert.Contains(t, night.Message, "it has had no rows since it failed on 2026-03-10T19")
	assert.Equal(t, wrong, night.Again)

	repaired := table(shop).scaled("2026-03-10 18", "2026-03-10 19", 0).judge(check, "2026-03-11 03", past, measure.Field{})
	assert.Equal(t, rules.Pass, repaired.Status)
	assert.Equal(t, []rules.Side{rules.Short, ""}, []rules.Side{repaired.Again[0].Kind, repaired.Again[1].Kind})

	query := check.Case(checks.Moment{Clock: utc("2026-03-11 03")})
	query.Past = past
	assert.Len(t, query.Needs().Queries[0].Judged, 3, "the wrong hours and the lookback are counted now")
}

func TestAnAcceptedLevelHoldsFromTheNextHour(t *testing.T) {
	check, halved := load(t, byHour), table(shop).scaled("2026-03-10 10", "2030-01-01 00", 0.5)
	day := calendar.Date(2026, time.March, 10)
	past := rules.Past{Levels: []rules.Level{{Stretch: rules.Stretch{First: day, Last: day}, Span: calendar.Span{From: utc("2026-03-10 10"), To: utc("2026-03-10 12")}}}}
	for _, clock := range []string{"2026-03-10 13", "2026-03-11 13", "2026-03-25 13"} {
		assert.Empty(t, failing(halved.judge(check, clock, past, measure.Field{})), clock)
	}
	assert.Len(t, halved.scaled("2026-03-11 09", "2026-03-11 10", 0.5).judge(check, "2026-03-11 13", past, measure.Field{}).Segments, 1)
}

func TestMutedHoursTeachNothing(t *testing.T) {
	check, halved := load(t, byHour), table(shop).scaled("2026-03-02 00", "2026-03-16 00", 0.5)
	var past rules.Past
	assert.Equal(t, rules.Fail, halved.judge(check, "2026-03-17 00", past, measure.Field{}).Status)
	for day := range calendar.Day(14) {
		past.Muted = append(past.Muted, firstDay+day)
	}
	assert.Equal(t, rules.Pass, halved.judge(check, "2026-03-17 00", past, measure.Field{}).Status)
}

func TestSensitivityScalesAFeedsSlack(t *testing.T) {
	age := func(keys string) float64 {
		c := load(t, "rule: freshness, field: ts, bounds: inferred"+keys).Case(checks.Moment{Clock: utc("2026-03-10 12")})
		field, newest := measure.Field{Zone: time.UTC}, utc("2026-03-10 11")
		hours := measure.Answer{Field: field}
		for at := utc("2026-01-01 00"); !at.After(newest); at = at.Add(time.Hour) {
			hours.Segments = append(hours.Segments, measure.Tally{Start: at, Rows: 10})
		}
		return *c.Judge(rules.Facts{Answers: []measure.Answer{{Field: field, Tally: measure.Tally{Newest: &newest}}, hours}}).MaxAge
	}
	assert.InDelta(t, 30*60, age(", sensitivity: low")-age(""), 1)
	assert.InDelta(t, -21*60, age(", sensitivity: high")-age(""), 1)
}
