package main

import (
	"encoding/json"
	"fmt"
	"log"
	"slices"
	"time"

	"github.com/rowcall/rowcall/internal/explain"
)

// sliceColumns have 40, 3, 8, 5 and 2 values.
var sliceColumns = []string{"country", "channel", "device", "plan", "is_test"}

// explanations times explain over five columns.
func (b *bench) explanations() []scenario {
	return []scenario{{"explain/five-columns", target{under: 2 * time.Second}, func() trial {
		lastDay := lastRow.Add(-day)
		p := b.project(rowCount, b.sliced(steady(b.scaled(10*million), 52), lastDay))
		args := []string{"explain", "--table=events", "--field=ts", "--day=" + lastDay.Format(time.DateOnly), "--format=json"}
		for _, column := range sliceColumns {
			args = append(args, "--by="+column)
		}
		ours := p.side("rowcall", p.rowcall(args...), readCauses)
		ours.meter = p.meter
		return p.trial(ours)
	}}}
}

// readCauses holds the causes to the one that is planted.
func readCauses(o output) (found answer) {
	var e explain.Explanation
	check(json.Unmarshal([]byte(o.stdout), &e))
	for _, cause := range e.Causes {
		found = append(found, fmt.Sprintf("%s\t%d", cause.Slice.Label(), cause.Count))
	}
	if !slices.Equal(found, answer{"\"c0\"/\"app\"\t0"}) {
		panic(fmt.Errorf("explain named %q", found))
	}
	return found
}

// sliced returns a Postgres table with no index, in which the largest country's app stops sending at a time.
func (b *bench) sliced(data dataset, stop time.Time) table {
	address, name := b.postgresDatabase(benchDatabase), "sliced_"+data.name
	if !b.hasTable(address, name) {
		log.Print("building ", name, " on Postgres")
		b.exec(address, "DROP TABLE IF EXISTS unfinished",
			"CREATE TABLE unfinished AS SELECT * FROM (SELECT *, "+
				"'c' || floor(40 * (abs(hashint8(id) % 1000) / 1000.0::float8) ^ 2) AS country, "+
				"'d' || abs(hashint8(id + 1000000000) % 8) AS device, 'p' || abs(hashint8(id + 2000000000) % 5) AS plan FROM ("+
				data.query("generate_series(0::bigint, %d - 1) AS i", "to_timestamp(%s / 1e6::float8)")+") AS events) AS sliced "+
				"WHERE ts < "+literal(stop)+" OR country <> 'c0' OR channel <> 'app'",
			"VACUUM ANALYZE unfinished", "ALTER TABLE unfinished RENAME TO "+name, "CHECKPOINT")
	}
	return b.postgresTable(address, name, data.rows)
}
