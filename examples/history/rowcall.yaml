# A shop's warehouse. `go run ./examples/history` copies this file into demo/, with the data and its history.
sources:
  shop: duckdb:shop.duckdb
  billing: duckdb:billing.duckdb

tables:
  orders:
    source: shop
    schedule: 0 6 * * *
    explain_by: [country, channel]
    checks:
      - id: web-orders-per-day
        rule: time_distribution_size
        field: created_at
        interval: daily
        min: 250
        max: 650
        lookback: 30
        filter: channel == "web" && !is_test
        tags: [sales]
        assignee: sales-data
      - {id: orders-vs-weekday, rule: weekday_median, field: created_at, tags: [sales]}
      - {id: orders-fresh, rule: freshness, field: created_at, max_age: 6h}
      - {id: orders-per-week, rule: time_distribution_size, field: created_at, interval: weekly, min: 3500, max: 5200, lookback: 8, status: draft}

  checkouts:
    source: shop
    schedule: 0 6 * * *
    explain_by: [country, channel]
    checks:
      - {id: checkouts-by-country, rule: volumetric, field: created_at, bounds: inferred, group_by: country, tags: [sales]}
      - {id: checkouts-match-raw, rule: reconcile, against: raw_checkouts, field: created_at, lookback: 2, max_difference: 0.5}
      - {id: checkouts-nulls, rule: nulls, field: created_at, columns: [email, country, channel]}
      - {id: checkouts-real, rule: share, field: created_at, condition: "!is_test", min: 97}
      - {id: checkouts-once, rule: duplicates, field: created_at, key: [id]}
      - {id: checkouts-schema, rule: schema}

  raw_checkouts:
    source: shop

  page_views:
    source: shop
    schedule: 0 6 * * *
    checks:
      - {id: views-day-on-day, rule: volumetric, field: created_at, comparison: percentage_change, min: -35, max: 50, tolerance: 1, tags: [product]}
      - {id: views-per-hour, rule: time_distribution_size, field: created_at, interval: hourly, bounds: inferred, lookback: 48, severity: warn, tags: [product]}

  payments:
    source: billing
    schedule: 0 6 * * *
    checks:
      - {id: payments-fresh, rule: freshness, field: created_at, max_age: 12h, tags: [finance], assignee: finance-data}
      - {id: payments-per-day, rule: volumetric, field: created_at, bounds: inferred, tags: [finance]}

  invoices:
    source: billing
    checks:
      - {id: invoices-grow, rule: volumetric, comparison: absolute_change, min: 40, max: 400, tags: [finance]}

  customers:
    source: shop
    infer_checks: true

  shipments:
    source: shop
    infer_checks: true
    checks:
      - {id: shipments-fresh, rule: freshness, field: created_at, max_age: 1d, tags: [logistics]}

  partner_feed:
    source: shop
    checks:
      - {id: partner-feed-grows, rule: volumetric, comparison: absolute_change, min: 1, tags: [logistics]}

  refunds:
    source: billing
    checks:
      - {id: refunds-per-week, rule: volumetric, comparison: absolute_change, window: 7, min: 50, max: 400, tags: [finance]}
      - {id: refunds-cap, rule: volumetric, comparison: absolute_value, max: 1000, status: archived}

  audit_log:
    source: shop
    track_volume: false
