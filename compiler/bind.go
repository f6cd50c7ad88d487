// Package compiler turns queries and column types into SQL, and reads the rows that come back.
// It is pure: it has no connection and no clock, and knows no rule.
package compiler

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/rowcall/rowcall/checks"
	"github.com/rowcall/rowcall/checks/calendar"
	"github.com/rowcall/rowcall/checks/measure"
	"github.com/rowcall/rowcall/compiler/filter"
	"github.com/rowcall/rowcall/compiler/layout"
	d "github.com/rowcall/rowcall/dialects"
)

// Question is a query, and the check that its columns are named after and its mistakes are placed at.
type Question struct {
	measure.Query
	By *checks.Check // nil if no check asks
}

// Questions returns what a check asks.
func Questions(by *checks.Check, queries ...measure.Query) []Question {
	questions := make([]Question, len(queries))
	for i, query := range queries {
		questions[i] = Question{query, by}
	}
	return questions
}

// QuestionsAt returns what some checks need answered at a moment.
func QuestionsAt(moment checks.Moment, some ...*checks.Check) (questions []Question) {
	for _, check := range some {
		questions = append(questions, Questions(check, check.Case(moment).Needs().Queries...)...)
	}
	return questions
}

// Target returns the table that the question is about, when a check of the given one asks it.
func (q Question) Target(own *checks.Table) *checks.Table {
	if q.IsOfOther && q.By.Other.Key != own.Key {
		return q.By.Other
	}
	return own
}

// Stem begins the names of the question's columns.
func (q Question) Stem() string {
	if q.By == nil {
		return "all"
	}
	return layout.Stem(q.By.ID)
}

func (q Question) origin() checks.Origin {
	if q.By == nil {
		return checks.Origin{}
	}
	return q.By.Origin
}

// Probe is a question that fits its table's columns.
type Probe struct {
	Question
	Table    *checks.Table
	Relation *d.Relation

	Time      TimeField // has only a Zone if the query has no field
	Condition d.Expr    // of its filters; zero for all rows
	UsesNow   bool      // in a filter
	Keys      []Key     // of its groups
	Of        []Key     // the columns of its measure
	weight    d.Expr    // the count_field's value; zero to count rows
	meaning   string    // of its filters and its count_field
}

// NotWhole is the error that a statement raises on a count_field that is no count of rows.
const NotWhole = "a value of count_field is not a whole number"

// Bind resolves a question's names and type-checks its filters. In those, now is clock, or if that is zero
// the query's own. The error is checks.Diagnostics.
func Bind(table *checks.Table, relation *d.Relation, question Question, clock d.Expr) (*Probe, error) {
	p := &Probe{Question: question, Table: table, Relation: relation}
	var (
		mistakes checks.Diagnostics
		meanings []string
		err      error
	)
	if p.Time.Zone = table.Zone; p.Field != "" {
		if p.Time, err = bindField(table, relation, p.Query); err != nil {
			mistakes = append(mistakes, p.origin().Diagnose("field", err.Error()))
		}
	}
	if p.Span = p.SpanOf(p.Time.Field); p.DaysOfDates && p.Time.IsDate {
		p.Grain = calendar.Daily
	}
	if p.startsWithRecent() {
		p.Span.From = p.Clock.Add(-recent)
	}
	for _, f := range p.Filters {
		compiled, err := filter.Compile(f.Text, filter.Scope{Relation: relation, Zone: table.Zone, StoredZone: table.StoredZone, Now: p.Now, Clock: clock})
		mistakes = append(mistakes, p.filterMistakes(f, err)...)
		p.Condition, meanings = d.All(p.Condition, compiled.Condition), append(meanings, compiled.Meaning)
		p.UsesNow = p.UsesNow || compiled.UsesNow
	}
	mistakes = append(mistakes, p.bindColumns()...)
	if p.meaning = strings.Join(meanings, " && "); table.CountField != "" && (p.Measure == measure.Rows || p.Measure == measure.Nulls) {
		if err := p.bindWeight(); err != nil {
			mistakes = append(mistakes, table.Origin.Diagnose("count_field", err.Error()))
		}
	}
	for i := 0; i < len(mistakes) && p.IsOfOther; i++ {
		mistakes[i] = p.origin().Diagnose("against", fmt.Sprintf("in the table %q, %s", table.Key, mistakes[i].Message))
	}
	if mistakes != nil {
		return nil, mistakes
	}
	return p, nil
}

// Relations gives the columns of a table, or nil if they are unknown.
type Relations func(*checks.Table) *d.Relation

// BindAll binds what some checks of one table ask at a moment. A question with a mistake is left out,
// and so is one about a table whose columns are unknown.
func BindAll(some []*checks.Check, relations Relations, moment checks.Moment, clock d.Expr) (probes []*Probe, mistakes checks.Diagnostics) {
	for _, question := range QuestionsAt(moment, some...) {
		table := question.Target(question.By.Table)
		if relation := relations(table); relation == nil {
			continue
		} else if probe, err := Bind(table, relation, question, clock); err != nil {
			mistakes = append(mistakes, checks.MistakesIn(err)...)
		} else {
			probes = append(probes, probe)
		}
	}
	return probes, mistakes.Sorted()
}

// FilterSyntax returns the mistakes in the checks' filters that show without knowing any column.
func FilterSyntax(all []*checks.Check) (mistakes checks.Diagnostics) {
	for _, check := range all {
		for _, f := range check.Filters() {
			_, err := filter.Parse(f.Text)
			mistakes = append(mistakes, Question{By: check}.filterMistakes(f, err)...)
		}
	}
	return mistakes
}

func (q Question) filterMistakes(f measure.Filter, err error) (mistakes checks.Diagnostics) {
	found, _ := errors.AsType[filter.Errors](err)
	for _, mistake := range found {
		mistakes = append(mistakes, q.origin().DiagnoseWithin(f.Key, mistake.Offset, mistake.Message))
	}
	return mistakes
}

func (p *Probe) bindWeight() error {
	column, err := p.Relation.Column(p.Table.CountField)
	value := d.Coalesce.Of(p.Relation.Value(column), d.Int(0))
	switch {
	case err != nil:
		return err
	case column.Type == d.Empty:
		p.weight = d.Int(0)
	case column.Type == d.Integer:
		p.weight = d.Summand.Of(value)
	case column.Type.IsNumber():
		isWhole := d.All(d.Equal.Of(value, d.Floor.Of(value)), d.Less.Of(d.Absolute.Of(value), d.Int(math.MaxInt64)))
		p.weight = d.Summand.Of(d.Add.Of(value, d.RaiseIf.Of(d.Not.Of(isWhole), d.Text(NotWhole))))
	default:
		return fmt.Errorf("the column %q is %s, but count_field needs a number", column.Name, column.Native)
	}
	p.meaning = fmt.Sprintf("sum %q%s %s", strings.ToLower(strings.TrimSpace(column.Name)), column.Conversion(), p.meaning)
	return nil
}

// Series names what the probe counts, for the store.
func (p *Probe) Series() checks.Series {
	return checks.Series{Relation: RelationKey(p.Table, p.Relation.FullName), Filter: p.meaning}
}

// Segments names what the probe counts in each segment. It changes with all that could move a row to another.
func (p *Probe) Segments() checks.Series {
	series := p.Series()
	series.Filter = fmt.Sprintf("%s %d by %q %q in %s from %v: %s", p.Grain, p.Measure, p.Time.Name, p.Time.Native, p.Time.Zone, p.Time.Wall, series.Filter)
	series.Filter += p.Time.Conversion() + p.Table.Reading() + p.Table.TimeFormat // Reading leaves out a file's strptime format.
	if p.Keys != nil || p.Of != nil {
		series.Filter += fmt.Sprintf(" of %q by %q", describe(p.Of), describe(p.Keys))
	}
	return series
}

// RelationKey is the name under which the store knows what a table reads: its source's name and its full name.
func RelationKey(table *checks.Table, fullName string) string { return table.Source + ":" + fullName }

// Heading is the comment above a statement: its table, and each of its checks with its rule and bounds.
func Heading(probes []*Probe) string {
	lines := []string{layout.Comment(probes[0].Table.Key)}
	for _, probe := range probes {
		if check := probe.By; check != nil {
			lines = append(lines, layout.Comment(fmt.Sprintf("  %s (%s): %s", check.ID, check.Rule, check.Describe())))
		}
	}
	return strings.Join(slices.Compact(lines), "")
}
