-- orders
--   web-orders-per-day (time_distribution_size): Daily rows by ts, at least 2
--   daily-change (volumetric): Rows by ts over 1 day, with a change of at most 100%
--   weekday (weekday_median): A day’s rows by ts, within 40% of that weekday’s median over 2 weeks
WITH bins AS (
  SELECT
    CAST(TO_TIMESTAMP_TZ(DATE_PART(EPOCH_MICROSECOND, "TS")
    - MOD(DATE_PART(EPOCH_MICROSECOND, "TS") + 864000000000000000, 3600000000), 6) AS TIMESTAMP_TZ) AS bin,
    count(CASE WHEN "CHANNEL" = 'web' AND NOT "IS_TEST" THEN 1 END) AS web_orders_per_day_in_bin,
    count(*) AS rows_in_bin
  FROM "ORDERS"
  WHERE "TS" >= CAST('2026-03-16 23:00:00+00:00' AS TIMESTAMP_TZ)
    AND "TS" < CAST('2026-03-31 22:00:00+00:00' AS TIMESTAMP_TZ)
  GROUP BY bin
), days AS (
  SELECT
    CAST(CONVERT_TIMEZONE('Europe/Paris', bin) AS DATE) AS local_day,
    sum(web_orders_per_day_in_bin) AS web_orders_per_day_in_day,
    sum(rows_in_bin) AS rows_in_day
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
    sum(rows_in_day) AS weekday_in_segment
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
  CASE WHEN GROUPING(segment_day) = 0 THEN max(weekday_in_segment) END AS weekday_rows
FROM segments
GROUP BY GROUPING SETS ((segment_day), ())
HAVING GROUPING(segment_day) = 1
  OR max(web_orders_per_day_in_segment) < 2
  OR max(daily_change_in_segment) IS NOT NULL
  OR max(weekday_in_segment) IS NOT NULL
ORDER BY is_total, segment_day;

-- orders
--   shop-is-fresh (freshness): Age of the newest ts, at most 1d
--   web-orders (volumetric): Row count over 1 day, at most 3
SELECT
  max(
    CASE
      WHEN
        "TS" < CAST('2026-04-01 06:05:00.000001+00:00' AS TIMESTAMP_TZ) AND "CHANNEL" = 'shop'
      THEN "TS"
    END
  ) AS shop_is_fresh_newest,
  count(CASE WHEN "CHANNEL" = 'web' THEN 1 END) AS web_orders_rows
FROM "ORDERS";
