-- orders
--   orders-per-day (time_distribution_size): Daily rows by ts, from 3 to 7
WITH source_rows AS (
  SELECT "ts"
  FROM "orders"
  UNION ALL
  SELECT "ts"
  FROM "orders"
  WHERE FALSE -- adds no row, but allows a parallel plan
), bins AS (
  SELECT
    CASE
      WHEN "ts" >= TIMESTAMPTZ '1970-01-02 00:00:00+00:00' THEN
        date_bin(INTERVAL '3600 seconds', "ts", TIMESTAMPTZ '0001-01-01 00:00+00')
      ELSE date_bin(INTERVAL '1 seconds', "ts", TIMESTAMPTZ '0001-01-01 00:00+00')
    END AS bin,
    count(*) AS orders_per_day_in_bin
  FROM source_rows
  WHERE "ts" >= statement_timestamp() + (-748) * INTERVAL '1 hour'
  GROUP BY bin
), day_numbers AS (
  SELECT generate_series(0, 32 - 1) AS n
), days AS (
  SELECT
    CAST(date_trunc('day', bin AT TIME ZONE 'America/New_York') AS date) AS local_day,
    sum(CAST(orders_per_day_in_bin AS double precision)) AS orders_per_day_in_day
  FROM bins
  GROUP BY local_day
  UNION ALL
  SELECT
    (
      CAST(date_trunc('day', statement_timestamp() AT TIME ZONE 'America/New_York') AS date)
      + CAST(-32 AS integer)
    )
    + CAST(n AS integer),
    NULL
  FROM day_numbers -- every day, so that one with no rows is judged too
), orders_per_day_end AS (
  SELECT CAST(date_trunc('day', statement_timestamp() AT TIME ZONE 'America/New_York') AS date) AS range_end
), orders_per_day_segments AS (
  SELECT
    local_day AS segment,
    sum(
      CASE
        WHEN
          isfinite(local_day) AND local_day >= range_end + CAST(-30 AS integer) AND local_day < range_end
        THEN COALESCE(orders_per_day_in_day, 0)
      END
    ) AS records,
    count(*) FILTER (WHERE
      isfinite(local_day) AND local_day >= range_end + CAST(-30 AS integer) AND local_day < range_end
    ) AS periods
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
        to_char(CAST(segment AS timestamp), 'YYYY-MM-DD')
        || ' has '
        || CAST(CAST(records AS bigint) AS varchar)
        || ' ('
        || CASE WHEN records < 3 THEN 'short' ELSE 'oversized' END
        || ')'
    END AS named
  FROM orders_per_day_segments
), orders_per_day_tally AS (
  SELECT
    CAST(CAST(count(*) FILTER (WHERE records IS NOT NULL) AS bigint) AS numeric) AS judged,
    CAST(CAST(count(*) FILTER (WHERE COALESCE(records < 3 OR records > 7, FALSE)) AS bigint) AS numeric) AS failing,
    count(*) FILTER (WHERE periods > 0) AS due,
    COALESCE(max(CASE WHEN place = 1 THEN named END), '')
    || COALESCE(', ' || max(CASE WHEN place = 2 THEN named END), '')
    || COALESCE(', ' || max(CASE WHEN place = 3 THEN named END), '') AS newest_failing
  FROM orders_per_day_named
), orders_per_day_verdict AS (
  SELECT
    CASE
      WHEN failing > 0 THEN
        E'\nrowcall check orders-per-day failed: For the field ''ts'', '
        || CAST(CAST(CAST(
          div(abs(failing) * 200000 + abs(judged), NULLIF(abs(judged) * 2, 0))
        AS bigint) * 0.001 AS decimal(38, 3)) AS varchar)
        || E'% of the Daily time segments have record counts outside the range of 3 to 7\n'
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
            || E'\n'
          ELSE ''
        END
      ELSE ''
    END AS message
  FROM orders_per_day_tally
), failures AS (
  SELECT (SELECT message FROM orders_per_day_verdict) AS messages
)
SELECT CAST(COALESCE(NULLIF((SELECT messages FROM failures), ''), '0') AS integer) AS rowcall;
