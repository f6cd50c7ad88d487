package edit

import (
	"encoding/json"
	"errors"
	"maps"
	"reflect"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/rowcall/rowcall/internal/yamltext"
)

var (
	errShared = errors.New("a YAML anchor shares this text with another part of the file, which would change too")
	errLayout = errors.New("the way this entry is written does not let it change alone")
)

// draft is a file in the course of an edit. After a step fails, the later ones do nothing.
type draft struct {
	*yamltext.Document
	speller
	newline string
	root    *yaml.Node
	want    any // the meaning that the text should have
	shared  bool
	err     error
}

// newDraft starts from the text of a file that has loaded.
func newDraft(text string) *draft {
	d := &draft{speller: speller{json: json.Valid([]byte(text))}, newline: "\n"}
	if end := strings.IndexAny(text, "\r\n"); end >= 0 && text[end] == '\r' {
		d.newline = "\r"
		if strings.HasPrefix(text[end:], "\r\n") {
			d.newline = "\r\n"
		}
	}
	if d.parse(text); d.err == nil {
		d.want = meaningOf(d.root)
	}
	return d
}

func (d *draft) parse(text string) {
	d.Document = yamltext.New(text)
	root, syntax := d.Parse()
	if syntax != nil || root == nil {
		d.refuse()
		return
	}
	d.root = root
}

// refuse ends an edit whose text came out wrong, with the likelier cause.
func (d *draft) refuse() {
	if d.err = errLayout; d.shared {
		d.err = errShared
	}
}

// finish returns the new file, encoded like the old, if it says what was intended and nothing else.
func (d *draft) finish(old []byte) ([]byte, error) {
	if d.err == nil && (!reflect.DeepEqual(d.want, meaningOf(d.root)) || d.json && !json.Valid([]byte(d.Text))) {
		d.refuse()
	}
	if d.err != nil {
		return nil, d.err
	}
	return yamltext.Encode(d.Text, old)
}

// lookup returns the node at p, or nil if the last key is absent. It fails if the way
// there leads through an alias or a merge, since that text belongs to something else.
func (d *draft) lookup(p path) *yaml.Node {
	n := d.root
	for _, step := range p {
		if d.err != nil || n == nil {
			return nil
		}
		switch step := step.(type) {
		case int:
			n = n.Content[step]
		case string:
			if i := keyIndex(n, step); i >= 0 {
				n = n.Content[2*i+1]
			} else if _, inherited := merged(n)[step]; inherited {
				d.err = errShared
			} else {
				n = nil
			}
		}
		if n != nil && n.Kind == yaml.AliasNode {
			d.err = errShared
		}
		d.shared = d.shared || n != nil && n.Anchor != ""
	}
	if d.err != nil {
		return nil
	}
	return n
}

// keyIndex returns the number of a mapping's own entry for key, or -1.
func keyIndex(mapping *yaml.Node, key string) int {
	for i := 0; i < len(mapping.Content); i += 2 {
		if yamltext.Resolve(mapping.Content[i]).Value == key {
			return i / 2
		}
	}
	return -1
}

func hasAnchor(n *yaml.Node) bool { return n.Anchor != "" || slices.ContainsFunc(n.Content, hasAnchor) }

// set gives a key of the mapping at p a value.
func (d *draft) set(p path, key string, value any) {
	mapping := d.lookup(p)
	if mapping == nil {
		return
	}
	i := keyIndex(mapping, key)
	if i < 0 {
		d.add(p, member{key: key, value: value})
		return
	}
	old := mapping.Content[2*i+1]
	d.shared = d.shared || hasAnchor(old)
	if items, ok := value.([]any); ok && !d.json && old.Kind == yaml.SequenceNode && d.spansLines(old) {
		d.reconcile(p.then(key), old, items)
		return
	}
	if key == "against" && value != nil && !d.json && old.Kind == yaml.MappingNode && d.spansLines(old) {
		d.setEach(p.then(key), old, value)
		return
	}
	d.want = rewrite(d.want, p.then(key), func(any) any { return meaning(value) })
	d.splice(d.replaceValue(mapping, i, d.inline(value)))
}

// reconcile changes a list item by item, so that the items which stay keep their lines and comments.
func (d *draft) reconcile(p path, list *yaml.Node, items []any) {
	old, _ := meaningOf(list).([]any)
	wanted, _ := meaning(items).([]any)
	for i, item := range items {
		if !slices.Contains(old, wanted[i]) {
			d.add(p, member{value: item})
		}
	}
	for i, item := range slices.Backward(old) {
		if !slices.Contains(wanted, item) {
			d.removeItem(p, i)
		}
	}
}

// setEach changes the long form of against key by key, so that the keys which stay keep their lines and comments.
func (d *draft) setEach(p path, mapping *yaml.Node, value any) {
	old, _ := meaningOf(mapping).(map[string]any)
	wanted, isLong := value.(Block)
	if !isLong {
		wanted.Add("table", value)
	}
	for _, m := range wanted {
		if !reflect.DeepEqual(old[m.key], meaning(m.value)) {
			d.set(p, m.key, m.value)
		}
	}
	for _, key := range slices.Sorted(maps.Keys(old)) {
		if wanted.get(key) == nil {
			d.unset(p, key, false)
		}
	}
}

// unset takes a key from the mapping at p. Where it would show through from elsewhere, it becomes null.
// One that has a comment is commented out, so that the comment stays, with what it was about.
func (d *draft) unset(p path, key string, inherited bool) {
	mapping := d.lookup(p)
	if mapping == nil {
		return
	}
	if _, isMerged := merged(mapping)[key]; inherited || isMerged {
		d.set(p, key, nil)
		return
	}
	d.want = rewrite(d.want, p, func(m any) any {
		delete(m.(map[string]any), key)
		return m
	})
	i := keyIndex(mapping, key)
	if lines, hasComment := d.commentedOut(mapping, i); hasComment && !slices.ContainsFunc(entryNodes(mapping, i), hasAnchor) {
		d.splice(lines)
	} else {
		d.remove(mapping, i)
	}
}

func (d *draft) removeItem(p path, i int) {
	if list := d.lookup(p); list != nil {
		d.want = rewrite(d.want, p, func(items any) any { return nilIfEmpty(slices.Delete(items.([]any), i, i+1)) })
		d.remove(list, i)
	}
}

func (d *draft) remove(collection *yaml.Node, i int) {
	d.shared = d.shared || slices.ContainsFunc(entryNodes(collection, i), hasAnchor)
	if yamltext.IsFlow(collection) {
		d.splice(d.removeFromFlow(collection, i)...)
	} else {
		d.splice(d.removeFromBlock(collection, i))
	}
}

// add puts a new member in the collection at p, which may be empty or null.
func (d *draft) add(p path, m member) {
	collection := d.lookup(p)
	if collection == nil {
		return
	}
	d.want = rewrite(d.want, p, func(old any) any {
		if m.key != "" {
			return rewrite(old, path{m.key}, func(any) any { return meaning(m.value) })
		}
		list, _ := old.([]any)
		return append(list, meaning(m.value))
	})
	switch {
	case len(collection.Content) == 0:
		parent := d.lookup(p[:len(p)-1])
		d.splice(d.fill(parent, keyIndex(parent, p[len(p)-1].(string)), m)...)
	case m.key == "id":
		d.splice(d.insertBefore(collection, 0, m))
	case m.key != "" && keyIndex(collection, "checks") == size(collection)-1 && !yamltext.IsFlow(collection):
		// Below a long list of checks, a table's key would be overlooked.
		d.splice(d.insertAboveChecks(collection, m))
	case yamltext.IsFlow(collection):
		d.splice(d.appendToFlow(collection, m)...)
	default:
		d.splice(d.appendToBlock(collection, size(collection)-1, m))
	}
}

// splice makes the cuts, which are in order and do not overlap, and reads the text again.
func (d *draft) splice(cuts ...cut) {
	text := d.Text
	for _, c := range slices.Backward(cuts) {
		if c.start > c.end {
			d.refuse()
			return
		}
		text = text[:c.start] + c.text + text[c.end:]
	}
	d.parse(text)
}
