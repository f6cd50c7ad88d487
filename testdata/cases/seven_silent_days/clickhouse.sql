-- orders
--   seventh-day (weekday_median): A day’s rows by ts, within 40% of that weekday’s median over 4 weeks
--   sixth-day (weekday_median): A day’s rows by ts, within 40% of that weekday’s median over 4 weeks
WITH days AS (
  SELECT toDate32("ts", 'UTC') AS local_day, count(*) AS rows_in_day
  FROM "orders"
  WHERE "ts" >= toDateTime('2026-03-02 00:00:00', 'UTC') AND "ts" < toDateTime('2026-04-01 00:00:00', 'UTC')
  GROUP BY local_day
)
SELECT
  local_day AS segment_day,
  sumOrNull(
    CASE
      WHEN local_day >= toDate('2026-03-03') AND local_day < toDate('2026-04-01') THEN rows_in_day
    END
  ) AS seventh_day_in_segment,
  sumOrNull(
    CASE
      WHEN local_day >= toDate('2026-03-02') AND local_day < toDate('2026-03-31') THEN rows_in_day
    END
  ) AS sixth_day_in_segment
FROM days
GROUP BY segment_day
ORDER BY segment_day;
