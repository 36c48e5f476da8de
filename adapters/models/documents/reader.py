"""The document reader: local sources in a worker process, then the model if they fall short."""

import logging
from dataclasses import replace

from okayed.adapters.models.documents.jobs import MOST_PICTURED_PAGES, JobResult
from okayed.adapters.models.documents.vision import INSTRUCTIONS, Transcript, content_of
from okayed.bot.buying.invoices.checking import conclude
from okayed.bot.buying.invoices.content import Doubt, Method, SourceFinding
from okayed.bot.buying.invoices.reading import Reading
from okayed.bot.domain import limits
from okayed.bot.domain.files import Original
from okayed.bot.domain.refusals import Cause, Refusal
from okayed.bot.domain.wording import listed
from okayed.bot.ports.model import Failure, Model
from okayed.bot.processes.pool import WorkerDied, WorkerPool

log = logging.getLogger(__name__)

WORKER_SECONDS = 180.0
"""Time for the most scanned pages allowed, on a slow machine."""
_WORKERS = 2  # Each may take most of a gigabyte.
# Well above the most that a page needs, since libraries reserve far more than they touch.
_MOST_MEMORY = 3 * 1024**3
_MODEL_SIDE = 2_000  # Providers refuse larger pictures when there are many.
_DIALOG_SIDE = 1_100
_DIALOG_PAGES = 5
_DAMAGED = "This file could not be read. It may be damaged: send a new copy."
_NO_EYES = (
    "Photos and scans cannot be read here without OCR or a model. Send the supplier's own PDF, "
    "or ask the operator to install okayed[ocr] or to set ANTHROPIC_API_KEY."
)


class Documents:
    def __init__(
        self, model: Model | None, *, ocr: bool = True, seconds: float = WORKER_SECONDS
    ) -> None:
        """`ocr` takes effect only where the extra is installed."""
        self._model = model
        self._read_job = ("read", "ocr") if ocr else ("read",)
        self._workers = WorkerPool(
            f"{__package__}.worker", at_once=_WORKERS, seconds=seconds, memory=_MOST_MEMORY
        )

    async def read(self, original: Original, *, use_model: bool) -> Reading | Refusal:
        report = await self._work(original, *self._read_job)
        if report.refusal:
            return Refusal(report.refusal)
        local = _local_reading(report)
        if not (self._model and use_model and report.pages) or _is_settled(local):
            return local
        answer = await self._look(self._model, original, pages=report.pages)
        if isinstance(answer, SourceFinding):
            # Text that lacks some pages would dispute every figure on them.
            others = [] if report.unread_pages else report.findings
            return conclude([*others, answer])
        if isinstance(local, Refusal):
            return Refusal(answer, Cause.UNAVAILABLE)
        note = Doubt("total", f"The model did not check this reading. {answer}", blocks=False)
        return replace(local, doubts=(*local.doubts, note))

    async def pictures(self, original: Original) -> tuple[bytes, ...]:
        report = await self._work(original, "pictures", str(_DIALOG_SIDE), str(_DIALOG_PAGES))
        return tuple(report.pictures)

    async def _look(self, model: Model, original: Original, *, pages: int) -> SourceFinding | str:
        """What the model sees, or why it saw nothing."""
        if pages > MOST_PICTURED_PAGES:
            return f"The model is shown at most {MOST_PICTURED_PAGES} pages."
        drawn = await self._work(original, "pictures", str(_MODEL_SIDE), str(pages))
        if drawn.refusal:
            return drawn.refusal
        answer = await model.extract(INSTRUCTIONS, drawn.pictures, Transcript)
        if isinstance(answer, Failure):
            return answer.text
        return SourceFinding(Method.MODEL, content_of(answer.value))

    async def _work(self, original: Original, *job: str) -> JobResult:
        if not original.content:
            return JobResult(refusal="This file is empty. Send it again.")
        if len(original.content) > limits.ATTACHMENT_BYTES:
            most = limits.ATTACHMENT_BYTES // 2**20
            return JobResult(
                refusal=f"This file is over the limit of {most} MB. Send a smaller copy."
            )
        try:
            async with self._workers.worker() as worker:
                await worker.send(" ".join(job).encode())
                await worker.send(original.content)
                report = JobResult.model_validate_json(await worker.receive())
        except WorkerDied:
            report = JobResult(fault="no reply")
        except TimeoutError:
            return JobResult(
                refusal="This file took too long to read. Send fewer pages, or a photo."
            )
        if report.fault:
            log.warning("the document worker failed with %s", report.fault)
            return JobResult(refusal=_DAMAGED)
        return report


def _local_reading(report: JobResult) -> Reading | Refusal:
    reading = conclude(report.findings)
    if not report.unread_pages:
        return reading
    if isinstance(reading, Refusal):
        return Refusal(_NO_EYES, Cause.UNAVAILABLE)
    pages = listed([str(page) for page in report.unread_pages])
    note = Doubt("lines", f"Scanned pages were not read: {pages}.", not reading.reconciliation)
    return replace(reading, doubts=(*reading.doubts, note))


def _is_settled(reading: Reading | Refusal) -> bool:
    """Exact sources that leave no doubt need no second opinion. OCR always does."""
    if isinstance(reading, Refusal):
        return False
    first = reading.sources[0]
    embedded = first is Method.E_INVOICE and bool(reading.lines)
    return embedded or (first is Method.PDF_TEXT and not reading.doubts)
