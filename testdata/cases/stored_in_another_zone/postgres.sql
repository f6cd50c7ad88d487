-- orders
--   daily (time_distribution_size): Daily rows by ts, at most 0
--   hourly (time_distribution_size): Hourly rows by ts, at most 0
--   fresh (freshness): Age of the newest ts, at most 59m
WITH source_rows AS (
  SELECT "ts"
  FROM "orders"
  UNION ALL
  SELECT "ts"
  FROM "orders"
  WHERE FALSE -- adds no row, but allows a parallel plan
), bins AS (
  SELECT
    date_bin(INTERVAL '1800 seconds', "ts", TIMESTAMP '0001-01-01') AS bin,
    count(*) AS rows_in_bin,
    max(
      CASE
        WHEN
          "ts" >= TIMESTAMP '2025-01-08 18:30:00' AND "ts" < TIMESTAMP '2025-01-15 18:35:00.000001'
        THEN "ts"
      END
    ) AS fresh_in_bin
  FROM source_rows
  WHERE "ts" >= TIMESTAMP '2025-01-08 18:30:00' AND "ts" < TIMESTAMP '2025-01-15 18:35:00.000001'
  GROUP BY bin
), day_numbers AS (
  SELECT generate_series(0, 2 - 1) AS n
), hour_numbers AS (
  SELECT generate_series(0, 2 - 1) AS n
), hours AS (
  SELECT
    CAST(date_trunc('day', (bin AT TIME ZONE 'Asia/Kolkata') AT TIME ZONE 'Australia/Sydney') AS date) AS local_day,
    date_trunc('hour', bin AT TIME ZONE 'Asia/Kolkata', 'Australia/Sydney') AS hour_start,
    sum(CAST(rows_in_bin AS double precision)) AS rows_in_hour,
    max(fresh_in_bin) AS fresh_in_hour
  FROM bins
  GROUP BY local_day, hour_start
  UNION ALL
  SELECT DATE '2025-01-14' + CAST(n AS integer), NULL, NULL, NULL
  FROM day_numbers -- every day, so that one with no rows is judged too
  UNION ALL
  SELECT
    CAST(date_trunc('day',
      (
        ((TIMESTAMPTZ '2025-01-15 12:00:00+00:00' + n * 30 * INTERVAL '1 minute') AT TIME ZONE 'Asia/Kolkata')
        AT TIME ZONE 'Asia/Kolkata'
      )
    AT TIME ZONE 'Australia/Sydney') AS date),
    date_trunc('hour',
      ((TIMESTAMPTZ '2025-01-15 12:00:00+00:00' + n * 30 * INTERVAL '1 minute') AT TIME ZONE 'Asia/Kolkata')
      AT TIME ZONE 'Asia/Kolkata'
    , 'Australia/Sydney'),
    NULL,
    NULL
  FROM hour_numbers -- every hour, so that one with no rows is judged too
), segments AS (
  SELECT
    CASE WHEN GROUPING(hour_start) = 0 THEN hour_start END AS segment_hour,
    CASE WHEN GROUPING(local_day) = 0 THEN local_day END AS segment_day,
    CASE
      WHEN GROUPING(local_day) = 0 THEN
        sum(
          CASE
            WHEN local_day >= DATE '2025-01-14' AND local_day < DATE '2025-01-16' THEN COALESCE(rows_in_hour, 0)
          END
        )
    END AS daily_in_segment,
    CASE
      WHEN GROUPING(hour_start) = 0 THEN
        sum(
          CASE
            WHEN
              hour_start >= TIMESTAMPTZ '2025-01-15 12:00:00+00:00'
              AND hour_start < TIMESTAMPTZ '2025-01-15 13:00:00+00:00'
            THEN COALESCE(rows_in_hour, 0)
          END
        )
    END AS hourly_in_segment,
    CASE WHEN GROUPING(local_day) = 0 THEN max(fresh_in_hour) END AS fresh_in_segment
  FROM hours
  GROUP BY GROUPING SETS ((hour_start), (local_day))
)
SELECT
  segment_hour,
  segment_day,
  GROUPING(segment_hour) AS is_total,
  CASE WHEN GROUPING(segment_hour) = 1 THEN count(daily_in_segment) END AS daily_segments,
  CASE WHEN GROUPING(segment_hour) = 0 AND max(daily_in_segment) > 0 THEN max(daily_in_segment) END AS daily_rows,
  CASE WHEN GROUPING(segment_hour) = 1 THEN count(hourly_in_segment) END AS hourly_segments,
  CASE WHEN GROUPING(segment_hour) = 0 AND max(hourly_in_segment) > 0 THEN max(hourly_in_segment) END AS hourly_rows,
  CASE WHEN GROUPING(segment_hour) = 1 THEN max(fresh_in_segment) END AS fresh_newest
FROM segments
GROUP BY GROUPING SETS ((segment_hour, segment_day), ())
HAVING GROUPING(segment_hour) = 1 OR max(daily_in_segment) > 0 OR max(hourly_in_segment) > 0
ORDER BY is_total, segment_hour, segment_day;
