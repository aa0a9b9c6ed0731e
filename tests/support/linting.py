"""Runs `shapecheck lint` on a schema, which it leaves in schema.json."""

import json


def lint(shapecheck, schema, *flags):
    result = shapecheck("lint", shapecheck.write("schema.json", schema), "--json", *flags)
    report = json.loads(result.out)
    assert result.code == any(found["severity"] == "error" for found in report["findings"])
    return report


def objections(shapecheck, schema, *flags):
    findings = lint(shapecheck, schema, *flags)["findings"]
    return [(found["pointer"], found["rule"], found["severity"]) for found in findings if found["routes"]]
