package rules

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"math/big"
	"slices"
	"strings"
	"time"

	"github.com/rowcall/rowcall/checks/calendar"
	"github.com/rowcall/rowcall/checks/measure"
)

// Reconcile holds each segment's rows, or their sum, against the same segment of another table.
var Reconcile = &Rule{
	Name: "reconcile", About: Segments,
	Keys: []Key{
		{
			Name: "against", Label: "Against", Hint: "a table's key", At: func(s *Settings) any { return &s.Against },
			About: "The other table's key, or a mapping with table, and its own field, filter and sum where they differ.",
		},
		intervalKey, lookbackKey,
		{Name: "sum", Label: "Sum", Hint: "a column of numbers", About: "The column whose exact sums are compared, in place of rows.", At: func(s *Settings) any { return &s.Sum }},
		{
			Name: "max_difference", Label: "Max difference, in percent", Hint: "0", About: "How far this side may be from the other, in percent of that. Default: 0.",
			IsBound: true, At: func(s *Settings) any { return &s.MaxDifference },
		},
		groupByKey, delayKey, lateByKey, excludeKey,
	},
	Required: [][]string{{"against"}},
	fit:      fitReconcile,
	describe: func(s *Settings) string {
		subject := "All rows"
		if s.Field != "" {
			subject = s.Interval.Title() + " rows by " + s.Field
		}
		if s.Sum != "" {
			subject += ", summing " + string(s.Sum)
		}
		return fmt.Sprintf("%s, within %s%% of %s", subject, s.MaxDifference, s.Against.Table)
	},
	day:   func(c Case) calendar.Day { return calendar.DayOf(c.At, c.Zone) },
	needs: reconcileNeeds,
	align: alignGroups,
	judge: judgeReconcile,
}

// Against is the other side of a reconcile. An empty Field or Sum is the check's own.
type Against struct {
	Table, Field, Filter string
	Sum                  ColumnKey
}

// ColumnKey is the value of a key that names one column.
type ColumnKey string

func fitReconcile(s *Settings, entry Entry) {
	if s.MaxDifference = cmp.Or(s.MaxDifference, "0"); s.MaxDifference.isNegative() {
		entry.Fail("max_difference", "max_difference cannot be negative; it applies both ways")
	}
	if s.Against.Sum != "" && s.Sum == "" {
		entry.Fail("against", "against has a sum, so the check needs one too")
	}
	if s.Field != "" {
		s.Interval, s.Lookback = cmp.Or(s.Interval, calendar.Daily), cmp.Or(s.Lookback, 7)
		s.fitLookback(entry)
		return
	}
	if s.Against.Field != "" {
		entry.Fail("against", "against has a field, so the check needs one too")
	}
	for _, name := range []string{"interval", "lookback", "delay", "exclude"} {
		entry.Note(name, "changes nothing without field: the two tables are compared as they stand")
	}
}

func reconcileNeeds(c Case) Needs {
	own := c.Query()
	if c.Field != "" {
		own = segmentsQuery(c)
		if own.Outside, own.WithEmpty = nil, false; len(c.wrongBefore(own.Span.From)) > 0 {
			own.Only = append(spansOf(c.wrongBefore(own.Span.From)), own.Span)
			own.Span.From = own.Only[0].From
		}
	}
	return needing(c.Sides(own))
}

// Sides returns what a reconcile asks of its own table and of the other, given a query for its own rows.
func (c Case) Sides(own measure.Query) (_, other measure.Query) {
	other = own
	other.IsOfOther, other.Field, other.Filters = true, cmp.Or(c.Against.Field, c.Field), nil
	if c.Against.Filter != "" {
		other.Filters = []measure.Filter{{Key: "against", Text: c.Against.Filter}}
	}
	summing := func(query measure.Query, column ColumnKey) measure.Query {
		if column != "" {
			query.Measure, query.Columns = measure.Sum, []string{string(column)}
		}
		return query
	}
	return summing(own, c.Sum), summing(other, cmp.Or(c.Against.Sum, c.Sum))
}

// alignGroups gives the other side's groups the names of this side's where they read the same,
// since a column of digits may be text in a warehouse and numbers in its file.
func alignGroups(answers []measure.Answer) []measure.Answer {
	reading := func(group measure.Group) (text string) {
		for _, pair := range group.Pairs() {
			text += pair.Reading()
		}
		return text
	}
	own, other := map[string]measure.Group{}, answers[1]
	for group := range answers[0].Groups {
		own[reading(group)] = group
	}
	other.Groups = map[measure.Group]measure.Part{}
	for group, part := range answers[1].Groups {
		other.Groups[cmp.Or(own[reading(group)], group)] = part
	}
	return []measure.Answer{answers[0], other}
}

// sides is one segment of both tables.
type sides struct{ own, other measure.Tally }

// figure returns a tally's sum, or its rows if it has none, and the decimal places that are not noise.
func figure(t measure.Tally) (value *big.Rat, text string) {
	if t.Sum == nil {
		return whole(t.Rows), fmt.Sprint(t.Rows)
	}
	places, _ := t.Sum.Value.FloatPrec()
	if noise := *approximate(&t.Sum.Noise); noise > 0 {
		places = min(places, max(0, int(-math.Log10(2*noise))))
	}
	if text = t.Sum.Value.FloatString(places); places > 0 {
		text = strings.TrimSuffix(strings.TrimRight(text, "0"), ".")
	}
	return &t.Sum.Value, text
}

// compareSides returns a segment with both figures. It has a Kind if they differ by more than is allowed.
func (c Case) compareSides(s Segment, both sides) Segment {
	own, ownText := figure(both.own)
	other, otherText := figure(both.other)
	leeway := new(big.Rat).Abs(other)
	leeway.Mul(leeway, c.MaxDifference.Rat()).Quo(leeway, whole(100))
	s.Count, s.Baseline = int64(max(min(math.Round(*approximate(own)), 1<<62), -1<<62)), approximate(other)
	if sum := both.own.Plus(both.other).Sum; sum != nil {
		leeway.Add(leeway, &sum.Noise)
		s.Sum, s.OtherSum = Number(ownText), Number(otherText)
		s.Baseline = approximate(s.OtherSum.Rat())
	} else {
		s.Count = both.own.Rows
	}
	if difference := new(big.Rat).Sub(own, other); difference.Cmp(leeway) > 0 {
		s.Kind = Oversized
	} else if difference.Cmp(leeway.Neg(leeway)) < 0 {
		s.Kind = Short
	}
	return s
}

func judgeReconcile(c Case, facts Facts) Finding {
	finding, own, other := Finding{Day: c.Day()}, facts.Answers[0], facts.Answers[1]
	nothing := Wording{c.tableText() + "has no rows to compare, and neither has '" + c.Against.Table + "'"}
	if c.Field == "" {
		if skipped, isSo := c.unjudgeable(1); isSo {
			return skipped
		} else if own.Rows == 0 && other.Rows == 0 {
			return finding.saying(Skipped, nothing, nil)
		}
		s := c.compareSides(Segment{}, sides{own.Tally, other.Tally})
		finding.Count, finding.Baseline = &s.Count, s.Baseline
		return finding.saying(failIf(s.Kind != ""), c.ReconcileWording(s.Kind != ""), s.figures())
	}
	span, starts := segmentsQuery(c).Span, map[int64]time.Time{}
	for _, t := range slices.Concat(own.Segments.Within(span), other.Segments.Within(span)) {
		starts[t.Start.Unix()] = t.Start
	}
	compare := func(start time.Time) Segment {
		return c.compareSides(c.Segment(start, 0, ""), sides{own.Segments.At(start), other.Segments.At(start)})
	}
	found := &Distribution{SegmentsTotal: len(starts), Segments: []Segment{}, Judged: span}
	for _, start := range slices.SortedFunc(maps.Values(starts), time.Time.Compare) {
		s := compare(start)
		if s.Kind != "" {
			found.Segments = append(found.Segments, s)
		}
		if c.IsDrawn {
			finding.All.Segments = append(finding.All.Segments, s)
		}
	}
	for _, was := range c.wrongBefore(span.From) {
		finding.Again = append(finding.Again, compare(was.At))
	}
	found.keepNewest()
	if finding.Distribution = found; found.SegmentsTotal == 0 {
		return finding.saying(Skipped, nothing, nil)
	}
	if finding.Value = approximate(found.percent()); found.SegmentsFailed == 0 {
		return finding.saying(Pass, Wording{fmt.Sprintf("%sis within %s%% of '%s' in %d of %[4]d %s time segments",
			c.tableText(), c.MaxDifference, c.Against.Table, found.SegmentsTotal, c.Interval.Title())}, nil)
	}
	newest := found.Segments[len(found.Segments)-1]
	slots := newest.figures()
	slots[SegmentsFailed], slots[SegmentsTotal] = found.SegmentsFailed, found.SegmentsTotal
	if slots[SegmentStart] = newest.Start; c.Interval == calendar.Hourly {
		slots[SegmentStart] = instantText(calendar.HourKey(newest.At, c.Zone))
	}
	return finding.saying(Fail, c.ReconcileWording(true), slots)
}

func (s Segment) figures() values {
	if s.Sum != "" {
		return values{Figure: s.Sum, Baseline: s.OtherSum}
	}
	return values{Figure: s.Count, Baseline: fmt.Sprintf("%.0f", *s.Baseline)}
}

// ReconcileWording is the message about two totals, or about the newest segment that differs.
func (c Case) ReconcileWording(isOutside bool) Wording {
	wording := Wording{c.tableText() + "has ", Figure, " rows"}
	if c.Sum != "" {
		wording = Wording{c.tableText() + "has a sum of '" + string(c.Sum) + "' of ", Figure}
	}
	if c.Field != "" {
		wording = wording.then(" in the "+c.Interval.Title()+" time segment of ", SegmentStart)
	}
	wording = wording.then(", against ", Baseline, " in '"+c.Against.Table+"', "+sideText(isOutside)+" the "+string(c.MaxDifference)+"% allowed")
	if c.Field != "" {
		wording = wording.then("; ", SegmentsFailed, " of ", SegmentsTotal, " segments differ")
	}
	return wording
}
