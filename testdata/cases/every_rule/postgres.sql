-- orders
--   web-orders-per-day (time_distribution_size): Daily rows by ts, at least 2
--   daily-change (volumetric): Rows by ts over 1 day, with a change of at most 100%
--   weekday (weekday_median): A day’s rows by ts, within 40% of that weekday’s median over 2 weeks
--   shop-is-fresh (freshness): Age of the newest ts, at most 1d
--   web-orders (volumetric): Row count over 1 day, at most 3
WITH source_rows AS (
  SELECT "ts", "channel", "is_test"
  FROM "orders"
  UNION ALL
  SELECT "ts", "channel", "is_test"
  FROM "orders"
  WHERE FALSE -- adds no row, but allows a parallel plan
), bins AS (
  SELECT
    CASE
      WHEN "ts" >= TIMESTAMPTZ '1970-01-02 00:00:00+00:00' THEN
        date_bin(INTERVAL '3600 seconds', "ts", TIMESTAMPTZ '0001-01-01 00:00+00')
      ELSE date_bin(INTERVAL '1 seconds', "ts", TIMESTAMPTZ '0001-01-01 00:00+00')
    END AS bin,
    count(*) FILTER (WHERE "channel" = 'web' AND NOT "is_test") AS web_orders_per_day_in_bin,
    count(*) AS rows_in_bin,
    max(
      CASE WHEN "ts" < TIMESTAMPTZ '2026-04-01 06:05:00.000001+00:00' AND "channel" = 'shop' THEN "ts" END
    ) AS shop_is_fresh_in_bin,
    count(*) FILTER (WHERE "channel" = 'web') AS web_orders_in_bin
  FROM source_rows
  GROUP BY bin
), days AS (
  SELECT
    CAST(date_trunc('day', bin AT TIME ZONE 'Europe/Paris') AS date) AS local_day,
    sum(CAST(web_orders_per_day_in_bin AS double precision)) AS web_orders_per_day_in_day,
    sum(CAST(rows_in_bin AS double precision)) AS rows_in_day,
    max(shop_is_fresh_in_bin) AS shop_is_fresh_in_day,
    sum(CAST(web_orders_in_bin AS double precision)) AS web_orders_in_day
  FROM bins
  GROUP BY local_day
), segments AS (
  SELECT
    local_day AS segment_day,
    sum(
      CASE
        WHEN
          web_orders_per_day_in_day > 0 AND local_day >= DATE '2026-03-25' AND local_day < DATE '2026-04-01'
        THEN web_orders_per_day_in_day
      END
    ) AS web_orders_per_day_in_segment,
    sum(CASE WHEN local_day >= DATE '2026-03-30' AND local_day < DATE '2026-04-01' THEN rows_in_day END) AS daily_change_in_segment,
    sum(CASE WHEN local_day >= DATE '2026-03-17' AND local_day < DATE '2026-04-01' THEN rows_in_day END) AS weekday_in_segment,
    max(shop_is_fresh_in_day) AS shop_is_fresh_in_segment,
    sum(CASE WHEN web_orders_in_day > 0 THEN web_orders_in_day END) AS web_orders_in_segment
  FROM days
  GROUP BY segment_day
)
SELECT
  segment_day,
  GROUPING(segment_day) AS is_total,
  CASE WHEN GROUPING(segment_day) = 1 THEN count(web_orders_per_day_in_segment) END AS web_orders_per_day_segments,
  CASE
    WHEN
      GROUPING(segment_day) = 0 AND max(web_orders_per_day_in_segment) < 2
    THEN max(web_orders_per_day_in_segment)
  END AS web_orders_per_day_rows,
  CASE WHEN GROUPING(segment_day) = 0 THEN max(daily_change_in_segment) END AS daily_change_rows,
  CASE WHEN GROUPING(segment_day) = 0 THEN max(weekday_in_segment) END AS weekday_rows,
  CASE WHEN GROUPING(segment_day) = 1 THEN max(shop_is_fresh_in_segment) END AS shop_is_fresh_newest,
  CASE WHEN GROUPING(segment_day) = 1 THEN sum(web_orders_in_segment) END AS web_orders_rows
FROM segments
GROUP BY GROUPING SETS ((segment_day), ())
HAVING GROUPING(segment_day) = 1
  OR max(web_orders_per_day_in_segment) < 2
  OR max(daily_change_in_segment) IS NOT NULL
  OR max(weekday_in_segment) IS NOT NULL
ORDER BY is_total, segment_day;
