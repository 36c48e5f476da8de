"""An ERPNext target's settings."""

from typing import Self
from urllib.parse import quote

from pydantic import BaseModel, ConfigDict, Field, model_validator

from okayed.adapters.targets.erp.addresses import Address


class ErpnextOptions(BaseModel):
    model_config = ConfigDict(strict=True, extra="forbid", frozen=True)

    url: Address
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
    public_url: Address | None = None
    """Where people's browsers reach okayed, for OAuth."""
    oauth_client: str | None = None
    key_env: dict[str, str] = {}
    """By login, the environment variable that holds its API key."""

    @model_validator(mode="after")
    def _oauth_is_safe(self) -> Self:
        if self.oauth_client and not self.public_url:
            raise ValueError("oauth_client needs public_url beside it")
        if self.public_url and not self.server_script:
            raise ValueError(
                "OAuth needs server_script = true, since only a script makes sure whose sign-in "
                "Frappe grants. Or remove public_url and oauth_client, delete any OAuth Client "
                "called okayed in ERPNext, and let people link by API key"
            )
        return self


def callback_path(target: str) -> str:
    return f"/oauth/{quote(target, safe='')}"
