package main

import (
	"encoding/json"
	"fmt"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"github.com/rowcall/rowcall/checks"
	"github.com/rowcall/rowcall/runner"
)

// sparse is a steady year with so many more columns, from c0 on. Each is NULL in one row of 100, but c7 in one of five.
func sparse(rows, columns int) dataset {
	d := steady(rows, 52)
	d.name = fmt.Sprint("sparse_", d.name)
	for i := range columns {
		every := 100
		if i == 7 {
			every = 5
		}
		d.more = append(d.more, column{name: fmt.Sprint("c", i), value: fmt.Sprintf("CASE WHEN (h + %d) %% %d > 0 THEN 1::smallint END", i, every)})
	}
	return d
}

const setColumns = 20

// contents is the rows about nulls, share, duplicates and reconcile.
func (b *bench) contents() []scenario {
	large := func() table {
		return b.postgresOf(ordered, sparse(b.scaled(10*million), setColumns)).inSession(summerZone)
	}
	other := func() table { return b.postgresOf(ordered, shops(b.scaled(10*million))).inSession(summerZone) }
	return []scenario{
		{"peers/set", target{faster: 5}, func() trial { return b.setBesidePeers(large(), 1) }},
		{"peers/set-indexed", target{faster: 5}, func() trial { // Its newest time is one probe of the index, in a statement of its own.
			return b.setBesidePeers(b.postgresOf(indexed, sparse(b.scaled(10*million), setColumns)).inSession(summerZone), 2)
		}},
		{"duplicates", target{}, func() trial { return b.project(repeats, other()).against("run") }},
		{"reconcile", target{}, func() trial { return b.project(reconciled(large(), other()), large(), other()).against("run") }},
		{"nulls/1000-columns", target{}, func() trial {
			p := b.project(rule("nulls", "rule: nulls, field: ts", ""), b.postgresOf(ordered, sparse(b.scaled(100_000), 1000)))
			ours := p.judging("run")
			ours.read = func(o output) answer {
				return regexp.MustCompile(`has NULLs within .* in 1,?004 columns`).FindAllString(o.stdout, -1)
			}
			return p.trial(ours)
		}},
		{"run/init", small, func() trial {
			p := b.project(firstChecks, b.fleetOf(1000, steady(8*7*52, 52))...)
			return p.besideNoMemory(day).comparing(withoutBaselines)
		}},
	}
}

// setBesidePeers holds rowcall to so many statements. The last side is the least that any tool must ask of the table.
func (b *bench) setBesidePeers(t table, statements int) trial {
	p := b.project(tableSet, t)
	ours := p.judging("run")
	ours.read = func(o output) answer { return readFailing(o, statements) }
	native := p.scripted("Soda's own checks", "soda-set", sodaPackages, map[string]any{"day": lastDays(1), "columns": setColumns, "clock": clock}, 1)
	least := p.side("", t.client("SELECT count(*) FROM "+t.name+" WHERE "+lastDays(1)), lines).apart("the day's count(*)")
	return p.trial(slices.Concat([]side{ours}, p.peerSides(runtime.NumCPU()), []side{native, least})...)
}

// tableSet is what most tables get: the last day's volume, freshness, NULLs and two shares. Each query has a row if its check fails.
func tableSet(t table) []question {
	var columns, tooMany []string
	for i := range setColumns {
		columns, tooMany = append(columns, fmt.Sprint("c", i)), append(tooMany, fmt.Sprintf("count(c%d) < 0.95 * count(*)", i))
	}
	ask := func(id, fails string, keys ...string) question {
		return question{id, append(keys, "field: ts"), "SELECT 1 AS fails FROM " + t.name + " WHERE " + lastDays(1) + " HAVING " + fails}
	}
	share := func(id, cel, sql string) question {
		return ask(id, "count(*) FILTER (WHERE "+sql+") < 0.75 * count(*)", "rule: share", "condition: "+cel, "min: 75")
	}
	return []question{
		ask("volume", "count(*) < 100", "rule: volumetric", "comparison: absolute_value", "min: 100"),
		{"fresh", []string{"rule: freshness", "field: ts", "max_age: 1d"}, "SELECT 1 AS fails FROM " + t.name + " HAVING max(ts) < " + literal(clock.Add(-day))},
		ask("nulls", strings.Join(tooMany, " OR "), "rule: nulls", "columns: ["+strings.Join(columns, ", ")+"]", "max: 5"),
		share("large", "amount >= 100", "amount >= 100"),
		share("web", `channel == "web"`, "channel = 'web'"),
	}
}

func readFailing(o output, statements int) (found answer) {
	var report runner.Report
	if check(json.Unmarshal([]byte(o.stdout), &report)); report.Queries != statements {
		panic(fmt.Errorf("the checks took %d statements", report.Queries))
	}
	for _, r := range report.Results {
		if r.Status != checks.Pass {
			found = append(found, r.Check)
		}
	}
	return found
}

var repeats = rule("repeats", "rule: duplicates, field: ts, window: 7, key: [shop,amount]",
	"SELECT 'repeats', sum(n - 1) FROM (SELECT count(*) AS n FROM TABLE WHERE "+lastDays(7)+" GROUP BY shop, amount) AS keys")

// reconciled holds a week of one table, without its test rows, against another's.
func reconciled(own, other table) asker {
	days := func(t table, condition string) string {
		return "(SELECT date_trunc('day', ts) AS d, count(*) AS n FROM " + t.name + " WHERE " + lastDays(7) + condition + " GROUP BY 1)"
	}
	return func(t table) []question {
		if t.name != own.name {
			return nil
		}
		return []question{{"same", []string{"rule: reconcile", "field: ts", "against: " + other.name, "filter: is_test == false"},
			"SELECT 'same', extract(epoch FROM d)::bigint, coalesce(own.n, 0) FROM " + days(own, " AND NOT is_test") + " AS own FULL JOIN " +
				days(other, "") + " AS other USING (d) WHERE own.n IS DISTINCT FROM other.n"}}
	}
}

// firstChecks is what init writes for a table.
func firstChecks(table) []question {
	return []question{
		{id: "volume", keys: []string{"rule: volumetric", "field: ts", "bounds: inferred"}},
		{id: "fresh", keys: []string{"rule: freshness", "field: ts", "bounds: inferred"}},
		{id: "nulls", keys: []string{"rule: nulls", "field: ts"}},
		{id: "schema", keys: []string{"rule: schema"}},
	}
}
