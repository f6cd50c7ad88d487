# A weekly feed may be 12h58m late, and a monthly one a day. A date is counted by days, and a rare feed takes a second look,
# as does a newest time before the weeks that are read, and a stale feed that may be on holiday.
now: 2026-04-01T12:00:00Z
follow_ups: 3
not_in_hook: [mondays, monthly, wednesdays]
results:
  mondays: {is: fail value=813600, max_age: 655080}
  monthly: {is: fail value=5140800, max_age: 2851200}
  wednesdays: {is: pass value=561600, max_age: 651480}
