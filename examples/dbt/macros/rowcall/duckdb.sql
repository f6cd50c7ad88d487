{# Written by rowcall dbt. Do not edit. #}

{% macro rowcall_duckdb(version, relation) %}

{% if version == "model.shop.orders 54b14ab07483" %}{% set sql %}
WITH bins AS (
  SELECT
    make_timestamp(epoch_us("created_at") - (epoch_us("created_at") + 864000000000000000) % 86400000000) AS bin,
    count(*) AS web_orders_per_day_in_bin
  FROM {{ relation }}
  WHERE "created_at" >= (now() + (-748) * INTERVAL '1 hour') AT TIME ZONE 'UTC' AND "channel" = 'web'
  GROUP BY bin
), day_numbers AS (
  SELECT unnest(range(32)) AS n
), days AS (
  SELECT CAST(bin AS date) AS local_day, sum(web_orders_per_day_in_bin) AS web_orders_per_day_in_day
  FROM bins
  GROUP BY local_day
  UNION ALL
  SELECT
    (CAST(date_trunc('day', now() AT TIME ZONE 'UTC') AS date) + CAST(-32 AS integer))
    + CAST(n AS integer),
    NULL
  FROM day_numbers -- every day, so that one with no rows is judged too
), web_orders_per_day_end AS (
  SELECT CAST(date_trunc('day', now() AT TIME ZONE 'UTC') AS date) AS range_end
), web_orders_per_day_segments AS (
  SELECT
    local_day AS segment,
    sum(
      CASE
        WHEN
          isfinite(local_day) AND local_day >= range_end + CAST(-30 AS integer) AND local_day < range_end
        THEN COALESCE(web_orders_per_day_in_day, 0)
      END
    ) AS records,
    count(*) FILTER (WHERE
      isfinite(local_day) AND local_day >= range_end + CAST(-30 AS integer) AND local_day < range_end
    ) AS periods
  FROM days
  CROSS JOIN web_orders_per_day_end
  GROUP BY segment
), web_orders_per_day_named AS (
  SELECT
    segment,
    records,
    periods,
    row_number() OVER (ORDER BY
      CASE WHEN records < 100 OR records > 500 THEN segment END
    DESC NULLS LAST) AS place,
    CASE
      WHEN records < 100 OR records > 500 THEN
        strftime(segment, '%Y-%m-%d')
        || ' has '
        || CAST(CAST(records AS bigint) AS varchar)
        || ' ('
        || CASE WHEN records < 100 THEN 'short' ELSE 'oversized' END
        || ')'
    END AS named
  FROM web_orders_per_day_segments
), web_orders_per_day_tally AS (
  SELECT
    CAST(CAST(count(*) FILTER (WHERE records IS NOT NULL) AS bigint) AS hugeint) AS judged,
    CAST(
      CAST(count(*) FILTER (WHERE COALESCE(records < 100 OR records > 500, FALSE)) AS bigint)
    AS hugeint) AS failing,
    count(*) FILTER (WHERE periods > 0) AS due,
    COALESCE(max(CASE WHEN place = 1 THEN named END), '')
    || COALESCE(', ' || max(CASE WHEN place = 2 THEN named END), '')
    || COALESCE(', ' || max(CASE WHEN place = 3 THEN named END), '') AS newest_failing
  FROM web_orders_per_day_named
), web_orders_per_day_verdict AS (
  SELECT
    CASE
      WHEN {{ rowcall_guards("web-orders-per-day") }} AND failing > 0 THEN
        '
rowcall check web-orders-per-day failed: For the field ''created_at'', '
        || CAST(CAST(CAST(
          (abs(failing) * 200000 + abs(judged)) // NULLIF(abs(judged) * 2, 0)
        AS bigint) * 0.001 AS decimal(38, 3)) AS varchar)
        || '% of the Daily time segments have record counts outside the range of 100 to 500'
        || ' [filter: channel == "web"]
'
        || CASE
          WHEN failing > 0 THEN
            'rowcall check web-orders-per-day segments: '
            || CAST(CAST(failing AS bigint) AS varchar)
            || ' of '
            || CAST(CAST(judged AS bigint) AS varchar)
            || ' fail: '
            || newest_failing
            || CASE
              WHEN failing > 3 THEN ', and ' || CAST(CAST(failing - 3 AS bigint) AS varchar) || ' more'
              ELSE ''
            END
            || '
'
          ELSE ''
        END
      ELSE ''
    END AS message
  FROM web_orders_per_day_tally
), failures AS (
  SELECT (SELECT message FROM web_orders_per_day_verdict) AS messages
), advice AS (
  SELECT
    CASE
      WHEN messages = '' THEN ''
      ELSE
        messages
        || 'To let this one load through, run dbt again with --vars ''rowcall_let_through: ["orders"]''
'
    END AS with_advice
  FROM failures
)
SELECT error(NULLIF((SELECT with_advice FROM advice), '')) AS rowcall
{% endset %}{{ return(sql) }}{% endif %}

{{ return(none) }}
{% endmacro %}
