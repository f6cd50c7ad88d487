package main

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"time"
)

// table is one of a company that rents out electric bicycles.
type table struct {
	name string
	// columns is SQL over a planned row: its number n, the times at which it happened and landed, and a and b, which are
	// random from 0 to 1. If it uses $now, old rows change, and each load writes them all.
	columns  string
	rows     volume
	swing    float64 // how far days differ, as the deviation of a logarithm
	isRoster bool    // its rows list things, and so their number has no chance in it but the swing
	loads    schedule
	upkeep   string // a statement that follows each load
	incident *incident
}

// incident is something that goes wrong. Its deadline is a run at which the table plainly shows it.
type incident struct {
	what            string
	start, deadline time.Time
	toPlan          string // a statement on the planned $rows
	toTable         string // a statement at the start
	columns         string // the table's from the start on, if they change
}

func (i *incident) hasBegun(now time.Time) bool { return i != nil && !now.Before(i.start) }

// oneOf picks a word by a number from 0 to 1.
func oneOf(number, words string) string {
	return fmt.Sprintf("(string_to_array('%s', ' '))[1 + floor(%s * %d)]", words, number, len(strings.Fields(words)))
}

func during(from time.Time, span time.Duration) string {
	return fmt.Sprintf("happened >= %s AND happened < %s", literal(from), literal(from.Add(span)))
}

func tables(random *rand.Rand) []table {
	// some returns such a weekday in the second to the sixth week.
	some := func(weekday time.Weekday) time.Time {
		return opening.Truncate(day).AddDate(0, 0, 7*(1+random.IntN(5))+int(weekday-time.Monday))
	}
	city, docks, meters, riders := some(time.Tuesday), some(time.Saturday), some(time.Thursday), some(time.Wednesday)
	books, repairs, app, partner := some(time.Tuesday), some(time.Monday), some(time.Wednesday), some(time.Monday)
	tariffs, wallets, fleet, weather := some(time.Friday), some(time.Thursday), some(time.Tuesday), some(time.Wednesday)
	payday, april := on("2026-04-24").AddDate(0, 0, 14*random.IntN(3)), on("2026-04-30")
	const lose = "DELETE FROM $rows WHERE "
	// The sync at 02:00 rewrites each rider every so many days, but not while it is down.
	lastSync := fmt.Sprintf("(CASE WHEN $now >= %s AND $now < %s THEN %s ELSE $now END)::date", literal(riders), literal(riders.Add(4*day)), literal(riders.Add(-day)))
	repair := "n AS id_reparacion, happened::timestamp AS fecha_alta, " + oneOf("a", "Norte Sur Centro Puerto") + " AS taller, round(b::numeric * 90, 2)"
	bike := "happened::date AS as_of, 'B' || n % 400 AS frame_no, date '2023-03-01' + (n % 400 * 2)::int AS purchased_on, " + oneOf("a ^ 4", "ready charging workshop lost") + " AS state"

	return []table{{
		name: "rides", rows: weekly(900, 1250).growing(0.4), swing: 0.07, loads: every(hour, 0.9),
		columns: `n AS "rideId", extract(epoch FROM happened)::bigint * 1000 AS "startedAtMs", (b * 3000)::int AS "durationSec", 'C' || floor(60 ^ a) AS "cityCode"`,
		incident: &incident{what: "the second of 59 cities stops for four days", start: city, deadline: city.Add(day + morning),
			toPlan: lose + during(city, 4*day) + " AND floor(60 ^ a) = 2"},
	}, {
		name: "DockTelemetry", rows: daily(720), swing: 0.01, isRoster: true, loads: every(hour, 0),
		columns: `'D' || n % 30 AS "dockId", to_char(happened, 'YYYY-MM-DD"T"HH24:MI:SS"Z"') AS "observedAt", (a * 20)::int AS "freeSlots"`,
		incident: &incident{what: "stops from Saturday 01:00 to Monday 09:00", start: docks.Add(hour), deadline: docks.Add(morning),
			toPlan: lose + during(docks.Add(hour), 56*hour)},
	}, {
		name: "fact_charging", rows: weekly(600, 700), swing: 0.05, loads: once(day+hour, day+10*hour),
		columns: "n AS charge_id, to_char(happened, 'YYYYMMDD')::int AS date_key, (a * 200)::int AS station_key, b * 0.6 AS kwh, landed AS dw_inserted",
		incident: &incident{what: "a tenth of a batch is loaded twice", start: meters.Add(day + hour), deadline: meters.Add(day + afternoon),
			toPlan: "INSERT INTO $rows SELECT * FROM $rows WHERE n % 10 = 0 AND " + during(meters, day)},
	}, {
		name: "dim_rider", rows: weekly(35, 50), swing: 0.1, loads: once(day+2*hour, day+2*hour),
		columns: "n AS rider_key, " + oneOf("a", "Ada Ben Cem Dora Emil Finn Gül Hana") + " AS given_name, 'rider' || n || '@example.org' AS mail, " +
			"CASE WHEN b < 0.7 THEN '+49 30 ' || 1000000 + n END AS mobile, date '1960-01-01' + (a * 16000)::int AS born_on, happened AS joined, " +
			"greatest(landed, " + lastSync + " - ((" + lastSync + " - date '2020-01-01' + n) % (5 + n % 60))::int + interval '2 hours') AS _sdc_batched_at",
		incident: &incident{what: "the sync that upserts it is down for four days", start: riders.Add(2 * hour), deadline: riders.Add(afternoon),
			toPlan: "UPDATE $rows SET landed = " + literal(riders.Add(4*day+2*hour)) + " WHERE " + during(riders.Add(-day), 4*day)},
	}, {
		name: "BUCHUNGEN", rows: weekly(420, 0).only(isNoHoliday), swing: 0.06, loads: once(day+3*hour, day+4*hour),
		columns: `n AS "BELEGNR", happened::date AS "BELEGDATUM", ` + oneOf("a", "4100 4200 4300 5100 6000") + ` AS "KOSTENSTELLE", round(b::numeric * 900, 2) AS "BETRAG"`,
		incident: &incident{what: "a load breaks off after two fifths", start: books.Add(day + 3*hour), deadline: books.Add(day + morning),
			toPlan: lose + during(books, day) + " AND b > 0.4"},
	}, {
		name: "reparaciones", swing: 0.1, loads: once(day+5*hour, day+5*hour), columns: repair + " AS coste",
		rows: weekly(110, 30).only(func(date time.Time) bool { return date.Before(on("2026-03-10")) || date.After(on("2026-03-15")) }), // an old outage
		incident: &incident{what: "a number becomes text", start: repairs.Add(5 * hour), deadline: repairs.Add(morning),
			toTable: "ALTER TABLE reparaciones ALTER coste TYPE text", columns: repair + " || ' EUR'"},
	}, {
		name: "payroll_lines", swing: 0.015, isRoster: true, loads: once(5*hour, 6*hour),
		rows:    daily(340).only(func(date time.Time) bool { return date.Sub(payday)%(2*week) == 0 }),
		columns: "happened::date AS pay_date, 'E' || n % 340 AS staff_no, 'DE' || 1e19::numeric + n % 340 AS iban, round(1200 + b::numeric * 900, 2) AS gross",
		incident: &incident{what: "a fortnightly load never comes", start: payday.Add(5 * hour), deadline: payday.Add(day + afternoon),
			toPlan: lose + during(payday, day)},
	}, {
		name: "depreciation", swing: 0.01, isRoster: true, loads: once(3*day+4*hour, 3*day+5*hour),
		rows:    daily(1500).only(func(date time.Time) bool { return date.Add(day).Day() == 1 }),
		columns: "happened::date AS period_end, n % 1500 AS asset_no, round(b::numeric * 40, 2) AS charge, landed AS imported",
		incident: &incident{what: "a month-end load has a third of its rows", start: april.Add(3*day + 4*hour), deadline: april.Add(4*day + afternoon),
			toPlan: lose + during(april, day) + " AND b > 0.33"},
	}, {
		name: "app_screens", swing: 0.06, loads: every(hour, 0.7),
		rows:    weekly(1500, 1800).only(func(date time.Time) bool { return opening.Sub(date) < 18*day }), // young
		columns: "md5(n::text)::uuid AS view_uuid, happened AS ts, " + oneOf("a", "ios android") + " AS os, " + oneOf("b ^ 2", "map unlock wallet help") + " AS screen",
		incident: &incident{what: "a release loses two thirds of the rows for 3 days", start: app, deadline: app.Add(day + morning),
			toPlan: lose + during(app, 3*day) + " AND n % 3 > 0"},
	}, {
		name: "partner_bookings", rows: weekly(800, 500), swing: 0.06, loads: once(day+2*hour, day+3*hour),
		columns: "'PB-' || n AS reference, 101 + floor(a ^ 1.5 * 12)::int AS tenant_id, happened AS booked, happened::date + (b * 45)::int AS pickup_day",
		incident: &incident{what: "one tenant of twelve stops for good", start: partner.Add(day + 2*hour), deadline: partner.Add(day + afternoon),
			toPlan: lose + during(partner, 8*week) + " AND floor(a ^ 1.5 * 12) = 4"},
	}, {
		name: "tariffs", rows: daily(48).only(founding.Equal), isRoster: true, loads: once(0, 0),
		columns:  "'T' || n AS code, round(a::numeric, 2) AS per_minute",
		incident: &incident{what: "a lookup table is emptied", start: tariffs.Add(11 * hour), deadline: tariffs.Add(day + morning), toTable: "TRUNCATE tariffs"},
	}, {
		name: "wallet_topups", rows: daily(260), swing: 0.08, loads: every(6*hour, 0.5),
		columns: "n AS topup_id, happened AS initiated_at, CASE WHEN a > 0.01 THEN md5(n::text) END AS psp_reference, 'pending'::text AS status, NULL::timestamptz AS settled_at",
		upkeep: "UPDATE wallet_topups SET status = CASE WHEN topup_id % 25 = 0 THEN 'refused' ELSE 'settled' END, settled_at = initiated_at + (30 + topup_id % 50) * interval '1 hour' " +
			"WHERE status = 'pending' AND initiated_at + (30 + topup_id % 50) * interval '1 hour' <= $now",
		incident: &incident{what: "a reference is NULL in 40% of rows for two days", start: wallets, deadline: wallets.Add(day + morning),
			toPlan: "UPDATE $rows SET a = 0 WHERE b < 0.4 AND " + during(wallets, 2*day)},
	}, {
		name: "fleet_status", rows: daily(400), isRoster: true, loads: once(4*hour, 5*hour), columns: bike + ", (b * 100)::int AS battery_pct",
		incident: &incident{what: "a snapshot's column is dropped", start: fleet.Add(4 * hour), deadline: fleet.Add(morning),
			toTable: "ALTER TABLE fleet_status DROP battery_pct", columns: bike},
	}, {
		name: "weather_forecasts", rows: daily(480), isRoster: true, loads: every(6*hour, 0),
		columns: "date_trunc('hour', landed) + (1 + n % 120) * interval '1 hour' AS valid_time, landed AS fetched, a * 30 AS celsius",
		incident: &incident{what: "its history is truncated, and loads go on", start: weather.Add(9 * hour), deadline: weather.Add(day + morning),
			toTable: "TRUNCATE weather_forecasts"},
	}, {
		// Nothing goes wrong from here on. In this one, columns fill in days later.
		name: "spare_part_orders", rows: weekly(70, 8), swing: 0.12, loads: once(day+hour, day+2*hour),
		columns: "n AS po_number, happened AS placed, CASE WHEN happened + (1 + a * 3) * interval '1 day' < $now THEN 'JJD' || n END AS tracking_no, " +
			"CASE WHEN happened + (4 + a * 8) * interval '1 day' < $now THEN (happened + (4 + a * 8) * interval '1 day')::date END AS delivery_date, " +
			"CASE WHEN happened + (4 + a * 8) * interval '1 day' < $now THEN 'delivered' WHEN happened + (1 + a * 3) * interval '1 day' < $now THEN 'sent' ELSE 'open' END AS stage",
	}, {
		name: "avis_clients", rows: daily(4), swing: 0.3, loads: every(day, 0),
		columns: "happened AS publie_le, " + oneOf("a", "Martin Bernard Dubois Petit Leroy") + " AS nom, 1 + (b * 4)::int AS note, CASE WHEN a < 0.4 THEN md5(n::text) END AS commentaire",
	}, {
		name: "promo_redemptions", rows: weekly(200, 320), swing: 0.3, loads: every(hour, 0.9),
		columns: "happened AS redeemed_at, 'WEEK' || to_char(happened - a * interval '10 days', 'IW') AS campaign",
		upkeep:  "DELETE FROM promo_redemptions WHERE redeemed_at < $now - interval '90 days'",
	}, {
		// Rows come up to three nights late, and no column says when.
		name: "roaming_sessions", rows: weekly(500, 420), swing: 0.05, loads: trickling(0.55, 0.3, 0.15),
		columns: "n AS cdr_id, happened AS session_start, " + oneOf("a", "NL BE AT DK") + " AS network",
	}}
}
