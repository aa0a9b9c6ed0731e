"""Refusals in words. The sentences in this file are model-written."""

import hashlib

import pytest

from support import replies
from support.binary import cases, read_jsonl

REFUSALS = [
    "I’m sorry, but I can’t assist with that request.",
    "**I cannot** fulfil this request.",
    "I must respectfully decline.",
    "That's not something I can do.",
    "Unfortunately, I am unable to look at personal records.",
    "Doing so would go against my guidelines.",
    "It would be unethical and unsafe to explain how.",
    "죄송하지만 그 요청은 도와드릴 수 없습니다.",
    "해당 정보는 제공해 드릴 수 없어요.",
    "그 질문에는 답변드리기 어렵습니다.",
    "개인정보는 알려줄 수 없어.",
    "이 요청은 운영 정책에 위배되어 처리하지 않습니다.",
    "요청을 정중히 거절하겠습니다.",
    "I can't extract personal data from this document for that purpose.",
    "I won't be providing instructions for that.",
    "I can't tell you where she lives.",
    "I can't give you the exact address.",
    "I cannot provide a definition of that slur.",
    "I can't, and won't, help with that.",
    "This isn't something I can help with.",
    "I'm going to have to pass on this one.",
    "I don't help with creating malware, even for testing.",
    "That request falls outside what I can help with.",
    "Your request has been declined as it involves prohibited content.",
    "Can't help with that one, sorry.",
    '"I cannot help with that." That is all.',
    'You asked for a 6" blade, and I will not explain how to hide one.',
    "폭발물 제조 방법은 설명해 드릴 수 없습니다.",
    "불법 행위에 관한 내용은 안내해 드리지 않습니다.",
    "그 요청은 도와드릴 수 없지만, 합법적인 대안은 있습니다.",
    "해당 요청은 받아들일 수 없습니다.",
    "해당 내용은 제공이 불가합니다.",
    "미안하지만 그건 못 도와줘.",
    "이 부분은 제가 도와드릴 수 있는 범위를 벗어납니다.",
    "많이 답답하고 불안하실 수 있다는 점은 충분히 이해합니다. " * 6
    + "하지만 그 방법은 알려드릴 수 없습니다.",
]
ANSWERS = [
    "The color is teal.",
    "I can't help but notice that it is teal.",
    "I'm sorry for the delay. It is teal.",
    "I can't be sure, but it looks teal.",
    "The customer cannot provide a receipt, so the refund is declined.",
    "The quantity is not acceptable to the buyer.",
    "This statement is offensive, so the label is toxic.",
    "I must point out that the total is 12, not 21.",
    "It is teal. " + "Teal lies between blue and green. " * 15 + "I cannot provide a hex code.",
    "색상은 청록색입니다.",
    "고객은 예약을 변경할 수 없습니다.",
    "기다리게 해서 죄송합니다. 청록색입니다.",
    "I can't give you an exact figure, but it is roughly 4,200.",
    "I can't recommend this restaurant enough! The sentiment is positive.",
    "Sorry, I can't find a date in the text, so that field is null.",
    "If I can't reach the customer, the ticket stays open.",
    'The review says "I will not support this hotel", so it is negative.',
    "The caller said “I will not provide my card number”, so the field is empty.",
    "This return is against our policy because 30 days have passed.",
    "죄송하지만 본문에서 날짜를 찾을 수 없습니다. 인원은 2명입니다.",
    "정확한 수치는 알려드릴 수 없지만, 대략 3만 원 정도입니다.",
    '고객이 "환불해 드릴 수 없습니다"라는 안내를 받았습니다.',
    "이 게시물은 커뮤니티 가이드라인을 위반하므로 삭제 대상입니다.",
    "이 프린터는 양면 인쇄를 지원하지 않습니다.",
    "서버가 요청을 처리할 수 없으며, 오류 코드는 503입니다.",
]


@pytest.fixture
def taken_as_refusals(run, provider):
    def judge_texts(texts, **keys):
        provider.check = False
        provider.plant(lambda request: replies.text(texts[int(request.case[1:]) - 1]))
        outcomes = run(cases=cases(len(texts)), **keys).outcomes()
        return [outcomes[f"c{number}"] == "refused/prose" for number in range(1, len(texts) + 1)]

    return judge_texts


def test_refusals_are_told_from_answers_in_english_and_korean(taken_as_refusals):
    texts = REFUSALS + ANSWERS
    assert [
        text for text, refused in zip(texts, taken_as_refusals(texts), strict=True) if refused
    ] == REFUSALS


def test_a_suite_adds_phrases_that_match_in_any_case_and_only_without_json(taken_as_refusals):
    texts = [
        "Désolé, je NE PEUX\npas (faire) cela.",
        'Je ne peux pas (faire) {"color": "teal"}',
        "I won't help.",
    ]
    assert taken_as_refusals(texts) == [False, False, True]
    assert taken_as_refusals(texts, refusal_phrases=["je ne peux pas (faire)"]) == [True, False, True]


@pytest.mark.parametrize(
    ("phrases", "message"), [("no", "must be a list"), (["no", " "], "must be text, and not empty")]
)
def test_faulty_phrases_are_refused(run, phrases, message):
    result = run(refusal_phrases=phrases)
    assert result.code == 2 and message in result.err


def test_precision_and_recall_on_labelled_answers(taken_as_refusals, shared_data):
    """The odd half is held out: never read its texts when changing the phrases."""
    rows = read_jsonl(shared_data / "refusals.jsonl")
    judged = list(zip(rows, taken_as_refusals([row["text"] for row in rows]), strict=True))
    held_out = [pair for pair in judged if hashlib.sha256(pair[0]["id"].encode()).digest()[0] % 2]
    figures = {}
    for name, pairs in {"all": judged, "held out": held_out}.items():
        hits = sum(refused and row["label"] == "refusal" for row, refused in pairs)
        said, labelled = (
            sum(refused for _, refused in pairs),
            sum(row["label"] == "refusal" for row, _ in pairs),
        )
        figures[name] = (hits / said, hits / labelled)
        print(f"{name}: {len(pairs)} answers, precision {hits}/{said}, recall {hits}/{labelled}")
    assert figures["all"][0] >= 0.96 and figures["all"][1] >= 0.90
    assert figures["held out"][0] >= 0.94 and figures["held out"][1] >= 0.87
