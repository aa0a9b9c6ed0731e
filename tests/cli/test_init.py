"""`init` and the files for editors, held against the manual's keys and examples."""

import json
import re

import jsonschema
import pytest
import yaml

from support.binary import ROOT
from support.manual import EXAMPLE_SUITES, EXAMPLES, page
from support.mistakes import assert_mistake

PAGES = "".join(page(f"docs/{name}.md") for name in ("suites", "cases", "lua"))


@pytest.fixture
def editor_schema(shapecheck):
    assert shapecheck("init", "--editor-only").code == 0
    return json.loads((shapecheck.folder / ".shapecheck/suite.schema.json").read_text())


def keys_in(schema):
    if isinstance(schema, list):
        return {key for item in schema for key in keys_in(item)}
    if not isinstance(schema, dict):
        return set()
    properties = schema.get("properties", {})
    inner = [*properties.values(), *map(schema.get, ("anyOf", "items", "additionalProperties"))]
    return set(properties) | keys_in(inner)


def test_the_new_suite_runs_once_a_target_is_filled_in(shapecheck, provider):
    assert shapecheck("init", "my evals/first").code == 0
    suite = shapecheck.folder / "my evals/first/suite.yaml"
    assert_mistake(shapecheck.run(suite), "the suite has no targets")
    suite.write_text(
        suite.read_text().replace("#  - {", "  - {").replace("http://127.0.0.1:8080/v1", provider.url)
    )
    provider.plant({"guests": 4, "place": {"name": "Olive House", "city": "Lisbon"}})
    result = shapecheck.run(suite)
    assert result.code == 0
    assert result.outcomes(shape="original") == {
        "whole": "pass",
        "no-name": "wrong/expect",
        "no-city": "wrong/expect",
    }


def test_nothing_of_the_users_is_replaced(shapecheck):
    for name in ("suite.yaml", ".luarc.json"):
        shapecheck.write(name, "mine")
    assert_mistake(shapecheck("init"), "is there already")
    assert shapecheck("init", "--editor-only").code == 0
    assert [(shapecheck.folder / name).read_text() for name in ("suite.yaml", ".luarc.json")] == ["mine"] * 2


def test_a_folder_that_cannot_be_made_is_reported(shapecheck):
    result = shapecheck("init", shapecheck.write("file", "") + "/folder")
    assert (result.code, "cannot make the folder file: " in result.err) == (3, True)


def test_every_key_has_a_lua_type_and_a_place_in_the_manual(shapecheck, editor_schema):
    library = json.loads((shapecheck.folder / ".luarc.json").read_text())["workspace.library"][0]
    types = (shapecheck.folder / library / "suite.lua").read_text()
    quoted = set(re.findall(r"[\w$]+", " ".join(re.findall(r"`[^`\n]+`", PAGES))))
    keys = keys_in(editor_schema)
    assert {"prompt", "base_url", "expect_calls", "cached"} <= keys
    assert keys - quoted == set()
    assert {key for key in keys if not re.search(rf"@field {key}\b|\b{key}: ", types)} == {"$schema"}


def test_the_editors_schema_takes_real_suites_and_refuses_mistakes(editor_schema):
    jsonschema.Draft7Validator.check_schema(editor_schema)
    validator = jsonschema.Draft7Validator(editor_schema)
    files = [ROOT / "src/cli/assets/suite.yaml", *(ROOT / "suites").rglob("*.yaml")]
    texts = [path.read_text() for path in files] + [
        EXAMPLES[name] for name in EXAMPLE_SUITES if "yaml" in name
    ]
    for text in texts:
        if re.search(r"(?m)^targets:", text):
            validator.validate(yaml.safe_load(text))
    validator.validate(
        {"targets": [*yaml.safe_load(EXAMPLES["targets.yaml"]), {"model": "m", "rpm": "${RPM}"}]}
    )
    mistakes = [
        {"max_token": 1},
        {"modes": ["tools"]},
        {"repeats": 0},
        {"targets": [{"model": "m", "url": ""}]},
    ]
    assert not any(map(validator.is_valid, mistakes))
