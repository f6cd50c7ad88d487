-- orders
--   positive (share): Share of rows by ts over 1 day that meet a condition, at least 80.5%
--   at-the-bound (share): Share of rows by ts over 1 day that meet a condition, from 80% to 80%
--   web-only (share): Share of rows by ts over 2 days that meet a condition, at most 90%
--   friday (share): Share of rows by ts over 1 day that meet a condition, at most 0%
--   no-rows (share): Share of rows by ts over 1 day that meet a condition, at least 1%
--   never-met (share): Share of rows by ts over 1 day that meet a condition, at least 1%
--   whole-table (share): Share of all rows that meet a condition, at least 75%
WITH bins AS (
  SELECT
    make_timestamptz(epoch_us("ts") - (epoch_us("ts") + 864000000000000000) % 86400000000) AS bin,
    count(*) AS rows_in_bin,
    count(*) FILTER (WHERE "amount" > 0) AS positive_in_bin,
    count(*) FILTER (WHERE "channel" = 'web') AS web_only_in_bin,
    count(*) FILTER (WHERE "channel" = 'web' AND "amount" > 0) AS web_only_in_bin_2,
    count(*) FILTER (WHERE "amount" < 0) AS friday_in_bin,
    count(*) FILTER (WHERE "amount" > 99) AS never_met_in_bin
  FROM "orders"
  WHERE "ts" >= now() + (-148) * INTERVAL '1 hour'
  GROUP BY bin
), days AS (
  SELECT
    CAST(date_trunc('day', bin AT TIME ZONE 'UTC') AS date) AS local_day,
    sum(rows_in_bin) AS rows_in_day,
    sum(positive_in_bin) AS positive_in_day,
    sum(web_only_in_bin) AS web_only_in_day,
    sum(web_only_in_bin_2) AS web_only_in_day_2,
    sum(friday_in_bin) AS friday_in_day,
    sum(never_met_in_bin) AS never_met_in_day
  FROM bins
  GROUP BY local_day
), positive_today AS (
  SELECT CAST(date_trunc('day', now() AT TIME ZONE 'UTC') AS date) AS local_today
), positive_days AS (
  SELECT local_today, 1 AS days_back
  FROM positive_today
), positive_window AS (
  SELECT
    CAST(
      CAST(
        COALESCE(
          sum(
            CASE
              WHEN
                local_today - CASE WHEN isfinite(local_day) THEN local_day END >= days_back
                AND local_today - CASE WHEN isfinite(local_day) THEN local_day END <= days_back + 0
              THEN rows_in_day
            END
          ),
          0
        )
      AS bigint)
    AS hugeint) AS all_rows,
    CAST(
      CAST(
        COALESCE(
          sum(
            CASE
              WHEN
                local_today - CASE WHEN isfinite(local_day) THEN local_day END >= days_back
                AND local_today - CASE WHEN isfinite(local_day) THEN local_day END <= days_back + 0
              THEN positive_in_day
            END
          ),
          0
        )
      AS bigint)
    AS hugeint) AS meeting_rows
  FROM days
  CROSS JOIN positive_days
), positive_verdict AS (
  SELECT
    CASE
      WHEN
        CAST(CAST(COALESCE(all_rows, 0) AS bigint) AS hugeint) > 0
        AND (CAST(CAST(COALESCE(meeting_rows, 0) AS bigint) AS hugeint) * 100) * 2
        <
          CAST(CAST(COALESCE(all_rows, 0) AS bigint) AS hugeint) * 161
      THEN
        '
rowcall check positive failed: Table ''orders'' has '
        || CAST(CAST(CAST(CAST(COALESCE(meeting_rows, 0) AS bigint) AS hugeint) AS bigint) AS varchar)
        || ' of '
        || CAST(CAST(CAST(CAST(COALESCE(all_rows, 0) AS bigint) AS hugeint) AS bigint) AS varchar)
        || ' rows in the 1-day window ending '
        || strftime(local_today + CAST(0 - days_back AS integer), '%Y-%m-%d')
        || ' that meet the condition: '
        || CAST(CAST(CAST(
          (
            abs(CAST(CAST(COALESCE(meeting_rows, 0) AS bigint) AS hugeint)) * 200000
            +
              abs(CAST(CAST(COALESCE(all_rows, 0) AS bigint) AS hugeint))
          )
          //
            NULLIF(abs(CAST(CAST(COALESCE(all_rows, 0) AS bigint) AS hugeint)) * 2, 0)
        AS bigint) * 0.001 AS decimal(38, 3)) AS varchar)
        || '%, outside the range of 80.5% to 100% [condition: amount > 0]
'
      ELSE ''
    END AS message
  FROM positive_window
  CROSS JOIN positive_days
), at_the_bound_today AS (
  SELECT CAST(date_trunc('day', now() AT TIME ZONE 'UTC') AS date) AS local_today
), at_the_bound_days AS (
  SELECT local_today, 1 AS days_back
  FROM at_the_bound_today
), at_the_bound_window AS (
  SELECT
    CAST(
      CAST(
        COALESCE(
          sum(
            CASE
              WHEN
                local_today - CASE WHEN isfinite(local_day) THEN local_day END >= days_back
                AND local_today - CASE WHEN isfinite(local_day) THEN local_day END <= days_back + 0
              THEN rows_in_day
            END
          ),
          0
        )
      AS bigint)
    AS hugeint) AS all_rows,
    CAST(
      CAST(
        COALESCE(
          sum(
            CASE
              WHEN
                local_today - CASE WHEN isfinite(local_day) THEN local_day END >= days_back
                AND local_today - CASE WHEN isfinite(local_day) THEN local_day END <= days_back + 0
              THEN positive_in_day
            END
          ),
          0
        )
      AS bigint)
    AS hugeint) AS meeting_rows
  FROM days
  CROSS JOIN at_the_bound_days
), at_the_bound_verdict AS (
  SELECT
    CASE
      WHEN
        CAST(CAST(COALESCE(all_rows, 0) AS bigint) AS hugeint) > 0
        AND (
          CAST(CAST(COALESCE(meeting_rows, 0) AS bigint) AS hugeint) * 100
          <
            CAST(CAST(COALESCE(all_rows, 0) AS bigint) AS hugeint) * 80
          OR CAST(CAST(COALESCE(meeting_rows, 0) AS bigint) AS hugeint) * 100
          >
            CAST(CAST(COALESCE(all_rows, 0) AS bigint) AS hugeint) * 80
        )
      THEN
        '
rowcall check at-the-bound failed: Table ''orders'' has '
        || CAST(CAST(CAST(CAST(COALESCE(meeting_rows, 0) AS bigint) AS hugeint) AS bigint) AS varchar)
        || ' of '
        || CAST(CAST(CAST(CAST(COALESCE(all_rows, 0) AS bigint) AS hugeint) AS bigint) AS varchar)
        || ' rows in the 1-day window ending '
        || strftime(local_today + CAST(0 - days_back AS integer), '%Y-%m-%d')
        || ' that meet the condition: '
        || CAST(CAST(CAST(
          (
            abs(CAST(CAST(COALESCE(meeting_rows, 0) AS bigint) AS hugeint)) * 200000
            +
              abs(CAST(CAST(COALESCE(all_rows, 0) AS bigint) AS hugeint))
          )
          //
            NULLIF(abs(CAST(CAST(COALESCE(all_rows, 0) AS bigint) AS hugeint)) * 2, 0)
        AS bigint) * 0.001 AS decimal(38, 3)) AS varchar)
        || '%, outside the range of 80% to 80% [condition: amount > 0]
'
      ELSE ''
    END AS message
  FROM at_the_bound_window
  CROSS JOIN at_the_bound_days
), web_only_today AS (
  SELECT CAST(date_trunc('day', now() AT TIME ZONE 'UTC') AS date) AS local_today
), web_only_days AS (
  SELECT local_today, 1 AS days_back
  FROM web_only_today
), web_only_window AS (
  SELECT
    CAST(
      CAST(
        COALESCE(
          sum(
            CASE
              WHEN
                local_today - CASE WHEN isfinite(local_day) THEN local_day END >= days_back
                AND local_today - CASE WHEN isfinite(local_day) THEN local_day END <= days_back + 1
              THEN web_only_in_day
            END
          ),
          0
        )
      AS bigint)
    AS hugeint) AS all_rows,
    CAST(
      CAST(
        COALESCE(
          sum(
            CASE
              WHEN
                local_today - CASE WHEN isfinite(local_day) THEN local_day END >= days_back
                AND local_today - CASE WHEN isfinite(local_day) THEN local_day END <= days_back + 1
              THEN web_only_in_day_2
            END
          ),
          0
        )
      AS bigint)
    AS hugeint) AS meeting_rows
  FROM days
  CROSS JOIN web_only_days
), web_only_verdict AS (
  SELECT
    CASE
      WHEN
        CAST(CAST(COALESCE(all_rows, 0) AS bigint) AS hugeint) > 0
        AND CAST(CAST(COALESCE(meeting_rows, 0) AS bigint) AS hugeint) * 100
        >
          CAST(CAST(COALESCE(all_rows, 0) AS bigint) AS hugeint) * 90
      THEN
        '
rowcall check web-only failed: Table ''orders'' has '
        || CAST(CAST(CAST(CAST(COALESCE(meeting_rows, 0) AS bigint) AS hugeint) AS bigint) AS varchar)
        || ' of '
        || CAST(CAST(CAST(CAST(COALESCE(all_rows, 0) AS bigint) AS hugeint) AS bigint) AS varchar)
        || ' rows in the 2-day window ending '
        || strftime(local_today + CAST(0 - days_back AS integer), '%Y-%m-%d')
        || ' that meet the condition: '
        || CAST(CAST(CAST(
          (
            abs(CAST(CAST(COALESCE(meeting_rows, 0) AS bigint) AS hugeint)) * 200000
            +
              abs(CAST(CAST(COALESCE(all_rows, 0) AS bigint) AS hugeint))
          )
          //
            NULLIF(abs(CAST(CAST(COALESCE(all_rows, 0) AS bigint) AS hugeint)) * 2, 0)
        AS bigint) * 0.001 AS decimal(38, 3)) AS varchar)
        || '%, outside the range of 0% to 90% [condition: amount > 0]'
        || ' [filter: channel == "web"]
'
      ELSE ''
    END AS message
  FROM web_only_window
  CROSS JOIN web_only_days
), friday_today AS (
  SELECT CAST(date_trunc('day', now() AT TIME ZONE 'UTC') AS date) AS local_today
), friday_days AS (
  SELECT
    local_today,
    CASE
      WHEN extract(isodow FROM local_today) = 7 THEN 2
      WHEN extract(isodow FROM local_today) = 1 THEN 3
      WHEN extract(isodow FROM local_today) = 2 THEN 4
      WHEN extract(isodow FROM local_today) = 3 THEN 5
      ELSE 1
    END AS days_back
  FROM friday_today
), friday_window AS (
  SELECT
    CAST(
      CAST(
        COALESCE(
          sum(
            CASE
              WHEN
                local_today - CASE WHEN isfinite(local_day) THEN local_day END >= days_back
                AND local_today - CASE WHEN isfinite(local_day) THEN local_day END <= days_back + 0
              THEN rows_in_day
            END
          ),
          0
        )
      AS bigint)
    AS hugeint) AS all_rows,
    CAST(
      CAST(
        COALESCE(
          sum(
            CASE
              WHEN
                local_today - CASE WHEN isfinite(local_day) THEN local_day END >= days_back
                AND local_today - CASE WHEN isfinite(local_day) THEN local_day END <= days_back + 0
              THEN friday_in_day
            END
          ),
          0
        )
      AS bigint)
    AS hugeint) AS meeting_rows
  FROM days
  CROSS JOIN friday_days
), friday_verdict AS (
  SELECT
    CASE
      WHEN
        CAST(CAST(COALESCE(all_rows, 0) AS bigint) AS hugeint) > 0
        AND CAST(CAST(COALESCE(meeting_rows, 0) AS bigint) AS hugeint) * 100
        >
          CAST(CAST(COALESCE(all_rows, 0) AS bigint) AS hugeint) * 0
      THEN
        '
rowcall check friday failed: Table ''orders'' has '
        || CAST(CAST(CAST(CAST(COALESCE(meeting_rows, 0) AS bigint) AS hugeint) AS bigint) AS varchar)
        || ' of '
        || CAST(CAST(CAST(CAST(COALESCE(all_rows, 0) AS bigint) AS hugeint) AS bigint) AS varchar)
        || ' rows in the 1-day window ending '
        || strftime(local_today + CAST(0 - days_back AS integer), '%Y-%m-%d')
        || ' that meet the condition: '
        || CAST(CAST(CAST(
          (
            abs(CAST(CAST(COALESCE(meeting_rows, 0) AS bigint) AS hugeint)) * 200000
            +
              abs(CAST(CAST(COALESCE(all_rows, 0) AS bigint) AS hugeint))
          )
          //
            NULLIF(abs(CAST(CAST(COALESCE(all_rows, 0) AS bigint) AS hugeint)) * 2, 0)
        AS bigint) * 0.001 AS decimal(38, 3)) AS varchar)
        || '%, outside the range of 0% to 0% [condition: amount < 0]
'
      ELSE ''
    END AS message
  FROM friday_window
  CROSS JOIN friday_days
), no_rows_today AS (
  SELECT
    CAST(date_trunc('day', (now() + (-48) * INTERVAL '1 hour') AT TIME ZONE 'UTC') AS date) AS local_today
), no_rows_days AS (
  SELECT local_today, 1 AS days_back
  FROM no_rows_today
), no_rows_window AS (
  SELECT
    CAST(
      CAST(
        COALESCE(
          sum(
            CASE
              WHEN
                local_today - CASE WHEN isfinite(local_day) THEN local_day END >= days_back
                AND local_today - CASE WHEN isfinite(local_day) THEN local_day END <= days_back + 0
              THEN rows_in_day
            END
          ),
          0
        )
      AS bigint)
    AS hugeint) AS all_rows,
    CAST(
      CAST(
        COALESCE(
          sum(
            CASE
              WHEN
                local_today - CASE WHEN isfinite(local_day) THEN local_day END >= days_back
                AND local_today - CASE WHEN isfinite(local_day) THEN local_day END <= days_back + 0
              THEN positive_in_day
            END
          ),
          0
        )
      AS bigint)
    AS hugeint) AS meeting_rows
  FROM days
  CROSS JOIN no_rows_days
), no_rows_verdict AS (
  SELECT
    CASE
      WHEN
        CAST(CAST(COALESCE(all_rows, 0) AS bigint) AS hugeint) > 0
        AND CAST(CAST(COALESCE(meeting_rows, 0) AS bigint) AS hugeint) * 100
        <
          CAST(CAST(COALESCE(all_rows, 0) AS bigint) AS hugeint) * 1
      THEN
        '
rowcall check no-rows failed: Table ''orders'' has '
        || CAST(CAST(CAST(CAST(COALESCE(meeting_rows, 0) AS bigint) AS hugeint) AS bigint) AS varchar)
        || ' of '
        || CAST(CAST(CAST(CAST(COALESCE(all_rows, 0) AS bigint) AS hugeint) AS bigint) AS varchar)
        || ' rows in the 1-day window ending '
        || strftime(local_today + CAST(0 - days_back AS integer), '%Y-%m-%d')
        || ' that meet the condition: '
        || CAST(CAST(CAST(
          (
            abs(CAST(CAST(COALESCE(meeting_rows, 0) AS bigint) AS hugeint)) * 200000
            +
              abs(CAST(CAST(COALESCE(all_rows, 0) AS bigint) AS hugeint))
          )
          //
            NULLIF(abs(CAST(CAST(COALESCE(all_rows, 0) AS bigint) AS hugeint)) * 2, 0)
        AS bigint) * 0.001 AS decimal(38, 3)) AS varchar)
        || '%, outside the range of 1% to 100% [condition: amount > 0]
'
      ELSE ''
    END AS message
  FROM no_rows_window
  CROSS JOIN no_rows_days
), never_met_today AS (
  SELECT CAST(date_trunc('day', now() AT TIME ZONE 'UTC') AS date) AS local_today
), never_met_days AS (
  SELECT local_today, 1 AS days_back
  FROM never_met_today
), never_met_window AS (
  SELECT
    CAST(
      CAST(
        COALESCE(
          sum(
            CASE
              WHEN
                local_today - CASE WHEN isfinite(local_day) THEN local_day END >= days_back
                AND local_today - CASE WHEN isfinite(local_day) THEN local_day END <= days_back + 0
              THEN rows_in_day
            END
          ),
          0
        )
      AS bigint)
    AS hugeint) AS all_rows,
    CAST(
      CAST(
        COALESCE(
          sum(
            CASE
              WHEN
                local_today - CASE WHEN isfinite(local_day) THEN local_day END >= days_back
                AND local_today - CASE WHEN isfinite(local_day) THEN local_day END <= days_back + 0
              THEN never_met_in_day
            END
          ),
          0
        )
      AS bigint)
    AS hugeint) AS meeting_rows
  FROM days
  CROSS JOIN never_met_days
), never_met_verdict AS (
  SELECT
    CASE
      WHEN
        CAST(CAST(COALESCE(all_rows, 0) AS bigint) AS hugeint) > 0
        AND CAST(CAST(COALESCE(meeting_rows, 0) AS bigint) AS hugeint) * 100
        <
          CAST(CAST(COALESCE(all_rows, 0) AS bigint) AS hugeint) * 1
      THEN
        '
rowcall check never-met failed: Table ''orders'' has '
        || CAST(CAST(CAST(CAST(COALESCE(meeting_rows, 0) AS bigint) AS hugeint) AS bigint) AS varchar)
        || ' of '
        || CAST(CAST(CAST(CAST(COALESCE(all_rows, 0) AS bigint) AS hugeint) AS bigint) AS varchar)
        || ' rows in the 1-day window ending '
        || strftime(local_today + CAST(0 - days_back AS integer), '%Y-%m-%d')
        || ' that meet the condition: '
        || CAST(CAST(CAST(
          (
            abs(CAST(CAST(COALESCE(meeting_rows, 0) AS bigint) AS hugeint)) * 200000
            +
              abs(CAST(CAST(COALESCE(all_rows, 0) AS bigint) AS hugeint))
          )
          //
            NULLIF(abs(CAST(CAST(COALESCE(all_rows, 0) AS bigint) AS hugeint)) * 2, 0)
        AS bigint) * 0.001 AS decimal(38, 3)) AS varchar)
        || '%, outside the range of 1% to 100% [condition: amount > 99]
'
      ELSE ''
    END AS message
  FROM never_met_window
  CROSS JOIN never_met_days
), whole_table_total AS (
  SELECT count(*) AS whole_table_rows, count(*) FILTER (WHERE "amount" > 0) AS whole_table_rows_2
  FROM "orders"
), whole_table_verdict AS (
  SELECT
    CASE
      WHEN
        CAST(CAST(COALESCE(whole_table_rows, 0) AS bigint) AS hugeint) > 0
        AND CAST(CAST(COALESCE(whole_table_rows_2, 0) AS bigint) AS hugeint) * 100
        <
          CAST(CAST(COALESCE(whole_table_rows, 0) AS bigint) AS hugeint) * 75
      THEN
        '
rowcall check whole-table failed: Table ''orders'' has '
        || CAST(CAST(CAST(CAST(COALESCE(whole_table_rows_2, 0) AS bigint) AS hugeint) AS bigint) AS varchar)
        || ' of '
        || CAST(CAST(CAST(CAST(COALESCE(whole_table_rows, 0) AS bigint) AS hugeint) AS bigint) AS varchar)
        || ' rows that meet the condition: '
        || CAST(CAST(CAST(
          (
            abs(CAST(CAST(COALESCE(whole_table_rows_2, 0) AS bigint) AS hugeint)) * 200000
            +
              abs(CAST(CAST(COALESCE(whole_table_rows, 0) AS bigint) AS hugeint))
          )
          //
            NULLIF(abs(CAST(CAST(COALESCE(whole_table_rows, 0) AS bigint) AS hugeint)) * 2, 0)
        AS bigint) * 0.001 AS decimal(38, 3)) AS varchar)
        || '%, outside the range of 75% to 100% [condition: amount > 0]
'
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
SELECT error(NULLIF((SELECT messages FROM failures), '')) AS rowcall;
