"""All of the lab's computation. Nothing here imports Streamlit or Altair.

>>> import core
>>> core.early_stop([0.9, 0.5, 0.6, 0.7], patience=2).kept
2
>>> core.advise({"val_accuracy": [0.5, 0.8, 0.7, 0.6]}).best
2
"""

from typing import TYPE_CHECKING, Any

from .stopping import early_stop

if TYPE_CHECKING:
    from .logs.advice import advise

__all__ = ["advise", "early_stop"]


def __getattr__(name: str) -> Any:
    """Reading logs needs pandas and Arrow, which the rule and the network should not wait for."""
    if name != "advise":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from .logs.advice import advise

    return advise


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
