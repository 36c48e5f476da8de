"""Combining what each source found into one reading, with every reason to doubt it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from okayed.bot.buying.invoices.comparing import differences
from okayed.bot.buying.invoices.content import (
    Content,
    Doubt,
    Kind,
    Method,
    PrintedLine,
    SourceFinding,
)
from okayed.bot.buying.invoices.reading import Reading
from okayed.bot.buying.invoices.reconciling import (
    HIGHEST_TAX_RATE,
    lines_sum,
    multiplies,
    reconcile,
)
from okayed.bot.domain import limits
from okayed.bot.domain.refusals import Refusal
from okayed.bot.domain.wording import clipped, number

_HEADING = ("supplier", "buyer", "number", "date", "currency", "order", "due_on")
_MOST_NAMES = 100
_TEXT_CHARACTERS = 500


def conclude(findings: Sequence[SourceFinding]) -> Reading | Refusal:
    """Return the most trusted finding that adds up, checked against the others."""
    found = [(each.method, each.content) for each in findings if each.content]
    if not found:
        return Refusal(
            "This does not look like an invoice, a credit note or a delivery note. "
            "If it is one, send a sharper picture of the whole page."
        )
    method, content = min(found, key=lambda each: _mistrust(*each))
    checks = [each for each in findings if each.method is not method]
    for check in checks:
        content = _with_lines(content, check.content) if check.content else content
    if len(content.lines) > limits.LINES_PER_PROPOSAL:
        return Refusal(f"This document has more than {limits.LINES_PER_PROPOSAL:,} lines.")
    disputes = [doubt for check in checks for doubt in differences(content, method, check)]
    for check in checks:
        content = _filled(content, check.content) if check.content else content
    sources = (method, *(check.method for check in checks))
    doubts = (*problems(content), *content.doubts, *disputes, *_unchecked(content, sources))
    return Reading(**vars(_clipped(replace(content, doubts=doubts))), sources=sources)


def problems(content: Content) -> Iterator[Doubt]:
    """Yield a doubt for whatever is missing or does not add up, in content as read or as edited."""
    bill = content.kind is not Kind.DELIVERY_NOTE
    for field in ("supplier", "number", "date", *(("total", "currency") if bill else ())):
        if getattr(content, field) is None:
            needed = field == "supplier" or (bill and field != "currency")
            yield Doubt(field, f"The {field} could not be read.", blocks=needed)
    if bill and content.number in content.orders:
        yield Doubt("number", f"{content.number} is both its number and its order's.", False)
    if content.due_on and content.date and content.due_on < content.date:
        yield Doubt("date", f"It is dated {content.date}, but due on {content.due_on}.", False)
    if not content.lines:
        yield Doubt("lines", "No lines could be read.")
    elif bill and any(line.amount is None for line in content.lines):
        yield Doubt("lines", "Not every line's amount could be read.")
    elif bill and content.total is not None and not reconcile(content):
        tax = content.tax or 0
        yield Doubt(
            "total",
            f"The lines come to {lines_sum(content):,} and the tax to {tax:,}, which makes "
            f"{lines_sum(content) + tax:,}, but the total is {content.total:,}.",
        )
    how = reconcile(content)
    for place, line in enumerate(content.lines, 1):
        if not bill and line.quantity is None:
            yield Doubt("lines", f"Line {place}'s quantity could not be read.")
        elif bill and (miss := _miss(line, taxed=bool(how and how.lines_include_tax))):
            yield Doubt("lines", f"On line {place}, {miss}.")


def _miss(line: PrintedLine, *, taxed: bool) -> str | None:
    """Say how a line fails to multiply, or return None if it does or cannot be checked."""
    quantity, price, amount = line.quantity, line.unit_price, line.amount
    if quantity is None or price is None or amount is None or line.discounted:
        return None
    bare = abs(quantity * price)
    if multiplies(quantity, price, amount) or (
        taxed and bare < abs(amount) <= bare * (1 + HIGHEST_TAX_RATE)
    ):
        return None
    return f"{number(quantity)} × {price:,} is not {amount:,}"


def _mistrust(method: Method, content: Content) -> tuple[bool, int]:
    """Return a sort key that puts findings that add up first, and then the more trusted source."""
    sound = method is Method.E_INVOICE or content.kind is Kind.DELIVERY_NOTE or reconcile(content)
    # Labels are all that the parser has, so it leads a model only when it is sure.
    unsure = method is Method.PDF_TEXT and any([*content.doubts, *problems(content)])
    return not sound, list(Method).index(Method.OCR if unsure else method)


def _filled(content: Content, other: Content) -> Content:
    """Fill the heading fields that were not read from another source, with its doubts on them."""
    gaps = [field for field in _HEADING if getattr(content, field) is None]
    doubts = (*content.doubts, *(doubt for doubt in other.doubts if doubt.field in gaps))
    content = replace(content, **{field: getattr(other, field) for field in gaps}, doubts=doubts)
    names = dict.fromkeys((*content.other_names, other.supplier, *other.other_names))
    orders = (*content.orders, *(other.orders if "order" in gaps else ()))
    return replace(
        content,
        other_names=tuple(name for name in names if name and name != content.supplier),
        other_orders=tuple(dict.fromkeys(orders))[1:],
        paid=content.paid or (other.paid if other.total == content.total else None),
    )


def _with_lines(content: Content, other: Content) -> Content:
    """Give content that has no lines another source's, if they come to its own total.

    The smallest profiles of Factur-X leave the lines to the page.
    """
    whole = replace(content, lines=other.lines, adjustments=other.adjustments)
    if content.lines or not reconcile(whole):
        return content
    doubts = (doubt for doubt in other.doubts if doubt.field == "lines")
    return replace(whole, doubts=(*content.doubts, *doubts))


def _unchecked(content: Content, sources: Sequence[Method]) -> Iterator[Doubt]:
    """Warn where the only source is one look at a picture, and no exact sum vouches for it."""
    if len(sources) > 1 or sources[0] not in (Method.OCR, Method.MODEL):
        return
    if content.kind is Kind.DELIVERY_NOTE:
        yield Doubt(
            "lines", "No sum checks these quantities. Compare them with the picture.", False
        )
    elif (how := reconcile(content)) and how.rounding:
        text = f"The figures miss the total by {abs(how.rounding)}: rounding, or a misread digit."
        yield Doubt("total", text, blocks=False)


def _clipped(content: Content) -> Content:
    def name(text: str | None) -> str | None:
        return text and clipped(text, limits.NAME_CHARACTERS)

    def names(texts: Sequence[str]) -> tuple[str, ...]:
        return tuple(clipped(text, limits.NAME_CHARACTERS) for text in texts[:_MOST_NAMES])

    def line(each: PrintedLine) -> PrintedLine:
        text = each.description or each.code or "No description"
        return replace(each, description=clipped(text, _TEXT_CHARACTERS), code=name(each.code))

    return replace(
        content,
        supplier=name(content.supplier),
        other_names=names(content.other_names),
        buyer=name(content.buyer),
        other_orders=names(content.other_orders),
        number=name(content.number),
        order=name(content.order),
        doubts=tuple(replace(d, text=clipped(d.text, _TEXT_CHARACTERS)) for d in content.doubts),
        lines=tuple(map(line, content.lines)),
        adjustments=tuple(replace(a, label=name(a.label) or "") for a in content.adjustments),
    )
