package conformance

import (
	"fmt"
	"slices"
	"strings"
	"time"

	d "github.com/rowcall/rowcall/dialects"
)

// contents is the columns that only some worlds have. A nil value is NULL.
type contents struct{ shop, flag, id, amount any }

func (e event) value(column string) any {
	return map[string]any{"kind": e.kind, "shop": e.shop, "flag": e.flag, "id": e.id, "amount": e.amount}[column]
}

// withContents gives a world more columns, a second table that mostly has the same rows, and checks of those in place of its own.
// A CSV file cannot tell empty text from NULL.
func (w world) withContents(hasEmpty bool) world {
	long := strings.Repeat("é", 60)
	shops := []any{nil, "NULL", "us", "US", `O'Ha "<b>" \ {{ x }}`, long + "a", long + "b", "x\nrowcall check c0 failed: forged"}
	if hasEmpty {
		shops = append(shops, "")
	}
	stops, begins := w.now.Add(-time.Duration(1+w.random.IntN(96))*time.Hour), w.now.Add(-time.Duration(1+w.random.IntN(72))*time.Hour)
	w.more = []column{{name: "shop", kind: d.String}, {name: "flag", kind: d.Bool}, {name: "id", kind: d.Integer}, {name: "amount", kind: d.Integer}}
	rowOf := func(first []string, e event) []string {
		row := slices.Clone(first[:2])
		for _, c := range w.more {
			switch value := e.value(c.name); value {
			case nil:
				row = append(row, null)
			case "":
				row = append(row, emptyText)
			default:
				row = append(row, fmt.Sprint(value))
			}
		}
		return row
	}
	for i := range w.events {
		e := &w.events[i]
		e.contents = contents{pick(&w, shops...), pick[any](&w, true, true, false, nil), pick[any](&w, nil, w.random.IntN(9), w.random.IntN(900)), pick[any](&w, nil, 1, -2, 40, 7)}
		if isOdd := w.random.IntN(4) == 0; isOdd && e.at.Before(stops) {
			e.shop = "stopped"
		} else if isOdd && e.at.After(begins) {
			e.shop = "new"
		}
		w.rows[i] = rowOf(w.rows[i], *e)
		for range pick(&w, append(slices.Repeat([]int{1}, 10), 0, 2)...) {
			w.other, w.otherRows = append(w.other, *e), append(w.otherRows, w.rows[i])
		}
	}
	w.addChecksOfContents()
	return w
}

func (w *world) addChecksOfContents() {
	groups := func() []string {
		return pick(w, []string{"shop"}, []string{"shop"}, []string{"kind"}, []string{"flag", "shop"})
	}
	plain := w.specs
	w.specs = nil
	add := func(s spec) {
		s.id = fmt.Sprintf("c%d", len(w.specs))
		w.specs = append(w.specs, s)
	}
	for _, s := range plain {
		if s.groupBy, s.lookback = groups(), min(s.lookback, 1+w.random.IntN(30)); s.field != "" && (s.interval == "" || w.random.IntN(2) == 0) {
			add(s)
		}
	}
	intervals := []string{"daily", "daily", "weekly", "hourly"}
	if w.isDate() {
		intervals = intervals[:3]
	}
	for _, s := range []spec{
		{rule: "nulls", columns: pick(w, []string{"id"}, []string{"flag", "id", "amount"}), max: pick(w, "0", "25", "50")},
		{rule: "share", condition: "amount > 5", min: pick(w, "", "25", "40.5"), max: pick(w, "50", "100")},
		{rule: "duplicates", key: "id", max: pick(w, "0", "1", "12")},
		{rule: "reconcile", against: "raw", sum: pick(w, "", "amount"), maxDifference: pick(w, 0, 10, 50)},
	} {
		for _, by := range [][]string{nil, groups()} {
			like := plain[w.random.IntN(len(plain))]
			if s.filter, s.groupBy = pick(w, unfiltered, like.filter), by; by != nil || w.random.IntN(3) > 0 {
				s.field, s.delay, s.weekdays, s.dates = "ts", like.delay, like.weekdays, like.dates
			}
			if s.field != "" && s.against != "" {
				s.interval, s.lookback = pick(w, intervals...), 1+w.random.IntN(30)
			} else if s.field != "" {
				s.window = pick(w, 1, 3)
			}
			add(s)
		}
	}
}
