package edit

import (
	"fmt"
	"slices"

	"github.com/rowcall/rowcall/checks"
)

// Refusal says why no Editor can change a table or its checks, and where they stand. It is nil unless dbt or discover is the reason.
func Refusal(config *checks.Config, table *checks.Table) error {
	if table.Discovered != nil {
		return fmt.Errorf("%w: discover found the table %q; to change its checks, have rowcall init add it to the config", ErrByHand, table.Key)
	}
	if table.Origin.IsData() {
		return fmt.Errorf("%w: the table %q stands under meta.rowcall in %s; change it there, and run dbt parse", ErrByHand, table.Key, table.Origin.File)
	}
	if slices.ContainsFunc(config.Tables, func(t *checks.Table) bool {
		source := config.Sources[t.Source]
		return !t.Origin.IsData() && source != nil && source.Schema != ""
	}) {
		return fmt.Errorf("%w: the table %q stands in %s, whose tables take their connection from dbt", ErrByHand, table.Key, table.Origin.File)
	}
	return nil
}
