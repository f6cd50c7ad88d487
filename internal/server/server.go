// Package server serves rowcall's pages and its JSON API.
package server

import (
	"bytes"
	"context"
	_ "embed"
	"errors"
	"log/slog"
	"net"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"github.com/rowcall/rowcall/internal/server/live"
	"github.com/rowcall/rowcall/internal/server/pages"
	"github.com/rowcall/rowcall/runner/store"
)

// The limits on a request.
const (
	maxBody        = 1 << 20
	maxHeader      = 64 << 10
	readTimeout    = 30 * time.Second
	handlerTimeout = 2 * time.Minute
	shutdownGrace  = 5 * time.Second
)

//go:embed openapi.yaml
var openAPI []byte

// Server answers for one config.
type Server struct {
	config *live.Config
	store  *store.Store
	now    func() time.Time
	log    *slog.Logger

	editing sync.Mutex
	runs    runs
	counts  pages.Counts

	explaining atomic.Int32 // requests that are at it
}

// New returns a server. The store is the one that the config's runner has.
func New(config *live.Config, history *store.Store, now func() time.Time, log *slog.Logger) *Server {
	return &Server{config: config, store: history, now: now, log: log}
}

// Serve answers requests until the context ends. That cancels their work, and Serve returns once it has stopped.
func (s *Server) Serve(ctx context.Context, listener net.Listener) error {
	ctx, cancel := context.WithCancel(ctx)
	defer s.runs.working.Wait()
	defer cancel()
	server := &http.Server{
		Handler:        s.handler(ctx),
		BaseContext:    func(net.Listener) context.Context { return ctx },
		ErrorLog:       slog.NewLogLogger(s.log.Handler(), slog.LevelWarn),
		MaxHeaderBytes: maxHeader,
		ReadTimeout:    readTimeout,
		WriteTimeout:   handlerTimeout + readTimeout,
		IdleTimeout:    handlerTimeout,
	}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	grace, stop := context.WithTimeout(context.WithoutCancel(ctx), shutdownGrace)
	defer stop()
	if err := server.Shutdown(grace); !errors.Is(err, context.DeadlineExceeded) {
		return err
	}
	return server.Close()
}

// request is a request whose token is known.
type request struct {
	*http.Request
	live.Scope
	w http.ResponseWriter
}

// name returns the table's key or the check's id that a part of the path stands for.
func (r *request) name(wildcard string) string { return pages.Unescape(r.PathValue(wildcard)) }

// handler answers a request, or returns an error to answer with.
type handler func(*request) error

// api lists the operations that need a token. openapi.yaml describes each.
func (s *Server) api() map[string]handler {
	return map[string]handler{
		"GET /api/status":                     s.status,
		"GET /api/quality-checks":             s.listChecks,
		"POST /api/quality-checks":            s.createCheck,
		"GET /api/quality-checks/{id}":        s.getCheck,
		"PUT /api/quality-checks/{id}":        s.updateCheck,
		"DELETE /api/quality-checks/{id}":     s.deleteCheck,
		"GET /api/quality-checks/{id}/sql":    s.checkSQL,
		"GET /api/tables":                     s.listTables,
		"GET /api/tables/{key}":               s.getTable,
		"PUT /api/tables/{key}":               s.updateTable,
		"POST /api/tables/{key}/measurement":  s.measureTable,
		"GET /api/measurements":               s.listMeasurements,
		"GET /api/results":                    s.listResults,
		"GET /api/anomalies":                  s.listAnomalies,
		"GET /api/anomalies/{id}":             s.getAnomaly,
		"PUT /api/anomalies/{id}":             s.updateAnomaly,
		"GET /api/anomalies/{id}/explanation": s.explainAnomaly,
		"GET /api/mutes":                      s.listMutes,
		"POST /api/mutes":                     s.createMute,
		"DELETE /api/mutes/{id}":              s.removeMute,
		"POST /api/runs":                      s.startRun,
		"GET /api/runs/{id}":                  s.getRun,
		"GET /api/openapi.yaml":               describeAPI,
		"GET /metrics":                        s.metrics,
	}
}

func writePage(w http.ResponseWriter, status int, page pages.Page) error {
	var html bytes.Buffer
	if err := page.Write(&html); err != nil {
		return err
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.WriteHeader(status)
	_, _ = html.WriteTo(w)
	return nil
}

// handler routes requests. Runs that they start end with the context.
func (s *Server) handler(ctx context.Context) http.Handler {
	s.runs.ctx = ctx
	mux := http.NewServeMux()
	for _, routes := range []map[string]handler{s.api(), s.pages()} {
		for pattern, handle := range routes {
			mux.Handle(pattern, s.authenticated(handle))
		}
	}
	mux.HandleFunc("GET /healthz", s.health)
	mux.Handle("GET /assets/", pages.Assets())
	mux.HandleFunc("GET /sign-in", s.signIn)
	mux.HandleFunc("POST /sign-in", s.signIn)
	mux.HandleFunc("POST /sign-out", s.signOut)

	crossOrigin := http.NewCrossOriginProtection()
	crossOrigin.SetDenyHandler(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.fail(w, r, refuse(http.StatusForbidden, "a request from another site cannot change anything"))
	}))
	return secured(http.MaxBytesHandler(crossOrigin.Handler(mux), maxBody))
}

func secured(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		header := w.Header()
		header.Set("Content-Security-Policy", "default-src 'none'; style-src 'self'; script-src 'self'; img-src 'self'; "+
			"connect-src 'self'; form-action 'self'; frame-ancestors 'none'; base-uri 'none'")
		header.Set("X-Content-Type-Options", "nosniff")
		header.Set("Referrer-Policy", "same-origin")
		header.Set("Cross-Origin-Resource-Policy", "same-origin")
		header.Set("Cache-Control", "no-store")
		ctx, cancel := context.WithTimeout(r.Context(), handlerTimeout)
		defer cancel()
		next.ServeHTTP(w, r.WithContext(ctx))
	})
}

// health needs no token, so it tells nothing but whether the store answers.
func (s *Server) health(w http.ResponseWriter, r *http.Request) {
	if err := s.store.Ping(r.Context()); err != nil {
		s.log.Error("health check", "error", err.Error())
		s.fail(w, r, refuse(http.StatusServiceUnavailable, "the store does not answer"))
		return
	}
	_ = writeJSON(w, http.StatusOK, map[string]string{"status": "ok"})
}

func (s *Server) status(r *request) error {
	return r.reply(map[string]any{"now": s.now().UTC(), "token": r.Token, "config_error": orNull(r.ConfigError())})
}

func describeAPI(r *request) error {
	r.w.Header().Set("Content-Type", "application/yaml")
	_, _ = r.w.Write(openAPI)
	return nil
}
