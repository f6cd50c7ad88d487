package dialects

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/rowcall/rowcall/checks"
	"github.com/rowcall/rowcall/internal/lazy"
)

// Operations that read a time from text. The text has been matched first, but on other text none may fail in an
// engine that works out every branch of a CASE.
var (
	Substring     = define("substring", Call("substr({0}, {1}, {2})")) // (ASCII text, start from 1, length)
	DecimalOfText = define("decimal of text", Call("CAST({0} AS decimal(38, 9))"))
	DateOfDigits  = define("date of digits", Call("CAST({0} AS date)"))                                         // (20260330)
	DateOfText    = define("date of text", Call("CAST({0} AS date)"))                                           // (2026-03-30)
	DateNumber    = define("date number", Call("CAST(to_char(CAST({0} AS timestamp), 'YYYYMMDD') AS integer)")) // (date): 20260330
	// InstantOfText reads ISO 8601 with an offset. Digits past the microsecond are cut.
	InstantOfText = define("instant of text", none)
	LocalOfText   = define("local of text", none) // (ISO 8601 with no offset, zone): an instant
	HasOffset     = define("has offset", none)    // (ISO 8601), where an engine can tell more quickly than by offsetPattern
)

// Patterns that Go and every engine read alike. The years are those that all engines' types hold.
const (
	year, month, day = `(19|2[01])[0-9]{2}`, `(0[1-9]|1[0-2])`, `(0[1-9]|[12][0-9]|3[01])`

	clockPattern  = `([T ]([01][0-9]|2[0-3]):[0-5][0-9](:[0-5][0-9]([.][0-9]+)?)?( ?(Z|UTC|[+-](0[0-9]|1[0-4])(:?[0-5][0-9])?))?)?`
	offsetPattern = `.{16}.*[ZC+-].*`
	numberPattern = `-?[0-9]{1,19}([.][0-9]+)?`
)

// Unix seconds.
const (
	firstSecond, endSecond = -2_208_988_800, 7_258_118_400 // 1900 and 2200
	// Up to here lies what is counted in a longer unit than its format says: seconds as milliseconds.
	wrongUnitSeconds = 10_000_000
	tenDigitSeconds  = 1_000_000_000
	// A number outside 1990 to 2049 is more often an id or an amount than a time.
	likelySeconds, unlikelySeconds = 631_152_000, 2_524_608_000
)

// timeFormat is how a number or text holds a time: as a count since 1970, or as text that begins with a date.
type timeFormat struct {
	perSecond int64
	dash      string // between the parts of the date
	rest      string // the pattern of what may follow the date
	result    Type
}

var timeFormats = map[string]timeFormat{
	checks.Unix:       {perSecond: 1, result: Instant},
	checks.UnixMillis: {perSecond: 1e3, result: Instant},
	checks.UnixMicros: {perSecond: 1e6, result: Instant},
	checks.UnixNanos:  {perSecond: 1e9, result: Instant},
	checks.DateDigits: {rest: `([.]0*)?`, result: Date},
	checks.DateDashes: {dash: "-", result: Date},
	checks.ISO:        {dash: "-", rest: clockPattern, result: Instant},
}

// GuessTimeFormat returns the time_format that most of a column's sampled values fit, or "". The misfits are the
// distinct values that do not, which may be marks for null_values.
func GuessTimeFormat(values []string) (format string, misfits []string) {
	most := len(values) / 2
	for _, name := range checks.TimeFormats {
		others := slices.DeleteFunc(slices.Clone(values), timeFormats[name].isLikely)
		if fits := len(values) - len(others); fits > most {
			format, misfits, most = name, slices.Compact(slices.Sorted(slices.Values(others))), fits
		}
	}
	return format, misfits
}

var (
	numberText = lazy.Regexp(whole(numberPattern))
	datedText  = lazy.Regexp(whole(timeFormats[checks.DateDigits].shape() + "|" + timeFormats[checks.ISO].shape()))
)

func (f timeFormat) isLikely(value string) bool {
	if f.perSecond > 0 {
		count, _ := strconv.ParseFloat(value, 64)
		seconds := count / float64(f.perSecond)
		return numberText().MatchString(value) && seconds >= likelySeconds && seconds < unlikelySeconds
	}
	if !datedText().MatchString(value) || f.rest == "" && len(value) > len(time.DateOnly) {
		return false
	}
	layout := strings.ReplaceAll(time.DateOnly, "-", f.dash)
	_, err := time.Parse(layout, value[:min(len(value), len(layout))])
	return err == nil
}

func (f timeFormat) shape() string { return year + f.dash + month + f.dash + day + f.rest }

// lateDays matches the 29th, 30th and 31st of the months that have them.
func (f timeFormat) lateDays() string {
	const leapYear = `(2000|..(0[48]|[2468][048]|[13579][26]))`
	return fmt.Sprintf(`(....%[1]s(0[13578]|1[02]|(0[469]|11)%[1]s(29|30))|%[2]s%[1]s02%[1]s29).*`, f.dash, leapYear)
}

func whole(pattern string) string { return "^(" + pattern + ")$" }

// matches is the condition that all of a text fits a pattern.
func (d *Dialect) matches(text Expr, pattern string) Expr {
	ops := []Op{MatchRE2, MatchARE, MatchERE}
	return ops[slices.IndexFunc(ops, d.Spells)].Of(text, Text(whole(pattern)))
}

// Fault is what a statement raises on a value that the column's Format does not fit.
func (c Column) Fault() string {
	return fmt.Sprintf("a value of %.100s is not a time in the format %s", c.Name, c.Format)
}

var notATime = lazy.Regexp(`a value of .{1,200}? is not a time in the format (?:unix(?:_.s)?|iso|%Y-?%m-?%d)`)

// NotATime finds a Fault in an engine's error, or returns "".
func NotATime(message string) string { return notATime().FindString(message) }

// parsed returns a column's value, and the condition under which it has one. That raises an error on a value
// that is neither a time nor a mark.
func (d *Dialect) parsed(c Column) (value, hasValue Expr) {
	value, isTime := d.unchecked(c)
	if hasValue = negated(d.isMark(c)); c.Format == "" {
		return value, hasValue
	}
	isFault := All(IsNotNull.Of(c.Bare()), hasValue, Not.Of(Coalesce.Of(isTime, False)))
	return value, All(hasValue, Equal.Of(RaiseIf.Of(isFault, Text(c.Fault())), Int(0)))
}

// unchecked returns a column's value. One with a format is right only where isTime holds.
func (d *Dialect) unchecked(c Column) (value, isTime Expr) {
	switch f, stored := timeFormats[c.Format], d.stored(c.Stored()); {
	case c.Format == "":
		return stored, True
	case f.perSecond > 0:
		return d.fromCount(c, f, stored)
	default:
		return d.fromText(c, f, stored)
	}
}

func negated(condition Expr) Expr {
	if condition.IsZero() {
		return condition
	}
	return Not.Of(condition)
}

func (d *Dialect) fromCount(c Column, f timeFormat, count Expr) (value, isTime Expr) {
	if c.Stored().Type == String {
		count = If(d.matches(count, numberPattern), DecimalOfText.Of(count))
	}
	isTime = All(GreaterOrEqual.Of(count, Int(firstSecond*f.perSecond)), Less.Of(count, Int(endSecond*f.perSecond)))
	if f.perSecond > 1 {
		isTime = All(isTime, Any(LessOrEqual.Of(count, Int(0)), GreaterOrEqual.Of(count, Int(wrongUnitSeconds*f.perSecond))))
	}
	var micros Expr
	switch {
	case f.perSecond > 1e6:
		micros = ToInteger.Of(Quotient.Of(ToInteger.Of(floored(c, count)), Int(f.perSecond/1e6)))
	case c.Stored().Type == Integer:
		micros = Multiply.Of(ToInteger.Of(count), Int(1e6/f.perSecond))
	default:
		micros = ToInteger.Of(Floor.Of(Multiply.Of(ToDouble.Of(count), Int(1e6/f.perSecond))))
	}
	return AddMicros.Of(InstantAt(time.Unix(0, 0)), micros), isTime
}

func floored(c Column, number Expr) Expr {
	if c.Stored().Type == Integer {
		return number
	}
	return Floor.Of(number)
}

func (d *Dialect) fromText(c Column, f timeFormat, text Expr) (value, isTime Expr) {
	if c.Stored().Type != String {
		text = ToText.Of(text)
	}
	dayOfMonth := Substring.Of(text, Int(len("yyyymm")+2*len(f.dash)+1), Int(2))
	isTime = All(d.matches(text, f.shape()), Any(Less.Of(dayOfMonth, Text("29")), d.matches(text, f.lateDays())))
	switch {
	case f.dash == "":
		return DateOfDigits.Of(Substring.Of(text, Int(1), Int(8))), isTime
	case f.result == Date:
		return DateOfText.Of(text), isTime
	}
	// A date alone is a local day. A time with no offset is in the stored zone, and without one it is no time.
	table, hasOffset, isDate := c.table, d.matches(text, offsetPattern), Equal.Of(Length.Of(text), Int(len(time.DateOnly)))
	if value = LocalOfText.Of(text, Zone(table.Zone)); d.Spells(HasOffset) {
		hasOffset = HasOffset.Of(text)
	}
	if table.StoredZone == nil {
		isTime = All(isTime, Any(hasOffset, isDate))
	} else if table.StoredZone.String() != table.Zone.String() {
		value = IfElse(isDate, value, LocalOfText.Of(text, Zone(table.StoredZone)))
	}
	return IfElse(hasOffset, InstantOfText.Of(text), value), isTime
}
