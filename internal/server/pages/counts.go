package pages

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"sync"
	"time"

	"github.com/rowcall/rowcall/checks"
)

const (
	countLife    = 2 * time.Minute
	countTimeout = 90 * time.Second
	maxCounting  = 4
	maxCounts    = 100
)

// Counts remembers for a few minutes what the warehouse said for a chart, and limits how many charts
// are counted at once. The zero value is ready for use.
type Counts struct {
	lock  sync.Mutex
	kept  map[string]*counting
	slots chan struct{}
}

type counting struct {
	once   sync.Once
	asked  time.Time
	replay replay
	// abandoned is set if whoever began the count went away before its end.
	abandoned bool
}

// get returns the kept replay, or else makes it. All who ask meanwhile share it. A failure is not kept.
func (c *Counts) get(ctx context.Context, key string, now time.Time, count func(context.Context) replay) replay {
	entry := c.entry(key, now)
	entry.once.Do(func() {
		defer func() { entry.abandoned = ctx.Err() != nil }()
		ctx, cancel := context.WithTimeout(ctx, countTimeout)
		defer cancel()
		select {
		case c.slots <- struct{}{}:
			defer func() { <-c.slots }()
			entry.replay = count(ctx)
		case <-ctx.Done():
			entry.replay.Err = fmt.Errorf("%d other charts are still being counted", maxCounting)
		}
		if entry.replay.Err != nil {
			c.lock.Lock()
			defer c.lock.Unlock()
			delete(c.kept, key)
		}
	})
	if entry.abandoned && entry.replay.Err != nil && ctx.Err() == nil {
		return c.get(ctx, key, now, count)
	}
	return entry.replay
}

func (c *Counts) entry(key string, now time.Time) *counting {
	c.lock.Lock()
	defer c.lock.Unlock()
	if c.kept == nil {
		c.kept, c.slots = map[string]*counting{}, make(chan struct{}, maxCounting)
	}
	maps.DeleteFunc(c.kept, func(other string, entry *counting) bool {
		return now.Sub(entry.asked) >= countLife || other != key && len(c.kept) >= maxCounts
	})
	if c.kept[key] == nil {
		c.kept[key] = &counting{asked: now}
	}
	return c.kept[key]
}

// question is the key of what is counted of a check, and of whatever else sets one count apart from another.
func question(check *checks.Check, more ...any) string {
	key := fmt.Sprintln(check.Stamp(), check.LateBy, check.Severity, more)
	for _, table := range []*checks.Table{check.Table, cmp.Or(check.Other, check.Table)} {
		key += fmt.Sprintln(table.Key, table.Source, table.Name, table.Query, table.File, table.TrackVolume)
	}
	return key
}
