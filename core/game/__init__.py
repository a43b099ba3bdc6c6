"""You be the rule: a player stops a run by hand, alone or with a room."""

from .rounds import Round, deal

__all__ = ["Round", "deal"]
