-- orders
--   positive (share): Share of rows by ts over 1 day that meet a condition, at least 80.5%
--   at-the-bound (share): Share of rows by ts over 1 day that meet a condition, from 80% to 80%
--   web-only (share): Share of rows by ts over 2 days that meet a condition, at most 90%
--   friday (share): Share of rows by ts over 1 day that meet a condition, at most 0%
--   no-rows (share): Share of rows by ts over 1 day that meet a condition, at least 1%
--   never-met (share): Share of rows by ts over 1 day that meet a condition, at least 1%
--   whole-table (share): Share of all rows that meet a condition, at least 75%
WITH days AS (
  SELECT
    toDate32("ts", 'UTC') AS local_day,
    count(*) AS positive_in_day,
    countIf("amount" > 0) AS positive_in_day_2
  FROM "orders"
  WHERE "ts" >= dateAdd(hour, -52, toDateTime64(now64(6, 'UTC'), 6, 'UTC'))
  GROUP BY local_day
), days_2 AS (
  SELECT
    toDate32("ts", 'UTC') AS local_day_2,
    count(*) AS at_the_bound_in_day,
    countIf("amount" > 0) AS at_the_bound_in_day_2
  FROM "orders"
  WHERE "ts" >= dateAdd(hour, -52, toDateTime64(now64(6, 'UTC'), 6, 'UTC'))
  GROUP BY local_day_2
), days_3 AS (
  SELECT
    toDate32("ts", 'UTC') AS local_day_3,
    countIf("channel" = 'web') AS web_only_in_day,
    countIf("channel" = 'web' AND "amount" > 0) AS web_only_in_day_2
  FROM "orders"
  WHERE "ts" >= dateAdd(hour, -76, toDateTime64(now64(6, 'UTC'), 6, 'UTC'))
  GROUP BY local_day_3
), days_4 AS (
  SELECT
    toDate32("ts", 'UTC') AS local_day_4,
    count(*) AS friday_in_day,
    countIf("amount" < 0) AS friday_in_day_2
  FROM "orders"
  WHERE "ts" >= dateAdd(hour, -148, toDateTime64(now64(6, 'UTC'), 6, 'UTC'))
  GROUP BY local_day_4
), days_5 AS (
  SELECT
    toDate32("ts", 'UTC') AS local_day_5,
    count(*) AS no_rows_in_day,
    countIf("amount" > 0) AS no_rows_in_day_2
  FROM "orders"
  WHERE "ts" >= dateAdd(hour, -100, toDateTime64(now64(6, 'UTC'), 6, 'UTC'))
  GROUP BY local_day_5
), days_6 AS (
  SELECT
    toDate32("ts", 'UTC') AS local_day_6,
    count(*) AS never_met_in_day,
    countIf("amount" > 99) AS never_met_in_day_2
  FROM "orders"
  WHERE "ts" >= dateAdd(hour, -52, toDateTime64(now64(6, 'UTC'), 6, 'UTC'))
  GROUP BY local_day_6
), positive_today AS (
  SELECT toDate32(now64(6, 'UTC'), 'UTC') AS local_today
), positive_days AS (
  SELECT local_today, 1 AS days_back
  FROM positive_today
), positive_window AS (
  SELECT
    toInt128(
      accurateCast(
        COALESCE(
          sumOrNull(
            CASE
              WHEN
                toInt32(local_today) - toInt32(CASE WHEN isNotNull(local_day) THEN local_day END) >= days_back
                AND toInt32(local_today) - toInt32(CASE WHEN isNotNull(local_day) THEN local_day END) <= days_back + 0
              THEN positive_in_day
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
              THEN positive_in_day_2
            END
          ),
          0
        )
      , 'Nullable(Int64)')
    ) AS meeting_rows
  FROM days
  CROSS JOIN positive_days
), positive_verdict AS (
  SELECT
    CASE
      WHEN
        toInt128(accurateCast(COALESCE(all_rows, 0), 'Nullable(Int64)')) > 0
        AND (toInt128(accurateCast(COALESCE(meeting_rows, 0), 'Nullable(Int64)')) * 100) * 2
        <
          toInt128(accurateCast(COALESCE(all_rows, 0), 'Nullable(Int64)')) * 161
      THEN
        '\nrowcall check positive failed: Table ''orders'' has '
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
        || '%, outside the range of 80.5% to 100% [condition: amount > 0]\n'
      ELSE ''
    END AS message
  FROM positive_window
  CROSS JOIN positive_days
), at_the_bound_today AS (
  SELECT toDate32(now64(6, 'UTC'), 'UTC') AS local_today
), at_the_bound_days AS (
  SELECT local_today, 1 AS days_back
  FROM at_the_bound_today
), at_the_bound_window AS (
  SELECT
    toInt128(
      accurateCast(
        COALESCE(
          sumOrNull(
            CASE
              WHEN
                toInt32(local_today) - toInt32(CASE WHEN isNotNull(local_day_2) THEN local_day_2 END) >= days_back
                AND toInt32(local_today) - toInt32(CASE WHEN isNotNull(local_day_2) THEN local_day_2 END)
                <= days_back + 0
              THEN at_the_bound_in_day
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
                toInt32(local_today) - toInt32(CASE WHEN isNotNull(local_day_2) THEN local_day_2 END) >= days_back
                AND toInt32(local_today) - toInt32(CASE WHEN isNotNull(local_day_2) THEN local_day_2 END)
                <= days_back + 0
              THEN at_the_bound_in_day_2
            END
          ),
          0
        )
      , 'Nullable(Int64)')
    ) AS meeting_rows
  FROM days_2
  CROSS JOIN at_the_bound_days
), at_the_bound_verdict AS (
  SELECT
    CASE
      WHEN
        toInt128(accurateCast(COALESCE(all_rows, 0), 'Nullable(Int64)')) > 0
        AND (
          toInt128(accurateCast(COALESCE(meeting_rows, 0), 'Nullable(Int64)')) * 100
          <
            toInt128(accurateCast(COALESCE(all_rows, 0), 'Nullable(Int64)')) * 80
          OR toInt128(accurateCast(COALESCE(meeting_rows, 0), 'Nullable(Int64)')) * 100
          >
            toInt128(accurateCast(COALESCE(all_rows, 0), 'Nullable(Int64)')) * 80
        )
      THEN
        '\nrowcall check at-the-bound failed: Table ''orders'' has '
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
        || '%, outside the range of 80% to 80% [condition: amount > 0]\n'
      ELSE ''
    END AS message
  FROM at_the_bound_window
  CROSS JOIN at_the_bound_days
), web_only_today AS (
  SELECT toDate32(now64(6, 'UTC'), 'UTC') AS local_today
), web_only_days AS (
  SELECT local_today, 1 AS days_back
  FROM web_only_today
), web_only_window AS (
  SELECT
    toInt128(
      accurateCast(
        COALESCE(
          sumOrNull(
            CASE
              WHEN
                toInt32(local_today) - toInt32(CASE WHEN isNotNull(local_day_3) THEN local_day_3 END) >= days_back
                AND toInt32(local_today) - toInt32(CASE WHEN isNotNull(local_day_3) THEN local_day_3 END)
                <= days_back + 1
              THEN web_only_in_day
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
                toInt32(local_today) - toInt32(CASE WHEN isNotNull(local_day_3) THEN local_day_3 END) >= days_back
                AND toInt32(local_today) - toInt32(CASE WHEN isNotNull(local_day_3) THEN local_day_3 END)
                <= days_back + 1
              THEN web_only_in_day_2
            END
          ),
          0
        )
      , 'Nullable(Int64)')
    ) AS meeting_rows
  FROM days_3
  CROSS JOIN web_only_days
), web_only_verdict AS (
  SELECT
    CASE
      WHEN
        toInt128(accurateCast(COALESCE(all_rows, 0), 'Nullable(Int64)')) > 0
        AND toInt128(accurateCast(COALESCE(meeting_rows, 0), 'Nullable(Int64)')) * 100
        >
          toInt128(accurateCast(COALESCE(all_rows, 0), 'Nullable(Int64)')) * 90
      THEN
        '\nrowcall check web-only failed: Table ''orders'' has '
        || toString(toInt128(accurateCast(COALESCE(meeting_rows, 0), 'Nullable(Int64)')))
        || ' of '
        || toString(toInt128(accurateCast(COALESCE(all_rows, 0), 'Nullable(Int64)')))
        || ' rows in the 2-day window ending '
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
        || '%, outside the range of 0% to 90% [condition: amount > 0]'
        || ' [filter: channel == "web"]\n'
      ELSE ''
    END AS message
  FROM web_only_window
  CROSS JOIN web_only_days
), friday_today AS (
  SELECT toDate32(now64(6, 'UTC'), 'UTC') AS local_today
), friday_days AS (
  SELECT
    local_today,
    CASE
      WHEN toDayOfWeek(local_today) = 7 THEN 2
      WHEN toDayOfWeek(local_today) = 1 THEN 3
      WHEN toDayOfWeek(local_today) = 2 THEN 4
      WHEN toDayOfWeek(local_today) = 3 THEN 5
      ELSE 1
    END AS days_back
  FROM friday_today
), friday_window AS (
  SELECT
    toInt128(
      accurateCast(
        COALESCE(
          sumOrNull(
            CASE
              WHEN
                toInt32(local_today) - toInt32(CASE WHEN isNotNull(local_day_4) THEN local_day_4 END) >= days_back
                AND toInt32(local_today) - toInt32(CASE WHEN isNotNull(local_day_4) THEN local_day_4 END)
                <= days_back + 0
              THEN friday_in_day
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
                toInt32(local_today) - toInt32(CASE WHEN isNotNull(local_day_4) THEN local_day_4 END) >= days_back
                AND toInt32(local_today) - toInt32(CASE WHEN isNotNull(local_day_4) THEN local_day_4 END)
                <= days_back + 0
              THEN friday_in_day_2
            END
          ),
          0
        )
      , 'Nullable(Int64)')
    ) AS meeting_rows
  FROM days_4
  CROSS JOIN friday_days
), friday_verdict AS (
  SELECT
    CASE
      WHEN
        toInt128(accurateCast(COALESCE(all_rows, 0), 'Nullable(Int64)')) > 0
        AND toInt128(accurateCast(COALESCE(meeting_rows, 0), 'Nullable(Int64)')) * 100
        >
          toInt128(accurateCast(COALESCE(all_rows, 0), 'Nullable(Int64)')) * 0
      THEN
        '\nrowcall check friday failed: Table ''orders'' has '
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
        || '%, outside the range of 0% to 0% [condition: amount < 0]\n'
      ELSE ''
    END AS message
  FROM friday_window
  CROSS JOIN friday_days
), no_rows_today AS (
  SELECT toDate32(dateAdd(hour, -48, toDateTime64(now64(6, 'UTC'), 6, 'UTC')), 'UTC') AS local_today
), no_rows_days AS (
  SELECT local_today, 1 AS days_back
  FROM no_rows_today
), no_rows_window AS (
  SELECT
    toInt128(
      accurateCast(
        COALESCE(
          sumOrNull(
            CASE
              WHEN
                toInt32(local_today) - toInt32(CASE WHEN isNotNull(local_day_5) THEN local_day_5 END) >= days_back
                AND toInt32(local_today) - toInt32(CASE WHEN isNotNull(local_day_5) THEN local_day_5 END)
                <= days_back + 0
              THEN no_rows_in_day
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
                toInt32(local_today) - toInt32(CASE WHEN isNotNull(local_day_5) THEN local_day_5 END) >= days_back
                AND toInt32(local_today) - toInt32(CASE WHEN isNotNull(local_day_5) THEN local_day_5 END)
                <= days_back + 0
              THEN no_rows_in_day_2
            END
          ),
          0
        )
      , 'Nullable(Int64)')
    ) AS meeting_rows
  FROM days_5
  CROSS JOIN no_rows_days
), no_rows_verdict AS (
  SELECT
    CASE
      WHEN
        toInt128(accurateCast(COALESCE(all_rows, 0), 'Nullable(Int64)')) > 0
        AND toInt128(accurateCast(COALESCE(meeting_rows, 0), 'Nullable(Int64)')) * 100
        <
          toInt128(accurateCast(COALESCE(all_rows, 0), 'Nullable(Int64)')) * 1
      THEN
        '\nrowcall check no-rows failed: Table ''orders'' has '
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
        || '%, outside the range of 1% to 100% [condition: amount > 0]\n'
      ELSE ''
    END AS message
  FROM no_rows_window
  CROSS JOIN no_rows_days
), never_met_today AS (
  SELECT toDate32(now64(6, 'UTC'), 'UTC') AS local_today
), never_met_days AS (
  SELECT local_today, 1 AS days_back
  FROM never_met_today
), never_met_window AS (
  SELECT
    toInt128(
      accurateCast(
        COALESCE(
          sumOrNull(
            CASE
              WHEN
                toInt32(local_today) - toInt32(CASE WHEN isNotNull(local_day_6) THEN local_day_6 END) >= days_back
                AND toInt32(local_today) - toInt32(CASE WHEN isNotNull(local_day_6) THEN local_day_6 END)
                <= days_back + 0
              THEN never_met_in_day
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
                toInt32(local_today) - toInt32(CASE WHEN isNotNull(local_day_6) THEN local_day_6 END) >= days_back
                AND toInt32(local_today) - toInt32(CASE WHEN isNotNull(local_day_6) THEN local_day_6 END)
                <= days_back + 0
              THEN never_met_in_day_2
            END
          ),
          0
        )
      , 'Nullable(Int64)')
    ) AS meeting_rows
  FROM days_6
  CROSS JOIN never_met_days
), never_met_verdict AS (
  SELECT
    CASE
      WHEN
        toInt128(accurateCast(COALESCE(all_rows, 0), 'Nullable(Int64)')) > 0
        AND toInt128(accurateCast(COALESCE(meeting_rows, 0), 'Nullable(Int64)')) * 100
        <
          toInt128(accurateCast(COALESCE(all_rows, 0), 'Nullable(Int64)')) * 1
      THEN
        '\nrowcall check never-met failed: Table ''orders'' has '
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
        || '%, outside the range of 1% to 100% [condition: amount > 99]\n'
      ELSE ''
    END AS message
  FROM never_met_window
  CROSS JOIN never_met_days
), whole_table_total AS (
  SELECT count(*) AS whole_table_rows, countIf("amount" > 0) AS whole_table_rows_2
  FROM "orders"
), whole_table_verdict AS (
  SELECT
    CASE
      WHEN
        toInt128(accurateCast(COALESCE(whole_table_rows, 0), 'Nullable(Int64)')) > 0
        AND toInt128(accurateCast(COALESCE(whole_table_rows_2, 0), 'Nullable(Int64)')) * 100
        <
          toInt128(accurateCast(COALESCE(whole_table_rows, 0), 'Nullable(Int64)')) * 75
      THEN
        '\nrowcall check whole-table failed: Table ''orders'' has '
        || toString(toInt128(accurateCast(COALESCE(whole_table_rows_2, 0), 'Nullable(Int64)')))
        || ' of '
        || toString(toInt128(accurateCast(COALESCE(whole_table_rows, 0), 'Nullable(Int64)')))
        || ' rows that meet the condition: '
        || toDecimalString(toDecimal128(
          intDiv(toInt128(
            abs(toInt128(accurateCast(COALESCE(whole_table_rows_2, 0), 'Nullable(Int64)'))) * 200000
            +
              abs(toInt128(accurateCast(COALESCE(whole_table_rows, 0), 'Nullable(Int64)')))
          ),
            NULLIF(abs(toInt128(accurateCast(COALESCE(whole_table_rows, 0), 'Nullable(Int64)'))) * 2, 0)
          )
        , 3) / 1000, 3)
        || '%, outside the range of 75% to 100% [condition: amount > 0]\n'
      ELSE ''
    END AS message
  FROM whole_table_total
), failures AS (
  SELECT
    (SELECT message FROM positive_verdict)
    || (SELECT message FROM at_the_bound_verdict)
    || (SELECT message FROM web_only_verdict)
    || (SELECT message FROM friday_verdict)
    || (SELECT message FROM no_rows_verdict)
    || (SELECT message FROM never_met_verdict)
    || (SELECT message FROM whole_table_verdict) AS messages
)
SELECT
  throwIf(assumeNotNull((SELECT messages FROM failures)) != '', assumeNotNull((SELECT messages FROM failures))) AS rowcall;
