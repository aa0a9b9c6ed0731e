"""Patterns mean what ECMA-262 says, where PCRE2 alone would differ."""

import pytest

from support.validation import validate, verdicts


@pytest.mark.parametrize(
    ("pattern", "matching", "others"),
    [
        ("^a$", ["a"], ["a\n", "b\na"]),
        ("^.$", ["😀", "\x00", "\x85", "\x0b"], ["\n", "\r", "\u2028"]),
        (r"^\s$", [" ", "\xa0", "\ufeff", "\u3000", "\x0b"], ["\x85", "\u180e", "a"]),
        (r"^[\S\t]$", ["\t", "\x85", "😀"], [" ", "\u2003"]),
        (r"^[^\S\n]$", [" ", "\u2029"], ["\n", "é"]),
        (r"^\d\w$", ["1_"], ["١a", "1é"]),
        (r"^[^\W\d]$", ["a", "_"], ["1", "한", "`", "^"]),
        (r"\bé", ["aé"], [" é"]),
        (r"^\v[\b]\cJ\0\x41$", ["\x0b\x08\n\x00A"], ["\n\x08\n\x00A"]),
        (r"^\ud83d\ude00{2}\u{1F600}$", ["😀😀😀"], ["😀😀"]),
        (r"^[^\ud800-\udfff]$", ["😀"], [""]),
        (r"^\p{Letter}\P{gc=Lu}[\p{Script=Hangul}\p{digit}]$", ["éa한", "aa١"], ["aA한", "aaa"]),
        ("^(?:[]|[^])$", ["\n"], [""]),
        (r"^(a)?b\1$", ["b", "aba"], ["ab"]),
        (r"^(?<quote>['x])a\k<quote>(?<!x)$", ["'a'"], ["xax", "'ax"]),
        (r"^[\w-.]\-\_[a-\d][+--]$", [".-_-,", "--_1+"], ["/-_a+", "a-_b+"]),
        ("^a{x}]{2}[[]$", ["a{x}]]["], ["a"]),
        ("^a+?(?i:b)$", ["aaB"], ["Ab"]),
        (r"^(\w+\s?){1,600}$", ["two words"], ["!"]),
        ("^[^a]b$", ["\ud83db"], ["\ud83d\ud83db"]),
    ],
)
def test_a_pattern_has_its_ecma_262_meaning(shapecheck, pattern, matching, others):
    expected = [True] * len(matching) + [False] * len(others)
    assert verdicts(shapecheck, {"pattern": pattern}, matching + others) == expected


@pytest.mark.parametrize(
    ("pattern", "reason"),
    [
        ("(?i)a", "write `(?i:...)`"),
        ("(?P<n>a)", "write `(?<name>`"),
        ("(?>a)", "no such group"),
        ("(?<>a)", "a group's name"),
        ("a++", "nothing to repeat"),
        ("(*ACCEPT)", "nothing to repeat"),
        (r"\Aa", "write `^` and `$`"),
        (r"\h", "no such escape"),
        ("[[:alpha:]]", "write `[A-Za-z]`"),
        ("a{,3}", "write `{0,n}`"),
        (r"\x{41}", "a character's code"),
        (r"\u{41", "is not closed"),
        (r"\pL", r"`\p{Letter}`"),
        ("[a", "is not closed"),
        ("a\\", "ends in a backslash"),
        ("\ud83d", "half of a surrogate pair"),
    ],
)
def test_another_engine_s_syntax_is_refused(shapecheck, pattern, reason):
    result = validate(shapecheck, {"pattern": pattern}, [""])
    assert result.code == 2 and "cannot be used" in result.err and reason in result.err


RUNAWAY = "a" * 40 + "!"


@pytest.mark.parametrize(
    ("schema", "value"),
    [
        ({"pattern": "^(a+)+$"}, RUNAWAY),
        ({"not": {"pattern": "^(a+)+$"}}, RUNAWAY),
        ({"patternProperties": {"^(a+)+$": False}}, {RUNAWAY: 1}),
        ({"pattern": "a*[bc]"}, "a" * 100_000),
        ({"items": {"not": {"pattern": "^(a+)+$"}}}, ["a" * 18 + "!"] * 1000),
    ],
    ids=["backtracking", "negated", "key", "rescanning", "a little in each of many"],
)
def test_a_pattern_out_of_budget_is_neither_valid_nor_invalid(shapecheck, schema, value):
    result = validate(shapecheck, schema, [value])
    assert result.code == 3 and "ran out of budget" in result.out
    assert result.out.endswith("0 valid, 0 invalid, 1 undecided\n")


def test_the_budget_grows_with_the_text(shapecheck):
    assert verdicts(shapecheck, {"pattern": "x[yz]$"}, ["x" * 6_000_000 + "z"]) == [True]


def test_half_a_surrogate_pair_is_undecided_where_the_pattern_could_tell(shapecheck):
    result = validate(shapecheck, {"pattern": r"\p{So}"}, ["\ud83d"])
    assert result.code == 3 and "met half of a surrogate pair" in result.out
