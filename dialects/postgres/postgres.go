// Package postgres spells SQL for PostgreSQL 14 and later.
package postgres

import (
	"strings"

	d "github.com/rowcall/rowcall/dialects"
)

// Dialect is Postgres.
var Dialect = &d.Dialect{
	Name:           "postgres",
	Spellings:      d.Standard(aggregates, times, scalars, formats, nested),
	QuoteText:      quoteText,
	QuoteName:      d.DoubleQuote,
	Fold:           strings.ToLower,
	Fence:          "OFFSET '0'", // A bare 0 is cast, and then counts as a limit, which rules out a parallel plan.
	CostlyBins:     true,
	HideGroupCount: true,
	Types: d.TypeNames(map[d.Type]string{
		d.Bool:    "boolean, bool",
		d.Integer: "smallint, integer, bigint, int, int2, int4, int8, smallserial, serial, bigserial",
		d.Float:   "real, double precision, float, float4, float8",
		d.Decimal: "numeric, decimal",
		d.String:  "text, character varying, varchar, character, char, bpchar, name, citext",
		d.UUID:    "uuid",
		d.Date:    "date",
		d.Wall:    "timestamp, timestamp without time zone",
		d.Instant: "timestamptz, timestamp with time zone",
		d.Other:   "json, jsonb, bytea, interval, time, time without time zone, time with time zone, inet, cidr, money, xml",
	}),
}

// A sum of bigint is a numeric, which makes every later step about twice as slow.
var aggregates = d.Spellings{
	d.SumCounts: d.Call("sum(CAST({0} AS double precision))"),
}

// The origin is early because some releases bin a time before the origin one step too low.
var times = d.Spellings{
	d.BinInstant: d.Call("date_bin(INTERVAL '{1} seconds', {0}, TIMESTAMPTZ '0001-01-01 00:00+00')"),
	d.HourKey:    d.Call("date_trunc('hour', {0}, {1})"),
	d.BinWall:    d.Call("date_bin(INTERVAL '{1} seconds', {0}, TIMESTAMP '0001-01-01')"),

	d.DaysFrom:     d.Call("date_bin(INTERVAL '24 hours', {0}, {1})"),
	d.WallDaysFrom: d.Call("date_bin(INTERVAL '24 hours', {0}, {1})"),
}

// quoteText gives the same string whatever standard_conforming_strings is.
func quoteText(text string) string {
	if strings.ContainsAny(text, "\\\n\r") {
		return "E" + d.EncloseEscaped("'", text)
	}
	return d.Enclose("'", text)
}

// cutToMicros drops the digits that a cast would round, at worst into the next day. Few values have any.
const cutToMicros = "CASE WHEN octet_length({0}) < 27 THEN {0}\nELSE regexp_replace({0}, E'(?<=[.]\\\\d\\\\d\\\\d\\\\d\\\\d\\\\d)\\\\d+', '') END"

var formats = d.Spellings{
	d.HasOffset:     {Pattern: "octet_length(rtrim({0}, '0123456789:.')) > 16", Binding: d.Comparison},
	d.InstantOfText: d.Call("CAST(" + cutToMicros + " AS timestamptz)"),
	d.LocalOfText:   {Pattern: "CAST(" + cutToMicros + " AS timestamp) AT TIME ZONE {1}", Binding: d.Multiplicative},
}

// A row, an array and an hstore all become JSON.
var nested = d.Spellings{
	d.DocumentOf:          d.Call("to_jsonb({0})"),
	d.AsDocument("json"):  d.Call("CAST({0} AS jsonb)"),
	d.AsDocument("jsonb"): d.Call("[0]"),
	d.DocumentOfText:      d.Call("CAST(NULLIF({0}, '') AS jsonb)"),
	d.Member:              {Pattern: "[0] -> {1}", Binding: d.Multiplicative},
	d.DocumentText:        d.Call("([0] #>> '{}')"),
	d.HasElement:          d.Call("CASE WHEN jsonb_typeof({0}) = 'array'\nTHEN [1] IN (SELECT jsonb_array_elements_text({0})) IS TRUE END"),
}
