// Package pages renders rowcall's HTML: the pages that a server shows, and the report that holds them in one file.
// Pages only read. Their script makes changes through the API.
package pages

import (
	"embed"
	"errors"
	"html/template"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/rowcall/rowcall/checks"
	"github.com/rowcall/rowcall/checks/calendar"
	"github.com/rowcall/rowcall/internal/english"
	"github.com/rowcall/rowcall/internal/server/live"
)

var (
	//go:embed templates
	templateFiles embed.FS
	//go:embed assets
	assetFiles embed.FS
)

var templates = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("").Funcs(template.FuncMap{
		"count": english.Count[int64], "number": english.Count[int], "plural": english.Plural, "day": dayText, "time": timeText, "escape": Escape,
		"range_of": rangeText, "glyph": glyph, "start": startText,
	}).ParseFS(templateFiles, "templates/*.html"))
})

// Assets serves the style sheet, the script and the icon under /assets/.
func Assets() http.Handler { return http.FileServerFS(assetFiles) }

// ErrAddress reports a query that a page cannot show.
var ErrAddress = errors.New("the address is wrong")

// Site makes the pages as one token sees them at one time.
type Site struct {
	live.Scope
	Counts *Counts

	static   bool // for the report, which has no controls and links only within itself
	narrowed bool // its tables have only some of their checks, and the others' anomalies are left out
}

// Page is ready to be written.
type Page struct {
	template string
	data     any
}

// Write writes the page's HTML.
func (p Page) Write(w io.Writer) error { return templates().ExecuteTemplate(w, p.template, p.data) }

// chrome is what surrounds a page's content.
type chrome struct {
	Title, Section string
	Site           *Site // nil before signing in
}

func (s Site) chrome(title, section string) chrome { return chrome{title, section, &s} }

// Problem is the page for an error.
func Problem(title, message string) Page {
	return Page{"problem", struct {
		chrome
		Message string
	}{chrome{Title: title}, message}}
}

// SignIn is the page that asks for a token. It can say that the last try was refused, and leads on to an address.
func SignIn(refused bool, next string) Page {
	return Page{"sign-in", struct {
		chrome
		Refused bool
		Next    string
	}{chrome{Title: "Sign in"}, refused, next}}
}

// today is the last day that a table can have anything on: its measurements belong to UTC days, and its rows to local ones.
func (s Site) today(table *checks.Table) calendar.Day {
	return max(calendar.DayOf(s.Now, time.UTC), calendar.DayOf(s.Now, table.Zone))
}

// isDots reports whether a name is . or .., which a browser would take out of a path, after any number of tildes.
func isDots(name string) bool {
	return slices.Contains([]string{".", ".."}, strings.TrimLeft(name, "~"))
}

// Escape spells a key or an id as a part of a path.
func Escape(name string) string {
	if isDots(name) {
		return "~" + name
	}
	return url.PathEscape(name)
}

// Unescape undoes what Escape does beyond percent-encoding.
func Unescape(part string) string {
	if isDots(part) {
		return strings.TrimPrefix(part, "~")
	}
	return part
}

// link returns the address of a table's page, with a check selected unless id is empty.
func (s Site) link(table, id string) string {
	switch {
	case s.static:
		return "#table-" + url.PathEscape(table)
	case id == "":
		return "/tables/" + Escape(table)
	}
	return "/tables/" + Escape(table) + "?check=" + url.QueryEscape(id)
}

// with returns a link to the same page with some parameters, given in pairs, replaced. An empty value removes one.
func with(query url.Values, pairs ...string) string {
	changed := url.Values{}
	for name := range query {
		changed.Set(name, query.Get(name))
	}
	for i := 0; i < len(pairs); i += 2 {
		if changed.Set(pairs[i], pairs[i+1]); pairs[i+1] == "" {
			changed.Del(pairs[i])
		}
	}
	return "?" + changed.Encode()
}

// choice is one of several links, of which one is current.
type choice struct {
	Label, Link string
	Current     bool
}

// choices returns a link for each value of a parameter.
func choices(query url.Values, name, current string, values []string) (links []choice) {
	for _, value := range values {
		links = append(links, choice{strings.ToUpper(value[:1]) + value[1:], with(query, name, value, "page", ""), value == current})
	}
	return links
}

// pager is one page of a long list.
type pager struct {
	Number, Pages  int
	Previous, Next string
	from, to       int
}

func newPager(query url.Values, total, size int) pager {
	number, _ := strconv.Atoi(query.Get("page"))
	p := pager{Pages: max(1, (total+size-1)/size)}
	p.Number = min(max(number, 1), p.Pages)
	p.from, p.to = (p.Number-1)*size, min(p.Number*size, total)
	if p.Number > 1 {
		p.Previous = with(query, "page", strconv.Itoa(p.Number-1))
	}
	if p.Number < p.Pages {
		p.Next = with(query, "page", strconv.Itoa(p.Number+1))
	}
	return p
}

// glyph tells the statuses apart without their colours.
func glyph(status string) string {
	return map[string]string{
		string(checks.Pass): "✓", string(checks.Fail): "✕", string(checks.Warn): "!", string(checks.Tolerated): "~", string(checks.Muted): "~", string(checks.Error): "?",
		string(checks.Skipped): "–", string(checks.Draft): "✎", string(checks.Archived): "□", notRun: "○", elsewhere: "↗",
		string(live.Changed): "○", string(live.Stale): "○",
	}[status]
}
