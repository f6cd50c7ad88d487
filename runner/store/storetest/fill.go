// Package storetest fills a store with years of history quickly, for tests and benchmarks.
package storetest

import (
	"database/sql"
	"fmt"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/rowcall/rowcall/runner/store"
)

// Fill creates a store in which a batch was recorded on each of so many days, the last being the batch's own.
// The batch says which tables, series and checks there are; take it from a real run to get their true names.
// On earlier days each count is a thousandth lower per day, and each failure is a resolved anomaly of its own.
func Fill(t testing.TB, location string, last *store.Batch, days int) {
	t.Helper()
	s, err := store.Open(t.Context(), location)
	require.NoError(t, err)
	require.NoError(t, s.Record(t.Context(), last))
	require.NoError(t, s.Close())

	driver, source, steps := "sqlite", "file:"+(&url.URL{Path: location}).EscapedPath()+"?_pragma=cache_size(-500000)", copies
	if store.IsURL(location) {
		driver, source, steps = "postgres", location, append(steps[:len(steps):len(steps)], "ANALYZE")
	}
	db, err := sql.Open(driver, source)
	require.NoError(t, err)
	defer func() { require.NoError(t, db.Close()) }()
	tx, err := db.BeginTx(t.Context(), nil)
	require.NoError(t, err)
	defer func() { _ = tx.Rollback() }()

	_, err = tx.ExecContext(t.Context(), "CREATE TEMPORARY TABLE ago (n BIGINT, micros BIGINT, today TEXT, that_day TEXT)")
	require.NoError(t, err)
	today := last.At.UTC()
	for n := days - 1; n > 0; n-- {
		_, err = tx.ExecContext(t.Context(), "INSERT INTO ago VALUES ($1, $2, $3, $4)",
			n, (time.Duration(n) * 24 * time.Hour).Microseconds(), today.Format(time.DateOnly), today.AddDate(0, 0, -n).Format(time.DateOnly))
		require.NoError(t, err)
	}
	sizes := strings.NewReplacer("{days}", fmt.Sprint(days), "{results}", fmt.Sprint(len(last.Results)))
	for _, step := range steps {
		_, err = tx.ExecContext(t.Context(), sizes.Replace(step))
		require.NoError(t, err, step)
	}
	require.NoError(t, tx.Commit())
}

// copies repeat the one recorded day. A copied anomaly's id is above the original's, and its result points to it.
var copies = []string{
	`INSERT INTO rowcall_counts SELECT series, day - n, id, taken_at - micros, row_count * 1000 / (1000 + n), table_key, whole, verdicts
	FROM rowcall_counts CROSS JOIN ago`,

	`INSERT INTO rowcall_modified SELECT table_key, day - n, newest - micros FROM ago CROSS JOIN rowcall_modified`,

	`INSERT INTO rowcall_results SELECT id + ({days} - n) * {results}, judged_at - micros, recorded_at - micros, origin,
		check_id, table_key, status, relation, anomaly_id + ({days} - n) * {results},
		REPLACE(REPLACE(doc, today, that_day), '"anomaly":{"id":' || COALESCE(anomaly_id, 0), '"anomaly":{"id":' || COALESCE(anomaly_id + ({days} - n) * {results}, 0)), other_source
	FROM ago CROSS JOIN rowcall_results`,

	`INSERT INTO rowcall_anomalies SELECT id + ({days} - n) * {results}, check_id, table_key, 'resolved', assignee,
		first_day - n, last_day - n, (last_day - n + 2) * 86400,
		REPLACE(REPLACE(doc, today, that_day),
			'{"id":' || id || ',"type":"shape","status":"active","incident":' || incident || ',"ongoing":true',
			'{"id":' || (id + ({days} - n) * {results}) || ',"type":"shape","status":"resolved","incident":' || (incident + ({days} - n) * {results})
				|| ',"passed_at":"' || that_day || 'T23:00:00Z"'),
		incident + ({days} - n) * {results}, other_source
	FROM ago CROSS JOIN rowcall_anomalies`,

	`INSERT INTO rowcall_anomaly_tags SELECT tag, anomaly_id + ({days} - n) * {results} FROM rowcall_anomaly_tags CROSS JOIN ago`,
}
