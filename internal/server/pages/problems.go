package pages

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/rowcall/rowcall/checks"
	"github.com/rowcall/rowcall/checks/rules"
	"github.com/rowcall/rowcall/internal/english"
	"github.com/rowcall/rowcall/internal/lifecycle"
	"github.com/rowcall/rowcall/internal/server/live"
	"github.com/rowcall/rowcall/runner/store"
)

// problem is something that is wrong with a table now: an ongoing incident, or what has none, such as an error.
type problem struct {
	Table, Link string
	Kind        string // the badge of one that is no incident
	When        string
	Reasons     []reason
	Incident    *incident
}

// reason is what one check has to say.
type reason struct {
	Check, Link, Message, Detail string
	Failing, Causes              []string
}

// diagnose gives each card its problems, and the line that says why it is not fine.
func (s Site) diagnose(ctx context.Context, cards []card) error {
	var tables []*checks.Table
	var keys []string
	for _, c := range cards {
		if c.Tone() != fine {
			tables, keys = append(tables, c.Table), append(keys, c.Key)
		}
	}
	if tables == nil {
		return nil
	}
	query := s.anomalyQuery(tables...)
	query.Statuses = checks.OpenStatuses
	open, err := s.Store.Anomalies(ctx, query)
	if err != nil {
		return err
	}
	incidents, err := s.Incidents(ctx, slices.DeleteFunc(slices.Clone(open), func(a lifecycle.Anomaly) bool { return !a.Ongoing })...)
	if err != nil {
		return err
	}
	mutes, err := s.Mutes(ctx)
	if err != nil {
		return err
	}
	results, err := s.latestResults(ctx, keys...)
	for i := 0; i < len(cards) && err == nil; i++ {
		c := &cards[i]
		own := slices.DeleteFunc(slices.Clone(open), func(a lifecycle.Anomaly) bool { return a.Table != c.Key })
		c.Problems, err = s.withoutIncident(ctx, c.Standing, results, own)
		for _, some := range lifecycle.ByIncident(own) {
			if all := incidents[some[0].Incident]; all != nil && lifecycle.IsOngoing(some) {
				if s.narrowed {
					all = some
				}
				c.Problems = append(c.Problems, s.incidentProblem(s.newIncident(all, mutes), some))
			}
		}
		c.When, c.Why = s.why(*c, results, own)
	}
	return err
}

func (s Site) incidentProblem(of incident, open []lifecycle.Anomaly) problem {
	p := problem{Table: of.Table, Link: cmp.Or(of.Link, of.TableLink), When: "Since " + of.Since, Incident: &of}
	for _, a := range slices.Backward(open) {
		said := reason{Check: a.Check, Link: cmp.Or(s.anomalyLink(a), of.TableLink), Message: a.Message, Failing: failingParts(a, partsInOverview), Causes: a.Lines()}
		if n := len(a.Segments); n > 0 && a.Rule == rules.TimeDistributionSize.Name && said.Failing == nil {
			last := a.Segments[n-1]
			said.Detail = fmt.Sprintf("The latest is %s, with %s.", startText(last.Start), english.Plural(int(last.Count), "row"))
		}
		for _, earlier := range p.Reasons { // Checks of one incident often find the same cause.
			said.Causes = slices.DeleteFunc(said.Causes, func(line string) bool { return slices.Contains(earlier.Causes, line) })
		}
		if a.Ongoing && !slices.ContainsFunc(p.Reasons, func(r reason) bool { return r.Check == a.Check }) {
			p.Reasons = append(p.Reasons, said)
		}
	}
	return p
}

// withoutIncident returns a table's errors as one problem, and each failure whose anomaly a person has closed.
func (s Site) withoutIncident(ctx context.Context, table live.Standing, results map[store.CheckKey]store.Result, open []lifecycle.Anomaly) (problems []problem, err error) {
	broken := problem{Table: table.Key, Link: s.link(table.Key, ""), Kind: string(checks.Error)}
	if table.Health.LastError != "" {
		broken.Reasons = []reason{{Message: table.Health.LastError}}
	}
	for _, check := range table.Checks {
		result := results[store.CheckKey{Table: table.Key, Check: check.ID}]
		said := reason{Check: check.ID, Link: s.link(table.Key, check.ID), Message: result.Message}
		switch status := table.Latest(check); {
		case status == checks.Error && !slices.ContainsFunc(broken.Reasons, func(r reason) bool { return r.Message == said.Message }):
			if broken.Reasons = append(broken.Reasons, said); broken.When == "" && err == nil {
				broken.When, err = s.erringSince(ctx, check, table.Results[check.ID])
			}
		case status == checks.Fail && !slices.ContainsFunc(open, func(a lifecycle.Anomaly) bool { return a.Check == check.ID && a.Ongoing }):
			problems = append(problems, problem{Table: table.Key, Link: said.Link, Kind: string(status), When: "As of " + timeText(result.At), Reasons: []reason{said}})
		}
	}
	if table.Reach == live.Inaccessible {
		broken.Kind = string(table.Reach)
	}
	if broken.When == "" && table.ReachedAt.IsZero() {
		broken.When = "Never read"
	}
	if broken.When = cmp.Or(broken.When, "Last read "+s.sinceText(table.ReachedAt, table.Zone)); broken.Reasons != nil {
		problems = slices.Insert(problems, 0, broken)
	}
	return problems, err
}

func (s Site) erringSince(ctx context.Context, check *checks.Check, last store.Latest) (string, error) {
	first, err := s.Store.Results(ctx, store.ResultQuery{
		Tables: []string{check.Table.Key}, Checks: []string{check.ID}, Statuses: []checks.Status{checks.Error}, Page: store.Page{Limit: 1, Offset: last.Errors - 1},
	})
	if len(first) == 0 {
		return "", err
	}
	return "Since " + s.sinceText(first[0].RecordedAt, check.Table.Zone), err
}

// why returns the two lines of a card that is not fine.
func (s Site) why(c card, results map[store.CheckKey]store.Result, open []lifecycle.Anomaly) (when, why string) {
	worst := worstCheck(c.Standing)
	switch {
	case len(c.Problems) > 0:
		first := c.Problems[0].Reasons[0]
		return c.Problems[0].When, cmp.Or(strings.Join(first.Failing, "; "), first.Message)
	case worst != nil && gravity(statusOf(c.Standing, worst)) >= gravity("changed"):
		result := results[store.CheckKey{Table: c.Key, Check: worst.ID}]
		return "Last judged " + s.sinceText(result.At, c.Zone), cmp.Or(remark(c.Standing, worst), result.Message)
	case len(open) > 0:
		return "Still wrong since " + s.sinceText(open[len(open)-1].Since, c.Zone), "No check fails now, but earlier rows were not repaired."
	}
	return "", ""
}

func (s Site) latestResults(ctx context.Context, tables ...string) (map[store.CheckKey]store.Result, error) {
	results, err := s.Store.LatestResults(ctx, tables...)
	byCheck := map[store.CheckKey]store.Result{}
	for _, result := range results {
		byCheck[store.CheckKey{Table: result.Table, Check: result.Check}] = result
	}
	return byCheck, err
}
