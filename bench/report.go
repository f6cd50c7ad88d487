package main

import (
	"fmt"
	"maps"
	"math"
	"os"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"time"
)

// target is what a row must meet. A zero field asks nothing.
type target struct {
	faster float64 // the fastest rival's time over the subject's, at least
	costs  float64 // the subject's time over the last side's, at most
	under  time.Duration
	peakMB float64
	days   float64 // of rows that the subject reads, at most
}

// rivals returns the times of the other sides that do the subject's work.
func (r row) rivals() []time.Duration {
	if n := len(r.sides); n > 0 && r.sides[n-1].isApart {
		return r.best[1 : n-1]
	}
	return r.best[1:]
}

func (r row) faster() float64 { return slices.Min(r.rivals()).Seconds() / r.best[0].Seconds() }
func (r row) cost() float64   { return r.best[0].Seconds() / r.best[len(r.best)-1].Seconds() }

// judge words the target, and says whether it was met.
func (r row) judge() (goal, verdict string) {
	var goals []string
	need := func(met bool, format string, limit any) {
		if goals = append(goals, fmt.Sprintf(format, limit)); !met {
			verdict = "MISSED"
		} else if verdict == "" {
			verdict = "met"
		}
	}
	t := r.target
	if t.faster > 0 {
		need(r.faster() >= t.faster, "≥%gx", t.faster)
	}
	if t.costs > 0 {
		need(r.cost() <= t.costs, "cost ≤%gx", t.costs)
	}
	if t.under > 0 {
		need(r.best[0] < t.under, "<%gs", t.under.Seconds())
	}
	if t.peakMB > 0 {
		need(r.peakMB < t.peakMB, "<%gMB", t.peakMB)
	}
	if t.days > 0 {
		need(r.costs[0].RowsRead != nil && r.days(*r.costs[0].RowsRead) <= t.days, "≤%g days", t.days)
	}
	return strings.Join(goals, ", "), verdict
}

// days is rounded to a hundredth, since days differ by a few rows.
func (r row) days(rows int64) float64 { return math.Round(100*float64(rows)/r.rowsPerDay) / 100 }

// work words a side's time, and where the row is about that, what it read.
func (r row) work(side int) string {
	text := timeText(r.best[side])
	switch cost := r.costs[side]; {
	case cost.RowsRead != nil && r.rowsPerDay > 0:
		return fmt.Sprintf("%s, %g days", text, r.days(*cost.RowsRead))
	case cost.BytesRead != nil && r.rowsPerDay > 0:
		return fmt.Sprintf("%s, %.1fMB", text, float64(*cost.BytesRead)/1e6)
	}
	return text
}

func (r row) markdown() string {
	if r.err != nil {
		return fmt.Sprintf("|%s|%s|||||ERROR|", r.name, r.size)
	}
	var rivals, ratios []string
	for i := 1; i < len(r.sides); i++ {
		rivals = append(rivals, r.sides[i].name+" "+r.work(i))
	}
	if len(r.rivals()) > 0 && (r.target.faster > 0 || r.target.costs == 0) {
		ratios = append(ratios, fmt.Sprintf("%.2fx", r.faster()))
	}
	if r.target.costs > 0 || r.sides[len(r.sides)-1].isApart {
		ratios = append(ratios, fmt.Sprintf("cost %.2fx", r.cost()))
	}
	goal, verdict := r.judge()
	if verdict == "MISSED" {
		goal += " **missed**"
	}
	cells := []string{r.name, r.size, r.work(0), fmt.Sprintf("%.0f", r.peakMB), strings.Join(rivals, "; "), strings.Join(ratios, ", "), goal}
	return "|" + strings.Join(cells, "|") + "|"
}

func timeText(d time.Duration) string {
	if d < time.Second {
		return fmt.Sprintf("%.0fms", d.Seconds()*1000)
	}
	return fmt.Sprintf("%.2fs", d.Seconds())
}

// amount words a size, such as "10M rows".
func amount(n int, unit string) string {
	switch {
	case n%1_000_000 == 0:
		return fmt.Sprintf("%dM %s", n/1_000_000, unit)
	case n%1000 == 0:
		return fmt.Sprintf("%d,000 %s", n/1000, unit)
	}
	return fmt.Sprint(n, " ", unit)
}

func markdownTable(rows []row) string {
	text := "\n|Work|Size|rowcall|MB|Beside|Ratio|Target|\n|---|---|--:|--:|---|--:|---|\n"
	for _, r := range rows {
		text += r.markdown() + "\n"
	}
	return text
}

func (b *bench) header() string {
	processor := runtime.GOARCH
	if model := regexp.MustCompile(`model name\s*: (.*)`).FindSubmatch(must(os.ReadFile("/proc/cpuinfo"))); model != nil {
		processor = string(model[1])
	}
	var system syscall.Sysinfo_t
	check(syscall.Sysinfo(&system))
	software := []string{runtime.Version()}
	for _, name := range slices.Sorted(maps.Keys(b.versions)) {
		software = append(software, name+" "+b.versions[name])
	}
	text := fmt.Sprintf("\n%s, %d cores, %.0f GiB; %s. Best of %d.\n",
		processor, runtime.NumCPU(), float64(system.Totalram)*float64(system.Unit)/(1<<30), strings.Join(software, ", "), b.runs)
	if b.scale != 1 {
		text += fmt.Sprintf("Scale: %g. The targets are meant for scale 1.\n", b.scale)
	}
	return text
}
