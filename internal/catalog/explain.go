package catalog

import (
	"github.com/rowcall/rowcall/checks"
	"github.com/rowcall/rowcall/compiler"
)

// ExplainByMistakes holds each table's explain_by against its columns. They stop no run, so Bind leaves them out.
func (r Review) ExplainByMistakes() (mistakes checks.Diagnostics) {
	for _, bound := range r.Tables {
		table := bound.Checks[0].Table
		for _, name := range table.ExplainBy {
			if _, err := compiler.BindKey(bound.relations(table), name); err != nil {
				mistakes = append(mistakes, table.Origin.Diagnose("explain_by", err.Error()))
			}
		}
	}
	return mistakes
}
