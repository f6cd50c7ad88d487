-- orders
--   sent (time_distribution_size): Daily rows by sent_ms, at least 3
--   fresh (freshness): Age of the newest sent_ms, at most 6h
--   booked (volumetric): Rows by booked over 1 day, at least 3
--   seen (time_distribution_size): Daily rows by seen, at least 3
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
  WHERE "sent_ms" >=
      accurateCast(
        intDiv(toInt128(
          accurateCast(
            toUnixTimestamp64Micro(toDateTime64(
              dateAdd(hour, -76, toDateTime64(now64(6, 'UTC'), 6, 'UTC'))
            , 6, 'UTC'))
          , 'Nullable(Int64)')
        ), 1000)
      , 'Nullable(Int64)')
    OR "sent_ms" < 10000000000
    OR "sent_ms" = 0
), day_numbers AS (
  SELECT toInt64(number) AS n FROM numbers(4)
), days AS (
  SELECT toDate32(row_time, 'Europe/Paris') AS local_day, count(*) AS sent_in_day
  FROM timed_rows
  WHERE row_time >= dateAdd(hour, -76, toDateTime64(now64(6, 'UTC'), 6, 'UTC'))
  GROUP BY local_day
  UNION ALL
  SELECT
    addDays(toDate32(
      addDays(toDate32(toDate32(now64(6, 'UTC'), 'Europe/Paris')), toInt32(-4))
    ), toInt32(n)),
    NULL
  FROM day_numbers -- every day, so that one with no rows is judged too
), timed_rows_2 AS (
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
    END AS row_time_2
  FROM "orders"
  WHERE (
      "booked" >=
        toYYYYMMDD(toDate32(dateAdd(hour, -52, toDateTime64(now64(6, 'UTC'), 6, 'UTC')), 'Europe/Paris'))
      OR "booked" < 19700000
      OR "booked" = 0
    )
    AND CASE WHEN NOT ("channel" = '00000000' OR "channel" = 'NA') THEN "channel" END IS NOT NULL
), days_2 AS (
  SELECT row_time_2 AS local_day_2, count(*) AS booked_in_day
  FROM timed_rows_2
  WHERE row_time_2 >= toDate32(dateAdd(hour, -52, toDateTime64(now64(6, 'UTC'), 6, 'UTC')), 'Europe/Paris')
  GROUP BY local_day_2
), timed_rows_3 AS (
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
    END AS row_time_3
  FROM "orders"
  WHERE "seen" >=
      toString(
        addDays(toDate32(
          toDate32(dateAdd(hour, -76, toDateTime64(now64(6, 'UTC'), 6, 'UTC')), 'UTC')
        ), toInt32(-1))
      )
    OR "seen" < '1970'
    OR "seen" = '00000000'
    OR "seen" = 'NA'
), day_numbers_2 AS (
  SELECT toInt64(number) AS n FROM numbers(4)
), days_3 AS (
  SELECT toDate32(row_time_3, 'Europe/Paris') AS local_day_3, count(*) AS seen_in_day
  FROM timed_rows_3
  WHERE row_time_3 >= dateAdd(hour, -76, toDateTime64(now64(6, 'UTC'), 6, 'UTC'))
  GROUP BY local_day_3
  UNION ALL
  SELECT
    addDays(toDate32(
      addDays(toDate32(toDate32(now64(6, 'UTC'), 'Europe/Paris')), toInt32(-4))
    ), toInt32(n)),
    NULL
  FROM day_numbers_2 -- every day, so that one with no rows is judged too
), sent_end AS (
  SELECT toDate32(now64(6, 'UTC'), 'Europe/Paris') AS range_end
), sent_segments AS (
  SELECT
    local_day AS segment,
    sumOrNull(
      CASE
        WHEN
          isNotNull(local_day)
          AND local_day >= addDays(toDate32(range_end), toInt32(-2))
          AND local_day < range_end
        THEN COALESCE(sent_in_day, 0)
      END
    ) AS records,
    countIf(
      isNotNull(local_day)
      AND local_day >= addDays(toDate32(range_end), toInt32(-2))
      AND local_day < range_end
    ) AS periods
  FROM days
  CROSS JOIN sent_end
  GROUP BY segment
), sent_named AS (
  SELECT
    segment,
    records,
    periods,
    row_number() OVER (ORDER BY CASE WHEN records < 3 THEN segment END DESC NULLS LAST) AS place,
    CASE WHEN records < 3 THEN toString(segment) || ' has ' || toString(records) || ' (short)' END AS named
  FROM sent_segments
), sent_tally AS (
  SELECT
    toInt128(accurateCast(countIf(records IS NOT NULL), 'Nullable(Int64)')) AS judged,
    toInt128(accurateCast(countIf(COALESCE(records < 3, FALSE)), 'Nullable(Int64)')) AS failing,
    countIf(periods > 0) AS due,
    COALESCE(maxOrNull(CASE WHEN place = 1 THEN named END), '')
    || COALESCE(', ' || maxOrNull(CASE WHEN place = 2 THEN named END), '')
    || COALESCE(', ' || maxOrNull(CASE WHEN place = 3 THEN named END), '') AS newest_failing
  FROM sent_named
), sent_verdict AS (
  SELECT
    CASE
      WHEN failing > 0 THEN
        '\nrowcall check sent failed: For the field ''sent_ms'', '
        || toDecimalString(toDecimal128(
          intDiv(toInt128(abs(failing) * 200000 + abs(judged)), NULLIF(abs(judged) * 2, 0))
        , 3) / 1000, 3)
        || '% of the Daily time segments have record counts outside the range of 3 to infinity'
        || '\n'
        || CASE
          WHEN failing > 0 THEN
            'rowcall check sent segments: '
            || toString(failing)
            || ' of '
            || toString(judged)
            || ' fail: '
            || newest_failing
            || CASE WHEN failing > 3 THEN ', and ' || toString(failing - 3) || ' more' ELSE '' END
            || '\n'
          ELSE ''
        END
      ELSE ''
    END AS message
  FROM sent_tally
), fresh_newest AS (
  SELECT
    addMicroseconds(toDateTime64(toDateTime('1970-01-01 00:00:00', 'UTC'), 6, 'UTC'), toInt64(
      accurateCast(maxOrNull("sent_ms"), 'Nullable(Int64)') * 1000
    )) AS newest
  FROM "orders"
  WHERE (
      "sent_ms" <
        accurateCast(
          intDiv(toInt128(
            accurateCast(
              toUnixTimestamp64Micro(toDateTime64(
                addMicroseconds(toDateTime64(
                  dateAdd(minute, 5, toDateTime64(now64(6, 'UTC'), 6, 'UTC'))
                , 6, 'UTC'), toInt64(1))
              , 6, 'UTC'))
            , 'Nullable(Int64)')
          ), 1000)
        , 'Nullable(Int64)')
        + 1
      OR "sent_ms" >= 7258118400000
      OR "sent_ms" = 0
    )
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
    END
    <=
      dateAdd(minute, 5, toDateTime64(now64(6, 'UTC'), 6, 'UTC'))
), fresh_verdict AS (
  SELECT
    CASE
      WHEN
        CASE WHEN isNotNull(newest) THEN newest END IS NULL
        OR CASE WHEN isNotNull(newest) THEN newest END <
          dateAdd(hour, -6, toDateTime64(now64(6, 'UTC'), 6, 'UTC'))
      THEN
        '\nrowcall check fresh failed: '
        || CASE
          WHEN
            CASE WHEN isNotNull(newest) THEN newest END IS NULL
          THEN
            'Table ''orders'' is stale: no row has a usable ''sent_ms'''
          ELSE
            'Table ''orders'' is stale: its newest ''sent_ms'' is '
            || formatDateTime(CASE WHEN isNotNull(newest) THEN newest END, '%F %T', 'UTC')
            || ' UTC, more than 6h ago'
        END
        || '\n'
      ELSE ''
    END AS message
  FROM fresh_newest
), booked_today AS (
  SELECT toDate32(now64(6, 'UTC'), 'Europe/Paris') AS local_today
), booked_days AS (
  SELECT local_today, 1 AS current_0_end, 2 AS previous_0_end
  FROM booked_today
), booked_windows AS (
  SELECT
    toInt128(
      accurateCast(
        COALESCE(
          sumOrNull(
            CASE
              WHEN
                toInt32(local_today) - toInt32(CASE WHEN isNotNull(local_day_2) THEN local_day_2 END)
                >= current_0_end
                AND toInt32(local_today) - toInt32(CASE WHEN isNotNull(local_day_2) THEN local_day_2 END)
                <= current_0_end + 0
              THEN booked_in_day
            END
          ),
          0
        )
      , 'Nullable(Int64)')
    ) AS current_0_rows,
    toInt128(
      accurateCast(
        COALESCE(
          sumOrNull(
            CASE
              WHEN
                toInt32(local_today) - toInt32(CASE WHEN isNotNull(local_day_2) THEN local_day_2 END)
                >= previous_0_end
                AND toInt32(local_today) - toInt32(CASE WHEN isNotNull(local_day_2) THEN local_day_2 END)
                <= previous_0_end + 0
              THEN booked_in_day
            END
          ),
          0
        )
      , 'Nullable(Int64)')
    ) AS previous_0_rows
  FROM days_2
  CROSS JOIN booked_days
), booked_verdict AS (
  SELECT
    CASE
      WHEN current_0_rows < 3 THEN
        '\nrowcall check booked failed: Table ''orders'' has '
        || toString(current_0_rows)
        || ' rows in the 1-day window ending '
        || toString(addDays(toDate32(local_today), toInt32(0 - current_0_end)))
        || ', outside the range of 3 to infinity [filter: channel != null]\n'
      ELSE ''
    END AS message
  FROM booked_windows
  CROSS JOIN booked_days
), seen_end AS (
  SELECT toDate32(now64(6, 'UTC'), 'Europe/Paris') AS range_end
), seen_segments AS (
  SELECT
    local_day_3 AS segment,
    sumOrNull(
      CASE
        WHEN
          isNotNull(local_day_3)
          AND local_day_3 >= addDays(toDate32(range_end), toInt32(-2))
          AND local_day_3 < range_end
        THEN COALESCE(seen_in_day, 0)
      END
    ) AS records,
    countIf(
      isNotNull(local_day_3)
      AND local_day_3 >= addDays(toDate32(range_end), toInt32(-2))
      AND local_day_3 < range_end
    ) AS periods
  FROM days_3
  CROSS JOIN seen_end
  GROUP BY segment
), seen_named AS (
  SELECT
    segment,
    records,
    periods,
    row_number() OVER (ORDER BY CASE WHEN records < 3 THEN segment END DESC NULLS LAST) AS place,
    CASE WHEN records < 3 THEN toString(segment) || ' has ' || toString(records) || ' (short)' END AS named
  FROM seen_segments
), seen_tally AS (
  SELECT
    toInt128(accurateCast(countIf(records IS NOT NULL), 'Nullable(Int64)')) AS judged,
    toInt128(accurateCast(countIf(COALESCE(records < 3, FALSE)), 'Nullable(Int64)')) AS failing,
    countIf(periods > 0) AS due,
    COALESCE(maxOrNull(CASE WHEN place = 1 THEN named END), '')
    || COALESCE(', ' || maxOrNull(CASE WHEN place = 2 THEN named END), '')
    || COALESCE(', ' || maxOrNull(CASE WHEN place = 3 THEN named END), '') AS newest_failing
  FROM seen_named
), seen_verdict AS (
  SELECT
    CASE
      WHEN failing > 0 THEN
        '\nrowcall check seen failed: For the field ''seen'', '
        || toDecimalString(toDecimal128(
          intDiv(toInt128(abs(failing) * 200000 + abs(judged)), NULLIF(abs(judged) * 2, 0))
        , 3) / 1000, 3)
        || '% of the Daily time segments have record counts outside the range of 3 to infinity'
        || '\n'
        || CASE
          WHEN failing > 0 THEN
            'rowcall check seen segments: '
            || toString(failing)
            || ' of '
            || toString(judged)
            || ' fail: '
            || newest_failing
            || CASE WHEN failing > 3 THEN ', and ' || toString(failing - 3) || ' more' ELSE '' END
            || '\n'
          ELSE ''
        END
      ELSE ''
    END AS message
  FROM seen_tally
), failures AS (
  SELECT
    (SELECT message FROM sent_verdict)
    || (SELECT message FROM fresh_verdict)
    || (SELECT message FROM booked_verdict)
    || (SELECT message FROM seen_verdict) AS messages
)
SELECT
  throwIf(assumeNotNull((SELECT messages FROM failures)) != '', assumeNotNull((SELECT messages FROM failures))) AS rowcall;
