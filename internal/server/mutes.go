package server

import (
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"time"

	"github.com/rowcall/rowcall/checks"
	"github.com/rowcall/rowcall/internal/lifecycle"
	"github.com/rowcall/rowcall/runner/store"
)

func (r *request) mutes() ([]lifecycle.Mute, error) {
	mutes, err := r.Mutes(r.Context())
	return mutes, errors.Join(r.allowParameters(), err)
}

func (s *Server) listMutes(r *request) error {
	mutes, err := r.mutes()
	if err != nil {
		return err
	}
	return r.reply(map[string]any{"items": mutes})
}

func (s *Server) createMute(r *request) error {
	if !r.MayWork() {
		return r.lacks(store.Author, "muting")
	}
	var body struct {
		Tables, Checks, Tags []string
		Until                time.Time
		For, Reason          string
	}
	if err := errors.Join(r.allowParameters(), r.read(&body)); err != nil {
		return err
	}
	if body.For != "" {
		length, err := checks.ParseDuration(body.For)
		if err != nil || !body.Until.IsZero() {
			return invalid("for must be a duration such as 6h, in place of until")
		}
		body.Until = r.Now.Add(length)
	}
	mute := lifecycle.Mute{
		Tables: body.Tables, Checks: body.Checks, Tags: body.Tags, Environment: r.Environment,
		From: r.Now.UTC(), Until: body.Until.UTC(), Reason: body.Reason, By: r.Token.Name,
	}
	if !r.SeesMute(mute) {
		return invalid("tables must name tables of the token's sources")
	}
	if err := mute.Validate(r.Config); err != nil {
		return invalid("%v", err)
	}
	if len(mute.Checks) == 0 && slices.ContainsFunc(mute.Tables, r.HidesChecksOf) {
		return invalid("this token cannot mute all of those tables' checks; name some under checks")
	}
	mute, err := r.Store.AddMute(r.Context(), mute)
	if err != nil {
		return err
	}
	return writeJSON(r.w, http.StatusCreated, mute)
}

func (s *Server) removeMute(r *request) error {
	mutes, err := r.mutes()
	i := slices.IndexFunc(mutes, func(mute lifecycle.Mute) bool { return strconv.FormatInt(mute.ID, 10) == r.PathValue("id") })
	switch {
	case err != nil:
		return err
	case i < 0:
		return fmt.Errorf("mute %q: %w", r.PathValue("id"), store.ErrNotFound)
	case !r.MayWork():
		return r.lacks(store.Author, "ending a mute")
	}
	if _, err := r.Store.RemoveMute(r.Context(), mutes[i].ID, r.Token.Name, s.now()); err != nil {
		return err
	}
	r.w.WriteHeader(http.StatusNoContent)
	return nil
}
