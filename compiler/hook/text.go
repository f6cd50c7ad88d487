package hook

import (
	"math/big"
	"strconv"

	"github.com/rowcall/rowcall/checks/rules"
	"github.com/rowcall/rowcall/compiler"
	d "github.com/rowcall/rowcall/dialects"
)

// slots fills a rules.Wording in SQL.
type slots map[rules.Slot]d.Expr

func (s slots) fill(wording rules.Wording) d.Expr {
	parts := make([]d.Expr, len(wording))
	for i, part := range wording {
		if slot, ok := part.(rules.Slot); ok {
			parts[i] = s[slot]
		} else {
			parts[i] = d.Text(part.(string))
		}
	}
	return concat(parts...)
}

// mergedWidth keeps a merged literal short enough for a line.
const mergedWidth = 80

// concat joins texts, leaving out the zero ones and merging literals that meet.
func concat(texts ...d.Expr) d.Expr {
	var parts []d.Expr
	for _, text := range texts {
		more := []d.Expr{text}
		if text.Op == d.Join || text.IsZero() {
			more = text.Args
		}
		for _, part := range more {
			if last := len(parts) - 1; last >= 0 && part.IsText() && parts[last].IsText() && len(parts[last].Text+part.Text) <= mergedWidth {
				parts[last].Text += part.Text
			} else {
				parts = append(parts, part)
			}
		}
	}
	return d.Join.Of(parts...)
}

// listOf is the aggregate that joins the texts in some places. It is never NULL, which would raise no error.
func listOf(place, text d.Expr, first, last int) (list d.Expr) {
	for n := first; n <= last; n++ {
		one := d.Max.Of(d.If(d.Equal.Of(place, d.Int(n)), text))
		if n > first {
			one = concat(d.Text(", "), one)
		}
		list = concat(list, d.Coalesce.Of(one, d.Text("")))
	}
	return list
}

// andMore ends a list that names only some of all.
func andMore(and string, all d.Expr, named int) d.Expr {
	more := concat(d.Text(and), d.IntegerText.Of(d.Subtract.Of(all, d.Int(named))), d.Text(" more"))
	return d.IfElse(d.Greater.Of(all, d.Int(named)), more, d.Text(""))
}

// keyTexts prints the values of some keys as a run reads them. NULL stays NULL.
func keyTexts(keys []compiler.Key, values []d.Expr) (texts []d.Expr) {
	for i, value := range values {
		switch keys[i].Type {
		case d.Bool:
			value = d.Case.Of(d.When.Of(value, d.Text("true")), d.When.Of(d.Not.Of(value), d.Text("false")))
		case d.Integer, d.Decimal:
			value = d.NumberText.Of(value)
		case d.Date:
			value = d.DateText.Of(value)
		default:
		}
		texts = append(texts, value)
	}
	return texts
}

// double is the nearest float.
func double(exact *big.Rat) d.Expr {
	near, _ := exact.Float64()
	return d.ToDouble.Of(d.Word(strconv.FormatFloat(near, 'g', -1, 64)))
}

// percentText prints |part / whole| x 100 to three decimals, rounding half up in whole-number arithmetic.
func percentText(part, whole d.Expr) d.Expr {
	size := d.Absolute.Of(whole)
	doubled := d.Add.Of(d.Multiply.Of(d.Absolute.Of(part), d.Int(200_000)), size)
	return d.Thousandths.Of(d.Quotient.Of(doubled, d.NullIfZero.Of(d.Multiply.Of(size, d.Int(2)))))
}

func signText(value d.Expr) d.Expr {
	return d.Case.Of(d.When.Of(d.Greater.Of(value, d.Int(0)), d.Text("+")), d.When.Of(d.Less.Of(value, d.Int(0)), d.Text("-")), d.Else.Of(d.Text("")))
}

// percentChangeText prints the signed change from base to value.
func percentChangeText(base, value d.Expr) d.Expr {
	change := d.Subtract.Of(value, base)
	return d.Case.Of(
		d.When.Of(d.Equal.Of(value, base), d.Text("0.000")),
		d.When.Of(d.Equal.Of(base, d.Int(0)), d.Text(rules.FromNone)),
		d.Else.Of(concat(signText(change), percentText(change, base))))
}

// total is a sum that is 0 over no rows, and has room for the arithmetic of percentages.
func total(condition, value d.Expr) d.Expr {
	return wide(d.Coalesce.Of(d.Sum.Of(d.If(condition, value)), d.Int(0)))
}

func wide(number d.Expr) d.Expr { return d.WideInteger.Of(d.ToInteger.Of(number)) }

// added sums terms as a balanced tree, since parsers limit how deep an expression goes.
func added(terms []d.Expr) d.Expr {
	if len(terms) == 1 {
		return terms[0]
	}
	return d.Add.Of(added(terms[:len(terms)/2]), added(terms[len(terms)/2:]))
}

// nearest rounds a float to a whole number, and a half up, alike on every engine.
func nearest(value d.Expr) d.Expr { return d.Floor.Of(d.Add.Of(value, d.Word("0.5"))) }
