"""Fitting the arena to a lab's data."""

__all__: list[str] = []
