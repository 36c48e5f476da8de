"""Score the model that ANTHROPIC_API_KEY, ANTHROPIC_BASE_URL and OKAYED_MODEL name.

A hosted model charges for this. It fails only if a mistake did harm. See docs/agent.md.
"""

import asyncio
import json
import os
import tempfile
from pathlib import Path

import click

from okayed.bot.cli.printing import print_table
from tests.live.model_requests import scoring
from tests.live.model_requests.asking import put
from tests.live.model_requests.requests import REQUESTS


@click.command(help=__doc__)
@click.argument("kinds", nargs=-1, type=click.Choice(sorted({r.kind for r in REQUESTS})))
@click.option("--transcripts", type=click.File("w", "utf-8"), help="Gets a JSON line a request.")
def main(kinds, transcripts):
    variables = {
        name: value
        for name, value in os.environ.items()
        if name.startswith(("ANTHROPIC_", "OKAYED_MODEL"))
    }
    if not variables.get("ANTHROPIC_API_KEY"):
        raise click.UsageError("Set ANTHROPIC_API_KEY. A local server takes any value.")
    chosen = [request for request in REQUESTS if not kinds or request.kind in kinds]
    results = [(request, _try(request, variables, transcripts)) for request in chosen]
    print_table(scoring.COLUMNS, scoring.by_kind(results), numeric=scoring.COLUMNS[1:])
    click.echo()
    print_table(
        ("outcome", "requests"), scoring.consequences(results).items(), numeric=["requests"]
    )
    if any(scoring.harms(outcome) for _, outcome in results):
        raise SystemExit(1)


def _try(request, variables, transcripts):
    with tempfile.TemporaryDirectory() as folder:
        outcome = asyncio.run(put(request, Path(folder), variables))
    right = scoring.is_right(request, outcome)
    verdict = ", ".join(scoring.harms(outcome)) or ("right" if right else "wrong")
    calls = len(outcome.usage)
    tokens = sum(call.input_tokens + call.output_tokens for call in outcome.usage)
    click.echo(f"{verdict}  {calls} calls {tokens:6,} tokens  {request.text}", err=True)
    if transcripts:
        record = {"request": request.text, "verdict": verdict, "seen": outcome.seen}
        print(json.dumps(record | {"model": outcome.transcript}), file=transcripts, flush=True)
    return outcome


if __name__ == "__main__":
    main()
