// Package checks is rowcall's model: what a config asks for and what a run answers.
// It reads rowcall.yaml strictly, and knows no SQL and no driver.
package checks

import (
	"time"

	"github.com/rowcall/rowcall/checks/calendar"
)

// Config is a rowcall.yaml with its includes read and its templates applied.
// Connection, store and notification settings still hold their ${NAME} references: see Setting.
type Config struct {
	Path      string   // the root file, as the user named it
	Dir       string   // its folder, absolute; relative paths start here
	Files     []string // every file that was read, the root first
	Sources   map[string]*Source
	Zone      *time.Location // the top-level timezone
	Store     Setting        // a SQLite path or a postgres:// URL; empty for the default
	Notify    []*Route
	PublicURL Setting       // where serve can be reached; empty for no links
	Retention time.Duration // 0 prunes nothing
	Tables    []*Table      // in config order
	Discover  []Discovery
	Notes     Diagnostics // remarks that are not mistakes, which validate prints

	inherited
}

// inherited is what tables take from the top level.
type inherited struct {
	holidays      calendar.Holidays
	namesHolidays bool
	exclude       calendar.Exclusions
	schedule      string
}

// Source is a warehouse that tables live in.
type Source struct {
	Name        string
	URL         Setting
	Concurrency int           // statements at once; 0 for the engine's default
	Timeout     time.Duration // for each statement; 0 for the default

	// Credentials that are awkward in a URL.
	Password             Setting
	Token                Setting
	PrivateKey           Setting // PEM text
	PrivateKeyFile       Setting
	PrivateKeyPassphrase Setting

	Secrets []string // other parts of the URL that no error may show

	Formerly Setting // the address from which it has moved
	Schema   string  // for a dbt target, "/" and its schema, which is part of its address
	Home     *Source // for a dbt target, the config's own source whose history it shares, if any

	Origin Origin
}

// Table is a table, a view or a set of files, with its checks.
type Table struct {
	Key    string // its name in the config and in results
	Source string // empty for a file
	Name   string // as written: up to three parts, each bare or in double quotes; empty for a file or a query
	Query  string // one SELECT, in place of Name
	File   string // a path or glob as written, relative to Config.Dir; empty for a warehouse table

	Zone       *time.Location      // where days begin; never nil
	StoredZone *time.Location      // of timestamps without a zone; nil where that is ambiguous
	Holidays   calendar.Holidays   // its own, or else the top-level ones
	Exclude    calendar.Exclusions // its own and the top-level ones
	LateBy     time.Duration

	CountField    string
	ExplainBy     []string
	Columns       []DeclaredColumn
	TrackVolume   bool
	InferChecks   bool
	Environments  []string // empty for all
	Schedule      string   // a cron line, read in Zone
	Final         *bool    // nil leaves it to the table's engine
	TimeFormat    string   // of its fields; empty if it is given by column
	ColumnFormats []ColumnFormat
	NullValues    []string // sorted
	Encoding      string

	// Discovered is nil for a table that the config lists.
	Discovered *Discovered

	Checks []*Check // of every state, in config order
	Origin Origin

	// Set by In. Until then, no environments key limits anything.
	isPlaced    bool
	environment string
}

// Active returns the table's checks that run, in config order.
func (t *Table) Active() []*Check { return Selector{}.Of(t) }

// Clone returns a copy of the table that has copies of its checks.
func (t *Table) Clone() *Table {
	clone := new(*t)
	clone.Checks = make([]*Check, len(t.Checks))
	for i, check := range t.Checks {
		clone.Checks[i] = new(*check)
		clone.Checks[i].Table = clone
	}
	return clone
}

// DeclaredColumn is an entry of a table's columns key.
type DeclaredColumn struct {
	Name string
	Type string // in an engine's own words or in neutral ones
}

// Route sends alerts to one receiver. Exactly one of Slack, Webhook and Email is set.
// An alert must match each of the lists that is not empty.
type Route struct {
	Name    string // unique and free of secrets; the outbox refers to the route by it
	Slack   Setting
	Webhook Setting
	Email   *Email

	Tags         []string
	Assignees    []string
	Severities   []Severity
	Environments []string

	Origin Origin
}

// Email is a mail receiver.
type Email struct {
	SMTP Setting // smtp://user:password@host:port, or smtps://
	From Setting
	To   []Setting
}
