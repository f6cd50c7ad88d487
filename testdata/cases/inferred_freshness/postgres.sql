-- orders
--   mondays (freshness): Age of the newest ts, within the silence that is ordinary at that time
--   monthly (freshness): Age of the newest ts, within the silence that is ordinary at that time
WITH source_rows AS (
  SELECT "ts", "feed"
  FROM "orders"
  UNION ALL
  SELECT "ts", "feed"
  FROM "orders"
  WHERE FALSE -- adds no row, but allows a parallel plan
), bins AS (
  SELECT
    date_bin(INTERVAL '3600 seconds', "ts", TIMESTAMPTZ '0001-01-01 00:00+00') AS bin,
    max(
      CASE
        WHEN
          "ts" >= TIMESTAMPTZ '2026-02-04 00:00:00+00:00'
          AND "ts" < TIMESTAMPTZ '2026-04-01 12:05:00.000001+00:00'
          AND "feed" = 'weekly'
        THEN "ts"
      END
    ) AS mondays_in_bin,
    count(*) FILTER (WHERE "feed" = 'weekly') AS mondays_in_bin_2,
    max(
      CASE
        WHEN
          "ts" >= TIMESTAMPTZ '2026-02-04 00:00:00+00:00'
          AND "ts" < TIMESTAMPTZ '2026-04-01 12:05:00.000001+00:00'
          AND "feed" = 'monthly'
        THEN "ts"
      END
    ) AS monthly_in_bin,
    count(*) FILTER (WHERE "feed" = 'monthly') AS monthly_in_bin_2
  FROM source_rows
  WHERE "ts" >= TIMESTAMPTZ '2026-02-04 00:00:00+00:00' AND "ts" < TIMESTAMPTZ '2026-04-02 00:00:00+00:00'
  GROUP BY bin
), hours AS (
  SELECT
    CAST(date_trunc('day', bin AT TIME ZONE 'UTC') AS date) AS local_day,
    date_trunc('hour', bin, 'UTC') AS hour_start,
    max(mondays_in_bin) AS mondays_in_hour,
    sum(CAST(mondays_in_bin_2 AS double precision)) AS mondays_in_hour_2,
    max(monthly_in_bin) AS monthly_in_hour,
    sum(CAST(monthly_in_bin_2 AS double precision)) AS monthly_in_hour_2
  FROM bins
  GROUP BY local_day, hour_start
), segments AS (
  SELECT
    hour_start AS segment_hour,
    max(mondays_in_hour) AS mondays_in_segment,
    sum(CASE WHEN mondays_in_hour_2 > 0 THEN mondays_in_hour_2 END) AS mondays_in_segment_2,
    max(monthly_in_hour) AS monthly_in_segment,
    sum(CASE WHEN monthly_in_hour_2 > 0 THEN monthly_in_hour_2 END) AS monthly_in_segment_2
  FROM hours
  GROUP BY segment_hour
)
SELECT
  segment_hour,
  GROUPING(segment_hour) AS is_total,
  CASE WHEN GROUPING(segment_hour) = 1 THEN max(mondays_in_segment) END AS mondays_newest,
  CASE WHEN GROUPING(segment_hour) = 0 THEN max(mondays_in_segment_2) END AS mondays_rows,
  CASE WHEN GROUPING(segment_hour) = 1 THEN max(monthly_in_segment) END AS monthly_newest,
  CASE WHEN GROUPING(segment_hour) = 0 THEN max(monthly_in_segment_2) END AS monthly_rows
FROM segments
GROUP BY GROUPING SETS ((segment_hour), ())
HAVING GROUPING(segment_hour) = 1
  OR max(mondays_in_segment_2) IS NOT NULL
  OR max(monthly_in_segment_2) IS NOT NULL
ORDER BY is_total, segment_hour;

-- orders
--   wednesdays (freshness): Age of the newest due_on, within the silence that is ordinary at that time
WITH days AS (
  SELECT
    "due_on" AS local_day,
    max(
      CASE
        WHEN
          "due_on" >= DATE '2026-02-04' AND "due_on" < DATE '2026-04-02' AND "feed" = 'weekly'
        THEN "due_on"
      END
    ) AS wednesdays_in_day,
    count(*) FILTER (WHERE "feed" = 'weekly') AS wednesdays_in_day_2
  FROM "orders"
  WHERE "due_on" >= DATE '2026-02-04' AND "due_on" < DATE '2026-04-02'
  GROUP BY local_day
), segments AS (
  SELECT
    local_day AS segment_day,
    max(wednesdays_in_day) AS wednesdays_in_segment,
    sum(CASE WHEN wednesdays_in_day_2 > 0 THEN wednesdays_in_day_2 END) AS wednesdays_in_segment_2
  FROM days
  GROUP BY segment_day
)
SELECT
  segment_day,
  GROUPING(segment_day) AS is_total,
  CASE WHEN GROUPING(segment_day) = 1 THEN max(wednesdays_in_segment) END AS wednesdays_newest,
  CASE WHEN GROUPING(segment_day) = 0 THEN max(wednesdays_in_segment_2) END AS wednesdays_rows
FROM segments
GROUP BY GROUPING SETS ((segment_day), ())
HAVING GROUPING(segment_day) = 1 OR max(wednesdays_in_segment_2) IS NOT NULL
ORDER BY is_total, segment_day;
