"""A file's pages, as words and as pictures, within the stated limits."""

import codecs
import io
import warnings
from functools import cached_property
from importlib.util import find_spec
from typing import Protocol

import pdfplumber
import pypdfium2
from pdfplumber.pdf import PDF
from pdfplumber.utils.text import extract_words
from PIL import Image, ImageOps, UnidentifiedImageError

from okayed.bot.buying.invoices.layout import Cell

MOST_PIXELS = 64_000_000
MOST_PAGES = 50
_MOST_XML_BYTES = 10 * 1024 * 1024
# A scan may carry a stamp or a page number as text.
_FEWEST_WORDS = 12
_HEIC_BRANDS = (b"heic", b"heix", b"hevc", b"heim", b"heis", b"mif1", b"msf1")


class UnreadableFile(Exception):
    """Says why, and what to send instead."""


class Pages(Protocol):
    def __len__(self) -> int: ...

    def words(self, page: int) -> list[Cell] | None:
        """None when the page has to be read as a picture."""

    def picture(self, page: int, *, side: int) -> Image.Image:
        """In RGB, at most `side` pixels each way."""

    def attached_xml(self) -> list[bytes]: ...


def open_pages(content: bytes) -> Pages:
    start = content[:1024].removeprefix(codecs.BOM_UTF8).lstrip()
    if start.startswith((b"<", codecs.BOM_UTF16_LE + b"<", codecs.BOM_UTF16_BE + b"\0<")):
        return _Xml(content)
    return _Pdf(content) if b"%PDF-" in start else _Photo(content)


class _Xml:
    """An e-invoice sent on its own, which is data with no pages."""

    def __init__(self, content: bytes) -> None:
        self._content = content

    def __len__(self) -> int:
        return 0

    def words(self, page: int) -> None:
        raise IndexError(page)

    def picture(self, page: int, *, side: int) -> Image.Image:
        raise IndexError(page)

    def attached_xml(self) -> list[bytes]:
        return [self._content]


class _Pdf:
    def __init__(self, content: bytes) -> None:
        self._content = content
        try:
            self._document = pypdfium2.PdfDocument(content)
        except pypdfium2.PdfiumError as error:
            if error.err_code == pypdfium2.raw.FPDF_ERR_PASSWORD:
                raise UnreadableFile("This PDF is locked. Send a copy with no password.") from None
            raise UnreadableFile(
                "This PDF is damaged. Save it again and send the new copy."
            ) from None
        if len(self) > MOST_PAGES:
            raise UnreadableFile(
                f"This PDF has {len(self):,} pages, and the limit is {MOST_PAGES}. "
                "Send just the pages of one document."
            )

    def __len__(self) -> int:
        return len(self._document)

    @cached_property
    def _text(self) -> PDF:
        return pdfplumber.open(io.BytesIO(self._content))

    def words(self, page: int) -> list[Cell] | None:
        sheet = self._text.pages[page]
        # Gaps part the words, since some PDFs print spaces over letters. Bold may be printed twice.
        letters = {
            (char["text"], round(char["x0"]), round(char["top"])): char
            for char in sheet.chars
            if char["upright"] and char["text"].strip() and not char["text"].startswith("(cid:")
        }
        words = extract_words(list(letters.values()), x_tolerance_ratio=0.14)
        drawn = bool(sheet.images or sheet.curves or len(sheet.chars) > 4 * len(letters))
        sheet.close()
        if len(words) < _FEWEST_WORDS and drawn:
            return None
        return [
            Cell(w["text"], w["x0"], w["x1"], (w["top"] + w["bottom"]) / 2, w["bottom"] - w["top"])
            for w in words
        ]

    def picture(self, page: int, *, side: int) -> Image.Image:
        sheet = self._document[page]
        picture: Image.Image = sheet.render(scale=(side - 1) / max(sheet.get_size())).to_pil()
        return picture.convert("RGB")

    def attached_xml(self) -> list[bytes]:
        attachments = map(self._document.get_attachment, range(self._document.count_attachments()))
        found = (each.get_data() for each in attachments if each.get_name().lower().endswith("xml"))
        return [bytes(data) for data in found if len(data) <= _MOST_XML_BYTES]


class _Photo:
    def __init__(self, content: bytes) -> None:
        formats = ["JPEG", "PNG", "WEBP"]
        if content[4:8] == b"ftyp" and content[8:12] in _HEIC_BRANDS:
            formats = [_heic_format()]
        Image.MAX_IMAGE_PIXELS = MOST_PIXELS
        try:
            with warnings.catch_warnings(action="error", category=Image.DecompressionBombWarning):
                self._image = Image.open(io.BytesIO(content), formats=formats)
        except (Image.DecompressionBombWarning, Image.DecompressionBombError):
            raise UnreadableFile(
                f"This picture is over the limit of {MOST_PIXELS // 10**6} megapixels. "
                "Send a smaller copy."
            ) from None
        except UnidentifiedImageError:
            raise UnreadableFile(
                "This file is not a PDF, JPEG, PNG, WebP or HEIC, nor an e-invoice's XML. "
                "Send the document as one of them."
            ) from None

    def __len__(self) -> int:
        return 1

    def words(self, page: int) -> None:
        return None

    def picture(self, page: int, *, side: int) -> Image.Image:
        image: Image.Image = self._image
        if image.mode == "I;16":  # Converting would clip a scanner's deep greys to white.
            image = image.point(lambda grey: grey / 256).convert("L")
        elif image.mode in ("1", "P"):  # These shrink without smoothing.
            image = image.convert("RGBA" if image.mode == "P" else "L")
        image.thumbnail((side, side))
        upright = ImageOps.exif_transpose(image).convert("RGBA")
        return Image.alpha_composite(Image.new("RGBA", upright.size, "white"), upright).convert(
            "RGB"
        )

    def attached_xml(self) -> list[bytes]:
        return []


def _heic_format() -> str:
    if not find_spec("pillow_heif"):
        raise UnreadableFile(
            "HEIC photos cannot be opened here. Send a JPEG, "
            "or ask the operator to install okayed[heic]."
        )
    import pillow_heif

    pillow_heif.register_heif_opener()
    return "HEIF"
