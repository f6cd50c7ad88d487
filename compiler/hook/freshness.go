package hook

import (
	"slices"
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
	from := []string{j.step("newest", layout.Select(append(slices.Clip(j.keys), newest), layout.Table).Where(where).GroupBy(layout.Names(j.keys)...))}

	value := d.If(d.IsFinite.Of(newest.Ref()), newest.Ref())
	since, text := field.Instant(value), concat(d.InstantText.Of(field.Instant(value)), d.Text(" UTC"))
	if field.IsDate {
		since, text = d.DayStart.Of(d.AddDays.Of(value, d.Int(1)), d.Zone(j.Zone)), d.DateText.Of(value)
	}
	oldest := d.Shifted(j.clock, -j.MaxAge)
	isStale, counted := d.Less.Of(since, oldest), d.EpochMicros.Of(since)
	if !j.Exclude.IsZero() {
		step, excluded := j.excludedTime(from[0], newest, since)
		if from, counted = append(from, step), d.Add.Of(counted, excluded); j.keys != nil {
			from = from[1:]
		}
		isStale = d.Less.Of(counted, d.EpochMicros.Of(oldest))
	}
	found := verdict{from: from, failed: d.IsNull.Of(value), text: slots{}.fill(j.NoTimeWording())}
	found.distance = d.Divide.Of(d.ToDouble.Of(d.Coalesce.Of(d.Subtract.Of(d.EpochMicros.Of(j.clock), counted), d.Int(0))), d.Int(1_000_000))
	return found.or(isStale, slots{rules.Newest: text}.fill(j.FreshnessWording(true)))
}

// excludedTime adds a step with the microseconds on excluded days since a time. It looks back only so far that
// anything older is stale whatever else was excluded.
func (j judge) excludedTime(from string, newest layout.Column, since d.Expr) (step string, micros d.Expr) {
	reach := j.Exclude.Reach(int(j.MaxAge/(23*time.Hour)) + 2)
	numbers := j.step("numbers", d.Numbers.Of(d.Int(reach)))
	day := daysBefore(j.localDate(j.clock), d.Word("n"))
	start := func(day d.Expr) d.Expr { return d.EpochMicros.Of(d.DayStart.Of(day, d.Zone(j.Zone))) }
	overlap := d.Subtract.Of(
		d.Least.Of(start(d.AddDays.Of(day, d.Int(1))), d.EpochMicros.Of(j.clock)),
		d.Greatest.Of(start(day), d.EpochMicros.Of(since)))
	excluded := layout.As(total(d.Not.Of(j.notExcluded(day, reach)), d.Greatest.Of(overlap, d.Int(0))), "excluded_micros")
	query := layout.Select(columns(excluded), numbers, from)
	if j.keys != nil {
		query = j.perGroup(columns(newest.Carried(), excluded), numbers, from).GroupBy(newest.Name)
	}
	return j.step("excluded", query), excluded.Ref()
}
