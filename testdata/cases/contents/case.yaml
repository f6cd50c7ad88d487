# NULLs, duplicates and the columns themselves.
now: 2026-04-01T06:00:00Z
statements: 8
not_in_hook: [too-young, columns]
results:
  named:
    is: fail count=3 value=30
    columns: [{column: email, value: 30, count: 3, kind: oversized, allowed: {max: 20}}]
    message: "Table 'orders' has 3 of 10 rows in the 1-day window ending 2026-03-31 in which 'email' is NULL: 30.000%, outside the range of 0% to 20%"
  at-the-bound: pass count=3 value=30
  worst-of-good: pass count=3 value=30
  every-column: fail count=2 value=25
  undated: fail count=2 value=15.3846153846
  by-line: {is: fail, groups_total: 3, groups_failed: 2}
  no-rows: skipped
  too-young: skipped
  day-keys:
    is: fail count=4 value=4
    message: "Table 'orders' has 4 of 8 rows in the 1-day window ending 2026-03-31 that repeat another's id, outside the range of 0 to 0"
  both-keys: pass count=3 value=3
  two-days: fail count=4 value=4
  emails: fail count=3 value=3
  line-keys:
    is: fail
    groups: [{group: {line: 1}, count: 2, kind: oversized, value: 2, allowed: {max: 1}}]
  no-keys: skipped
  columns: pass
