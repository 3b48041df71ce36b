"""The measures of a recording."""

__all__: list[str] = []
