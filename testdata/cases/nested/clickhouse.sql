-- orders
--   per-day (time_distribution_size): Daily rows by payload.at, at least 3
WITH timed_rows AS (
  SELECT
    CASE
      WHEN
        throwIf(
          JSONExtract(
            JSONExtractRaw(
              if(throwIf(ifNull("payload", '') != '' AND NOT isValidJSON(ifNull("payload", '')),
              'text that a check looks into is not JSON'), '', ifNull("payload", ''))
            , 'at')
          , 'Nullable(String)')
          IS NOT NULL
          AND NOT
            COALESCE(
              match(
                JSONExtract(
                  JSONExtractRaw(
                    if(throwIf(ifNull("payload", '') != '' AND NOT isValidJSON(ifNull("payload", '')),
                    'text that a check looks into is not JSON'), '', ifNull("payload", ''))
                  , 'at')
                , 'Nullable(String)')
              ,
                '^((19|2[01])[0-9]{2}-(0[1-9]|1[0-2])-(0[1-9]|[12][0-9]|3[01])([T ]([01][0-9]|2[0-3]):[0-5][0-9](:[0-5][0-9]([.][0-9]+)?)?( ?(Z|UTC|[+-](0[0-9]|1[0-4])(:?[0-5][0-9])?))?)?)$'
              )
              AND (
                substr(
                  JSONExtract(
                    JSONExtractRaw(
                      if(throwIf(ifNull("payload", '') != '' AND NOT isValidJSON(ifNull("payload", '')),
                      'text that a check looks into is not JSON'), '', ifNull("payload", ''))
                    , 'at')
                  , 'Nullable(String)')
                , 9, 2)
                < '29'
                OR match(
                  JSONExtract(
                    JSONExtractRaw(
                      if(throwIf(ifNull("payload", '') != '' AND NOT isValidJSON(ifNull("payload", '')),
                      'text that a check looks into is not JSON'), '', ifNull("payload", ''))
                    , 'at')
                  , 'Nullable(String)')
                ,
                  '^((....-(0[13578]|1[02]|(0[469]|11)-(29|30))|(2000|..(0[48]|[2468][048]|[13579][26]))-02-29).*)$'
                )
              ),
              FALSE
            )
        ,
          'a value of payload.at is not a time in the format iso'
        )
        = 0
      THEN
        CASE
          WHEN
            match(
              JSONExtract(
                JSONExtractRaw(
                  if(throwIf(ifNull("payload", '') != '' AND NOT isValidJSON(ifNull("payload", '')),
                  'text that a check looks into is not JSON'), '', ifNull("payload", ''))
                , 'at')
              , 'Nullable(String)')
            , '^(.{16}.*[ZC+-].*)$')
          THEN
            parseDateTime64BestEffortOrNull(
              JSONExtract(
                JSONExtractRaw(
                  if(throwIf(ifNull("payload", '') != '' AND NOT isValidJSON(ifNull("payload", '')),
                  'text that a check looks into is not JSON'), '', ifNull("payload", ''))
                , 'at')
              , 'Nullable(String)')
            , 6, 'UTC')
          ELSE
            toTimeZone(parseDateTime64BestEffortOrNull(
              JSONExtract(
                JSONExtractRaw(
                  if(throwIf(ifNull("payload", '') != '' AND NOT isValidJSON(ifNull("payload", '')),
                  'text that a check looks into is not JSON'), '', ifNull("payload", ''))
                , 'at')
              , 'Nullable(String)')
            , 6, 'UTC'), 'UTC')
        END
    END AS row_time
  FROM "orders"
  WHERE (
      JSONExtract(
        JSONExtractRaw(
          if(throwIf(ifNull("payload", '') != '' AND NOT isValidJSON(ifNull("payload", '')),
          'text that a check looks into is not JSON'), '', ifNull("payload", ''))
        , 'at')
      , 'Nullable(String)')
      >= '2026-03-29'
      AND JSONExtract(
        JSONExtractRaw(
          if(throwIf(ifNull("payload", '') != '' AND NOT isValidJSON(ifNull("payload", '')),
          'text that a check looks into is not JSON'), '', ifNull("payload", ''))
        , 'at')
      , 'Nullable(String)')
      < '2026-04-03'
    )
    OR JSONExtract(
      JSONExtractRaw(
        if(throwIf(ifNull("payload", '') != '' AND NOT isValidJSON(ifNull("payload", '')),
        'text that a check looks into is not JSON'), '', ifNull("payload", ''))
      , 'at')
    , 'Nullable(String)')
    < '1970'
    OR JSONExtract(
      JSONExtractRaw(
        if(throwIf(ifNull("payload", '') != '' AND NOT isValidJSON(ifNull("payload", '')),
        'text that a check looks into is not JSON'), '', ifNull("payload", ''))
      , 'at')
    , 'Nullable(String)')
    >= '2099'
    OR (
      JSONExtract(
        JSONExtractRaw(
          if(throwIf(ifNull("payload", '') != '' AND NOT isValidJSON(ifNull("payload", '')),
          'text that a check looks into is not JSON'), '', ifNull("payload", ''))
        , 'at')
      , 'Nullable(String)')
      >= '2026-13'
      AND JSONExtract(
        JSONExtractRaw(
          if(throwIf(ifNull("payload", '') != '' AND NOT isValidJSON(ifNull("payload", '')),
          'text that a check looks into is not JSON'), '', ifNull("payload", ''))
        , 'at')
      , 'Nullable(String)')
      < '2026Z'
    )
), day_numbers AS (
  SELECT toInt64(number) AS n FROM numbers(2)
), days AS (
  SELECT toDate32(row_time, 'UTC') AS local_day, count(*) AS per_day_in_day
  FROM timed_rows
  WHERE row_time >= toDateTime('2026-03-30 00:00:00', 'UTC')
    AND row_time < toDateTime('2026-04-01 00:00:00', 'UTC')
  GROUP BY local_day
  UNION ALL
  SELECT addDays(toDate32(toDate('2026-03-30')), toInt32(n)), NULL
  FROM day_numbers -- every day, so that one with no rows is judged too
), segments AS (
  SELECT local_day AS segment_day, sumOrNull(COALESCE(per_day_in_day, 0)) AS per_day_in_segment
  FROM days
  GROUP BY segment_day
)
SELECT
  segment_day,
  GROUPING(segment_day) AS is_total,
  CASE WHEN GROUPING(segment_day) = 1 THEN count(per_day_in_segment) END AS per_day_segments,
  CASE
    WHEN
      GROUPING(segment_day) = 0 AND maxOrNull(per_day_in_segment) < 3
    THEN maxOrNull(per_day_in_segment)
  END AS per_day_rows
FROM segments
GROUP BY GROUPING SETS ((segment_day), ())
HAVING GROUPING(segment_day) = 1 OR maxOrNull(per_day_in_segment) < 3
ORDER BY is_total, segment_day;

-- orders
--   large-web (volumetric): Row count over 1 day, at least 1
SELECT count(*) AS large_web_rows
FROM "orders"
WHERE JSONExtract(
    JSONExtractRaw(
      if(throwIf(ifNull("payload", '') != '' AND NOT isValidJSON(ifNull("payload", '')),
      'text that a check looks into is not JSON'), '', ifNull("payload", ''))
    , 'kind')
  , 'Nullable(String)')
  = 'web'
  AND (
    CASE
      WHEN
        match(
          JSONExtract(
            JSONExtractRaw(
              JSONExtractRaw(
                if(throwIf(ifNull("payload", '') != '' AND NOT isValidJSON(ifNull("payload", '')),
                'text that a check looks into is not JSON'), '', ifNull("payload", ''))
              , 'sum')
            , 'net')
          , 'Nullable(String)')
        ,
          '^(-?(0|[1-9][0-9]{0,99})([.][0-9]+)?([eE][+-]?[0-9]{1,2})?)$'
        )
      THEN
        JSONExtract(ifNull(
          JSONExtract(
            JSONExtractRaw(
              JSONExtractRaw(
                if(throwIf(ifNull("payload", '') != '' AND NOT isValidJSON(ifNull("payload", '')),
                'text that a check looks into is not JSON'), '', ifNull("payload", ''))
              , 'sum')
            , 'net')
          , 'Nullable(String)')
        , ''), 'Nullable(Float64)')
    END
    > 9.5
    OR isNaN(
      CASE
        WHEN
          match(
            JSONExtract(
              JSONExtractRaw(
                JSONExtractRaw(
                  if(throwIf(ifNull("payload", '') != '' AND NOT isValidJSON(ifNull("payload", '')),
                  'text that a check looks into is not JSON'), '', ifNull("payload", ''))
                , 'sum')
              , 'net')
            , 'Nullable(String)')
          ,
            '^(-?(0|[1-9][0-9]{0,99})([.][0-9]+)?([eE][+-]?[0-9]{1,2})?)$'
          )
        THEN
          JSONExtract(ifNull(
            JSONExtract(
              JSONExtractRaw(
                JSONExtractRaw(
                  if(throwIf(ifNull("payload", '') != '' AND NOT isValidJSON(ifNull("payload", '')),
                  'text that a check looks into is not JSON'), '', ifNull("payload", ''))
                , 'sum')
              , 'net')
            , 'Nullable(String)')
          , ''), 'Nullable(Float64)')
      END
    )
  );
