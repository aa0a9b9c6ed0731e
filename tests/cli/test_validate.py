"""`shapecheck validate`: its files, places and exit codes, and what its errors say."""

import re

import pytest

from support.binary import ROOT
from support.validation import Spelling, findings, validate, verdicts

DRAFT_4 = {"$schema": "http://json-schema.org/draft-04/schema"}
DRAFT_2019 = {"$schema": "https://json-schema.org/draft/2019-09/schema#"}
PARTY = {
    "type": "object",
    "properties": {"name": {"type": "string"}, "size": {"type": "integer"}},
    "required": ["name"],
    "additionalProperties": False,
}


def closed(**properties):
    return {"properties": properties, "required": list(properties), "additionalProperties": False}


@pytest.mark.parametrize(
    ("schema", "value", "error"),
    [
        ({"type": "integer"}, "4", 'type: "4" is a string, not an integer'),
        ({"type": "integer"}, 4.5, "type: 4.5 is not an integer"),
        ({"type": "object"}, None, "type: null is not an object"),
        ({"type": ["null", "string", "array"]}, 1, "type: 1 is a number, not an array, a string or null"),
        (
            {**DRAFT_4, "type": "integer"},
            4.0,
            "type: 4.0 is not an integer in draft 4, which allows no fraction or exponent",
        ),
        ({"const": {"a": 1}}, {"a": 2}, 'const: {"a":2} is not {"a":1}'),
        (
            {"enum": ["small", "large"]},
            "Large",
            'enum: "Large" is not one of "small", "large"; did you mean "large"?',
        ),
        ({"enum": list(range(20))}, -1, "enum: -1 is not one of 0, 1, 2, 3, 4, 5, 6, 7 or 12 more"),
        ({"enum": []}, 1, "enum: 1 is not allowed: `enum` is empty"),
        ({"minimum": 1}, 0, "minimum: 0 is less than the minimum of 1"),
        (
            {"maximum": 2**53},
            2**53 + 1,
            "maximum: 9007199254740993 is greater than the maximum of 9007199254740992",
        ),
        ({"exclusiveMinimum": 0}, 0, "exclusiveMinimum: 0 is not greater than 0"),
        ({**DRAFT_4, "maximum": 3, "exclusiveMaximum": True}, 3, "maximum: 3 is not less than 3"),
        ({"multipleOf": 0.01}, 19.995, "multipleOf: 19.995 is not a multiple of 0.01"),
        ({"minLength": 2}, "😀", 'minLength: "😀" has 1 character, fewer than the minimum of 2'),
        ({"maxItems": 1}, [1, 2], "maxItems: [1,2] has 2 items, more than the maximum of 1"),
        ({"minProperties": 1}, {}, "minProperties: {} has 0 keys, fewer than the minimum of 1"),
        ({"pattern": r"^\d+$"}, "4a", r'pattern: "4a" does not match the pattern `^\d+$`'),
        ({"format": "time"}, "19:30", 'format: "19:30" is not a valid time, such as "19:30:00Z"'),
        (PARTY, {"size": 2}, 'required: {"size":2} is missing the required key "name"'),
        (
            {"dependentRequired": {"a": ["b"]}},
            {"a": 1},
            'dependentRequired: {"a":1} is missing the key "b", which must come with "a"',
        ),
        ({"contains": {"const": 1}}, [2], 'contains: [2] has no item that fits {"const":1}'),
        (
            {"contains": {}, "minContains": 2},
            [2],
            "minContains: [2] has 1 item that fits {}, fewer than the minimum of 2",
        ),
        (
            {"contains": {}, "maxContains": 1},
            [1, 2],
            "maxContains: [1,2] has 2 items that fit {}, more than the maximum of 1",
        ),
        ({"not": {"type": "null"}}, None, 'not: null must not fit {"type":"null"}'),
        ({"oneOf": [{}, False, {}]}, 1, "oneOf: 1 fits choices 1 and 3 of `oneOf`, and must fit only one"),
        (
            {"anyOf": [{"type": "integer"}, {"type": "null"}]},
            "x",
            'anyOf: "x" is a string, not an integer or null',
        ),
        (
            {"anyOf": [{"const": "a"}, {"enum": ["b", "c"]}]},
            "xyz",
            'anyOf: "xyz" is not one of "a", "b", "c"',
        ),
        ({"anyOf": [False]}, 1, "anyOf: 1 fits no choice, and no value can"),
        (False, 1, "false: 1 is not allowed: the schema here is `false`"),
        ({"allOf": [{"minimum": 2}, {"minimum": 2}]}, 1, "minimum: 1 is less than the minimum of 2"),
    ],
)
def test_an_error_shows_the_value_and_what_it_misses(shapecheck, schema, value, error):
    assert findings(shapecheck, schema, [value]) == [[f"(root): {error}"]]


@pytest.mark.parametrize(
    ("schema", "value", "error"),
    [
        (
            PARTY,
            {"name": "", "sise": 2},
            '/sise: additionalProperties: the key "sise" is not allowed (its value is 2); '
            'did you mean "size"?',
        ),
        (
            {"unevaluatedProperties": False},
            {"a/b~": []},
            '/a~1b~0: unevaluatedProperties: the key "a/b~" is not allowed (its value is [])',
        ),
        (
            {"propertyNames": {"maxLength": 1}},
            {"ab": 1},
            '/ab: propertyNames: the key "ab" has 2 characters, more than the maximum of 1',
        ),
        (
            {"prefixItems": [{}], "items": False},
            [1, 2],
            "/1: items: 2 is an item that the schema has no place for",
        ),
        ({"uniqueItems": True}, [1, 2, 1.0], "/2: uniqueItems: 1.0 repeats the item at index 0"),
    ],
)
def test_an_error_points_at_the_key_or_item(shapecheck, schema, value, error):
    assert findings(shapecheck, schema, [value]) == [[error]]


def test_a_long_value_is_clipped_and_controls_are_spelled_out(shapecheck):
    schema = {"additionalProperties": {"type": "null"}}
    [[long], [odd]] = findings(shapecheck, schema, [{"a": ["한" * 5000] * 50}, {"\x1b[2J\n": "\u202e\ud83d"}])
    assert (
        long.startswith('/a: type: ["한한') and long.endswith("한… is an array, not null") and len(long) < 70
    )
    assert odd.isascii() and odd.isprintable() and r'"\u202e\ud83d"' in odd


class TestClosestBranch:
    CIRCLE = closed(kind={"const": "circle"}, radius={"type": "number"})
    BOX = closed(kind={"enum": ["box"]}, width={"type": "number"}, height={"type": "number"})

    def figures(self):
        return {
            "oneOf": [{"$ref": "#/$defs/circle"}, {"allOf": [{"$ref": "#/$defs/box"}]}],
            "$defs": {"circle": self.CIRCLE, "box": self.BOX},
        }

    def test_the_discriminator_outweighs_the_number_of_errors(self, shapecheck):
        [errors] = findings(shapecheck, self.figures(), [{"kind": "box", "radius": 1}])
        assert [error.split(": ")[1] for error in errors] == ["required", "required", "additionalProperties"]
        assert all(error.endswith("(closest `oneOf` choice: 2 of 2)") for error in errors)

    def test_an_unknown_discriminator_is_the_one_error(self, shapecheck):
        assert findings(shapecheck, self.figures(), [{"kind": "star", "radius": 1}]) == [
            ['/kind: oneOf: "star" is not one of "circle", "box"']
        ]

    def test_without_a_discriminator_the_keys_decide(self, shapecheck):
        schema = {"anyOf": [{"required": ["id"]}, closed(a={"type": "string"}, b={"type": "string"})]}
        [errors] = findings(shapecheck, schema, [{"a": 1, "b": 2}])
        assert [error.split(": ")[0] for error in errors] == ["/a", "/b"]

    def test_then_the_fewest_errors(self, shapecheck):
        schema = {"anyOf": [{"minimum": 9, "multipleOf": 2}, {"maximum": 0}]}
        assert findings(shapecheck, schema, [3]) == [
            ["(root): maximum: 3 is greater than the maximum of 0 (closest `anyOf` choice: 2 of 2)"]
        ]

    def test_a_nullable_value_reads_like_a_plain_one(self, shapecheck):
        assert findings(shapecheck, {"anyOf": [{"type": "null"}, PARTY]}, [{"name": 1}]) == [
            ["/name: type: 1 is a number, not a string"]
        ]

    def test_the_branch_s_keys_are_not_called_unevaluated(self, shapecheck):
        schema = {"anyOf": [{"properties": {"a": {"type": "string"}}}], "unevaluatedProperties": False}
        assert findings(shapecheck, schema, [{"a": 1}]) == [["/a: type: 1 is a number, not a string"]]


def test_equal_numbers_are_found_in_long_lists_however_they_are_spelled(shapecheck):
    filler = [f"item {number}" for number in range(30)]
    same = [("100", "1e2"), ("0.050", "5E-2"), ("-0.0", "0e9"), ("12.5e+1", "125.00"), ("1e400", "10e399")]
    different = [("1", "10"), ("1", "-1"), ("101", "11"), ("9007199254740993", "9007199254740992")]
    lists = [[{"a": Spelling(a), "b": 1}, *filler, {"b": 1, "a": Spelling(b)}] for a, b in same + different]
    assert verdicts(shapecheck, {"uniqueItems": True}, lists) == [False] * 5 + [True] * 4


def test_formats_are_asserted_unless_turned_off(shapecheck):
    assert verdicts(shapecheck, {"format": "date"}, ["2023-02-29", "2024-02-29"]) == [False, True]
    assert verdicts(shapecheck, {"format": "date"}, ["2023-02-29"], "--no-formats") == [True]
    assert verdicts(shapecheck, {"format": "phone"}, ["?"]) == [True]


def test_the_schema_s_own_draft_outranks_the_flag(shapecheck):
    assert verdicts(shapecheck, {"const": 1}, [2], "--draft", "4") == [True]
    assert verdicts(shapecheck, {**DRAFT_2019, "const": 1}, [2], "--draft", "4") == [False]


def test_draft_2019_09_has_item_lists_and_recursive_references(shapecheck):
    pair = {**DRAFT_2019, "items": [{"type": "string"}], "unevaluatedItems": False}
    assert verdicts(shapecheck, pair, [["a"], [1], ["a", "b"]]) == [True, False, False]
    tree = {"$id": "tree", "$recursiveAnchor": True, "properties": {"child": {"$recursiveRef": "#"}}}
    named = {
        **DRAFT_2019,
        "$recursiveAnchor": True,
        "$ref": "tree",
        "required": ["name"],
        "$defs": {"t": tree},
    }
    values = [{"name": 1, "child": {"name": 2}}, {"name": 1, "child": {}}]
    assert verdicts(shapecheck, named, values) == [True, False]


class TestFiles:
    @pytest.fixture(autouse=True)
    def schema(self, shapecheck):
        shapecheck.write("party.yaml", PARTY)

    @pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
    def test_every_error_has_its_line_and_column(self, shapecheck, end):
        shapecheck.write("a.json", f'\ufeff{{{end}  "나": 1, "size": "2"{end}}}')
        shapecheck.write("b.jsonl", f'{{"name": "a"}}{end}{end}  {{"name": 7}}{end}{{"name": }}{end}')
        shapecheck.write("c.yml", f"# a party{end}name: [1]{end}")
        result = shapecheck("validate", "party.yaml", "a.json", "b.jsonl", "c.yml")
        assert [": ".join(line.split(": ")[:2]) for line in result.out.splitlines()] == [
            "a.json:1:1: (root)",
            "a.json:2:3: /나",
            "a.json:2:19: /size",
            "b.jsonl:3:12: /name",
            "b.jsonl:4:10: not JSON",
            "c.yml:2:7: /name",
            "1 valid, 4 invalid",
        ]
        assert (result.code, result.err) == (1, "")

    @pytest.mark.parametrize(
        ("text", "totals"),
        [
            ('{\n"name": "a"\n}\n', "1 valid, 0 invalid"),
            ('{"name": "a"}\n{}\n', "1 valid, 1 invalid"),
            ("", "0 valid, 1 invalid"),
        ],
    )
    def test_standard_input_holds_one_value_or_one_a_line(self, shapecheck, text, totals):
        assert shapecheck("validate", "party.yaml", "-", stdin=text).out.splitlines()[-1] == totals

    def test_an_answer_in_a_text_file_is_held_to_json(self, shapecheck):
        result = shapecheck("validate", "party.yaml", shapecheck.write("answer.txt", "name: a"))
        assert result.code == 1 and "not JSON" in result.out

    def test_both_values_of_a_repeated_key_are_checked(self, shapecheck):
        result = shapecheck("validate", "party.yaml", "-", stdin='{"name": 1, "name": "a"}')
        assert result.code == 1 and "1:13: warning: this key is given twice" in result.out

    def test_a_missing_file_is_a_mistake_and_the_rest_are_still_checked(self, shapecheck):
        result = shapecheck("validate", "party.yaml", "gone.json", shapecheck.write("a.json", {}))
        assert result.code == 2 and "gone.json" in result.err and "0 valid, 1 invalid" in result.out

    def test_no_value_at_all_is_not_a_pass(self, shapecheck):
        result = shapecheck("validate", "party.yaml", shapecheck.write("a.jsonl", "\n"))
        assert (result.code, result.err) == (2, "error: there is no value to check\n")


@pytest.mark.parametrize(
    ("flag", "message"),
    [
        ("--draft=5", "--draft takes 4, 6, 7, 2019-09 or 2020-12, not `5`"),
        ("--ref=schemas", "--ref takes URI=DIR, not `schemas`"),
        ("--ref=urn:a=gone", "--ref names `gone`, and there is no such folder"),
    ],
)
def test_a_bad_flag_is_refused(shapecheck, flag, message):
    result = validate(shapecheck, {}, [1], flag)
    assert (result.code, result.out, result.err) == (2, "", f"error: {message}\n")


def test_the_manual_s_example_prints_what_it_shows(shapecheck):
    blocks = dict(re.findall(r"```(\w+)\n(.*?)```", (ROOT / "docs" / "validation.md").read_text(), re.DOTALL))
    shapecheck.write("party.yaml", blocks["yaml"])
    shapecheck.write("answers.jsonl", blocks["json"])
    command, shown = blocks["console"].split("\n", 1)
    assert shapecheck(*command.split()[2:]).out == shown


@pytest.mark.parametrize(
    ("text", "counts"),
    [('{bad\n{"n": 1}\n{"n": 2}\n', "2 valid, 1 invalid"), ('[1,\n{"n": 1}]\n', "1 valid, 0 invalid")],
)
def test_piped_lines_are_counted_even_when_the_first_is_broken(shapecheck, text, counts):
    assert shapecheck("validate", shapecheck.write("any.json", {}), "-", stdin=text).out.endswith(
        f"{counts}\n"
    )
