// Package live keeps a config current while its files change, and narrows it to what a token may see.
package live

import (
	"context"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/rowcall/rowcall/checks"
	"github.com/rowcall/rowcall/compiler"
	"github.com/rowcall/rowcall/runner"
)

// inferTimeout is how long the store has for the history from which checks are inferred.
const inferTimeout = 30 * time.Second

// Snapshot is the last good config, with its inferred checks, in a runner. It never changes.
type Snapshot struct {
	*runner.Runner
	// Broken is why the files as they now stand are not in use, or nil.
	Broken error

	watched []string
	stamp   string // of watched, from before they were read
}

// Config follows a config's files. It is safe for concurrent use.
type Config struct {
	// Read reads the config, and gives the environment of its sources. It may be replaced before the first use.
	Read func() (*checks.Config, checks.Env, error)

	log     *slog.Logger
	loading sync.Mutex
	current atomic.Pointer[Snapshot]
}

// Follow starts from a runner that has a store and a good config.
func Follow(r *runner.Runner, log *slog.Logger) *Config {
	c := &Config{log: log, Read: func() (*checks.Config, checks.Env, error) {
		config, err := checks.Load(r.Config.Path)
		return config, r.Env, err
	}}
	c.current.Store(&Snapshot{Runner: r, watched: watched(r.Config)})
	return c
}

// Current returns the config, which it reads again if a file has changed.
func (c *Config) Current(ctx context.Context) *Snapshot {
	if last := c.current.Load(); last.isCurrent() {
		return last
	}
	c.loading.Lock()
	defer c.loading.Unlock()
	if last := c.current.Load(); last.isCurrent() {
		return last
	}
	return c.load(ctx)
}

// Reload reads the config again in any case. That also finds checks that history has since made it possible to infer.
func (c *Config) Reload(ctx context.Context) *Snapshot {
	c.loading.Lock()
	defer c.loading.Unlock()
	return c.load(ctx)
}

func (c *Config) load(ctx context.Context) *Snapshot {
	last := c.current.Load()
	next := &Snapshot{Runner: last.Runner, stamp: stamp(last.watched)}
	config, env, err := c.Read()
	if err == nil {
		// Everyone shares the outcome, so one caller that goes away must not spoil it.
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), inferTimeout)
		defer cancel()
		err = next.take(ctx, config, env)
	}
	next.watched, next.Broken = watched(config), err
	switch {
	case err != nil && (last.Broken == nil || last.Broken.Error() != err.Error()):
		c.log.Error("the config cannot be used, so the last good one stays", "error", err.Error())
	case err == nil && last.Broken != nil:
		c.log.Info("the config is good again")
	}
	c.current.Store(next)
	return next
}

// take replaces the snapshot's config, if the new one is fit to follow it.
func (s *Snapshot) take(ctx context.Context, config *checks.Config, env checks.Env) error {
	if config.Store != s.Config.Store {
		return checks.Diagnostics{{File: config.Path, Message: "store has changed, which takes a restart"}}
	}
	if mistakes := compiler.FilterSyntax(config.Active(checks.Selector{})); len(mistakes) > 0 {
		return mistakes
	}
	next := s.WithConfig(config)
	next.Env = env
	resolved, err := next.Resolve(ctx)
	if err == nil {
		s.Runner = resolved
	}
	return err
}

func (s *Snapshot) isCurrent() bool { return s.stamp == stamp(s.watched) }

// watched returns a config's files, and the included ones' folders, in which a glob may find more.
func watched(config *checks.Config) []string {
	paths := []string{config.Path}
	for _, file := range config.Files {
		if file != config.Path {
			paths = append(paths, file, filepath.Dir(file))
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

func stamp(paths []string) string {
	var text strings.Builder
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil {
			fmt.Fprint(&text, info.Size(), info.ModTime().UnixNano(), info.Mode())
		}
		text.WriteByte('\n')
	}
	return text.String()
}
