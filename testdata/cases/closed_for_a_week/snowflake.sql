-- orders
--   median (weekday_median): A day’s rows by ts, within 40% of that weekday’s median over 4 weeks
--   with-holidays (weekday_median): A day’s rows by ts, within 40% of that weekday’s median over 4 weeks
--   every-year (weekday_median): A day’s rows by ts, within 40% of that weekday’s median over 4 weeks
WITH bins AS (
  SELECT
    CAST(TO_TIMESTAMP_TZ(DATE_PART(EPOCH_MICROSECOND, "TS")
    - MOD(DATE_PART(EPOCH_MICROSECOND, "TS") + 864000000000000000, 86400000000), 6) AS TIMESTAMP_TZ) AS bin,
    count(*) AS rows_in_bin
  FROM "ORDERS"
  WHERE "TS" >= CAST('2026-03-03 00:00:00+00:00' AS TIMESTAMP_TZ)
    AND "TS" < CAST('2026-04-01 00:00:00+00:00' AS TIMESTAMP_TZ)
  GROUP BY bin
)
SELECT CAST(CONVERT_TIMEZONE('UTC', bin) AS DATE) AS local_day, sum(rows_in_bin) AS rows_in_day
FROM bins
GROUP BY local_day
ORDER BY local_day;
