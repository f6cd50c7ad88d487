package server

import (
	"errors"
	"net/http"
	"slices"

	"github.com/rowcall/rowcall/checks"
	"github.com/rowcall/rowcall/internal/explain"
	"github.com/rowcall/rowcall/runner/store"
)

// explainAnomaly shows the values only of columns that the config names, unless an author asks for others.
func (s *Server) explainAnomaly(r *request) error {
	anomaly, err := r.anomaly()
	if err = errors.Join(err, r.allowParameters("by")); err != nil {
		return err
	}
	q, err := explain.OfAnomaly(r.Config, anomaly)
	if err != nil {
		return err
	}
	named := q.Named()
	if q.By = r.URL.Query()["by"]; q.By == nil {
		q.By = named
	} else if slices.ContainsFunc(q.By, func(column string) bool { return !slices.Contains(named, column) }) {
		if err := r.need(store.Author, q.Table, "explaining by a column that is not under explain_by or group_by"); err != nil {
			return err
		}
	}
	defer s.explaining.Add(-1)
	if s.explaining.Add(1) > maxRunning {
		return refuse(http.StatusTooManyRequests, "%d explanations are under way, which is the limit; try again when one is done", maxRunning)
	}
	reply := explain.Ask(r.Context(), r.Sources(), s.now(), q)[0]
	if reply.Err == nil {
		return r.reply(reply.Explanation)
	} else if checks.MistakesIn(reply.Err) != nil {
		return reply.Err
	}
	return refuse(http.StatusServiceUnavailable, "%s", checks.Reason(reply.Err))
}
