package compiler

import (
	"encoding/json"
	"fmt"
	"math/big"
	"slices"
	"strconv"
	"time"

	"github.com/rowcall/rowcall/checks/calendar"
	"github.com/rowcall/rowcall/checks/measure"
	d "github.com/rowcall/rowcall/dialects"
)

// Key is a column by whose values rows are grouped.
type Key struct {
	Written string // as the config names it
	d.Column
	// Value is equal in the same rows on every engine, whatever the column's collation and padding.
	Value d.Expr
}

// BindKey resolves a column to group by. Its error suits any config key that names one.
func BindKey(relation *d.Relation, written string) (Key, error) {
	key, err := bindValue(relation, written)
	if err == nil && slices.Contains([]d.Type{d.Float, d.Wall, d.Instant, d.Other}, key.Type) {
		err = fmt.Errorf("the column %q is %s, but groups need text, whole numbers, decimals, dates or booleans", key.Name, key.Native)
	}
	return key.compared(), err
}

func bindValue(relation *d.Relation, written string) (Key, error) {
	column, err := relation.Column(written)
	return Key{written, column, relation.Value(column)}, err
}

func (k Key) compared() Key {
	switch k.Type {
	case d.String:
		k.Value = d.ByteOrder.Of(k.Value)
	case d.Empty:
		k.Type, k.Value = d.String, d.If(d.False, d.Text(""))
	default:
	}
	return k
}

// is is the condition that a column which holds the key has the value of a Pair. A value of another type matches no row.
func (k Key) is(column d.Expr, value any) d.Expr {
	switch value := value.(type) {
	case nil:
		return d.IsNull.Of(column)
	case bool:
		if k.Type == d.Bool {
			return d.Equal.Of(column, d.Word(strconv.FormatBool(value)))
		}
	case json.Number:
		if k.Type.IsNumber() {
			return d.Equal.Of(column, d.Word(value.String()))
		}
	case string:
		if day, err := calendar.ParseDay(value); k.Type == d.Date && err == nil {
			return d.Equal.Of(column, d.DateOf(day))
		} else if k.Type == d.String || k.Type == d.Enum || k.Type == d.UUID {
			return d.Equal.Of(column, d.Text(value))
		}
	}
	return d.False
}

// Pair takes the key's value as a statement returns it.
func (k Key) Pair(value any) measure.Pair {
	pair := measure.Pair{Column: measure.Unquoted(k.Written), Value: value}
	switch value := value.(type) {
	case time.Time:
		pair.Value = value.Format(time.DateOnly)
	case string:
		if truth, err := strconv.ParseBool(value); k.Type == d.Bool && err == nil {
			pair.Value = truth
		} else if k.Type.IsNumber() {
			pair.Value = plainNumber(value)
		}
	}
	return pair
}

// plainNumber drops trailing zeros. What is no number, such as NaN, stays text.
func plainNumber(text string) any {
	number, isNumber := new(big.Rat).SetString(text)
	if !isNumber {
		return text
	}
	places, _ := number.FloatPrec()
	return json.Number(number.FloatString(places))
}
