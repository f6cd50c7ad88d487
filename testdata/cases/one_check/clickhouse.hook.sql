-- orders
--   orders-per-day (time_distribution_size): Daily rows by ts, from 3 to 7
WITH day_numbers AS (
  SELECT toInt64(number) AS n FROM numbers(32)
), days AS (
  SELECT toDate32("ts", 'America/New_York') AS local_day, count(*) AS orders_per_day_in_day
  FROM "orders"
  WHERE "ts" >= dateAdd(hour, -748, toDateTime64(now64(6, 'UTC'), 6, 'UTC'))
  GROUP BY local_day
  UNION ALL
  SELECT
    addDays(toDate32(
      addDays(toDate32(toDate32(now64(6, 'UTC'), 'America/New_York')), toInt32(-32))
    ), toInt32(n)),
    NULL
  FROM day_numbers -- every day, so that one with no rows is judged too
), orders_per_day_end AS (
  SELECT toDate32(now64(6, 'UTC'), 'America/New_York') AS range_end
), orders_per_day_segments AS (
  SELECT
    local_day AS segment,
    sumOrNull(
      CASE
        WHEN
          isNotNull(local_day)
          AND local_day >= addDays(toDate32(range_end), toInt32(-30))
          AND local_day < range_end
        THEN COALESCE(orders_per_day_in_day, 0)
      END
    ) AS records,
    countIf(
      isNotNull(local_day)
      AND local_day >= addDays(toDate32(range_end), toInt32(-30))
      AND local_day < range_end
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
        toString(segment)
        || ' has '
        || toString(records)
        || ' ('
        || CASE WHEN records < 3 THEN 'short' ELSE 'oversized' END
        || ')'
    END AS named
  FROM orders_per_day_segments
), orders_per_day_tally AS (
  SELECT
    toInt128(accurateCast(countIf(records IS NOT NULL), 'Nullable(Int64)')) AS judged,
    toInt128(accurateCast(countIf(COALESCE(records < 3 OR records > 7, FALSE)), 'Nullable(Int64)')) AS failing,
    countIf(periods > 0) AS due,
    COALESCE(maxOrNull(CASE WHEN place = 1 THEN named END), '')
    || COALESCE(', ' || maxOrNull(CASE WHEN place = 2 THEN named END), '')
    || COALESCE(', ' || maxOrNull(CASE WHEN place = 3 THEN named END), '') AS newest_failing
  FROM orders_per_day_named
), orders_per_day_verdict AS (
  SELECT
    CASE
      WHEN failing > 0 THEN
        '\nrowcall check orders-per-day failed: For the field ''ts'', '
        || toDecimalString(toDecimal128(
          intDiv(toInt128(abs(failing) * 200000 + abs(judged)), NULLIF(abs(judged) * 2, 0))
        , 3) / 1000, 3)
        || '% of the Daily time segments have record counts outside the range of 3 to 7\n'
        || CASE
          WHEN failing > 0 THEN
            'rowcall check orders-per-day segments: '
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
  FROM orders_per_day_tally
), failures AS (
  SELECT (SELECT message FROM orders_per_day_verdict) AS messages
)
SELECT
  throwIf(assumeNotNull((SELECT messages FROM failures)) != '', assumeNotNull((SELECT messages FROM failures))) AS rowcall;
