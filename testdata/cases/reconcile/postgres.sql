-- orders
--   rows (reconcile): Daily rows by ts, within 0% of raw
--   near (reconcile): Daily rows by ts, within 25% of raw
--   kinds (reconcile): Daily rows by ts, within 0% of raw, for each kind
--   totals (reconcile): All rows, within 0% of raw
--   itself (reconcile): Daily rows by ts, within 0% of orders
--   both-empty (reconcile): Daily rows by ts, within 0% of raw
WITH source_rows AS (
  SELECT "ts", "kind"
  FROM "orders"
  UNION ALL
  SELECT "ts", "kind"
  FROM "orders"
  WHERE FALSE -- adds no row, but allows a parallel plan
), bins AS (
  SELECT
    CASE
      WHEN "ts" >= TIMESTAMPTZ '2026-04-01 13:00:00+00:00' THEN
        CASE
          WHEN "ts" >= TIMESTAMPTZ '1970-01-02 00:00:00+00:00' THEN
            date_bin(INTERVAL '3600 seconds', "ts", TIMESTAMPTZ '0001-01-01 00:00+00')
          ELSE date_bin(INTERVAL '1 seconds', "ts", TIMESTAMPTZ '0001-01-01 00:00+00')
        END
      WHEN "ts" >= TIMESTAMPTZ '2025-10-05 13:00:00+00:00' THEN
        date_bin(INTERVAL '24 hours', "ts", TIMESTAMPTZ '2025-10-05 13:00:00+00:00')
      WHEN "ts" >= TIMESTAMPTZ '2025-04-06 14:00:00+00:00' THEN
        date_bin(INTERVAL '24 hours', "ts", TIMESTAMPTZ '2025-04-06 14:00:00+00:00')
      WHEN "ts" >= TIMESTAMPTZ '2024-10-06 13:00:00+00:00' THEN
        date_bin(INTERVAL '24 hours', "ts", TIMESTAMPTZ '2024-10-06 13:00:00+00:00')
      WHEN "ts" >= TIMESTAMPTZ '2024-04-07 14:00:00+00:00' THEN
        date_bin(INTERVAL '24 hours', "ts", TIMESTAMPTZ '2024-04-07 14:00:00+00:00')
      WHEN "ts" >= TIMESTAMPTZ '2023-10-01 13:00:00+00:00' THEN
        date_bin(INTERVAL '24 hours', "ts", TIMESTAMPTZ '2023-10-01 13:00:00+00:00')
      WHEN "ts" >= TIMESTAMPTZ '2023-04-02 14:00:00+00:00' THEN
        date_bin(INTERVAL '24 hours', "ts", TIMESTAMPTZ '2023-04-02 14:00:00+00:00')
      WHEN "ts" >= TIMESTAMPTZ '2023-04-01 13:00:00+00:00' THEN
        date_bin(INTERVAL '24 hours', "ts", TIMESTAMPTZ '2023-04-01 13:00:00+00:00')
      ELSE
        CASE
          WHEN "ts" >= TIMESTAMPTZ '1970-01-02 00:00:00+00:00' THEN
            date_bin(INTERVAL '3600 seconds', "ts", TIMESTAMPTZ '0001-01-01 00:00+00')
          ELSE date_bin(INTERVAL '1 seconds', "ts", TIMESTAMPTZ '0001-01-01 00:00+00')
        END
    END AS bin,
    CASE
      WHEN
        "ts" >= TIMESTAMPTZ '2026-03-30 13:00:00+00:00' AND "ts" < TIMESTAMPTZ '2026-03-31 13:00:00+00:00'
      THEN "kind" COLLATE "C"
    END AS by_kind,
    count(*) AS rows_in_bin,
    count(*) FILTER (WHERE "kind" = 'a') AS itself_in_bin,
    count(*) FILTER (WHERE "kind" = 'b') AS itself_in_bin_2
  FROM source_rows
  GROUP BY bin, by_kind
), days AS (
  SELECT
    CAST(date_trunc('day', bin AT TIME ZONE 'Australia/Sydney') AS date) AS local_day,
    by_kind,
    rows_in_bin AS rows_in_day,
    itself_in_bin AS itself_in_day,
    itself_in_bin_2 AS itself_in_day_2
  FROM bins
), segments AS (
  SELECT
    CASE WHEN GROUPING(local_day, by_kind) = 3 THEN 1 ELSE 0 END AS is_total,
    CASE WHEN GROUPING(local_day) = 0 THEN local_day END AS segment_day,
    by_kind,
    CASE
      WHEN GROUPING(local_day, by_kind) = 1 THEN
        sum(CASE WHEN local_day >= DATE '2026-03-25' AND local_day < DATE '2026-04-01' THEN rows_in_day END)
    END AS rows_in_segment,
    CASE
      WHEN GROUPING(local_day, by_kind) = 1 THEN
        sum(CASE WHEN local_day >= DATE '2026-03-31' AND local_day < DATE '2026-04-01' THEN rows_in_day END)
    END AS near_in_segment,
    CASE
      WHEN GROUPING(local_day, by_kind) = 0 THEN
        sum(CASE WHEN local_day >= DATE '2026-03-31' AND local_day < DATE '2026-04-01' THEN rows_in_day END)
    END AS kinds_in_segment,
    CASE
      WHEN
        GROUPING(local_day, by_kind) = 2
        AND sum(CASE WHEN local_day >= DATE '2026-03-31' AND local_day < DATE '2026-04-01' THEN rows_in_day END)
        IS NOT NULL
      THEN 1
    END AS kinds_group,
    CASE WHEN GROUPING(local_day, by_kind) = 3 THEN sum(rows_in_day) END AS totals_in_segment,
    CASE
      WHEN GROUPING(local_day, by_kind) = 1 THEN
        sum(
          CASE
            WHEN
              itself_in_day > 0 AND local_day >= DATE '2026-03-31' AND local_day < DATE '2026-04-01'
            THEN itself_in_day
          END
        )
    END AS itself_in_segment,
    CASE
      WHEN GROUPING(local_day, by_kind) = 1 THEN
        sum(
          CASE
            WHEN
              itself_in_day_2 > 0 AND local_day >= DATE '2026-03-31' AND local_day < DATE '2026-04-01'
            THEN itself_in_day_2
          END
        )
    END AS itself_in_segment_2,
    CASE
      WHEN GROUPING(local_day, by_kind) = 1 THEN
        sum(CASE WHEN local_day >= DATE '2026-02-23' AND local_day < DATE '2026-03-02' THEN rows_in_day END)
    END AS both_empty_in_segment
  FROM days
  GROUP BY GROUPING SETS ((), (local_day), (local_day, by_kind), (by_kind))
), marked AS (
  SELECT *, count(kinds_group) OVER () AS kinds_all_groups
  FROM segments
)
SELECT
  is_total,
  segment_day,
  by_kind,
  CASE WHEN rows_in_segment IS NOT NULL THEN rows_in_segment END AS rows_rows,
  CASE WHEN near_in_segment IS NOT NULL THEN near_in_segment END AS near_rows,
  CASE WHEN is_total = 1 THEN kinds_all_groups END AS kinds_groups,
  CASE WHEN kinds_in_segment IS NOT NULL AND kinds_all_groups <= 10000 THEN kinds_in_segment END AS kinds_rows,
  CASE WHEN totals_in_segment IS NOT NULL THEN totals_in_segment END AS totals_rows,
  CASE WHEN itself_in_segment IS NOT NULL THEN itself_in_segment END AS itself_rows,
  CASE WHEN itself_in_segment_2 IS NOT NULL THEN itself_in_segment_2 END AS itself_rows_2,
  CASE WHEN both_empty_in_segment IS NOT NULL THEN both_empty_in_segment END AS both_empty_rows
FROM marked
WHERE is_total = 1
  OR rows_in_segment IS NOT NULL
  OR near_in_segment IS NOT NULL
  OR (kinds_in_segment IS NOT NULL AND kinds_all_groups <= 10000)
  OR totals_in_segment IS NOT NULL
  OR itself_in_segment IS NOT NULL
  OR itself_in_segment_2 IS NOT NULL
  OR both_empty_in_segment IS NOT NULL
LIMIT 2000001;

-- raw
--   rows (reconcile): Daily rows by ts, within 0% of raw
WITH source_rows AS (
  SELECT "made_at", "kind"
  FROM "raw"
  UNION ALL
  SELECT "made_at", "kind"
  FROM "raw"
  WHERE FALSE -- adds no row, but allows a parallel plan
), bins AS (
  SELECT
    date_bin(INTERVAL '3600 seconds', "made_at", TIMESTAMPTZ '0001-01-01 00:00+00') AS bin,
    count(*) AS rows_in_bin
  FROM source_rows
  WHERE "made_at" >= TIMESTAMPTZ '2026-03-24 13:00:00+00:00'
    AND "made_at" < TIMESTAMPTZ '2026-03-31 13:00:00+00:00'
    AND "kind" <> 'test'
  GROUP BY bin
)
SELECT
  CAST(date_trunc('day', bin AT TIME ZONE 'Australia/Sydney') AS date) AS local_day,
  sum(CAST(rows_in_bin AS double precision)) AS rows_in_day
FROM bins
GROUP BY local_day
ORDER BY local_day;

-- raw
--   near (reconcile): Daily rows by ts, within 25% of raw
WITH source_rows AS (
  SELECT "made_at", "kind"
  FROM "raw"
  UNION ALL
  SELECT "made_at", "kind"
  FROM "raw"
  WHERE FALSE -- adds no row, but allows a parallel plan
), bins AS (
  SELECT
    date_bin(INTERVAL '3600 seconds', "made_at", TIMESTAMPTZ '0001-01-01 00:00+00') AS bin,
    count(*) AS near_in_bin
  FROM source_rows
  WHERE "made_at" >= TIMESTAMPTZ '2026-03-30 13:00:00+00:00'
    AND "made_at" < TIMESTAMPTZ '2026-03-31 13:00:00+00:00'
    AND "kind" <> 'test'
  GROUP BY bin
)
SELECT
  CAST(date_trunc('day', bin AT TIME ZONE 'Australia/Sydney') AS date) AS local_day,
  sum(CAST(near_in_bin AS double precision)) AS near_in_day
FROM bins
GROUP BY local_day
ORDER BY local_day;

-- raw
--   kinds (reconcile): Daily rows by ts, within 0% of raw, for each kind
WITH source_rows AS (
  SELECT "made_at", "kind"
  FROM "raw"
  UNION ALL
  SELECT "made_at", "kind"
  FROM "raw"
  WHERE FALSE -- adds no row, but allows a parallel plan
), bins AS (
  SELECT
    date_bin(INTERVAL '24 hours', "made_at", TIMESTAMPTZ '2026-03-30 13:00:00+00:00') AS bin,
    "kind" COLLATE "C" AS by_kind,
    count(*) AS kinds_in_bin
  FROM source_rows
  WHERE "made_at" >= TIMESTAMPTZ '2026-03-30 13:00:00+00:00'
    AND "made_at" < TIMESTAMPTZ '2026-03-31 13:00:00+00:00'
  GROUP BY bin, by_kind
), days AS (
  SELECT
    CAST(date_trunc('day', bin AT TIME ZONE 'Australia/Sydney') AS date) AS local_day,
    by_kind,
    kinds_in_bin AS kinds_in_day
  FROM bins
), segments AS (
  SELECT
    CASE WHEN GROUPING(local_day, by_kind) = 3 THEN 1 ELSE 0 END AS is_total,
    CASE WHEN GROUPING(local_day) = 0 THEN local_day END AS segment_day,
    by_kind,
    CASE WHEN GROUPING(local_day, by_kind) = 0 THEN sum(kinds_in_day) END AS kinds_in_segment,
    CASE WHEN GROUPING(local_day, by_kind) = 2 AND sum(kinds_in_day) IS NOT NULL THEN 1 END AS kinds_group
  FROM days
  GROUP BY GROUPING SETS ((), (local_day, by_kind), (by_kind))
), marked AS (
  SELECT *, count(kinds_group) OVER () AS kinds_all_groups
  FROM segments
)
SELECT
  is_total,
  segment_day,
  by_kind,
  CASE WHEN is_total = 1 THEN kinds_all_groups END AS kinds_groups,
  CASE WHEN kinds_in_segment IS NOT NULL AND kinds_all_groups <= 10000 THEN kinds_in_segment END AS kinds_rows
FROM marked
WHERE is_total = 1 OR (kinds_in_segment IS NOT NULL AND kinds_all_groups <= 10000)
LIMIT 2000001;

-- raw
--   totals (reconcile): All rows, within 0% of raw
SELECT count(*) AS totals_rows
FROM "raw";

-- raw
--   both-empty (reconcile): Daily rows by ts, within 0% of raw
WITH source_rows AS (
  SELECT "made_at"
  FROM "raw"
  UNION ALL
  SELECT "made_at"
  FROM "raw"
  WHERE FALSE -- adds no row, but allows a parallel plan
), bins AS (
  SELECT
    date_bin(INTERVAL '3600 seconds', "made_at", TIMESTAMPTZ '0001-01-01 00:00+00') AS bin,
    count(*) AS both_empty_in_bin
  FROM source_rows
  WHERE "made_at" >= TIMESTAMPTZ '2026-02-22 13:00:00+00:00'
    AND "made_at" < TIMESTAMPTZ '2026-03-01 13:00:00+00:00'
  GROUP BY bin
)
SELECT
  CAST(date_trunc('day', bin AT TIME ZONE 'Australia/Sydney') AS date) AS local_day,
  sum(CAST(both_empty_in_bin AS double precision)) AS both_empty_in_day
FROM bins
GROUP BY local_day
ORDER BY local_day;
