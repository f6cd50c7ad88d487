// Package syntax reads a filter, spelled in CEL or as a SQL WHERE clause, into one tree of CEL's operators and functions.
package syntax

import (
	"fmt"
	"math/big"
	"strings"
)

// Limits on a filter.
const (
	maxLength = 50_000 // characters
	maxDepth  = 100    // levels of brackets and operators; a chain of ANDs or of ORs is one
	maxNodes  = 4 * maxLength
)

// Kind is what a Node is.
type Kind uint8

// The kinds of Node.
const (
	Invalid    Kind = iota // a mistake that does not stop the reading; Text is the message
	Null                   // the literal
	Bool                   // Text is true or false
	Integer                // Number
	Fraction               // Number, written with a point or an exponent
	String                 // Text
	Name                   // a bare column name, or a path into a column
	QuotedName             // SQL's "name"
	RowKey                 // CEL's row["name"]
	Now                    // the time that a run judges
	List                   // Args
	Call                   // Text is CEL's name for the operator or function; a receiver is the first of Args
)

// Node is a part of a filter. It is not changed once read.
type Node struct {
	Kind   Kind
	Offset int // runes into the text
	Text   string
	Number *big.Rat
	Args   []*Node
	// Written is a call's name in the text, for messages.
	Written string

	depth, size int
}

// Functions that only the SQL spelling has.
const (
	Like      = "@like"      // (string, pattern in which a backslash escapes)
	AddMonths = "@addMonths" // (date or timestamp, integer)
)

func leaf(kind Kind, offset int, text string) *Node {
	return &Node{Kind: kind, Offset: offset, Text: text}
}

func integer(offset int, n int64) *Node {
	return &Node{Kind: Integer, Offset: offset, Number: big.NewRat(n, 1)}
}

// branch counts shared arguments each time, so that no tree that passes the limits is slow to walk.
func branch(kind Kind, offset int, text, written string, args ...*Node) *Node {
	n := &Node{Kind: kind, Offset: offset, Text: text, Written: written, Args: args}
	for _, arg := range args {
		n.depth, n.size = max(n.depth, arg.depth+1), n.size+arg.size+1
	}
	if n.depth > maxDepth || n.size > maxNodes {
		return leaf(Invalid, offset, tooDeep)
	}
	return n
}

func invalid(offset int, args []*Node, format string, values ...any) *Node {
	return branch(Invalid, offset, fmt.Sprintf(format, values...), "", args...)
}

var tooDeep = fmt.Sprintf("the filter is nested too deeply: the limit is %d levels", maxDepth)

// Find returns the first node of the tree that passes the test, or nil.
func (n *Node) Find(test func(*Node) bool) *Node {
	if test(n) {
		return n
	}
	for _, arg := range n.Args {
		if found := arg.Find(test); found != nil {
			return found
		}
	}
	return nil
}

// Mistakes lists the Invalid nodes of the tree.
func (n *Node) Mistakes() (mistakes Errors) {
	if n.Kind == Invalid {
		mistakes = Errors{{n.Offset, n.Text}}
	}
	for _, arg := range n.Args {
		mistakes = append(mistakes, arg.Mistakes()...)
	}
	return mistakes
}

// Error is one mistake in a filter.
type Error struct {
	Offset  int // runes into the text
	Message string
}

// Errors is every mistake that was found in a filter.
type Errors []Error

func (es Errors) Error() string {
	messages := make([]string, len(es))
	for i, e := range es {
		messages[i] = e.Message
	}
	return strings.Join(messages, "\n")
}
