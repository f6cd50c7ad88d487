-- orders
--   median (weekday_median): A day’s rows by ts, within 40% of that weekday’s median over 4 weeks
--   inferred (volumetric): Rows by ts over 1 day, within the range inferred from history
WITH bins AS (
  SELECT
    CAST(TO_TIMESTAMP_TZ(DATE_PART(EPOCH_MICROSECOND, "TS")
    - MOD(DATE_PART(EPOCH_MICROSECOND, "TS") + 864000000000000000, 86400000000), 6) AS TIMESTAMP_TZ) AS bin,
    count(*) AS rows_in_bin
  FROM "ORDERS"
  WHERE "TS" >= CAST('2025-02-27 00:00:00+00:00' AS TIMESTAMP_TZ)
    AND "TS" < CAST('2026-04-01 00:00:00+00:00' AS TIMESTAMP_TZ)
    AND "KIND" = 1
  GROUP BY bin
), days AS (
  SELECT CAST(CONVERT_TIMEZONE('UTC', bin) AS DATE) AS local_day, sum(rows_in_bin) AS rows_in_day
  FROM bins
  GROUP BY local_day
)
SELECT
  local_day AS segment_day,
  sum(CASE WHEN local_day >= DATE '2026-03-03' AND local_day < DATE '2026-04-01' THEN rows_in_day END) AS median_in_segment,
  sum(rows_in_day) AS inferred_in_segment
FROM days
GROUP BY segment_day
ORDER BY segment_day;
