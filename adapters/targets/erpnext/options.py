"""An ERPNext target's settings."""

from urllib.parse import quote, urlsplit

from pydantic import BaseModel, ConfigDict, Field, field_validator


class Options(BaseModel):
    model_config = ConfigDict(strict=True, extra="forbid", frozen=True)

    url: str
    company: str = Field(min_length=1)
    currency: str = Field(pattern="^[A-Z]{3}$")
    server_script: bool = False
    warehouse: str | None = None
    """For items that have no default warehouse."""
    price_list: str | None = None
    """Without one, an item costs what it did on the supplier's last submitted order."""
    tax_account: str | None = None
    expense_account: str | None = None
    """For invoice lines that name no item."""
    public_url: str | None = None
    """Where people's browsers reach okayed, for OAuth."""
    oauth_client: str | None = None
    key_env: dict[str, str] = {}
    """By login, the environment variable that holds its API key."""

    @field_validator("url", "public_url")
    @classmethod
    def _encrypted(cls, url: str) -> str:
        parts = urlsplit(url)
        host = parts.hostname or ""
        local = host in ("localhost", "127.0.0.1", "::1") or host.endswith(".localhost")
        if not host or not (parts.scheme == "https" or (parts.scheme == "http" and local)):
            raise ValueError("must start with https://, since credentials travel to it")
        if parts.username or parts.query or parts.fragment:
            raise ValueError("must be the bare address, such as https://erp.example.com")
        return url.rstrip("/")


def callback_path(target: str) -> str:
    return f"/oauth/{quote(target, safe='')}"
