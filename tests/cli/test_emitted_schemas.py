"""Schemas as Pydantic and Zod emit them. tests/emitted holds them, with the programs that made them."""

import json

import pytest

from support import strict_rules
from support.binary import ROOT
from support.request import MODES, ROUTES
from support.variants import DIALECTS, SHAPES, Refused, Variant

EMITTED = {
    f"{emitter}/{name}": entry
    for emitter in ("pydantic", "zod")
    for name, entry in json.loads((ROOT / "tests/emitted" / f"{emitter}.json").read_text())["entries"].items()
}


@pytest.mark.parametrize("name", EMITTED)
def test_every_dialect_that_can_express_it_takes_it(lua, name):
    for dialect in DIALECTS:
        if dialect == "anthropic" and name.endswith("recursive"):
            with pytest.raises(Refused, match="the cycle at #"):
                Variant(lua, EMITTED[name]["schema"], dialect=dialect)
            continue
        variant = Variant(lua, EMITTED[name]["schema"], dialect=dialect)
        assert strict_rules.faults(variant.schema, dialect) == []
        assert Variant(lua, variant.schema, dialect=dialect, adapt=False).findings == []
        for value in EMITTED[name]["valid"]:
            variant.trip(value)


@pytest.mark.parametrize("shape", SHAPES)
def test_every_shape_carries_their_values_to_strict_mode(lua, shape):
    applied = 0
    for entry in EMITTED.values():
        try:
            variant = Variant(lua, entry["schema"], shape, "openai")
        except Refused as refusal:
            assert "does not apply" in str(refusal)
            continue
        applied += 1
        assert strict_rules.faults(variant.schema, "openai") == []
        for value in entry["valid"]:
            variant.trip(value)
    assert applied >= 3


@pytest.mark.parametrize("shape", ["original", "reasoning-first+evidence"])
def test_an_example_pair_is_made_up_for_each(lua, shape):
    for entry in EMITTED.values():
        variant = Variant(lua, entry["schema"], shape, "openai")
        pair = variant.example_pair()
        assert variant.passes(pair["sent"])
        assert variant.decode(pair["sent"]) == pair["original"]


@pytest.mark.parametrize("route", ROUTES)
def test_a_run_sends_each_in_every_mode_and_passes_its_value(run, provider, lua, route):
    dialect = route.partition("-")[0]
    names = [name for name in EMITTED if name.startswith(("pydantic/", "zod/4/"))]
    names = [name for name in names if not (dialect == "anthropic" and name.endswith("recursive"))]
    for name in names:
        schema, value = EMITTED[name]["schema"], EMITTED[name]["valid"][0]
        for mode in MODES[route]:
            enforced = mode.startswith("strict") or (dialect, mode) == ("gemini", "tool")
            object_root = mode.endswith("tool") or (dialect == "openai" and mode != "prompt")
            variant = Variant(lua, schema, dialect=dialect if enforced else None, object_root=object_root)
            provider.plant(variant.encode(value), case=name, mode=mode)
    listed = [
        {"id": name, "text": name, "schema": EMITTED[name]["schema"], "expect": EMITTED[name]["valid"][0]}
        for name in names
    ]
    result = run(schema=None, cases=listed, targets=[provider.target(route)], modes=list(MODES[route]))

    for mode in MODES[route]:
        assert result.outcomes(mode=mode) == dict.fromkeys(names, "pass"), mode
