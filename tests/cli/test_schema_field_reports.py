"""What lint, fitting and a run make of schemas that people had trouble with in other tools."""

import json

import pytest

from support import replies
from support.binary import TEAL, cases, read_jsonl
from support.linting import objections
from support.request import CHAT, GEMINI, MESSAGES, RESPONSES
from support.variants import STRING, Refused, Variant

BOXES = {"label": "a", "inside": [{"label": "b", "inside": []}]}


@pytest.fixture(scope="module")
def reports(shared_data):
    return {entry["kind"]: entry["input"] for entry in read_jsonl(shared_data / "field-reports.jsonl")}


@pytest.fixture(scope="module")
def reported(reports):
    return {kind: given.get("schema") for kind, given in reports.items()}


@pytest.mark.parametrize(
    ("kind", "route", "flagged"),
    [
        ("ref-siblings", "openai-responses", [("/properties/paint", "ref-siblings", "error")]),
        ("default", "openai-chat", [("/properties/color/default", "keyword", "warning")]),
        ("oneOf", "openai-chat", [("/properties/shape/oneOf", "keyword", "error")]),
        ("format", "openai-chat", [("/properties/link/format", "format", "error")]),
        ("dict-field", "gemini-generate", []),
        ("optional", "openai-chat", [("/properties/note", "optional", "error")]),
        ("root-array", "openai-chat", [("", "root", "error")]),
        ("nullable-enum", "anthropic-messages", [("/properties/size", "type-list", "error")]),
        ("recursion", "gemini-generate", [("/$defs/Box", "recursion", "error")]),
    ],
)
def test_a_reported_fault_is_flagged_and_gone_after_fitting(shapecheck, reported, kind, route, flagged):
    assert objections(shapecheck, reported[f"schema/{kind}"], "--route", route) == flagged
    sent = json.loads(shapecheck("reshape", "schema.json", "--route", route).out)
    assert objections(shapecheck, sent, "--route", route) == []
    assert (sent == reported[f"schema/{kind}"]) == (flagged == [])


def test_fitting_keeps_what_the_reported_schemas_mean(lua, reported):
    def fit(kind, dialect="openai", shape="original"):
        return Variant(lua, reported[f"schema/{kind}"], shape, dialect)

    assert fit("ref-siblings").schema["properties"]["paint"]["description"] == "Chosen paint"
    assert fit("default").effects() == {("/properties/color/default", "keyword", "same")}
    assert list(fit("oneOf").schema["properties"]["shape"]) == ["anyOf"]
    assert [member.get("format") for member in fit("format").schema["properties"].values()] == [None, "date"]
    assert fit("dict-field").trip({"stock": {"a": 1}}) == {"stock": [{"key": "a", "value": 1}]}
    assert fit("optional").decode({"color": "teal", "note": None}) == {"color": "teal"}
    assert fit("root-array").decode({"value": []}) == []
    size = fit("nullable-enum", "anthropic").schema["properties"]["size"]
    assert size == {"anyOf": [{**STRING, "enum": ["s", "m"]}, {"type": "null"}]}
    assert not fit("recursion", "gemini").passes({"label": "a", "inside": [{"label": "b"}]})
    for dialect, shape in [("anthropic", "original"), (None, "inline")]:
        with pytest.raises(Refused, match=r"#/\$defs/Box"):
            fit("recursion", dialect, shape)


def test_a_script_that_changes_nothing_keeps_empty_arrays_and_key_order(shapecheck, reported):
    schema = reported["schema/lua-empty-array"]
    script = "return { shapes = { same = function(schema) return { schema = schema } end } }"
    suite = shapecheck.suite(schema=schema, cases=[{"text": "a"}], targets=["anthropic/m"], lua=script)
    sent = shapecheck("reshape", suite, "--shape", "same", "--mode", "tool").out
    assert json.dumps(json.loads(sent)) == json.dumps(schema)


@pytest.mark.parametrize(
    ("kind", "route", "answer", "value"),
    [
        ("ref-siblings", RESPONSES, {"paint": TEAL}, {"paint": TEAL}),
        ("oneOf", CHAT, {"shape": {"tag": "circle", "r": 1}}, {"shape": {"tag": "circle", "r": 1}}),
        ("dict-field", GEMINI, {"stock": {"a": 1}}, {"stock": {"a": 1}}),
        ("optional", CHAT, {**TEAL, "note": None}, TEAL),
        ("root-array", CHAT, {"value": [TEAL]}, [TEAL]),
        ("nullable-enum", MESSAGES, {"size": None}, {"size": None}),
        ("recursion", GEMINI, BOXES, BOXES),
    ],
)
def test_a_run_scores_the_answer_in_the_original_form(run, provider, reported, kind, route, answer, value):
    provider.plant(answer)
    schema = reported[f"schema/{kind}"]
    sample = run(schema=schema, cases=cases(1, expect=value), targets=[provider.target(route)]).sample()

    assert (sample["outcome"], sample["value"]) == ("pass", value)


def test_a_format_that_was_not_sent_is_still_checked(run, provider, reported):
    provider.plant({"link": "no link", "day": "2026-01-31"})
    result = run(schema=reported["schema/format"], cases=cases(1, expect={}), modes=["strict-tool"])

    assert "format" not in provider.requests[0].schema["properties"]["link"]
    assert result.outcomes() == {"c1": "violation/schema"}


def test_gemini_gets_a_map_whole_and_never_as_response_schema(run, provider, reported):
    schema = reported["schema/dict-field"]
    run(schema=schema, cases=cases(1, expect={}), targets=[provider.target(GEMINI)])

    config = provider.requests[0].body["generationConfig"]
    assert (config["responseJsonSchema"], "responseSchema" in config) == (schema, False)


def test_a_400_for_an_unfitted_schema_is_a_rejection_and_is_not_retried(run, provider, reports):
    given = reports["schema/default"]
    provider.plant(replies.raw(given["mock_body"], given["mock_status"]))
    result = run(schema=given["schema"], adapt=False)

    assert [request.schema for request in provider.requests] == [given["schema"]]
    assert result.outcomes() == {"c1": "rejected/schema"}
    assert "keyword default is unsupported" in result.sample()["detail"]
