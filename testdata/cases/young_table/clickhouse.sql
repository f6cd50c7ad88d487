-- orders
--   median (weekday_median): A day’s rows by ts, within 40% of that weekday’s median over 4 weeks
--   inferred (volumetric): Rows by ts over 1 day, within the range inferred from history
WITH days AS (
  SELECT toDate32("ts", 'UTC') AS local_day, count(*) AS rows_in_day
  FROM "orders"
  WHERE "ts" >= toDateTime('2025-02-27 00:00:00', 'UTC')
    AND "ts" < toDateTime('2026-04-01 00:00:00', 'UTC')
    AND "kind" = 1
  GROUP BY local_day
)
SELECT
  local_day AS segment_day,
  sumOrNull(
    CASE
      WHEN local_day >= toDate('2026-03-03') AND local_day < toDate('2026-04-01') THEN rows_in_day
    END
  ) AS median_in_segment,
  sumOrNull(rows_in_day) AS inferred_in_segment
FROM days
GROUP BY segment_day
ORDER BY segment_day;
