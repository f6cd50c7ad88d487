package store

import (
	"context"
	"time"

	sq "github.com/Masterminds/squirrel"
)

// Discovered is a table that discover has found.
type Discovered struct {
	Schema, Name string
	IsVisible    bool // without its schema
	Key          string
	Entry        map[string]any // as a config would have it
	Relation     string         // as in a result
	// StudyAt is when to study it again, and GoneAt when it was first found missing. Either may be zero.
	StudyAt, GoneAt time.Time
	// Accepted is the last anomaly about its schema that was accepted before it was studied.
	Accepted int64
}

// ID tells the tables of a source apart.
func (d Discovered) ID() string { return d.Schema + keyMark + d.Name }

// Discovered returns those of one of the view's sources.
func (s *Store) Discovered(ctx context.Context, source string) (all []Discovered, err error) {
	var row Discovered
	query := sq.Select("doc").From("rowcall_discovered").Where("place = ?", s.view.own[source].id).OrderBy("name")
	err = s.each(ctx, query, []any{doc(&row)}, func() { all = append(all, row) })
	return all, err
}

// SaveDiscovered stores some tables of a source, and forgets others. The view must be settled.
func (s *Store) SaveDiscovered(ctx context.Context, source string, changed, forgotten []Discovered) error {
	place := s.view.own[source].id
	return s.write(ctx, func(tx session) error {
		for _, d := range forgotten {
			if err := tx.exec(ctx, sq.Delete("rowcall_discovered").Where("place = ? AND name = ?", place, d.ID())); err != nil {
				return err
			}
		}
		var rows [][]any
		for _, d := range changed {
			rows = append(rows, []any{place, d.ID(), doc(&d)})
		}
		return tx.insert(ctx, "rowcall_discovered", rows, replacing("place, name", "doc"))
	})
}
