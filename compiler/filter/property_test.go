package filter_test

import (
	"flag"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rowcall/rowcall/compiler/filter"
	d "github.com/rowcall/rowcall/dialects"
)

var (
	seed    = flag.Uint64("seed", 1, "of the generated filters")
	filters = flag.Int("filters", 300, "how many filters to generate for each engine")
)

// emulatorLacks matches the SQL that fakesnow cannot run, or runs otherwise than Snowflake documents.
var emulatorLacks = regexp.MustCompile(strings.Join([]string{
	`TRIM\(`,                     // trim: it does not read \u escapes
	`[-+*(] ?"big"|"big" [-+*/]`, // arithmetic past 64 bits: its NUMBER(38,0) has no more
	`\$\pL`,                      // a dollar before a letter in a string: it sees a session variable
}, "|"))

// agrees compiles a filter and holds the rows that the engine keeps against those that keep does.
func (e engine) agrees(t *testing.T, text string, scope filter.Scope, keep func(row) bool) (compiled filter.Filter) {
	t.Helper()
	scope.Relation = e.relation
	compiled, err := filter.Compile(text, scope)
	if err != nil {
		if !strings.Contains(text, "(?m)") || !e.relation.Dialect.Spells(d.MatchERE) {
			t.Errorf("%s\n%v", text, err)
		}
		return compiled
	}
	sql := e.relation.Dialect.Render(compiled.Condition)
	if e.isEmulator && emulatorLacks.MatchString(sql) {
		return compiled
	}
	var want []int
	for n, r := range sampleRows() {
		if keep(r) {
			want = append(want, n)
		}
	}
	if got, err := e.kept(t, sql); err != nil {
		t.Errorf("%s\n%s\n%v", text, sql, err)
	} else if !slices.Equal(want, got) {
		t.Errorf("%s\n%s\nin %s keeps rows %v, not %v", text, sql, scope.Zone, got, want)
	}
	return compiled
}

func TestGeneratedFiltersKeepTheSameRowsAsGo(t *testing.T) {
	forEachEngine(t, func(t *testing.T, e engine) {
		for i := range *filters {
			g := generator{Rand: rand.New(rand.NewPCG(*seed, uint64(i)))}
			g.zone = zone(oneOf(g, "America/New_York", "America/New_York", "UTC", "Asia/Kathmandu", "Australia/Lord_Howe"))
			scope := filter.Scope{Relation: e.relation, Zone: g.zone, StoredZone: stored, Now: now}
			if g.IntN(3) == 0 {
				scope.Clock, scope.Now = d.AnchorToUTC.Of(d.InstantAt(now)), now.AddDate(1, 1, 1)
			}
			generated := g.condition(g.IntN(3))
			keep := func(r row) bool { return generated.eval(r) == true }
			cel := e.agrees(t, generated.cel, scope, keep)
			if strings.Contains(generated.sql, otherTree) {
				e.agrees(t, generated.sql, scope, keep)
			} else if generated.sql != "" && !cel.Condition.IsZero() {
				sql, err := filter.Compile("WHERE "+generated.sql, scope)
				require.NoError(t, err, generated.sql)
				require.Equal(t, cel, sql, "%s\n%s", generated.cel, generated.sql)
			}
		}
	})
}

// Whatever the checker accepts must be SQL that the engine accepts.
func TestEveryAcceptedPairOfOperandsRuns(t *testing.T) {
	operands := []string{
		"null", "blank", "(tiny / 0)", "true", "flag", "2", "tiny", "1.5", "price", "1e30", "single", `"2026-03-08"`, "code", "mood",
		"id", "due", "date(now)", `date("1950-01-01")`, "now", "ts", "wall", `duration("36h")`, "(fine - ts)", "(ts - blank)",
	}
	forms := []string{
		"A == B", "A < B", "A in [B, B]", "A + B != null", "A - B != null", "A * B != null", "A / B != null", "A % B != null",
		"coalesce(A, B) == A", "(flag ? A : B) > B", "A.endsWith(B)", "A.getDate(B) == 1",
	}
	forEachEngine(t, func(t *testing.T, e engine) {
		if e.isEmulator {
			t.Skip("the emulator has DuckDB's types, not Snowflake's")
		}
		scope := filter.Scope{Relation: e.relation, Zone: zone("America/New_York"), StoredZone: stored, Now: now}
		var accepted []string
		for i := range len(forms) * len(operands) * len(operands) {
			form, pair := forms[i%len(forms)], i/len(forms)
			text := strings.NewReplacer("A", operands[pair/len(operands)], "B", operands[pair%len(operands)]).Replace(form)
			if compiled, err := filter.Compile(text, scope); err == nil {
				accepted = append(accepted, "CASE WHEN "+e.relation.Dialect.Render(compiled.Condition)+" THEN 1 END")
			}
		}
		slices.Sort(accepted)
		accepted = slices.Compact(accepted)
		require.Greater(t, len(accepted), 500)
		for some := range slices.Chunk(accepted, 40) {
			_, err := e.ExecContext(t.Context(), "SELECT "+strings.Join(some, ", ")+" FROM t")
			assert.NoError(t, err)
		}
	})
}
