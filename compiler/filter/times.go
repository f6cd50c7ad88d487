package filter

import (
	"strconv"
	"time"

	"github.com/rowcall/rowcall/checks/calendar"
	"github.com/rowcall/rowcall/compiler/filter/syntax"
	d "github.com/rowcall/rowcall/dialects"
)

func (v value) date() d.Expr {
	if v.isConstant() {
		return d.DateOf(v.day)
	}
	return v.sql
}

// storedZone returns the zone of a wall time, or reports that it has none.
func (t *translator) storedZone(wall value) *time.Location {
	if t.StoredZone != nil {
		return t.StoredZone
	}
	name := "this timestamp"
	if wall.column != nil {
		name = strconv.Quote(wall.column.Name)
	}
	t.fail(wall.node, "%s has no time zone; set the table's stored_timezone to the zone in which it was written", name)
	return time.UTC
}

// instant is the SQL of a timestamp as an instant.
func (t *translator) instant(v value) d.Expr {
	switch {
	case v.isConstant():
		return d.InstantAt(v.at)
	case v.isWall:
		return d.InstantOf.Of(v.sql, d.Zone(t.storedZone(v)))
	}
	return v.sql
}

// wall is the SQL of a timestamp as it would be stored in the first of the others that is a wall time.
func (t *translator) wall(v, other, another value) d.Expr {
	if v.isWall {
		return v.sql
	}
	if !other.isWall {
		other = another
	}
	if v.isConstant() {
		return d.WallTime(v.at.In(t.storedZone(other)))
	}
	return d.WallOf.Of(v.sql, d.Zone(t.storedZone(other)))
}

// timestampOf takes a date for the instant at which it begins.
func (t *translator) timestampOf(v value) value {
	switch {
	case v.kind == timestamp:
		return v
	case v.isConstant():
		return value{kind: timestamp, at: v.day.Start(t.Zone)}
	}
	return value{kind: timestamp, sql: d.DayStart.Of(v.sql, d.Zone(t.Zone)), fromRow: v.fromRow}
}

// dateOf takes a timestamp for its local day.
func (t *translator) dateOf(v value) value {
	day := value{kind: date, fromRow: v.fromRow, operands: []value{v}}
	switch {
	case v.kind == date:
		return v
	case v.isConstant():
		day.day = calendar.DayOf(v.at, t.Zone)
	case t.isStoredIn(v, t.Zone):
		day.sql = d.DateOfWall.Of(v.sql)
	default:
		day.sql = d.LocalDate.Of(t.instant(v), d.Zone(t.Zone))
	}
	return day
}

func (t *translator) isStoredIn(v value, zone *time.Location) bool {
	return v.isWall && t.storedZone(v).String() == zone.String()
}

// timeAs makes a date or a timestamp of a time, or of a string that spells one.
func (t *translator) timeAs(v value, k kind) value {
	if v.kind == text {
		v = t.readTime(v)
	}
	switch {
	case v.kind == broken:
		return v
	case k == date:
		return t.dateOf(v)
	}
	return t.timestampOf(v)
}

// readBeside reads a string as the kind of time that it stands beside. Other values stay as they are.
func (t *translator) readBeside(a, b value) (value, value) {
	switch {
	case a.kind == text && b.kind.isTime():
		a = t.timeAs(a, b.kind)
	case b.kind == text && a.kind.isTime():
		b = t.timeAs(b, a.kind)
	}
	return a, b
}

// compareTimes leaves a column bare wherever the other side can be converted in its place.
func (t *translator) compareTimes(op d.Op, a, b value) d.Expr {
	a, b = t.readBeside(a, b)
	switch {
	case a.kind == broken || b.kind == broken:
		return d.Expr{}
	case a.kind == timestamp && b.kind == timestamp:
		return t.compareTimestamps(op, a, b)
	case isOrdering(op) && a.kind != b.kind && (a.kind != date || !a.fromRow || b.fromRow):
		// A date bounds a range at its midnight, as in SQL. Only a row's date against a fixed time goes by days.
		return t.compareTimestamps(op, t.timestampOf(a), t.timestampOf(b))
	}
	a, b = t.dateOf(a), t.dateOf(b)
	if a.operands == nil || !a.fromRow || !b.isConstant() {
		return t.bound(op, a, b, a.date(), b.date())
	}
	bound := func(op d.Op, day calendar.Day) d.Expr {
		return t.compareTimestamps(op, a.operands[0], value{kind: timestamp, at: day.Start(t.Zone)})
	}
	switch op {
	case d.Equal:
		return d.All(bound(d.GreaterOrEqual, b.day), bound(d.Less, b.day+1))
	case d.NotEqual:
		return d.Any(bound(d.Less, b.day), bound(d.GreaterOrEqual, b.day+1))
	case d.Greater:
		return bound(d.GreaterOrEqual, b.day+1)
	case d.LessOrEqual:
		return bound(d.Less, b.day+1)
	default:
		return bound(op, b.day)
	}
}

func (t *translator) compareTimestamps(op d.Op, a, b value) d.Expr {
	// A column of nanoseconds spans only these years, and engines convert the constant to its type.
	isFar := b.isConstant() && (b.at.Year() <= 1678 || b.at.Year() >= 2261)
	if a.isWall || b.isWall {
		left := t.wall(a, a, b)
		if isFar {
			left = d.InMicros.Of(left)
		}
		return t.bound(op, a, b, left, t.wall(b, a, b))
	}
	left, right := t.instant(a), t.instant(b)
	// An equality may end up in an IN, whose list must be of the column's own precision.
	if isFar || !isOrdering(op) && !b.fromRow && right.Op != d.InstantLiteral {
		left = d.AnchorToUTC.Of(left)
	}
	return t.bound(op, a, b, left, right)
}

// bound compares the SQL of two times. If a is a column and b the same for every row, indexes and pruning apply.
func (t *translator) bound(op d.Op, a, b value, left, right d.Expr) d.Expr {
	if a.column == nil || b.fromRow {
		return op.Of(left, right)
	}
	return t.Relation.Compare(*a.column, op, left, right)
}

// compareDurations turns now - ts < duration("1h") into a bound on ts.
func (t *translator) compareDurations(op d.Op, a, b value) d.Expr {
	if a.operands != nil && b.isConstant() {
		switch later, earlier := a.operands[0], a.operands[1]; {
		case !later.fromRow:
			return t.compareTimestamps(mirrored[op], earlier, t.addMicros(later, t.calculate(b.node, d.Subtract, whole(duration, 0), b)))
		case !earlier.fromRow:
			return t.compareTimestamps(op, later, t.addMicros(earlier, b))
		}
	}
	return op.Of(a.exact(duration), b.exact(duration))
}

// timePart is a part of a time, as CEL numbers it.
type timePart struct {
	op       d.Op
	fromZero bool
}

var timeParts = map[string]timePart{
	"getFullYear": {op: d.YearOf}, "getMonth": {d.MonthOf, true},
	"getDate": {op: d.DayOfMonth}, "getDayOfMonth": {d.DayOfMonth, true},
	"getDayOfYear": {d.DayOfYear, true}, "getDayOfWeek": {op: d.DayOfWeek},
	"getHours": {op: d.HourOf}, "getMinutes": {op: d.MinuteOf},
}

func (p timePart) translate(t *translator, _ *syntax.Node, args []value) value {
	v, zone := args[0], t.Zone
	if len(args) == 2 {
		if v, zone = t.inZone(v, args[1]); v.kind == broken {
			return v
		}
	}
	var sql d.Expr
	switch {
	case v.kind == date:
		sql = p.op.Of(v.date())
	case t.isStoredIn(v, zone):
		sql = p.op.Of(v.sql)
	default:
		sql = p.op.Of(d.ClockIn.Of(t.instant(v), d.Zone(zone)))
	}
	if p.fromZero {
		sql = d.Subtract.Of(sql, d.Int(1))
	}
	return computed(integer, sql)
}

// inZone reads the zone of x.getHours(zone). Engines disagree on the sign of an offset, so that shifts x instead.
func (t *translator) inZone(v, name value) (value, *time.Location) {
	if !name.isStringLiteral() {
		return t.fail(name.node, "a time zone must be a string literal"), nil
	}
	if fixed, err := time.Parse("-07:00", name.node.Text); err == nil {
		_, seconds := fixed.Zone()
		return t.addMicros(v, whole(duration, int64(seconds)*1e6)), time.UTC
	}
	zone, err := calendar.LoadZone(name.node.Text)
	if err != nil {
		return t.fail(name.node, "%s", err), nil
	}
	return v, zone
}
