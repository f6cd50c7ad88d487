// Package chart lays out bars on a time axis. Positions are percentages, so that one SVG fits any width
// while its text keeps its size.
package chart

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/rowcall/rowcall/checks/calendar"
	"github.com/rowcall/rowcall/checks/rules"
)

// Mark is how a bar was judged. A greater one is worse.
type Mark int

// The marks.
const (
	Unjudged Mark = iota
	Within
	Outside // the range, but it raised no anomaly
	Anomalous
)

func (m Mark) String() string { return [...]string{"unjudged", "within", "outside", "anomalous"}[m] }

// Bar is one measurement and the range that was allowed for it.
type Bar struct {
	calendar.Span
	Value   float64
	Other   *float64 // what a reconcile holds it against
	Allowed rules.Range
	Mark    Mark
	Tip     string
}

// excess is how far a bar that failed lies from the bound that it broke, as a share of that bound. It is -1 for any other.
func (b Bar) excess() float64 {
	bound := cmp.Or(b.Other, b.Allowed.Max)
	if b.Allowed.Min != nil && b.Value < *b.Allowed.Min {
		bound = b.Allowed.Min
	}
	switch {
	case b.Mark < Outside:
		return -1
	case bound == nil:
		return 0
	}
	return math.Abs(b.Value-*bound) / max(math.Abs(*bound), 1)
}

// Group leaves one bar for each segment of the interval: the one furthest out of range, or else the last, with the worst
// mark among them. So a longer timeframe hides no failure. The bars must be oldest first; those as long as a segment stay as they are.
func Group(bars []Bar, interval calendar.Interval, zone *time.Location) (grouped []Bar) {
	var groups [][]Bar
	for _, bar := range bars {
		start := interval.Floor(bar.From, zone)
		if end := interval.End(start, zone); !bar.To.After(end) {
			bar.Span = calendar.Span{From: start, To: end}
		}
		if last := len(groups) - 1; last >= 0 && groups[last][0].From.Equal(bar.From) {
			groups[last] = append(groups[last], bar)
		} else {
			groups = append(groups, []Bar{bar})
		}
	}
	for _, group := range groups {
		slices.Reverse(group)
		worst := slices.MaxFunc(group, func(a, b Bar) int { return cmp.Or(cmp.Compare(a.excess(), b.excess()), cmp.Compare(a.Mark, b.Mark)) })
		var marks [Anomalous + 1]int
		for _, bar := range group {
			marks[bar.Mark]++
			worst.Mark = max(worst.Mark, bar.Mark)
		}
		if failed := marks[Outside] + marks[Anomalous]; failed > 0 && len(group) > 1 {
			worst.Tip += fmt.Sprintf("\nWorst of: %d out of range, among %d", failed, failed+marks[Within])
		}
		grouped = append(grouped, worst)
	}
	return grouped
}

// Percent is a share of the plot's width or height.
type Percent float64

func (p Percent) String() string {
	return strconv.FormatFloat(math.Round(float64(p)*100)/100, 'f', -1, 64) + "%"
}

// Plot is a chart that is ready to draw. Y runs downward.
type Plot struct {
	Columns []Column
	Bands   []Box  // the allowed ranges
	Limits  []Line // their Min and Max
	Values  []Tick
	Dates   []Tick
	Floor   string // where the value axis starts, if that is above 0
	// Curve and Ribbon are SVG paths in a box of 100 by 100. After Smooth they stand for the bars and for their ranges.
	Curve, Ribbon string

	axis axis
}

// Column is a bar in the slot that it has on the time axis.
type Column struct {
	Bar
	Slot, Box Box
	Behind    *Box // of Other
	Middle    Percent
}

// Box is a rectangle.
type Box struct{ X, Y, Width, Height Percent }

// Line is a stretch of the Min or the Max, or a step between two. The last one of each has its name.
type Line struct {
	X1, X2, Y1, Y2 Percent
	Name           string
}

// Tick is a label on an axis.
type Tick struct {
	At    Percent
	Label string
}

// Draw lays out the bars that overlap the days from first through last.
func Draw(bars []Bar, first, last calendar.Day, zone *time.Location, unit Unit) Plot {
	from, to := first.Start(zone), (last + 1).Start(zone)
	x := func(t time.Time) Percent {
		return Percent(min(max(100*t.Sub(from).Seconds()/to.Sub(from).Seconds(), 0), 100))
	}
	shown := slices.DeleteFunc(slices.Clone(bars), func(bar Bar) bool { return !bar.To.After(from) || !bar.From.Before(to) })
	axis := axisFor(shown, unit)
	plot := Plot{axis: axis, Values: axis.ticks(unit), Dates: dateTicks(first, last)}
	if axis.low > 0 {
		plot.Floor = plot.Values[0].Label
	}
	for _, bar := range shown {
		left, width := x(bar.From), x(bar.To)-x(bar.From)
		middle, thickness := left+width/2, min(width*0.72, 6)
		box := func(value float64, thickness Percent) Box {
			top, bottom := axis.y(max(value, 0)), axis.y(min(value, 0))
			top = min(top, bottom-thinnest)
			return Box{middle - thickness/2, top, thickness, bottom - top}
		}
		column := Column{Bar: bar, Slot: Box{left, 0, width, 100}, Box: box(bar.Value, thickness), Middle: middle}
		if bar.Other != nil {
			column.Behind, column.Box = new(box(*bar.Other, thickness*1.1)), box(bar.Value, thickness*0.6)
		}
		plot.Columns = append(plot.Columns, column)
	}
	plot.drawBands(axis)
	plot.drawLimit(axis, "Min", func(r rules.Range) *float64 { return r.Min })
	plot.drawLimit(axis, "Max", func(r rules.Range) *float64 { return r.Max })
	return plot
}

const (
	touching = 0.001
	thinnest = 0.8 // the height of a bar of 0
)

// Smooth redraws the plot as a curve in a ribbon, which can still be read where many thin bars each have their own range.
func (p *Plot) Smooth() {
	var curve, ribbon strings.Builder
	var tops, bottoms []string
	point := func(x, y Percent) string { return fmt.Sprintf("%.2f,%.1f", float64(x), float64(y)) }
	closeRibbon := func() {
		if slices.Reverse(bottoms); tops != nil {
			ribbon.WriteString("M" + strings.Join(append(tops, bottoms...), " ") + "Z")
		}
		tops, bottoms = nil, nil
	}
	for i, c := range p.Columns {
		top, bottom, hasRange := p.axis.band(c.Allowed)
		isJoined := i > 0 && p.Columns[i-1].To.Equal(c.From)
		if !isJoined || !hasRange {
			closeRibbon()
		}
		if hasRange {
			tops, bottoms = append(tops, point(c.Middle, top)), append(bottoms, point(c.Middle, bottom))
		}
		if !isJoined {
			curve.WriteString("M" + point(c.Middle, c.Box.Y))
		}
		curve.WriteString("L" + point(c.Middle, c.Box.Y))
	}
	closeRibbon()
	p.Curve, p.Ribbon, p.Bands, p.Limits = curve.String(), ribbon.String(), nil, nil
}

func (p *Plot) drawBands(axis axis) {
	for _, c := range p.Columns {
		top, bottom, hasRange := axis.band(c.Allowed)
		if !hasRange {
			continue
		}
		band := Box{c.Slot.X, top, c.Slot.Width, bottom - top}
		if n := len(p.Bands) - 1; n >= 0 && p.Bands[n].Y == top && p.Bands[n].Height == band.Height && band.X-p.Bands[n].X-p.Bands[n].Width < touching {
			p.Bands[n].Width += band.Width
		} else {
			p.Bands = append(p.Bands, band)
		}
	}
}

func (p *Plot) drawLimit(axis axis, name string, end func(rules.Range) *float64) {
	var lines []Line
	for _, c := range p.Columns {
		value := end(c.Allowed)
		if value == nil || *value < axis.low || *value > axis.high {
			continue
		}
		y := axis.y(*value)
		line := Line{X1: c.Slot.X, X2: c.Slot.X + c.Slot.Width, Y1: y, Y2: y}
		switch n := len(lines) - 1; {
		case n >= 0 && lines[n].Y2 == y:
			lines[n].X2 = line.X2
		case n >= 0 && line.X1-lines[n].X2 < touching:
			lines = append(lines, Line{X1: line.X1, X2: line.X1, Y1: lines[n].Y2, Y2: y}, line)
		default:
			lines = append(lines, line)
		}
	}
	if len(lines) > 0 {
		lines[len(lines)-1].Name = name
	}
	p.Limits = append(p.Limits, lines...)
}
