"""Real providers' replies, against the index that says how each reads."""

import json
import re

import pytest

from support import replies
from support.binary import read_jsonl
from support.request import ROUTES

# The index calls every error body an error. These are the model's doing, or the schema's.
NOT_ERRORS = {
    "openai-chat/groq-error-tool-use-failed.json": "miss",
    "openai-chat/groq-error-mid-stream.sse": "miss",
    "anthropic-messages/error-too-many-optional.json": "rejected",
    "anthropic-messages/error-too-many-unions.json": "rejected",
}
OUTCOMES = {
    "error": {"error"},
    "rejected": {"rejected"},
    "miss": {"violation"},
    "truncated": {"truncated"},
    "refused": {"refused"},
    "filtered": {"refused"},
    "complete": {"pass", "malformed", "violation"},
    "tool_call": {"malformed", "violation"},
}


@pytest.fixture
def recorded(shared_data, route):
    entries = [entry for entry in read_jsonl(shared_data / "replies/index.jsonl") if entry["route"] == route]
    for entry in entries:
        entry["body"] = (shared_data / "replies" / entry["file"]).read_bytes()
        entry["finish"] = NOT_ERRORS.get(entry["file"], entry["expect"]["finish"])
    assert len(entries) >= 15
    return entries


def parsed(text):
    try:
        return json.loads(text)
    except ValueError:
        return text


def events_in(body):
    fields = (
        dict(re.findall(r"^(event|data): ?(.*)", block, re.M)) for block in re.split(r"\r?\n\r?\n", body)
    )
    return [{**event, "data": parsed(event["data"])} for event in fields if "data" in event]


@pytest.mark.parametrize("route", ROUTES)
def test_each_gives_its_finish_text_calls_and_tokens(lua, recorded, route):
    for entry in recorded:
        body, expect = entry["body"].decode(), entry["expect"]
        function, content = ("stream_reply", events_in(body)) if entry["stream"] else ("reply", parsed(body))
        reply = lua(f"shapecheck.host.routes:{function}", route, entry["status"], {}, content)

        assert {
            "finish": reply["finish"],
            "text": reply.get("text"),
            "calls": [(call["name"], parsed(call["arguments"])) for call in reply["calls"]],
            "tokens": (reply["usage"].get("input"), reply["usage"].get("output")),
        } == {
            "finish": entry["finish"],
            "text": expect["text"],
            "calls": [
                (call["name"], call.get("arguments_raw", call["arguments"])) for call in expect["tool_calls"]
            ],
            "tokens": (expect["input_tokens"], expect["output_tokens"]),
        }, entry["file"]
        if entry["finish"] != "miss":
            assert reply.get("raw_finish") == expect["raw_finish"], entry["file"]


@pytest.mark.parametrize("route", ROUTES)
def test_each_is_judged_alike_whole_and_a_byte_at_a_time(run, provider, recorded, route):
    for entry in recorded:
        content_type = "text/event-stream; charset=utf-8" if entry["stream"] else "application/json"
        whole = replies.raw(entry["body"], entry["status"], content_type=content_type)
        provider.plant(whole, model=entry["file"], case="whole")
        provider.plant(whole.but(bytewise=True), model=entry["file"], case="bytes")
    targets = [provider.target(route, name=e["file"], model=e["file"], stream=e["stream"]) for e in recorded]
    suite = {"targets": targets, "schema": {"type": "object"}, "retries": 0, "modes": ["prompt"]}
    whole, split = (run(cases=[{"id": name, "text": name}], **suite) for name in ("whole", "bytes"))

    for entry in recorded:
        sample, other = (result.sample(target=entry["file"]) for result in (whole, split))
        expect, usage = entry["expect"], sample["usage"] or {}
        assert sample["outcome"] in OUTCOMES[entry["finish"]], entry["file"]
        assert (usage.get("input"), usage.get("output")) == (expect["input_tokens"], expect["output_tokens"])
        if entry["finish"] in ("complete", "truncated"):
            assert (sample["text"] or None, sample["finish"]) == (expect["text"], expect["raw_finish"])
        for key in ("outcome", "cause", "detail", "text", "finish", "usage"):
            assert other[key] == sample[key], entry["file"]
