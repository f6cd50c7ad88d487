package store_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/rowcall/rowcall/checks"
	"github.com/rowcall/rowcall/runner/store"
)

func TestCounts(t *testing.T) {
	onStores(t, func(t *testing.T, f *fixture) {
		ctx := t.Context()
		judged := count(at(5, 9), 59)
		judged.Verdicts = map[string]checks.Status{"c": checks.Fail}
		filtered := checks.Count{Series: checks.Series{Relation: relation, Filter: strings.Repeat("x\x00", 9000)}, Table: "orders", At: at(5, 0), Rows: 7}
		f.record(store.Batch{Counts: []checks.Count{count(at(1, 6), 16), count(at(5, 6), 56), judged, filtered}})
		f.record(store.Batch{Counts: []checks.Count{count(at(5, 1), 51), count(at(9, 0), 0), count(at(9, 23), 1<<50), count(at(3, 6), 36)}})

		rows := func(through, days int) []int64 {
			return pluck(must(f.Counts(ctx, orders, march(through), days)), func(c checks.Count) int64 { return c.Rows })
		}
		assert.Equal(t, []int64{16, 36, 51, 56, 59, 0, 1 << 50}, rows(31, 90))
		assert.Equal(t, []int64{36, 51, 56, 59}, rows(8, 2))
		assert.Empty(t, rows(0, 5))
		assert.Empty(t, rows(31, 0))
		assert.Equal(t, []checks.Count{count(at(5, 1), 51), count(at(5, 6), 56), judged}, must(f.Counts(ctx, orders, march(5), 1)))
		assert.Equal(t, []checks.Count{filtered}, must(f.Counts(ctx, filtered.Series, march(31), 9)))

		last := store.Measurement{Table: "orders", Day: march(9), At: at(9, 0), Rows: 0}
		assert.Equal(t, &last, must(f.Health(ctx, at(31, 0)))["orders"].LastMeasured)
		assert.EqualValues(t, 36, must(f.Health(ctx, at(5, 0)))["orders"].LastMeasured.Rows, "later counts are no measurements yet")
		measured := func(q store.MeasurementQuery) []int64 {
			return pluck(must(f.Measurements(ctx, q)), func(m store.Measurement) int64 { return m.Rows })
		}
		assert.Equal(t, []int64{16, 36, 51, 0}, measured(store.MeasurementQuery{}))
		assert.Equal(t, []int64{36, 51}, measured(store.MeasurementQuery{Tables: []string{"orders"}, From: march(3), Through: march(5)}))
		assert.Equal(t, []int64{51}, measured(store.MeasurementQuery{Page: store.Page{Limit: 1, Offset: 2}}))
		assert.Empty(t, measured(store.MeasurementQuery{Tables: []string{"other"}}))

		other := func(day int) checks.Count {
			return checks.Count{Series: checks.Series{Relation: "other"}, Table: "other", Whole: true, At: at(day, 0), Rows: int64(day)}
		}
		f.record(store.Batch{Counts: []checks.Count{other(1), other(2), other(3)}})
		assert.Equal(t, []int64{0, 1, 2}, measured(store.MeasurementQuery{Page: store.Page{Limit: 3, Offset: 3}}))
		assert.Equal(t, []int64{2, 3}, measured(store.MeasurementQuery{Page: store.Page{Offset: 5}}))
	})
}

func TestHealth(t *testing.T) {
	onStores(t, func(t *testing.T, f *fixture) {
		attempt := func(err string) store.TableHealth {
			f.record(store.Batch{Origin: store.Sweep, Attempts: []store.Attempt{{Table: "orders", Err: err}, {Table: "other"}}})
			return must(f.Health(t.Context(), at(31, 0)))["orders"]
		}
		attempt("down")
		assert.False(t, attempt("down").Inaccessible)
		assert.Zero(t, attempt("").Failures)
		attempt("down")
		assert.False(t, attempt("down").Inaccessible)
		health := attempt("bad \x00 \xff")
		assert.Equal(t, store.TableHealth{Failures: 3, Inaccessible: true, LastError: "bad \uFFFD \uFFFD", LastAttempt: f.now}, health)
		f.run(volume(1, checks.Pass))
		assert.Equal(t, health, must(f.Health(t.Context(), at(31, 0)))["orders"], "only a measurement restores it")
		health = attempt("")
		assert.Equal(t, store.TableHealth{LastAttempt: f.now}, health)
	})
}

func TestDays(t *testing.T) {
	onStores(t, func(t *testing.T, f *fixture) {
		stale := func(day, hour int) checks.Result {
			return with(fresh(day, checks.Fail), func(r *checks.Result) { r.Newest = new(at(1, hour)) })
		}
		f.record(store.Batch{
			Counts:  []checks.Count{count(at(1, 1), 5), count(at(2, 1), 10), count(at(2, 9), 20), count(at(4, 1), 0), count(at(9, 1), 5)},
			Results: []checks.Result{volume(4, checks.Fail), volume(2, checks.Fail), stale(1, 3), stale(3, 5), stale(3, 4)},
		})
		f.run(stale(3, 2))
		assert.Equal(t, &store.Measurement{Table: "orders", Day: march(2), At: at(2, 9), Rows: 20}, must(f.LastCounts(t.Context(), []string{"orders"}, at(3, 0)))["orders"])
		days := must(f.Days(t.Context(), []string{"orders", "other"}, march(2), march(4)))
		assert.Equal(t, []store.TableDay{
			{Day: march(2), Rows: new(int64(20))},
			{Day: march(3), Modified: at(1, 5)},
			{Day: march(4), Rows: new(int64(0))},
		}, days["orders"])
		assert.Equal(t, []store.TableDay{{Day: march(2)}, {Day: march(3)}, {Day: march(4)}}, days["other"])

		_, err := f.Days(t.Context(), nil, march(4), march(2))
		assert.ErrorContains(t, err, "not a range")
	})
}
