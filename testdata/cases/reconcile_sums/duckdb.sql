-- orders
--   sums (reconcile): Daily rows by ts, summing amount, within 0% of raw
WITH bins AS (
  SELECT
    make_timestamptz(epoch_us("ts") - (epoch_us("ts") + 864000000000000000) % 3600000000) AS bin,
    count(*) AS sums_in_bin,
    sum("amount") AS sum_amount_in_bin
  FROM "orders"
  WHERE "ts" >= TIMESTAMPTZ '2026-03-28 13:00:00+00:00' AND "ts" < TIMESTAMPTZ '2026-03-31 13:00:00+00:00'
  GROUP BY bin
)
SELECT
  CAST(date_trunc('day', bin AT TIME ZONE 'Australia/Sydney') AS date) AS local_day,
  sum(sums_in_bin) AS sums_in_day,
  sum(sum_amount_in_bin) AS sum_amount_in_day
FROM bins
GROUP BY local_day
ORDER BY local_day;

-- raw
--   sums (reconcile): Daily rows by ts, summing amount, within 0% of raw
WITH bins AS (
  SELECT
    make_timestamptz(epoch_us("made_at") - (epoch_us("made_at") + 864000000000000000) % 3600000000) AS bin,
    count(*) AS sums_in_bin,
    sum("price") AS sum_price_in_bin
  FROM "raw"
  WHERE "made_at" >= TIMESTAMPTZ '2026-03-28 13:00:00+00:00'
    AND "made_at" < TIMESTAMPTZ '2026-03-31 13:00:00+00:00'
  GROUP BY bin
)
SELECT
  CAST(date_trunc('day', bin AT TIME ZONE 'Australia/Sydney') AS date) AS local_day,
  sum(sums_in_bin) AS sums_in_day,
  sum(sum_price_in_bin) AS sum_price_in_day
FROM bins
GROUP BY local_day
ORDER BY local_day;

-- orders
--   total-sums (reconcile): All rows, summing amount, within 0% of raw
SELECT count(*) AS total_sums_rows, sum("amount") AS sum_amount
FROM "orders"
WHERE "amount" < 1;

-- raw
--   total-sums (reconcile): All rows, summing amount, within 0% of raw
SELECT count(*) AS total_sums_rows, sum("price") AS sum_price
FROM "raw"
WHERE "price" < 1;
