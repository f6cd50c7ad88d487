package dialects

import (
	"maps"
	"strings"
)

// Dialect is how one engine spells things.
type Dialect struct {
	Name      string
	Spellings Spellings // from Standard
	// QuoteText and QuoteName are the only ways in which users' text enters SQL.
	QuoteText func(text string) string
	QuoteName func(name string) string
	// Fold returns the name that the engine looks for when a name is written bare.
	Fold func(name string) string
	// Types maps the engine's type names, in lower case and without arguments, to what rowcall makes of them.
	Types map[string]Type
	// Unwrap, if set, strips what the engine wraps around a type's name.
	Unwrap func(native string) string
	// Rewrite, if set, replaces what the engine would misread, or read slowly, with its equal, before it is spelled.
	Rewrite func(Expr) Expr
	// Final, if set, returns the SQL that reads a table as it will be once its rows are merged.
	// The table's engine is as the warehouse names it, or empty where that is unknown.
	Final func(table, engine string) string
	// MergesRows, if set, reports whether a table's engine needs Final.
	MergesRows func(engine string) bool
	// ExactLists, if set, ends a statement that may run in any session, so that NULL IN (...) is NULL there too.
	ExactLists string
	// Fence, if set, ends a step whose values the planner would otherwise work out again at each use.
	Fence string

	// IgnoresCase is set where names match in any letter case, even within quotes.
	IgnoresCase bool
	// CheapZones is set where finding a row's local date costs no more than putting it in a bin.
	CheapZones bool
	// CostlyBins is set where many bins cost more than that, since they soon spill to disk.
	CostlyBins bool
	// HideGroupCount is set where the planner expects a group for each distinct timestamp, and so gives up
	// parallel aggregation, unless the rows come through a UNION ALL.
	HideGroupCount bool
	// RepeatsSteps is set where a named step of a WITH is run again at each use.
	RepeatsSteps bool
	// OnePartition is set where a step's windows must all be partitioned alike. Over a range with no rows,
	// ClickHouse 24.8 otherwise takes all of its server's memory.
	OnePartition bool
}

// standard has every operation, spelled as Postgres would where that suits other engines too.
var standard = Spellings{}

// none is the standard spelling of an operation that each engine spells in its own way, if at all.
var none Spelling

func define(op Op, spelling Spelling) Op {
	standard[op] = spelling
	return op
}

// Standard returns the standard spellings, overlaid with an engine's own. An empty Spelling removes an operation.
// A test fails for each operation that is left as it was, unless the dialect's testdata/adopted.txt lists it.
func Standard(own ...Spellings) Spellings {
	all := maps.Clone(standard)
	for _, some := range own {
		maps.Copy(all, some)
	}
	return all
}

// Enclose quotes text in the standard way, by doubling the quote character.
func Enclose(quote, text string) string {
	return quote + strings.ReplaceAll(text, quote, quote+quote) + quote
}

// EncloseEscaped is Enclose for engines that also read backslash escapes.
func EncloseEscaped(quote, text string) string {
	return Enclose(quote, backslashEscapes.Replace(text))
}

var backslashEscapes = strings.NewReplacer(`\`, `\\`, "\n", `\n`, "\r", `\r`)

// DoubleQuote is the standard QuoteName.
func DoubleQuote(name string) string { return Enclose(`"`, name) }
