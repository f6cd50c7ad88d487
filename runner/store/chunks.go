package store

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"time"

	sq "github.com/Masterminds/squirrel"

	"github.com/rowcall/rowcall/checks"
	"github.com/rowcall/rowcall/checks/rules"
)

// maxInline is the most failing segments that a result holds itself.
const maxInline = 50

// resultDoc is a result as it is stored. A long list of segments lies in chunks, which are named by their content,
// so that a run adds only the stretches that have changed.
type resultDoc struct {
	Stamp string `json:"stamp,omitempty"` // comes first, where it can be read without the rest
	checks.Result
	Chunks []string `json:"chunks,omitempty"`
}

// chunkRows are rows of rowcall_chunks, by id.
type chunkRows map[string][]any

func (c chunkRows) pack(r *checks.Result, key CheckKey, at time.Time) *resultDoc {
	stored := &resultDoc{Stamp: r.Stamp, Result: *r}
	if r.Distribution == nil || len(r.Segments) <= maxInline {
		return stored
	}
	stored.Distribution = new(*r.Distribution)
	stored.Segments = nil
	for _, stretch := range stretches(r.Segments) {
		text, _ := json.Marshal(stretch)
		id := fmt.Sprintf("%.12x", sha256.Sum256(fmt.Appendf(nil, "%q%s", key, text)))
		c[id], stored.Chunks = []any{id, key.Table, key.Check, at, string(text)}, append(stored.Chunks, id)
	}
	return stored
}

// stretches cuts hours into months, and longer segments into years. The first and the last change from run to run,
// so they are cut finer.
func stretches(segments []rules.Segment) (all [][]rules.Segment) {
	coarse, fine := len("2026"), len("2026-03")
	if len(segments[0].Start) > len(time.DateOnly) {
		coarse, fine = fine, len(time.DateOnly)
	}
	prefix := func(i, length int) string { return segments[i].Start[:min(length, len(segments[i].Start))] }
	for start, end := 0, 1; end <= len(segments); end++ {
		length := coarse
		if own := prefix(start, coarse); own == prefix(0, coarse) || own == prefix(len(segments)-1, coarse) {
			length = fine
		}
		if end == len(segments) || prefix(end, length) != prefix(start, length) {
			all, start = append(all, segments[start:end]), end
		}
	}
	return all
}

func (s session) saveChunks(ctx context.Context, chunks chunkRows) error {
	return s.insert(ctx, "rowcall_chunks", slices.Collect(maps.Values(chunks)),
		replacing("id", "judged_at")+" WHERE excluded.judged_at > rowcall_chunks.judged_at")
}

func (s session) unpack(ctx context.Context, r *packedResult) error {
	byID := map[string][]rules.Segment{}
	var id string
	var stretch []rules.Segment
	err := s.eachOf(ctx, sq.Select("id, doc").From("rowcall_chunks"), "id", r.chunks, []any{&id, doc(&stretch)}, func() { byID[id] = stretch })
	for _, id := range r.chunks {
		r.Segments = append(r.Segments, byID[id]...)
	}
	return err
}
