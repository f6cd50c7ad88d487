# The steps that a hook adds for groups.
now: 2026-04-01T06:00:00Z
show_hook: true
results:
  emails:
    is: fail
    message: >-
      In table 'orders', 2 of 3 groups by country fail: "JP", NULL. "JP" has 0 of 2 rows in the 1-day window ending 2026-03-31
      that meet the condition: 0.000%, outside the range of 50% to 100% [condition: email != null]
