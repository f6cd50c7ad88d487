-- orders
--   sent (time_distribution_size): Daily rows by sent_ms, at least 3
WITH timed_rows AS (
  SELECT
    CASE
      WHEN
        NOT ("sent_ms" = 0)
        AND throwIf(
          "sent_ms" IS NOT NULL
          AND NOT ("sent_ms" = 0)
          AND NOT
            COALESCE(
              "sent_ms" >= -2208988800000
              AND "sent_ms" < 7258118400000
              AND ("sent_ms" <= 0 OR "sent_ms" >= 10000000000),
              FALSE
            )
        ,
          'a value of sent_ms is not a time in the format unix_ms'
        )
        = 0
      THEN
        addMicroseconds(toDateTime64(toDateTime('1970-01-01 00:00:00', 'UTC'), 6, 'UTC'), toInt64(accurateCast("sent_ms", 'Nullable(Int64)') * 1000))
    END AS row_time
  FROM "orders"
  WHERE ("sent_ms" >= 1774821600000 AND "sent_ms" < 1774994400000)
    OR "sent_ms" < 10000000000
    OR "sent_ms" >= 7258118400000
), day_numbers AS (
  SELECT toInt64(number) AS n FROM numbers(2)
), days AS (
  SELECT toDate32(row_time, 'Europe/Paris') AS local_day, count(*) AS sent_in_day
  FROM timed_rows
  WHERE row_time >= toDateTime('2026-03-29 22:00:00', 'UTC')
    AND row_time < toDateTime('2026-03-31 22:00:00', 'UTC')
  GROUP BY local_day
  UNION ALL
  SELECT addDays(toDate32(toDate('2026-03-30')), toInt32(n)), NULL
  FROM day_numbers -- every day, so that one with no rows is judged too
), segments AS (
  SELECT local_day AS segment_day, sumOrNull(COALESCE(sent_in_day, 0)) AS sent_in_segment
  FROM days
  GROUP BY segment_day
)
SELECT
  segment_day,
  GROUPING(segment_day) AS is_total,
  CASE WHEN GROUPING(segment_day) = 1 THEN count(sent_in_segment) END AS sent_segments,
  CASE
    WHEN GROUPING(segment_day) = 0 AND maxOrNull(sent_in_segment) < 3 THEN maxOrNull(sent_in_segment)
  END AS sent_rows
FROM segments
GROUP BY GROUPING SETS ((segment_day), ())
HAVING GROUPING(segment_day) = 1 OR maxOrNull(sent_in_segment) < 3
ORDER BY is_total, segment_day;

-- orders
--   fresh (freshness): Age of the newest sent_ms, at most 6h
SELECT
  addMicroseconds(toDateTime64(toDateTime('1970-01-01 00:00:00', 'UTC'), 6, 'UTC'), toInt64(
    accurateCast(maxOrNull("sent_ms"), 'Nullable(Int64)') * 1000
  )) AS fresh_newest
FROM "orders"
WHERE ("sent_ms" < 1775023500001 OR "sent_ms" >= 7258118400000)
  AND CASE
    WHEN
      NOT ("sent_ms" = 0)
      AND throwIf(
        "sent_ms" IS NOT NULL
        AND NOT ("sent_ms" = 0)
        AND NOT
          COALESCE(
            "sent_ms" >= -2208988800000
            AND "sent_ms" < 7258118400000
            AND ("sent_ms" <= 0 OR "sent_ms" >= 10000000000),
            FALSE
          )
      ,
        'a value of sent_ms is not a time in the format unix_ms'
      )
      = 0
    THEN
      addMicroseconds(toDateTime64(toDateTime('1970-01-01 00:00:00', 'UTC'), 6, 'UTC'), toInt64(accurateCast("sent_ms", 'Nullable(Int64)') * 1000))
      <
        toDateTime64('2026-04-01 06:05:00.000001', 6, 'UTC')
  END;

-- orders
--   booked (volumetric): Rows by booked over 1 day, at least 3
WITH timed_rows AS (
  SELECT
    CASE
      WHEN
        NOT ("booked" = 0)
        AND throwIf(
          "booked" IS NOT NULL
          AND NOT ("booked" = 0)
          AND NOT
            COALESCE(
              match(toString("booked"), '^((19|2[01])[0-9]{2}(0[1-9]|1[0-2])(0[1-9]|[12][0-9]|3[01])([.]0*)?)$')
              AND (
                substr(toString("booked"), 7, 2) < '29'
                OR match(toString("booked"),
                  '^((....(0[13578]|1[02]|(0[469]|11)(29|30))|(2000|..(0[48]|[2468][048]|[13579][26]))0229).*)$'
                )
              ),
              FALSE
            )
        ,
          'a value of booked is not a time in the format %Y%m%d'
        )
        = 0
      THEN toDate32OrNull(substr(toString("booked"), 1, 8))
    END AS row_time
  FROM "orders"
  WHERE (("booked" >= 20260331 AND "booked" < 20260401) OR "booked" < 19700000 OR "booked" >= 20990000)
    AND CASE WHEN NOT ("channel" = '00000000' OR "channel" = 'NA') THEN "channel" END IS NOT NULL
)
SELECT row_time AS local_day, count(*) AS booked_in_day
FROM timed_rows
WHERE row_time >= toDate('2026-03-31') AND row_time < toDate('2026-04-01')
GROUP BY local_day
ORDER BY local_day;

-- orders
--   seen (time_distribution_size): Daily rows by seen, at least 3
WITH timed_rows AS (
  SELECT
    CASE
      WHEN
        NOT ("seen" = '00000000' OR "seen" = 'NA')
        AND throwIf(
          "seen" IS NOT NULL
          AND NOT ("seen" = '00000000' OR "seen" = 'NA')
          AND NOT
            COALESCE(
              match("seen",
                '^((19|2[01])[0-9]{2}-(0[1-9]|1[0-2])-(0[1-9]|[12][0-9]|3[01])([T ]([01][0-9]|2[0-3]):[0-5][0-9](:[0-5][0-9]([.][0-9]+)?)?( ?(Z|UTC|[+-](0[0-9]|1[0-4])(:?[0-5][0-9])?))?)?)$'
              )
              AND (
                substr("seen", 9, 2) < '29'
                OR match("seen",
                  '^((....-(0[13578]|1[02]|(0[469]|11)-(29|30))|(2000|..(0[48]|[2468][048]|[13579][26]))-02-29).*)$'
                )
              )
              AND (match("seen", '^(.{16}.*[ZC+-].*)$') OR lengthUTF8("seen") = 10),
              FALSE
            )
        , 'a value of seen is not a time in the format iso')
        = 0
      THEN
        CASE
          WHEN match("seen", '^(.{16}.*[ZC+-].*)$') THEN parseDateTime64BestEffortOrNull("seen", 6, 'UTC')
          ELSE toTimeZone(parseDateTime64BestEffortOrNull("seen", 6, 'Europe/Paris'), 'UTC')
        END
    END AS row_time
  FROM "orders"
  WHERE ("seen" >= '2026-03-28' AND "seen" < '2026-04-02')
    OR "seen" < '1970'
    OR "seen" >= '2099'
    OR ("seen" >= '2026-13' AND "seen" < '2026Z')
), day_numbers AS (
  SELECT toInt64(number) AS n FROM numbers(2)
), days AS (
  SELECT toDate32(row_time, 'Europe/Paris') AS local_day, count(*) AS seen_in_day
  FROM timed_rows
  WHERE row_time >= toDateTime('2026-03-29 22:00:00', 'UTC')
    AND row_time < toDateTime('2026-03-31 22:00:00', 'UTC')
  GROUP BY local_day
  UNION ALL
  SELECT addDays(toDate32(toDate('2026-03-30')), toInt32(n)), NULL
  FROM day_numbers -- every day, so that one with no rows is judged too
), segments AS (
  SELECT local_day AS segment_day, sumOrNull(COALESCE(seen_in_day, 0)) AS seen_in_segment
  FROM days
  GROUP BY segment_day
)
SELECT
  segment_day,
  GROUPING(segment_day) AS is_total,
  CASE WHEN GROUPING(segment_day) = 1 THEN count(seen_in_segment) END AS seen_segments,
  CASE
    WHEN GROUPING(segment_day) = 0 AND maxOrNull(seen_in_segment) < 3 THEN maxOrNull(seen_in_segment)
  END AS seen_rows
FROM segments
GROUP BY GROUPING SETS ((segment_day), ())
HAVING GROUPING(segment_day) = 1 OR maxOrNull(seen_in_segment) < 3
ORDER BY is_total, segment_day;
