package server

import (
	_ "embed"
	"net/http"

	"github.com/rowcall/rowcall/internal/server/pages"
)

// pages lists the routes that answer with HTML.
func (s *Server) pages() map[string]handler {
	return map[string]handler{
		"GET /{$}": s.page(func(site pages.Site, r *request) (pages.Page, error) {
			return site.Overview(r.Context(), r.URL.Query())
		}),
		"GET /tables/{key}": s.page(func(site pages.Site, r *request) (pages.Page, error) {
			return site.TablePage(r.Context(), r.name("key"), r.URL.Query())
		}),
		"GET /tables/{key}/chart": s.page(func(site pages.Site, r *request) (pages.Page, error) {
			return site.CountedChart(r.Context(), r.name("key"), r.URL.Query())
		}),
		"GET /anomalies": s.page(func(site pages.Site, r *request) (pages.Page, error) {
			return site.Anomalies(r.Context(), r.URL.Query())
		}),
		"GET /anomalies/{id}": s.page(func(site pages.Site, r *request) (pages.Page, error) {
			anomaly, err := r.anomaly()
			if err != nil {
				return pages.Page{}, err
			}
			return site.IncidentPage(r.Context(), anomaly)
		}),
		"GET /anomalies/{id}/explanation": s.page(func(_ pages.Site, r *request) (pages.Page, error) {
			explanation, err := s.explain(r)
			if err == nil {
				return pages.Explanation(explanation, ""), nil
			} else if refused, isRefusal := refusalOf(err); isRefusal && refused.status != http.StatusNotFound {
				return pages.Explanation(explanation, refused.message), nil
			}
			return pages.Page{}, err
		}),
		"GET /": func(*request) error { return refuse(http.StatusNotFound, "there is nothing at this address") },
	}
}

func (s *Server) site(r *request) pages.Site { return pages.Site{Scope: r.Scope, Counts: &s.counts} }

func (s *Server) page(build func(pages.Site, *request) (pages.Page, error)) handler {
	return func(r *request) error {
		page, err := build(s.site(r), r)
		if err != nil {
			return err
		}
		return writePage(r.w, http.StatusOK, page)
	}
}
