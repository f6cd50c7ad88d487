package backtest

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/rowcall/rowcall/checks/calendar"
	"github.com/rowcall/rowcall/checks/measure"
	"github.com/rowcall/rowcall/compiler"
	"github.com/rowcall/rowcall/runner/fetch"
)

// reader answers the questions of many days from few series: all the days, or hours, that any of them needs.
type reader struct {
	ctx    context.Context
	table  *fetch.Table
	ask    func(context.Context, ...compiler.Question) []fetch.Reply
	series map[string]*series
}

type series struct {
	compiler.Question
	fetch.Reply
}

// until ends the questions at a time, if they do not end sooner.
func until(end time.Time, questions []compiler.Question) []compiler.Question {
	for i, question := range questions {
		if question.Span.To.IsZero() || question.Span.To.After(end) {
			questions[i].Span.To = end
		}
	}
	return questions
}

// seriesOf returns the series that holds a question's answer, and a key that is the same for all that can share it.
// A filter that uses now keeps other rows each day. Longer segments are made from days, as a past day may lie within one.
func (r *reader) seriesOf(question compiler.Question) (string, compiler.Question) {
	question.Outside, question.WithEmpty, question.Only = nil, false, nil
	key := fmt.Sprint(question.Measure, question.Field, question.Query.By, question.IsOfOther, len(question.Filters))
	if question.Field == "" {
		question.Span = calendar.Span{}
	} else if isWindow(question) {
		key += fmt.Sprint(question.Span)
	} else if question.Clock = (time.Time{}); question.Grain != calendar.Hourly {
		question.Grain = calendar.Daily
	}
	key += fmt.Sprintf(" %p %s ", question.By, question.Grain)
	if question.Filters != nil {
		if probe, err := r.table.For(r.ctx, question).Bind(question); err == nil && !probe.Condition.IsZero() {
			key += probe.Relation.Dialect.Render(probe.Condition)
		}
	}
	return key, question
}

// isWindow reports whether a question's answer cannot be added up from days, so that it must be asked as it is.
func isWindow(question compiler.Question) bool {
	return question.Measure == measure.Duplicates && question.Grain == ""
}

// read fetches, in shared scans, the series of the questions that it has not read yet. It returns each one's series.
func (r *reader) read(questions []compiler.Question) []*series {
	found := make([]*series, len(questions))
	var unread []*series
	for i, question := range questions {
		key, wanted := r.seriesOf(question)
		if found[i] = r.series[key]; found[i] == nil {
			found[i] = &series{Question: wanted}
			r.series[key], unread = found[i], append(unread, found[i])
		} else if slices.Contains(unread, found[i]) {
			found[i].Span = found[i].Span.Union(wanted.Span)
		}
	}
	asked := make([]compiler.Question, len(unread))
	for i, s := range unread {
		asked[i] = s.Question
	}
	for i, reply := range r.ask(r.ctx, asked...) {
		unread[i].Reply = reply
	}
	return found
}

// answer replies as the warehouse would have, had no row been at or after end.
// What a rule asks beyond its needs has no series yet, and is read to the present, for the later days' sake.
func (r *reader) answer(end time.Time, questions ...compiler.Question) []fetch.Reply {
	open := slices.Clone(questions)
	for i := range open {
		if !isWindow(open[i]) {
			open[i].Span.To = time.Time{}
		}
	}
	replies := make([]fetch.Reply, len(questions))
	for i, s := range r.read(open) {
		if replies[i] = s.Reply; s.Err == nil && s.Grain != "" {
			replies[i].Answer = s.Narrow(questions[i].Query, end)
		}
	}
	return replies
}
