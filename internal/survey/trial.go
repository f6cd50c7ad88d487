package survey

import (
	"fmt"
	"slices"
	"time"

	"github.com/rowcall/rowcall/checks"
	"github.com/rowcall/rowcall/checks/calendar"
	"github.com/rowcall/rowcall/checks/rules"
	"github.com/rowcall/rowcall/internal/backtest"
	"github.com/rowcall/rowcall/internal/english"
)

const (
	trialDays, hourlyTrialDays = 56, 14
	// A check with up to quietAlarms is taken as it is. One that keeps more than mostAlarms when it is loosened is noise:
	// those in between were likely real.
	quietAlarms, mostAlarms = 1, 3
	// A group that has failed for longer than newsDays is taken to have ended, and not to be an incident.
	newsDays = 4
)

// record is how a check fared in a backtest.
type record struct {
	keys  Keys
	check *checks.Check
	note  string

	judged, alarms int    // days, and spells of failures
	failsNow       string // the message of the last day, if that failed
	// seesEmpty and seesHalf say whether most of the rows came on days when no rows, or half of them, would have failed.
	seesEmpty, seesHalf bool

	judgedGroups, groupAlarms int
	groupFailedFor            int            // days, up to the last
	columnAlarms              map[string]int // one that fails now counts as many
	columnDays                map[string]int // on which each failed
}

func (r record) isDraft() bool { return Check{Keys: r.keys}.IsDraft() }

func (r record) history() string {
	return fmt.Sprintf("%s in the last %d days", english.Plural(r.alarms, "alarm"), trialDays)
}

// try backtests some checks in shared scans, up to the last day that has been over for a wait.
func (s *study) try(days calendar.Day, wait time.Duration, all ...Keys) ([]record, error) {
	var list []Keys
	for i, keys := range all {
		list = append(list, with(keys, Keys{"id": fmt.Sprint(keys["rule"], "-", i+1)}))
	}
	table, err := s.config.ReadTable(s.Key, with(s.Keys, Keys{"checks": list}))
	if err != nil {
		return nil, err
	}
	s.table.As(table)
	last := calendar.DayOf(s.now.Add(-wait), table.Zone) - 1
	histories := backtest.OnTable(s.ctx, s.table, table.Checks, backtest.Days{From: last - days + 1, To: last}, checks.Moment{Clock: s.now})
	records := make([]record, len(all))
	for i, check := range table.Checks {
		records[i] = recordOf(histories[check].Results)
		if records[i].keys, records[i].check = all[i], check; histories[check].Err != nil && check.GroupBy != nil {
			records[i].groupAlarms = mostAlarms // It may have more values than its sample showed.
		} else if histories[check].Err != nil {
			return nil, histories[check].Err
		}
	}
	return records, nil
}

func recordOf(results []checks.Result) record {
	r := record{columnAlarms: map[string]int{}, columnDays: map[string]int{}}
	var before checks.Result
	var expected, guarded, halved float64
	for _, result := range results {
		if result.Status == checks.Skipped {
			continue
		}
		if r.judged++; result.Status == checks.Fail && before.Status != checks.Fail {
			r.alarms++
		}
		if r.groupFailedFor++; len(result.FailingGroups()) == 0 {
			r.groupFailedFor = 0
		} else if r.groupFailedFor == 1 {
			r.groupAlarms++
		}
		for _, c := range result.Columns {
			if r.columnDays[c.Column]++; !slices.ContainsFunc(before.Columns, func(was rules.ColumnFinding) bool { return was.Column == c.Column }) {
				r.columnAlarms[c.Column]++
			}
		}
		if result.Grouping != nil {
			r.judgedGroups = max(r.judgedGroups, result.GroupsTotal-result.GroupsUnjudged)
		}
		if before = result; result.Baseline != nil && result.Allowed != nil && result.Allowed.Min != nil {
			expected += *result.Baseline
			guarded += *result.Baseline * float64(rank(*result.Allowed.Min > 0))
			halved += *result.Baseline * float64(rank(*result.Allowed.Min > *result.Baseline/2))
		}
	}
	r.seesEmpty, r.seesHalf = guarded >= 0.7*expected, halved >= expected/2
	if before.Status == checks.Fail {
		r.failsNow = before.Message
	}
	for _, c := range before.Columns {
		r.columnAlarms[c.Column] += mostAlarms
	}
	return r
}

// calm loosens a check that would have been noisy, if that helps, and makes a draft of it if that is not enough.
func (s *study) calm(r record, wait time.Duration) (record, error) {
	if r.alarms <= quietAlarms {
		return r, nil
	}
	records, err := s.try(trialDays, wait, with(r.keys, Keys{"sensitivity": "low"}))
	if err != nil {
		return r, err
	}
	switch loose := records[0]; {
	case loose.alarms > mostAlarms:
		r.keys, r.note = with(r.keys, Keys{"status": string(checks.Draft)}), "A draft, because it would have raised "+r.history()+"."
	case loose.alarms < r.alarms:
		loose.note = "Loosened, because it would have raised " + r.history() + "."
		return loose, nil
	default:
		r.note = "It would have raised " + r.history() + ", which look real."
	}
	return r, nil
}
