"""The picture of a chart, for platforms that draw none."""

import io

from PIL import Image

from okayed.adapters.chat.chart import png
from okayed.bot.domain.cards import Chart, Series


def test_a_tall_bar_does_not_hide_a_short_one_of_another_series():
    bars = (Series("Short", (5.0,), "bars"), Series("Tall", (10.0,), "bars"))

    picture = Image.open(io.BytesIO(png(Chart("Sales", ("May",), bars))))

    _white, tall, short = sorted((count for count, _ in picture.getcolors()), reverse=True)[:3]
    assert 0.45 < short / tall < 0.55
