package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"syscall"
	"time"

	"github.com/rowcall/rowcall/checks"
	"github.com/rowcall/rowcall/checks/infer"
	"github.com/rowcall/rowcall/runner"
)

// usualWeeks is the history of a table whose 10M rows come at 65,000 a day.
const usualWeeks = 22

// memories is the rows about runs that take their baselines from the store.
func (b *bench) memories() (scenarios []scenario) {
	for _, engine := range []struct {
		name string
		// days is how many days of rows a run may read. Parquet is read in groups of rows that are larger than a day.
		days float64
		// table is partitioned by day if byDay is set and the engine can do that, and otherwise sorted by time.
		table func(data dataset, byDay bool) table
	}{
		{"postgres", 3, func(data dataset, byDay bool) table {
			return b.postgresOf(map[bool]layout{true: dayPartitioned, false: indexed}[byDay], data)
		}},
		{"clickhouse", 3, func(data dataset, byDay bool) table {
			return b.clickHouseOf(map[bool]string{true: "PARTITION BY toDate(ts, '" + summerZone + "') "}[byDay]+"ORDER BY ts", data)
		}},
		{"parquet", 0, func(data dataset, _ bool) table { return b.fileOf("parquet", data) }},
	} {
		daily := func(name string, rows int) scenario {
			return scenario{name, target{faster: 8, days: engine.days}, func() trial {
				data := steady(b.scaled(rows), usualWeeks)
				t := b.project(baselines, engine.table(data, true)).besideNoMemory(day)
				t.rowsPerDay = data.rowsPerDay()
				return t
			}}
		}
		if scenarios = append(scenarios, daily("memory/"+engine.name, 10*million)); engine.name != "postgres" {
			scenarios = append(scenarios, daily("memory/"+engine.name+"-large", 100*million))
		}
		scenarios = append(scenarios,
			scenario{"memory/" + engine.name + "-history", target{costs: 1.2}, func() trial {
				long := b.project(baselines, engine.table(steady(10*b.scaled(million), 10*usualWeeks), false))
				short := b.project(baselines, engine.table(steady(b.scaled(million), usualWeeks), false))
				rival := short.remembering(runsOver(usualWeeks * week)...)
				rival.name = "a tenth of the history"
				return long.trial(long.remembering(runsOver(10*usualWeeks*week)...), rival).comparing(withoutBaselines)
			}})
	}
	return append(scenarios, scenario{"memory/hourly", target{days: (judgedHours + 2) / 24.0}, func() trial {
		data := steady(10*b.scaled(million), 10*usualWeeks)
		p := b.project(hourly, b.postgresOf(indexed, data))
		p.now = lastRow.Add(time.Minute)
		t := p.besideNoMemory(time.Hour)
		t.rowsPerDay = data.rowsPerDay()
		return t
	}}, scenario{"memory/tables", small, func() trial {
		return b.project(baselines, b.fleetOf(1000, steady(8*7*52, 52))...).besideNoMemory(runsOver(year)...)
	}})
}

// baselines is three checks that judge a day by earlier ones.
func baselines(table) []question {
	inferred := []string{"rule: volumetric", "field: ts", "bounds: inferred"}
	return []question{
		{id: "inferred", keys: inferred},
		{id: "median", keys: []string{"rule: weekday_median", "field: ts"}},
		{id: "inferred_web", keys: append(slices.Clip(inferred), "filter: "+filters[1].cel)},
	}
}

const judgedHours = 4

// hourly is one check that judges the last hours by earlier ones.
func hourly(table) []question {
	return []question{{id: "hourly", keys: []string{
		"rule: time_distribution_size", "field: ts", "interval: hourly", "bounds: inferred", fmt.Sprint("lookback: ", judgedHours),
	}}}
}

// runsOver returns how long before the clock the fewest runs lie that leave so much history counted, up to yesterday's.
func runsOver(history time.Duration) (ago []time.Duration) {
	const reach = infer.ReachDays * day
	for before := history - reach; before > day; before -= reach - week {
		ago = append(ago, before)
	}
	return append(ago, day)
}

func (p project) besideNoMemory(ago ...time.Duration) trial {
	rival := p.judging("run")
	rival.name, rival.read = "empty store", readVerdicts
	return p.trial(p.remembering(ago...), rival)
}

// remembering is run, each time on a copy of the store that was left by runs so long before the clock.
func (p project) remembering(ago ...time.Duration) side {
	p.emptyStore()
	for _, before := range ago {
		earlier := p.rowcall("run")
		earlier.env = append(earlier.env, "ROWCALL_NOW="+p.now.Add(-before).Format(time.RFC3339))
		p.execute(earlier)
	}
	folder, kept := filepath.Dir(p.store), p.config+".store"
	check(os.RemoveAll(kept))
	check(os.Rename(folder, kept))
	s := p.judging("run")
	s.read, s.before = readVerdicts, func() {
		check(os.RemoveAll(folder))
		check(os.CopyFS(folder, os.DirFS(kept)))
		syscall.Sync() // or the run would wait for the copy to reach the disk
	}
	return s
}

// readVerdicts gives each check's count, and as its baseline the verdict and all that it rests on.
func readVerdicts(o output) (found answer) {
	var report runner.Report
	check(json.Unmarshal([]byte(o.stdout), &report))
	for _, r := range report.Results {
		if r.Status == checks.Error {
			panic(errors.New(r.Message))
		}
		found = append(found, fmt.Sprintf("%s\t%s", r.Check, must(json.Marshal(r.Count))),
			fmt.Sprintf("%s\tbaseline\t%s", r.Check, must(json.Marshal([]any{r.Status, r.Baseline, r.Allowed, r.Distribution}))))
	}
	return found
}
