-- orders
--   tuesday (weekday_median): A day’s rows by ts, within 40% of that weekday’s median over 4 weeks
--   without-a-holiday (weekday_median): A day’s rows by ts, within 50% of that weekday’s median over 8 weeks
--   one-baseline-day (weekday_median): A day’s rows by ts, within 40% of that weekday’s median over 4 weeks
--   rows-against-zero (weekday_median): A day’s rows by ts, within 40% of that weekday’s median over 5 weeks
--   none-against-zero (weekday_median): A day’s rows by ts, within 40% of that weekday’s median over 5 weeks
WITH days AS (
  SELECT toDate32("ts", 'UTC') AS local_day, count(*) AS rows_in_day
  FROM "orders"
  WHERE "ts" >= toDateTime('2026-02-03 00:00:00', 'UTC') AND "ts" < toDateTime('2026-04-01 00:00:00', 'UTC')
  GROUP BY local_day
)
SELECT
  local_day AS segment_day,
  sumOrNull(
    CASE
      WHEN local_day >= toDate('2026-03-03') AND local_day < toDate('2026-04-01') THEN rows_in_day
    END
  ) AS tuesday_in_segment,
  sumOrNull(rows_in_day) AS without_a_holiday_in_segment,
  sumOrNull(
    CASE
      WHEN local_day >= toDate('2026-03-02') AND local_day < toDate('2026-03-31') THEN rows_in_day
    END
  ) AS one_baseline_day_in_segment,
  sumOrNull(
    CASE
      WHEN local_day >= toDate('2026-02-22') AND local_day < toDate('2026-04-01') THEN rows_in_day
    END
  ) AS rows_against_zero_in_segment,
  sumOrNull(
    CASE
      WHEN local_day >= toDate('2026-02-21') AND local_day < toDate('2026-03-29') THEN rows_in_day
    END
  ) AS none_against_zero_in_segment
FROM days
GROUP BY segment_day
ORDER BY segment_day;
