"""The process that opens a file, so that a bad one can neither stall nor crash the bot.

It is sent `read [ocr]` or `pictures SIDE COUNT`, and then the file.
"""

import io
from importlib.util import find_spec

from okayed.adapters.models.documents.einvoice import read_einvoice
from okayed.adapters.models.documents.jobs import MOST_PICTURED_PAGES, JobResult
from okayed.adapters.models.documents.pages import Pages, UnreadableFile, open_pages
from okayed.bot.buying.invoices.content import Method, SourceFinding
from okayed.bot.buying.invoices.layout import Row, rows_of
from okayed.bot.buying.invoices.parsing import parse
from okayed.bot.processes.serving import receive, send, serve

_OCR_SIDE = 2_400


def read(pages: Pages, *, ocr: bool) -> JobResult:
    words = [pages.words(page) for page in range(len(pages))]
    pictured = [page for page, cells in enumerate(words) if cells is None]
    if len(pictured) > MOST_PICTURED_PAGES:
        raise UnreadableFile(
            f"This PDF has {len(pictured)} scanned pages, and the limit is {MOST_PICTURED_PAGES}. "
            "Send just the pages of one document."
        )
    embedded = next(filter(None, map(read_einvoice, pages.attached_xml())), None)
    if not (embedded or len(pages)):
        raise UnreadableFile(
            "This XML is damaged, or is not an invoice or credit note in UBL or CII. "
            "Ask the supplier for a Peppol or XRechnung file, or for a PDF."
        )
    findings = [SourceFinding(Method.E_INVOICE, embedded)] if embedded else []
    rows: list[Row] = []
    for page, cells in enumerate(words):
        if cells is not None:
            rows += rows_of(cells, page=page, join_words=True)
        elif ocr:
            from okayed.adapters.models.documents.ocr import read_page

            cells = read_page(pages.picture(page, side=_OCR_SIDE))
            rows += rows_of(cells, page=page, join_words=False)
    unread = [] if ocr else [page + 1 for page in pictured]
    if len(unread) < len(pages):
        findings.append(parse(rows, Method.OCR if ocr and pictured else Method.PDF_TEXT))
    return JobResult(pages=len(pages), findings=findings, unread_pages=unread)


def draw(pages: Pages, *, side: int, count: int) -> JobResult:
    pictures = []
    for page in range(min(len(pages), count)):
        pages.picture(page, side=side).save(jpeg := io.BytesIO(), "JPEG", quality=80)
        pictures.append(jpeg.getvalue())
    return JobResult(pages=len(pages), pictures=pictures)


def work(command: bytes) -> None:
    job, *arguments = command.decode().split()
    try:
        pages = open_pages(receive())
        if job == "pictures":
            report = draw(pages, side=int(arguments[0]), count=int(arguments[1]))
        else:
            installed = all(map(find_spec, ("rapidocr", "onnxruntime")))
            report = read(pages, ocr=installed and arguments == ["ocr"])
    except UnreadableFile as error:
        report = JobResult(refusal=str(error))
    except Exception as error:
        report = JobResult(fault=type(error).__name__)
    send(report.model_dump_json().encode())


if __name__ == "__main__":
    serve(work)
