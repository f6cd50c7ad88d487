package checks

import (
	"cmp"
	"errors"
	"path"
	"slices"
	"strings"
	"sync"

	"go.yaml.in/yaml/v4"
)

// Discovery watches those tables of a source that match its patterns, and that the config does not list.
type Discovery struct {
	Source         string
	Tables, Except []string
	Origin         Origin
}

// Matches reports whether it takes a table. A pattern with a dot is held against schema.name, and any other against the name.
func (d Discovery) Matches(schema, name string) bool {
	fits := func(pattern string) bool {
		subject := name
		if strings.Contains(pattern, ".") {
			subject = schema + "." + name
		}
		// To path.Match, a star does not cross a slash.
		matched, _ := path.Match(strings.ToLower(strings.ReplaceAll(pattern, "/", "\x00")), strings.ToLower(strings.ReplaceAll(subject, "/", "\x00")))
		return matched
	}
	return (d.Tables == nil || slices.ContainsFunc(d.Tables, fits)) && !slices.ContainsFunc(d.Except, fits)
}

func pattern() form[string] {
	return scalar(typed("string"), func(text string) (string, error) {
		_, err := path.Match(text, "")
		if err != nil {
			return "", errors.New("is no pattern: * stands for any text, ? for one character and [abc] for one of those")
		}
		return parseWord(text)
	})
}

var discoveryKeys = sync.OnceValue(func() []key[Discovery] {
	return []key[Discovery]{
		field("source", word(), func(d *Discovery) *string { return &d.Source }, "The name of a source. Optional when there is only one."),
		field("tables", listOf(pattern()), func(d *Discovery) *[]string { return &d.Tables }, "Patterns of the tables to watch, such as raw.* or orders_*. Default: all."),
		field("except", listOf(pattern()), func(d *Discovery) *[]string { return &d.Except }, "Patterns of the tables to leave out."),
	}
})

func (r *reader) discoveries(n *yaml.Node) {
	for _, item := range r.items("discover", n) {
		var d Discovery
		before := len(r.mistakes)
		d.Origin = decode(r, item, r.pairs("an entry of discover", item), discoveryKeys(), &d)
		if r.holdSource(d.Origin, &d.Source, "discover", "a warehouse"); len(r.mistakes) == before {
			r.Discover = append(r.Discover, d)
		}
	}
}

// Discovered is what a table that discover has found has beside its keys.
type Discovered struct {
	Relation string // as in Result
	IsGone   bool
}

// ReadTable reads an entry of tables that rowcall itself has made, as if it stood in the config. The config stays as it is.
func (c *Config) ReadTable(key string, entry map[string]any) (*Table, error) {
	l := newLoader(&Config{Sources: c.Sources, Zone: c.Zone, inherited: c.inherited})
	if len(c.Sources) == 1 {
		for name := range c.Sources {
			l.supplied = name
		}
	}
	if err := l.AddTable(key, entry, cmp.Or(c.Path, FileName)); err != nil {
		return nil, err
	}
	table := l.Tables[0]
	table.Origin.isOwn = true
	for _, check := range table.Checks {
		check.Origin.isOwn, check.Inferred = true, true
	}
	return table, nil
}
