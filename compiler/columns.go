package compiler

import (
	"fmt"
	"math/big"
	"slices"

	"github.com/rowcall/rowcall/checks"
	"github.com/rowcall/rowcall/checks/measure"
	"github.com/rowcall/rowcall/compiler/layout"
	d "github.com/rowcall/rowcall/dialects"
)

// This file binds the columns that a query groups by or measures, and says what a scan counts of them.

// columnsKey is the config key that names a measure's columns.
var columnsKey = map[measure.Measure]string{measure.Nulls: "columns", measure.Sum: "sum", measure.Duplicates: "key"}

func (p *Probe) bindColumns() (mistakes checks.Diagnostics) {
	bind := func(configKey string, names []string, with func(*d.Relation, string) (Key, error)) (keys []Key) {
		for _, name := range names {
			key, err := with(p.Relation, name)
			if err == nil && slices.ContainsFunc(keys, func(other Key) bool { return other.Name == key.Name }) {
				err = fmt.Errorf("the column %q is named twice", key.Name)
			}
			if keys = append(keys, key); err != nil {
				mistakes = append(mistakes, p.origin().Diagnose(configKey, err.Error()))
			}
		}
		return keys
	}
	p.Keys, p.Of = bind("group_by", p.Query.By, BindKey), bind(columnsKey[p.Measure], p.Columns, p.bindMeasured)
	if p.Measure != measure.Nulls || p.Columns != nil {
		return mistakes
	}
	// A row in a day's range has its time, and a group's own columns are alike in all its rows.
	left := append(bind("except", p.Except, bindValue), p.Keys...)
	for _, column := range p.namedColumns() {
		if column.Name != p.Time.Name && !slices.ContainsFunc(left, func(key Key) bool { return key.Name == column.Name }) {
			p.Of = append(p.Of, Key{d.DoubleQuote(column.Name), column, p.Relation.Value(column)})
		}
	}
	return mistakes
}

func (p *Probe) namedColumns() []d.Column {
	return slices.DeleteFunc(slices.Clone(p.Relation.Columns), func(c d.Column) bool { return c.IsNameless })
}

func (p *Probe) bindMeasured(relation *d.Relation, written string) (Key, error) {
	key, err := bindValue(relation, written)
	switch {
	case err != nil || p.Measure == measure.Nulls:
	case p.Measure == measure.Duplicates && key.Type == d.Other:
		err = fmt.Errorf("the column %q is %s, which cannot be part of a key", key.Name, key.Native)
	case p.Measure == measure.Duplicates:
		key = key.compared()
	case key.Type == d.Empty:
		key.Type, key.Value = d.Integer, d.Int(0)
	case !key.Type.IsNumber():
		err = fmt.Errorf("the column %q is %s, but sum needs a number", key.Name, key.Native)
	}
	return key, err
}

// describe spells columns for the name of a series.
func describe(keys []Key) (texts []string) {
	for _, key := range keys {
		texts = append(texts, key.Written, key.Name, key.Native, key.Conversion())
	}
	return texts
}

// Answer returns what is known of the probe's answer before any row is read.
func (p *Probe) Answer() measure.Answer {
	answer := measure.Answer{Field: p.Time.Field}
	switch p.Measure {
	case measure.Nulls:
		for _, key := range p.Of {
			column := measure.Column{Name: measure.Unquoted(key.Written)}
			if key.Type.IsTime() && (key.Type != d.Wall || p.Table.StoredZone != nil) {
				column.AsField = key.Written
			}
			answer.Columns = append(answer.Columns, column)
		}
	case measure.Catalog:
		for _, column := range p.namedColumns() {
			answer.Columns = append(answer.Columns, measure.Column{Name: column.Name, Type: p.Relation.Declared(column), IsGuessed: p.Relation.IsGuessed})
		}
	case measure.Modified:
		for _, at := range p.Relation.Modified {
			if p.Span.Contains(at) {
				answer.Tally = answer.Plus(measure.Tally{Newest: &at})
			}
		}
	default:
	}
	return answer
}

// aggregates returns the probe's figures over the rows for which a condition holds: their number or their newest
// time, and then what its measure asks of its columns.
func (p *Probe) aggregates(condition d.Expr) []aggregate {
	if p.Measure == measure.Newest {
		return []aggregate{{stem: p.Stem(), value: p.Time.Newest(condition), combine: d.Max}}
	}
	all := []aggregate{p.rows(p.Stem(), condition)}
	sum := func(stem string, value d.Expr) {
		all = append(all, aggregate{stem: stem, value: d.Sum.Of(d.If(condition, value)), combine: d.Sum})
	}
	for _, key := range p.Of {
		switch stem := layout.Stem(key.Name); {
		case p.Measure == measure.Nulls && condition.IsZero() && p.weight.IsZero():
			all = append(all, aggregate{stem: "has_" + stem, value: d.CountValues.Of(key.Value), combine: d.SumCounts})
		case p.Measure == measure.Nulls:
			all = append(all, p.rows("has_"+stem, d.All(condition, d.IsNotNull.Of(key.Value))))
		case key.Type == d.Float:
			sum("sum_"+stem, d.ToDouble.Of(key.Value))
			sum("size_"+stem, d.Absolute.Of(d.ToDouble.Of(key.Value)))
		case key.Type == d.Integer:
			sum("sum_"+stem, d.Summand.Of(key.Value))
		default:
			sum("sum_"+stem, key.Value)
		}
	}
	return all
}

func (p *Probe) rows(stem string, condition d.Expr) aggregate {
	switch {
	case !p.weight.IsZero():
		return aggregate{stem: stem, value: d.Sum.Of(d.If(condition, p.weight)), combine: d.Sum}
	case !condition.IsZero():
		return aggregate{stem: stem, value: d.CountWhere.Of(condition), combine: d.SumCounts, mayBeZero: true}
	}
	return aggregate{stem: stem, value: d.CountRows.Of(), combine: d.SumCounts}
}

// Rounding returns the most by which rounding moves a sum of floats, as a share of the sum of their sizes: each addition
// rounds by a double's last place, and each value was rounded to its column's.
func (p *Probe) Rounding(rows int64) *big.Rat {
	share := big.NewRat(rows+1, 1<<53)
	if dialect := p.Relation.Dialect; dialect.Spells(d.SingleLiteral(dialect.TypeName(p.Of[0].Native))) {
		share.Add(share, big.NewRat(1, 1<<24))
	}
	return share
}
