"""A pseudo-terminal, and reading what a running process has printed."""

import os
import pty
import re
import select


def read_until(descriptor, pattern):
    read = b""
    while not re.search(pattern, read):
        assert select.select([descriptor], [], [], 60)[0], read
        piece = os.read(descriptor, 4096)
        assert piece, read
        read += piece
    return read.decode()


class Terminal:
    """What a process writes to `device` can be read from `screen`."""

    def __init__(self):
        self.screen, self.device = pty.openpty()

    def read_rest(self):
        """Bytes can still be on their way after their writer has exited, so a mark is sent behind them."""
        os.write(self.device, b"\0")
        return read_until(self.screen, rb"\x00")[:-1]

    def close(self):
        os.close(self.screen)
        os.close(self.device)
