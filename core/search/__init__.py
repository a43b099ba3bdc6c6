"""Gradient-boosting searches: record each configuration once, then replay any strategy."""
