package dialects

import (
	"strconv"
	"strings"
	"time"

	"github.com/rowcall/rowcall/checks/calendar"
)

// Within is the condition that a time column's Value lies in [from, to). The ends have the column's type, and a zero one is open.
func (r *Relation) Within(c Column, from, to Expr) Expr {
	if from.IsZero() && to.IsZero() {
		return Expr{}
	}
	value, hasValue := r.Dialect.parsed(c)
	return All(c.near(from, to), If(hasValue, Between(value, from, to)))
}

// Knowing rewrites an expression for a step that has a column's Value at hand.
func (r *Relation) Knowing(c Column, known, e Expr) Expr {
	value, hasValue := r.Dialect.parsed(c)
	return e.Replace(func(e Expr) Expr {
		if e.Op != Case || len(e.Args) != 1 || !e.Args[0].Args[0].Equal(hasValue) {
			return e
		}
		return e.Args[0].Args[1].Replacing(value, known) // Without a value, that is NULL too.
	})
}

// near is a condition on a time column as it is stored, so that indexes and pruning apply. It holds wherever the
// column's Value lies in [from, to), and it may hold elsewhere: above all where values that are no times sort,
// so that reading them raises their error. It is zero where the Value needs no help.
func (c Column) near(from, to Expr) Expr {
	f := timeFormats[c.Format]
	switch {
	case from.IsZero() && to.IsZero() || !c.IsConverted():
		return Expr{}
	case c.Format == "":
		return Between(c.Bare(), from, to)
	case f.perSecond > 0:
		return c.nearCount(f, from, to)
	}
	return c.nearDate(f, from, to)
}

// Compare is "value op bound", where value reads a time column, with the help of near. It is NULL for a mark too.
func (r *Relation) Compare(c Column, op Op, value, bound Expr) Expr {
	var from, to Expr
	if op == Greater || op == GreaterOrEqual || op == Equal {
		from = bound
	}
	switch {
	case op == Less:
		to = bound
	case op != LessOrEqual && op != Equal:
	case c.Type == Date:
		to = addDays(bound, 1)
	case c.Format != "":
		to = AddMicros.Of(bound, Int(1))
		if at, isConstant := bound.instant(); isConstant {
			to = InstantAt(at.Add(time.Microsecond))
		}
	}
	if near := c.near(from, to); !near.IsZero() {
		return All(Any(near, r.Dialect.isMark(c)), op.Of(value, bound))
	}
	return op.Of(value, bound)
}

// Between limits an ordered value to [from, to). A zero end is open.
func Between(value, from, to Expr) Expr {
	var lower, upper Expr
	if !from.IsZero() {
		lower = GreaterOrEqual.Of(value, from)
	}
	if !to.IsZero() {
		upper = Less.Of(value, to)
	}
	return All(lower, upper)
}

// orStrays adds to a range what lies below low or from high on, where the range does not reach that anyway.
func orStrays(bare, from, to, low, high Expr) Expr {
	ranges := []Expr{Between(bare, from, to)}
	if !from.IsZero() {
		ranges = append(ranges, Less.Of(bare, low))
	}
	if !to.IsZero() {
		ranges = append(ranges, GreaterOrEqual.Of(bare, high))
	}
	return Any(ranges...)
}

func (c Column) nearCount(f timeFormat, from, to Expr) Expr {
	if from = f.count(from, false); c.Stored().Type != String {
		return orStrays(c.Bare(), from, f.count(to, true), Int(wrongUnitSeconds*f.perSecond), Int(endSecond*f.perSecond))
	}
	// Digits sort as numbers only while they are equally many, as they have been since 2001.
	switch n, err := strconv.ParseInt(from.Text, 10, 64); {
	case from.IsZero() || err == nil && n < tenDigitSeconds*f.perSecond:
		return Expr{}
	case err == nil:
		from = Text(from.Text)
	default:
		from = IfElse(Less.Of(from, Int(tenDigitSeconds*f.perSecond)), Text(""), IntegerText.Of(from))
	}
	return orStrays(c.Bare(), from, Expr{}, Text("1"), Expr{})
}

// count returns an instant as the format counts it, rounded down or up.
func (f timeFormat) count(instant Expr, up bool) Expr {
	if instant.IsZero() {
		return instant
	}
	if at, isConstant := instant.instant(); isConstant {
		part := int64(at.Nanosecond()) * f.perSecond
		if up {
			part += 1e9 - 1
		}
		return Int(min(max(at.Unix(), firstSecond), endSecond)*f.perSecond + part/1e9)
	}
	count := ToInteger.Of(EpochMicros.Of(instant))
	if f.perSecond >= 1e6 {
		return Multiply.Of(count, Int(f.perSecond/1e6))
	}
	if count = ToInteger.Of(Quotient.Of(count, Int(1e6/f.perSecond))); up {
		return Add.Of(count, Int(1))
	}
	return count
}

func (c Column) nearDate(f timeFormat, from, to Expr) Expr {
	if f.result == Instant { // An offset moves the written date by less than a day.
		from, to = addDays(dateInUTC(from), -1), addDays(dateInUTC(to), 2)
	}
	bare := c.Bare()
	if c.Stored().Type != String {
		return orStrays(bare, dateNumber(from), dateNumber(to), Int(1970_00_00), Int(2099_00_00))
	}
	from, to = f.dateText(from), f.dateText(to)
	near := orStrays(bare, from, to, Text("1970"), Text("2099"))
	// The same year in another format sorts after December, as 2026/03/30 does, or before January, as 2026-03-30 among digits.
	switch {
	case f.dash != "" && !to.IsZero():
		return Any(near, Between(bare, yearAnd(to, "-13"), yearAnd(to, "Z")))
	case f.dash == "" && !from.IsZero():
		return Any(near, Between(bare, yearAnd(from, " "), yearAnd(from, "01")))
	}
	return near
}

// The functions below work a literal out, so that a range's ends are constants wherever they can be.

func (e Expr) instant() (time.Time, bool) {
	if e.Op != InstantLiteral && e.Op != WideInstantLiteral {
		return time.Time{}, false
	}
	at, err := time.Parse(wallLayout, e.Args[0].Text)
	return at, err == nil
}

func (e Expr) date() (time.Time, bool) {
	if e.Op != DateLiteral && e.Op != WideDateLiteral {
		return time.Time{}, false
	}
	at, err := time.Parse(time.DateOnly, e.Args[0].Text)
	return at, err == nil
}

func dateInUTC(instant Expr) Expr {
	if at, isConstant := instant.instant(); isConstant {
		return dateAt(at)
	} else if instant.IsZero() {
		return instant
	}
	return LocalDate.Of(instant, Zone(time.UTC))
}

// dateAt keeps to the years of four digits, which sort as text.
func dateAt(at time.Time) Expr {
	if at.Year() > 9999 {
		at = time.Date(9999, 12, 31, 0, 0, 0, 0, time.UTC)
	}
	return DateOf(calendar.Date(at.Date()))
}

func addDays(date Expr, days int) Expr {
	if at, isConstant := date.date(); isConstant {
		return dateAt(at.AddDate(0, 0, days))
	} else if date.IsZero() {
		return date
	}
	return AddDays.Of(date, Int(days))
}

func dateNumber(date Expr) Expr {
	if at, isConstant := date.date(); isConstant {
		return Int(at.Year()*10000 + int(at.Month())*100 + at.Day())
	} else if date.IsZero() {
		return date
	}
	return DateNumber.Of(date)
}

func (f timeFormat) dateText(date Expr) Expr {
	switch at, isConstant := date.date(); {
	case date.IsZero():
		return date
	case isConstant:
		return Text(at.Format(strings.ReplaceAll(time.DateOnly, "-", f.dash)))
	case f.dash == "":
		return IntegerText.Of(DateNumber.Of(date))
	}
	return DateText.Of(date)
}

func yearAnd(date Expr, rest string) Expr {
	if date.IsText() {
		return Text(date.Text[:4] + rest)
	}
	return Concat.Of(Substring.Of(date, Int(1), Int(4)), Text(rest))
}
