package dbt

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/rowcall/rowcall/dialects"
)

// manifest is what matters of manifest.json.
type manifest struct {
	Metadata struct {
		Adapter    string `json:"adapter_type"`
		Invocation string `json:"invocation_id"`
	}
	Nodes    map[string]*node
	Sources  map[string]*node
	Disabled map[string][]*node
	Groups   map[string]struct{ Owner struct{ Name, Email any } }

	path    string
	written time.Time
	byID    map[string]*node // models, seeds, snapshots and sources
}

// node is a model, a seed, a snapshot or a source's table.
type node struct {
	ID            string `json:"unique_id"`
	Kind          string `json:"resource_type"`
	Name          string
	Version       any
	LatestVersion any `json:"latest_version"`

	Database, Schema  string
	Alias, Identifier string // a source has the second
	Relation          string `json:"relation_name"`

	File       string `json:"original_file_path"`
	PatchFile  string `json:"patch_path"`
	Meta       meta
	SourceMeta meta   `json:"source_meta"`
	Package    string `json:"package_name"`
	declared
	Columns map[string]struct {
		Type  string `json:"data_type"`
		Quote bool
	}
	DependsOn struct{ Nodes []string } `json:"depends_on"`
	Config    struct {
		Materialized string
		Engine       any
		Meta         meta
		Contract     struct{ Enforced bool }
		PostHooks    []struct{ SQL string } `json:"post-hook"`
	}

	disabled bool
}

type meta struct {
	Rowcall json.RawMessage
	Owner   any
}

func readManifest(folder string) (*manifest, error) {
	m := &manifest{path: filepath.Join(folder, "manifest.json"), byID: map[string]*node{}}
	info, err := os.Stat(m.path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("there is no %s: run dbt first (dbt parse is enough, except for run --dbt), or name its folder with --target-path", m.path)
	} else if err != nil {
		return nil, err
	}
	if err := readJSON(m.path, m); err != nil {
		return nil, err
	}
	m.written = info.ModTime()
	for id, versions := range m.Disabled {
		for _, n := range versions {
			n.disabled, m.byID[id] = true, n
		}
	}
	maps.Copy(m.byID, m.Nodes)
	maps.Copy(m.byID, m.Sources)
	maps.DeleteFunc(m.byID, func(_ string, n *node) bool {
		return !slices.Contains([]string{"model", "seed", "snapshot", "source"}, n.Kind)
	})
	return m, nil
}

func readJSON(path string, into any) error {
	text, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	if err := json.Unmarshal(text, into); err != nil {
		return fmt.Errorf("%s is not as dbt writes it: %w", path, err)
	}
	return nil
}

// changedSince returns a file that can define a node and is newer than the given time, or "".
func (p *Project) changedSince(t time.Time) (changed string) {
	for _, root := range slices.Concat([]string{projectFileName}, p.settings.ModelPaths, p.settings.SeedPaths, p.settings.SnapshotPaths) {
		_ = filepath.WalkDir(p.path(root), func(path string, _ fs.DirEntry, _ error) error {
			if path == filepath.Dir(p.manifest.path) {
				return fs.SkipDir
			}
			if slices.Contains([]string{".yml", ".yaml", ".sql", ".py"}, filepath.Ext(path)) {
				if info, err := os.Stat(path); err == nil && info.ModTime().After(t) {
					changed = path
				}
			}
			return nil
		})
	}
	return changed
}

// key is what users call the node: orders, orders.v2, or for a source raw.orders.
func (n *node) key() string {
	_, rest, _ := strings.Cut(n.ID, ".")
	_, key, _ := strings.Cut(rest, ".")
	return key
}

func (n *node) String() string { return n.Kind + " " + n.key() }

func (n *node) isSource() bool { return n.Kind == "source" }

func (n *node) isEphemeral() bool { return n.Config.Materialized == "ephemeral" }

// exists reports whether the target has, or will have, a relation for the node.
func (n *node) exists() bool { return !n.disabled && !n.isEphemeral() }

// entry returns the node's meta.rowcall, or nil.
func (n *node) entry() json.RawMessage {
	for _, entry := range []json.RawMessage{n.Config.Meta.Rowcall, n.Meta.Rowcall} {
		if entry != nil && string(entry) != "null" {
			return entry
		}
	}
	return nil
}

// definedIn returns the file that most likely holds the node's meta.
func (n *node) definedIn() string {
	_, patch, _ := strings.Cut(n.PatchFile, "://")
	return cmp.Or(patch, n.File)
}

var relationPart = regexp.MustCompile("\"(?:[^\"]|\"\")*\"|`[^`]*`|[^.]+")

// names returns the node's relation as a config would spell it, and as its engine stores it.
func (n *node) names(dialect *dialects.Dialect) (spelled, full string) {
	var spellings, stored []string
	for _, part := range relationPart.FindAllString(n.Relation, -1) {
		name, exact := dialects.Unquote(part)
		if strings.HasPrefix(part, "`") {
			name, exact = strings.Trim(part, "`"), true
		}
		switch {
		case !exact:
			name = dialect.Fold(name)
		case dialect.IgnoresCase && !strings.ContainsAny(name, `."`):
			part = name
		default:
			part = dialects.DoubleQuote(name)
		}
		spellings, stored = append(spellings, part), append(stored, name)
	}
	return strings.Join(spellings, "."), strings.Join(stored, ".")
}
