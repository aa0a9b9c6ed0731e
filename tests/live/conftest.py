"""The real binary against real servers and a real model. Which words the model picks is never asserted."""

import pytest

import servers
from support.request import CHAT, MESSAGES, RESPONSES

SCHEMA = {
    "type": "object",
    "properties": {"color": {"type": "string", "enum": ["blue", "green"]}},
    "required": ["color"],
    "additionalProperties": False,
}
CASES = [{"id": thing, "text": f"What color is {thing}?"} for thing in ("grass", "the sky")]


@pytest.fixture(params=[CHAT, RESPONSES, MESSAGES])
def route(request):
    return request.param


@pytest.fixture(params=[False, True], ids=["plain", "streamed"])
def stream(request):
    return request.param


@pytest.fixture
def ask(shapecheck, server, stream):
    """Runs a suite against the module's `server`, which is a provider and an address."""

    def run_suite(route, *flags, **keys):
        provider, url = server
        target = {"provider": provider, "route": route, "model": servers.MODEL, "base_url": url}
        suite = {"schema": SCHEMA, "cases": CASES, "temperature": 0, "max_tokens": 24, **keys}
        path = shapecheck.suite(targets=[{**target, "stream": stream}], **suite)
        return shapecheck.run(path, *flags, timeout=900)

    return run_suite
