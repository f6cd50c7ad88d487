package compiler

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/rowcall/rowcall/checks"
	"github.com/rowcall/rowcall/checks/calendar"
	"github.com/rowcall/rowcall/checks/measure"
	d "github.com/rowcall/rowcall/dialects"
)

// TimeField is the column that dates a table's rows. It hides which of the three kinds of time it holds.
type TimeField struct {
	d.Column
	measure.Field
	Value d.Expr

	relation  *d.Relation
	isBounded bool // only rows that were compared with the clock are read
}

func bindField(table *checks.Table, relation *d.Relation, query measure.Query) (TimeField, error) {
	column, err := relation.Field(query.Field)
	f := TimeField{column, measure.Field{Zone: table.Zone, IsDate: column.Type == d.Date}, relation.Value(column), relation, !query.Clock.IsZero() && query.Grain == ""}
	switch {
	case err != nil:
	case column.Type == d.Empty:
		f.Type, f.Value, f.isBounded = d.Instant, d.If(d.False, d.InstantAt(time.Unix(0, 0))), false
	case column.Type == d.String || column.Type.IsNumber():
		err = fmt.Errorf("the column %q is %s, but field needs a date or a timestamp; %s", column.Name, column.Native, checks.FormatAdvice(relation.LikelyFormats[column.Name]))
	case !column.Type.IsTime():
		err = fmt.Errorf("the column %q is %s, but field needs a date or a timestamp", column.Name, column.Native)
	case f.IsDate && query.Grain == calendar.Hourly && !query.DaysOfDates:
		err = fmt.Errorf("the column %q is a date, so it has no hourly segments", column.Name)
	case column.Type == d.Wall && table.StoredZone == nil:
		err = fmt.Errorf("the column %q is a timestamp without a zone, and days begin in %s: "+
			"set the table's stored_timezone to the zone in which it was written", column.Name, table.Zone)
	case column.Type == d.Wall:
		f.Wall = table.StoredZone
	}
	return f, err
}

// between limits an ordered value to [from, to). A zero end is open.
func between(value d.Expr, span calendar.Span, from, to func(time.Time) d.Expr) d.Expr {
	return d.Between(value, end(span.From, from), end(span.To, to))
}

func end(at time.Time, literal func(time.Time) d.Expr) d.Expr {
	if at.IsZero() {
		return d.Expr{}
	}
	return literal(at)
}

// within compares the bare column with constants, so that indexes and partition pruning apply.
// On wall times it may keep a little more than the span.
func (f TimeField) within(span calendar.Span) d.Expr {
	from, to := d.InstantAt, d.InstantAt
	switch f.Type {
	case d.Date:
		from, to = f.dayLiteral, f.dayLiteral
	case d.Wall:
		from, to = f.earliestWallLiteral, f.wallLiteral
	default:
	}
	switch {
	case f.IsConverted():
		return f.relation.Within(f.Column, end(span.From, from), end(span.To, to))
	case f.Type == d.Wall:
		return between(f.Bare(), span, from, to)
	}
	return between(f.Value, span, from, to)
}

// Compare compares the field with an instant, in a way that leaves indexes and partition pruning their use.
func (f TimeField) Compare(op d.Op, instant d.Expr) d.Expr {
	return f.relation.Compare(f.Column, op, f.Value, f.Like(instant))
}

// Newest is the aggregate that finds the field's latest value where a condition holds.
func (f TimeField) Newest(condition d.Expr) d.Expr {
	if !f.isBounded {
		return d.Max.Of(d.If(condition, f.Value))
	}
	return f.relation.Newest(f.Column, condition)
}

func (f TimeField) dayLiteral(t time.Time) d.Expr  { return d.DateOf(calendar.DayOf(t, f.Zone)) }
func (f TimeField) wallLiteral(t time.Time) d.Expr { return d.WallTime(t.In(f.Wall)) }

// earliestWallLiteral also takes in the wall times that clocks skipped just before t, since those count as after it.
func (f TimeField) earliestWallLiteral(t time.Time) d.Expr {
	offset := min(calendar.Offset(t, f.Wall), calendar.Offset(t.Add(-2*time.Hour), f.Wall))
	return d.WallTime(t.UTC().Add(offset))
}

// bin rounds the field down by plain arithmetic, so that the costly zone arithmetic is done on bins and not on rows.
// No row is older than oldest, unless that is zero.
func (f TimeField) bin(hours bool, oldest time.Time) d.Expr {
	op := d.BinInstant
	if f.Type == d.Wall {
		op = d.BinWall
	}
	width, since := f.grid(hours, oldest)
	binned := op.Of(f.Value, d.Int(int64(width.Seconds())))
	if !since.After(oldest) {
		return binned
	}
	// Old offsets have odd minutes and seconds, so a bin could straddle a local boundary.
	return d.IfElse(f.within(calendar.Span{From: since}), binned, op.Of(f.Value, d.Int(1)))
}

// dayBinYears is how far back dayBin lists a zone's changes of offset.
const dayBinYears = 3

// dayBin is bin for days, but puts a whole recent day in one. It counts 24 hours at a time
// from the last midnight that a change of offset moved. A span that has no end is taken up to now.
func (f TimeField) dayBin(span calendar.Span, now time.Time) d.Expr {
	op, literal, narrow := d.DaysFrom, d.InstantAt, f.bin(false, span.From)
	if f.Type == d.Wall {
		op, literal = d.WallDaysFrom, f.wallLiteral
	}
	width, since := f.grid(false, span.From)
	end := cmp.Or(span.To, (calendar.DayOf(now, f.Zone) + 1).Start(f.Zone))
	first := calendar.Latest(span.From, since.Add(24*time.Hour), end.AddDate(-dayBinYears, 0, 0))
	if width == 24*time.Hour || f.Type == d.Wall && !calendar.IsUTC(f.Wall) || !first.Before(end) {
		return narrow
	}
	var cases []d.Expr // the latest first
	var previous time.Time
	for day := calendar.DayOf(first, f.Zone); day.Start(f.Zone).Before(end); day++ {
		start := day.Start(f.Zone)
		if start.Sub(previous) != 24*time.Hour {
			cases = slices.Insert(cases, 0, d.When.Of(d.GreaterOrEqual.Of(f.Value, literal(start)), op.Of(f.Value, literal(start))))
		}
		previous = start
	}
	switch {
	case span.To.IsZero():
		cases = slices.Insert(cases, 0, d.When.Of(d.GreaterOrEqual.Of(f.Value, literal(end)), narrow))
	case len(cases) == 1 && first.Equal(span.From):
		return cases[0].Args[1]
	}
	if !first.Equal(span.From) {
		cases = append(cases, d.Else.Of(narrow))
	}
	return d.Case.Of(cases...)
}

// grid returns the widest bin that suits the field's zones in recent times, and since when it suits them.
func (f TimeField) grid(hours bool, oldest time.Time) (width time.Duration, since time.Time) {
	zones := []*time.Location{f.Zone}
	if f.Type == d.Wall {
		zones = append(zones, f.Wall)
	}
	if !hours && (f.isLocalWallTime() || calendar.IsUTC(zones[0]) && calendar.IsUTC(zones[len(zones)-1])) {
		return 24 * time.Hour, time.Time{}
	}
	recent := calendar.Latest(oldest, time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC))
	for _, width = range []time.Duration{time.Hour, 30 * time.Minute, 15 * time.Minute} {
		since = time.Time{}
		for _, zone := range zones {
			since = calendar.Latest(since, calendar.AlignedSince(zone, width))
		}
		if !since.After(recent) {
			break
		}
	}
	if since.IsZero() {
		return width, since
	}
	// Zone databases disagree about the years before 1970.
	return width, calendar.Latest(since, time.Date(1970, 1, 2, 0, 0, 0, 0, time.UTC))
}

func (f TimeField) isLocalWallTime() bool {
	return f.Type == d.Wall && f.Wall.String() == f.Zone.String()
}

// Instant converts a value of the field's type, which is not a date.
func (f TimeField) Instant(value d.Expr) d.Expr {
	if f.Type == d.Wall {
		return d.InstantOf.Of(value, d.Zone(f.Wall))
	}
	return value
}

// Day returns the local date of a value of the field's type.
func (f TimeField) Day(value d.Expr) d.Expr {
	switch {
	case f.Type == d.Date:
		return value
	case f.isLocalWallTime():
		return d.DateOfWall.Of(value)
	}
	return d.LocalDate.Of(f.Instant(value), d.Zone(f.Zone))
}

// HoursIn returns how many hours' rows an hourly segment holds: 2 where the field cannot tell the autumn hours apart.
// It is zero if that is always 1.
func (f TimeField) HoursIn(hour d.Expr, interval calendar.Interval) d.Expr {
	if interval != calendar.Hourly || f.Type != d.Wall || !calendar.RepeatsHours(f.Wall) {
		return d.Expr{}
	}
	wall := func(by time.Duration) d.Expr { return f.Like(d.Shifted(hour, by)) }
	return d.IfElse(d.In.Of(wall(0), wall(-time.Hour), wall(time.Hour)), d.Int(2), d.Int(1))
}

// Hour returns the key of the hour of a value of the field's type.
func (f TimeField) Hour(value d.Expr) d.Expr { return d.HourKey.Of(f.Instant(value), d.Zone(f.Zone)) }

// read turns a value of the field's type, as a driver returns it, into an instant. A date gives its day's start.
func (f TimeField) read(value time.Time) time.Time {
	switch f.Type {
	case d.Date:
		return f.readDay(value)
	case d.Wall:
		return calendar.InstantOf(value, f.Wall)
	default:
		return value
	}
}

func (f TimeField) readDay(date time.Time) time.Time {
	return calendar.Date(date.Date()).Start(f.Zone)
}

// Like converts an instant to the field's type.
func (f TimeField) Like(instant d.Expr) d.Expr {
	switch f.Type {
	case d.Date:
		return d.LocalDate.Of(instant, d.Zone(f.Zone))
	case d.Wall:
		return d.WallOf.Of(instant, d.Zone(f.Wall))
	default:
		return instant
	}
}

// recent is how far back the newest time is sought first, where no index holds it at its end.
const recent = 7 * 24 * time.Hour

func (p *Probe) startsWithRecent() bool {
	return p.Query.By == nil && p.Measure == measure.Newest && p.Time.isBounded && p.Time.Indexed && !p.Time.SortsByTime()
}

// Wider returns the probe to ask next if the answer to one of the statement's leaves its question open, or else nil.
func (s Statement) Wider(p *Probe, answer measure.Answer) *Probe {
	if isPartial := s.isRecent && p.Grain == "" || p.startsWithRecent() && p.IsRanged(); !isPartial || answer.Newest != nil {
		return nil
	}
	wider := *p
	wider.Span.From = time.Time{}
	return &wider
}
