package rules

import (
	"github.com/rowcall/rowcall/checks/calendar"
	"github.com/rowcall/rowcall/checks/infer"
)

// snapshotDays is how many days of the whole table's shares are kept.
const snapshotDays = 56

// Snapshots is a table's rows on the days that a check without field has run. Each column's hits end with the last day.
type Snapshots struct {
	Days []calendar.Day     `json:"days"`
	Rows []int64            `json:"rows"`
	Hits map[string][]int64 `json:"hits"`
}

func (s *Snapshots) before(column string, day calendar.Day) (days []infer.Ratio) {
	for k := 0; s != nil && k < len(s.Hits[column]); k++ {
		if i := len(s.Days) - len(s.Hits[column]) + k; s.Days[i] < day && s.Rows[i] > 0 {
			days = append(days, infer.Ratio{Day: s.Days[i], Hits: s.Hits[column][k], Rows: s.Rows[i]})
		}
	}
	return days
}

func snapshotsOf(gauges []gauge) *Snapshots {
	s := &Snapshots{Hits: map[string][]int64{}}
	for _, g := range gauges {
		days := g.days[max(0, len(g.days)-snapshotDays):]
		isLongest := len(days) > len(s.Days)
		if isLongest {
			s.Days, s.Rows = nil, nil
		}
		for _, r := range days {
			if s.Hits[g.Name] = append(s.Hits[g.Name], r.Hits); isLongest {
				s.Days, s.Rows = append(s.Days, r.Day), append(s.Rows, r.Rows)
			}
		}
	}
	return s
}
