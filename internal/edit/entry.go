package edit

import (
	"bytes"
	"encoding/json"
	"maps"
	"slices"

	"github.com/rowcall/rowcall/checks"
)

// Ordered returns a check's keys in their usual order. It leaves out any others.
func Ordered(keys Keys) (entry Block) {
	for _, key := range checks.CheckKeys() {
		if value, ok := keys[key]; ok {
			entry.Add(key, value)
		}
	}
	return entry
}

// newEntry is Ordered for keys that may be wrong. Each value becomes nil, a string, a json.Number, a bool, a []any of those,
// or for against a Block.
func newEntry(keys Keys) (Block, error) {
	known := checks.CheckKeys()
	for _, key := range slices.Sorted(maps.Keys(keys)) {
		if !slices.Contains(known, key) {
			return nil, checks.Mistake("unknown key %q%s", key, checks.DidYouMean(key, known))
		}
	}
	entry := Ordered(keys)
	for i, m := range entry {
		value, ok := normalize(m.value)
		if long, isLong := value.(map[string]any); isLong && m.key == "against" {
			value, ok = againstBlock(long)
		}
		if !ok {
			return nil, checks.Mistake("%s must be text, a number, true, false or a list of those", m.key)
		}
		entry[i].value = value
	}
	return entry, nil
}

// againstBlock orders the keys that are set, and is just the table's key if that is all. Unknown ones are left for the loader to refuse.
func againstBlock(keys map[string]any) (_ any, ok bool) {
	var block Block
	for _, key := range slices.Concat(checks.AgainstKeys(), slices.Sorted(maps.Keys(keys))) {
		value, isPlain := normalize(keys[key])
		if !isPlain {
			return nil, false
		}
		if value != nil && block.get(key) == nil {
			block.Add(key, value)
		}
	}
	switch {
	case block == nil:
		return nil, true
	case len(block) == 1 && block[0].key == "table":
		return block[0].value, true
	}
	return block, true
}

func normalize(given any) (value any, ok bool) {
	text, err := json.Marshal(given)
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	if err != nil || decoder.Decode(&value) != nil {
		return nil, false
	}
	list, isList := value.([]any)
	if value == nil || value == "" || isList && len(list) == 0 {
		return nil, true
	}
	if !isList {
		list = []any{value}
	}
	return value, !slices.ContainsFunc(list, func(item any) bool {
		switch item.(type) {
		case string, json.Number, bool:
			return false
		}
		return true
	})
}

func (b Block) get(key string) any {
	if i := slices.IndexFunc(b, func(m member) bool { return m.key == key }); i >= 0 {
		return b[i].value
	}
	return nil
}

// withoutIdleNulls drops unset keys, unless there is a template for them to undo.
func (b Block) withoutIdleNulls() Block {
	templated := b.get("template") != nil
	return slices.DeleteFunc(b, func(m member) bool { return m.value == nil && (!templated || m.key == "id") })
}
