# Times held as numbers and text, with marks for no value. Each range stands on the bare column.
now: 2026-04-01T06:00:00Z
indexed: sent_ms
statements: 4
show_hook: true
results:
  sent: fail 1/2 2026-03-31=2
  fresh: fail value=115200
  booked: pass count=3 value=3
  seen: fail 1/2 2026-03-31=1
