-- orders
--   median (weekday_median): A day’s rows by ts, within 40% of that weekday’s median over 4 weeks
--   with-holidays (weekday_median): A day’s rows by ts, within 40% of that weekday’s median over 4 weeks
--   every-year (weekday_median): A day’s rows by ts, within 40% of that weekday’s median over 4 weeks
WITH bins AS (
  SELECT
    make_timestamptz(epoch_us("ts") - (epoch_us("ts") + 864000000000000000) % 86400000000) AS bin,
    count(*) AS rows_in_bin
  FROM "orders"
  WHERE "ts" >= TIMESTAMPTZ '2026-03-03 00:00:00+00:00' AND "ts" < TIMESTAMPTZ '2026-04-01 00:00:00+00:00'
  GROUP BY bin
)
SELECT
  CAST(date_trunc('day', bin AT TIME ZONE 'UTC') AS date) AS local_day,
  sum(rows_in_bin) AS rows_in_day
FROM bins
GROUP BY local_day
ORDER BY local_day;
