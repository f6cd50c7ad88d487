package checks

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"

	"github.com/rowcall/rowcall/checks/calendar"
	"github.com/rowcall/rowcall/checks/rules"
)

// Severity says whether a failure fails the run.
type Severity string

// The severities.
const (
	SeverityError Severity = "error"
	SeverityWarn  Severity = "warn"
)

// State is a check's status key. Only active checks run.
type State string

// The states.
const (
	Active   State = "active"
	Draft    State = "draft"
	Archived State = "archived"
)

// Check is one rule on one table, with its defaults filled in.
type Check struct {
	rules.Settings
	ID    string
	Table *Table
	// Other is the table that the check is held against, in this one's zone and without checks; nil for most rules.
	Other       *Table
	Description string
	Tags        []string
	Assignee    string
	Severity    Severity
	State       State
	Template    string
	// Environments limits where the check runs. Empty is everywhere.
	Environments []string

	// Inferred marks a check that infer_checks authored. It stands in no file.
	Inferred bool
	Origin   Origin

	own *ownKeys // set by Inherit
}

// Case returns the check as its rule sees it at a moment.
func (c *Check) Case(m Moment) rules.Case {
	at := m.At(c.Table.Zone)
	loaded := at.Add(-c.LateBy)
	if !m.IsExplicit() {
		loaded = at.Add(-c.Wait())
	}
	return rules.Case{Settings: &c.Settings, Table: c.Table.Key, Zone: c.Table.Zone, Holidays: c.Table.Holidays, Clock: m.Clock, At: at, Loaded: loaded}
}

// AllSources stands for a file, or for several sources: what only a token for all sources may see.
const AllSources = "*"

// OtherSource returns the source of the table that the check is held against, or "" unless that differs from its own.
func (c *Check) OtherSource() string {
	if c.Other == nil || c.Other.Source == c.Table.Source {
		return ""
	}
	return cmp.Or(c.Other.Source, AllSources)
}

// Paused says why the check is not judged at all, or is empty.
func (c *Check) Paused() string {
	if !c.Rule.IsVolume || c.Table.TrackVolume {
		return ""
	}
	return fmt.Sprintf("Volume tracking is off for table '%s' (track_volume: false)", c.Table.Key)
}

// Result turns what the check's rule found into its result.
func (c *Check) Result(finding rules.Finding) Result {
	if finding.Status == Fail && c.Severity == SeverityWarn {
		finding.Status = Warn
	}
	var definition string
	if finding.HasHistory || finding.Status.Anomalous() {
		definition = c.Definition()
	}
	return Result{
		Definition: definition, Stamp: c.Stamp(), FromDBT: c.Origin.IsData(), OtherSource: c.OtherSource(),
		Check: c.ID, Table: c.Table.Key, Rule: c.Rule.Name, Finding: finding,
		Severity: c.Severity, Tags: c.Tags, Assignee: c.Assignee, Environment: c.Table.environment, Inferred: c.Inferred,
	}
}

// Skip returns the result of a check that is not judged.
func (c *Check) Skip(m Moment, reason string) Result {
	return c.Result(rules.Finding{Status: Skipped, Message: reason, Day: calendar.DayOf(m.At(c.Table.Zone), c.Table.Zone)})
}

// Unjudged returns the result of a check that could not be judged.
func (c *Check) Unjudged(m Moment, err error) Result {
	result := c.Skip(m, Reason(err))
	result.Status, result.Mistakes, result.Private = Error, MistakesIn(err), Private(err)
	result.Lasting = result.Mistakes != nil || IsLasting(err)
	return result
}

// ByTable groups checks by their table, in order.
func ByTable(all []*Check) (groups [][]*Check) {
	position := map[*Table]int{}
	for _, check := range all {
		i, known := position[check.Table]
		if !known {
			i, position[check.Table], groups = len(groups), len(groups), append(groups, nil)
		}
		groups[i] = append(groups[i], check)
	}
	return groups
}

// Definition changes whenever the check is changed in what it asks.
func (c *Check) Definition() string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%q", append(c.Exclude.Entries(), c.Describe(), c.Filter, c.Table.Zone.String(), c.Table.CountField+c.Table.Reading())))
	return hex.EncodeToString(sum[:8])
}
