package store_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/rowcall/rowcall/checks"
	"github.com/rowcall/rowcall/checks/calendar"
	"github.com/rowcall/rowcall/checks/rules"
	"github.com/rowcall/rowcall/internal/lifecycle"
	"github.com/rowcall/rowcall/runner/store"
)

func named(r checks.Result, table, check string, tags ...string) checks.Result {
	r.Table, r.Check, r.Tags = table, check, tags
	return r
}

func TestResults(t *testing.T) {
	onStores(t, func(t *testing.T, f *fixture) {
		ctx := t.Context()
		const odd = `it's "odd"? $1`
		for _, day := range []int{2, 3, 1} {
			status := map[int]checks.Status{1: checks.Pass, 2: checks.Fail, 3: checks.Error}[day]
			f.record(store.Batch{At: at(day, 0), Results: []checks.Result{
				named(volume(day, status), "orders", "a"), named(volume(day, checks.Pass), "orders", "b"), named(volume(day, status), odd, odd),
			}})
		}
		id := func(r store.Result) int64 { return r.ID }
		for _, c := range []struct {
			query store.ResultQuery
			want  []int64
		}{
			{store.ResultQuery{}, []int64{6, 5, 4, 3, 2, 1, 9, 8, 7}},
			{store.ResultQuery{Page: store.Page{Limit: 2, Offset: 5}}, []int64{1, 9}},
			{store.ResultQuery{Page: store.Page{Offset: 7}}, []int64{8, 7}},
			{store.ResultQuery{Tables: []string{odd}}, []int64{6, 3, 9}},
			{store.ResultQuery{Checks: []string{"b"}}, []int64{5, 2, 8}},
			{store.ResultQuery{Checks: []string{"b"}, Tables: []string{odd}}, nil},
			{store.ResultQuery{Statuses: []checks.Status{checks.Fail, checks.Error}}, []int64{6, 4, 3, 1}},
			{store.ResultQuery{Statuses: []checks.Status{checks.Pass}, At: calendar.Span{From: at(2, 0), To: at(3, 0)}}, []int64{2}},
		} {
			assert.Equal(t, c.want, pluck(must(f.Results(ctx, c.query)), id), "%+v", c.query)
		}
		assert.Equal(t, []int64{7, 8, 9}, pluck(must(f.LatestResults(ctx)), id))

		stored := f.record(store.Batch{Origin: store.Sweep, Results: []checks.Result{with(named(volume(5, checks.Fail), odd, odd, "x"), func(r *checks.Result) {
			r.Count, r.Value, r.Allowed = new(int64(0)), new(-100.0), &rules.Range{Min: new(5.0)}
		})}})[0]
		f.set(stored.Anomaly.ID, checks.AnomalyAcknowledged)
		stored.Anomaly.Status = checks.AnomalyAcknowledged
		assert.Equal(t, []store.Result{{ID: 10, At: at(31, 6).Add(4 * time.Minute), RecordedAt: at(31, 6).Add(4 * time.Minute), Origin: store.Sweep, Result: stored}},
			must(f.LatestResults(ctx, odd)))

		f.record(store.Batch{At: at(2, 0), Results: []checks.Result{with(named(volume(1, checks.Pass), odd, odd), func(r *checks.Result) { r.IsPast = true })}})
		f.run(with(named(volume(5, checks.Error), "orders", "a"), func(r *checks.Result) { r.Stamp, r.Relation = "v2", "" }))
		latest := must(f.LatestStatuses(ctx))
		assert.Equal(t, checks.Fail, latest[odd][odd].Status, "a past day does not replace it")
		assert.Equal(t, store.Latest{Status: checks.Error, Stamp: "v2", At: at(31, 6).Add(7 * time.Minute), RecordedAt: at(31, 6).Add(7 * time.Minute), Errors: 1}, latest["orders"]["a"])
		assert.Len(t, must(f.LatestStatuses(ctx, "orders")), 1)
	})
}

func TestAnomalies(t *testing.T) {
	onStores(t, func(t *testing.T, f *fixture) {
		ctx := t.Context()
		f.run(named(volume(1, checks.Fail), "orders", "a", "shop", "eu"), named(volume(2, checks.Fail), "orders", "d", "shop"),
			named(volume(1, checks.Fail), "orders", "b"), with(named(volume(1, checks.Fail), "events", "c", "eu"), func(r *checks.Result) { r.Assignee = "ops" }))
		f.set(1, checks.AnomalyAcknowledged)
		f.set(4, checks.AnomalyResolved)
		for _, c := range []struct {
			query store.AnomalyQuery
			want  []int64
		}{
			{store.AnomalyQuery{}, []int64{4, 3, 2, 1}},
			{store.AnomalyQuery{Statuses: []checks.AnomalyStatus{checks.AnomalyActive}}, []int64{3, 2}},
			{store.AnomalyQuery{Tables: []string{"events"}}, []int64{4}},
			{store.AnomalyQuery{Tags: []string{"shop", "eu"}}, []int64{4, 2, 1}},
			{store.AnomalyQuery{Tags: []string{"eu"}, Checks: []string{"a"}}, []int64{1}},
			{store.AnomalyQuery{Incidents: []int64{1}}, []int64{3, 2, 1}},
			{store.AnomalyQuery{Assignees: []string{""}}, []int64{3, 2, 1}},
		} {
			id := func(a lifecycle.Anomaly) int64 { return a.ID }
			assert.Equal(t, c.want, pluck(must(f.Anomalies(ctx, c.query)), id), "%+v", c.query)
			c.query.Page = store.Page{Limit: 1, Offset: len(c.want) - 1}
			assert.Equal(t, c.want[len(c.want)-1:], pluck(must(f.Anomalies(ctx, c.query)), id))
			assert.Equal(t, len(c.want), must(f.CountAnomalies(ctx, c.query)))
		}
		assert.Equal(t, map[string]store.OpenCount{"orders": {Active: 2, Acknowledged: 1}}, must(f.OpenAnomalies(ctx)))
	})
}
