-- orders
--   emails (share): Share of rows by ts over 1 day that meet a condition, at least 50%, for each country
WITH source_rows AS (
  SELECT "ts", "country", "email"
  FROM "orders"
  UNION ALL
  SELECT "ts", "country", "email"
  FROM "orders"
  WHERE FALSE -- adds no row, but allows a parallel plan
), bins AS (
  SELECT
    date_bin(INTERVAL '86400 seconds', "ts", TIMESTAMPTZ '0001-01-01 00:00+00') AS bin,
    "country" COLLATE "C" AS by_country,
    count(*) AS emails_in_bin,
    count(*) FILTER (WHERE "email" IS NOT NULL) AS emails_in_bin_2
  FROM source_rows
  WHERE "ts" >= statement_timestamp() + (-52) * INTERVAL '1 hour'
  GROUP BY bin, by_country
), days AS (
  SELECT
    CAST(date_trunc('day', bin AT TIME ZONE 'UTC') AS date) AS local_day,
    by_country,
    sum(CAST(emails_in_bin AS double precision)) AS emails_in_day,
    sum(CAST(emails_in_bin_2 AS double precision)) AS emails_in_day_2
  FROM bins
  GROUP BY local_day, by_country
), emails_today AS (
  SELECT CAST(date_trunc('day', statement_timestamp() AT TIME ZONE 'UTC') AS date) AS local_today
), emails_days AS (
  SELECT local_today, 1 AS days_back, 1 AS first_read
  FROM emails_today
), emails_window AS (
  SELECT
    by_country,
    CAST(
      CAST(
        COALESCE(
          sum(
            CASE
              WHEN
                local_today - CASE WHEN isfinite(local_day) THEN local_day END >= days_back
                AND local_today - CASE WHEN isfinite(local_day) THEN local_day END <= days_back + 0
              THEN emails_in_day
            END
          ),
          0
        )
      AS bigint)
    AS numeric) AS all_rows,
    CAST(
      CAST(
        COALESCE(
          sum(
            CASE
              WHEN
                local_today - CASE WHEN isfinite(local_day) THEN local_day END >= days_back
                AND local_today - CASE WHEN isfinite(local_day) THEN local_day END <= days_back + 0
              THEN emails_in_day_2
            END
          ),
          0
        )
      AS bigint)
    AS numeric) AS meeting_rows
  FROM days
  CROSS JOIN emails_days
  GROUP BY by_country
  HAVING count(*) FILTER (WHERE
      emails_in_day IS NOT NULL
      AND local_today - CASE WHEN isfinite(local_day) THEN local_day END >= 1
      AND local_today - CASE WHEN isfinite(local_day) THEN local_day END <= first_read
    )
    > 0
), emails_groups AS (
  SELECT
    COALESCE(
      '"'
      || translate(left(by_country, 60), chr(10) || chr(13), '  ')
      || CASE WHEN length(by_country) > 60 THEN '…' ELSE '' END
      || '"',
      'NULL'
    ) AS group_label,
    1 AS is_judged,
    CASE
      WHEN
        CAST(CAST(COALESCE(all_rows, 0) AS bigint) AS numeric) > 0
        AND CAST(CAST(COALESCE(meeting_rows, 0) AS bigint) AS numeric) * 100
        <
          CAST(CAST(COALESCE(all_rows, 0) AS bigint) AS numeric) * 50
      THEN
        floor(
          CAST(
            greatest(
              (
                CAST(CAST(CAST(COALESCE(all_rows, 0) AS bigint) AS numeric) AS double precision)
                * CAST(50 AS double precision)
              )
              / 100
              -
                CAST(CAST(CAST(COALESCE(meeting_rows, 0) AS bigint) AS numeric) AS double precision),
              0
            )
          AS double precision)
          * 1000000
          + 0.5
        )
    END AS distance,
    CASE
      WHEN
        CAST(CAST(COALESCE(all_rows, 0) AS bigint) AS numeric) > 0
        AND CAST(CAST(COALESCE(meeting_rows, 0) AS bigint) AS numeric) * 100
        <
          CAST(CAST(COALESCE(all_rows, 0) AS bigint) AS numeric) * 50
      THEN
        'has '
        || CAST(CAST(CAST(CAST(COALESCE(meeting_rows, 0) AS bigint) AS numeric) AS bigint) AS varchar)
        || ' of '
        || CAST(CAST(CAST(CAST(COALESCE(all_rows, 0) AS bigint) AS numeric) AS bigint) AS varchar)
        || ' rows in the 1-day window ending '
        || to_char(CAST(local_today + CAST(0 - days_back AS integer) AS timestamp), 'YYYY-MM-DD')
        || ' that meet the condition: '
        || CAST(CAST(CAST(
          div(
            abs(CAST(CAST(COALESCE(meeting_rows, 0) AS bigint) AS numeric)) * 200000
            +
              abs(CAST(CAST(COALESCE(all_rows, 0) AS bigint) AS numeric))
          ,
            NULLIF(abs(CAST(CAST(COALESCE(all_rows, 0) AS bigint) AS numeric)) * 2, 0)
          )
        AS bigint) * 0.001 AS decimal(38, 3)) AS varchar)
        || '%, outside the range of 50% to 100% [condition: email != null]'
    END AS group_message
  FROM emails_window
  CROSS JOIN emails_days
), emails_ranked AS (
  SELECT
    group_label,
    is_judged,
    distance,
    group_message,
    row_number() OVER (ORDER BY distance DESC NULLS LAST, group_label COLLATE "C") AS group_place
  FROM emails_groups
), emails_all_groups AS (
  SELECT
    count(*) AS all_groups,
    count(is_judged) AS judged_groups,
    count(distance) AS failing_groups,
    COALESCE(
      max(CASE WHEN group_place = 1 THEN CASE WHEN distance IS NOT NULL THEN group_label END END), ''
    )
    || COALESCE(
      ', ' || max(CASE WHEN group_place = 2 THEN CASE WHEN distance IS NOT NULL THEN group_label END END),
      ''
    )
    || COALESCE(
      ', ' || max(CASE WHEN group_place = 3 THEN CASE WHEN distance IS NOT NULL THEN group_label END END),
      ''
    ) AS worst_groups,
    COALESCE(max(CASE WHEN group_place = 1 THEN group_label || ' ' || group_message END), '') AS worst_message
  FROM emails_ranked
), emails_verdict AS (
  SELECT
    CASE
      WHEN all_groups > 10000 OR failing_groups > 0 THEN
        E'\nrowcall check emails failed: '
        || CASE
          WHEN all_groups > 10000 THEN
            'group_by country makes more than the limit of 10,000 groups: choose columns with fewer values, or add a filter'
          ELSE
            'In table ''orders'', '
            || CAST(CAST(failing_groups AS bigint) AS varchar)
            || ' of '
            || CAST(CAST(all_groups AS bigint) AS varchar)
            || ' groups by country fail: '
            || worst_groups
            || CASE
              WHEN failing_groups > 3 THEN
                ' and ' || CAST(CAST(failing_groups - 3 AS bigint) AS varchar) || ' more'
              ELSE ''
            END
            || '. '
            || worst_message
        END
        || E'\n'
      ELSE ''
    END AS message
  FROM emails_all_groups
), failures AS (
  SELECT (SELECT message FROM emails_verdict) AS messages
)
SELECT CAST(COALESCE(NULLIF((SELECT messages FROM failures), ''), '0') AS integer) AS rowcall;
