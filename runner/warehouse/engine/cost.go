package engine

// Cost is what some statements read, by their engines' own account. A figure is nil unless it was told of every one.
type Cost struct {
	Queries   int    `json:"queries"`
	RowsRead  *int64 `json:"rows_read,omitempty"`
	BytesRead *int64 `json:"bytes_read,omitempty"`
}

// Add takes in the cost of more statements.
func (c *Cost) Add(more Cost) {
	switch {
	case c.Queries == 0:
		*c = more
	case more.Queries > 0:
		*c = Cost{c.Queries + more.Queries, sum(c.RowsRead, more.RowsRead), sum(c.BytesRead, more.BytesRead)}
	}
}

func sum(a, b *int64) *int64 {
	if a == nil || b == nil {
		return nil
	}
	return new(*a + *b)
}
