package store

import (
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	sq "github.com/Masterminds/squirrel"

	"github.com/rowcall/rowcall/checks"
)

// Viewer is a config as one process has it.
type Viewer struct {
	Config      *checks.Config
	Environment string
	// Addresses has those that are known, by the source's name. Files are the source "".
	Addresses map[string]checks.Address
}

// view is the part of a store that a viewer sees, and the part of that which is its own.
type view struct {
	Viewer
	config  knownConfig
	path    string
	places  []*place          // of all configs
	own     map[string]*place // by source
	seen    []string          // the ids of the places that it reads
	hidden  []string          // those of them that it leaves out when it reads named tables
	sources []string          // if set, it reads nothing that was held against a table in any other
	isExact bool              // it reads only its own
	news    []string

	keys     map[string]string   // by table: its own stored key
	siblings map[string]string   // by table: its key in any environment of its own place
	free     []string            // the tables whose own key it has yet to claim
	claimed  map[string][]string // by table: the stored keys that it reads
	owned    map[string]string   // by stored key: the id of the place that owns it
	later    *chores
}

// For returns the store as a config sees it: every environment unless one is named, and every host of a source whose
// address is not known. Callers give and get plain table keys and series. For writes nothing.
func (s *Store) For(ctx context.Context, viewer Viewer) (*Store, error) {
	v, err := s.look(ctx, viewer, viewer.Config.Tables, time.Time{})
	if err != nil {
		return nil, err
	}
	return s.through(v), nil
}

// Own returns only what belongs to the view's own hosts and environment.
func (s *Store) Own() *Store {
	if s.view == nil {
		return s
	}
	v := *s.view
	v.isExact = true
	return s.through(&v)
}

// OfSources returns only what the view's tables stored while they lay in one of some sources,
// and were held against no table in another.
func (s *Store) OfSources(sources []string) *Store {
	if s.view == nil {
		return s
	}
	v := *s.view
	v.sources = sources
	v.hidden = idsOf(where(v.places, func(p *place) bool { return !slices.Contains(sources, p.Source) }))
	return s.through(&v)
}

// covered narrows a query of results to those whose other side, if any, the view may read.
func (s session) covered(query sq.SelectBuilder) sq.SelectBuilder {
	if s.view == nil || s.view.sources == nil {
		return query
	}
	return query.Where(sq.Eq{"other_source": append([]string{""}, s.view.sources...)})
}

// coveredAnomalies is covered for anomalies. It names the few that are left out, so that the rest are still counted from an index.
func (s session) coveredAnomalies(query sq.SelectBuilder) sq.SelectBuilder {
	if s.view == nil || s.view.sources == nil {
		return query
	}
	hidden := sq.Select("id").From("rowcall_anomalies").Where("other_source <> ''").Where(sq.NotEq{"other_source": s.view.sources})
	return query.Where(sq.Expr("id NOT IN (?)", hidden))
}

func (s *Store) through(v *view) *Store {
	other := *s
	other.view = v
	return &other
}

// Settle is For and Own, for a run on some tables. It stores the names that they have yet to get, and reports whether
// there were any. Once they have them, it writes nothing.
func (s *Store) Settle(ctx context.Context, viewer Viewer, tables []*checks.Table, now time.Time) (own *Store, isNew bool, err error) {
	v, err := s.look(ctx, viewer, tables, now)
	if isNew = err == nil && (v.free != nil || slices.ContainsFunc(v.places, func(p *place) bool { return p.isChanged })); isNew {
		err = s.write(ctx, func(tx session) (err error) {
			if v, err = tx.look(ctx, viewer, tables, now); err != nil {
				return err
			}
			tx.view = v
			if err := tx.savePlaces(ctx, v.places); err != nil {
				return err
			}
			if err := tx.claimKeys(ctx); err != nil {
				return err
			}
			return tx.doChores(ctx)
		})
	}
	return s.through(v).Own(), isNew, err
}

// look works out a view from what is stored. Only a run gives the time.
func (s session) look(ctx context.Context, viewer Viewer, tables []*checks.Table, now time.Time) (*view, error) {
	v := &view{Viewer: viewer, path: s.portable(filepath.Join(viewer.Config.Dir, filepath.Base(viewer.Config.Path))), own: map[string]*place{}, later: &chores{}}
	var err error
	if v.places, err = s.places(ctx); err != nil {
		return nil, err
	}
	names := namesOf(viewer.Config)
	var isKnown bool
	if v.config, isKnown, err = s.configLike(ctx, v.path, names, v.places); err != nil {
		return nil, err
	}
	if !isKnown {
		v.later.add(sq.Expr("INSERT INTO rowcall_configs VALUES (?, ?, ?) ON CONFLICT DO NOTHING", v.config.id, v.path, doc(&names)))
	} else if !now.IsZero() && (names.likeness(v.config.names) < 1 || v.config.path != v.path && s.isGone(v.config.path)) {
		v.later.add(sq.Expr("UPDATE rowcall_configs SET path = ?, names = ? WHERE id = ?", v.path, doc(&names), v.config.id))
	}
	for _, table := range v.Config.Tables {
		if v.own[table.Source] == nil {
			v.own[table.Source] = s.placeOf(v, table.Source, now)
		}
	}
	for _, d := range v.Config.Discover {
		if v.own[d.Source] == nil {
			v.own[d.Source] = s.placeOf(v, d.Source, now)
		}
	}
	for _, p := range where(v.places, func(p *place) bool { return p.config == v.config.id && p.Addresses != nil }) {
		a, isLocated := v.Addresses[p.Source]
		// What a source's last table left behind is still the config's to close and send. A dbt target's is dbt's.
		if v.own[p.Source] == nil && !strings.HasPrefix(p.Source, "dbt/") && len(v.placesOf(p.Source)) == 1 &&
			(!isLocated || a.IsWritten || slices.Contains(p.Addresses, a.Name)) {
			v.own[p.Source] = p
		}
		if !isLocated {
			v.seen = append(v.seen, p.id)
		}
	}
	v.seen = distinct(append(v.seen, v.ownPlaces()...))
	return v, s.readKeys(ctx, v, tables)
}

// placeOf returns a source's place, which it adds to the view if it is new.
func (s session) placeOf(v *view, source string, now time.Time) *place {
	known := v.placesOf(source)
	a, isLocated := v.Addresses[source]
	if !isLocated {
		if len(known) == 1 {
			return known[0]
		}
		return &place{id: v.config.id, Source: source} // stands for no server
	}
	for _, path := range []*string{&a.Name, &a.Formerly} {
		if a.IsPath && strings.HasPrefix(*path+string(filepath.Separator), v.Config.Dir+string(filepath.Separator)) {
			*path = s.portable(*path)
		}
	}
	if p := placeAt(known, a, now, func(p *place) bool { return p.path == v.path || s.isGone(p.path) }); p != nil {
		return p
	}
	p := &place{
		id: newID(idsOf(v.places), v.config.id, source, a.Name), config: v.config.id, path: v.path, isChanged: true,
		Source: source, Since: now, Addresses: []string{a.Name}, Bare: !slices.ContainsFunc(v.places, func(p *place) bool { return p.Source == source }),
	}
	if len(known) > 0 && source != "" {
		v.news = append(v.news, fmt.Sprintf("the source %s starts a history of its own at %s. If it has moved there from %s, give it the key formerly: %[3]s",
			source, a.Name, known[0].Addresses[0]))
	}
	v.places = append(v.places, p)
	return p
}

func (v *view) placesOf(source string) []*place {
	return where(v.places, func(p *place) bool { return p.config == v.config.id && p.Source == source && p.Addresses != nil })
}

func (v *view) ownPlaces() []string { return distinct(idsOf(slices.Collect(maps.Values(v.own)))) }

// News tells of the sources that the view is the first to find at another address.
func (s *Store) News() []string { return s.view.news }

// MayHaveMoved reports whether a source is where no server has yet said who it is, although one has elsewhere.
// Its Address then needs the Server.
func (s *Store) MayHaveMoved(source string) bool {
	own := s.view.own[source]
	return own != nil && own.asked.IsZero() && slices.ContainsFunc(s.view.placesOf(source), func(p *place) bool { return p != own && p.server.ID != "" })
}

// Reached notes that a source answered, and once a day calls identify. The next write stores it.
func (s *Store) Reached(source string, now time.Time, identify func() (checks.Server, bool)) {
	p := s.view.own[source]
	update := sq.Update("rowcall_places").Set("path", s.view.path).Set("seen_at", now).Where("id = ?", p.id)
	if now.Sub(p.asked).Abs() >= 24*time.Hour {
		if server, answered := identify(); answered {
			update = update.Set("asked_at", now).Set("server", doc(&server))
		}
	}
	s.view.later.add(update)
}

// chores are statements that are not worth a transaction of their own.
type chores struct {
	mutex      sync.Mutex
	statements []sq.Sqlizer
}

func (c *chores) add(statement sq.Sqlizer) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.statements = append(c.statements, statement)
}

func (s session) doChores(ctx context.Context) error {
	if s.view == nil {
		return nil
	}
	c := s.view.later
	c.mutex.Lock()
	statements := c.statements
	c.statements = nil
	c.mutex.Unlock()
	return s.execAll(ctx, statements...)
}
