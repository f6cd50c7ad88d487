-- orders
--   sums (reconcile): Daily rows by ts, summing amount, within 0% of raw
SELECT
  toDate32("ts", 'Australia/Sydney') AS local_day,
  count(*) AS sums_in_day,
  sumOrNull("amount") AS sum_amount_in_day
FROM "orders"
WHERE "ts" >= toDateTime('2026-03-28 13:00:00', 'UTC') AND "ts" < toDateTime('2026-03-31 13:00:00', 'UTC')
GROUP BY local_day
ORDER BY local_day;

-- raw
--   sums (reconcile): Daily rows by ts, summing amount, within 0% of raw
SELECT
  toDate32("made_at", 'Australia/Sydney') AS local_day,
  count(*) AS sums_in_day,
  sumOrNull("price") AS sum_price_in_day
FROM "raw"
WHERE "made_at" >= toDateTime('2026-03-28 13:00:00', 'UTC')
  AND "made_at" < toDateTime('2026-03-31 13:00:00', 'UTC')
GROUP BY local_day
ORDER BY local_day;

-- orders
--   total-sums (reconcile): All rows, summing amount, within 0% of raw
SELECT count(*) AS total_sums_rows, sumOrNull("amount") AS sum_amount
FROM "orders"
WHERE "amount" < toDecimal128('1', 0);

-- raw
--   total-sums (reconcile): All rows, summing amount, within 0% of raw
SELECT count(*) AS total_sums_rows, sumOrNull("price") AS sum_price
FROM "raw"
WHERE "price" < toDecimal128('1', 0);
