package measure

// MaxCells is the most cells that leave the warehouse.
const MaxCells = 100_000

// Cell is the rows that have one value in each of some columns.
type Cell struct {
	Pairs []Pair
	Rows  []float64 // in each of the spans that were counted
}

// Cells is a table's rows in some spans, split in several ways.
type Cells struct {
	Total    []float64 // in each span; nil if none has a row
	ByColumn [][]Cell  // by each column alone
	ByAll    []Cell    // by all the columns at once; nil past MaxCells
	// ByHour has the rows of each span for each of the 24 hours of the local day. It is nil unless they were asked for.
	ByHour [][]float64
}
