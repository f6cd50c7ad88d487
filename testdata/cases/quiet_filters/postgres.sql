-- orders
--   median-never (weekday_median): A day’s rows by ts, within 40% of that weekday’s median over 4 weeks
--   median-stopped (weekday_median): A day’s rows by ts, within 40% of that weekday’s median over 4 weeks
--   median-burst (weekday_median): A day’s rows by ts, within 40% of that weekday’s median over 4 weeks
--   median-drip (weekday_median): A day’s rows by ts, within 40% of that weekday’s median over 4 weeks
--   inferred-never (volumetric): Rows by ts over 1 day, within the range inferred from history
--   inferred-stopped (volumetric): Rows by ts over 1 day, within the range inferred from history
--   inferred-burst (volumetric): Rows by ts over 1 day, within the range inferred from history
--   inferred-drip (volumetric): Rows by ts over 1 day, within the range inferred from history
WITH source_rows AS (
  SELECT "ts", "kind"
  FROM "orders"
  UNION ALL
  SELECT "ts", "kind"
  FROM "orders"
  WHERE FALSE -- adds no row, but allows a parallel plan
), bins AS (
  SELECT
    date_bin(INTERVAL '86400 seconds', "ts", TIMESTAMPTZ '0001-01-01 00:00+00') AS bin,
    count(*) FILTER (WHERE "kind" = 1) AS median_never_in_bin,
    count(*) FILTER (WHERE "kind" = 2) AS median_stopped_in_bin,
    count(*) FILTER (WHERE "kind" = 3) AS median_burst_in_bin,
    count(*) FILTER (WHERE "kind" = 4) AS median_drip_in_bin
  FROM source_rows
  WHERE "ts" >= TIMESTAMPTZ '2025-02-27 00:00:00+00:00' AND "ts" < TIMESTAMPTZ '2026-04-01 00:00:00+00:00'
  GROUP BY bin
), days AS (
  SELECT
    CAST(date_trunc('day', bin AT TIME ZONE 'UTC') AS date) AS local_day,
    sum(CAST(median_never_in_bin AS double precision)) AS median_never_in_day,
    sum(CAST(median_stopped_in_bin AS double precision)) AS median_stopped_in_day,
    sum(CAST(median_burst_in_bin AS double precision)) AS median_burst_in_day,
    sum(CAST(median_drip_in_bin AS double precision)) AS median_drip_in_day
  FROM bins
  GROUP BY local_day
)
SELECT
  local_day AS segment_day,
  sum(
    CASE
      WHEN
        median_never_in_day > 0 AND local_day >= DATE '2026-03-03' AND local_day < DATE '2026-04-01'
      THEN median_never_in_day
    END
  ) AS median_never_in_segment,
  sum(
    CASE
      WHEN
        median_stopped_in_day > 0 AND local_day >= DATE '2026-03-03' AND local_day < DATE '2026-04-01'
      THEN median_stopped_in_day
    END
  ) AS median_stopped_in_segment,
  sum(
    CASE
      WHEN
        median_burst_in_day > 0 AND local_day >= DATE '2026-03-03' AND local_day < DATE '2026-04-01'
      THEN median_burst_in_day
    END
  ) AS median_burst_in_segment,
  sum(
    CASE
      WHEN
        median_drip_in_day > 0 AND local_day >= DATE '2026-03-03' AND local_day < DATE '2026-04-01'
      THEN median_drip_in_day
    END
  ) AS median_drip_in_segment,
  sum(CASE WHEN median_never_in_day > 0 THEN median_never_in_day END) AS inferred_never_in_segment,
  sum(CASE WHEN median_stopped_in_day > 0 THEN median_stopped_in_day END) AS inferred_stopped_in_segment,
  sum(CASE WHEN median_burst_in_day > 0 THEN median_burst_in_day END) AS inferred_burst_in_segment,
  sum(CASE WHEN median_drip_in_day > 0 THEN median_drip_in_day END) AS inferred_drip_in_segment
FROM days
GROUP BY segment_day
ORDER BY segment_day;
