package dialects

// Operations with SQL's own meaning, NULL included.
var (
	And            = define("AND", Spelling{"[* AND ]", Conjunction}) // any number of conditions
	Or             = define("OR", Spelling{"[* OR ]", Conjunction})
	Not            = define("NOT", Spelling{"NOT [0]", Comparison})
	Equal          = define("=", Spelling{"[0] = [1]", Comparison})
	NotEqual       = define("<>", Spelling{"[0] <> [1]", Comparison})
	Less           = define("<", Spelling{"[0] < [1]", Comparison})
	LessOrEqual    = define("<=", Spelling{"[0] <= [1]", Comparison})
	Greater        = define(">", Spelling{"[0] > [1]", Comparison})
	GreaterOrEqual = define(">=", Spelling{"[0] >= [1]", Comparison})
	IsNull         = define("IS NULL", Spelling{"[0] IS NULL", Comparison})
	IsNotNull      = define("IS NOT NULL", Spelling{"[0] IS NOT NULL", Comparison})
	In             = define("IN", Spelling{"[0] IN ({+, })", Comparison}) // (value, item...)
	NotIn          = define("NOT IN", Spelling{"[0] NOT IN ({+, })", Comparison})
	Add            = define("+", Spelling{"[0] + [1]", Additive})
	Subtract       = define("-", Spelling{"[0] - [1]", Additive})
	Multiply       = define("*", Spelling{"[0] * [1]", Multiplicative})
	Coalesce       = define("COALESCE", Call("COALESCE({*, })"))
	Case           = define("CASE", Call("CASE {* } END"))     // (When..., optionally Else)
	When           = define("WHEN", Call("WHEN {0} THEN {1}")) // (condition, value)
	Else           = define("ELSE", Call("ELSE {0}"))
)

// Aggregates. Over no rows, the counts are 0 and the others are NULL.
var (
	CountRows   = define("count", Call("count(*)"))
	CountWhere  = define("count where", Call("count(*) FILTER (WHERE {0})")) // (condition)
	CountValues = define("count values", Call("count({0})"))                 // (value): those that are not NULL
	Sum         = define("sum", Call("sum({0})"))
	SumCounts   = define("sum counts", Call("sum({0})")) // (count of rows): may rely on the total being below 2^53
	Min         = define("min", Call("min({0})"))
	Max         = define("max", Call("max({0})"))
	// Over takes (aggregate, key...): that of all rows with the same keys, in each row. OverAll takes only the aggregate.
	Over     = define("over", Call("{0} OVER (PARTITION BY {+, })"))
	OverAll  = define("over all", Call("{0} OVER ()"))
	Grouping = define("grouping", Call("GROUPING({*, })")) // (key...): a bit for each key that a row's grouping set lacks; the last is the lowest
)
