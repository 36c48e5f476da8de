"""Restoring okayed's own databases, so that nothing lost with the old ones is done twice."""

from collections.abc import Mapping
from contextlib import ExitStack
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from okayed.adapters.targets.shop import restoring as shop_restoring
from okayed.bot.database import backups, files
from okayed.bot.database.opening import connect, is_set_up
from okayed.bot.domain.errors import OkayedError
from okayed.bot.domain.wording import listed
from okayed.bot.gate.after_restore import Restored, record_restore
from okayed.bot.gate.verify import problems_in_store
from okayed.bot.main.backup import OwnedDatabase, backed_up, open_owned, owned
from okayed.bot.main.site import Site


@dataclass(frozen=True)
class Report:
    """What a restore changed, for the operator to read."""

    store: Restored
    series: Mapping[str, str]
    """The digits that now begin each shop's document numbers, by the shop's name."""
    files: tuple[Path, ...] = ()
    left_out: tuple[Path, ...] = ()
    """The backup's databases for which the settings have no file."""


async def restore(site: Site, folder: Path) -> Report:
    """Put a backup in place. Each file is checked and made safe before it gets its real name."""
    copies = backed_up(site, folder)
    if missing := [copy.name for copy in copies.values() if not copy.exists()]:
        raise OkayedError(
            f"{folder} is not a whole backup: it lacks {listed(missing)}. If a shop was added "
            "after it was taken, restore with the settings as they were then."
        )
    _refuse_to_overwrite([one.file for one in copies])
    manifest = backups.read_manifest(folder)
    with ExitStack() as stack:
        staged = {}
        for one, copy in copies.items():
            scratch = stack.enter_context(TemporaryDirectory(".restoring", dir=one.file.parent))
            staged[one] = one.at(Path(scratch, copy.name))
            backups.take_out(copy, staged[one].file, manifest, table=one.telltale_table)
            if manifest is None and one.shop is None:
                await _check_trail(site, staged[one], copy)
        source = f"{folder}, taken {manifest.taken_at}" if manifest else str(folder)
        report = await _make_safe(site, [staged.get(one, one) for one in owned(site)], source)
        # All first, so that a restore that is cut off here is not taken for a first start.
        for one in staged:
            files.expect(one.file)
        for one, ready in staged.items():
            ready.file.rename(one.file)
    left_out = tuple(file for file in backups.databases_in(folder) if file not in copies.values())
    return replace(report, files=tuple(one.file for one in staged), left_out=left_out)


async def restore_in_place(site: Site) -> Report:
    """Make safe the databases that were restored by other means, such as pg_restore."""
    for one in owned(site):
        if not await _exists(site, one):
            raise OkayedError(
                f"There is no {one.name} in {one.path or 'that PostgreSQL database'}. Nothing was "
                "changed. Restore it first, and check DATABASE_URL and the settings."
            )
    return await _make_safe(site, owned(site), "in place")


def _refuse_to_overwrite(paths: list[Path]) -> None:
    if present := [f for p in paths for end in ("", "-wal") if Path(f := f"{p}{end}").exists()]:
        raise OkayedError(
            f"Restoring overwrites nothing. Stop okayed and move {listed(present)} away."
        )


async def _check_trail(site: Site, store: OwnedDatabase, copy: Path) -> None:
    """Raise if a backup's audit trail is broken.

    With no manifest, only the trail can show that a row's text has changed.
    """
    async with open_owned(site, store) as database:
        if problems := await database.scan(problems_in_store):
            raise backups.DamagedBackup(copy, problems[0].rstrip("."))


async def _exists(site: Site, one: OwnedDatabase) -> bool:
    if one.path:
        return one.path.exists() and one.path.stat().st_size > 0
    database = connect(
        one.url, folder=site.folder, schema=one.schema, key=one.name, environ=site.environ
    )
    try:
        return await database.read(is_set_up)
    finally:
        await database.close()


async def _make_safe(site: Site, databases: list[OwnedDatabase], source: str) -> Report:
    """Record the restore in each database, so that no write or document number is repeated."""
    store, *shops = databases
    async with open_owned(site, store) as database:
        counts = await database.write_alone(partial(record_restore, source=source, at=site.clock()))
    series = {}
    for one in shops:
        async with open_owned(site, one) as database:
            series[str(one.shop)] = await database.write(shop_restoring.record_restore)
    return Report(counts, series)
