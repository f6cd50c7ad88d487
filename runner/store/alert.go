package store

import (
	"crypto/rand"
	"fmt"
	"strings"
	"time"

	"github.com/rowcall/rowcall/checks"
	"github.com/rowcall/rowcall/checks/calendar"
	"github.com/rowcall/rowcall/checks/cause"
	"github.com/rowcall/rowcall/checks/rules"
	"github.com/rowcall/rowcall/internal/lifecycle"
)

// Event is what an alert tells of.
type Event string

// The events.
const (
	AnomalyRaised     Event = "anomaly_raised"
	AnomalyWorsened   Event = "anomaly_worsened" // from warn to error
	AnomalyResolved   Event = "anomaly_resolved" // or discarded, accepted or closed
	TableInaccessible Event = "table_inaccessible"
	CheckErroring     Event = "check_erroring"
)

// Alert is one piece of news. Its JSON is what webhooks receive.
type Alert struct {
	ID          string          `json:"id"` // the same on every route and every try
	Event       Event           `json:"event"`
	At          time.Time       `json:"at"`
	Table       string          `json:"table"`
	Environment string          `json:"environment,omitempty"`
	Check       string          `json:"check,omitempty"`
	Rule        string          `json:"rule,omitempty"`
	Day         calendar.Day    `json:"day,omitzero"`
	Message     string          `json:"message"`
	Severity    checks.Severity `json:"severity"`
	Tags        []string        `json:"tags,omitempty"`
	Assignee    string          `json:"assignee,omitempty"`

	Anomaly        *checks.AnomalyRef `json:"anomaly,omitempty"`
	Count          *int64             `json:"count,omitempty"`
	Before         *int64             `json:"before,omitempty"`
	Baseline       *float64           `json:"baseline,omitempty"`
	Allowed        *rules.Range       `json:"allowed,omitempty"`
	SegmentsFailed int                `json:"segments_failed,omitempty"`
	Segments       []rules.Segment    `json:"segments,omitempty"` // the worst few
	Since          string             `json:"since,omitempty"`    // its first failing day or segment, or else a time
	Change         *lifecycle.Entry   `json:"change,omitempty"`   // what ended it
	Link           string             `json:"link,omitempty"`
	Next           string             `json:"next,omitempty"` // a command
	cause.Found
	*rules.Grouping                       // with only the worst few
	Columns         []rules.ColumnFinding `json:"columns,omitempty"`
	ColumnChanges   []rules.ColumnChange  `json:"column_changes,omitempty"`

	// Checks is set if the alert stands for a whole incident, as in Slack and email. It names all the checks in it.
	Checks []string `json:"checks,omitempty"`
}

// outbox collects a transaction's alerts, addressed to their routes.
type outbox struct {
	routes      []*checks.Route
	now         time.Time
	environment string
	letters     []letter
	publicURL   string
}

type letter struct {
	route string
	alert *Alert
}

// post addresses an alert that is not of an anomaly to the routes that match it.
func (o *outbox) post(alert *Alert, assignees []string) {
	alert.ID, alert.At, alert.Environment = rand.Text(), o.now.UTC(), o.environment
	for _, route := range o.routes {
		if route.Admits(alert.Environment, alert.Severity, alert.Tags, assignees...) {
			o.letters = append(o.letters, letter{route.Name, alert})
		}
	}
}

func (o *outbox) erroring(r *checks.Result, message string) {
	o.post(&Alert{
		Event: CheckErroring, Table: r.Table, Check: r.Check, Rule: r.Rule,
		Message: message, Next: command(o.environment, "run", "--check", r.Check),
		Severity: r.Severity, Tags: r.Tags, Assignee: r.Assignee,
	}, []string{r.Assignee})
}

// inaccessible routes by the table's checks, as their latest results show them, since a table has no tags of its own.
func (o *outbox) inaccessible(table, cause string, latest []Result) {
	var tags, assignees []string
	for i := range latest {
		if r := &latest[i]; r.Table == table {
			tags = append(tags, r.Tags...)
			if r.Assignee != "" {
				assignees = append(assignees, r.Assignee)
			}
		}
	}
	assignees = distinct(assignees)
	o.post(&Alert{
		Event: TableInaccessible, Table: table, Next: command(o.environment, "run", "--table", table),
		Message:  fmt.Sprintf("%d attempts in a row to measure it failed: %s", FailuresToInaccessible, cause),
		Severity: checks.SeverityError, Tags: distinct(tags), Assignee: strings.Join(assignees, ", "),
	}, assignees)
}
