package syntax

import (
	"fmt"
	"math/big"
	"strings"
	"time"

	"github.com/rowcall/rowcall/internal/lazy"
)

// months stands for INTERVAL '1 month' until the parser sees what it is added to.
const months = "@months"

const day = 24 * time.Hour

var units = map[string]time.Duration{
	"us": time.Microsecond, "microsecond": time.Microsecond, "ms": time.Millisecond, "millisecond": time.Millisecond,
	"s": time.Second, "sec": time.Second, "second": time.Second, "m": time.Minute, "min": time.Minute, "minute": time.Minute,
	"h": time.Hour, "hr": time.Hour, "hour": time.Hour, "d": day, "day": day, "w": 7 * day, "week": 7 * day,
}

var monthsIn = map[string]int64{"mon": 1, "month": 1, "quarter": 3, "year": 12}

var amount = lazy.Regexp(`^\s*(\d{1,18}(?:\.\d{0,18})?|\.\d{1,18})\s*([a-z]+)\s*`)

// Microseconds reads a duration such as 1h30m, 7d or "2 days 12 hours".
func Microseconds(text string) (*big.Rat, error) {
	rest, negative := strings.CutPrefix(strings.ToLower(strings.TrimSpace(text)), "-")
	total := new(big.Rat)
	for more := rest != "0"; more; more = rest != "" {
		match := amount().FindStringSubmatch(rest)
		var unit time.Duration
		if match != nil {
			unit = max(units[match[2]], units[singular(match[2])])
		}
		// In SQL the minus of '-1 day 2 hours' is the day's alone; in CEL that of -1h30m is the whole's.
		if unit == 0 || negative && total.Sign() != 0 && strings.Contains(text, " ") {
			return nil, fmt.Errorf("%q is not a duration such as 90m, 1h30m or 7 days", text)
		}
		count, _ := new(big.Rat).SetString(match[1])
		total.Add(total, count.Mul(count, big.NewRat(unit.Microseconds(), 1)))
		rest = rest[len(match[0]):]
	}
	if longest := big.NewRat(250*365*day.Microseconds(), 1); !total.IsInt() || total.Cmp(longest) > 0 {
		return nil, fmt.Errorf("the duration %q is not a whole number of microseconds up to 250 years", text)
	}
	if negative {
		total.Neg(total)
	}
	return total, nil
}

func singular(unit string) string {
	if len(unit) <= len("ms") {
		return unit
	}
	return strings.TrimSuffix(unit, "s")
}

// interval reads what follows INTERVAL: '7 days', '7' DAY or 7 DAY.
func (p *sqlParser) interval(t token) *Node {
	literal := p.take()
	text := literal.text
	if unit := singular(strings.ToLower(p.peek().key)); units[unit] != 0 || monthsIn[unit] != 0 {
		text += " " + p.take().text
	}
	var count int32
	var unit, extra string
	if read, _ := fmt.Sscanf(strings.ToLower(text), "%d%s%s", &count, &unit, &extra); read == 2 && monthsIn[singular(unit)] != 0 {
		return t.call(months, integer(literal.offset, int64(count)*monthsIn[singular(unit)]))
	}
	return t.call("duration", leaf(String, literal.offset, text))
}
