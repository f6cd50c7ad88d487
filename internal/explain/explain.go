// Package explain says which rows of a day or a segment are missing or extra. It chooses the spans and the columns,
// has them counted, and leaves the search to package cause.
package explain

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/rowcall/rowcall/checks"
	"github.com/rowcall/rowcall/checks/calendar"
	"github.com/rowcall/rowcall/checks/cause"
	"github.com/rowcall/rowcall/checks/measure"
	"github.com/rowcall/rowcall/compiler"
	"github.com/rowcall/rowcall/runner/fetch"
	"github.com/rowcall/rowcall/runner/warehouse"
)

// maxPicked is how many columns Pick fills By up to.
const maxPicked = 6

// Explanation answers a Question. Its JSON is what the command prints.
type Explanation struct {
	Table  string       `json:"table"`
	Field  string       `json:"field"`
	Filter string       `json:"filter,omitempty"` // the check's
	Day    calendar.Day `json:"day"`              // the first
	From   time.Time    `json:"from,omitzero"`    // zero for a whole table
	To     time.Time    `json:"to,omitzero"`
	// Other is the table that a reconcile's expectation is from, and Sum the column that it sums, if any.
	Other string `json:"other,omitempty"`
	Sum   string `json:"sum,omitempty"`
	// Against has the first day of each earlier span that the expectation is made from.
	Against []calendar.Day `json:"against"`
	By      []string       `json:"by"`
	cause.Change
	warehouse.Cost
}

// Reply is an explanation, or the reason why there is none. A mistake in the question is checks.Diagnostics.
type Reply struct {
	Explanation
	Err error
}

// Ask answers each question. Those about the same days of the same rows and columns share one answer.
func Ask(ctx context.Context, sources fetch.Sources, now time.Time, questions ...Question) []Reply {
	replies, queries := make([]Reply, len(questions)), make([]measure.Query, len(questions))
	var requests []fetch.Request
	var askers [][]int // by request
	for i, q := range questions {
		if queries[i], replies[i].Err = q.query(now); replies[i].Err != nil {
			continue
		}
		k := slices.IndexFunc(requests, func(r fetch.Request) bool { return r.Table == q.Table })
		if k < 0 {
			k, requests, askers = len(requests), append(requests, fetch.Request{Table: q.Table}), append(askers, nil)
		}
		r := &requests[k]
		r.Questions, r.Columns = append(r.Questions, compiler.Questions(q.Check, queries[i])...), slices.Concat(r.Columns, q.By, q.summed())
		r.Survey, askers[k] = r.Survey || q.Pick, append(askers[k], i)
	}
	sources.Progress = nil
	_, err := fetch.Each(ctx, sources, requests, func(k int, table *fetch.Table) bool {
		// A whole day answers for its hours, and not the other way round.
		slices.SortStableFunc(askers[k], func(a, b int) int {
			return int((length(questions[b].spans[0]) - length(questions[a].spans[0])) / time.Hour)
		})
		known := map[string]Reply{}
		for _, i := range askers[k] {
			q := questions[i]
			for n, span := range q.spans {
				if n > 0 && (replies[i].Err != nil || replies[i].Changed || !span.From.Before(now)) {
					break
				}
				days := max(length(span).Round(24*time.Hour), 24*time.Hour)
				key := fmt.Sprintf("%s %s %q %q %q", calendar.DayOf(span.From, table.Zone), days, queries[i].Field, queries[i].Filters, q.By)
				if q.isReconcile() {
					key += q.Check.ID
				}
				reply, isKnown := known[key]
				if !isKnown {
					reply.Explanation, reply.Err = q.explain(ctx, table, queries[i], span)
					known[key] = reply
				}
				if n == 0 || reply.Changed || reply.Err != nil && checks.MistakesIn(reply.Err) == nil {
					replies[i] = reply
				}
			}
			replies[i].Cost, table.Cost = table.Cost, warehouse.Cost{}
		}
		return true
	})
	if err != nil {
		return slices.Repeat([]Reply{{Err: err}}, len(questions))
	}
	return replies
}

func length(span calendar.Span) time.Duration { return span.To.Sub(span.From) }

func (q Question) explain(ctx context.Context, table *fetch.Table, query measure.Query, span calendar.Span) (e Explanation, err error) {
	if !span.From.Before(query.Now) {
		return e, checks.Mistake("%s has not begun", calendar.DayOf(span.From, table.Zone))
	}
	split, other := compiler.Split{}, measure.Query{}
	if q.isReconcile() {
		query, other = q.Check.Case(checks.Moment{Clock: query.Now}).Sides(query)
	}
	if split.Probe, err = table.Bind(compiler.Question{Query: query, By: q.Check}); err != nil {
		return e, err
	}
	if span.To.After(query.Now) { // So far, against the same part of the earlier ones.
		if span.To = query.Now; split.Time.IsDate {
			span.To = calendar.Daily.End(query.Now, table.Zone)
		}
	}
	first, last := daysOf(span, table.Zone)
	if split.Spans = []calendar.Span{span}; !q.isReconcile() {
		split.Spans, split.ByHour = append(split.Spans, q.earlier(span, query.Exclude)...), first == last && !split.Time.IsDate
	}
	if last-first <= 1 {
		split.Exclude = calendar.Exclusions{} // The choice of spans has seen to them.
	}
	if split.Keys, err = q.keys(ctx, table, split); err != nil {
		return e, err
	}
	var change cause.Change
	if q.isReconcile() {
		change, err = q.compareSides(ctx, table, &split, other)
	} else {
		change, err = q.comparePast(ctx, table, &split)
	}
	if err != nil {
		return e, err
	}
	e = Explanation{Table: table.Key, Field: query.Field, Day: first, From: span.From.In(table.Zone), To: span.To.In(table.Zone), By: []string{}, Change: change}
	if q.Check != nil {
		e.Filter = q.Check.Filter
	}
	if q.isReconcile() {
		e.Other, e.Sum, e.Used = q.Check.Against.Table, string(q.Check.Sum), nil
	}
	if query.Field == "" {
		e.Day = calendar.DayOf(query.Now, table.Zone)
	}
	for _, i := range e.Used {
		e.Against = append(e.Against, calendar.DayOf(split.Spans[i].From, table.Zone))
	}
	for _, key := range split.Keys {
		e.By = append(e.By, key.Pair(nil).Column)
	}
	for i, found := range e.Causes {
		e.Causes[i].Filter = split.SliceFilter(found.Slice)
	}
	if e.Hours != nil {
		e.Hours.Filter = split.HoursFilter(e.Hours.From, e.Hours.To)
	}
	return e, nil
}

func (q Question) comparePast(ctx context.Context, table *fetch.Table, split *compiler.Split) (cause.Change, error) {
	cells, err := count(ctx, table, split)
	if err != nil {
		return cause.Change{}, err
	}
	if q.interval != "" {
		evenOut(cells, split.Spans)
	}
	change, hasPast := cause.Find(cells)
	if !hasPast {
		err = checks.Mistake("the table %q has no earlier rows to compare %s with, in the %d like spans before it",
			table.Key, calendar.DayOf(split.Spans[0].From, table.Zone), len(split.Spans)-1)
	}
	return change, err
}

// keys binds the columns that are named, and picks more if it may.
func (q Question) keys(ctx context.Context, table *fetch.Table, split compiler.Split) (keys []compiler.Key, err error) {
	add := func(key compiler.Key) {
		if !slices.ContainsFunc(keys, func(other compiler.Key) bool { return other.Name == key.Name }) {
			keys = append(keys, key)
		}
	}
	for _, name := range q.By {
		key, err := compiler.BindKey(table.Relation, name)
		if err != nil {
			return nil, checks.Mistake("%v", err)
		}
		add(key)
	}
	if !q.Pick || len(keys) >= maxPicked {
		return keys, nil
	}
	columns, err := Look(ctx, table, split.Probe, split.Spans...)
	for i, column := range columns {
		if column.Values == 1 && column.Rows == compiler.SampleRows { // The table may be sorted by it.
			columns[i].Values++
		}
	}
	for _, column := range Suitable(columns) {
		if len(keys) < maxPicked {
			add(column.Key)
		}
	}
	return keys, err
}

// count asks once, unless the keys have too many cells. It then keeps the keys by which the change is least even.
func count(ctx context.Context, table *fetch.Table, split *compiler.Split) (measure.Cells, error) {
	rows, err := table.Scan(ctx, split.SQL(), split.Probe)
	if err != nil {
		return measure.Cells{}, err
	}
	cells, err := split.Read(rows)
	if err != nil || cells.Total == nil || cells.ByAll != nil || len(split.Keys) == 0 {
		return cells, err
	}
	var kept []compiler.Key
	product := 1
	for _, i := range cause.Telling(cells) {
		if values := len(cells.ByColumn[i]); product*values <= measure.MaxCells {
			kept, product = append(kept, split.Keys[i]), product*values
		}
	}
	if len(kept) == len(split.Keys) {
		return cells, fmt.Errorf("the warehouse returned no counts for the %d columns together", len(kept))
	}
	split.Keys = kept
	return count(ctx, table, split)
}

// evenOut scales earlier months and years to the length of the first.
func evenOut(cells measure.Cells, spans []calendar.Span) {
	scale := func(rows []float64) {
		for i := range rows {
			rows[i] *= length(spans[0]).Hours() / length(spans[i]).Hours()
		}
	}
	scale(cells.Total)
	for _, cell := range cells.ByAll {
		scale(cell.Rows)
	}
}
