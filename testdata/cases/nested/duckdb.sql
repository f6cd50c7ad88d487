-- orders
--   per-day (time_distribution_size): Daily rows by payload.at, at least 3
WITH timed_rows AS (
  SELECT
    CASE
      WHEN
        CAST(CASE WHEN
          json_extract_string(json_extract(CAST(NULLIF("payload", '') AS json), '/at'), '$') IS NOT NULL
          AND NOT
            COALESCE(
              regexp_matches(
                json_extract_string(json_extract(CAST(NULLIF("payload", '') AS json), '/at'), '$')
              ,
                '^((19|2[01])[0-9]{2}-(0[1-9]|1[0-2])-(0[1-9]|[12][0-9]|3[01])([T ]([01][0-9]|2[0-3]):[0-5][0-9](:[0-5][0-9]([.][0-9]+)?)?( ?(Z|UTC|[+-](0[0-9]|1[0-4])(:?[0-5][0-9])?))?)?)$'
              )
              AND (
                substr(json_extract_string(json_extract(CAST(NULLIF("payload", '') AS json), '/at'), '$'), 9, 2)
                < '29'
                OR regexp_matches(
                  json_extract_string(json_extract(CAST(NULLIF("payload", '') AS json), '/at'), '$')
                ,
                  '^((....-(0[13578]|1[02]|(0[469]|11)-(29|30))|(2000|..(0[48]|[2468][048]|[13579][26]))-02-29).*)$'
                )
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
            regexp_matches(
              json_extract_string(json_extract(CAST(NULLIF("payload", '') AS json), '/at'), '$')
            , '^(.{16}.*[ZC+-].*)$')
          THEN
            CAST(concat(left(
              json_extract_string(json_extract(CAST(NULLIF("payload", '') AS json), '/at'), '$')
            , 16), if(substr(
              json_extract_string(json_extract(CAST(NULLIF("payload", '') AS json), '/at'), '$')
            , 17, 1) = ':', '', ':00'),
            replace(replace(substr(
              json_extract_string(json_extract(CAST(NULLIF("payload", '') AS json), '/at'), '$')
            , 17), ' ', ''), 'UTC', 'Z')) AS timestamptz)
          ELSE
            CAST(
              json_extract_string(json_extract(CAST(NULLIF("payload", '') AS json), '/at'), '$')
            AS timestamp) AT TIME ZONE 'UTC'
        END
    END AS row_time
  FROM "orders"
  WHERE (
      json_extract_string(json_extract(CAST(NULLIF("payload", '') AS json), '/at'), '$') >= '2026-03-29'
      AND json_extract_string(json_extract(CAST(NULLIF("payload", '') AS json), '/at'), '$') < '2026-04-03'
    )
    OR json_extract_string(json_extract(CAST(NULLIF("payload", '') AS json), '/at'), '$') < '1970'
    OR json_extract_string(json_extract(CAST(NULLIF("payload", '') AS json), '/at'), '$') >= '2099'
    OR (
      json_extract_string(json_extract(CAST(NULLIF("payload", '') AS json), '/at'), '$') >= '2026-13'
      AND json_extract_string(json_extract(CAST(NULLIF("payload", '') AS json), '/at'), '$') < '2026Z'
    )
), bins AS (
  SELECT
    make_timestamptz(epoch_us(row_time) - (epoch_us(row_time) + 864000000000000000) % 86400000000) AS bin,
    count(*) AS per_day_in_bin
  FROM timed_rows
  WHERE row_time >= TIMESTAMPTZ '2026-03-30 00:00:00+00:00'
    AND row_time < TIMESTAMPTZ '2026-04-01 00:00:00+00:00'
  GROUP BY bin
), day_numbers AS (
  SELECT unnest(range(2)) AS n
), days AS (
  SELECT
    CAST(date_trunc('day', bin AT TIME ZONE 'UTC') AS date) AS local_day,
    sum(per_day_in_bin) AS per_day_in_day
  FROM bins
  GROUP BY local_day
  UNION ALL
  SELECT DATE '2026-03-30' + CAST(n AS integer), NULL
  FROM day_numbers -- every day, so that one with no rows is judged too
), segments AS (
  SELECT local_day AS segment_day, sum(COALESCE(per_day_in_day, 0)) AS per_day_in_segment
  FROM days
  GROUP BY segment_day
)
SELECT
  segment_day,
  GROUPING(segment_day) AS is_total,
  CASE WHEN GROUPING(segment_day) = 1 THEN count(per_day_in_segment) END AS per_day_segments,
  CASE WHEN GROUPING(segment_day) = 0 AND max(per_day_in_segment) < 3 THEN max(per_day_in_segment) END AS per_day_rows
FROM segments
GROUP BY GROUPING SETS ((segment_day), ())
HAVING GROUPING(segment_day) = 1 OR max(per_day_in_segment) < 3
ORDER BY is_total, segment_day;

-- orders
--   large-web (volumetric): Row count over 1 day, at least 1
SELECT count(*) AS large_web_rows
FROM "orders"
WHERE json_extract_string(json_extract(CAST(NULLIF("payload", '') AS json), '/kind'), '$') = 'web'
  AND CASE
    WHEN
      regexp_matches(
        json_extract_string(
          json_extract(json_extract(CAST(NULLIF("payload", '') AS json), '/sum'), '/net')
        , '$')
      ,
        '^(-?(0|[1-9][0-9]{0,99})([.][0-9]+)?([eE][+-]?[0-9]{1,2})?)$'
      )
    THEN
      CAST(
        json_extract_string(
          json_extract(json_extract(CAST(NULLIF("payload", '') AS json), '/sum'), '/net')
        , '$')
      AS double precision)
  END
  > 9.5;
