"""Any strategy as a look-up: a model of n rounds is the first n rounds of the recorded one."""

from .searches import Replay, Searches
from .strategies import Scouting, Stopping, Strategy, Tuning, Untuned

__all__ = ["Replay", "Scouting", "Searches", "Stopping", "Strategy", "Tuning", "Untuned"]
