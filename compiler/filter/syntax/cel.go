package syntax

import (
	"fmt"
	"math/big"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"

	"github.com/google/cel-go/common"
	"github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/common/operators"
	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/parser"

	"github.com/rowcall/rowcall/checks"
	"github.com/rowcall/rowcall/internal/lazy"
)

// The functions of the CEL spelling: f(x), and x.f().
var (
	celFunctions = []string{"size", "matches", "timestamp", "date", "duration", "double", "abs", "coalesce"}
	celMethods   = []string{
		"size", "matches", "contains", "startsWith", "endsWith", "lowerAscii", "upperAscii", "trim",
		"getFullYear", "getMonth", "getDate", "getDayOfMonth", "getDayOfWeek", "getDayOfYear", "getHours", "getMinutes",
	}
)

var celParser = sync.OnceValue(func() *parser.Parser {
	p, err := parser.NewParser(parser.MaxRecursionDepth(maxDepth), parser.EnableVariadicOperatorASTs(true))
	if err != nil {
		panic(err)
	}
	return p
})

func parseCEL(text string) (*Node, Errors) {
	source := common.NewTextSource(text)
	tree, problems := celParser().Parse(source)
	if all := problems.GetErrors(); len(all) > 0 {
		// Whatever follows the first is the parser's guess at a repair.
		offset, _ := source.LocationOffset(all[0].Location)
		return nil, Errors{explainCEL([]rune(text), int(offset), all[0].Message)}
	}
	return celTree{tree.SourceInfo()}.node(tree.Expr()), nil
}

var sqlWordsInCEL = map[string]string{
	"AND": "&&", "OR": "||", "NOT": "!", "IS": "== null or != null", "IN": "in [...]",
	"LIKE": "contains, startsWith, endsWith or matches", "BETWEEN": ">= and <=",
}

var leadingWord = lazy.Regexp(`^(\w+|\S)`)

// explainCEL puts a message of cel-go's parser into plain words.
func explainCEL(text []rune, offset int, message string) Error {
	offset = min(max(offset, 0), len(text))
	found := leadingWord().FindString(string(text[offset:]))
	instead, isSQL := sqlWordsInCEL[strings.ToUpper(found)]
	switch {
	case strings.Contains(message, "recursion"):
		message = tooDeep
	case strings.HasPrefix(message, "reserved identifier"):
		message = fmt.Sprintf("%s is a reserved word in CEL; write row[%q] for the column", found, found)
	case strings.HasPrefix(message, "invalid") && strings.HasSuffix(message, "literal"):
		message = "this number is too large"
	case found == "":
		message = "the filter ends too soon: a value or a closing bracket is missing"
	case strings.Contains(message, "token recognition") && (found == `"` || found == "'"):
		message = `this string is not closed, or has an unknown escape; write \\ for a backslash`
	case found == "=" || found == "&" || found == "|":
		message = fmt.Sprintf("CEL writes %s%[1]s, not %[1]s; a filter is all CEL or all SQL", found)
	case text[offset] > unicode.MaxASCII && unicode.IsLetter(text[offset]):
		message = `a bare name in CEL is plain ASCII; write row["..."] for this column`
	case isSQL:
		message = fmt.Sprintf("CEL writes %s, not %s; a filter is all CEL or all SQL", instead, found)
	default:
		message = fmt.Sprintf("%q is not expected here", found)
	}
	return Error{offset, message}
}

type celTree struct{ positions *ast.SourceInfo }

func (t celTree) node(e ast.Expr) *Node {
	span, _ := t.positions.GetOffsetRange(e.ID())
	offset := int(span.Start)
	switch e.Kind() {
	case ast.LiteralKind:
		return celLiteral(offset, e)
	case ast.IdentKind:
		if e.AsIdent() == "now" {
			return leaf(Now, offset, "")
		}
		return leaf(Name, offset, e.AsIdent())
	case ast.ListKind:
		return branch(List, offset, "", "", t.nodes(e.AsList().Elements())...)
	case ast.CallKind:
		return t.call(offset, e.AsCall())
	case ast.SelectKind:
		if e.AsSelect().Operand().AsIdent() == "row" {
			return leaf(RowKey, offset+1, e.AsSelect().FieldName())
		}
		if column := t.node(e.AsSelect().Operand()); column.isColumn() {
			return member(column, e.AsSelect().FieldName())
		}
		return invalid(offset, nil, "only a column has keys; write x.f() to call a function")
	default:
		return invalid(offset, nil, "a filter cannot hold a map or a message")
	}
}

func (t celTree) nodes(list []ast.Expr) []*Node {
	nodes := make([]*Node, len(list))
	for i, e := range list {
		nodes[i] = t.node(e)
	}
	return nodes
}

func celLiteral(offset int, e ast.Expr) *Node {
	switch value := e.AsLiteral().(type) {
	case types.Null:
		return leaf(Null, offset, "")
	case types.Bool:
		return leaf(Bool, offset, strconv.FormatBool(bool(value)))
	case types.String:
		return leaf(String, offset, string(value))
	case types.Int:
		return integer(offset, int64(value))
	case types.Uint:
		return &Node{Kind: Integer, Offset: offset, Number: new(big.Rat).SetUint64(uint64(value))}
	case types.Double:
		return number(offset, strconv.FormatFloat(float64(value), 'e', -1, 64))
	}
	return invalid(offset, nil, "a filter cannot hold bytes")
}

func (t celTree) call(offset int, call ast.CallExpr) *Node {
	name, args := call.FunctionName(), t.nodes(call.Args())
	if name == operators.Index {
		if args[0].Kind == Name && args[0].Text == "row" && args[1].Kind == String {
			return leaf(RowKey, args[1].Offset, args[1].Text)
		}
		if args[0].isColumn() && args[1].Kind == String {
			return member(args[0], args[1].Text)
		}
		return invalid(offset, nil, `square brackets after a name are only for row["column name"] and column["key"]`)
	}
	if name == operators.Conditional {
		return branch(Call, offset, name, "? :", args...)
	}
	if symbol, isOperator := operators.FindReverse(name); isOperator {
		return operation(offset, name, symbol, args...)
	}
	// The parser places a call at its opening bracket.
	offset = max(offset-len(name), 0)
	known := celFunctions
	if call.IsMemberFunction() {
		known, args = celMethods, append([]*Node{t.node(call.Target())}, args...)
	}
	switch {
	case slices.Contains(known, name):
		return function(offset, name, name, args...)
	case slices.Contains(celMethods, name):
		return invalid(offset, args, "CEL writes this as x.%s(...)", name)
	case name == "has":
		return invalid(offset, nil, "a filter has no function has; write x != null")
	case name == "now":
		return invalid(offset, nil, "CEL writes now without brackets")
	}
	return invalid(offset, nil, "a filter has no function %s%s", name, checks.DidYouMean(name, slices.Concat(celFunctions, celMethods)))
}
