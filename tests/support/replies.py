"""Made-up replies to plant in the fake provider, in terms that are the same on every route."""

import json
from dataclasses import dataclass, field, replace


@dataclass(frozen=True)
class Reply:
    # What the model says.
    answer: str | None = None  # the text; or, when the `answer` tool is on offer, its arguments
    text: str | None = None
    calls: tuple = ()  # (name, arguments as JSON text, id or None)
    reasoning: str | None = None
    finish: str = "complete"  # or truncated, refused, filtered
    raw_finish: str | None = None  # in place of the route's own word
    usage: tuple | None = (20, 9)  # input and output, and then cached if wanted
    model: str | None = None

    # What is sent in its place.
    error: tuple | None = None  # message and code
    body: bytes | None = None
    status: int = 200
    content_type: str | None = None
    headers: dict = field(default_factory=dict)

    # How it arrives.
    delay: float = 0
    wait_for: object = None  # a threading.Event
    fault: str | None = None
    bytewise: bool = False

    def but(self, **changes):
        return replace(self, **changes)


def answer(value, **options):
    """This value, in the way that the request's mode asks for."""
    return Reply(answer=json.dumps(value, ensure_ascii=False), **options)


def answer_text(source, **options):
    """The same for text that need not be JSON. Where arguments are a value, broken ones come as text."""
    return Reply(answer=source, **options)


def text(words, **options):
    """Text, even when a call was asked for."""
    return Reply(text=words, **options)


def calls(*made, **options):
    """Each is (name, arguments) or (name, arguments, id). A string of arguments is JSON text."""
    spelled = tuple(
        (name, arguments if isinstance(arguments, str) else json.dumps(arguments), *(rest or [None]))
        for name, arguments, *rest in made
    )
    return Reply(calls=spelled, **options)


def truncated(partial='{"color": "te', **options):
    return Reply(answer=partial, finish="truncated", **options)


def refusal(words="I will not help with that.", **options):
    """The route's refusal signal. Gemini has none, and gives its filter's."""
    return Reply(text=words, finish="refused", **options)


def filtered(**options):
    """The route's filter signal. Anthropic has none, and gives its refusal's."""
    return Reply(finish="filtered", **options)


def error(status, message="planted failure", code=None, **options):
    """An error in the route's own layout."""
    return Reply(status=status, error=(message, code), **options)


def rejection(**options):
    return error(400, "Invalid schema: this keyword is not permitted", **options)


def raw(body, status=200, **options):
    """Bytes, text or a JSON value, sent unchecked. For a stream, give content_type="text/event-stream"."""
    if not isinstance(body, str | bytes):
        body = json.dumps(body)
    return Reply(body=body.encode() if isinstance(body, str) else body, status=status, **options)


def reset():
    """Headers, and then a TCP reset. libcurl silently resends when a reused connection yields nothing."""
    return Reply(answer="{}", fault="reset")


def stall():
    """Nothing, until the client gives up."""
    return Reply(fault="stall")


def cut(reply=None):
    """Half of the body, and then the connection closes."""
    return (reply or answer({"cut": "short"})).but(fault="cut")


def unfinished(reply=None):
    """A stream that ends cleanly before its finish value; unstreamed, half a body with a fitting length."""
    return (reply or answer({"cut": "short"})).but(fault="unfinished")


def endless(body=": waiting\n\n"):
    """An event stream that repeats this for ever."""
    return raw(body, content_type="text/event-stream", fault="endless")
