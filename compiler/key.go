package compiler

import (
	"encoding/json"
	"fmt"
	"math/big"
	"strconv"
	"time"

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
	column, err := relation.Column(written)
	if err != nil {
		return Key{}, err
	}
	key := Key{written, column, relation.Value(column)}
	switch column.Type {
	case d.String:
		key.Value = d.ByteOrder.Of(key.Value)
	case d.Empty:
		key.Type, key.Value = d.String, d.If(d.False, d.Text(""))
	case d.Float, d.Wall, d.Instant, d.Other:
		err = fmt.Errorf("the column %q is %s, but groups need text, whole numbers, decimals, dates or booleans", column.Name, column.Native)
	default:
	}
	return key, err
}

// Pair takes the key's value as a statement returns it.
func (k Key) Pair(value any) measure.Pair {
	pair := measure.Pair{Column: k.Written, Value: value}
	if name, isExact := d.Unquote(k.Written); isExact {
		pair.Column = name
	}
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
