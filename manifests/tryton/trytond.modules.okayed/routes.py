"""The companion's HTTP routes. Each runs as the owner of the application key."""

import json
from collections.abc import Callable
from functools import partial
from typing import Any

from trytond.pool import Pool
from trytond.protocols.wrappers import (
    Request,
    Response,
    abort,
    set_max_request_size,
    user_application,
    with_pool,
    with_transaction,
)
from trytond.routing import Route, Router, Rule
from trytond.transaction import Transaction

from trytond.modules.okayed import committing, reading, shelf
from trytond.modules.okayed.desk import Desk, Refused, answer
from trytond.modules.okayed.models import APPLICATION

_MOST_BYTES = 200 * 1024 * 1024
"""Room for five attachments of 25 MB in base64. Nothing is read before the key is checked."""

_READS = {
    "profile": reading.profile,
    "rows": reading.rows,
    "may_see": reading.may_see,
    "items": reading.items,
    "shelf": shelf.page,
    "open_orders": shelf.open_orders,
    "invoices": shelf.invoices,
    "preview": committing.preview,
    "receipts": committing.receipts,
}
_WRITES = {"rehearse": committing.rehearse, "commit": committing.commit}


class Okayed(Router):
    __name__ = "okayed"

    @classmethod
    def __setup__(cls) -> None:
        super().__setup__()
        post = partial(Rule, methods={"POST"})
        keyed = user_application(APPLICATION)
        reads, writes = with_transaction(readonly=True), with_transaction(readonly=False)
        roomy = set_max_request_size(_MOST_BYTES)
        cls.__routes__.update(
            read=Route(post("read/<call>"), decorators=[with_pool, reads, keyed]),
            write=Route(post("write/<call>"), decorators=[roomy, with_pool, writes, keyed]),
            revoke=Route(post("revoke"), decorators=[with_pool, writes]),
        )

    @classmethod
    def read(cls, request: Request, pool: Pool, call: str) -> Response:
        return _serve(request, _READS.get(call) or abort(404))

    @classmethod
    def write(cls, request: Request, pool: Pool, call: str) -> Response:
        return _serve(request, _WRITES.get(call) or abort(404))

    @classmethod
    def revoke(cls, request: Request, pool: Pool) -> Response:
        """Holding a key is enough to delete it, validated or not."""
        Application = pool.get("res.user.application")
        key = str(request.parsed_data["key"])
        Application.delete(
            Application.search([("application", "=", APPLICATION), ("key", "=", key)])
        )
        return _json({})


def _serve(request: Request, call: Callable[..., dict[str, Any]]) -> Response:
    User, transaction = Pool().get("res.user"), Transaction()
    arguments = dict(request.parsed_data)
    user = User(transaction.user)
    if arguments.pop("login") != user.login:
        abort(401)
    # The context is the user's own, never the caller's. Names stay in one language for everybody.
    context = User.get_preferences(context_only=True)
    context.pop("language", None)
    with transaction.set_context(context):
        desk = Desk(user)
        try:
            if call is not committing.commit:  # That looks for an existing receipt first.
                desk.check_user()
            if "\\u0000" in json.dumps(arguments | {"agreed": None}, default=str):
                raise Refused("Tryton can't hold text with a NUL character in it.")
            reply = answer(partial(call, desk, **arguments))
        except Refused as refusal:
            reply = {"refusal": {"cause": refusal.cause, "reason": refusal.reason}}
    if "receipt" not in reply:
        transaction.rollback()
        transaction.tasks.clear()
    return _json(reply | {"reads": desk.reads})


def _json(reply: dict[str, Any]) -> Response:
    return Response(json.dumps(reply, default=str), content_type="application/json")
