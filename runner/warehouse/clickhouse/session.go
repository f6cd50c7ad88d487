package clickhouse

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	ch "github.com/ClickHouse/clickhouse-go/v2"

	"github.com/rowcall/rowcall/dialects/clickhouse"
	"github.com/rowcall/rowcall/runner/warehouse/engine"
)

// wholeResults are the settings without which even the driver's greeting, or a look at the other settings, could come back cut or stale.
// A user who may not change a setting may still send the value that it has.
var wholeResults = ch.Settings{
	"limit": "0", "offset": "0", "extremes": "0", "use_query_cache": "0",
	"result_overflow_mode": "throw", "read_overflow_mode": "throw",
}

// exactCounts are ClickHouse's defaults for the settings under which a count could be partial, stale or misread.
func exactCounts() map[string]string {
	required := map[string]string{
		"skip_unavailable_shards":                     "0",
		"additional_result_filter":                    "",
		"distributed_group_by_no_merge":               "0",
		"parallel_replicas_count":                     "0",
		"final":                                       "0",
		"do_not_merge_across_partitions_select_final": "0",
		"decimal_check_overflow":                      "1",
		"apply_patch_parts":                           "1",
		"apply_deleted_mask":                          "1",
		"optimize_trivial_approximate_count_query":    "0",
		"empty_result_for_aggregation_by_empty_set":   "0",
		"aggregate_functions_null_for_empty":          "0",
		"force_grouping_standard_compatibility":       "1",
		"group_by_use_nulls":                          "0",
		"prefer_column_name_to_alias":                 "0",
		"transform_null_in":                           "0",
		"read_overflow_mode_leaf":                     "throw",
		"timeout_overflow_mode_leaf":                  "throw",
	}
	for _, stage := range []string{"group_by", "sort", "timeout", "set", "join", "transfer", "distinct"} {
		required[stage+"_overflow_mode"] = "throw"
	}
	return required
}

// sessionSettings returns what must be sent so that statements are exact, read-only and limited in time.
func (c *conn) sessionSettings(ctx context.Context) (ch.Settings, error) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.session != nil {
		return c.session, nil
	}
	required := exactCounts()
	wished := map[string]string{
		"log_comment": c.source.QueryTag, "cancel_http_readonly_queries_on_client_close": "1",
		// Long filters make statements that are past the defaults.
		"max_query_size": "16777216", "max_ast_elements": "5000000", "max_expanded_ast_elements": "50000000",
		// A replica that lags would show a table as short or stale.
		"select_sequential_consistency": "1", "fallback_to_stale_replicas_for_distributed_queries": "0",
	}
	for name := range c.source.URL.Query() {
		delete(wished, name)
	}
	names := slices.Concat(slices.Collect(maps.Keys(required)), slices.Collect(maps.Keys(wished)), []string{"readonly", "max_execution_time"})
	session := ch.Settings{}
	var found [][]any
	_, err := c.send(ctx, "SELECT name, value, readonly, max FROM system.settings WHERE name IN ('"+strings.Join(names, "', '")+"')", session, engine.Into(&found))
	if errors.Is(err, errForbidden) {
		return nil, unsafeProfile(err.Error())
	} else if err != nil {
		return nil, err
	}
	for _, row := range engine.Texts(found) {
		name, value, fixed, ceiling := row[0], row[1], row[2] != "0", row[3]
		switch safe, isRequired := required[name]; {
		case isRequired && value != safe && fixed:
			return nil, unsafeProfile(fmt.Sprintf("%s is %s, and must be %s", name, clickhouse.Dialect.QuoteText(value), clickhouse.Dialect.QuoteText(safe)))
		case isRequired && value != safe:
			session[name] = safe
		case isRequired || fixed:
		case name == "readonly":
			session[name] = cmp.Or(strings.TrimPrefix(value, "0"), "2") // 1 would refuse a view that has its own settings
		case name == "max_execution_time":
			session[name] = shortestLimit(math.Ceil(c.source.Timeout.Seconds()), value, ceiling)
		case ceiling == "":
			session[name] = wished[name]
		}
	}
	c.session = session
	return session, nil
}

// shortestLimit returns the least of some seconds, among which 0 and empty mean no limit.
func shortestLimit(seconds float64, others ...string) string {
	for _, other := range others {
		if limit, _ := strconv.ParseFloat(other, 64); limit > 0 {
			seconds = min(seconds, limit)
		}
	}
	return strconv.FormatFloat(seconds, 'f', -1, 64)
}

func unsafeProfile(detail string) error {
	return engine.ConfigErrorf("the user has a setting that could make counts wrong, and may not change it: %s; "+
		"restore its default in the user's profile, or give the user readonly=2", detail)
}
