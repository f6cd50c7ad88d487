package rules

import (
	"cmp"
	"math"
	"math/big"
	"slices"

	"github.com/rowcall/rowcall/checks/calendar"
	"github.com/rowcall/rowcall/checks/infer"
	"github.com/rowcall/rowcall/checks/measure"
)

// This file is the one judge of nulls and share.

func fitPercent(s *Settings, entry Entry) {
	fitContent(s, entry)
	s.fitInferred(entry)
	for name, bound := range map[string]Number{"min": s.Min, "max": s.Max} {
		if bound != "" && (bound.isNegative() || bound.Rat().Cmp(whole(100)) > 0) {
			entry.Fail(name, "%s is a percent, so it must be from 0 to 100", name)
		}
	}
}

// percentQuery asks for the rows judged, and with inferred bounds for their history.
func (c Case) percentQuery() measure.Query {
	first := c.Day() - calendar.Day(c.Window) + 1
	switch {
	case c.Field == "":
		return c.Query()
	case c.Bounds != Inferred:
		return c.dailyQuery(first)
	}
	return c.baselineQuery(first-infer.PercentDays, first-c.unsettledDays())
}

// gauge is a share of rows on each day that has some. Without field, a day's rows are the whole table as it then stood.
type gauge struct {
	measure.Column
	days []infer.Ratio
}

// gaugeOf takes the rows from one answer, and the hits of a tally or of all from a function.
func (c Case) gaugeOf(column measure.Column, all measure.Answer, hits func(measure.Tally) int64) gauge {
	g := gauge{Column: column}
	if c.Field == "" {
		g.days = append(c.kept().Snapshots.before(column.Name, c.Day()), infer.Ratio{Day: c.Day(), Hits: hits(all.Tally), Rows: all.Rows})
	}
	for _, t := range all.Segments {
		if day := calendar.DayOf(t.Start, c.Zone); t.Rows > 0 && day <= c.Day() {
			g.days = append(g.days, infer.Ratio{Day: day, Hits: hits(t), Rows: t.Rows})
		}
	}
	return g
}

func (g gauge) between(first, last calendar.Day) []infer.Ratio {
	index := func(day calendar.Day) int {
		i, _ := slices.BinarySearchFunc(g.days, day, func(r infer.Ratio, day calendar.Day) int { return int(r.Day - day) })
		return i
	}
	return g.days[index(first):max(index(first), index(last+1))]
}

func (c Case) windowOf(g gauge, end calendar.Day) infer.Ratio {
	if c.Field == "" {
		return infer.Pool(g.between(end, end))
	}
	return infer.Pool(g.between(end-calendar.Day(c.Window)+1, end))
}

// learn returns what the days before one say of a gauge. A column's history begins with its first value.
func (c Case) learn(g gauge, before calendar.Day, tests int) infer.Shares {
	history := slices.DeleteFunc(slices.Clone(g.between(before-infer.PercentDays, before-1)), func(r infer.Ratio) bool { return c.Exclude.Has(r.Day) })
	for c.Condition == "" && len(history) > 0 && history[0].Hits == history[0].Rows {
		history = history[1:]
	}
	var accepted []infer.Ratio
	for _, level := range c.Past.Levels {
		if days := g.between(level.Last, level.Last); !level.IsShared {
			accepted = append(accepted, days...)
		}
	}
	return infer.LearnShares(history, accepted, tests*max(c.among, 1), c.options())
}

// reading is the verdict on one gauge.
type reading struct {
	gauge
	infer.Ratio
	end      calendar.Day // of the window judged
	percent  *big.Rat
	allowed  *Range   // in percent
	typical  *float64 // in percent; nil unless it was inferred
	kind     Side
	lacking  int
	isBeyond bool // min or max
}

// read judges the window of a gauge that ends on a day, against the days before another.
func (c Case) read(g gauge, end, before calendar.Day, tests int) reading {
	r := reading{gauge: g, Ratio: c.windowOf(g, end), end: end, percent: new(big.Rat), allowed: RangeOf(c.Range())}
	if r.Rows == 0 {
		return r
	}
	r.percent.Mul(big.NewRat(r.Hits, r.Rows), whole(100))
	if r.isBeyond = c.Range().Outside(r.percent); c.Range().Below(r.percent) {
		r.kind = Short
	} else if r.isBeyond {
		r.kind = Oversized
	}
	if c.Bounds != Inferred || r.isBeyond {
		return r
	}
	shares := c.learn(g, before, tests)
	if r.lacking = shares.Lacking; r.lacking == 0 {
		low, high := shares.Range(end, r.Rows)
		r.typical, r.allowed = new(roundTo(100*shares.Typical, 3)), c.limited(c.sides(math.Floor(1000*low)/10, math.Ceil(1000*high)/10))
		r.kind = r.allowed.sideOf(*approximate(r.percent))
	}
	return r
}

func (r reading) asColumn() ColumnFinding {
	column := ColumnFinding{r.Name, *approximate(r.percent), r.Hits, r.kind, r.typical, r.allowed}
	if r.lacking > 0 {
		column.Allowed = nil
	}
	return column
}

// excess is how many rows lie beyond the range.
func (r reading) excess() float64 {
	return Segment{Count: r.Hits}.distance(r.counts())
}

func (r reading) counts() *Range {
	return r.allowed.As(func(percent float64) float64 { return float64(r.Rows) * percent / 100 })
}

// judgePercents returns the readings of some gauges, the worst first, and a finding with the figures of that one.
// It reports false if there is nothing to word.
func (c Case) judgePercents(gauges []gauge, facts Facts) (Finding, []reading, bool) {
	kept := Kept{Filling: map[string]Filling{}}
	readings := make([]reading, len(gauges))
	for i, g := range gauges {
		readings[i] = c.readSettled(g, len(gauges), kept.Filling, facts)
	}
	finding, isEmpty := c.unjudgeable(c.windowOf(gauges[0], c.Day()).Rows)
	if c.Bounds == Inferred && c.among == 0 {
		if c.Field == "" {
			kept.Snapshots = snapshotsOf(gauges)
		}
		finding.Kept = c.keep(kept)
	}
	rank := func(r reading) int {
		return slices.Index([]bool{r.kind != "", r.lacking == 0 && r.Rows > 0, true}, true)
	}
	slices.SortStableFunc(readings, func(a, b reading) int {
		if c.Bounds != Inferred { // They share a max, so even of those that pass the worst has the most.
			return cmp.Compare(b.Hits, a.Hits)
		}
		return cmp.Or(rank(a)-rank(b), cmp.Compare(b.excess(), a.excess()))
	})
	for _, r := range readings {
		if c.IsDrawn && r.Rows > 0 {
			finding.All.Columns = append(finding.All.Columns, r.asColumn())
		}
	}
	worst := readings[0]
	if isEmpty {
		return finding, readings, false
	}
	if rank(worst) == 2 {
		finding.lacksHistory = true
		return finding.saying(Skipped, Wording{c.tableText() + lackingText(max(worst.lacking, 1))}, nil), readings, false
	}
	finding.Status, finding.Count, finding.Value, finding.Allowed = failIf(worst.kind != ""), new(worst.Hits), approximate(worst.percent), worst.counts()
	if worst.typical != nil {
		finding.Baseline = new(roundTo(float64(worst.Rows)**worst.typical/100, 1))
	}
	return finding, readings, true
}

// say words a reading. wording is given the end of the sentence, about the range.
func (c Case) say(finding Finding, r reading, wording func(against string) Wording, slots values) Finding {
	against := c.PercentRange(r.kind != "")
	if r.typical != nil {
		against = sideText(r.kind != "") + " the range of " + PercentText(*cmp.Or(r.allowed.Min, new(0.0))) +
			" to " + PercentText(*cmp.Or(r.allowed.Max, new(100.0))) + " inferred from its history"
	}
	slots[Baseline], slots[Percent] = r.Rows, r.percent.FloatString(3)
	finding.Message = wording(against).fill(Finding{Day: r.end, Count: &r.Hits}, slots)
	return finding
}

// PercentRange words fixed bounds.
func (c Case) PercentRange(isOutside bool) string {
	return (&Settings{Min: c.Min, Max: cmp.Or(c.Max, "100")}).rangeText(isOutside, "0%", "%")
}

func roundTo(value float64, places int) float64 {
	return math.Round(value*math.Pow10(places)) / math.Pow10(places)
}
