-- orders
--   emails (share): Share of rows by ts over 1 day that meet a condition, at least 50%, for each country
WITH days AS (
  SELECT
    toDate32("ts", 'UTC') AS local_day,
    "country" AS by_country,
    count(*) AS emails_in_day,
    countIf("email" IS NOT NULL) AS emails_in_day_2
  FROM "orders"
  WHERE "ts" >= dateAdd(hour, -52, toDateTime64(now64(6, 'UTC'), 6, 'UTC'))
  GROUP BY local_day, by_country
), emails_today AS (
  SELECT toDate32(now64(6, 'UTC'), 'UTC') AS local_today
), emails_days AS (
  SELECT local_today, 1 AS days_back, 1 AS first_read
  FROM emails_today
), emails_window AS (
  SELECT
    by_country,
    toInt128(
      accurateCast(
        COALESCE(
          sumOrNull(
            CASE
              WHEN
                toInt32(local_today) - toInt32(CASE WHEN isNotNull(local_day) THEN local_day END) >= days_back
                AND toInt32(local_today) - toInt32(CASE WHEN isNotNull(local_day) THEN local_day END) <= days_back + 0
              THEN emails_in_day
            END
          ),
          0
        )
      , 'Nullable(Int64)')
    ) AS all_rows,
    toInt128(
      accurateCast(
        COALESCE(
          sumOrNull(
            CASE
              WHEN
                toInt32(local_today) - toInt32(CASE WHEN isNotNull(local_day) THEN local_day END) >= days_back
                AND toInt32(local_today) - toInt32(CASE WHEN isNotNull(local_day) THEN local_day END) <= days_back + 0
              THEN emails_in_day_2
            END
          ),
          0
        )
      , 'Nullable(Int64)')
    ) AS meeting_rows
  FROM days
  CROSS JOIN emails_days
  GROUP BY by_country
  HAVING countIf(
      emails_in_day IS NOT NULL
      AND toInt32(local_today) - toInt32(CASE WHEN isNotNull(local_day) THEN local_day END) >= 1
      AND toInt32(local_today) - toInt32(CASE WHEN isNotNull(local_day) THEN local_day END) <= first_read
    )
    > 0
), emails_groups AS (
  SELECT
    COALESCE(
      '"'
      || replaceRegexpAll(substringUTF8(by_country, 1, 60), '\n|\r', ' ')
      || CASE WHEN lengthUTF8(by_country) > 60 THEN '…' ELSE '' END
      || '"',
      'NULL'
    ) AS group_label,
    1 AS is_judged,
    CASE
      WHEN
        toInt128(accurateCast(COALESCE(all_rows, 0), 'Nullable(Int64)')) > 0
        AND toInt128(accurateCast(COALESCE(meeting_rows, 0), 'Nullable(Int64)')) * 100
        <
          toInt128(accurateCast(COALESCE(all_rows, 0), 'Nullable(Int64)')) * 50
      THEN
        floor(
          toFloat64(
            greatest(
              (toFloat64(toInt128(accurateCast(COALESCE(all_rows, 0), 'Nullable(Int64)'))) * toFloat64(50)) / 100
              -
                toFloat64(toInt128(accurateCast(COALESCE(meeting_rows, 0), 'Nullable(Int64)'))),
              0
            )
          )
          * 1000000
          + 0.5
        )
    END AS distance,
    CASE
      WHEN
        toInt128(accurateCast(COALESCE(all_rows, 0), 'Nullable(Int64)')) > 0
        AND toInt128(accurateCast(COALESCE(meeting_rows, 0), 'Nullable(Int64)')) * 100
        <
          toInt128(accurateCast(COALESCE(all_rows, 0), 'Nullable(Int64)')) * 50
      THEN
        'has '
        || toString(toInt128(accurateCast(COALESCE(meeting_rows, 0), 'Nullable(Int64)')))
        || ' of '
        || toString(toInt128(accurateCast(COALESCE(all_rows, 0), 'Nullable(Int64)')))
        || ' rows in the 1-day window ending '
        || toString(addDays(toDate32(local_today), toInt32(0 - days_back)))
        || ' that meet the condition: '
        || toDecimalString(toDecimal128(
          intDiv(toInt128(
            abs(toInt128(accurateCast(COALESCE(meeting_rows, 0), 'Nullable(Int64)'))) * 200000
            +
              abs(toInt128(accurateCast(COALESCE(all_rows, 0), 'Nullable(Int64)')))
          ),
            NULLIF(abs(toInt128(accurateCast(COALESCE(all_rows, 0), 'Nullable(Int64)'))) * 2, 0)
          )
        , 3) / 1000, 3)
        || '%, outside the range of 50% to 100% [condition: email != null]'
    END AS group_message
  FROM emails_window
  CROSS JOIN emails_days
), emails_ranked AS (
  SELECT
    group_label,
    is_judged,
    distance,
    group_message,
    row_number() OVER (ORDER BY distance DESC NULLS LAST, group_label) AS group_place
  FROM emails_groups
), emails_all_groups AS (
  SELECT
    count(*) AS all_groups,
    count(is_judged) AS judged_groups,
    count(distance) AS failing_groups,
    COALESCE(
      maxOrNull(CASE WHEN group_place = 1 THEN CASE WHEN distance IS NOT NULL THEN group_label END END), ''
    )
    || COALESCE(
      ', '
      || maxOrNull(CASE WHEN group_place = 2 THEN CASE WHEN distance IS NOT NULL THEN group_label END END),
      ''
    )
    || COALESCE(
      ', '
      || maxOrNull(CASE WHEN group_place = 3 THEN CASE WHEN distance IS NOT NULL THEN group_label END END),
      ''
    ) AS worst_groups,
    COALESCE(maxOrNull(CASE WHEN group_place = 1 THEN group_label || ' ' || group_message END), '') AS worst_message
  FROM emails_ranked
), emails_verdict AS (
  SELECT
    CASE
      WHEN all_groups > 10000 OR failing_groups > 0 THEN
        '\nrowcall check emails failed: '
        || CASE
          WHEN all_groups > 10000 THEN
            'group_by country makes more than the limit of 10,000 groups: choose columns with fewer values, or add a filter'
          ELSE
            'In table ''orders'', '
            || toString(failing_groups)
            || ' of '
            || toString(all_groups)
            || ' groups by country fail: '
            || worst_groups
            || CASE WHEN failing_groups > 3 THEN ' and ' || toString(failing_groups - 3) || ' more' ELSE '' END
            || '. '
            || worst_message
        END
        || '\n'
      ELSE ''
    END AS message
  FROM emails_all_groups
), failures AS (
  SELECT (SELECT message FROM emails_verdict) AS messages
)
SELECT
  throwIf(assumeNotNull((SELECT messages FROM failures)) != '', assumeNotNull((SELECT messages FROM failures))) AS rowcall;
