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


@pytest.fixture
def paste(open_page):
    """Opens Your run on this text, and then gives that log these settings."""

    def pasted(text, **settings):
        app = open_page("your_run").text_area[0].input(text).run()
        app.query_params.update({name: str(value) for name, value in settings.items()})
        return app.run()

    return pasted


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


def facts_of(data):
    return data["facts"].iloc[0].to_dict()


def columns(frame):
    return frame.round(4).to_dict("list")


def rows(frame, *names):
    return frame[list(names)].round(4).to_numpy().tolist()


def sweeps(app, patiences):
    """By each chart's title: its solid and its dashed line, over the first few patiences."""
    found = {}
    for _, data in charts(app):
        if "sweep" in data:
            lines = columns(data["sweep"][:patiences])
            is_dashed = data["sweep"].other.notna().any()
            found[facts_of(data)["title"]] = lines["main"], lines["other"] if is_dashed else None
    return found


def labelled(widgets, label):
    alike = [widget for widget in widgets if widget.label.startswith(label)]
    (found,) = [widget for widget in alike if widget.label == label] or alike
    return found
