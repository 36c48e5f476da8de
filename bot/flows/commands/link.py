"""Linking a chat id to an account: by the operator, or by the person's own proof."""

from collections.abc import Mapping

from okayed.bot.domain.cards import Action, Button, Buttons, Form, Notice, Response, Text
from okayed.bot.domain.errors import OkayedError
from okayed.bot.domain.people import Account
from okayed.bot.domain.refusals import Cause, Code, Refusal
from okayed.bot.domain.wording import listed
from okayed.bot.flows.bot import Bot
from okayed.bot.flows.dialogs import notice, sent_back
from okayed.bot.flows.identify import not_linked
from okayed.bot.flows.interaction import Interaction, notes
from okayed.bot.gate.find_case import refused
from okayed.bot.gate.rights import call_target, unusable
from okayed.bot.ports.chat import Click
from okayed.bot.ports.link import Linker
from okayed.store import identities


async def link_account(bot: Bot, chat_id: str, account: Account) -> None:
    """Link a chat id to a working account on the operator's word, with no proof from the person."""
    if account.target not in bot.targets:
        known = listed([*bot.targets], joiner="or")
        raise OkayedError(f"There is no target named '{account.target}'. Use {known}.")
    if refusal := await unusable(bot.gate, account):
        raise OkayedError(f"Can't link to {account}: {refusal.reason}")
    await _link(bot, chat_id, account, by="operator")


async def unlink(bot: Bot, chat_id: str) -> tuple[Account, ...]:
    """Remove a chat id's links, and return the accounts that it had."""
    now = bot.gate.clock()
    accounts = await bot.store.write(
        lambda tx: identities.unlink(tx, chat_id, by="operator", at=now)
    )
    await _forget_unused(bot, accounts)
    return accounts


async def _link(bot: Bot, chat_id: str, account: Account, *, by: str) -> None:
    before = await bot.store.read(lambda tx: identities.accounts_of(tx, chat_id))
    await bot.store.write(
        lambda tx: identities.link(tx, chat_id, account, by=by, at=bot.gate.clock())
    )
    await _forget_unused(bot, before)


async def _forget_unused(bot: Bot, accounts: tuple[Account, ...]) -> None:
    """Have targets forget the credentials of those accounts to which nobody is linked any more."""
    in_use = {account for _, account in await bot.store.read(identities.everyone)}
    for account in set(accounts) - in_use:
        if linker := _linkers(bot).get(account.target):
            await call_target(bot.gate, account.target, linker.forget(account.login))


def _linkers(bot: Bot) -> dict[str, Linker]:
    return {name: target.linker for name, target in bot.targets.items() if target.linker}


async def whoami(interaction: Interaction) -> None:
    bot, person = interaction.bot, interaction.person
    lines = [f"You are {person.chat_id}."]
    for account in person.accounts:
        reader = bot.targets[account.target].reader(account.login)
        schema = await call_target(bot.gate, account.target, reader.schema())
        rights = schema.reason if isinstance(schema, Refusal) else schema.rights
        lines.append(f"You act as {account}" + (f" ({rights})." if rights else "."))
    await interaction.reply_privately(
        "\n".join(lines) if person.accounts else not_linked(person.chat_id)
    )


async def offer(interaction: Interaction, code: str | None) -> None:
    """Answer `link` with a button for each target, or link at once if a code came with it."""
    bot, linkers = interaction.bot, _linkers(interaction.bot)
    if not linkers:
        chat_id = interaction.person.chat_id
        return await interaction.reply_privately(
            f"Ask an operator to run: okayed link {chat_id} TARGET:LOGIN"
        )
    if code and code not in linkers and len(linkers) == 1:
        # Used at once even in a channel, where leaving it unspent would be worse.
        proven = await _prove(interaction, next(iter(linkers)), {"code": code})
        return await interaction.reply_privately(
            proven.reason if isinstance(proven, Refusal) else proven.text
        )
    buttons = tuple(
        Button(Action.LINK, f"Link {bot.targets[n].label}"[:70], n, "primary") for n in linkers
    )
    parts = (Text("Prove which account is yours. Only you will see the form."), Buttons(buttons))
    return await interaction.reply(notes("", parts, None))


async def dialog(interaction: Interaction, click: Click) -> Response:
    """Show a target's link form, or check the proof that was submitted with it."""
    bot, target = interaction.bot, click.ref
    if (linker := _linkers(bot).get(target)) is None:
        return notice(Refusal("That system is no longer connected.", code=Code.NOT_OFFERED))
    proven = None if click.values is None else await _prove(interaction, target, click.values)
    if isinstance(proven, Notice):
        return proven
    challenge = await call_target(bot.gate, target, linker.challenge(click.sender))
    if isinstance(challenge, Refusal):
        return notice(challenge)
    form = Form(
        Action.LINK, target, "Link your account", "Link", challenge.inputs, challenge.instructions
    )
    # What was typed is a secret, so it is not sent back.
    return sent_back(form, {}, Refusal(proven.reason, Cause.INVALID)) if proven else form


async def _prove(
    interaction: Interaction, target: str, values: Mapping[str, str]
) -> Notice | Refusal:
    """Have the target check a person's proof, and link them to the account that it names."""
    bot, person = interaction.bot, interaction.person
    login = await call_target(bot.gate, target, _linkers(bot)[target].prove(person.chat_id, values))
    if isinstance(login, Refusal):
        return await refused(bot.gate, person, "", "link", login)
    await _link(bot, person.chat_id, Account(target, login), by=person.chat_id)
    return Notice(f"You are linked to {target}:{login}. Send me “help” to see what I can do.")
