# A field and a filter that reach into JSON.
now: 2026-04-01T06:00:00Z
results:
  per-day: fail 1/2 2026-03-31=2
  large-web: pass count=3 value=3
