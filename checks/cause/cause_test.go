package cause

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rowcall/rowcall/checks/measure"
)

// place is a cell of a shop, in one hour of one week. Week 0 is the one to explain.
type place struct {
	country, channel string
	hour, week       int
}

// shop has about 20,000 rows a day. Each country varies by 4% from week to week, and the US orders late in the day.
func shop(seed uint64, factor func(place) float64) measure.Cells {
	const weeks = 7
	random := rand.New(rand.NewPCG(seed, 1))
	cells := measure.Cells{Total: make([]float64, weeks)}
	for range hoursInDay {
		cells.ByHour = append(cells.ByHour, make([]float64, weeks))
	}
	for i, country := range []string{"US", "DE", "FR", "JP", "BR", "IN", "GB", "ES", "IT", "NL"} {
		var moods [weeks]float64
		for week := range moods {
			moods[week] = 1 + 0.04*random.NormFloat64()
		}
		for k, channel := range []string{"web", "app", "store"} {
			cell := measure.Cell{Pairs: []measure.Pair{{Column: "country", Value: country}, {Column: "channel", Value: channel}}, Rows: make([]float64, weeks)}
			for week, mood := range moods {
				for hour := range hoursInDay {
					mean := 200 * mood / float64((i+1)*(k+1)) * factor(place{country, channel, hour, week})
					if country == "US" && hour < 14 {
						mean /= 3
					}
					n := max(0, math.Round(mean+math.Sqrt(mean)*random.NormFloat64()))
					cell.Rows[week], cells.Total[week], cells.ByHour[hour][week] = cell.Rows[week]+n, cells.Total[week]+n, cells.ByHour[hour][week]+n
				}
			}
			cells.ByAll = append(cells.ByAll, cell)
		}
	}
	return cells
}

func TestFindTellsChangesApart(t *testing.T) {
	now := func(factor float64, hit func(place) bool) func(place) float64 {
		return func(p place) float64 {
			if p.week == 0 && hit(p) {
				return factor
			}
			return 1
		}
	}
	isJP := func(p place) bool { return p.country == "JP" }
	for name, c := range map[string]struct {
		factor func(place) float64
		want   string
	}{
		"nothing":           {now(1, isJP), "false"},
		"one slice gone":    {now(0, isJP), `true "JP"`},
		"one slice halved":  {now(0.5, isJP), `true "JP"`},
		"most rows doubled": {now(2, func(p place) bool { return p.channel == "web" }), `true "web"`},
		"a crossing":        {now(0, func(p place) bool { return p.country == "US" && p.channel == "app" }), `true "US"/"app"`},
		"two slices":        {now(0, func(p place) bool { return isJP(p) || p.channel == "store" }), `true "store" "JP"`},
		"even":              {now(0.5, func(place) bool { return true }), "true"},
		"empty":             {now(0, func(place) bool { return true }), "true"},
		"the afternoon":     {now(0, func(p place) bool { return p.hour >= 14 }), "true 14-24"},
		"three hours twice": {now(2, func(p place) bool { return p.hour >= 3 && p.hour < 6 }), "true 3-6"},
		"a slice's evening": {now(0, func(p place) bool { return p.country == "US" && p.hour >= 14 }), `true "US" 14-24`},
		"earlier incidents": {func(p place) float64 {
			if p.week == 1 && p.country == "NL" || p.week == 2 || p.week == 3 && p.channel == "web" || p.week <= 1 && isJP(p) {
				return 0
			}
			return 1
		}, `true "JP"`},
	} {
		t.Run(name, func(t *testing.T) {
			var wrong []string
			for seed := range uint64(40) {
				change, _ := Find(shop(seed, c.factor))
				got := fmt.Sprint(change.Changed)
				for _, cause := range change.Causes {
					got += " " + cause.Slice.Label()
				}
				if change.Hours != nil {
					got += fmt.Sprintf(" %d-%d", change.Hours.From, change.Hours.To)
				}
				if got != c.want {
					wrong = append(wrong, got)
				}
			}
			assert.LessOrEqual(t, len(wrong), 4, "%q", wrong)
		})
	}
}

func TestFindLeavesOutBusinessAsUsual(t *testing.T) {
	// Each of 30 lines runs 4 trips to each of 8 stops, week after week.
	causes := func(today func(line, stop int) float64) (names []string) {
		cells := measure.Cells{Total: make([]float64, 7)}
		for line := range 30 {
			for stop := range 8 {
				cell := measure.Cell{Pairs: []measure.Pair{{Column: "line", Value: fmt.Sprint(line)}, {Column: "stop", Value: fmt.Sprint(stop)}}}
				cell.Rows = []float64{today(line, stop), 4, 4, 4, 4, 4, 4}
				cells.ByAll = append(cells.ByAll, cell)
				add(cells.Total, cell.Rows)
			}
		}
		change, _ := Find(cells)
		for _, cause := range change.Causes {
			names = append(names, cause.Slice.Label())
		}
		return names
	}
	byLine := func(trips map[int]float64) func(int, int) float64 {
		return func(line, _ int) float64 {
			if n, isChanged := trips[line]; isChanged {
				return n
			}
			return 4
		}
	}
	assert.Equal(t, []string{`"3"`}, causes(byLine(map[int]float64{3: 2})), "half of a small slice")
	assert.Equal(t, []string{`"3"`}, causes(byLine(map[int]float64{3: 0, 5: 6.5})), "another line has grown a little")
	assert.ElementsMatch(t, []string{`"3"`, `"5"`}, causes(byLine(map[int]float64{3: 0, 5: 8})), "its rows came under another name")
	assert.Empty(t, causes(func(line, stop int) float64 {
		if line == 3 {
			return []float64{10, 0, 10, 0, 10, 0, 10, 10}[stop]
		}
		return 4
	}), "a new timetable")
}

func TestALargeCauseHidesNoSmallerOne(t *testing.T) {
	// Of each shop's 100 rows, from none to 42 come by app. The app stops, and the first shop loses half.
	cells := measure.Cells{Total: make([]float64, 7)}
	for shop := range 15 {
		for _, byApp := range []bool{true, false} {
			usual, today := float64(3*shop), 0.0
			if !byApp {
				usual, today = 100-usual, 100-usual
			}
			if shop == 0 {
				today /= 2
			}
			cell := measure.Cell{Pairs: []measure.Pair{{Column: "shop", Value: fmt.Sprint(shop)}, {Column: "app", Value: byApp}}}
			cell.Rows = append([]float64{today}, slices.Repeat([]float64{usual}, 6)...)
			cells.ByAll = append(cells.ByAll, cell)
			add(cells.Total, cell.Rows)
		}
	}
	change, _ := Find(cells)
	assert.Equal(t, []string{
		"app = true: nothing, against 315 expected (86% of the change)",
		`shop = "0": 50 rows, against 100 expected (14% of the change)`,
	}, change.Lines())
}

func TestFindNeedsEarlierRows(t *testing.T) {
	for _, total := range [][]float64{nil, {5}, {5, 0, 0}} {
		_, hasPast := Find(measure.Cells{Total: total})
		assert.False(t, hasPast)
	}
}

func TestAgainstNamesADifferenceThatWeeksWouldHide(t *testing.T) {
	side := func(rows map[string]float64) (cells []measure.Cell) {
		for country, n := range rows {
			cells = append(cells, measure.Cell{Pairs: []measure.Pair{{Column: "country", Value: country}}, Rows: []float64{n}})
		}
		return cells
	}
	raw := side(map[string]float64{"US": 90_000, "DE": 50_000, "JP": 20_000})
	change := Against(side(map[string]float64{"US": 90_000, "DE": 50_000, "JP": 19_900}), raw)
	require.Len(t, change.Causes, 1)
	assert.Equal(t, `country = "JP": 19,900 rows, against 20,000 expected (100% of the change)`, change.Causes[0].String())
	assert.False(t, Against(raw, raw).Changed)
}
