"""Prints the size of report.html at 100,000 samples, and how long it takes to open beside a small one.

From tests/: python3 -m browser.measure [FOLDER]. Runs that FOLDER already holds are used again.
"""

import random
import statistics
import sys
import tempfile
from pathlib import Path

from support import replies
from support.binary import TEAL, Shapecheck
from support.chromium import start_chromium
from support.provider import FakeProvider

TRIES = 5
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
    with start_chromium() as driver:
        driver.get(page.as_uri())
        seconds = driver.execute_async_script(UNTIL_PAINTED) / 1000
        assert driver.execute_script("return document.querySelectorAll('.list tbody tr').length") == 20
        return seconds


def main(folder):
    pages = {200 * count: make_run(folder, count) for count in (1, 500)}
    times = {samples: [] for samples in pages}
    for _ in range(TRIES):
        for samples, page in pages.items():
            times[samples].append(seconds_to_open(page))
    for samples, page in pages.items():
        median = statistics.median(times[samples])
        print(
            f"{samples:7,} samples  {page.stat().st_size / 1e6:4.1f} MB  opens in {median:.2f} s "
            f"(slowest {max(times[samples]):.2f} s), {median / statistics.median(times[200]):.1f} times the small page"
        )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(Path(sys.argv[1] if len(sys.argv) > 1 else temporary).resolve())
