import json
import sys

import pyarrow as pa
import pytest
from streamlit.testing.v1 import AppTest

from tests.support.server import ROOT


@pytest.fixture
def open_page(monkeypatch):
    # Streamlit makes the app the main module, which later tests' child processes would run.
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])

    def opened(page="network", **address):
        app = AppTest.from_file(ROOT / "app.py", default_timeout=60)
        app.switch_page(f"pages/{page}.py")
        app.query_params.update({key: str(value) for key, value in address.items()})
        assert not app.run().exception
        return app

    return opened


def words(app):
    assert not app.exception
    return "\n".join(element.value for element in [*app.markdown, *app.caption])


def plainly(app):
    """As a visitor reads it, without Markdown's escapes."""
    shown = [words(app), *(alert.value for alert in [*app.warning, *app.error, *app.info])]
    return "\n".join(shown).replace("\\", "").replace("\u2060", "").replace("**", "")


def charts(app):
    """Each chart's spec, and its datasets by name."""
    return [
        (
            json.loads(chart.proto.spec),
            {d.name: pa.ipc.open_stream(d.data.data).read_pandas() for d in chart.proto.datasets},
        )
        for chart in app.get("vega_lite_chart")
    ]


def chart_with(app, dataset):
    return next(data for _, data in charts(app) if dataset in data)


def labelled(widgets, label):
    (found,) = [widget for widget in widgets if widget.label.startswith(label)]
    return found
