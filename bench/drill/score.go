package main

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"time"
)

// The targets, beside catching every incident in time.
const (
	mostForIncident = 3
	mostWhenHealthy = 2
)

// result is what the drill reads of one in a run's report.
type result struct{ Table, Status string }

// score is how one table fared. Every message from its incident's start on counts against that incident.
type score struct {
	table
	isCaught    bool
	forIncident int
	whenHealthy int
}

// add takes one run. To catch an incident, a run by its deadline must both fail the table and tell Slack.
func (s *score) add(now time.Time, results []result, messages []string) {
	for _, message := range messages {
		switch {
		case !strings.Contains(message, s.name):
		case !s.incident.hasBegun(now):
			s.whenHealthy++
		default:
			s.forIncident++
			hasFailed := slices.ContainsFunc(results, func(r result) bool { return r.Status == "fail" && strings.Contains(r.Table, s.name) })
			s.isCaught = s.isCaught || hasFailed && !now.After(s.incident.deadline)
		}
	}
}

// report prints a Markdown table, and says whether the targets hold.
func report(w io.Writer, scores []score) bool {
	const row = "| %-17s | %-50s | %-7s | %8v | %15v |\n"
	fmt.Fprintf(w, row, "Table", "Incident", "In time", "Messages", "On healthy days")
	fmt.Fprintf(w, row, "---", "---", "---", "---:", "---:")
	var incidents, caught, loudest, whenHealthy int
	for _, s := range scores {
		loudest, whenHealthy = max(loudest, s.forIncident), whenHealthy+s.whenHealthy
		if s.incident == nil {
			fmt.Fprintf(w, row, s.name, "", "", "", s.whenHealthy)
			continue
		}
		incidents++
		verdict := "NO"
		if s.isCaught {
			verdict, caught = "yes", caught+1
		}
		fmt.Fprintf(w, row, s.name, s.incident.what, verdict, s.forIncident, s.whenHealthy)
	}
	fmt.Fprintf(w, "\nCaught in time: %d of %d. Most messages for one: %d (target %d). On healthy days: %d (target %d).\n",
		caught, incidents, loudest, mostForIncident, whenHealthy, mostWhenHealthy)
	return caught == incidents && loudest <= mostForIncident && whenHealthy <= mostWhenHealthy
}
