package clickhouse

import (
	d "github.com/rowcall/rowcall/dialects"
)

// withoutTimesInLists turns an IN into equalities where its subject holds a constant time.
// In a scalar subquery, such as a hook's, ClickHouse 24.8 reads that constant as a bare number.
func withoutTimesInLists(e d.Expr) d.Expr {
	if e.Op != d.In && e.Op != d.NotIn || !holdsConstantTime(e.Args[0]) {
		return e
	}
	var equalities []d.Expr
	for _, item := range e.Args[1:] {
		equalities = append(equalities, d.Equal.Of(e.Args[0], item))
	}
	if e.Op == d.NotIn {
		return d.Not.Of(d.Any(equalities...))
	}
	return d.Any(equalities...)
}

func holdsConstantTime(e d.Expr) bool {
	return e.Has(d.Now, d.DateLiteral, d.WideDateLiteral, d.InstantLiteral, d.WideInstantLiteral)
}
