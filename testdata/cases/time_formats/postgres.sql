-- orders
--   sent (time_distribution_size): Daily rows by sent_ms, at least 3
WITH source_rows AS (
  SELECT "sent_ms"
  FROM "orders"
  UNION ALL
  SELECT "sent_ms"
  FROM "orders"
  WHERE FALSE -- adds no row, but allows a parallel plan
), timed_rows AS (
  SELECT
    CASE
      WHEN
        NOT ("sent_ms" = 0)
        AND CAST(CASE WHEN
          "sent_ms" IS NOT NULL
          AND NOT ("sent_ms" = 0)
          AND NOT
            COALESCE(
              "sent_ms" >= -2208988800000
              AND "sent_ms" < 7258118400000
              AND ("sent_ms" <= 0 OR "sent_ms" >= 10000000000),
              FALSE
            )
        THEN
          'a value of sent_ms is not a time in the format unix_ms'
        ELSE '0' END AS integer)
        = 0
      THEN
        TIMESTAMPTZ '1970-01-01 00:00:00+00:00' + CAST("sent_ms" AS bigint) * 1000 * INTERVAL '1 microsecond'
    END AS row_time
  FROM source_rows
  WHERE ("sent_ms" >= 1774821600000 AND "sent_ms" < 1774994400000)
    OR "sent_ms" < 10000000000
    OR "sent_ms" >= 7258118400000
  OFFSET '0' -- reads each time once
), bins AS (
  SELECT
    date_bin(INTERVAL '3600 seconds', row_time, TIMESTAMPTZ '0001-01-01 00:00+00') AS bin,
    count(*) AS sent_in_bin
  FROM timed_rows
  WHERE CASE
      WHEN
        row_time >= TIMESTAMPTZ '2026-03-29 22:00:00+00:00'
        AND row_time < TIMESTAMPTZ '2026-03-31 22:00:00+00:00'
      THEN TRUE
    END
  GROUP BY bin
), day_numbers AS (
  SELECT generate_series(0, 2 - 1) AS n
), days AS (
  SELECT
    CAST(date_trunc('day', bin AT TIME ZONE 'Europe/Paris') AS date) AS local_day,
    sum(CAST(sent_in_bin AS double precision)) AS sent_in_day
  FROM bins
  GROUP BY local_day
  UNION ALL
  SELECT DATE '2026-03-30' + CAST(n AS integer), NULL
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
  TIMESTAMPTZ '1970-01-01 00:00:00+00:00' + CAST(max("sent_ms") AS bigint) * 1000 * INTERVAL '1 microsecond' AS fresh_newest
FROM "orders"
WHERE ("sent_ms" < 1775023500001 OR "sent_ms" >= 7258118400000)
  AND CASE
    WHEN
      NOT ("sent_ms" = 0)
      AND CAST(CASE WHEN
        "sent_ms" IS NOT NULL
        AND NOT ("sent_ms" = 0)
        AND NOT
          COALESCE(
            "sent_ms" >= -2208988800000
            AND "sent_ms" < 7258118400000
            AND ("sent_ms" <= 0 OR "sent_ms" >= 10000000000),
            FALSE
          )
      THEN
        'a value of sent_ms is not a time in the format unix_ms'
      ELSE '0' END AS integer)
      = 0
    THEN
      TIMESTAMPTZ '1970-01-01 00:00:00+00:00' + CAST("sent_ms" AS bigint) * 1000 * INTERVAL '1 microsecond'
      < TIMESTAMPTZ '2026-04-01 06:05:00.000001+00:00'
  END;

-- orders
--   booked (volumetric): Rows by booked over 1 day, at least 3
WITH source_rows AS (
  SELECT "booked", "channel"
  FROM "orders"
  UNION ALL
  SELECT "booked", "channel"
  FROM "orders"
  WHERE FALSE -- adds no row, but allows a parallel plan
), timed_rows AS (
  SELECT
    CASE
      WHEN
        NOT ("booked" = 0)
        AND CAST(CASE WHEN
          "booked" IS NOT NULL
          AND NOT ("booked" = 0)
          AND NOT
            COALESCE(
              CAST("booked" AS text) ~ '^((19|2[01])[0-9]{2}(0[1-9]|1[0-2])(0[1-9]|[12][0-9]|3[01])([.]0*)?)$'
              AND (
                substr(CAST("booked" AS text), 7, 2) < '29'
                OR CAST("booked" AS text) ~
                  '^((....(0[13578]|1[02]|(0[469]|11)(29|30))|(2000|..(0[48]|[2468][048]|[13579][26]))0229).*)$'
              ),
              FALSE
            )
        THEN
          'a value of booked is not a time in the format %Y%m%d'
        ELSE '0' END AS integer)
        = 0
      THEN CAST(substr(CAST("booked" AS text), 1, 8) AS date)
    END AS row_time
  FROM source_rows
  WHERE (("booked" >= 20260331 AND "booked" < 20260401) OR "booked" < 19700000 OR "booked" >= 20990000)
    AND CASE WHEN NOT ("channel" = '00000000' OR "channel" = 'NA') THEN "channel" END IS NOT NULL
  OFFSET '0' -- reads each time once
)
SELECT row_time AS local_day, count(*) AS booked_in_day
FROM timed_rows
WHERE CASE WHEN row_time >= DATE '2026-03-31' AND row_time < DATE '2026-04-01' THEN TRUE END
GROUP BY local_day
ORDER BY local_day;

-- orders
--   seen (time_distribution_size): Daily rows by seen, at least 3
WITH source_rows AS (
  SELECT "seen"
  FROM "orders"
  UNION ALL
  SELECT "seen"
  FROM "orders"
  WHERE FALSE -- adds no row, but allows a parallel plan
), timed_rows AS (
  SELECT
    CASE
      WHEN
        NOT ("seen" = '00000000' OR "seen" = 'NA')
        AND CAST(CASE WHEN
          "seen" IS NOT NULL
          AND NOT ("seen" = '00000000' OR "seen" = 'NA')
          AND NOT
            COALESCE(
              "seen" ~
                '^((19|2[01])[0-9]{2}-(0[1-9]|1[0-2])-(0[1-9]|[12][0-9]|3[01])([T ]([01][0-9]|2[0-3]):[0-5][0-9](:[0-5][0-9]([.][0-9]+)?)?( ?(Z|UTC|[+-](0[0-9]|1[0-4])(:?[0-5][0-9])?))?)?)$'
              AND (
                substr("seen", 9, 2) < '29'
                OR "seen" ~
                  '^((....-(0[13578]|1[02]|(0[469]|11)-(29|30))|(2000|..(0[48]|[2468][048]|[13579][26]))-02-29).*)$'
              )
              AND (octet_length(rtrim("seen", '0123456789:.')) > 16 OR length("seen") = 10),
              FALSE
            )
        THEN 'a value of seen is not a time in the format iso' ELSE '0' END AS integer)
        = 0
      THEN
        CASE
          WHEN octet_length(rtrim("seen", '0123456789:.')) > 16 THEN
            CAST(CASE WHEN octet_length("seen") < 27 THEN "seen"
            ELSE regexp_replace("seen", E'(?<=[.]\\d\\d\\d\\d\\d\\d)\\d+', '') END AS timestamptz)
          ELSE
            CAST(CASE WHEN octet_length("seen") < 27 THEN "seen"
            ELSE regexp_replace("seen", E'(?<=[.]\\d\\d\\d\\d\\d\\d)\\d+', '') END AS timestamp) AT TIME ZONE 'Europe/Paris'
        END
    END AS row_time
  FROM source_rows
  WHERE ("seen" >= '2026-03-28' AND "seen" < '2026-04-02')
    OR "seen" < '1970'
    OR "seen" >= '2099'
    OR ("seen" >= '2026-13' AND "seen" < '2026Z')
  OFFSET '0' -- reads each time once
), bins AS (
  SELECT
    date_bin(INTERVAL '3600 seconds', row_time, TIMESTAMPTZ '0001-01-01 00:00+00') AS bin,
    count(*) AS seen_in_bin
  FROM timed_rows
  WHERE CASE
      WHEN
        row_time >= TIMESTAMPTZ '2026-03-29 22:00:00+00:00'
        AND row_time < TIMESTAMPTZ '2026-03-31 22:00:00+00:00'
      THEN TRUE
    END
  GROUP BY bin
), day_numbers AS (
  SELECT generate_series(0, 2 - 1) AS n
), days AS (
  SELECT
    CAST(date_trunc('day', bin AT TIME ZONE 'Europe/Paris') AS date) AS local_day,
    sum(CAST(seen_in_bin AS double precision)) AS seen_in_day
  FROM bins
  GROUP BY local_day
  UNION ALL
  SELECT DATE '2026-03-30' + CAST(n AS integer), NULL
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
