package rules

import (
	"math"

	"github.com/rowcall/rowcall/checks/calendar"
	"github.com/rowcall/rowcall/checks/infer"
	"github.com/rowcall/rowcall/checks/measure"
)

// This file tells a value that fills in late, such as a delivery date, from one that has gone. In both the newest days
// are unlike the older ones, but only in the first do the oldest of those days keep coming right.

const (
	// fillDays is the longest that a value may take to fill in.
	fillDays = 21
	// doubts is how often that must be seen of a column that used to be whole at once, since a repair looks the same.
	doubts = 3
)

// Filling is a gauge whose newest days are, or have been, unlike its older ones.
type Filling struct {
	Since  calendar.Day `json:"since"`            // the first such day
	Doubts int          `json:"doubts,omitempty"` // how often that must yet move on
	Lag    int          `json:"lag,omitempty"`    // how many such days are ordinary
}

// wait returns how many days back a gauge is judged. A weekend may add to its lag.
func (f Filling) wait() calendar.Day {
	if f.Lag == 0 {
		return 0
	}
	return calendar.Day(f.Lag + max(3, f.Lag/2))
}

// unsettledDays returns how many days before those judged may have filled in since they were counted.
func (c Case) unsettledDays() (days calendar.Day) {
	for _, f := range c.kept().Filling {
		days = max(days, f.wait(), min(c.Day()-f.Since, RepairDays))
	}
	return days
}

// readSettled judges a gauge as far back as it takes to fill in, and notes what the next run must know of it.
func (c Case) readSettled(g gauge, tests int, next map[string]Filling, facts Facts) reading {
	day, kept := c.Day(), c.kept()
	first := day - calendar.Day(c.Window) + 1
	f, isKnown := kept.Filling[g.Name]
	if !isKnown {
		if r := c.read(g, day, first, tests); r.kind == "" || r.typical == nil || c.among > 0 {
			return r
		}
		f = Filling{Since: first}
	}
	if c.among == 0 && day >= kept.Day {
		switch unlike := c.unlikeDays(g, f.Since, tests); {
		case len(unlike) == 0 && isKnown && f.Lag == 0:
			return c.read(g, day, first, tests)
		case len(unlike) == 0:
			f.Since = first
		default:
			f = c.follow(f, isKnown, g, unlike, facts)
		}
	}
	next[g.Name] = f
	return c.read(g, day-f.wait(), min(first-f.wait(), f.Since), tests)
}

// unlikeDays returns the run of a gauge's last days that are unlike those well before them, and before a day.
func (c Case) unlikeDays(g gauge, before calendar.Day, tests int) []infer.Ratio {
	shares := c.learn(g, min(before, c.Day()-fillDays), tests)
	if shares.Lacking > 0 {
		shares = c.learn(g, before, tests)
	}
	start := len(g.days)
	for ; start > 0 && shares.Lacking == 0; start-- {
		r := g.days[start-1]
		if low, high := shares.Range(r.Day, r.Rows); low <= r.Share() && r.Share() <= high && r.Rows > FewRows {
			break
		}
	}
	days := g.days[start:]
	for len(days) > 0 && days[0].Rows <= FewRows {
		days = days[1:]
	}
	return days
}

// follow takes in one more run that found some unlike days.
func (c Case) follow(f Filling, isKnown bool, g gauge, unlike []infer.Ratio, facts Facts) Filling {
	since, isFirstRun := unlike[0].Day, c.kept().Of == ""
	lag := int(c.Day()-since) + 1
	var isOrdinary bool
	switch {
	case !isKnown && !isFirstRun:
		f.Doubts = doubts
	case !isKnown:
		isOrdinary = c.Field != "" && lag <= fillDays && (isRamp(unlike) || g.AsField != "" && c.stillGetsTimes(g, since, facts))
	case since > f.Since && c.Day() > c.kept().Day:
		f.Doubts = max(f.Doubts-1, 0)
		isOrdinary = f.Doubts == 0 && lag <= fillDays
	}
	if f.Since = since; isOrdinary {
		f.Lag = max(f.Lag, lag)
	}
	return f
}

// isRamp reports whether a share moves the same way in several clear steps. A fault is one step, or two if it began within a day.
func isRamp(days []infer.Ratio) bool {
	var rises, falls int
	for i := 1; i < len(days); i++ {
		step := days[i].Share() - days[i-1].Share()
		if math.Abs(step) < max(0.05, 1/math.Sqrt(float64(days[i].Rows))) {
			continue
		} else if step > 0 {
			rises++
		} else {
			falls++
		}
	}
	return max(rises, falls) >= 2 && min(rises, falls) == 0
}

// stillGetsTimes reports whether older rows have been given times in a column on the days whose own rows lack them.
func (c Case) stillGetsTimes(g gauge, since calendar.Day, facts Facts) bool {
	query := c.Query()
	query.Measure, query.Field, query.Clock = measure.Newest, g.AsField, c.Clock
	newest := facts.Ask(query)[0].Newest
	return newest != nil && calendar.DayOf(*newest, c.Zone) >= c.Day() && !newest.Before(since.Start(c.Zone))
}
