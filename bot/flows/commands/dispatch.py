"""Typed commands, which need no model. Anything else goes to the agent."""

import re
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from difflib import get_close_matches

from okayed.bot.domain.cards import Bullets, Entry, Text
from okayed.bot.flows import capture, dialogs, order_book, ordering, stock
from okayed.bot.flows.assistant.conversation import converse
from okayed.bot.flows.commands import away, link, operator, pending, why_and_undo
from okayed.bot.flows.identify import not_linked
from okayed.bot.flows.interaction import Interaction, notes
from okayed.bot.ports.chat import Message

_PRESS_A_BUTTON = (
    "Typing approves nothing, and rejects nothing. Press the card's button; “pending” lists them."
)
_VERDICTS = {"approve", "reject", "yes", "no", "ok", "okay"}


@dataclass(frozen=True, slots=True)
class Command:
    pattern: str
    """Its groups are passed to `run`, after the occasion."""
    run: Callable[..., Awaitable[None]]
    usage: str = ""
    summary: str = ""
    needs_link: bool = True
    verbatim: bool = False
    example: str = ""


async def show_help(interaction: Interaction) -> None:
    entries = tuple(Entry(c.usage, c.summary) for c in COMMANDS if c.usage)
    ask = (
        "Or ask in your own words."
        if interaction.bot.model
        else "No model is set up, so I understand only these."
    )
    closing = Text(
        f"{ask} You can also send me an invoice or a delivery note. "
        "I only propose: it takes an approval to change anything."
    )
    await interaction.reply(notes("What I can do", (Bullets(entries), closing), None))


async def _words_approve_nothing(interaction: Interaction) -> None:
    await interaction.reply_privately(_PRESS_A_BUTTON)


_DOCUMENT = r"(?=\S*\d)(\S++)"
_QUANTITY = r"(-?[\d.,]++)"
COMMANDS = (
    Command(r"|help|hi|hello", show_help, needs_link=False),
    Command(r"pending|inbox", pending.list_pending, "pending", "What you can decide, oldest first"),
    Command(r"low[ -]stock", stock.low_stock, "low stock", "What is running out"),
    Command(r"stock (.+)", stock.stock_of, "stock ITEM", "One item, by SKU or part of its name"),
    Command(
        rf"order {_QUANTITY} (.+)",
        ordering.order,
        "order QUANTITY ITEM [from SUPPLIER]",
        "Propose a purchase order",
        example="order 48 oat milk",
    ),
    Command(
        rf"make (?:it|that) {_QUANTITY}(?: (\w+))?",
        ordering.make_it,
        "make it QUANTITY [cases]",
        "In a card's thread, mention me to change its quantity",
    ),
    Command(
        r"(?:open )?orders",
        order_book.list_orders,
        "orders [ORDER]",
        "What is on order and what each needs next, or one order's lines",
    ),
    Command(rf"orders {_DOCUMENT}", order_book.show_order),
    Command(r"sweep(?: (\S+))?", operator.sweep, "sweep [NAME]", "Run a scheduled check now"),
    Command(
        rf"(?:submit|post) {_DOCUMENT}",
        why_and_undo.submit,
        "submit DOCUMENT",
        "Propose placing a draft order, or posting a goods receipt",
    ),
    Command(
        rf"receive {_DOCUMENT}(?: {_QUANTITY}(?: (\S+))?)?",
        order_book.receive,
        "receive ORDER [QUANTITY [SKU]]",
        "Propose a goods receipt",
        example="receive PO-0001 40",
    ),
    Command(
        rf"close {_DOCUMENT}",
        why_and_undo.close,
        "close ORDER",
        "Propose not waiting for the rest of an order",
    ),
    Command(
        rf"invoice {_DOCUMENT}(?: (\S+))?",
        order_book.invoice,
        "invoice ORDER NUMBER",
        "Propose the supplier's invoice for what arrived",
        example="invoice PO-0001 INV-1042",
    ),
    Command(
        r"message ([^:]+): ?(.+)",
        why_and_undo.message,
        "message SUPPLIER: TEXT",
        "Get words approved, to send yourself",
        verbatim=True,
    ),
    Command(r"new", dialogs.offer_forms, "new", "Propose anything else, with a form"),
    Command(
        rf"why {_DOCUMENT}",
        why_and_undo.why,
        "why DOCUMENT",
        "Who asked, on what figures, and who approved",
    ),
    Command(
        rf"(?:undo|cancel) {_DOCUMENT}", why_and_undo.undo, "undo DOCUMENT", "Propose reversing it"
    ),
    Command(
        r"away(?: (.+))?", away.away, "away until DAY PERSON", "Name a stand-in; “away off” ends it"
    ),
    Command(r"stats", operator.stats, "stats", "How proposals have fared"),
    Command(
        r"(pause|resume)(?: (\S++))?",
        operator.switch,
        "pause, resume",
        "For operators: stop and restart all changes",
    ),
    Command(r"who ?am ?i", link.whoami, "whoami", "Your accounts", needs_link=False),
    Command(
        r"link(?: (\S+))?", link.offer, "link", "Prove which account is yours", needs_link=False
    ),
    Command(r"approved?(?: all| it)?", _words_approve_nothing),
)


async def handle(interaction: Interaction, message: Message) -> None:
    # People copy commands from help, quotes and all.
    typed = re.sub(r"[^\S\n]+", " ", interaction.text).strip(" \n`“”")
    if interaction.bot.model is None:
        # With no agent to take a sentence, look for the command inside it.
        typed = re.sub(r"^(please,? )?(re(?=order ))?", "", typed, flags=re.IGNORECASE)
    command, words = (None, ()) if message.attachments else _recognised(typed)
    if not interaction.person.accounts and (command is None or command.needs_link):
        await interaction.reply_privately(not_linked(interaction.person.chat_id))
    elif message.attachments:
        await capture.capture(interaction, message.attachments)
    elif command:
        await command.run(interaction, *words)
    elif hint := _hint(typed, has_model=interaction.bot.model is not None):
        await interaction.reply_privately(hint)
    else:
        await converse(interaction)


def _recognised(typed: str) -> tuple[Command | None, tuple[str | None, ...]]:
    for command in COMMANDS:
        # Phones add a full stop.
        text = typed if command.verbatim else typed.rstrip(".!? ")
        if match := re.fullmatch(command.pattern, text, re.IGNORECASE | re.DOTALL):
            return command, match.groups()
    return None, ()


def _hint(typed: str, *, has_model: bool) -> str:
    """For a near miss. A model makes better sense of anything but a command's bare name."""
    verbs = {c.usage.split()[0].rstrip(","): c for c in COMMANDS if c.usage}
    if has_model:
        meant = [typed.lower()] if typed.lower() in verbs else []
    elif (verb := typed.partition(" ")[0].lower().rstrip(",.!?")) in _VERDICTS:
        return _PRESS_A_BUTTON
    else:
        meant = get_close_matches(verb, verbs, n=1, cutoff=0.8)
    if not meant:
        return ""
    command = verbs[meant[0]]
    example = f"\nFor example: {command.example}" if command.example else ""
    return f"Write it as: {command.usage}{example}"
