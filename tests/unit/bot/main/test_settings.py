"""A bad setting stops the start, with its key named."""

import pytest

from okayed.bot.domain.errors import OkayedError
from okayed.bot.main.bot import open_bot
from okayed.bot.main.server import serving
from okayed.bot.main.site import Site

SHOP = '[targets.shop]\nkind = "shop"\n'
RULE = '[[rules]]\noperation = "shop.purchase_order"\n'
SWEEP = '[sweeps.s]\nkind = "low-stock"\nrun_as = "shop:viewer"\n'
PROMOTION = (
    '[[promotions]]\nowner = "shop:m"\nmax_amount = 1\ndaily_amount = 1\nexpires = 2030-01-01\n'
)


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("", "targets: is required"),
        ("timezone = ", "Invalid value"),
        (f'timezone = "Mars/Olympus"\n{SHOP}', "timezone"),
        (f'timezoen = "UTC"\n{SHOP}', "timezoen: is not a known key"),
        ('[targets.shop]\nkind = "shoppe"', "targets.shop.kind"),
        (f'{SHOP}curency = "GBP"', "targets.shop.curency"),
        (f'{SHOP}[channels.c]\nid = "slak:T:C"\naudience = "shop:clerk"', "slack:TEAM:CHANNEL"),
        (f'{SHOP}[channels.c]\nid = "C1"\naudience = "shop:clerk"', "channels.c.id"),
        (f'{SHOP}[channels.c]\nid = "slack:T:C"\naudience = "clerk"', "channels.c.audience"),
        (f'{SHOP}[channels.c]\nid = "slack:T:C"\naudience = "erp:x"', "channels.c.audience"),
        (f'{SHOP}{SWEEP}post_to = "nowhere"', "sweeps.s.post_to"),
        (f'{SHOP}{SWEEP}at = "1-5 07:00"', "sweeps.s.at"),
        (f'{SHOP}{SWEEP}at = "mon 25:00"', "sweeps.s.at"),
        (f'{SHOP}{SWEEP}at = "mon 07:00"', "post_to is required"),
        (f"{SHOP}{SWEEP}fill_rate = 95", "sweeps.s.fill_rate"),
        (
            f'{SHOP}[[rules]]\noperation = "shop.purchase_ordr"\napprovals = 2',
            r"rules\[0\].operation",
        ),
        (f"{SHOP}{RULE}above = 5", "say what it requires"),
        (f'{SHOP}{RULE}above = 5\napprovals = 2\ncurrency = "GPB"', r"rules\[0\].currency"),
        (f"{SHOP}{RULE}aprovals = 2", r"rules\[0\].aprovals"),
        (f"{SHOP}{RULE}approvals = 0", r"rules\[0\].approvals"),
        (f"{SHOP}{RULE}approvals = true", r"rules\[0\].approvals"),
        (f'{SHOP}{RULE}above = "5,000"', r"rules\[0\].above"),
        (f'{SHOP}{RULE}above = "nan"', r"rules\[0\].above"),
        (f'{SHOP}{RULE}approvals = 2\napprovers = ["shop:m"]', "approvers names fewer"),
        (
            f"{SHOP}{RULE}above = 1\napprovals = 3\n{RULE}above = 9\napprovals = 2",
            r"rules\[1\].approvals",
        ),
        (f'{SHOP}{PROMOTION}operation = "shop.submit_order"', "only a reversible draft"),
        (f'{SHOP}[rates]\n"GBP/EUR" = 0', "rates.GBP/EUR"),
    ],
)
async def test_a_mistake_is_named(tmp_path, text, named):
    (tmp_path / "okayed.toml").write_text(text)

    with pytest.raises(OkayedError, match=named):
        async with open_bot(Site.load(tmp_path / "okayed.toml", {})):
            pass


ABSURD = {
    "nested lists": ("x = " + "[" * 5000 + "]" * 5000, "at most 32 deep"),
    "nested tables": ("x = " + "{a = " * 5000 + "1" + "}" * 5000, "at most 32 deep"),
    "nested in a target": (SHOP + "url = " + "[" * 40 + "]" * 40, "at most 32 deep"),
    "dotted key": ("a." * 2000 + "a = 1", "at most 32 deep"),
    "dotted heading": ("[" + '"a" . ' * 2000 + "a]", "at most 32 deep"),
    "long file": (SHOP + "# padding\n" * 200_000, "at most 1,000,000 characters"),
    "long number": ("expire_days = " + "9" * 5000, "digits"),
    "long hexadecimal": (f"messages_per_minute = 0x{'f' * 5000}\n{SHOP}", "too large"),
    "large count": (f"{SHOP}{RULE}approvals = {2**62}", r"rules\[0\].approvals"),
    "large amount": (f'{SHOP}{RULE}approvals = 2\nabove = "1e999999"', "at most 30 digits"),
    "small rate": (f'{SHOP}[rates]\n"GBP/EUR" = "1e-999999"', "at most 30 digits"),
    "many rules": (SHOP + f"{RULE}approvals = 2\n" * 1001, "rules: .*1,?000"),
    "long key": (f"{'k' * 100_000} = 1\n{SHOP}", "kkk"),
    "long time zone": (f'timezone = "{"z" * 100_000}"\n{SHOP}', "too long|timezone"),
}


@pytest.mark.parametrize("kind", ABSURD)
def test_absurd_settings_get_a_short_refusal(tmp_path, kind):
    text, named = ABSURD[kind]
    (tmp_path / "okayed.toml").write_text(text)

    with pytest.raises(OkayedError, match=named) as refusal:
        Site.load(tmp_path / "okayed.toml", {})

    assert len(str(refusal.value)) < 1500


def test_settings_saved_on_windows_read_the_same(tmp_path):
    (tmp_path / "okayed.toml").write_text(SHOP, "utf-8-sig", newline="\r\n")

    assert list(Site.load(tmp_path / "okayed.toml", {}).settings.targets) == ["shop"]


def test_a_bad_variable_is_named(tmp_path):
    (tmp_path / "okayed.toml").write_text(SHOP)

    with pytest.raises(OkayedError, match="PORT"):
        Site.load(tmp_path / "okayed.toml", {"PORT": "eighty"})


async def test_a_misspelt_approver_stops_the_server(tmp_path):
    (tmp_path / "okayed.toml").write_text(f'{SHOP}{RULE}approvers = ["shop:mnaager"]')

    with pytest.raises(OkayedError, match=r"rules\[0\].approvers.*mnaager"):
        async with serving(Site.load(tmp_path / "okayed.toml", {"PORT": "0"})):
            pass


@pytest.mark.parametrize("password", ["se#cret", "se/cret", "se?cret", "se@cret"])
async def test_a_broken_url_is_named_without_its_password(tmp_path, password):
    (tmp_path / "okayed.toml").write_text(SHOP)
    site = Site.load(
        tmp_path / "okayed.toml", {"DATABASE_URL": f"postgres://me:{password}@localhost/db"}
    )

    with pytest.raises(OkayedError, match=r"^DATABASE_URL is not a valid URL. Percent-encode"):
        async with open_bot(site):
            pass
