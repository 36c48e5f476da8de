"""A real Tryton keeps the target contract."""

from okayed.adapters.targets.contract import TargetContract
from tests.support.tryton_server import ON_ONE_SERVER

pytestmark = ON_ONE_SERVER


class TestTryton(TargetContract):
    pass
