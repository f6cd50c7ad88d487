package memory

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/rowcall/rowcall/checks/calendar"
	"github.com/rowcall/rowcall/checks/measure"
	"github.com/rowcall/rowcall/compiler"
	"github.com/rowcall/rowcall/runner/fetch"
	"github.com/rowcall/rowcall/runner/store"
)

// Table answers a table's questions from the store's remembered counts, and asks the warehouse for the rest.
type Table struct {
	*fetch.Table
	Store *store.Store // with nil, all is counted
	Now   time.Time
	// Refresh counts everything again, and forgets what the table no longer has.
	Refresh bool
	// AcceptedAt is when a person last took the table as it was. Nothing in it is then damage.
	AcceptedAt time.Time
}

// Ask is fetch.Table's for a run. It also returns the series to store.
func (t Table) Ask(ctx context.Context, questions ...compiler.Question) ([]fetch.Reply, []store.Series) {
	recounts := t.recall(ctx, questions, func(q compiler.Question) bool { return q.Judged != nil })
	widest := map[calendar.Interval]calendar.Span{}
	for _, r := range recounts {
		widest[r.probe.Grain] = r.probe.Span.Union(cmp.Or(widest[r.probe.Grain], r.probe.Span))
	}
	for _, r := range recounts {
		r.isForced = t.Refresh || !t.AcceptedAt.IsZero() && !t.AcceptedAt.Before(r.WholeAt)
		r.plan(spotAge(t.Now, r.probe.Grain, widest[r.probe.Grain]))
	}
	replies, recounts := t.count(ctx, questions, recounts)

	var again []*recount
	for _, r := range recounts {
		if r.suspects() {
			r.parts, again = []calendar.Span{r.probe.Span}, append(again, r)
		}
	}
	var changed []store.Series
	recounts = slices.DeleteFunc(recounts, func(r *recount) bool { return slices.Contains(again, r) })
	again, _ = t.recount(ctx, again, replies)
	for _, r := range append(recounts, again...) {
		r.take()
		for _, i := range r.askers {
			replies[i].Answer = r.answer(questions[i].Query)
		}
		if text, err := r.text(); err == nil && r.isChanged {
			changed = append(changed, store.Series{Key: r.probe.Segments(), Table: t.Key, Doc: text})
		}
	}
	return replies, changed
}

// Draw is Ask for a chart. It counts only what the store lacks, and leaves nothing to store.
func (t Table) Draw(ctx context.Context, questions ...compiler.Question) []fetch.Reply {
	recounts := t.recall(ctx, questions, func(q compiler.Question) bool {
		return !q.Span.From.IsZero() && !q.Span.To.IsZero() && (q.Grain == calendar.Daily || q.Grain == calendar.Hourly)
	})
	for _, r := range recounts {
		r.Span.To = calendar.Earliest(r.Span.To, r.back(r.CountedAt, 0)) // What was under way then has grown since.
		r.parts = r.lacking(r.probe.Span)
	}
	replies, recounts := t.count(ctx, questions, recounts)
	for _, r := range recounts {
		for _, i := range r.askers {
			query := questions[i].Query
			query.Judged = r.parts
			replies[i].Answer = r.answer(query)
		}
	}
	return replies
}

// recall returns the series of the questions that can use one. A series that cannot be read is counted anew.
func (t Table) recall(ctx context.Context, questions []compiler.Question, wants func(compiler.Question) bool) (recounts []*recount) {
	for i, question := range questions {
		if t.Store == nil || !wants(question) || question.IsOfOther || question.Measure != measure.Rows && question.Measure != measure.Records && question.Measure != measure.Nulls {
			continue
		}
		question.WithEmpty, question.Outside, question.Exclude = false, nil, calendar.Exclusions{}
		probe, err := t.Bind(question)
		if err != nil || probe.UsesNow {
			continue
		}
		if k := slices.IndexFunc(recounts, func(r *recount) bool { return r.probe.Segments() == probe.Segments() }); k >= 0 {
			all := recounts[k].probe
			all.Span, all.Judged, all.LateBy = all.Span.Union(probe.Span), slices.Concat(all.Judged, probe.Judged), max(all.LateBy, probe.LateBy)
			recounts[k].askers = append(recounts[k].askers, i)
			continue
		}
		r := &recount{probe: probe, askers: []int{i}, now: t.Now}
		text, _ := t.Store.Series(ctx, probe.Segments())
		if r.series, err = parseSeries(text); t.Refresh || err != nil {
			r.series = series{}
		}
		recounts = append(recounts, r)
	}
	return recounts
}

// count asks for the series' parts along with the other questions. It returns the series whose parts it got.
func (t Table) count(ctx context.Context, questions []compiler.Question, recounts []*recount) ([]fetch.Reply, []*recount) {
	replies := make([]fetch.Reply, len(questions))
	var others []compiler.Question
	var places []int
	for i, question := range questions {
		if !slices.ContainsFunc(recounts, func(r *recount) bool { return slices.Contains(r.askers, i) }) {
			others, places = append(others, question), append(places, i)
		}
	}
	counted, rest := t.recount(ctx, recounts, replies, others...)
	for k, i := range places {
		replies[i] = rest[k]
	}
	return replies, counted
}

// recount counts the series' parts, and returns those that it could. It gives the askers of any other its error.
// It also returns the replies to other questions, which share its scans.
func (t Table) recount(ctx context.Context, recounts []*recount, replies []fetch.Reply, others ...compiler.Question) (counted []*recount, rest []fetch.Reply) {
	asked := slices.Clone(others)
	for _, r := range recounts {
		if question := r.probe.Question; len(r.parts) > 0 {
			question.Span, question.Only = calendar.Span{From: r.parts[0].From, To: r.parts[len(r.parts)-1].To}, r.parts
			asked = append(asked, question)
		}
	}
	all := t.Table.Ask(ctx, asked...)
	rest, all = all[:len(others)], all[len(others):]
	for _, r := range recounts {
		var reply fetch.Reply
		if len(r.parts) > 0 {
			reply, all = all[0], all[1:]
		}
		if r.fresh = reply.Answer; reply.Err == nil {
			counted = append(counted, r)
		}
		for _, i := range r.askers {
			replies[i].Err = reply.Err
		}
	}
	return counted, rest
}
