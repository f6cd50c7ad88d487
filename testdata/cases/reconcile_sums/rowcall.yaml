tables:
  orders:
    timezone: Australia/Sydney
    checks:
      - {id: sums, rule: reconcile, field: ts, sum: amount, lookback: 3, against: {table: raw, field: made_at, sum: price}}
      - {id: total-sums, rule: reconcile, sum: amount, filter: amount < 1, against: {table: raw, sum: price, filter: price < 1}}
  raw:
    track_volume: false
