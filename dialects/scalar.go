package dialects

// Operations on numbers. No divisor is ever zero.
var (
	WideInteger    = define("wide integer", Call("[0]"))                        // (integer): the same, signed and with room for 38 digits
	WideDecimal    = define("wide decimal", Call("[0]"))                        // (decimal or integer, scale): likewise, with that many decimal places
	ToDouble       = define("to double", Call("CAST({0} AS double precision)")) // (number)
	DecimalLiteral = define("decimal literal", Call("{0}"))                     // (digits, scale): exact
	Divide         = define("/", Spelling{"[0] / [1]", Multiplicative})         // (double, double)
	Quotient       = define("quotient", none)                                   // (integer, integer): rounded toward zero
	Remainder      = define("remainder", Spelling{"[0] % [1]", Multiplicative}) // (integer, integer): with the sign of the first
	Absolute       = define("abs", Call("abs({0})"))
	Floor          = define("floor", Call("floor({0})"))
	Summand        = define("summand", Call("[0]")) // (whole number): the same, in a type whose sums do not wrap
	NullIfZero     = define("null if zero", Call("NULLIF({0}, 0)"))
	AgainstZero    = define("against zero", Call("[0]")) // (float): something that equals 0 where the float is 0 or -0
	// IsUnorderedNaN is spelled only by engines whose NaN is not equal to itself and above every number.
	IsUnorderedNaN = define("is unordered NaN", none)
)

// Operations on strings. All tell upper case from lower case.
var (
	ByteOrder   = define("byte order", Spelling{`[0] COLLATE "C"`, Multiplicative}) // (string): the same, ordered by its UTF-8 bytes
	ToText      = define("to text", Call("CAST({0} AS text)"))                      // (enum or UUID)
	UUIDLiteral = define("UUID literal", Call("CAST({0} AS UUID)"))
	Concat      = define("concat", Spelling{"[0] || [1]", Additive})
	Length      = define("length", Call("length({0})")) // in code points
	LowerASCII  = define("lower ASCII", Call("translate({0}, 'ABCDEFGHIJKLMNOPQRSTUVWXYZ', 'abcdefghijklmnopqrstuvwxyz')"))
	UpperASCII  = define("upper ASCII", Call("translate({0}, 'abcdefghijklmnopqrstuvwxyz', 'ABCDEFGHIJKLMNOPQRSTUVWXYZ')"))
	Trim        = define("trim", none) // Unicode's white space, from both ends
	Contains    = define("contains", Call("contains({0}, {1})"))
	StartsWith  = define("starts with", Call("starts_with({0}, {1})"))
	EndsWith    = define("ends with", none)
	Like        = define("like", Spelling{"[0] LIKE [1]", Comparison}) // (string, pattern): a backslash escapes

	// A dialect spells one of these, for the kind of regular expression that it reads.
	MatchRE2 = define("match RE2", none) // (string, pattern): anywhere in the string
	MatchARE = define("match ARE", none) // Henry Spencer's advanced expressions: anywhere in the string
	MatchERE = define("match ERE", none) // POSIX extended expressions: the whole string, and a dot takes a newline
)

// Arithmetic on times, and their parts. A reading is a date, a wall time or the result of ClockIn.
var (
	ClockIn  = define("clock in", standard[WallOf]) // (instant, zone)
	InMicros = define("in micros", Call("[0]"))     // (wall): the same, in a type that holds the year 9999
	// AddTime takes (instant, integer, unit): a second, a minute or an hour.
	AddTime = define("add time", Spelling{"[0] + [1] * INTERVAL '1 {2}'", Additive})
	// DayStart is the first instant of (date, zone).
	DayStart    = define("day start", Spelling{"CAST({0} AS timestamp) AT TIME ZONE {1}", Multiplicative})
	AddMicros   = define("add micros", none)                                                 // (instant, integer)
	EpochMicros = define("epoch micros", none)                                               // (instant)
	AddDays     = define("add days", Spelling{"[0] + CAST({1} AS integer)", Additive})       // (date, integer)
	AddMonths   = define("add months", Call("CAST([0] + [1] * INTERVAL '1 month' AS date)")) // (date, integer): no later than the month's last day
	DaysAfter   = define("days after", Spelling{"[0] - [1]", Additive})                      // (date, earlier date)
	YearOf      = define("year of", Call("extract(year FROM {0})"))                          // (reading)
	MonthOf     = define("month of", Call("extract(month FROM {0})"))                        // from 1
	DayOfMonth  = define("day of month", Call("extract(day FROM {0})"))                      // from 1
	DayOfYear   = define("day of year", Call("extract(doy FROM {0})"))                       // from 1
	DayOfWeek   = define("day of week", Call("extract(dow FROM {0})"))                       // 0 for Sunday
	HourOf      = define("hour of", Call("extract(hour FROM {0})"))                          // not of a date
	MinuteOf    = define("minute of", Call("extract(minute FROM {0})"))                      // not of a date
)

// Unknown is the NULL that is a condition.
var Unknown = define("unknown", Call("CAST(NULL AS boolean)"))

// Unpadded is the operation that reads a column of the named type as a plain string.
// A dialect spells it for the types that pad their values or ignore case.
func Unpadded(typeName string) Op { return Op("unpadded " + typeName) }

// WholeMicros is the operation that reads a column of the named type cut to microseconds.
// A dialect spells it for the types whose finer digits the engine would round, at worst into the next day.
func WholeMicros(typeName string) Op { return Op("whole micros " + typeName) }

// TimeColumn reads a column of dates or timestamps.
func (d *Dialect) TimeColumn(column Column) Expr {
	if op := WholeMicros(d.TypeName(column.Native)); d.Spells(op) {
		return op.Of(column.Bare())
	}
	return column.Bare()
}

// SingleLiteral is the operation that rounds a number to a float of the named type.
// A dialect spells it for its 32-bit floats.
func SingleLiteral(typeName string) Op { return Op("single " + typeName) }

// Spells reports whether the dialect has the operation.
func (d *Dialect) Spells(op Op) bool { return d.Spellings[op].Pattern != "" }

// WhiteSpaceRE2 matches what Trim removes.
const WhiteSpaceRE2 = `^[\t-\r\x85\pZ]+|[\t-\r\x85\pZ]+$`

// WhiteSpaceEscaped lists the characters that Trim removes, for a literal that reads backslash escapes.
const WhiteSpaceEscaped = ` \t\n\u000B\f\r\u0085\u00A0\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006` +
	`\u2007\u2008\u2009\u200A\u2028\u2029\u202F\u205F\u3000`
