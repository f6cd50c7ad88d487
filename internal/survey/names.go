package survey

import (
	"regexp"
	"slices"

	d "github.com/rowcall/rowcall/dialects"
	"github.com/rowcall/rowcall/internal/english"
	"github.com/rowcall/rowcall/internal/lazy"
)

// role is what a time column's name says of it. Of two columns with like values, the higher role dates the rows.
type role int

const (
	unrelated role = iota // to when a row came
	moving                // when the row last changed, so old days shrink
	loading               // when it was loaded, which hides a load that came late
	ending                // of something that may fill in later
	unnamed
	beginning
	happening
)

// The first pattern that a name in snake case matches decides.
var roles = []struct {
	pattern func() *regexp.Regexp
	role    role
}{
	{lazy.Regexp(`birth|born|expir|delet|cancel|until|valid_to|deadline|scheduled|planned|expected|estimated|(^|_)(dob|due|next|eta)(_|$)`), unrelated},
	{lazy.Regexp(`sync|extract|ingest|import|emitted|received|insert|(^|_)(load|loaded|etl|elt|dw|dwh|batch|sdc|airbyte|fivetran|dlt)(_|$)`), loading},
	{lazy.Regexp(`updat|modif|chang|edit|(^|_)last(_|$)`), moving},
	{lazy.Regexp(`finish|closed|deliver|complet|resolved|refund|return|(^|_)end(s|ed)?(_|$)`), ending},
	{lazy.Regexp(`event|occur|snapshot|as_?of`), happening},
	{lazy.Regexp(`creat|order|start|record|post|sent|placed|(^|_)log|^(ts|time|timestamp|date|day|dt|datetime)$`), beginning},
}

func roleOf(name string) role {
	words := english.Snake(name)
	for _, r := range roles {
		if r.pattern().MatchString(words) {
			return r.role
		}
	}
	return unnamed
}

var (
	timeName = lazy.Regexp(`date|time|stamp|epoch|(^|_)(ts|dt|ds|at|on|day)(_|$)|dat$`)
	idName   = lazy.Regexp(`(^|_)(id|key|number|no|phone)$`)
	keyName  = lazy.Regexp(`(^|_)(id|key|pk|sk|uuid|guid|number|no|nr)$|^id_`)
	// A row's status moves on, so the newest day's mix is never that of older ones.
	statusName = lazy.Regexp(`(^|_)(status|state|stage|phase|step)$|^is_(active|open|closed|current|latest|paid|done)$`)
)

// TimeColumns returns, as a config would name them, the dates and timestamps that may tell when a row came, the likeliest by name first.
func TimeColumns(relation *d.Relation) (names []string) {
	columns := slices.DeleteFunc(slices.Clone(relation.Columns), func(c d.Column) bool { return !c.Type.IsTime() || roleOf(c.Name) == unrelated })
	slices.SortStableFunc(columns, func(a, b d.Column) int { return int(roleOf(b.Name) - roleOf(a.Name)) })
	for _, column := range columns {
		names = append(names, written(relation, column))
	}
	return names
}

// written returns a column's name as a config has it.
func written(relation *d.Relation, column d.Column) string {
	for _, name := range []string{relation.Dialect.JoinName([]string{column.Name}), column.Name} {
		if found, err := relation.Column(name); err == nil && found.Name == column.Name && name[0] != '"' {
			return name
		}
	}
	return d.DoubleQuote(column.Name)
}
