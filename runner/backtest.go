package runner

import (
	"context"

	"github.com/rowcall/rowcall/checks"
	"github.com/rowcall/rowcall/checks/calendar"
	"github.com/rowcall/rowcall/internal/backtest"
)

// Backtest says what the checks would have said of each day from one to another: check by check, a result for each day,
// or one error in their place. It stores nothing. An error is a mistake in the days or in a source's settings.
func (r *Runner) Backtest(ctx context.Context, selected []*checks.Check, from, to calendar.Day, now checks.Moment) (*Report, error) {
	histories, cost, err := backtest.Replay(ctx, r.Sources(), r.Store, selected, backtest.Days{From: from, To: to}, now)
	report := r.NewReport(now)
	for _, check := range selected {
		if history := histories[check]; history.Err != nil {
			report.Results = append(report.Results, check.Unjudged(now, history.Err))
		} else {
			report.Results = append(report.Results, history.Results...)
		}
	}
	report.Cost = cost
	return report, err
}
