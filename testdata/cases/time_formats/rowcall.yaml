timezone: Europe/Paris
tables:
  orders:
    time_format: {sent_ms: unix_ms, booked: "%Y%m%d", seen: iso}
    null_values: ["00000000", NA]
    checks:
      - {id: sent, rule: time_distribution_size, field: sent_ms, interval: daily, lookback: 2, min: 3}
      - {id: fresh, rule: freshness, field: sent_ms, max_age: 6h}
      - {id: booked, rule: volumetric, field: booked, comparison: absolute_value, min: 3, filter: channel != null}
      - {id: seen, rule: time_distribution_size, field: seen, interval: daily, lookback: 2, min: 3}
