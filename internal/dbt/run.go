package dbt

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/rowcall/rowcall/checks"
	"github.com/rowcall/rowcall/checks/rules"
	"github.com/rowcall/rowcall/compiler"
	"github.com/rowcall/rowcall/compiler/hook"
	"github.com/rowcall/rowcall/runner"
)

// ErrNothingToCheck means that dbt's last invocation touched no table that has a selected check.
var ErrNothingToCheck = errors.New("dbt's last invocation built no model, and read no source, that has a check to run")

// Verify says why dbt's last invocation cannot be checked, if it cannot.
func (p *Project) Verify(now time.Time, maxAge time.Duration) error {
	return errors.Join(cmp.Or(p.invocation.verify(now, maxAge), p.unrecordedFailure()), p.connection.err)
}

// Run is Runner.Run for what dbt's last invocation built, and the sources that it read. A model that dbt did not
// build is not read: its checks fail if its hook said so, and are otherwise skipped. If dbt failed, the report comes
// with a *Failure, whatever the selector. The runner must have the project's Config and Env, and Verify must have passed.
func (p *Project) Run(ctx context.Context, r *runner.Runner, selector checks.Selector, moment checks.Moment) (*runner.Report, error) {
	named := selector // but for the tables that have no check yet
	named.Tables = slices.DeleteFunc(slices.Clone(selector.Tables), func(key string) bool {
		return r.Config.Table(key) != nil && runner.Learning(r.Config.Table(key), selector) != nil
	})
	_, err := r.Config.Select(named)
	if err != nil && !named.IsEmpty() && !errors.Is(err, checks.ErrElsewhere) {
		return nil, err
	}
	loaded, raised, skipped := p.sort(r.Config.In(r.Environment), selector, moment)
	failure := p.failure()
	if len(loaded) == 0 && failure == nil {
		return nil, ErrNothingToCheck
	}
	report, stopped := r.NewReport(moment), r.RecordHookFailures(ctx, raised, p.invocation.Metadata.Ended, moment)
	if report.Undelivered = stopped.Undelivered; len(loaded) > 0 {
		if report, err = r.Run(ctx, checks.Selector{Tables: loaded, Checks: selector.Checks, Tags: selector.Tags}, moment); err != nil {
			return nil, err
		}
	}
	report.Results, report.Err = slices.Concat(report.Results, stopped.Results, skipped), errors.Join(report.Err, stopped.Err)
	r.Config.Sort(report.Results)
	return report, failure
}

// sort parts the selected checks by what dbt did with their tables: the keys of those to run, the failures that
// hooks raised, and the rest.
func (p *Project) sort(config *checks.Config, selector checks.Selector, moment checks.Moment) (loaded []string, raised, skipped []checks.Result) {
	outcomes := p.outcomes()
	for _, l := range p.links {
		outcome, isPart := outcomes[l.node]
		table := config.Table(l.table.Key)
		if !isPart || selector.Of(table) == nil && runner.Learning(table, selector) == nil {
			continue
		}
		if outcome.succeeded() && l.node.exists() {
			loaded = append(loaded, table.Key)
			continue
		}
		for _, check := range selector.Of(table) {
			if finding, failed := hook.Read(check, outcome.Message); failed {
				raised = append(raised, p.hookFailure(l, check, finding))
			} else {
				skipped = append(skipped, check.Skip(moment, "Not judged, because "+p.reason(outcome, l.node)))
			}
		}
	}
	return loaded, raised, skipped
}

// reason says why a node has no load to judge. It leaves out dbt's message, which may quote rows or secrets.
func (p *Project) reason(r nodeResult, n *node) string {
	switch {
	case p.stoppedByHook(r):
		return fmt.Sprintf("another check stopped %s", n)
	case r.Status == "skipped":
		return fmt.Sprintf("dbt skipped %s", n)
	case n.isEphemeral():
		return fmt.Sprintf("%s is ephemeral and has no table", n)
	}
	return fmt.Sprintf("dbt did not build %s (%s)", n, r.Status)
}

// outcomes returns what became of each node of the invocation. The sources that they read, directly or through
// views and ephemeral models, count as loaded.
func (p *Project) outcomes() map[*node]nodeResult {
	outcomes, visited := map[*node]nodeResult{}, map[*node]bool{}
	var addInputs func(*node)
	addInputs = func(n *node) {
		for _, id := range n.DependsOn.Nodes {
			input := p.manifest.byID[id]
			if input == nil || visited[input] {
				continue
			}
			if visited[input] = true; input.isSource() || input.isEphemeral() {
				outcomes[input] = nodeResult{Status: "success"}
			}
			if input.isEphemeral() || input.Config.Materialized == "view" {
				addInputs(input)
			}
		}
	}
	for _, result := range p.invocation.Results {
		if n := p.manifest.byID[result.ID]; n != nil {
			outcomes[n] = result
			addInputs(n)
		}
	}
	return outcomes
}

// hookFailure is the result that a run would have given when dbt ended, as far as the hook tells.
func (p *Project) hookFailure(l link, check *checks.Check, finding rules.Finding) checks.Result {
	finding.Day = check.Case(checks.Moment{Clock: p.invocation.Metadata.Ended}).Day()
	result := check.Result(finding)
	_, fullName := l.node.names(p.dialect) // the table may have been rolled back, so the warehouse cannot be asked
	result.Relation = compiler.RelationKey(l.table, fullName)
	return result
}
