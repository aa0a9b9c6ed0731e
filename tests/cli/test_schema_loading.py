"""Schemas that are refused at load, schemas in several files, and schemas that are hard work."""

import pytest

from support.validation import findings, validate, verdicts

DRAFT_4 = "http://json-schema.org/draft-04/schema#"


@pytest.mark.parametrize(
    ("text", "column", "message", "hint"),
    [
        ("[]", 1, "a schema must be an object or a boolean, not an array", ""),
        (
            "properties: {a: string}",
            17,
            "a schema must be an object or a boolean, not a string",
            '{"type": "string"}',
        ),
        ("type: strng", 7, "unknown type `strng`", "did you mean `string`?"),
        ("type: float", 7, "unknown type `float`", "the types are"),
        (
            "type: [string, null]",
            16,
            "`type` must be a type's name, or an array of them, but holds null",
            "in quotes",
        ),
        (
            "required: true",
            11,
            "`required` must be an array of strings, not a boolean",
            "object that holds it",
        ),
        ("required: [1]", 12, "`required` must be an array of strings, but holds 1", ""),
        ("items: [{}]", 8, "`items` must be a schema, not an array", "`prefixItems`"),
        ("exclusiveMinimum: true", 19, "`exclusiveMinimum` must be a number, not a boolean", "draft 4"),
        (
            f"{{exclusiveMaximum: 1, $schema: '{DRAFT_4}'}}",
            20,
            "`exclusiveMaximum` must be true or false, not 1",
            "a later draft",
        ),
        ("minLength: -1", 12, "`minLength` must be a whole number, zero or more, not -1", ""),
        ("multipleOf: 0", 13, "`multipleOf` must be a number above zero, not 0", ""),
        ("anyOf: []", 8, "`anyOf` must be an array of schemas, not an empty array", ""),
        ("$defs: {unused: {enum: 1}}", 24, "`enum` must be an array, not 1", ""),
        ("$id: 1", 6, "`$id` must be a string, not a number", ""),
        ("$schema: http://json-schema.org/draft-03/schema", 10, "unknown draft", "the drafts are"),
        ("pattern: (a", 10, "the pattern `(a` cannot be used: missing closing parenthesis", ""),
        ("patternProperties: {'[': {}}", 21, "the pattern `[` cannot be used", ""),
        (
            "{$ref: '#/$defs/iten', $defs: {item: {}}}",
            8,
            "the reference `#/$defs/iten` leads nowhere: there is no `iten`",
            "`item`?",
        ),
        (
            "{$ref: '#/definitions/a', $defs: {a: {}}}",
            8,
            "the reference `#/definitions/a` leads nowhere",
            "`$defs`?",
        ),
        ("{$ref: '#/title', title: a}", 8, "the reference `#/title` leads to a string, not to a schema", ""),
        ("$ref: '#item'", 7, "the reference `#item` leads nowhere: no anchor has that name", "`#/`"),
        ("$ref: gone.json", 7, "the reference `gone.json` leads nowhere: there is no file gone.json", ""),
        (
            "$ref: https://schemas.invalid/a",
            7,
            "the reference `https://schemas.invalid/a` is not local, and nothing is fetched",
            "--ref",
        ),
        ("anyOf: [{type: string}, {$ref: '#'}]", 32, "this reference goes round in a circle", "`properties`"),
    ],
)
def test_a_broken_schema_is_refused_with_the_place(shapecheck, text, column, message, hint):
    result = shapecheck("validate", shapecheck.write("schema.yaml", text), "-", stdin="1")
    assert (result.code, result.out) == (2, "")
    assert result.err.startswith(f"error: {message}")
    assert f"schema.yaml:1:{column}\n" in result.err and hint in result.err.splitlines()[-1]


def test_a_reference_that_yaml_took_for_a_comment_is_explained(shapecheck):
    result = shapecheck("validate", shapecheck.write("schema.yaml", "$ref: #/$defs/a\n"), "-", stdin="1")
    assert result.code == 2 and "quote a reference that starts with `#`" in result.err


def test_a_schema_from_lua_is_refused_with_a_pointer(lua):
    compiled, reason = lua.both("shapecheck:compile", {"properties": {"a": {"minimum": "1"}}})
    assert (compiled, reason) == (None, "`minimum` must be a number, not a string (at /properties/a/minimum)")
    assert "leads out of this schema" in lua.both("shapecheck:compile", {"$ref": "other.json"})[1]


def test_common_untidiness_still_loads(shapecheck):
    schema = {
        "$schema": DRAFT_4.rstrip("#"),
        "id": "http://schemas.invalid/root#",
        "properties": {
            "a": {"id": "same", "$schema": DRAFT_4, "type": "string"},
            "b": {"id": "same", "definitions": {"n": {"type": "null"}}, "items": {"$ref": "#/definitions/n"}},
            "c": {"$schema": "http://schemas.invalid/own", "required": [], "x-note": {"type": 1}},
        },
    }
    assert verdicts(shapecheck, schema, [{"a": "", "b": [None]}, {"a": 1}, {"b": [1]}]) == [
        True,
        False,
        False,
    ]


def test_a_vocabulary_that_is_needed_and_unknown_is_refused(shapecheck):
    shapecheck.write("meta/own.json", {"$vocabulary": {"urn:units": True}})
    result = validate(shapecheck, {"$schema": "urn:meta:own.json"}, [1], "--ref", "urn:meta:=meta")
    assert result.code == 2 and "needs an unknown vocabulary, `urn:units`" in result.err


class TestOtherFiles:
    def test_references_are_relative_to_their_own_file(self, shapecheck):
        shapecheck.write("a #1/main.json", {"items": {"$ref": "../my%20parts/line.yaml#/$defs/line"}})
        line = {"properties": {"price": {"$ref": "money.json"}, "parts": {"$ref": "../a%20%231/main.json"}}}
        shapecheck.write("my parts/line.yaml", {"$defs": {"line": line}})
        shapecheck.write("my parts/money.json", {"minimum": 0})
        result = shapecheck("validate", "a #1/main.json", "-", stdin='[{"parts": [{"price": -1}]}]')
        assert "/0/parts/0/price: minimum" in result.out

    def test_a_file_is_found_beside_a_schema_whose_id_is_a_web_address(self, shapecheck):
        shapecheck.write("money.json", {"minimum": 0})
        schema = {"$id": "https://schemas.invalid/v1/order", "$ref": "money.json"}
        assert verdicts(shapecheck, schema, [1, -1]) == [True, False]

    def test_an_id_is_known_whichever_reference_loads_its_file(self, shapecheck):
        shapecheck.write("money.json", {"$id": "urn:money", "minimum": 0})
        schema = {"allOf": [{"$ref": "urn:money"}], "$defs": {"load": {"$ref": "money.json"}}}
        assert verdicts(shapecheck, schema, [1, -1]) == [True, False]

    def test_ever_new_addresses_for_one_file_come_to_an_end(self, shapecheck):
        shapecheck.write("part.json", {"items": {"$ref": "again/part.json"}})
        (shapecheck.folder / "again").symlink_to(".")
        assert verdicts(shapecheck, {"$ref": "part.json"}, [[[1]]]) == [True]

    def test_a_mistake_is_shown_in_the_file_that_holds_it(self, shapecheck):
        shapecheck.write("part.yaml", "title: a\nminimum: low\n")
        assert "--> part.yaml:2:10" in validate(shapecheck, {"$ref": "part.yaml"}, [1]).err


def chain(length, link, last):
    """Definitions 0 to `length`, where each is `link` of a reference to the next."""
    definitions = {str(step): link({"$ref": f"#/$defs/{step + 1}"}) for step in range(length)}
    return {"$ref": "#/$defs/0", "$defs": {**definitions, str(length): last}}


class TestHardWork:
    """Done naively, none of these would end."""

    @pytest.mark.parametrize("keyword", ["allOf", "anyOf"])
    @pytest.mark.parametrize("more", [{}, {"unevaluatedProperties": False}])
    def test_two_ways_at_each_of_many_steps(self, shapecheck, keyword, more):
        last = {"properties": {"a": {"type": "string"}}}
        schema = {**chain(80, lambda following: {keyword: [following, following]}, last), **more}
        valid, [error] = findings(shapecheck, schema, [{"a": ""}, {"a": 1}])
        assert valid == [] and error.startswith("/a: type: 1 is a number")

    def test_a_deep_tree_whose_discriminator_comes_last(self, shapecheck):
        schema = {"oneOf": [{"properties": {"of": {"$ref": "#"}, "op": {"const": op}}} for op in "abc"]}
        good, bad = {"op": "c"}, {"op": "nothing"}
        for _ in range(200):
            good, bad = {"of": good, "op": "c"}, {"of": bad, "op": "c"}
        valid, [error] = findings(shapecheck, schema, [good, bad])
        assert valid == [] and error.startswith("/of" * 200 + "/op: oneOf:")

    def test_long_lists_and_wide_objects(self, shapecheck):
        names = [f"name {number}" for number in range(100_000)]
        unique = {"uniqueItems": True, "items": {"enum": names}}
        assert verdicts(shapecheck, unique, [names, [*names, names[-1]]]) == [True, False]
        wide = {"properties": dict.fromkeys(names, True), "additionalProperties": False}
        assert verdicts(shapecheck, {**wide, "required": names}, [wide["properties"]]) == [True]

    def test_the_list_of_errors_has_an_end_and_says_so(self, shapecheck):
        [errors] = findings(shapecheck, {"items": {"type": "string"}}, [[0] * 50_000])
        assert len(errors) == 10_000 and errors[-1].endswith("any further errors are not listed")

    def test_a_chain_of_references_too_long_to_follow_is_refused(self, shapecheck):
        result = validate(shapecheck, chain(5000, lambda following: following, {}), [1])
        assert result.code == 2 and "references go more than 2500 deep" in result.err

    def test_a_circle_of_dynamic_references_is_undecided(self, shapecheck):
        result = validate(shapecheck, {"$dynamicAnchor": "a", "anyOf": [{"$dynamicRef": "#a"}]}, [1])
        assert result.code == 3 and "could not be checked: the schema's references go more" in result.out
        assert result.out.endswith("0 valid, 0 invalid, 1 undecided\n")

    def test_a_search_that_nothing_can_shorten_is_undecided(self, shapecheck):
        # Each way passes through its own set of dynamic anchors, so no result can be used twice.
        steps = {"40": {"$id": "40", "minimum": 2}}
        for step in range(40):
            steps[str(step)] = {"$id": str(step), "anyOf": [{"$ref": f"{step}{way}"} for way in "ab"]}
            for way in "ab":
                steps[f"{step}{way}"] = {"$id": f"{step}{way}", "$dynamicAnchor": "a", "$ref": str(step + 1)}
        result = validate(shapecheck, {"$ref": "0", "$defs": steps}, [1])
        assert result.code == 3 and "the schema has too many combinations to try" in result.out
