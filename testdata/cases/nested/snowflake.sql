-- orders
--   per-day (time_distribution_size): Daily rows by payload.at, at least 3
WITH timed_rows AS (
  SELECT
    CASE
      WHEN
        CAST(CASE WHEN
          CAST(PARSE_JSON(NULLIF("PAYLOAD", ''))['at'] AS VARCHAR) IS NOT NULL
          AND NOT
            COALESCE(
              REGEXP_LIKE(COLLATE(
                CAST(PARSE_JSON(NULLIF("PAYLOAD", ''))['at'] AS VARCHAR)
              , ''),
                '^((19|2[01])[0-9]{2}-(0[1-9]|1[0-2])-(0[1-9]|[12][0-9]|3[01])([T ]([01][0-9]|2[0-3]):[0-5][0-9](:[0-5][0-9]([.][0-9]+)?)?( ?(Z|UTC|[+-](0[0-9]|1[0-4])(:?[0-5][0-9])?))?)?)$'
              , 's')
              AND (
                substr(CAST(PARSE_JSON(NULLIF("PAYLOAD", ''))['at'] AS VARCHAR), 9, 2) < '29'
                OR REGEXP_LIKE(COLLATE(
                  CAST(PARSE_JSON(NULLIF("PAYLOAD", ''))['at'] AS VARCHAR)
                , ''),
                  '^((....-(0[13578]|1[02]|(0[469]|11)-(29|30))|(2000|..(0[48]|[2468][048]|[13579][26]))-02-29).*)$'
                , 's')
              ),
              FALSE
            )
        THEN
          'a value of PAYLOAD.at is not a time in the format iso'
        ELSE '0' END AS integer)
        = 0
      THEN
        CASE
          WHEN
            REGEXP_LIKE(COLLATE(
              CAST(PARSE_JSON(NULLIF("PAYLOAD", ''))['at'] AS VARCHAR)
            , ''), '^(.{16}.*[ZC+-].*)$', 's')
          THEN
            TRY_CAST(LEFT(
              CAST(PARSE_JSON(NULLIF("PAYLOAD", ''))['at'] AS VARCHAR)
            , 16) || IFF(SUBSTR(
              CAST(PARSE_JSON(NULLIF("PAYLOAD", ''))['at'] AS VARCHAR)
            , 17, 1) = ':', '', ':00')
            || REPLACE(REPLACE(SUBSTR(
              CAST(PARSE_JSON(NULLIF("PAYLOAD", ''))['at'] AS VARCHAR)
            , 17), ' ', ''), 'UTC', 'Z') AS TIMESTAMP_TZ)
          ELSE
            CAST(TO_TIMESTAMP_TZ(DATE_PART(EPOCH_MICROSECOND, CONVERT_TIMEZONE('UTC', 'UTC', TRY_CAST(
              CAST(PARSE_JSON(NULLIF("PAYLOAD", ''))['at'] AS VARCHAR)
            AS TIMESTAMP_NTZ))), 6) AS TIMESTAMP_TZ)
        END
    END AS row_time
  FROM "ORDERS"
  WHERE (
      CAST(PARSE_JSON(NULLIF("PAYLOAD", ''))['at'] AS VARCHAR) >= '2026-03-29'
      AND CAST(PARSE_JSON(NULLIF("PAYLOAD", ''))['at'] AS VARCHAR) < '2026-04-03'
    )
    OR CAST(PARSE_JSON(NULLIF("PAYLOAD", ''))['at'] AS VARCHAR) < '1970'
    OR CAST(PARSE_JSON(NULLIF("PAYLOAD", ''))['at'] AS VARCHAR) >= '2099'
    OR (
      CAST(PARSE_JSON(NULLIF("PAYLOAD", ''))['at'] AS VARCHAR) >= '2026-13'
      AND CAST(PARSE_JSON(NULLIF("PAYLOAD", ''))['at'] AS VARCHAR) < '2026Z'
    )
), bins AS (
  SELECT
    CAST(TO_TIMESTAMP_TZ(DATE_PART(EPOCH_MICROSECOND, row_time)
    - MOD(DATE_PART(EPOCH_MICROSECOND, row_time) + 864000000000000000, 86400000000), 6) AS TIMESTAMP_TZ) AS bin,
    count(*) AS per_day_in_bin
  FROM timed_rows
  WHERE row_time >= CAST('2026-03-30 00:00:00+00:00' AS TIMESTAMP_TZ)
    AND row_time < CAST('2026-04-01 00:00:00+00:00' AS TIMESTAMP_TZ)
  GROUP BY bin
), day_numbers AS (
  SELECT CAST(value AS BIGINT) AS n FROM TABLE(FLATTEN(INPUT => ARRAY_GENERATE_RANGE(0, 2)))
), days AS (
  SELECT CAST(CONVERT_TIMEZONE('UTC', bin) AS DATE) AS local_day, sum(per_day_in_bin) AS per_day_in_day
  FROM bins
  GROUP BY local_day
  UNION ALL
  SELECT DATEADD(DAY, n, DATE '2026-03-30'), NULL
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
FROM "ORDERS"
WHERE CAST(PARSE_JSON(NULLIF("PAYLOAD", ''))['kind'] AS VARCHAR) = 'web'
  AND CASE
    WHEN
      REGEXP_LIKE(COLLATE(
        CAST(PARSE_JSON(NULLIF("PAYLOAD", ''))['sum']['net'] AS VARCHAR)
      , ''),
        '^(-?(0|[1-9][0-9]{0,99})([.][0-9]+)?([eE][+-]?[0-9]{1,2})?)$'
      , 's')
    THEN
      TRY_CAST(CAST(PARSE_JSON(NULLIF("PAYLOAD", ''))['sum']['net'] AS VARCHAR) AS DOUBLE)
  END
  > 9.5;
