package onboarding

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/rowcall/rowcall/checks"
	"github.com/rowcall/rowcall/checks/calendar"
	"github.com/rowcall/rowcall/internal/english"
	"github.com/rowcall/rowcall/runner"
)

const (
	daysTried = 90
	// daysPerAlarm is how many days earn a check one alarm. What comes each month is then too often.
	daysPerAlarm = 45
	// failingShare is the most of the days that may be at fault.
	failingShare = 0.1
)

// backtestAll replays the proposals, and makes drafts of those that would have been noisy.
func backtestAll(ctx context.Context, r *runner.Runner, all []Advice, now time.Time) error {
	var proposed []*checks.Check
	for _, advice := range all {
		for _, proposal := range advice.Proposals {
			proposed = append(proposed, proposal.Check)
		}
	}
	last := calendar.DayOf(now, r.Config.Zone) - 1
	report, err := r.Backtest(ctx, proposed, last-daysTried+1, last, checks.Moment{Clock: now})
	if err != nil {
		return err
	}
	byCheck := map[string][]checks.Result{}
	for _, result := range report.Results {
		byCheck[result.Check] = append(byCheck[result.Check], result)
	}
	for _, advice := range all {
		for i, proposal := range advice.Proposals {
			advice.Proposals[i].weigh(byCheck[proposal.ID])
		}
	}
	return nil
}

// weigh adds a backtest to the evidence.
func (p *Proposal) weigh(results []checks.Result) {
	if results[0].Status == checks.Error {
		p.draft("its backtest could not run: " + results[0].Message)
		return
	}
	results = slices.DeleteFunc(results, func(r checks.Result) bool { return r.Day < p.since || r.Status == checks.Skipped })
	if len(results) == 0 {
		p.draft("its backtest had no day to judge")
		return
	}
	wrong := map[calendar.Day]bool{}
	isWrong := false // the latest result
	for _, result := range results {
		if isWrong = false; result.Status != checks.Fail {
			continue
		}
		if result.Distribution == nil {
			wrong[result.Day], isWrong = true, true
			continue
		}
		for _, segment := range result.Segments {
			for day := max(segment.Day(), p.since); day <= segment.LastDay(); day++ {
				wrong[day], isWrong = true, true
			}
		}
	}
	alarms := 0
	for day := range wrong {
		if !wrong[day-1] && !wrong[p.Exclude.StepBack(day-1)] {
			alarms++
		}
	}
	latest := results[len(results)-1]
	days := int(latest.Day-results[0].Day) + 1
	record := fmt.Sprintf("it would have raised %s in %s", english.Plural(alarms, "alarm"), english.Plural(days, "day"))
	switch {
	case isWrong:
		p.draft("it fails now: " + latest.Message)
	case alarms > (days+7)/daysPerAlarm || float64(len(wrong)) > failingShare*float64(days): // The ends may be excluded, or still loading.
		p.draft(fmt.Sprintf("%s, about %s", record, english.Plural(len(wrong), "day")))
	default:
		p.Evidence = append(p.Evidence, "In a backtest "+record+".")
	}
}

// draft keeps a proposal from running. The first reason is enough.
func (p *Proposal) draft(reason string) {
	if p.State != checks.Draft {
		p.State, p.Evidence = checks.Draft, append(p.Evidence, "A draft, because "+reason+".")
	}
}
