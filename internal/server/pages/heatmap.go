package pages

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/rowcall/rowcall/checks"
	"github.com/rowcall/rowcall/checks/calendar"
	"github.com/rowcall/rowcall/internal/english"
	"github.com/rowcall/rowcall/internal/lifecycle"
	"github.com/rowcall/rowcall/runner/store"
)

// heatmap is a square for each day, oldest first.
type heatmap struct {
	Squares []square
	Blanks  []struct{} // the days of its first week that come before it
	Layout  string
}

type square struct{ Kind, Tip, Link string }

// trendDays is how many days before a heatmap are searched for the count that its first trend is against.
const trendDays = 7

// newHeatmap draws a table's days in a frame. An untracked table's have no counts.
func (s Site) newHeatmap(f frame, table *checks.Table, days []store.TableDay, anomalies []lifecycle.Anomaly) heatmap {
	drawn := heatmap{Layout: f.Timeframe}
	if f.Timeframe == "year" {
		drawn.Blanks = make([]struct{}, (f.First.Weekday()+7-time.Monday)%7)
	}
	byDay := map[calendar.Day][]lifecycle.Anomaly{}
	for _, a := range anomalies {
		if a.Table == table.Key && a.Status != checks.AnomalyDiscarded {
			for _, day := range a.WrongDays(f.First, f.Last) {
				byDay[day] = append(byDay[day], a)
			}
		}
	}
	var previous *store.TableDay
	for _, day := range days {
		if !table.TrackVolume {
			day = store.TableDay{Day: day.Day}
		}
		if day.Day >= f.First && day.Day <= f.Last {
			drawn.Squares = append(drawn.Squares, s.newSquare(day, previous, byDay[day.Day]))
		}
		if day.Rows != nil {
			previous = &day
		}
	}
	return drawn
}

func (s Site) newSquare(day store.TableDay, previous *store.TableDay, anomalies []lifecycle.Anomaly) square {
	kind, rows := "none", unknown
	if day.Rows != nil {
		kind, rows = "ok", english.Count(*day.Rows)
		if previous != nil {
			rows += "  " + trend(*previous.Rows, *day.Rows)
		}
	}
	var link string
	if anomalies != nil {
		kind, link = "bad", s.linkToAll(anomalies)
	}
	tip := dayText(day.Day) + "\nAnomalies: " + english.Count(len(anomalies)) + "\n" + totalRows + ": " + rows
	if !day.Modified.IsZero() {
		tip += "\nModified: " + timeText(day.Modified)
	}
	return square{kind, tip, link}
}

// linkToAll leads to the incident of some of a table's anomalies, or to a list if they have several.
func (s Site) linkToAll(anomalies []lifecycle.Anomaly) string {
	var ids []string
	for _, a := range anomalies {
		ids = append(ids, strconv.FormatInt(a.Incident, 10))
	}
	if ids = slices.Compact(slices.Sorted(slices.Values(ids))); len(ids) == 1 || s.static {
		return cmp.Or(s.anomalyLink(anomalies[0]), s.link(anomalies[0].Table, ""))
	}
	return "/anomalies" + with(nil, "table", anomalies[0].Table, "status", "all", "incident", strings.Join(ids, " "))
}
