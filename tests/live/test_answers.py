"""Answers in text, from llama.cpp and Ollama."""

import pytest

import servers
from support.request import CHAT


@pytest.fixture(scope="module", params=["llamacpp", "ollama"])
def server(request):
    with servers.SERVERS[request.param]() as url:
        yield request.param, url


def test_a_reply_is_read_whole_and_replays(ask, route, stream):
    result = ask(route)
    assert result.code == 0, result.out
    assert len(result.samples) == 2
    for sample in result.samples:
        assert sample["text"].strip() and sample["finish"]
        assert sample["usage"]["input"] > 0 and 0 < sample["usage"]["output"] <= 24
        assert sample["served_model"] == servers.MODEL
        assert (sample["first_token_ms"] is not None) == stream
    assert ask(route, "--replay", result.folder).outcomes() == result.outcomes()


def test_json_cut_at_the_cap_is_truncated_whatever_the_server_says(ask, route):
    copy = [{"id": "copy", "text": 'Reply with exactly this JSON, unchanged:\n{"color":"green"}'}]
    assert ask(route, cases=copy, max_tokens=3).sample()["outcome"] == "truncated"


def test_strict_mode_on_chat_adheres(ask):
    assert set(ask(CHAT).outcomes().values()) == {"pass"}
