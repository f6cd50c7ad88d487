package filter

import (
	"strings"

	"github.com/google/uuid"

	"github.com/rowcall/rowcall/compiler/filter/pattern"
	"github.com/rowcall/rowcall/compiler/filter/syntax"
	d "github.com/rowcall/rowcall/dialects"
)

// compareStrings reads a UUID or an enum as its text, except where the bare column gives the same answer.
func (t *translator) compareStrings(op d.Op, a, b value) d.Expr {
	if isOrdering(op) {
		if b.fromRow {
			b.sql = d.ByteOrder.Of(b.sql)
		}
		return op.Of(d.ByteOrder.Of(a.sql), b.sql)
	}
	if a.column == nil || a.column.IsConverted() || !b.isStringLiteral() {
		return op.Of(a.sql, b.sql)
	}
	bare, literal := a.column.Bare(), b.node.Text
	switch {
	case a.column.Type == d.UUID:
		id, err := uuid.Parse(literal)
		if err != nil {
			return t.fail(b.node, "%q is not a UUID, so it cannot be in the column %q", literal, a.column.Name).sql
		}
		return op.Of(bare, d.UUIDLiteral.Of(d.Text(id.String())))
	case a.column.Type == d.Enum && listsLabel(a.column.Native, literal):
		return op.Of(bare, b.sql)
	}
	return op.Of(a.sql, b.sql)
}

// listsLabel reports whether a type such as Enum8('a' = 1) surely has the label. Engines refuse other labels.
func listsLabel(native, label string) bool {
	return !strings.ContainsAny(label, `',=\`) && !strings.Contains(native, `\`) && !strings.Contains(native, "''") &&
		strings.Contains(native, "'"+label+"'")
}

func matches(t *translator, _ *syntax.Node, args []value) value {
	subject, written := args[0], args[1]
	if !written.isStringLiteral() {
		return t.fail(written.node, "the pattern of matches must be a string literal")
	}
	op, flavor := d.MatchRE2, pattern.RE2
	if dialect := t.Relation.Dialect; dialect.Spells(d.MatchARE) {
		op, flavor = d.MatchARE, pattern.ARE
	} else if dialect.Spells(d.MatchERE) {
		op, flavor = d.MatchERE, pattern.ERE
	}
	rewritten, err := flavor.Rewrite(written.node.Text)
	if err != nil {
		return t.fail(written.node, "%s", err)
	}
	return computed(boolean, op.Of(subject.sql, d.Text(rewritten)))
}
