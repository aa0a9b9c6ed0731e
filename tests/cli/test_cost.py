"""Prices, --max-cost and --dry-run."""

import json
import re

import pytest

from support import replies
from support.binary import TEAL, cases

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
