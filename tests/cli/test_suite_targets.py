"""Targets, their settings and their variables."""

import pytest

from support import replies
from support.mistakes import assert_mistake, suite_text
from support.request import CHAT, MESSAGES


def test_default_names_say_only_what_tells_targets_apart(run, provider):
    local = {"route": CHAT, "base_url": provider.url}
    targets = [
        {**local, "model": ["a", "b"]},
        {**local, "model": "b", "route": MESSAGES},
        {**local, "model": "c", "provider": "vllm"},
        {**local, "model": "c", "provider": "llamacpp"},
        {**local, "name": "own", "model": ["d", "e"], "route": [CHAT, MESSAGES]},
    ]
    assert [target["name"] for target in run(targets=targets).plan["targets"]] == [
        *("a", f"b@{CHAT}", f"b@{MESSAGES}", "vllm/c", "llamacpp/c"),
        *(f"own/{model}@{route}" for model in "de" for route in (CHAT, MESSAGES)),
    ]


def test_the_short_form_splits_at_the_first_slash(run):
    result = run("--dry-run", targets="openrouter/vendor/model")
    assert result.code == 0
    assert "openrouter/vendor/model" in result.out
    assert '"vendor/model"' in result.out


def test_a_target_overrides_the_suite(run, provider):
    provider.check = False
    own = {"max_tokens": 20, "temperature": None, "params": {"extra": {"b": 2}, "seed": None}}
    run(
        targets=[provider.target(name="plain", model="plain"), provider.target(name="own", **own)],
        max_tokens=10,
        temperature=0.5,
        params={"seed": 1, "extra": {"a": 1}},
    )
    sent = {
        request.model: [request.max_tokens, *map(request.body.get, ("temperature", "seed", "extra"))]
        for request in provider.requests
    }
    assert sent == {"plain": [10, 0.5, 1, {"a": 1}], "fake": [20, None, None, {"a": 1, "b": 2}]}


def test_a_merge_key_brings_the_address_and_own_keys_win(shapecheck, provider):
    text = f"""targets:
      - &base {{name: a, route: openai-chat, base_url: "{provider.url}", model: small}}
      - model: 3.10
        <<: *base
        name: b"""
    shapecheck.run(shapecheck.write("suite.yaml", suite_text(text)))
    assert sorted(request.model for request in provider.requests) == ["3.10", "small"]


def test_paths_are_relative_to_the_file_that_they_stand_in(shapecheck, provider):
    shapecheck.write("shared/all.yaml", {"targets": ["more/local.json"]})
    shapecheck.write("shared/more/local.json", [provider.target()])
    shapecheck.write("suites/data/cases.jsonl", [{"id": "a", "text": "a.txt"}])
    shapecheck.write("suites/data/a.txt", "from the file")
    keys = {"targets": "../shared/all.yaml", "cases": "data/cases.jsonl", "prompt": "{{file:text}}"}
    result = shapecheck.run(shapecheck.suite("suites/my.task.yaml", **keys))
    assert [request.prompt for request in provider.requests] == ["from the file"]
    assert result.plan["suite"]["name"] == "my.task"


@pytest.mark.parametrize(
    ("content", "words"),
    [(["all.yaml"], "in a circle"), ({"targets": ["openai/m"], "rpm": 1}, "holds no `rpm`")],
)
def test_a_broken_file_of_targets_is_named(run, shapecheck, content, words):
    assert_mistake(run("--dry-run", targets=shapecheck.write("all.yaml", content)), words, "all.yaml:")


def test_variables_are_read_in_targets_only(run, provider):
    target = provider.target(
        model="${MODEL}-${EMPTY:-latest}-$${x}",
        base_url="${URL}",
        max_tokens="${CAP}",
        headers={"X-Count": 7},
    )
    env = {"MODEL": "m", "EMPTY": "", "URL": provider.url, "CAP": "99"}
    result = run(targets=[target], prompt="${MODEL}", env=env)
    [request] = provider.requests
    assert (request.model, request.max_tokens, request.prompt) == ("m-latest-${x}", 99, "${MODEL}")
    assert request.headers["x-count"] == "7"
    assert result.plan["targets"][0]["base_url"].startswith("${URL}")


def test_a_suite_replays_with_no_variable_set(run, provider):
    target = provider.target(base_url="${URL}", api_key_env="MY_KEY", headers={"X-Team": "${TEAM}"})
    first = run(targets=[target], env={"URL": provider.url, "MY_KEY": "made-up-key", "TEAM": "made-up-team"})
    assert run("--replay", first.folder, targets=[target]).outcomes() == {"c1": "pass"}
    assert run("--dry-run", targets=[target]).code == 0
    assert_mistake(run(targets=[target], env={"MY_KEY": "made-up-key", "TEAM": "made-up-team"}), "URL")
    assert len(provider.requests) == 1


def test_secrets_in_an_address_and_headers_are_not_stored(run, provider):
    env = {name: f"canary-{name.lower()}-0001" for name in ("WORD", "SIGNED", "TEAM")}
    address = provider.url.replace("//", "//user:${WORD}@") + "?sig=${SIGNED}"
    provider.plant(replies.error(500, " ".join(env.values())))
    target = provider.target(base_url=address, headers={"X-Team": "${TEAM}"}, retries=0)
    result = run(targets=[target], env={**env, "TEAM": "Bearer " + env["TEAM"]})
    assert provider.requests[0].query == "sig=" + env["SIGNED"]
    assert b"canary" not in result.everything()


def test_a_password_written_in_the_suite_is_not_stored(run, provider):
    result = run(targets=[provider.target(base_url=provider.url.replace("//", "//user:canary-0001@"))])
    assert result.outcomes() == {"c1": "pass"}
    assert b"canary" not in result.everything()


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"api_key_env": "VALUE"}, "the key in VALUE holds a line break"),
        ({"headers": {"A": "${VALUE}"}}, "the header `A` holds a line break"),
        ({"base_url": "${VALUE}"}, "check the value of VALUE"),
    ],
)
def test_a_bad_value_from_the_environment_is_refused_unseen(run, provider, keys, words):
    result = run(targets=[provider.target(**keys)], env={"VALUE": "canary\nHost: x"})
    assert_mistake(result, words)
    assert "canary" not in result.err


def test_an_env_file_gives_what_the_environment_lacks(run, shapecheck, provider):
    lines = ["\ufeff# keys", "export A=one # note", "", "B = 'two # too'", 'C="th=ree"', "D=file", "E=a#b"]
    headers = {f"X-{name}": f"${{{name}}}" for name in "ABCDE"}
    flags = ("--env-file", shapecheck.write(".env", "\r\n".join(lines)))
    run(*flags, targets=[provider.target(headers=headers)], env={"D": "own"})
    sent = [provider.requests[0].headers[name.lower()] for name in headers]
    assert sent == ["one", "two # too", "th=ree", "own", "a#b"]


@pytest.mark.parametrize("line", ["canary", "B='canary"])
def test_a_broken_env_file_names_the_line_and_does_not_show_it(run, shapecheck, line):
    result = run("--env-file", shapecheck.write(".env", f"A=1\n{line}\n"))
    assert_mistake(result, "line 2 of `.env` is not NAME=value")
    assert "canary" not in result.err


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("KEY=canary".encode("utf-16"), "`.env` is not UTF-8 text"),
        ("KEY=canary # caf\u00e9".encode("latin-1"), "`.env` is not UTF-8 text"),
        ("KEY=\u201ccanary\u201d", "the key in KEY is not plain ASCII"),
        ("KEY=canary\u00a0", "the key in KEY is not plain ASCII"),
    ],
)
def test_a_key_that_an_editor_spoilt_is_a_mistake_that_does_not_show_it(
    run, shapecheck, provider, content, message
):
    result = run(
        "--env-file", shapecheck.write(".env", content), targets=[provider.target(api_key_env="KEY")]
    )
    assert_mistake(result, message)
    assert "canary" not in result.err.replace("\\x00", "")
