package dialects

// Operations for SQL that judges, words a message and raises it with no program around it.
var (
	Now         = define("now", Call("statement_timestamp()"))                         // the statement's start, as an instant
	ToInteger   = define("to integer", Call("CAST({0} AS bigint)"))                    // (number): signed, in 64 bits
	IntegerText = define("integer text", Call("CAST(CAST({0} AS bigint) AS varchar)")) // (integer)
	// Thousandths writes an integer that is not negative: 1500 as the text 1.500.
	Thousandths = define("thousandths", Call("CAST(CAST(CAST({0} AS bigint) * 0.001 AS decimal(38, 3)) AS varchar)"))
	// NumberText writes an integer or a decimal of any size, with no zeros at the end of its fraction.
	NumberText      = define("number text", Call("CASE WHEN CAST({0} AS varchar) LIKE '%.%'\nTHEN rtrim(rtrim(CAST({0} AS varchar), '0'), '.')\nELSE CAST({0} AS varchar) END"))
	DecimalOfDouble = define("decimal of double", Call("CAST({0} AS decimal(38, 6))"))           // rounded to six places
	Left            = define("left", Call("left({0}, {1})"))                                     // (text, count): its first code points
	OneLine         = define("one line", Call("translate({0}, chr(10) || chr(13), '  ')"))       // (text): with a space for each \n and \r
	DateText        = define("date text", Call("to_char(CAST({0} AS timestamp), 'YYYY-MM-DD')")) // (date): 2026-03-31
	// InstantText writes an instant as 2026-03-31 06:00:00, in UTC.
	InstantText = define("instant text", Call("to_char([0] AT TIME ZONE 'UTC', 'YYYY-MM-DD HH24:MI:SS')"))
	Join        = define("join", Spelling{"[* || ]", Additive}) // any number of texts
	Least       = define("least", Call("least({*, })"))         // of values that are not NULL
	Greatest    = define("greatest", Call("greatest({*, })"))
	// NthSmallest takes (n from 1, integer...). NULLs come last.
	NthSmallest = define("nth smallest", Call("(ARRAY(SELECT unnest(ARRAY[{+, }]) ORDER BY 1))[CAST({0} AS integer)]"))
	// Place numbers rows from 1, by (key): the highest first, and NULLs last.
	Place = define("place", Call("row_number() OVER (ORDER BY {0} DESC NULLS LAST)"))
	// PlaceBy also takes what orders ties, and PlaceAmong the keys within whose rows it numbers.
	PlaceBy    = define("place by", Call("row_number() OVER (ORDER BY {0} DESC NULLS LAST, {1})"))
	PlaceAmong = define("place among", Call("row_number() OVER (PARTITION BY {+, } ORDER BY {0} DESC NULLS LAST)"))
	Numbers    = define("numbers", Call("SELECT generate_series(0, {0} - 1) AS n"))       // (count): a query whose column n runs from 0
	Raise      = define("raise", Call("CAST(COALESCE(NULLIF({0}, ''), '0') AS integer)")) // (text): an error that quotes the text, unless it is empty
	// RaiseIf takes (condition, text): for each row, that error or else 0. A failed cast is the one error that plain SQL can word.
	RaiseIf = define("raise if", Call("CAST(CASE WHEN {0} THEN {1} ELSE '0' END AS integer)"))
)
