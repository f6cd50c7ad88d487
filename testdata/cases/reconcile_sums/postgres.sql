-- orders
--   sums (reconcile): Daily rows by ts, summing amount, within 0% of raw
--   total-sums (reconcile): All rows, summing amount, within 0% of raw
WITH source_rows AS (
  SELECT "ts", "amount"
  FROM "orders"
  UNION ALL
  SELECT "ts", "amount"
  FROM "orders"
  WHERE FALSE -- adds no row, but allows a parallel plan
), bins AS (
  SELECT
    CASE
      WHEN "ts" >= TIMESTAMPTZ '1970-01-02 00:00:00+00:00' THEN
        date_bin(INTERVAL '3600 seconds', "ts", TIMESTAMPTZ '0001-01-01 00:00+00')
      ELSE date_bin(INTERVAL '1 seconds', "ts", TIMESTAMPTZ '0001-01-01 00:00+00')
    END AS bin,
    count(*) AS sums_in_bin,
    sum("amount") AS sum_amount_in_bin,
    count(*) FILTER (WHERE "amount" < 1) AS total_sums_in_bin,
    sum(CASE WHEN "amount" < 1 THEN "amount" END) AS sum_amount_in_bin_2
  FROM source_rows
  GROUP BY bin
), days AS (
  SELECT
    CAST(date_trunc('day', bin AT TIME ZONE 'Australia/Sydney') AS date) AS local_day,
    sum(CAST(sums_in_bin AS double precision)) AS sums_in_day,
    sum(sum_amount_in_bin) AS sum_amount_in_day,
    sum(CAST(total_sums_in_bin AS double precision)) AS total_sums_in_day,
    sum(sum_amount_in_bin_2) AS sum_amount_in_day_2
  FROM bins
  GROUP BY local_day
), segments AS (
  SELECT
    local_day AS segment_day,
    sum(CASE WHEN local_day >= DATE '2026-03-29' AND local_day < DATE '2026-04-01' THEN sums_in_day END) AS sums_in_segment,
    sum(
      CASE
        WHEN local_day >= DATE '2026-03-29' AND local_day < DATE '2026-04-01' THEN sum_amount_in_day
      END
    ) AS sum_amount_all,
    sum(CASE WHEN total_sums_in_day > 0 THEN total_sums_in_day END) AS total_sums_in_segment,
    sum(sum_amount_in_day_2) AS sum_amount_all_2
  FROM days
  GROUP BY segment_day
)
SELECT
  segment_day,
  GROUPING(segment_day) AS is_total,
  CASE WHEN GROUPING(segment_day) = 0 THEN max(sums_in_segment) END AS sums_rows,
  CASE WHEN GROUPING(segment_day) = 0 THEN max(sum_amount_all) END AS sum_amount,
  CASE WHEN GROUPING(segment_day) = 1 THEN sum(total_sums_in_segment) END AS total_sums_rows,
  CASE WHEN GROUPING(segment_day) = 1 THEN sum(sum_amount_all_2) END AS sum_amount_2
FROM segments
GROUP BY GROUPING SETS ((segment_day), ())
HAVING GROUPING(segment_day) = 1 OR max(sums_in_segment) IS NOT NULL
ORDER BY is_total, segment_day;

-- raw
--   sums (reconcile): Daily rows by ts, summing amount, within 0% of raw
WITH source_rows AS (
  SELECT "made_at", "price"
  FROM "raw"
  UNION ALL
  SELECT "made_at", "price"
  FROM "raw"
  WHERE FALSE -- adds no row, but allows a parallel plan
), bins AS (
  SELECT
    date_bin(INTERVAL '3600 seconds', "made_at", TIMESTAMPTZ '0001-01-01 00:00+00') AS bin,
    count(*) AS sums_in_bin,
    sum("price") AS sum_price_in_bin
  FROM source_rows
  WHERE "made_at" >= TIMESTAMPTZ '2026-03-28 13:00:00+00:00'
    AND "made_at" < TIMESTAMPTZ '2026-03-31 13:00:00+00:00'
  GROUP BY bin
)
SELECT
  CAST(date_trunc('day', bin AT TIME ZONE 'Australia/Sydney') AS date) AS local_day,
  sum(CAST(sums_in_bin AS double precision)) AS sums_in_day,
  sum(sum_price_in_bin) AS sum_price_in_day
FROM bins
GROUP BY local_day
ORDER BY local_day;

-- raw
--   total-sums (reconcile): All rows, summing amount, within 0% of raw
SELECT count(*) AS total_sums_rows, sum("price") AS sum_price
FROM "raw"
WHERE "price" < 1;
