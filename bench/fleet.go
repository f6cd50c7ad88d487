package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rowcall/rowcall/checks"
	"github.com/rowcall/rowcall/runner/store"
	"github.com/rowcall/rowcall/runner/store/storetest"
)

const (
	smallTable  = 1000 // rows
	historyDays = 3 * 365
)

// fleet returns many small tables of events.
func (b *bench) fleet(count int) []table { return b.fleetOf(count, events(smallTable)) }

// fleetOf returns many Postgres tables, in a database of their own so that its catalog has their size.
func (b *bench) fleetOf(count int, data dataset) []table {
	tables := make([]table, max(2, b.scaled(count)))
	address := b.postgresDatabase(fmt.Sprint(benchDatabase, "_", len(tables), "_of_", data.name))
	build := append([]string{"DROP TABLE IF EXISTS unfinished"}, ordered.build("", data)...)
	for i := range tables {
		tables[i] = b.postgresTable(address, fmt.Sprintf("t%05d", i), data.rows)
		build = append(build, "CREATE TABLE IF NOT EXISTS "+tables[i].name+" AS TABLE unfinished")
	}
	if !b.hasTable(address, "finished") {
		log.Print("building ", len(tables), " tables on Postgres")
		b.exec(address, append(build, "VACUUM ANALYZE", "ALTER TABLE unfinished RENAME TO finished", "CHECKPOINT")...)
	}
	return tables
}

// usualChecks is three checks of different rules. The daily one fails on one table in ten.
func usualChecks(t table) []question {
	high := smallTable
	if strings.HasSuffix(t.name, "0") {
		high = 4
	}
	return slices.Concat([]question{textbook(t, intervals[1], filters[0], 30, 1, high)}, freshness(t), rowChange(t))
}

// tenChecks covers every rule, interval and filter.
func tenChecks(t table) []question {
	segments := suite(t)
	return slices.Concat(segments[:2], segments[4:8], segments[10:11], freshness(t), rowChange(t), weekdayMedian(t))
}

// withHistory is run on a store that has three years of the same run. Each timed run adds to it.
func (p project) withHistory() side {
	name := fmt.Sprintf("history-%s-%d", p.table.name, len(p.questions))
	kept := ensure(filepath.Join(p.dir, "data", name), func(folder string) {
		storetest.Fill(filler{ctx: p.ctx}, filepath.Join(folder, "history.db"), p.yesterday(), historyDays)
	})
	p.store = filepath.Join(kept, "history.db")
	return p.side("rowcall", p.rowcall("run", "--format=json"), func(o output) answer {
		if strings.Contains(o.stdout, `"`+string(checks.Skipped)+`"`) {
			panic(errors.New("a check was skipped, so the history is not this run's"))
		}
		return p.readReport(o)
	})
}

// yesterday returns what a run would have stored a day before the clock.
func (p project) yesterday() *store.Batch {
	p.emptyStore()
	r, then := p.runner(), clock.Add(-day)
	defer r.Store.Close()
	batch := &store.Batch{Now: then, At: then, Origin: store.Run, Results: must(r.Run(p.ctx, checks.Selector{}, checks.Moment{Clock: then})).Results}
	for i, result := range batch.Results {
		if batch.Results[i].Anomaly = nil; r.Config.Check(result.Check).Rule.IsSwept {
			batch.Counts = append(batch.Counts, must(r.Store.Counts(p.ctx, checks.Series{Relation: result.Relation}, result.Day, 1))...)
			batch.Attempts = append(batch.Attempts, store.Attempt{Table: result.Table})
		}
	}
	return batch
}

// filler is as much of a test as storetest.Fill needs.
type filler struct {
	testing.TB
	ctx context.Context
}

func (filler) Helper()                           {}
func (filler) Name() string                      { return "bench" }
func (f filler) Context() context.Context        { return f.ctx }
func (filler) Errorf(format string, args ...any) { panic(fmt.Errorf(format, args...)) }
