package runner

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/rowcall/rowcall/checks"
	"github.com/rowcall/rowcall/internal/explain"
	"github.com/rowcall/rowcall/runner/store"
)

// explainTimeout is how long alerts wait for their causes.
const explainTimeout = 30 * time.Second

// explainNews adds causes to the results that will raise an anomaly on a table with explain_by. It asks the warehouse
// before the batch's transaction begins. What goes wrong is only a note.
func (r *Runner) explainNews(ctx context.Context, report *Report, batch *store.Batch) {
	explained := map[string]bool{}
	for _, table := range r.Config.Tables {
		if len(table.ExplainBy) > 0 {
			explained[table.Key] = true
		}
	}
	preview := store.Batch{Now: batch.Now, At: batch.At, Origin: batch.Origin, Environment: batch.Environment}
	var places []int // of the preview's results in the batch
	for i, result := range batch.Results {
		if result.Status.Anomalous() && explained[result.Table] {
			preview.Results, places = append(preview.Results, result), append(places, i)
		}
	}
	if places == nil || r.Store.Preview(ctx, &preview) != nil { // Recording will say what is wrong with the store.
		return
	}
	var questions []explain.Question
	var asking []*checks.Result
	for k, result := range preview.Results {
		check := r.Config.Check(result.Check)
		if check == nil || !result.Status.Anomalous() || result.Anomaly != nil {
			continue
		}
		if question, err := explain.OfResult(check, result); err == nil {
			question.By = question.Named()
			questions, asking = append(questions, question), append(asking, &batch.Results[places[k]])
		}
	}
	limit := min(explainTimeout, cmp.Or(r.Timeout, explainTimeout))
	deadline := time.Now().Add(limit)
	ctx, cancel := context.WithDeadline(ctx, deadline)
	defer cancel()
	for i, reply := range explain.Ask(ctx, r.Sources(), batch.Now, questions...) {
		if report.Add(reply.Cost); reply.Err == nil {
			asking[i].Found = reply.Found
			continue
		}
		reason := checks.Reason(cmp.Or(context.Cause(ctx), reply.Err))
		if time.Until(deadline) <= 0 { // By the clock, since the server's own time-out may come before the context's timer.
			reason = fmt.Sprintf("it took more than %s", limit)
		}
		note := fmt.Sprintf("explain_by found no causes for the table %q: %s", asking[i].Table, reason)
		if !slices.Contains(report.Notes, note) {
			report.Notes = append(slices.Clip(report.Notes), note)
		}
	}
}
