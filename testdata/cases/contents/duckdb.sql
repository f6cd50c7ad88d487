-- orders
--   named (nulls): Share of NULLs in email, line among rows by ts over 1 day, at most 20%
--   at-the-bound (nulls): Share of NULLs in email among rows by ts over 1 day, at most 30%
--   worst-of-good (nulls): Share of NULLs in line, email among rows by ts over 1 day, at most 50%
--   every-column (nulls): Share of NULLs in each column among rows by ts over 2 days, at most 5%
--   by-line (nulls): Share of NULLs in email among rows by ts over 1 day, at most 40%, for each line
--   no-rows (nulls): Share of NULLs in each column among rows by ts over 1 day, at most 0%
--   too-young (nulls): Share of NULLs in each column among rows by ts over 1 day, within the range inferred from history
WITH bins AS (
  SELECT
    make_timestamptz(epoch_us("ts") - (epoch_us("ts") + 864000000000000000) % 86400000000) AS bin,
    CASE
      WHEN
        "ts" >= TIMESTAMPTZ '2026-03-31 00:00:00+00:00' AND "ts" < TIMESTAMPTZ '2026-04-01 00:00:00+00:00'
      THEN "line"
    END AS by_line,
    count(*) AS rows_in_bin,
    count("email") AS has_email_in_bin,
    count("line") AS has_line_in_bin,
    count(*) FILTER (WHERE "line" = 1) AS every_column_in_bin,
    count(*) FILTER (WHERE "line" = 1 AND "id" IS NOT NULL) AS has_id_in_bin,
    count(*) FILTER (WHERE "line" = 1 AND "line" IS NOT NULL) AS has_line_in_bin_2,
    count(*) FILTER (WHERE "line" = 1 AND "email" IS NOT NULL) AS has_email_in_bin_2,
    count("id") AS has_id_in_bin_2
  FROM "orders"
  WHERE "ts" >= TIMESTAMPTZ '2026-01-06 00:00:00+00:00' AND "ts" < TIMESTAMPTZ '2026-04-01 00:00:00+00:00'
  GROUP BY bin, by_line
), days AS (
  SELECT
    CAST(date_trunc('day', bin AT TIME ZONE 'UTC') AS date) AS local_day,
    by_line,
    rows_in_bin AS rows_in_day,
    has_email_in_bin AS has_email_in_day,
    has_line_in_bin AS has_line_in_day,
    every_column_in_bin AS every_column_in_day,
    has_id_in_bin AS has_id_in_day,
    has_line_in_bin_2 AS has_line_in_day_2,
    has_email_in_bin_2 AS has_email_in_day_2,
    has_id_in_bin_2 AS has_id_in_day_2
  FROM bins
), segments AS (
  SELECT
    CASE WHEN GROUPING(local_day, by_line) = 3 THEN 1 ELSE 0 END AS is_total,
    CASE WHEN GROUPING(local_day) = 0 THEN local_day END AS segment_day,
    by_line,
    CASE
      WHEN GROUPING(local_day, by_line) = 1 THEN
        sum(CASE WHEN local_day >= DATE '2026-03-31' AND local_day < DATE '2026-04-01' THEN rows_in_day END)
    END AS named_in_segment,
    CASE
      WHEN GROUPING(local_day, by_line) = 1 THEN
        sum(
          CASE WHEN local_day >= DATE '2026-03-31' AND local_day < DATE '2026-04-01' THEN has_email_in_day END
        )
    END AS has_email_all,
    CASE
      WHEN GROUPING(local_day, by_line) = 1 THEN
        sum(
          CASE WHEN local_day >= DATE '2026-03-31' AND local_day < DATE '2026-04-01' THEN has_line_in_day END
        )
    END AS has_line_all,
    CASE
      WHEN GROUPING(local_day, by_line) = 1 THEN
        sum(CASE WHEN local_day >= DATE '2026-03-31' AND local_day < DATE '2026-04-01' THEN rows_in_day END)
    END AS at_the_bound_in_segment,
    CASE
      WHEN GROUPING(local_day, by_line) = 1 THEN
        sum(
          CASE WHEN local_day >= DATE '2026-03-31' AND local_day < DATE '2026-04-01' THEN has_email_in_day END
        )
    END AS has_email_all_2,
    CASE
      WHEN GROUPING(local_day, by_line) = 1 THEN
        sum(CASE WHEN local_day >= DATE '2026-03-31' AND local_day < DATE '2026-04-01' THEN rows_in_day END)
    END AS worst_of_good_in_segment,
    CASE
      WHEN GROUPING(local_day, by_line) = 1 THEN
        sum(
          CASE WHEN local_day >= DATE '2026-03-31' AND local_day < DATE '2026-04-01' THEN has_line_in_day END
        )
    END AS has_line_all_2,
    CASE
      WHEN GROUPING(local_day, by_line) = 1 THEN
        sum(
          CASE WHEN local_day >= DATE '2026-03-31' AND local_day < DATE '2026-04-01' THEN has_email_in_day END
        )
    END AS has_email_all_3,
    CASE
      WHEN GROUPING(local_day, by_line) = 1 THEN
        sum(
          CASE
            WHEN
              every_column_in_day > 0 AND local_day >= DATE '2026-03-30' AND local_day < DATE '2026-04-01'
            THEN every_column_in_day
          END
        )
    END AS every_column_in_segment,
    CASE
      WHEN GROUPING(local_day, by_line) = 1 THEN
        sum(
          CASE WHEN local_day >= DATE '2026-03-30' AND local_day < DATE '2026-04-01' THEN has_id_in_day END
        )
    END AS has_id_all,
    CASE
      WHEN GROUPING(local_day, by_line) = 1 THEN
        sum(
          CASE
            WHEN local_day >= DATE '2026-03-30' AND local_day < DATE '2026-04-01' THEN has_line_in_day_2
          END
        )
    END AS has_line_all_3,
    CASE
      WHEN GROUPING(local_day, by_line) = 1 THEN
        sum(
          CASE
            WHEN local_day >= DATE '2026-03-30' AND local_day < DATE '2026-04-01' THEN has_email_in_day_2
          END
        )
    END AS has_email_all_4,
    CASE
      WHEN GROUPING(local_day, by_line) = 0 THEN
        sum(CASE WHEN local_day >= DATE '2026-03-31' AND local_day < DATE '2026-04-01' THEN rows_in_day END)
    END AS by_line_in_segment,
    CASE
      WHEN GROUPING(local_day, by_line) = 0 THEN
        sum(
          CASE WHEN local_day >= DATE '2026-03-31' AND local_day < DATE '2026-04-01' THEN has_email_in_day END
        )
    END AS has_email_all_5,
    CASE
      WHEN
        GROUPING(local_day, by_line) = 2
        AND sum(CASE WHEN local_day >= DATE '2026-03-31' AND local_day < DATE '2026-04-01' THEN rows_in_day END)
        IS NOT NULL
      THEN 1
    END AS by_line_group,
    CASE
      WHEN GROUPING(local_day, by_line) = 1 THEN
        sum(CASE WHEN local_day >= DATE '2026-03-26' AND local_day < DATE '2026-03-27' THEN rows_in_day END)
    END AS no_rows_in_segment,
    CASE
      WHEN GROUPING(local_day, by_line) = 1 THEN
        sum(
          CASE WHEN local_day >= DATE '2026-03-26' AND local_day < DATE '2026-03-27' THEN has_id_in_day_2 END
        )
    END AS has_id_all_2,
    CASE
      WHEN GROUPING(local_day, by_line) = 1 THEN
        sum(
          CASE WHEN local_day >= DATE '2026-03-26' AND local_day < DATE '2026-03-27' THEN has_line_in_day END
        )
    END AS has_line_all_4,
    CASE
      WHEN GROUPING(local_day, by_line) = 1 THEN
        sum(
          CASE WHEN local_day >= DATE '2026-03-26' AND local_day < DATE '2026-03-27' THEN has_email_in_day END
        )
    END AS has_email_all_6,
    CASE WHEN GROUPING(local_day, by_line) = 1 THEN sum(rows_in_day) END AS too_young_in_segment,
    CASE WHEN GROUPING(local_day, by_line) = 1 THEN sum(has_id_in_day_2) END AS has_id_all_3,
    CASE WHEN GROUPING(local_day, by_line) = 1 THEN sum(has_line_in_day) END AS has_line_all_5,
    CASE WHEN GROUPING(local_day, by_line) = 1 THEN sum(has_email_in_day) END AS has_email_all_7
  FROM days
  GROUP BY GROUPING SETS ((), (local_day), (local_day, by_line), (by_line))
), marked AS (
  SELECT *, count(by_line_group) OVER () AS by_line_all_groups
  FROM segments
)
SELECT
  is_total,
  segment_day,
  by_line,
  CASE WHEN named_in_segment IS NOT NULL THEN named_in_segment END AS named_rows,
  CASE WHEN named_in_segment IS NOT NULL THEN has_email_all END AS has_email,
  CASE WHEN named_in_segment IS NOT NULL THEN has_line_all END AS has_line,
  CASE WHEN at_the_bound_in_segment IS NOT NULL THEN at_the_bound_in_segment END AS at_the_bound_rows,
  CASE WHEN at_the_bound_in_segment IS NOT NULL THEN has_email_all_2 END AS has_email_2,
  CASE WHEN worst_of_good_in_segment IS NOT NULL THEN worst_of_good_in_segment END AS worst_of_good_rows,
  CASE WHEN worst_of_good_in_segment IS NOT NULL THEN has_line_all_2 END AS has_line_2,
  CASE WHEN worst_of_good_in_segment IS NOT NULL THEN has_email_all_3 END AS has_email_3,
  CASE WHEN every_column_in_segment IS NOT NULL THEN every_column_in_segment END AS every_column_rows,
  CASE WHEN every_column_in_segment IS NOT NULL THEN has_id_all END AS has_id,
  CASE WHEN every_column_in_segment IS NOT NULL THEN has_line_all_3 END AS has_line_3,
  CASE WHEN every_column_in_segment IS NOT NULL THEN has_email_all_4 END AS has_email_4,
  CASE WHEN is_total = 1 THEN by_line_all_groups END AS by_line_groups,
  CASE WHEN by_line_in_segment IS NOT NULL AND by_line_all_groups <= 10000 THEN by_line_in_segment END AS by_line_rows,
  CASE WHEN by_line_in_segment IS NOT NULL AND by_line_all_groups <= 10000 THEN has_email_all_5 END AS has_email_5,
  CASE WHEN no_rows_in_segment IS NOT NULL THEN no_rows_in_segment END AS no_rows_rows,
  CASE WHEN no_rows_in_segment IS NOT NULL THEN has_id_all_2 END AS has_id_2,
  CASE WHEN no_rows_in_segment IS NOT NULL THEN has_line_all_4 END AS has_line_4,
  CASE WHEN no_rows_in_segment IS NOT NULL THEN has_email_all_6 END AS has_email_6,
  CASE WHEN too_young_in_segment IS NOT NULL THEN too_young_in_segment END AS too_young_rows,
  CASE WHEN too_young_in_segment IS NOT NULL THEN has_id_all_3 END AS has_id_3,
  CASE WHEN too_young_in_segment IS NOT NULL THEN has_line_all_5 END AS has_line_5,
  CASE WHEN too_young_in_segment IS NOT NULL THEN has_email_all_7 END AS has_email_7
FROM marked
WHERE is_total = 1
  OR named_in_segment IS NOT NULL
  OR at_the_bound_in_segment IS NOT NULL
  OR worst_of_good_in_segment IS NOT NULL
  OR every_column_in_segment IS NOT NULL
  OR (by_line_in_segment IS NOT NULL AND by_line_all_groups <= 10000)
  OR no_rows_in_segment IS NOT NULL
  OR too_young_in_segment IS NOT NULL
LIMIT 2000001;

-- orders
--   undated (nulls): Share of NULLs in each column among all rows, at most 0%
SELECT count(*) AS undated_rows, count("ts") AS has_ts, count("id") AS has_id, count("line") AS has_line
FROM "orders";

-- orders
--   day-keys (duplicates): Repeats of id among rows by ts over 1 day, at most 0
WITH day_keys_keys AS (
  SELECT
    CAST(date_trunc('day', "ts" AT TIME ZONE 'UTC') AS date) AS local_day,
    "id" AS key_id,
    count(*) AS copies
  FROM "orders"
  WHERE "ts" >= TIMESTAMPTZ '2026-03-31 00:00:00+00:00'
    AND "ts" < TIMESTAMPTZ '2026-04-01 00:00:00+00:00'
    AND "id" IS NOT NULL
  GROUP BY local_day, key_id
)
SELECT local_day, sum(copies) AS day_keys_rows, sum(copies - 1) AS day_keys_repeats
FROM day_keys_keys
GROUP BY local_day;

-- orders
--   both-keys (duplicates): Repeats of id, line among rows by ts over 1 day, at most 3
WITH both_keys_keys AS (
  SELECT
    CAST(date_trunc('day', "ts" AT TIME ZONE 'UTC') AS date) AS local_day,
    "id" AS key_id,
    "line" AS key_line,
    count(*) AS copies
  FROM "orders"
  WHERE "ts" >= TIMESTAMPTZ '2026-03-31 00:00:00+00:00'
    AND "ts" < TIMESTAMPTZ '2026-04-01 00:00:00+00:00'
    AND "id" IS NOT NULL
    AND "line" IS NOT NULL
  GROUP BY local_day, key_id, key_line
)
SELECT local_day, sum(copies) AS both_keys_rows, sum(copies - 1) AS both_keys_repeats
FROM both_keys_keys
GROUP BY local_day;

-- orders
--   two-days (duplicates): Repeats of id, line among rows by ts over 2 days, at most 0
WITH two_days_keys AS (
  SELECT "id" AS key_id, "line" AS key_line, count(*) AS copies
  FROM "orders"
  WHERE "ts" >= TIMESTAMPTZ '2026-03-30 00:00:00+00:00'
    AND "ts" < TIMESTAMPTZ '2026-04-01 00:00:00+00:00'
    AND "id" IS NOT NULL
    AND "line" IS NOT NULL
  GROUP BY key_id, key_line
)
SELECT sum(copies) AS two_days_rows, sum(copies - 1) AS two_days_repeats
FROM two_days_keys;

-- orders
--   emails (duplicates): Repeats of email among all rows, at most 0
WITH emails_keys AS (
  SELECT "email" COLLATE "C" AS key_email, count(*) AS copies
  FROM "orders"
  WHERE "email" COLLATE "C" IS NOT NULL
  GROUP BY key_email
)
SELECT sum(copies) AS emails_rows, sum(copies - 1) AS emails_repeats
FROM emails_keys;

-- orders
--   line-keys (duplicates): Repeats of id among rows by ts over 1 day, at most 1, for each line
WITH line_keys_keys AS (
  SELECT
    "line" AS by_line,
    CAST(date_trunc('day', "ts" AT TIME ZONE 'UTC') AS date) AS local_day,
    "id" AS key_id,
    count(*) AS copies
  FROM "orders"
  WHERE "ts" >= TIMESTAMPTZ '2026-03-31 00:00:00+00:00'
    AND "ts" < TIMESTAMPTZ '2026-04-01 00:00:00+00:00'
    AND "id" IS NOT NULL
  GROUP BY by_line, local_day, key_id
)
SELECT by_line, local_day, sum(copies) AS line_keys_rows, sum(copies - 1) AS line_keys_repeats
FROM line_keys_keys
GROUP BY by_line, local_day
LIMIT 20001;

-- orders
--   no-keys (duplicates): Repeats of id among rows by ts over 1 day, at most 0
WITH no_keys_keys AS (
  SELECT
    CAST(date_trunc('day', "ts" AT TIME ZONE 'UTC') AS date) AS local_day,
    "id" AS key_id,
    count(*) AS copies
  FROM "orders"
  WHERE "ts" >= TIMESTAMPTZ '2026-03-26 00:00:00+00:00'
    AND "ts" < TIMESTAMPTZ '2026-03-27 00:00:00+00:00'
    AND "id" IS NOT NULL
  GROUP BY local_day, key_id
)
SELECT local_day, sum(copies) AS no_keys_rows, sum(copies - 1) AS no_keys_repeats
FROM no_keys_keys
GROUP BY local_day;
