// Package duckdb spells SQL for DuckDB, which also reads files.
package duckdb

import (
	"strings"

	d "github.com/rowcall/rowcall/dialects"
)

// Dialect is DuckDB.
var Dialect = &d.Dialect{
	Name:        "duckdb",
	Spellings:   d.Standard(times, scalars, hooks, formats, nested),
	QuoteText:   func(text string) string { return d.Enclose("'", text) },
	QuoteName:   d.DoubleQuote,
	Fold:        strings.Clone,
	IgnoresCase: true,
	Rewrite:     func(e d.Expr) d.Expr { return e.Replace(rangeOnNanos).Replace(keyAsPointer) },
	Types: d.TypeNames(map[d.Type]string{
		d.Bool:    "boolean, bool",
		d.Integer: "tinyint, smallint, integer, int, bigint, hugeint, utinyint, usmallint, uinteger, ubigint, uhugeint",
		d.Float:   "float, real, double",
		d.Decimal: "decimal, numeric",
		d.String:  "varchar, text",
		d.UUID:    "uuid",
		d.Enum:    "enum",
		d.Date:    "date",
		d.Wall:    "timestamp, datetime, timestamp_s, timestamp_ms, timestamp_ns",
		d.Instant: "timestamptz, timestamp with time zone, timestamptz_ns",
		d.Empty:   `"null"`, // what pandas writes for a column with no values
		d.Other:   "json, blob, interval, time, struct, map",
	}),
}

const nanosLiteral d.Op = "nanos literal" // as InstantLiteral

// flooredMicros is NULL for infinity, which a cast keeps.
const flooredMicros = "(epoch_ns({0}) - (epoch_ns({0}) % 1000 + 1000) % 1000) // 1000"

// Arithmetic on microseconds stays clear of ICU, which is slow and follows the session's zone.
var times = d.Spellings{
	d.WholeMicros("timestamp_ns"):   d.Call("coalesce(make_timestamp(" + flooredMicros + "), CAST({0} AS timestamp))"),
	d.WholeMicros("timestamptz_ns"): d.Call("coalesce(make_timestamptz(" + flooredMicros + "), CAST({0} AS timestamptz))"),
	nanosLiteral:                    d.Call("CAST({1} AS timestamptz_ns)"),

	d.BinInstant:   d.Call("make_timestamptz(epoch_us({0}) - (epoch_us({0}) + 864000000000000000) % {1}000000)"),
	d.DaysFrom:     d.Call("make_timestamptz(epoch_us({0})\n- (epoch_us({0}) - epoch_us({1})) % 86400000000)"),
	d.WallDaysFrom: d.Call("make_timestamp(epoch_us({0})\n- (epoch_us({0}) - epoch_us({1})) % 86400000000)"),
	d.BinWall:      d.Call("make_timestamp(epoch_us({0}) - (epoch_us({0}) + 864000000000000000) % {1}000000)"),
	d.HourKey:      d.Call("make_timestamptz(epoch_us({0}) - epoch_us([0] AT TIME ZONE {1})\n+ epoch_us(date_trunc('hour', [0] AT TIME ZONE {1})))"),
}

// rangeOnNanos compares a column of nanoseconds with a range's end as it is stored, so that row groups can be skipped.
// The end is whole microseconds, so cutting the column to those would move no row across it.
func rangeOnNanos(e d.Expr) d.Expr {
	if e.Op != d.GreaterOrEqual && e.Op != d.Less || e.Args[0].Op != d.WholeMicros("timestamptz_ns") {
		return e
	}
	// The type holds only the years from 1678 to 2261.
	if end := e.Args[1]; (end.Op == d.InstantLiteral || end.Op == d.WideInstantLiteral) && strings.HasPrefix(end.Args[0].Text, "20") {
		return e.Op.Of(e.Args[0].Args[0], nanosLiteral.Of(end.Args...))
	}
	return e
}

var hooks = d.Spellings{
	d.Now:         d.Call("now()"),
	d.DateText:    d.Call("strftime({0}, '%Y-%m-%d')"),
	d.InstantText: d.Call("strftime([0] AT TIME ZONE 'UTC', '%Y-%m-%d %H:%M:%S')"),
	d.NthSmallest: d.Call("list_extract(list_sort(list_value({+, }), 'ASC', 'NULLS LAST'), CAST({0} AS bigint))"),
	d.Numbers:     d.Call("SELECT unnest(range({0})) AS n"),
	d.Raise:       d.Call("error(NULLIF({0}, ''))"),
}

var formats = d.Spellings{
	d.DateOfDigits: d.Call("CAST(strptime({0}, '%Y%m%d') AS date)"),
	d.DateNumber:   d.Call("CAST(strftime({0}, '%Y%m%d') AS integer)"),
	// A cast needs seconds before an offset, and no space.
	d.InstantOfText: d.Call("CAST(concat(left({0}, 16), if(substr({0}, 17, 1) = ':', '', ':00'),\nreplace(replace(substr({0}, 17), ' ', ''), 'UTC', 'Z')) AS timestamptz)"),
	d.LocalOfText:   {Pattern: "CAST({0} AS timestamp) AT TIME ZONE {1}", Binding: d.Multiplicative},
}

var nested = d.Spellings{
	d.DocumentOf:         d.Call("to_json({0})"),
	d.AsDocument("json"): d.Call("[0]"),
	d.DocumentOfText:     d.Call("CAST(NULLIF({0}, '') AS json)"),
	d.Member:             d.Call("json_extract({0}, {1})"),
	d.DocumentText:       d.Call("json_extract_string({0}, '$')"),
	d.HasElement:         d.Call("CASE WHEN json_type({0}) = 'ARRAY'\nTHEN list_contains(from_json({0}, '[\"VARCHAR\"]'), {1}) END"),
	d.StructField:        d.Call("struct_extract({0}, {1})"),
	d.MapValue:           d.Call("map_extract_value({0}, {1})"),
}

// keyAsPointer writes a key as a JSON Pointer, since a bare one that begins with $ or / would be read as a path.
func keyAsPointer(e d.Expr) d.Expr {
	if e.Op != d.Member {
		return e
	}
	return e.Op.Of(e.Args[0], d.Text("/"+strings.NewReplacer("~", "~0", "/", "~1").Replace(e.Args[1].Text)))
}
