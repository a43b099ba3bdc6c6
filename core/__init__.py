"""All of the lab's computation. Nothing here imports Streamlit or Altair.

>>> import core
>>> core.early_stop([0.9, 0.5, 0.6, 0.7], patience=2).kept
2
>>> core.advise({"val_accuracy": [0.5, 0.8, 0.7, 0.6]}).best
2
"""

import importlib
from typing import TYPE_CHECKING, Any

from .stopping import early_stop

if TYPE_CHECKING:
    from .cli.script import script_arguments
    from .logs.advice import advise
    from .search.fitting.fit import fit
    from .search.fitting.model import load

__all__ = ["advise", "early_stop", "fit", "load", "script_arguments"]

# These need pandas and Arrow, which the rule and the network should not wait for.
_IMPORTED_ON_USE = {
    "advise": ".logs.advice",
    "fit": ".search.fitting.fit",
    "load": ".search.fitting.model",
    "script_arguments": ".cli.script",
}


def __getattr__(name: str) -> Any:
    if name not in _IMPORTED_ON_USE:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(_IMPORTED_ON_USE[name], __name__), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
