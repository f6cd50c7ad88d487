package checks

import (
	"errors"
	"strings"
	"sync"
	"time"

	"go.yaml.in/yaml/v4"

	"github.com/rowcall/rowcall/checks/calendar"
	"github.com/rowcall/rowcall/checks/rules"
	"github.com/rowcall/rowcall/internal/yamltext"
)

// Every key of a config is described here, once. The tables are built on first use.

// fileEntry is the top level of a config file.
type fileEntry struct {
	reader                                                *reader
	origin                                                Origin
	sources, notify, include, templates, tables, discover *yaml.Node
	store, publicURL                                      Setting
	retention                                             time.Duration
	zone                                                  *time.Location
	holidays                                              calendar.Holidays
	exclude                                               calendar.Exclusions
	schedule                                              string
}

var fileKeys = sync.OnceValue(func() []key[fileEntry] {
	type f = fileEntry
	return []key[f]{
		field("sources", later(sourcesSchema), func(f *f) **yaml.Node { return &f.sources },
			"The warehouses by name, each a URL or a mapping with url."),
		field("store", setting(), func(f *f) *Setting { return &f.store },
			"Where results are kept: a SQLite path or a postgres:// URL. Default: .rowcall/history.db beside the config."),
		field("timezone", zone(), func(f *f) **time.Location { return &f.zone },
			"The IANA time zone in which days begin. Default: UTC."),
		field("holidays", holidays(), func(f *f) *calendar.Holidays { return &f.holidays },
			"The countries whose public holidays inferred bounds ease and exclude can name, such as DE or [US, GB]."),
		field("exclude", exclusions(), func(f *f) *calendar.Exclusions { return &f.exclude },
			"Days that every check leaves out."),
		field("schedule", cronLine(), func(f *f) *string { return &f.schedule },
			"A cron line on which serve runs the checks of each table that has none of its own. Default: whenever there is something new to judge."),
		field("public_url", address("https://", "http://"), func(f *f) *Setting { return &f.publicURL },
			"Where serve can be reached, for links in alerts."),
		field("retention", duration(false), func(f *f) *time.Duration { return &f.retention },
			"How long results and closed anomalies are kept, such as 400d. Default: for ever."),
		field("include", later(listOf(word()).schema), func(f *f) **yaml.Node { return &f.include },
			"Paths or globs of more files with tables and templates."),
		field("notify", later(func() schema { return oneOrMany(ref("route")) }), func(f *f) **yaml.Node { return &f.notify },
			"The receivers of alerts."),
		field("templates", later(func() schema { return mappingOf(ref("template")) }), func(f *f) **yaml.Node { return &f.templates },
			"Sets of defaults for checks, by name."),
		field("discover", later(func() schema { return oneOrMany(entrySchema(discoveryKeys())) }), func(f *f) **yaml.Node { return &f.discover },
			"Patterns of tables to watch without listing them, with the checks that init would give them."),
		field("tables", later(func() schema { return mappingOf(ref("table")) }), func(f *f) **yaml.Node { return &f.tables },
			"The tables, views and files to check, by the name that results show."),
	}
})

var sourceKeys = sync.OnceValue(func() []key[Source] {
	return []key[Source]{
		field("url", setting(), func(s *Source) *Setting { return &s.URL },
			"A postgres://, clickhouse://, snowflake:// or duckdb:FILE URL."),
		field("formerly", setting(), func(s *Source) *Setting { return &s.Formerly },
			"The host:port, or DuckDB file, from which the source has moved. It keeps the history from there."),
		field("concurrency", wholeNumber(1, 1000), func(s *Source) *int { return &s.Concurrency },
			"How many statements may run at once."),
		field("timeout", duration(false), func(s *Source) *time.Duration { return &s.Timeout },
			"How long one statement may run, such as 5m."),
		field("password", prose[Setting](), func(s *Source) *Setting { return &s.Password },
			"The password, which needs no URL escapes here."),
		field("token", setting(), func(s *Source) *Setting { return &s.Token },
			"An access token, in place of a password."),
		field("private_key", setting(), func(s *Source) *Setting { return &s.PrivateKey },
			"The PEM text of a key for Snowflake's key-pair sign-in."),
		field("private_key_file", setting(), func(s *Source) *Setting { return &s.PrivateKeyFile },
			"The path of a PEM file, in place of private_key."),
		field("private_key_passphrase", setting(), func(s *Source) *Setting { return &s.PrivateKeyPassphrase },
			"The passphrase of an encrypted private key."),
	}
})

// tableEntry is a table whose checks are not read yet.
type tableEntry struct {
	Table
	checks *yaml.Node
}

var tableKeys = sync.OnceValue(func() []key[tableEntry] {
	type t = tableEntry
	return []key[t]{
		field("source", word(), func(t *t) *string { return &t.Source },
			"The name of the table's source. Optional when there is only one."),
		field("table", word(), func(t *t) *string { return &t.Name },
			"The name in the warehouse, such as shop.orders. Default: the table's key."),
		field("query", query(), func(t *t) *string { return &t.Query },
			"One SELECT, in place of table. Only a config file can set it."),
		field("file", someText[string](errEmpty), func(t *t) *string { return &t.File },
			"The path or glob of CSV, Parquet or JSON Lines files, in place of source and table."),
		field("timezone", zone(), func(t *t) **time.Location { return &t.Zone },
			"The IANA time zone in which this table's days begin. Default: the top-level one."),
		field("stored_timezone", zone(), func(t *t) **time.Location { return &t.StoredZone },
			"The zone in which timestamps without a zone were written. Default: UTC, if timezone is UTC."),
		field("holidays", holidays(), func(t *t) *calendar.Holidays { return &t.Holidays },
			"The countries whose public holidays this table keeps. Default: the top-level ones."),
		field("exclude", exclusions(), func(t *t) *calendar.Exclusions { return &t.Exclude },
			"Days that all of the table's checks leave out, beside the top-level ones."),
		field("late_by", duration(true), func(t *t) *time.Duration { return &t.LateBy },
			"How long after their own time rows keep arriving, such as 48h. A segment or day is not judged before then."),
		field("count_field", word(), func(t *t) *string { return &t.CountField },
			"For a rollup table: the column to sum in place of counting rows."),
		field("explain_by", listOf(word()), func(t *t) *[]string { return &t.ExplainBy },
			"Columns with few values, by which a new anomaly and its alert say which rows are missing or extra."),
		field("columns", columns(), func(t *t) *[]DeclaredColumn { return &t.Columns },
			"Column names and their types, so that compile and validate need no connection."),
		field("track_volume", boolean(), func(t *t) *bool { return &t.TrackVolume },
			"Whether the row count is measured. If false, volumetric checks are skipped. Default: true."),
		field("infer_checks", boolean(), func(t *t) *bool { return &t.InferChecks },
			"Whether volumetric checks are authored from the table's history. Default: false."),
		field("schedule", cronLine(), func(t *t) *string { return &t.Schedule },
			"A cron line, in the table's timezone, on which serve runs its checks. Default: the top-level one."),
		field("environments", listOf(word()), func(t *t) *[]string { return &t.Environments },
			"The only environments in which the table is checked. Default: all."),
		field("final", optionalBoolean(), func(t *t) **bool { return &t.Final },
			"ClickHouse: whether to count deduplicated rows. Default: true on engines that merge rows."),
		field("time_format", timeFormats(), func(t *t) *[]ColumnFormat { return &t.ColumnFormats },
			"How a number or text holds times: one format for the table's fields, or one for each column. A file also takes strptime formats, such as %d/%m/%Y."),
		field("null_values", listOf(prose[string]()), func(t *t) *[]string { return &t.NullValues },
			"Marks that mean no value, such as NA or 00000000."),
		field("encoding", word(), func(t *t) *string { return &t.Encoding },
			"For a file that is not UTF-8 and has no byte-order mark: its encoding."),
		field("checks", later(func() schema { return schema{"type": "array", "items": ref("check")} }), func(t *t) **yaml.Node { return &t.checks },
			"The table's checks."),
	}
})

var errEmptyFilter = errors.New("is empty; remove it, or if it starts with ! or #, " + yamltext.QuoteIt)

// filterText leaves out the line end that closes a block scalar, since messages repeat a filter.
func filterText() form[string] {
	trim := func(text string) string { return strings.TrimRight(text, "\n") }
	return converted(someText[string](errEmptyFilter), trim, trim)
}

var checkKeys = sync.OnceValue(func() []key[Check] {
	keys := []key[Check]{
		field("id", word(), func(c *Check) *string { return &c.ID },
			"A name that is unique in the config. Default: derived from what the check measures."),
		field("rule", converted(enum(rules.Names()...), rules.Named, (*rules.Rule).String), func(c *Check) **rules.Rule { return &c.Rule },
			"The question that the check asks."),
		field("template", word(), func(c *Check) *string { return &c.Template },
			"The name of an entry of templates, whose keys are this check's defaults."),
		field("description", prose[string](), func(c *Check) *string { return &c.Description },
			"What the check is for."),
		field("filter", filterText(), func(c *Check) *string { return &c.Filter },
			"A CEL expression or SQL condition. Only rows for which it is true are counted."),
		field("tags", listOf(word()), func(c *Check) *[]string { return &c.Tags },
			"Labels by which checks are selected and alerts are routed."),
		field("assignee", prose[string](), func(c *Check) *string { return &c.Assignee },
			"Who the check's anomalies are assigned to."),
		field("severity", enum(SeverityError, SeverityWarn), func(c *Check) *Severity { return &c.Severity },
			"Whether a failure fails the run (error, the default) or only warns."),
		field("status", enum(Active, Draft, Archived), func(c *Check) *State { return &c.State },
			"Only active checks run. Default: active."),
		field("environments", listOf(word()), func(c *Check) *[]string { return &c.Environments },
			"The only environments in which the check runs. Default: all."),
		field("coverage", number(), func(*Check) *rules.Number { return new(rules.Number) },
			"Accepted, and changes nothing."),
		field("anomaly_description", prose[string](), func(*Check) *string { return new(string) },
			"Accepted, and changes nothing."),
		field("field", word(), func(c *Check) *string { return &c.Field },
			"The column that places a row in time: a date, a timestamp, or one with a time_format."),
	}
	for _, k := range rules.Keys() {
		keys = append(keys, ruleKey(k))
	}
	return keys
})

// ruleKey reads a rule's key by the type of its value.
func ruleKey(k rules.Key) key[Check] {
	switch k.At(&rules.Settings{}).(type) {
	case *rules.Number:
		return inForm(k, number())
	case *int:
		return inForm(k, wholeNumber(k.Least, k.Most))
	case **bool:
		return inForm(k, optionalBoolean())
	case *time.Duration:
		return inForm(k, duration(k.Least == 0))
	case *calendar.Exclusions:
		return inForm(k, exclusions())
	case *rules.Against:
		return inForm(k, against())
	case *rules.ColumnKey:
		return inForm(k, columnKey())
	case *[]string:
		return inForm(k, listOf(word()))
	}
	if k.Choices != nil {
		return inForm(k, enum(k.Choices...))
	}
	return inForm(k, filterText())
}

func inForm[V any](k rules.Key, f form[V]) key[Check] {
	return field(k.Name, f, func(c *Check) *V { return k.At(&c.Settings).(*V) }, k.About)
}

var routeKeys = sync.OnceValue(func() []key[Route] {
	return []key[Route]{
		field("name", word(), func(r *Route) *string { return &r.Name },
			"A unique name for logs and undelivered alerts. Default: slack, slack-2 and so on."),
		field("slack", address("https://", "http://"), func(r *Route) *Setting { return &r.Slack },
			"The URL of a Slack incoming webhook."),
		field("webhook", address("https://", "http://"), func(r *Route) *Setting { return &r.Webhook },
			"A URL to which alerts are posted as JSON."),
		field("email", form[*Email]{schema: emailSchema, read: (*reader).email}, func(r *Route) **Email { return &r.Email },
			"A mail server and addresses."),
		field("tags", listOf(word()), func(r *Route) *[]string { return &r.Tags },
			"Send only alerts that have one of these tags."),
		field("assignees", listOf(word()), func(r *Route) *[]string { return &r.Assignees },
			"Send only alerts that have one of these assignees."),
		field("severity", listOf(enum(SeverityError, SeverityWarn)), func(r *Route) *[]Severity { return &r.Severities },
			"Send only alerts that have one of these severities."),
		field("environments", listOf(word()), func(r *Route) *[]string { return &r.Environments },
			"Send only alerts from one of these environments."),
	}
})

var emailKeys = sync.OnceValue(func() []key[Email] {
	return []key[Email]{
		field("smtp", address("smtp://", "smtps://"), func(e *Email) *Setting { return &e.SMTP },
			"The mail server, as smtp://user:password@host:port or smtps://."),
		field("from", setting(), func(e *Email) *Setting { return &e.From }, "The sender's address."),
		field("to", listOf(setting()), func(e *Email) *[]Setting { return &e.To }, "The receivers' addresses."),
	}
})
