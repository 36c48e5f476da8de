"""Fitting the policy to one shop by replaying that shop's own history."""

from okayed.bot.domain.buying import Position
from okayed.bot.domain.reorder.policy import Calibration
from okayed.bot.domain.reorder.survey import Known


def calibrate(position: Position, known: Known, *, fill_rate: float) -> Calibration:
    return Calibration()
