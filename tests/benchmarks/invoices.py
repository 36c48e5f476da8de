"""Scores the reading of invoices, field by field, and fails if a target is missed.

    python -m tests.benchmarks.invoices [--model] [--only SET]... [--verbose]

The `files` sets need OKAYED_TEST_DATA, with a JSON of the truth beside each of data/invoices/*.
"""

import argparse
import asyncio
import json
import os
import sys
import time
from collections import Counter
from decimal import Decimal
from pathlib import Path

from rapidfuzz import fuzz, utils

from okayed.bot.buying.invoices.reading import Reading
from okayed.bot.domain.files import Original
from okayed.bot.main.capture import capture
from tests.support.invoices import invented, scanned

FIELDS = ("supplier", "number", "date", "currency", "tax", "total")
LINE_FIELDS = ("description", "quantity", "unit_price", "amount")
TARGETS = {"total": 0.9, "date": 0.85, "amount": 0.8}
# Apart from the seeds that the tests use, and so that the parser was written against.
UNSEEN_SEEDS = range(10_000, 10_040)


def files(pattern="*"):
    folder = Path(os.environ["OKAYED_TEST_DATA"], "data", "invoices")
    for path in sorted(folder.glob(pattern)):
        if path.suffix != ".json":
            truth = json.loads(path.with_suffix(".json").read_text(), parse_float=Decimal)
            yield path.name, path.read_bytes(), truth


def generated(seeds):
    for seed in seeds:
        if (paper := invented(seed)).kind == "delivery note":
            continue
        sign = -1 if paper.kind == "credit note" else 1
        truth = {field: getattr(paper, field) for field in FIELDS}
        truth |= {"tax": paper.tax * sign, "total": paper.total * sign}
        truth["lines"] = [
            dict(zip(LINE_FIELDS, (name, count * sign, price, amount * sign), strict=True))
            for (_, name, count, price), amount in zip(paper.lines, paper.amounts, strict=True)
        ]
        yield f"seed {seed}", paper.pdf(), truth


def pictured(documents, *, photographed):
    for place, (name, pdf, truth) in enumerate(documents):
        damage = {"skew": (3, -5, 7, -2, 92)[place % 5]} if photographed else {}
        yield name, scanned(pdf, **damage), truth


SETS = {
    "files": files,
    "files-rendered": lambda: pictured(files("zugferd-*"), photographed=False),
    "files-photographed": lambda: pictured(files("zugferd-*"), photographed=True),
    "generated": lambda: generated(UNSEEN_SEEDS),
    "generated-photographed": lambda: pictured(generated(UNSEEN_SEEDS[:14]), photographed=True),
}


def agrees(field, read, true):
    if read is None:
        return field == "tax" and true == 0
    if field in ("supplier", "description"):
        return fuzz.token_set_ratio(read, true, processor=utils.default_process) >= 90
    if field in ("number", "date", "currency"):
        return str(read).replace(" ", "") == str(true).replace(" ", "")
    return read == true


def marks(reading, truth):
    """A (field, right) for each known value. A true line is met by the next with its amount."""
    for field in FIELDS:
        if truth[field] is not None:
            yield field, agrees(field, getattr(reading, field, None), truth[field])
    left = list(getattr(reading, "lines", ()))
    for true in truth["lines"]:
        line = next((each for each in left if each.amount == true["amount"]), None)
        if line:
            left.remove(line)
        for field in LINE_FIELDS:
            if true[field] is not None:
                yield field, agrees(field, getattr(line, field, None), true[field])


async def score(documents, *, use_model=False, verbose=False):
    tally = Counter()
    for name, content, truth in documents:
        started = time.perf_counter()
        reading = await capture(Original(name, "", content), use_model=use_model)
        seconds = time.perf_counter() - started
        marked = list(marks(reading, truth))
        tally.update(marked)
        wrong = sorted({field for field, right in marked if not right})
        said = reading.warnings if isinstance(reading, Reading) else (reading.reason,)
        tally["silent"] += bool(set(wrong) & set(FIELDS)) and not said
        if not set(wrong) & set(TARGETS):
            tally["rightly"] += 1
            tally["warned"] += bool(said)
        if verbose:
            print(f"  {name}: {seconds:.1f} s; wrong: {wrong}; said: {said}", flush=True)
    return tally


def misses(tally):
    for field, share in TARGETS.items():
        if tally[field, True] < share * (tally[field, True] + tally[field, False]):
            yield f"{field} is right less than {share:.0%} of the time"
    if tally["silent"]:
        yield "a wrong heading, tax or total came with no warning"
    if 3 * tally["warned"] > tally["rightly"]:
        yield "more than a third of the right readings came with a warning"


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--model", action="store_true", help="Send pictures to the model.")
    parser.add_argument("--only", action="append", choices=SETS)
    parser.add_argument("--verbose", action="store_true")
    options = parser.parse_args()
    chosen = options.only or list(SETS)
    if options.model and not os.environ.get("ANTHROPIC_API_KEY"):
        parser.error("--model needs ANTHROPIC_API_KEY")
    if any("files" in name for name in chosen) and not os.environ.get("OKAYED_TEST_DATA"):
        parser.error("the files sets need OKAYED_TEST_DATA")
    missed = []
    for name in chosen:
        print(name)
        tally = asyncio.run(score(SETS[name](), use_model=options.model, verbose=options.verbose))
        for field in (*FIELDS, *LINE_FIELDS):
            print(f"  {field:<12}{tally[field, True]}/{tally[field, True] + tally[field, False]}")
        print(f"  wrong headings, taxes or totals with no warning: {tally['silent']}")
        print(f"  right readings with a warning: {tally['warned']}/{tally['rightly']}", flush=True)
        missed += [f"{name}: {miss}" for miss in misses(tally)]
    sys.exit("\n".join(missed) or None)


if __name__ == "__main__":
    main()
