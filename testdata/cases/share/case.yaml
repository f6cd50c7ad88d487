# The percent of rows that meet a condition, by day and in all.
now: 2026-04-01T06:00:00Z
show_hook: true
results:
  positive:
    is: fail count=8 value=80
    message: "Table 'orders' has 8 of 10 rows in the 1-day window ending 2026-03-31 that meet the condition: 80.000%, outside the range of 80.5% to 100% [condition: amount > 0]"
  at-the-bound: pass count=8 value=80
  web-only: fail count=15 value=93.75
  friday:
    is: fail count=2 value=25
    day: "2026-03-27"
  no-rows: skipped
  never-met: fail count=0 value=0
  whole-table: fail count=21 value=70
