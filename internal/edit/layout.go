package edit

import (
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/rowcall/rowcall/internal/yamltext"
)

// This file works out where text goes, so that it looks like its neighbours.

// cut replaces a range of the text.
type cut struct {
	start, end int
	text       string
}

func insertion(at int, text string) cut { return cut{at, at, text} }

// size returns the number of a collection's entries.
func size(collection *yaml.Node) int {
	if collection.Kind == yaml.MappingNode {
		return len(collection.Content) / 2
	}
	return len(collection.Content)
}

// entryNodes returns an entry's key and value, or its item.
func entryNodes(collection *yaml.Node, i int) []*yaml.Node {
	if collection.Kind == yaml.MappingNode {
		return collection.Content[2*i : 2*i+2]
	}
	return collection.Content[i : i+1]
}

// entry returns the range of a collection's entry, from its key or dash to the end of its value.
func (d *draft) entry(collection *yaml.Node, i int) (start, end int) {
	nodes := entryNodes(collection, i)
	switch {
	case collection.Kind == yaml.MappingNode || yamltext.IsFlow(collection):
		start = d.Start(nodes[0])
	case i == 0:
		start = d.SkipAnchor(d.Start(collection))
	default:
		start = d.SkipSpace(d.End(collection.Content[i-1]))
	}
	return start, d.End(nodes[len(nodes)-1])
}

func (d *draft) lineEnd(offset int) int {
	_, end := d.Line(offset)
	return end
}

// lead returns the text of offset's line that comes before it.
func (d *draft) lead(offset int) string {
	start, _ := d.Line(offset)
	return d.Text[start:offset]
}

func isSpace(text string) bool { return strings.TrimSpace(text) == "" }

// margin returns a line end and the indentation that lines up with offset.
func (d *draft) margin(offset int) string {
	if lead := d.lead(offset); isSpace(lead) {
		return d.newline + lead
	}
	return d.newline + strings.Repeat(" ", d.Position(offset).Column-1)
}

func (d *draft) spansLines(n *yaml.Node) bool {
	return !yamltext.IsFlow(n) || d.End(n) > d.lineEnd(d.Start(n))
}

// afterColon returns the offset that follows the colon of a mapping's entry.
func (d *draft) afterColon(mapping *yaml.Node, i int) int {
	return min(d.SkipSpace(d.End(mapping.Content[2*i]))+len(":"), len(d.Text))
}

func (d *draft) replaceValue(mapping *yaml.Node, i int, text string) cut {
	old := mapping.Content[2*i+1]
	if yamltext.IsBlank(old) {
		return insertion(d.afterColon(mapping, i), " "+text)
	}
	if len(old.Content) > 0 && !yamltext.IsFlow(old) {
		return cut{d.afterColon(mapping, i), d.End(old), " " + text}
	}
	return cut{d.SkipAnchor(d.Start(old)), d.End(old), text}
}

// fill gives the empty value of a mapping's entry its first member.
func (d *draft) fill(mapping *yaml.Node, i int, m member) []cut {
	if yamltext.IsFlow(mapping) {
		var value any = Block{m}
		if m.key == "" {
			value = []any{m.value}
		}
		return []cut{d.replaceValue(mapping, i, d.inline(value))}
	}
	start, end := d.entry(mapping, i)
	margin := d.margin(start) + "  "
	return []cut{{start: d.afterColon(mapping, i), end: end}, insertion(d.lineEnd(end), margin+d.block(m, margin))}
}

// insertBefore puts a key in the place of a mapping's entry, which moves on.
func (d *draft) insertBefore(mapping *yaml.Node, i int, m member) cut {
	start, _ := d.entry(mapping, i)
	switch {
	case !yamltext.IsFlow(mapping):
		return insertion(start, d.member(m)+d.margin(start))
	case isSpace(d.lead(start)):
		return insertion(start, d.member(m)+","+d.margin(start))
	}
	return insertion(start, d.member(m)+", ")
}

// insertAboveChecks adds a key to a table whose last key is checks, and leaves comments with their keys.
func (d *draft) insertAboveChecks(table *yaml.Node, m member) cut {
	if size(table) == 1 {
		return d.insertBefore(table, 0, m)
	}
	return d.appendToBlock(table, size(table)-2, m)
}

// appendToBlock puts a member after a block collection's entry, and after comments indented under that.
func (d *draft) appendToBlock(collection *yaml.Node, i int, m member) cut {
	start, end := d.entry(collection, i)
	margin := d.margin(start)
	end = d.lineEnd(end)
	for strings.HasPrefix(d.Text[end:], margin+" ") && strings.HasPrefix(strings.TrimLeft(d.Text[end+len(margin):], " "), "#") {
		end = d.lineEnd(end + len(margin))
	}
	gap := ""
	if m.key == "" && i > 0 {
		if _, previous := d.entry(collection, i-1); strings.Contains(d.Text[previous:start], d.newline+d.newline) {
			gap = d.newline
		}
	}
	return insertion(end, gap+margin+d.block(m, margin))
}

func (d *draft) appendToFlow(collection *yaml.Node, m member) []cut {
	start, end := d.entry(collection, size(collection)-1)
	if !isSpace(d.lead(start)) {
		return []cut{insertion(end, ", "+d.member(m))}
	}
	margin, text := d.margin(start), d.member(m)
	last := collection.Content[len(collection.Content)-1]
	if b, ok := m.value.(Block); ok && len(last.Content) > 0 && last.Content[0].Line > last.Line {
		inner := d.margin(d.Start(last.Content[0]))
		text = "{" + inner + join(b, d.member, ","+inner) + margin + "}"
	}
	// A comment stays on the line of the entry that it follows.
	lineEnd := d.lineEnd(end)
	rest, comma := strings.CutPrefix(strings.TrimSpace(d.Text[end:lineEnd]), ",")
	switch rest = strings.TrimSpace(rest); {
	case rest != "" && rest[0] != '#':
		return []cut{insertion(end, ","+margin+text)}
	case comma:
		return []cut{insertion(lineEnd, margin+text+",")}
	}
	return []cut{insertion(end, ","), insertion(lineEnd, margin+text)}
}

// wholeLines removes the lines from start's to end's.
func (d *draft) wholeLines(start, end int) cut {
	before := strings.TrimSuffix(strings.TrimSuffix(d.Text[:start-len(d.lead(start))], "\n"), "\r")
	return cut{start: len(before), end: d.lineEnd(end)}
}

// commentedOut turns a mapping's entry into comments. It reports false unless the entry has a comment, and its lines to itself.
func (d *draft) commentedOut(mapping *yaml.Node, i int) (cut, bool) {
	start, end := d.entry(mapping, i)
	text, rest := d.Text[start:d.lineEnd(end)], strings.TrimLeft(d.Text[end:d.lineEnd(end)], " \t,")
	isAlone := !yamltext.IsFlow(mapping) || isSpace(d.lead(start)) && (rest == "" || rest[0] == '#')
	margin := d.margin(start)
	lines := strings.Split(text, d.newline)
	for i, line := range lines {
		lines[i] = "# " + strings.TrimPrefix(line, margin[len(d.newline):])
	}
	hasComment := strings.HasPrefix(rest, "#") || len(lines) > 1 && strings.Contains(text, " #")
	return cut{start, start + len(text), strings.Join(lines, margin)}, isAlone && hasComment
}

func (d *draft) removeFromBlock(collection *yaml.Node, i int) cut {
	start, end := d.entry(collection, i)
	if isSpace(d.lead(start)) {
		return d.wholeLines(start, end)
	}
	// The key shares its line with a dash, so what follows moves up to that.
	rest := d.Text[d.lineEnd(end):]
	return cut{start: start, end: len(d.Text) - len(strings.TrimLeft(rest, " \r\n"))}
}

// removeFromFlow removes an entry and the comma after it or, for the last, the one before it.
func (d *draft) removeFromFlow(collection *yaml.Node, i int) []cut {
	start, end := d.entry(collection, i)
	var before, after []cut
	if comma := d.SkipSpace(end); strings.HasPrefix(d.Text[comma:], ",") && comma < d.lineEnd(end) {
		end = len(d.Text) - len(strings.TrimLeft(d.Text[comma+1:], " "))
	} else if strings.HasPrefix(d.Text[comma:], ",") {
		after = []cut{{start: comma, end: comma + 1}}
	} else if i > 0 {
		_, previous := d.entry(collection, i-1)
		if comma = d.SkipSpace(previous); start <= d.lineEnd(comma) {
			start = comma
		} else {
			before = []cut{{start: comma, end: comma + 1}}
		}
	}
	removal := cut{start: start, end: end}
	if isSpace(d.lead(start)) && d.SkipSpace(end) >= d.lineEnd(end) {
		removal = d.wholeLines(start, end)
	}
	return append(append(before, removal), after...)
}
