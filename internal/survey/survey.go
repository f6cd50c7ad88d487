// Package survey studies a table, and plans the checks that it needs. init writes the plans down, and discover keeps them in the store.
package survey

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"time"

	"github.com/rowcall/rowcall/checks"
	"github.com/rowcall/rowcall/checks/calendar"
	"github.com/rowcall/rowcall/compiler"
	"github.com/rowcall/rowcall/runner/fetch"
	"github.com/rowcall/rowcall/runner/warehouse"
)

// Keys is an entry of a config.
type Keys = map[string]any

// Subject is a table to study.
type Subject struct {
	Key string
	// Keys say where it is and how it is read. The plan starts from them.
	Keys Keys
	// Shared are keys that each of its checks gets, such as tags.
	Shared Keys
	// LoadedAt names the column that has the time at which a row was loaded, if that is known. MaxAge then limits its age, unless it is nil.
	LoadedAt string
	MaxAge   Keys
}

// Plan is what a table needs.
type Plan struct {
	Subject
	Checks []Check
	// About says what the table was found to be, and Notes how its keys came about.
	About string
	Notes []string
	// Guards is what the active checks catch, and Gaps what they do not, with the reason.
	Guards, Gaps []string
	// Failing has the messages of active checks that fail now.
	Failing []string
	// Field dates its rows. It is empty if they are not judged by day.
	Field string
	// IsProvisional is set if the table is too young to show what it needs.
	IsProvisional bool
	Relation      string // as in a result

	Cost warehouse.Cost
	Err  error // the table could not be read
}

// Check is one entry of a table's checks.
type Check struct {
	Keys Keys
	Note string // why it is as it is, where that is not plain
}

// IsDraft reports whether the check is written but does not run.
func (c Check) IsDraft() bool { return c.Keys["status"] == string(checks.Draft) }

// Entry returns the table as a config has it.
func (p Plan) Entry() Keys {
	entry, list := maps.Clone(p.Keys), []Keys{}
	for _, check := range p.Checks {
		list = append(list, check.Keys)
	}
	entry["checks"] = list
	return entry
}

// Study returns a plan for each subject, and tells done of each as it is ready, from several goroutines.
// An error is a mistake in a source's settings, or in a subject's keys.
func Study(ctx context.Context, sources fetch.Sources, subjects []Subject, now time.Time, done func(Plan)) ([]Plan, error) {
	requests := make([]fetch.Request, len(subjects))
	for i, subject := range subjects {
		table, err := sources.Config.ReadTable(subject.Key, subject.Keys)
		if err != nil {
			return nil, err
		}
		requests[i] = fetch.Request{Table: table, Survey: true}
	}
	return fetch.Each(ctx, sources, requests, func(i int, table *fetch.Table) Plan {
		s := &study{ctx: ctx, config: sources.Config, table: table, now: now, Plan: Plan{Subject: subjects[i]}}
		if s.Keys, s.Err = maps.Clone(s.Keys), table.Err; s.Err == nil {
			s.Relation, s.today = compiler.RelationKey(table.Table, table.Relation.FullName), calendar.DayOf(now, table.Zone)
			s.Err = s.plan()
		}
		if s.Cost = table.Cost; s.Err != nil {
			s.Err = checks.WithPrivate(errors.New(checks.Reason(s.Err)), checks.Private(s.Err))
		}
		done(s.Plan)
		return s.Plan
	})
}

// study is the work on one table.
type study struct {
	Plan
	ctx    context.Context
	config *checks.Config
	table  *fetch.Table
	now    time.Time
	today  calendar.Day
}

func (s *study) plan() error {
	columns, err := s.timeColumns()
	if err != nil {
		return err
	}
	field, loaded := choose(columns, s.now)
	s.keepFormatOf(field)
	switch pace := s.paceOf(field); pace {
	case undated, dead, reloaded, changing:
		err = s.planWhole(field, pace)
	default:
		err = s.planDays(field, loaded, pace)
	}
	if s.MaxAge != nil && err == nil {
		s.addKnownAge()
	}
	s.add("schema", Keys{"rule": "schema"}, "")
	s.Guards = append(s.Guards, "schema")
	return err
}

// set changes one of the table's keys, or with nil removes it. What is asked of the table afterwards follows it.
func (s *study) set(key string, value any) {
	if s.Keys[key] = value; value == nil {
		delete(s.Keys, key)
	}
	if table, err := s.config.ReadTable(s.Key, s.Keys); err == nil {
		s.table.As(table)
	}
}

func (s *study) add(suffix string, keys Keys, note string) {
	keys = maps.Clone(keys)
	keys["id"] = s.Key + "-" + suffix
	maps.Copy(keys, s.Shared)
	s.Checks = append(s.Checks, Check{keys, note})
}

func (s *study) note(format string, args ...any) {
	s.Notes = append(s.Notes, fmt.Sprintf(format, args...))
}
func (s *study) gap(format string, args ...any) {
	s.Gaps = append(s.Gaps, fmt.Sprintf(format, args...))
}

// with returns some keys and then more. A nil value removes one.
func with(keys, more Keys) Keys {
	all := maps.Clone(keys)
	maps.Copy(all, more)
	maps.DeleteFunc(all, func(_ string, value any) bool { return value == nil })
	return all
}
