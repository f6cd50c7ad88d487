# `make demo` writes orders.csv and runs these checks.
tables:
  orders:
    file: orders.csv
    explain_by: [country, channel]
    checks:
      - {id: orders-volume, rule: volumetric, field: created_at, bounds: inferred}
      - {id: orders-fresh, rule: freshness, field: created_at, max_age: 1d}
      - {id: orders-nulls, rule: nulls, field: created_at}
      - id: web-orders-per-day
        rule: time_distribution_size
        field: created_at
        interval: daily
        min: 200
        max: 500
        lookback: 7
        filter: channel == "web" && !is_test
