"""LightGBM, XGBoost and CatBoost behind one interface. Each is imported only when asked for."""

import importlib

from ...errors import InputError, first_line, listed
from ...interpreter import not_installed
from ..libraries import LIBRARIES
from .learner import Learner

__all__ = ["Learner", "learner_class"]


def learner_class(library: str) -> type[Learner]:
    if library not in LIBRARIES:
        names = listed(list(LIBRARIES))
        raise InputError(f"The library is one of {names}, not {library!r}.", "library")
    title = LIBRARIES[library].title
    try:
        module = importlib.import_module(f".{library}_learner", __name__)
    except ModuleNotFoundError as error:
        raise not_installed(title, library, LIBRARIES[library].caveat) from error
    except Exception as error:  # each library has its own error for compiled code that fails
        raise InputError(
            f"{title} is installed but cannot load ({first_line(error)}). The usual cause is that "
            "OpenMP is missing: install libgomp1 on Debian, or libomp on macOS."
        ) from error
    learner: type[Learner] = getattr(module, f"{title}Learner")
    return learner
