tables:
  orders:
    timezone: Australia/Sydney
    checks:
      - {id: rows, rule: reconcile, field: ts, against: {table: raw, field: made_at, filter: kind != "test"}}
      - {id: near, rule: reconcile, field: ts, lookback: 1, max_difference: 25, against: {table: raw, field: made_at, filter: kind != "test"}}
      - {id: kinds, rule: reconcile, field: ts, lookback: 1, group_by: kind, against: {table: raw, field: made_at}}
      - {id: totals, rule: reconcile, against: raw}
      - {id: itself, rule: reconcile, field: ts, lookback: 1, filter: kind == "a", against: {table: orders, filter: kind == "b"}}
      - {id: both-empty, rule: reconcile, field: ts, delay: 30d, against: {table: raw, field: made_at}}
  raw:
    track_volume: false
