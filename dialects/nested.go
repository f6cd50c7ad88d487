package dialects

import (
	"fmt"
	"strings"

	"github.com/rowcall/rowcall/internal/lazy"
)

// Operations that reach inside a column. A document is JSON, in the type that the engine keeps it in.
var (
	DocumentOf     = define("document of", none)      // (struct, map or array)
	DocumentOfText = define("document of text", none) // an error unless the text is JSON or empty
	Member         = define("member", none)           // (document, key): a document, with no text if it lacks the key
	DocumentText   = define("document text", none)    // a string without its quotes, and NULL for null
	// HasElement takes (document, text): whether that is an element's text. It is NULL unless the document is an array.
	HasElement   = define("has element", none)
	DoubleOfText = define("double of text", Call("CAST({0} AS double precision)")) // (a number as JSON writes it)

	// These are spelled only by engines whose types name their parts.
	StructField = define("struct field", none) // (struct, name)
	MapValue    = define("map value", none)    // (map, key): NULL if it lacks the key
	// TimeInDocument takes (JSON column, dotted path), and is spelled where that type turns text into times.
	// It gives such a time as ISO 8601 text with an offset, and is NULL for anything else.
	TimeInDocument = define("time in document", none)
)

// AsDocument is the operation that reads a column of the named type as a document.
// A dialect spells it for the types that need less than DocumentOf.
func AsDocument(typeName string) Op { return Op("document " + typeName) }

// inside finds what some keys lead to within a column.
func (r *Relation) inside(column Column, keys []string) (Column, error) {
	if len(keys) == 0 {
		return column, nil
	}
	d, part := r.Dialect, Column{Name: column.Name + "." + unquoted(keys[0]), table: column.table}
	name, arguments := d.TypeName(column.Native), typeArgumentsOf(column.Native)
	switch {
	case column.Type == Empty:
		part.Type, part.Native, part.bare = Empty, column.Native, new(column.Bare())
		return r.inside(part, keys[1:])
	case (name == "struct" || name == "tuple") && len(arguments) > 0 && d.Spells(StructField):
		names, natives := fieldsOf(arguments)
		i, err := d.Resolve("field", keys[0], names)
		if err != nil {
			return Column{}, fmt.Errorf("in the column %q, %w", column.Name, err)
		}
		part.Name, part.Native, part.bare = column.Name+"."+names[i], natives[i], new(StructField.Of(column.Bare(), Text(names[i])))
	case name == "map" && len(arguments) == 2 && d.kindOf(arguments[0]) == String && d.kindOf(arguments[1]) != Other && d.Spells(MapValue):
		part.Native, part.keys, part.bare = arguments[1], keys[0], new(MapValue.Of(column.Bare(), Text(unquoted(keys[0]))))
	case column.Type != String && column.Type != Other || name == "array" || strings.HasSuffix(name, "]"):
		return Column{}, fmt.Errorf("the column %q is %s, which has no key %q", column.Name, column.Native, unquoted(keys[0]))
	default:
		return r.insideDocument(column, keys), nil
	}
	part.Type = d.kindOf(part.Native)
	part.IsLoose = part.Type == String
	return r.inside(part, keys[1:])
}

func (r *Relation) insideDocument(column Column, written []string) Column {
	document, keys := r.document(column), make([]string, len(written))
	for i, key := range written {
		keys[i] = unquoted(key)
		document = Member.Of(document, Text(keys[i]))
	}
	text, path := DocumentText.Of(document), strings.Join(keys, ".")
	if r.Dialect.Spells(TimeInDocument) && r.Dialect.TypeName(column.Native) == "json" {
		text = Coalesce.Of(TimeInDocument.Of(column.Bare(), Text(path)), text)
	}
	return Column{
		Name: column.Name + "." + path, Type: String, Native: "JSON", IsLoose: true,
		bare: &text, document: &document, keys: fmt.Sprintf("%q", keys), table: column.table,
	}
}

func (r *Relation) document(column Column) Expr {
	switch own := AsDocument(r.Dialect.TypeName(column.Native)); {
	case column.document != nil:
		return *column.document
	case column.Type == String:
		return DocumentOfText.Of(r.Value(column))
	case r.Dialect.Spells(own):
		return own.Of(column.Bare())
	}
	return DocumentOf.Of(column.Bare())
}

// Has is the condition that a column holds an array with an element that is written as the text.
func (r *Relation) Has(column Column, text Expr) Expr { return HasElement.Of(r.document(column), text) }

// Loosely reads a column that IsLoose as a Float, a Bool or an Instant. The first two are NULL where it holds something else.
func (r *Relation) Loosely(column Column, as Type) Expr {
	switch text := r.Value(column); as {
	case Float:
		return If(r.Dialect.matches(text, `-?(0|[1-9][0-9]{0,99})([.][0-9]+)?([eE][+-]?[0-9]{1,2})?`), DoubleOfText.Of(text))
	case Bool:
		return Case.Of(When.Of(Equal.Of(text, Text("true")), True), When.Of(Equal.Of(text, Text("false")), False))
	default:
		return r.Value(r.dated(column))
	}
}

func (d *Dialect) kindOf(native string) Type {
	kind, _ := d.TypeOf(native)
	return kind
}

func unquoted(written string) string {
	name, _ := Unquote(written)
	return name
}

const quotedName = `"(?:[^"]|"")*"|` + "`(?:[^`\\\\]|\\\\.)*`"

var (
	typeToken = lazy.Regexp(`(?s)` + quotedName + `|'(?:[^'\\]|\\.)*'|.`)
	typeField = lazy.Regexp(`(?s)^(` + quotedName + `|[^\s(]+)\s+(.+)`)
)

// typeArgumentsOf returns what stands between the commas of a type such as MAP(VARCHAR, DECIMAL(5, 2)).
func typeArgumentsOf(native string) (arguments []string) {
	_, rest, _ := strings.Cut(strings.TrimPrefix(native, "Nullable("), "(")
	depth, start := 0, 0
	for _, token := range typeToken().FindAllStringIndex(rest, -1) {
		switch text := rest[token[0]:token[1]]; {
		case text == "(":
			depth++
		case text == ")" && depth > 0:
			depth--
		case depth == 0 && (text == "," || text == ")"):
			if arguments, start = append(arguments, strings.TrimSpace(rest[start:token[0]])), token[1]; text == ")" {
				return arguments
			}
		}
	}
	return nil
}

// fieldsOf splits a struct's arguments. It leaves out those that have no name.
func fieldsOf(arguments []string) (names, natives []string) {
	for _, argument := range arguments {
		if field := typeField().FindStringSubmatch(argument); field != nil {
			names, natives = append(names, strings.Trim(unquoted(field[1]), "`")), append(natives, field[2])
		}
	}
	return names, natives
}
