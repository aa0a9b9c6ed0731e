"""Drives `shapecheck validate`."""

import json
import re

FINDING = re.compile(r"^values\.jsonl:(\d+):\d+: (.*)$", re.MULTILINE)


class Spelling(str):
    """A JSON number as it was written, since a float would round it."""


def read_exact(text):
    return json.loads(text, parse_float=Spelling)


def write_exact(value):
    if isinstance(value, dict):
        return "{" + ",".join(f"{json.dumps(key)}:{write_exact(part)}" for key, part in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ",".join(map(write_exact, value)) + "]"
    return value if isinstance(value, Spelling) else json.dumps(value)


def validate(shapecheck, schema, values, *flags):
    shapecheck.write("schema.json", write_exact(schema))
    shapecheck.write("values.jsonl", "".join(write_exact(value) + "\n" for value in values))
    return shapecheck("validate", "schema.json", "values.jsonl", *flags)


def findings(shapecheck, schema, values, *flags):
    """For each value, its errors as "path: keyword: message". The totals and exit code must agree."""
    result = validate(shapecheck, schema, values, *flags)
    found = [[] for _ in values]
    for line, text in FINDING.findall(result.out):
        found[int(line) - 1].append(text)
    invalid = sum(map(bool, found))
    totals = f"{len(values) - invalid} valid, {invalid} invalid"
    assert result.out.splitlines()[-1:] == [totals], (schema, result.out[-500:], result.err)
    assert result.code == (1 if invalid else 0)
    return found


def verdicts(shapecheck, schema, values, *flags):
    return [not errors for errors in findings(shapecheck, schema, values, *flags)]
