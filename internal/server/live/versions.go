package live

import (
	"crypto/sha256"
	"fmt"

	"github.com/rowcall/rowcall/checks"
)

// CheckVersion changes with any of a check's keys.
func CheckVersion(c *checks.Check) string { return version(c.Table.Key, c.Inferred, checks.Entry(c)) }

// TableVersion changes with a table's switches.
func TableVersion(t *checks.Table) string { return version(t.Key, t.TrackVolume, t.InferChecks) }

func version(parts ...any) string {
	return fmt.Sprintf("%.8x", sha256.Sum256(fmt.Appendf(nil, "%#v", parts)))
}
