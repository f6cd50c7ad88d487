// Package clickhouse spells SQL for ClickHouse 24.8 and later. All its timestamps are instants, so it has no wall times.
package clickhouse

import (
	"regexp"
	"strings"

	d "github.com/rowcall/rowcall/dialects"
)

// Dialect is ClickHouse.
var Dialect = &d.Dialect{
	Name:         "clickhouse",
	Spellings:    d.Standard(aggregates, times, scalars, hooks, formats, nested),
	QuoteText:    func(text string) string { return d.EncloseEscaped("'", text) },
	QuoteName:    func(name string) string { return d.EncloseEscaped(`"`, name) },
	Fold:         strings.Clone,
	Unwrap:       unwrap,
	Rewrite:      func(e d.Expr) d.Expr { return e.Replace(withoutTimesInLists) },
	Final:        Final,
	MergesRows:   MergesRows,
	ExactLists:   "SETTINGS transform_null_in = 0",
	CheapZones:   true,
	RepeatsSteps: true,
	OnePartition: true,
	Types: d.TypeNames(map[d.Type]string{
		d.Bool:    "bool",
		d.Integer: "int8, int16, int32, int64, int128, int256, uint8, uint16, uint32, uint64, uint128, uint256",
		d.Float:   "float32, float64",
		d.Decimal: "decimal, decimal32, decimal64, decimal128, decimal256",
		d.String:  "string, fixedstring",
		d.UUID:    "uuid",
		d.Enum:    "enum, enum8, enum16",
		d.Date:    "date, date32",
		d.Instant: "datetime, datetime64",
		d.Other:   "array, map, tuple, json, ipv4, ipv6",
	}),
}

// Plain max and sum of no rows are 1970 and 0.
var aggregates = d.Spellings{
	d.Summand:    d.Call("toInt256({0})"),
	d.CountWhere: d.Call("countIf({0})"),
	d.Min:        d.Call("minOrNull({0})"),
	d.Max:        d.Call("maxOrNull({0})"),
	d.SumCounts:  d.Call("sumOrNull({0})"),
	d.Sum:        d.Call("sumOrNull({0})"),
}

// toMonday, toStartOfMonth and date_trunc return a Date, which begins in 1970. These keep to Date32 and DateTime64.
var times = d.Spellings{
	d.DateLiteral:        d.Call("toDate({0})"),
	d.WideDateLiteral:    d.Call("toDate32({0})"),
	d.InstantLiteral:     d.Call("toDateTime({0}, 'UTC')"),
	d.WideInstantLiteral: d.Call("toDateTime64({0}, 6, 'UTC')"),
	d.WallLiteral:        {},
	d.WallOf:             {},
	d.InstantOf:          {},
	d.DateOfWall:         {},

	d.IsFinite:    d.Call("isNotNull({0})"),
	d.LocalDate:   d.Call("toDate32({0}, {1})"),
	d.HourKey:     d.Call("subtractSeconds({0}, toMinute({0}, {1}) * 60 + toSecond({0}, {1}))"),
	d.WeekStart:   d.Call("subtractDays(toDate32({0}), toDayOfWeek({0}) - 1)"),
	d.MonthStart:  d.Call("makeDate32(toYear({0}), toMonth({0}), 1)"),
	d.YearStart:   d.Call("makeDate32(toYear({0}), 1, 1)"),
	d.Weekday:     d.Call("toDayOfWeek({0})"),
	d.AnchorToUTC: d.Call("toDateTime64({0}, 6, 'UTC')"),
	d.BinInstant:  d.Call("fromUnixTimestamp64Micro(intDiv(toUnixTimestamp64Micro(toDateTime64({0}, 6)) + 864000000000000000, {1}000000) * {1}000000 - 864000000000000000, 'UTC')"),
}

var wrapper = regexp.MustCompile(`(?s)^(?:nullable\(|lowcardinality\(|simpleaggregatefunction\(\w+, *)(.*)\)$`)

func unwrap(native string) string {
	if match := wrapper.FindStringSubmatch(native); match != nil {
		return unwrap(match[1])
	}
	return native
}

var hooks = d.Spellings{
	d.Now:             d.Call("now64(6, 'UTC')"),
	d.ToInteger:       d.Call("accurateCast({0}, 'Nullable(Int64)')"),
	d.RaiseIf:         d.Call("throwIf({0}, {1})"),
	d.IntegerText:     d.Call("toString({0})"),
	d.Thousandths:     d.Call("toDecimalString(toDecimal128({0}, 3) / 1000, 3)"),
	d.NumberText:      d.Call("toString({0})"),
	d.DecimalOfDouble: d.Call("toDecimal256(toDecimalString({0}, 6), 6)"), // A cast would cut, and not round.
	d.Left:            d.Call("substringUTF8({0}, 1, {1})"),
	d.OneLine:         d.Call(`replaceRegexpAll({0}, '\n|\r', ' ')`),
	d.DateText:        d.Call("toString({0})"),
	d.InstantText:     d.Call("formatDateTime({0}, '%F %T', 'UTC')"),
	d.NthSmallest:     d.Call("arrayElement(arraySort(array({+, })), toInt32({0}))"),
	d.Numbers:         d.Call("SELECT toInt64(number) AS n FROM numbers({0})"),
	// The message must be a constant, which a scalar subquery is.
	d.Raise: d.Call("throwIf(assumeNotNull({0}) != '', assumeNotNull({0}))"),
}

var formats = d.Spellings{
	d.DecimalOfText: d.Call("toDecimal128OrNull({0}, 9)"),
	d.DateOfDigits:  d.Call("toDate32OrNull({0})"),
	d.DateOfText:    d.Call("toDate32OrNull({0})"),
	d.DateNumber:    d.Call("toYYYYMMDD({0})"),
	d.InstantOfText: d.Call("parseDateTime64BestEffortOrNull({0}, 6, 'UTC')"),
	d.LocalOfText:   d.Call("toTimeZone(parseDateTime64BestEffortOrNull({0}, 6, {1}), 'UTC')"),
}

// A document is JSON text, and never NULL.
var nested = d.Spellings{
	d.DocumentOf: d.Call("ifNull(toJSONString({0}), '')"),
	// The JSON functions take any other text for an empty object.
	d.DocumentOfText: d.Call("if(throwIf(ifNull({0}, '') != '' AND NOT isValidJSON(ifNull({0}, '')),\n'text that a check looks into is not JSON'), '', ifNull({0}, ''))"),
	d.Member:         d.Call("JSONExtractRaw({0}, {1})"),
	d.DocumentText:   d.Call("JSONExtract({0}, 'Nullable(String)')"),
	d.HasElement:     d.Call("if(JSONType({0}) = 'Array',\nhas(JSONExtract({0}, 'Array(Nullable(String))'), {1}), NULL)"),
	d.DoubleOfText:   d.Call("JSONExtract(ifNull({0}, ''), 'Nullable(Float64)')"), // toFloat64 can be off in the last digit
	d.StructField:    d.Call("tupleElement({0}, {1})"),
	d.MapValue:       d.Call("if(mapContains({0}, {1}), arrayElement({0}, {1}), NULL)"),
	d.TimeInDocument: d.Call("if(startsWith(dynamicType(CAST(getSubcolumn({0}, {1}) AS Dynamic)), 'DateTime'),\n" +
		"toString(accurateCastOrNull(getSubcolumn({0}, {1}), 'DateTime64(6)'), 'UTC') || 'Z', NULL)"),
}
