package main

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/rowcall/rowcall/checks/infer"
	"github.com/rowcall/rowcall/runner"
)

// shops is a steady year with 1,000 shops and 10,000 products. On the last day, the rows of shop s7 come under s8.
func shops(rows int) dataset {
	d := steady(rows, 52)
	d.name, d.more = "shops_"+d.name, []column{
		{"shop", "String", fmt.Sprintf("'s' || CAST(CASE WHEN h %% 1000 = 7 AND %s >= %d THEN 8 ELSE h %% 1000 END AS text)", d.micros, lastRow.Add(-day).UnixMicro())},
		{"product", "String", "'p' || CAST(h % 10000 AS text)"},
	}
	return d
}

// groupings is the rows about group_by.
func (b *bench) groupings() []scenario {
	data, both := shops(b.scaled(10*million)), target{faster: 2, costs: 2}
	postgres := func() table { return b.postgresOf(ordered, data).inSession(summerZone) }
	return []scenario{
		{"groups/inferred", both, func() trial { return b.inferredGroups(postgres()) }},
		{"groups/remembered", both, func() trial { return b.inferredGroups(postgres(), day) }},
		{"groups/zone-argument", both, func() trial { return b.inferredGroups(b.postgresOf(ordered, data)) }},
		{"groups/fixed", both, func() trial { return b.fixedGroups(postgres(), 30) }},
		{"groups/fixed-year", both, func() trial { return b.fixedGroups(postgres(), 0) }},
		{"groups/hook-year", target{}, func() trial {
			p := b.project(dailyByShop(0), postgres())
			return p.trial(p.hook(), p.byHand()).comparing(verdicts)
		}},
		{"groups/clickhouse", target{}, func() trial { return b.inferredGroups(b.clickHouseOf("ORDER BY tuple()", data)) }},
		{"groups/duckdb", target{}, func() trial { return b.inferredGroups(b.fileOf("duckdb", data)) }},
		{"groups/10000", target{peakMB: 300}, func() trial {
			p := b.project(by("product", inferredDay), postgres())
			return p.trial(p.judging("run"))
		}},
		{"groups/10000-remembered", target{peakMB: 300}, func() trial {
			p := b.project(by("product", inferredDay), postgres())
			return p.trial(p.remembering(day))
		}},
		{"groups/refused", target{costs: 2}, func() trial {
			p := b.project(func(t table) []question { return append(by("id", daily(0))(t), inferredDay(t)...) }, postgres())
			refused := p.rowcall("run", "--format=json")
			refused.badData = 3
			ours := p.side("rowcall", refused, readRefusal)
			ours.before = p.emptyStore
			return p.trial(ours, b.project(inferredDay, p.table).judging("run").apart("without it"))
		}},
		{"groups/backtest", target{}, func() trial {
			p := b.project(by("shop", inferredDay), postgres())
			return p.trial(p.judging("backtest"))
		}},
	}
}

// by adds group_by to questions.
func by(column string, ask asker) asker {
	return func(t table) []question {
		questions := ask(t)
		for i := range questions {
			questions[i].keys = append(questions[i].keys, "group_by: "+column)
		}
		return questions
	}
}

// inferredGroups sets an inferred check by shop, after runs so long ago, beside the counts that it rests on and beside itself without groups.
func (b *bench) inferredGroups(t table, ago ...time.Duration) trial {
	p, plain := b.project(by("shop", inferredDay), t), b.project(inferredDay, t)
	ours, segment := p.remembering(ago...), strings.ReplaceAll(t.trunc, "UNIT", "day")
	ours.read = func(o output) answer {
		var report runner.Report
		check(json.Unmarshal([]byte(o.stdout), &report))
		r := report.Results[0]
		worst := r.Groups[0]
		return answer{fmt.Sprint(*r.Count, " rows"), fmt.Sprint(r.GroupsTotal, " groups"), fmt.Sprint(worst.Group.Pairs()[0].Value, " ", *worst.Count)}
	}
	back := func(days int) string {
		return t.instant(lastRow.In(must(time.LoadLocation(summerZone))).AddDate(0, 0, -1-days))
	}
	shop := "CASE WHEN ts >= " + back(infer.PeerDays) + " THEN shop ELSE '' END" // Of older days the check needs only totals.
	counts := fmt.Sprintf("SELECT %s, %s, count(*) FROM %s WHERE ts >= %s AND ts < %s GROUP BY %[1]s, %[6]s",
		shop, fmt.Sprintf(t.epoch, segment), t.name, back(infer.ReachDays), t.instant(lastRow), segment)
	return p.trial(ours, p.side("SQL", t.client(counts), readShops), plain.remembering(ago...).apart("no groups"))
}

// readShops gives the last day's rows, the number of shops, and those that have no rows on that day.
func readShops(o output) answer {
	last, total := map[string]int{}, 0
	for _, line := range lines(o) {
		fields, rows := strings.Split(line, "\t"), 0
		if fields[1] == fmt.Sprint(lastRow.Add(-day).Unix()) {
			rows = must(strconv.Atoi(fields[2]))
		}
		last[fields[0]], total = last[fields[0]]+rows, total+rows
	}
	delete(last, "")
	found := answer{fmt.Sprint(total, " rows"), fmt.Sprint(len(last), " groups")}
	for shop, rows := range last {
		if rows == 0 {
			found = append(found, shop+" 0")
		}
	}
	return found
}

// fixedGroups sets dailyByShop beside the textbook and beside itself without groups.
func (b *bench) fixedGroups(t table, lookback int) trial {
	p := b.project(dailyByShop(lookback), t)
	return p.trial(p.judging("run"), p.byHand(), b.project(daily(lookback), t).judging("run").apart("no groups"))
}

// dailyByShop is a check that only the doubled shop fails.
func dailyByShop(lookback int) asker {
	return by("shop", func(t table) []question {
		q := textbook(t, intervals[1], filters[0], lookback, 1, int(1.6*float64(t.rows)/1000*day.Hours()/year.Hours()))
		q.sql = strings.Replace(q.sql, "GROUP BY ", "GROUP BY shop, ", 1)
		return []question{q}
	})
}

// readRefusal holds a report to one check that has too many groups, and one that passed.
func readRefusal(o output) answer {
	var report runner.Report
	check(json.Unmarshal([]byte(o.stdout), &report))
	found := answer{string(report.Results[0].Status), string(report.Results[1].Status)}
	if !slices.Equal(found, answer{"error", "pass"}) || !strings.Contains(report.Results[0].Message, "10,000 groups") {
		panic(fmt.Errorf("%s: %s", found, report.Results[0].Message))
	}
	return found
}
