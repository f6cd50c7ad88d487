-- orders
--   last-days (time_distribution_size): Daily rows by ts, from 90 to 110
--   fresh (freshness): Age of the newest ts, at most 2h
--   every-month (time_distribution_size): Monthly rows by ts, at least 5
--   whole-table (volumetric): Row count over 1 day, from 351 to 351
WITH source_rows AS (
  SELECT "ts"
  FROM "orders"
  UNION ALL
  SELECT "ts"
  FROM "orders"
  WHERE FALSE -- adds no row, but allows a parallel plan
), bins AS (
  SELECT
    date_bin(INTERVAL '86400 seconds', "ts", TIMESTAMPTZ '0001-01-01 00:00+00') AS bin,
    count(*) AS last_days_in_bin
  FROM source_rows
  WHERE "ts" >= statement_timestamp() + (-100) * INTERVAL '1 hour'
  GROUP BY bin
), day_numbers AS (
  SELECT generate_series(0, 5 - 1) AS n
), days AS (
  SELECT
    CAST(date_trunc('day', bin AT TIME ZONE 'UTC') AS date) AS local_day,
    sum(CAST(last_days_in_bin AS double precision)) AS last_days_in_day
  FROM bins
  GROUP BY local_day
  UNION ALL
  SELECT
    (CAST(date_trunc('day', statement_timestamp() AT TIME ZONE 'UTC') AS date) + CAST(-5 AS integer))
    + CAST(n AS integer),
    NULL
  FROM day_numbers -- every day, so that one with no rows is judged too
), source_rows_2 AS (
  SELECT "ts"
  FROM "orders"
  UNION ALL
  SELECT "ts"
  FROM "orders"
  WHERE FALSE -- adds no row, but allows a parallel plan
), bins_2 AS (
  SELECT
    date_bin(INTERVAL '86400 seconds', "ts", TIMESTAMPTZ '0001-01-01 00:00+00') AS bin_2,
    count(*) AS every_month_in_bin
  FROM source_rows_2
  GROUP BY bin_2
), days_2 AS (
  SELECT
    CAST(date_trunc('day', bin_2 AT TIME ZONE 'UTC') AS date) AS local_day_2,
    sum(CAST(every_month_in_bin AS double precision)) AS every_month_in_day
  FROM bins_2
  GROUP BY local_day_2
), last_days_end AS (
  SELECT CAST(date_trunc('day', statement_timestamp() AT TIME ZONE 'UTC') AS date) AS range_end
), last_days_segments AS (
  SELECT
    local_day AS segment,
    sum(
      CASE
        WHEN
          isfinite(local_day) AND local_day >= range_end + CAST(-3 AS integer) AND local_day < range_end
        THEN COALESCE(last_days_in_day, 0)
      END
    ) AS records,
    count(*) FILTER (WHERE
      isfinite(local_day) AND local_day >= range_end + CAST(-3 AS integer) AND local_day < range_end
    ) AS periods
  FROM days
  CROSS JOIN last_days_end
  GROUP BY segment
), last_days_named AS (
  SELECT
    segment,
    records,
    periods,
    row_number() OVER (ORDER BY
      CASE WHEN records < 90 OR records > 110 THEN segment END
    DESC NULLS LAST) AS place,
    CASE
      WHEN records < 90 OR records > 110 THEN
        to_char(CAST(segment AS timestamp), 'YYYY-MM-DD')
        || ' has '
        || CAST(CAST(records AS bigint) AS varchar)
        || ' ('
        || CASE WHEN records < 90 THEN 'short' ELSE 'oversized' END
        || ')'
    END AS named
  FROM last_days_segments
), last_days_tally AS (
  SELECT
    CAST(CAST(count(*) FILTER (WHERE records IS NOT NULL) AS bigint) AS numeric) AS judged,
    CAST(
      CAST(count(*) FILTER (WHERE COALESCE(records < 90 OR records > 110, FALSE)) AS bigint)
    AS numeric) AS failing,
    count(*) FILTER (WHERE periods > 0) AS due,
    COALESCE(max(CASE WHEN place = 1 THEN named END), '')
    || COALESCE(', ' || max(CASE WHEN place = 2 THEN named END), '')
    || COALESCE(', ' || max(CASE WHEN place = 3 THEN named END), '') AS newest_failing
  FROM last_days_named
), last_days_verdict AS (
  SELECT
    CASE
      WHEN failing > 0 THEN
        E'\nrowcall check last-days failed: For the field ''ts'', '
        || CAST(CAST(CAST(
          div(abs(failing) * 200000 + abs(judged), NULLIF(abs(judged) * 2, 0))
        AS bigint) * 0.001 AS decimal(38, 3)) AS varchar)
        || E'% of the Daily time segments have record counts outside the range of 90 to 110\n'
        || CASE
          WHEN failing > 0 THEN
            'rowcall check last-days segments: '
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
  FROM last_days_tally
), fresh_newest AS (
  SELECT max("ts") AS newest
  FROM "orders"
  WHERE "ts" <= statement_timestamp() + 5 * INTERVAL '1 minute'
), fresh_verdict AS (
  SELECT
    CASE
      WHEN
        CASE WHEN isfinite(newest) THEN newest END IS NULL
        OR CASE WHEN isfinite(newest) THEN newest END < statement_timestamp() + (-2) * INTERVAL '1 hour'
      THEN
        E'\nrowcall check fresh failed: '
        || CASE
          WHEN CASE WHEN isfinite(newest) THEN newest END IS NULL THEN
            'Table ''orders'' is stale: no row has a usable ''ts'''
          ELSE
            'Table ''orders'' is stale: its newest ''ts'' is '
            || to_char(CASE WHEN isfinite(newest) THEN newest END AT TIME ZONE 'UTC', 'YYYY-MM-DD HH24:MI:SS')
            || ' UTC, more than 2h ago'
        END
        || E'\n'
      ELSE ''
    END AS message
  FROM fresh_newest
), every_month_segments AS (
  SELECT
    CAST(date_trunc('month', CAST(local_day_2 AS timestamp)) AS date) AS segment,
    sum(CASE WHEN isfinite(local_day_2) THEN every_month_in_day END) AS records,
    count(*) FILTER (WHERE isfinite(local_day_2)) AS periods
  FROM days_2
  GROUP BY segment
), every_month_named AS (
  SELECT
    segment,
    records,
    periods,
    row_number() OVER (ORDER BY CASE WHEN records < 5 THEN segment END DESC NULLS LAST) AS place,
    CASE
      WHEN records < 5 THEN
        to_char(CAST(segment AS timestamp), 'YYYY-MM-DD')
        || ' has '
        || CAST(CAST(records AS bigint) AS varchar)
        || ' (short)'
    END AS named
  FROM every_month_segments
), every_month_tally AS (
  SELECT
    CAST(CAST(count(*) FILTER (WHERE records IS NOT NULL) AS bigint) AS numeric) AS judged,
    CAST(CAST(count(*) FILTER (WHERE COALESCE(records < 5, FALSE)) AS bigint) AS numeric) AS failing,
    count(*) FILTER (WHERE periods > 0) AS due,
    COALESCE(max(CASE WHEN place = 1 THEN named END), '')
    || COALESCE(', ' || max(CASE WHEN place = 2 THEN named END), '')
    || COALESCE(', ' || max(CASE WHEN place = 3 THEN named END), '') AS newest_failing
  FROM every_month_named
), every_month_verdict AS (
  SELECT
    CASE
      WHEN failing > 0 OR judged = 0 THEN
        E'\nrowcall check every-month failed: '
        || CASE
          WHEN failing > 0 THEN
            'For the field ''ts'', '
            || CAST(CAST(CAST(
              div(abs(failing) * 200000 + abs(judged), NULLIF(abs(judged) * 2, 0))
            AS bigint) * 0.001 AS decimal(38, 3)) AS varchar)
            || '% of the Monthly time segments have record counts outside the range of 5 to infinity'
          ELSE
            'For the field ''ts'', '
            || 'no Monthly time segment has any rows, outside the range of 5 to infinity'
        END
        || E'\n'
        || CASE
          WHEN failing > 0 THEN
            'rowcall check every-month segments: '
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
  FROM every_month_tally
), whole_table_total AS (
  SELECT count(*) AS whole_table_rows
  FROM "orders"
), whole_table_verdict AS (
  SELECT
    CASE
      WHEN
        CAST(CAST(COALESCE(whole_table_rows, 0) AS bigint) AS numeric) < 351
        OR CAST(CAST(COALESCE(whole_table_rows, 0) AS bigint) AS numeric) > 351
      THEN
        E'\nrowcall check whole-table failed: Table ''orders'' has '
        || CAST(CAST(CAST(CAST(COALESCE(whole_table_rows, 0) AS bigint) AS numeric) AS bigint) AS varchar)
        || ' rows on '
        || to_char(CAST(
          CAST(date_trunc('day', statement_timestamp() AT TIME ZONE 'UTC') AS date)
        AS timestamp), 'YYYY-MM-DD')
        || E' (1-day window), outside the range of 351 to 351\n'
      ELSE ''
    END AS message
  FROM whole_table_total
), failures AS (
  SELECT
    (SELECT message FROM last_days_verdict)
    || (SELECT message FROM fresh_verdict)
    || (SELECT message FROM every_month_verdict)
    || (SELECT message FROM whole_table_verdict) AS messages
)
SELECT CAST(COALESCE(NULLIF((SELECT messages FROM failures), ''), '0') AS integer) AS rowcall;
