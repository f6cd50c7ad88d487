package yamltext

import (
	"math"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/rowcall/rowcall/internal/lazy"
)

// IsFlow reports whether a node is written in [ ] or { }.
func IsFlow(n *yaml.Node) bool { return n.Style&yaml.FlowStyle != 0 }

// Start returns the offset of a node's first character, its anchor included.
func (d *Document) Start(n *yaml.Node) int { return d.Offset(PositionOf(n)) }

// End returns the offset that follows a node's last character. A comment after it is no part of it.
func (d *Document) End(n *yaml.Node) int {
	start := d.SkipAnchor(d.Start(n))
	switch {
	case n.Kind == yaml.AliasNode:
		return start + len("*") + len(n.Value)
	case IsBlank(n):
		return d.Start(n)
	case n.Style&(yaml.SingleQuotedStyle|yaml.DoubleQuotedStyle) != 0:
		return start + len(quoted().FindString(d.Text[start:]))
	case n.Kind == yaml.ScalarNode && strings.TrimSpace(n.Value) == "":
		_, end := d.Line(start)
		return end
	case n.Kind == yaml.ScalarNode:
		return d.Within(start, n.Value, math.MaxInt)
	}
	end := start + len("[")
	if len(n.Content) > 0 {
		end = d.End(n.Content[len(n.Content)-1])
	}
	if !IsFlow(n) {
		return end
	}
	if end = d.SkipSpace(end); strings.HasPrefix(d.Text[end:], ",") {
		end = d.SkipSpace(end + 1)
	}
	return min(end+len("]"), len(d.Text))
}

var spaceAndComments = lazy.Regexp(`^(\s|#[^\r\n]*)*`)

// SkipSpace returns the first offset, from the given one on, that is neither white space nor in a comment.
func (d *Document) SkipSpace(offset int) int {
	return offset + len(spaceAndComments().FindString(d.Text[offset:]))
}
