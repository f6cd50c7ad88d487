-- orders
--   each-day (time_distribution_size): Daily rows by ts, from 3 to 9, for each country
--   filled-days (time_distribution_size): Daily rows by ts, at least 3, for each country
--   all-months (time_distribution_size): Monthly rows by ts, at most 30, for each is_test
--   all-rows (time_distribution_size): Daily rows by ts, at least 25
--   at-least (volumetric): Rows by ts over 1 day, at least 3, for each country
--   change (volumetric): Rows by ts over 1 day, with a change of at least -50%, for each country, shop
--   median (weekday_median): A day’s rows by ts, within 40% of that weekday’s median over 2 weeks, for each shop
--   fresh (freshness): Age of the newest ts, at most 1d, for each country
--   real (share): Share of rows by ts over 1 day that meet a condition, at least 90%, for each country
--   none-kept (volumetric): Rows by ts over 1 day, at least 1, for each country
--   calm (time_distribution_size): Daily rows by ts, at least 3, for each country
--   day-off (time_distribution_size): Daily rows by ts, at least 3, for each country
WITH bins AS (
  SELECT
    CAST(TO_TIMESTAMP_TZ(DATE_PART(EPOCH_MICROSECOND, "TS")
    - MOD(DATE_PART(EPOCH_MICROSECOND, "TS") + 864000000000000000, 86400000000), 6) AS TIMESTAMP_TZ) AS bin,
    COLLATE("COUNTRY", '') AS by_country,
    "IS_TEST" AS by_is_test,
    CASE
      WHEN
        "TS" >= CAST('2026-03-17 00:00:00+00:00' AS TIMESTAMP_TZ)
        AND "TS" < CAST('2026-04-01 00:00:00+00:00' AS TIMESTAMP_TZ)
      THEN "SHOP"
    END AS by_shop,
    count(*) AS rows_in_bin,
    max(CASE WHEN "TS" < CAST('2026-04-01 06:05:00.000001+00:00' AS TIMESTAMP_TZ) THEN "TS" END) AS fresh_in_bin,
    count(CASE WHEN NOT "IS_TEST" THEN 1 END) AS real_in_bin,
    count(CASE WHEN "SHOP" > 9 THEN 1 END) AS none_kept_in_bin,
    count(CASE WHEN "SHOP" = 1 THEN 1 END) AS calm_in_bin
  FROM "ORDERS"
  GROUP BY bin, by_country, by_is_test, by_shop
), day_numbers AS (
  SELECT CAST(value AS BIGINT) AS n FROM TABLE(FLATTEN(INPUT => ARRAY_GENERATE_RANGE(0, 2)))
), days AS (
  SELECT
    CAST(CONVERT_TIMEZONE('UTC', bin) AS DATE) AS local_day,
    by_country,
    by_is_test,
    by_shop,
    rows_in_bin AS rows_in_day,
    fresh_in_bin AS fresh_in_day,
    real_in_bin AS real_in_day,
    none_kept_in_bin AS none_kept_in_day,
    calm_in_bin AS calm_in_day
  FROM bins
  UNION ALL
  SELECT DATEADD(DAY, n, DATE '2026-03-30'), NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL
  FROM day_numbers -- every day, so that one with no rows is judged too
), starts AS (
  SELECT *, DATE_TRUNC('MONTH', local_day) AS month_start
  FROM days
), segments AS (
  SELECT
    CASE WHEN GROUPING(local_day, month_start, by_country, by_is_test, by_shop) = 31 THEN 1 ELSE 0 END AS is_total,
    CASE WHEN GROUPING(local_day) = 0 THEN local_day WHEN GROUPING(month_start) = 0 THEN month_start END AS segment_day,
    by_country,
    by_is_test,
    by_shop,
    CASE
      WHEN
        GROUPING(local_day, month_start, by_country, by_is_test, by_shop) = 11
      THEN
        sum(CASE WHEN local_day >= DATE '2026-03-29' AND local_day < DATE '2026-04-01' THEN rows_in_day END)
    END AS each_day_in_segment,
    CASE
      WHEN
        GROUPING(local_day, month_start, by_country, by_is_test, by_shop) = 27
        AND sum(CASE WHEN local_day >= DATE '2026-03-29' AND local_day < DATE '2026-04-01' THEN rows_in_day END)
        IS NOT NULL
      THEN 1
    END AS each_day_group,
    CASE
      WHEN
        GROUPING(local_day, month_start, by_country, by_is_test, by_shop) = 11
      THEN
        sum(CASE WHEN local_day >= DATE '2026-03-30' AND local_day < DATE '2026-04-01' THEN rows_in_day END)
    END AS filled_days_in_segment,
    CASE
      WHEN
        GROUPING(local_day, month_start, by_country, by_is_test, by_shop) = 27
        AND sum(CASE WHEN local_day >= DATE '2026-03-30' AND local_day < DATE '2026-04-01' THEN rows_in_day END)
        IS NOT NULL
      THEN 1
    END AS filled_days_group,
    CASE
      WHEN
        GROUPING(local_day, month_start, by_country, by_is_test, by_shop) = 21
      THEN
        sum(CASE WHEN local_day IS NOT NULL THEN rows_in_day END)
    END AS all_months_in_segment,
    CASE
      WHEN
        GROUPING(local_day, month_start, by_country, by_is_test, by_shop) = 29
        AND sum(CASE WHEN local_day IS NOT NULL THEN rows_in_day END) IS NOT NULL
      THEN 1
    END AS all_months_group,
    CASE
      WHEN
        GROUPING(local_day, month_start, by_country, by_is_test, by_shop) = 15
      THEN
        sum(
          CASE
            WHEN local_day >= DATE '2026-03-30' AND local_day < DATE '2026-04-01' THEN COALESCE(rows_in_day, 0)
          END
        )
    END AS all_rows_in_segment,
    CASE
      WHEN
        GROUPING(local_day, month_start, by_country, by_is_test, by_shop) = 11
      THEN
        sum(CASE WHEN local_day >= DATE '2026-03-24' AND local_day < DATE '2026-04-01' THEN rows_in_day END)
    END AS at_least_in_segment,
    CASE
      WHEN
        GROUPING(local_day, month_start, by_country, by_is_test, by_shop) = 27
        AND sum(CASE WHEN local_day >= DATE '2026-03-24' AND local_day < DATE '2026-04-01' THEN rows_in_day END)
        IS NOT NULL
      THEN 1
    END AS at_least_group,
    CASE
      WHEN
        GROUPING(local_day, month_start, by_country, by_is_test, by_shop) = 10
      THEN
        sum(CASE WHEN local_day >= DATE '2026-03-23' AND local_day < DATE '2026-04-01' THEN rows_in_day END)
    END AS change_in_segment,
    CASE
      WHEN
        GROUPING(local_day, month_start, by_country, by_is_test, by_shop) = 26
        AND sum(CASE WHEN local_day >= DATE '2026-03-23' AND local_day < DATE '2026-04-01' THEN rows_in_day END)
        IS NOT NULL
      THEN 1
    END AS change_group,
    CASE
      WHEN
        GROUPING(local_day, month_start, by_country, by_is_test, by_shop) = 14
      THEN
        sum(CASE WHEN local_day >= DATE '2026-03-17' AND local_day < DATE '2026-04-01' THEN rows_in_day END)
    END AS median_in_segment,
    CASE
      WHEN
        GROUPING(local_day, month_start, by_country, by_is_test, by_shop) = 30
        AND sum(CASE WHEN local_day >= DATE '2026-03-17' AND local_day < DATE '2026-04-01' THEN rows_in_day END)
        IS NOT NULL
      THEN 1
    END AS median_group,
    CASE
      WHEN GROUPING(local_day, month_start, by_country, by_is_test, by_shop) = 27 THEN max(fresh_in_day)
    END AS fresh_in_segment,
    CASE
      WHEN
        GROUPING(local_day, month_start, by_country, by_is_test, by_shop) = 27
        AND max(fresh_in_day) IS NOT NULL
      THEN 1
    END AS fresh_group,
    CASE
      WHEN
        GROUPING(local_day, month_start, by_country, by_is_test, by_shop) = 11
      THEN
        sum(CASE WHEN local_day >= DATE '2026-03-31' AND local_day < DATE '2026-04-01' THEN rows_in_day END)
    END AS real_in_segment,
    CASE
      WHEN
        GROUPING(local_day, month_start, by_country, by_is_test, by_shop) = 27
        AND sum(CASE WHEN local_day >= DATE '2026-03-31' AND local_day < DATE '2026-04-01' THEN rows_in_day END)
        IS NOT NULL
      THEN 1
    END AS real_group,
    CASE
      WHEN
        GROUPING(local_day, month_start, by_country, by_is_test, by_shop) = 11
      THEN
        sum(
          CASE
            WHEN
              real_in_day > 0 AND local_day >= DATE '2026-03-31' AND local_day < DATE '2026-04-01'
            THEN real_in_day
          END
        )
    END AS real_in_segment_2,
    CASE
      WHEN
        GROUPING(local_day, month_start, by_country, by_is_test, by_shop) = 27
        AND sum(
          CASE
            WHEN
              real_in_day > 0 AND local_day >= DATE '2026-03-31' AND local_day < DATE '2026-04-01'
            THEN real_in_day
          END
        )
        IS NOT NULL
      THEN 1
    END AS real_group_2,
    CASE
      WHEN
        GROUPING(local_day, month_start, by_country, by_is_test, by_shop) = 11
      THEN
        sum(
          CASE
            WHEN
              none_kept_in_day > 0 AND local_day >= DATE '2026-03-24' AND local_day < DATE '2026-04-01'
            THEN none_kept_in_day
          END
        )
    END AS none_kept_in_segment,
    CASE
      WHEN
        GROUPING(local_day, month_start, by_country, by_is_test, by_shop) = 27
        AND sum(
          CASE
            WHEN
              none_kept_in_day > 0 AND local_day >= DATE '2026-03-24' AND local_day < DATE '2026-04-01'
            THEN none_kept_in_day
          END
        )
        IS NOT NULL
      THEN 1
    END AS none_kept_group,
    CASE
      WHEN
        GROUPING(local_day, month_start, by_country, by_is_test, by_shop) = 11
      THEN
        sum(
          CASE
            WHEN
              calm_in_day > 0 AND local_day >= DATE '2026-03-29' AND local_day < DATE '2026-04-01'
            THEN calm_in_day
          END
        )
    END AS calm_in_segment,
    CASE
      WHEN
        GROUPING(local_day, month_start, by_country, by_is_test, by_shop) = 27
        AND sum(
          CASE
            WHEN
              calm_in_day > 0 AND local_day >= DATE '2026-03-29' AND local_day < DATE '2026-04-01'
            THEN calm_in_day
          END
        )
        IS NOT NULL
      THEN 1
    END AS calm_group,
    CASE
      WHEN
        GROUPING(local_day, month_start, by_country, by_is_test, by_shop) = 11
      THEN
        sum(
          CASE
            WHEN
              local_day >= DATE '2026-03-30'
              AND local_day < DATE '2026-04-01'
              AND DAYOFWEEKISO(local_day) NOT IN (2)
            THEN rows_in_day
          END
        )
    END AS day_off_in_segment,
    CASE
      WHEN
        GROUPING(local_day, month_start, by_country, by_is_test, by_shop) = 27
        AND sum(
          CASE
            WHEN
              local_day >= DATE '2026-03-30'
              AND local_day < DATE '2026-04-01'
              AND DAYOFWEEKISO(local_day) NOT IN (2)
            THEN rows_in_day
          END
        )
        IS NOT NULL
      THEN 1
    END AS day_off_group
  FROM starts
  GROUP BY GROUPING SETS (
    (),
    (local_day, by_country),
    (by_country),
    (month_start, by_is_test),
    (by_is_test),
    (local_day),
    (local_day, by_country, by_shop),
    (by_country, by_shop),
    (local_day, by_shop),
    (by_shop)
  )
), marked AS (
  SELECT
    *,
    count(each_day_group) OVER () AS each_day_all_groups,
    count(
      CASE
        WHEN
          segment_day >= DATE '2026-03-30' AND (each_day_in_segment < 3 OR each_day_in_segment > 9)
        THEN each_day_in_segment
      END
    )
    OVER (PARTITION BY by_country) AS each_day_outside,
    count(CASE WHEN segment_day >= DATE '2026-03-30' THEN each_day_in_segment END)
    OVER (PARTITION BY by_country) AS each_day_filled,
    count(each_day_in_segment) OVER (PARTITION BY by_country) AS each_day_read,
    count(CASE WHEN segment_day >= DATE '2026-03-30' THEN each_day_in_segment END) OVER () AS each_day_all_segments,
    count(filled_days_group) OVER () AS filled_days_all_groups,
    count(CASE WHEN filled_days_in_segment < 3 THEN filled_days_in_segment END)
    OVER (PARTITION BY by_country) AS filled_days_outside,
    count(filled_days_in_segment) OVER () AS filled_days_all_segments,
    count(all_months_group) OVER () AS all_months_all_groups,
    count(CASE WHEN all_months_in_segment > 30 THEN all_months_in_segment END)
    OVER (PARTITION BY by_is_test) AS all_months_outside,
    count(all_months_in_segment) OVER () AS all_months_all_segments,
    count(all_rows_in_segment) OVER () AS all_rows_all_segments,
    count(at_least_group) OVER () AS at_least_all_groups,
    count(change_group) OVER () AS change_all_groups,
    count(median_group) OVER () AS median_all_groups,
    count(fresh_group) OVER () AS fresh_all_groups,
    count(real_group) OVER () AS real_all_groups,
    count(real_group_2) OVER () AS real_all_groups_2,
    count(none_kept_group) OVER () AS none_kept_all_groups,
    count(calm_group) OVER () AS calm_all_groups,
    count(CASE WHEN segment_day >= DATE '2026-03-30' AND calm_in_segment < 3 THEN calm_in_segment END)
    OVER (PARTITION BY by_country) AS calm_outside,
    count(CASE WHEN segment_day >= DATE '2026-03-30' THEN calm_in_segment END)
    OVER (PARTITION BY by_country) AS calm_filled,
    count(calm_in_segment) OVER (PARTITION BY by_country) AS calm_read,
    count(CASE WHEN segment_day >= DATE '2026-03-30' THEN calm_in_segment END) OVER () AS calm_all_segments,
    count(day_off_group) OVER () AS day_off_all_groups,
    count(
      CASE WHEN segment_day >= DATE '2026-03-31' AND day_off_in_segment < 3 THEN day_off_in_segment END
    )
    OVER (PARTITION BY by_country) AS day_off_outside,
    count(CASE WHEN segment_day >= DATE '2026-03-31' THEN day_off_in_segment END)
    OVER (PARTITION BY by_country) AS day_off_filled,
    count(day_off_in_segment) OVER (PARTITION BY by_country) AS day_off_read,
    count(CASE WHEN segment_day >= DATE '2026-03-31' THEN day_off_in_segment END) OVER () AS day_off_all_segments
  FROM segments
)
SELECT
  is_total,
  segment_day,
  by_country,
  by_is_test,
  by_shop,
  CASE WHEN is_total = 1 THEN each_day_all_groups END AS each_day_groups,
  CASE WHEN is_total = 1 THEN each_day_all_segments END AS each_day_segments,
  CASE
    WHEN
      each_day_in_segment IS NOT NULL
      AND each_day_all_groups <= 10000
      AND (each_day_outside > 0 OR each_day_filled = each_day_read OR each_day_filled < 2)
    THEN each_day_in_segment
  END AS each_day_rows,
  CASE WHEN is_total = 1 THEN filled_days_all_groups END AS filled_days_groups,
  CASE WHEN is_total = 1 THEN filled_days_all_segments END AS filled_days_segments,
  CASE
    WHEN
      filled_days_in_segment IS NOT NULL AND filled_days_all_groups <= 10000 AND filled_days_outside > 0
    THEN filled_days_in_segment
  END AS filled_days_rows,
  CASE WHEN is_total = 1 THEN all_months_all_groups END AS all_months_groups,
  CASE WHEN is_total = 1 THEN all_months_all_segments END AS all_months_segments,
  CASE
    WHEN
      all_months_in_segment IS NOT NULL AND all_months_all_groups <= 10000 AND all_months_outside > 0
    THEN all_months_in_segment
  END AS all_months_rows,
  CASE WHEN is_total = 1 THEN all_rows_all_segments END AS all_rows_segments,
  CASE WHEN all_rows_in_segment IS NOT NULL AND all_rows_in_segment < 25 THEN all_rows_in_segment END AS all_rows_rows,
  CASE WHEN is_total = 1 THEN at_least_all_groups END AS at_least_groups,
  CASE
    WHEN at_least_in_segment IS NOT NULL AND at_least_all_groups <= 10000 THEN at_least_in_segment
  END AS at_least_rows,
  CASE WHEN is_total = 1 THEN change_all_groups END AS change_groups,
  CASE WHEN change_in_segment IS NOT NULL AND change_all_groups <= 10000 THEN change_in_segment END AS change_rows,
  CASE WHEN is_total = 1 THEN median_all_groups END AS median_groups,
  CASE WHEN median_in_segment IS NOT NULL AND median_all_groups <= 10000 THEN median_in_segment END AS median_rows,
  CASE WHEN is_total = 1 THEN fresh_all_groups END AS fresh_groups,
  CASE WHEN fresh_in_segment IS NOT NULL AND fresh_all_groups <= 10000 THEN fresh_in_segment END AS fresh_newest,
  CASE WHEN is_total = 1 THEN real_all_groups END AS real_groups,
  CASE WHEN real_in_segment IS NOT NULL AND real_all_groups <= 10000 THEN real_in_segment END AS real_rows,
  CASE WHEN is_total = 1 THEN real_all_groups_2 END AS real_groups_2,
  CASE WHEN real_in_segment_2 IS NOT NULL AND real_all_groups_2 <= 10000 THEN real_in_segment_2 END AS real_rows_2,
  CASE WHEN is_total = 1 THEN none_kept_all_groups END AS none_kept_groups,
  CASE
    WHEN none_kept_in_segment IS NOT NULL AND none_kept_all_groups <= 10000 THEN none_kept_in_segment
  END AS none_kept_rows,
  CASE WHEN is_total = 1 THEN calm_all_groups END AS calm_groups,
  CASE WHEN is_total = 1 THEN calm_all_segments END AS calm_segments,
  CASE
    WHEN
      calm_in_segment IS NOT NULL
      AND calm_all_groups <= 10000
      AND (calm_outside > 0 OR calm_filled = calm_read OR calm_filled < 2)
    THEN calm_in_segment
  END AS calm_rows,
  CASE WHEN is_total = 1 THEN day_off_all_groups END AS day_off_groups,
  CASE WHEN is_total = 1 THEN day_off_all_segments END AS day_off_segments,
  CASE
    WHEN
      day_off_in_segment IS NOT NULL
      AND day_off_all_groups <= 10000
      AND (day_off_outside > 0 OR day_off_filled = day_off_read OR day_off_filled < 0)
    THEN day_off_in_segment
  END AS day_off_rows
FROM marked
WHERE is_total = 1
  OR (
    each_day_in_segment IS NOT NULL
    AND each_day_all_groups <= 10000
    AND (each_day_outside > 0 OR each_day_filled = each_day_read OR each_day_filled < 2)
  )
  OR (filled_days_in_segment IS NOT NULL AND filled_days_all_groups <= 10000 AND filled_days_outside > 0)
  OR (all_months_in_segment IS NOT NULL AND all_months_all_groups <= 10000 AND all_months_outside > 0)
  OR (all_rows_in_segment IS NOT NULL AND all_rows_in_segment < 25)
  OR (at_least_in_segment IS NOT NULL AND at_least_all_groups <= 10000)
  OR (change_in_segment IS NOT NULL AND change_all_groups <= 10000)
  OR (median_in_segment IS NOT NULL AND median_all_groups <= 10000)
  OR (fresh_in_segment IS NOT NULL AND fresh_all_groups <= 10000)
  OR (real_in_segment IS NOT NULL AND real_all_groups <= 10000)
  OR (real_in_segment_2 IS NOT NULL AND real_all_groups_2 <= 10000)
  OR (none_kept_in_segment IS NOT NULL AND none_kept_all_groups <= 10000)
  OR (
    calm_in_segment IS NOT NULL
    AND calm_all_groups <= 10000
    AND (calm_outside > 0 OR calm_filled = calm_read OR calm_filled < 2)
  )
  OR (
    day_off_in_segment IS NOT NULL
    AND day_off_all_groups <= 10000
    AND (day_off_outside > 0 OR day_off_filled = day_off_read OR day_off_filled < 0)
  )
LIMIT 2000001;
