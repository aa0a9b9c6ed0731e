"""`shapecheck reshape`, and shapes from a suite."""

import json

import pytest

from support.bridge import LuaBridge
from support.variants import INTEGER, STRING, Variant, array, record

NESTED = record(place=record(city=STRING, zip={**INTEGER, "minimum": 1}))
OSLO, FLAT_OSLO = {"place": {"city": "Oslo", "zip": 150}}, {"place_city": "Oslo", "place_zip": 150}
SCRIPT = """
local shapecheck = require "shapecheck"
return {
  from_text = function(answer)
    local city, zip = answer.text:match("^(%a+) (%d+)$")
    if not city then return nil, "not a city and a number" end
    return { place = { city = city, zip = tonumber(zip) } }
  end,
  shapes = {
    listed = function(schema)
      return {
        schema = { type = "array", items = schema },
        encode = function(value) return { value } end,
        decode = function(answer) return answer[1] end,
      }
    end,
    vandal = function(schema) schema.properties = nil; return { schema = schema } end,
    never = function() return nil, "it is Tuesday" end,
    throws = function(schema) return schema.missing.key end,
    broken = function() return { schema = { type = "strng" } } end,
    forgetful = function(schema) return schema end,
    misspelt = function(schema) return { schema = schema, decoder = tostring } end,
    hollow = function() return { schema = { required = {} } } end,
  },
}
"""
WRITTEN_OUT = {"name": "text", "schema": record(text=STRING), "decode": "from_text"}


@pytest.fixture
def reshape(shapecheck):
    def call(*flags, schema=NESTED, value=None):
        stdin = value if value is None or isinstance(value, str) else json.dumps(value)
        return shapecheck("reshape", shapecheck.write("schema.json", schema), *flags, stdin=stdin)

    return call


@pytest.fixture
def reshape_suite(shapecheck):
    def call(*flags, value=None, **keys):
        keys = {"schema": NESTED, "cases": [{"text": "a"}], "targets": ["openai/m"], "lua": SCRIPT, **keys}
        return shapecheck("reshape", shapecheck.suite(**keys), *flags, stdin=value and json.dumps(value))

    return call


def printed(result):
    assert result.code == 0, result.err
    return json.loads(result.out)


def test_the_schema_goes_to_stdout_and_the_changes_to_stderr(reshape):
    result = reshape("--shape", "flat", "--route", "anthropic-messages")
    assert printed(result) == record(place_city=STRING, place_zip={**INTEGER, "description": "minimum: 1"})
    assert result.err == "widens: #/properties/place_zip/minimum: `minimum` moves into the description\n"


def test_nothing_is_fitted_unless_a_destination_is_named(reshape):
    assert printed(reshape(schema=array(STRING))) == array(STRING)
    assert printed(reshape("--dialect", "openai", schema=array(STRING))) == record(value=array(STRING))
    assert printed(reshape("--route", "openai-chat", "--mode", "prompt", schema=array(STRING))) == array(
        STRING
    )


def test_values_are_mapped_both_ways(reshape):
    assert printed(reshape("--shape", "flat", "--encode", "-", value=OSLO)) == FLAT_OSLO
    assert printed(reshape("--shape", "flat", "--decode", "-", value=FLAT_OSLO)) == OSLO


@pytest.mark.parametrize("value", ["null", "false", "12345678901234567890.10", '"a\\u0000b"', "[]", "{}"])
def test_any_value_survives_as_json_text(reshape, value):
    encoded = reshape("--dialect", "openai", "--encode", "-", schema={}, value=value)
    assert printed(encoded) == {"value": value}
    assert reshape("--dialect", "openai", "--decode", "-", schema={}, value=encoded.out).out == value + "\n"


def test_a_repeated_key_within_json_text_is_not_mapped(reshape):
    result = reshape("--dialect", "openai", "--decode", "-", schema={}, value={"value": '{"a":1,"a":2}'})
    assert (result.code, result.err) == (
        1,
        "error: the value cannot be mapped: the key at /a is given twice\n",
    )


@pytest.mark.parametrize(
    ("flags", "value", "message"),
    [
        (["--shape", "columns"], None, "`columns` does not apply: no array of objects"),
        (["--route", "gemini-generate", "--mode", "schema"], None, "has no `schema` mode"),
        (["--shape", "flat", "--encode", "-"], FLAT_OSLO, "does not fit the original schema"),
        (["--shape", "flat", "--decode", "-"], OSLO, "does not fit the schema as sent"),
        (["--shape", "flat+relaxed", "--decode", "-"], FLAT_OSLO | {"place_zip": 0}, "minimum: #/place/zip"),
    ],
)
def test_what_cannot_be_done_exits_1_with_the_reason(reshape, flags, value, message):
    result = reshape(*flags, value=value)
    assert (result.code, result.out) == (1, "")
    assert message in result.err


def test_a_missed_format_is_mapped_with_a_warning(reshape):
    result = reshape("--decode", "-", schema={**STRING, "format": "date"}, value='"soon"')
    assert printed(result) == "soon"
    assert result.err.startswith("warning: the value does not fit")


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--shape", "flat+barre"], "did you mean `bare`"),
        (["--shape", "flat+"], "unknown shape ``"),
        (["--mode", "tool"], "--mode needs --route, --target or --dialect"),
        (["--target", "a"], "need a suite"),
        (["--target", "a", "--route", "openai-chat"], "cannot be used together"),
        (["--encode", "-", "--decode", "-"], "cannot be used together"),
        (["--encode", "absent.json"], "absent.json"),
    ],
)
def test_a_mistake_exits_2(reshape, flags, message):
    result = reshape(*flags)
    assert (result.code, result.out) == (2, "")
    assert message in result.err


def test_a_suites_only_target_is_implied(reshape_suite):
    assert printed(reshape_suite("--shape", "flat+listed"))["required"] == ["value"]
    assert printed(reshape_suite("--shape", "listed", "--decode", "-", value={"value": [OSLO]})) == OSLO


def test_one_of_several_targets_is_chosen_by_name(reshape_suite):
    keys = {"targets": ["openai/m", {"name": "raw", "provider": "openai", "model": "n", "adapt": False}]}
    assert "choose one with --target" in reshape_suite(**keys).err
    raw = reshape_suite("--shape", "listed", "--target", "raw", **keys)
    assert printed(raw) == array(NESTED)
    assert raw.err == "error: #: a root that is not a plain object is rejected\n"
    assert "unknown target `row`" in reshape_suite("--target", "row", **keys).err


def test_a_case_brings_its_own_schema(reshape_suite):
    keys = {"schema": None, "cases": [{"id": "a", "text": "a", "schema": NESTED}]}
    assert printed(reshape_suite("--case", "a", **keys)) == NESTED
    assert "choose one with --case ID" in reshape_suite(**keys).err
    assert "unknown case `b`" in reshape_suite("--case", "b", **keys).err


def test_a_written_out_shape_is_decoded_by_the_script(reshape_suite):
    def call(direction, value):
        return reshape_suite("--shape", "text", direction, "-", value=value, shapes=[WRITTEN_OUT])

    assert printed(call("--decode", {"text": "Oslo 150"})) == OSLO
    assert "cannot be mapped: not a city and a number" in call("--decode", {"text": "?"}).err
    assert "the shape `text` has no `encode`" in call("--encode", OSLO).err


def test_a_written_out_schema_is_not_forced_on_a_case_with_its_own(run, provider):
    own = {"id": "own", "text": "own", "schema": record(size={"type": "integer"}), "expect": {"size": 3}}
    provider.plant(lambda request: {"c": "teal"} if "c" in request.schema["properties"] else {"size": 3})
    result = run(
        lua="return { widen = function(answer) return { color = answer.c } end }",
        shapes=[{"name": "short", "schema": record(c={"type": "string"}), "decode": "widen"}],
        cases=[{"id": "usual", "text": "usual", "expect": {"color": "teal"}}, own],
    )
    assert result.outcomes() == {"usual": "pass", "own": "pass"}


def test_a_script_shape_cannot_change_the_original(reshape_suite):
    result = reshape_suite("--shape", "vandal", "--mode", "prompt", "--encode", "-", value={"place": 1})
    assert "does not fit the original schema: /place" in result.err


@pytest.mark.parametrize(
    ("shape", "code", "message"),
    [
        ("never", 1, "`never` does not apply: it is Tuesday"),
        ("throws", 2, ".lua:19"),
        ("broken", 2, "the shape `broken` gives a broken schema"),
        ("forgetful", 2, "must return a table with a `schema`"),
        ("misspelt", 2, "returns `decoder`, which is not"),
        ("hollow", 2, "an empty list is shapecheck.array()"),
    ],
)
def test_a_script_shape_may_decline_but_not_fail(reshape_suite, shape, code, message):
    result = reshape_suite("--shape", shape)
    assert result.code == code
    assert message in result.err


def test_a_faulty_shape_is_shown_where_the_suite_names_it(reshape_suite):
    assert '- "broken"' in reshape_suite("--shape", "broken", shapes=["broken"]).err


def test_a_forgotten_variant_is_built_again_from_its_recipe():
    with LuaBridge() as lua:
        variant = Variant(lua, NESTED, "flat")
        for _ in range(8):
            Variant(lua, {**NESTED, "description": "x" * 100_000})
        decode = ("shapecheck.host.shapes:decode", variant.id, FLAT_OSLO)
        assert lua.both(*decode) == (None, None)
        assert "another schema each time" in lua.attempt(*decode, {**variant.recipe, "sent": NESTED})["fault"]
        assert lua(*decode, {**variant.recipe, "sent": variant.schema}) == OSLO
        assert lua(*decode) == OSLO
