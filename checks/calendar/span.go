package calendar

import (
	"slices"
	"time"
)

// Earliest returns the first of some times.
func Earliest(times ...time.Time) time.Time { return slices.MinFunc(times, time.Time.Compare) }

// Latest returns the last of some times.
func Latest(times ...time.Time) time.Time { return slices.MaxFunc(times, time.Time.Compare) }

// Span is the time from From up to, but without, To. A zero end is open.
type Span struct{ From, To time.Time }

// Days returns the span from the start of first to the end of last.
func Days(first, last Day, zone *time.Location) Span {
	return Span{first.Start(zone), (last + 1).Start(zone)}
}

// Contains reports whether t is in the span.
func (s Span) Contains(t time.Time) bool {
	return (s.From.IsZero() || !t.Before(s.From)) && (s.To.IsZero() || t.Before(s.To))
}

// Union returns the shortest span that holds both.
func (s Span) Union(other Span) Span {
	if other.From.Before(s.From) {
		s.From = other.From
	}
	if other.To.IsZero() || !s.To.IsZero() && other.To.After(s.To) {
		s.To = other.To
	}
	return s
}

// Equal reports whether two spans have the same ends.
func (s Span) Equal(other Span) bool { return s.From.Equal(other.From) && s.To.Equal(other.To) }

// Cover returns the fewest spans that hold the same time within s as some others, oldest first. None may be open.
func (s Span) Cover(spans ...Span) (parts []Span) {
	for _, span := range slices.SortedFunc(slices.Values(spans), func(a, b Span) int { return a.From.Compare(b.From) }) {
		if span.From.Before(s.From) {
			span.From = s.From
		}
		if span.To.After(s.To) {
			span.To = s.To
		}
		switch n := len(parts); {
		case !span.From.Before(span.To):
		case n > 0 && !span.From.After(parts[n-1].To):
			parts[n-1] = parts[n-1].Union(span)
		default:
			parts = append(parts, span)
		}
	}
	return parts
}
