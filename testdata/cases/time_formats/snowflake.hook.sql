-- orders
--   sent (time_distribution_size): Daily rows by sent_ms, at least 3
--   fresh (freshness): Age of the newest sent_ms, at most 6h
--   booked (volumetric): Rows by booked over 1 day, at least 3
--   seen (time_distribution_size): Daily rows by seen, at least 3
WITH timed_rows AS (
  SELECT
    "SENT_MS",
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
  WHERE "SENT_MS" >=
      CAST(
        (
          CAST(
            DATE_PART(EPOCH_MICROSECOND, CAST(DATEADD(hour, -76, CURRENT_TIMESTAMP()) AS TIMESTAMP_TZ))
          AS bigint)
        - MOD(
          CAST(
            DATE_PART(EPOCH_MICROSECOND, CAST(DATEADD(hour, -76, CURRENT_TIMESTAMP()) AS TIMESTAMP_TZ))
          AS bigint)
        , 1000)) / 1000
      AS bigint)
    OR "SENT_MS" < 10000000000
    OR "SENT_MS" = 0
), bins AS (
  SELECT
    CASE
      WHEN
        ("SENT_MS" >= 86400000 OR "SENT_MS" < 10000000000)
        AND row_time >= CAST('1970-01-02 00:00:00+00:00' AS TIMESTAMP_TZ)
      THEN
        CAST(TO_TIMESTAMP_TZ(DATE_PART(EPOCH_MICROSECOND, row_time)
        - MOD(DATE_PART(EPOCH_MICROSECOND, row_time) + 864000000000000000, 3600000000), 6) AS TIMESTAMP_TZ)
      ELSE
        CAST(TO_TIMESTAMP_TZ(DATE_PART(EPOCH_MICROSECOND, row_time)
        - MOD(DATE_PART(EPOCH_MICROSECOND, row_time) + 864000000000000000, 1000000), 6) AS TIMESTAMP_TZ)
    END AS bin,
    count(*) AS sent_in_bin
  FROM timed_rows
  WHERE row_time >= CAST(DATEADD(hour, -76, CURRENT_TIMESTAMP()) AS TIMESTAMP_TZ)
  GROUP BY bin
), day_numbers AS (
  SELECT CAST(value AS BIGINT) AS n FROM TABLE(FLATTEN(INPUT => ARRAY_GENERATE_RANGE(0, 4)))
), days AS (
  SELECT CAST(CONVERT_TIMEZONE('Europe/Paris', bin) AS DATE) AS local_day, sum(sent_in_bin) AS sent_in_day
  FROM bins
  GROUP BY local_day
  UNION ALL
  SELECT
    DATEADD(DAY, n,
      DATEADD(DAY, -4, CAST(CONVERT_TIMEZONE('Europe/Paris', CURRENT_TIMESTAMP()) AS DATE))
    ),
    NULL
  FROM day_numbers -- every day, so that one with no rows is judged too
), timed_rows_2 AS (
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
    END AS row_time_2
  FROM "ORDERS"
  WHERE (
      "BOOKED" >=
        YEAR(
          CAST(CONVERT_TIMEZONE('Europe/Paris',
            CAST(DATEADD(hour, -52, CURRENT_TIMESTAMP()) AS TIMESTAMP_TZ)
          ) AS DATE)
        ) * 10000 + MONTH(
          CAST(CONVERT_TIMEZONE('Europe/Paris',
            CAST(DATEADD(hour, -52, CURRENT_TIMESTAMP()) AS TIMESTAMP_TZ)
          ) AS DATE)
        ) * 100 + DAY(
          CAST(CONVERT_TIMEZONE('Europe/Paris',
            CAST(DATEADD(hour, -52, CURRENT_TIMESTAMP()) AS TIMESTAMP_TZ)
          ) AS DATE)
        )
      OR "BOOKED" < 19700000
      OR "BOOKED" = 0
    )
    AND CASE WHEN NOT ("CHANNEL" = '00000000' OR "CHANNEL" = 'NA') THEN "CHANNEL" END IS NOT NULL
), days_2 AS (
  SELECT row_time_2 AS local_day_2, count(*) AS booked_in_day
  FROM timed_rows_2
  WHERE row_time_2 >=
      CAST(CONVERT_TIMEZONE('Europe/Paris',
        CAST(DATEADD(hour, -52, CURRENT_TIMESTAMP()) AS TIMESTAMP_TZ)
      ) AS DATE)
  GROUP BY local_day_2
), timed_rows_3 AS (
  SELECT
    "SEEN",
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
    END AS row_time_3
  FROM "ORDERS"
  WHERE "SEEN" >=
      TO_CHAR(CAST(
        DATEADD(DAY, -1,
          CAST(CONVERT_TIMEZONE('UTC', CAST(DATEADD(hour, -76, CURRENT_TIMESTAMP()) AS TIMESTAMP_TZ)) AS DATE)
        )
      AS DATE), 'YYYY-MM-DD')
    OR "SEEN" < '1970'
    OR "SEEN" = '00000000'
    OR "SEEN" = 'NA'
), bins_2 AS (
  SELECT
    CASE
      WHEN
        ("SEEN" >= '1970-01-01' OR "SEEN" < '1970')
        AND row_time_3 >= CAST('1970-01-02 00:00:00+00:00' AS TIMESTAMP_TZ)
      THEN
        CAST(TO_TIMESTAMP_TZ(DATE_PART(EPOCH_MICROSECOND, row_time_3)
        - MOD(DATE_PART(EPOCH_MICROSECOND, row_time_3) + 864000000000000000, 3600000000), 6) AS TIMESTAMP_TZ)
      ELSE
        CAST(TO_TIMESTAMP_TZ(DATE_PART(EPOCH_MICROSECOND, row_time_3)
        - MOD(DATE_PART(EPOCH_MICROSECOND, row_time_3) + 864000000000000000, 1000000), 6) AS TIMESTAMP_TZ)
    END AS bin_2,
    count(*) AS seen_in_bin
  FROM timed_rows_3
  WHERE row_time_3 >= CAST(DATEADD(hour, -76, CURRENT_TIMESTAMP()) AS TIMESTAMP_TZ)
  GROUP BY bin_2
), day_numbers_2 AS (
  SELECT CAST(value AS BIGINT) AS n FROM TABLE(FLATTEN(INPUT => ARRAY_GENERATE_RANGE(0, 4)))
), days_3 AS (
  SELECT
    CAST(CONVERT_TIMEZONE('Europe/Paris', bin_2) AS DATE) AS local_day_3,
    sum(seen_in_bin) AS seen_in_day
  FROM bins_2
  GROUP BY local_day_3
  UNION ALL
  SELECT
    DATEADD(DAY, n,
      DATEADD(DAY, -4, CAST(CONVERT_TIMEZONE('Europe/Paris', CURRENT_TIMESTAMP()) AS DATE))
    ),
    NULL
  FROM day_numbers_2 -- every day, so that one with no rows is judged too
), sent_end AS (
  SELECT CAST(CONVERT_TIMEZONE('Europe/Paris', CURRENT_TIMESTAMP()) AS DATE) AS range_end
), sent_segments AS (
  SELECT
    local_day AS segment,
    sum(
      CASE
        WHEN
          local_day IS NOT NULL AND local_day >= DATEADD(DAY, -2, range_end) AND local_day < range_end
        THEN COALESCE(sent_in_day, 0)
      END
    ) AS records,
    count(CASE WHEN
      local_day IS NOT NULL AND local_day >= DATEADD(DAY, -2, range_end) AND local_day < range_end
    THEN 1 END) AS periods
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
        TO_CHAR(CAST(segment AS DATE), 'YYYY-MM-DD')
        || ' has '
        || CAST(CAST(records AS bigint) AS varchar)
        || ' (short)'
    END AS named
  FROM sent_segments
), sent_tally AS (
  SELECT
    CAST(count(CASE WHEN records IS NOT NULL THEN 1 END) AS bigint) AS judged,
    CAST(count(CASE WHEN COALESCE(records < 3, FALSE) THEN 1 END) AS bigint) AS failing,
    count(CASE WHEN periods > 0 THEN 1 END) AS due,
    COALESCE(max(CASE WHEN place = 1 THEN named END), '')
    || COALESCE(', ' || max(CASE WHEN place = 2 THEN named END), '')
    || COALESCE(', ' || max(CASE WHEN place = 3 THEN named END), '') AS newest_failing
  FROM sent_named
), sent_verdict AS (
  SELECT
    CASE
      WHEN failing > 0 THEN
        '\nrowcall check sent failed: For the field ''sent_ms'', '
        || CAST(CAST(CAST(
          ((abs(failing) * 200000 + abs(judged)) - MOD(abs(failing) * 200000 + abs(judged), NULLIF(abs(judged) * 2, 0))) / NULLIF(abs(judged) * 2, 0)
        AS bigint) * 0.001 AS decimal(38, 3)) AS varchar)
        || '% of the Daily time segments have record counts outside the range of 3 to infinity'
        || '\n'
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
            || '\n'
          ELSE ''
        END
      ELSE ''
    END AS message
  FROM sent_tally
), fresh_newest AS (
  SELECT
    CAST(TO_TIMESTAMP_TZ(DATE_PART(EPOCH_MICROSECOND, CAST('1970-01-01 00:00:00+00:00' AS TIMESTAMP_TZ)) + CAST(max("SENT_MS") AS bigint) * 1000, 6) AS TIMESTAMP_TZ) AS newest
  FROM "ORDERS"
  WHERE (
      "SENT_MS" <
        CAST(
          (
            CAST(
              DATE_PART(EPOCH_MICROSECOND,
                CAST(TO_TIMESTAMP_TZ(DATE_PART(EPOCH_MICROSECOND,
                  CAST(DATEADD(minute, 5, CURRENT_TIMESTAMP()) AS TIMESTAMP_TZ)
                ) + 1, 6) AS TIMESTAMP_TZ)
              )
            AS bigint)
          - MOD(
            CAST(
              DATE_PART(EPOCH_MICROSECOND,
                CAST(TO_TIMESTAMP_TZ(DATE_PART(EPOCH_MICROSECOND,
                  CAST(DATEADD(minute, 5, CURRENT_TIMESTAMP()) AS TIMESTAMP_TZ)
                ) + 1, 6) AS TIMESTAMP_TZ)
              )
            AS bigint)
          , 1000)) / 1000
        AS bigint)
        + 1
      OR "SENT_MS" >= 7258118400000
      OR "SENT_MS" = 0
    )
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
    END
    <=
      CAST(DATEADD(minute, 5, CURRENT_TIMESTAMP()) AS TIMESTAMP_TZ)
), fresh_verdict AS (
  SELECT
    CASE
      WHEN
        CASE WHEN newest IS NOT NULL THEN newest END IS NULL
        OR CASE WHEN newest IS NOT NULL THEN newest END <
          CAST(DATEADD(hour, -6, CURRENT_TIMESTAMP()) AS TIMESTAMP_TZ)
      THEN
        '\nrowcall check fresh failed: '
        || CASE
          WHEN
            CASE WHEN newest IS NOT NULL THEN newest END IS NULL
          THEN
            'Table ''orders'' is stale: no row has a usable ''sent_ms'''
          ELSE
            'Table ''orders'' is stale: its newest ''sent_ms'' is '
            || TO_CHAR(CONVERT_TIMEZONE('UTC', CASE WHEN newest IS NOT NULL THEN newest END), 'YYYY-MM-DD HH24:MI:SS')
            || ' UTC, more than 6h ago'
        END
        || '\n'
      ELSE ''
    END AS message
  FROM fresh_newest
), booked_today AS (
  SELECT CAST(CONVERT_TIMEZONE('Europe/Paris', CURRENT_TIMESTAMP()) AS DATE) AS local_today
), booked_days AS (
  SELECT local_today, 1 AS current_0_end, 2 AS previous_0_end
  FROM booked_today
), booked_windows AS (
  SELECT
    CAST(
      COALESCE(
        sum(
          CASE
            WHEN
              DATEDIFF(DAY, CASE WHEN local_day_2 IS NOT NULL THEN local_day_2 END, local_today) >= current_0_end
              AND DATEDIFF(DAY, CASE WHEN local_day_2 IS NOT NULL THEN local_day_2 END, local_today)
              <= current_0_end + 0
            THEN booked_in_day
          END
        ),
        0
      )
    AS bigint) AS current_0_rows,
    CAST(
      COALESCE(
        sum(
          CASE
            WHEN
              DATEDIFF(DAY, CASE WHEN local_day_2 IS NOT NULL THEN local_day_2 END, local_today) >= previous_0_end
              AND DATEDIFF(DAY, CASE WHEN local_day_2 IS NOT NULL THEN local_day_2 END, local_today)
              <= previous_0_end + 0
            THEN booked_in_day
          END
        ),
        0
      )
    AS bigint) AS previous_0_rows
  FROM days_2
  CROSS JOIN booked_days
), booked_verdict AS (
  SELECT
    CASE
      WHEN current_0_rows < 3 THEN
        '\nrowcall check booked failed: Table ''orders'' has '
        || CAST(CAST(current_0_rows AS bigint) AS varchar)
        || ' rows in the 1-day window ending '
        || TO_CHAR(CAST(DATEADD(DAY, 0 - current_0_end, local_today) AS DATE), 'YYYY-MM-DD')
        || ', outside the range of 3 to infinity [filter: channel != null]\n'
      ELSE ''
    END AS message
  FROM booked_windows
  CROSS JOIN booked_days
), seen_end AS (
  SELECT CAST(CONVERT_TIMEZONE('Europe/Paris', CURRENT_TIMESTAMP()) AS DATE) AS range_end
), seen_segments AS (
  SELECT
    local_day_3 AS segment,
    sum(
      CASE
        WHEN
          local_day_3 IS NOT NULL AND local_day_3 >= DATEADD(DAY, -2, range_end) AND local_day_3 < range_end
        THEN COALESCE(seen_in_day, 0)
      END
    ) AS records,
    count(CASE WHEN
      local_day_3 IS NOT NULL AND local_day_3 >= DATEADD(DAY, -2, range_end) AND local_day_3 < range_end
    THEN 1 END) AS periods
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
        TO_CHAR(CAST(segment AS DATE), 'YYYY-MM-DD')
        || ' has '
        || CAST(CAST(records AS bigint) AS varchar)
        || ' (short)'
    END AS named
  FROM seen_segments
), seen_tally AS (
  SELECT
    CAST(count(CASE WHEN records IS NOT NULL THEN 1 END) AS bigint) AS judged,
    CAST(count(CASE WHEN COALESCE(records < 3, FALSE) THEN 1 END) AS bigint) AS failing,
    count(CASE WHEN periods > 0 THEN 1 END) AS due,
    COALESCE(max(CASE WHEN place = 1 THEN named END), '')
    || COALESCE(', ' || max(CASE WHEN place = 2 THEN named END), '')
    || COALESCE(', ' || max(CASE WHEN place = 3 THEN named END), '') AS newest_failing
  FROM seen_named
), seen_verdict AS (
  SELECT
    CASE
      WHEN failing > 0 THEN
        '\nrowcall check seen failed: For the field ''seen'', '
        || CAST(CAST(CAST(
          ((abs(failing) * 200000 + abs(judged)) - MOD(abs(failing) * 200000 + abs(judged), NULLIF(abs(judged) * 2, 0))) / NULLIF(abs(judged) * 2, 0)
        AS bigint) * 0.001 AS decimal(38, 3)) AS varchar)
        || '% of the Daily time segments have record counts outside the range of 3 to infinity'
        || '\n'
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
SELECT CAST(COALESCE(NULLIF((SELECT messages FROM failures), ''), '0') AS integer) AS rowcall;
