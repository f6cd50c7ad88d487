-- orders
--   web-orders-per-day (time_distribution_size): Daily rows by ts, at least 2
--   daily-change (volumetric): Rows by ts over 1 day, with a change of at most 100%
--   weekday (weekday_median): A day’s rows by ts, within 40% of that weekday’s median over 2 weeks
--   shop-is-fresh (freshness): Age of the newest ts, at most 1d
--   web-orders (volumetric): Row count over 1 day, at most 3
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
    count(CASE WHEN "CHANNEL" = 'web' AND NOT "IS_TEST" THEN 1 END) AS web_orders_per_day_in_bin,
    count(*) AS rows_in_bin
  FROM "ORDERS"
  WHERE "TS" >= CAST(DATEADD(hour, -388, CURRENT_TIMESTAMP()) AS TIMESTAMP_TZ)
  GROUP BY bin
), day_numbers AS (
  SELECT CAST(value AS BIGINT) AS n FROM TABLE(FLATTEN(INPUT => ARRAY_GENERATE_RANGE(0, 9)))
), days AS (
  SELECT
    CAST(CONVERT_TIMEZONE('Europe/Paris', bin) AS DATE) AS local_day,
    sum(web_orders_per_day_in_bin) AS web_orders_per_day_in_day,
    sum(rows_in_bin) AS rows_in_day
  FROM bins
  GROUP BY local_day
  UNION ALL
  SELECT
    DATEADD(DAY, n,
      DATEADD(DAY, -9, CAST(CONVERT_TIMEZONE('Europe/Paris', CURRENT_TIMESTAMP()) AS DATE))
    ),
    NULL,
    NULL
  FROM day_numbers -- every day, so that one with no rows is judged too
), web_orders_per_day_end AS (
  SELECT CAST(CONVERT_TIMEZONE('Europe/Paris', CURRENT_TIMESTAMP()) AS DATE) AS range_end
), web_orders_per_day_segments AS (
  SELECT
    local_day AS segment,
    sum(
      CASE
        WHEN
          web_orders_per_day_in_day > 0
          AND local_day IS NOT NULL
          AND local_day >= DATEADD(DAY, -7, range_end)
          AND local_day < range_end
        THEN web_orders_per_day_in_day
      END
    ) AS records,
    count(CASE WHEN
      local_day IS NOT NULL AND local_day >= DATEADD(DAY, -7, range_end) AND local_day < range_end
    THEN 1 END) AS periods
  FROM days
  CROSS JOIN web_orders_per_day_end
  GROUP BY segment
), web_orders_per_day_named AS (
  SELECT
    segment,
    records,
    periods,
    row_number() OVER (ORDER BY CASE WHEN records < 2 THEN segment END DESC NULLS LAST) AS place,
    CASE
      WHEN records < 2 THEN
        TO_CHAR(CAST(segment AS DATE), 'YYYY-MM-DD')
        || ' has '
        || CAST(CAST(records AS bigint) AS varchar)
        || ' (short)'
    END AS named
  FROM web_orders_per_day_segments
), web_orders_per_day_tally AS (
  SELECT
    CAST(count(CASE WHEN records IS NOT NULL THEN 1 END) AS bigint) AS judged,
    CAST(count(CASE WHEN COALESCE(records < 2, FALSE) THEN 1 END) AS bigint) AS failing,
    count(CASE WHEN periods > 0 THEN 1 END) AS due,
    COALESCE(max(CASE WHEN place = 1 THEN named END), '')
    || COALESCE(', ' || max(CASE WHEN place = 2 THEN named END), '')
    || COALESCE(', ' || max(CASE WHEN place = 3 THEN named END), '') AS newest_failing
  FROM web_orders_per_day_named
), web_orders_per_day_verdict AS (
  SELECT
    CASE
      WHEN failing > 0 OR (judged = 0 AND due > 0) THEN
        '\nrowcall check web-orders-per-day failed: '
        || CASE
          WHEN failing > 0 THEN
            'For the field ''ts'', '
            || CAST(CAST(CAST(
              ((abs(failing) * 200000 + abs(judged)) - MOD(abs(failing) * 200000 + abs(judged), NULLIF(abs(judged) * 2, 0))) / NULLIF(abs(judged) * 2, 0)
            AS bigint) * 0.001 AS decimal(38, 3)) AS varchar)
            || '% of the Daily time segments have record counts outside the range of 2 to infinity'
          ELSE
            'For the field ''ts'', ' || 'no Daily time segment has any rows, outside the range of 2 to infinity'
        END
        || ' [filter: channel == "web" && !is_test]\n'
        || CASE
          WHEN failing > 0 THEN
            'rowcall check web-orders-per-day segments: '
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
  FROM web_orders_per_day_tally
), daily_change_today AS (
  SELECT CAST(CONVERT_TIMEZONE('Europe/Paris', CURRENT_TIMESTAMP()) AS DATE) AS local_today
), daily_change_days AS (
  SELECT local_today, 1 AS current_0_end, 2 AS previous_0_end
  FROM daily_change_today
), daily_change_windows AS (
  SELECT
    CAST(
      COALESCE(
        sum(
          CASE
            WHEN
              DATEDIFF(DAY, CASE WHEN local_day IS NOT NULL THEN local_day END, local_today) >= current_0_end
              AND DATEDIFF(DAY, CASE WHEN local_day IS NOT NULL THEN local_day END, local_today) <= current_0_end + 0
            THEN rows_in_day
          END
        ),
        0
      )
    AS bigint) AS current_0_rows,
    CAST(
      COALESCE(
        sum(
          CASE
            WHEN
              DATEDIFF(DAY, CASE WHEN local_day IS NOT NULL THEN local_day END, local_today) >= previous_0_end
              AND DATEDIFF(DAY, CASE WHEN local_day IS NOT NULL THEN local_day END, local_today) <= previous_0_end + 0
            THEN rows_in_day
          END
        ),
        0
      )
    AS bigint) AS previous_0_rows
  FROM days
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
        || CAST(CAST(current_0_rows AS bigint) AS varchar)
        || ' rows in the 1-day window ending '
        || TO_CHAR(CAST(DATEADD(DAY, 0 - current_0_end, local_today) AS DATE), 'YYYY-MM-DD')
        || ', against '
        || CAST(CAST(previous_0_rows AS bigint) AS varchar)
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
            || CAST(CAST(CAST(
              (
                (abs(current_0_rows - previous_0_rows) * 200000 + abs(previous_0_rows))
              - MOD(
                abs(current_0_rows - previous_0_rows) * 200000 + abs(previous_0_rows)
              , NULLIF(abs(previous_0_rows) * 2, 0))) / NULLIF(abs(previous_0_rows) * 2, 0)
            AS bigint) * 0.001 AS decimal(38, 3)) AS varchar)
        END
        || '%, outside the range of -infinity to 100%\n'
      ELSE ''
    END AS message
  FROM daily_change_windows
  CROSS JOIN daily_change_days
), weekday_today AS (
  SELECT CAST(CONVERT_TIMEZONE('Europe/Paris', CURRENT_TIMESTAMP()) AS DATE) AS local_today
), weekday_days AS (
  SELECT local_today, 1 AS days_back, 7 AS week_back
  FROM weekday_today
), weekday_aged AS (
  SELECT
    DATEDIFF(DAY, CASE WHEN local_day IS NOT NULL THEN local_day END, DATEADD(DAY, 0 - days_back, local_today)) AS days_before,
    rows_in_day AS period_rows,
    CASE
      WHEN DAYOFWEEKISO(local_day) = DAYOFWEEKISO(DATEADD(DAY, 0 - days_back, local_today)) THEN 1
      ELSE 0
    END AS is_alike
  FROM days
  CROSS JOIN weekday_days
), weekday_weekdays AS (
  SELECT
    CAST(COALESCE(sum(CASE WHEN days_before = 0 THEN period_rows END), 0) AS bigint) AS day_rows,
    CAST(
      COALESCE(
        sum(CASE WHEN days_before >= 0 AND days_before <= week_back - days_back THEN period_rows END), 0
      )
    AS bigint) AS recent_rows,
    CAST(
      COALESCE(sum(CASE WHEN days_before >= 8 AND days_before <= 14 THEN period_rows END), 0)
    AS bigint) AS earlier_rows,
    max(CASE WHEN days_before <= 14 AND is_alike = 1 AND period_rows <> 0 THEN days_before END) AS first_with_rows,
    CAST(COALESCE(sum(CASE WHEN days_before = 7 THEN period_rows END), 0) AS bigint) AS rows_of_week_1,
    CAST(COALESCE(sum(CASE WHEN days_before = 14 THEN period_rows END), 0) AS bigint) AS rows_of_week_2
  FROM weekday_aged
  CROSS JOIN weekday_days
), weekday_baseline AS (
  SELECT
    day_rows,
    recent_rows,
    earlier_rows,
    DATEADD(DAY, 0 - days_back, local_today) AS judged_day,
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
    CAST(GET(ARRAY_SORT(ARRAY_CONSTRUCT_COMPACT(week_1, week_2)), CAST(
      ((greatest(weeks_known, 1) + 1) - MOD(greatest(weeks_known, 1) + 1, 2)) / 2
    AS INTEGER) - 1) AS BIGINT)
    +
      CAST(GET(ARRAY_SORT(ARRAY_CONSTRUCT_COMPACT(week_1, week_2)), CAST(
        ((greatest(weeks_known, 1) + 2) - MOD(greatest(weeks_known, 1) + 2, 2)) / 2
      AS INTEGER) - 1) AS BIGINT) AS twice_median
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
            || CAST(CAST(day_rows AS bigint) AS varchar)
            || ' rows on '
            || TO_CHAR(CAST(judged_day AS DATE), 'YYYY-MM-DD')
            || ', against a median of '
            || CAST(CAST((twice_median - MOD(twice_median, 2)) / 2 AS bigint) AS varchar)
            || CASE WHEN MOD(twice_median, 2) = 0 THEN '' ELSE '.5' END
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
                || CAST(CAST(CAST(
                  (
                    (abs(day_rows * 2 - twice_median) * 200000 + abs(twice_median))
                  - MOD(
                    abs(day_rows * 2 - twice_median) * 200000 + abs(twice_median)
                  , NULLIF(abs(twice_median) * 2, 0))) / NULLIF(abs(twice_median) * 2, 0)
                AS bigint) * 0.001 AS decimal(38, 3)) AS varchar)
            END
            || '%, outside the limit of 40%'
          ELSE
            'Table ''orders'' has '
            || CAST(CAST(day_rows AS bigint) AS varchar)
            || ' rows on '
            || TO_CHAR(CAST(judged_day AS DATE), 'YYYY-MM-DD')
            || ', and none in the 6 days before it'
        END
        || '\n'
      ELSE ''
    END AS message
  FROM weekday_median
), shop_is_fresh_newest AS (
  SELECT max("TS") AS newest
  FROM "ORDERS"
  WHERE "TS" <= CAST(DATEADD(minute, 5, CURRENT_TIMESTAMP()) AS TIMESTAMP_TZ) AND "CHANNEL" = 'shop'
), shop_is_fresh_verdict AS (
  SELECT
    CASE
      WHEN
        CASE WHEN newest IS NOT NULL THEN newest END IS NULL
        OR CASE WHEN newest IS NOT NULL THEN newest END <
          CAST(DATEADD(hour, -24, CURRENT_TIMESTAMP()) AS TIMESTAMP_TZ)
      THEN
        '\nrowcall check shop-is-fresh failed: '
        || CASE
          WHEN
            CASE WHEN newest IS NOT NULL THEN newest END IS NULL
          THEN
            'Table ''orders'' is stale: no row has a usable ''ts'''
          ELSE
            'Table ''orders'' is stale: its newest ''ts'' is '
            || TO_CHAR(CONVERT_TIMEZONE('UTC', CASE WHEN newest IS NOT NULL THEN newest END), 'YYYY-MM-DD HH24:MI:SS')
            || ' UTC, more than 1d ago'
        END
        || ' [filter: channel = ''shop'']\n'
      ELSE ''
    END AS message
  FROM shop_is_fresh_newest
), web_orders_total AS (
  SELECT count(*) AS web_orders_rows
  FROM "ORDERS"
  WHERE "CHANNEL" = 'web'
), web_orders_verdict AS (
  SELECT
    CASE
      WHEN CAST(COALESCE(web_orders_rows, 0) AS bigint) > 3 THEN
        '\nrowcall check web-orders failed: Table ''orders'' has '
        || CAST(CAST(CAST(COALESCE(web_orders_rows, 0) AS bigint) AS bigint) AS varchar)
        || ' rows on '
        || TO_CHAR(CAST(CAST(CONVERT_TIMEZONE('UTC', CURRENT_TIMESTAMP()) AS DATE) AS DATE), 'YYYY-MM-DD')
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
SELECT CAST(COALESCE(NULLIF((SELECT messages FROM failures), ''), '0') AS integer) AS rowcall;
