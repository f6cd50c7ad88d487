-- orders
--   median (weekday_median): A day’s rows by ts, within 40% of that weekday’s median over 4 weeks
--   with-holidays (weekday_median): A day’s rows by ts, within 40% of that weekday’s median over 4 weeks
--   every-year (weekday_median): A day’s rows by ts, within 40% of that weekday’s median over 4 weeks
WITH source_rows AS (
  SELECT "ts"
  FROM "orders"
  UNION ALL
  SELECT "ts"
  FROM "orders"
  WHERE FALSE -- adds no row, but allows a parallel plan
), bins AS (
  SELECT
    date_bin(INTERVAL '86400 seconds', "ts", TIMESTAMPTZ '0001-01-01 00:00+00') AS bin,
    count(*) AS rows_in_bin
  FROM source_rows
  WHERE "ts" >= TIMESTAMPTZ '2026-03-03 00:00:00+00:00' AND "ts" < TIMESTAMPTZ '2026-04-01 00:00:00+00:00'
  GROUP BY bin
)
SELECT
  CAST(date_trunc('day', bin AT TIME ZONE 'UTC') AS date) AS local_day,
  sum(CAST(rows_in_bin AS double precision)) AS rows_in_day
FROM bins
GROUP BY local_day
ORDER BY local_day;
