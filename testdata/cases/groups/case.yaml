# Each rule for each group, and a check of all rows, in one scan.
now: 2026-04-01T06:00:00Z
beyond_emulator: {hook: "it has no ARRAY_SORT, which a hook's median needs"}
results:
  each-day:
    is: fail 2/8 2026-03-31=0 2026-03-31=2
    groups_total: 5
    groups:
      - {group: {country: "O'Ha <b>"}, count: 0, kind: short, allowed: {min: 3, max: 9}}
      - {group: {country: null}, count: 2, kind: short, allowed: {min: 3, max: 9}}
    message: >-
      For the field 'ts', 25.000% of the Daily time segments have record counts outside the range of 3 to 9;
      2 of 5 groups by country fail: "O'Ha <b>", NULL (new: "NZ")
  filled-days: {is: fail 2/8 2026-03-31=1 2026-03-31=2, groups_total: 5}
  all-months:
    is: fail 1/2 2026-03-01=77
    groups: [{group: {is_test: false}, count: 77, kind: oversized, allowed: {max: 30}}]
  all-rows: fail 2/2 2026-03-30=23 2026-03-31=15
  at-least:
    is: fail count=15
    groups_failed: 2
    groups_unjudged: 1
    message: >-
      In table 'orders', 2 of 5 groups by country fail: "O'Ha <b>", NULL (new: "NZ").
      "O'Ha <b>" has 0 rows in the 1-day window ending 2026-03-31, outside the range of 3 to infinity
  change:
    is: fail count=15
    groups:
      - {group: {country: "O'Ha <b>", shop: 3}, count: 0, baseline: 6, kind: short, value: -100, allowed: {min: 3}}
      - {group: {country: null, shop: 2}, count: 2, baseline: 5, kind: short, value: -60, allowed: {min: 2.5}}
  median: {is: fail count=15, groups_total: 4, groups_failed: 3}
  fresh:
    is: fail value=151200
    groups: [{group: {country: "O'Ha <b>"}, kind: short, value: 151200, newest: "2026-03-30T12:00:00Z"}]
  real:
    is: fail
    groups_total: 4
    groups: [{group: {country: null}, count: 0, kind: short, value: 0, allowed: {min: 1.8}}]
  none-kept: {is: fail count=0 value=0, groups_total: 0}
  calm: {is: pass 0/4, groups_total: 2, groups: []}
  day-off: {is: skipped 0/0, groups_failed: 0}
