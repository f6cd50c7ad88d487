-- orders
--   median-never (weekday_median): A day’s rows by ts, within 40% of that weekday’s median over 4 weeks
--   median-stopped (weekday_median): A day’s rows by ts, within 40% of that weekday’s median over 4 weeks
--   median-burst (weekday_median): A day’s rows by ts, within 40% of that weekday’s median over 4 weeks
--   median-drip (weekday_median): A day’s rows by ts, within 40% of that weekday’s median over 4 weeks
--   inferred-never (volumetric): Rows by ts over 1 day, within the range inferred from history
--   inferred-stopped (volumetric): Rows by ts over 1 day, within the range inferred from history
--   inferred-burst (volumetric): Rows by ts over 1 day, within the range inferred from history
--   inferred-drip (volumetric): Rows by ts over 1 day, within the range inferred from history
WITH bins AS (
  SELECT
    CAST(TO_TIMESTAMP_TZ(DATE_PART(EPOCH_MICROSECOND, "TS")
    - MOD(DATE_PART(EPOCH_MICROSECOND, "TS") + 864000000000000000, 86400000000), 6) AS TIMESTAMP_TZ) AS bin,
    count(CASE WHEN "KIND" = 1 THEN 1 END) AS median_never_in_bin,
    count(CASE WHEN "KIND" = 2 THEN 1 END) AS median_stopped_in_bin,
    count(CASE WHEN "KIND" = 3 THEN 1 END) AS median_burst_in_bin,
    count(CASE WHEN "KIND" = 4 THEN 1 END) AS median_drip_in_bin
  FROM "ORDERS"
  WHERE "TS" >= CAST('2025-02-27 00:00:00+00:00' AS TIMESTAMP_TZ)
    AND "TS" < CAST('2026-04-01 00:00:00+00:00' AS TIMESTAMP_TZ)
  GROUP BY bin
), days AS (
  SELECT
    CAST(CONVERT_TIMEZONE('UTC', bin) AS DATE) AS local_day,
    sum(median_never_in_bin) AS median_never_in_day,
    sum(median_stopped_in_bin) AS median_stopped_in_day,
    sum(median_burst_in_bin) AS median_burst_in_day,
    sum(median_drip_in_bin) AS median_drip_in_day
  FROM bins
  GROUP BY local_day
)
SELECT
  local_day AS segment_day,
  sum(
    CASE
      WHEN
        median_never_in_day > 0 AND local_day >= DATE '2026-03-03' AND local_day < DATE '2026-04-01'
      THEN median_never_in_day
    END
  ) AS median_never_in_segment,
  sum(
    CASE
      WHEN
        median_stopped_in_day > 0 AND local_day >= DATE '2026-03-03' AND local_day < DATE '2026-04-01'
      THEN median_stopped_in_day
    END
  ) AS median_stopped_in_segment,
  sum(
    CASE
      WHEN
        median_burst_in_day > 0 AND local_day >= DATE '2026-03-03' AND local_day < DATE '2026-04-01'
      THEN median_burst_in_day
    END
  ) AS median_burst_in_segment,
  sum(
    CASE
      WHEN
        median_drip_in_day > 0 AND local_day >= DATE '2026-03-03' AND local_day < DATE '2026-04-01'
      THEN median_drip_in_day
    END
  ) AS median_drip_in_segment,
  sum(CASE WHEN median_never_in_day > 0 THEN median_never_in_day END) AS inferred_never_in_segment,
  sum(CASE WHEN median_stopped_in_day > 0 THEN median_stopped_in_day END) AS inferred_stopped_in_segment,
  sum(CASE WHEN median_burst_in_day > 0 THEN median_burst_in_day END) AS inferred_burst_in_segment,
  sum(CASE WHEN median_drip_in_day > 0 THEN median_drip_in_day END) AS inferred_drip_in_segment
FROM days
GROUP BY segment_day
ORDER BY segment_day;
