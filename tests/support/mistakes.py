"""Suites written as text, for tests of where a mistake is shown."""

import re

LINES = {
    "prompt": '"{{text}}"',
    "schema": "{type: object, properties: {color: {type: string}, size: {type: number}}}",
    "cases": "[{text: a}]",
    "targets": "[openai/m]",
}


def suite_text(text):
    """`text`, and then each of the usual keys that it lacks."""
    missing = {key: value for key, value in LINES.items() if not re.search(rf"(?m)^#?{key}:", text)}
    return text + "\n" + "".join(f"{key}: {value}\n" for key, value in missing.items())


def assert_mistake(result, *words, at=None):
    assert result.code == 2, result.err
    for word in words:
        assert word in result.err
    assert at is None or f"--> {at}\n" in result.err


def place_of(file, marked):
    """Takes the `»` out of a text, and gives the text with `file:line:column` of where that was."""
    before = marked[: marked.index("»")].split("\n")
    return marked.replace("»", ""), f"{file}:{len(before)}:{len(before[-1]) + 1}"
