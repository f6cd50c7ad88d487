"""rowcall dbt and rowcall run --dbt, under real dbt."""

import json
import shlex
import shutil

import duckdb
import pytest
import yaml

SHORT = "For the field 'ordered_on', 25.000% of the Daily time segments have record counts outside the range of 2 to infinity"
JINJA = """ [filter: note != "{{ 1 / 0 }} {% endraw %} {% endmacro %} {# it's"\n  && !note.matches("x{2}")]"""
HALF_LOAD = ("--vars", "{half_load: true}")
FIRST_BUILD = ("--vars", "rowcall_first_build: true")


def statuses(results):
    return {name: result["status"] for name, result in results.items()}


def test_the_example_stops_a_half_load(example):
    example.dbt("parse")
    example.rowcall("dbt", "--check-stale")
    example.dbt("build")
    assert statuses(example.check()) == {"web-orders-per-day": "pass"}

    message = (
        "For the field 'created_at', 3.333% of the Daily time segments have record counts outside the range of 100 to 500 "
        '[filter: channel == "web"]'
    )
    built = example.dbt("build", *HALF_LOAD, fails=True)
    assert message in built["orders"]["message"]
    assert built["daily_sales"]["status"] == "skipped"
    result = example.check(code=1)["web-orders-per-day"]
    assert (result["message"], result["segments_total"], [s["kind"] for s in result["segments"]]) == (message, 30, ["short"])
    assert message in example.rowcall("anomalies", "show", "1").stdout
    example.rowcall("dbt", "--check-stale")  # now against the real columns
    assert "1 check: 1 fired" in example.rowcall("backtest", code=1).stdout
    assert "measured orders" in example.rowcall("sweep").stdout


@pytest.mark.parametrize("target", ["duckdb", "postgres", "clickhouse"])
def test_hooks_and_the_run_after_them(project, alerts, monkeypatch, target):
    monkeypatch.setenv("DBT_TARGET", target)
    project.dbt("parse")
    assert "dbt build --select +as_table --vars 'rowcall_first_build: true'" in project.rowcall("dbt", code=3).stderr
    project.dbt("build", "--empty")
    assert "--empty" in project.rowcall("run", "--dbt", ".", code=2).stderr

    assert "No mistakes in 10 checks" in project.rowcall("validate", "--dbt", ".").stdout
    written = project.rowcall("dbt")
    assert "guard 7 checks" in written.stdout
    for omitted in ("table-warns", "table-grows", "source"):
        assert f" {omitted} is not in the hook" in written.stderr
    project.rowcall("dbt", "--check-stale", ROWCALL_NOW="2031-07-04T12:34:56Z")

    project.dbt("build", "--full-refresh")
    results = statuses(project.check())
    assert (results.pop("table-warns"), results.pop("table-grows")) == ("warn", "skipped")
    assert results == dict.fromkeys(
        ["table", "jinja", "view-total", "incremental", "downstream", "seed", "snapshot", "source"], "pass"
    )

    built = project.dbt("run", *HALF_LOAD, fails=True)
    for model in ("as_table", "as_view", "as_incremental"):
        assert SHORT in built[model]["message"]
    monkeypatch.delenv("DBT_TARGET")  # the invocation tells
    monkeypatch.setenv("ROWCALL_NOW", project.run_results()["metadata"]["generated_at"])
    alerts.clear()
    for _ in range(2):
        results = project.check(code=1)
        failures = {check: result["message"] for check, result in results.items() if result["status"] == "fail"}
        assert failures == {"table": SHORT, "jinja": SHORT + JINJA, "incremental": SHORT}
        assert [(s["count"], s["kind"]) for check in failures for s in results[check]["segments"]] == [(1, "short")] * 3
        assert results["downstream"]["status"] == results["view-total"]["status"] == "skipped"
        assert results["source"]["status"] == "pass"
        assert "seed" not in results
    assert sorted(alert["check"] for body in alerts for alert in json.loads(body)["alerts"]) == sorted(failures)
    assert anomalies(project) == {check: ("active", 1) for check in failures}

    project.dbt("run", "--full-refresh", "--target", target)
    project.check()
    assert anomalies(project) == {check: ("resolved", 1) for check in failures}


def anomalies(project, *flags):
    """Returns the status and the number of results of each anomaly that is not a warning."""
    found = json.loads(project.rowcall("anomalies", "list", *flags, "--status", "all", "--format", "json").stdout)
    return {a["check"]: (a["status"], a["seen"]) for a in found["anomalies"] if a["severity"] == "error"}


def test_targets_stay_apart_and_never_run_another_adapters_sql(project):
    project.dbt("parse")
    project.rowcall("dbt", code=3)
    project.dbt("build", *FIRST_BUILD)
    project.rowcall("dbt")
    seed = project.dbt("seed", "--target", "postgres", fails=True)["orders"]
    assert "no current postgres hook for orders: run rowcall dbt --target postgres" in seed["message"]

    project.dbt("build", *FIRST_BUILD, "--target", "postgres")
    project.rowcall("dbt")
    project.dbt("build", "--target", "prod", *HALF_LOAD, fails=True)
    project.check(code=1)
    project.dbt("run", "--target", "postgres", "--select", "as_table")
    assert project.check()["table"]["status"] == "pass"
    assert anomalies(project)["table"] == anomalies(project, "--env", "prod")["table"] == ("active", 1)
    assert "table" not in anomalies(project, "--env", "postgres")

    project.edit("rowcall.yaml", "{id: seed, template: daily, min: 1}", "{id: seed, template: daily, min: 0, max: 9}")
    project.rowcall("dbt", "--check-stale", code=1)
    project.rowcall("dbt")
    assert "duckdb.sql is out of date for seed orders" in project.rowcall("dbt", "--check-stale", code=1).stderr
    assert "no current duckdb hook" in project.dbt("seed", fails=True)["orders"]["message"]


@pytest.mark.parametrize("target", ["duckdb", "postgres", "clickhouse"])
def test_letting_a_load_through(project, monkeypatch, target):
    monkeypatch.setenv("DBT_TARGET", target)
    odd = 'it\'s "{{ é }}"'
    project.edit("rowcall.yaml", "{id: table-warns, template: daily, min: 1000, severity: warn}", json.dumps({"id": odd, "template": "daily"}))
    project.edit("dbt_project.yml", "\nmodels:", "\nvars: {half_load: true, rowcall_let_through: [as_table]}\nmodels:")
    project.dbt("parse")
    project.rowcall("dbt", code=3)
    project.dbt("build", *FIRST_BUILD)
    project.rowcall("dbt")

    def load(*arguments, fails):
        return project.dbt("run", "--select", "as_table", *arguments, fails=fails)["as_table"]["message"]

    advice = shlex.split(load(fails=True).split("run dbt again with ")[1].splitlines()[0])
    load(*advice, fails=False)
    assert "rowcall_let_through names as_table" in (project.folder / "logs/dbt.log").read_text()
    assert project.check(code=1)["table"]["status"] == "fail"

    message = load("--vars", "rowcall_let_through: table", fails=True)
    assert f"check {odd} failed" in message and "check table failed" not in message
    load("--vars", json.dumps({"rowcall_let_through": ["table", odd]}), fails=False)
    assert "takes a list" in load("--vars", "rowcall_let_through: true", fails=True)


def test_one_set_of_macros_serves_every_environment(project, monkeypatch):
    project.edit("rowcall.yaml", "{id: table, template: daily}", "{id: table, template: daily, environments: [prod, live]}")
    project.dbt("parse", "--target", "postgres")
    project.rowcall("dbt", "--target", "postgres", code=3)
    project.dbt("build", *FIRST_BUILD, "--target", "postgres")
    project.rowcall("dbt")
    load = ("build", "--select", "orders", "as_table", *HALF_LOAD, "--target")

    project.dbt(*load, "postgres")
    results = project.check()
    assert "table" not in results and results["seed"]["environment"] == "postgres"
    assert project.check("--check", "table", "--allow-no-checks") == {}
    assert SHORT in project.dbt(*load, "prod", fails=True)["as_table"]["message"]
    assert project.check(code=1)["table"]["environment"] == "prod"
    monkeypatch.setenv("ROWCALL_ENV", "live")
    project.dbt(*load, "postgres", fails=True)
    assert project.check(code=1)["table"]["environment"] == "live"


def test_other_ways_to_call_the_macro(project):
    project.edit("rowcall.yaml", "template: daily, min: 1}", "template: daily}")
    project.edit("dbt_project.yml", 'table\n  +post-hook: "{{ rowcall(this) }}"', "table")
    project.edit("models/as_table.sql", 'alias="fct_orders"', 'alias="fct_orders", post_hook=rowcall(this)')
    project.edit("models/as_view.sql", 'materialized="view"', 'materialized="view", post_hook="{{ render(rowcall(this)) }}"')
    project.write("models/new.sql", "select 1 as id")
    (project.folder / "macros/rowcall").mkdir(parents=True)
    project.write("macros/rowcall/rowcall.sql", "{# Written by rowcall dbt. Do not edit. #}{% macro rowcall(r) %}{% endmacro %}")
    project.dbt("build")
    assert "model as_incremental does not call it" in project.rowcall("dbt").stderr

    project.write(
        "models/new.sql", '{{ config(meta={"rowcall": {"checks": []}, "x": 1}, post_hook="{{ rowcall(this) }}") }} select 1 as id'
    )
    built = project.dbt("run", *HALF_LOAD, fails=True)
    assert SHORT in built["as_table"]["message"]
    assert SHORT + JINJA.splitlines()[0] in built["as_view"]["message"]
    assert "no current duckdb hook for new" in built["new"]["message"]
    assert SHORT in project.dbt("snapshot", fails=True)["history"]["message"]
    assert SHORT in project.dbt("seed", fails=True)["orders"]["message"]

    project.dbt("run", "--select", "unchecked")
    assert "built no model, and read no source, that has a check" in project.rowcall("run", "--dbt", ".", code=2).stderr
    assert project.check("--allow-no-checks") == {}
    project.dbt("compile")
    assert "is from dbt compile" in project.rowcall("run", "--dbt", ".", code=2).stderr


@pytest.mark.parametrize("target", ["duckdb", "postgres", "clickhouse"])
def test_the_advice_for_a_new_model_loses_no_row(project, monkeypatch, target):
    monkeypatch.setenv("DBT_TARGET", target)
    project.write("rowcall.yaml", "templates: {daily: {rule: time_distribution_size, field: ordered_on, interval: daily, min: 2}}")
    project.edit("models/schema.yml", "checks: [{id: view-total, rule: volumetric, comparison: absolute_value, min: 7}]", "checks: []")
    project.edit("models/as_incremental.sql", "id not in (select id from", "id > (select max(id) from")
    project.dbt("parse")
    advice = shlex.split(project.rowcall("dbt", code=3).stderr.splitlines()[-1])
    project.dbt(*advice[1:])
    assert "guard 1 check " in project.rowcall("dbt").stdout
    project.dbt("run", "--select", "as_incremental")
    assert project.check()["incremental"]["segments_total"] == 3

    both = ("--vars", "{half_load: true, rowcall_first_build: true}")
    assert SHORT in project.dbt("run", "--select", "as_incremental", *both, fails=True)["as_incremental"]["message"]


def test_whatever_fails_in_dbt_fails_the_run(example):
    unit_test = "unit_tests: [{name: u, model: bare, given: [], expect: {rows: [{id: 2}]}}]"
    snapshot = "{% snapshot s %}{{ config(unique_key='id', strategy='check', check_cols='all') }}select no{% endsnapshot %}"
    for name, text, code, said in [
        ("models/broken.sql", "select no", 3, "model broken (error)"),
        ("seeds/s.csv", "id,id\n1,2,3\n", 3, "seed s (error)"),
        ("snapshots/s.sql", snapshot, 3, "snapshot s (error)"),
        ("tests/t.sql", "select 1", 1, "test t (fail)"),
        ("tests/t.sql", "{{ config(severity='warn') }} select 1", 0, ""),
        ("models/u.yml", unit_test, 1, "unit_test bare.u (fail)"),
        ("models/e.yml", "exposures: [{name: e, type: dashboard, owner: {name: me}, depends_on: [ref('bare')]}]", 0, ""),
    ]:
        example.write("models/bare.sql", "select 1 as id")
        example.write(name, text)
        example.dbt("build", fails=code != 0)
        for flags in ([], ["--allow-no-checks", "--table", "orders"]):
            assert said in example.rowcall("run", "--dbt", ".", *flags, code=code).stderr
        (example.folder / name).unlink()

    example.edit("dbt_project.yml", "\nmodels:", "\non-run-end: select no\nmodels:")
    example.dbt("build", "--select", "bare", fails=True)
    assert "on-run-end-0 (error)" in example.rowcall("run", "--dbt", ".", "--allow-no-checks", code=3).stderr


def test_a_blocked_load_fails_the_run_after_a_discard(example):
    example.dbt("build", *HALF_LOAD, fails=True)
    example.check(code=1)
    example.rowcall("anomalies", "discard", "1")
    example.dbt("build", *HALF_LOAD, fails=True)
    assert statuses(example.check(code=1)) == {"web-orders-per-day": "warn"}


def test_failures_that_dbt_leaves_out_of_its_results(example, monkeypatch):
    example.write("models/late.sql", "select '{{ env_var('NEEDED') }}' as id from {{ ref('orders') }}")
    monkeypatch.setenv("NEEDED", "1")
    example.dbt("build")
    example.check()
    monkeypatch.delenv("NEEDED")
    example.dbt("build", fails=2)
    assert "dbt's last build failed" in example.rowcall("run", "--dbt", ".", code=2).stderr

    interrupts = "import os, signal\ndef model(dbt, session):\n  os.kill(os.getpid(), signal.SIGINT)\n  return dbt.ref('orders')"
    example.write("models/late.py", interrupts)
    (example.folder / "models/late.sql").unlink()
    assert set(statuses(example.dbt("build", fails=2)).values()) == {"success"}
    assert "dbt's last build failed" in example.rowcall("run", "--dbt", ".", code=2).stderr


def test_clickhouse_counts_deduplicated_rows(project, monkeypatch):
    monkeypatch.setenv("DBT_TARGET", "clickhouse")
    project.write("rowcall.yaml", "templates: {daily: {rule: freshness, field: day, max_age: 1d, status: draft}}")
    project.write("models/schema.yml", "sources: [{name: raw, tables: [{name: raw_orders}]}]")
    project.write(
        "models/unchecked.sql",
        """{{ config(engine="ReplacingMergeTree", order_by="id", query_settings={"optimize_on_insert": 0},
              meta={"rowcall": {"columns": {"id": "UInt64"}, "checks": [
                  {"id": "total", "rule": "volumetric", "comparison": "absolute_value", "min": 10}]}}) }}
           select number % 5 as id from numbers(10)""",
    )
    project.dbt("parse")
    project.rowcall("dbt")
    assert "{{ relation }} FINAL" in (project.folder / "macros/rowcall/clickhouse.sql").read_text()
    project.dbt("run", "--select", "unchecked", fails=True)
    assert " 5 rows" in project.check(code=1)["total"]["message"]


@pytest.mark.parametrize("target", ["duckdb", "postgres", "clickhouse"])
def test_reconcile_against_other_nodes(project, monkeypatch, target):
    monkeypatch.setenv("DBT_TARGET", target)
    project.write("models/staged.sql", 'select * from {{ ref("orders") }}')
    project.write("models/joined.sql", '-- depends_on: {{ ref("staged") }}\nselect * from {{ ref("orders") }} where id <= {{ var("kept", 8) }}')
    project.write("models/later.sql", 'select * from {{ ref("joined") }}')
    project.edit(
        "rowcall.yaml",
        "tables:\n",
        """tables:
  joined:
    checks:
      - {id: model, rule: reconcile, against: staged, field: ordered_on, interval: monthly, lookback: 600, group_by: id}
      - {id: raw, rule: reconcile, against: raw.raw_orders, sum: id}
      - {id: later, rule: reconcile, against: later}
      - {id: keys, rule: duplicates, key: id}
""",
    )
    models = ("--select", "staged joined later")
    project.dbt("parse")
    project.rowcall("dbt", code=3)
    project.dbt("build", *FIRST_BUILD)
    assert "later is not in the hook, because model joined does not depend on model later" in project.rowcall("dbt").stderr

    project.dbt("run", *models)
    assert set(statuses(project.check()).values()) == {"pass"}
    assert "1 never fired" in project.rowcall("backtest", "--check", "model").stdout

    message = project.dbt("run", *models, "--vars", "{kept: 7}", fails=True)["joined"]["message"]
    assert "1 of 8 groups by id fail: 8. 8 has 0 rows in the Monthly time segment of 2026-03-01, against 1 in 'staged'" in message
    assert "has a sum of 'id' of 28, against 36 in 'raw.raw_orders'" in message
    raised = project.check(code=1)
    project.dbt("run", *models, "--vars", "{kept: 7, rowcall_let_through: [joined]}")
    judged = project.check(code=1)
    for check in ("model", "raw"):
        assert [raised[check].get(key) for key in ("message", "count")] == [judged[check].get(key) for key in ("message", "count")]
    assert anomalies(project) == {"model": ("active", 2), "raw": ("active", 2)}

    project.edit("models/staged.sql", "select", '{{ config(alias="never_built") }} select')
    project.dbt("run", "--select", "joined", "--vars", "{kept: 7}")


def test_init_starts_from_the_project(project):
    for name in ("models", "seeds", "snapshots"):
        shutil.rmtree(project.folder / name)
    (project.folder / "rowcall.yaml").unlink()
    project.write("dbt_project.yml", "{name: shop, profile: shop, models: {+materialized: table}}")
    project.write("models/whole.sql", "{{ config(tags=['mart'], meta={'owner': 'ben'}) }} select * from {{ source('raw', 'orders') }}")
    project.write("models/part.sql", "select * from {{ source('raw', 'orders') }} where id % 2 = 0")
    project.write(
        "models/sources.yml",
        """
sources:
  - name: raw
    schema: main
    tables:
      - name: orders
        config:
          loaded_at_field: arrived
          freshness: {warn_after: {count: 12, period: hour}, error_after: {count: 30, period: hour}}
          tags: [finance]
          meta: {owner: mia}
""",
    )
    with duckdb.connect(project.folder / "shop.duckdb") as database:
        database.execute(
            "CREATE TABLE orders AS SELECT id, ordered_at, ordered_at::DATE + INTERVAL 27 HOUR AS arrived"
            " FROM (SELECT id, TIMESTAMP '2026-04-01' - INTERVAL (20 * id) MINUTE AS ordered_at FROM range(1, 5041) t(id))"
        )
    project.dbt("run")
    now = {"ROWCALL_NOW": "2026-04-01T06:00:00Z"}
    project.rowcall("init", "--dbt", ".", **now)

    tables = yaml.safe_load((project.folder / "rowcall.yaml").read_text())["tables"]
    checks = {check["id"]: check for table in tables.values() for check in table["checks"]}
    loaded = {"rule": "freshness", "field": "arrived", "max_age": "1d6h", "tags": ["finance"], "assignee": "mia"}
    assert loaded.items() <= checks["raw.orders-loaded"].items()
    assert {"field": "ordered_at", "tags": ["mart"], "assignee": "ben"}.items() <= checks["whole-volume"].items()
    assert [name for name, check in checks.items() if check["rule"] == "reconcile"] == ["whole-against-raw.orders"]

    project.dbt("build")
    assert statuses(project.check(**now)) == dict.fromkeys(checks, "pass")
