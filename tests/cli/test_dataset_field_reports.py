"""Faults in reading users' files that people met in other tools, put into the forms of a suite."""

import json

import pytest
import yaml

from support.binary import read_jsonl


@pytest.fixture
def given(shared_data):
    entries = {entry["kind"]: entry["input"] for entry in read_jsonl(shared_data / "field-reports.jsonl")}
    return lambda name: entries[f"dataset/{name}"]


@pytest.mark.parametrize(
    ("name", "prompt", "sent"),
    [
        ("bom", "{{item}} is {{color}}.", "lagoon is teal."),
        ("leading-zeros", None, "Bin 00420 rev 1.10"),
    ],
)
def test_a_tables_cells_are_sent_as_written(run, shapecheck, provider, given, name, prompt, sent):
    entry = given(name)
    run(cases=shapecheck.write(entry["file"], entry["text"]), prompt=prompt or entry["prompt"])
    assert [request.prompt for request in provider.requests] == [sent]


def test_yes_and_no_are_text(run, shapecheck, provider, given):
    entry = given("norway")
    run(schema=shapecheck.write(entry["file"], entry["text"]), cases=[{"text": "a"}], modes=["schema"])
    assert provider.requests[0].schema["properties"]["on"]["enum"] == ["SE", "NO", "yes", "off"]


def test_a_date_is_text(run, shapecheck, provider, given):
    entry = given("date")
    provider.plant(json.loads(entry["reply_content"]))
    result = run(
        cases=shapecheck.write(entry["file"], entry["text"].replace("expected:", "expect:")),
        prompt=entry["prompt"].replace("{{", "{{vars."),
        schema={"type": "object", "properties": {"due": {"type": "string"}}},
    )
    assert provider.requests[0].prompt == "Due 2031-04-05"
    assert (result.sample()["outcome"], result.sample()["leaves"]["right"]) == ("pass", 1)


def test_a_merged_target_keeps_its_own_keys_and_gains_the_rest(shapecheck, given):
    text = given("merge-keys")["text"].replace("id:", "name:").replace("&base {", "&base {provider: openai, ")
    shapecheck.write("targets.yaml", text.removeprefix("providers:\n"))
    result = shapecheck("run", shapecheck.suite(targets="targets.yaml"), "--dry-run", "--target", "b")
    address = yaml.safe_load(text)["providers"][0]["base_url"]
    assert f"POST {address}/responses\n" in result.out and '"model": "large"' in result.out


def test_braces_in_data_are_not_expanded(run, shapecheck, provider, given):
    entry = given("template-braces")
    run(cases=shapecheck.write(entry["file"], [json.loads(entry["text"])["vars"]]), prompt=entry["prompt"])
    assert provider.requests[0].prompt == "Read: a {# b {{other}} {% c %1"
