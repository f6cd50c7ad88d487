CREATE INDEX rowcall_anomalies_by_other_source ON rowcall_anomalies (other_source, id) WHERE other_source <> '';
