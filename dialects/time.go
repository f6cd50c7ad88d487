package dialects

import (
	"time"

	"github.com/rowcall/rowcall/checks/calendar"
)

// Operations on dates, instants and wall times, which are timestamps without a zone.
// None may depend on the session's zone or first day of the week. A zone argument comes from Zone.
var (
	DateLiteral        = define("date literal", Call("DATE {0}"))
	WallLiteral        = define("wall literal", Call("TIMESTAMP {0}"))
	InstantLiteral     = define("instant literal", Call("TIMESTAMPTZ {1}"))
	WideDateLiteral    = define("wide date literal", Call("DATE {0}"))           // outside 1970 to 2099
	WideInstantLiteral = define("wide instant literal", Call("TIMESTAMPTZ {1}")) // outside 1970 to 2099, or with a fraction

	IsFinite   = define("is finite", Call("isfinite({0})"))                             // (time): neither NULL nor infinite
	WallOf     = define("wall of", Spelling{"[0] AT TIME ZONE {1}", Multiplicative})    // (instant, zone)
	InstantOf  = define("instant of", Spelling{"[0] AT TIME ZONE {1}", Multiplicative}) // (wall, zone)
	DateOfWall = define("date of wall", Call("CAST({0} AS date)"))                      // (wall)
	// LocalDate is the date of (instant, zone).
	LocalDate = define("local date", Call("CAST(date_trunc('day', [0] AT TIME ZONE {1}) AS date)"))
	HourKey   = define("hour key", none) // (instant, zone): see calendar.HourKey
	// WeekStart is the Monday of a date. MonthStart and YearStart take a date too.
	WeekStart    = define("week start", Call("CAST(date_trunc('week', CAST({0} AS timestamp)) AS date)"))
	MonthStart   = define("month start", Call("CAST(date_trunc('month', CAST({0} AS timestamp)) AS date)"))
	YearStart    = define("year start", Call("CAST(date_trunc('year', CAST({0} AS timestamp)) AS date)"))
	Weekday      = define("weekday", Call("extract(isodow FROM {0})")) // (date): 1 for Monday to 7 for Sunday
	BinInstant   = define("bin instant", none)                         // (instant, seconds): rounded down to a multiple, with no zone arithmetic
	BinWall      = define("bin wall", none)                            // (wall, seconds)
	DaysFrom     = define("days from", none)                           // (instant, origin before it): rounded down to whole 24 hours from the origin
	WallDaysFrom = define("wall days from", none)                      // (wall, origin before it)
	AnchorToUTC  = define("anchor", Call("[0]"))                       // (instant): the same, in the type that the other operations return
)

const wallLayout = "2006-01-02 15:04:05.999999"

// Zone names a zone to the time operations.
func Zone(zone *time.Location) Expr { return Text(zone.String()) }

// DateOf is a date literal.
func DateOf(day calendar.Day) Expr {
	if isWide(day.UTC()) {
		return WideDateLiteral.Of(Text(day.String()))
	}
	return DateLiteral.Of(Text(day.String()))
}

// WallTime is a literal for what clocks in t's own zone show at t.
func WallTime(t time.Time) Expr { return WallLiteral.Of(Text(t.Format(wallLayout))) }

// InstantAt is an instant literal. Its arguments are the UTC time without and with an offset.
func InstantAt(t time.Time) Expr {
	text, op := t.UTC().Format(wallLayout), InstantLiteral
	if isWide(t.UTC()) || t.Nanosecond() >= 1000 {
		op = WideInstantLiteral
	}
	return op.Of(Text(text), Text(text+"+00:00"))
}

func isWide(t time.Time) bool { return t.Year() < 1970 || t.Year() > 2099 }

// Shifted moves an instant, by the largest unit that is the same length everywhere.
func Shifted(instant Expr, by time.Duration) Expr {
	if by == 0 {
		return instant
	}
	for i, unit := range []time.Duration{time.Hour, time.Minute, time.Second} {
		if by%unit == 0 {
			return AddTime.Of(instant, Int(by/unit), Word([]string{"hour", "minute", "second"}[i]))
		}
	}
	return AddMicros.Of(instant, Int(by.Microseconds()))
}

// WeekdayNumber is what Weekday gives for a day of the week.
func WeekdayNumber(weekday time.Weekday) Expr { return Int((weekday+6)%7 + 1) }

// OfDates applies In or NotIn to a date and a list of them.
func (op Op) OfDates(day Expr, dates []calendar.Day) Expr {
	args := []Expr{day}
	for _, date := range dates {
		args = append(args, DateOf(date))
	}
	return op.Of(args...)
}
