"""Strategies judged by one yardstick: quality for the same CPU."""

from .comparison import Comparison, Difference, Estimate, compare
from .means import Means

__all__ = ["Comparison", "Difference", "Estimate", "Means", "compare"]
