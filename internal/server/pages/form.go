package pages

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rowcall/rowcall/checks"
	"github.com/rowcall/rowcall/checks/calendar"
	"github.com/rowcall/rowcall/checks/rules"
	"github.com/rowcall/rowcall/internal/edit"
	"github.com/rowcall/rowcall/internal/server/live"
	"github.com/rowcall/rowcall/runner/store"
)

// form creates or updates a check through the API.
type form struct {
	Method, Action string
	Table          string // to create in
	Version        string // of the check that it shows
	IsDraft        bool
	Inputs         []input
	ReadOnly       bool
	MayDelete      bool
	Why            string // it is ReadOnly, if that is not the role
}

// input is one key of a check, or with a dot in its name one of a key's own. Its Kind is the JSON type that the script sends.
type input struct {
	Name, Label, Kind, Hint string
	Options                 []string
	Wide                    bool

	Value      string
	Rules      string // that have it; empty for all
	IsProperty bool
}

func options[T ~string](values ...T) (texts []string) {
	for _, value := range values {
		texts = append(texts, string(value))
	}
	return texts
}

func inputs(states ...checks.State) []input {
	readRows := strings.Join(slices.DeleteFunc(rules.Names(), func(name string) bool { return name == rules.Schema.Name }), " ")
	all := []input{
		{Name: "id", Label: "Id", Hint: "derived if empty"},
		{Name: "rule", Label: "Rule", Options: rules.Names()},
		{Name: "field", Label: "Field", Hint: "a time column", Rules: readRows},
	}
	for _, key := range rules.Keys() {
		in := input{Name: key.Name, Label: key.Label, Hint: key.Hint, Kind: key.Type(), Options: key.Choices, Rules: strings.Join(key.Rules, " "), IsProperty: true}
		if in.Kind == "boolean" {
			in.Options = []string{"true", "false"}
		}
		if in.Options != nil {
			in.Options = append([]string{""}, in.Options...)
		}
		if all = append(all, in); key.Name == "against" {
			all[len(all)-1].Name = "against.table"
			all = append(all,
				input{Name: "against.field", Label: "Its field", Hint: "the same", Rules: in.Rules, IsProperty: true},
				input{Name: "against.sum", Label: "Its sum", Hint: "the same", Rules: in.Rules, IsProperty: true},
				input{Name: "against.filter", Label: "Its filter", Hint: "all its rows", Rules: in.Rules, IsProperty: true, Wide: true})
		}
	}
	return append(all,
		input{Name: "filter", Label: "Filter", Hint: `such as channel == "web" && !is_test`, Rules: readRows, Wide: true},
		input{Name: "status", Label: "Status", Options: options(states...)},
		input{Name: "severity", Label: "Severity", Options: options(checks.SeverityError, checks.SeverityWarn)},
		input{Name: "tags", Label: "Tags", Kind: "array"},
		input{Name: "assignee", Label: "Assignee"},
		input{Name: "environments", Label: "Environments", Hint: "all", Kind: "array"},
		input{Name: "description", Label: "Description", Wide: true})
}

// createForm is nil for a token that may create nothing.
func (s Site) createForm(table *checks.Table) *form {
	if !s.May(store.Drafter, table) || edit.Refusal(s.Config, table) != nil {
		return nil
	}
	created := &form{Method: "POST", Action: "/api/quality-checks", Table: table.Key, Inputs: inputs(checks.Draft)}
	if s.May(store.Author, table) {
		created.Inputs = inputs(checks.Active, checks.Draft)
	}
	created.Inputs[slices.IndexFunc(created.Inputs, func(in input) bool { return in.Name == "interval" })].Value = string(calendar.Daily)
	return created
}

func (s Site) editForm(check *checks.Check) *form {
	if check == nil {
		return nil
	}
	isAuthor := s.May(store.Author, check.Table)
	edited := &form{
		Method: "PUT", Action: "/api/quality-checks/" + Escape(check.ID), Version: live.CheckVersion(check), IsDraft: check.State == checks.Draft,
		MayDelete: isAuthor && !check.Inferred,
		ReadOnly:  !isAuthor && (check.State != checks.Draft || !s.May(store.Drafter, check.Table)),
	}
	if err := edit.Refusal(s.Config, check.Table); err != nil {
		edited.ReadOnly, edited.Why = true, "Read-only, since "+err.Error()+"."
	}
	states := []checks.State{check.State}
	if isAuthor {
		states = []checks.State{checks.Active, checks.Draft, checks.Archived}
	}
	entry, other := checks.Entry(check), check.Against
	entry["against.table"], entry["against.field"], entry["against.sum"], entry["against.filter"] = other.Table, other.Field, other.Sum, other.Filter
	for _, in := range inputs(states...) {
		if list, isList := entry[in.Name].([]string); isList {
			in.Value = strings.Join(list, ", ")
		} else if entry[in.Name] != nil {
			in.Value = fmt.Sprint(entry[in.Name])
		}
		if in.Name != "id" && in.Name != "rule" && (in.Rules == "" || slices.Contains(strings.Fields(in.Rules), check.Rule.Name)) {
			edited.Inputs = append(edited.Inputs, in)
		}
	}
	return edited
}
