package onboarding

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/rowcall/rowcall/checks"
	"github.com/rowcall/rowcall/internal/dbt"
	"github.com/rowcall/rowcall/internal/english"
	"github.com/rowcall/rowcall/internal/survey"
	"github.com/rowcall/rowcall/runner"
	"github.com/rowcall/rowcall/runner/fetch"
)

// This file starts a config from a dbt project.

// An edge gets a reconcile if both ends had the same rows on each of the last agreedDays, and had some on leastAgreed of them.
const agreedDays, leastAgreed = 56, 7

// SubjectsOf returns a subject for each node.
func SubjectsOf(config *checks.Config, nodes []dbt.Unchecked) (subjects []survey.Subject) {
	names := survey.NamesOf(config)
	for _, n := range nodes {
		subject := survey.Subject{Key: names.Take(n.Key), Keys: survey.Keys{"source": n.Source, "table": n.Relation}, Shared: survey.Keys{}, LoadedAt: n.LoadedAt}
		if len(n.Tags) > 0 {
			subject.Shared["tags"] = n.Tags
		}
		if n.Owner != "" {
			subject.Shared["assignee"] = n.Owner
		}
		if n.LoadedAt != "" && n.MaxAge > 0 {
			if subject.MaxAge = (survey.Keys{"max_age": english.Duration(n.MaxAge)}); n.OnlyWarns {
				subject.MaxAge["severity"] = string(checks.SeverityWarn)
			}
		}
		subjects = append(subjects, subject)
	}
	return subjects
}

// FinishProject adds a reconcile to each node's plan where a parent has always had the same rows,
// and then names the tables as dbt does, so that they are found in every target.
func FinishProject(ctx context.Context, sources fetch.Sources, nodes []dbt.Unchecked, plans []survey.Plan, now time.Time) error {
	tried := *sources.Config
	tried.Tables = nil
	edges := map[string]survey.Keys{} // by the id of the check that tries one
	for i, n := range nodes {
		var list []survey.Keys
		for _, name := range n.Parents {
			k := slices.IndexFunc(nodes, func(other dbt.Unchecked) bool { return other.Key == name })
			if k >= 0 && plans[i].Field != "" && plans[k].Field != "" {
				keys := reconcile(plans[i], plans[k])
				trial := maps.Clone(keys)
				trial["id"], trial["lookback"] = fmt.Sprint(i, "-", k), agreedDays
				edges[trial["id"].(string)], list = keys, append(list, trial)
			}
		}
		entry := maps.Clone(plans[i].Keys)
		entry["checks"] = list
		table, err := sources.Config.ReadTable(plans[i].Key, entry)
		if err != nil {
			return err
		}
		tried.Tables = append(tried.Tables, table)
	}
	for i, n := range nodes {
		plans[i].Keys["table"] = n.Key
		delete(plans[i].Keys, "source")
		for _, check := range tried.Tables[i].Checks {
			check.HoldAgainst(tried.Table(check.Against.Table))
		}
	}
	if len(edges) == 0 {
		return nil
	}
	r := runner.Runner{Config: &tried, Env: sources.Env, Timeout: sources.Timeout}
	report, err := r.Run(ctx, checks.Selector{}, checks.Moment{Clock: now})
	if err != nil {
		return err
	}
	plans[0].Cost.Add(report.Cost)
	for _, result := range report.Results {
		plan := &plans[slices.IndexFunc(plans, func(p survey.Plan) bool { return p.Key == result.Table })]
		if result.Status == checks.Pass && result.SegmentsTotal >= leastAgreed {
			plan.Checks = append(plan.Checks, survey.Check{Keys: edges[result.Check], Note: fmt.Sprintf("The two have agreed on each of %d days.", result.SegmentsTotal)})
			plan.Guards = append(plan.Guards, "rows lost from "+tried.Check(result.Check).Against.Table)
		}
	}
	return nil
}

func reconcile(own, parent survey.Plan) survey.Keys {
	keys := survey.Keys{"id": own.Key + "-against-" + parent.Key, "rule": "reconcile", "field": own.Field, "against": parent.Key}
	if parent.Field != own.Field {
		keys["against"] = survey.Keys{"table": parent.Key, "field": parent.Field}
	}
	if delay := own.Checks[0].Keys["delay"]; delay != nil {
		keys["delay"] = delay
	}
	maps.Copy(keys, own.Shared)
	return keys
}
