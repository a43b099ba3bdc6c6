"""The decision, and the ways to take it to one's own table."""

import inspect

import streamlit as st

from core.cli.invocation import how_to_run
from core.phrases import Finding
from core.search import scouting
from core.search import wording as say
from core.search.decision import decide
from core.search.export.script import search_script
from core.search.export.trials import trials_csv
from core.search.libraries import LIBRARIES

from ...shell.controls import choose, control_row
from ...shell.layout import download, show_finding
from .controls import View
from .settings import LIBRARY, TASK, UPLOADED_RECORDING


def use_it(view: View) -> None:
    decision, about = view.source.cached(decide), view.recording.about
    first, *rest = say.describe_decision(decision)
    show_finding(Finding(first, " ".join(rest)))
    if decision.winner:
        st.expander("The winner's parameters").code(
            "\n".join(say.parameter_lines(decision.winner.parameters)), None
        )

    is_local = (st.context.url or "").startswith(("http://localhost", "http://127.0.0.1"))
    lab = how_to_run(is_local)
    st.subheader("Run it on your table", anchor=False)
    st.markdown(
        "`fit` scouts for a minute and saves the best model, and `predict` scores new rows. "
        f"{lab.where}"
    )
    st.code(
        f"{lab.command} fit table.csv --label target --out model.zip\n"
        f"{lab.command} predict model.zip new.csv --out predictions.csv",
        language=None,
        wrap_lines=True,
    )
    st.expander("Borrow the idea: the code that scouts").code(inspect.getsource(scouting))

    st.subheader("Or as a script, with this recording's settings", anchor=False)
    library, task = LIBRARY.value or about.library, TASK.value or about.task
    with control_row():
        choose(
            st.segmented_control,
            LIBRARY,
            library,
            name_of=lambda name: LIBRARIES[name].title,
            required=True,
        )
        choose(st.segmented_control, TASK, task, required=True)
        # A shipped recording's columns are nothing to a visitor's table.
        is_upload = UPLOADED_RECORDING.value is not None
        script = search_script(about, decision.strategy, library, task, with_reading=is_upload)
        download("search.py", script, "search.py")
    st.code(f"{lab.python} search.py table.csv target", language=None, wrap_lines=True)
    st.expander("Read the script").code(script)

    st.subheader("Or check it there first", anchor=False)
    st.markdown("This records a search, prints what it finds, and gives a file for **Your own**.")
    st.code(
        f"{lab.command} record table.csv --label target --out mine.parquet",
        language=None,
        wrap_lines=True,
    )
    # Not made on demand: Streamlit would hold on to the function, and so to the whole recording.
    trials = trials_csv(view.source.replay, view.strategies, view.trials, view.budget)
    download("The trials on show (CSV)", trials, "trials.csv")
