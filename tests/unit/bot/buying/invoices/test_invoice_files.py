"""Real files through the worker process: formats, limits, and sources that check each other."""

import asyncio
import base64
import io
import json
from dataclasses import replace
from decimal import Decimal
from importlib.util import find_spec

import pytest
from click.testing import CliRunner
from PIL import Image

from okayed.adapters.models.anthropic import open_model
from okayed.adapters.models.documents import worker
from okayed.adapters.models.documents.pages import open_pages
from okayed.adapters.models.documents.reader import Documents
from okayed.bot.buying.invoices.checking import conclude
from okayed.bot.buying.invoices.content import Method
from okayed.bot.cli import okayed
from okayed.bot.domain import limits
from okayed.bot.domain.files import Original
from okayed.bot.domain.refusals import Cause
from okayed.bot.main.capture import open_document_reader
from tests.benchmarks import invoices as benchmark
from tests.support.invoices import IBAN, Paper, invented, pdf_of, scanned, stapled, with_attachment
from tests.support.model import model_double

needs_ocr = pytest.mark.skipif(not find_spec("rapidocr"), reason="the ocr extra is not installed")
PAPER = Paper(order="PO-00007")


def sent(content):
    return Original("file", "application/octet-stream", content)


def read_here(pdf):
    """Without the wait for a process."""
    return conclude(worker.read(open_pages(pdf), ocr=False).findings)


def picture(size, form, *, mode="RGB", color="white", **options):
    Image.new(mode, size, color).save(saved := io.BytesIO(), form, **options)
    return saved.getvalue()


def transcript(paper, **changes):
    lines = [
        {"description": name, "code": code, "quantity": str(count), "unit_price": price}
        | {"amount": str(amount), "discounted": False}
        for (code, name, count, price), amount in zip(paper.lines, paper.amounts, strict=True)
    ]
    plain = ("kind", "supplier", "number", "date", "currency", "order", "tax", "total")
    answer = {field: str(getattr(paper, field)) for field in plain}
    answer |= {"lines": lines, "adjustments": [], "date_is_ambiguous": False}
    answer |= {"other_orders": [], "due_on": "", "terms": "", "paid": ""}
    return json.dumps(answer | changes)


@pytest.fixture
async def seeing():
    """A model's double, and a reader that has only that to read pictures with."""
    async with model_double() as double, open_model(double.env) as model:
        yield double, Documents(model, ocr=False)


@pytest.mark.parametrize("seed", range(30))
def test_documents_in_any_language_and_layout_are_read_without_a_warning(seed):
    paper = invented(seed)
    sign = -1 if paper.kind == "credit note" else 1

    reading = read_here(paper.pdf())

    for field in ("kind", "supplier", "number", "date", "order"):
        assert getattr(reading, field) == getattr(paper, field)
    assert [(line.code, line.description, sign * line.quantity) for line in reading.lines] == [
        line[:3] for line in paper.lines
    ]
    assert reading.warnings == ()
    assert IBAN[:9] not in repr(reading)
    if paper.kind != "delivery note":
        assert (reading.tax, reading.total) == (sign * paper.tax, sign * paper.total)
        assert sum(line.amount for line in reading.net_lines()) + reading.tax == reading.total


async def test_other_peoples_pdfs_meet_the_targets(outside_data):
    tally = await benchmark.score(benchmark.files("*.pdf"))

    assert tally["total", True] == 8
    assert list(benchmark.misses(tally)) == []


def test_two_invoices_in_one_file_block_and_a_second_copy_does_not():
    two = read_here(stapled(PAPER.pdf(), replace(PAPER, number="3412").pdf()))
    copied = read_here(stapled(PAPER.pdf(), PAPER.pdf()))

    assert two.blockers == ("This file seems to hold 3411 and 3412. Send each on its own.",)
    assert (copied.total, len(copied.lines), copied.warnings) == (PAPER.total, 2, ())


async def test_a_scanned_page_that_nothing_can_read_is_named():
    mixed = sent(stapled(PAPER.pdf(), scanned(PAPER.pdf())))

    reading = await Documents(None, ocr=False).read(mixed, use_model=False)

    assert reading.warnings == ("Scanned pages were not read: 2.",)


def test_embedded_data_leads_and_is_checked_against_the_page():
    reading = read_here(with_attachment(PAPER.pdf(), PAPER.xml()))

    assert reading.sources == (Method.E_INVOICE, Method.PDF_TEXT)
    assert (reading.total, reading.order, reading.warnings) == (PAPER.total, "PO-00007", ())


def test_each_figure_on_which_the_data_and_the_page_differ_blocks():
    other = replace(PAPER, lines=[("OAT-1", "Oat milk 1L", 42, "1.10"), PAPER.lines[1]])

    reading = read_here(with_attachment(PAPER.pdf(), other.xml()))

    assert reading.blockers == tuple(
        f"{what} is {data} by the e-invoice data, but {page} by the PDF's text."
        for what, data, page in [
            ("The total", "80.94", "57.18"),
            ("The tax", "13.49", "9.53"),
            ("Line 1's quantity", "42", "24"),
            ("Line 1's amount", "46.20", "26.40"),
        ]
    )


@pytest.mark.parametrize(
    "xml",
    [
        b"<a",
        b"<notes/>",
        b'<!DOCTYPE a [<!ENTITY b "c">]><a>&b;</a>',
        b'<?xml version="1.0" encoding="Shift_JIS"?><a/>',
        b'<?xml version="1.0" encoding="ANSI"?><a/>',
    ],
)
def test_an_attachment_that_is_no_e_invoice_is_passed_over(xml):
    reading = read_here(with_attachment(PAPER.pdf(), xml))

    assert (reading.sources, reading.total) == ((Method.PDF_TEXT,), PAPER.total)


@pytest.mark.parametrize(
    ("make", "reason"),
    [
        (lambda: b"", "empty"),
        (lambda: bytes(limits.ATTACHMENT_BYTES + 1), "limit of 25 MB"),
        (lambda: picture((9000, 8000), "PNG", mode="1"), "limit of 64 megapixels"),
        (lambda: pdf_of([[]] * 51), "51 pages, and the limit is 50"),
        (lambda: pdf_of([[]], locked=True), "locked"),
        (lambda: PAPER.pdf()[:200], "damaged"),
        (lambda: picture((900, 900), "JPEG")[:2000], "damaged"),
        (lambda: b"sku,quantity\n", "not a PDF, JPEG, PNG, WebP or HEIC"),
    ],
)
async def test_an_unfit_file_is_refused_and_never_reaches_the_model(seeing, make, reason):
    double, reader = seeing

    refusal = await reader.read(sent(make()), use_model=True)

    assert reason in refusal.reason
    assert double.requests == []


async def test_a_file_that_takes_too_long_is_refused():
    refusal = await Documents(None, seconds=0.01).read(PAPER.original(), use_model=False)

    assert "took too long" in refusal.reason


async def test_a_photo_with_nothing_to_read_it_says_how_to_get_something(seeing):
    double, reader = seeing

    refusal = await reader.read(sent(picture((90, 90), "JPEG")), use_model=False)

    assert "okayed[ocr]" in refusal.reason and "ANTHROPIC_API_KEY" in refusal.reason
    assert double.requests == []


async def test_text_that_leaves_no_doubt_is_not_sent_to_the_model(seeing):
    double, reader = seeing

    reading = await reader.read(PAPER.original(), use_model=True)

    assert (reading.total, double.requests) == (PAPER.total, [])


async def test_the_model_is_shown_an_upright_jpeg_and_given_no_tools(seeing):
    double, reader = seeing
    double.say(transcript(PAPER))
    exif = Image.Exif()
    exif[0x0112] = 6  # The camera was on its side.

    reading = await reader.read(sent(picture((4000, 3000), "JPEG", exif=exif)), use_model=True)

    [request] = double.requests
    shown = Image.open(
        io.BytesIO(base64.b64decode(request["messages"][0]["content"][0]["source"]["data"]))
    )
    assert (shown.format, shown.size, dict(shown.getexif())) == ("JPEG", (1500, 2000), {})
    assert "tools" not in request
    assert (reading.sources, reading.total, reading.warnings) == ((Method.MODEL,), PAPER.total, ())
    assert len(double.requests) == 1


async def test_a_model_that_mends_a_wrong_total_is_caught_by_the_text(seeing):
    double, reader = seeing
    double.say(transcript(PAPER))
    misprinted = replace(PAPER, printed_total=Decimal("75.18"))

    reading = await reader.read(misprinted.original(), use_model=True)

    assert reading.blockers == ("The total is 57.18 by the model, but 75.18 by the PDF's text.",)


async def test_a_models_answer_that_is_no_number_is_unread(seeing):
    double, reader = seeing
    double.say(transcript(PAPER, total="NaN", date="2026-02-30"))

    reading = await reader.read(sent(picture((90, 90), "PNG")), use_model=True)

    assert reading.blockers == ("The date could not be read.", "The total could not be read.")


async def test_when_the_model_is_down_text_is_still_read_and_a_photo_is_refused(seeing):
    double, reader = seeing
    double.fail(401)
    double.fail(401)
    misprinted = replace(PAPER, printed_total=Decimal("75.18"))

    reading = await reader.read(misprinted.original(), use_model=True)
    refusal = await reader.read(sent(picture((90, 90), "WEBP")), use_model=True)

    assert reading.total == Decimal("75.18") and "did not check" in reading.warnings[-1]
    assert refusal.cause is Cause.UNAVAILABLE


@needs_ocr
async def test_a_skewed_upside_down_photo_is_read():
    reading = await open_document_reader(None).read(sent(PAPER.photo(skew=186)), use_model=True)

    assert (reading.sources, reading.number, reading.date) == ((Method.OCR,), "3411", PAPER.date)
    assert [line.amount for line in reading.lines] == PAPER.amounts
    assert (reading.total, reading.warnings) == (PAPER.total, ())


@needs_ocr
async def test_ocr_checks_the_model_on_a_scan():
    async with model_double() as double, open_model(double.env) as model:
        double.say(transcript(replace(PAPER, rate=5)))
        reading = await open_document_reader(model).read(sent(scanned(PAPER.pdf())), use_model=True)

    assert reading.sources == (Method.MODEL, Method.OCR)
    assert reading.blockers == (
        "The total is 50.03 by the model, but 57.18 by OCR.",
        "The tax is 2.38 by the model, but 9.53 by OCR.",
    )


@pytest.mark.parametrize(
    ("mode", "color", "shade"), [("RGBA", (0, 0, 0, 0), 255), ("I;16", 32768, 128), ("1", 0, 0)]
)
def test_clear_and_deep_pictures_keep_their_shades(mode, color, shade):
    pages = open_pages(picture((9, 9), "PNG", mode=mode, color=color))

    assert pages.picture(0, side=9).getpixel((4, 4)) == (shade,) * 3


async def test_a_heic_photo_opens():
    heif = pytest.importorskip("pillow_heif", reason="the heic extra is not installed")
    heif.from_pillow(Image.new("RGB", (128, 64))).save(saved := io.BytesIO())

    [jpeg] = await open_document_reader(None).pictures(sent(saved.getvalue()))

    assert Image.open(io.BytesIO(jpeg)).size == (128, 64)


async def test_pictures_are_small_jpegs_of_the_first_pages_or_none():
    reader = open_document_reader(None)

    pages, broken = await asyncio.gather(
        reader.pictures(sent(pdf_of([[]] * 7))), reader.pictures(sent(b"%PDF-"))
    )

    opened = [Image.open(io.BytesIO(page)) for page in pages]
    assert [(page.format, max(page.size) <= 1100) for page in opened] == [("JPEG", True)] * 5
    assert broken == ()


@pytest.fixture
def capture(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(content, *options):
        (tmp_path / "bill.pdf").write_bytes(content)
        result = CliRunner().invoke(okayed(), ["capture", "bill.pdf", *options])
        assert [path.name for path in tmp_path.iterdir()] == ["bill.pdf"]
        return result

    return run


def test_capture_prints_json_with_no_settings_and_stores_nothing(capture):
    result = capture(Paper(kind="credit note", lines=PAPER.lines[:1]).pdf(), "--json")

    printed = json.loads(result.stdout)
    expected = {"supplier": "Oakfield Dairy Ltd", "number": "3411", "date": "2026-03-17"}
    expected |= {"currency": "GBP", "tax": "-5.28", "total": "-31.68", "warnings": []}
    line = {"description": "Oat milk 1L", "quantity": "-24", "unit_price": "1.10"}
    assert printed.items() >= expected.items()
    assert printed["lines"][0].items() >= (line | {"amount": "-26.40"}).items()


def test_capture_exits_0_when_it_only_warns(capture):
    result = capture(Paper(printed_total=Decimal(99)).pdf())

    assert result.exit_code == 0
    assert "Oat milk 1L" in result.stdout and "Needs an edit: The lines come to" in result.stdout


def test_capture_gives_a_refusal_on_standard_error(capture):
    result = capture(b"hello", "--json")

    assert (result.exit_code, result.stdout) == (1, "")
    assert "not a PDF" in result.stderr
