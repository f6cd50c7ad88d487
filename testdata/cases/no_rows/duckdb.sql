-- orders
--   daily-min (time_distribution_size): Daily rows by ts, at least 1
--   daily-max (time_distribution_size): Daily rows by ts, at most 1
--   inferred (volumetric): Rows by ts over 1 day, within the range inferred from history
--   lookback (time_distribution_size): Daily rows by ts, at least 1
--   yesterday (volumetric): Rows by ts over 1 day, at least 1
--   median (weekday_median): A day’s rows by ts, within 40% of that weekday’s median over 4 weeks
--   filtered-median (weekday_median): A day’s rows by ts, within 40% of that weekday’s median over 4 weeks
WITH bins AS (
  SELECT
    make_timestamptz(epoch_us("ts") - (epoch_us("ts") + 864000000000000000) % 86400000000) AS bin,
    count(*) AS rows_in_bin,
    count(*) FILTER (WHERE "ts" IS NOT NULL) AS filtered_median_in_bin
  FROM "orders"
  GROUP BY bin
), day_numbers AS (
  SELECT unnest(range(1)) AS n
), days AS (
  SELECT
    CAST(date_trunc('day', bin AT TIME ZONE 'UTC') AS date) AS local_day,
    sum(rows_in_bin) AS rows_in_day,
    sum(filtered_median_in_bin) AS filtered_median_in_day
  FROM bins
  GROUP BY local_day
  UNION ALL
  SELECT DATE '2026-03-31' + CAST(n AS integer), NULL, NULL
  FROM day_numbers -- every day, so that one with no rows is judged too
), segments AS (
  SELECT
    local_day AS segment_day,
    sum(CASE WHEN isfinite(local_day) THEN rows_in_day END) AS daily_min_in_segment,
    sum(CASE WHEN isfinite(local_day) THEN rows_in_day END) AS daily_max_in_segment,
    sum(CASE WHEN local_day >= DATE '2025-02-27' AND local_day < DATE '2026-04-01' THEN rows_in_day END) AS inferred_in_segment,
    sum(
      CASE
        WHEN local_day >= DATE '2026-03-31' AND local_day < DATE '2026-04-01' THEN COALESCE(rows_in_day, 0)
      END
    ) AS lookback_in_segment,
    sum(CASE WHEN local_day >= DATE '2026-03-31' AND local_day < DATE '2026-04-01' THEN rows_in_day END) AS yesterday_in_segment,
    sum(CASE WHEN local_day >= DATE '2026-03-03' AND local_day < DATE '2026-04-01' THEN rows_in_day END) AS median_in_segment,
    sum(
      CASE
        WHEN
          filtered_median_in_day > 0 AND local_day >= DATE '2026-03-03' AND local_day < DATE '2026-04-01'
        THEN filtered_median_in_day
      END
    ) AS filtered_median_in_segment
  FROM days
  GROUP BY segment_day
)
SELECT
  segment_day,
  GROUPING(segment_day) AS is_total,
  CASE WHEN GROUPING(segment_day) = 1 THEN count(daily_min_in_segment) END AS daily_min_segments,
  CASE
    WHEN GROUPING(segment_day) = 0 AND max(daily_min_in_segment) < 1 THEN max(daily_min_in_segment)
  END AS daily_min_rows,
  CASE WHEN GROUPING(segment_day) = 1 THEN count(daily_max_in_segment) END AS daily_max_segments,
  CASE
    WHEN GROUPING(segment_day) = 0 AND max(daily_max_in_segment) > 1 THEN max(daily_max_in_segment)
  END AS daily_max_rows,
  CASE WHEN GROUPING(segment_day) = 0 THEN max(inferred_in_segment) END AS inferred_rows,
  CASE WHEN GROUPING(segment_day) = 1 THEN count(lookback_in_segment) END AS lookback_segments,
  CASE
    WHEN GROUPING(segment_day) = 0 AND max(lookback_in_segment) < 1 THEN max(lookback_in_segment)
  END AS lookback_rows,
  CASE WHEN GROUPING(segment_day) = 0 THEN max(yesterday_in_segment) END AS yesterday_rows,
  CASE WHEN GROUPING(segment_day) = 0 THEN max(median_in_segment) END AS median_rows,
  CASE WHEN GROUPING(segment_day) = 0 THEN max(filtered_median_in_segment) END AS filtered_median_rows
FROM segments
GROUP BY GROUPING SETS ((segment_day), ())
HAVING GROUPING(segment_day) = 1
  OR max(daily_min_in_segment) < 1
  OR max(daily_max_in_segment) > 1
  OR max(inferred_in_segment) IS NOT NULL
  OR max(lookback_in_segment) < 1
  OR max(yesterday_in_segment) IS NOT NULL
  OR max(median_in_segment) IS NOT NULL
  OR max(filtered_median_in_segment) IS NOT NULL
ORDER BY is_total, segment_day;

-- orders
--   whole-table (volumetric): Row count over 1 day, at least 1
SELECT count(*) AS whole_table_rows
FROM "orders";
