"""Every chart is valid Vega-Lite, but for the players' `on` handlers."""

import altair as alt
import pytest

from .conftest import charts


@pytest.mark.parametrize(
    ("page", "address"),
    [
        ("network", {}),
        ("network", {"step": 3}),
        ("network", {"noise": 20, "epochs": 10, "seeds": 10, "cures": "true", "pin": "seed:1"}),
        ("play", {}),
        ("search", {}),
        ("search", {"tab": "Primer"}),
        ("search", {"tab": "All recordings"}),
        ("search", {"tab": "How sure?"}),
        ("your_run", {}),
    ],
)
def test_specs_are_valid(open_page, page, address):
    found = charts(open_page(page, **address))
    assert found
    for spec, _ in found:
        for param in spec["params"]:
            param.pop("on", None)
        alt.LayerChart.validate(spec)
