package dialects

import (
	"cmp"
	"regexp"
	"strings"
)

// Type is what rowcall makes of a column's type. Each is also its own neutral name in a table's columns key.
type Type string

// The types.
const (
	Other   Type = "other" // it can only be tested for NULL, or looked into
	Empty   Type = "empty" // a file's column with no values, which takes the type that its use needs
	Bool    Type = "bool"
	Integer Type = "int"
	Float   Type = "float"
	Decimal Type = "decimal"
	String  Type = "string"
	UUID    Type = "uuid"
	Enum    Type = "enum"
	Date    Type = "date"
	Wall    Type = "naive"   // a timestamp without a zone
	Instant Type = "instant" // a timestamp with one
)

// AllTypes lists every Type.
var AllTypes = []Type{Other, Empty, Bool, Integer, Float, Decimal, String, UUID, Enum, Date, Wall, Instant}

// IsTime reports whether rows can be dated by a column of this type.
func (t Type) IsTime() bool { return t == Date || t == Wall || t == Instant }

// IsNumber reports whether a column of this type can be summed.
func (t Type) IsNumber() bool { return t == Integer || t == Float || t == Decimal }

var typeArguments = regexp.MustCompile(`(?s)\s*\(.*\)`)

// TypeName returns one of the engine's types, such as "TIMESTAMP(3) WITH TIME ZONE", as Types lists it.
func (d *Dialect) TypeName(native string) string {
	name := strings.ToLower(strings.TrimSpace(native))
	if d.Unwrap != nil {
		name = d.Unwrap(name)
	}
	if strings.Contains(name, "(") {
		name = typeArguments.ReplaceAllString(name, "")
	}
	return name
}

// TypeOf classifies one of the engine's types. For one that the dialect does not list, it returns Other and false.
func (d *Dialect) TypeOf(native string) (Type, bool) {
	t, ok := d.Types[d.TypeName(native)]
	return cmp.Or(t, Other), ok
}

// TypeNames builds a Dialect's Types from comma-separated names.
func TypeNames(names map[Type]string) map[string]Type {
	types := map[string]Type{}
	for t, list := range names {
		for name := range strings.SplitSeq(list, ",") {
			types[strings.TrimSpace(name)] = t
		}
	}
	return types
}
