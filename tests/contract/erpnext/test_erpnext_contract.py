"""ERPNext keeps the target contract, with its Server Script and without."""

import pytest

from okayed.adapters.targets.contract import TargetContract


@pytest.mark.timeout(600)
@pytest.mark.parametrize("scripted", [True, False], ids=["script", "stock"])
class TestErpnext(TargetContract):
    pass
