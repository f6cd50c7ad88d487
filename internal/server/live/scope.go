package live

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/rowcall/rowcall/checks"
	"github.com/rowcall/rowcall/internal/lifecycle"
	"github.com/rowcall/rowcall/runner/store"
)

// Scope is a snapshot as one token sees it. Its config has only the tables in the token's sources, without the checks that
// are held against a table in another. All else gives store.ErrNotFound, as if it did not exist.
type Scope struct {
	*Snapshot
	Token store.Token
	Now   time.Time

	whole *checks.Config
}

// For returns the snapshot as a token sees it.
func (s *Snapshot) For(token store.Token, now time.Time) Scope {
	scope := Scope{new(*s), token, now, s.Config}
	if scope.SeesAll() {
		return scope
	}
	scope.Runner = new(*s.Runner)
	scope.Config, scope.Store, scope.IsPartial = new(*s.Config), s.Store.OfSources(token.Sources), true
	scope.Config.Tables, scope.Config.Discover = nil, nil // A run must not find the tables of other sources.
	isHidden := func(check *checks.Check) bool { return !scope.Sees(check) }
	for _, table := range s.Config.Tables {
		if !scope.May(store.Reporter, table) {
			continue
		}
		if slices.ContainsFunc(table.Checks, isHidden) {
			table = table.Clone()
			table.Checks = slices.DeleteFunc(table.Checks, isHidden)
		}
		scope.Config.Tables = append(scope.Config.Tables, table)
	}
	return scope
}

// Sees reports whether the token covers a check's table, and the one that it is held against.
func (s Scope) Sees(check *checks.Check) bool {
	return s.May(store.Reporter, check.Table) && (check.Other == nil || s.May(store.Reporter, check.Other))
}

// Hides reports whether an id is that of a check which the token does not see, or is kept for an inferred one of those.
func (s Scope) Hides(id string) bool {
	check := s.whole.Check(id)
	return check != nil && !s.Sees(check) || slices.ContainsFunc(s.whole.Tables, func(table *checks.Table) bool {
		return IsKeptFor(table, id) && !s.May(store.Reporter, table)
	})
}

// IsKeptFor reports whether an id is one that infer_checks may give a check of a table.
func IsKeptFor(table *checks.Table, id string) bool {
	return table.InferChecks && strings.HasPrefix(id, table.Key+"-inferred-")
}

// SeesAll reports whether the token is for all sources.
func (s Scope) SeesAll() bool { return len(s.Token.Sources) == 0 }

// May reports whether the token has at least a role on a table.
func (s Scope) May(role store.Role, table *checks.Table) bool {
	return s.Token.Allows(role, table.Source)
}

// ConfigError says why the config's files are not in use, or is empty. The mistakes may be about any source.
func (s Scope) ConfigError() string {
	switch {
	case s.Broken == nil:
		return ""
	case s.SeesAll():
		return s.Broken.Error()
	}
	return "The config has mistakes. A token for all sources shows them, and so does rowcall validate."
}

// Tables returns the visible tables, in config order.
func (s Scope) Tables() []*checks.Table { return s.Config.Tables }

// Table returns a visible table.
func (s Scope) Table(key string) (*checks.Table, error) {
	if table := s.Config.Table(key); table != nil {
		return table, nil
	}
	return nil, fmt.Errorf("table %q: %w", key, store.ErrNotFound)
}

// Check returns a visible check.
func (s Scope) Check(id string) (*checks.Check, error) {
	if check := s.Config.Check(id); check != nil {
		return check, nil
	}
	return nil, fmt.Errorf("check %q: %w", id, store.ErrNotFound)
}

// Anomaly returns a visible anomaly. One whose table has left the config is visible to tokens for all sources.
func (s Scope) Anomaly(ctx context.Context, id int64) (lifecycle.Anomaly, error) {
	anomaly, err := s.Store.Anomaly(ctx, id)
	if err != nil || s.SeesAll() {
		return anomaly, err
	}
	visible, err := s.Store.CountAnomalies(ctx, store.AnomalyQuery{Tables: s.Keys(anomaly.Table), Incidents: []int64{anomaly.Incident}})
	if visible == 0 {
		return lifecycle.Anomaly{}, cmp.Or(err, fmt.Errorf("anomaly %d: %w", id, store.ErrNotFound))
	}
	return anomaly, err
}

// MayWork reports whether the token may change a visible anomaly.
func (s Scope) MayWork() bool { return s.Token.Role == store.Author }

// Keys narrows the Tables of a query to the store, where none means all, to the visible ones.
func (s Scope) Keys(asked ...string) []string {
	if s.SeesAll() {
		return asked
	}
	keys := []string{""} // is no table's, and keeps the list from meaning all
	for _, table := range s.Tables() {
		if len(asked) == 0 || slices.Contains(asked, table.Key) {
			keys = append(keys, table.Key)
		}
	}
	return keys
}

// Incidents returns the anomalies of the incidents that some belong to, by incident and oldest first.
func (s Scope) Incidents(ctx context.Context, of ...lifecycle.Anomaly) (map[int64][]lifecycle.Anomaly, error) {
	var query store.AnomalyQuery
	for _, a := range of {
		query.Incidents = append(query.Incidents, a.Incident)
	}
	if len(of) == 0 {
		return nil, nil
	}
	found, err := s.Store.Anomalies(ctx, query)
	incidents := map[int64][]lifecycle.Anomaly{}
	for _, a := range slices.Backward(found) {
		incidents[a.Incident] = append(incidents[a.Incident], a)
	}
	return incidents, err
}

// SeesMute reports whether a mute can touch only the token's tables.
func (s Scope) SeesMute(mute lifecycle.Mute) bool {
	return s.SeesAll() || len(mute.Tables) > 0 && !slices.ContainsFunc(mute.Tables, func(key string) bool {
		_, err := s.Table(key)
		return err != nil
	})
}

// HidesChecksOf reports whether a visible table has a check that the token does not see.
func (s Scope) HidesChecksOf(key string) bool {
	return len(s.whole.Table(key).Checks) > len(s.Config.Table(key).Checks)
}

// Mutes returns the visible mutes that have not ended, without the ids of other sources' checks.
func (s Scope) Mutes(ctx context.Context) ([]lifecycle.Mute, error) {
	mutes, err := s.Store.Mutes(ctx, s.Now)
	mutes = slices.DeleteFunc(mutes, func(mute lifecycle.Mute) bool {
		return !s.SeesMute(mute) || len(mute.Checks) > 0 && !slices.ContainsFunc(mute.Checks, func(id string) bool { return !s.Hides(id) })
	})
	for i, mute := range mutes {
		mutes[i].Checks = slices.DeleteFunc(mute.Checks, s.Hides)
	}
	return mutes, err
}
