package server

import (
	"errors"
	"net/http"

	"github.com/rowcall/rowcall/checks"
	"github.com/rowcall/rowcall/internal/explain"
)

func (s *Server) explainAnomaly(r *request) error {
	explanation, err := s.explain(r)
	if err != nil {
		return err
	}
	return r.reply(explanation)
}

// explain shows the values only of columns that the config names, unless an author asks for others.
func (s *Server) explain(r *request) (none explain.Explanation, err error) {
	anomaly, err := r.anomaly()
	if err = errors.Join(err, r.allowParameters("by")); err != nil {
		return none, err
	}
	q, err := explain.OfAnomaly(r.Config, anomaly)
	if err != nil {
		return none, err
	}
	if q.By = r.URL.Query()["by"]; q.By == nil {
		q.By = q.Named()
	}
	if err := r.mayShow(q.Table, q.By, q.Named(), "explaining"); err != nil {
		return none, err
	}
	defer s.explaining.Add(-1)
	if s.explaining.Add(1) > maxRunning {
		return none, refuse(http.StatusTooManyRequests, "%d explanations are under way, which is the limit; try again when one is done", maxRunning)
	}
	reply := explain.Ask(r.Context(), r.Sources(), s.now(), q)[0]
	if reply.Err != nil && checks.MistakesIn(reply.Err) == nil {
		return none, refuse(http.StatusServiceUnavailable, "%s", checks.Reason(reply.Err))
	}
	return reply.Explanation, reply.Err
}
