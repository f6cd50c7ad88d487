package checks

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"go.yaml.in/yaml/v4"

	"github.com/rowcall/rowcall/checks/calendar"
	"github.com/rowcall/rowcall/internal/lazy"
	"github.com/rowcall/rowcall/internal/yamltext"
)

// FileName is the name of a folder's config.
const FileName = "rowcall.yaml"

// Loader is a Config to which more tables can be added.
type Loader struct {
	*Config

	overlay       map[string][]byte
	supplied      string // the name of the caller's source
	defaultSource string
	sourceNames   []string // those with mistakes too
	sourcesUnread bool     // a mistake may hide the sources, so tables are not blamed for lacking one
	templates     map[string]*template
	templateNames []string
	tableOrigins  map[string]Origin
	checkOrigins  map[string]Origin
	mistakes      Diagnostics
}

func newLoader(config *Config) *Loader {
	return &Loader{Config: config, templates: map[string]*template{}, tableOrigins: map[string]Origin{}, checkOrigins: map[string]Origin{}}
}

// Load reads the config at path, which is a file or its folder. The error is Diagnostics.
// The Config is never nil: after mistakes it holds the sources, tables and checks that were sound.
func Load(path string) (*Config, error) { return LoadEdited(path, nil) }

// LoadEdited is Load with other contents for some files, which are named as in Config.Files.
func LoadEdited(path string, contents map[string][]byte) (*Config, error) {
	l := newLoader(&Config{})
	l.overlay = contents
	err := l.load(path, nil)
	return l.Config, err
}

// LoadWithSource is Load for a caller that has a connection of its own. The file need not exist.
// The source replaces any of its name. It serves added tables that name no source, and the
// config's own too, unless the config has exactly one.
func LoadWithSource(path string, source *Source) (*Loader, error) {
	l := newLoader(&Config{})
	l.supplied = source.Name
	return l, l.load(path, source)
}

// AddTable adds a table whose entry has the keys of one under tables. originFile is where messages say
// that it came from. As with Load, the error is Diagnostics, and what was sound is kept.
func (l *Loader) AddTable(key string, entry map[string]any, originFile string) error {
	r := &reader{Loader: l, file: Origin{File: originFile, table: key}}
	text, err := json.Marshal(map[string]any{key: entry})
	if err != nil {
		return Diagnostics{r.file.Diagnose("", err.Error())}
	}
	l.defaultSource = l.supplied
	if root, syntax := yamltext.New(string(text)).Parse(); syntax != nil {
		r.report(r.file.Diagnose("", syntax.Message))
	} else {
		r.tables(root)
	}
	return l.finish()
}

// Locate returns the config file that path means: itself, or the one in it if it is a folder.
func Locate(path string) string {
	if info, err := os.Stat(path); path == "" || err == nil && info.IsDir() {
		return filepath.Join(path, FileName)
	}
	return path
}

func (l *Loader) load(path string, supplied *Source) error {
	l.Path, l.Sources = Locate(path), map[string]*Source{}
	var err error
	if l.Dir, err = filepath.Abs(filepath.Dir(l.Path)); err != nil {
		return Diagnostics{{File: l.Path, Message: err.Error()}}
	}
	root := &fileEntry{reader: &reader{Loader: l}}
	if _, err := os.Stat(l.Path); supplied == nil || !errors.Is(err, fs.ErrNotExist) {
		root = l.readFile(l.Path, true)
	}
	l.Store, l.Zone = root.store, cmp.Or(root.zone, time.UTC)
	l.PublicURL, l.Retention = root.publicURL, root.retention
	l.holidays, l.namesHolidays, l.exclude = root.holidays, root.origin.Has("holidays"), root.exclude
	l.schedule = root.schedule
	if _, err := l.exclude.In(calendar.Holidays{}); err != nil {
		root.reader.failAt(root.origin, "exclude", "exclude %v", err)
		l.exclude = calendar.Exclusions{}
	}
	root.reader.sources(root.sources, supplied)
	l.sourcesUnread = len(l.sourceNames) == 0 && root.origin.Has("sources") && len(l.mistakes) > 0
	root.reader.routes(root.notify)
	root.reader.discoveries(root.discover)
	files := []*fileEntry{root}
	for _, name := range root.reader.includedFiles(root.include) {
		files = append(files, l.readFile(name, false))
	}
	for _, file := range files {
		file.reader.readTemplates(file.templates)
	}
	for _, file := range files {
		file.reader.tables(file.tables)
	}
	if supplied == nil {
		l.link(nil)
	}
	return l.finish()
}

func (l *Loader) report(d Diagnostic) { l.mistakes = append(l.mistakes, d) }

// maxMistakes is where reading stops, so that a file which is no config is refused quickly.
const maxMistakes = 1000

func (l *Loader) givenUp() bool { return len(l.mistakes) >= maxMistakes }

// finish hands over the mistakes found since it was last called.
func (l *Loader) finish() error {
	mistakes := l.mistakes
	l.mistakes, l.Notes = nil, l.Notes.Sorted()
	if len(mistakes) >= maxMistakes {
		return append(mistakes[:maxMistakes].Sorted(), Diagnostic{Message: fmt.Sprintf("stopped after %d mistakes", maxMistakes)})
	}
	if len(mistakes) > 0 {
		return mistakes.Sorted()
	}
	return nil
}

// readFile reads a file's top level. A file that cannot be read gives an empty entry.
func (l *Loader) readFile(name string, isRoot bool) *fileEntry {
	r := &reader{Loader: l, file: Origin{File: name}}
	l.Files = append(l.Files, name)
	entry := &fileEntry{reader: r}
	root := r.parse(isRoot)
	if root == nil {
		return entry
	}
	pairs := slices.DeleteFunc(r.pairs("a config file", root), func(p pair) bool {
		name := p.key.Value
		if !isRoot && name != "tables" && name != "templates" && slices.Contains(keyNames(fileKeys()), name) {
			r.fail(p.key, "%s belongs in the main config; an included file has only tables and templates", name)
			return true
		}
		return strings.HasPrefix(name, "x-") || name == "$schema"
	})
	entry.origin = decode(r, root, pairs, fileKeys(), entry)
	return entry
}

func (r *reader) parse(isRoot bool) *yaml.Node {
	var err error
	data, edited := r.overlay[r.file.File]
	if !edited {
		data, err = yamltext.ReadFile(r.file.File)
	}
	if err == nil {
		r.file.document, err = yamltext.Decode(data)
	}
	if err != nil {
		r.report(r.file.Diagnose("", unreadable(err, isRoot)))
		return nil
	}
	root, syntax := r.file.document.Parse()
	switch {
	case syntax != nil:
		r.report(r.file.diagnoseAt(syntax.Position, syntax.Message))
	case root == nil && isRoot && r.supplied == "":
		r.report(r.file.Diagnose("", "the config is empty"))
	}
	return root
}

func unreadable(err error, isRoot bool) string {
	if isRoot && errors.Is(err, fs.ErrNotExist) {
		return "there is no such config; write one with rowcall init, or name another with -c"
	}
	return fmt.Sprintf("cannot read the file: %v", cmp.Or(errors.Unwrap(err), err))
}

// Resolve returns a path from the config as an absolute one.
func (c *Config) Resolve(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(c.Dir, path)
}

var connectionKeyword = lazy.Regexp(`(?i)(^|[\s;?&])(host|hostaddr|server|port|dbname|user|service|password|pwd)\s*=`)

// StoreLocation returns the store's URL, or the absolute path of its SQLite file.
func (c *Config) StoreLocation(env Env) (string, error) {
	location, err := c.Store.Expand(env)
	scheme, _, isURL := strings.Cut(location, "://")
	switch {
	case err != nil:
		return "", fmt.Errorf("store: %w", err)
	case location == "" && c.Store != "" && !strings.Contains(string(c.Store), ":-"):
		return "", errors.New("store: the environment variable that it names is empty")
	case !isURL && connectionKeyword().MatchString(location):
		return "", errors.New("store: this looks like a keyword=value connection string; write it as a postgres:// URL")
	case !isURL:
		return c.Resolve(cmp.Or(location, filepath.Join(".rowcall", "history.db"))), nil
	case scheme != "postgres" && scheme != "postgresql":
		return "", errors.New("store: must be the path of a SQLite file or a postgres:// URL")
	}
	return location, nil
}
