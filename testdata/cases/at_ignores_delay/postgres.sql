-- orders
--   delayed (time_distribution_size): Daily rows by ts, at least 3
--   fresh (freshness): Age of the newest ts, at most 2d
WITH source_rows AS (
  SELECT "ts"
  FROM "orders"
  UNION ALL
  SELECT "ts"
  FROM "orders"
  WHERE FALSE -- adds no row, but allows a parallel plan
), bins AS (
  SELECT
    date_bin(INTERVAL '3600 seconds', "ts", TIMESTAMPTZ '0001-01-01 00:00+00') AS bin,
    count(*) AS delayed_in_bin,
    max(
      CASE
        WHEN
          "ts" >= TIMESTAMPTZ '2026-03-22 15:00:00+00:00'
          AND "ts" < TIMESTAMPTZ '2026-03-29 15:05:00.000001+00:00'
        THEN "ts"
      END
    ) AS fresh_in_bin
  FROM source_rows
  WHERE "ts" >= TIMESTAMPTZ '2026-03-22 15:00:00+00:00'
    AND "ts" < TIMESTAMPTZ '2026-03-29 15:05:00.000001+00:00'
  GROUP BY bin
), day_numbers AS (
  SELECT generate_series(0, 1 - 1) AS n
), days AS (
  SELECT
    CAST(date_trunc('day', bin AT TIME ZONE 'Asia/Tokyo') AS date) AS local_day,
    sum(CAST(delayed_in_bin AS double precision)) AS delayed_in_day,
    max(fresh_in_bin) AS fresh_in_day
  FROM bins
  GROUP BY local_day
  UNION ALL
  SELECT DATE '2026-03-29' + CAST(n AS integer), NULL, NULL
  FROM day_numbers -- every day, so that one with no rows is judged too
), segments AS (
  SELECT
    local_day AS segment_day,
    sum(
      CASE
        WHEN
          local_day >= DATE '2026-03-29' AND local_day < DATE '2026-03-30'
        THEN COALESCE(delayed_in_day, 0)
      END
    ) AS delayed_in_segment,
    max(fresh_in_day) AS fresh_in_segment
  FROM days
  GROUP BY segment_day
)
SELECT
  segment_day,
  GROUPING(segment_day) AS is_total,
  CASE WHEN GROUPING(segment_day) = 1 THEN count(delayed_in_segment) END AS delayed_segments,
  CASE WHEN GROUPING(segment_day) = 0 AND max(delayed_in_segment) < 3 THEN max(delayed_in_segment) END AS delayed_rows,
  CASE WHEN GROUPING(segment_day) = 1 THEN max(fresh_in_segment) END AS fresh_newest
FROM segments
GROUP BY GROUPING SETS ((segment_day), ())
HAVING GROUPING(segment_day) = 1 OR max(delayed_in_segment) < 3
ORDER BY is_total, segment_day;
