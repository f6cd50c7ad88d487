# Two tables, by the check's own days.
now: 2026-04-01T06:00:00Z
statements: 10
follow_ups: 7
results:
  rows:
    is: fail 2/3 2026-03-30=0 2026-03-31=3
    message: "Table 'orders' has 3 rows in the Daily time segment of 2026-03-31, against 4 in 'raw', outside the 0% allowed; 2 of 3 segments differ"
  near: pass 0/1
  kinds: {is: fail 2/3 2026-03-31=1 2026-03-31=0, groups_total: 3, groups_failed: 2}
  totals: fail count=6 baseline=9
  itself: fail 1/1 2026-03-31=2
  both-empty: skipped 0/0
