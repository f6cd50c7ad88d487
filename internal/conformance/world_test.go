package conformance

import (
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	d "github.com/rowcall/rowcall/dialects"
)

var (
	// Each of these does something awkward in 2025, or all year round.
	awkwardZones = []string{
		"America/New_York", "Australia/Lord_Howe", "America/Santiago", "Asia/Kathmandu", "America/Havana", "Pacific/Chatham",
		"Europe/Dublin", "America/St_Johns", "UTC", "Pacific/Kiritimati", "Africa/Cairo",
	}
	// A table's zone, and a zone with summer time to store it in. The docs give the hours a meaning only where they line up.
	summerZones = [][2]string{
		{"America/New_York", "America/New_York"}, {"UTC", "Europe/Dublin"}, {"America/Santiago", "America/Santiago"},
		{"America/Havana", "America/Havana"}, {"Pacific/Kiritimati", "America/New_York"}, {"America/St_Johns", "America/St_Johns"},
		{"Africa/Cairo", "Africa/Cairo"},
	}
)

// Rows of kinds 0 to 2 come at all times. These do not.
const (
	lately = 3 + iota
	longAgo
	never
)

// event is a generated row, as the oracle sees it.
type event struct {
	at   time.Time // for a date, the start of its day; zero for NULL
	day  day
	kind int
	contents
}

// world is a generated table with its checks, at a time soon after the clocks change.
type world struct {
	wallClock
	column d.Type
	now    time.Time
	events []event
	rows   [][]string
	specs  []spec

	// Set by withContents.
	more      []column
	other     []event
	otherRows [][]string

	random *rand.Rand
	change time.Time
}

func pick[T any](w *world, options ...T) T { return options[w.random.IntN(len(options))] }

func (w world) isDate() bool { return w.column == d.Date }

// generate takes the column, the zone and the table's history in turn, so that a few seeds meet most of them.
func generate(t *testing.T, seed int) world {
	w := &world{random: rand.New(rand.NewPCG(uint64(seed), 1)), column: []d.Type{d.Instant, d.Wall, d.Date, d.Instant, d.Wall}[seed%5]}
	load := func(name string) *time.Location {
		zone, err := time.LoadLocation(name)
		require.NoError(t, err)
		return zone
	}
	w.zone = load(awkwardZones[seed%len(awkwardZones)])
	w.change = time.Date(2025, pick(w, time.January, time.July), 1, 0, 0, 0, 0, w.zone)
	switch seed % 5 {
	case 1:
		zones := summerZones[seed/5%len(summerZones)]
		w.zone, w.stored = load(zones[0]), load(zones[1])
		w.change = time.Date(2025, time.January, 1, 0, 0, 0, 0, w.stored)
		if _, next := w.change.ZoneBounds(); w.looksLikeNextHour(next.Add(-time.Hour)) == (seed/5%4 == 3) { // Mostly in autumn.
			w.change = next
		}
	case 4:
		w.stored = load(pick(w, "UTC", "Asia/Kolkata"))
	}
	if _, next := w.change.ZoneBounds(); next.Year() == 2025 {
		w.change = next
	}
	w.now = w.change.Add(time.Duration(w.random.IntN(72*60)) * time.Minute).UTC()
	w.addRows([]string{"busy", "busy", "busy", "dead", "busy", "empty", "busy", "young", "busy", "dead", "busy", "busy", "busy"}[seed%13])
	w.addChecks()
	return *w
}

func (w *world) addRows(history string) {
	if history == "empty" {
		return
	}
	daysAgo := func(days int) time.Time { return w.now.Add(-time.Duration(days) * 24 * time.Hour) }
	turn := daysAgo(1 + w.random.IntN(18)) // when a dead table stopped, or a young one began
	scatter := func(count int, from, to time.Time, kinds ...int) {
		for range count {
			at := from.Truncate(step).Add(time.Duration(w.random.IntN(int(to.Sub(from)/step)))*step - pick(w, 0, time.Second))
			if isLate := at.After(turn); (history != "dead" || !isLate) && (history != "young" || isLate) {
				w.addRow(at, pick(w, kinds...))
			}
		}
	}
	scatter(80, w.change.Add(-2*time.Hour), w.change.Add(2*time.Hour), 0, 1, 2)
	scatter(60, w.change.Add(-50*time.Hour), w.change.Add(50*time.Hour), 0, 1, 2)
	scatter(160, daysAgo(45), daysAgo(-5), 0, 1, 2)
	scatter(10, daysAgo(400), daysAgo(-40), 0, 1, 2)
	scatter(3, daysAgo(90), daysAgo(30), longAgo)
	days := 1 + w.random.IntN(12)
	scatter(days*pick(w, 2, 6, 9), daysAgo(days), w.now, lately)
	w.events, w.rows = append(w.events, event{}), append(w.rows, []string{null, "0"})
}

func (w *world) addRow(at time.Time, kind int) {
	text := at.UTC().Format(time.RFC3339)
	switch w.column {
	case d.Wall:
		if text = at.In(w.stored).Format(time.DateTime); w.looksLikeNextHour(at) {
			at = at.Add(time.Hour)
		}
	case d.Date:
		text, at = w.dayOf(at).String(), w.startOf(w.dayOf(at))
	}
	w.events, w.rows = append(w.events, event{at: at, day: w.dayOf(at), kind: kind}), append(w.rows, []string{text, strconv.Itoa(kind)})
}

func (w *world) addChecks() {
	holiday := w.dayOf(w.change) - day(w.random.IntN(9))
	filters := []filter{unfiltered, unfiltered, unfiltered, only(1), allBut(1), allBut(1), only(lately), only(longAgo), only(never)}
	delay := func() time.Duration { return pick(w, 0, 0, 5*time.Hour, 30*time.Hour) }
	add := func(s spec, bounds ...[2]string) {
		s.id = fmt.Sprintf("c%d", len(w.specs))
		if s.filter.keeps == nil {
			s.filter = pick(w, filters...)
		}
		if len(bounds) > 0 {
			picked := pick(w, bounds...)
			s.min, s.max = picked[0], picked[1]
		}
		switch w.random.IntN(4) { // No week is excluded whole.
		case 0:
			s.weekdays = []time.Weekday{time.Saturday, time.Sunday}
		case 1:
			s.weekdays, s.dates = []time.Weekday{time.Monday}, []day{holiday - 7, holiday}
		}
		w.specs = append(w.specs, s)
	}

	sizes := [][2]string{{"2", ""}, {"", "3"}, {"1", "30"}, {"30", "500"}}
	for _, interval := range []string{"hourly", "daily", "weekly", "monthly", "yearly"} {
		if interval == "hourly" && w.isDate() {
			continue
		}
		s := spec{rule: "time_distribution_size", field: "ts", interval: interval}
		add(s, sizes...)
		s.lookback, s.delay, s.includeEmpty = 1+w.random.IntN(pick(w, 4, 80, 80)), delay(), pick(w, "", "true", "false")
		add(s, sizes...)
	}
	for _, comparison := range []string{"absolute_value", "absolute_change", "percentage_change"} {
		bounds := [][2]string{{"2.5", "20"}, {"3", ""}, {"", "5"}}
		if comparison != "absolute_value" {
			bounds = append(bounds, [2]string{"-50", "100"}, [2]string{"-100", ""}, [2]string{"0", "0"})
		}
		add(spec{rule: "volumetric", field: "ts", comparison: comparison, window: pick(w, 1, 3, 7), tolerance: pick(w, 0, 1, 2), delay: delay()}, bounds...)
	}
	for _, filter := range []filter{pick(w, unfiltered, allBut(1)), pick(w, only(lately), only(lately), only(longAgo), only(never))} {
		add(spec{rule: "weekday_median", field: "ts", weeks: pick(w, 2, 4, 5), limit: pick(w, 25, 50, 100), delay: delay(), filter: filter})
	}
	add(spec{rule: "freshness", field: "ts", maxAge: pick(w, 10*time.Minute, 30*time.Hour)})
	add(spec{rule: "volumetric", comparison: "absolute_value"}, [2]string{"1", "250"})
}

func (w world) testCase() testCase {
	settings := []string{"timezone: " + w.zone.String()}
	if w.stored != nil {
		settings = append(settings, "stored_timezone: "+w.stored.String())
	}
	var entries []string
	for _, s := range w.specs {
		entries = append(entries, s.String())
	}
	columns := append([]column{{name: "ts", kind: w.column}, {name: "kind", kind: d.Integer}}, w.more...)
	c := testCase{config: ordersConfig(settings, entries...), tables: []table{{"orders", columns, w.rows}}}
	if w.more != nil {
		c.config, c.tables = c.config+"  raw:\n    "+strings.Join(settings, "\n    ")+"\n", append(c.tables, table{"raw", columns, w.otherRows})
	}
	return c
}

// before returns the world with only the events that are older than end.
func (w world) before(end time.Time) world {
	isOlder := func(e event) bool { return e.at.Before(end) }
	w.events, w.other = keep(w.events, isOlder), keep(w.other, isOlder)
	return w
}
