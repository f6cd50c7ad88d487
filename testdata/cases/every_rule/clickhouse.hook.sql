-- orders
--   web-orders-per-day (time_distribution_size): Daily rows by ts, at least 2
--   daily-change (volumetric): Rows by ts over 1 day, with a change of at most 100%
--   weekday (weekday_median): A day’s rows by ts, within 40% of that weekday’s median over 2 weeks
--   shop-is-fresh (freshness): Age of the newest ts, at most 1d
--   web-orders (volumetric): Row count over 1 day, at most 3
WITH day_numbers AS (
  SELECT toInt64(number) AS n FROM numbers(9)
), days AS (
  SELECT toDate32("ts", 'Europe/Paris') AS local_day, count(*) AS web_orders_per_day_in_day
  FROM "orders"
  WHERE "ts" >= dateAdd(hour, -196, toDateTime64(now64(6, 'UTC'), 6, 'UTC'))
    AND "channel" = 'web'
    AND NOT "is_test"
  GROUP BY local_day
  UNION ALL
  SELECT
    addDays(toDate32(
      addDays(toDate32(toDate32(now64(6, 'UTC'), 'Europe/Paris')), toInt32(-9))
    ), toInt32(n)),
    NULL
  FROM day_numbers -- every day, so that one with no rows is judged too
), days_2 AS (
  SELECT toDate32("ts", 'Europe/Paris') AS local_day_2, count(*) AS daily_change_in_day
  FROM "orders"
  WHERE "ts" >= dateAdd(hour, -76, toDateTime64(now64(6, 'UTC'), 6, 'UTC'))
  GROUP BY local_day_2
), days_3 AS (
  SELECT toDate32("ts", 'Europe/Paris') AS local_day_3, count(*) AS weekday_in_day
  FROM "orders"
  WHERE "ts" >= dateAdd(hour, -388, toDateTime64(now64(6, 'UTC'), 6, 'UTC'))
  GROUP BY local_day_3
), web_orders_per_day_end AS (
  SELECT toDate32(now64(6, 'UTC'), 'Europe/Paris') AS range_end
), web_orders_per_day_segments AS (
  SELECT
    local_day AS segment,
    sumOrNull(
      CASE
        WHEN
          isNotNull(local_day)
          AND local_day >= addDays(toDate32(range_end), toInt32(-7))
          AND local_day < range_end
        THEN web_orders_per_day_in_day
      END
    ) AS records,
    countIf(
      isNotNull(local_day)
      AND local_day >= addDays(toDate32(range_end), toInt32(-7))
      AND local_day < range_end
    ) AS periods
  FROM days
  CROSS JOIN web_orders_per_day_end
  GROUP BY segment
), web_orders_per_day_named AS (
  SELECT
    segment,
    records,
    periods,
    row_number() OVER (ORDER BY CASE WHEN records < 2 THEN segment END DESC NULLS LAST) AS place,
    CASE WHEN records < 2 THEN toString(segment) || ' has ' || toString(records) || ' (short)' END AS named
  FROM web_orders_per_day_segments
), web_orders_per_day_tally AS (
  SELECT
    toInt128(accurateCast(countIf(records IS NOT NULL), 'Nullable(Int64)')) AS judged,
    toInt128(accurateCast(countIf(COALESCE(records < 2, FALSE)), 'Nullable(Int64)')) AS failing,
    countIf(periods > 0) AS due,
    COALESCE(maxOrNull(CASE WHEN place = 1 THEN named END), '')
    || COALESCE(', ' || maxOrNull(CASE WHEN place = 2 THEN named END), '')
    || COALESCE(', ' || maxOrNull(CASE WHEN place = 3 THEN named END), '') AS newest_failing
  FROM web_orders_per_day_named
), web_orders_per_day_verdict AS (
  SELECT
    CASE
      WHEN failing > 0 OR (judged = 0 AND due > 0) THEN
        '\nrowcall check web-orders-per-day failed: '
        || CASE
          WHEN failing > 0 THEN
            'For the field ''ts'', '
            || toDecimalString(toDecimal128(
              intDiv(toInt128(abs(failing) * 200000 + abs(judged)), NULLIF(abs(judged) * 2, 0))
            , 3) / 1000, 3)
            || '% of the Daily time segments have record counts outside the range of 2 to infinity'
          ELSE
            'For the field ''ts'', ' || 'no Daily time segment has any rows, outside the range of 2 to infinity'
        END
        || ' [filter: channel == "web" && !is_test]\n'
        || CASE
          WHEN failing > 0 THEN
            'rowcall check web-orders-per-day segments: '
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
  FROM web_orders_per_day_tally
), daily_change_today AS (
  SELECT toDate32(now64(6, 'UTC'), 'Europe/Paris') AS local_today
), daily_change_days AS (
  SELECT local_today, 1 AS current_0_end, 2 AS previous_0_end
  FROM daily_change_today
), daily_change_windows AS (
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
              THEN daily_change_in_day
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
              THEN daily_change_in_day
            END
          ),
          0
        )
      , 'Nullable(Int64)')
    ) AS previous_0_rows
  FROM days_2
  CROSS JOIN daily_change_days
), daily_change_verdict AS (
  SELECT
    CASE
      WHEN
        CASE
          WHEN current_0_rows = 0 AND previous_0_rows = 0 THEN FALSE
          WHEN previous_0_rows = 0 THEN TRUE
          ELSE (current_0_rows - previous_0_rows) * 100 > abs(previous_0_rows) * 100
        END
      THEN
        '\nrowcall check daily-change failed: Table ''orders'' has '
        || toString(current_0_rows)
        || ' rows in the 1-day window ending '
        || toString(addDays(toDate32(local_today), toInt32(0 - current_0_end)))
        || ', against '
        || toString(previous_0_rows)
        || ' in the one before: a change of '
        || CASE
          WHEN current_0_rows = previous_0_rows THEN '0.000'
          WHEN previous_0_rows = 0 THEN '+infinity'
          ELSE
            CASE
              WHEN current_0_rows - previous_0_rows > 0 THEN '+'
              WHEN current_0_rows - previous_0_rows < 0 THEN '-'
              ELSE ''
            END
            || toDecimalString(toDecimal128(
              intDiv(toInt128(
                abs(current_0_rows - previous_0_rows) * 200000 + abs(previous_0_rows)
              ), NULLIF(abs(previous_0_rows) * 2, 0))
            , 3) / 1000, 3)
        END
        || '%, outside the range of -infinity to 100%\n'
      ELSE ''
    END AS message
  FROM daily_change_windows
  CROSS JOIN daily_change_days
), weekday_today AS (
  SELECT toDate32(now64(6, 'UTC'), 'Europe/Paris') AS local_today
), weekday_days AS (
  SELECT local_today, 1 AS days_back, 7 AS week_back
  FROM weekday_today
), weekday_aged AS (
  SELECT
    toInt32(
      addDays(toDate32(local_today), toInt32(0 - days_back))
    ) - toInt32(
      CASE WHEN isNotNull(local_day_3) THEN local_day_3 END
    ) AS days_before,
    weekday_in_day AS period_rows,
    CASE
      WHEN
        toDayOfWeek(local_day_3) = toDayOfWeek(addDays(toDate32(local_today), toInt32(0 - days_back)))
      THEN 1
      ELSE 0
    END AS is_alike
  FROM days_3
  CROSS JOIN weekday_days
), weekday_weekdays AS (
  SELECT
    toInt128(
      accurateCast(
        COALESCE(sumOrNull(CASE WHEN days_before = 0 THEN period_rows END), 0)
      , 'Nullable(Int64)')
    ) AS day_rows,
    toInt128(
      accurateCast(
        COALESCE(
          sumOrNull(CASE WHEN days_before >= 0 AND days_before <= week_back - days_back THEN period_rows END), 0
        )
      , 'Nullable(Int64)')
    ) AS recent_rows,
    toInt128(
      accurateCast(
        COALESCE(sumOrNull(CASE WHEN days_before >= 8 AND days_before <= 14 THEN period_rows END), 0)
      , 'Nullable(Int64)')
    ) AS earlier_rows,
    maxOrNull(CASE WHEN days_before <= 14 AND is_alike = 1 AND period_rows <> 0 THEN days_before END) AS first_with_rows,
    toInt128(
      accurateCast(
        COALESCE(sumOrNull(CASE WHEN days_before = 7 THEN period_rows END), 0)
      , 'Nullable(Int64)')
    ) AS rows_of_week_1,
    toInt128(
      accurateCast(
        COALESCE(sumOrNull(CASE WHEN days_before = 14 THEN period_rows END), 0)
      , 'Nullable(Int64)')
    ) AS rows_of_week_2
  FROM weekday_aged
  CROSS JOIN weekday_days
), weekday_baseline AS (
  SELECT
    day_rows,
    recent_rows,
    earlier_rows,
    addDays(toDate32(local_today), toInt32(0 - days_back)) AS judged_day,
    CASE WHEN first_with_rows >= 7 THEN rows_of_week_1 END AS week_1,
    CASE WHEN first_with_rows >= 14 THEN rows_of_week_2 END AS week_2,
    CASE WHEN first_with_rows >= 7 THEN 1 ELSE 0 END + CASE WHEN first_with_rows >= 14 THEN 1 ELSE 0 END AS weeks_known
  FROM weekday_weekdays
  CROSS JOIN weekday_days
), weekday_median AS (
  SELECT
    day_rows,
    recent_rows,
    earlier_rows,
    judged_day,
    weeks_known,
    arrayElement(arraySort(array(week_1, week_2)), toInt32(intDiv(toInt128(greatest(weeks_known, 1) + 1), 2)))
    +
      arrayElement(arraySort(array(week_1, week_2)), toInt32(intDiv(toInt128(greatest(weeks_known, 1) + 2), 2))) AS twice_median
  FROM weekday_baseline
), weekday_verdict AS (
  SELECT
    CASE
      WHEN
        (
          weeks_known >= 2
          AND (
            (day_rows * 2 - twice_median) * 100 < abs(twice_median) * (-40)
            OR (day_rows * 2 - twice_median) * 100 > abs(twice_median) * 40
          )
        )
        OR recent_rows = 0
      THEN
        '\nrowcall check weekday failed: '
        || CASE
          WHEN
            weeks_known >= 2
            AND (
              (day_rows * 2 - twice_median) * 100 < abs(twice_median) * (-40)
              OR (day_rows * 2 - twice_median) * 100 > abs(twice_median) * 40
            )
          THEN
            'Table ''orders'' has '
            || toString(day_rows)
            || ' rows on '
            || toString(judged_day)
            || ', against a median of '
            || toString(intDiv(toInt128(twice_median), 2))
            || CASE WHEN modulo(toInt128(twice_median), 2) = 0 THEN '' ELSE '.5' END
            || ' for that weekday: a difference of '
            || CASE
              WHEN day_rows * 2 = twice_median THEN '0.000'
              WHEN twice_median = 0 THEN '+infinity'
              ELSE
                CASE
                  WHEN day_rows * 2 - twice_median > 0 THEN '+'
                  WHEN day_rows * 2 - twice_median < 0 THEN '-'
                  ELSE ''
                END
                || toDecimalString(toDecimal128(
                  intDiv(toInt128(
                    abs(day_rows * 2 - twice_median) * 200000 + abs(twice_median)
                  ), NULLIF(abs(twice_median) * 2, 0))
                , 3) / 1000, 3)
            END
            || '%, outside the limit of 40%'
          ELSE
            'Table ''orders'' has '
            || toString(day_rows)
            || ' rows on '
            || toString(judged_day)
            || ', and none in the 6 days before it'
        END
        || '\n'
      ELSE ''
    END AS message
  FROM weekday_median
), shop_is_fresh_newest AS (
  SELECT maxOrNull("ts") AS newest
  FROM "orders"
  WHERE "ts" <= dateAdd(minute, 5, toDateTime64(now64(6, 'UTC'), 6, 'UTC')) AND "channel" = 'shop'
), shop_is_fresh_verdict AS (
  SELECT
    CASE
      WHEN
        CASE WHEN isNotNull(newest) THEN newest END IS NULL
        OR CASE WHEN isNotNull(newest) THEN newest END <
          dateAdd(hour, -24, toDateTime64(now64(6, 'UTC'), 6, 'UTC'))
      THEN
        '\nrowcall check shop-is-fresh failed: '
        || CASE
          WHEN
            CASE WHEN isNotNull(newest) THEN newest END IS NULL
          THEN
            'Table ''orders'' is stale: no row has a usable ''ts'''
          ELSE
            'Table ''orders'' is stale: its newest ''ts'' is '
            || formatDateTime(CASE WHEN isNotNull(newest) THEN newest END, '%F %T', 'UTC')
            || ' UTC, more than 1d ago'
        END
        || ' [filter: channel = ''shop'']\n'
      ELSE ''
    END AS message
  FROM shop_is_fresh_newest
), web_orders_total AS (
  SELECT count(*) AS web_orders_rows
  FROM "orders"
  WHERE "channel" = 'web'
), web_orders_verdict AS (
  SELECT
    CASE
      WHEN
        toInt128(accurateCast(COALESCE(web_orders_rows, 0), 'Nullable(Int64)')) > 3
      THEN
        '\nrowcall check web-orders failed: Table ''orders'' has '
        || toString(toInt128(accurateCast(COALESCE(web_orders_rows, 0), 'Nullable(Int64)')))
        || ' rows on '
        || toString(toDate32(now64(6, 'UTC'), 'UTC'))
        || ' (1-day window), outside the range of 0 to 3 [filter: channel = ''web'']\n'
      ELSE ''
    END AS message
  FROM web_orders_total
), failures AS (
  SELECT
    (SELECT message FROM web_orders_per_day_verdict)
    || (SELECT message FROM daily_change_verdict)
    || (SELECT message FROM weekday_verdict)
    || (SELECT message FROM shop_is_fresh_verdict)
    || (SELECT message FROM web_orders_verdict) AS messages
)
SELECT
  throwIf(assumeNotNull((SELECT messages FROM failures)) != '', assumeNotNull((SELECT messages FROM failures))) AS rowcall;
