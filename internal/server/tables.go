package server

import (
	"cmp"
	"net/http"
	"time"

	"github.com/rowcall/rowcall/checks"
	"github.com/rowcall/rowcall/internal/edit"
	"github.com/rowcall/rowcall/internal/server/live"
	"github.com/rowcall/rowcall/runner/store"
)

type tableJSON struct {
	Key             string             `json:"key"`
	Source          *string            `json:"source"`
	Timezone        string             `json:"timezone"`
	Schedule        *string            `json:"schedule"`
	TrackVolume     *bool              `json:"track_volume"`
	InferChecks     *bool              `json:"infer_checks"`
	Status          string             `json:"status"`
	LastError       *string            `json:"last_error"`
	LastReachedAt   *time.Time         `json:"last_reached_at"`
	LastMeasurement *store.Measurement `json:"last_measurement"`
	Anomalies       store.OpenCount    `json:"anomalies"`
	Checks          []latestJSON       `json:"checks"`
}

type latestJSON struct {
	ID     string  `json:"id"`
	Latest *string `json:"latest"`
}

func showTable(t live.Standing) tableJSON {
	shown := tableJSON{
		t.Key, orNull(t.Source), t.Zone.String(), orNull(t.Schedule), new(t.TrackVolume), new(t.InferChecks),
		"available", orNull(t.Health.LastError), nil, t.Health.LastMeasured, t.Anomalies, []latestJSON{},
	}
	if !t.ReachedAt.IsZero() {
		shown.LastReachedAt = &t.ReachedAt
	}
	if t.Reach == live.Inaccessible {
		shown.Status = "inaccessible"
	}
	for _, check := range t.Checks {
		shown.Checks = append(shown.Checks, latestJSON{check.ID, orNull(string(t.Latest(check)))})
	}
	return shown
}

func (s *Server) listTables(r *request) error {
	page, err := r.paging()
	if err != nil {
		return err
	}
	return replyList(r, page, func(page store.Page) ([]tableJSON, error) {
		standings, err := r.Standings(r.Context(), r.Tables()...)
		return pageOf(standings, page, showTable), err
	})
}

func (s *Server) getTable(r *request) error {
	table, err := r.Table(r.name("key"))
	if err != nil {
		return err
	}
	return r.replyTable(table)
}

func (r *request) replyTable(table *checks.Table) error {
	standings, err := r.Standings(r.Context(), table)
	if err != nil {
		return err
	}
	return r.replyVersion(http.StatusOK, showTable(standings[0]), live.TableVersion(table))
}

// tableToAuthor returns the table of the path, if the token is its author.
func (r *request) tableToAuthor(action string) (*checks.Table, error) {
	table, err := r.Table(r.name("key"))
	if err != nil {
		return nil, err
	}
	return table, r.need(store.Author, table, action)
}

func (s *Server) updateTable(r *request) error {
	table, err := r.tableToAuthor("changing a table's settings")
	if err != nil {
		return err
	}
	if err := edit.Refusal(r.Config, table); err != nil {
		return err
	}
	body := tableJSON{Key: table.Key, Source: orNull(table.Source), Timezone: table.Zone.String(), Schedule: orNull(table.Schedule)}
	if err := r.read(&body); err != nil {
		return err
	}
	source, schedule := *cmp.Or(body.Source, new("")), *cmp.Or(body.Schedule, new(""))
	if body.Key != table.Key || source != table.Source || body.Timezone != table.Zone.String() || schedule != table.Schedule {
		return invalid("only a table's track_volume and infer_checks can change")
	}
	switches := map[string]bool{}
	if body.TrackVolume != nil && *body.TrackVolume != table.TrackVolume {
		switches["track_volume"] = *body.TrackVolume
	}
	if body.InferChecks != nil && *body.InferChecks != table.InferChecks {
		switches["infer_checks"] = *body.InferChecks
	}
	result, err := s.edit(r, func(editor edit.Editor) (edit.Result, error) {
		return editor.SetTable(r.Context(), table.Key, switches)
	})
	if err != nil {
		return err
	}
	if r.isDryRun() {
		return r.replyTable(result.Table)
	}
	return s.getTable(r)
}
