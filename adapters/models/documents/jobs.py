"""What the bot and its worker process say to each other, as JSON."""

from pydantic import BaseModel, ConfigDict

from okayed.bot.buying.invoices.content import SourceFinding

MOST_PICTURED_PAGES = 20


class JobResult(BaseModel):
    model_config = ConfigDict(ser_json_bytes="base64", val_json_bytes="base64")

    refusal: str = ""
    fault: str = ""
    """The kind of exception. Its message may quote the document, so that stays out of the log."""
    pages: int = 0
    findings: list[SourceFinding] = []
    unread_pages: list[int] = []
    """Counted from 1: those that are pictures, when there is no OCR."""
    pictures: list[bytes] = []
