package output

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"
	"time"
	"unicode/utf8"

	"github.com/dustin/go-humanize"

	"github.com/rowcall/rowcall/checks"
	"github.com/rowcall/rowcall/checks/rules"
	"github.com/rowcall/rowcall/internal/english"
	"github.com/rowcall/rowcall/runner"
	"github.com/rowcall/rowcall/runner/store"
	"github.com/rowcall/rowcall/runner/warehouse"
)

const (
	segmentsShown = 12 // of a result's failing segments, the newest
	passesShown   = 20 // beyond this many, passes are only counted
	firedShown    = 10 // of the days on which a backtest fired, the latest
	barCells      = 20
)

// look is how a status is shown.
type look struct {
	status checks.Status
	label  string
	tally  string // in a summary
	mark   string // in a calendar, with or without colour
	style  style
}

// looks is in the order of printing: what failed comes first.
var looks = []look{
	{checks.Fail, "FAIL", "failed", "X", red},
	{checks.Error, "ERROR", "could not run", "", purple},
	{checks.Warn, "WARN", "warned", "w", yellow},
	{checks.Tolerated, "TOLERATED", "tolerated", "t", yellow},
	{checks.Muted, "MUTED", "muted", "m", cyan},
	{checks.Skipped, "SKIPPED", "skipped", "-", cyan},
	{checks.Pass, "pass", "passed", "·", green},
}

func lookOf(status checks.Status) look {
	if i := slices.IndexFunc(looks, func(l look) bool { return l.status == status }); i >= 0 {
		return looks[i]
	}
	return look{status, string(status), string(status), "", dim}
}

func withStatus(results []checks.Result, status checks.Status) []checks.Result {
	return slices.DeleteFunc(slices.Clone(results), func(r checks.Result) bool { return r.Status != status })
}

// Run prints a run as junit, as markdown or else as text.
func (p *Printer) Run(report *runner.Report, format string, failOnSkip bool) {
	switch format {
	case "junit":
		p.JUnit(report, failOnSkip)
	case "markdown":
		p.Markdown(report)
	default:
		p.Results(report.Results)
		p.Summary(report)
	}
}

// Results prints each result that is not a pass with its message and segments, and then a line for each pass.
func (p *Printer) Results(results []checks.Result) {
	for _, look := range looks {
		some := withStatus(results, look.status)
		if look.status == checks.Pass {
			p.passes(some, look)
			continue
		}
		for _, result := range some {
			p.Line("%s %s %s", p.paint(bold+";"+look.style, look.label), p.paint(bold, result.Check), p.facts(result))
			p.Line("  %s", result.Message)
			if result.Private != "" {
				p.Line("  %s", result.Private)
			}
			if result.Distribution != nil {
				p.Segments(result.Segments, result.SegmentsFailed, result.Allowed, segmentsShown)
			}
			p.parts(result.Rule, result.Finding, segmentsShown)
			p.found(result.Found)
			p.Line("")
		}
	}
}

// parts lists the failing groups or columns.
func (p *Printer) parts(rule string, finding rules.Finding, limit int) {
	for _, line := range finding.Parts(rule, limit) {
		p.Line("    %s", line)
	}
}

func (p *Printer) passes(results []checks.Result, look look) {
	if len(results) == 0 || len(results) > passesShown {
		return
	}
	for _, result := range results {
		p.Line("%s %s %s", p.paint(look.style, look.label), result.Check, p.facts(result))
	}
	p.Line("")
}

// facts lists what is worth knowing of a result beside its message.
func (p *Printer) facts(result checks.Result) painted {
	facts := []string{result.Table + inEnvironment(result.Environment)}
	if result.Inferred {
		facts = append(facts, "inferred")
	}
	switch {
	case result.Newest != nil && result.Value != nil:
		age := time.Duration(min(*result.Value, 200*365*24*3600)) * time.Second
		if age > time.Hour {
			age = age.Truncate(time.Minute)
		}
		facts = append(facts, english.Duration(age)+" old")
	case result.Status != checks.Pass:
	case result.Grouping != nil:
		facts = append(facts, english.Plural(result.GroupsTotal, "group"))
		if result.GroupsUnjudged > 0 {
			facts = append(facts, english.Count(result.GroupsUnjudged)+" not judged")
		}
	case result.Changes != nil:
		facts = append(facts, english.Plural(len(result.Changes), "new column"))
	case result.Distribution != nil:
		facts = append(facts, english.Plural(result.SegmentsTotal, "segment"))
	case result.Count != nil && rules.Named(result.Rule).CountsRows():
		facts = append(facts, english.Plural(int(*result.Count), "row"))
	}
	if anomaly := result.Anomaly; anomaly != nil {
		facts = append(facts, fmt.Sprintf("Shape Anomaly %d (%s)", anomaly.ID, anomaly.Status))
	}
	if result.Assignee != "" && result.Status != checks.Pass {
		facts = append(facts, "for "+result.Assignee)
	}
	return p.paint(dim, "· "+strings.Join(facts, " · "))
}

// Segments draws the newest of the failed segments, at most limit of them, with the bounds on the same scale.
func (p *Printer) Segments(segments []rules.Segment, failed int, allowed *rules.Range, limit int) {
	if len(segments) == 0 {
		return
	}
	type row struct {
		label, note string
		count       float64
		style       style
	}
	var rows []row
	segments = segments[max(0, len(segments)-limit):]
	for _, segment := range segments {
		colour := yellow
		if segment.Kind == rules.Oversized {
			colour = purple
		}
		rows = append(rows, row{Clean(segment.Label()), kindText(segment), float64(segment.Count), colour})
	}
	if allowed != nil && allowed.Min != nil {
		rows = append(rows, row{"min", "", *allowed.Min, dim})
	}
	if allowed != nil && allowed.Max != nil {
		rows = append(rows, row{"max", "", *allowed.Max, dim})
	}
	top := slices.MaxFunc(rows, func(a, b row) int { return int(a.count - b.count) }).count
	if hidden := failed - len(segments); hidden > 0 {
		p.Line("    %s", p.paint(dim, "… "+english.Plural(hidden, "earlier failing segment")))
	}
	width := 0
	for _, r := range rows {
		width = max(width, utf8.RuneCountInString(r.label))
	}
	for _, r := range rows {
		p.Line("    %*s  %*s  %s", width, r.label, len(english.Count(int64(top))), english.Count(int64(r.count)),
			p.paint(r.style, strings.TrimRight(bar(r.count, top, barCells)+" "+r.note, " ")))
	}
}

// kindText says how a segment failed, and against what range if it has its own.
func kindText(segment rules.Segment) string {
	return strings.TrimSuffix(string(segment.Kind)+", "+segment.Against(), ", ")
}

// Summary prints a run in one line.
func (p *Printer) Summary(report *runner.Report) {
	p.Line("%s %s", p.paint(bold, summary(report.Results, "check")),
		p.paint(dim, fmt.Sprintf("· %s · at %s%s", cost(report.Cost), report.At.Format(time.RFC3339), inEnvironment(report.Environment))))
}

func cost(c warehouse.Cost) string {
	var read []string
	if c.RowsRead != nil {
		read = append(read, english.Plural(int(*c.RowsRead), "row"))
	}
	if c.BytesRead != nil {
		read = append(read, humanize.Bytes(uint64(*c.BytesRead)))
	}
	if read == nil {
		return english.Plural(c.Queries, "query")
	}
	return english.Plural(c.Queries, "query") + " read " + strings.Join(read, ", ")
}

func inEnvironment(name string) string {
	if name == "" {
		return ""
	}
	return " in " + name
}

func summary(results []checks.Result, noun string) string {
	var counts []string
	for _, look := range looks {
		if n := len(withStatus(results, look.status)); n > 0 {
			counts = append(counts, english.Count(n)+" "+look.tally)
		}
	}
	if len(counts) == 0 {
		return "No check ran"
	}
	return english.Plural(len(results), noun) + ": " + strings.Join(counts, ", ")
}

// Sweep prints a tick: its results, the tables that it could not measure, and what it measured.
func (p *Printer) Sweep(report *runner.Report) {
	p.Results(report.Results)
	byState := map[runner.SweepState][]runner.SweptTable{}
	for _, table := range report.Tables {
		byState[table.State] = append(byState[table.State], table)
	}
	var counts []string
	for _, state := range []runner.SweepState{runner.Inaccessible, runner.Failed, runner.Measured, runner.AlreadyMeasured, runner.Untracked, runner.Elsewhere} {
		tables, name := byState[state], strings.ReplaceAll(string(state), "_", " ")
		for _, table := range tables {
			if table.Message != "" {
				p.Line("%s %s\n  %s\n", p.paint(bold+";"+red, strings.ToUpper(name)), p.paint(bold, table.Table), table.Message)
			} else if state == runner.Measured && len(tables) <= passesShown {
				p.Line("%s %s %s", p.paint(green, name), table.Table, p.paint(dim, "· "+english.Plural(int(*table.Count), "row")))
			}
		}
		if len(tables) > 0 {
			counts = append(counts, english.Count(len(tables))+" "+name)
		}
	}
	p.Line("%s", p.paint(bold, strings.TrimSuffix(english.Plural(len(report.Tables), "table")+": "+strings.Join(counts, ", "), ": ")))
	if len(report.Results) > 0 {
		p.Summary(report)
	}
}

// Tokens prints the tokens as a table.
func (p *Printer) Tokens(tokens []store.Token) {
	if len(tokens) == 0 {
		p.Line("No tokens.")
		return
	}
	table := tabwriter.NewWriter(p.out, 0, 0, 2, ' ', 0)
	_, _ = fmt.Fprintln(table, "NAME\tROLE\tSOURCES\tCREATED\tREVOKED")
	for _, token := range tokens {
		revoked := "-"
		if !token.RevokedAt.IsZero() {
			revoked = token.RevokedAt.Format(time.DateOnly)
		}
		_, _ = fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s\n", Clean(token.Name), token.Role,
			Clean(cmp.Or(strings.Join(token.Sources, ", "), "all")), token.CreatedAt.Format(time.DateOnly), revoked)
	}
	_ = table.Flush()
}
