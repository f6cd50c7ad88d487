package infer

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestAFirstWaitIsExpectedAgainUntilMoreDaysAreKnown(t *testing.T) {
	loading := Loading{Waits: []Wait{{Day: 1, Least: 3 * time.Hour}, {Day: 2}}}
	assert.Equal(t, 3*time.Hour, loading.Lag(2))
	loading.Waits = append(loading.Waits, Wait{Day: 3})
	assert.Zero(t, loading.Lag(3))
}
