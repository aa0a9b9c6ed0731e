"""The demo's recording answers the demo's suite, whole."""

import json

import pytest

from support.binary import ROOT, read_jsonl

RECORDING = ROOT / "fixtures/demo"


@pytest.fixture
def replayed(shapecheck):
    return shapecheck.run(ROOT / "suites/demo/demo.yaml", "--replay", RECORDING)


def outcomes_and_texts(samples):
    return {
        (sample["mode"], sample["shape"], sample["case"]): (sample["outcome"], sample["text"])
        for sample in samples
    }


def test_replays_with_no_miss_and_says_what_it_is(replayed):
    assert replayed.code == 0, replayed.out
    assert [sample for sample in replayed.samples if sample["outcome"] == "error"] == []
    assert outcomes_and_texts(replayed.samples) == outcomes_and_texts(read_jsonl(RECORDING / "samples.jsonl"))
    printed = " ".join(replayed.out.split())
    assert "Replayed from" in printed
    assert "recorded from smollm2-360m" in printed
    assert printed.endswith("report.html")


def test_the_recording_is_whole_and_small():
    plan = json.loads((RECORDING / "run.json").read_text(encoding="utf-8"))
    assert plan["finished"] and not plan["stopped"] and not plan["replay_of"]
    assert len(plan["cases"]) >= 50
    assert sum(path.stat().st_size for path in RECORDING.iterdir()) < 5_000_000
