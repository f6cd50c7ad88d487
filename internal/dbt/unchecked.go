package dbt

import (
	"cmp"
	"maps"
	"slices"
	"time"
)

// Unchecked is a source or a model that the target holds, and that no table of the config stands for.
type Unchecked struct {
	Key      string
	Source   string // in the config
	Relation string // as a config names it
	Schema   string
	Tags     []string
	Owner    string
	// LoadedAt is its loaded_at_field. MaxAge is its error_after, or else with OnlyWarns its warn_after.
	LoadedAt  string
	MaxAge    time.Duration
	OnlyWarns bool
	// Parents has the keys of the sources and models that it is built from.
	Parents []string
}

// declared is what a node says of itself that matters to a first config.
type declared struct {
	Tags      []string
	Group     string
	LoadedAt  string `json:"loaded_at_field"`
	Freshness struct {
		Warn  threshold `json:"warn_after"`
		Error threshold `json:"error_after"`
	}
}

type threshold struct {
	Count  int
	Period string
}

func (t threshold) duration() time.Duration {
	return time.Duration(t.Count) * map[string]time.Duration{"minute": time.Minute, "hour": time.Hour, "day": 24 * time.Hour}[t.Period]
}

// Unchecked returns them in the order of their ids. Seeds are files of the project, and are left out.
func (p *Project) Unchecked() (all []Unchecked) {
	for _, id := range slices.Sorted(maps.Keys(p.manifest.byID)) {
		n := p.manifest.byID[id]
		if !n.exists() || n.Kind == "seed" || slices.ContainsFunc(p.links, func(l link) bool { return l.node == n }) {
			continue
		}
		u := Unchecked{Key: n.key(), Source: p.connection.source.Name, Schema: n.Schema, Tags: n.Tags, LoadedAt: n.LoadedAt, Parents: p.parents(n)}
		u.Relation, _ = n.names(p.dialect)
		if u.MaxAge = n.Freshness.Error.duration(); u.MaxAge == 0 {
			u.MaxAge, u.OnlyWarns = n.Freshness.Warn.duration(), true
		}
		group := p.manifest.Groups["group."+n.Package+"."+n.Group].Owner
		for _, owner := range []any{n.Config.Meta.Owner, n.Meta.Owner, n.SourceMeta.Owner, group.Name, group.Email} {
			text, _ := owner.(string)
			u.Owner = cmp.Or(u.Owner, text)
		}
		all = append(all, u)
	}
	return all
}

// parents looks through ephemeral models.
func (p *Project) parents(n *node) (keys []string) {
	for _, id := range n.DependsOn.Nodes {
		if parent := p.manifest.byID[id]; parent != nil && parent.isEphemeral() {
			keys = append(keys, p.parents(parent)...)
		} else if parent != nil {
			keys = append(keys, parent.key())
		}
	}
	return keys
}
