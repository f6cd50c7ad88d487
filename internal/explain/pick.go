package explain

import (
	"cmp"
	"context"
	"math"
	"regexp"
	"slices"

	"github.com/rowcall/rowcall/checks/calendar"
	"github.com/rowcall/rowcall/compiler"
	d "github.com/rowcall/rowcall/dialects"
	"github.com/rowcall/rowcall/internal/english"
	"github.com/rowcall/rowcall/internal/lazy"
	"github.com/rowcall/rowcall/runner/fetch"
)

// What a sample must show of a column.
const (
	idealValues  = 12
	maxValues    = 300
	maxNumbers   = 30 // a number with more values is more likely a quantity than a code
	leastRepeats = 5  // rows for each value
	longestLabel = 48 // characters
)

// The patterns match a name in snake case.
var (
	// A name that ends so sorts things into kinds, whatever it says before: address_type, user_country, event_name.
	kindName = lazy.Regexp(`(^|_)(type|kind|status|tier|segment|category|class|group|role|plan|method|channel|country|region|` +
		`(event|app|service|source|country|region|channel|category|product|plan|store|shop|station|status|type)_name|` +
		`(tenant|org|organi[sz]ation|workspace|partner|merchant|store|shop|site|branch|app|source|region|country|channel|category|type)_(id|key))$`)
	personalName = lazy.Regexp(`name$|mail|phone|address|passw|birth|(^|_)(name|first|last|nick|mobile|tel|fax|addr|street|city|zip|zipcode|postcode|postal|ip|` +
		`dob|age|gender|sex|race|ethnicity|religion|diagnosis|ssn|iban|passport|card|token|secret|login)(_|$)|` +
		`(^|_)(user|customer|client|patient|employee|member|person|author|owner|assignee|agent|manager|contact|sender|recipient|by)$`)
	freeTextName = lazy.Regexp(`(^|_)(comment|note|description|desc|message|msg|text|title|subject|body|remark|summary|feedback|review|query|url)s?$`)
	keyName      = lazy.Regexp(`(^|_)(id|key|uuid|guid|pk|sk|fk|hash|ref|number|num|no)$|^(id|pk|fk)_|(user|customer|order|account|session)id$`)
	// The values of a part of a date differ from week to week, and a quantity is no kind of row.
	quantityName = lazy.Regexp(`(^|_)(year|quarter|month|week|weekday|day|date|dt|hour|minute|time|ts|at|batch|run|partition|` +
		`amount|price|cost|total|qty|quantity|count|cents|salary|score|duration)s?$`)
)

// maySuit judges a column by its type and name alone.
func maySuit(column d.Column) bool {
	name := english.Snake(column.Name)
	matches := func(pattern func() *regexp.Regexp) bool { return pattern().MatchString(name) }
	return column.Type == d.Bool || slices.Contains([]d.Type{d.String, d.Enum, d.Integer}, column.Type) &&
		(matches(kindName) || !slices.ContainsFunc([]func() *regexp.Regexp{personalName, freeTextName, keyName, quantityName}, matches))
}

// Suitable returns the columns that suit as slices, best first: those with a few short values that repeat.
// Keys, quantities, free text and personal data never do.
func Suitable(columns []compiler.Spread) []compiler.Spread {
	columns = slices.DeleteFunc(slices.Clone(columns), func(c compiler.Spread) bool {
		return !maySuit(c.Column) || c.Values < 2 || c.Values > maxValues || c.Type == d.Integer && c.Values > maxNumbers ||
			c.Filled < leastRepeats*c.Values || c.Longest > longestLabel || c.WithAt > 0
	})
	flaw := func(c compiler.Spread) float64 {
		flaw := math.Abs(math.Log(float64(c.Values)/idealValues)) + math.Log(float64(c.Rows)/float64(c.Filled))
		if c.Type == d.Integer {
			flaw += 2
		}
		return flaw
	}
	slices.SortStableFunc(columns, func(a, b compiler.Spread) int { return cmp.Compare(flaw(a), flaw(b)) })
	return columns
}

// Look samples the columns that Suitable might take, from the spans if there are any. A file's Request needs Survey.
func Look(ctx context.Context, table *fetch.Table, probe *compiler.Probe, spans ...calendar.Span) ([]compiler.Spread, error) {
	sample := compiler.Sample{Probe: probe, Spans: spans}
	counter, _ := table.Relation.Column(table.CountField)
	for _, column := range table.Relation.Columns {
		key, err := compiler.BindKey(table.Relation, table.Relation.Dialect.JoinName([]string{column.Name}))
		if err == nil && maySuit(column) && column.Name != counter.Name && column.Name != probe.Time.Name {
			sample.Keys = append(sample.Keys, key)
		}
	}
	if sample.Keys == nil {
		return nil, nil
	}
	rows, err := table.Scan(ctx, sample.SQL(), probe)
	if err != nil {
		return nil, err
	}
	return sample.Read(rows)
}
