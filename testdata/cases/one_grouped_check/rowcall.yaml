tables:
  orders:
    checks:
      - {id: emails, rule: share, field: ts, condition: email != null, min: 50, group_by: country}
