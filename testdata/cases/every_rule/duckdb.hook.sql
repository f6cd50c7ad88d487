-- orders
--   web-orders-per-day (time_distribution_size): Daily rows by ts, at least 2
--   daily-change (volumetric): Rows by ts over 1 day, with a change of at most 100%
--   weekday (weekday_median): A day’s rows by ts, within 40% of that weekday’s median over 2 weeks
--   shop-is-fresh (freshness): Age of the newest ts, at most 1d
--   web-orders (volumetric): Row count over 1 day, at most 3
WITH bins AS (
  SELECT
    CASE
      WHEN "ts" >= TIMESTAMPTZ '1970-01-02 00:00:00+00:00' THEN
        make_timestamptz(epoch_us("ts") - (epoch_us("ts") + 864000000000000000) % 3600000000)
      ELSE make_timestamptz(epoch_us("ts") - (epoch_us("ts") + 864000000000000000) % 1000000)
    END AS bin,
    count(*) FILTER (WHERE "channel" = 'web' AND NOT "is_test") AS web_orders_per_day_in_bin,
    count(*) AS rows_in_bin
  FROM "orders"
  WHERE "ts" >= now() + (-388) * INTERVAL '1 hour'
  GROUP BY bin
), day_numbers AS (
  SELECT unnest(range(9)) AS n
), days AS (
  SELECT
    CAST(date_trunc('day', bin AT TIME ZONE 'Europe/Paris') AS date) AS local_day,
    sum(web_orders_per_day_in_bin) AS web_orders_per_day_in_day,
    sum(rows_in_bin) AS rows_in_day
  FROM bins
  GROUP BY local_day
  UNION ALL
  SELECT
    (CAST(date_trunc('day', now() AT TIME ZONE 'Europe/Paris') AS date) + CAST(-9 AS integer))
    + CAST(n AS integer),
    NULL,
    NULL
  FROM day_numbers -- every day, so that one with no rows is judged too
), web_orders_per_day_end AS (
  SELECT CAST(date_trunc('day', now() AT TIME ZONE 'Europe/Paris') AS date) AS range_end
), web_orders_per_day_segments AS (
  SELECT
    local_day AS segment,
    sum(
      CASE
        WHEN
          web_orders_per_day_in_day > 0
          AND isfinite(local_day)
          AND local_day >= range_end + CAST(-7 AS integer)
          AND local_day < range_end
        THEN web_orders_per_day_in_day
      END
    ) AS records,
    count(*) FILTER (WHERE
      isfinite(local_day) AND local_day >= range_end + CAST(-7 AS integer) AND local_day < range_end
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
    CASE
      WHEN records < 2 THEN
        strftime(segment, '%Y-%m-%d') || ' has ' || CAST(CAST(records AS bigint) AS varchar) || ' (short)'
    END AS named
  FROM web_orders_per_day_segments
), web_orders_per_day_tally AS (
  SELECT
    CAST(CAST(count(*) FILTER (WHERE records IS NOT NULL) AS bigint) AS hugeint) AS judged,
    CAST(CAST(count(*) FILTER (WHERE COALESCE(records < 2, FALSE)) AS bigint) AS hugeint) AS failing,
    count(*) FILTER (WHERE periods > 0) AS due,
    COALESCE(max(CASE WHEN place = 1 THEN named END), '')
    || COALESCE(', ' || max(CASE WHEN place = 2 THEN named END), '')
    || COALESCE(', ' || max(CASE WHEN place = 3 THEN named END), '') AS newest_failing
  FROM web_orders_per_day_named
), web_orders_per_day_verdict AS (
  SELECT
    CASE
      WHEN failing > 0 OR (judged = 0 AND due > 0) THEN
        '
rowcall check web-orders-per-day failed: '
        || CASE
          WHEN failing > 0 THEN
            'For the field ''ts'', '
            || CAST(CAST(CAST(
              (abs(failing) * 200000 + abs(judged)) // NULLIF(abs(judged) * 2, 0)
            AS bigint) * 0.001 AS decimal(38, 3)) AS varchar)
            || '% of the Daily time segments have record counts outside the range of 2 to infinity'
          ELSE
            'For the field ''ts'', ' || 'no Daily time segment has any rows, outside the range of 2 to infinity'
        END
        || ' [filter: channel == "web" && !is_test]
'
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
            || '
'
          ELSE ''
        END
      ELSE ''
    END AS message
  FROM web_orders_per_day_tally
), daily_change_today AS (
  SELECT CAST(date_trunc('day', now() AT TIME ZONE 'Europe/Paris') AS date) AS local_today
), daily_change_days AS (
  SELECT local_today, 1 AS current_0_end, 2 AS previous_0_end
  FROM daily_change_today
), daily_change_windows AS (
  SELECT
    CAST(
      CAST(
        COALESCE(
          sum(
            CASE
              WHEN
                local_today - CASE WHEN isfinite(local_day) THEN local_day END >= current_0_end
                AND local_today - CASE WHEN isfinite(local_day) THEN local_day END <= current_0_end + 0
              THEN rows_in_day
            END
          ),
          0
        )
      AS bigint)
    AS hugeint) AS current_0_rows,
    CAST(
      CAST(
        COALESCE(
          sum(
            CASE
              WHEN
                local_today - CASE WHEN isfinite(local_day) THEN local_day END >= previous_0_end
                AND local_today - CASE WHEN isfinite(local_day) THEN local_day END <= previous_0_end + 0
              THEN rows_in_day
            END
          ),
          0
        )
      AS bigint)
    AS hugeint) AS previous_0_rows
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
        '
rowcall check daily-change failed: Table ''orders'' has '
        || CAST(CAST(current_0_rows AS bigint) AS varchar)
        || ' rows in the 1-day window ending '
        || strftime(local_today + CAST(0 - current_0_end AS integer), '%Y-%m-%d')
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
              (abs(current_0_rows - previous_0_rows) * 200000 + abs(previous_0_rows))
              // NULLIF(abs(previous_0_rows) * 2, 0)
            AS bigint) * 0.001 AS decimal(38, 3)) AS varchar)
        END
        || '%, outside the range of -infinity to 100%
'
      ELSE ''
    END AS message
  FROM daily_change_windows
  CROSS JOIN daily_change_days
), weekday_today AS (
  SELECT CAST(date_trunc('day', now() AT TIME ZONE 'Europe/Paris') AS date) AS local_today
), weekday_days AS (
  SELECT local_today, 1 AS days_back, 7 AS week_back
  FROM weekday_today
), weekday_aged AS (
  SELECT
    (local_today + CAST(0 - days_back AS integer)) - CASE WHEN isfinite(local_day) THEN local_day END AS days_before,
    rows_in_day AS period_rows,
    CASE
      WHEN
        extract(isodow FROM local_day) = extract(isodow FROM local_today + CAST(0 - days_back AS integer))
      THEN 1
      ELSE 0
    END AS is_alike
  FROM days
  CROSS JOIN weekday_days
), weekday_weekdays AS (
  SELECT
    CAST(CAST(COALESCE(sum(CASE WHEN days_before = 0 THEN period_rows END), 0) AS bigint) AS hugeint) AS day_rows,
    CAST(
      CAST(
        COALESCE(
          sum(CASE WHEN days_before >= 0 AND days_before <= week_back - days_back THEN period_rows END), 0
        )
      AS bigint)
    AS hugeint) AS recent_rows,
    CAST(
      CAST(
        COALESCE(sum(CASE WHEN days_before >= 8 AND days_before <= 14 THEN period_rows END), 0)
      AS bigint)
    AS hugeint) AS earlier_rows,
    max(CASE WHEN days_before <= 14 AND is_alike = 1 AND period_rows <> 0 THEN days_before END) AS first_with_rows,
    CAST(CAST(COALESCE(sum(CASE WHEN days_before = 7 THEN period_rows END), 0) AS bigint) AS hugeint) AS rows_of_week_1,
    CAST(CAST(COALESCE(sum(CASE WHEN days_before = 14 THEN period_rows END), 0) AS bigint) AS hugeint) AS rows_of_week_2
  FROM weekday_aged
  CROSS JOIN weekday_days
), weekday_baseline AS (
  SELECT
    day_rows,
    recent_rows,
    earlier_rows,
    local_today + CAST(0 - days_back AS integer) AS judged_day,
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
    list_extract(list_sort(list_value(week_1, week_2), 'ASC', 'NULLS LAST'), CAST((greatest(weeks_known, 1) + 1) // 2 AS bigint))
    +
      list_extract(list_sort(list_value(week_1, week_2), 'ASC', 'NULLS LAST'), CAST((greatest(weeks_known, 1) + 2) // 2 AS bigint)) AS twice_median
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
        '
rowcall check weekday failed: '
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
            || strftime(judged_day, '%Y-%m-%d')
            || ', against a median of '
            || CAST(CAST(twice_median // 2 AS bigint) AS varchar)
            || CASE WHEN twice_median % 2 = 0 THEN '' ELSE '.5' END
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
                  (abs(day_rows * 2 - twice_median) * 200000 + abs(twice_median)) // NULLIF(abs(twice_median) * 2, 0)
                AS bigint) * 0.001 AS decimal(38, 3)) AS varchar)
            END
            || '%, outside the limit of 40%'
          ELSE
            'Table ''orders'' has '
            || CAST(CAST(day_rows AS bigint) AS varchar)
            || ' rows on '
            || strftime(judged_day, '%Y-%m-%d')
            || ', and none in the 6 days before it'
        END
        || '
'
      ELSE ''
    END AS message
  FROM weekday_median
), shop_is_fresh_newest AS (
  SELECT max("ts") AS newest
  FROM "orders"
  WHERE "ts" <= now() + 5 * INTERVAL '1 minute' AND "channel" = 'shop'
), shop_is_fresh_verdict AS (
  SELECT
    CASE
      WHEN
        CASE WHEN isfinite(newest) THEN newest END IS NULL
        OR CASE WHEN isfinite(newest) THEN newest END < now() + (-24) * INTERVAL '1 hour'
      THEN
        '
rowcall check shop-is-fresh failed: '
        || CASE
          WHEN CASE WHEN isfinite(newest) THEN newest END IS NULL THEN
            'Table ''orders'' is stale: no row has a usable ''ts'''
          ELSE
            'Table ''orders'' is stale: its newest ''ts'' is '
            || strftime(CASE WHEN isfinite(newest) THEN newest END AT TIME ZONE 'UTC', '%Y-%m-%d %H:%M:%S')
            || ' UTC, more than 1d ago'
        END
        || ' [filter: channel = ''shop'']
'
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
        CAST(CAST(COALESCE(web_orders_rows, 0) AS bigint) AS hugeint) > 3
      THEN
        '
rowcall check web-orders failed: Table ''orders'' has '
        || CAST(CAST(CAST(CAST(COALESCE(web_orders_rows, 0) AS bigint) AS hugeint) AS bigint) AS varchar)
        || ' rows on '
        || strftime(CAST(date_trunc('day', now() AT TIME ZONE 'UTC') AS date), '%Y-%m-%d')
        || ' (1-day window), outside the range of 0 to 3 [filter: channel = ''web'']
'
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
SELECT error(NULLIF((SELECT messages FROM failures), '')) AS rowcall;
