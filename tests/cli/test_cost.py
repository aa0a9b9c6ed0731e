"""Prices, --max-cost and --dry-run."""

import json
import re

import pytest

from support import replies
from support.binary import TEAL, cases
from support.request import CHAT, GEMINI, MESSAGES, RESPONSES

# A token out costs 0.001, and one in a tenth of that.
PRICE = {"input": 100, "output": 1000, "cached": 10}


def test_cost_comes_from_the_suites_price_and_the_reported_tokens(run, provider):
    provider.plant(replies.answer(TEAL, usage=(100, 10, 40)), case="c1")
    provider.plant(replies.answer(TEAL, usage=None), case="c2")
    result = run(targets=[provider.target(price=PRICE), provider.target(name="free")], cases=cases(2))
    assert result.sample(target="openai-chat", case="c1")["cost"] == pytest.approx(0.006 + 0.0004 + 0.01)
    assert result.sample(target="openai-chat", case="c2")["cost"] is None
    assert result.sample(target="free", case="c1")["cost"] is None


def test_sending_stops_before_the_cap_is_passed(run, provider):
    provider.plant(replies.answer(TEAL, usage=(50, 95)))
    keys = {"targets": [provider.target(price=PRICE)], "cases": cases(40), "max_tokens": 100}
    result = run("--max-cost", 1, out="run", **keys)
    assert (result.code, result.plan["stopped"], result.summary["partial"]) == (3, "max-cost", True)
    assert len(provider.requests) == len(result.samples) == 9
    assert run("--resume", "--max-cost", 4, out="run", **keys).code == 0
    assert len(provider.requests) == 40


def test_a_reply_that_reports_no_tokens_counts_as_the_most_it_could_cost(run, provider):
    provider.plant(replies.answer(TEAL, usage=None))
    result = run(
        "--max-cost",
        1,
        targets=[provider.target(price={"input": 0, "output": 1000})],
        cases=cases(9),
        max_tokens=300,
    )
    assert (result.code, len(provider.requests)) == (3, 3)


@pytest.mark.parametrize(("code", "sent"), [("tool_use_failed", 3), ("invalid_value", 9)])
def test_an_error_status_counts_against_the_cap_when_a_model_ran(run, provider, code, sent):
    provider.plant(replies.error(400, code=code))
    target = provider.target(price={"input": 0, "output": 1000})
    run("--max-cost", 1, targets=[target], cases=cases(9), max_tokens=300)
    assert len(provider.requests) == sent


@pytest.mark.parametrize(
    ("route", "params"),
    [
        (CHAT, {"max_completion_tokens": 9000}),
        (CHAT, {"max_completion_tokens": None, "max_tokens": 9000}),
        (RESPONSES, {"max_output_tokens": 9000}),
        (MESSAGES, {"max_tokens": 9000}),
        (GEMINI, {"generationConfig": {"maxOutputTokens": 9000}}),
    ],
)
def test_a_token_cap_in_params_is_the_one_that_bounds_cost_and_shows_truncation(run, provider, route, params):
    provider.plant(replies.text('{"color": "te', usage=(10, 5000)))
    target = provider.target(route, params=params, price={"input": 0, "output": 1000})
    keys = {"targets": [target], "cases": cases("plain") + cases("own", max_tokens=50)}
    assert "2 calls, costing at most 18" in run("--dry-run", **keys).out
    assert (run("--max-cost", 8, **keys).code, provider.requests) == (3, [])

    result = run(**keys)
    assert [request.max_tokens for request in provider.requests] == [9000] * 2
    assert [(each["max_tokens"], each["outcome"]) for each in result.samples] == [(9000, "malformed")] * 2


def test_several_suites_share_the_cap(shapecheck, provider):
    provider.plant(replies.answer(TEAL, usage=(50, 95)))
    keys = {"targets": [provider.target(price=PRICE)], "cases": cases(6), "max_tokens": 100}
    result = shapecheck.run(
        shapecheck.suite("a.yaml", **keys), shapecheck.suite("b.yaml", **keys), "--max-cost", 1
    )
    assert (result.code, len(provider.requests)) == (3, 9)
    assert [json.loads(result.text(f"{name}/summary.json"))["samples"] for name in "ab"] == [6, 3]


def test_a_dry_run_shows_what_a_run_sends_and_bounds_its_cost(run, provider):
    provider.plant(replies.answer(TEAL, usage=(80, 100)))
    target = provider.target("anthropic-messages", price=PRICE, api_key_env="MADE_UP_KEY")
    keys = {
        "targets": [target],
        "cases": cases(3),
        "repeats": 2,
        "modes": ["strict", "json"],
        "max_tokens": 100,
    }
    dry = run("--dry-run", **keys)
    assert (dry.code, provider.requests, dry.folder.exists()) == (0, [], False)
    assert "1 cell × 3 cases × 2 repeats: 6 calls" in dry.out
    assert "skipped, anthropic-messages has no json mode" in dry.out
    assert "${MADE_UP_KEY}" in dry.out

    live = run(env={"MADE_UP_KEY": "made-up-key-0001"}, **keys)
    assert json.dumps(provider.requests[0].body, indent=2) in dry.out
    assert live.summary["cost"] <= float(re.search(r"6 calls, costing at most ([\d.]+)\. ", dry.out)[1]) < 1
    assert "0 calls (6 more stored)" in run("--dry-run", "--reuse", live.folder, **keys).out
