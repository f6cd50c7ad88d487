package main

import (
	"runtime"
	"time"
)

const million = 1_000_000

// small is the target for 1,000 small tables.
var small = target{under: 3 * time.Second, peakMB: 150}

// against sets a command beside the same questions in hand-written SQL.
func (p project) against(command string) trial { return p.trial(p.judging(command), p.byHand()) }

func (t trial) comparing(common func(answer) answer) trial {
	t.common = common
	return t
}

func (b *bench) targets() []scenario {
	postgres := func() table { return b.postgres(ordered, b.scaled(10*million)) }
	run := func(ask asker, t table) trial { return b.project(ask, t).against("run") }

	return []scenario{
		{"postgres/daily", target{faster: 3}, func() trial { return run(daily(0), postgres()) }},
		{"postgres/daily-utc", target{faster: 2}, func() trial { return run(daily(0), postgres().inSession("UTC")) }},
		{"postgres/daily-session-zone", target{}, func() trial { return run(daily(0), postgres().inSession(summerZone)) }},
		{"postgres/suite", target{faster: 18}, func() trial { return run(suite, postgres()) }},
		{"duckdb/daily", target{faster: 4}, func() trial { return run(daily(0), b.file("duckdb", 10*million)) }},
		{"duckdb/suite", target{faster: 15}, func() trial { return run(suite, b.file("duckdb", 10*million)) }},
		{"parquet/daily", target{faster: 4}, func() trial { return run(daily(0), b.file("parquet", 10*million)) }},
		{"csv/daily", target{faster: 1}, func() trial { return run(daily(0), b.file("csv", 5*million)) }},
		{"csv/daily-lookback", target{faster: 1}, func() trial { return run(daily(30), b.file("csv", 5*million)) }},
		{"clickhouse/daily", target{faster: 0.8}, func() trial { return run(daily(0), b.clickHouse(100*million)) }},
		{"clickhouse/suite", target{faster: 4}, func() trial { return run(suite, b.clickHouse(100*million)) }},
		{"peers/large", target{faster: 6}, func() trial { return b.peers(postgres(), runtime.NumCPU()) }},
		{"peers/small", target{faster: 6}, func() trial { return b.peers(b.postgres(ordered, 10_000), 1) }},
		{"compile", target{under: time.Second}, func() trial { p := b.project(tenChecks, b.fleet(1000)...); return p.trial(p.compile()) }},
		{"run/tables", small, func() trial { return b.project(usualChecks, b.fleet(1000)...).against("run") }},
		{"run/growth", target{costs: 12}, func() trial { return b.growth("run", usualChecks, 10_000) }},
		{"sweep/tables", small, func() trial { return b.project(rowChange, b.fleet(1000)...).against("sweep") }},
		{"sweep/growth", target{costs: 12}, func() trial { return b.growth("sweep", rowChange, 10_000) }},
		{"run/history", target{costs: 1.2}, func() trial {
			p := b.project(usualChecks, b.fleet(1000)...)
			empty := p.judging("run")
			empty.name = "empty store"
			return p.trial(p.withHistory(), empty).comparing(withoutBaselines)
		}},
	}
}

// growth sets a command on so many tables beside itself on a tenth of them. Their answers are compared on that tenth.
func (b *bench) growth(command string, ask asker, tables int) trial {
	many, few := b.project(ask, b.fleet(tables)...), b.project(ask, b.fleet(tables/10)...)
	rival := few.judging(command)
	rival.name = few.size
	return many.trial(many.judging(command), rival).comparing(few.own)
}

// commands is the other rules and commands, and a daily check on each kind of table.
func (b *bench) commands() []scenario {
	on := func(l layout, ask asker) project { return b.project(ask, b.postgres(l, b.scaled(2*million))) }
	run := func(l layout, ask asker) func() trial {
		return func() trial { return on(l, ask).against("run") }
	}
	return []scenario{
		{name: "volumetric", prepare: run(ordered, rowCount)},
		{name: "weekday_median", prepare: run(ordered, weekdayMedian)},
		{name: "freshness", prepare: run(indexed, freshness)},
		{name: "hook", prepare: func() trial { p := on(ordered, suite); return p.trial(p.hook(), p.byHand()).comparing(verdicts) }},
		{name: "backtest", prepare: func() trial { return on(ordered, ninetyDays).against("backtest") }},
		{name: "daily/shuffled", prepare: run(shuffled, daily(0))},
		{name: "daily/date", prepare: run(dated, daily(0))},
		{name: "daily/zoneless", prepare: run(zoneless, daily(0))},
		{name: "daily/iso", prepare: run(isoText, daily(0))},
		{name: "daily/indexed-lookback", prepare: run(indexed, daily(30))},
		{name: "daily/tiny", prepare: func() trial { return b.project(daily(0), b.postgres(ordered, 5000)).against("run") }},
	}
}
