package pages

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"html/template"
	"maps"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/rowcall/rowcall/checks"
	"github.com/rowcall/rowcall/checks/calendar"
	"github.com/rowcall/rowcall/internal/server/live"
	"github.com/rowcall/rowcall/runner"
	"github.com/rowcall/rowcall/runner/store"
)

// ReportOptions says what a report holds.
type ReportOptions struct {
	Selector  checks.Selector
	Timeframe string // one of Timeframes
	// Offline draws every chart from the store, and asks no warehouse.
	Offline bool
}

type report struct {
	Now     time.Time
	Totals  totals
	Filter  string // what the selector says, if anything
	Offline bool
	board
	Sections []section

	Policy string
	Style  template.CSS
	Script template.JS
}

// section is a table's page in a report, with all its charts.
type section struct {
	frame     frame
	Card      card
	Figures   []figure
	Anomalies anomalyList
}

// Report is the overview and the selected tables' pages as one document that loads nothing.
func Report(ctx context.Context, r *runner.Runner, now time.Time, options ReportOptions) (Page, error) {
	s := Site{Scope: (&live.Snapshot{Runner: r}).For(store.Token{Role: store.Reporter}, now), static: true}
	tables, err := r.Config.SelectTables(options.Selector)
	if err != nil {
		return Page{}, err
	}
	standings, err := s.Standings(ctx, tables...)
	if err != nil {
		return Page{}, err
	}
	if err := s.narrow(ctx, standings, options.Selector); err != nil {
		return Page{}, err
	}
	worstFirst(standings)
	document := report{Now: now, Totals: totalsOf(standings), Filter: selectorText(options.Selector), Offline: options.Offline}
	if document.board, err = s.newBoard(ctx, standings); err != nil {
		return Page{}, err
	}
	for _, table := range standings {
		part, err := s.newSection(ctx, options.Timeframe, table)
		if document.Sections = append(document.Sections, part); err != nil {
			return Page{}, err
		}
	}
	if !options.Offline {
		err = s.countSections(ctx, document.Sections)
	}
	document.embedAssets()
	return Page{"report", document}, err
}

// narrow leaves the tables only the checks that a selector takes in, and only the anomalies of those if it names checks or tags.
func (s *Site) narrow(ctx context.Context, standings []live.Standing, selector checks.Selector) error {
	s.narrowed = len(selector.Checks)+len(selector.Tags) > 0
	for i := range standings {
		table := *standings[i].Table
		table.Checks = selector.Of(&table)
		if standings[i].Table = &table; !s.narrowed {
			continue
		}
		query := s.anomalyQuery(&table)
		query.Statuses = checks.OpenStatuses
		open, err := s.Store.Anomalies(ctx, query)
		if err != nil {
			return err
		}
		active := len(having(open, checks.AnomalyActive))
		standings[i].Anomalies = store.OpenCount{Active: active, Acknowledged: len(open) - active}
	}
	return nil
}

func selectorText(selector checks.Selector) string {
	var parts []string
	for i, names := range [][]string{selector.Tables, selector.Checks, selector.Tags} {
		if len(names) > 0 {
			parts = append(parts, [...]string{"table ", "id ", "tag "}[i]+strings.Join(names, " or "))
		}
	}
	return strings.Join(parts, ", and the ")
}

func (s Site) newSection(ctx context.Context, timeframe string, table live.Standing) (part section, err error) {
	if part.frame, err = s.newFrame(url.Values{"timeframe": {timeframe}}, table.Table, nil); err != nil {
		return part, err
	}
	cards, err := s.cards(ctx, func(*checks.Table) frame { return part.frame }, table)
	if err != nil {
		return part, err
	}
	part.Card = cards[0]
	results, err := s.latestResults(ctx, table.Key)
	if err != nil {
		return part, err
	}
	for _, check := range slices.Concat([]*checks.Check{nil}, table.Checks) {
		drawn, err := s.storedFigure(ctx, part.frameOf(check), table, check, results)
		if part.Figures = append(part.Figures, drawn); err != nil {
			return part, err
		}
	}
	part.Anomalies, err = s.anomaliesOf(ctx, table.Table)
	return part, err
}

// frameOf draws an hourly check by the hour, if the timeframe allows.
func (p section) frameOf(check *checks.Check) frame {
	if check != nil && check.Interval == calendar.Hourly && slices.Contains(timeframeGroups[p.frame.Timeframe], "hour") {
		p.frame.Group = "hour"
	}
	return p.frame
}

// countSections gives the warehouse's counts to the figures that need them. Tables that have the same today are read together.
func (s Site) countSections(ctx context.Context, sections []section) (err error) {
	selected := map[calendar.Day][]*checks.Check{}
	for _, part := range sections {
		for _, drawn := range part.Figures {
			if drawn.needsCounting() {
				selected[part.frame.Last] = append(selected[part.frame.Last], drawn.Check)
			}
		}
	}
	replays := map[*checks.Check]replay{}
	for _, part := range sections {
		if some := selected[part.frame.Last]; some != nil {
			maps.Copy(replays, s.replay(ctx, part.frame, some...))
			delete(selected, part.frame.Last)
		}
		for i, drawn := range part.Figures {
			if replayed, isCounted := replays[drawn.Check]; isCounted && err == nil {
				part.Figures[i], err = s.countedFigure(ctx, part.frameOf(drawn.Check), drawn, replayed)
			}
		}
	}
	return cmp.Or(err, ctx.Err())
}

// embedAssets adds the style sheet and the script, and a policy that allows those two and nothing else.
func (r *report) embedAssets() {
	style, _ := assetFiles.ReadFile("assets/style.css")
	script, _ := assetFiles.ReadFile("assets/tips.js")
	hash := func(text []byte) string {
		sum := sha256.Sum256(text)
		return base64.StdEncoding.EncodeToString(sum[:])
	}
	r.Style, r.Script = template.CSS(style), template.JS(script)
	r.Policy = fmt.Sprintf("default-src 'none'; style-src 'sha256-%s'; script-src 'sha256-%s'; base-uri 'none'", hash(style), hash(script))
}
