package notify

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/rowcall/rowcall/checks/cause"
	"github.com/rowcall/rowcall/runner/store"
)

func TestAnAlertSaysWhere(t *testing.T) {
	alert := &store.Alert{Event: store.AnomalyRaised}
	assert.NotContains(t, details(alert), "Where")
	alert.Causes = []cause.Cause{}
	assert.Contains(t, details(alert), "Where: no slice stands out\n")
	alert.Causes = []cause.Cause{{Slice: `{"country":"U\nS"}`, Part: cause.Part{Expected: 870, Share: 99}}}
	assert.Contains(t, details(alert), "Where: country = \"U S\": nothing, against 870 expected (99% of the change)\n")
}
