tables:
  orders:
    checks:
      - {id: per-day, rule: time_distribution_size, field: payload.at, interval: daily, lookback: 2, min: 3}
      - {id: large-web, rule: volumetric, comparison: absolute_value, min: 1, filter: 'payload.kind == "web" && payload.sum.net > 9.5'}
