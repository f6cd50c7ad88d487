"""Asks SQL questions through Soda or Great Expectations, and prints a check's id once for each row that fails it.

Usage: peers.py soda|soda-set|gx TABLE QUESTIONS.json WORKERS

The connection and its zone are in libpq's variables. Neither tool runs queries side by side, so workers are processes.
"""

import json
import os
import sys
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path


def soda(table: str, queries: dict[str, str]) -> dict[str, int]:
    checks = [{"failed_rows": {"name": name, "qualifier": name, "query": sql}} for name, sql in queries.items()]
    results = verify(table, {"columns": [], "checks": checks})
    return {result.check.name: int(result.threshold_value) for result in results}


def soda_set(table: str, settings: dict) -> dict[str, int]:
    """Puts the set of contents.go as Soda's own checks, which share one scan of the day."""

    def at_most(name: str, percent: int) -> dict:
        threshold = {"metric": "percent", "must_be_less_than_or_equal": percent}
        return {"name": name, "qualifier": name, "threshold": threshold}

    columns = [{"name": f"c{i}", "checks": [{"missing": at_most("nulls", 5)}]} for i in range(settings["columns"])]
    checks = [
        {"row_count": {"name": "volume", "threshold": {"must_be_greater_than_or_equal": 100}}},
        {"freshness": {"name": "fresh", "column": "ts", "threshold": {"unit": "day", "must_be_less_than": 1}}},
        {"failed_rows": {"expression": "amount < 100", **at_most("large", 25)}},
        {"failed_rows": {"expression": "channel <> 'web'", **at_most("web", 25)}},
    ]
    results = verify(table, {"filter": settings["day"], "columns": columns, "checks": checks}, settings["clock"])
    return {result.check.name: 1 for result in results if result.outcome.name != "PASSED"}


def verify(table: str, contract: dict, clock: str | None = None) -> list:
    from soda_core.common.yaml import ContractYamlSource, DataSourceYamlSource
    from soda_core.contracts.contract_verification import ContractVerificationSession

    connection = {key: "${env.PG" + key.upper() + "}" for key in ("host", "port", "user", "password", "database")}
    source = {"type": "postgres", "name": "bench", "connection": connection}
    contract = {"dataset": f"bench/{os.environ['PGDATABASE']}/public/{table}", **contract}
    session = ContractVerificationSession.execute(
        contract_yaml_sources=[ContractYamlSource.from_str(json.dumps(contract))],
        data_source_yaml_sources=[DataSourceYamlSource.from_str(json.dumps(source))],
        data_timestamp=clock,
    )
    if session.has_errors:
        raise RuntimeError(session.get_errors_str())
    return session.contract_verification_results[0].check_results


def gx(queries: dict[str, str]) -> dict[str, int]:
    import great_expectations
    from great_expectations.expectations import ExpectTableRowCountToEqual

    context = great_expectations.get_context(mode="ephemeral")
    context.variables.progress_bars = {"globally": False}
    url = "postgresql+psycopg2://{PGUSER}@{PGHOST}:{PGPORT}/{PGDATABASE}".format_map(os.environ)
    source = context.data_sources.add_postgres("bench", connection_string=url)
    failures = {}
    # A query asset is read once, where UnexpectedRowsExpectation would run each query twice.
    for name, sql in queries.items():
        batch = source.add_query_asset(name, query=sql).add_batch_definition_whole_table("all").get_batch()
        failures[name] = batch.validate(ExpectTableRowCountToEqual(value=0)).result["observed_value"]
    return failures


def main() -> None:
    tool, table, path, count = sys.argv[1:]
    ask = {"soda": partial(soda, table), "soda-set": partial(soda_set, table), "gx": partial(gx)}[tool]
    workers = int(count)
    queries = list(json.loads(Path(path).read_text()).items())
    shares = [dict(queries[first::workers]) for first in range(min(workers, len(queries)))]
    if workers == 1:
        answers = [ask(shares[0])]
    else:
        with ProcessPoolExecutor(workers) as pool:
            answers = list(pool.map(ask, shares))
    for answer in answers:
        for name, failures in answer.items():
            print(f"{name}\n" * failures, end="")


if __name__ == "__main__":
    main()
