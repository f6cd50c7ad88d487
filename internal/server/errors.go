package server

import (
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/rowcall/rowcall/checks"
	"github.com/rowcall/rowcall/internal/edit"
	"github.com/rowcall/rowcall/internal/lifecycle"
	"github.com/rowcall/rowcall/internal/server/pages"
	"github.com/rowcall/rowcall/runner/store"
)

// refusal is an error whose text is meant for the client.
type refusal struct {
	status  int
	message string
}

func (r refusal) Error() string { return r.message }

func refuse(status int, format string, args ...any) error {
	return refusal{status, fmt.Sprintf(format, args...)}
}

func invalid(format string, args ...any) error {
	return refuse(http.StatusUnprocessableEntity, format, args...)
}

// refusalOf says how to answer an error. It reports false for one that is the server's own.
func refusalOf(err error) (refusal, bool) {
	if refused, ok := errors.AsType[refusal](err); ok {
		return refused, true
	}
	if checks.MistakesIn(err) != nil {
		return refusal{http.StatusUnprocessableEntity, checks.Reason(err)}, true
	}
	if _, ok := errors.AsType[*http.MaxBytesError](err); ok {
		return refusal{http.StatusRequestEntityTooLarge, "the body is larger than the limit of 1 MiB"}, true
	}
	status := 0
	switch {
	case errors.Is(err, edit.ErrBroken): // the mistakes may be about sources that the token does not see
		status, err = http.StatusConflict, edit.ErrBroken
	case errors.Is(err, edit.ErrReadOnly), errors.Is(err, edit.ErrByHand), errors.Is(err, lifecycle.ErrTransition):
		status = http.StatusConflict
	case errors.Is(err, edit.ErrNotFound), errors.Is(err, store.ErrNotFound):
		status = http.StatusNotFound
	case errors.Is(err, store.ErrDenied):
		status = http.StatusUnauthorized
	case errors.Is(err, pages.ErrAddress):
		status = http.StatusBadRequest
	}
	return refusal{status, err.Error()}, status != 0
}

// fail answers with an error: as JSON, or as a page where a page was asked for.
func (s *Server) fail(w http.ResponseWriter, r *http.Request, err error) {
	refused, ok := refusalOf(err)
	if !ok {
		refused = refusal{http.StatusInternalServerError, "the request could not be done; the server's log says why"}
		if r.Context().Err() == nil {
			s.log.Error("request failed", "route", r.Pattern, "error", err.Error())
		}
	}
	if refused.status == http.StatusUnauthorized {
		w.Header().Set("WWW-Authenticate", "Bearer")
	}
	if path := r.URL.Path; strings.HasPrefix(path, "/api/") || path == "/metrics" || path == "/healthz" {
		_ = writeJSON(w, refused.status, map[string]string{"error": refused.message})
		return
	}
	page := pages.Problem(http.StatusText(refused.status), refused.message)
	if refused.status == http.StatusUnauthorized {
		page = pages.SignIn(errors.Is(err, store.ErrDenied), wanted(r))
	}
	_ = writePage(w, refused.status, page)
}
