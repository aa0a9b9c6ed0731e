"""Schemas as Pydantic and Zod emit them. tests/emitted holds them, with the programs that made them."""

import json

import pytest
from support import strict_rules
from support.binary import ROOT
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
