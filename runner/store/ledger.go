package store

import (
	"context"
	"time"

	sq "github.com/Masterminds/squirrel"

	"github.com/rowcall/rowcall/checks"
	"github.com/rowcall/rowcall/internal/lifecycle"
)

// ledger loads the tables' anomalies that still matter at a time, and those that also match a condition.
func (s session) ledger(ctx context.Context, now, at time.Time, tables []string, also sq.Sqlizer) (*lifecycle.Ledger, error) {
	var row lifecycle.Tracked
	var stored []*lifecycle.Tracked
	all, dest, keep := sq.Select("doc").From("rowcall_anomalies"), []any{doc(&row)}, func() { stored = append(stored, new(row)) }
	if err := s.eachOf(ctx, all.Where("matters_until >= ?", min(now.Unix(), at.Unix())), "table_key", s.visibleKeys(tables...), dest, keep); err != nil {
		return nil, err
	}
	if also != nil {
		if err := s.each(ctx, s.ofTables(all, "table_key", nil).Where(also), dest, keep); err != nil {
			return nil, err
		}
	}
	lastID, err := s.lastID(ctx, "rowcall_anomalies")
	return lifecycle.NewLedger(now, lastID, stored), err
}

// judge works out what a batch does to the anomalies, and points its failed results to them.
func (s session) judge(ctx context.Context, b *Batch) (*lifecycle.Ledger, error) {
	tables := make([]string, len(b.Results))
	for i := range b.Results {
		tables[i] = b.Results[i].Table
	}
	var orphans sq.Sqlizer
	if b.Config != nil {
		orphans = sq.Eq{"status": checks.OpenStatuses}
	}
	l, err := s.ledger(ctx, b.Now, b.At, tables, orphans)
	if err != nil {
		return nil, err
	}
	if l.Mutes, err = s.mutes(ctx, b.Now); err != nil {
		return nil, err
	}
	for i, attempt := range b.Attempts {
		b.Attempts[i].Muted = l.IsMuted(&checks.Result{Table: attempt.Table, Environment: b.Environment})
	}
	if b.Origin == Hook {
		l.HookRaisedAt = b.At
	}
	for i := range b.Results {
		r := &b.Results[i]
		if r.Newest != nil && !lifecycle.InJSONRange(*r.Newest).Equal(*r.Newest) {
			r.Newest = nil // the message still names it
		}
		l.Apply(r)
	}
	if b.Config != nil {
		l.CloseOrphans(b.Config)
	}
	return l, nil
}

func (s session) saveAnomalies(ctx context.Context, anomalies map[int64]*lifecycle.Tracked) error {
	var rows, tags [][]any
	for _, a := range anomalies {
		rows = append(rows, []any{a.ID, a.Check, s.storedKey(a.Table), a.Status, a.Assignee, a.Day, a.LastDay, a.MattersUntil(), doc(a), a.Incident, a.OtherSource})
		for _, tag := range a.Tags {
			tags = append(tags, []any{tag, a.ID})
		}
	}
	if err := s.insert(ctx, "rowcall_anomalies", rows, replacing("id", "status", "assignee", "last_day", "matters_until", "doc", "other_source")); err != nil {
		return err
	}
	return s.insert(ctx, "rowcall_anomaly_tags", tags, "ON CONFLICT DO NOTHING")
}
