"""A user's Lua: cases, prompts, checks, tools, shapes and whole suites."""

import json

import pytest

from support import replies
from support.binary import TEAL, cases
from support.mistakes import assert_mistake, suite_text

LIST = "local list = {} for n = 1, 40 do list[n] = { id = n, text = 'n' .. n } end "


@pytest.mark.parametrize(
    "source",
    [
        "list",
        "function() return list end",
        "function() return ipairs(list) end",
        "function() local n = 0 return function() n = n + 1 return list[n] end end",
        "coroutine.wrap(function() for _, case in ipairs(list) do coroutine.yield(case) end end)",
    ],
)
def test_generated_cases_follow_the_suites_own(run, source):
    result = run(lua=f"{LIST} return {{ cases = {source} }}")
    assert [case["id"] for case in result.plan["cases"]] == ["c1", *map(str, range(1, 41))]


def test_a_scripted_prompt_is_no_template_and_the_system_prompt_stays(run, provider):
    script = """return { prompt = function(case)
        if case.id == "c1" then return "{{text}}" end
        return { { role = "assistant", content = "Yes?" }, { role = "user", content = case.text } }
    end }"""
    run(lua=script, prompt=None, system="For {{text}}", cases=cases(2))
    sent = sorted([turn["content"] for turn in request.messages] for request in provider.requests)
    assert sent == [["For c1", "{{text}}"], ["For c2", "Yes?", "c2"]]


def test_checks_run_in_a_fixed_order_on_copies_of_their_own(run):
    script = """return { checks = {
        b_throws = function(value)
            error({})
        end,
        a_meddles = function(value, case) value.color, case.text = nil, nil return false, "as it says" end,
        c_sees_all = function(value, case, reply) return value.color and case.text and reply.text end,
        d_is_silent = function() end,
    } }"""
    checks = {"z": "#value.color > 9", "null": "shapecheck.null", "y": "local n = 1 return n == 1"}
    failed = run(lua=script, checks=checks).samples[0]["checks"]
    assert [(check["name"], check["message"], check["threw"]) for check in failed] == [
        ("a_meddles", "as it says", False),
        ("b_throws", "script.lua:3: the script raised a table value", True),
        ("d_is_silent", "it returned nil", False),
        ("z", "`#value.color > 9` does not hold", False),
        ("null", "`shapecheck.null` does not hold", False),
    ]


def test_a_global_set_by_accident_does_not_reach_the_routes(run):
    script = "return { checks = { careless = function(value) type, table = value.color, 1 return true end } }"
    assert set(run(lua=script, cases=cases(3), concurrency=1).outcomes().values()) == {"pass"}


def test_a_reason_that_is_a_table_is_shown_as_json(run):
    script = "return { checks = { odd = function() return false, { want = 1 } end } }"
    assert run(lua=script).sample()["detail"] == 'the check `odd` failed: {"want":1}'


def test_a_throw_in_an_expression_names_the_suites_line(shapecheck, provider):
    text = "checks:\n  a: value.no.such\n  b: |\n    local n = 1\n    return n + {}\n"
    provider.plant({"color": "teal", "size": 1})
    shapecheck.write("suite.yaml", suite_text(f"{text}targets: [{json.dumps(provider.target())}]"))
    [sample] = shapecheck.run("suite.yaml").samples
    assert (sample["outcome"], sample["cause"]) == ("wrong", "check-error")
    assert [check["message"].split(" ")[0] for check in sample["checks"]] == [
        "suite.yaml:2:",
        "suite.yaml:5:",
    ]


def test_a_runaway_check_costs_only_its_own_samples(run, provider):
    script = """local faults = {
        loop = function() while true do end end,
        hidden = function() while true do pcall(function() while true do end end) end end,
        hog = function() local all = {} while true do all[#all + 1] = ("x"):rep(1000):rep(1000) end end,
    }
    return { checks = { fault = function(_, case) return not faults[case.id] or faults[case.id]() end } }"""
    keys = {
        "cases": cases("a", "loop", "b", "hidden", "c", "hog", "d"),
        "checks": {"not_d": "case.id ~= 'd'"},
    }
    result = run(lua=script, script_timeout=1, script_memory=16, concurrency=1, **keys)
    faulty = dict.fromkeys(("loop", "hidden", "hog"), "error/script")
    assert result.outcomes() == {**dict.fromkeys("abc", "pass"), **faulty, "d": "wrong/check"}
    assert "script.lua:2" in result.sample(case="loop")["detail"]
    assert "16 MB" in result.sample(case="hog")["detail"]

    mended = run("--replay", result.folder, lua="return {}", **keys)
    assert mended.outcomes() == {**result.outcomes(), **dict.fromkeys(faulty, "pass")}
    assert len(provider.requests) == 7


def test_a_slow_check_is_no_part_of_another_samples_latency(run, provider):
    provider.plant(replies.answer(TEAL, delay=0.1), case="slow")
    provider.plant(replies.answer(TEAL, delay=0.2), case="other")
    script = "return { checks = { busy = function(_, case) while case.id == 'slow' do end return true end } }"
    result = run(lua=script, script_timeout=4, cases=cases("first", "slow", "other"))
    assert result.outcomes() == {"first": "pass", "slow": "error/script", "other": "pass"}
    assert 200 <= result.sample(case="other")["latency_ms"] < 4000


def test_tools_come_from_the_script_and_the_suite(run, provider):
    script = """return { tools = {
        echo = { run = function(args, case) return { case.id } end },
        deny = { run = function() return nil, "not today" end },
        quiet = { run = function() end },
    } }"""
    provider.plant(replies.calls(*((name, {}) for name in ("echo", "deny", "quiet", "canned"))), TEAL)
    [sample] = run(lua=script, tools={"canned": {"result": {"a": 1}}}).samples
    results = [(result["value"], result["is_error"]) for result in sample["exchanges"][0]["results"]]
    assert results == [(["c1"], False), ("not today", True), (None, False), ({"a": 1}, False)]


def test_a_suite_written_in_lua(shapecheck, provider):
    shapecheck.write("evals/words.lua", "return { ask = 'Name ' }")
    shapecheck.write("evals/color.json", {"type": "string"})
    suite = f"""
    local function wrapped(key) return {{ type = "object", properties = {{ [key] = {{ type = "string" }} }},
                                          required = {{ key }} }} end
    local function unwrap(answer) return {{ color = answer.c or answer.hue }} end
    return {{
        prompt = function(case) return require("words").ask .. case.text end,
        schema = {{ type = "object", properties = {{ color = {{ ["$ref"] = "color.json" }} }} }},
        cases = {{ {{ id = "a", text = "it", expect = {{ color = "teal" }},
                     tags = {{}}, expect_calls = {{}} }} }},
        checks = {{ text = "#value.color == 4", code = function(value) return value.color end }},
        shapes = {{ "mine", {{ name = "short", schema = wrapped("c"), decode = unwrap }},
                   mine = function() return {{ schema = wrapped("hue"), decode = unwrap }} end }},
        targets = {{ {{ route = "openai-chat", model = "m", base_url = "{provider.url}" }} }},
    }}"""
    provider.plant(lambda request: dict.fromkeys(request.schema["properties"], "teal"))
    result = shapecheck.run(shapecheck.write("evals/colors.lua", suite))
    assert {sample["shape"]: sample["outcome"] for sample in result.samples} == {
        "mine": "pass",
        "short": "pass",
    }
    assert {request.prompt for request in provider.requests} == {"Name it"}


def test_a_lua_suite_with_no_list_of_shapes_tries_those_that_it_defines(shapecheck, provider):
    suite = f"""return {{ prompt = "a", schema = {{ type = "object" }}, cases = {{ {{ id = "a" }} }},
        shapes = {{ never = function() return nil, "not here" end }},
        targets = {{ route = "openai-chat", model = "m", base_url = "{provider.url}" }} }}"""
    cells = shapecheck.run(shapecheck.write("suite.lua", suite)).plan["cells"]
    assert [cell["shape"] for cell in cells] == ["original", "never"]


@pytest.mark.parametrize(
    ("script", "keys", "words"),
    [
        ("return {\n  cases = ,\n}", {}, ("unexpected symbol", "script.lua:2:")),
        ("local a\nreturn a.b", {}, ("attempt to index", "script.lua:2:")),
        ("local a = 1", {}, ("must end by returning a table", "script.lua")),
        ("return {\n  check = {} }", {}, ("did you mean `checks`?", "script.lua:2:3")),
        ("return { promt = print }", {}, ("did you mean `prompt`?", "script.lua:1:10")),
        ("return { prompt = 'a' }", {}, ("must be a function of the case",)),
        ("return { prompt = print }", {}, ("the script has a `prompt` too", "suite.yaml:")),
        ("return { prompt = function() end }", {"prompt": None}, ("neither text nor a `user` message",)),
        ("return { prompt = function() return 1 end }", {"prompt": None}, ("must give text or messages",)),
        ("return { checks = { print } }", {}, ("`checks` must be a table of functions by name",)),
        ("return { checks = { a = 1 } }", {}, ("the check `a` must be a function",)),
        ("return { checks = { a = print } }", {"checks": {"a": "true"}}, ("both the suite and its script",)),
        ("return { tools = { a = print } }", {}, ("the tool `a` must be a table",)),
        ("return { tools = { a = { call = print } } }", {}, ("one function is `run`",)),
        ("return { tools = { a = { run = print } } }", {"tools": {"a": {"result": 1}}}, ("script too",)),
        ("return { shapes = { a = {} } }", {}, ("the shape `a` must be a function",)),
        ("return { routes = { print } }", {}, ("`routes` must be a table of routes by name",)),
        ("return { from_a = print }", {"shapes": [{"name": "a", "decode": "form_a"}]}, ("mean `from_a`?",)),
        ("return { cases = function() return 1 end }", {}, ("must be a list of cases", "script.lua")),
        ("return { cases = function()\n error('no') end }", {}, ("error: no", "script.lua:2:")),
        ("return { cases = { { text = 1 }, { text = 2, expect = { color = 3 } } } }", {}, ("(case 2)",)),
        ("return { cases = { 'script.lua' } }", {}, ("cannot name the Lua file",)),
        ("while true do end", {"script_timeout": 0.1}, ("script.lua:1:",)),
    ],
)
def test_a_mistake_in_a_script_stops_the_run_before_any_call(run, provider, script, keys, words):
    assert_mistake(run(lua=script, **keys), *words)
    assert provider.requests == []


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ("max_token = 1", ("did you mean `max_tokens`?", "suite.lua:2:1")),
        ("system = print", ("`system` cannot be a function", "suite.lua:2:1")),
        ("schema = { type = 'array' }, cases = { { expect = {} } }", ("shapecheck.array()", "suite.lua")),
    ],
)
def test_a_mistake_in_a_lua_suite_is_found_in_its_text(shapecheck, keys, words):
    suite = f"return {{ prompt = 'a', targets = 'openai/m',\n{keys} }}"
    assert_mistake(shapecheck.run(shapecheck.write("suite.lua", suite), "--dry-run"), *words)
