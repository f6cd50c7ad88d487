package rules

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/rowcall/rowcall/checks/measure"
)

func TestAGroupsFigureIsWordedByItsRule(t *testing.T) {
	group := GroupFinding{Group: measure.Group(`{"shop":"a"}`), Count: new(int64(3)), Value: new(7.5), Kind: Short}
	finding := Finding{Grouping: &Grouping{GroupsFailed: 1, Groups: []GroupFinding{group}}}
	for rule, want := range map[string]string{"volumetric": "3 rows (short)", "share": "7.5% of rows", "duplicates": "3 repeats"} {
		assert.Equal(t, []string{`shop = "a": ` + want}, finding.Parts(rule, 1))
	}
}
