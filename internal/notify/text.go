package notify

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/rowcall/rowcall/checks"
	"github.com/rowcall/rowcall/checks/rules"
	"github.com/rowcall/rowcall/internal/english"
	"github.com/rowcall/rowcall/runner/store"
)

// The most characters of a name and of a message, so that neither crowds out what follows it.
const (
	maxName    = 100
	maxMessage = 2000
	maxParts   = 5 // of the failing groups or columns
)

// events are in the order in which a digest lists them, with their words for one and for several.
var events = []struct {
	event     store.Event
	one, many string
}{
	{store.TableInaccessible, "table inaccessible", "tables inaccessible"},
	{store.AnomalyRaised, "new anomaly", "new anomalies"},
	{store.AnomalyWorsened, "now an error", "now errors"},
	{store.CheckErroring, "check in error", "checks in error"},
	{store.AnomalyResolved, "resolved", "resolved"},
}

// summary is one line for a subject or a heading.
func summary(letters []store.Letter) string {
	if len(letters) == 1 {
		return title(&letters[0].Alert)
	}
	counts := map[store.Event]int{}
	for i := range letters {
		counts[letters[i].Event]++
	}
	var parts []string
	for _, e := range events {
		if n := counts[e.event]; n == 1 {
			parts = append(parts, "1 "+e.one)
		} else if n > 1 {
			parts = append(parts, fmt.Sprintf("%d %s", n, e.many))
		}
	}
	return strings.Join(parts, ", ")
}

func title(a *store.Alert) string {
	table, check := clip(a.Table, maxName), clip(a.Check, maxName)
	if a.Environment != "" {
		table += " in " + clip(a.Environment, maxName)
	}
	switch a.Event {
	case store.TableInaccessible:
		return fmt.Sprintf("Table %s is Inaccessible", table)
	case store.CheckErroring:
		return fmt.Sprintf("Check cannot run on %s: %s", table, check)
	}
	subject, state := fmt.Sprintf("Shape Anomaly %d", a.Anomaly.ID), ""
	if a.Checks != nil {
		subject = fmt.Sprintf("Incident %d", a.Anomaly.Incident)
	}
	switch a.Event {
	case store.AnomalyResolved:
		state = " " + string(a.Anomaly.Status)
	case store.AnomalyWorsened:
		state = " is now an error"
	}
	return fmt.Sprintf("%s%s on %s: %s", subject, state, table, check)
}

// paragraphs is the body under the summary. A digest has at most limit entries, the most urgent first.
func paragraphs(letters []store.Letter, limit int) []string {
	if len(letters) == 1 {
		return []string{details(&letters[0].Alert)}
	}
	ranked := slices.Clone(letters)
	slices.SortStableFunc(ranked, func(a, b store.Letter) int { return cmp.Compare(rank(&a.Alert), rank(&b.Alert)) })
	var entries []string
	for i := range min(limit, len(ranked)) {
		entries = append(entries, title(&ranked[i].Alert)+"\n"+details(&ranked[i].Alert))
	}
	if more := len(ranked) - limit; more > 0 {
		entries = append(entries, fmt.Sprintf("And %d more. See rowcall anomalies and rowcall history.", more))
	}
	return entries
}

func rank(a *store.Alert) int {
	position := 0
	for i, e := range events {
		if e.event == a.Event {
			position = 2 * i
		}
	}
	if a.Severity == checks.SeverityWarn {
		position++
	}
	return position
}

// details puts what to do before the message, which may be long enough to be cut.
func details(a *store.Alert) string {
	var lines []string
	say := func(isKnown bool, format string, args ...any) {
		if isKnown {
			lines = append(lines, fmt.Sprintf(format, args...))
		}
	}
	others := slices.DeleteFunc(slices.Clone(a.Checks), func(check string) bool { return check == a.Check })
	say(a.Assignee != "", "Assignee: %s", clip(a.Assignee, maxName))
	if a.Event == store.AnomalyResolved {
		if c := a.Change; c != nil {
			say(true, "%s", clip(strings.TrimSuffix(fmt.Sprintf("By %s: %s", c.By, c.Note), ": "), maxMessage))
		}
		say(a.Since != "", "It began on %s.", a.Since)
		say(len(others) > 0, "Also over: %s", clip(strings.Join(others, ", "), maxMessage))
		say(true, "Was: %s", clip(a.Message, maxMessage))
		return strings.Join(lines, "\n")
	}
	rule := rules.Named(a.Rule)
	say(a.Count != nil && a.Segments == nil && rule != nil && rule.CountsRows(), "%s: %s", a.Day, cameAndExpected(a))
	for _, s := range a.Segments {
		against := s.Against()
		if allowed := cmp.Or(s.Allowed, a.Allowed); allowed != nil {
			against = "against " + expected(allowed, cmp.Or(s.Baseline, a.Baseline), 0) + " expected"
		}
		say(s.Sum == "", "• %s: %s rows (%s), %s", clip(s.Label(), 3*maxName), english.Count(s.Count), s.Kind, against)
		say(s.Sum != "", "• %s: %s", clip(s.Label(), 3*maxName), against)
	}
	for _, line := range (rules.Finding{Grouping: a.Grouping, Columns: a.Columns}).Parts(a.Rule, maxParts) {
		say(a.Segments == nil, "• %s", clip(line, 4*maxName))
	}
	say(a.SegmentsFailed > len(a.Segments), "• and %d more", a.SegmentsFailed-len(a.Segments))
	for _, line := range a.Lines() {
		say(true, "Where: %s", clip(line, 4*maxName))
	}
	say(a.Causes != nil && a.Lines() == nil, "Where: no slice stands out")
	say(a.Since != "", "Since: %s", a.Since)
	say(a.Next != "", "Next: %s", clip(a.Next, maxMessage))
	say(a.Link != "", "%s", clip(a.Link, maxMessage))
	say(true, "%s", clip(a.Message, maxMessage))
	say(len(others) > 0, "Also failing: %s", clip(strings.Join(others, ", "), maxMessage))
	say(a.Event == store.TableInaccessible, "The sweep leaves it out until a rowcall run measures it.")
	footer := "Severity: " + string(a.Severity)
	if len(a.Tags) > 0 {
		footer += ". Tags: " + clip(strings.Join(a.Tags, ", "), maxName)
	}
	return strings.Join(append(lines, footer), "\n")
}

// cameAndExpected words a day's count. A table that is judged by its growth is told of by what it gained.
func cameAndExpected(a *store.Alert) string {
	before := *cmp.Or(a.Before, new(int64))
	came := *cmp.Or(a.Count, &before) - before
	text := english.Count(came) + " rows"
	if a.Before != nil && came < 0 {
		text = english.Count(-came) + " rows went"
	} else if a.Before != nil {
		text += " came"
	}
	if wanted := expected(a.Allowed, a.Baseline, float64(before)); wanted != "" {
		return text + ", against " + wanted + " expected"
	}
	return text
}

// expected words the counts that would have passed, less the rows that were there before.
func expected(allowed *rules.Range, baseline *float64, before float64) string {
	rows := func(n float64) string { return english.Count(int64(n - before)) }
	var text string
	switch allowed = cmp.Or(allowed, &rules.Range{}); {
	case allowed.Min != nil && allowed.Max != nil:
		text = rows(math.Ceil(*allowed.Min)) + " to " + rows(math.Floor(*allowed.Max))
	case allowed.Min != nil:
		text = "at least " + rows(math.Ceil(*allowed.Min))
	case allowed.Max != nil:
		text = "at most " + rows(math.Floor(*allowed.Max))
	}
	if baseline != nil && *baseline != before && text != "" {
		return "about " + rows(math.Round(*baseline)) + " (" + text + ")"
	}
	return text
}

// clip returns text as one line of at most limit characters.
func clip(text string, limit int) string {
	runes := []rune(strings.Map(func(r rune) rune {
		if unicode.In(r, unicode.Cc, unicode.Zl, unicode.Zp, unicode.Bidi_Control) {
			return ' '
		}
		return r
	}, text))
	if len(runes) > limit {
		runes = append(runes[:limit-1], '…')
	}
	return string(runes)
}
