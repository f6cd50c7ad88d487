package dialects

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"time"

	"github.com/rowcall/rowcall/checks"
	"github.com/rowcall/rowcall/checks/measure"
)

// Relation is what an engine says of a table, a view or a set of files.
type Relation struct {
	Dialect *Dialect
	// FullName identifies it within its source, whatever the host: database.schema.table, or a file's path as configured.
	FullName string
	// From is the SQL that reads it: a quoted name, its merged rows in ClickHouse, or a file reader.
	From    string
	Columns []Column

	// MaySkip is set where a time range may read less than everything even on a column that is not Indexed:
	// views, and storage that keeps minima and maxima by block.
	MaySkip bool
	// IsQuery is set where From holds a user's query.
	IsQuery bool
	// KnowsCount is set where count(*) with no filter reads only metadata.
	KnowsCount bool
	// Presumed is set where the columns are typed from a sample, and From fails on any row that does not bear it out.
	Presumed bool
	// IsGuessed is set where the types come from the values, as in CSV and JSON files.
	IsGuessed bool
	// Modified holds the modification time of each of its files.
	Modified []time.Time
	// LikelyFormats has, by name, the time_format that a sample suggests for a field that needs one.
	LikelyFormats map[string]string

	table *checks.Table // set by Configured
}

// OfQuery returns the relation that a table's query is, without its columns. Its name changes with its text.
func (d *Dialect) OfQuery(query string) *Relation {
	// The line end closes a comment.
	return &Relation{Dialect: d, FullName: QueryName(query), From: "(\n" + query + "\n) AS query", IsQuery: true, MaySkip: true}
}

// QueryName is the FullName of a query.
func QueryName(query string) string { return fmt.Sprintf("query %.8x", sha256.Sum256([]byte(query))) }

// Column finds the column that a config means: see Dialect.Resolve. Where none has the name, its dots lead into
// JSON, structs and maps, as in payload.kind or "Raw Event"."a key".
func (r *Relation) Column(written string) (Column, error) {
	column, err := r.find(written)
	if column.bare != nil {
		column = r.configure(column)
	}
	return column, err
}

func (r *Relation) find(written string) (Column, error) {
	column, err := r.whole(written)
	if err == nil {
		return column, nil
	}
	parts := splitAtDots(written)
	for n := len(parts) - 1; n > 0; n-- {
		if outer, missing := r.whole(strings.Join(parts[:n], ".")); missing == nil {
			return r.inside(outer, parts[n:])
		}
	}
	if len(parts) > 1 {
		if _, missing := r.whole(parts[len(parts)-1]); missing == nil {
			err = fmt.Errorf("there is no column %q; write a column's name alone, without its table", unquoted(parts[0]))
		}
	}
	return Column{}, err
}

func (r *Relation) whole(written string) (Column, error) {
	names := make([]string, len(r.Columns))
	for i, column := range r.Columns {
		names[i] = column.Name
	}
	i, err := r.Dialect.Resolve("column", written, names)
	if err != nil {
		return Column{}, err
	}
	return r.Columns[i], nil
}

// Resolve returns the index of the name that written means. In double quotes it is exact. Bare, it is what the
// engine would pick, or else the only name that matches apart from case and surrounding spaces.
// The error calls the thing sought by the given noun.
func (d *Dialect) Resolve(noun, written string, names []string) (int, error) {
	sought, exact := Unquote(written)
	folded := d.Exact(written)
	var near []int
	for i, name := range names {
		if name == folded {
			return i, nil
		}
		if !exact && strings.EqualFold(strings.TrimSpace(name), strings.TrimSpace(sought)) {
			near = append(near, i)
		}
	}
	switch len(near) {
	case 0:
		return 0, fmt.Errorf("there is no %s %q%s", noun, sought, checks.DidYouMean(sought, names))
	case 1:
		return near[0], nil
	}
	return 0, fmt.Errorf("the %s %q could be %q or %q; put the exact name in double quotes", noun, sought, names[near[0]], names[near[1]])
}

// Exact returns the name that the engine looks for.
func (d *Dialect) Exact(written string) string {
	name, exact := Unquote(written)
	if exact {
		return name
	}
	return d.Fold(name)
}

// Unquote strips the double quotes of an exact name, and reports whether it had them.
func Unquote(written string) (name string, exact bool) {
	name = measure.Unquoted(written)
	return name, name != written
}

var namePart = regexp.MustCompile(`^\s*("(?:[^"]|"")+"|[^".]*[^".\s])\s*(\.|$)`)

// SplitName splits a table's name at its dots into at most three parts, which keep their quotes.
func SplitName(written string) ([]string, error) {
	if parts := splitAtDots(written); 1 <= len(parts) && len(parts) <= 3 {
		return parts, nil
	}
	return nil, errors.New(`a table's name is up to three names joined by dots, such as shop.orders or shop."Order Lines"`)
}

// splitAtDots returns nil for what is not names joined by dots.
func splitAtDots(written string) (parts []string) {
	for {
		match := namePart.FindStringSubmatch(written)
		if match == nil {
			return nil
		}
		if parts, written = append(parts, match[1]), written[len(match[0]):]; match[2] == "" {
			return parts
		}
	}
}

var bareName = regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_]*$`)

// JoinName writes the exact parts of a name as a config would. Empty ones are left out.
func (d *Dialect) JoinName(exact []string) string {
	var parts []string
	for _, part := range exact {
		switch {
		case part == "":
		case !bareName.MatchString(part) || d.Fold(part) != part:
			parts = append(parts, DoubleQuote(part))
		case d.Fold(strings.ToLower(part)) == part:
			parts = append(parts, strings.ToLower(part))
		default:
			parts = append(parts, part)
		}
	}
	return strings.Join(parts, ".")
}

// Qualify quotes exact names and joins them with dots.
func (d *Dialect) Qualify(names ...string) string {
	quoted := make([]string, len(names))
	for i, name := range names {
		quoted[i] = d.QuoteName(name)
	}
	return strings.Join(quoted, ".")
}

// Declared returns the type that a column can be expected to keep. A guessed one is wide, since whole numbers
// may be followed by fractions, and is empty while there are no values to guess from.
func (r *Relation) Declared(column Column) string {
	switch {
	case column.Type == Empty:
		return ""
	case !r.IsGuessed:
		return column.Stored().Native
	case column.Type.IsNumber():
		return "number"
	case column.Type.IsTime():
		return "time"
	}
	return string(column.Type)
}
