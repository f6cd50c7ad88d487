# Sums are exact, and the noise of a file's floats is no difference.
now: 2026-04-01T06:00:00Z
statements: 4
beyond_emulator: {case: it adds decimals up as floats}
results:
  sums:
    is: fail 2/3 2026-03-30=0 2026-03-31=26
    segments:
      - {start: "2026-03-30", count: 0, kind: short, baseline: 7, sum: "0", other_sum: "7"}
      - {start: "2026-03-31", count: 26, kind: short, baseline: 25.52, sum: "25.5", other_sum: "25.52"}
  total-sums: pass count=0 baseline=0.3
