"""A route from the suite's script, on the same interface as the built-in ones."""

import json

import pytest

from support import replies
from support.binary import TEAL, cases

ROUTE = """
return { routes = { mine = {
    modes = { prompt = {}, tool = { object_root = true } },
    auth = { header = "X-Key", prefix = "Key " },
    request = function(call)
        return { path = "/ask", body = { question = call.messages[1].content, mode = call.mode } }
    end,
    reply = function(status, _, body)
        if status ~= 200 or not (body.said or body.call) then return nil end
        local calls = body.call and { { name = "answer", arguments = body.call } }
        return { finish = calls and "tool_call" or "complete", text = body.said, calls = calls }
    end,
    stream = function(events)
        if events[#events].event ~= "end" then return nil end
        return { said = events[1].data.piece .. events[2].data.piece }, 1
    end,
} } }
"""
PIECES = 'data: {"piece": "{\\"color\\":"}\n\ndata: {"piece": "\\"teal\\"}"}\n\n'


def test_its_modes_key_and_body_are_its_own(run, provider):
    provider.plant(
        lambda sent: replies.raw(
            {"call": TEAL} if sent.body["mode"] == "tool" else {"said": json.dumps(TEAL)}
        )
    )
    target = provider.target("mine", api_key_env="KEY", params={"extra": 1})
    result = run(lua=ROUTE, targets=[target], modes=["prompt", "strict", "tool"], env={"KEY": "made-up-key"})

    assert result.summary["outcomes"]["pass"] == 2 and result.cell(mode="strict")["skipped"]
    for request in provider.requests:
        assert (request.url, request.headers["x-key"]) == ("/ask", "Key made-up-key")
        assert list(request.body) == ["mode", "question", "extra"]


@pytest.mark.parametrize(
    ("reply", "outcome", "detail"),
    [
        (replies.raw(PIECES + "event: end\ndata: 1\n\n", content_type="text/event-stream"), "pass", ""),
        (replies.raw(PIECES, content_type="text/event-stream"), "error/network", "ended before its finish"),
        (replies.raw({"error": "who are you"}, 401), "error/auth", "HTTP 401: who are you"),
        (replies.raw({"error": "bad schema"}, 400), "rejected/schema", "bad schema"),
        (replies.raw({"other": 1}), "error/http", "no answer that the route can read"),
        (replies.raw({"said": 7}), "error/script", "`text` that is not a string"),
        (replies.raw("7"), "error/script", "script.lua:9"),
    ],
)
def test_it_may_stream_and_leave_errors_to_shapecheck(run, provider, reply, outcome, detail):
    provider.plant(reply)
    result = run(lua=ROUTE, targets=[provider.target("mine", stream=True)], modes=["prompt"], retries=0)

    assert result.outcomes() == {"c1": outcome}
    assert detail in (result.sample()["detail"] or "")


def test_a_stream_for_a_route_without_one_is_an_error(run, provider):
    provider.plant(replies.raw(PIECES, content_type="text/event-stream"))
    script = ROUTE.replace("stream =", "unused =")
    result = run(lua=script, targets=[provider.target("mine")], modes=["prompt"], retries=0)

    assert result.sample()["outcome"] == "error"
    assert "has no `stream`" in result.sample()["detail"]


@pytest.mark.parametrize(
    ("name", "old", "new", "message"),
    [
        ("mine", "reply =", "read =", "needs the functions `request` and `reply`"),
        ("mine", "auth =", 'base = "/v1", auth =', "has a `base` that is not a function"),
        ("mine", "header =", "name =", "has an `auth` without a header"),
        ("mine", "prompt = {}", '"prompt"', "does not map modes to their rules"),
        ("mine", "path =", "url =", "must return a `path` and a `body`"),
        ("openai-chat", "mine =", '["openai-chat"] =', "has a built-in route's name"),
    ],
)
def test_a_mistake_in_it_is_found_before_any_call(run, provider, name, old, new, message):
    result = run(
        lua=ROUTE.replace(old, new), targets=[provider.target(name)], modes=["prompt"], cases=cases(2)
    )

    assert (result.code, provider.requests) == (2, [])
    assert message in result.err
