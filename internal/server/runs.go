package server

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/rowcall/rowcall/checks"
	"github.com/rowcall/rowcall/runner"
	"github.com/rowcall/rowcall/runner/store"
)

const (
	maxRunning = 4
	maxKept    = 50
	// runPatience is how long a request waits for its run before it answers that the run goes on.
	runPatience = 20 * time.Second
)

// runs is the work that requests have started. It outlives them, but not the server.
type runs struct {
	ctx     context.Context
	working sync.WaitGroup
	lock    sync.Mutex
	kept    []*run // oldest first
}

type run struct {
	id      string
	token   int64
	done    chan struct{}
	report  *runner.Report // is set before done closes
	refused error          // likewise, if nothing ran
}

type runJSON struct {
	ID    string `json:"id"`
	State string `json:"state"`
	Error string `json:"error,omitempty"`
	*runner.Report
}

func (r *run) isDone() bool {
	select {
	case <-r.done:
		return true
	default:
		return false
	}
}

func (rs *runs) start(token int64, work func(context.Context) (*runner.Report, error)) (*run, error) {
	rs.lock.Lock()
	defer rs.lock.Unlock()
	if running := slices.DeleteFunc(slices.Clone(rs.kept), (*run).isDone); len(running) >= maxRunning {
		return nil, refuse(http.StatusTooManyRequests, "%d runs are under way, which is the limit; try again when one is done", maxRunning)
	}
	if len(rs.kept) >= maxKept {
		oldest := slices.IndexFunc(rs.kept, (*run).isDone)
		rs.kept = slices.Delete(rs.kept, oldest, oldest+1)
	}
	started := &run{id: rand.Text(), token: token, done: make(chan struct{})}
	rs.kept = append(rs.kept, started)
	rs.working.Go(func() {
		defer close(started.done)
		started.report, started.refused = work(rs.ctx)
	})
	return started, nil
}

// find returns a run that the token started.
func (rs *runs) find(token int64, id string) (*run, error) {
	rs.lock.Lock()
	defer rs.lock.Unlock()
	if i := slices.IndexFunc(rs.kept, func(r *run) bool { return r.id == id && r.token == token }); i >= 0 {
		return rs.kept[i], nil
	}
	return nil, fmt.Errorf("run %q: %w", id, store.ErrNotFound)
}

func (s *Server) startRun(r *request) error {
	var body struct {
		Tables  []string `json:"tables"`
		Checks  []string `json:"checks"`
		Tags    []string `json:"tags"`
		At      string   `json:"at"`
		DryRun  bool     `json:"dry_run"`
		Refresh bool     `json:"refresh"`
	}
	if !r.MayWork() {
		return r.lacks(store.Author, "starting a run")
	}
	err := errors.Join(r.allowParameters(), r.read(&body))
	if err != nil {
		return err
	}
	moment := checks.Moment{Clock: s.now()}
	if body.At != "" {
		if moment, err = moment.ParseAt(body.At); err != nil {
			return invalid("at: %v", err)
		}
	}
	own := *r.Runner
	own.DryRun, own.Refresh = body.DryRun, body.Refresh
	return r.await(s.runs.start(r.Token.ID, func(ctx context.Context) (*runner.Report, error) {
		return own.Run(ctx, checks.Selector{Tables: body.Tables, Checks: body.Checks, Tags: body.Tags}, moment)
	}))
}

func (s *Server) measureTable(r *request) error {
	table, err := r.tableToAuthor("measuring a table")
	if err != nil {
		return err
	}
	if err := r.allowParameters(); err != nil {
		return err
	}
	if !table.TrackVolume {
		return refuse(http.StatusConflict, "volume tracking is off for the table %q", table.Key)
	}
	return r.await(s.runs.start(r.Token.ID, func(ctx context.Context) (*runner.Report, error) {
		return r.Sweep(ctx, checks.Selector{Tables: []string{table.Key}}, s.now(), true)
	}))
}

func (s *Server) getRun(r *request) error {
	return r.await(s.runs.find(r.Token.ID, r.PathValue("id")))
}

// await answers with a run that was started or found, or with why there is none.
func (r *request) await(started *run, err error) error {
	if err != nil {
		return err
	}
	select {
	case <-started.done:
		if started.refused != nil {
			return started.refused
		}
		outcome := runJSON{ID: started.id, State: "done", Report: started.report}
		if outcome.Err != nil {
			outcome.Error = outcome.Err.Error()
		}
		return r.reply(outcome)
	case <-time.After(runPatience):
	case <-r.Context().Done():
	}
	r.w.Header().Set("Location", "/api/runs/"+started.id)
	return writeJSON(r.w, http.StatusAccepted, runJSON{ID: started.id, State: "running"})
}
