package output

import (
	"slices"
	"strings"

	"github.com/rowcall/rowcall/checks"
	"github.com/rowcall/rowcall/internal/english"
	"github.com/rowcall/rowcall/internal/survey"
	"github.com/rowcall/rowcall/runner/warehouse"
)

// tablesNamed is how many tables that fare alike are named.
const tablesNamed = 12

// Studied words a plan in a line of progress.
func Studied(plan survey.Plan) string {
	if plan.Err != nil {
		return plan.Key + ": cannot be read"
	}
	return plan.Key + ": " + plan.About + " (" + cost(plan.Cost) + ")"
}

// Plans says which tables are guarded against what, which are not and why, and what the study cost.
func (p *Printer) Plans(plans []survey.Plan) {
	var total warehouse.Cost
	for _, plan := range plans {
		total.Add(plan.Cost)
	}
	p.alike("Guarded", green, plans, func(plan survey.Plan) []string {
		if plan.Err != nil {
			return nil
		}
		return []string{strings.Join(plan.Guards, ", ")}
	})
	p.alike("Not guarded", yellow, plans, func(plan survey.Plan) []string {
		if plan.Err != nil {
			return []string{strings.TrimSpace("anything: " + plan.Err.Error() + " " + checks.Private(plan.Err))}
		}
		return plan.Gaps
	})
	p.alike("Failing now", red, plans, func(plan survey.Plan) []string { return plan.Failing })
	p.Line("%s", p.paint(dim, "Studied "+english.Plural(len(plans), "table")+" · "+cost(total)))
}

// alike prints each text that some plans have, and under it their tables.
func (p *Printer) alike(heading string, colour style, plans []survey.Plan, textsOf func(survey.Plan) []string) {
	var texts []string
	tables := map[string][]string{}
	for _, plan := range plans {
		for _, text := range textsOf(plan) {
			if tables[text] = append(tables[text], plan.Key); len(tables[text]) == 1 {
				texts = append(texts, text)
			}
		}
	}
	if texts == nil {
		return
	}
	p.Line("%s", p.paint(bold+";"+colour, heading))
	for _, text := range texts {
		keys := tables[text]
		if more := len(keys) - tablesNamed; more > 0 {
			keys = append(slices.Clip(keys[:tablesNamed]), "and "+english.Count(more)+" more")
		}
		p.Line("  %s\n    %s", p.paint(bold, strings.Join(keys, ", ")), text)
	}
	p.Line("")
}
