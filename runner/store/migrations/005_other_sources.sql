-- The source of a reconcile's other side, where that is not its table's own. A token must cover it too.
ALTER TABLE rowcall_results ADD COLUMN other_source TEXT NOT NULL DEFAULT '';
ALTER TABLE rowcall_anomalies ADD COLUMN other_source TEXT NOT NULL DEFAULT '';
