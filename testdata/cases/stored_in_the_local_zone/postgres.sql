-- orders
--   daily (time_distribution_size): Daily rows by ts, at most 0
--   fresh (freshness): Age of the newest ts, at most 1s
WITH source_rows AS (
  SELECT "ts"
  FROM "orders"
  UNION ALL
  SELECT "ts"
  FROM "orders"
  WHERE FALSE -- adds no row, but allows a parallel plan
), bins AS (
  SELECT
    date_bin(INTERVAL '86400 seconds', "ts", TIMESTAMP '0001-01-01') AS bin,
    count(*) AS daily_in_bin,
    max(
      CASE
        WHEN
          "ts" >= TIMESTAMP '2025-03-02 23:00:00' AND "ts" < TIMESTAMP '2025-03-10 00:05:00.000001'
        THEN "ts"
      END
    ) AS fresh_in_bin
  FROM source_rows
  WHERE "ts" >= TIMESTAMP '2025-03-02 23:00:00' AND "ts" < TIMESTAMP '2025-03-10 00:05:00.000001'
  GROUP BY bin
), day_numbers AS (
  SELECT generate_series(0, 1 - 1) AS n
), days AS (
  SELECT
    CAST(bin AS date) AS local_day,
    sum(CAST(daily_in_bin AS double precision)) AS daily_in_day,
    max(fresh_in_bin) AS fresh_in_day
  FROM bins
  GROUP BY local_day
  UNION ALL
  SELECT DATE '2025-03-09' + CAST(n AS integer), NULL, NULL
  FROM day_numbers -- every day, so that one with no rows is judged too
), segments AS (
  SELECT
    local_day AS segment_day,
    sum(
      CASE
        WHEN local_day >= DATE '2025-03-09' AND local_day < DATE '2025-03-10' THEN COALESCE(daily_in_day, 0)
      END
    ) AS daily_in_segment,
    max(fresh_in_day) AS fresh_in_segment
  FROM days
  GROUP BY segment_day
)
SELECT
  segment_day,
  GROUPING(segment_day) AS is_total,
  CASE WHEN GROUPING(segment_day) = 1 THEN count(daily_in_segment) END AS daily_segments,
  CASE WHEN GROUPING(segment_day) = 0 AND max(daily_in_segment) > 0 THEN max(daily_in_segment) END AS daily_rows,
  CASE WHEN GROUPING(segment_day) = 1 THEN max(fresh_in_segment) END AS fresh_newest
FROM segments
GROUP BY GROUPING SETS ((segment_day), ())
HAVING GROUPING(segment_day) = 1 OR max(daily_in_segment) > 0
ORDER BY is_total, segment_day;
