-- orders
--   sent (time_distribution_size): Daily rows by sent_ms, at least 3
--   fresh (freshness): Age of the newest sent_ms, at most 6h
--   booked (volumetric): Rows by booked over 1 day, at least 3
--   seen (time_distribution_size): Daily rows by seen, at least 3
WITH timed_rows AS (
  SELECT
    "sent_ms",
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
        TIMESTAMPTZ '1970-01-01 00:00:00+00:00' + to_microseconds(CAST(CAST("sent_ms" AS bigint) * 1000 AS bigint))
    END AS row_time
  FROM "orders"
  WHERE "sent_ms" >= CAST(CAST(epoch_us(now() + (-76) * INTERVAL '1 hour') AS bigint) // 1000 AS bigint)
    OR "sent_ms" < 10000000000
    OR "sent_ms" = 0
), bins AS (
  SELECT
    CASE
      WHEN
        ("sent_ms" >= 86400000 OR "sent_ms" < 10000000000)
        AND row_time >= TIMESTAMPTZ '1970-01-02 00:00:00+00:00'
      THEN
        make_timestamptz(epoch_us(row_time) - (epoch_us(row_time) + 864000000000000000) % 3600000000)
      ELSE make_timestamptz(epoch_us(row_time) - (epoch_us(row_time) + 864000000000000000) % 1000000)
    END AS bin,
    count(*) AS sent_in_bin
  FROM timed_rows
  WHERE row_time >= now() + (-76) * INTERVAL '1 hour'
  GROUP BY bin
), day_numbers AS (
  SELECT unnest(range(4)) AS n
), days AS (
  SELECT
    CAST(date_trunc('day', bin AT TIME ZONE 'Europe/Paris') AS date) AS local_day,
    sum(sent_in_bin) AS sent_in_day
  FROM bins
  GROUP BY local_day
  UNION ALL
  SELECT
    (CAST(date_trunc('day', now() AT TIME ZONE 'Europe/Paris') AS date) + CAST(-4 AS integer))
    + CAST(n AS integer),
    NULL
  FROM day_numbers -- every day, so that one with no rows is judged too
), timed_rows_2 AS (
  SELECT
    CASE
      WHEN
        NOT ("booked" = 0)
        AND CAST(CASE WHEN
          "booked" IS NOT NULL
          AND NOT ("booked" = 0)
          AND NOT
            COALESCE(
              regexp_matches(CAST("booked" AS text),
                '^((19|2[01])[0-9]{2}(0[1-9]|1[0-2])(0[1-9]|[12][0-9]|3[01])([.]0*)?)$'
              )
              AND (
                substr(CAST("booked" AS text), 7, 2) < '29'
                OR regexp_matches(CAST("booked" AS text),
                  '^((....(0[13578]|1[02]|(0[469]|11)(29|30))|(2000|..(0[48]|[2468][048]|[13579][26]))0229).*)$'
                )
              ),
              FALSE
            )
        THEN
          'a value of booked is not a time in the format %Y%m%d'
        ELSE '0' END AS integer)
        = 0
      THEN
        CAST(strptime(substr(CAST("booked" AS text), 1, 8), '%Y%m%d') AS date)
    END AS row_time_2
  FROM "orders"
  WHERE (
      "booked" >=
        CAST(strftime(
          CAST(date_trunc('day', (now() + (-52) * INTERVAL '1 hour') AT TIME ZONE 'Europe/Paris') AS date)
        , '%Y%m%d') AS integer)
      OR "booked" < 19700000
      OR "booked" = 0
    )
    AND CASE WHEN NOT ("channel" = '00000000' OR "channel" = 'NA') THEN "channel" END IS NOT NULL
), days_2 AS (
  SELECT row_time_2 AS local_day_2, count(*) AS booked_in_day
  FROM timed_rows_2
  WHERE row_time_2 >=
      CAST(date_trunc('day', (now() + (-52) * INTERVAL '1 hour') AT TIME ZONE 'Europe/Paris') AS date)
  GROUP BY local_day_2
), timed_rows_3 AS (
  SELECT
    "seen",
    CASE
      WHEN
        NOT ("seen" = '00000000' OR "seen" = 'NA')
        AND CAST(CASE WHEN
          "seen" IS NOT NULL
          AND NOT ("seen" = '00000000' OR "seen" = 'NA')
          AND NOT
            COALESCE(
              regexp_matches("seen",
                '^((19|2[01])[0-9]{2}-(0[1-9]|1[0-2])-(0[1-9]|[12][0-9]|3[01])([T ]([01][0-9]|2[0-3]):[0-5][0-9](:[0-5][0-9]([.][0-9]+)?)?( ?(Z|UTC|[+-](0[0-9]|1[0-4])(:?[0-5][0-9])?))?)?)$'
              )
              AND (
                substr("seen", 9, 2) < '29'
                OR regexp_matches("seen",
                  '^((....-(0[13578]|1[02]|(0[469]|11)-(29|30))|(2000|..(0[48]|[2468][048]|[13579][26]))-02-29).*)$'
                )
              )
              AND (regexp_matches("seen", '^(.{16}.*[ZC+-].*)$') OR length("seen") = 10),
              FALSE
            )
        THEN 'a value of seen is not a time in the format iso' ELSE '0' END AS integer)
        = 0
      THEN
        CASE
          WHEN regexp_matches("seen", '^(.{16}.*[ZC+-].*)$') THEN
            CAST(concat(left("seen", 16), if(substr("seen", 17, 1) = ':', '', ':00'),
            replace(replace(substr("seen", 17), ' ', ''), 'UTC', 'Z')) AS timestamptz)
          ELSE CAST("seen" AS timestamp) AT TIME ZONE 'Europe/Paris'
        END
    END AS row_time_3
  FROM "orders"
  WHERE "seen" >=
      strftime(
        CAST(date_trunc('day', (now() + (-76) * INTERVAL '1 hour') AT TIME ZONE 'UTC') AS date)
        + CAST(-1 AS integer)
      , '%Y-%m-%d')
    OR "seen" < '1970'
    OR "seen" = '00000000'
    OR "seen" = 'NA'
), bins_2 AS (
  SELECT
    CASE
      WHEN
        ("seen" >= '1970-01-01' OR "seen" < '1970')
        AND row_time_3 >= TIMESTAMPTZ '1970-01-02 00:00:00+00:00'
      THEN
        make_timestamptz(epoch_us(row_time_3) - (epoch_us(row_time_3) + 864000000000000000) % 3600000000)
      ELSE make_timestamptz(epoch_us(row_time_3) - (epoch_us(row_time_3) + 864000000000000000) % 1000000)
    END AS bin_2,
    count(*) AS seen_in_bin
  FROM timed_rows_3
  WHERE row_time_3 >= now() + (-76) * INTERVAL '1 hour'
  GROUP BY bin_2
), day_numbers_2 AS (
  SELECT unnest(range(4)) AS n
), days_3 AS (
  SELECT
    CAST(date_trunc('day', bin_2 AT TIME ZONE 'Europe/Paris') AS date) AS local_day_3,
    sum(seen_in_bin) AS seen_in_day
  FROM bins_2
  GROUP BY local_day_3
  UNION ALL
  SELECT
    (CAST(date_trunc('day', now() AT TIME ZONE 'Europe/Paris') AS date) + CAST(-4 AS integer))
    + CAST(n AS integer),
    NULL
  FROM day_numbers_2 -- every day, so that one with no rows is judged too
), sent_end AS (
  SELECT CAST(date_trunc('day', now() AT TIME ZONE 'Europe/Paris') AS date) AS range_end
), sent_segments AS (
  SELECT
    local_day AS segment,
    sum(
      CASE
        WHEN
          isfinite(local_day) AND local_day >= range_end + CAST(-2 AS integer) AND local_day < range_end
        THEN COALESCE(sent_in_day, 0)
      END
    ) AS records,
    count(*) FILTER (WHERE
      isfinite(local_day) AND local_day >= range_end + CAST(-2 AS integer) AND local_day < range_end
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
    CASE
      WHEN records < 3 THEN
        strftime(segment, '%Y-%m-%d') || ' has ' || CAST(CAST(records AS bigint) AS varchar) || ' (short)'
    END AS named
  FROM sent_segments
), sent_tally AS (
  SELECT
    CAST(CAST(count(*) FILTER (WHERE records IS NOT NULL) AS bigint) AS hugeint) AS judged,
    CAST(CAST(count(*) FILTER (WHERE COALESCE(records < 3, FALSE)) AS bigint) AS hugeint) AS failing,
    count(*) FILTER (WHERE periods > 0) AS due,
    COALESCE(max(CASE WHEN place = 1 THEN named END), '')
    || COALESCE(', ' || max(CASE WHEN place = 2 THEN named END), '')
    || COALESCE(', ' || max(CASE WHEN place = 3 THEN named END), '') AS newest_failing
  FROM sent_named
), sent_verdict AS (
  SELECT
    CASE
      WHEN failing > 0 THEN
        '
rowcall check sent failed: For the field ''sent_ms'', '
        || CAST(CAST(CAST(
          (abs(failing) * 200000 + abs(judged)) // NULLIF(abs(judged) * 2, 0)
        AS bigint) * 0.001 AS decimal(38, 3)) AS varchar)
        || '% of the Daily time segments have record counts outside the range of 3 to infinity'
        || '
'
        || CASE
          WHEN failing > 0 THEN
            'rowcall check sent segments: '
            || CAST(CAST(failing AS bigint) AS varchar)
            || ' of '
            || CAST(CAST(judged AS bigint) AS varchar)
            || ' fail: '
            || newest_failing
            || CASE
              WHEN failing > 3 THEN ', and ' || CAST(CAST(failing - 3 AS bigint) AS varchar) || ' more'
              ELSE ''
            END
            || '
'
          ELSE ''
        END
      ELSE ''
    END AS message
  FROM sent_tally
), fresh_newest AS (
  SELECT
    TIMESTAMPTZ '1970-01-01 00:00:00+00:00' + to_microseconds(CAST(CAST(max("sent_ms") AS bigint) * 1000 AS bigint)) AS newest
  FROM "orders"
  WHERE (
      "sent_ms" <
        CAST(
          CAST(epoch_us((now() + 5 * INTERVAL '1 minute') + to_microseconds(CAST(1 AS bigint))) AS bigint)
          // 1000
        AS bigint)
        + 1
      OR "sent_ms" >= 7258118400000
      OR "sent_ms" = 0
    )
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
        TIMESTAMPTZ '1970-01-01 00:00:00+00:00' + to_microseconds(CAST(CAST("sent_ms" AS bigint) * 1000 AS bigint))
    END
    <= now() + 5 * INTERVAL '1 minute'
), fresh_verdict AS (
  SELECT
    CASE
      WHEN
        CASE WHEN isfinite(newest) THEN newest END IS NULL
        OR CASE WHEN isfinite(newest) THEN newest END < now() + (-6) * INTERVAL '1 hour'
      THEN
        '
rowcall check fresh failed: '
        || CASE
          WHEN CASE WHEN isfinite(newest) THEN newest END IS NULL THEN
            'Table ''orders'' is stale: no row has a usable ''sent_ms'''
          ELSE
            'Table ''orders'' is stale: its newest ''sent_ms'' is '
            || strftime(CASE WHEN isfinite(newest) THEN newest END AT TIME ZONE 'UTC', '%Y-%m-%d %H:%M:%S')
            || ' UTC, more than 6h ago'
        END
        || '
'
      ELSE ''
    END AS message
  FROM fresh_newest
), booked_today AS (
  SELECT CAST(date_trunc('day', now() AT TIME ZONE 'Europe/Paris') AS date) AS local_today
), booked_days AS (
  SELECT local_today, 1 AS current_0_end, 2 AS previous_0_end
  FROM booked_today
), booked_windows AS (
  SELECT
    CAST(
      CAST(
        COALESCE(
          sum(
            CASE
              WHEN
                local_today - CASE WHEN isfinite(local_day_2) THEN local_day_2 END >= current_0_end
                AND local_today - CASE WHEN isfinite(local_day_2) THEN local_day_2 END <= current_0_end + 0
              THEN booked_in_day
            END
          ),
          0
        )
      AS bigint)
    AS hugeint) AS current_0_rows,
    CAST(
      CAST(
        COALESCE(
          sum(
            CASE
              WHEN
                local_today - CASE WHEN isfinite(local_day_2) THEN local_day_2 END >= previous_0_end
                AND local_today - CASE WHEN isfinite(local_day_2) THEN local_day_2 END <= previous_0_end + 0
              THEN booked_in_day
            END
          ),
          0
        )
      AS bigint)
    AS hugeint) AS previous_0_rows
  FROM days_2
  CROSS JOIN booked_days
), booked_verdict AS (
  SELECT
    CASE
      WHEN current_0_rows < 3 THEN
        '
rowcall check booked failed: Table ''orders'' has '
        || CAST(CAST(current_0_rows AS bigint) AS varchar)
        || ' rows in the 1-day window ending '
        || strftime(local_today + CAST(0 - current_0_end AS integer), '%Y-%m-%d')
        || ', outside the range of 3 to infinity [filter: channel != null]
'
      ELSE ''
    END AS message
  FROM booked_windows
  CROSS JOIN booked_days
), seen_end AS (
  SELECT CAST(date_trunc('day', now() AT TIME ZONE 'Europe/Paris') AS date) AS range_end
), seen_segments AS (
  SELECT
    local_day_3 AS segment,
    sum(
      CASE
        WHEN
          isfinite(local_day_3) AND local_day_3 >= range_end + CAST(-2 AS integer) AND local_day_3 < range_end
        THEN COALESCE(seen_in_day, 0)
      END
    ) AS records,
    count(*) FILTER (WHERE
      isfinite(local_day_3) AND local_day_3 >= range_end + CAST(-2 AS integer) AND local_day_3 < range_end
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
    CASE
      WHEN records < 3 THEN
        strftime(segment, '%Y-%m-%d') || ' has ' || CAST(CAST(records AS bigint) AS varchar) || ' (short)'
    END AS named
  FROM seen_segments
), seen_tally AS (
  SELECT
    CAST(CAST(count(*) FILTER (WHERE records IS NOT NULL) AS bigint) AS hugeint) AS judged,
    CAST(CAST(count(*) FILTER (WHERE COALESCE(records < 3, FALSE)) AS bigint) AS hugeint) AS failing,
    count(*) FILTER (WHERE periods > 0) AS due,
    COALESCE(max(CASE WHEN place = 1 THEN named END), '')
    || COALESCE(', ' || max(CASE WHEN place = 2 THEN named END), '')
    || COALESCE(', ' || max(CASE WHEN place = 3 THEN named END), '') AS newest_failing
  FROM seen_named
), seen_verdict AS (
  SELECT
    CASE
      WHEN failing > 0 THEN
        '
rowcall check seen failed: For the field ''seen'', '
        || CAST(CAST(CAST(
          (abs(failing) * 200000 + abs(judged)) // NULLIF(abs(judged) * 2, 0)
        AS bigint) * 0.001 AS decimal(38, 3)) AS varchar)
        || '% of the Daily time segments have record counts outside the range of 3 to infinity'
        || '
'
        || CASE
          WHEN failing > 0 THEN
            'rowcall check seen segments: '
            || CAST(CAST(failing AS bigint) AS varchar)
            || ' of '
            || CAST(CAST(judged AS bigint) AS varchar)
            || ' fail: '
            || newest_failing
            || CASE
              WHEN failing > 3 THEN ', and ' || CAST(CAST(failing - 3 AS bigint) AS varchar) || ' more'
              ELSE ''
            END
            || '
'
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
SELECT error(NULLIF((SELECT messages FROM failures), '')) AS rowcall;
