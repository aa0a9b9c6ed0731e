"""Calls the built-in Lua modules in the binary's own Lua state."""

import json
import subprocess

from support.binary import BUILD, CLEAN_ENVIRONMENT


class LuaBridge:
    def __init__(self, folder=None, seconds=5, megabytes=256):
        """`folder` is where `require` finds a user's files."""
        self.process = subprocess.Popen(
            [
                BUILD / "tests" / "tools" / "lua_bridge",
                *([folder, str(seconds), str(megabytes)] if folder else []),
            ],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=CLEAN_ENVIRONMENT,
        )

    def __enter__(self):
        return self

    def __exit__(self, *raised):
        self.process.communicate(timeout=60)
        assert self.process.returncode == 0

    def exchange(self, line):
        """One line of JSON text in and one out, for what Python's values cannot hold."""
        self.process.stdin.write(line.encode() + b"\n")
        self.process.stdin.flush()
        answer = self.process.stdout.readline()
        assert answer, f"the bridge ended with {self.process.wait()}"
        return answer.decode()

    def attempt(self, name, *arguments):
        """`{status, value, second, fault}`"""
        result = json.loads(self.exchange(json.dumps({"call": name, "args": arguments})))
        return {"value": None, "second": None, "fault": None, **result}

    def both(self, name, *arguments):
        """The function's first two results."""
        result = self.attempt(name, *arguments)
        assert result["status"] == "ok", result["fault"]
        return result["value"], result["second"]

    def __call__(self, name, *arguments):
        return self.both(name, *arguments)[0]
