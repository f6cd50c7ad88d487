package pages

import (
	"cmp"
	"context"
	"maps"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/rowcall/rowcall/checks"
	"github.com/rowcall/rowcall/checks/calendar"
	"github.com/rowcall/rowcall/internal/server/live"
	"github.com/rowcall/rowcall/runner/store"
)

const (
	cardsPerPage  = 24
	daysPerCard   = 42
	pillsPerCard  = 5
	problemsShown = 5 // the rest are folded away

	notRun    = "not-run"
	elsewhere = "elsewhere" // limited to other environments
)

// card is a table's standing as the overview and the table's own page show it.
type card struct {
	live.Standing
	Link                string
	Pills               []pill
	MorePills           int
	Heatmap             heatmap
	MayAuthor           bool
	Count               *store.Measurement // the newest; nil if there is none, or if volume is not tracked
	IsOld               bool               // the count is from before yesterday
	Tracking, Inferring action

	Problems  []problem
	When, Why string
}

// pill is a check and its latest status, or the reason why it has none.
type pill struct {
	*checks.Check
	Label, Status, Link string
	Remark              string
	Current             bool
}

// gravity orders statuses from harmless to worst.
func gravity(status string) int {
	return slices.Index([]string{"archived", elsewhere, "draft", "pass", "skipped", notRun, "changed", "stale", "muted", "tolerated", "warn", "error", "fail"}, status)
}

func statusOf(table live.Standing, check *checks.Check) string {
	if check.State != checks.Active {
		return string(check.State)
	}
	if check.IsElsewhere() {
		return elsewhere
	}
	return cmp.Or(string(table.Latest(check)), notRun)
}

// remark says why a check's last result does not speak for it, or is empty.
func remark(table live.Standing, check *checks.Check) string {
	switch table.Latest(check) {
	case live.Changed:
		return "The check has changed since it last ran."
	case live.Stale:
		return "The check has judged nothing since " + timeText(table.Results[check.ID].At) + "."
	case checks.Skipped:
		return check.Paused()
	}
	return ""
}

// worstCheck returns the first of the running checks that do worst, or nil if none runs. All that have nothing against them do alike.
func worstCheck(table live.Standing) *checks.Check {
	running := table.Active()
	if running == nil {
		return nil
	}
	return slices.MaxFunc(running, func(a, b *checks.Check) int {
		return max(gravity(statusOf(table, a)), gravity(notRun)) - max(gravity(statusOf(table, b)), gravity(notRun))
	})
}

// tone is how much attention a table needs. What is wrong now comes before what was.
type tone int

const (
	fine tone = iota
	lingering
	shaky
	bad
	down
)

func (t tone) String() string { return [...]string{"fine", "lingering", "shaky", "bad", "down"}[t] }

func (c card) Tone() tone { return toneOf(c.Standing) }

func toneOf(table live.Standing) tone {
	worst := 0
	if check := worstCheck(table); check != nil {
		worst = gravity(statusOf(table, check))
	}
	switch {
	case table.Reach == live.Inaccessible:
		return down
	case worst >= gravity("error") || table.Reach == live.Failing:
		return bad
	case worst >= gravity("changed"):
		return shaky
	case table.Anomalies != store.OpenCount{}:
		return lingering
	}
	return fine
}

func worstFirst(tables []live.Standing) {
	tones := make(map[string]tone, len(tables))
	for _, table := range tables {
		tones[table.Key] = toneOf(table)
	}
	slices.SortStableFunc(tables, func(a, b live.Standing) int {
		return cmp.Or(int(tones[b.Key]-tones[a.Key]), b.Anomalies.Active-a.Anomalies.Active)
	})
}

// cards returns a card for each table, with all its pills, its problems and a heatmap of its frame.
func (s Site) cards(ctx context.Context, frameOf func(*checks.Table) frame, standings ...live.Standing) ([]card, error) {
	if len(standings) == 0 {
		return nil, nil
	}
	tables, all := make([]*checks.Table, len(standings)), frameOf(standings[0].Table)
	for i, table := range standings {
		f := frameOf(table.Table)
		tables[i], all.First, all.Last = table.Table, min(all.First, f.First), max(all.Last, f.Last)
	}
	query := s.anomalyQuery(tables...)
	query.From = all.First - 1 // An anomaly's last day may be a UTC day.
	anomalies, anomaliesErr := s.Store.Anomalies(ctx, query)
	days, daysErr := s.Store.Days(ctx, query.Tables, all.First-trendDays, all.Last)
	counts, countsErr := s.Store.LastCounts(ctx, query.Tables, s.Now)
	if err := cmp.Or(anomaliesErr, daysErr, countsErr); err != nil {
		return nil, err
	}
	cards := make([]card, len(standings))
	for i, table := range standings {
		c := card{
			Standing: table, Link: s.link(table.Key, ""), MayAuthor: !s.static && s.May(store.Author, table.Table),
			Heatmap:  s.newHeatmap(frameOf(table.Table), table.Table, days[table.Key], anomalies),
			Tracking: toggle(table.Table, "track_volume", "Volume Tracking", table.TrackVolume), Inferring: toggle(table.Table, "infer_checks", "Inferred checks", table.InferChecks),
		}
		if count := counts[table.Key]; count != nil && table.TrackVolume {
			c.Count, c.IsOld = count, count.Day < calendar.DayOf(s.Now, time.UTC)-1
		}
		for _, check := range table.Checks {
			c.Pills = append(c.Pills, s.newPill(table, check))
		}
		cards[i] = c
	}
	return cards, s.diagnose(ctx, cards)
}

func (s Site) newPill(table live.Standing, check *checks.Check) pill {
	return pill{Check: check, Label: check.ID, Status: statusOf(table, check), Link: s.link(table.Key, check.ID), Remark: remark(table, check)}
}

// board is the tables of a page of the overview, and what is wrong with them.
type board struct {
	Cards          []card
	Problems, More []problem
	Unseen         int // tables that fail or cannot be read, and are on other pages
}

// newBoard makes the small cards, which have only their worst pills.
func (s Site) newBoard(ctx context.Context, tables []live.Standing) (b board, err error) {
	b.Cards, err = s.cards(ctx, func(table *checks.Table) frame {
		return frame{Timeframe: "card", First: s.today(table) - daysPerCard + 1, Last: s.today(table)}
	}, tables...)
	for i, c := range b.Cards {
		pills := slices.DeleteFunc(c.Pills, func(p pill) bool { return p.State == checks.Archived })
		slices.SortStableFunc(pills, func(a, b pill) int { return gravity(b.Status) - gravity(a.Status) })
		for i, p := range pills {
			pills[i].Label = cmp.Or(strings.TrimPrefix(p.ID, c.Key+"-"), p.ID)
			if p.Inferred { // Its badge says so.
				pills[i].Label = strings.TrimPrefix(pills[i].Label, "inferred-")
			}
		}
		shown := min(len(pills), pillsPerCard)
		b.Cards[i].Pills, b.Cards[i].MorePills, b.Problems = pills[:shown], len(pills)-shown, append(b.Problems, c.Problems...)
	}
	if len(b.Problems) > problemsShown && !s.static {
		b.Problems, b.More = b.Problems[:problemsShown], b.Problems[problemsShown:]
	}
	return b, err
}

// totals is the overview's headline.
type totals struct{ Tables, Inaccessible, Anomalies, Checks, Passing, Failing int }

func totalsOf(tables []live.Standing) totals {
	sum := totals{Tables: len(tables)}
	for _, table := range tables {
		if sum.Anomalies += table.Anomalies.Active; table.Reach == live.Inaccessible {
			sum.Inaccessible++
		}
		for _, check := range table.Checks {
			if check.Runs() {
				sum.Checks++
			}
			switch table.Latest(check) {
			case checks.Pass:
				sum.Passing++
			case checks.Fail, checks.Warn, checks.Error:
				sum.Failing++
			}
		}
	}
	return sum
}

type overview struct {
	chrome
	Totals      totals
	Search, Tag string
	Tags        []string
	board
	Pager pager
}

// Overview shows what is wrong now, and a card for each table, worst first. Its query has q, tag and page.
func (s Site) Overview(ctx context.Context, query url.Values) (Page, error) {
	standings, err := s.Standings(ctx, s.Tables()...)
	if err != nil {
		return Page{}, err
	}
	page := overview{chrome: s.chrome("Tables", "tables"), Totals: totalsOf(standings), Search: query.Get("q"), Tag: query.Get("tag")}
	tags := map[string]bool{}
	standings = slices.DeleteFunc(standings, func(table live.Standing) bool {
		isTagged, names := page.Tag == "", []string{table.Key, table.Name, table.File, table.Source}
		for _, check := range table.Checks {
			names = append(names, check.ID)
			for _, tag := range check.Tags {
				tags[tag], isTagged = true, isTagged || tag == page.Tag
			}
		}
		return !isTagged || !strings.Contains(strings.ToLower(strings.Join(names, "\n")), strings.ToLower(strings.TrimSpace(page.Search)))
	})
	worstFirst(standings)
	page.Tags, page.Pager = slices.Sorted(maps.Keys(tags)), newPager(query, len(standings), cardsPerPage)
	page.board, err = s.newBoard(ctx, standings[page.Pager.from:page.Pager.to])
	for i, table := range standings {
		if (i < page.Pager.from || i >= page.Pager.to) && toneOf(table) >= bad {
			page.Unseen++
		}
	}
	return Page{"overview", page}, err
}
