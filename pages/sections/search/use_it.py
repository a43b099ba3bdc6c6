"""The decision, and the ways to take it to one's own table."""

import streamlit as st

from core.cli.invocation import how_to_run
from core.search import wording as say
from core.search.compare.decision import decide
from core.search.export.script import search_script
from core.search.export.trials import trials_csv
from core.search.libraries import LIBRARIES
from core.search.metrics import TASKS

from ...shell.address import choice
from ...shell.layout import control_row, download, show_finding
from .controls import View

_LIBRARY, _TASK = choice("library", None, list(LIBRARIES)), choice("task", None, list(TASKS))


def use_it(view: View) -> None:
    decision, about = view.source.ask(decide), view.recording.about
    first, *rest = say.describe_decision(decision)
    show_finding(first, " ".join(rest))
    if decision.winner:
        st.expander("The winner's parameters").code(
            "\n".join(say.parameter_lines(decision.winner.parameters)), None
        )

    st.subheader("Run it on your table", anchor=False)
    with control_row():
        library = st.segmented_control(
            "Library",
            list(LIBRARIES),
            format_func=lambda name: LIBRARIES[name].title,
            required=True,
            **_LIBRARY.widget(_LIBRARY.value or about.library),
        )
        task = st.segmented_control(
            "Task", list(TASKS), required=True, **_TASK.widget(_TASK.value or about.task)
        )
        script = search_script(about, decision.strategy, library, task)
        download("search.py", script, "search.py")
    st.code("python search.py table.csv target", language=None)
    st.expander("Read the script").code(script)

    st.subheader("Or check it there first", anchor=False)
    command, where = how_to_run(
        is_local=(st.context.url or "").startswith(("http://localhost", "http://127.0.0.1"))
    )
    st.markdown(
        f"This records a search, prints what it finds, and gives a file for **Your own**. {where}"
    )
    st.code(
        f"{command} record table.csv --label target --out mine.parquet",
        language=None,
        wrap_lines=True,
    )
    # Not made on demand: Streamlit would hold on to the function, and so to the whole recording.
    trials = trials_csv(view.source.replay, view.strategies, view.trials, view.budget)
    download("The trials on show (CSV)", trials, "trials.csv")
