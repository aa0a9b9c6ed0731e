"""Faults in streams, limits, secrets and exit codes that people met in other tools."""

import time

import pytest
import yaml
from lxml import etree

from support import replies
from support.binary import TEAL, cases, read_jsonl


@pytest.fixture
def report(shared_data):
    entries = {entry["kind"]: entry["input"] for entry in read_jsonl(shared_data / "field-reports.jsonl")}
    return entries.__getitem__


def reply_in(given, **options):
    return replies.raw(given["body"], given["status"], content_type=given["content_type"], **options)


def suite_for(given, provider):
    target = provider.target(given["route"], stream=given.get("stream", False))
    return {"targets": [target], "modes": [given["mode"]], "schema": given["schema"]}


@pytest.mark.parametrize(
    ("kind", "color"), [("stream/keep-alive", "teal"), ("stream/split-utf8", "grün 緑 🌿")]
)
def test_comments_and_split_characters_do_not_spoil_a_stream(run, provider, report, kind, color):
    provider.plant(reply_in(report(kind), bytewise=True))
    result = run(**suite_for(report(kind), provider), cases=cases(1, expect={"color": color}))

    assert (result.outcomes(), result.sample()["value"]) == ({"c1": "pass"}, {"color": color})


def test_an_unfinished_stream_is_retried_and_never_reused(run, provider, report):
    given = report("stream/missing-terminator")
    provider.plant(reply_in(given), reply_in(given), TEAL)
    first = run(**suite_for(given, provider), retries=1)
    second = run("--reuse", first.folder, **suite_for(given, provider), retries=1)

    assert (first.outcomes(), first.sample()["attempts"]) == ({"c1": "error/network"}, 2)
    assert (second.outcomes(), len(provider.requests)) == ({"c1": "pass"}, 3)


def test_an_overload_inside_a_stream_is_retried(run, provider, report):
    given = report("stream/mid-stream-error")
    provider.plant(reply_in(given), reply_in(given | given["next_reply"]))
    sample = run(**suite_for(given, provider)).sample()

    assert (sample["outcome"], sample["attempts"], sample["value"]) == ("pass", 2, TEAL)


def test_a_delay_in_the_body_is_waited_out(run, provider, report):
    given = report("limits/retry-delay-in-body")
    provider.plant(reply_in(given), TEAL)
    result = run(**suite_for(given, provider))

    assert provider.requests[1].time - provider.requests[0].time >= 1.75
    assert result.outcomes() == {"c1": "pass"}


def test_keep_alives_do_not_put_off_the_timeout(run, provider, report):
    given = report("limits/timeout-keep-alive")
    provider.plant(replies.endless(given["body"]), case="c2")
    started = time.monotonic()
    result = run(
        **suite_for(given, provider), cases=cases(3), timeout=given["timeout_s"], retries=given["retries"]
    )

    assert time.monotonic() - started >= given["timeout_s"]
    assert result.outcomes() == {"c1": "pass", "c2": "error/timeout", "c3": "pass"}


def test_a_header_from_the_environment_is_stored_nowhere(run, provider, report):
    given = report("secrets/stored-config")
    provider.plant(replies.raw(given["mock_body"], given["mock_status"]))
    headers = yaml.safe_load(given["text"])["providers"][0]["headers"]
    result = run(targets=[provider.target(headers=headers)], env=given["env"])

    (canary,) = given["env"].values()
    assert provider.requests[0].headers["x-gateway-token"] == canary
    assert b"unknown token" in result.everything() and canary.encode() not in result.everything()


def test_a_run_that_measured_nothing_is_never_green(run, provider, report):
    given = report("exit/all-calls-failed")
    provider.plant(reply_in(given))
    result = run(**suite_for(given, provider), cases=cases(3), gates=["adherence >= 0.9"])

    assert (result.code, [gate["passed"] for gate in result.summary["gates"]]) == (3, [False])
    assert result.cell()["metrics"]["adherence"]["value"] is None
    assert len(etree.parse(result.folder / "junit.xml").findall(".//testcase/error")) >= 3
