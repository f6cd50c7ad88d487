package output

import (
	"regexp"
	"strings"
	"time"

	"github.com/rowcall/rowcall/checks"
	"github.com/rowcall/rowcall/checks/rules"
	"github.com/rowcall/rowcall/internal/english"
	"github.com/rowcall/rowcall/runner"
)

// Markdown prints a run for a pull request or a CI summary: what failed, and then the passes folded away.
func (p *Printer) Markdown(report *runner.Report) {
	when := report.At.Format(time.RFC3339)
	if report.Environment != "" {
		when += inEnvironment(codeSpan(report.Environment))
	}
	p.Line("## rowcall\n\n**%s** at %s\n", summary(report.Results, "check"), when)
	for _, look := range looks {
		some := withStatus(report.Results, look.status)
		if look.status == checks.Pass && len(some) > 0 {
			p.Line("<details><summary>%d passed</summary>\n", len(some))
			for _, result := range some {
				p.Line("- %s on %s", codeSpan(result.Check), codeSpan(result.Table))
			}
			p.Line("\n</details>")
			continue
		}
		for _, result := range some {
			p.Line("### %s %s on %s\n\n%s\n", look.label, codeSpan(result.Check), codeSpan(result.Table), codeSpan(result.Message))
			for _, line := range result.Lines() {
				p.Line("Where: %s\n", codeSpan(line))
			}
			if result.Distribution != nil && len(result.Segments) > 0 {
				p.markdownSegments(result.Distribution)
			}
			if parts := result.Parts(result.Rule, segmentsShown); parts != nil {
				for _, line := range parts {
					p.Line("- %s", codeSpan(line))
				}
				p.Line("")
			}
		}
	}
}

func (p *Printer) markdownSegments(found *rules.Distribution) {
	shown := found.Segments[max(0, len(found.Segments)-segmentsShown):]
	p.Line("| Segment | Records | Kind |\n|---|--:|---|")
	for _, segment := range shown {
		label := segment.Start
		if segment.Group != "" {
			label += " " + strings.ReplaceAll(codeSpan(segment.Group.Label()), "|", `\|`)
		}
		p.Line("| %s | %s | %s |", label, english.Count(segment.Count), kindText(segment))
	}
	if hidden := found.SegmentsFailed - len(shown); hidden > 0 {
		p.Line("\nAnd %s.", english.Plural(hidden, "earlier failing segment"))
	}
	p.Line("")
}

var backticks = regexp.MustCompile("`+")

// codeSpan keeps users' text as text. Escapes would not: sites still turn @names and URLs into links.
func codeSpan(text string) string {
	fence := "`"
	for _, run := range backticks.FindAllString(text, -1) {
		fence = max(fence, run+"`")
	}
	if strings.Contains(text, "`") {
		text = " " + text + " "
	}
	return fence + text + fence
}
