// Package dialects is a small SQL expression tree and its one renderer.
// A Dialect says how an engine spells each operation. It never knows a rule.
package dialects

import (
	"slices"
	"strconv"
)

// Op is an operation that every dialect can spell, or can refuse.
type Op string

// Expr is a node of the tree. The zero value is "no expression".
type Expr struct {
	Op   Op
	Args []Expr
	Text string // of a leaf
}

// Leaves. The renderer quotes names and text; it writes a word as it stands.
const (
	opName Op = "name"
	opText Op = "text"
	opWord Op = "word"
)

// Constants.
var (
	Null  = Word("NULL")
	True  = Word("TRUE")
	False = Word("FALSE")
)

// Name is a column or table name, exactly as the engine has it.
func Name(name string) Expr { return Expr{Op: opName, Text: name} }

// Text is a string literal.
func Text(text string) Expr { return Expr{Op: opText, Text: text} }

// Word is a keyword, an alias or a number that rowcall itself wrote. It must never hold a user's text.
func Word(word string) Expr { return Expr{Op: opWord, Text: word} }

// Int is an integer literal.
func Int[T ~int | ~int64](n T) Expr { return Word(strconv.FormatInt(int64(n), 10)) }

// Of applies the operation to its arguments.
func (op Op) Of(args ...Expr) Expr { return Expr{Op: op, Args: args} }

// ToSql makes e a part of a squirrel statement: a placeholder, for whoever lays the statement out to render.
func (e Expr) ToSql() (string, []any, error) { return "?", []any{e}, nil } //nolint:revive // squirrel's name

// IsZero reports whether e is "no expression".
func (e Expr) IsZero() bool { return e.Op == "" }

// IsText reports whether e is a string literal.
func (e Expr) IsText() bool { return e.Op == opText }

// Equal reports whether two expressions are written alike.
func (e Expr) Equal(other Expr) bool {
	return e.Op == other.Op && e.Text == other.Text && slices.EqualFunc(e.Args, other.Args, Expr.Equal)
}

// Has reports whether e uses one of the operations.
func (e Expr) Has(ops ...Op) bool {
	return slices.Contains(ops, e.Op) || slices.ContainsFunc(e.Args, func(arg Expr) bool { return arg.Has(ops...) })
}

// Contains reports whether a part is e, or lies within it.
func (e Expr) Contains(part Expr) bool {
	return e.Equal(part) || slices.ContainsFunc(e.Args, func(arg Expr) bool { return arg.Contains(part) })
}

// Names appends to known the names in e that it lacks.
func (e Expr) Names(known []string) []string {
	if e.Op == opName && !slices.Contains(known, e.Text) {
		return append(known, e.Text)
	}
	for _, arg := range e.Args {
		known = arg.Names(known)
	}
	return known
}

// Replace returns e with each of its nodes replaced, from the leaves up.
func (e Expr) Replace(with func(Expr) Expr) Expr {
	e.Args = slices.Clone(e.Args)
	for i, arg := range e.Args {
		e.Args[i] = arg.Replace(with)
	}
	return with(e)
}

// Replacing returns e with another expression in place of a part.
func (e Expr) Replacing(part, with Expr) Expr {
	return e.Replace(func(e Expr) Expr {
		if e.Equal(part) {
			return with
		}
		return e
	})
}

// All joins conditions with AND, leaving out the zero ones. With none left it is zero.
func All(conditions ...Expr) Expr { return join(And, conditions) }

// Any joins conditions with OR, leaving out the zero ones. With none left it is zero.
func Any(conditions ...Expr) Expr { return join(Or, conditions) }

func join(op Op, conditions []Expr) Expr {
	var args []Expr
	for _, condition := range conditions {
		if condition.Op == op {
			args = append(args, condition.Args...)
		} else if !condition.IsZero() {
			args = append(args, condition)
		}
	}
	switch len(args) {
	case 0:
		return Expr{}
	case 1:
		return args[0]
	}
	return op.Of(args...)
}

// If is value where condition holds and NULL elsewhere. A zero condition always holds.
func If(condition, value Expr) Expr {
	if condition.IsZero() {
		return value
	}
	return Case.Of(When.Of(condition, value))
}

// IfElse is value where condition holds and otherwise elsewhere, also where condition is NULL.
func IfElse(condition, value, otherwise Expr) Expr {
	return Case.Of(When.Of(condition, value), Else.Of(otherwise))
}
