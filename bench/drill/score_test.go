package main

import (
	"io"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestScore(t *testing.T) {
	const hour = time.Hour
	for name, c := range map[string]struct {
		told   []time.Duration // after the incident's start
		status string
		isMet  bool
	}{
		"at the deadline":     {[]time.Duration{5 * hour}, "fail", true},
		"late":                {[]time.Duration{6 * hour}, "fail", false},
		"untold":              {nil, "fail", false},
		"an error":            {[]time.Duration{hour}, "error", false},
		"only beforehand":     {[]time.Duration{-hour}, "fail", false},
		"just quiet enough":   {[]time.Duration{-2 * hour, -hour, 0, hour, 9 * hour}, "fail", true},
		"loud about it":       {[]time.Duration{0, hour, 2 * hour, 9 * hour}, "fail", false},
		"loud while all well": {[]time.Duration{-3 * hour, -2 * hour, -hour, 0}, "fail", false},
	} {
		s := score{table: table{name: "rides", incident: &incident{start: opening, deadline: opening.Add(5 * hour)}}}
		results := []result{{"public.rides", c.status}, {"public.tariffs", "fail"}}
		s.add(opening, results, []string{"tariffs is empty"})
		for _, after := range c.told {
			s.add(opening.Add(after), results, []string{"rides is short"})
		}
		assert.Equal(t, c.isMet, report(io.Discard, []score{s}), name)
	}
}
