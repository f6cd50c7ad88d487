-- orders
--   sent (time_distribution_size): Daily rows by sent_ms, at least 3
WITH timed_rows AS (
  SELECT
    CASE
      WHEN
        NOT ("SENT_MS" = 0)
        AND CAST(CASE WHEN
          "SENT_MS" IS NOT NULL
          AND NOT ("SENT_MS" = 0)
          AND NOT
            COALESCE(
              "SENT_MS" >= -2208988800000
              AND "SENT_MS" < 7258118400000
              AND ("SENT_MS" <= 0 OR "SENT_MS" >= 10000000000),
              FALSE
            )
        THEN
          'a value of SENT_MS is not a time in the format unix_ms'
        ELSE '0' END AS integer)
        = 0
      THEN
        CAST(TO_TIMESTAMP_TZ(DATE_PART(EPOCH_MICROSECOND, CAST('1970-01-01 00:00:00+00:00' AS TIMESTAMP_TZ)) + CAST("SENT_MS" AS bigint) * 1000, 6) AS TIMESTAMP_TZ)
    END AS row_time
  FROM "ORDERS"
  WHERE ("SENT_MS" >= 1774821600000 AND "SENT_MS" < 1774994400000)
    OR "SENT_MS" < 10000000000
    OR "SENT_MS" >= 7258118400000
), bins AS (
  SELECT
    CAST(TO_TIMESTAMP_TZ(DATE_PART(EPOCH_MICROSECOND, row_time)
    - MOD(DATE_PART(EPOCH_MICROSECOND, row_time) + 864000000000000000, 3600000000), 6) AS TIMESTAMP_TZ) AS bin,
    count(*) AS sent_in_bin
  FROM timed_rows
  WHERE row_time >= CAST('2026-03-29 22:00:00+00:00' AS TIMESTAMP_TZ)
    AND row_time < CAST('2026-03-31 22:00:00+00:00' AS TIMESTAMP_TZ)
  GROUP BY bin
), day_numbers AS (
  SELECT CAST(value AS BIGINT) AS n FROM TABLE(FLATTEN(INPUT => ARRAY_GENERATE_RANGE(0, 2)))
), days AS (
  SELECT CAST(CONVERT_TIMEZONE('Europe/Paris', bin) AS DATE) AS local_day, sum(sent_in_bin) AS sent_in_day
  FROM bins
  GROUP BY local_day
  UNION ALL
  SELECT DATEADD(DAY, n, DATE '2026-03-30'), NULL
  FROM day_numbers -- every day, so that one with no rows is judged too
), segments AS (
  SELECT local_day AS segment_day, sum(COALESCE(sent_in_day, 0)) AS sent_in_segment
  FROM days
  GROUP BY segment_day
)
SELECT
  segment_day,
  GROUPING(segment_day) AS is_total,
  CASE WHEN GROUPING(segment_day) = 1 THEN count(sent_in_segment) END AS sent_segments,
  CASE WHEN GROUPING(segment_day) = 0 AND max(sent_in_segment) < 3 THEN max(sent_in_segment) END AS sent_rows
FROM segments
GROUP BY GROUPING SETS ((segment_day), ())
HAVING GROUPING(segment_day) = 1 OR max(sent_in_segment) < 3
ORDER BY is_total, segment_day;

-- orders
--   fresh (freshness): Age of the newest sent_ms, at most 6h
SELECT
  CAST(TO_TIMESTAMP_TZ(DATE_PART(EPOCH_MICROSECOND, CAST('1970-01-01 00:00:00+00:00' AS TIMESTAMP_TZ)) + CAST(max("SENT_MS") AS bigint) * 1000, 6) AS TIMESTAMP_TZ) AS fresh_newest
FROM "ORDERS"
WHERE ("SENT_MS" < 1775023500001 OR "SENT_MS" >= 7258118400000)
  AND CASE
    WHEN
      NOT ("SENT_MS" = 0)
      AND CAST(CASE WHEN
        "SENT_MS" IS NOT NULL
        AND NOT ("SENT_MS" = 0)
        AND NOT
          COALESCE(
            "SENT_MS" >= -2208988800000
            AND "SENT_MS" < 7258118400000
            AND ("SENT_MS" <= 0 OR "SENT_MS" >= 10000000000),
            FALSE
          )
      THEN
        'a value of SENT_MS is not a time in the format unix_ms'
      ELSE '0' END AS integer)
      = 0
    THEN
      CAST(TO_TIMESTAMP_TZ(DATE_PART(EPOCH_MICROSECOND, CAST('1970-01-01 00:00:00+00:00' AS TIMESTAMP_TZ)) + CAST("SENT_MS" AS bigint) * 1000, 6) AS TIMESTAMP_TZ)
      <
        CAST('2026-04-01 06:05:00.000001+00:00' AS TIMESTAMP_TZ)
  END;

-- orders
--   booked (volumetric): Rows by booked over 1 day, at least 3
WITH timed_rows AS (
  SELECT
    CASE
      WHEN
        NOT ("BOOKED" = 0)
        AND CAST(CASE WHEN
          "BOOKED" IS NOT NULL
          AND NOT ("BOOKED" = 0)
          AND NOT
            COALESCE(
              REGEXP_LIKE(COLLATE(CAST("BOOKED" AS text), ''),
                '^((19|2[01])[0-9]{2}(0[1-9]|1[0-2])(0[1-9]|[12][0-9]|3[01])([.]0*)?)$'
              , 's')
              AND (
                substr(CAST("BOOKED" AS text), 7, 2) < '29'
                OR REGEXP_LIKE(COLLATE(CAST("BOOKED" AS text), ''),
                  '^((....(0[13578]|1[02]|(0[469]|11)(29|30))|(2000|..(0[48]|[2468][048]|[13579][26]))0229).*)$'
                , 's')
              ),
              FALSE
            )
        THEN
          'a value of BOOKED is not a time in the format %Y%m%d'
        ELSE '0' END AS integer)
        = 0
      THEN
        TRY_CAST(SUBSTR(substr(CAST("BOOKED" AS text), 1, 8), 1, 4) || '-' || SUBSTR(substr(CAST("BOOKED" AS text), 1, 8), 5, 2)
        || '-' || SUBSTR(substr(CAST("BOOKED" AS text), 1, 8), 7, 2) AS DATE)
    END AS row_time
  FROM "ORDERS"
  WHERE (("BOOKED" >= 20260331 AND "BOOKED" < 20260401) OR "BOOKED" < 19700000 OR "BOOKED" >= 20990000)
    AND CASE WHEN NOT ("CHANNEL" = '00000000' OR "CHANNEL" = 'NA') THEN "CHANNEL" END IS NOT NULL
)
SELECT row_time AS local_day, count(*) AS booked_in_day
FROM timed_rows
WHERE row_time >= DATE '2026-03-31' AND row_time < DATE '2026-04-01'
GROUP BY local_day
ORDER BY local_day;

-- orders
--   seen (time_distribution_size): Daily rows by seen, at least 3
WITH timed_rows AS (
  SELECT
    CASE
      WHEN
        NOT ("SEEN" = '00000000' OR "SEEN" = 'NA')
        AND CAST(CASE WHEN
          "SEEN" IS NOT NULL
          AND NOT ("SEEN" = '00000000' OR "SEEN" = 'NA')
          AND NOT
            COALESCE(
              REGEXP_LIKE(COLLATE("SEEN", ''),
                '^((19|2[01])[0-9]{2}-(0[1-9]|1[0-2])-(0[1-9]|[12][0-9]|3[01])([T ]([01][0-9]|2[0-3]):[0-5][0-9](:[0-5][0-9]([.][0-9]+)?)?( ?(Z|UTC|[+-](0[0-9]|1[0-4])(:?[0-5][0-9])?))?)?)$'
              , 's')
              AND (
                substr("SEEN", 9, 2) < '29'
                OR REGEXP_LIKE(COLLATE("SEEN", ''),
                  '^((....-(0[13578]|1[02]|(0[469]|11)-(29|30))|(2000|..(0[48]|[2468][048]|[13579][26]))-02-29).*)$'
                , 's')
              )
              AND (REGEXP_LIKE(COLLATE("SEEN", ''), '^(.{16}.*[ZC+-].*)$', 's') OR length("SEEN") = 10),
              FALSE
            )
        THEN 'a value of SEEN is not a time in the format iso' ELSE '0' END AS integer)
        = 0
      THEN
        CASE
          WHEN
            REGEXP_LIKE(COLLATE("SEEN", ''), '^(.{16}.*[ZC+-].*)$', 's')
          THEN
            TRY_CAST(LEFT("SEEN", 16) || IFF(SUBSTR("SEEN", 17, 1) = ':', '', ':00')
            || REPLACE(REPLACE(SUBSTR("SEEN", 17), ' ', ''), 'UTC', 'Z') AS TIMESTAMP_TZ)
          ELSE
            CAST(TO_TIMESTAMP_TZ(DATE_PART(EPOCH_MICROSECOND, CONVERT_TIMEZONE('Europe/Paris', 'UTC', TRY_CAST("SEEN" AS TIMESTAMP_NTZ))), 6) AS TIMESTAMP_TZ)
        END
    END AS row_time
  FROM "ORDERS"
  WHERE ("SEEN" >= '2026-03-28' AND "SEEN" < '2026-04-02')
    OR "SEEN" < '1970'
    OR "SEEN" >= '2099'
    OR ("SEEN" >= '2026-13' AND "SEEN" < '2026Z')
), bins AS (
  SELECT
    CAST(TO_TIMESTAMP_TZ(DATE_PART(EPOCH_MICROSECOND, row_time)
    - MOD(DATE_PART(EPOCH_MICROSECOND, row_time) + 864000000000000000, 3600000000), 6) AS TIMESTAMP_TZ) AS bin,
    count(*) AS seen_in_bin
  FROM timed_rows
  WHERE row_time >= CAST('2026-03-29 22:00:00+00:00' AS TIMESTAMP_TZ)
    AND row_time < CAST('2026-03-31 22:00:00+00:00' AS TIMESTAMP_TZ)
  GROUP BY bin
), day_numbers AS (
  SELECT CAST(value AS BIGINT) AS n FROM TABLE(FLATTEN(INPUT => ARRAY_GENERATE_RANGE(0, 2)))
), days AS (
  SELECT CAST(CONVERT_TIMEZONE('Europe/Paris', bin) AS DATE) AS local_day, sum(seen_in_bin) AS seen_in_day
  FROM bins
  GROUP BY local_day
  UNION ALL
  SELECT DATEADD(DAY, n, DATE '2026-03-30'), NULL
  FROM day_numbers -- every day, so that one with no rows is judged too
), segments AS (
  SELECT local_day AS segment_day, sum(COALESCE(seen_in_day, 0)) AS seen_in_segment
  FROM days
  GROUP BY segment_day
)
SELECT
  segment_day,
  GROUPING(segment_day) AS is_total,
  CASE WHEN GROUPING(segment_day) = 1 THEN count(seen_in_segment) END AS seen_segments,
  CASE WHEN GROUPING(segment_day) = 0 AND max(seen_in_segment) < 3 THEN max(seen_in_segment) END AS seen_rows
FROM segments
GROUP BY GROUPING SETS ((segment_day), ())
HAVING GROUPING(segment_day) = 1 OR max(seen_in_segment) < 3
ORDER BY is_total, segment_day;
