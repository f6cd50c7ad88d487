package main

import (
	"database/sql"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"path/filepath"
	"strings"
	"time"

	_ "github.com/duckdb/duckdb-go/v2" // registers the driver
)

// feed is how rows arrive in a table.
type feed struct {
	table   string
	perDay  float64
	mishaps map[int]float64 // by days ago: the share of the usual rows that came
}

var feeds = map[string][]feed{
	"shop": {
		{"orders", 640, map[int]float64{58: 0.3, 37: 2, 17: 1.9, 9: 0.45, 1: 0.35}},
		{"page_views", 2400, map[int]float64{44: 0.1, 19: 0.5, 18: 0.25, 7: 0.55}},
		{"customers", 90, nil},
		{"shipments", 410, map[int]float64{33: 4}},
		{"checkouts", 900, nil},
		{"raw_checkouts", 900, nil},
		{"partner_feed", 150, nil},
		{"audit_log", 50, nil},
	},
	"billing": {
		{"payments", 520, map[int]float64{29: 0.2, 1: 0, 0: 0}},
		{"invoices", 130, map[int]float64{51: 5, 14: 0, 13: 0}},
		{"refunds", 25, nil},
	},
}

// damage is what befalls checkouts on its way from raw_checkouts, so many days ago: a join drops some of the app's rows,
// a small country stops, a column goes NULL, and a batch is loaded twice.
const damage = `
	DELETE FROM checkouts WHERE channel = 'app' AND hash(id) % 5 = 0 AND AGO = 6 OR country = 'NL' AND AGO <= 3;
	UPDATE checkouts SET email = NULL WHERE channel = 'web' AND AGO <= 2;
	INSERT INTO checkouts SELECT DISTINCT * FROM checkouts WHERE AGO = 16 AND hour(created_at AT TIME ZONE 'UTC') = 9 AND epoch(created_at) >= FROM_TIME;`

// partnerGone is how many days ago partner_feed was dropped, so that it is Inaccessible by now.
const partnerGone = 3

// load adds each feed's rows for the hours that end after from and by until. A mishap takes or adds those of the US first.
func load(folder string, from, until, now time.Time, ago int) error {
	for source, tables := range feeds {
		var script strings.Builder
		for _, feed := range tables {
			if feed.table == "partner_feed" && ago <= partnerGone {
				script.WriteString("DROP TABLE IF EXISTS partner_feed;")
				continue
			}
			var hours []string
			for hour := from.Truncate(time.Hour); !hour.Add(time.Hour).After(until); hour = hour.Add(time.Hour) {
				hours = append(hours, fmt.Sprintf("(%d, %d, %d)", hour.Unix(), feed.rows(hour, now), feed.rows(hour, time.Time{})))
			}
			fmt.Fprintf(&script, `CREATE TABLE IF NOT EXISTS %[1]s (created_at TIMESTAMPTZ, channel TEXT, is_test BOOLEAN, country TEXT, id BIGINT, email TEXT);
				INSERT INTO %[1]s (created_at, channel, is_test, country, id, email)
				SELECT to_timestamp(start + i * 3600 // n), if(i %% 3 = 2, 'app', 'web'), i %% 50 = 49,
					CASE WHEN i < usual * 0.04 THEN 'NL' WHEN i < usual * 0.2 THEN 'DE' WHEN i < usual * 0.35 THEN 'JP' ELSE 'US' END,
					start::BIGINT * 1000 + i, if(hash(start + i) %% 25 = 0, NULL, 'kim@example.com')
				FROM (SELECT *, unnest(range(n)) AS i FROM (VALUES %s) AS hours (start, n, usual));`, feed.table, strings.Join(append(hours, "(0, 0, 0)"), ", "))
		}
		if source == "shop" {
			days := fmt.Sprintf("(%d - epoch(created_at)::BIGINT // 86400)", now.Unix()/86400)
			script.WriteString(strings.NewReplacer("AGO", days, "FROM_TIME", fmt.Sprint(from.Truncate(time.Hour).Unix())).Replace(damage))
		}
		if source == "shop" && ago <= 11 {
			script.WriteString("ALTER TABLE checkouts ADD COLUMN IF NOT EXISTS coupon TEXT;")
		}
		db, err := sql.Open("duckdb", filepath.Join(folder, source+".duckdb"))
		if err != nil {
			return err
		}
		_, err = db.Exec(script.String())
		if err = errors.Join(err, db.Close()); err != nil {
			return err
		}
	}
	return nil
}

// rows returns an hour's rows: more by day than by night, fewer at weekends, and a little noise. With a zero now, there is no mishap.
func (f feed) rows(hour, now time.Time) int {
	const day = 24 * time.Hour
	noise := rand.New(rand.NewPCG(uint64(hour.Truncate(day).Unix()), uint64(f.perDay))).Float64()
	rows := f.perDay / 24 * (0.93 + 0.14*noise) * (1 - 0.5*math.Cos(float64(hour.Hour()-2)*math.Pi/12))
	if hour.Weekday() == time.Saturday || hour.Weekday() == time.Sunday {
		rows *= 0.82
	}
	if share, isMishap := f.mishaps[int(now.Truncate(day).Sub(hour.Truncate(day))/day)]; isMishap {
		rows *= share
	}
	return int(math.Round(rows))
}
