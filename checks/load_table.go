package checks

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"go.yaml.in/yaml/v4"

	"github.com/rowcall/rowcall/checks/calendar"
)

func (r *reader) tables(n *yaml.Node) {
	for _, p := range r.pairs("tables", n) {
		if r.givenUp() {
			return
		}
		before := len(r.mistakes)
		t, checks := r.table(p)
		if len(r.mistakes) == before && (t.File != "" || r.Sources[t.Source] != nil) {
			r.Tables = append(r.Tables, t)
		}
		if checks != nil && checks.Kind != yaml.SequenceNode && !isNull(checks) {
			r.fail(checks, `checks must be a list; start each check with "- "`)
			continue
		}
		for _, item := range r.items("checks", checks) {
			if c := r.check(item, t); c != nil {
				t.Checks = append(t.Checks, c)
			}
		}
	}
}

// table reads a table's own keys, and returns the node of its checks.
func (r *reader) table(p pair) (*Table, *yaml.Node) {
	if _, err := parseWord(p.key.Value); err != nil {
		r.fail(p.key, "a table's key %v", err)
	}
	entry := &tableEntry{Table: Table{Key: p.key.Value}}
	origin := decode(r, p.key, r.pairs("a table", p.value), tableKeys(), entry)
	t := entry.Table
	t.Origin = origin
	if first, taken := r.tableOrigins[t.Key]; taken {
		r.fail(p.key, "the table %q is already defined at %s", t.Key, first.where())
	} else {
		r.tableOrigins[t.Key] = origin
	}
	t.TrackVolume = t.TrackVolume || !origin.Has("track_volume")
	t.Zone, t.Schedule = cmp.Or(t.Zone, r.Zone), cmp.Or(t.Schedule, r.schedule)
	if !origin.Has("holidays") {
		t.Holidays = r.holidays
	}
	var err error
	t.Exclude, err = r.exclude.And(t.Exclude).In(t.Holidays)
	r.holdExclude(origin, &t, t.Exclude, err)
	if t.StoredZone == nil && calendar.IsUTC(t.Zone) {
		t.StoredZone = time.UTC
	}
	r.setTimeFormats(&t)
	t.NullValues = slices.Compact(slices.Sorted(slices.Values(t.NullValues)))
	if slices.ContainsFunc(t.NullValues, func(mark string) bool { return strings.Contains(mark, "\x00") }) {
		r.failAt(origin, "null_values", "null_values cannot hold a NUL character")
	}
	if origin.Has("file") {
		r.exclusive(origin, "file", "source", "table", "query", "final")
	} else {
		r.placeInWarehouse(&t)
	}
	return &t, entry.checks
}

func (r *reader) placeInWarehouse(t *Table) {
	if r.exclusive(t.Origin, "query", "table", "final"); !t.Origin.Has("query") {
		t.Name = cmp.Or(t.Name, t.Key)
	} else if t.Origin.IsData() {
		r.failKey(t.Origin, "query", "only a config file can set query")
	}
	r.failKey(t.Origin, "encoding", "encoding is only for a table that has file")
	r.holdSource(t.Origin, &t.Source, "the table", "file, or a warehouse")
}

// holdSource fills in an entry's source, or says what the entry needs.
func (r *reader) holdSource(o Origin, source *string, entry, otherwise string) {
	switch {
	case o.Has("source"):
		if *source != "" && r.Sources[*source] == nil && !slices.Contains(r.sourceNames, *source) {
			r.failAt(o, "source", "there is no source %q under sources%s", *source, r.suggest(*source, r.sourceNames))
		}
	case r.defaultSource != "":
		*source = r.defaultSource
	case len(r.sourceNames) > 0:
		r.failAt(o, "", "%s needs source, since there are several", entry)
	case !r.sourcesUnread:
		r.failAt(o, "", "%s needs %s under the top-level sources", entry, otherwise)
	}
}

// suggest is DidYouMean among names that users chose. There can be thousands of both names
// and mistakes, so only the first mistakes get a suggestion.
func (r *reader) suggest(name string, candidates []string) string {
	if len(r.mistakes) > 100 {
		return ""
	}
	return DidYouMean(name, candidates)
}
