package memory

import (
	"maps"
	"math"
	"slices"
	"time"

	"github.com/rowcall/rowcall/checks/calendar"
	"github.com/rowcall/rowcall/checks/infer"
	"github.com/rowcall/rowcall/checks/measure"
	"github.com/rowcall/rowcall/checks/rules"
	"github.com/rowcall/rowcall/compiler"
)

// recount is one run's work on one series.
type recount struct {
	series
	probe    *compiler.Probe // asks for all that the series' questions want
	askers   []int           // the places of those questions
	now      time.Time
	isForced bool // the table is taken as it is, damage too

	parts     []calendar.Span // what is counted now
	fresh     measure.Answer
	isChanged bool
	isDamaged bool
}

// back returns the start of the nth segment before the one that holds t.
func (r *recount) back(t time.Time, n int) time.Time {
	grain, zone := r.probe.Grain, r.probe.Time.Zone
	if grain == calendar.Daily {
		return (calendar.DayOf(t, zone) - calendar.Day(n)).Start(zone)
	}
	return grain.Floor(t.Add(-time.Duration(n)*time.Hour), zone)
}

// settled is the time before which the series' counts were final when they were taken.
func (r *recount) settled() time.Time {
	return r.back(calendar.Earliest(r.Span.To, r.CountedAt.Add(-r.probe.LateBy)), 1)
}

func (r *recount) isWhole() bool { return len(r.parts) == 1 && r.parts[0].Equal(r.probe.Span) }

// isYoung reports whether the series' rows began so lately that more may yet be put before them.
func (r *recount) isYoung() bool {
	return len(r.Segments) == 0 || r.Segments[0].Start.Sub(r.Span.From) > week && r.probe.Span.To.Sub(r.Segments[0].Start) < 4*week
}

// overlaps reports whether the series and a span make one span.
func (r *recount) overlaps(span calendar.Span) bool {
	return !r.Span.From.IsZero() && !r.Span.To.Before(span.From) && !r.Span.From.After(span.To)
}

// lacking returns the parts of a span that the series does not have.
func (r *recount) lacking(span calendar.Span) []calendar.Span {
	if !r.overlaps(span) {
		return []calendar.Span{span}
	}
	return span.Cover(calendar.Span{From: span.From, To: r.Span.From}, calendar.Span{From: r.Span.To, To: span.To})
}

// plan chooses what to count: what is judged or new, the segment before that, and one older segment as a spot check.
func (r *recount) plan(spotAge int) {
	want := r.probe.Span
	r.isForced = r.isForced || !r.DamagedAt.IsZero() && r.now.Sub(r.DamagedAt) > rules.RepairDays*day
	// Where every row is read anyway, only groups make old segments cost more.
	if r.isForced || r.isYoung() || !r.probe.CanSkip() && r.probe.Keys == nil {
		r.parts = []calendar.Span{want}
		return
	}
	recent := calendar.Span{From: calendar.Earliest(r.settled(), r.back(want.To, 2)), To: want.To}
	spot := calendar.Span{From: r.back(want.To, spotAge), To: r.back(want.To, spotAge-1)}
	if r.Life > 0 && want.To.Sub(spot.From) > r.Life {
		spot = calendar.Span{}
	}
	r.parts = want.Cover(slices.Concat(r.lacking(want), r.probe.Judged, []calendar.Span{recent, spot})...)
}

// spotAge returns how many segments back the spot check lies, of some number. Over many runs it comes to each, and most
// often to the recent ones, where most backfills are.
func spotAge(now time.Time, grain calendar.Interval, span calendar.Span) int {
	const nearest = 3
	length := day
	if grain == calendar.Hourly {
		length = time.Hour
	}
	_, scattered := math.Modf(float64(now.Unix()/int64(length.Seconds())) * math.Phi)
	segments := max(nearest, span.To.Sub(span.From).Seconds()/length.Seconds())
	return int(nearest * math.Pow((segments+1)/nearest, scattered))
}

// suspects reports whether what was counted shows that the rest may have changed too.
func (r *recount) suspects() bool {
	if r.isWhole() {
		return false
	}
	old := calendar.Span{From: r.Span.From, To: r.settled()}
	for _, part := range r.parts {
		for _, was := range r.Segments.Within(part) {
			if was.Rows > fewRows && r.fresh.Segments.At(was.Start).Rows == 0 && !r.isJudged(was.Start) {
				return true
			}
		}
		for _, now := range r.fresh.Segments.Within(part).Within(old) {
			was := r.Segments.At(now.Start)
			if hasGrown := float64(now.Rows-was.Rows) > max(fewRows, slight*float64(was.Rows)); hasGrown && !r.isJudged(now.Start) &&
				!isDamage(r.Segments, was, now.Rows, r.probe.Time.Zone) {
				return true
			}
		}
	}
	return false
}

func (r *recount) isJudged(start time.Time) bool {
	return slices.ContainsFunc(r.probe.Judged, func(span calendar.Span) bool { return span.Contains(start) })
}

// isGone reports whether the table has lost nearly all of a history that the series has.
func (r *recount) isGone() bool {
	want, first := r.probe.Span, r.probe.Span.To
	if len(r.fresh.Segments) > 0 {
		first = r.fresh.Segments[0].Start
	}
	return r.isWhole() && want.To.Sub(first) < infer.MinHistory*day && len(r.Segments.Within(calendar.Span{From: want.From, To: first.Add(-week)})) > 0
}

// take adds what was counted to the series.
func (r *recount) take() {
	fresh, want := r.fresh.Segments, r.probe.Span
	if isGone := r.isGone(); isGone || !r.overlaps(want) {
		// What the table has lost stays stored, so that the loss is noticed at each run until it is mended or accepted.
		r.isChanged = r.isForced || !isGone && want.To.After(r.Span.To)
		r.series = series{Span: want, Segments: fresh, Groups: r.fresh.Groups, CountedAt: r.now, WholeAt: r.now}
		return
	}
	old := calendar.Span{From: r.Span.From, To: r.settled()}
	if r.isWhole() {
		if r.WholeAt, r.Life = r.now, 0; len(fresh) > 0 && len(r.Segments.Within(calendar.Span{From: want.From, To: fresh[0].Start})) > 0 {
			// The table drops its oldest rows. Their counts are still its history.
			r.Life, r.parts = want.To.Sub(fresh[0].Start)-day, []calendar.Span{{From: r.back(fresh[0].Start, -1), To: want.To}}
		}
	}
	for _, part := range r.parts {
		mended, held := mend(r.Segments, part, fresh, r.probe.Time.Zone)
		groups := r.fresh.Groups
		if r.Segments = r.Segments.With(part, fresh); !r.isForced {
			for _, was := range held.Within(old) {
				groups = withGroups(groups, only(was), r.Groups)
			}
			r.Segments = r.Segments.With(old, mended)
			r.isDamaged = r.isDamaged || slices.ContainsFunc(held.Within(old), func(was measure.Tally) bool { return was.Rows > fewRows && !r.isJudged(was.Start) })
		}
		r.Groups = replaceGroups(r.Groups, part, groups)
	}
	if r.isDamaged && r.DamagedAt.IsZero() {
		r.DamagedAt = r.now
	} else if !r.isDamaged && r.WholeAt.Equal(r.now) {
		r.DamagedAt = time.Time{}
	}
	if !want.To.Before(r.Span.To) {
		r.CountedAt = r.now
	}
	kept := map[calendar.Interval]time.Duration{calendar.Daily: keptDays, calendar.Hourly: keptHours}[r.probe.Grain]
	if r.Span = r.Span.Union(want); r.probe.Keys != nil || r.probe.Of != nil { // These are many times the size.
		kept = 0
	}
	if oldest := calendar.Earliest(want.From, r.back(r.Span.To.Add(-kept), 0)); r.Span.From.Before(oldest) {
		r.Span.From = oldest
	}
	r.Segments, r.Groups, r.isChanged = r.Segments.Within(r.Span), withGroups(nil, r.Span, r.Groups), true
}

// answer replies to one of the series' questions. What that judges is as it was just counted.
func (r *recount) answer(query measure.Query) measure.Answer {
	all := r.probe.Answer()
	all.Segments, all.Groups = r.Segments, r.Groups
	for _, span := range query.Span.Cover(query.Judged...) {
		all.Segments, all.Groups = all.Segments.With(span, r.fresh.Segments), withGroups(all.Groups, span, r.fresh.Groups)
	}
	if !query.Exclude.IsZero() {
		isExcluded := func(s measure.Tally) bool { return query.Exclude.Has(calendar.DayOf(s.Start, r.probe.Time.Zone)) }
		all.Segments, all.Groups = slices.DeleteFunc(slices.Clone(all.Segments), isExcluded), maps.Clone(all.Groups)
		for group, part := range all.Groups {
			all.Groups[group] = measure.Part{Segments: slices.DeleteFunc(slices.Clone(part.Segments), isExcluded)}
		}
	}
	answer := all.Narrow(query, query.Span.To)
	answer.IsDamaged = !r.DamagedAt.IsZero()
	return answer
}
