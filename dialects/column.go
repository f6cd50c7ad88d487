package dialects

import (
	"cmp"
	"fmt"
	"math/big"
	"slices"
	"time"

	"github.com/rowcall/rowcall/checks"
	"github.com/rowcall/rowcall/checks/calendar"
)

// Column is one column of a Relation, or a value inside one.
type Column struct {
	Name   string // exactly as the engine has it
	Type   Type   // of its Value
	Native string // the engine's own name for the type that is stored
	// Indexed is set where the column leads an index or sort key, or partitions the table.
	Indexed bool
	// Format is the time_format by which a number or text is read as a time.
	Format string
	// IsLoose is set for text inside a column. It may stand for a number, a boolean or a time: see Relation.Loosely.
	IsLoose bool
	// IsNameless is set for a file's column under a blank header cell, as after a trailing separator. No rule takes it unasked.
	IsNameless bool

	storedType Type          // where it has a Format
	table      *checks.Table // whose zones and null_values apply
	// Inside a column: its SQL, that of its JSON if it is in some, and the keys in which letter case counts.
	bare, document *Expr
	keys           string
}

// Stored returns the column without its Format.
func (c Column) Stored() Column {
	if c.Format != "" {
		c.Type, c.Format = c.storedType, ""
	}
	return c
}

// Bare is the column, or the value inside one, as it is stored.
func (c Column) Bare() Expr {
	if c.bare != nil {
		return *c.bare
	}
	return Name(c.Name)
}

// IsConverted reports whether a time_format or null_values stands between what is stored and the column's Value.
func (c Column) IsConverted() bool { return c.Format != "" || len(c.marks()) > 0 }

// SortsByTime reports whether, of two stored values, the greater is the later.
func (c Column) SortsByTime() bool { return c.storedType != String || c.Type == Date }

// Conversion describes that, for the names of stored series. It is empty for a plain column.
func (c Column) Conversion() (text string) {
	if c.keys != "" {
		text = " at " + c.keys
	}
	if c.Format != "" {
		text += " as " + c.Format
	}
	if c.Format == checks.ISO {
		text += fmt.Sprint(" in ", c.table.StoredZone)
	}
	if len(c.marks()) > 0 {
		text += fmt.Sprintf(" without %q", c.table.NullValues)
	}
	return text
}

// Configured returns the relation as a table's time_format and null_values have it read. One format for the whole
// table is that of its checks' fields.
func (r *Relation) Configured(table *checks.Table) *Relation {
	configured := *r
	configured.table, configured.Columns = table, slices.Clone(r.Columns)
	for i, column := range r.Columns {
		configured.Columns[i] = configured.configure(column.Stored())
	}
	return &configured
}

func (r *Relation) configure(column Column) Column {
	if column.table = r.table; r.table == nil {
		return column
	}
	names := func(written string) bool {
		found, err := r.find(written)
		return err == nil && found.Name == column.Name
	}
	for _, own := range r.table.ColumnFormats {
		if names(own.Column) {
			return column.formatted(own.Format)
		}
	}
	if (r.table.TimeFormat != "" || column.IsLoose) && slices.ContainsFunc(r.table.Checks, func(c *checks.Check) bool { return c.Field != "" && names(c.Field) }) {
		return r.dated(column)
	}
	return column
}

// Field is Column for the one that dates rows, to which the table's one time_format applies whoever names it.
func (r *Relation) Field(written string) (Column, error) {
	column, err := r.Column(written)
	return r.dated(column), err
}

// dated applies the table's one format. Inside a column, times are ISO 8601 unless that says otherwise.
func (r *Relation) dated(column Column) Column {
	if column.table = cmp.Or(r.table, &checks.Table{Zone: time.UTC}); column.IsLoose {
		return column.formatted(column.table.TimeFormat).formatted(checks.ISO)
	}
	return column.formatted(column.table.TimeFormat)
}

// formatted leaves alone a column that the format cannot be about, such as one of real times.
func (c Column) formatted(name string) Column {
	if name == "%s" {
		name = checks.Unix
	}
	if f, isKnown := timeFormats[name]; isKnown && (c.Type == String || c.Type.IsNumber() && f.dash == "") {
		c.storedType, c.Type, c.Format = c.Type, f.result, name
	}
	return c
}

// Value reads a column as checks, filters and groups take it: with its time_format and null_values applied.
func (r *Relation) Value(column Column) Expr {
	value, hasValue := r.Dialect.parsed(column)
	return If(hasValue, value)
}

// Newest is the aggregate that finds a time column's latest Value among the rows for which a condition holds.
// That or the WHERE must compare the Value, and so leave out marks and raise on what is no time.
// Where what is stored sorts as its times do, it reads only the greatest, so that an index can find that.
func (r *Relation) Newest(column Column, condition Expr) Expr {
	if !column.IsConverted() || !column.SortsByTime() {
		return Max.Of(If(condition, r.Value(column)))
	}
	greatest := Max.Of(If(condition, column.Bare()))
	value, _ := r.Dialect.parsed(column)
	return value.Replacing(column.Bare(), greatest)
}

// stored reads a column that has no format, in a type that compares alike on every engine.
func (d *Dialect) stored(column Column) Expr {
	value := column.Bare()
	switch unpadded := Unpadded(d.TypeName(column.Native)); {
	case column.Type == Wall || column.Type == Instant:
		return d.TimeColumn(column)
	case column.Type == UUID || column.Type == Enum:
		return ToText.Of(value)
	case column.Type == String && d.Spells(unpadded):
		return unpadded.Of(value)
	}
	return value
}

// isMark is the condition that a column holds one of its table's null_values. It is zero if it can hold none.
func (d *Dialect) isMark(column Column) Expr {
	var equalities []Expr
	for _, mark := range column.marks() {
		equalities = append(equalities, Equal.Of(d.stored(column.Stored()), mark))
	}
	return Any(equalities...)
}

// marks returns the null_values that are values of the type that is stored.
func (c Column) marks() (literals []Expr) {
	if c.table == nil {
		return nil
	}
	for _, text := range c.table.NullValues {
		if literal := c.mark(text); !literal.IsZero() {
			literals = append(literals, literal)
		}
	}
	return literals
}

func (c Column) mark(text string) Expr {
	switch stored := c.Stored().Type; {
	case stored == String || stored == Enum || stored == UUID:
		return Text(text)
	case stored.IsNumber() && numberText().MatchString(text):
		number, _ := new(big.Rat).SetString(text)
		places, _ := number.FloatPrec()
		// 00000000 is no date, but it must not take the 0 out of every amount.
		if plain := number.FloatString(places); plain == text || c.Format != "" {
			return Word(plain)
		}
	case stored.IsTime():
		for _, layout := range []string{time.DateOnly, time.DateTime, "2006-01-02T15:04:05", time.RFC3339} {
			if at, err := time.Parse(layout, text); err == nil && (stored != Date || layout == time.DateOnly) {
				return map[Type]Expr{Date: DateOf(calendar.Date(at.Date())), Wall: WallTime(at), Instant: InstantAt(at)}[stored]
			}
		}
	}
	return Expr{}
}
