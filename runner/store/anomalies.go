package store

import (
	"context"
	"fmt"
	"slices"

	sq "github.com/Masterminds/squirrel"

	"github.com/rowcall/rowcall/checks"
	"github.com/rowcall/rowcall/checks/calendar"
	"github.com/rowcall/rowcall/internal/lifecycle"
)

// AnomalyQuery selects anomalies. An anomaly must match each list that is not empty.
type AnomalyQuery struct {
	Statuses  []checks.AnomalyStatus
	Tables    []string
	Checks    []string
	Tags      []string
	Assignees []string // "" is nobody
	Incidents []int64
	From      calendar.Day // leaves out those that ended before it
	Page
}

func (q AnomalyQuery) selecting(s session, column string) sq.SelectBuilder {
	query := s.coveredAnomalies(sq.Select(column).From("rowcall_anomalies"))
	query = among(query, "status", q.Statuses)
	query = s.ofTables(query, "table_key", q.Tables)
	query = among(query, "check_id", q.Checks)
	query = among(query, "assignee", q.Assignees)
	query = among(query, "incident", q.Incidents)
	if q.From != 0 {
		query = query.Where("last_day >= ?", q.From)
	}
	if len(q.Tags) > 0 {
		query = query.Where(sq.Expr("id IN (?)", among(sq.Select("anomaly_id").From("rowcall_anomaly_tags"), "tag", q.Tags)))
	}
	return query
}

// Anomalies returns a page of anomalies, newest first.
func (s *Store) Anomalies(ctx context.Context, q AnomalyQuery) ([]lifecycle.Anomaly, error) {
	page := q.of(q.selecting(s.session, "id").OrderBy("id DESC"))
	anomalies := []lifecycle.Anomaly{}
	var a lifecycle.Tracked
	err := s.each(ctx, sq.Expr("SELECT doc FROM rowcall_anomalies WHERE id IN (?) ORDER BY id DESC", page),
		[]any{doc(&a)}, func() {
			a.Upgrade()
			anomalies = append(anomalies, a.Anomaly)
		})
	return anomalies, err
}

// CountAnomalies returns how many anomalies match, on all pages.
func (s *Store) CountAnomalies(ctx context.Context, q AnomalyQuery) (int, error) {
	n, err := s.number(ctx, q.selecting(s.session, "COUNT(*)"))
	return int(n), err
}

// Anomaly returns one anomaly, or ErrNotFound.
func (s *Store) Anomaly(ctx context.Context, id int64) (lifecycle.Anomaly, error) {
	a, err := s.tracked(ctx, id)
	if err == nil {
		a.Upgrade()
	}
	return a.Anomaly, err
}

func (s session) tracked(ctx context.Context, id int64) (a lifecycle.Tracked, err error) {
	err = s.each(ctx, AnomalyQuery{}.selecting(s, "doc").Where("id = ?", id), []any{doc(&a)}, func() {})
	if err == nil && a.ID == 0 {
		err = fmt.Errorf("anomaly %d: %w", id, ErrNotFound)
	}
	return a, err
}

// OpenCount is how many of a table's anomalies are open.
type OpenCount struct {
	Active       int `json:"active"`
	Acknowledged int `json:"acknowledged"`
}

// OpenAnomalies counts the open anomalies by table key, of all tables if none is given.
func (s *Store) OpenAnomalies(ctx context.Context, tables ...string) (map[string]OpenCount, error) {
	counts := map[string]OpenCount{}
	var table string
	var count OpenCount
	query := sq.Select("table_key, COUNT(*) FILTER (WHERE status = 'active'), COUNT(*) FILTER (WHERE status <> 'active')").
		From("rowcall_anomalies").Where("status IN ('active', 'acknowledged')").GroupBy("table_key")
	err := s.each(ctx, s.ofTables(s.coveredAnomalies(query), "table_key", tables), []any{&table, &count.Active, &count.Acknowledged}, func() {
		sum := counts[plainKey(table)]
		counts[plainKey(table)] = OpenCount{sum.Active + count.Active, sum.Acknowledged + count.Acknowledged}
	})
	return counts, err
}

// Audience is who may hear of a change, and where its links lead.
type Audience struct {
	Routes    []*checks.Route
	PublicURL string
}

// ChangeAnomalies changes all the anomalies or none, and returns those that it changed as they now are.
// Its error may be ErrNotFound, lifecycle.ErrTransition or the one of the change's If.
func (s *Store) ChangeAnomalies(ctx context.Context, change lifecycle.Change, to Audience, ids ...int64) ([]lifecycle.Anomaly, error) {
	if s.absent && len(ids) > 0 {
		_, err := s.tracked(ctx, ids[0])
		return nil, err
	}
	var changed []*lifecycle.Tracked
	out := &outbox{routes: to.Routes, publicURL: to.PublicURL, now: change.Now}
	err := s.write(ctx, func(tx session) error {
		var members []*lifecycle.Tracked
		var row lifecycle.Tracked
		for some := range slices.Chunk(ids, keysAtOnce) {
			query := AnomalyQuery{}.selecting(tx, "doc").
				Where(sq.Expr("incident IN (?)", among(sq.Select("incident").From("rowcall_anomalies"), "id", some)))
			if err := tx.each(ctx, query, []any{doc(&row)}, func() { members = append(members, new(row)) }); err != nil {
				return err
			}
		}
		l := lifecycle.NewLedger(change.Now, 0, members)
		for _, id := range ids {
			if l.ByID[id] == nil {
				return fmt.Errorf("anomaly %d: %w", id, ErrNotFound)
			} else if slices.Contains(changed, l.ByID[id]) {
				continue
			}
			if err := change.Allows(l.Incident(l.ByID[id])); err != nil {
				return err
			}
			affected, err := l.Change(change, l.ByID[id])
			if changed = append(changed, affected...); err != nil {
				return err
			}
		}
		out.announce(l)
		if err := tx.saveAnomalies(ctx, l.Changed); err != nil {
			return err
		}
		return tx.saveAlerts(ctx, out)
	})
	if err != nil {
		return nil, err
	}
	anomalies := make([]lifecycle.Anomaly, len(changed))
	for i, a := range changed {
		anomalies[i] = a.Anomaly
	}
	return anomalies, nil
}
