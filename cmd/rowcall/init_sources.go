package main

import (
	"context"
	"fmt"
	"maps"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/rowcall/rowcall/checks"
	"github.com/rowcall/rowcall/internal/dbt"
	"github.com/rowcall/rowcall/internal/onboarding"
	"github.com/rowcall/rowcall/internal/survey"
)

// This file finds what init is to study.

// studySources takes the warehouse and the files that the arguments name, or with none the config's own sources.
func (s *start) studySources(ctx context.Context, args []string) (_ []survey.Plan, err error) {
	config := &checks.Config{Path: s.path, Zone: time.UTC, Sources: map[string]*checks.Source{}}
	if s.exists {
		config, err = checks.Load(s.path)
	} else {
		config.Dir, err = filepath.Abs(filepath.Dir(s.path))
	}
	if s.sources.Config = config; err != nil {
		return nil, err
	}
	for _, arg := range args {
		database, isDuckDB := strings.CutPrefix(arg, "duckdb:")
		switch {
		case isDuckDB || slices.Contains([]string{".duckdb", ".ddb", ".db"}, filepath.Ext(arg)) && !strings.Contains(arg, "://"):
			s.addSource("duckdb:" + relativeTo(config.Dir, database))
		case strings.Contains(arg, "://") || strings.HasPrefix(arg, "${"):
			s.addSource(arg)
		case strings.Contains(strings.ToLower(arg), "password=") || strings.Contains(arg, ":") && strings.Contains(arg, "@"):
			return nil, checks.Mistake("give the connection as a URL, such as postgres://user@host/database")
		default:
			s.wanted.Files = append(s.wanted.Files, relativeTo(config.Dir, arg))
		}
	}
	if len(args) == 0 {
		s.wanted.Sources = slices.Sorted(maps.Keys(config.Sources))
	}
	switch {
	case len(args) == 0 && s.wanted.Sources == nil:
		return nil, checks.Mistake("name a warehouse by its URL, some files, or a dbt project with --dbt")
	case len(args)-len(s.wanted.Files) > 1:
		return nil, checks.Mistake("init takes one warehouse at a time")
	case s.wanted.Files == nil && len(s.wanted.Reading) > 0:
		return nil, checks.Mistake("--encoding, --time-format and --column are for files")
	case s.added != nil && len(config.Sources) == 2 && slices.ContainsFunc(config.Tables, func(t *checks.Table) bool { return t.File == "" && !t.Origin.Has("source") }):
		return nil, checks.Mistake("this would be the second source of %s, so first give each of its tables the key source", s.path)
	}
	subjects, err := onboarding.Subjects(ctx, s.sources, s.wanted)
	if err != nil {
		return nil, err
	}
	return s.study(ctx, subjects)
}

// studyProject takes dbt's sources and models. The config needs no source, since the profile has that.
func (s *start) studyProject(ctx context.Context, args []string) ([]survey.Plan, error) {
	if len(args) > 0 || len(s.wanted.Reading) > 0 {
		return nil, checks.Mistake("with --dbt, the project says where the tables are")
	}
	options := s.dbt
	if s.exists {
		options.Config = s.path
	}
	project, err := dbt.Open(options)
	if err == nil {
		err = project.Unusable()
	}
	if err != nil {
		return nil, checks.Mistake("%v", err)
	}
	s.sources.Config, s.sources.Env = project.Config, project.Env
	nodes := slices.DeleteFunc(project.Unchecked(), func(n dbt.Unchecked) bool {
		return s.wanted.Schemas != nil && !slices.ContainsFunc(s.wanted.Schemas, func(schema string) bool { return strings.EqualFold(schema, n.Schema) })
	})
	plans, err := s.study(ctx, onboarding.SubjectsOf(project.Config, nodes))
	if err == nil {
		err = onboarding.FinishProject(ctx, s.sources, nodes, plans, s.now())
	}
	return plans, err
}

// addSource wants the tables of the config's source that has an address, which it adds if there is none.
func (s *start) addSource(address string) {
	config := s.sources.Config
	for name, source := range config.Sources {
		if url, _ := source.URL.Expand(s.env); url == address || string(source.URL) == address || source.URL == "${"+urlVariable+"}" && url == "" {
			s.wanted.Sources = append(s.wanted.Sources, name)
			s.supply(url == "", address)
			return
		}
	}
	source := &checks.Source{Name: "warehouse", URL: s.referTo(address)}
	for n := 2; config.Sources[source.Name] != nil; n++ {
		source.Name = fmt.Sprint("warehouse_", n)
	}
	s.added.Add(source.Name, string(source.URL))
	config.Sources[source.Name], s.wanted.Sources = source, append(s.wanted.Sources, source.Name)
}

// supply stands in for the variable that the user has yet to set, if that is so.
func (s *start) supply(isUnset bool, address string) {
	if s.mustExport = isUnset; isUnset {
		s.sources.Env = func(name string) (string, bool) {
			if name == urlVariable {
				return address, true
			}
			return s.env(name)
		}
	}
}

// referTo returns a source's URL: as it stands if it can hold no secret, and else as a variable that has it.
func (s *start) referTo(address string) checks.Setting {
	if strings.HasPrefix(address, "${") || strings.HasPrefix(address, "duckdb:") || isPublic(address) {
		return checks.Setting(address)
	}
	for _, entry := range slices.Sorted(slices.Values(os.Environ())) {
		if name, value, _ := strings.Cut(entry, "="); value == address && name != "_" {
			return checks.Setting("${" + name + "}")
		}
	}
	s.supply(true, address)
	return "${" + urlVariable + "}"
}

// isPublic reports whether a URL has no password, and only parameters that are known not to be secrets.
func isPublic(address string) bool {
	parsed, err := url.Parse(address)
	if err != nil || parsed.Fragment != "" || strings.Contains(parsed.Path, "@") {
		return false
	}
	parameters, err := url.ParseQuery(parsed.RawQuery)
	for _, name := range []string{"sslmode", "host", "port", "user", "secure", "account", "role", "warehouse", "database", "schema", "search_path"} {
		parameters.Del(name)
	}
	_, hasPassword := parsed.User.Password()
	return err == nil && !hasPassword && len(parameters) == 0
}

// relativeTo respells a path from the working directory as one from the config's folder.
func relativeTo(dir, path string) string {
	absolute, _ := filepath.Abs(path)
	relative, err := filepath.Rel(dir, absolute)
	if err != nil || filepath.IsAbs(path) && !filepath.IsLocal(relative) {
		return path
	}
	return filepath.ToSlash(relative)
}
