"""Sweeps of the arena."""

__all__: list[str] = []
