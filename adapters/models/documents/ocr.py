"""Local OCR of one page, whichever way up and however skewed. Needs the `ocr` extra."""

import os
from functools import cache
from importlib.resources import files
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageOps

from okayed.bot.buying.invoices.layout import Cell

Boxes = NDArray[np.float64]
"""Four corners to a box, clockwise from where its text starts at the top."""

# Finding text takes time and memory by the pixel; reading it then uses the full picture.
_SEARCH_PIXELS = 1_500_000
_SEARCH_SIDE = 3_200
_LEAST_CONFIDENCE = 0.5
_BOXES_THAT_VOTE = 12


def read_page(page: Image.Image) -> list[Cell]:
    boxes = _find_text(page)
    if _is_sideways(boxes):  # Search again, since lone digits are overlooked on their sides.
        page = page.transpose(Image.Transpose.ROTATE_90)
        boxes = _find_text(page)
    if not len(boxes):
        return []
    if _is_upside_down(page, boxes):
        boxes = np.roll(boxes, 2, axis=1)
    read = _engine().recognize_txt([_cut_out(page, box) for box in boxes])
    return [
        Cell(text.strip(), *map(float, place))
        for text, score, place in zip(read.txts, read.scores, _straightened(boxes), strict=True)
        if text.strip() and score >= _LEAST_CONFIDENCE
    ]


@cache
def _engine() -> Any:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # Read when onnxruntime is imported.
    from rapidocr import RapidOCR

    return RapidOCR(
        params={
            # Given none, rapidocr would download whatever model it misses.
            "Det.session": _session("PP-OCRv6_det_small.onnx"),
            "Rec.session": _session("PP-OCRv6_rec_small.onnx"),
            "Cls.session": _session("ch_ppocr_mobile_v2.0_cls_mobile.onnx"),
            "Det.limit_side_len": 32,
            "Det.thresh": 0.2,  # Lower than usual, to find a quantity that stands alone.
            "Det.box_thresh": 0.3,
            "Rec.rec_img_shape": [3, 48, 64],  # Short cells need no padding to a long line.
            "Rec.rec_batch_num": 1,
            "Global.use_vertical_padding": False,
            "Global.log_level": "critical",
        }
    )


def _session(model: str) -> Any:
    """One of the models that come with rapidocr, wrapped as its settings need."""
    import omegaconf
    import onnxruntime

    options, cores = onnxruntime.SessionOptions(), os.cpu_count() or 1
    options.intra_op_num_threads = int(os.environ.get("OMP_NUM_THREADS") or min(cores, 4))
    options.enable_cpu_mem_arena = False  # It would keep the most that any page has needed.
    # Threads that spin while they wait take a third more CPU, which the bot's own work needs.
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    path = str(files("rapidocr") / "models" / model)
    session = onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])
    return omegaconf.AnyNode(session, flags={"allow_objects": True})


def _find_text(page: Image.Image) -> Boxes:
    scale = min((_SEARCH_PIXELS / (page.width * page.height)) ** 0.5, _SEARCH_SIDE / max(page.size))
    size = (max(round(page.width * scale), 32), max(round(page.height * scale), 32))
    small = ImageOps.autocontrast(page.resize(size), preserve_tone=True)
    found = _engine()(small, use_det=True, use_cls=False, use_rec=False)
    boxes = getattr(found, "boxes", None)
    stretch = np.divide(page.size, size)
    return np.empty((0, 4, 2)) if boxes is None else np.asarray(boxes, dtype=float) * stretch


def _sides(boxes: Boxes) -> tuple[Boxes, Boxes]:
    """Each box's width and height."""
    across, down = boxes[..., 1, :] - boxes[..., 0, :], boxes[..., 3, :] - boxes[..., 0, :]
    return np.linalg.norm(across, axis=-1), np.linalg.norm(down, axis=-1)


def _is_sideways(boxes: Boxes) -> bool:
    widths, heights = _sides(boxes)
    return bool(heights.sum() > widths.sum())


def _is_upside_down(page: Image.Image, boxes: Boxes) -> bool:
    widest = boxes[np.argsort(-_sides(boxes)[0])[:_BOXES_THAT_VOTE]]
    # The classifier squeezes what it is given into four heights' width.
    starts = [np.ascontiguousarray(c[:, : 4 * len(c)]) for c in (_cut_out(page, b) for b in widest)]
    _, verdicts = _engine().cls_and_rotate(starts)
    return bool(sum(score if turn == "180" else -score for turn, score in verdicts.cls_res) > 0)


def _cut_out(page: Image.Image, box: Boxes) -> NDArray[np.uint8]:
    width, height = (max(round(float(side)), 1) for side in _sides(box))
    corners = box[[0, 3, 2, 1]].flatten().tolist()
    cut = page.transform((width, height), Image.Transform.QUAD, corners, Image.Resampling.BICUBIC)
    return np.asarray(cut)


def _straightened(boxes: Boxes) -> Boxes:
    """Left, right, middle and height of each box, on a page with level rows."""
    widths, heights = _sides(boxes)
    corners = boxes[..., 0] + 1j * boxes[..., 1]
    # Long boxes show the direction of the text best.
    turn = ((corners[:, 1] - corners[:, 0]) * widths).sum()
    corners = corners * np.exp(-1j * np.angle(turn))
    centres = corners.mean(axis=1)
    middles = centres.imag
    long = widths > 4 * heights
    if long.sum() >= _BOXES_THAT_VOTE / 2 and np.ptp(middles[long]) > 0:
        # Seen at an angle, rows fan out: their slope changes steadily down the page.
        slopes = np.angle(corners[long, 1] - corners[long, 0])
        fan = np.polynomial.Polynomial.fit(middles[long], slopes, 1, w=widths[long])
        middles = middles - fan(middles) * (centres.real - centres.real.mean())
    return np.stack([centres.real - widths / 2, centres.real + widths / 2, middles, heights], 1)
