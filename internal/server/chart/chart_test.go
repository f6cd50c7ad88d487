package chart

import (
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rowcall/rowcall/checks/calendar"
	"github.com/rowcall/rowcall/checks/rules"
)

var monday = calendar.Date(2026, 3, 2)

func daily(allowed rules.Range, values ...float64) (bars []Bar) {
	for i, value := range values {
		day := monday + calendar.Day(i)
		bars = append(bars, Bar{Span: calendar.Span{From: day.UTC(), To: (day + 1).UTC()}, Value: value, Allowed: allowed, Mark: Within})
	}
	return bars
}

func TestAGroupShowsItsWorstBarOrElseItsLast(t *testing.T) {
	bars := daily(rules.Range{}, 1, 2, 3, 4, 5, 6, 7, 8, 9)
	bars[1].Mark, bars[2].Mark = Anomalous, Outside
	grouped := Group(bars, calendar.Weekly, time.UTC)
	require.Len(t, grouped, 2)
	assert.Equal(t, []float64{2, 9}, []float64{grouped[0].Value, grouped[1].Value})
	assert.Equal(t, grouped, Group(grouped, calendar.Daily, time.UTC))
}

func TestAGroupShowsTheBarThatIsFurthestOutAndHowManyFailed(t *testing.T) {
	bars := daily(rules.Range{Min: new(20.0)}, 25, 0, 25, 25, 19)
	bars[1].Mark, bars[4].Mark = Outside, Anomalous
	worst := Group(bars, calendar.Weekly, time.UTC)[0]
	assert.Equal(t, []any{0.0, Anomalous, "\nWorst of: 2 out of range, among 5"}, []any{worst.Value, worst.Mark, worst.Tip})
}

func TestACurveBreaksWhereBarsAreMissing(t *testing.T) {
	bars := slices.Delete(daily(rules.Range{Min: new(100.0), Max: new(400.0)}, 50, 500, 0, 250), 2, 3)
	plot := Draw(bars, monday, monday+3, time.UTC, Rows)
	plot.Smooth()
	assert.Equal(t, "M12.50,90.0L12.50,90.0L37.50,0.0M87.50,50.0L87.50,50.0", plot.Curve)
	assert.Equal(t, "M12.50,20.0 37.50,20.0 37.50,80.0 12.50,80.0ZM87.50,20.0 87.50,80.0Z", plot.Ribbon)
}

func TestTheValueAxis(t *testing.T) {
	for _, c := range []struct {
		bars   []Bar
		unit   Unit
		labels []string
	}{
		{daily(rules.Range{}, 0, 0), Rows, []string{"0", "1"}},
		{daily(rules.Range{Min: new(100.0), Max: new(500.0)}, 41, 300), Rows, []string{"0", "100", "200", "300", "400", "500"}},
		{daily(rules.Range{Max: new(1e12)}, 1, 3), Rows, []string{"0", "1", "2", "3"}},
		{daily(rules.Range{Min: new(2_020_000.0)}, 2_010_000, 2_040_000), Rows, []string{"2.00M", "2.01M", "2.02M", "2.03M", "2.04M"}},
		{daily(rules.Range{Max: new(6 * 3600.0)}, 60), Seconds, []string{"0", "2h", "4h", "6h"}},
	} {
		var labels []string
		plot := Draw(c.bars, monday, monday+6, time.UTC, c.unit)
		for _, tick := range plot.Values {
			labels = append(labels, tick.Label)
		}
		assert.Equal(t, c.labels, labels)
		assert.Equal(t, labels[0] != "0", plot.Floor != "", "an axis that does not start at 0 says so")
	}
}

func TestLimitsLieAtTheirValues(t *testing.T) {
	plot := Draw(daily(rules.Range{Min: new(100.0), Max: new(400.0)}, 50, 500), monday, monday+3, time.UTC, Rows)
	assert.Equal(t, []Line{{0, 50, 80, 80, "Min"}, {0, 50, 20, 20, "Max"}}, plot.Limits)
	assert.Equal(t, []Box{{0, 20, 50, 60}}, plot.Bands)
	assert.Equal(t, Percent(90), plot.Columns[0].Box.Y)
}
