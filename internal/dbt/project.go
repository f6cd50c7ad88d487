// Package dbt reads a dbt project: its profile gives the connection, and its manifest the tables and more checks.
// It writes the macros that guard models as they are built, and checks what an invocation of dbt built.
package dbt

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/rowcall/rowcall/checks"
	"github.com/rowcall/rowcall/dialects"
	"github.com/rowcall/rowcall/internal/catalog"
)

// Options says where a project's parts are. What is empty is found as dbt finds it.
type Options struct {
	Dir         string
	Config      string // rowcall's; by default the project's rowcall.yaml or the working folder's, if there is one
	Target      string
	ProfilesDir string
	TargetPath  string
	Env         checks.Env

	// AllowStale takes the manifest as dbt last wrote it, although the project has changed since.
	AllowStale bool
	// OnlyMeta adds the tables of meta.rowcall, and leaves the config's own tables and sources as they are written.
	OnlyMeta bool
}

// variable returns one of dbt's own environment variables.
func (o Options) variable(name string) string {
	value, _ := o.Env("DBT_ENGINE_" + name)
	older, _ := o.Env("DBT_" + name)
	return cmp.Or(value, older)
}

// Project is a dbt project with its checks.
type Project struct {
	// Config has the tables of rowcall.yaml and of meta.rowcall. Those that are dbt's are named as the target has them.
	Config *checks.Config
	// Target names the output of the profile that is read.
	Target string
	// Foreign has the tables with active checks that are not dbt's.
	Foreign []*checks.Table
	// Absent has the tables of models that are ephemeral or disabled, which the target does not hold.
	Absent []*checks.Table
	// Stale says, with AllowStale, that the manifest is out of date.
	Stale error

	options    Options
	settings   projectFile
	manifest   *manifest
	invocation *invocation // the zero invocation unless run_results.json goes with the manifest
	dialect    *dialects.Dialect
	connection *connection
	links      []link
	others     []link // the tables that checks are held against, and that the config lacks
}

// link ties a table of the config to the node that it stands for.
type link struct {
	table   *checks.Table
	written checks.Table // before it took the node's name and the target's connection
	node    *node
}

// projectFile is what matters of dbt_project.yml.
type projectFile struct {
	Profile       string   `yaml:"profile"`
	TargetPath    string   `yaml:"target-path"`
	MacroPaths    []string `yaml:"macro-paths"`
	ModelPaths    []string `yaml:"model-paths"`
	SeedPaths     []string `yaml:"seed-paths"`
	SnapshotPaths []string `yaml:"snapshot-paths"`
}

const projectFileName = "dbt_project.yml"

// IsProjectConfig reports whether path lies in a dbt project, and either exists or is the config that is optional there.
func IsProjectConfig(path string) bool {
	return firstExisting(filepath.Join(filepath.Dir(path), projectFileName)) != "" &&
		(filepath.Base(path) == checks.FileName || firstExisting(path) != "")
}

// Open reads a project that dbt has parsed, and connects to nothing. Every error is a mistake of the user's.
func Open(options Options) (*Project, error) {
	p := &Project{options: options, settings: projectFile{
		TargetPath: "target", MacroPaths: []string{"macros"},
		ModelPaths: []string{"models"}, SeedPaths: []string{"seeds"}, SnapshotPaths: []string{"snapshots"},
	}}
	if err := readYAML(p.path(projectFileName), &p.settings); errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s is not a dbt project: it has no %s", options.Dir, projectFileName)
	} else if err != nil {
		return nil, err
	}
	folder, err := renderer{env: p.options.Env}.render(p.settings.TargetPath)
	if err != nil {
		return nil, fmt.Errorf("%s: target-path %w", p.path(projectFileName), err)
	}
	folder = p.path(cmp.Or(p.options.TargetPath, p.options.variable("TARGET_PATH"), folder))
	if p.manifest, err = readManifest(folder); err != nil {
		return nil, err
	}
	if changed := p.changedSince(p.manifest.written); changed != "" {
		p.Stale = fmt.Errorf("%s is out of date, since %s changed after dbt wrote it: run dbt again (dbt parse is enough, except for run --dbt)", p.manifest.path, changed)
	}
	if p.Stale != nil && !options.AllowStale {
		return nil, p.Stale
	}
	p.invocation = readInvocation(folder, p.manifest)
	if p.dialect = catalog.DialectNamed(p.manifest.Metadata.Adapter); p.dialect == nil {
		return nil, fmt.Errorf("the project uses the adapter %q; rowcall knows %s", p.manifest.Metadata.Adapter, strings.Join(catalog.DialectNames(), ", "))
	}
	if err := p.readProfile(); err != nil {
		return nil, err
	}
	return p, p.readChecks()
}

// Unusable says why the profile's target gives no connection, if it does not.
func (p *Project) Unusable() error { return p.connection.err }

// path resolves a path of the project's.
func (p *Project) path(written string) string {
	if filepath.IsAbs(written) {
		return written
	}
	return filepath.Join(p.options.Dir, written)
}

func firstExisting(paths ...string) string {
	for _, path := range paths {
		if _, err := os.Stat(path); err == nil {
			return path
		}
	}
	return ""
}

// Env is the environment in which the config's sources must be opened: the caller's, and the profile's secrets.
func (p *Project) Env(name string) (string, bool) {
	if value, ok := p.connection.variables[name]; ok {
		return value, true
	}
	return p.options.Env(name)
}
