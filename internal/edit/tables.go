package edit

import (
	"context"
	"fmt"
	"maps"
	"path/filepath"

	"go.yaml.in/yaml/v4"

	"github.com/rowcall/rowcall/checks"
	"github.com/rowcall/rowcall/internal/yamltext"
)

// Extend adds entries to the mappings of the root file's top level, such as sources and tables, with their comments.
// validate is given the new text of the file.
func (e Editor) Extend(ctx context.Context, more Block, validate func(data []byte) error) error {
	name := checks.Locate(e.Path)
	unlock, err := lock(ctx, filepath.Dir(name))
	if err != nil {
		return err
	}
	defer unlock()
	data, err := yamltext.ReadFile(name)
	if err != nil {
		return err
	}
	document, err := yamltext.Decode(data)
	if err != nil {
		return err
	}
	file, err := openFile(name, document.Text)
	if err != nil {
		return err
	}
	d := newDraft(document.Text)
	for _, m := range more {
		d.extend(m.key, m.value.(Block))
	}
	if data, err = d.finish(file.data); err != nil {
		return fmt.Errorf("%w in %s: %w", ErrByHand, name, err)
	}
	if err := validate(data); err != nil {
		return err
	}
	return file.replace(ctx, data)
}

// extend needs the top level, and the mapping unless it is empty, to be written as blocks.
func (d *draft) extend(key string, entries Block) {
	mapping := d.lookup(path{key})
	if d.err != nil {
		return
	}
	if yamltext.IsFlow(d.root) || mapping != nil && len(mapping.Content) > 0 && yamltext.IsFlow(mapping) {
		d.refuse()
		return
	}
	added := meaningOf(newDraft(entries.YAML()).root).(map[string]any)
	d.want = rewrite(d.want, path{key}, func(old any) any {
		known, _ := old.(map[string]any)
		maps.Copy(added, known)
		return added
	})
	after := func(collection *yaml.Node, b Block) cut {
		start, _ := d.entry(collection, size(collection)-1)
		end := d.appendToBlock(collection, size(collection)-1, member{key: key})
		return insertion(end.start, d.margin(start)+d.lines(b, d.margin(start)))
	}
	switch {
	case mapping == nil:
		d.splice(after(d.root, Block{{key: key, value: entries}}))
	case len(mapping.Content) > 0:
		d.splice(after(mapping, entries))
	default:
		start, end := d.entry(d.root, keyIndex(d.root, key))
		margin := d.margin(start) + "  "
		d.splice(cut{start: d.afterColon(d.root, keyIndex(d.root, key)), end: end}, insertion(d.lineEnd(end), margin+d.lines(entries, margin)))
	}
}
