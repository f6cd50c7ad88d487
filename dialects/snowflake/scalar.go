package snowflake

import d "github.com/rowcall/rowcall/dialects"

// uncollated is the first argument without its column's collation, which several string functions refuse.
const uncollated = "COLLATE({0}, '')"

var scalars = d.Spellings{
	// Division rounds at the sixth decimal place, so TRUNC of it can be one too high.
	d.Quotient:  {Pattern: "([0] - MOD({0}, {1})) / [1]", Binding: d.Multiplicative},
	d.Remainder: d.Call("MOD({0}, {1})"),

	d.ByteOrder:  d.Call("COLLATE({0}, '')"),
	d.LowerASCII: d.Call("TRANSLATE(" + uncollated + ", 'ABCDEFGHIJKLMNOPQRSTUVWXYZ', 'abcdefghijklmnopqrstuvwxyz')"),
	d.UpperASCII: d.Call("TRANSLATE(" + uncollated + ", 'abcdefghijklmnopqrstuvwxyz', 'ABCDEFGHIJKLMNOPQRSTUVWXYZ')"),
	d.Trim:       d.Call("TRIM(" + uncollated + ", '" + d.WhiteSpaceEscaped + "')"),
	d.Contains:   d.Call("CONTAINS(" + uncollated + ", COLLATE({1}, ''))"),
	d.StartsWith: d.Call("STARTSWITH(" + uncollated + ", COLLATE({1}, ''))"),
	d.EndsWith:   d.Call("ENDSWITH(" + uncollated + ", COLLATE({1}, ''))"),
	d.Like:       {Pattern: uncollated + ` LIKE [1] ESCAPE '\\'`, Binding: d.Comparison},
	d.MatchERE:   d.Call("REGEXP_LIKE(" + uncollated + ", {1}, 's')"),

	d.ClockIn:     times[d.WallOf],
	d.DayStart:    fromMicros("DATE_PART(EPOCH_MICROSECOND, CONVERT_TIMEZONE({1}, 'UTC', CAST({0} AS TIMESTAMP_NTZ)))"),
	d.AddMicros:   fromMicros(micros + " + [1]"),
	d.AddTime:     d.Call("CAST(DATEADD({2}, {1}, {0}) AS TIMESTAMP_TZ)"),
	d.EpochMicros: d.Call("DATE_PART(EPOCH_MICROSECOND, {0})"),
	d.AddDays:     d.Call("DATEADD(DAY, {1}, {0})"),
	d.AddMonths:   d.Call("DATEADD(MONTH, {1}, {0})"),
	d.DaysAfter:   d.Call("DATEDIFF(DAY, {1}, {0})"),
	d.DayOfWeek:   d.Call("MOD(DAYOFWEEKISO({0}), 7)"),
	d.DayOfYear:   d.Call("DAYOFYEAR({0})"),
}
