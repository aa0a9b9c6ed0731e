"""`shapecheck run`: what is planned, in which order it is sent, and what stops it before a call."""

import json
import re
import threading

import pytest

from support import replies
from support.binary import COLOR_SCHEMA, TEAL, cases

NESTED = {
    "type": "object",
    "properties": {"paint": COLOR_SCHEMA},
    "required": ["paint"],
    "additionalProperties": False,
}


def skips(result):
    return {(cell["mode"], cell["shape"]): cell["skipped"] for cell in result.summary["cells"]}


def test_one_expect_scores_every_shape(run, provider):
    answers = {
        ("paint",): {"paint": TEAL},
        ("paint_color",): {"paint_color": "teal"},
        ("reasoning", "paint"): {"reasoning": "It is the sea's.", "paint": {"color": "red"}},
        ("c",): {"c": "teal"},
    }
    provider.plant(lambda request: answers[tuple(request.schema["properties"])])
    compact = {**COLOR_SCHEMA, "properties": {"c": {"type": "string"}}, "required": ["c"]}
    result = run(
        schema=NESTED,
        cases=cases(1, expect={"paint": TEAL}),
        shapes=[
            "original",
            "flat",
            "reasoning-first",
            {"name": "compact", "schema": compact, "decode": "back"},
        ],
        lua="return { back = function(answer) return { paint = { color = answer.c } } end }",
    )
    assert {sample["shape"]: (sample["outcome"], sample["value"]) for sample in result.samples} == {
        "original": ("pass", {"paint": TEAL}),
        "flat": ("pass", {"paint": TEAL}),
        "reasoning-first": ("wrong", {"paint": {"color": "red"}}),
        "compact": ("pass", {"paint": TEAL}),
    }


def test_a_cell_that_cannot_differ_or_be_sent_is_skipped_with_the_reason(run, provider):
    result = run(
        targets=[provider.target("anthropic-messages")],
        modes=["strict", "json"],
        shapes=["control", "original", {"name": "again", "prompt": "{{text}}"}, "flat"],
    )
    reasons = skips(result)
    assert reasons["strict", "control"] is None
    assert reasons["strict", "original"] is None
    assert reasons["strict", "again"] == "same as original"
    assert reasons["strict", "flat"]
    assert reasons["json", "original"] == "anthropic-messages has no json mode"
    assert len(provider.requests) == 2


def test_a_case_to_whose_schema_a_shape_does_not_apply_goes_in_its_own(run, provider):
    provider.plant({"paint_color": "teal"}, case="nested")
    result = run(
        shapes=["flat"], cases=cases("plain") + cases("nested", schema=NESTED, expect={"paint": TEAL})
    )
    assert result.outcomes() == {"plain": "pass", "nested": "pass"}
    assert len({sample["schema"] for sample in result.samples}) == 2


def test_samples_go_case_by_case_across_cells(run, provider):
    run("--concurrency", 1, cases=cases(3), modes=["strict", "tool"])
    assert [(request.case, request.mode) for request in provider.requests] == [
        (case, mode) for case in ["c1", "c2", "c3"] for mode in ["strict", "tool"]
    ]


def test_a_cells_first_request_goes_alone_and_the_rest_together(shapecheck, provider):
    first, rest = threading.Event(), threading.Event()
    provider.plant(replies.answer(TEAL, wait_for=rest))
    provider.plant(replies.answer(TEAL, wait_for=first, delay=0.3), case="c1")
    suite = shapecheck.suite(targets=[provider.target()], cases=cases(6))
    process = shapecheck.start("run", suite, "--out", "run")
    provider.wait_for_requests(1)
    first.set()
    provider.wait_for_requests(6)
    rest.set()
    assert process.wait(60) == 0
    assert min(request.time for request in provider.requests[1:]) - provider.requests[0].time >= 0.3
    assert provider.most_at_once == 5


def test_a_rejection_is_carried_only_to_its_own_cell_and_schema(run, provider):
    provider.plant(replies.rejection(), mode="strict", case="c1")
    provider.plant({"paint": TEAL}, case="own")
    own = cases("own", schema=NESTED, expect={"paint": TEAL})
    result = run(cases=cases(3) + own, modes=["strict", "tool"])
    assert result.outcomes(mode="strict") == {
        **dict.fromkeys(["c1", "c2", "c3"], "rejected/schema"),
        "own": "pass",
    }
    assert set(result.outcomes(mode="tool").values()) == {"pass"}
    assert [result.sample(mode="strict", case=case)["attempts"] for case in ["c1", "c2", "c3"]] == [1, 0, 0]
    assert len(provider.requests) == 6


def test_filters_narrow_the_plan(run, provider):
    result = run(
        *["--target", "b", "--mode", "tool", "--case", "x*", "--case", "y1", "--tag", "fast"],
        *["--limit", 2, "--repeats", 2],
        targets=[provider.target(name="a"), provider.target(name="b")],
        modes=["strict", "tool"],
        cases=cases("x0") + cases("z1", "x1", "y1", "x2", tags=["fast"]),
    )
    assert sorted((s["target"], s["mode"], s["case"], s["repeat"]) for s in result.samples) == [
        ("b", "tool", case, repeat) for case in ["x1", "y1"] for repeat in [1, 2]
    ]


def test_params_merge_into_the_body_and_null_removes(run, provider):
    params = {"max_completion_tokens": None, "seed": 7, "response_format": {"json_schema": {"name": "mine"}}}
    run(params=params)
    body = provider.requests[0].body
    assert "max_completion_tokens" not in body
    assert body["seed"] == 7
    assert body["response_format"]["json_schema"] == {"name": "mine", "strict": True, "schema": COLOR_SCHEMA}


def test_the_answer_tool_is_described_in_the_same_few_words(run, provider):
    run(modes=["tool"])
    function = provider.requests[0].body["tools"][0]["function"]
    assert (function["name"], function["description"]) == ("answer", "Give the final answer.")


def test_a_schema_is_stored_once_and_each_request_can_be_rebuilt(run, provider):
    result = run(modes=["strict", "prompt"])
    schemas = {
        key: json.dumps(schema, separators=(",", ":")) for key, schema in result.plan["schemas"].items()
    }

    def spell(piece):
        if isinstance(piece, str):
            return piece
        return json.dumps(schemas[piece["schema"]])[1:-1] if piece.get("quoted") else schemas[piece["schema"]]

    rebuilt = {"".join(map(spell, sample["exchanges"][0]["request"])) for sample in result.samples}
    assert rebuilt == {request.data.decode() for request in provider.requests}
    assert "additionalProperties" not in result.text("samples.jsonl")


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--shape", "orignal"], "did you mean `original`?"),
        (["--case", "d*"], "`--case d*` matches no case of the suite"),
        (["--limit", "0"], "`--limit` takes a whole number from 1, not `0`"),
        (["--shard", "3/2"], "`--shard` takes I/N, with I from 1 to N"),
        (["--max-cost", "five"], "`--max-cost` takes a number"),
        (["--max-cost", "5"], "`--max-cost` needs a `price` for the target"),
        (["--replay", "a", "--reuse", "b"], "`--replay` and `--reuse` cannot be used together"),
        (["--replay", "nowhere"], "nowhere"),
        (["--repeats", "2", "--repeats", "3"], "`--repeats` is given twice"),
        (["--repeats", "20000000"], "the plan has 20000000 samples, and the limit is 10000000"),
        (["--dryrun"], "did you mean `--dry-run`?"),
        (["--quiet=yes"], "`--quiet` takes no value"),
        (["--gate"], "`--gate` needs a value"),
    ],
)
def test_a_mistake_in_the_command_sends_and_writes_nothing(run, provider, flags, message):
    result = run(*flags)
    assert (result.code, provider.requests, result.folder.exists()) == (2, [], False)
    assert message in result.err


def test_a_suite_with_every_cell_skipped_is_a_mistake(run, provider):
    result = run(targets=[provider.target("gemini-generate")], modes=["schema"])
    assert result.code == 2
    assert "nothing to run" in result.err
    assert "gemini-generate has no schema mode" in result.err


def test_a_missing_key_is_found_before_any_call(run, provider):
    result = run(targets=[provider.target(name="open"), provider.target(api_key_env="MADE_UP_KEY")])
    assert (result.code, provider.requests) == (2, [])
    assert "needs MADE_UP_KEY, which is not set" in result.err


def test_a_server_that_is_down_gets_one_message(run, provider):
    provider.close()
    result = run(cases=cases(40), modes=["strict", "tool"], retries=1)
    assert result.code == 3
    assert result.err.count("error:") == 1
    assert "cannot reach the server" in result.err
    assert provider.url in result.err
    assert result.summary["outcomes"]["error"] == 80


def test_without_adapt_a_run_warns_and_sends_the_schema_as_it_is(run, provider):
    schema = {"type": "object", "properties": {"color": {"type": "string"}}}
    result = run(schema=schema, adapt=False)
    assert "warning: openai-chat / strict / original is sent as it is" in result.err
    assert provider.requests[0].schema == schema


def test_a_run_is_replaced_only_when_asked_and_nothing_else_is_touched(run, shapecheck):
    run(out="kept", cases=cases(2))
    shapecheck.write("kept/notes.txt", "mine")
    refused = run(out="kept")
    assert (refused.code, len(refused.samples)) == (2, 2)
    assert "kept already holds a run" in refused.err
    replaced = run("--overwrite", out="kept")
    assert (replaced.code, len(replaced.samples), replaced.text("notes.txt")) == (0, 1, "mine")


def test_overwrite_never_removes_a_folder_that_is_no_part_of_a_run(run, shapecheck):
    shapecheck.write("mine/files/photo.txt", "mine")
    result = run("--overwrite", out="mine")
    assert (result.code, result.text("files/photo.txt")) == (2, "mine")


def test_runs_without_out_get_folders_of_their_own(shapecheck, provider):
    suite = shapecheck.suite("colour.yaml", targets=[provider.target()])
    assert [shapecheck("run", suite).code for _ in range(2)] == [0, 0]
    names = [path.name for path in (shapecheck.folder / "reports").iterdir()]
    assert len(names) == 2
    assert all(re.fullmatch(r"colour-\d{8}-\d{6}(-2)?", name) for name in names)


def test_several_suites_share_an_exit_code_and_a_summary_and_replay_together(shapecheck, provider):
    shapecheck.write("targets.yaml", [provider.target()])
    provider.plant({"color": "red"}, case="miss")
    suites = [
        shapecheck.suite("first.yaml", targets="targets.yaml", cases=cases("miss"), gates=["pass >= 100%"]),
        shapecheck.suite("second.yaml", targets="targets.yaml"),
    ]
    result = shapecheck.run(*suites)
    assert result.code == 1
    assert [json.loads(result.text(f"{name}/summary.json"))["status"] for name in ["first", "second"]] == [
        "failed",
        "passed",
    ]
    assert "first" in result.text("summary.md")
    assert "second" in result.text("summary.md")
    assert shapecheck.run(*suites, "--replay", result.folder).code == 1
    assert shapecheck.run(*suites, "--case", "c1").code == 0
    assert len(provider.requests) == 3


def test_a_mistake_in_a_later_suite_stops_the_earlier_one_too(shapecheck, provider):
    good = shapecheck.suite("good.yaml", targets=[provider.target()])
    bad = shapecheck.suite("bad.yaml", targets=[provider.target()], max_token=5)
    assert (shapecheck.run(good, bad).code, provider.requests) == (2, [])
    assert "would share a folder" in shapecheck.run(good, good).err
