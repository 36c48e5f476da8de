"""Choosing the step of a site's own workflow, which a plain submit or cancel would skip."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from okayed.adapters.targets.erpnext.desk import Row
from okayed.adapters.targets.erpnext.session import ErpnextSession, Record
from okayed.adapters.targets.erpnext.views import CANCELLED, SUBMITTED
from okayed.bot.domain.declined import Declined

_REFUSING = re.compile("reject|declin|refus|den(y|ied)", re.IGNORECASE)
"""Many workflows give their Rejected state the same status as Approved."""


@dataclass(frozen=True, slots=True)
class Transition:
    action: str
    state: str
    arrives: bool
    """False when the document will still be a draft."""
    role: str
    permitted: bool


async def governing(session: ErpnextSession, doctype: str) -> Record | None:
    """Buyers may not list workflows, but a form's description holds its own."""
    form = await session.call("frappe.desk.form.load.getdoctype", doctype=doctype)
    described = form["docs"][0].get("__workflow_docs") or ()
    return next((doc for doc in described if doc["doctype"] == "Workflow"), None)


async def transition(session: ErpnextSession, workflow: Record, head: Row, goal: int) -> Transition:
    """The account's shortest step towards the goal, or else anyone's."""
    subject = {"doctype": workflow["document_type"], "name": head.number}
    document = await session.ask("frappe.client.get", **subject)
    first = workflow["states"][0]["state"]
    state = document.get(workflow["workflow_state_field"]) or first
    open_to_them = [
        step
        for step in await session.ask("frappe.model.workflow.get_transitions", doc=subject) or ()
        if step["allow_self_approval"] or head.created_by != session.account.login
    ]
    anyones = [step for step in workflow["transitions"] if step["state"] == state]
    distance = _distances(workflow, goal, avoiding={first, state})
    for steps in (open_to_them, anyones):
        if step := _nearest(steps, distance, goal):
            arrives, permitted = not distance[step["next_state"]], steps is open_to_them
            return Transition(
                step["action"], step["next_state"], arrives, step["allowed"], permitted
            )
    verb = "submitted" if goal == SUBMITTED else "cancelled"
    raise Declined(f"The workflow gives no way for {head.number} to be {verb} from {state}.")


def _distances(workflow: Record, goal: int, *, avoiding: set[str]) -> dict[str, int]:
    """How many steps each state is from the goal, without going back."""
    reached = {
        state["state"]: 0
        for state in workflow["states"]
        if int(state["doc_status"] or 0) == goal
        if goal == CANCELLED or not _REFUSING.search(state["state"])
    }
    # An undo is whole or nothing, so only submitting may take several steps.
    for steps in range(1, len(workflow["states"]) if goal == SUBMITTED else 0):
        before = {t["state"] for t in workflow["transitions"] if t["next_state"] in reached}
        reached |= dict.fromkeys(before - avoiding - reached.keys(), steps)
    return reached


def _nearest(steps: Sequence[Record], distance: dict[str, int], goal: int) -> Record | None:
    onward = [
        step
        for step in steps
        if step["next_state"] in distance
        if goal == CANCELLED or not _REFUSING.search(f"{step['action']} {step['next_state']}")
    ]
    return min(onward, key=lambda step: distance[step["next_state"]], default=None)
