package output

import (
	"slices"
	"strings"

	"github.com/rowcall/rowcall/checks"
	"github.com/rowcall/rowcall/internal/backtest"
	"github.com/rowcall/rowcall/internal/english"
)

// Backtest prints a summary. Then, for each check that fired or with all for every one, it prints a calendar
// with a line for each month, and the latest days that fired.
func (p *Printer) Backtest(results []checks.Result, days backtest.Days, all bool) {
	var fired, broken, unjudged, quiet [][]checks.Result
	for own := range runs(results, func(r checks.Result) string { return r.Check }) {
		switch {
		case own[0].Status == checks.Error:
			broken = append(broken, own)
		case slices.ContainsFunc(own, func(r checks.Result) bool { return r.Status.Anomalous() }):
			fired = append(fired, own)
		case len(withStatus(own, checks.Skipped)) == len(own):
			unjudged = append(unjudged, own)
		default:
			quiet = append(quiet, own)
		}
	}
	var counts []string
	total, outcomes := 0, []string{"fired", "could not run", "judged no day", "never fired"}
	for i, some := range [][][]checks.Result{fired, broken, unjudged, quiet} {
		if total += len(some); some != nil {
			counts = append(counts, english.Count(len(some))+" "+outcomes[i])
		}
	}
	p.Line("%s %s\n", p.paint(bold, english.Plural(total, "check")+": "+strings.Join(counts, ", ")),
		p.paint(dim, "· "+days.From.String()+" to "+days.To.String()))
	p.Results(slices.Concat(broken...))
	for _, own := range unjudged {
		p.Results(own[len(own)-1:])
	}
	if all {
		fired = append(fired, quiet...)
	}
	for _, own := range fired {
		p.calendar(own)
	}
	if fired != nil {
		p.Line("%s", p.paint(dim, "· pass   X fail   w warn   t tolerated   - skipped"))
	}
}

func (p *Printer) calendar(days []checks.Result) {
	p.Line("%s %s", p.paint(bold, days[0].Check), p.paint(dim, "· "+days[0].Table+inEnvironment(days[0].Environment)+" · "+summary(days, "day")))
	p.Line("%s", p.paint(dim, "           1       5         10        15        20        25        30"))
	var line strings.Builder
	for i, result := range days {
		date := result.Day.UTC()
		if line.Len() == 0 {
			line.WriteString(date.Format("  2006-01 ") + strings.Repeat("  ", date.Day()-1))
		}
		look := lookOf(result.Status)
		line.WriteString(" " + string(p.paint(look.style, look.mark)))
		if i == len(days)-1 || date.AddDate(0, 0, 1).Day() == 1 {
			p.Line("%s", painted(line.String()))
			line.Reset()
		}
	}
	fired := slices.DeleteFunc(slices.Clone(days), func(r checks.Result) bool { return !r.Status.Anomalous() })
	if hidden := len(fired) - firedShown; hidden > 0 {
		p.Line("  %s", p.paint(dim, "… "+english.Plural(hidden, "earlier day")))
		fired = fired[hidden:]
	}
	for _, result := range fired {
		p.Line("  %s  %s", p.paint(lookOf(result.Status).style, result.Day.String()), result.Message)
	}
	p.Line("")
}
