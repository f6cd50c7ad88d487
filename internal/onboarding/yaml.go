package onboarding

import (
	"maps"
	"slices"
	"strings"

	"github.com/rowcall/rowcall/checks"
	"github.com/rowcall/rowcall/internal/edit"
)

// Keys returns the proposal as a config entry, with its evidence as the description.
func (p Proposal) Keys() edit.Keys {
	keys := checks.Entry(p.Check)
	keys["description"] = strings.Join(p.Evidence, " ")
	return keys
}

// bounds spells the keys that say what passes.
func (p Proposal) bounds() string {
	keys := checks.Entry(p.Check)
	maps.DeleteFunc(keys, func(key string, _ any) bool { return !slices.Contains([]string{"min", "max", "limit", "max_age"}, key) })
	return edit.Ordered(keys).Inline()
}

// withChecks ends a table's entry with the remarks and the proposals, each under its evidence.
func withChecks(table edit.Block, advice Advice) edit.Block {
	table.Comment(advice.Remarks...)
	var list edit.Block
	for _, proposal := range advice.Proposals {
		list.Comment(proposal.Evidence...)
		list.Add("", edit.Ordered(checks.Entry(proposal.Check)))
	}
	if list != nil {
		table.Add("checks", list)
	}
	return table
}

// YAML prints advice as the tables part of a config, with the evidence in comments.
func YAML(all []Advice) string {
	var config, tables edit.Block
	for _, advice := range all {
		if advice.Err == nil {
			tables.Add(advice.Table.Key, withChecks(nil, advice))
		}
	}
	config.Add("tables", tables)
	return config.YAML()
}
