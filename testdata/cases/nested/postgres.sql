-- orders
--   per-day (time_distribution_size): Daily rows by payload.at, at least 3
--   large-web (volumetric): Row count over 1 day, at least 1
WITH source_rows AS (
  SELECT "payload"
  FROM "orders"
  UNION ALL
  SELECT "payload"
  FROM "orders"
  WHERE FALSE -- adds no row, but allows a parallel plan
), timed_rows AS (
  SELECT
    "payload",
    CASE
      WHEN
        CAST(CASE WHEN
          ((CAST(NULLIF("payload", '') AS jsonb) -> 'at') #>> '{}') IS NOT NULL
          AND NOT
            COALESCE(
              ((CAST(NULLIF("payload", '') AS jsonb) -> 'at') #>> '{}')
              ~
                '^((19|2[01])[0-9]{2}-(0[1-9]|1[0-2])-(0[1-9]|[12][0-9]|3[01])([T ]([01][0-9]|2[0-3]):[0-5][0-9](:[0-5][0-9]([.][0-9]+)?)?( ?(Z|UTC|[+-](0[0-9]|1[0-4])(:?[0-5][0-9])?))?)?)$'
              AND (
                substr(((CAST(NULLIF("payload", '') AS jsonb) -> 'at') #>> '{}'), 9, 2) < '29'
                OR ((CAST(NULLIF("payload", '') AS jsonb) -> 'at') #>> '{}')
                ~
                  '^((....-(0[13578]|1[02]|(0[469]|11)-(29|30))|(2000|..(0[48]|[2468][048]|[13579][26]))-02-29).*)$'
              ),
              FALSE
            )
        THEN
          'a value of payload.at is not a time in the format iso'
        ELSE '0' END AS integer)
        = 0
      THEN
        CASE
          WHEN
            octet_length(rtrim(((CAST(NULLIF("payload", '') AS jsonb) -> 'at') #>> '{}'), '0123456789:.')) > 16
          THEN
            CAST(CASE WHEN octet_length(
              ((CAST(NULLIF("payload", '') AS jsonb) -> 'at') #>> '{}')
            ) < 27 THEN
              ((CAST(NULLIF("payload", '') AS jsonb) -> 'at') #>> '{}')
            
            ELSE regexp_replace(
              ((CAST(NULLIF("payload", '') AS jsonb) -> 'at') #>> '{}')
            , E'(?<=[.]\\d\\d\\d\\d\\d\\d)\\d+', '') END AS timestamptz)
          ELSE
            CAST(CASE WHEN octet_length(
              ((CAST(NULLIF("payload", '') AS jsonb) -> 'at') #>> '{}')
            ) < 27 THEN
              ((CAST(NULLIF("payload", '') AS jsonb) -> 'at') #>> '{}')
            
            ELSE regexp_replace(
              ((CAST(NULLIF("payload", '') AS jsonb) -> 'at') #>> '{}')
            , E'(?<=[.]\\d\\d\\d\\d\\d\\d)\\d+', '') END AS timestamp) AT TIME ZONE 'UTC'
        END
    END AS row_time
  FROM source_rows
  OFFSET '0' -- reads each time once
), bins AS (
  SELECT
    date_bin(INTERVAL '86400 seconds', row_time, TIMESTAMPTZ '0001-01-01 00:00+00') AS bin,
    count(*) AS per_day_in_bin,
    count(*) FILTER (WHERE
      ((CAST(NULLIF("payload", '') AS jsonb) -> 'kind') #>> '{}') = 'web'
      AND CASE
        WHEN
          (((CAST(NULLIF("payload", '') AS jsonb) -> 'sum') -> 'net') #>> '{}')
          ~
            '^(-?(0|[1-9][0-9]{0,99})([.][0-9]+)?([eE][+-]?[0-9]{1,2})?)$'
        THEN
          CAST((((CAST(NULLIF("payload", '') AS jsonb) -> 'sum') -> 'net') #>> '{}') AS double precision)
      END
      > 9.5
    ) AS large_web_in_bin
  FROM timed_rows
  GROUP BY bin
), day_numbers AS (
  SELECT generate_series(0, 2 - 1) AS n
), days AS (
  SELECT
    CAST(date_trunc('day', bin AT TIME ZONE 'UTC') AS date) AS local_day,
    sum(CAST(per_day_in_bin AS double precision)) AS per_day_in_day,
    sum(CAST(large_web_in_bin AS double precision)) AS large_web_in_day
  FROM bins
  GROUP BY local_day
  UNION ALL
  SELECT DATE '2026-03-30' + CAST(n AS integer), NULL, NULL
  FROM day_numbers -- every day, so that one with no rows is judged too
), segments AS (
  SELECT
    local_day AS segment_day,
    sum(
      CASE
        WHEN
          local_day >= DATE '2026-03-30' AND local_day < DATE '2026-04-01'
        THEN COALESCE(per_day_in_day, 0)
      END
    ) AS per_day_in_segment,
    sum(CASE WHEN large_web_in_day > 0 THEN large_web_in_day END) AS large_web_in_segment
  FROM days
  GROUP BY segment_day
)
SELECT
  segment_day,
  GROUPING(segment_day) AS is_total,
  CASE WHEN GROUPING(segment_day) = 1 THEN count(per_day_in_segment) END AS per_day_segments,
  CASE WHEN GROUPING(segment_day) = 0 AND max(per_day_in_segment) < 3 THEN max(per_day_in_segment) END AS per_day_rows,
  CASE WHEN GROUPING(segment_day) = 1 THEN sum(large_web_in_segment) END AS large_web_rows
FROM segments
GROUP BY GROUPING SETS ((segment_day), ())
HAVING GROUPING(segment_day) = 1 OR max(per_day_in_segment) < 3
ORDER BY is_total, segment_day;
