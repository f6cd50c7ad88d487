package server

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/rowcall/rowcall/checks"
	"github.com/rowcall/rowcall/checks/rules"
	"github.com/rowcall/rowcall/internal/edit"
	"github.com/rowcall/rowcall/internal/server/live"
	"github.com/rowcall/rowcall/internal/server/pages"
	"github.com/rowcall/rowcall/runner/store"
)

type checkJSON struct {
	ID           string          `json:"id"`
	Table        string          `json:"table"`
	Rule         string          `json:"rule"`
	Field        *string         `json:"field"`
	Filter       *string         `json:"filter"`
	Status       checks.State    `json:"status"`
	Tags         []string        `json:"tags"`
	Assignee     *string         `json:"assignee"`
	Template     *string         `json:"template"`
	Properties   map[string]any  `json:"properties"`
	Description  *string         `json:"description"`
	Severity     checks.Severity `json:"severity"`
	Environments []string        `json:"environments"`
	Inferred     bool            `json:"inferred"`
	Backtest     []checks.Result `json:"backtest,omitempty"`
}

func showCheck(c *checks.Check) checkJSON {
	return checkJSON{
		c.ID, c.Table.Key, c.Rule.Name, orNull(c.Field), orNull(c.Filter), c.State, append([]string{}, c.Tags...),
		orNull(c.Assignee), orNull(c.Template), checks.Properties(c), orNull(c.Description), c.Severity, append([]string{}, c.Environments...), c.Inferred, nil,
	}
}

func (s *Server) listChecks(r *request) error {
	page, pageErr := r.paging("table", "tag", "status")
	states, err := words(r, "status", checks.Active, checks.Draft, checks.Archived)
	if err = errors.Join(pageErr, err); err != nil {
		return err
	}
	selector := checks.Selector{Tables: r.URL.Query()["table"], Tags: r.URL.Query()["tag"]}
	var found []*checks.Check
	for _, table := range r.Tables() {
		for _, check := range table.Checks {
			if selector.Matches(check) && (states == nil || slices.Contains(states, check.State)) {
				found = append(found, check)
			}
		}
	}
	return replyList(r, page, func(page store.Page) ([]checkJSON, error) { return pageOf(found, page, showCheck), nil })
}

func (s *Server) getCheck(r *request) error {
	check, err := r.Check(r.name("id"))
	if err != nil {
		return err
	}
	return r.replyVersion(http.StatusOK, showCheck(check), live.CheckVersion(check))
}

func (s *Server) checkSQL(r *request) error {
	check, err := r.Check(r.name("id"))
	if err != nil {
		return err
	}
	review, err := s.bind(r, r.Config, check)
	if err != nil {
		return err
	}
	return r.reply(map[string]string{"sql": review.Tables[0].Script()})
}

func (s *Server) createCheck(r *request) error {
	var body map[string]any
	if err := r.read(&body); err != nil {
		return err
	}
	key, isNamed := body["table"].(string)
	if !isNamed {
		return invalid("table must be the key of a table")
	}
	table, err := r.Table(key)
	if err != nil {
		return invalid("%v", err)
	}
	if err := cmp.Or(r.need(store.Drafter, table, "creating a check"), edit.Refusal(r.Config, table)); err != nil {
		return err
	}
	keys, err := keysOf(body)
	if err != nil {
		return err
	}
	id, _ := keys["id"].(string)
	if err := cmp.Or(r.mayName(id), r.mayHoldAgainst(keys)); err != nil {
		return err
	}
	result, err := s.edit(r, func(editor edit.Editor) (edit.Result, error) { return editor.AddChecks(r.Context(), key, keys) })
	if err != nil {
		return err
	}
	if r.isDryRun() {
		return s.replyEdited(r, http.StatusOK, result)
	}
	r.w.Header().Set("Location", "/api/quality-checks/"+pages.Escape(result.Checks[0].ID))
	return s.replyEdited(r, http.StatusCreated, result)
}

// mayName refuses an id that would take an inferred check out of evaluation, now or later. Of an id that belongs
// to a source that the token does not see, it says neither why nor where.
func (r *request) mayName(id string) error {
	switch {
	case r.Hides(id):
		return invalid("this token cannot use that id; choose another, or leave it out")
	case slices.ContainsFunc(r.Tables(), func(table *checks.Table) bool { return live.IsKeptFor(table, id) }):
		return invalid("the id %q is kept for an inferred check; update that check instead", id)
	}
	return nil
}

// mayHoldAgainst answers alike for a table that does not exist and one that the token does not see. The loader would
// tell them apart, and suggest the key of either.
func (r *request) mayHoldAgainst(keys edit.Keys) error {
	other := keys["against"]
	if long, isLong := other.(map[string]any); isLong {
		other = long["table"]
	}
	if other == nil || other == "" || r.SeesAll() || r.Config.Table(fmt.Sprint(other)) != nil {
		return nil
	}
	return errOtherSide
}

var errOtherSide = invalid("against must be the key of a table in one of the token's sources")

// replyEdited answers with the check that an edit leaves, and with its backtest if a dry run asks for that.
func (s *Server) replyEdited(r *request, status int, result edit.Result) (err error) {
	check := result.Checks[0]
	shown := showCheck(check)
	if r.isSet("backtest") {
		if shown.Backtest, err = s.site(r).Backtest(r.Context(), result.Config, check.ID); err != nil {
			return refuse(http.StatusServiceUnavailable, "cannot backtest: %s", checks.Reason(err))
		}
	}
	if r.isDryRun() { // Its version exists nowhere.
		return r.reply(shown)
	}
	return r.replyVersion(status, shown, live.CheckVersion(check))
}

func (s *Server) updateCheck(r *request) error {
	var body map[string]any
	if err := r.read(&body); err != nil {
		return err
	}
	if _, err := r.checkToEdit(); err != nil {
		return err
	}
	result, err := s.edit(r, func(editor edit.Editor) (edit.Result, error) {
		// An edit that went first may have made an inferred check an authored one.
		check, err := r.checkToEdit()
		if err != nil {
			return edit.Result{}, err
		}
		changes, err := changesOf(body, check)
		if err = cmp.Or(err, r.mayHoldAgainst(changes)); err != nil {
			return edit.Result{}, err
		}
		if check.Inferred {
			if err := r.saw("check", live.CheckVersion(check)); err != nil {
				return edit.Result{}, err
			}
			return editor.AddChecks(r.Context(), check.Table.Key, authored(check, changes))
		}
		return editor.UpdateCheck(r.Context(), check.ID, changes)
	})
	if err != nil {
		return err
	}
	return s.replyEdited(r, http.StatusOK, result)
}

func (r *request) checkToEdit() (*checks.Check, error) {
	check, err := r.Check(r.name("id"))
	if err != nil {
		return nil, err
	}
	return check, cmp.Or(r.mayHold(check), edit.Refusal(r.Config, check.Table))
}

func (s *Server) deleteCheck(r *request) error {
	check, err := r.Check(r.name("id"))
	if err != nil {
		return err
	}
	if err := cmp.Or(r.need(store.Author, check.Table, "deleting a check"), edit.Refusal(r.Config, check.Table)); err != nil {
		return err
	}
	if check.Inferred {
		return refuse(http.StatusConflict, "an inferred check would come back; archive it, or turn off infer_checks")
	}
	if _, err := s.edit(r, func(editor edit.Editor) (edit.Result, error) { return editor.DeleteCheck(r.Context(), check.ID) }); err != nil {
		return err
	}
	r.w.WriteHeader(http.StatusNoContent)
	return nil
}

// keysOf spells a body as a config does, with its properties among the other keys.
func keysOf(body map[string]any) (edit.Keys, error) {
	properties, isObject := body["properties"].(map[string]any)
	if !isObject && body["properties"] != nil {
		return nil, invalid("properties must be an object")
	}
	var own []string
	for _, key := range rules.Keys() {
		own = append(own, key.Name)
	}
	keys := edit.Keys{}
	for name, value := range body {
		if slices.Contains(own, name) {
			return nil, invalid("%s belongs in properties", name)
		}
		if name != "table" && name != "properties" && name != "inferred" {
			keys[name] = value
		}
	}
	for name, value := range properties {
		if keys[name] = value; !slices.Contains(own, name) {
			return nil, invalid("unknown property %q%s", name, checks.DidYouMean(name, own))
		}
	}
	return keys, nil
}

// changesOf is keysOf for an update, which may repeat what cannot change.
func changesOf(body map[string]any, check *checks.Check) (edit.Keys, error) {
	changes, err := keysOf(body)
	for name, fixed := range map[string]string{"id": check.ID, "table": check.Table.Key, "rule": check.Rule.Name, "template": check.Template} {
		value, isGiven := body[name]
		text, isText := value.(string)
		if name == "rule" {
			text = strings.ToLower(text)
		}
		if isGiven && (text != fixed || !isText && value != nil) {
			return nil, invalid("a check's %s cannot change; create another check instead", name)
		}
		delete(changes, name)
	}
	return changes, err
}

// authored returns the entry that takes an inferred check's place. A comparison replaces the inferred bounds.
func authored(check *checks.Check, changes edit.Keys) edit.Keys {
	entry := checks.Entry(check)
	if changes["comparison"] != nil {
		delete(entry, "bounds")
	}
	maps.Copy(entry, changes)
	return entry
}
