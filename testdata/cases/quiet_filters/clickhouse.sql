-- orders
--   median-never (weekday_median): A day’s rows by ts, within 40% of that weekday’s median over 4 weeks
--   median-stopped (weekday_median): A day’s rows by ts, within 40% of that weekday’s median over 4 weeks
--   median-burst (weekday_median): A day’s rows by ts, within 40% of that weekday’s median over 4 weeks
--   median-drip (weekday_median): A day’s rows by ts, within 40% of that weekday’s median over 4 weeks
--   inferred-never (volumetric): Rows by ts over 1 day, within the range inferred from history
--   inferred-stopped (volumetric): Rows by ts over 1 day, within the range inferred from history
--   inferred-burst (volumetric): Rows by ts over 1 day, within the range inferred from history
--   inferred-drip (volumetric): Rows by ts over 1 day, within the range inferred from history
WITH days AS (
  SELECT
    toDate32("ts", 'UTC') AS local_day,
    countIf("kind" = 1) AS median_never_in_day,
    countIf("kind" = 2) AS median_stopped_in_day,
    countIf("kind" = 3) AS median_burst_in_day,
    countIf("kind" = 4) AS median_drip_in_day
  FROM "orders"
  WHERE "ts" >= toDateTime('2025-02-27 00:00:00', 'UTC') AND "ts" < toDateTime('2026-04-01 00:00:00', 'UTC')
  GROUP BY local_day
)
SELECT
  local_day AS segment_day,
  sumOrNull(
    CASE
      WHEN
        median_never_in_day > 0 AND local_day >= toDate('2026-03-03') AND local_day < toDate('2026-04-01')
      THEN median_never_in_day
    END
  ) AS median_never_in_segment,
  sumOrNull(
    CASE
      WHEN
        median_stopped_in_day > 0 AND local_day >= toDate('2026-03-03') AND local_day < toDate('2026-04-01')
      THEN median_stopped_in_day
    END
  ) AS median_stopped_in_segment,
  sumOrNull(
    CASE
      WHEN
        median_burst_in_day > 0 AND local_day >= toDate('2026-03-03') AND local_day < toDate('2026-04-01')
      THEN median_burst_in_day
    END
  ) AS median_burst_in_segment,
  sumOrNull(
    CASE
      WHEN
        median_drip_in_day > 0 AND local_day >= toDate('2026-03-03') AND local_day < toDate('2026-04-01')
      THEN median_drip_in_day
    END
  ) AS median_drip_in_segment,
  sumOrNull(CASE WHEN median_never_in_day > 0 THEN median_never_in_day END) AS inferred_never_in_segment,
  sumOrNull(CASE WHEN median_stopped_in_day > 0 THEN median_stopped_in_day END) AS inferred_stopped_in_segment,
  sumOrNull(CASE WHEN median_burst_in_day > 0 THEN median_burst_in_day END) AS inferred_burst_in_segment,
  sumOrNull(CASE WHEN median_drip_in_day > 0 THEN median_drip_in_day END) AS inferred_drip_in_segment
FROM days
GROUP BY segment_day
ORDER BY segment_day;
