"""Plants scores rather than replies, for tests of what is counted from them."""

from support import replies
from support.binary import TEAL

RED = {"color": "red"}
# One that is not retried, and does not stop the target.
ERROR = replies.error(400, "planted failure")


def shapes(*names):
    """Shapes that differ in their system prompt alone, so that `plant_scores(system=name)` picks one."""
    return [{"name": name, "system": name} for name in names]


def plant_scores(provider, wrong=(), errors=(), usage=(20, 9), served=None, **where):
    """Fails the cases c1, c2... by their numbers, and passes the rest."""

    def reply(request):
        number = int(request.case[1:])
        if number in errors:
            return ERROR
        return replies.answer(RED if number in wrong else TEAL, usage=usage, model=served)

    provider.plant(reply, **where)


def first(count):
    return range(1, count + 1)


def one_line(text):
    """Undoes the terminal's wrapping."""
    return " ".join(text.split())
