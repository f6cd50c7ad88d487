tables:
  orders:
    checks:
      - {id: named, rule: nulls, field: ts, columns: [email, line], max: 20}
      - {id: at-the-bound, rule: nulls, field: ts, columns: email, max: 30}
      - {id: worst-of-good, rule: nulls, field: ts, columns: [line, email], max: 50}
      - {id: every-column, rule: nulls, field: ts, window: 2, max: 5, filter: line == 1}
      - {id: undated, rule: nulls, except: [email], max: 0}
      - {id: by-line, rule: nulls, field: ts, columns: email, max: 40, group_by: line}
      - {id: no-rows, rule: nulls, field: ts, max: 0, delay: 5d}
      - {id: too-young, rule: nulls, field: ts}
      - {id: day-keys, rule: duplicates, field: ts, key: id}
      - {id: both-keys, rule: duplicates, field: ts, key: [id, line], max: 3}
      - {id: two-days, rule: duplicates, field: ts, key: [id, line], window: 2}
      - {id: emails, rule: duplicates, key: email}
      - {id: line-keys, rule: duplicates, field: ts, key: id, max: 1, group_by: line}
      - {id: no-keys, rule: duplicates, field: ts, key: id, delay: 5d}
      - {id: columns, rule: schema}
