package server

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/rowcall/rowcall/checks"
	"github.com/rowcall/rowcall/internal/lifecycle"
	"github.com/rowcall/rowcall/runner/store"
)

func (s *Server) listAnomalies(r *request) error {
	page, pageErr := r.paging("table", "check", "status", "tag", "assignee", "incident")
	statuses, err := words(r, "status", checks.AnomalyStatuses...)
	incident, incidentErr := parameter(r, "incident", "an incident's number", func(text string) ([]int64, error) {
		id, err := strconv.ParseInt(text, 10, 64)
		return []int64{id}, err
	})
	if err = errors.Join(pageErr, err, incidentErr); err != nil {
		return err
	}
	query := r.URL.Query()
	return replyList(r, page, func(page store.Page) ([]lifecycle.Anomaly, error) {
		return r.Store.Anomalies(r.Context(), store.AnomalyQuery{
			Tables: r.Keys(query["table"]...), Checks: query["check"], Statuses: statuses, Tags: query["tag"], Assignees: query["assignee"],
			Incidents: incident, Page: page,
		})
	})
}

// anomaly returns the anomaly of the path.
func (r *request) anomaly() (lifecycle.Anomaly, error) {
	id, err := strconv.ParseInt(r.PathValue("id"), 10, 64)
	if err != nil {
		return lifecycle.Anomaly{}, fmt.Errorf("anomaly %q: %w", r.PathValue("id"), store.ErrNotFound)
	}
	return r.Anomaly(r.Context(), id)
}

func (s *Server) getAnomaly(r *request) error {
	anomaly, err := r.anomaly()
	if err != nil {
		return err
	}
	return r.replyAnomaly(anomaly)
}

// replyAnomaly answers with an anomaly. Its version is that of its incident.
func (r *request) replyAnomaly(anomaly lifecycle.Anomaly) error {
	incidents, err := r.Incidents(r.Context(), anomaly)
	if err != nil {
		return err
	}
	incident := incidents[anomaly.Incident]
	if i := slices.IndexFunc(incident, func(a lifecycle.Anomaly) bool { return a.ID == anomaly.ID }); i >= 0 {
		incident[i] = anomaly // If it has changed meanwhile, the tag is still that of what is sent.
	}
	return r.replyVersion(http.StatusOK, anomaly, lifecycle.Version(incident))
}

func (s *Server) updateAnomaly(r *request) error {
	anomaly, err := r.anomaly()
	if err != nil {
		return err
	}
	if !r.MayWork() {
		return r.lacks(store.Author, "working an anomaly")
	}
	// The rest of an anomaly may be sent back, and is ignored. A null assignee makes the pointer nil.
	const untouched = "\x00"
	body := struct {
		lifecycle.Anomaly
		Assignee *string `json:"assignee"`
		Note     string  `json:"note"`
	}{Assignee: new(untouched)}
	if err := errors.Join(r.allowParameters(), r.read(&body)); err != nil {
		return err
	}
	change := lifecycle.Change{Now: s.now(), By: r.Token.Name, Note: body.Note, Status: checks.AnomalyStatus(strings.ToLower(string(body.Status)))}
	change.If = func(version string) error { return r.saw("incident", version) }
	if change.Status != "" && change.Status != anomaly.Status && !slices.Contains(lifecycle.Settable, change.Status) {
		return invalid("status must be active, acknowledged, resolved, discarded or accepted")
	}
	if name := cmp.Or(body.Assignee, new("")); *name != untouched {
		change.Assignee = name
	}
	if err := change.Validate(); err != nil {
		return invalid("%v", err)
	}
	changed, err := r.ChangeAnomalies(r.Context(), change, anomaly.ID)
	if err != nil {
		return err
	}
	return r.replyAnomaly(changed[slices.IndexFunc(changed, func(a lifecycle.Anomaly) bool { return a.ID == anomaly.ID })])
}
