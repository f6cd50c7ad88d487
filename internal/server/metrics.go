package server

import (
	"cmp"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/rowcall/rowcall/internal/server/live"
)

// metrics reads its figures from the store, so they include what other processes found. Each token has its own.
func (s *Server) metrics(r *request) error {
	standings, err := r.Standings(r.Context(), r.Tables()...)
	if err != nil {
		return err
	}
	registry := prometheus.NewRegistry()
	gauge := func(name, help string, labels ...string) func(float64, ...string) {
		vector := prometheus.NewGaugeVec(prometheus.GaugeOpts{Namespace: "rowcall", Name: name, Help: help}, labels)
		registry.MustRegister(vector)
		return func(value float64, labels ...string) { vector.WithLabelValues(labels...).Set(value) }
	}
	var (
		status       = gauge("check_status", "1 for the status of an active check's latest result, which is none before its first, and changed or stale if that no longer holds.", "table", "check", "status")
		anomalies    = gauge("open_anomalies", "Anomalies that are active or acknowledged.", "table", "status")
		inaccessible = gauge("table_inaccessible", "1 if the table is Inaccessible.", "table")
		rows         = gauge("table_rows", "The table's latest measurement.", "table")
		measured     = gauge("table_measured_timestamp_seconds", "When the latest measurement was taken.", "table")
	)
	gauge("config_broken", "1 while the config's files have mistakes and the last good config runs.")(oneIf(r.Broken != nil))
	for _, table := range standings {
		inaccessible(oneIf(table.Reach == live.Inaccessible), table.Key)
		anomalies(float64(table.Anomalies.Active), table.Key, "active")
		anomalies(float64(table.Anomalies.Acknowledged), table.Key, "acknowledged")
		if last := table.Health.LastMeasured; last != nil {
			rows(float64(last.Rows), table.Key)
			measured(float64(last.At.Unix()), table.Key)
		}
		for _, check := range table.Checks {
			if check.Runs() {
				status(1, table.Key, check.ID, string(cmp.Or(table.Latest(check), "none")))
			}
		}
	}
	promhttp.HandlerFor(registry, promhttp.HandlerOpts{}).ServeHTTP(r.w, r.Request)
	return nil
}

func oneIf(condition bool) float64 {
	if condition {
		return 1
	}
	return 0
}
