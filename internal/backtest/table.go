package backtest

import (
	"context"

	"github.com/rowcall/rowcall/checks"
	"github.com/rowcall/rowcall/compiler"
	"github.com/rowcall/rowcall/runner"
	"github.com/rowcall/rowcall/runner/fetch"
)

// OnTable is Replay for checks of a table that is being visited, with no store.
func OnTable(ctx context.Context, table *fetch.Table, some []*checks.Check, days Days, now checks.Moment) map[*checks.Check]History {
	p := &replay{Runner: &runner.Runner{}, reader: reader{ctx, table, table.Ask, map[string]*series{}}, days: days, now: now, histories: map[*checks.Check]History{}}
	var questions []compiler.Question
	for _, check := range some {
		for day := days.From; day <= days.To; day++ {
			if c, reason := p.caseOn(check, day); reason == "" {
				questions = append(questions, until(p.end(day), compiler.Questions(check, c.Needs().Queries...))...)
			}
		}
	}
	p.read(questions)
	for _, check := range some {
		p.histories[check] = p.judge(check)
	}
	return p.histories
}
