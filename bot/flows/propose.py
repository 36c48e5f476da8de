"""Taking a person's intent or edit through the gate's intake, and answering with its card."""

from collections.abc import Mapping, Sequence
from typing import Any

from okayed.bot.database.transactions import Tx
from okayed.bot.domain.files import Original
from okayed.bot.domain.messages import Content, ProposalCard
from okayed.bot.domain.proposals import Case, Grounds, Intent, OriginKind, Proposal
from okayed.bot.domain.refusals import Refusal
from okayed.bot.flows.interaction import Interaction
from okayed.bot.gate import intake, revise, rights
from okayed.store import outbox

Draft = tuple[Case | None, Proposal]
"""A checked proposal that is not yet stored, and the case that it would replace."""


async def draft(
    interaction: Interaction,
    intent: Intent,
    kind: OriginKind = "command",
    *,
    model: str = "",
    originals: Sequence[Original] = (),
) -> Draft | Refusal:
    """Check an intent as the person who sent it, and store nothing."""
    requester = rights.actor_for(interaction.person, intent.target)
    if isinstance(requester, Refusal):
        return requester
    origin = interaction.origin(kind, requester, model=model)
    proposal = await intake.prepare(interaction.bot.gate, intent, origin, originals)
    return proposal if isinstance(proposal, Refusal) else (None, proposal)


async def draft_edit(
    interaction: Interaction,
    case: Case,
    arguments: Mapping[str, Any],
    grounds: Grounds | None = None,
) -> Draft | Refusal:
    """Check an edit of a case as the person who sent it, and store nothing."""
    return await revise.prepare_edit(
        interaction.bot.gate, interaction.person, case.ref, arguments, grounds
    )


def store(interaction: Interaction, tx: Tx, drafts: Sequence[Draft | Refusal]) -> list[Content]:
    """File the drafts, and return the replies that show them."""
    gate = interaction.bot.gate
    replies: list[Content] = []
    for entry in drafts:
        if isinstance(entry, Refusal):
            replies.append(interaction.privately(f"{entry.reason} Nothing was proposed."))
            continue
        old, proposal = entry
        if old is None:
            intake.file(gate, tx, proposal)
            replies.append(ProposalCard(proposal.id))
        elif not revise.supersede(gate, tx, old, proposal):
            replies.append(interaction.privately(revise.DECIDED_MEANWHILE.reason))
        elif all(c.lane != interaction.place.conversation for c in outbox.copies(tx, proposal.id)):
            replies.append(ProposalCard(proposal.id))
    return replies


async def propose(interaction: Interaction, intent: Intent) -> Refusal | None:
    """File an intent and reply with its card, or return the refusal without replying."""
    return await _conclude(interaction, await draft(interaction, intent))


async def edit(
    interaction: Interaction, case: Case, arguments: Mapping[str, Any]
) -> Refusal | None:
    """Replace a case with an edited one, or return the refusal without replying."""
    return await _conclude(interaction, await draft_edit(interaction, case, arguments))


async def _conclude(interaction: Interaction, entry: Draft | Refusal) -> Refusal | None:
    """File a draft and reply, or return its refusal: the caller may have a form to send back."""
    if isinstance(entry, Refusal):
        return entry
    await interaction.commit_and_reply(lambda tx: store(interaction, tx, [entry]))
    return None


async def propose_or_say_why(interaction: Interaction, intent: Intent | Refusal) -> None:
    """File an intent and reply with its card, or tell the person privately why not."""
    entry = intent if isinstance(intent, Refusal) else await draft(interaction, intent)
    await interaction.commit_and_reply(lambda tx: store(interaction, tx, [entry]))
