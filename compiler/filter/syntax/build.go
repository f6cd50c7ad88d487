package syntax

import (
	"math/big"
	"regexp"
	"strconv"
	"strings"

	"github.com/google/cel-go/common/operators"
)

// Both parsers build their calls here, so that both spellings of a condition give the same tree.

func operation(offset int, name, written string, args ...*Node) *Node {
	switch first := args[0]; {
	case name == operators.Negate && first.Number != nil:
		return &Node{Kind: first.Kind, Offset: offset, Number: new(big.Rat).Neg(first.Number)}
	case name == operators.LogicalNot && first.calls(operators.Equals):
		return branch(Call, first.Offset, operators.NotEquals, first.Written, first.Args...)
	case name == operators.LogicalNot && first.calls(operators.NotEquals):
		return branch(Call, first.Offset, operators.Equals, first.Written, first.Args...)
	case name == operators.In && args[1].Kind != List && !args[1].isColumn():
		return invalid(offset, args, `in needs a list in square brackets, such as ["a", "b"], or a column of arrays`)
	case name == operators.LogicalAnd || name == operators.LogicalOr:
		var flat []*Node
		for _, arg := range args {
			if arg.calls(name) {
				flat = append(flat, arg.Args...)
			} else {
				flat = append(flat, arg)
			}
		}
		args = flat
	}
	return branch(Call, offset, name, written, args...)
}

func function(offset int, name, written string, args ...*Node) *Node {
	if name == "coalesce" && len(args) > 2 {
		args = []*Node{args[0], function(offset, name, written, args[1:]...)}
	}
	return branch(Call, offset, name, written, args...)
}

func (n *Node) calls(name string) bool { return n.Kind == Call && n.Text == name }

func (n *Node) isColumn() bool { return n.Kind == Name || n.Kind == QuotedName || n.Kind == RowKey }

var plainKey = regexp.MustCompile(`^\w+$`)

// member names a key inside a column as a config's field would.
func member(column *Node, key string) *Node {
	quoted := func(name string, isExact bool) string {
		if !isExact && plainKey.MatchString(name) {
			return name
		}
		return `"` + strings.ReplaceAll(name, `"`, `""`) + `"`
	}
	path := column.Text
	if column.Kind != Name {
		path = quoted(path, column.Kind == QuotedName)
	}
	return leaf(Name, column.Offset, path+"."+quoted(key, false))
}

// number reads digits with an optional point and exponent.
func number(offset int, text string) *Node {
	const maxDigits = 400
	approximate, err := strconv.ParseFloat(text, 64)
	if err != nil || len(text) > maxDigits {
		return invalid(offset, nil, "this number is too large")
	}
	n := &Node{Kind: Integer, Offset: offset, Number: new(big.Rat)}
	if strings.ContainsAny(text, ".eE") {
		n.Kind = Fraction
	}
	if approximate != 0 {
		n.Number.SetString(text)
	}
	return n
}
