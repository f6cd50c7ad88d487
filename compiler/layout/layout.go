// Package layout writes a statement for people to read: named steps, a clause on each line, and plain names.
// squirrel builds each SELECT, with a placeholder for every expression, and the dialect renders those in place.
package layout

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"

	sq "github.com/Masterminds/squirrel"

	d "github.com/rowcall/rowcall/dialects"
)

// Table stands in a FROM for the table that is read.
const Table = "<table>"

// listWidth is the length past which the columns of a SELECT get a line each.
const listWidth = 100

// Column is one column of a SELECT. An empty name leaves it unnamed.
type Column struct {
	Name  string
	Value d.Expr
}

// As names a value.
func As(value d.Expr, name string) Column { return Column{name, value} }

// Ref reads the column in a later step.
func (c Column) Ref() d.Expr { return d.Word(c.Name) }

// Carried passes the column on in a later step.
func (c Column) Carried() Column { return Column{Value: c.Ref()} }

// Refs reads some columns in a later step.
func Refs(columns []Column) (refs []d.Expr) {
	for _, name := range Names(columns) {
		refs = append(refs, d.Word(name))
	}
	return refs
}

// Carried passes some columns on in a later step.
func Carried(columns []Column) (carried []Column) {
	for _, ref := range Refs(columns) {
		carried = append(carried, Column{Value: ref})
	}
	return carried
}

// Select starts a SELECT from the product of some steps. A WHERE or HAVING whose condition is zero is left out.
func Select(columns []Column, from ...string) sq.SelectBuilder {
	query := sq.Select().Column("?", columns)
	if len(from) == 0 {
		return query
	}
	return query.From(strings.Join(from, " CROSS JOIN "))
}

// Writer lays out one statement.
type Writer struct {
	*d.Relation
	read  []*d.Relation // its own first
	steps []step
	taken map[string]bool
}

type step struct {
	name  string
	parts []sq.Sqlizer
}

// NewWriter starts a statement that reads a relation.
func NewWriter(relation *d.Relation) *Writer {
	w := &Writer{Relation: relation, taken: map[string]bool{}}
	w.Reading(relation)
	return w
}

// Reading returns what stands in a FROM for a relation of the same source. Call it before naming anything.
func (w *Writer) Reading(relation *d.Relation) string {
	if !slices.Contains(w.read, relation) {
		// A step would hide a table of its name, and in ClickHouse an alias hides a column.
		w.read, w.taken[strings.ToLower(strings.Trim(relation.From, `"`))] = append(w.read, relation), true
		for _, column := range relation.Columns {
			w.taken[strings.ToLower(column.Name)] = true
		}
		if relation.IsQuery {
			for _, word := range notInWords.Split(strings.ToLower(relation.From), -1) {
				w.taken[word] = true
			}
		}
	}
	if i := slices.Index(w.read, relation); i > 0 {
		return fmt.Sprintf("<table %d>", i)
	}
	return Table
}

var notInWords = regexp.MustCompile(`\W+`)

// Name returns a name for a column that nothing else in the statement has.
func (w *Writer) Name(wanted string) string {
	name := wanted
	for n := 2; w.taken[name]; n++ {
		name = fmt.Sprintf("%s_%d", wanted, n)
	}
	w.taken[name] = true
	return name
}

var notInNames = regexp.MustCompile(`[^a-z0-9]+`)

// Stem turns a check's id into the start of a name that needs no quotes.
func Stem(id string) string {
	stem := strings.Trim(fmt.Sprintf("%.32s", notInNames.ReplaceAllString(strings.ToLower(id), "_")), "_")
	if stem == "" || stem[0] <= '9' {
		return strings.TrimSuffix("check_"+stem, "_")
	}
	return stem
}

// Step adds the UNION ALL of some queries as a step, and returns its name.
func (w *Writer) Step(wanted string, parts ...sq.Sqlizer) string {
	w.steps = append(w.steps, step{w.Name(wanted), parts})
	return w.steps[len(w.steps)-1].name
}

// TakeLast removes the last step, which is one SELECT, so that it can end the statement.
func (w *Writer) TakeLast() sq.SelectBuilder {
	last := w.steps[len(w.steps)-1]
	w.steps = w.steps[:len(w.steps)-1]
	return last.parts[0].(sq.SelectBuilder)
}

// Finish returns the statement.
func (w *Writer) Finish(final sq.SelectBuilder) string {
	var with []string
	for _, step := range w.steps {
		parts := make([]string, len(step.parts))
		for i, part := range step.parts {
			parts[i] = w.write(part)
		}
		body := strings.Join(parts, d.LineBreak+"UNION ALL"+d.LineBreak)
		with = append(with, step.name+" AS ("+d.Indented(d.LineBreak+body)+d.LineBreak+")")
	}
	sql := w.write(final)
	if with != nil {
		sql = "WITH " + strings.Join(with, ", ") + d.LineBreak + sql
	}
	return strings.ReplaceAll(sql, d.LineBreak, "\n")
}

var clauseStart = regexp.MustCompile(` (FROM|CROSS JOIN|WHERE|GROUP BY|HAVING|ORDER BY|LIMIT|OFFSET) `)

// write lays out what squirrel built. That holds no user's text until its placeholders are filled.
func (w *Writer) write(query sq.Sqlizer) string {
	skeleton, args, err := query.ToSql()
	if err != nil {
		panic(err) // only of a SELECT with no columns
	}
	var lines []string
	for clause := range strings.SplitSeq(clauseStart.ReplaceAllString(skeleton, "\n$1 "), "\n") {
		before, after, hasValue := strings.Cut(clause, "?")
		if !hasValue {
			lines = append(lines, w.withTable(clause))
			continue
		}
		if columns, isList := args[0].([]Column); isList {
			lines = append(lines, w.selectList(columns))
		} else if value := args[0].(d.Expr); !value.IsZero() {
			lines = append(lines, before+d.Indented(w.Dialect.RenderLines(value))+after)
		}
		args = args[1:]
	}
	return strings.Join(lines, d.LineBreak)
}

func (w *Writer) withTable(clause string) string {
	for _, relation := range w.read {
		if before, after, reads := strings.Cut(clause, w.Reading(relation)); reads {
			return before + relation.From + after
		}
	}
	return clause
}

func (w *Writer) selectList(columns []Column) string {
	texts := make([]string, len(columns))
	for i, column := range columns {
		if texts[i] = w.Dialect.RenderLines(column.Value); column.Name != "" {
			texts[i] += " AS " + column.Name
		}
	}
	if line := strings.Join(texts, ", "); len(line) <= listWidth {
		return "SELECT " + line
	}
	return "SELECT" + d.Indented(d.LineBreak+strings.Join(texts, ","+d.LineBreak))
}

// Names returns the names that the columns have in the next step.
func Names(columns []Column) []string {
	names := make([]string, len(columns))
	for i, column := range columns {
		names[i] = cmp.Or(column.Name, column.Value.Text)
	}
	return names
}

// Comment returns text as a line of SQL comment. Characters that could end it, or that
// a tool which splits scripts would take for quotes or for a statement's end, are replaced.
func Comment(text string) string {
	return "-- " + strings.Map(func(r rune) rune {
		if r == '\'' {
			return '’'
		}
		if !unicode.IsPrint(r) || strings.ContainsRune("\"`;\\", r) {
			return '_'
		}
		return r
	}, text) + "\n"
}
