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
    CAST(TO_TIMESTAMP_TZ(DATE_PART(EPOCH_MICROSECOND, "TS")
    - MOD(DATE_PART(EPOCH_MICROSECOND, "TS") + 864000000000000000, 86400000000), 6) AS TIMESTAMP_TZ) AS bin,
    count(*) AS rows_in_bin,
    count(CASE WHEN "AMOUNT" > 0 THEN 1 END) AS positive_in_bin,
    count(CASE WHEN "CHANNEL" = 'web' THEN 1 END) AS web_only_in_bin,
    count(CASE WHEN "CHANNEL" = 'web' AND "AMOUNT" > 0 THEN 1 END) AS web_only_in_bin_2,
    count(CASE WHEN "AMOUNT" < 0 THEN 1 END) AS friday_in_bin,
    count(CASE WHEN "AMOUNT" > 99 THEN 1 END) AS never_met_in_bin
  FROM "ORDERS"
  WHERE "TS" >= CAST(DATEADD(hour, -148, CURRENT_TIMESTAMP()) AS TIMESTAMP_TZ)
  GROUP BY bin
), days AS (
  SELECT
    CAST(CONVERT_TIMEZONE('UTC', bin) AS DATE) AS local_day,
    sum(rows_in_bin) AS rows_in_day,
    sum(positive_in_bin) AS positive_in_day,
    sum(web_only_in_bin) AS web_only_in_day,
    sum(web_only_in_bin_2) AS web_only_in_day_2,
    sum(friday_in_bin) AS friday_in_day,
    sum(never_met_in_bin) AS never_met_in_day
  FROM bins
  GROUP BY local_day
), positive_today AS (
  SELECT CAST(CONVERT_TIMEZONE('UTC', CURRENT_TIMESTAMP()) AS DATE) AS local_today
), positive_days AS (
  SELECT local_today, 1 AS days_back
  FROM positive_today
), positive_window AS (
  SELECT
    CAST(
      COALESCE(
        sum(
          CASE
            WHEN
              DATEDIFF(DAY, CASE WHEN local_day IS NOT NULL THEN local_day END, local_today) >= days_back
              AND DATEDIFF(DAY, CASE WHEN local_day IS NOT NULL THEN local_day END, local_today) <= days_back + 0
            THEN rows_in_day
          END
        ),
        0
      )
    AS bigint) AS all_rows,
    CAST(
      COALESCE(
        sum(
          CASE
            WHEN
              DATEDIFF(DAY, CASE WHEN local_day IS NOT NULL THEN local_day END, local_today) >= days_back
              AND DATEDIFF(DAY, CASE WHEN local_day IS NOT NULL THEN local_day END, local_today) <= days_back + 0
            THEN positive_in_day
          END
        ),
        0
      )
    AS bigint) AS meeting_rows
  FROM days
  CROSS JOIN positive_days
), positive_verdict AS (
  SELECT
    CASE
      WHEN
        CAST(COALESCE(all_rows, 0) AS bigint) > 0
        AND (CAST(COALESCE(meeting_rows, 0) AS bigint) * 100) * 2 < CAST(COALESCE(all_rows, 0) AS bigint) * 161
      THEN
        '\nrowcall check positive failed: Table ''orders'' has '
        || CAST(CAST(CAST(COALESCE(meeting_rows, 0) AS bigint) AS bigint) AS varchar)
        || ' of '
        || CAST(CAST(CAST(COALESCE(all_rows, 0) AS bigint) AS bigint) AS varchar)
        || ' rows in the 1-day window ending '
        || TO_CHAR(CAST(DATEADD(DAY, 0 - days_back, local_today) AS DATE), 'YYYY-MM-DD')
        || ' that meet the condition: '
        || CAST(CAST(CAST(
          (
            (abs(CAST(COALESCE(meeting_rows, 0) AS bigint)) * 200000 + abs(CAST(COALESCE(all_rows, 0) AS bigint)))
          - MOD(
            abs(CAST(COALESCE(meeting_rows, 0) AS bigint)) * 200000 + abs(CAST(COALESCE(all_rows, 0) AS bigint))
          ,
            NULLIF(abs(CAST(COALESCE(all_rows, 0) AS bigint)) * 2, 0)
          )) /
            NULLIF(abs(CAST(COALESCE(all_rows, 0) AS bigint)) * 2, 0)
        AS bigint) * 0.001 AS decimal(38, 3)) AS varchar)
        || '%, outside the range of 80.5% to 100% [condition: amount > 0]\n'
      ELSE ''
    END AS message
  FROM positive_window
  CROSS JOIN positive_days
), at_the_bound_today AS (
  SELECT CAST(CONVERT_TIMEZONE('UTC', CURRENT_TIMESTAMP()) AS DATE) AS local_today
), at_the_bound_days AS (
  SELECT local_today, 1 AS days_back
  FROM at_the_bound_today
), at_the_bound_window AS (
  SELECT
    CAST(
      COALESCE(
        sum(
          CASE
            WHEN
              DATEDIFF(DAY, CASE WHEN local_day IS NOT NULL THEN local_day END, local_today) >= days_back
              AND DATEDIFF(DAY, CASE WHEN local_day IS NOT NULL THEN local_day END, local_today) <= days_back + 0
            THEN rows_in_day
          END
        ),
        0
      )
    AS bigint) AS all_rows,
    CAST(
      COALESCE(
        sum(
          CASE
            WHEN
              DATEDIFF(DAY, CASE WHEN local_day IS NOT NULL THEN local_day END, local_today) >= days_back
              AND DATEDIFF(DAY, CASE WHEN local_day IS NOT NULL THEN local_day END, local_today) <= days_back + 0
            THEN positive_in_day
          END
        ),
        0
      )
    AS bigint) AS meeting_rows
  FROM days
  CROSS JOIN at_the_bound_days
), at_the_bound_verdict AS (
  SELECT
    CASE
      WHEN
        CAST(COALESCE(all_rows, 0) AS bigint) > 0
        AND (
          CAST(COALESCE(meeting_rows, 0) AS bigint) * 100 < CAST(COALESCE(all_rows, 0) AS bigint) * 80
          OR CAST(COALESCE(meeting_rows, 0) AS bigint) * 100 > CAST(COALESCE(all_rows, 0) AS bigint) * 80
        )
      THEN
        '\nrowcall check at-the-bound failed: Table ''orders'' has '
        || CAST(CAST(CAST(COALESCE(meeting_rows, 0) AS bigint) AS bigint) AS varchar)
        || ' of '
        || CAST(CAST(CAST(COALESCE(all_rows, 0) AS bigint) AS bigint) AS varchar)
        || ' rows in the 1-day window ending '
        || TO_CHAR(CAST(DATEADD(DAY, 0 - days_back, local_today) AS DATE), 'YYYY-MM-DD')
        || ' that meet the condition: '
        || CAST(CAST(CAST(
          (
            (abs(CAST(COALESCE(meeting_rows, 0) AS bigint)) * 200000 + abs(CAST(COALESCE(all_rows, 0) AS bigint)))
          - MOD(
            abs(CAST(COALESCE(meeting_rows, 0) AS bigint)) * 200000 + abs(CAST(COALESCE(all_rows, 0) AS bigint))
          ,
            NULLIF(abs(CAST(COALESCE(all_rows, 0) AS bigint)) * 2, 0)
          )) /
            NULLIF(abs(CAST(COALESCE(all_rows, 0) AS bigint)) * 2, 0)
        AS bigint) * 0.001 AS decimal(38, 3)) AS varchar)
        || '%, outside the range of 80% to 80% [condition: amount > 0]\n'
      ELSE ''
    END AS message
  FROM at_the_bound_window
  CROSS JOIN at_the_bound_days
), web_only_today AS (
  SELECT CAST(CONVERT_TIMEZONE('UTC', CURRENT_TIMESTAMP()) AS DATE) AS local_today
), web_only_days AS (
  SELECT local_today, 1 AS days_back
  FROM web_only_today
), web_only_window AS (
  SELECT
    CAST(
      COALESCE(
        sum(
          CASE
            WHEN
              DATEDIFF(DAY, CASE WHEN local_day IS NOT NULL THEN local_day END, local_today) >= days_back
              AND DATEDIFF(DAY, CASE WHEN local_day IS NOT NULL THEN local_day END, local_today) <= days_back + 1
            THEN web_only_in_day
          END
        ),
        0
      )
    AS bigint) AS all_rows,
    CAST(
      COALESCE(
        sum(
          CASE
            WHEN
              DATEDIFF(DAY, CASE WHEN local_day IS NOT NULL THEN local_day END, local_today) >= days_back
              AND DATEDIFF(DAY, CASE WHEN local_day IS NOT NULL THEN local_day END, local_today) <= days_back + 1
            THEN web_only_in_day_2
          END
        ),
        0
      )
    AS bigint) AS meeting_rows
  FROM days
  CROSS JOIN web_only_days
), web_only_verdict AS (
  SELECT
    CASE
      WHEN
        CAST(COALESCE(all_rows, 0) AS bigint) > 0
        AND CAST(COALESCE(meeting_rows, 0) AS bigint) * 100 > CAST(COALESCE(all_rows, 0) AS bigint) * 90
      THEN
        '\nrowcall check web-only failed: Table ''orders'' has '
        || CAST(CAST(CAST(COALESCE(meeting_rows, 0) AS bigint) AS bigint) AS varchar)
        || ' of '
        || CAST(CAST(CAST(COALESCE(all_rows, 0) AS bigint) AS bigint) AS varchar)
        || ' rows in the 2-day window ending '
        || TO_CHAR(CAST(DATEADD(DAY, 0 - days_back, local_today) AS DATE), 'YYYY-MM-DD')
        || ' that meet the condition: '
        || CAST(CAST(CAST(
          (
            (abs(CAST(COALESCE(meeting_rows, 0) AS bigint)) * 200000 + abs(CAST(COALESCE(all_rows, 0) AS bigint)))
          - MOD(
            abs(CAST(COALESCE(meeting_rows, 0) AS bigint)) * 200000 + abs(CAST(COALESCE(all_rows, 0) AS bigint))
          ,
            NULLIF(abs(CAST(COALESCE(all_rows, 0) AS bigint)) * 2, 0)
          )) /
            NULLIF(abs(CAST(COALESCE(all_rows, 0) AS bigint)) * 2, 0)
        AS bigint) * 0.001 AS decimal(38, 3)) AS varchar)
        || '%, outside the range of 0% to 90% [condition: amount > 0]'
        || ' [filter: channel == "web"]\n'
      ELSE ''
    END AS message
  FROM web_only_window
  CROSS JOIN web_only_days
), friday_today AS (
  SELECT CAST(CONVERT_TIMEZONE('UTC', CURRENT_TIMESTAMP()) AS DATE) AS local_today
), friday_days AS (
  SELECT
    local_today,
    CASE
      WHEN DAYOFWEEKISO(local_today) = 7 THEN 2
      WHEN DAYOFWEEKISO(local_today) = 1 THEN 3
      WHEN DAYOFWEEKISO(local_today) = 2 THEN 4
      WHEN DAYOFWEEKISO(local_today) = 3 THEN 5
      ELSE 1
    END AS days_back
  FROM friday_today
), friday_window AS (
  SELECT
    CAST(
      COALESCE(
        sum(
          CASE
            WHEN
              DATEDIFF(DAY, CASE WHEN local_day IS NOT NULL THEN local_day END, local_today) >= days_back
              AND DATEDIFF(DAY, CASE WHEN local_day IS NOT NULL THEN local_day END, local_today) <= days_back + 0
            THEN rows_in_day
          END
        ),
        0
      )
    AS bigint) AS all_rows,
    CAST(
      COALESCE(
        sum(
          CASE
            WHEN
              DATEDIFF(DAY, CASE WHEN local_day IS NOT NULL THEN local_day END, local_today) >= days_back
              AND DATEDIFF(DAY, CASE WHEN local_day IS NOT NULL THEN local_day END, local_today) <= days_back + 0
            THEN friday_in_day
          END
        ),
        0
      )
    AS bigint) AS meeting_rows
  FROM days
  CROSS JOIN friday_days
), friday_verdict AS (
  SELECT
    CASE
      WHEN
        CAST(COALESCE(all_rows, 0) AS bigint) > 0
        AND CAST(COALESCE(meeting_rows, 0) AS bigint) * 100 > CAST(COALESCE(all_rows, 0) AS bigint) * 0
      THEN
        '\nrowcall check friday failed: Table ''orders'' has '
        || CAST(CAST(CAST(COALESCE(meeting_rows, 0) AS bigint) AS bigint) AS varchar)
        || ' of '
        || CAST(CAST(CAST(COALESCE(all_rows, 0) AS bigint) AS bigint) AS varchar)
        || ' rows in the 1-day window ending '
        || TO_CHAR(CAST(DATEADD(DAY, 0 - days_back, local_today) AS DATE), 'YYYY-MM-DD')
        || ' that meet the condition: '
        || CAST(CAST(CAST(
          (
            (abs(CAST(COALESCE(meeting_rows, 0) AS bigint)) * 200000 + abs(CAST(COALESCE(all_rows, 0) AS bigint)))
          - MOD(
            abs(CAST(COALESCE(meeting_rows, 0) AS bigint)) * 200000 + abs(CAST(COALESCE(all_rows, 0) AS bigint))
          ,
            NULLIF(abs(CAST(COALESCE(all_rows, 0) AS bigint)) * 2, 0)
          )) /
            NULLIF(abs(CAST(COALESCE(all_rows, 0) AS bigint)) * 2, 0)
        AS bigint) * 0.001 AS decimal(38, 3)) AS varchar)
        || '%, outside the range of 0% to 0% [condition: amount < 0]\n'
      ELSE ''
    END AS message
  FROM friday_window
  CROSS JOIN friday_days
), no_rows_today AS (
  SELECT
    CAST(CONVERT_TIMEZONE('UTC', CAST(DATEADD(hour, -48, CURRENT_TIMESTAMP()) AS TIMESTAMP_TZ)) AS DATE) AS local_today
), no_rows_days AS (
  SELECT local_today, 1 AS days_back
  FROM no_rows_today
), no_rows_window AS (
  SELECT
    CAST(
      COALESCE(
        sum(
          CASE
            WHEN
              DATEDIFF(DAY, CASE WHEN local_day IS NOT NULL THEN local_day END, local_today) >= days_back
              AND DATEDIFF(DAY, CASE WHEN local_day IS NOT NULL THEN local_day END, local_today) <= days_back + 0
            THEN rows_in_day
          END
        ),
        0
      )
    AS bigint) AS all_rows,
    CAST(
      COALESCE(
        sum(
          CASE
            WHEN
              DATEDIFF(DAY, CASE WHEN local_day IS NOT NULL THEN local_day END, local_today) >= days_back
              AND DATEDIFF(DAY, CASE WHEN local_day IS NOT NULL THEN local_day END, local_today) <= days_back + 0
            THEN positive_in_day
          END
        ),
        0
      )
    AS bigint) AS meeting_rows
  FROM days
  CROSS JOIN no_rows_days
), no_rows_verdict AS (
  SELECT
    CASE
      WHEN
        CAST(COALESCE(all_rows, 0) AS bigint) > 0
        AND CAST(COALESCE(meeting_rows, 0) AS bigint) * 100 < CAST(COALESCE(all_rows, 0) AS bigint) * 1
      THEN
        '\nrowcall check no-rows failed: Table ''orders'' has '
        || CAST(CAST(CAST(COALESCE(meeting_rows, 0) AS bigint) AS bigint) AS varchar)
        || ' of '
        || CAST(CAST(CAST(COALESCE(all_rows, 0) AS bigint) AS bigint) AS varchar)
        || ' rows in the 1-day window ending '
        || TO_CHAR(CAST(DATEADD(DAY, 0 - days_back, local_today) AS DATE), 'YYYY-MM-DD')
        || ' that meet the condition: '
        || CAST(CAST(CAST(
          (
            (abs(CAST(COALESCE(meeting_rows, 0) AS bigint)) * 200000 + abs(CAST(COALESCE(all_rows, 0) AS bigint)))
          - MOD(
            abs(CAST(COALESCE(meeting_rows, 0) AS bigint)) * 200000 + abs(CAST(COALESCE(all_rows, 0) AS bigint))
          ,
            NULLIF(abs(CAST(COALESCE(all_rows, 0) AS bigint)) * 2, 0)
          )) /
            NULLIF(abs(CAST(COALESCE(all_rows, 0) AS bigint)) * 2, 0)
        AS bigint) * 0.001 AS decimal(38, 3)) AS varchar)
        || '%, outside the range of 1% to 100% [condition: amount > 0]\n'
      ELSE ''
    END AS message
  FROM no_rows_window
  CROSS JOIN no_rows_days
), never_met_today AS (
  SELECT CAST(CONVERT_TIMEZONE('UTC', CURRENT_TIMESTAMP()) AS DATE) AS local_today
), never_met_days AS (
  SELECT local_today, 1 AS days_back
  FROM never_met_today
), never_met_window AS (
  SELECT
    CAST(
      COALESCE(
        sum(
          CASE
            WHEN
              DATEDIFF(DAY, CASE WHEN local_day IS NOT NULL THEN local_day END, local_today) >= days_back
              AND DATEDIFF(DAY, CASE WHEN local_day IS NOT NULL THEN local_day END, local_today) <= days_back + 0
            THEN rows_in_day
          END
        ),
        0
      )
    AS bigint) AS all_rows,
    CAST(
      COALESCE(
        sum(
          CASE
            WHEN
              DATEDIFF(DAY, CASE WHEN local_day IS NOT NULL THEN local_day END, local_today) >= days_back
              AND DATEDIFF(DAY, CASE WHEN local_day IS NOT NULL THEN local_day END, local_today) <= days_back + 0
            THEN never_met_in_day
          END
        ),
        0
      )
    AS bigint) AS meeting_rows
  FROM days
  CROSS JOIN never_met_days
), never_met_verdict AS (
  SELECT
    CASE
      WHEN
        CAST(COALESCE(all_rows, 0) AS bigint) > 0
        AND CAST(COALESCE(meeting_rows, 0) AS bigint) * 100 < CAST(COALESCE(all_rows, 0) AS bigint) * 1
      THEN
        '\nrowcall check never-met failed: Table ''orders'' has '
        || CAST(CAST(CAST(COALESCE(meeting_rows, 0) AS bigint) AS bigint) AS varchar)
        || ' of '
        || CAST(CAST(CAST(COALESCE(all_rows, 0) AS bigint) AS bigint) AS varchar)
        || ' rows in the 1-day window ending '
        || TO_CHAR(CAST(DATEADD(DAY, 0 - days_back, local_today) AS DATE), 'YYYY-MM-DD')
        || ' that meet the condition: '
        || CAST(CAST(CAST(
          (
            (abs(CAST(COALESCE(meeting_rows, 0) AS bigint)) * 200000 + abs(CAST(COALESCE(all_rows, 0) AS bigint)))
          - MOD(
            abs(CAST(COALESCE(meeting_rows, 0) AS bigint)) * 200000 + abs(CAST(COALESCE(all_rows, 0) AS bigint))
          ,
            NULLIF(abs(CAST(COALESCE(all_rows, 0) AS bigint)) * 2, 0)
          )) /
            NULLIF(abs(CAST(COALESCE(all_rows, 0) AS bigint)) * 2, 0)
        AS bigint) * 0.001 AS decimal(38, 3)) AS varchar)
        || '%, outside the range of 1% to 100% [condition: amount > 99]\n'
      ELSE ''
    END AS message
  FROM never_met_window
  CROSS JOIN never_met_days
), whole_table_total AS (
  SELECT count(*) AS whole_table_rows, count(CASE WHEN "AMOUNT" > 0 THEN 1 END) AS whole_table_rows_2
  FROM "ORDERS"
), whole_table_verdict AS (
  SELECT
    CASE
      WHEN
        CAST(COALESCE(whole_table_rows, 0) AS bigint) > 0
        AND CAST(COALESCE(whole_table_rows_2, 0) AS bigint) * 100
        < CAST(COALESCE(whole_table_rows, 0) AS bigint) * 75
      THEN
        '\nrowcall check whole-table failed: Table ''orders'' has '
        || CAST(CAST(CAST(COALESCE(whole_table_rows_2, 0) AS bigint) AS bigint) AS varchar)
        || ' of '
        || CAST(CAST(CAST(COALESCE(whole_table_rows, 0) AS bigint) AS bigint) AS varchar)
        || ' rows that meet the condition: '
        || CAST(CAST(CAST(
          (
            (
              abs(CAST(COALESCE(whole_table_rows_2, 0) AS bigint)) * 200000
              + abs(CAST(COALESCE(whole_table_rows, 0) AS bigint))
            )
          - MOD(
            abs(CAST(COALESCE(whole_table_rows_2, 0) AS bigint)) * 200000
            + abs(CAST(COALESCE(whole_table_rows, 0) AS bigint))
          ,
            NULLIF(abs(CAST(COALESCE(whole_table_rows, 0) AS bigint)) * 2, 0)
          )) /
            NULLIF(abs(CAST(COALESCE(whole_table_rows, 0) AS bigint)) * 2, 0)
        AS bigint) * 0.001 AS decimal(38, 3)) AS varchar)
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
SELECT CAST(COALESCE(NULLIF((SELECT messages FROM failures), ''), '0') AS integer) AS rowcall;
