package checks

import (
	"fmt"
	"slices"
)

// Selector narrows a command to some checks. A check must match one entry of each list that is not empty.
type Selector struct{ Tables, Checks, Tags []string }

// IsEmpty reports whether the selector takes in every check.
func (s Selector) IsEmpty() bool { return len(s.Tables)+len(s.Checks)+len(s.Tags) == 0 }

// Matches reports whether the selector takes in a check, whatever its state.
func (s Selector) Matches(c *Check) bool {
	return admits(s.Tables, c.Table.Key) && admits(s.Checks, c.ID) && admits(s.Tags, c.Tags...)
}

func admits[T comparable](wanted []T, has ...T) bool {
	return len(wanted) == 0 || slices.ContainsFunc(has, func(name T) bool { return slices.Contains(wanted, name) })
}

// ErrNoCheck and ErrNoTable mean that a command has nothing to work on. They wrap Diagnostics.
var (
	ErrNoCheck = fmt.Errorf("%w", Diagnostics{{Message: "the config has no active check, so nothing would be checked"}})
	ErrNoTable = fmt.Errorf("%w", Diagnostics{{Message: "the config has no table"}})
)

// Select returns the active checks that match, in config order. It is an error, of type Diagnostics,
// if an entry of the selector, or the selector as a whole, matches no active check; ErrElsewhere if they all run elsewhere.
func (c *Config) Select(s Selector) ([]*Check, error) {
	mistakes := c.UnknownNames(s)
	if len(mistakes) > 0 {
		return nil, mistakes
	}
	isIdle := func(s Selector) bool { return len(c.Active(s)) == 0 && !c.Elsewhere(s) }
	for _, key := range s.Tables {
		if isIdle(Selector{Tables: []string{key}}) {
			mistakes = append(mistakes, Diagnostic{Message: fmt.Sprintf("the table %q has no active check", key)})
		}
	}
	for _, id := range s.Checks {
		if check := c.Check(id); check.State != Active {
			mistakes = append(mistakes, Diagnostic{Message: fmt.Sprintf("the check %q has status %s, and only active checks run", id, check.State)})
		}
	}
	for _, tag := range s.Tags {
		if isIdle(Selector{Tags: []string{tag}}) {
			mistakes = append(mistakes, Diagnostic{Message: fmt.Sprintf("only draft or archived checks have the tag %q", tag)})
		}
	}
	if len(mistakes) > 0 {
		return nil, mistakes
	}
	selected := c.Active(s)
	if len(selected) == 0 && c.Elsewhere(s) {
		return nil, ErrElsewhere
	}
	if len(selected) == 0 && s.IsEmpty() {
		return nil, ErrNoCheck
	}
	if len(selected) == 0 {
		return nil, Diagnostics{{Message: "no active check matches the tables, checks and tags together"}}
	}
	return selected, nil
}

// SelectTables returns the tables that match, in config order. A table needs no checks to match,
// unless the selector names checks or tags. Errors are as for Select.
func (c *Config) SelectTables(s Selector) ([]*Table, error) {
	if len(s.Checks)+len(s.Tags) == 0 {
		if mistakes := c.UnknownNames(s); len(mistakes) > 0 {
			return nil, mistakes
		}
		return slices.DeleteFunc(slices.Clone(c.Tables), func(t *Table) bool { return !admits(s.Tables, t.Key) }), nil
	}
	selected, err := c.Select(s)
	var tables []*Table
	for _, check := range selected {
		tables = append(tables, check.Table)
	}
	return slices.Compact(tables), err
}

// Of returns a table's checks that run and that match, in config order.
func (s Selector) Of(t *Table) (selected []*Check) {
	for _, check := range t.Checks {
		if check.Runs() && s.Matches(check) {
			selected = append(selected, check)
		}
	}
	return selected
}

// Positions returns the place of each check in the config, by id.
func (c *Config) Positions() map[string]int {
	position := map[string]int{}
	for _, table := range c.Tables {
		for _, check := range table.Checks {
			position[check.ID] = len(position)
		}
	}
	return position
}

// Sort puts results in config order.
func (c *Config) Sort(results []Result) {
	position := c.Positions()
	slices.SortStableFunc(results, func(a, b Result) int { return position[a.Check] - position[b.Check] })
}

// Table returns the table that has the given key, or nil.
func (c *Config) Table(key string) *Table {
	if i := slices.IndexFunc(c.Tables, func(t *Table) bool { return t.Key == key }); i >= 0 {
		return c.Tables[i]
	}
	return nil
}

// Check returns the check that has the given id, whatever its state, or nil.
func (c *Config) Check(id string) *Check {
	for _, t := range c.Tables {
		if i := slices.IndexFunc(t.Checks, func(check *Check) bool { return check.ID == id }); i >= 0 {
			return t.Checks[i]
		}
	}
	return nil
}

// Active returns the active checks that match, in config order. Unlike Select, it does not mind if there are none.
func (c *Config) Active(s Selector) (selected []*Check) {
	for _, t := range c.Tables {
		selected = append(selected, s.Of(t)...)
	}
	return selected
}

// UnknownNames reports the entries of a selector that name nothing in the config.
func (c *Config) UnknownNames(s Selector) (mistakes Diagnostics) {
	var known Selector
	for _, t := range c.Tables {
		known.Tables = append(known.Tables, t.Key)
		for _, check := range t.Checks {
			known.Checks, known.Tags = append(known.Checks, check.ID), append(known.Tags, check.Tags...)
		}
	}
	find := func(message string, wanted, known []string) {
		for _, name := range wanted {
			if !slices.Contains(known, name) {
				mistakes = append(mistakes, Diagnostic{Message: fmt.Sprintf("%s %q%s", message, name, DidYouMean(name, known))})
			}
		}
	}
	find("the config has no table", s.Tables, known.Tables)
	find("no check has the id", s.Checks, known.Checks)
	find("no check has the tag", s.Tags, known.Tags)
	return mistakes
}
