"""Tool calls, from llama.cpp."""

import pytest

import servers

GRASS = [{"id": "grass", "text": "What color is grass?"}]


@pytest.fixture(scope="module")
def server():
    with servers.llamacpp_with_tools() as url:
        yield "llamacpp", url


def test_the_answer_comes_as_a_call(ask, route):
    assert ask(route, modes=["strict-tool"], cases=GRASS, max_tokens=64).outcomes() == {"grass": "pass"}


def test_the_server_takes_a_tools_result_back(ask, route):
    tools = {"look": {"description": "Looks outside.", "result": {"color": "green"}}}
    result = ask(route, modes=["tool"], tools=tools, cases=GRASS, max_tokens=48, max_turns=2)
    first, second = result.sample()["exchanges"]
    assert [called["name"] for called in first["results"]] == ["look"]
    assert second["status"] == 200 and result.sample()["outcome"] != "error"
