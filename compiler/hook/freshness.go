package hook

import (
	"time"

	"github.com/rowcall/rowcall/checks/measure"
	"github.com/rowcall/rowcall/checks/rules"
	"github.com/rowcall/rowcall/compiler/layout"
	d "github.com/rowcall/rowcall/dialects"
)

func (j judge) freshness() verdict {
	field, latest := j.probes[0].Time, d.Shifted(j.clock, measure.ClockSkew)
	if field.IsDate {
		latest = j.clock
	}
	newest := layout.As(field.Newest(d.Expr{}), j.w.Name("newest"))
	where := d.All(field.Compare(d.LessOrEqual, latest), j.probes[0].Condition)
	from := []string{j.step("newest", layout.Select(columns(newest), layout.Table).Where(where))}

	value := d.If(d.IsFinite.Of(newest.Ref()), newest.Ref())
	since, text := field.Instant(value), concat(d.InstantText.Of(field.Instant(value)), d.Text(" UTC"))
	if field.IsDate {
		since, text = d.DayStart.Of(d.AddDays.Of(value, d.Int(1)), d.Zone(j.Zone)), d.DateText.Of(value)
	}
	oldest := d.Shifted(j.clock, -j.MaxAge)
	isStale := d.Less.Of(since, oldest)
	if !j.Exclude.IsZero() {
		step, excluded := j.excludedTime(from[0], since)
		from, isStale = append(from, step), d.Less.Of(d.Add.Of(d.EpochMicros.Of(since), excluded), d.EpochMicros.Of(oldest))
	}
	found := verdict{from: from, failed: d.IsNull.Of(value), text: slots{}.fill(j.NoTimeWording())}
	return found.or(isStale, slots{rules.Newest: text}.fill(j.FreshnessWording(true)))
}

// excludedTime adds a step with the microseconds on excluded days since a time. It looks back only so far that
// anything older is stale whatever else was excluded.
func (j judge) excludedTime(from string, since d.Expr) (step string, micros d.Expr) {
	reach := j.Exclude.Reach(int(j.MaxAge/(23*time.Hour)) + 2)
	numbers := j.step("numbers", d.Numbers.Of(d.Int(reach)))
	day := daysBefore(j.localDate(j.clock), d.Word("n"))
	start := func(day d.Expr) d.Expr { return d.EpochMicros.Of(d.DayStart.Of(day, d.Zone(j.Zone))) }
	overlap := d.Subtract.Of(
		d.Least.Of(start(d.AddDays.Of(day, d.Int(1))), d.EpochMicros.Of(j.clock)),
		d.Greatest.Of(start(day), d.EpochMicros.Of(since)))
	excluded := layout.As(total(d.Not.Of(j.notExcluded(day, reach)), d.Greatest.Of(overlap, d.Int(0))), "excluded_micros")
	return j.step("excluded", layout.Select(columns(excluded), numbers, from)), excluded.Ref()
}
