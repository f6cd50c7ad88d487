tables:
  orders:
    checks:
      - {id: each-day, rule: time_distribution_size, field: ts, interval: daily, lookback: 2, min: 3, max: 9, group_by: country}
      - {id: filled-days, rule: time_distribution_size, field: ts, interval: daily, lookback: 2, include_empty: false, min: 3, group_by: country}
      - {id: all-months, rule: time_distribution_size, field: ts, interval: monthly, max: 30, group_by: [is_test]}
      - {id: all-rows, rule: time_distribution_size, field: ts, interval: daily, lookback: 2, min: 25}
      - {id: at-least, rule: volumetric, field: ts, comparison: absolute_value, min: 3, group_by: country}
      - {id: change, rule: volumetric, field: ts, comparison: percentage_change, min: -50, group_by: [country, shop]}
      - {id: median, rule: weekday_median, field: ts, weeks: 2, group_by: shop}
      - {id: fresh, rule: freshness, field: ts, max_age: 24h, group_by: country}
      - {id: real, rule: share, field: ts, condition: "!is_test", min: 90, group_by: country}
      - {id: none-kept, rule: volumetric, field: ts, comparison: absolute_value, min: 1, filter: shop > 9, group_by: country}
      - {id: calm, rule: time_distribution_size, field: ts, interval: daily, lookback: 2, min: 3, filter: shop == 1, group_by: country}
      - {id: day-off, rule: time_distribution_size, field: ts, interval: daily, lookback: 1, min: 3, exclude: [tuesday], group_by: country}
