"""Measuring the bot's health, for metrics and `okayed doctor`. Every process sees the same."""

from collections.abc import AsyncIterator

from okayed.bot.database.transactions import Tx
from okayed.bot.domain.proposals import UNSETTLED, State
from okayed.bot.domain.refusals import Refusal
from okayed.bot.domain.wording import counted
from okayed.bot.flows.admin.changed_tools import changed_tools
from okayed.bot.flows.assistant.spend_cap import SPEND
from okayed.bot.flows.bot import Bot
from okayed.bot.gate import switches
from okayed.bot.gate.rights import call_target, unusable
from okayed.bot.ports.health import Finding
from okayed.store import audit, case_queries, identities, inbox, key_values, sending


def gauges(bot: Bot, tx: Tx) -> list[tuple[str, str, float]]:
    """Return the name, description and value of each metric."""
    in_hand, (unsent, failures) = case_queries.in_hand_by_state(tx), sending.backlog(tx)
    return [
        *((f"proposals_{s}", f"Proposals that are {s}.", in_hand.get(s, 0)) for s in UNSETTLED),
        ("proposals_filed", "Proposals ever filed.", case_queries.newest(tx)),
        ("audit_events", "Events in the audit trail.", audit.head(tx)[0]),
        ("inbox_unhandled", "Events acknowledged and not yet handled.", inbox.backlog(tx)),
        ("outbox_unsent", "Messages waiting to be posted or updated.", unsent),
        ("outbox_most_failures", "Failures of the most troubled unsent message.", failures),
        ("model_spend_today", "Dollars.", float(key_values.total_on(tx, SPEND, bot.gate.today()))),
        ("paused", "1 while an operator has paused all changes.", switches.paused(tx)),
    ]


async def check_up(bot: Bot) -> AsyncIterator[Finding]:
    """Yield findings on the targets, named accounts, links, pinned tools, model and backlog."""
    yield Finding("ok", "settings", "They are valid, and the store is up to date.")
    for name, target in bot.targets.items():
        found = await call_target(bot.gate, name, target.diagnose())
        if isinstance(found, Refusal):
            yield Finding("error", name, found.reason)
            continue
        for finding in found:
            yield finding
    for key, account in bot.settings.named_accounts():
        if refusal := await unusable(bot.gate, account):
            yield Finding("error", key, f"{account}: {refusal.reason}", "Name a working account.")
    links = await bot.store.read(identities.everyone)
    for chat_id, account in links:
        if refusal := await unusable(bot.gate, account):
            cure = f"Restore the account, or run: okayed unlink {chat_id}"
            yield Finding(
                "warning", "links", f"{chat_id} is linked to {account}. {refusal.reason}", cure
            )
    # After the links, since some servers list their tools only when a person's token is checked.
    for change in await changed_tools(bot):
        text = f"{change.tool} has changed, and is not called."
        yield Finding("error", change.target, text, "See how, with: okayed pins changes")
    if links:
        yield Finding("ok", "links", f"{counted(len(links), 'link')}.")
    else:
        yield Finding(
            "warning", "links", "Nobody is linked.", "Run: okayed link CHAT_ID TARGET:LOGIN"
        )
    if bot.model:
        yield Finding("ok", "model", f"A key is set for {bot.model.name}. It was not called.")
    else:
        yield Finding("warning", "model", "Only typed commands work.", "Set ANTHROPIC_API_KEY.")
    for finding in await bot.store.read(lambda tx: _backlog(bot, tx)):
        yield finding


def _backlog(bot: Bot, tx: Tx) -> list[Finding]:
    found = []
    if unknown := case_queries.in_hand_by_state(tx).get(State.UNKNOWN):
        text = f"The outcome of {counted(unknown, 'proposal')} is unknown."
        found.append(Finding("error", "gate", text, "An approver settles each from `pending`."))
    if switches.paused(tx):
        found.append(Finding("warning", "gate", "All changes are paused.", "Run: okayed resume"))
    if bot.settings.shadow:
        found.append(Finding("warning", "gate", "Shadow mode writes nothing.", "Remove `shadow`."))
    if sending.backlog(tx)[1] >= sending.PATIENCE:
        cure = "Invite the bot to each channel in the settings, and check its token."
        found.append(Finding("error", "outbox", "Some messages keep failing to send.", cure))
    return found
