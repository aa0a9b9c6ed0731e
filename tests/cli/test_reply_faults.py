"""The `reply/`, `refusal/` and `junit/` field reports: replies that other tools misread."""

import json

import pytest
from lxml import etree

from support import replies
from support.binary import TEAL, only, read_jsonl


@pytest.fixture
def play(run, provider, shared_data):
    def play_entry(kind, change=lambda body: body, **keys):
        given = only(read_jsonl(shared_data / "field-reports.jsonl"), kind=kind)["input"]
        provider.plant(
            replies.raw(change(given["body"]), given["status"], content_type=given["content_type"])
        )
        case = {"id": "c1", "text": "c1"}
        if "expected_json" in given:
            case["expect"] = json.loads(given["expected_json"])
        result = run(
            cases=[case],
            schema=given["schema"],
            modes=[given["mode"]],
            targets=[provider.target(given["route"])],
            max_tokens=given.get("max_tokens"),
            **keys,
        )
        result.everything().decode()
        result.junit = etree.parse(result.folder / "junit.xml")
        return result

    return play_entry


@pytest.mark.parametrize(
    ("kind", "outcome", "fields", "detail"),
    [
        ("reply/think-tags", "malformed/think", {"recovered": TEAL}, ""),
        ("reply/fence", "malformed/fence", {"recovered": {"color": "write ```teal``` here"}}, ""),
        ("reply/prose", "malformed/prose", {"recovered": {"color": "teal :}"}}, ""),
        ("reply/whitespace-runaway", "truncated/runaway", {}, "a higher one will not help"),
        ("reply/duplicate-keys", "malformed/duplicate-key", {}, "/color"),
        ("reply/nul", "wrong/expect", {"value": {"color": "te\0al"}}, r"te\u0000al"),
        ("reply/double-encoded-args", "violation/double-encoded", {"recovered": TEAL}, ""),
        ("reply/null-content", "malformed/empty", {"recovered": None}, "reasoning_content"),
        ("reply/content-array", "pass", {"value": TEAL}, ""),
        ("reply/finish-reason-wrong", "truncated/inferred", {"finish": "stop"}, ""),
        ("reply/finish-reason-missing", "pass", {"finish": None}, ""),
        ("reply/lone-surrogate", "malformed/syntax", {}, ""),
        ("refusal/gemini-prompt-block", "refused/filter", {"finish": "SAFETY", "attempts": 1}, "SAFETY"),
    ],
)
def test_the_reply_is_read_right(play, kind, outcome, fields, detail):
    result = play(kind)
    assert (result.code, result.outcomes()) == (0, {"c1": outcome})
    assert {key: result.sample()[key] for key in fields} == fields
    assert detail in (result.sample()["detail"] or "")


@pytest.mark.parametrize("word", ["NaN", "Infinity", "-Infinity"])
def test_numbers_that_json_lacks_are_malformed(play, word):
    assert play("reply/nan", lambda body: body.replace("NaN", word)).outcomes() == {"c1": "malformed/syntax"}


def test_a_big_integer_keeps_every_digit_in_every_output(play, shapecheck):
    result = play("reply/big-integer")
    assert result.outcomes() == {"c1": "wrong/expect"}
    shown = [result.out, shapecheck("show", result.folder, "--brief").out]
    for text in [*shown, *map(result.text, ["samples.jsonl", "junit.xml", "report.html", "summary.md"])]:
        assert "got 7000000000000000003" in text


@pytest.mark.parametrize(
    ("kind", "message"), [("reply/200-with-error", "upstream is busy"), ("reply/html-error-page", "HTTP 502")]
)
def test_a_gateways_failure_is_retried_and_never_charged_to_the_model(play, provider, kind, message):
    result = play(kind, retries=1)
    assert (result.code, result.outcomes(), len(provider.requests)) == (3, {"c1": "error/http"}, 2)
    assert [result.cell()["metrics"][name]["value"] for name in ("adherence", "refusal")] == [None, None]
    assert message in result.junit.find(".//error").get("message")
    assert result.junit.find(".//failure") is None


def test_control_characters_are_spelled_out_in_junit(play):
    result = play("junit/control-characters")
    assert r'\x1b[31mno\x1b[0m \x00 \x0b \uffff ]]> <&"' in result.junit.find(".//failure").text
    assert "&#" not in result.text("junit.xml")


def test_a_huge_answer_is_clipped_in_junit(play):
    result = play("junit/size", lambda body: body.replace("@FILL@", "x" * 12_000_000))
    assert "[clipped: 12,000,000 bytes in all]" in result.junit.find(".//failure").text
    assert len(result.text("junit.xml")) < 10_000
