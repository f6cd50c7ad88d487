package conformance

import (
	"flag"
	"fmt"
	"math/big"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rowcall/rowcall/checks"
	"github.com/rowcall/rowcall/checks/calendar"
	"github.com/rowcall/rowcall/checks/measure"
	"github.com/rowcall/rowcall/internal/testenv"
	"github.com/rowcall/rowcall/runner"
)

var seeds = flag.Int("seeds", 12, "how many generated tables each engine gets")

const nullAs1970 = "it sends a NULL TIMESTAMP_TZ as 1970"

// TestGenerated holds one shared scan, each check's own scan, a backtest and the hook to the oracle.
func TestGenerated(t *testing.T) {
	forEachEngine(t, func(t *testing.T, e engine) {
		for seed := range *seeds {
			w := generate(t, seed)
			if !e.holds(w.testCase()) || e.isSlowTwin() && seed >= *seeds/3 {
				continue
			}
			t.Run(fmt.Sprintf("seed %d", seed), func(t *testing.T) {
				r, moment := e.load(t, w.testCase()), checks.Moment{Clock: w.now}
				shared, err := r.Run(t.Context(), checks.Selector{}, moment)
				require.NoError(t, err)
				require.Len(t, shared.Results, len(w.specs))
				assert.LessOrEqual(t, shared.Queries, 2+followUps, "a shared statement failed, and its checks were tried alone")

				for i, s := range w.specs {
					want := w.judge(s, w.now)
					if s.rule == "freshness" && want.value == nil && testenv.IsEmulator(e.url) {
						t.Logf("%s is left out: %s", s.id, nullAs1970)
						continue
					}
					assertVerdict(t, want, shared.Results[i], "shared", s)
					if (e.name == "duckdb" || e.isSlowTwin()) && (seed+i)%4 > 0 { // DuckDB is slow to open. The checks take turns.
						continue
					}
					alone, err := r.Run(t.Context(), checks.Selector{Checks: []string{s.id}}, moment)
					require.NoError(t, err)
					require.Len(t, alone.Results, 1)
					assertVerdict(t, want, alone.Results[0], "alone", s)
					assert.Equal(t, shared.Results[i].Message, alone.Results[0].Message)
				}
				assert.LessOrEqual(t, w.assertBacktest(t, r, 10, "time_distribution_size", "volumetric", "weekday_median"), 2+followUps)
				t.Run("freshness backtest", func(t *testing.T) {
					e.skipOnEmulator(t, nullAs1970)
					assert.LessOrEqual(t, w.assertBacktest(t, r, 10, "weekday_median", "freshness"), 2+followUps)
				})
				t.Run("hook", func(t *testing.T) {
					e.skipOnEmulator(t, "it has no ARRAY_SORT, which a hook's median needs")
					for i, s := range w.specs { // The oracle says what fails, and the run in which words.
						shared.Results[i].Status = checks.Status(w.judge(s, w.now).status)
					}
					e.assertHookAgrees(t, r, moment, shared.Results)
				})
			})
		}
	})
}

var groupSeeds = flag.Int("group-seeds", 4, "how many generated tables with groups each engine gets")

// TestGeneratedGroups does the same for group_by, and for the rules about what is in the rows.
func TestGeneratedGroups(t *testing.T) {
	forEachEngine(t, func(t *testing.T, e engine) {
		for n := range *groupSeeds {
			seed := n + 2 // By then a few seeds meet an empty table, and one that has stopped.
			w := generate(t, seed).withContents(e.name != "csv")
			if !e.holds(w.testCase()) || e.isSlowTwin() && n >= *groupSeeds/4 {
				continue
			}
			if testenv.IsEmulator(e.url) { // See above.
				w.specs = slices.DeleteFunc(w.specs, func(s spec) bool { return s.rule == "freshness" || s.rule == "weekday_median" })
			}
			t.Run(fmt.Sprintf("seed %d", seed), func(t *testing.T) {
				r, moment := e.load(t, w.testCase()), checks.Moment{Clock: w.now}
				shared, err := r.Run(t.Context(), checks.Selector{}, moment)
				require.NoError(t, err)
				require.Len(t, shared.Results, len(w.specs))
				for i, s := range w.specs {
					want := w.judge(s, w.now)
					if assertVerdict(t, want, shared.Results[i], "shared", s); (seed+i)%3 > 0 { // The checks take turns.
						continue
					}
					alone, err := r.Run(t.Context(), checks.Selector{Checks: []string{s.id}}, moment)
					require.NoError(t, err)
					assertVerdict(t, want, alone.Results[0], "alone", s)
					assert.Equal(t, shared.Results[i].Message, alone.Results[0].Message)
				}
				e.assertHookAgrees(t, r, moment, shared.Results)
				w.assertBacktest(t, r, 3, "time_distribution_size", "volumetric", "weekday_median", "freshness", "nulls", "share", "duplicates", "reconcile")
			})
		}
	})
}

// followUps is how many statements may read a filter's history: one for each of the two medians.
const followUps = 2

// isSlowTwin reports whether the engine is slow, or gets the same SQL as another, so that a few seeds are enough.
func (e engine) isSlowTwin() bool {
	return e.name == "csv" || e.name == "clickhouse-http" || e.name == "snowflake"
}

// assertBacktest replays the last days for the checks of some rules, and counts its statements. One with no field would need a store.
func (w world) assertBacktest(t *testing.T, r *runner.Runner, days int, rules ...string) int {
	t.Helper()
	specs := slices.DeleteFunc(slices.Clone(w.specs), func(s spec) bool { return s.field == "" || !slices.Contains(rules, s.rule) })
	var selected []*checks.Check
	for _, s := range specs {
		selected = append(selected, r.Config.Check(s.id))
	}
	first := w.dayOf(w.now) - day(days)
	from, err := calendar.ParseDay(first.String())
	require.NoError(t, err)
	replayed, err := r.Backtest(t.Context(), selected, from, from+calendar.Day(days)-1, checks.Moment{Clock: w.now})
	require.NoError(t, err)
	require.Len(t, replayed.Results, days*len(specs))

	for i, result := range replayed.Results {
		s, d := specs[i/days], first+day(i%days)
		want := verdict{status: "skipped"}
		if end := w.startOf(d + 1); !s.excludes(d) {
			want = w.before(end).judge(s, end.Add(s.delay))
			if isDated := func(e event) bool { return !e.at.IsZero() }; !slices.ContainsFunc(w.before(end).events, isDated) &&
				slices.ContainsFunc(w.before(w.now).events, isDated) && want.status == "fail" { // The table had not begun.
				want = verdict{status: "skipped"}
			}
		}
		assert.Equal(t, d.String(), result.Day.String())
		assertVerdict(t, want, result, "backtest of "+d.String(), s)
	}
	return replayed.Queries
}

func nameOf(group measure.Group) (name string) {
	for _, pair := range group.Pairs() {
		name += groupName(pair.Value)
	}
	return name
}

func assertVerdict(t *testing.T, want verdict, result checks.Result, how string, s spec) {
	t.Helper()
	exact := func(number *float64) *big.Rat {
		if number == nil {
			return nil
		}
		return new(big.Rat).SetFloat64(*number)
	}
	got := verdict{status: string(result.Status), baseline: exact(result.Baseline), value: exact(result.Value)}
	if result.Count != nil {
		got.count = big.NewRat(*result.Count, 1)
	}
	if found := result.Distribution; found != nil {
		got.segments = found.SegmentsTotal
		for _, segment := range found.Segments {
			got.failing = append(got.failing, fmt.Sprintf("%s=%d(%s)", segment.Start, segment.Count, segment.Kind)+nameOf(segment.Group))
		}
		assert.Len(t, found.Segments, found.SegmentsFailed)
	}
	if s.groupBy != nil {
		got.count, got.baseline, got.value = nil, nil, nil
		slices.Sort(got.failing)
	}
	if result.Grouping != nil {
		got.groups = result.GroupsTotal
	}
	for _, g := range result.FailingGroups() {
		one := verdict{status: nameOf(g.Group)}
		if s.interval == "" {
			one.baseline, one.value = exact(g.Baseline), exact(g.Value)
		}
		if s.interval == "" && g.Count != nil {
			one.count = big.NewRat(*g.Count, 1)
		}
		got.failingGroups = append(got.failingGroups, one.String())
	}
	if want.mayLackValue && got.value == nil {
		want.value = nil
	}
	assert.Equal(t, s.id, result.Check)
	assert.Equal(t, want.String(), got.String(), "%s: %s\n%s", how, s, result.Message)
}
