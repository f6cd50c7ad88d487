package files

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/rowcall/rowcall/dialects"
)

// dateFormats are the ways to write a date. A column keeps to one entry, with or without a time of day.
var dateFormats = [][]string{
	{"%Y-%m-%d"}, {"%Y/%m/%d"}, {"%Y.%m.%d"},
	{"%d.%m.%Y"}, {"%d. %m. %Y"},
	{"%d/%m/%Y"}, {"%m/%d/%Y"}, {"%d/%m/%y"}, {"%m/%d/%y"},
	{"%d-%m-%Y"}, {"%m-%d-%Y"},
	{"%d-%b-%Y", "%d-%B-%Y"}, {"%d-%b-%y"}, {"%d/%b/%Y"}, {"%d%b%Y"},
	{"%d %b %Y", "%d %B %Y"}, {"%a, %d %b %Y", "%A, %d %B %Y"},
	{"%b %d, %Y", "%B %d, %Y"}, {"%b %d %Y", "%B %d %Y"}, {"%a, %b %d, %Y", "%A, %B %d, %Y"},
}

// fieldFormats could as well be ids or versions, so only a column that must hold times is tried with them.
var fieldFormats = [][]string{{"%Y%m%d"}, {"%d.%m.%y"}, {"%d-%m-%y"}, {"%m-%d-%y"}, {"%y-%m-%d"}}

const (
	isoDate   = `\d{4}-\d\d?-\d\d?`
	isoClock  = `[T ]\d\d?:\d\d(?::\d\d(?:\.\d+)?)?`
	offset    = `[+-]\d\d(?::?\d\d)?`
	namedUTC  = ` ?(?:Z|UTC|GMT)`
	isoOffset = `(?:Z| UTC| ?` + offset + `)`
	// timeParts splits a value into date, gap, hours and minutes, seconds, fraction, half of the day and zone.
	timeParts = `(?s)(.*?)(?:(T|,? +)(\d\d?:\d\d)(:\d\d)?(\.\d+)?( ?[AP]M)?(` + namedUTC + `| ?` + offset + `)?)?`
)

// directives says what the parts of a format may match. DuckDB alone judges the others.
var directives = map[string]string{
	"Y": `\d{4}`, "y": `\d\d`, "m": `(?:0?[1-9]|1[0-2])`, "d": `(?:0?[1-9]|[12]\d|3[01])`,
	"b": `[a-z]{3}`, "B": `[a-z]{3,9}`, "a": `[a-z]{3}`, "A": `[a-z]{6,9}`,
	"H": `\d\d?`, "I": `\d\d?`, "M": `\d\d?`, "S": `\d\d?`, "f": `\d{1,6}`, "n": `\d{1,9}`, "p": `[AP]M`,
	"z": `(?:` + offset + `|` + namedUTC + `)`, "%": `%`,
}

// patternOf turns a strftime format into a pattern.
func patternOf(format string) string {
	var pattern strings.Builder
	for {
		literal, rest, more := strings.Cut(format, "%")
		pattern.WriteString(strings.ReplaceAll(regexp.QuoteMeta(literal), " ", " +"))
		if format = strings.TrimPrefix(rest, "-"); !more || format == "" {
			return pattern.String()
		}
		pattern.WriteString(cmp.Or(directives[format[:1]], `.+`))
		format = format[1:]
	}
}

// spelled is a value, split into its date and the format of what follows that.
type spelled struct{ date, clock string }

func spell(value string) spelled {
	parts := whole(timeParts).FindStringSubmatch(value)
	gap, minutes, seconds, fraction, half, zone := parts[2], parts[3], parts[4], parts[5], parts[6], parts[7]
	s := spelled{date: parts[1]}
	add := func(present bool, format string) {
		if present {
			s.clock += format
		}
	}
	add(minutes != "", gap)
	add(minutes != "" && half == "", "%H:%M")
	add(half != "", "%I:%M")
	add(seconds != "", ":%S")
	add(fraction != "" && len(fraction) <= len(".999999"), ".%f")
	add(len(fraction) > len(".999999"), ".%n")
	add(strings.HasPrefix(half, " "), " ")
	add(half != "", "%p")
	add(strings.HasPrefix(zone, " +") || strings.HasPrefix(zone, " -"), " ")
	add(zone != "", "%z")
	return s
}

func looksLikeTime(value string) bool { return len(listedTimes([]string{value}, dateFormats, nil)) > 0 }

var digit = regexp.MustCompile(`\d`)

// usualLength returns a value of the median length.
func usualLength(values []string) string {
	return slices.SortedStableFunc(slices.Values(values), func(a, b string) int { return len(a) - len(b) })[len(values)/2]
}

// times returns groups of rival readings that suit at least one of the values, the first choice first.
// A time_format leaves no other choice for a column whose first value it suits, and only ISO 8601 for the rest.
func times(values []string, u use, stored *time.Location) [][]reading {
	iso := []reading{isoTimes(values, stored)}
	if usual := usualLength(values[:min(len(values), sampleRows)]); whole(iso[0].pattern).MatchString(usual) { // as it would with any other digits
		iso[0].shape = digit.ReplaceAllString(usual, "[0-9]")
	}
	if !strings.Contains(u.format, "%") {
		formats := dateFormats
		if u.time {
			formats = slices.Concat(dateFormats, fieldFormats)
		}
		return [][]reading{iso, listedTimes(values, formats, stored)}
	}
	given := givenTimes(values, u.format, stored)
	if len(given) > 0 && len(given[0].rejected(values[:1])) == 0 {
		return [][]reading{given}
	}
	return [][]reading{given, iso}
}

// givenTimes reads by a time_format. One for a date alone lets a time of day follow.
func givenTimes(values []string, format string, stored *time.Location) []reading {
	switch {
	case format == "%s":
		// Twelve digits would be milliseconds, or a date past the year 5000.
		return []reading{{result: dialects.Instant, pattern: `-?\d{1,11}(?:\.\d+)?`, convert: func(text string) string {
			return "to_timestamp(" + castTo("DOUBLE")(cutToMicros(text)) + ")"
		}}}
	case hasClock(format):
		if clock, inUTC := strings.CutSuffix(format, "Z"); inUTC && !strings.HasSuffix(clock, "%") {
			format = clock + "%z"
		}
		return []reading{byFormats([]string{format}, stored)}
	}
	return listedTimes(values, [][]string{{format}}, stored)
}

func hasClock(format string) bool { return whole(`.*%-?(?-i:[HIMcXTzZ]).*`).MatchString(format) }

func listedTimes(values []string, entries [][]string, stored *time.Location) []reading {
	spellings := mapped(values, spell)
	var readings []reading
	for _, entry := range entries {
		var formats []string
		for _, date := range entry {
			pattern := whole(patternOf(date))
			for _, s := range spellings {
				if pattern.MatchString(s.date) {
					formats = append(formats, date+s.clock)
				}
			}
		}
		if slices.Sort(formats); len(formats) > 0 {
			r := byFormats(slices.Compact(formats), stored)
			r.setting = entry[0]
			readings = append(readings, r)
		}
	}
	return readings
}

func byFormats(formats []string, stored *time.Location) reading {
	var zoned, unzoned []string
	for _, format := range formats {
		if strings.Contains(format, "%z") || strings.Contains(format, "%Z") {
			zoned = append(zoned, format)
		} else {
			unzoned = append(unzoned, format)
		}
	}
	r := reading{result: dialects.Wall, pattern: strings.Join(mapped(formats, patternOf), "|")}
	wall := func(text string) string { return strptime(text, unzoned) }
	instant := func(text string) string {
		if strings.HasSuffix(zoned[0], "%z") {
			text = "regexp_replace(" + text + ", " + quoteText(namedUTC+"$") + ", '+00')"
		}
		return strptime(text, zoned)
	}
	switch {
	case len(zoned) > 0:
		return r.withOffsets(instant, wall, len(unzoned) > 0, stored)
	case slices.ContainsFunc(formats, hasClock):
		r.convert = wall
	default:
		r.result, r.convert = dialects.Date, func(text string) string { return castTo("DATE")(wall(text)) }
	}
	return r
}

func strptime(text string, formats []string) string {
	list := quoteList(formats)
	if strings.Contains(list, "%n") {
		text, list = cutToMicros(text), strings.ReplaceAll(list, "%n", "%f")
	}
	return "strptime(" + text + ", " + list + ")"
}

// cutToMicros drops the digits that DuckDB would round, at worst into the next day.
func cutToMicros(text string) string { return "regexp_replace(" + text + `, '([.,]\d{6})\d+', '\1')` }

// isoTimes reads ISO 8601 by a plain cast, which is quick and takes any precision.
func isoTimes(values []string, stored *time.Location) reading {
	some := func(pattern string) bool { return slices.ContainsFunc(values, whole(pattern).MatchString) }
	const infinite, wall = `-?infinity|`, isoDate + `(?:` + isoClock + `)?`
	switch {
	case some(isoDate + isoClock + isoOffset):
		r, mixed, instant := reading{pattern: infinite + isoDate + isoClock + isoOffset}, some(wall), castTo("TIMESTAMPTZ")
		if mixed {
			r.pattern += "|" + wall
		}
		if some(isoDate + isoClock + " " + offset) {
			instant = func(text string) string {
				return castTo("TIMESTAMPTZ")("regexp_replace(" + text + `, ' ([+-])', '\1')`)
			}
		}
		return r.withOffsets(instant, castTo("TIMESTAMP"), mixed, stored)
	case some(isoDate + isoClock):
		return reading{result: dialects.Wall, pattern: infinite + wall, convert: castTo("TIMESTAMP")}
	}
	return reading{result: dialects.Date, pattern: infinite + isoDate, convert: castTo("DATE")}
}

// withOffsets completes a reading of instants. Where mixed, a value with no offset is in the stored zone.
func (r reading) withOffsets(instant, wall func(string) string, mixed bool, stored *time.Location) reading {
	r.result, r.convert, r.mixesZones = dialects.Instant, instant, mixed
	if mixed {
		r.convert = func(text string) string {
			return fmt.Sprintf("CASE WHEN regexp_matches(%s, %s) THEN %s ELSE %s AT TIME ZONE %s END", text,
				quoteText(`:.*(`+namedUTC+`|`+offset+`)$`), instant(text), wall(text), quoteText(cmp.Or(stored, time.UTC).String()))
		}
	}
	return r
}
