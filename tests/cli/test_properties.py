"""Seeded random inputs, with Python's json, fractions and jsonschema as the second opinion."""

import json
import random
import re
from fractions import Fraction

import jsonschema
import pytest

from support.validation import Spelling, verdicts, write_exact


def random_number(chance):
    digits = "".join(chance.choices("00123456789", k=chance.choice([1, 1, 2, 3, 17, 40])))
    fraction = "." + "".join(chance.choices("00055123", k=chance.choice([1, 2, 3, 25])))
    exponent = (
        chance.choice("eE") + chance.choice(["", "+", "-"]) + chance.choice(["0", "1", "02", "17", "400"])
    )
    parts = [part for part, odds in [(fraction, 0.5), (exponent, 0.3)] if chance.random() < odds]
    return Spelling(chance.choice(["", "", "-"]) + str(int(digits)) + "".join(parts))


def respelled(chance, number):
    """A Fraction with a finite decimal form, as digits and a power of ten."""
    power = 0
    while (number * 10**power).denominator != 1:
        power += 50
    power += chance.randrange(3)
    return Spelling(f"{number * 10**power}e-{power}")


def number_pairs(chance):
    """Unrelated pairs, equal ones, multiples, and near misses of each."""
    for _ in range(1500):
        bound = random_number(chance)
        related = Fraction(bound) * chance.choice([1, 1, 3, -7, 10**20 + 1]) + chance.choice(
            [0, 0, Fraction(1, 10**30)]
        )
        yield random_number(chance) if chance.random() < 0.4 else respelled(chance, related), bound


@pytest.mark.parametrize(
    ("keyword", "holds"),
    [
        ("minimum", lambda value, bound: value >= bound),
        ("exclusiveMaximum", lambda value, bound: value < bound),
        ("const", lambda value, bound: value == bound),
        ("multipleOf", lambda value, bound: value % bound == 0),
    ],
)
def test_numbers_are_exact(shapecheck, keyword, holds):
    pairs = [
        pair for pair in number_pairs(random.Random(1)) if keyword != "multipleOf" or Fraction(pair[1]) > 0
    ]
    schema = {"properties": {str(index): {keyword: bound} for index, (_, bound) in enumerate(pairs)}}
    got = verdicts(shapecheck, schema, [{str(index): value} for index, (value, _) in enumerate(pairs)])
    expected = [holds(Fraction(value), Fraction(bound)) for value, bound in pairs]
    assert [pair for pair, one, other in zip(pairs, got, expected, strict=True) if one != other] == []
    assert 0.1 < sum(expected) / len(expected) < 0.9


def test_integers_are_known_however_they_are_spelled(shapecheck):
    numbers = [value for value, _ in number_pairs(random.Random(2))]
    expected = [Fraction(number).denominator == 1 for number in numbers]
    assert verdicts(shapecheck, {"type": "integer"}, numbers) == expected


def random_text(chance):
    return "".join(chance.choices('ab /\\"\0\x1f\x7fé한😀\u2028\ud83d', k=chance.randrange(5)))


def random_json(chance, depth=3):
    kind = chance.randrange(5 if depth else 3)
    if kind < 3:
        return [chance.choice([None, True, False]), random_number(chance), random_text(chance)][kind]
    parts = [random_json(chance, depth - 1) for _ in range(chance.randrange(4))]
    return parts if kind == 3 else {random_text(chance): part for part in parts}


def python_refuses(text):
    try:
        # `int` refuses NaN and Infinity, which Python would take.
        json.loads(text, parse_constant=int)
    except ValueError:
        return True
    return False


def test_json_is_what_python_calls_json(shapecheck):
    chance = random.Random(3)
    texts = []
    while len(texts) < 6000:
        text = write_exact(random_json(chance))
        at = chance.randrange(len(text) + 1)
        insert = chance.choice(["", "", *'{}[],:"\\/ \t\x0b\x01\xa0é0-+.eu', "NaN", "\\u12", "true"])
        texts.append("[" + text[:at] + insert + text[at + chance.randrange(2) :] + "]")
    shapecheck.write("texts.jsonl", "\n".join(texts))
    result = shapecheck("validate", shapecheck.write("any.json", "true"), "texts.jsonl")
    refused = {int(line) - 1 for line in re.findall(r"^texts\.jsonl:(\d+):\d+: not JSON", result.out, re.M)}
    assert [text for index, text in enumerate(texts) if python_refuses(text) != (index in refused)] == []
    assert 1000 < len(refused) < 5000


def test_json_comes_back_from_lua_as_it_went_in(lua):
    chance = random.Random(4)
    text = write_exact([random_json(chance) for _ in range(2000)])
    written = lua.exchange('{"call": "shapecheck:copy", "args": [' + text + "]}")

    def exactly(text):
        return json.loads(text, parse_float=Fraction, object_pairs_hook=tuple)

    assert dict(exactly(written))["value"] == exactly(text)


KEYS = ["a", "b", "ab"]
SCALARS = [None, 2, 3, -4, 2.5, "", "a", "ab", "한글"]
TYPES = ["null", "boolean", "integer", "number", "string", "array", "object"]


def random_instance(chance, depth=2):
    kind = chance.randrange(4 if depth else 2)
    if kind < 2:
        return chance.choice([*SCALARS, True])
    keys = chance.sample(KEYS, chance.randrange(4))
    parts = [random_instance(chance, depth - 1) for _ in keys]
    return parts if kind == 2 else dict(zip(keys, parts, strict=True))


def random_schema(chance, draft, depth, own_address):
    """Without `unevaluated*`, on which releases of jsonschema disagree."""

    def inner():
        return random_schema(chance, draft, depth - 1, own_address)

    def part():
        return {"$ref": own_address} if chance.random() < 0.15 else inner()

    def some(make):
        return [make() for _ in range(chance.randint(1, 3))]

    def by_key(make):
        return {key: make() for key in chance.sample(KEYS, 2)}

    makers = {
        "type": lambda: chance.sample(TYPES, chance.randint(1, 4)),
        "enum": lambda: some(lambda: random_instance(chance, 1)),
        "required": lambda: chance.sample(KEYS, 1),
        "uniqueItems": lambda: True,
        "pattern": lambda: chance.choice(["^a", "b$", "^.{2}$"]),
        "multipleOf": lambda: chance.choice([2, 0.5]),
    }
    for size in ["Length", "Items", "Properties", "imum"]:
        makers |= dict.fromkeys([f"min{size}", f"max{size}"], lambda: chance.randrange(4))
    if draft != "4":
        makers |= {"const": lambda: chance.choice(SCALARS), "exclusiveMinimum": lambda: 2}
    if depth:
        makers |= dict.fromkeys(["allOf", "anyOf", "oneOf"], lambda: some(inner))
        makers |= {"not": inner, "items": part, "properties": lambda: by_key(part)}
        makers |= {"patternProperties": lambda: {"b$": part()}}
        makers |= {"additionalProperties": lambda: chance.choice([False, part()])}
        # Keywords of later drafts are generated for earlier ones too, which must ignore them.
        makers |= {"contains": part, "propertyNames": inner, "if": inner, "then": inner, "else": inner}
        makers |= {"prefixItems": lambda: some(part), "dependentSchemas": lambda: by_key(inner)}
        makers |= {"dependentRequired": lambda: by_key(lambda: KEYS[:1]), "maxContains": lambda: 1}
        if draft != "2020-12":
            makers |= {"items": lambda: chance.choice([part(), some(part)]), "additionalItems": part}
            makers |= {"dependencies": lambda: by_key(lambda: chance.choice([KEYS[:1], inner()]))}
    return {name: makers[name]() for name in chance.sample(sorted(makers), chance.randint(1, 2 + 2 * depth))}


@pytest.mark.parametrize("draft", ["4", "6", "7", "2020-12"])
def test_the_validator_agrees_with_python_s(shapecheck, draft):
    chance = random.Random(draft)
    names = [f"s{index}" for index in range(250)]
    schema = {"properties": {name: random_schema(chance, draft, 2, f"#/properties/{name}") for name in names}}
    values = [{name: random_instance(chance)} for name in names for _ in range(12)]
    validator = getattr(jsonschema, f"Draft{draft.replace('-', '')}Validator")(schema)
    expected = [validator.is_valid(value) for value in values]
    got = verdicts(shapecheck, schema, values, "--draft", draft)
    wrong = [value for value, one, other in zip(values, got, expected, strict=True) if one != other]
    assert [(schema["properties"][name], value[name]) for value in wrong[:1] for name in value] == []
    assert 0.2 < sum(expected) / len(expected) < 0.8
