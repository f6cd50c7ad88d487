package checks

import (
	"slices"
	"time"

	"github.com/rowcall/rowcall/checks/calendar"
	"github.com/rowcall/rowcall/checks/cause"
	"github.com/rowcall/rowcall/checks/rules"
)

// Status is the outcome of one evaluation.
type Status = rules.Status

// The statuses.
const (
	Pass      = rules.Pass
	Fail      = rules.Fail
	Warn      = rules.Warn
	Tolerated = rules.Tolerated
	Muted     = rules.Muted
	Skipped   = rules.Skipped
	Error     = rules.Error
)

// Result is what one evaluation of one check found. Its JSON is what the commands print.
type Result struct {
	Check string `json:"check"`
	Table string `json:"table"`
	Rule  string `json:"rule"`
	rules.Finding
	cause.Found // if it raised an anomaly on a table with explain_by

	Severity    Severity    `json:"severity"`
	Tags        []string    `json:"tags,omitempty"`
	Assignee    string      `json:"assignee,omitempty"`
	Environment string      `json:"environment,omitempty"`
	Inferred    bool        `json:"inferred,omitempty"`
	Anomaly     *AnomalyRef `json:"anomaly,omitempty"`

	// Relation is the source and full name of what was read. It keeps a dev schema's anomalies
	// apart from production's. It is empty if the table was not found.
	Relation string `json:"-"`
	// OtherSource is that of the check.
	OtherSource string `json:"-"`
	// Definition changes when the check is changed in what it asks.
	Definition string `json:"-"`
	// Stamp is that of the check that gave the result.
	Stamp string `json:"-"`
	// IsPast marks a verdict on a day before the clock's, which does not replace a later one as the check's status.
	IsPast bool `json:"-"`
	// FromDBT marks a check that stands in a dbt project's meta, which not every command reads.
	FromDBT bool `json:"-"`
	// Private adds to an error's message what may quote the table's values. It is never stored or sent.
	Private string `json:"-"`
	// Mistakes places an error that lies in the config, as where the check does not fit its table's columns.
	Mistakes Diagnostics `json:"-"`
	// Lasting marks an error that a retry cannot mend.
	Lasting bool `json:"-"`
	// Muted marks a result that must send no alert.
	Muted bool `json:"-"`
}

// AnomalyStatus is where a Shape Anomaly stands in its life.
type AnomalyStatus string

// The statuses of an anomaly.
const (
	AnomalyActive       AnomalyStatus = "active"
	AnomalyAcknowledged AnomalyStatus = "acknowledged"
	AnomalyResolved     AnomalyStatus = "resolved"
	AnomalyDiscarded    AnomalyStatus = "discarded"
	AnomalyAccepted     AnomalyStatus = "accepted" // as the new normal
	AnomalyClosed       AnomalyStatus = "closed"   // since its check was archived or deleted
)

var (
	// OpenStatuses are those that still ask something of a person.
	OpenStatuses = []AnomalyStatus{AnomalyActive, AnomalyAcknowledged}
	// ClosingStatuses are those with which a person can end an anomaly.
	ClosingStatuses = []AnomalyStatus{AnomalyResolved, AnomalyDiscarded, AnomalyAccepted}
	// AnomalyStatuses lists them all, the open ones first.
	AnomalyStatuses = slices.Concat(OpenStatuses, ClosingStatuses, []AnomalyStatus{AnomalyClosed})
)

// AnomalyRef points from a failed result to its stored anomaly.
type AnomalyRef struct {
	ID     int64         `json:"id"`
	Type   string        `json:"type"` // always "shape"
	Status AnomalyStatus `json:"status"`
	// Incident is the id of the first of the table's anomalies whose spells overlap with this one.
	Incident int64 `json:"incident"`
}

// Series names what a stored count counted. Counts outlive a check's id and bounds.
type Series struct {
	Relation string // as in Result
	Filter   string // the meaning of the filter and of count_field; empty for plain rows
}

// Count is one count of a whole table. A UTC day's first count is that day's measurement.
type Count struct {
	Series Series
	Table  string // the table's key
	Whole  bool   // no filter applied: this is the table's own volume
	At     time.Time
	Rows   int64
	// Verdicts holds, by check id, what a run made of this count. The sweep's counts have none.
	Verdicts map[string]Status
}

// Day returns the UTC day on which the count was taken.
func (c Count) Day() calendar.Day { return calendar.DayOf(c.At, time.UTC) }

// History returns stored counts as the check's rule reads them.
func (c *Check) History(counts []Count) rules.History {
	history := make(rules.History, len(counts))
	for i, count := range counts {
		history[i] = rules.StoredCount{At: count.At, Rows: count.Rows, Verdict: count.Verdicts[c.ID]}
	}
	return history
}
