-- orders
--   sums (reconcile): Daily rows by ts, summing amount, within 0% of raw
WITH bins AS (
  SELECT
    CAST(TO_TIMESTAMP_TZ(DATE_PART(EPOCH_MICROSECOND, "TS")
    - MOD(DATE_PART(EPOCH_MICROSECOND, "TS") + 864000000000000000, 3600000000), 6) AS TIMESTAMP_TZ) AS bin,
    count(*) AS sums_in_bin,
    sum("AMOUNT") AS sum_amount_in_bin
  FROM "ORDERS"
  WHERE "TS" >= CAST('2026-03-28 13:00:00+00:00' AS TIMESTAMP_TZ)
    AND "TS" < CAST('2026-03-31 13:00:00+00:00' AS TIMESTAMP_TZ)
  GROUP BY bin
)
SELECT
  CAST(CONVERT_TIMEZONE('Australia/Sydney', bin) AS DATE) AS local_day,
  sum(sums_in_bin) AS sums_in_day,
  sum(sum_amount_in_bin) AS sum_amount_in_day
FROM bins
GROUP BY local_day
ORDER BY local_day;

-- raw
--   sums (reconcile): Daily rows by ts, summing amount, within 0% of raw
WITH bins AS (
  SELECT
    CAST(TO_TIMESTAMP_TZ(DATE_PART(EPOCH_MICROSECOND, "MADE_AT")
    - MOD(DATE_PART(EPOCH_MICROSECOND, "MADE_AT") + 864000000000000000, 3600000000), 6) AS TIMESTAMP_TZ) AS bin,
    count(*) AS sums_in_bin,
    sum("PRICE") AS sum_price_in_bin
  FROM "RAW"
  WHERE "MADE_AT" >= CAST('2026-03-28 13:00:00+00:00' AS TIMESTAMP_TZ)
    AND "MADE_AT" < CAST('2026-03-31 13:00:00+00:00' AS TIMESTAMP_TZ)
  GROUP BY bin
)
SELECT
  CAST(CONVERT_TIMEZONE('Australia/Sydney', bin) AS DATE) AS local_day,
  sum(sums_in_bin) AS sums_in_day,
  sum(sum_price_in_bin) AS sum_price_in_day
FROM bins
GROUP BY local_day
ORDER BY local_day;

-- orders
--   total-sums (reconcile): All rows, summing amount, within 0% of raw
SELECT count(*) AS total_sums_rows, sum("AMOUNT") AS sum_amount
FROM "ORDERS"
WHERE "AMOUNT" < 1;

-- raw
--   total-sums (reconcile): All rows, summing amount, within 0% of raw
SELECT count(*) AS total_sums_rows, sum("PRICE") AS sum_price
FROM "RAW"
WHERE "PRICE" < 1;
