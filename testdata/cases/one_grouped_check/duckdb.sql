-- orders
--   emails (share): Share of rows by ts over 1 day that meet a condition, at least 50%, for each country
WITH bins AS (
  SELECT
    make_timestamptz(epoch_us("ts") - (epoch_us("ts") + 864000000000000000) % 86400000000) AS bin,
    "country" COLLATE "C" AS by_country,
    count(*) AS emails_in_bin,
    count(*) FILTER (WHERE "email" IS NOT NULL) AS emails_in_bin_2
  FROM "orders"
  WHERE "ts" >= TIMESTAMPTZ '2026-03-31 00:00:00+00:00' AND "ts" < TIMESTAMPTZ '2026-04-01 00:00:00+00:00'
  GROUP BY bin, by_country
), days AS (
  SELECT
    CAST(date_trunc('day', bin AT TIME ZONE 'UTC') AS date) AS local_day,
    by_country,
    emails_in_bin AS emails_in_day,
    emails_in_bin_2 AS emails_in_day_2
  FROM bins
), segments AS (
  SELECT
    CASE WHEN GROUPING(local_day, by_country) = 3 THEN 1 ELSE 0 END AS is_total,
    CASE WHEN GROUPING(local_day) = 0 THEN local_day END AS segment_day,
    by_country,
    CASE WHEN GROUPING(local_day, by_country) = 0 THEN sum(emails_in_day) END AS emails_in_segment,
    CASE WHEN GROUPING(local_day, by_country) = 2 AND sum(emails_in_day) IS NOT NULL THEN 1 END AS emails_group,
    CASE
      WHEN GROUPING(local_day, by_country) = 0 THEN
        sum(CASE WHEN emails_in_day_2 > 0 THEN emails_in_day_2 END)
    END AS emails_in_segment_2,
    CASE
      WHEN
        GROUPING(local_day, by_country) = 2
        AND sum(CASE WHEN emails_in_day_2 > 0 THEN emails_in_day_2 END) IS NOT NULL
      THEN 1
    END AS emails_group_2
  FROM days
  GROUP BY GROUPING SETS ((), (local_day, by_country), (by_country))
), marked AS (
  SELECT
    *,
    count(emails_group) OVER () AS emails_all_groups,
    count(emails_group_2) OVER () AS emails_all_groups_2
  FROM segments
)
SELECT
  is_total,
  segment_day,
  by_country,
  CASE WHEN is_total = 1 THEN emails_all_groups END AS emails_groups,
  CASE WHEN emails_in_segment IS NOT NULL AND emails_all_groups <= 10000 THEN emails_in_segment END AS emails_rows,
  CASE WHEN is_total = 1 THEN emails_all_groups_2 END AS emails_groups_2,
  CASE
    WHEN emails_in_segment_2 IS NOT NULL AND emails_all_groups_2 <= 10000 THEN emails_in_segment_2
  END AS emails_rows_2
FROM marked
WHERE is_total = 1
  OR (emails_in_segment IS NOT NULL AND emails_all_groups <= 10000)
  OR (emails_in_segment_2 IS NOT NULL AND emails_all_groups_2 <= 10000)
LIMIT 2000001;
