-- orders
--   emails (share): Share of rows by ts over 1 day that meet a condition, at least 50%, for each country
WITH bins AS (
  SELECT
    CAST(TO_TIMESTAMP_TZ(DATE_PART(EPOCH_MICROSECOND, "TS")
    - MOD(DATE_PART(EPOCH_MICROSECOND, "TS") + 864000000000000000, 86400000000), 6) AS TIMESTAMP_TZ) AS bin,
    COLLATE("COUNTRY", '') AS by_country,
    count(*) AS emails_in_bin,
    count(CASE WHEN "EMAIL" IS NOT NULL THEN 1 END) AS emails_in_bin_2
  FROM "ORDERS"
  WHERE "TS" >= CAST(DATEADD(hour, -52, CURRENT_TIMESTAMP()) AS TIMESTAMP_TZ)
  GROUP BY bin, by_country
), days AS (
  SELECT
    CAST(CONVERT_TIMEZONE('UTC', bin) AS DATE) AS local_day,
    by_country,
    sum(emails_in_bin) AS emails_in_day,
    sum(emails_in_bin_2) AS emails_in_day_2
  FROM bins
  GROUP BY local_day, by_country
), emails_today AS (
  SELECT CAST(CONVERT_TIMEZONE('UTC', CURRENT_TIMESTAMP()) AS DATE) AS local_today
), emails_days AS (
  SELECT local_today, 1 AS days_back, 1 AS first_read
  FROM emails_today
), emails_window AS (
  SELECT
    by_country,
    CAST(
      COALESCE(
        sum(
          CASE
            WHEN
              DATEDIFF(DAY, CASE WHEN local_day IS NOT NULL THEN local_day END, local_today) >= days_back
              AND DATEDIFF(DAY, CASE WHEN local_day IS NOT NULL THEN local_day END, local_today) <= days_back + 0
            THEN emails_in_day
          END
        ),
        0
      )
    AS bigint) AS all_rows,
    CAST(
      COALESCE(
        sum(
          CASE
            WHEN
              DATEDIFF(DAY, CASE WHEN local_day IS NOT NULL THEN local_day END, local_today) >= days_back
              AND DATEDIFF(DAY, CASE WHEN local_day IS NOT NULL THEN local_day END, local_today) <= days_back + 0
            THEN emails_in_day_2
          END
        ),
        0
      )
    AS bigint) AS meeting_rows
  FROM days
  CROSS JOIN emails_days
  GROUP BY by_country
  HAVING count(CASE WHEN
      emails_in_day IS NOT NULL
      AND DATEDIFF(DAY, CASE WHEN local_day IS NOT NULL THEN local_day END, local_today) >= 1
      AND DATEDIFF(DAY, CASE WHEN local_day IS NOT NULL THEN local_day END, local_today) <= first_read
    THEN 1 END)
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
        CAST(COALESCE(all_rows, 0) AS bigint) > 0
        AND CAST(COALESCE(meeting_rows, 0) AS bigint) * 100 < CAST(COALESCE(all_rows, 0) AS bigint) * 50
      THEN
        floor(
          CAST(
            greatest(
              (CAST(CAST(COALESCE(all_rows, 0) AS bigint) AS double precision) * CAST(50 AS double precision))
              / 100
              -
                CAST(CAST(COALESCE(meeting_rows, 0) AS bigint) AS double precision),
              0
            )
          AS double precision)
          * 1000000
          + 0.5
        )
    END AS distance,
    CASE
      WHEN
        CAST(COALESCE(all_rows, 0) AS bigint) > 0
        AND CAST(COALESCE(meeting_rows, 0) AS bigint) * 100 < CAST(COALESCE(all_rows, 0) AS bigint) * 50
      THEN
        'has '
        || CAST(CAST(CAST(COALESCE(meeting_rows, 0) AS bigint) AS bigint) AS varchar)
        || ' of '
        || CAST(CAST(CAST(COALESCE(all_rows, 0) AS bigint) AS bigint) AS varchar)
        || ' rows in the 1-day window ending '
        || TO_CHAR(CAST(DATEADD(DAY, 0 - days_back, local_today) AS DATE), 'YYYY-MM-DD')
        || ' that meet the condition: '
        || CAST(CAST(CAST(
          (
            (abs(CAST(COALESCE(meeting_rows, 0) AS bigint)) * 200000 + abs(CAST(COALESCE(all_rows, 0) AS bigint)))
          - MOD(
            abs(CAST(COALESCE(meeting_rows, 0) AS bigint)) * 200000 + abs(CAST(COALESCE(all_rows, 0) AS bigint))
          ,
            NULLIF(abs(CAST(COALESCE(all_rows, 0) AS bigint)) * 2, 0)
          )) /
            NULLIF(abs(CAST(COALESCE(all_rows, 0) AS bigint)) * 2, 0)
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
    row_number() OVER (ORDER BY distance DESC NULLS LAST, COLLATE(group_label, '')) AS group_place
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
        '\nrowcall check emails failed: '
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
        || '\n'
      ELSE ''
    END AS message
  FROM emails_all_groups
), failures AS (
  SELECT (SELECT message FROM emails_verdict) AS messages
)
SELECT CAST(COALESCE(NULLIF((SELECT messages FROM failures), ''), '0') AS integer) AS rowcall;
