-- orders
--   median (weekday_median): A day’s rows by ts, within 40% of that weekday’s median over 4 weeks
--   with-holidays (weekday_median): A day’s rows by ts, within 40% of that weekday’s median over 4 weeks
--   every-year (weekday_median): A day’s rows by ts, within 40% of that weekday’s median over 4 weeks
SELECT toDate32("ts", 'UTC') AS local_day, count(*) AS rows_in_day
FROM "orders"
WHERE "ts" >= toDateTime('2026-03-03 00:00:00', 'UTC') AND "ts" < toDateTime('2026-04-01 00:00:00', 'UTC')
GROUP BY local_day
ORDER BY local_day;
