-- orders
--   seventh-day (weekday_median): A day’s rows by ts, within 40% of that weekday’s median over 4 weeks
--   sixth-day (weekday_median): A day’s rows by ts, within 40% of that weekday’s median over 4 weeks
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
  WHERE "ts" >= TIMESTAMPTZ '2026-03-02 00:00:00+00:00' AND "ts" < TIMESTAMPTZ '2026-04-01 00:00:00+00:00'
  GROUP BY bin
), days AS (
  SELECT
    CAST(date_trunc('day', bin AT TIME ZONE 'UTC') AS date) AS local_day,
    sum(CAST(rows_in_bin AS double precision)) AS rows_in_day
  FROM bins
  GROUP BY local_day
)
SELECT
  local_day AS segment_day,
  sum(CASE WHEN local_day >= DATE '2026-03-03' AND local_day < DATE '2026-04-01' THEN rows_in_day END) AS seventh_day_in_segment,
  sum(CASE WHEN local_day >= DATE '2026-03-02' AND local_day < DATE '2026-03-31' THEN rows_in_day END) AS sixth_day_in_segment
FROM days
GROUP BY segment_day
ORDER BY segment_day;
