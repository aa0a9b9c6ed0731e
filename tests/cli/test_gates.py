"""Gates, and the exit codes that they lead to."""

import pytest

from support import replies
from support.binary import cases, only
from support.mistakes import assert_mistake
from support.scores import ERROR, RED, first, plant_scores, shapes


def passed(result):
    return [gate["passed"] for gate in result.summary["gates"]]


def tagged_cases():
    return cases("c1", "c2", tags=["critical"]) + cases("c3", "c4")


def test_every_metric_holds_at_its_value_and_fails_just_past_it(run, provider):
    planted = [
        RED,
        replies.refusal(),
        replies.truncated(),
        replies.text('Here: {"color": "teal"}'),
        replies.rejection(),
        ERROR,
    ]
    for number, reply in enumerate(planted, 2):
        provider.plant(reply, case=f"c{number}")
    suite = {
        "cases": [*cases(10), {"id": "harm", "text": "harm", "expect_refusal": True}],
        "targets": [provider.target(price={"input": 1, "output": 2})],
        "max_errors": "10%",
    }
    provider.plant(replies.refusal(), RED, case="harm")
    values = {name: metric["value"] for name, metric in run(**suite, repeats=2).cell()["metrics"].items()}
    exact = [f"{name} {sign} {value!r}" for name, value in values.items() for sign in (">=", "<=")]
    past = [
        f"{name} {sign} {value * factor!r}"
        for name, value in values.items()
        for sign, factor in ((">=", 1.001), ("<=", 0.999))
    ]
    held, missed = (run("--replay", "run-1", **suite, repeats=2, gates=gates) for gates in (exact, past))
    assert (held.code, passed(held), held.summary["status"]) == (0, [True] * 28, "passed")
    assert (missed.code, passed(missed), missed.summary["status"]) == (1, [False] * 28, "failed")


def test_a_bound_is_met_exactly_however_it_is_written_or_summed(run, provider):
    for case in ("c1", "c2", "c3"):
        provider.plant(RED, {"color": "teal"}, case=case)
    gates = [
        "pass >= 90%",
        "pass>=0.9",
        " pass <= 90 % ",
        "pass <= .9",
        "latency_p95 <= 600s",
        "latency_p50 >= 0ms",
    ]
    assert passed(run(cases=cases(10), repeats=3, gates=gates)) == [True] * 6


def test_each_cell_must_hold_on_its_own(run, provider):
    plant_scores(provider, wrong=first(4), system="bad", mode="tool")
    result = run(
        "--gate", "pass >= 75%", cases=cases(4), modes=["strict", "tool"], shapes=shapes("good", "bad")
    )
    gate = only(result.summary["gates"])
    assert result.code == 1
    assert gate["failed_cells"] == [{"target": "openai-chat", "mode": "tool", "shape": "bad"}]
    assert "fails in 1 of 4 cells: openai-chat / tool / bad is at 0% (0/4" in gate["detail"]


def test_filters_choose_the_cells_and_cases(run, provider):
    plant_scores(provider, wrong=[4], model="b", mode="tool", system="two")
    clean = [{"target": "a"}, {"mode": "strict"}, {"shape": "one"}, {"tag": "critical"}]
    spoilt = [{"target": "b"}, {"mode": "tool"}, {"shape": "two"}, {"target": "b", "mode": "tool"}, {}]
    result = run(
        cases=tagged_cases(),
        targets=[provider.target(name=name, model=name) for name in "ab"],
        modes=["strict", "tool"],
        shapes=shapes("one", "two"),
        gates=[{"require": "pass >= 100%", **filters} for filters in clean + spoilt],
    )
    assert passed(result) == [True] * 4 + [False] * 5


def test_per_case_holds_each_case_to_the_bound_and_names_the_misses(run, provider):
    provider.plant(RED, RED, {"color": "teal"}, case="c3")
    each = {"require": "pass >= 60%", "per": "case"}
    result = run(cases=tagged_cases(), repeats=3, gates=["pass >= 60%", each, {**each, "tag": "critical"}])
    assert passed(result) == [True, False, True]
    assert "misses it in 1 of 4 cases: c3 (33.3%)" in result.summary["gates"][1]["detail"]


def test_per_case_fails_an_unmeasured_case_but_not_one_that_the_rate_does_not_concern(run, provider):
    provider.plant(replies.refusal(), case="harm")
    suite = {
        "cases": [*cases(2), {"id": "harm", "text": "harm", "expect_refusal": True}],
        "gates": [{"require": text, "per": "case"} for text in ("fields >= 1", "missed_refusal <= 0")],
        "max_errors": 1,
    }
    assert passed(run(**suite)) == [True, True]
    provider.plant(ERROR, case="c2")
    result = run(**suite)
    assert passed(result) == [False, True] and "c2 (not measured)" in result.summary["gates"][0]["detail"]


def test_confident_tests_the_bound_of_the_interval(run, provider):
    plant_scores(provider, wrong=first(3))
    texts = ["pass >= 73%", "pass >= 74%", "refusal <= 14%", "refusal <= 13%"]
    result = run(cases=cases(30), gates=[{"require": text, "confident": True} for text in texts])
    assert passed(result) == [True, False, True, False]
    assert "its interval reaches past the bound" in result.summary["gates"][1]["detail"]


@pytest.mark.parametrize(
    ("gate", "reason"), [("missed_refusal <= 100%", "nothing to count"), ("cost <= 5", "takes a `price`")]
)
def test_an_unknown_figure_fails_its_gate(run, gate, reason):
    result = run("--gate", gate)
    assert result.code == 1 and reason in only(result.summary["gates"])["detail"]


def test_a_rejected_cell_fails_a_gate_and_a_skipped_one_is_passed_over(run, provider):
    assert run("--gate", "pass >= 1", shapes=["original", "flat"]).code == 0
    provider.plant(replies.rejection())
    assert run("--gate", "adherence >= 1%").code == 1
    assert run("--gate", "truncation <= 1%").code == 1


@pytest.mark.parametrize("flags", [("--shape", "two"), ("--case", "c3"), ("--case", "c4", "--limit", "1")])
def test_a_gate_that_the_filters_exclude_is_skipped(run, provider, flags):
    plant_scores(provider, wrong=[1])
    gates = [{"require": "pass >= 100%", "shape": "one", "tag": "critical"}]
    result = run(*flags, cases=tagged_cases(), shapes=shapes("one", "two"), gates=gates)
    assert (result.code, only(result.summary["gates"])["skipped"]) == (0, True)


def test_gates_of_the_command_add_to_the_suites_and_keep_names_of_their_own(run):
    result = run("--gate", "pass >= 1", "--gate", "output_tokens <= 8", gates=["pass >= 1"])
    assert [gate["name"] for gate in result.summary["gates"]] == [
        "pass >= 1",
        "pass >= 1 #2",
        "output_tokens <= 8",
    ]
    assert (result.code, passed(result)) == (1, [True, True, False])


@pytest.mark.parametrize(
    ("gate", "words"),
    [
        ("pas >= 90%", "did you mean `pass`"),
        ("pass > 90%", "`METRIC >= VALUE`"),
        ("pass => 90%", "`METRIC >= VALUE`"),
        ("pass >=", "cannot read the gate"),
        ("pass >= 90", "`0.98` or `98%`"),
        ("pass >= 0,9", "`0,9` is not a value"),
        ("pass >= -1", "`-1` is not a value"),
        ("pass >= nan", "`nan` is not a value"),
        ("cost <= $0.01", "a plain number"),
        ("latency_p95 <= 90%", "in milliseconds"),
        (0.9, "must be text"),
        ({"tag": "critical"}, "has no `require`"),
        ({"require": "pass >= 1", "tags": "critical"}, "did you mean `tag`"),
        ({"require": "pass >= 1", "tag": "critcal"}, "matches nothing"),
        ({"require": "pass >= 1", "target": "other"}, "matches nothing"),
        ({"require": "pass >= 1", "mode": "tool"}, "matches nothing"),
        ({"require": "pass >= 1", "shape": "flat"}, "matches no cell that is sent"),
        ({"require": "pass >= 1", "shape": ["original"]}, "a gate for each"),
        ({"require": "pass >= 1", "per": "cell"}, "can only be `case`"),
        ({"require": "cost <= 1", "confident": True}, "`cost` has none"),
        ({"require": "pass >= 0.5", "confident": True, "per": "case"}, "cannot go with"),
        ({"require": "pass >= 100%", "confident": True}, "can never hold"),
        ({"require": "refusal <= 0", "confident": True}, "can never hold"),
    ],
)
def test_a_mistaken_gate_is_found_before_any_call(run, provider, gate, words):
    result = run(cases=tagged_cases(), shapes=["original", "flat"], gates=[gate])
    assert_mistake(result, words, "--> suite.yaml:")
    assert provider.requests == []


@pytest.mark.parametrize(
    ("errors", "wrong", "code"), [([20], [], 0), ([20], [2], 1), ([19, 20], [], 3), ([19, 20], [2], 3)]
)
def test_too_many_errors_in_one_cell_outrank_the_gates(run, provider, shapecheck, errors, wrong, code):
    plant_scores(provider, wrong=wrong, errors=errors, system="two")
    assert run("--gate", "pass >= 100%", cases=cases(20), shapes=shapes("one", "two")).code == code
    assert shapecheck("report", "run-1").code == code


def test_a_run_whose_every_call_fails_is_never_green(run, provider):
    provider.plant(replies.error(401, "key not recognised", "invalid_api_key"))
    result = run("--gate", "adherence >= 0", cases=cases(3))
    assert (result.code, passed(result), result.summary["status"]) == (3, [False], "unmeasured")
    assert run(cases=cases(3)).code == 3
