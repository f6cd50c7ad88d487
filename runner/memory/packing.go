package memory

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"slices"
	"time"

	"github.com/rowcall/rowcall/checks/measure"
)

// stored is a series as the store has it. A segment is packed as its start, its rows and its hits. The start is in seconds
// from where it would be if it followed at the same step as the last, and so is mostly 0.
type stored struct {
	series
	Packed  []byte        `json:"counts"`
	Hits    int           `json:"hits,omitempty"` // in each segment
	ByGroup []storedGroup `json:"groups,omitempty"`
}

type storedGroup struct {
	Group  measure.Group `json:"group"`
	Packed []byte        `json:"counts"`
}

func (s series) text() (string, error) {
	doc := stored{series: s, Packed: pack(s.Segments)}
	if len(s.Segments) > 0 {
		doc.Hits = len(s.Segments[0].Hits)
	}
	for group, part := range s.Groups {
		doc.ByGroup = append(doc.ByGroup, storedGroup{group, pack(part.Segments)})
	}
	text, err := json.Marshal(doc)
	return string(text), err
}

func parseSeries(text string) (series, error) {
	var doc stored
	err := json.Unmarshal([]byte(text), &doc)
	unpack := func(packed []byte) (segments measure.Tallies) {
		next := func() int64 {
			value, n := binary.Varint(packed)
			if packed = packed[max(n, 0):]; n <= 0 {
				err = errors.New("the counts are cut short")
			}
			return value
		}
		segments = slices.Grow(segments, numbersIn(packed)/(2+max(doc.Hits, 0)))
		for start, step := int64(0), int64(0); err == nil && len(packed) > 0; {
			step += next()
			start += step
			tally := measure.Tally{Start: time.Unix(start, 0).UTC(), Rows: next()}
			tally.Hits = slices.Grow(tally.Hits, min(max(doc.Hits, 0), len(packed)))
			for range doc.Hits {
				tally.Hits = append(tally.Hits, next())
			}
			segments = append(segments, tally)
		}
		return segments
	}
	doc.Segments, doc.Groups = unpack(doc.Packed), map[measure.Group]measure.Part{}
	for _, g := range doc.ByGroup {
		doc.Groups[g.Group] = measure.Part{Segments: unpack(g.Packed)}
	}
	return doc.series, err
}

// numbersIn counts the bytes that end a number.
func numbersIn(packed []byte) (n int) {
	for _, b := range packed {
		if b < 0x80 {
			n++
		}
	}
	return n
}

func pack(segments measure.Tallies) (packed []byte) {
	var start, step int64
	for _, tally := range segments {
		next := tally.Start.Unix() - start
		packed, start, step = binary.AppendVarint(binary.AppendVarint(packed, next-step), tally.Rows), start+next, next
		for _, hits := range tally.Hits {
			packed = binary.AppendVarint(packed, hits)
		}
	}
	return packed
}
