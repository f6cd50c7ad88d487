package store

import (
	"context"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"slices"
	"strings"

	sq "github.com/Masterminds/squirrel"

	"github.com/rowcall/rowcall/checks"
)

// keyMark parts a table's key from its owner. The first to claim a key has it bare, so rows from before there were
// owners are its own at once.
const keyMark = "\x1f"

// plainKey returns the table that a stored key stands for.
func plainKey(stored string) string {
	table, _, _ := strings.Cut(stored, keyMark)
	return table
}

// storedKey returns the name under which the store keeps a table of this config, on this host and in this environment.
// The table "" stands for the whole config.
func (s session) storedKey(table string) string {
	if s.view != nil && s.view.keys[table] != "" {
		return s.view.keys[table]
	}
	return table
}

// visibleKeys returns all the names of some tables that the view reads.
func (s session) visibleKeys(tables ...string) (keys []string) {
	v := s.view
	if v == nil {
		return tables
	}
	for _, table := range tables {
		if own := v.keys[table]; own != "" {
			keys = append(keys, own)
		}
		if v.isExact {
			continue
		}
		for _, key := range v.claimed[table] {
			if !slices.Contains(v.hidden, v.owned[key]) {
				keys = append(keys, key)
			}
		}
		if v.owned[table] == "" {
			keys = append(keys, table)
		}
	}
	return distinct(keys)
}

// ofTables narrows a query to the given tables of this config, or with none to all of them.
// Keys that nobody has claimed are read by all, but are nobody's own.
func (s session) ofTables(query sq.SelectBuilder, column string, tables []string) sq.SelectBuilder {
	v, keys := s.view, sq.Select("stored_key").From("rowcall_keys")
	switch {
	case len(tables) > 0:
		return query.Where(sq.Eq{column: s.visibleKeys(tables...)})
	case v == nil:
		return query
	case v.isExact:
		own := keys.Where(sq.Eq{"place": v.ownPlaces(), "environment": v.Environment})
		return query.Where(sq.Or{sq.Expr(column+" IN (?)", own), sq.Eq{column: s.visibleKeys(v.free...)}})
	}
	others := sq.Or{sq.NotEq{"place": v.seen}}
	if v.Environment != "" {
		others = append(others, sq.NotEq{"environment": v.Environment})
	}
	return query.Where(sq.Expr(column+" NOT IN (?)", keys.Where(others)))
}

// readKeys gives each table its stored key, and notes which of the wanted ones have yet to claim it.
func (s session) readKeys(ctx context.Context, v *view, wanted []*checks.Table) error {
	v.keys, v.siblings, v.claimed, v.owned = map[string]string{}, map[string]string{}, map[string][]string{}, map[string]string{}
	v.keys[""] = keyMark + v.config.id
	type owner struct{ table, place, environment string }
	byOwner, byPlace := map[owner]string{}, map[owner]string{}
	own := v.ownPlaces()
	var stored string
	var o owner
	err := s.each(ctx, sq.Expr("SELECT stored_key, place, environment FROM rowcall_keys"), []any{&stored, &o.place, &o.environment}, func() {
		o.table = plainKey(stored)
		byOwner[o], byPlace[owner{o.table, o.place, ""}], v.owned[stored] = stored, stored, o.place
		if slices.Contains(v.seen, o.place) && (v.Environment == "" || v.Environment == o.environment) {
			v.claimed[o.table] = append(v.claimed[o.table], stored)
		}
		if slices.Contains(own, o.place) && v.Environment == o.environment {
			v.keys[o.table] = stored // even if it has left the config
		}
	})
	for _, table := range v.Config.Tables {
		p := v.own[table.Source]
		key, isClaimed := byOwner[owner{table.Key, p.id, v.Environment}]
		if !isClaimed {
			if key = table.Key; v.owned[key] != "" || p.Addresses == nil {
				key += keyMark + p.id + keyMark + v.Environment
			}
		}
		v.keys[table.Key], v.siblings[table.Key] = key, byPlace[owner{table.Key, p.id, ""}]
	}
	for _, table := range wanted {
		if v.owned[v.keys[table.Key]] == "" {
			v.free = append(v.free, table.Key)
		}
	}
	return err
}

// claimKeys makes the free keys the view's own, and leads them to the counts that are theirs already.
func (s session) claimKeys(ctx context.Context) error {
	v := s.view
	var rows [][]any
	var statements []sq.Sqlizer
	salted := map[*place][]string{}
	for _, table := range distinct(v.free) {
		p, key := v.own[v.Config.Table(table).Source], v.keys[table]
		if rows = append(rows, []any{key, p.id, v.Environment}); key == table && !p.Bare {
			salted[p] = append(salted[p], key)
		} else if sibling := v.siblings[table]; sibling != "" {
			statements = append(statements, sq.Expr(`INSERT INTO rowcall_tables
				SELECT ?, series, 0, '', 0, FALSE FROM rowcall_tables WHERE table_key = ? ON CONFLICT DO NOTHING`, key, sibling))
		}
	}
	// Before there were places, configs with different keys could share a store, and their series had no salt.
	for p, keys := range salted {
		old, series := sq.Eq{"table_key": keys}, fmt.Sprintf("(series | %d) - (series & %[1]d)", p.salt())
		found, err := s.number(ctx, sq.Select("COUNT(*)").From("rowcall_tables").Where(old))
		if err != nil {
			return err
		}
		if found > 0 {
			statements = append(statements, sq.Update("rowcall_tables").Set("series", sq.Expr(series)).Where(old),
				sq.Expr("INSERT INTO rowcall_counts SELECT "+series+", day, id, taken_at, row_count, table_key, whole, verdicts FROM rowcall_counts WHERE ?", old))
		}
	}
	if err := s.execAll(ctx, statements...); err != nil {
		return err
	}
	v.free = nil
	return s.insert(ctx, "rowcall_keys", rows, "")
}

// seriesID is a hash, so that a series of any length needs no look-up and only eight bytes of each row.
func (s session) seriesID(series checks.Series) int64 {
	id := digest(fmt.Sprintf("%d:%s%s", len(series.Relation), series.Relation, series.Filter))
	if s.view != nil {
		for source, p := range s.view.own {
			if strings.HasPrefix(series.Relation, source+":") {
				id ^= p.salt()
			}
		}
	}
	return id
}

// salt sets a place's series apart from those of the same names elsewhere.
func (p *place) salt() int64 {
	if p.Bare {
		return 0
	}
	return digest(p.id)
}

func digest(text string) int64 {
	sum := sha256.Sum256([]byte(text))
	return int64(binary.BigEndian.Uint64(sum[:]) >> 1)
}
