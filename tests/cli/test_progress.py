"""The progress line, on a terminal and in a log."""

import re
import termios
import threading

import pytest

from support import replies
from support.binary import TEAL, cases
from support.terminal import read_until


@pytest.fixture
def start_held(shapecheck, provider):
    """Starts a run in which c1 passes, c2 fails and c3 waits for the event."""
    release = threading.Event()
    provider.plant({"color": "red"}, case="c2")
    provider.plant(replies.answer(TEAL, wait_for=release), case="c3")
    suite = shapecheck.suite(name="예약" * 9, targets=[provider.target()], cases=cases(3))
    return lambda *flags, **options: shapecheck.start("run", suite, *flags, **options), release


@pytest.mark.parametrize("columns", [100, 40])
def test_a_terminal_gets_one_line_that_fits_and_is_cleared(start_held, terminal, columns):
    start, release = start_held
    termios.tcsetwinsize(terminal.device, (24, columns))
    process = start(env={"TERM": "xterm"}, stderr=terminal.device)
    drawn = read_until(terminal.screen, rb"2/3  1 passed, 1 failed, 0 errors.*\r")
    release.set()
    assert process.wait(60) == 0
    drawn += terminal.read_rest()
    *lines, last = drawn.split("\r\x1b[K")
    assert last == "" and "\n" not in drawn
    assert max(len(line) + len(re.findall("[예약]", line)) for line in lines) < columns
    assert columns < 100 or re.search(r"[\d.]+/s  .* left", lines[-1])


def test_a_log_gets_plain_lines_and_quiet_gets_none(start_held):
    start, release = start_held
    quiet, plain = start("--quiet", "--out", "quiet"), start("--out", "plain")
    line = read_until(plain.stderr.fileno(), rb"\n")
    release.set()
    assert re.fullmatch(r"2/3  1 passed, 1 failed, 0 errors  [\d.]+/s  .* left  예약.*\n", line)
    assert plain.communicate(timeout=60)[1] == b""
    assert quiet.communicate(timeout=60) == (b"", b"")
