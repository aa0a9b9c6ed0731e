"""`shapecheck show`."""

import re

import pytest

from support import replies
from support.binary import TEAL, cases


@pytest.fixture
def show(run, provider, shapecheck):
    provider.plant({"color": "red"}, case="a1")
    provider.plant(replies.answer_text('{"색": 1, "color": 7}'), case="a2")
    provider.plant(replies.text('```\n{"color": "teal"}\n```'), case="b1", mode="json")
    listed = cases("a1", "a2", tags=["hard"]) + cases("b1")
    result = run(cases=listed, modes=["json", "strict"], system="Name the colour.")
    return lambda *flags: shapecheck("show", result.folder, *flags)


def test_filters_combine_and_repeat(show):
    def listed(*flags):
        return [
            " ".join(found)
            for found in re.findall(r"^── \S+ / (\S+) .* case (\S+),", show(*flags).out, re.MULTILINE)
        ]

    assert len(listed()) == 6
    assert listed("--mode", "json", "--case", "a*") == ["json a1", "json a2"]
    assert listed("--mode", "strict", "--tag", "hard", "--target", "openai-chat") == [
        "strict a1",
        "strict a2",
    ]
    assert listed("--outcome", "pass", "--outcome", "malformed") == ["json b1", "strict b1"]
    assert listed("--outcome", "failed", "--case", "b1", "--shape", "original") == ["json b1"]
    assert listed("--cause", "schema", "--limit", "1") == ["json a2"]
    assert "more samples match" in show("--cause", "schema", "--limit", "1").err
    assert show("--cause", "schema", "--limit", "2").err == ""
    nothing = show("--outcome", "refused")
    assert (nothing.code, nothing.out, nothing.err) == (0, "", "no sample matches\n")


def test_a_sample_is_shown_in_full(show, provider):
    shown = show("--case", "a1", "--mode", "strict").out
    [request] = [request for request in provider.requests if (request.case, request.mode) == ("a1", "strict")]
    for part in [
        "Name the colour.",
        '/color: expected "teal", got "red" (wrong)',
        request.data.decode(),
        "Reply (HTTP 200)",
    ]:
        assert part in shown
    assert "Request" not in show("--case", "a1", "--brief").out
    assert 'Recovered, and fits the schema\n  │ {"color":"teal"}' in show("--cause", "fence").out


def test_every_schema_error_is_listed_and_the_first_is_marked(show):
    shown = show("--case", "a2", "--mode", "json", "--brief").out
    assert "/color: type:" in shown and "/색: additionalProperties:" in shown
    assert re.search(r'│ \{"색": 1, "color": 7\}\n( {23}\^| {5}\^{4})\n', shown)


def test_tool_turns_and_failures_are_shown(run, provider, shapecheck):
    provider.plant(replies.calls(("find", {"city": "Busan"})), TEAL)
    provider.plant(replies.cut(), case="c2")
    tools = {"find": {"description": "d", "parameters": {"type": "object"}, "result": {"sea": True}}}
    shown = shapecheck("show", run(cases=cases(2), tools=tools, modes=["tool"], retries=0).folder).out
    for part in [
        'find({"city":"Busan"})\n  │ gave {"sea":true}',
        "Request, turn 2",
        "No whole reply (network)",
    ]:
        assert part in shown


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--outcome", "wrnog"], "did you mean `wrong`?"),
        (["--cause", "fense"], "did you mean `fence`?"),
        (["--target", "openai-chta"], "did you mean `openai-chat`?"),
        (["--tag", "hardd"], "did you mean `hard`?"),
        (["--case", "z*"], "no case of this run matches"),
        (["--limit", "0"], "--limit"),
    ],
)
def test_a_filter_that_names_nothing_is_a_mistake(show, flags, message):
    result = show(*flags)
    assert (result.code, result.out) == (2, "")
    assert message in result.err
