package infer

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/rowcall/rowcall/checks/calendar"
)

func chanceCount(random *rand.Rand, mean float64) (count int64) {
	if mean > 200 {
		return int64(math.Round(mean + math.Sqrt(mean)*random.NormFloat64()))
	}
	for time := random.ExpFloat64(); time < mean; time += random.ExpFloat64() {
		count++
	}
	return count
}

// healthyGroups have sizes from 2 to 5,000 rows a day, a week, a mood that they share and one of their own.
func healthyGroups(random *rand.Rand, groups, days int) [][]Point {
	moods := make([]float64, days)
	for day := range moods {
		moods[day] = math.Exp(0.08*random.NormFloat64()) * []float64{1, 1.1, 1.05, 1, 0.9, 0.6, 0.5}[day%week]
	}
	series := make([][]Point, groups)
	for g := range series {
		size, noise := 2*math.Pow(2500, random.Float64()), 0.1*random.Float64()
		for day, mood := range moods {
			series[g] = append(series[g], Point{calendar.Day(20_000 + day), chanceCount(random, size*mood*math.Exp(noise*random.NormFloat64()))})
		}
	}
	return series
}

func upTo(series [][]Point, end int) (some [][]Point) {
	for _, points := range series {
		some = append(some, points[end-PeerDays-1:end])
	}
	return some
}

func TestAThousandHealthyGroupsAreQuiet(t *testing.T) {
	const days = 60
	series, alarms := healthyGroups(rand.New(rand.NewPCG(1, 2)), 1000, PeerDays+days), 0
	for end := PeerDays + 1; end <= PeerDays+days; end++ {
		for g, e := range Peers(upTo(series, end), 1, len(series), Options{}) {
			if count := series[g][end-1].Count; e.Lacking == 0 && (count < e.Min || count > e.Max) {
				t.Log(end, count, e)
				alarms++
			}
		}
	}
	assert.LessOrEqual(t, alarms, 1)
}

func TestAmongAThousandGroupsAStopIsSeenOrTheGroupIsTooSmall(t *testing.T) {
	var halved, large int
	for g, e := range Peers(healthyGroups(rand.New(rand.NewPCG(3, 4)), 1000, PeerDays+1), 1, 1000, Options{}) {
		if e.Lacking == 0 && e.Typical > 25 {
			assert.Positive(t, e.Min, "group %d of %.0f rows", g, e.Typical)
		}
		if e.Typical > 300 {
			if large++; !e.HidesHalf() {
				halved++
			}
		}
	}
	assert.Greater(t, float64(halved), 0.75*float64(large), "large groups that may halve unseen")
}

func TestTwoHundredHealthyColumnsAreQuiet(t *testing.T) {
	random, alarms := rand.New(rand.NewPCG(5, 6)), 0
	for _, size := range []float64{20, 300, 50_000} {
		for range 200 {
			share, noise := math.Pow(random.Float64(), 3), 0.1*random.Float64()
			var days []Ratio
			for day := range PercentDays + 60 {
				own := 1 / (1 + (1/share-1)*math.Exp(noise*random.NormFloat64()))
				hits := chanceCount(random, size*own)
				days = append(days, Ratio{calendar.Day(day), hits, hits + chanceCount(random, size*(1-own)) + 1})
			}
			for i := PercentDays; i < len(days); i++ {
				low, high := LearnShares(days[i-PercentDays:i], nil, 200, Options{}).Range(days[i].Day, days[i].Rows)
				if days[i].Share() < low || days[i].Share() > high {
					t.Log(days[i], low, high)
					alarms++
				}
				if size > 20 && share < 0.5 {
					assert.Less(t, high, share+0.3)
				}
			}
		}
	}
	assert.LessOrEqual(t, alarms, 1)
}
