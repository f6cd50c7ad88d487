-- orders
--   daily-min (time_distribution_size): Daily rows by ts, at least 1
--   daily-max (time_distribution_size): Daily rows by ts, at most 1
--   inferred (volumetric): Rows by ts over 1 day, within the range inferred from history
--   lookback (time_distribution_size): Daily rows by ts, at least 1
--   yesterday (volumetric): Rows by ts over 1 day, at least 1
--   median (weekday_median): A day’s rows by ts, within 40% of that weekday’s median over 4 weeks
--   filtered-median (weekday_median): A day’s rows by ts, within 40% of that weekday’s median over 4 weeks
WITH day_numbers AS (
  SELECT toInt64(number) AS n FROM numbers(1)
), days AS (
  SELECT
    toDate32("ts", 'UTC') AS local_day,
    count(*) AS rows_in_day,
    countIf("ts" IS NOT NULL) AS filtered_median_in_day
  FROM "orders"
  GROUP BY local_day
  UNION ALL
  SELECT addDays(toDate32(toDate('2026-03-31')), toInt32(n)), NULL, NULL
  FROM day_numbers -- every day, so that one with no rows is judged too
), segments AS (
  SELECT
    local_day AS segment_day,
    sumOrNull(CASE WHEN isNotNull(local_day) THEN rows_in_day END) AS daily_min_in_segment,
    sumOrNull(CASE WHEN isNotNull(local_day) THEN rows_in_day END) AS daily_max_in_segment,
    sumOrNull(
      CASE
        WHEN local_day >= toDate('2025-02-27') AND local_day < toDate('2026-04-01') THEN rows_in_day
      END
    ) AS inferred_in_segment,
    sumOrNull(
      CASE
        WHEN
          local_day >= toDate('2026-03-31') AND local_day < toDate('2026-04-01')
        THEN COALESCE(rows_in_day, 0)
      END
    ) AS lookback_in_segment,
    sumOrNull(
      CASE
        WHEN local_day >= toDate('2026-03-31') AND local_day < toDate('2026-04-01') THEN rows_in_day
      END
    ) AS yesterday_in_segment,
    sumOrNull(
      CASE
        WHEN local_day >= toDate('2026-03-03') AND local_day < toDate('2026-04-01') THEN rows_in_day
      END
    ) AS median_in_segment,
    sumOrNull(
      CASE
        WHEN
          filtered_median_in_day > 0
          AND local_day >= toDate('2026-03-03')
          AND local_day < toDate('2026-04-01')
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
    WHEN
      GROUPING(segment_day) = 0 AND maxOrNull(daily_min_in_segment) < 1
    THEN maxOrNull(daily_min_in_segment)
  END AS daily_min_rows,
  CASE WHEN GROUPING(segment_day) = 1 THEN count(daily_max_in_segment) END AS daily_max_segments,
  CASE
    WHEN
      GROUPING(segment_day) = 0 AND maxOrNull(daily_max_in_segment) > 1
    THEN maxOrNull(daily_max_in_segment)
  END AS daily_max_rows,
  CASE WHEN GROUPING(segment_day) = 0 THEN maxOrNull(inferred_in_segment) END AS inferred_rows,
  CASE WHEN GROUPING(segment_day) = 1 THEN count(lookback_in_segment) END AS lookback_segments,
  CASE
    WHEN
      GROUPING(segment_day) = 0 AND maxOrNull(lookback_in_segment) < 1
    THEN maxOrNull(lookback_in_segment)
  END AS lookback_rows,
  CASE WHEN GROUPING(segment_day) = 0 THEN maxOrNull(yesterday_in_segment) END AS yesterday_rows,
  CASE WHEN GROUPING(segment_day) = 0 THEN maxOrNull(median_in_segment) END AS median_rows,
  CASE WHEN GROUPING(segment_day) = 0 THEN maxOrNull(filtered_median_in_segment) END AS filtered_median_rows
FROM segments
GROUP BY GROUPING SETS ((segment_day), ())
HAVING GROUPING(segment_day) = 1
  OR maxOrNull(daily_min_in_segment) < 1
  OR maxOrNull(daily_max_in_segment) > 1
  OR maxOrNull(inferred_in_segment) IS NOT NULL
  OR maxOrNull(lookback_in_segment) < 1
  OR maxOrNull(yesterday_in_segment) IS NOT NULL
  OR maxOrNull(median_in_segment) IS NOT NULL
  OR maxOrNull(filtered_median_in_segment) IS NOT NULL
ORDER BY is_total, segment_day;

-- orders
--   whole-table (volumetric): Row count over 1 day, at least 1
SELECT count(*) AS whole_table_rows
FROM "orders";
