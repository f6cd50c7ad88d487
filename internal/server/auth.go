package server

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/rowcall/rowcall/checks"
	"github.com/rowcall/rowcall/runner/store"
)

const (
	sessionCookie = "rowcall_session"
	sessionLife   = 30 * 24 * time.Hour

	// LinkLife is how long a sign-in link waits to be used.
	LinkLife = time.Hour
	// firstToken names the token that a first start makes for its sign-in link. Nobody is given its secret.
	firstToken = "first-start"
)

var errNoToken = refuse(http.StatusUnauthorized, "this needs a token: send Authorization: Bearer TOKEN, or sign in")

// SignInPath returns a path that signs a browser in once, as an author. It is empty as soon as anyone
// has created a token, or has revoked the one behind the link.
func (s *Server) SignInPath(ctx context.Context) (string, error) {
	tokens, err := s.store.Tokens(ctx)
	if err == nil && len(tokens) == 0 {
		tokens = make([]store.Token, 1)
		tokens[0], _, err = s.store.CreateToken(ctx, firstToken, store.Author, nil, s.now())
	}
	if errors.Is(err, store.ErrBadToken) { // another server on this store was first
		return "", nil
	}
	if err != nil || slices.ContainsFunc(tokens, func(t store.Token) bool { return t.Name != firstToken || !t.RevokedAt.IsZero() }) {
		return "", err
	}
	code, err := s.store.CreateSignInCode(ctx, tokens[0].ID, s.now().Add(LinkLife))
	return "/sign-in?code=" + code, err
}

func (s *Server) authenticated(handle handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		token, err := s.tokenOf(r)
		if err == nil {
			err = handle(&request{r, s.config.Current(r.Context()).For(token, s.now()), w})
		}
		if err != nil {
			s.fail(w, r, err)
		}
	})
}

func (s *Server) tokenOf(r *http.Request) (store.Token, error) {
	if scheme, secret, _ := strings.Cut(r.Header.Get("Authorization"), " "); strings.EqualFold(scheme, "Bearer") {
		return s.store.Authenticate(r.Context(), strings.TrimSpace(secret))
	}
	if cookie, err := r.Cookie(sessionCookie); err == nil {
		return s.store.AuthenticateSession(r.Context(), cookie.Value, s.now())
	}
	return store.Token{}, errNoToken
}

// need refuses a request whose token lacks a role on a table.
func (r *request) need(role store.Role, table *checks.Table, action string) error {
	if r.May(role, table) {
		return nil
	}
	return r.lacks(role, action)
}

func (r *request) lacks(role store.Role, action string) error {
	return refuse(http.StatusForbidden, "%s needs the role %s, and the token %q is a %s", action, role, r.Token.Name, r.Token.Role)
}

// signIn trades a link's code, or a token from the form, for a session.
func (s *Server) signIn(w http.ResponseWriter, r *http.Request) {
	var token store.Token
	err := errNoToken
	if code := r.URL.Query().Get("code"); r.Method == http.MethodGet && code != "" {
		token, err = s.store.RedeemSignInCode(r.Context(), code, s.now())
	} else if r.Method == http.MethodPost {
		token, err = s.store.Authenticate(r.Context(), strings.TrimSpace(r.PostFormValue("token")))
	}
	var secret string
	if err == nil {
		secret, err = s.store.CreateSession(r.Context(), token.ID, s.now(), s.now().Add(sessionLife))
	}
	if err != nil {
		s.fail(w, r, err)
		return
	}
	setSession(w, r, secret, int(sessionLife.Seconds()))
}

func (s *Server) signOut(w http.ResponseWriter, r *http.Request) {
	if cookie, err := r.Cookie(sessionCookie); err == nil {
		if err := s.store.EndSession(r.Context(), cookie.Value); err != nil {
			s.fail(w, r, err)
			return
		}
	}
	setSession(w, r, "", -1)
}

// wanted returns the address that a sign-in leads on to: the page that asked for it, or else the overview.
func wanted(r *http.Request) string {
	address := r.URL.RequestURI()
	if r.URL.Path == "/sign-in" || r.Method != http.MethodGet {
		address = r.PostFormValue("next")
	}
	if _, err := url.ParseRequestURI(address); err != nil || address[0] != '/' || strings.HasPrefix(address, "//") || strings.Contains(address, `\`) {
		return "/"
	}
	return address
}

// setSession sets the cookie and leads on.
func setSession(w http.ResponseWriter, r *http.Request, secret string, seconds int) {
	http.SetCookie(w, &http.Cookie{
		Name: sessionCookie, Value: secret, Path: "/", MaxAge: seconds, HttpOnly: true, SameSite: http.SameSiteLaxMode,
		Secure: r.Header.Get("X-Forwarded-Proto") == "https",
	})
	http.Redirect(w, r, wanted(r), http.StatusSeeOther)
}
