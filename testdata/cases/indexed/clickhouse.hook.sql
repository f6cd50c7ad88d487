-- orders
--   last-days (time_distribution_size): Daily rows by ts, from 90 to 110
--   fresh (freshness): Age of the newest ts, at most 2h
--   every-month (time_distribution_size): Monthly rows by ts, at least 5
--   whole-table (volumetric): Row count over 1 day, from 351 to 351
WITH day_numbers AS (
  SELECT toInt64(number) AS n FROM numbers(5)
), days AS (
  SELECT toDate32("ts", 'UTC') AS local_day, count(*) AS last_days_in_day
  FROM "orders"
  WHERE "ts" >= dateAdd(hour, -100, toDateTime64(now64(6, 'UTC'), 6, 'UTC'))
  GROUP BY local_day
  UNION ALL
  SELECT
    addDays(toDate32(addDays(toDate32(toDate32(now64(6, 'UTC'), 'UTC')), toInt32(-5))), toInt32(n)),
    NULL
  FROM day_numbers -- every day, so that one with no rows is judged too
), days_2 AS (
  SELECT toDate32("ts", 'UTC') AS local_day_2, count(*) AS every_month_in_day
  FROM "orders"
  GROUP BY local_day_2
), last_days_end AS (
  SELECT toDate32(now64(6, 'UTC'), 'UTC') AS range_end
), last_days_segments AS (
  SELECT
    local_day AS segment,
    sumOrNull(
      CASE
        WHEN
          isNotNull(local_day)
          AND local_day >= addDays(toDate32(range_end), toInt32(-3))
          AND local_day < range_end
        THEN COALESCE(last_days_in_day, 0)
      END
    ) AS records,
    countIf(
      isNotNull(local_day)
      AND local_day >= addDays(toDate32(range_end), toInt32(-3))
      AND local_day < range_end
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
        toString(segment)
        || ' has '
        || toString(records)
        || ' ('
        || CASE WHEN records < 90 THEN 'short' ELSE 'oversized' END
        || ')'
    END AS named
  FROM last_days_segments
), last_days_tally AS (
  SELECT
    toInt128(accurateCast(countIf(records IS NOT NULL), 'Nullable(Int64)')) AS judged,
    toInt128(accurateCast(countIf(COALESCE(records < 90 OR records > 110, FALSE)), 'Nullable(Int64)')) AS failing,
    countIf(periods > 0) AS due,
    COALESCE(maxOrNull(CASE WHEN place = 1 THEN named END), '')
    || COALESCE(', ' || maxOrNull(CASE WHEN place = 2 THEN named END), '')
    || COALESCE(', ' || maxOrNull(CASE WHEN place = 3 THEN named END), '') AS newest_failing
  FROM last_days_named
), last_days_verdict AS (
  SELECT
    CASE
      WHEN failing > 0 THEN
        '\nrowcall check last-days failed: For the field ''ts'', '
        || toDecimalString(toDecimal128(
          intDiv(toInt128(abs(failing) * 200000 + abs(judged)), NULLIF(abs(judged) * 2, 0))
        , 3) / 1000, 3)
        || '% of the Daily time segments have record counts outside the range of 90 to 110\n'
        || CASE
          WHEN failing > 0 THEN
            'rowcall check last-days segments: '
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
  FROM last_days_tally
), fresh_newest AS (
  SELECT maxOrNull("ts") AS newest
  FROM "orders"
  WHERE "ts" <= dateAdd(minute, 5, toDateTime64(now64(6, 'UTC'), 6, 'UTC'))
), fresh_verdict AS (
  SELECT
    CASE
      WHEN
        CASE WHEN isNotNull(newest) THEN newest END IS NULL
        OR CASE WHEN isNotNull(newest) THEN newest END <
          dateAdd(hour, -2, toDateTime64(now64(6, 'UTC'), 6, 'UTC'))
      THEN
        '\nrowcall check fresh failed: '
        || CASE
          WHEN
            CASE WHEN isNotNull(newest) THEN newest END IS NULL
          THEN
            'Table ''orders'' is stale: no row has a usable ''ts'''
          ELSE
            'Table ''orders'' is stale: its newest ''ts'' is '
            || formatDateTime(CASE WHEN isNotNull(newest) THEN newest END, '%F %T', 'UTC')
            || ' UTC, more than 2h ago'
        END
        || '\n'
      ELSE ''
    END AS message
  FROM fresh_newest
), every_month_segments AS (
  SELECT
    makeDate32(toYear(local_day_2), toMonth(local_day_2), 1) AS segment,
    sumOrNull(CASE WHEN isNotNull(local_day_2) THEN every_month_in_day END) AS records,
    countIf(isNotNull(local_day_2)) AS periods
  FROM days_2
  GROUP BY segment
), every_month_named AS (
  SELECT
    segment,
    records,
    periods,
    row_number() OVER (ORDER BY CASE WHEN records < 5 THEN segment END DESC NULLS LAST) AS place,
    CASE WHEN records < 5 THEN toString(segment) || ' has ' || toString(records) || ' (short)' END AS named
  FROM every_month_segments
), every_month_tally AS (
  SELECT
    toInt128(accurateCast(countIf(records IS NOT NULL), 'Nullable(Int64)')) AS judged,
    toInt128(accurateCast(countIf(COALESCE(records < 5, FALSE)), 'Nullable(Int64)')) AS failing,
    countIf(periods > 0) AS due,
    COALESCE(maxOrNull(CASE WHEN place = 1 THEN named END), '')
    || COALESCE(', ' || maxOrNull(CASE WHEN place = 2 THEN named END), '')
    || COALESCE(', ' || maxOrNull(CASE WHEN place = 3 THEN named END), '') AS newest_failing
  FROM every_month_named
), every_month_verdict AS (
  SELECT
    CASE
      WHEN failing > 0 OR judged = 0 THEN
        '\nrowcall check every-month failed: '
        || CASE
          WHEN failing > 0 THEN
            'For the field ''ts'', '
            || toDecimalString(toDecimal128(
              intDiv(toInt128(abs(failing) * 200000 + abs(judged)), NULLIF(abs(judged) * 2, 0))
            , 3) / 1000, 3)
            || '% of the Monthly time segments have record counts outside the range of 5 to infinity'
          ELSE
            'For the field ''ts'', '
            || 'no Monthly time segment has any rows, outside the range of 5 to infinity'
        END
        || '\n'
        || CASE
          WHEN failing > 0 THEN
            'rowcall check every-month segments: '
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
  FROM every_month_tally
), whole_table_total AS (
  SELECT count(*) AS whole_table_rows
  FROM "orders"
), whole_table_verdict AS (
  SELECT
    CASE
      WHEN
        toInt128(accurateCast(COALESCE(whole_table_rows, 0), 'Nullable(Int64)')) < 351
        OR toInt128(accurateCast(COALESCE(whole_table_rows, 0), 'Nullable(Int64)')) > 351
      THEN
        '\nrowcall check whole-table failed: Table ''orders'' has '
        || toString(toInt128(accurateCast(COALESCE(whole_table_rows, 0), 'Nullable(Int64)')))
        || ' rows on '
        || toString(toDate32(now64(6, 'UTC'), 'UTC'))
        || ' (1-day window), outside the range of 351 to 351\n'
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
SELECT
  throwIf(assumeNotNull((SELECT messages FROM failures)) != '', assumeNotNull((SELECT messages FROM failures))) AS rowcall;
