// Package edit writes configs. In a file that it changes, it leaves the other bytes as they are: comments,
// layout, line ends and encoding. An edit happens wholly or not at all, and edits never lose each other.
package edit

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"reflect"
	"slices"

	"github.com/rowcall/rowcall/checks"
)

// Reasons why an edit is refused. An edit that would itself put a mistake
// in the config gets checks.Diagnostics, and none of these.
var (
	ErrNotFound = errors.New("not found in the config")
	ErrReadOnly = errors.New("the config file is read-only")
	ErrBroken   = errors.New("the config has mistakes that must be mended first")
	// ErrByHand is for an edit that cannot be made alone, as when an anchor shares its text with another check.
	ErrByHand = errors.New("this edit must be made by hand")
)

// Editor edits one config. Its callbacks are optional. They run under the config's lock, and again
// if a file changes by hand meanwhile. An error from either ends the edit and is returned as it is.
type Editor struct {
	Path string // as for checks.Load

	// Authorize sees the table and the check as they stand. The check is nil unless one is updated or deleted.
	Authorize func(*checks.Table, *checks.Check) error
	// Validate sees what the edit would lead to, before anything is written.
	Validate func(Result) error
}

// Result is a config after an edit.
type Result struct {
	Config *checks.Config
	Table  *checks.Table
	Checks []*checks.Check // those that were added or updated
}

// Keys holds keys as a config spells them. Values are strings, numbers, booleans and lists of those, and for against also a map.
// Nil, "" and an empty list mean that the key is unset, even where a template gives it.
type Keys = map[string]any

// AddChecks appends checks to a table, in the table's own file.
func (e Editor) AddChecks(ctx context.Context, table string, entries ...Keys) (Result, error) {
	return e.apply(ctx, findTable(table), func(d *draft, t *checks.Table, _ *checks.Check) (touched []int, err error) {
		list := path{"tables", t.Key, "checks"}
		for i, keys := range entries {
			entry, err := newEntry(keys)
			if err != nil {
				return nil, err
			}
			if d.lookup(list) == nil {
				d.set(list[:2], "checks", []any{})
			}
			d.add(list, member{value: entry.withoutIdleNulls()})
			touched = append(touched, len(t.Checks)+i)
		}
		return touched, nil
	})
}

// UpdateCheck changes the given keys of a check, and writes its id into the file if that was derived.
// A key that already has its value, through a template or by default too, is left alone.
func (e Editor) UpdateCheck(ctx context.Context, id string, changes Keys) (Result, error) {
	return e.apply(ctx, findCheck(id), func(d *draft, t *checks.Table, c *checks.Check) ([]int, error) {
		wanted, err := newEntry(changes)
		if err != nil {
			return nil, err
		}
		current, err := newEntry(checks.Entry(c))
		if err != nil {
			return nil, err
		}
		if wanted.get("max") != nil && !c.Origin.Has("bounds") { // The default of nulls ends with a max.
			current = slices.DeleteFunc(current, func(m member) bool { return m.key == "bounds" })
		}
		index := slices.Index(t.Checks, c)
		at := path{"tables", t.Key, "checks", index}
		if !c.Origin.Has("id") {
			d.set(at, "id", c.ID)
		}
		for _, m := range wanted {
			switch {
			case m.value == nil && m.key != "id" && c.Origin.Has(m.key):
				d.unset(at, m.key, c.Origin.Inherits(m.key))
			case m.value != nil && !reflect.DeepEqual(meaning(m.value), meaning(current.get(m.key))):
				d.set(at, m.key, m.value)
			}
		}
		return []int{index}, nil
	})
}

// DeleteCheck removes a check. Comment lines above it stay.
func (e Editor) DeleteCheck(ctx context.Context, id string) (Result, error) {
	return e.apply(ctx, findCheck(id), func(d *draft, t *checks.Table, c *checks.Check) ([]int, error) {
		d.removeItem(path{"tables", t.Key, "checks"}, slices.Index(t.Checks, c))
		return nil, nil
	})
}

// SetTable sets a table's switches, such as track_volume and infer_checks.
// It takes only booleans, so that no edit can point a table at a file or a source.
func (e Editor) SetTable(ctx context.Context, table string, switches map[string]bool) (Result, error) {
	return e.apply(ctx, findTable(table), func(d *draft, t *checks.Table, _ *checks.Check) ([]int, error) {
		for _, key := range slices.Sorted(maps.Keys(switches)) {
			if key != "track_volume" && key != "infer_checks" {
				return nil, checks.Mistake("only track_volume and infer_checks can be set on a table, not %q", key)
			}
			d.set(path{"tables", t.Key}, key, switches[key])
		}
		return nil, nil
	})
}

// finder picks the subject of an edit from a config that was just read.
type finder func(*checks.Config) (*checks.Table, *checks.Check, error)

func findTable(key string) finder {
	return func(config *checks.Config) (*checks.Table, *checks.Check, error) {
		if t := config.Table(key); t != nil {
			return t, nil, nil
		}
		return nil, nil, fmt.Errorf("table %q: %w", key, ErrNotFound)
	}
}

func findCheck(id string) finder {
	return func(config *checks.Config) (*checks.Table, *checks.Check, error) {
		if c := config.Check(id); c != nil {
			return c.Table, c, nil
		}
		return nil, nil, fmt.Errorf("check %q: %w", id, ErrNotFound)
	}
}

// change edits a draft of the table's file, and returns the indexes of the checks that Result lists.
type change func(*draft, *checks.Table, *checks.Check) (touched []int, err error)

func (e Editor) apply(ctx context.Context, find finder, do change) (Result, error) {
	// A lock on the folder leaves no file behind, and works where the folder is read-only.
	unlock, err := lock(ctx, filepath.Dir(checks.Locate(e.Path)))
	if err != nil {
		return Result{}, err
	}
	defer unlock()
	for ctx.Err() == nil {
		if result, err := e.attempt(ctx, find, do); !errors.Is(err, errChanged) {
			return result, err
		}
	}
	return Result{}, ctx.Err()
}

func (e Editor) attempt(ctx context.Context, find finder, do change) (Result, error) {
	config, err := checks.Load(e.Path)
	if err != nil {
		// The mistakes are given as text, so that they do not pass for the edit's own.
		return Result{}, fmt.Errorf("%w:\n%s", ErrBroken, err.Error())
	}
	table, check, err := find(config)
	if err == nil && e.Authorize != nil {
		err = e.Authorize(table, check)
	}
	if err != nil {
		return Result{}, err
	}
	file, err := openFile(table.Origin.File, table.Origin.Text())
	if err != nil {
		return Result{}, err
	}
	d := newDraft(table.Origin.Text())
	touched, err := do(d, table, check)
	if err != nil {
		return Result{}, err
	}
	data, err := d.finish(file.data)
	if err != nil {
		return Result{}, fmt.Errorf("%w in %s: %w", ErrByHand, table.Origin.File, err)
	}
	result, err := e.preview(table, data, touched)
	if err == nil {
		err = file.replace(ctx, data)
	}
	if err != nil {
		return Result{}, err
	}
	return result, nil
}

// preview loads and validates the config with data in place of the table's file.
func (e Editor) preview(table *checks.Table, data []byte, touched []int) (Result, error) {
	config, err := checks.LoadEdited(e.Path, map[string][]byte{table.Origin.File: data})
	if err != nil {
		return Result{}, err
	}
	result := Result{Config: config, Table: config.Table(table.Key)}
	if result.Table == nil || result.Table.Origin.File != table.Origin.File {
		return Result{}, errChanged
	}
	for _, i := range touched {
		result.Checks = append(result.Checks, result.Table.Checks[i])
	}
	if e.Validate != nil {
		err = e.Validate(result)
	}
	return result, err
}
