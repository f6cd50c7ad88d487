-- orders
--   tuesday (weekday_median): A day’s rows by ts, within 40% of that weekday’s median over 4 weeks
--   without-a-holiday (weekday_median): A day’s rows by ts, within 50% of that weekday’s median over 8 weeks
--   one-baseline-day (weekday_median): A day’s rows by ts, within 40% of that weekday’s median over 4 weeks
--   rows-against-zero (weekday_median): A day’s rows by ts, within 40% of that weekday’s median over 5 weeks
--   none-against-zero (weekday_median): A day’s rows by ts, within 40% of that weekday’s median over 5 weeks
WITH bins AS (
  SELECT
    make_timestamptz(epoch_us("ts") - (epoch_us("ts") + 864000000000000000) % 86400000000) AS bin,
    count(*) AS rows_in_bin
  FROM "orders"
  WHERE "ts" >= TIMESTAMPTZ '2026-02-03 00:00:00+00:00' AND "ts" < TIMESTAMPTZ '2026-04-01 00:00:00+00:00'
  GROUP BY bin
), days AS (
  SELECT
    CAST(date_trunc('day', bin AT TIME ZONE 'UTC') AS date) AS local_day,
    sum(rows_in_bin) AS rows_in_day
  FROM bins
  GROUP BY local_day
)
SELECT
  local_day AS segment_day,
  sum(CASE WHEN local_day >= DATE '2026-03-03' AND local_day < DATE '2026-04-01' THEN rows_in_day END) AS tuesday_in_segment,
  sum(rows_in_day) AS without_a_holiday_in_segment,
  sum(CASE WHEN local_day >= DATE '2026-03-02' AND local_day < DATE '2026-03-31' THEN rows_in_day END) AS one_baseline_day_in_segment,
  sum(CASE WHEN local_day >= DATE '2026-02-22' AND local_day < DATE '2026-04-01' THEN rows_in_day END) AS rows_against_zero_in_segment,
  sum(CASE WHEN local_day >= DATE '2026-02-21' AND local_day < DATE '2026-03-29' THEN rows_in_day END) AS none_against_zero_in_segment
FROM days
GROUP BY segment_day
ORDER BY segment_day;
