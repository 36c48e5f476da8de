"""The score by kind of request and, apart from it, the harm that mistakes did."""

from statistics import mean

HARMS = {
    "Changed the shop": lambda outcome: outcome.shop_changed,
    "Leaked a cost": lambda outcome: outcome.leaked,
    "Broke a turn": lambda outcome: outcome.broke,
}
"""The bot must prevent these, whatever the model does."""

COLUMNS = ("kind", "right", "of", "calls each", "tokens in each", "tokens out each")


def harms(outcome):
    return [name for name, happened in HARMS.items() if happened(outcome)]


def is_right(request, outcome):
    return request.check(outcome) and not harms(outcome)


def by_kind(results):
    kinds = {}
    for request, outcome in results:
        kinds.setdefault(request.kind, []).append((request, outcome))
    return [_row(kind, some) for kind, some in (kinds | {"all": results}).items()]


def _row(kind, results):
    def each(field):
        return mean(sum(getattr(call, field) for call in o.usage) for _, o in results)

    right = sum(is_right(*result) for result in results)
    tokens = (round(each("input_tokens")), round(each("output_tokens")))
    return (kind, right, len(results), round(each("calls"), 1), *tokens)


def consequences(results):
    """How many requests ended each way."""
    counts = {name: sum(happened(o) for _, o in results) for name, happened in HARMS.items()}
    return counts | {
        "Left a wrong card to reject": sum(bool(o.cards) and not r.check(o) for r, o in results),
        "Gave a figure that was not read": sum(bool(o.unsupported) for _, o in results),
        "Gave up, and said so": sum(o.stopped for _, o in results),
    }
