"""The decision, and the ways to take it to one's own table."""

import inspect

import streamlit as st

from core.phrases import Finding
from core.search import scouting
from core.search.decision import decide
from core.search.export import command
from core.search.export.script import search_script
from core.search.export.trials import trials_csv
from core.search.libraries import LIBRARIES
from core.search.replay.strategies import RECOMMENDED
from core.search.wording import race as say
from core.search.wording.names import parameter_lines

from ...shell.controls import choose, control_row
from ...shell.layout import download, show_finding
from .controls import View
from .settings import LIBRARY, TASK
from .source import invocation, record_command


def _command(line: str) -> None:
    st.code(line, language=None, wrap_lines=True)


def fit_command(view: View) -> None:
    """What wins on a shipped recording need not win on a visitor's table."""
    if view.is_own:
        strategy = view.source.cached(decide, view.race).to_run
        does = f"This {say.what_fit_does(strategy)}"
        arguments = command.fit_arguments(view.recording.about, strategy)
    else:
        does = f"Whatever wins here, this {say.what_fit_does(RECOMMENDED)}"
        arguments = command.FIT_ANY_TABLE
    lab = invocation()
    st.markdown(f"**Run it on your table.** {does}. {lab.where}")
    _command(f"{lab.command} {arguments}")


def use_it(view: View) -> None:
    race, about, lab = view.race, view.recording.about, invocation()
    decision = view.source.cached(decide, race)
    show_finding(Finding(*say.recommendation(race, decision, about.metric)))
    if decision.winner:
        st.markdown(say.describe_winner(decision.winner, about.metric))
        lines = parameter_lines(decision.winner.parameters, digits="")
        st.expander("That model's parameters").code("\n".join(lines), None)
    st.expander("Borrow the idea: the code that scouts").code(inspect.getsource(scouting))

    st.subheader("Score new rows with the model from fit", anchor=False)
    _command(f"{lab.command} predict model.zip new.csv --out predictions.csv")

    st.subheader("Or search with a script, with this recording's settings", anchor=False)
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
        script = search_script(about, decision.to_run, library, task, with_reading=view.is_own)
        download("search.py", script, "search.py")
    st.markdown(f"{lab.where} {LIBRARIES[library].caveat}")
    arguments = command.script_command(about) if view.is_own else command.SCRIPT_ON_ANY_TABLE
    _command(f"{lab.python} {arguments}")
    st.expander("Read the script").code(script)

    st.subheader("Or record this race on your table", anchor=False)
    st.markdown("This records a search, prints what it finds, and gives a file for **Your own**.")
    _command(record_command())
    # Not made on demand: Streamlit would hold on to the function, and so to the whole recording.
    trials = trials_csv(view.source.replay, race, decision.order)
    download("The trials of a typical run (CSV)", trials, "trials.csv")
