package main

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/rowcall/rowcall/runner/warehouse"
)

func TestSidesMustAgree(t *testing.T) {
	says := func(name, text string) side {
		return side{name: name, read: lines, run: func(bool) output { return output{stdout: text} }}
	}
	for _, c := range []struct {
		name, ours, theirs string
		common             func(answer) answer
		problem            string
	}{
		{name: "in any order", ours: "a\t1\nb\t2\n", theirs: "b\t2\na\t1\n"},
		{name: "another count", ours: "a\t1\n", theirs: "a\t2\n", problem: `first differ at ["a\t1"] and ["a\t2"]`},
		{name: "a missing line", ours: "a\t1\nb\t2\n", theirs: "a\t1\n", problem: "of 2 and 1 lines"},
		{name: "nothing found", problem: "nothing was found"},
		{name: "fewer segments", ours: "a\t1\na\t2\n", theirs: "a\n", common: ids, problem: "of 2 and 1 lines"},
		{name: "the same verdict", ours: "a\t1\na\t2\n", theirs: "a\n", common: verdicts},
	} {
		t.Run(c.name, func(t *testing.T) {
			r := (&bench{runs: 1}).measure(scenario{prepare: func() trial {
				return trial{sides: []side{says("ours", c.ours), says("theirs", c.theirs)}, common: c.common}
			}})
			if c.problem == "" {
				assert.NoError(t, r.err)
			} else {
				assert.ErrorContains(t, r.err, c.problem)
			}
		})
	}
}

func TestTargets(t *testing.T) {
	for goal, want := range map[target]string{
		{}:                                    "",
		{faster: 2}:                           "met",
		{faster: 3}:                           "MISSED", // by the faster rival
		{costs: 0.5}:                          "met",
		{costs: 0.4}:                          "MISSED",
		{under: time.Second, peakMB: 150}:     "MISSED",
		{under: 2 * time.Second, peakMB: 150}: "met",
		{under: 2 * time.Second, peakMB: 100}: "MISSED",
		{days: 3}:                             "met",
		{days: 2}:                             "MISSED",
	} {
		r := row{scenario: scenario{target: goal}, best: []time.Duration{time.Second, 9 * time.Second, 2 * time.Second}, peakMB: 120}
		r.rowsPerDay, r.costs = 1000, []warehouse.Cost{{RowsRead: new(int64(3001))}}
		_, verdict := r.judge()
		assert.Equal(t, want, verdict, "%+v", goal)
	}
}

func TestASideApartIsHeldOnlyToTheCost(t *testing.T) {
	r := row{trial: trial{sides: []side{{}, {}, side{}.apart("less work")}}, best: []time.Duration{2, 6, 1}}
	assert.Equal(t, []float64{3, 2}, []float64{r.faster(), r.cost()})
}
