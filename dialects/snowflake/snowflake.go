// Package snowflake spells SQL for Snowflake, whatever TIMEZONE and WEEK_START the session has.
package snowflake

import (
	"regexp"
	"strings"

	d "github.com/rowcall/rowcall/dialects"
)

// Dialect is Snowflake.
var Dialect = &d.Dialect{
	Name:      "snowflake",
	Spellings: d.Standard(aggregates, times, scalars, hooks, formats, nested),
	QuoteText: func(text string) string { return d.EncloseEscaped("'", text) },
	QuoteName: d.DoubleQuote,
	Fold:      strings.ToUpper,
	Unwrap:    func(native string) string { return wholeNumber.ReplaceAllString(native, "integer") },
	Types: d.TypeNames(map[d.Type]string{
		d.Bool:    "boolean",
		d.Integer: "int, integer, bigint, smallint, tinyint, byteint",
		d.Float:   "float, float4, float8, double, double precision, real",
		d.Decimal: "number, decimal, numeric",
		d.String:  "varchar, text, string, char, character",
		d.UUID:    "uuid",
		d.Date:    "date",
		d.Wall:    "timestamp_ntz, timestampntz, timestamp, datetime",
		d.Instant: "timestamp_ltz, timestampltz, timestamp_tz",
		d.Other:   "variant, object, array, binary, time, geography",
	}),
}

// Every integer type is a NUMBER of scale 0.
var wholeNumber = regexp.MustCompile(`^(number|decimal|numeric)\s*(\(\s*\d+\s*(,\s*0\s*)?\))?$`)

// COUNT_IF is NULL where no row matches.
var aggregates = d.Spellings{
	d.CountWhere: d.Call("count(CASE WHEN {0} THEN 1 END)"),
}

const micros = "DATE_PART(EPOCH_MICROSECOND, {0})"

// fromMicros gives an instant, at the session's offset. It binds as a sum, so that its operands get their brackets.
// The cast changes nothing on Snowflake, and lets the SQL be tested on an emulator that drops the zone.
func fromMicros(micros string) d.Spelling {
	return d.Spelling{Pattern: "CAST(TO_TIMESTAMP_TZ(" + micros + ", 6) AS TIMESTAMP_TZ)", Binding: d.Additive}
}

var times = d.Spellings{
	d.WallLiteral:        d.Call("CAST({0} AS TIMESTAMP_NTZ)"),
	d.InstantLiteral:     d.Call("CAST({1} AS TIMESTAMP_TZ)"),
	d.WideInstantLiteral: d.Call("CAST({1} AS TIMESTAMP_TZ)"),

	d.IsFinite:  {Pattern: "[0] IS NOT NULL", Binding: d.Comparison},
	d.WallOf:    d.Call("CAST(CONVERT_TIMEZONE({1}, [0]) AS TIMESTAMP_NTZ)"),
	d.InstantOf: fromMicros("DATE_PART(EPOCH_MICROSECOND, CONVERT_TIMEZONE({1}, 'UTC', {0}))"),
	d.LocalDate: d.Call("CAST(CONVERT_TIMEZONE({1}, [0]) AS DATE)"),
	// Division would round at the sixth decimal place, and MOD takes the sign of its first argument.
	d.BinInstant: fromMicros(micros + "\n- MOD(" + micros + " + 864000000000000000, {1}000000)"),
	d.BinWall:    d.Call("TIME_SLICE({0}, {1}, 'SECOND')"),
	d.HourKey:    fromMicros(micros + "\n- (MINUTE(CONVERT_TIMEZONE({1}, [0])) * 60 + SECOND(CONVERT_TIMEZONE({1}, [0]))) * 1000000"),
	d.WeekStart:  d.Call("DATEADD(DAY, 1 - DAYOFWEEKISO({0}), {0})"),
	d.MonthStart: d.Call("DATE_TRUNC('MONTH', {0})"),
	d.YearStart:  d.Call("DATE_TRUNC('YEAR', {0})"),
	d.Weekday:    d.Call("DAYOFWEEKISO({0})"),
}

var hooks = d.Spellings{
	d.Now:         d.Call("CURRENT_TIMESTAMP()"),
	d.NumberText:  d.Call("CASE WHEN CAST({0} AS VARCHAR) LIKE '%.%'\nTHEN REGEXP_REPLACE(CAST({0} AS VARCHAR), '[.]?0*$', '')\nELSE CAST({0} AS VARCHAR) END"),
	d.DateText:    d.Call("TO_CHAR(CAST({0} AS DATE), 'YYYY-MM-DD')"),
	d.InstantText: d.Call("TO_CHAR(CONVERT_TIMEZONE('UTC', [0]), 'YYYY-MM-DD HH24:MI:SS')"),
	d.NthSmallest: d.Call("CAST(GET(ARRAY_SORT(ARRAY_CONSTRUCT_COMPACT({+, })), CAST({0} AS INTEGER) - 1) AS BIGINT)"),
	d.Numbers:     d.Call("SELECT CAST(value AS BIGINT) AS n FROM TABLE(FLATTEN(INPUT => ARRAY_GENERATE_RANGE(0, {0})))"),
}

var formats = d.Spellings{
	d.DecimalOfText: d.Call("TRY_TO_DECIMAL({0}, 38, 9)"),
	d.DateOfDigits:  d.Call("TRY_CAST(SUBSTR({0}, 1, 4) || '-' || SUBSTR({0}, 5, 2)\n|| '-' || SUBSTR({0}, 7, 2) AS DATE)"),
	d.DateOfText:    d.Call("TRY_CAST({0} AS DATE)"),
	d.DateNumber:    {Pattern: "YEAR({0}) * 10000 + MONTH({0}) * 100 + DAY({0})", Binding: d.Additive},
	// The cast gets the usual form: with seconds, and with no space before the offset.
	d.InstantOfText: d.Call("TRY_CAST(LEFT({0}, 16) || IFF(SUBSTR({0}, 17, 1) = ':', '', ':00')\n|| REPLACE(REPLACE(SUBSTR({0}, 17), ' ', ''), 'UTC', 'Z') AS TIMESTAMP_TZ)"),
	d.LocalOfText:   fromMicros("DATE_PART(EPOCH_MICROSECOND, CONVERT_TIMEZONE({1}, 'UTC', TRY_CAST({0} AS TIMESTAMP_NTZ)))"),
}

var nested = d.Spellings{
	d.DocumentOf:            d.Call("CAST({0} AS VARIANT)"),
	d.AsDocument("variant"): d.Call("[0]"),
	d.DocumentOfText:        d.Call("PARSE_JSON(NULLIF({0}, ''))"),
	d.Member:                d.Call("[0][{1}]"),
	d.DocumentText:          d.Call("CAST({0} AS VARCHAR)"),
	// The element may be a string, or the number or boolean that is written so.
	d.HasElement: d.Call("CASE WHEN IS_ARRAY({0}) THEN COALESCE(ARRAY_CONTAINS(TO_VARIANT({1}), CAST({0} AS ARRAY))\n" +
		"OR (TRY_PARSE_JSON({1}) IS NOT NULL AND ARRAY_CONTAINS(TRY_PARSE_JSON({1}), CAST({0} AS ARRAY))), FALSE) END"),
	d.DoubleOfText: d.Call("TRY_CAST({0} AS DOUBLE)"),
}
