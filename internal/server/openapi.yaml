openapi: 3.0.3
info:
  title: rowcall
  version: "1"
  description: Checks, tables, measurements, results and anomalies. What lies outside a token's sources answers 404, and so does a reconcile whose other side does.
security:
  - token: []
paths:
  /api/status:
    get:
      operationId: getStatus
      summary: The caller's token, and whether the config's files are in use
      responses:
        "200": {description: The status., content: {application/json: {schema: {$ref: "#/components/schemas/Status"}}}}
        default: {$ref: "#/components/responses/Error"}

  /api/quality-checks:
    get:
      operationId: listChecks
      summary: List checks, in config order
      parameters:
        - $ref: "#/components/parameters/table"
        - $ref: "#/components/parameters/tag"
        - {name: status, in: query, schema: {type: array, items: {$ref: "#/components/schemas/CheckStatus"}}}
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/offset"
      responses:
        "200": {description: A page., content: {application/json: {schema: {$ref: "#/components/schemas/Checks"}}}}
        default: {$ref: "#/components/responses/Error"}
    post:
      operationId: createCheck
      summary: Add a check to its table's file
      description: Needs table, and rule or template. A drafter must give the status draft.
      parameters: [$ref: "#/components/parameters/dry_run", $ref: "#/components/parameters/backtest"]
      requestBody: {required: true, content: {application/json: {schema: {$ref: "#/components/schemas/CheckInput"}}}}
      responses:
        "200": {$ref: "#/components/responses/Check"}
        "201": {$ref: "#/components/responses/Check"}
        default: {$ref: "#/components/responses/Error"}

  /api/quality-checks/{id}:
    parameters: [$ref: "#/components/parameters/check_id"]
    get:
      operationId: getCheck
      summary: Show a check
      responses:
        "200": {$ref: "#/components/responses/Check"}
        default: {$ref: "#/components/responses/Error"}
    put:
      operationId: updateCheck
      summary: Change a check in its file
      description: >
        What the body leaves out is kept, within properties too, and a null removes a key. The id, table, rule and
        template may be repeated but not changed. An inferred check becomes an authored one.
      parameters: [$ref: "#/components/parameters/dry_run", $ref: "#/components/parameters/backtest", $ref: "#/components/parameters/if_match"]
      requestBody: {required: true, content: {application/json: {schema: {$ref: "#/components/schemas/CheckInput"}}}}
      responses:
        "200": {$ref: "#/components/responses/Check"}
        default: {$ref: "#/components/responses/Error"}
    delete:
      operationId: deleteCheck
      summary: Remove a check from its file
      parameters: [$ref: "#/components/parameters/dry_run", $ref: "#/components/parameters/if_match"]
      responses:
        "204": {description: It is gone. Its results and anomalies stay.}
        default: {$ref: "#/components/responses/Error"}

  /api/quality-checks/{id}/sql:
    parameters: [$ref: "#/components/parameters/check_id"]
    get:
      operationId: compileCheck
      summary: The SQL that a run of just this check would send now
      responses:
        "200":
          description: The SQL.
          content: {application/json: {schema: {type: object, additionalProperties: false, required: [sql], properties: {sql: {type: string}}}}}
        default: {$ref: "#/components/responses/Error"}

  /api/tables:
    get:
      operationId: listTables
      summary: List tables, in config order
      parameters: [$ref: "#/components/parameters/limit", $ref: "#/components/parameters/offset"]
      responses:
        "200": {description: A page., content: {application/json: {schema: {$ref: "#/components/schemas/Tables"}}}}
        default: {$ref: "#/components/responses/Error"}

  /api/tables/{key}:
    parameters: [$ref: "#/components/parameters/table_key"]
    get:
      operationId: getTable
      summary: Show a table
      responses:
        "200": {$ref: "#/components/responses/Table"}
        default: {$ref: "#/components/responses/Error"}
    put:
      operationId: updateTable
      summary: Turn volume tracking or inferred checks on or off
      parameters: [$ref: "#/components/parameters/dry_run", $ref: "#/components/parameters/if_match"]
      requestBody:
        required: true
        content: {application/json: {schema: {type: object, properties: {track_volume: {type: boolean}, infer_checks: {type: boolean}}}}}
      responses:
        "200": {$ref: "#/components/responses/Table"}
        default: {$ref: "#/components/responses/Error"}

  /api/tables/{key}/measurement:
    parameters: [$ref: "#/components/parameters/table_key"]
    post:
      operationId: measureTable
      summary: Count a table now, even if it is Inaccessible, and evaluate its volumetric checks that have no field
      responses:
        "200": {$ref: "#/components/responses/Run"}
        "202": {$ref: "#/components/responses/Run"}
        default: {$ref: "#/components/responses/Error"}

  /api/measurements:
    get:
      operationId: listMeasurements
      summary: List each UTC day's first count, by table and then oldest first
      parameters:
        - $ref: "#/components/parameters/table"
        - {name: from, in: query, description: The first day., schema: {type: string, format: date}}
        - {name: to, in: query, description: The last day., schema: {type: string, format: date}}
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/offset"
      responses:
        "200": {description: A page., content: {application/json: {schema: {$ref: "#/components/schemas/Measurements"}}}}
        default: {$ref: "#/components/responses/Error"}

  /api/results:
    get:
      operationId: listResults
      summary: List stored results, the latest time judged first
      parameters:
        - $ref: "#/components/parameters/table"
        - $ref: "#/components/parameters/check"
        - {name: status, in: query, schema: {type: array, items: {$ref: "#/components/schemas/ResultStatus"}}}
        - {name: since, in: query, description: The earliest time judged., schema: {$ref: "#/components/schemas/Time"}}
        - {name: until, in: query, description: The first time that is left out., schema: {$ref: "#/components/schemas/Time"}}
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/offset"
      responses:
        "200": {description: A page., content: {application/json: {schema: {$ref: "#/components/schemas/Results"}}}}
        default: {$ref: "#/components/responses/Error"}

  /api/anomalies:
    get:
      operationId: listAnomalies
      summary: List anomalies, newest first
      parameters:
        - $ref: "#/components/parameters/table"
        - $ref: "#/components/parameters/check"
        - $ref: "#/components/parameters/tag"
        - {name: status, in: query, schema: {type: array, items: {$ref: "#/components/schemas/AnomalyStatus"}}}
        - {name: incident, in: query, schema: {type: integer}}
        - {name: assignee, in: query, description: An empty one is nobody., allowEmptyValue: true, schema: {$ref: "#/components/schemas/Words"}}
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/offset"
      responses:
        "200": {description: A page., content: {application/json: {schema: {$ref: "#/components/schemas/Anomalies"}}}}
        default: {$ref: "#/components/responses/Error"}

  /api/anomalies/{id}:
    parameters: [{name: id, in: path, required: true, schema: {type: integer}}]
    get:
      operationId: getAnomaly
      summary: Show an anomaly
      responses:
        "200": {$ref: "#/components/responses/Anomaly"}
        default: {$ref: "#/components/responses/Error"}
    put:
      operationId: updateAnomaly
      summary: Acknowledge, resolve, discard, accept, reopen or assign an anomaly
      description: Accepting, and reopening what was accepted, holds for the whole incident.
      parameters: [$ref: "#/components/parameters/if_match"]
      requestBody:
        required: true
        content:
          application/json:
            schema: {type: object, properties: {status: {$ref: "#/components/schemas/AnomalyStatus"}, assignee: {$ref: "#/components/schemas/Text"}, note: {type: string}}}
      responses:
        "200": {$ref: "#/components/responses/Anomaly"}
        default: {$ref: "#/components/responses/Error"}

  /api/anomalies/{id}/explanation:
    parameters: [{name: id, in: path, required: true, schema: {type: integer}}]
    get:
      operationId: explainAnomaly
      summary: Ask the warehouse which of an anomaly's rows are missing or extra
      parameters:
        - name: by
          in: query
          description: The columns to slice by. The default is the table's explain_by, and only an author may name others.
          schema: {$ref: "#/components/schemas/Words"}
      responses:
        "200": {description: The explanation., content: {application/json: {schema: {$ref: "#/components/schemas/Explanation"}}}}
        default: {$ref: "#/components/responses/Error"}

  /api/mutes:
    get:
      operationId: listMutes
      summary: List the mutes that have not ended, oldest first
      responses:
        "200":
          description: The mutes.
          content: {application/json: {schema: {type: object, required: [items], properties: {items: {type: array, items: {$ref: "#/components/schemas/Mute"}}}}}}
        default: {$ref: "#/components/responses/Error"}
    post:
      operationId: createMute
      summary: Mute checks from now until a time, at most 90 days away
      description: A token that is limited to some sources must name tables.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [reason]
              properties:
                tables: {$ref: "#/components/schemas/Words"}
                checks: {$ref: "#/components/schemas/Words"}
                tags: {$ref: "#/components/schemas/Words"}
                until: {$ref: "#/components/schemas/Time"}
                for: {type: string, description: "In place of until, a duration such as 6h."}
                reason: {type: string}
      responses:
        "201": {description: The mute., content: {application/json: {schema: {$ref: "#/components/schemas/Mute"}}}}
        default: {$ref: "#/components/responses/Error"}

  /api/mutes/{id}:
    parameters: [{name: id, in: path, required: true, schema: {type: integer}}]
    delete:
      operationId: removeMute
      summary: End a mute now
      responses:
        "204": {description: It has ended.}
        default: {$ref: "#/components/responses/Error"}

  /api/runs:
    post:
      operationId: startRun
      summary: Run the token's active checks, or those that match each list given
      requestBody:
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              properties:
                tables: {$ref: "#/components/schemas/Words"}
                checks: {$ref: "#/components/schemas/Words"}
                tags: {$ref: "#/components/schemas/Words"}
                at: {type: string, description: "The time to judge: RFC 3339, or a date for its local midnight."}
                dry_run: {type: boolean, description: Store and send nothing.}
                refresh: {type: boolean, description: "Count all history again, in place of the remembered counts."}
      responses:
        "200": {$ref: "#/components/responses/Run"}
        "202": {$ref: "#/components/responses/Run"}
        default: {$ref: "#/components/responses/Error"}

  /api/runs/{id}:
    parameters: [{name: id, in: path, required: true, schema: {type: string}}]
    get:
      operationId: getRun
      summary: Wait for a run that this token started
      responses:
        "200": {$ref: "#/components/responses/Run"}
        "202": {$ref: "#/components/responses/Run"}
        default: {$ref: "#/components/responses/Error"}

  /api/openapi.yaml:
    get:
      operationId: describeAPI
      summary: This file
      responses:
        "200": {description: This file., content: {application/yaml: {}}}
        default: {$ref: "#/components/responses/Error"}

  /metrics:
    get:
      operationId: getMetrics
      summary: Prometheus metrics of the token's tables
      responses:
        "200": {description: The metrics., content: {text/plain: {}}}
        default: {$ref: "#/components/responses/Error"}

  /healthz:
    get:
      operationId: getHealth
      summary: Whether the store answers
      security: []
      responses:
        "200":
          description: It does.
          content: {application/json: {schema: {type: object, additionalProperties: false, required: [status], properties: {status: {type: string, enum: [ok]}}}}}
        default: {$ref: "#/components/responses/Error"}

components:
  securitySchemes:
    token: {type: http, scheme: bearer}

  parameters:
    check_id: {name: id, in: path, required: true, schema: {type: string}}
    table_key: {name: key, in: path, required: true, schema: {type: string}}
    table: {name: table, in: query, schema: {$ref: "#/components/schemas/Words"}}
    check: {name: check, in: query, schema: {$ref: "#/components/schemas/Words"}}
    tag: {name: tag, in: query, schema: {$ref: "#/components/schemas/Words"}}
    limit: {name: limit, in: query, schema: {type: integer, minimum: 1, maximum: 1000, default: 100}}
    offset: {name: offset, in: query, schema: {type: integer, minimum: 0, default: 0}}
    dry_run: {name: dry_run, in: query, description: Validate the edit and write nothing., schema: {type: boolean}}
    backtest: {name: backtest, in: query, description: "With dry_run, add what the check would have said of the last 30 days.", schema: {type: boolean}}
    if_match: {name: If-Match, in: header, description: The ETag that the sender saw. The answer is 412 if it is no longer the subject's., schema: {type: string}}

  headers:
    ETag: {description: "The version of a check's keys, of a table's switches, or of an anomaly's incident.", schema: {type: string}}

  responses:
    Check: {description: The check., headers: {ETag: {$ref: "#/components/headers/ETag"}}, content: {application/json: {schema: {$ref: "#/components/schemas/Check"}}}}
    Table: {description: The table., headers: {ETag: {$ref: "#/components/headers/ETag"}}, content: {application/json: {schema: {$ref: "#/components/schemas/Table"}}}}
    Anomaly: {description: The anomaly., headers: {ETag: {$ref: "#/components/headers/ETag"}}, content: {application/json: {schema: {$ref: "#/components/schemas/Anomaly"}}}}
    Run:
      description: 200 with what the run found, or after 20 seconds 202 with a Location at which to wait on.
      content: {application/json: {schema: {$ref: "#/components/schemas/Run"}}}
    Error:
      description: >
        400 for a malformed request, 401 without a valid token, 403 for too low a role, 404, 409 if the config's
        file or the subject's state forbids it, 412 if the subject has changed, 413 past 1 MiB, 422 for a body that is refused, 429 past four runs
        at once, and 503 if a warehouse or the store does not answer.
      content: {application/json: {schema: {type: object, additionalProperties: false, required: [error], properties: {error: {type: string}}}}}

  schemas:
    Text: {type: string, nullable: true}
    Words: {type: array, items: {type: string}}
    Time: {type: string, format: date-time}
    Day: {type: string, format: date}
    NextOffset: {type: integer, nullable: true, description: The offset of the next page. Null on the last.}
    Rule: {type: string, enum: [time_distribution_size, volumetric, weekday_median, freshness, reconcile, nulls, share, duplicates, schema]}
    Severity: {type: string, enum: [error, warn]}
    CheckStatus: {type: string, enum: [active, draft, archived]}
    ResultStatus: {type: string, enum: [pass, fail, warn, tolerated, muted, skipped, error]}
    AnomalyStatus: {type: string, enum: [active, acknowledged, resolved, discarded, accepted, closed]}
    Side: {type: string, enum: [short, oversized]}
    Range: {type: object, additionalProperties: false, properties: {min: {type: number}, max: {type: number}}}

    Status:
      type: object
      additionalProperties: false
      required: [now, token, config_error]
      properties:
        now: {$ref: "#/components/schemas/Time"}
        config_error: {$ref: "#/components/schemas/Text"}
        token:
          type: object
          additionalProperties: false
          required: [id, name, role, created_at]
          properties:
            id: {type: integer}
            name: {type: string}
            role: {type: string, enum: [reporter, drafter, author]}
            sources: {$ref: "#/components/schemas/Words"}
            created_at: {$ref: "#/components/schemas/Time"}

    Against:
      type: object
      description: The other side of a reconcile. An update replaces it whole.
      additionalProperties: false
      required: [table]
      properties:
        table: {type: string}
        field: {type: string, nullable: true, description: "Default: the check's."}
        filter: {type: string, nullable: true, description: "Default: all rows."}
        sum: {type: string, nullable: true, description: "Default: the check's."}

    CheckInput:
      type: object
      additionalProperties: false
      properties:
        id: {$ref: "#/components/schemas/Text"}
        table: {type: string}
        rule: {$ref: "#/components/schemas/Rule"}
        field: {$ref: "#/components/schemas/Text"}
        filter: {$ref: "#/components/schemas/Text"}
        status: {$ref: "#/components/schemas/CheckStatus"}
        tags: {type: array, nullable: true, items: {type: string}}
        assignee: {$ref: "#/components/schemas/Text"}
        template: {$ref: "#/components/schemas/Text"}
        description: {$ref: "#/components/schemas/Text"}
        severity: {$ref: "#/components/schemas/Severity"}
        environments: {type: array, nullable: true, items: {type: string}, description: "The only ones in which it runs. Empty is all."}
        inferred: {type: boolean, description: "True if infer_checks authored it, and it stands in no file. Ignored in a request."}
        backtest: {type: array, readOnly: true, items: {$ref: "#/components/schemas/Result"}}
        properties:
          type: object
          description: The rule's own keys, as in a config.
          additionalProperties: false
          properties:
            against: {oneOf: [type: string, $ref: "#/components/schemas/Against"], nullable: true, description: "The other table's key, or a mapping with table, and its own field, filter and sum where they differ."}
            interval: {type: string, nullable: true, description: "The length of a segment."}
            comparison: {type: string, nullable: true, description: "What is held against min and max."}
            window: {type: integer, nullable: true, description: "How many days are judged together. Default: 1."}
            condition: {type: string, nullable: true, description: "A filter. The percent of rows for which it is true is judged."}
            min: {type: number, nullable: true, description: "The lowest value that passes."}
            columns: {type: array, nullable: true, items: {type: string}, description: "The columns whose NULLs are judged. Default: all, new ones too."}
            except: {type: array, nullable: true, items: {type: string}, description: "Columns to leave out of all."}
            key: {type: array, nullable: true, items: {type: string}, description: "The columns that together tell one row from another."}
            max: {type: number, nullable: true, description: "The highest value that passes."}
            max_age: {type: string, nullable: true, description: "How old the newest value may be, such as 26h."}
            bounds: {type: string, nullable: true, description: "Set to inferred to learn the range from history, in place of comparison. min and max are then hard limits."}
            direction: {type: string, nullable: true, description: "With inferred bounds: which way a count may fail. Default: both."}
            sensitivity: {type: string, nullable: true, description: "With inferred bounds: high narrows the range, and low widens it. Default: medium."}
            lookback: {type: integer, nullable: true, description: "Judge only this many of the last complete segments."}
            include_empty: {type: boolean, nullable: true, description: "Judge a segment that has no rows as 0. Needs lookback. Default: true."}
            tolerance: {type: integer, nullable: true, description: "How many days in a row may lie outside the bounds before an anomaly is raised."}
            limit: {type: number, nullable: true, description: "The percent by which a day may differ from the median. Default: 40."}
            weeks: {type: integer, nullable: true, description: "How many earlier weeks make the median. Default: 4."}
            sum: {type: string, nullable: true, description: "The column whose exact sums are compared, in place of rows."}
            max_difference: {type: number, nullable: true, description: "How far this side may be from the other, in percent of that. Default: 0."}
            group_by: {type: array, nullable: true, items: {type: string}, description: "Up to three columns. The rows that have the same values in them are judged apart. Needs field."}
            delay: {type: string, nullable: true, description: "The time that a load needs after a period ends, such as 3h."}
            late_by: {type: string, nullable: true, description: "How long after their own time rows keep arriving, such as 48h. Default: the table's."}
            exclude: {type: array, nullable: true, items: {type: string}, description: "Days to leave out, beside the table's: weekdays, 2026-12-25, 12-25, 2026-12-24..2027-01-02, month_start, month_end and holidays."}
    Check:
      allOf:
        - $ref: "#/components/schemas/CheckInput"
        - required: [id, table, rule, field, filter, status, tags, assignee, template, properties, description, severity, environments, inferred]

    Table:
      type: object
      additionalProperties: false
      required: [key, source, timezone, schedule, track_volume, infer_checks, status, last_error, last_measurement, anomalies, checks]
      properties:
        key: {type: string}
        source: {type: string, nullable: true, description: Null for a file.}
        timezone: {type: string}
        schedule: {$ref: "#/components/schemas/Text"}
        track_volume: {type: boolean}
        infer_checks: {type: boolean}
        status: {type: string, enum: [available, inaccessible]}
        last_error: {type: string, nullable: true, description: "Why the last measurement failed, if it did."}
        last_reached_at: {type: string, format: date-time, nullable: true, description: When a run or a sweep last read it. Null if none is known to have.}
        last_measurement: {nullable: true, allOf: [$ref: "#/components/schemas/Measurement"]}
        anomalies: {type: object, additionalProperties: false, properties: {active: {type: integer}, acknowledged: {type: integer}}}
        checks:
          type: array
          items:
            type: object
            additionalProperties: false
            required: [id, latest]
            properties: {id: {type: string}, latest: {type: string, nullable: true, description: "The status of an active check's last result, or changed or stale if that no longer holds."}}

    Measurement:
      type: object
      additionalProperties: false
      required: [table, day, at, count]
      properties:
        table: {type: string}
        day: {$ref: "#/components/schemas/Day"}
        at: {$ref: "#/components/schemas/Time"}
        count: {type: integer, format: int64}

    Group:
      type: object
      description: "Columns and their values, which are text, numbers, booleans or null."
      additionalProperties: {nullable: true}

    Groups:
      type: array
      description: The failing groups, worst first. For segments, each has the figures of its worst one.
      maxItems: 100
      items:
        type: object
        additionalProperties: false
        required: [group, kind]
        properties:
          group: {$ref: "#/components/schemas/Group"}
          kind: {$ref: "#/components/schemas/Side"}
          count: {type: integer, format: int64}
          baseline: {type: number}
          value: {type: number}
          allowed: {$ref: "#/components/schemas/Range"}
          newest: {$ref: "#/components/schemas/Time"}
          columns: {$ref: "#/components/schemas/Columns"}

    Columns:
      type: array
      description: The columns that fail a nulls check, worst first. The figures are percents, but for count.
      items:
        type: object
        additionalProperties: false
        required: [column, value, count, kind]
        properties:
          column: {type: string}
          value: {type: number}
          count: {type: integer, format: int64}
          kind: {$ref: "#/components/schemas/Side"}
          baseline: {type: number}
          allowed: {$ref: "#/components/schemas/Range"}

    ColumnChanges:
      type: array
      description: How the columns differ from those that a schema check has seen. A new one is no failure.
      items:
        type: object
        additionalProperties: false
        required: [column, kind]
        properties:
          column: {type: string}
          kind: {type: string, enum: [gone, retyped, new]}
          type: {type: string}
          was: {type: string}
          renamed_to: {type: string, description: The likely new name of one that is gone.}

    Segments:
      type: array
      nullable: true
      description: The failing segments, or an anomaly's days, oldest first. A day that only a hook has seen has no kind.
      items:
        type: object
        additionalProperties: false
        required: [start, count]
        properties:
          start: {type: string, description: "A local date, or for an hour RFC 3339 with the local offset."}
          count: {type: integer, format: int64}
          kind: {$ref: "#/components/schemas/Side"}
          allowed: {$ref: "#/components/schemas/Range"}
          baseline: {type: number, description: "What is typical, or for a reconcile the other side's figure."}
          group: {$ref: "#/components/schemas/Group"}
          sum: {type: string, description: "The exact sum of a reconcile, as a decimal. count is then rounded."}
          other_sum: {type: string, description: That of the other side.}
          groups: {$ref: "#/components/schemas/Groups"}
          columns: {$ref: "#/components/schemas/Columns"}
          reason: {type: string, description: "With inferred bounds, what sets the segment apart, such as a month end."}
          at: {$ref: "#/components/schemas/Time"}
          to: {$ref: "#/components/schemas/Time"}
          before: {type: integer, format: int64}
          value: {type: number}
          repaired: {type: boolean}

    Causes:
      type: array
      description: The slices that account for a change. Empty if none stands out.
      maxItems: 3
      items:
        type: object
        additionalProperties: false
        required: [slice, count, expected, share, filter]
        properties:
          slice: {$ref: "#/components/schemas/Group"}
          count: {type: integer, format: int64}
          expected: {type: integer, format: int64}
          share: {type: integer, description: The percent of the change that lies in these rows.}
          is_sum: {type: boolean, description: "The figures are a reconcile's sums, rounded."}
          filter: {type: string, description: Selects these rows.}

    Hours:
      type: object
      description: The hours of the local day that hold a change.
      additionalProperties: false
      required: [from, to, count, expected, share, filter]
      properties:
        from: {type: integer}
        to: {type: integer, description: The first hour after them.}
        count: {type: integer, format: int64}
        expected: {type: integer, format: int64}
        share: {type: integer, description: The percent of the change that lies in these rows.}
        filter: {type: string, description: Selects these rows.}

    Explanation:
      type: object
      additionalProperties: false
      required: [table, field, day, against, by, count, expected, changed, causes]
      properties:
        table: {type: string}
        field: {type: string}
        filter: {type: string}
        day: {$ref: "#/components/schemas/Day"}
        from: {$ref: "#/components/schemas/Time"}
        to: {$ref: "#/components/schemas/Time"}
        other: {type: string, description: The table that a reconcile's expectation is from.}
        sum: {type: string, description: The column that it sums.}
        against: {type: array, nullable: true, description: The first day of each earlier span in the expectation., items: {$ref: "#/components/schemas/Day"}}
        by: {$ref: "#/components/schemas/Words"}
        count: {type: integer, format: int64}
        expected: {type: integer, format: int64}
        changed: {type: boolean, description: "False if the count is ordinary, and so is that of each slice and hour."}
        causes: {$ref: "#/components/schemas/Causes"}
        hours: {$ref: "#/components/schemas/Hours"}
        queries: {type: integer}
        rows_read: {type: integer, format: int64}
        bytes_read: {type: integer, format: int64}

    Result:
      type: object
      description: Only a stored result has id, at, recorded_at and origin.
      additionalProperties: false
      required: [check, table, rule, status, message, day, severity]
      properties:
        id: {type: integer, format: int64}
        at: {$ref: "#/components/schemas/Time"}
        recorded_at: {$ref: "#/components/schemas/Time"}
        origin: {type: string, enum: [run, sweep, hook]}
        check: {type: string}
        table: {type: string}
        rule: {$ref: "#/components/schemas/Rule"}
        status: {$ref: "#/components/schemas/ResultStatus"}
        message: {type: string}
        day: {$ref: "#/components/schemas/Day"}
        value: {type: number}
        count: {type: integer, format: int64}
        baseline: {type: number}
        allowed: {$ref: "#/components/schemas/Range"}
        before: {type: integer, format: int64, description: "How many of count were there before the days judged, if the table is judged by what it gained."}
        newest: {$ref: "#/components/schemas/Time"}
        max_age: {type: number, description: "For inferred freshness, the age in seconds that was allowed."}
        segments_total: {type: integer}
        segments_failed: {type: integer}
        groups_total: {type: integer}
        groups_failed: {type: integer}
        groups_unjudged: {type: integer, description: "Those that are new, or too small or too young to judge."}
        groups: {$ref: "#/components/schemas/Groups"}
        columns: {$ref: "#/components/schemas/Columns"}
        changes: {$ref: "#/components/schemas/ColumnChanges"}
        segments: {$ref: "#/components/schemas/Segments"}
        causes: {$ref: "#/components/schemas/Causes"}
        hours: {$ref: "#/components/schemas/Hours"}
        severity: {$ref: "#/components/schemas/Severity"}
        tags: {$ref: "#/components/schemas/Words"}
        assignee: {type: string}
        environment: {type: string}
        inferred: {type: boolean}
        anomaly: {$ref: "#/components/schemas/AnomalyRef"}

    AnomalyRef:
      type: object
      additionalProperties: false
      properties: {id: {type: integer, format: int64}, type: {type: string, enum: [shape]}, status: {$ref: "#/components/schemas/AnomalyStatus"}, incident: {type: integer}}

    Change:
      type: object
      additionalProperties: false
      properties: {at: {$ref: "#/components/schemas/Time"}, by: {type: string}, action: {type: string}, note: {type: string}}

    Mute:
      type: object
      additionalProperties: false
      required: [id, from, until, reason, by]
      properties:
        id: {type: integer}
        tables: {$ref: "#/components/schemas/Words"}
        checks: {$ref: "#/components/schemas/Words"}
        tags: {$ref: "#/components/schemas/Words"}
        environment: {type: string}
        from: {$ref: "#/components/schemas/Time"}
        until: {$ref: "#/components/schemas/Time"}
        reason: {type: string}
        by: {type: string}

    Anomaly:
      type: object
      additionalProperties: false
      required: [id, type, status, incident, ongoing, check, table, relation, rule, day, last_day, since, message, severity, seen, raised_at, last_seen_at]
      properties:
        id: {type: integer, format: int64}
        type: {type: string, enum: [shape]}
        status: {$ref: "#/components/schemas/AnomalyStatus"}
        check: {type: string}
        table: {type: string}
        incident: {type: integer, description: The id of the first of the table's anomalies whose spells overlap with this one.}
        ongoing: {type: boolean, description: The check still failed on it when it last ran.}
        environment: {type: string}
        last_day: {$ref: "#/components/schemas/Day"}
        since: {$ref: "#/components/schemas/Time"}
        before: {type: integer, format: int64}
        advice: {type: string, description: Which fixed bounds would fit. Only the answer to accepting has it.}
        changes: {type: array, description: "Who did what, oldest first.", items: {$ref: "#/components/schemas/Change"}}
        relation: {type: string, description: The source and the full name of what was read.}
        rule: {$ref: "#/components/schemas/Rule"}
        day: {$ref: "#/components/schemas/Day"}
        message: {type: string}
        severity: {$ref: "#/components/schemas/Severity"}
        tags: {$ref: "#/components/schemas/Words"}
        assignee: {type: string}
        value: {type: number}
        count: {type: integer, format: int64}
        baseline: {type: number}
        allowed: {$ref: "#/components/schemas/Range"}
        segments: {$ref: "#/components/schemas/Segments"}
        causes: {$ref: "#/components/schemas/Causes"}
        hours: {$ref: "#/components/schemas/Hours"}
        groups_total: {type: integer}
        groups_failed: {type: integer}
        groups_unjudged: {type: integer, description: "Those that are new, or too small or too young to judge."}
        groups: {$ref: "#/components/schemas/Groups"}
        columns: {$ref: "#/components/schemas/Columns"}
        column_changes: {$ref: "#/components/schemas/ColumnChanges"}
        seen: {type: integer, description: How many results point to it.}
        raised_at: {$ref: "#/components/schemas/Time"}
        last_seen_at: {$ref: "#/components/schemas/Time"}
        assigned_at: {$ref: "#/components/schemas/Time"}
        acknowledged_at: {$ref: "#/components/schemas/Time"}
        resolved_at: {$ref: "#/components/schemas/Time"}
        discarded_at: {$ref: "#/components/schemas/Time"}
        reopened_at: {$ref: "#/components/schemas/Time"}
        passed_at: {$ref: "#/components/schemas/Time"}

    Alert:
      type: object
      description: One of the alerts that a webhook receives. Its segments, groups and columns are the worst few.
      additionalProperties: false
      required: [id, event, at, table, message, severity]
      properties:
        id: {type: string, description: The same on every route and every try.}
        event: {type: string, enum: [anomaly_raised, anomaly_worsened, anomaly_resolved, table_inaccessible, check_erroring]}
        at: {$ref: "#/components/schemas/Time"}
        table: {type: string}
        environment: {type: string}
        check: {type: string}
        rule: {$ref: "#/components/schemas/Rule"}
        day: {$ref: "#/components/schemas/Day"}
        message: {type: string}
        severity: {$ref: "#/components/schemas/Severity"}
        tags: {$ref: "#/components/schemas/Words"}
        assignee: {type: string}
        anomaly: {$ref: "#/components/schemas/AnomalyRef"}
        count: {type: integer, format: int64}
        before: {type: integer, format: int64}
        baseline: {type: number}
        allowed: {$ref: "#/components/schemas/Range"}
        segments_failed: {type: integer}
        segments: {$ref: "#/components/schemas/Segments"}
        groups_total: {type: integer}
        groups_failed: {type: integer}
        groups_unjudged: {type: integer, description: "Those that are new, or too small or too young to judge."}
        groups: {$ref: "#/components/schemas/Groups"}
        columns: {$ref: "#/components/schemas/Columns"}
        column_changes: {$ref: "#/components/schemas/ColumnChanges"}
        causes: {$ref: "#/components/schemas/Causes"}
        hours: {$ref: "#/components/schemas/Hours"}
        since: {type: string, description: "Its first failing day or segment, or else a time."}
        change: {$ref: "#/components/schemas/Change"}
        link: {type: string}
        next: {type: string, description: A command.}

    Run:
      type: object
      additionalProperties: false
      required: [id, state]
      properties:
        id: {type: string}
        state: {type: string, enum: [running, done]}
        error: {type: string, description: "What could not be done apart from the checks, such as storing their results."}
        at: {$ref: "#/components/schemas/Time"}
        environment: {type: string}
        queries: {type: integer}
        rows_read: {type: integer, format: int64, description: "The rows that the queries read. Left out unless the engine told it of every one."}
        bytes_read: {type: integer, format: int64, description: "The bytes that the queries read. Left out unless the engine told it of every one."}
        results: {type: array, items: {$ref: "#/components/schemas/Result"}}
        tables:
          type: array
          items:
            type: object
            additionalProperties: false
            required: [table, state]
            properties: {table: {type: string}, state: {type: string, enum: [measured, failed, elsewhere]}, count: {type: integer, format: int64}, message: {type: string}}

    Checks:
      type: object
      additionalProperties: false
      required: [items, next_offset]
      properties:
        items: {type: array, items: {$ref: "#/components/schemas/Check"}}
        next_offset: {$ref: "#/components/schemas/NextOffset"}

    Tables:
      type: object
      additionalProperties: false
      required: [items, next_offset]
      properties:
        items: {type: array, items: {$ref: "#/components/schemas/Table"}}
        next_offset: {$ref: "#/components/schemas/NextOffset"}

    Measurements:
      type: object
      additionalProperties: false
      required: [items, next_offset]
      properties:
        items: {type: array, items: {$ref: "#/components/schemas/Measurement"}}
        next_offset: {$ref: "#/components/schemas/NextOffset"}

    Results:
      type: object
      additionalProperties: false
      required: [items, next_offset]
      properties:
        items: {type: array, items: {$ref: "#/components/schemas/Result"}}
        next_offset: {$ref: "#/components/schemas/NextOffset"}

    Anomalies:
      type: object
      additionalProperties: false
      required: [items, next_offset]
      properties:
        items: {type: array, items: {$ref: "#/components/schemas/Anomaly"}}
        next_offset: {$ref: "#/components/schemas/NextOffset"}
