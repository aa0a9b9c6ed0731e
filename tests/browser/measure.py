"""Prints the size of report.html at 100,000 samples, and how long it takes to open beside a small one.

From tests/: python3 -m browser.measure [FOLDER]. Runs that FOLDER already holds are used again.
"""

import random
import statistics
import sys
import tempfile
import time
from pathlib import Path

from support import replies
from support.binary import TEAL, Shapecheck
from support.chromium import start_chromium
from support.provider import FakeProvider

TRIES = 5
START_UP_SECONDS = 3  # the browser's own, which is not the page's
FAILURES = [{"color": "red"}, {"color": 7}, replies.text("Teal."), replies.truncated(), replies.refusal()]
# Two frames after the load event, the script has run and its list is painted.
UNTIL_PAINTED = "requestAnimationFrame(() => requestAnimationFrame(() => arguments[0](performance.now())))"


def make_run(folder, case_count):
    """200 cells with prompts of 2 KB, of which a quarter fail."""
    name, chance = f"run-{case_count}", random.Random(1)
    if not (folder / name).exists():
        shapecheck, provider = Shapecheck(folder), FakeProvider(check=False)
        provider.plant(lambda _: chance.choice(FAILURES) if chance.random() < 0.25 else TEAL)
        suite = shapecheck.suite(
            targets=[provider.target(name=f"model-{number}") for number in range(5)],
            modes=["prompt", "json", "strict", "tool"],
            shapes=[{"name": f"shape-{number}", "system": f"Wording {number}."} for number in range(10)],
            cases=[{"text": chance.randbytes(1000).hex(" ", 20), "expect": TEAL} for _ in range(case_count)],
        )
        shapecheck.run(suite, out=name, timeout=3600)
        provider.close()
    return folder / name / "report.html"


def seconds_to_open(page):
    """In a new browser: by the clock, and as the renderer's processor time, which load changes little."""
    with start_chromium() as driver:
        time.sleep(START_UP_SECONDS)
        driver.execute_cdp_cmd("Performance.enable", {})
        driver.get(page.as_uri())
        clock = driver.execute_async_script(UNTIL_PAINTED) / 1000
        metrics = driver.execute_cdp_cmd("Performance.getMetrics", {})["metrics"]
        assert driver.execute_script("return document.querySelectorAll('.list tbody tr').length") == 20
        return clock, next(metric["value"] for metric in metrics if metric["name"] == "ProcessTime")


def main(folder):
    pages = {200 * count: make_run(folder, count) for count in (1, 500)}
    tries = [{samples: seconds_to_open(page) for samples, page in pages.items()} for _ in range(TRIES)]
    for samples, page in pages.items():
        clock, processor = map(statistics.median, zip(*(one[samples] for one in tries), strict=True))
        megabytes = page.stat().st_size / 1e6
        print(
            f"{samples:7,} samples  {megabytes:.1f} MB  {clock:.2f} s to open  {processor:.2f} s of processor"
        )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(Path(sys.argv[1] if len(sys.argv) > 1 else temporary).resolve())
