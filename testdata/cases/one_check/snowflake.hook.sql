-- orders
--   orders-per-day (time_distribution_size): Daily rows by ts, from 3 to 7
WITH bins AS (
  SELECT
    CASE
      WHEN
        "TS" >= CAST('1970-01-02 00:00:00+00:00' AS TIMESTAMP_TZ)
      THEN
        CAST(TO_TIMESTAMP_TZ(DATE_PART(EPOCH_MICROSECOND, "TS")
        - MOD(DATE_PART(EPOCH_MICROSECOND, "TS") + 864000000000000000, 3600000000), 6) AS TIMESTAMP_TZ)
      ELSE
        CAST(TO_TIMESTAMP_TZ(DATE_PART(EPOCH_MICROSECOND, "TS")
        - MOD(DATE_PART(EPOCH_MICROSECOND, "TS") + 864000000000000000, 1000000), 6) AS TIMESTAMP_TZ)
    END AS bin,
    count(*) AS orders_per_day_in_bin
  FROM "ORDERS"
  WHERE "TS" >= CAST(DATEADD(hour, -748, CURRENT_TIMESTAMP()) AS TIMESTAMP_TZ)
  GROUP BY bin
), day_numbers AS (
  SELECT CAST(value AS BIGINT) AS n FROM TABLE(FLATTEN(INPUT => ARRAY_GENERATE_RANGE(0, 32)))
), days AS (
  SELECT
    CAST(CONVERT_TIMEZONE('America/New_York', bin) AS DATE) AS local_day,
    sum(orders_per_day_in_bin) AS orders_per_day_in_day
  FROM bins
  GROUP BY local_day
  UNION ALL
  SELECT
    DATEADD(DAY, n,
      DATEADD(DAY, -32, CAST(CONVERT_TIMEZONE('America/New_York', CURRENT_TIMESTAMP()) AS DATE))
    ),
    NULL
  FROM day_numbers -- every day, so that one with no rows is judged too
), orders_per_day_end AS (
  SELECT CAST(CONVERT_TIMEZONE('America/New_York', CURRENT_TIMESTAMP()) AS DATE) AS range_end
), orders_per_day_segments AS (
  SELECT
    local_day AS segment,
    sum(
      CASE
        WHEN
          local_day IS NOT NULL AND local_day >= DATEADD(DAY, -30, range_end) AND local_day < range_end
        THEN COALESCE(orders_per_day_in_day, 0)
      END
    ) AS records,
    count(CASE WHEN
      local_day IS NOT NULL AND local_day >= DATEADD(DAY, -30, range_end) AND local_day < range_end
    THEN 1 END) AS periods
  FROM days
  CROSS JOIN orders_per_day_end
  GROUP BY segment
), orders_per_day_named AS (
  SELECT
    segment,
    records,
    periods,
    row_number() OVER (ORDER BY CASE WHEN records < 3 OR records > 7 THEN segment END DESC NULLS LAST) AS place,
    CASE
      WHEN records < 3 OR records > 7 THEN
        TO_CHAR(CAST(segment AS DATE), 'YYYY-MM-DD')
        || ' has '
        || CAST(CAST(records AS bigint) AS varchar)
        || ' ('
        || CASE WHEN records < 3 THEN 'short' ELSE 'oversized' END
        || ')'
    END AS named
  FROM orders_per_day_segments
), orders_per_day_tally AS (
  SELECT
    CAST(count(CASE WHEN records IS NOT NULL THEN 1 END) AS bigint) AS judged,
    CAST(count(CASE WHEN COALESCE(records < 3 OR records > 7, FALSE) THEN 1 END) AS bigint) AS failing,
    count(CASE WHEN periods > 0 THEN 1 END) AS due,
    COALESCE(max(CASE WHEN place = 1 THEN named END), '')
    || COALESCE(', ' || max(CASE WHEN place = 2 THEN named END), '')
    || COALESCE(', ' || max(CASE WHEN place = 3 THEN named END), '') AS newest_failing
  FROM orders_per_day_named
), orders_per_day_verdict AS (
  SELECT
    CASE
      WHEN failing > 0 THEN
        '\nrowcall check orders-per-day failed: For the field ''ts'', '
        || CAST(CAST(CAST(
          ((abs(failing) * 200000 + abs(judged)) - MOD(abs(failing) * 200000 + abs(judged), NULLIF(abs(judged) * 2, 0))) / NULLIF(abs(judged) * 2, 0)
        AS bigint) * 0.001 AS decimal(38, 3)) AS varchar)
        || '% of the Daily time segments have record counts outside the range of 3 to 7\n'
        || CASE
          WHEN failing > 0 THEN
            'rowcall check orders-per-day segments: '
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
  FROM orders_per_day_tally
), failures AS (
  SELECT (SELECT message FROM orders_per_day_verdict) AS messages
)
SELECT CAST(COALESCE(NULLIF((SELECT messages FROM failures), ''), '0') AS integer) AS rowcall;
