"""`--shard`, and `report`, which merges shards and rebuilds reports."""

import json
import shutil

import pytest

from support import replies
from support.binary import cases, only
from support.mistakes import assert_mistake
from support.scores import ERROR, RED, first, one_line, plant_scores, shapes

REPORTS = ("summary.json", "summary.md", "junit.xml", "report.html", "cells.csv")


@pytest.fixture
def run_shards(run):
    def run_each(count, *flags, **keys):
        return [
            run("--shard", f"{index}/{count}", *flags, out=f"shards/{index}", **keys)
            for index in first(count)
        ]

    return run_each


@pytest.fixture
def merge(shapecheck):
    def merge_runs(*arguments, out="merged"):
        result = shapecheck("report", *arguments, "--out", out)
        result.folder = shapecheck.folder / out
        return result

    return merge_runs


def without_times(summary):
    for cell in summary["cells"]:
        del cell["metrics"]["latency_p50"], cell["metrics"]["latency_p95"], cell["first_latency_ms"]
    return summary


def ids(result):
    return {sample["case"] for sample in result.samples}


def test_a_merge_gives_the_summary_of_one_run(run, run_shards, merge, provider, shapecheck):
    suite = {
        "cases": cases(25) + cases("c26", "c27", tags=["hard"]),
        "targets": [provider.target(price={"input": 0.15, "output": 0.6})],
        "modes": ["strict", "tool"],
        "shapes": ["original", "flat", *shapes("other", "odd")],
        "repeats": 2,
        "gates": ["pass >= 80%", {"require": "pass >= 1", "tag": "hard", "shape": "original"}],
    }
    run(**suite, out="before")
    plant_scores(provider, wrong=first(14), system="other")
    for case, reply in {
        "c20": ERROR,
        "c21": replies.truncated(),
        "c22": {},
        "c23": replies.refusal(),
    }.items():
        provider.plant(reply, case=case, mode="tool")
    provider.plant(replies.rejection(), system="odd")
    whole = run("--baseline", "before", **suite)
    shards = run_shards(3, "--baseline", "before", **suite)
    merged = merge("shards/3", "shards/1", "shards/2")
    assert ([shard.code for shard in shards], merged.code, whole.code) == ([0, 0, 0], 1, 1)
    assert sum(len(shard.samples) for shard in shards) == len(merged.samples) == 27 * 6 * 2
    assert without_times(merged.summary) == without_times(whole.summary)
    assert merged.summary["comparison"]["regressed"]
    assert shapecheck("baseline", "merged").out == shapecheck("baseline", whole.folder).out
    provider.close()
    replayed = run("--replay", "merged", "--baseline", "before", **suite)
    assert without_times(replayed.summary) == merged.summary


def test_a_case_stays_in_its_shard_when_others_come_or_move(run):
    few = ids(run("--shard", "2/3", cases=cases(20)))
    more = ids(run("--shard", "2/3", cases=cases(40)[::-1]))
    assert few and few == more & {case["id"] for case in cases(20)}


def test_gates_wait_for_the_merge(run_shards, merge, provider):
    provider.plant(RED, case="c1")
    shards = run_shards(2, cases=cases(10), gates=["pass >= 90%", "pass >= 91%"])
    assert [(shard.code, shard.summary["gates"][1]["skipped"]) for shard in shards] == [(0, True)] * 2
    merged = merge("shards")
    assert (merged.code, [gate["passed"] for gate in merged.summary["gates"]]) == (1, [True, False])
    assert "--shard" not in merged.plan["command"]


def test_a_shard_may_get_no_case(run_shards, merge):
    shards = run_shards(4, "--gate", "pass >= 1", cases=cases(2))
    assert [shard.code for shard in shards] == [0] * 4
    merged = merge("shards")
    assert (merged.code, merged.summary["samples"]) == (0, 2)


@pytest.mark.parametrize(("errors", "code"), [(2, 0), (3, 3)])
def test_a_shards_errors_are_held_against_the_whole_cell(run, run_shards, merge, provider, errors, code):
    for case in sorted(ids(run("--shard", "1/4", cases=cases(40))))[:errors]:
        provider.plant(ERROR, case=case)
    assert [shard.code for shard in run_shards(4, cases=cases(40))] == [code, 0, 0, 0]
    assert merge("shards").code == code


def test_a_shard_that_measured_nothing_is_not_green(run, provider):
    provider.plant(ERROR)
    assert run("--shard", "1/4", cases=cases(40), max_errors="90%").code == 3


def test_a_shard_that_died_makes_the_merge_partial_until_it_is_resumed(run, run_shards, merge, shapecheck):
    died = run_shards(2, cases=cases(10))[0]
    shapecheck.write("shards/1/samples.jsonl", died.samples[1:])
    shapecheck.write("shards/1/run.json", {**died.plan, "finished": None})
    merged = merge("shards")
    assert (merged.code, merged.summary["partial"]) == (3, True) and "9 of 10 samples" in one_line(merged.out)
    run("--shard", "1/2", "--resume", out="shards/1", cases=cases(10))
    assert_mistake(merge("shards"), "already holds a run")
    assert merge("shards", "--overwrite").code == 0


@pytest.mark.parametrize(
    ("flags", "change", "words"),
    [
        ([], {"system": "Be brief."}, "requests differ"),
        ([], {"temperature": 0}, "requests differ"),
        ([], {"cases": cases(7)}, "requests differ"),
        ([], {"cases": cases(6, expect=RED)}, "the case `c1` differs"),
        ([], {"rank_by": "fields"}, "their settings differ"),
        ([], {"compare": {"/color": "fold"}}, "scoring rules differ"),
        ([], {"name": "other"}, "every shard of `suite`"),
        (["--repeats", "2"], {}, "requests differ"),
        (["--gate", "pass >= 1"], {}, "their gates differ"),
        (["--baseline", "whole"], {}, "their baselines differ"),
    ],
)
def test_mismatched_shards_are_refused(run, merge, flags, change, words):
    run(cases=cases(6), out="whole")
    run("--shard", "1/2", cases=cases(6), out="one")
    run("--shard", "2/2", *flags, **{"cases": cases(6), **change}, out="two")
    merged = merge("one", "two")
    assert_mistake(merged, words)
    assert not merged.folder.exists()


def test_doubled_missing_and_foreign_shards_are_refused(run, run_shards, merge, shapecheck):
    third = run_shards(3, cases=cases(9))[2]
    run(cases=cases(9), out="whole")
    run("--shard", "3/4", cases=cases(9), out="of-four")
    shutil.copytree(third.folder, shapecheck.folder / "copy")
    assert_mistake(merge("shards", "copy"), "shard 3 of 3 is given twice")
    assert_mistake(merge("shards/1", "shards/3"), "shard 2 of 3 is missing")
    assert_mistake(merge("shards/2"), "shards 1 and 3 of 3 are missing")
    assert_mistake(merge("shards/1", "shards/2", "of-four"), "one is of 3 shards, and the other of 4")
    assert_mistake(merge("shards", "whole"), "whole is a whole run")
    assert_mistake(merge("shards", "nowhere"), "no such folder")
    assert_mistake(merge("shards", "--overwrite", out="shards/1"), "one of the runs to merge")
    shapecheck.write("copy/run.json", {**third.plan, "version": "0.0.0"})
    assert_mistake(merge("shards/1", "shards/2", "copy"), "different versions")
    assert sorted(path.name for path in shapecheck.folder.iterdir()) == [
        "copy",
        "of-four",
        "shards",
        "suite.yaml",
        "whole",
    ]


def test_a_lone_shard_never_passes_for_the_whole(run, merge, shapecheck):
    run("--shard", "1/2", cases=cases(6), out="shards/1")
    for arguments in (["shards/1"], ["shards"], ["shards", "--out", "shards"]):
        assert_mistake(shapecheck("report", *arguments), "shard 2 of 2 is missing")
    assert only(merge("shards/1", out="shards/1").summary["warnings"], kind="shard")


def test_a_merge_keeps_the_attachments_of_every_shard(run_shards, merge, shapecheck):
    pictured = [
        {**case, "files": [shapecheck.write(f"{case['id']}.png", b"\x89PNG\r\n\x1a\n" + case["id"].encode())]}
        for case in cases(6)
    ]
    run_shards(2, cases=pictured)
    assert len(list((merge("shards").folder / "files").iterdir())) == 6


def test_the_shards_of_several_suites_merge_suite_by_suite(shapecheck, provider, merge):
    plant_scores(provider, wrong=[1], system="b")
    suites = [
        shapecheck.suite(f"{name}.yaml", system=name, cases=cases(6), targets=[provider.target()])
        for name in "ab"
    ]
    for index in (1, 2):
        assert (
            shapecheck.run(
                *suites, "--gate", "pass >= 1", "--shard", f"{index}/2", out=f"shards/{index}"
            ).code
            == 0
        )
    merged = merge("shards/1", "shards/2")
    summaries = [json.loads(merged.text(f"{name}/summary.json")) for name in "ab"]
    assert (merged.code, [(each["status"], each["samples"]) for each in summaries]) == (
        1,
        [("passed", 6), ("failed", 6)],
    )
    joint = merged.text("summary.md")
    (merged.folder / "summary.md").unlink()
    assert shapecheck("report", "merged").code == 1
    assert merged.text("summary.md") == joint and "2 suites" in joint
    shutil.rmtree(shapecheck.folder / "shards/2/b")
    assert_mistake(merge("shards", "--overwrite"), "every shard of `b`")
    assert (merged.folder / "a/run.json").exists()


def test_report_rebuilds_every_report_from_the_run_alone(run, provider, shapecheck, merge):
    plant_scores(provider, wrong=[2])
    result = run("--gate", "pass >= 1", cases=cases(3))
    written = {name: result.text(name) for name in REPORTS}
    for path in (shapecheck.folder / "suite.yaml", *(result.folder / name for name in REPORTS)):
        path.unlink()
    rebuilt = shapecheck("report", "run-1")
    assert (rebuilt.code, rebuilt.out) == (1, result.out)
    assert {name: result.text(name) for name in REPORTS} == written
    assert merge("run-1", out="copy").summary == result.summary


@pytest.mark.parametrize(
    ("name", "damage", "words"),
    [
        ("run.json", lambda text: text[:100], "cannot read this as a run"),
        ("run.json", lambda text: text.replace('"format":1', '"format":99'), "upgrade to open it"),
        ("run.json", lambda text: text.replace('"cells"', '"sells"'), "is damaged"),
        ("samples.jsonl", lambda text: text[1:], "line 1 of run-1/samples.jsonl is damaged"),
        ("samples.jsonl", lambda text: text.replace('"case":"c2"', '"case":"c9"'), "line 2 of"),
        ("samples.jsonl", lambda text: text.replace('"repeat":1', '"repeat":0'), "names no sample"),
        (
            "samples.jsonl",
            lambda text: text.replace('"outcome":"pass"', '"outcome":"fine"'),
            "no known outcome",
        ),
    ],
)
def test_a_damaged_run_is_refused_and_its_reports_are_kept(run, shapecheck, name, damage, words):
    result = run(cases=cases(2))
    summary = result.text("summary.json")
    shapecheck.write(f"run-1/{name}", damage(result.text(name)))
    assert_mistake(shapecheck("report", "run-1"), words)
    assert result.text("summary.json") == summary


def test_the_last_line_for_a_sample_counts_and_a_torn_one_does_not(run, shapecheck):
    result = run(cases=cases(2))
    later = [json.dumps({**sample, "outcome": "refused", "cause": "model"}) for sample in result.samples]
    shapecheck.write("run-1/samples.jsonl", result.text("samples.jsonl") + later[0] + "\n" + later[1][:-9])
    shapecheck("report", "run-1")
    assert [result.cell()["outcomes"][name] for name in ("pass", "refused")] == [1, 1]
