"""Commands about the bot itself: pausing it, running a sweep, and how it has fared."""

from collections.abc import Collection
from datetime import timedelta

from okayed.bot.database.transactions import Tx
from okayed.bot.domain.cards import Bullets, Entry, Text
from okayed.bot.domain.errors import OkayedError
from okayed.bot.domain.messages import Content, Note
from okayed.bot.domain.people import Person
from okayed.bot.domain.refusals import Cause, Code, Refusal
from okayed.bot.domain.statistics import Record, records
from okayed.bot.domain.wording import duration, listed
from okayed.bot.flows.bot import Bot
from okayed.bot.flows.interaction import Interaction, notes
from okayed.bot.flows.jobs.sweeps import kind_of, run_sweep
from okayed.bot.gate import promote, switches
from okayed.bot.gate.check_settings import may_be_promoted
from okayed.bot.gate.find_case import refused
from okayed.bot.gate.rights import unusable
from okayed.bot.settings import Sweep
from okayed.store import case_queries

STATS_DAYS = 90
NOT_AN_OPERATOR = Refusal(
    "Only an operator named in the settings can do that.",
    Cause.FORBIDDEN,
    code=Code.NOT_AN_OPERATOR,
)
PAUSED = "Paused. Nothing can be approved or written until an operator says “resume”."
STILL_PAUSED = (
    "Still paused. My data was restored from a backup, so people who have left may be linked "
    "again. An operator must check that by running “okayed resume” on the server."
)


async def switch(interaction: Interaction, verb: str, operation: str | None) -> None:
    """Pause or resume all changes, for an operator.

    `resume OPERATION` instead lifts the suspension of that operation's promotion.
    """
    bot, gate, pausing = interaction.bot, interaction.bot.gate, verb.lower() == "pause"
    operator = next((a for a in interaction.person.accounts if a in bot.settings.operators), None)
    refusal = await unusable(gate, operator) if operator else NOT_AN_OPERATOR
    # Stopping is always safe, and is most wanted when a target is in trouble.
    if refusal and not (pausing and refusal.cause is Cause.UNAVAILABLE):
        await refused(gate, interaction.person, "", verb.lower(), refusal)
        return await interaction.reply_privately(refusal.with_outcome)
    if operation and (pausing or all(p.operation != operation for p in bot.settings.promotions)):
        return await interaction.reply_privately(
            "Say “pause”, “resume”, or “resume” and a promoted operation."
        )

    def flip(tx: Tx) -> list[Content]:
        if operation:
            switches.resume_promotion(tx, operation, by=str(operator), at=gate.clock())
            return [Note.public(f"The standing approval for {operation} applies again.")]
        if pausing:
            switches.pause(tx, by=str(operator), at=gate.clock())
            return [Note.public(PAUSED)]
        resumed = switches.resume(tx, by=str(operator), at=gate.clock())
        return [Note.public("Resumed. The pause is lifted." if resumed else STILL_PAUSED)]

    return await interaction.commit_and_reply(flip)


def sweeps_for(bot: Bot, person: Person) -> dict[str, Sweep]:
    """Return the sweeps that run in a target where this person has an account."""
    return {n: s for n, s in bot.settings.sweeps.items() if person.actor_in(s.run_as.target)}


async def sweep(interaction: Interaction, name: str | None) -> None:
    """Run the named sweep now, or the usual one, and reply with its digest."""
    bot = interaction.bot
    offered = sweeps_for(bot, interaction.person)
    usual = [n for n, s in offered.items() if kind_of(bot, s).usual] or list(offered)
    name = name or (usual[0] if len(usual) == 1 else None)
    if name not in offered:
        which = f"Say which: {listed([f'“sweep {n}”' for n in offered], joiner='or')}."
        return await interaction.reply_privately(which)
    actor = interaction.person.actor_in(offered[name].run_as.target)
    assert actor is not None
    if refusal := await unusable(bot.gate, actor.account):
        return await interaction.reply_privately(refusal.reason)
    try:
        result = await run_sweep(bot, name)
    except OkayedError:
        return await interaction.reply_privately(
            f"The {name} sweep could not run. “okayed sweep {name}” tells an operator why."
        )
    if not result.digest:
        return await interaction.reply_privately(
            f"The {name} sweep has run, and found nothing new."
        )
    place = offered[name].place(bot.settings)
    if place and place.channel == interaction.place.channel:
        return await interaction.reply_privately(
            f"The {name} sweep has run. Its digest is in this channel."
        )
    return await interaction.reply(result.digest)


async def statistics(
    bot: Bot, targets: Collection[str], *, days: int = STATS_DAYS
) -> tuple[list[Record], list[promote.PromotionStatus]]:
    """Return how these targets' proposals have fared, and each draft's status for promotion."""
    drafts = [
        f"{name}.{operation.name}"
        for name in targets
        for operation in bot.targets[name].operations.values()
        if may_be_promoted(operation)
    ]
    since = bot.gate.clock() - timedelta(days=days)
    tallies = await bot.store.scan(lambda tx: case_queries.tallies(tx, since=since))
    promotions = await bot.store.scan(
        lambda tx: [promote.promotion_status(bot.gate, tx, o) for o in drafts]
    )
    found = records(t for t in tallies if t.operation.partition(".")[0] in targets)
    return found, [s for s in promotions if s.decisions or s.promotion != "none"]


async def stats(interaction: Interaction) -> None:
    """Reply with counts and quick reasons. They hold no amount, name or note."""
    found, promotions = await statistics(
        interaction.bot, [a.target for a in interaction.person.accounts]
    )
    entries = [_entry(record) for record in found]
    entries += [Entry(f"Promotion of {s.operation}", s.sentence) for s in promotions]
    parts = [Bullets(tuple(entries)) if entries else Text("Nothing has been decided yet.")]
    await interaction.reply(notes(f"The last {STATS_DAYS} days", parts, ()))


def _entry(record: Record) -> Entry:
    told = [
        f"{record.decided:,} decided: {record.approved:.0%} approved, {record.edited:.0%} edited, "
        f"{record.rejected:.0%} rejected, {record.undone:.0%} undone."
    ]
    if record.mean_seconds_to_decide is not None:
        told.append(f"Deciding takes {duration(record.mean_seconds_to_decide)} on average.")
    if record.expired or record.promoted:
        told.append(f"Besides those, {record.expired:,} expired and {record.promoted:,} promoted.")
    if record.reasons:
        told.append(
            f"Reasons: {listed([f'{r.lower()} ({n})' for r, n in record.reasons.items()])}."
        )
    model = f" ({record.model})" if record.model else ""
    return Entry(f"{record.operation}, from {record.source}{model}", " ".join(told))
