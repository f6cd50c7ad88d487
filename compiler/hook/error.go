package hook

import (
	"fmt"
	"math/big"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/rowcall/rowcall/checks"
	"github.com/rowcall/rowcall/checks/calendar"
	"github.com/rowcall/rowcall/checks/measure"
	"github.com/rowcall/rowcall/checks/rules"
	d "github.com/rowcall/rowcall/dialects"
	"github.com/rowcall/rowcall/internal/lazy"
)

// This file writes the lines of a hook's error and reads them back:
//
//	rowcall check daily failed: For the field 'at', 13.333% of the Daily time segments have …
//	rowcall check daily segments: 4 of 30 fail: 2026-03-31 has 0 (short), 2026-03-30 has 8 (oversized), …, and 1 more
//	rowcall check shops failed: In table 'orders', 1 of 9 groups by shop fail: 7. 7 has 0 rows in …
//	rowcall check shops rows: 2131 in all groups

// NamedSegments is how many failing segments an error names, newest first. Some clients cut a long error.
const NamedSegments = 3

func messagePrefix(check *checks.Check) string  { return "rowcall check " + check.ID + " failed: " }
func segmentsPrefix(check *checks.Check) string { return "rowcall check " + check.ID + " segments: " }

func countPrefix(check *checks.Check) string { return "rowcall check " + check.ID + " rows: " }

// startText names a segment: by its first day, or for an hour in UTC, which no change of clocks repeats.
func (j judge) startText(segment d.Expr) d.Expr {
	if j.Interval == calendar.Hourly {
		return concat(d.InstantText.Of(segment), d.Text(" UTC"))
	}
	return d.DateText.Of(segment)
}

func segmentText(start, figures, side d.Expr) d.Expr {
	return concat(start, d.Text(" has "), figures, d.Text(" ("), side, d.Text(")"))
}

// segmentsLine is empty if no segment fails.
func (j judge) segmentsLine(failing, judged, list d.Expr) d.Expr {
	return d.IfElse(d.Greater.Of(failing, d.Int(0)), concat(
		d.Text(segmentsPrefix(j.check)), d.IntegerText.Of(failing), d.Text(" of "), d.IntegerText.Of(judged), d.Text(" fail: "), list,
		andMore(", and ", failing, NamedSegments), d.Text("\n")), d.Text(""))
}

// countLine tells the rows of all groups, which the message does not.
func (j judge) countLine(rows d.Expr) d.Expr {
	return concat(d.Text(countPrefix(j.check)), d.IntegerText.Of(rows), d.Text(" in all groups\n"))
}

// Read returns the failure that a hook's error tells of a check, if any. It lacks the Day. It has no groups, and no
// group's segments: a label may stand for several groups, or for one that only a load which was rolled back had.
func Read(check *checks.Check, errorText string) (finding rules.Finding, failed bool) {
	message, failed := lineAfter(messagePrefix(check), errorText)
	if !failed {
		return finding, false
	} else if tooMany := measure.TooManyGroups(check.GroupBy); strings.HasPrefix(message, tooMany) {
		return rules.Finding{Status: checks.Error, Message: tooMany}, true
	}
	// A condition and a filter end the message. They may have several lines, which may have been indented.
	ending := check.Suffix()
	if check.Condition != "" {
		ending = " [condition: " + check.Condition + "]" + ending
	}
	if first, _, isLong := strings.Cut(ending, "\n"); isLong {
		message = strings.TrimSuffix(message, strings.TrimRightFunc(first, unicode.IsSpace)) + ending
	}
	finding = rules.Finding{Status: checks.Fail, Message: message}
	if match := ownCount().FindStringSubmatch(strings.TrimPrefix(message, "Table '"+check.Table.Key+"'")); match != nil && check.Lookback == 0 {
		finding.Count = rounded(match[1])
	} else if line, ok := lineAfter(countPrefix(check), errorText); ok && strings.HasSuffix(line, " in all groups") {
		finding.Count = rounded(strings.Fields(line)[0])
	}
	if line, ok := lineAfter(segmentsPrefix(check), errorText); ok {
		if finding.Distribution = readSegments(check, line); check.Other == nil {
			finding.Allowed = rules.RangeOf(check.Range())
		}
	}
	return finding, true
}

var ownCount = lazy.Regexp(`^ has (?:a sum of '.*?' of )?(-?[\d.]+)[ ,]`)

// rounded returns nil for what is no number.
func rounded(number string) *int64 {
	exact, isNumber := new(big.Rat).SetString(number)
	if !isNumber {
		return nil
	}
	count, err := strconv.ParseInt(exact.FloatString(0), 10, 64)
	if err != nil {
		return nil
	}
	return &count
}

// lineAfter finds a prefix only at the start of a line, since other errors may quote the hook's SQL.
func lineAfter(prefix, text string) (string, bool) {
	for line := range strings.Lines(text) {
		if rest, ok := strings.CutPrefix(strings.TrimSpace(line), prefix); ok {
			return rest, true
		}
	}
	return "", false
}

var namedSegment = lazy.Regexp(` (\d{4}-\d\d-\d\d)( \S+ UTC)? has (-?[\d.]+)(?: against (-?[\d.]+))? \((short|oversized)\)`)

// readSegments returns the segments that a line names in full, or nil if it was cut before the first.
func readSegments(check *checks.Check, line string) *rules.Distribution {
	found, zone := &rules.Distribution{}, check.Table.Zone
	_, _ = fmt.Sscanf(line, "%d of %d", &found.SegmentsFailed, &found.SegmentsTotal)
	for _, match := range namedSegment().FindAllStringSubmatch(line, -1) {
		day, err := calendar.ParseDay(match[1])
		at := day.Start(zone)
		if check.Interval == calendar.Hourly {
			at, err = time.Parse(time.DateTime+" UTC", match[1]+match[2])
			at = calendar.HourStart(at, zone)
		}
		if count := rounded(match[3]); err == nil && count != nil {
			segment := check.Case(checks.Moment{}).Segment(at, *count, rules.Side(match[5]))
			if other, err := strconv.ParseFloat(match[4], 64); err == nil {
				segment.Baseline = &other
			}
			if check.Sum != "" {
				segment.Sum, segment.OtherSum = rules.Number(match[3]), rules.Number(match[4])
			}
			found.Segments = append([]rules.Segment{segment}, found.Segments...)
			found.Judged = calendar.Span{From: at, To: at} // It vouches for no other segment.
		}
	}
	if found.Segments == nil {
		return nil
	}
	return found
}
